/* What a room gives its type: a heightmap, options, and where its surface is. */
#include "io/model/raw_heights.h"
#include "io/model/zone_options.h"
#include "io/rooms/survey.h"
#include "io/support/file.h"

static bool only_moves(const pcz_transform *transform) {
    const double change = vec_length(vec_sub(transform->x, (pcz_vec3){1, 0, 0})) +
                          vec_length(vec_sub(transform->y, (pcz_vec3){0, 1, 0})) +
                          vec_length(vec_sub(transform->z, (pcz_vec3){0, 0, 1}));
    return change < 1e-5;
}

static pcz_status read_format(room_survey *s, uint32_t node, uint32_t *out) {
    const char *word = height_format_names[PCZ_HEIGHTS_AUTO];
    TRY(property_text(s, node, "pcz_heightmap_format", &word));
    for (uint32_t i = 0; height_format_names[i]; i++) {
        if (span_is(span_of(word), height_format_names[i])) {
            *out = i;
            return PCZ_OK;
        }
    }
    return WARN(s, "bad-property", s->doc->nodes.items[node].name,
                "its pcz_heightmap_format is ignored; make it u8, u16, u16be, f32 or f32be");
}

/* Another type than terrain gets those of terrain's options that it declares. */
static pcz_status pass_heights_to(document *doc, const char *name, pcz_zone_desc *zone) {
    const pcz_zone_desc terrain = *zone;
    zone->type = name;
    const pcz_type_info *type = zone_type_info(doc, zone);
    if (type && !type_find_option(type, "heights")) {
        return FAIL(doc->error, PCZ_ERROR_FORMAT,
                    "the zone type '%s' has no option 'heights' to take it; remove the room's "
                    "pcz_type or its pcz_heightmap",
                    name);
    }
    for (uint32_t i = 0; type && i < terrain.option_count; i++) {
        if (!type_find_option(type, terrain.options[i].name)) {
            TRY(zone_set_option(doc, zone, (pcz_option){.name = terrain.options[i].name}));
        }
    }
    return PCZ_OK;
}

static pcz_status read_heightmap(room_survey *s, uint32_t node, pcz_zone_desc *zone, pcz_box *out) {
    document *doc = s->doc;
    const char *name = NULL;
    heightmap_layout layout = {.origin = s->nodes[node].transform.origin};
    TRY(property_text(s, node, "pcz_heightmap", &name));
    if (!name) {
        return PCZ_OK;
    }
    TRY(property_size(s, node, "pcz_size", &layout.size));
    TRY(read_format(s, node, &layout.format));
    TRY(document_note_file(doc, s->path, name));
    const char *type = property_peek_text(s, node, "pcz_type");
    span file = {0};
    pcz_status status = file_read_within(&doc->scratch, s->path, name, &file, doc->error);
    if (status == PCZ_OK) {
        status = heightmap_read(doc, name, file, &layout, zone);
    }
    if (status == PCZ_OK && type && *type) {
        status = pass_heights_to(doc, type, zone);
    }
    if (status != PCZ_OK) {
        message_prepend(doc->error, "heightmap \"%s\": ", name);
    }
    *out = (pcz_box){layout.origin, vec_add(layout.origin, layout.size)};
    return status;
}

/* A group's options are for the group's type, and a room's own go over them. */
static pcz_status read_options(room_survey *s, uint32_t node, uint32_t group, pcz_zone_desc *zone) {
    const char *shared = group != NONE ? property_peek_text(s, group, "pcz_type") : NULL;
    const bool inherits = group != NONE && (!zone->type || (shared && !strcmp(shared, zone->type)));
    json_t *properties[] = {inherits ? property_peek(s, group, "pcz_options") : NULL,
                            property_peek(s, node, "pcz_options")};
    for (int i = 0; i < 2; i++) {
        const pcz_status status =
            properties[i] ? zone_read_options(s->doc, s->path, properties[i], zone) : PCZ_OK;
        if (status != PCZ_OK) {
            message_prepend(s->doc->error, "pcz_options: ");
            return status;
        }
    }
    return PCZ_OK;
}

static pcz_status give_origin(document *doc, pcz_vec3 origin, pcz_zone_desc *zone) {
    static const char *const names[] = {"origin_x", "origin_y", "origin_z"};
    for (int axis = 0; axis < 3; axis++) {
        const pcz_option_info *declared = type_find_option(zone_type_info(doc, zone), names[axis]);
        const pcz_option option = {names[axis], PCZ_OPTION_REAL, .real = vec_axis(origin, axis)};
        if (declared && declared->kind == PCZ_OPTION_REAL &&
            !zone_option_named(zone, names[axis])) {
            TRY(zone_set_option(doc, zone, option));
        }
    }
    return PCZ_OK;
}

/* `out` is left empty if the room has no surface. */
static pcz_status read_surface(room_survey *s, uint32_t node, uint32_t group, pcz_box *out) {
    doc_zone *zone = &s->doc->zones.items[s->nodes[node].room];
    TRY(read_heightmap(s, node, &zone->desc, out));
    const pcz_option *of_heightmap = zone->desc.options;
    TRY(read_options(s, node, group, &zone->desc));
    TRY(zone_take_settings(s->doc, zone));
    const pcz_type_info *type = zone_type_info(s->doc, &zone->desc);
    if (zone->desc.option_count > 0 && !zone->desc.type && type && !s->doc->zone_type) {
        zone->desc.type = type->name;
    }
    const bool is_measured = !box_is_empty(out) && zone->desc.options == of_heightmap;
    if (is_measured || !type || !zone_has_surface(s->doc, &zone->desc)) {
        return PCZ_OK;
    }
    TRY(give_origin(s->doc, s->nodes[node].transform.origin, &zone->desc));
    return zone_measure_surface(s->doc, &zone->desc, out);
}

pcz_status room_read_ground(room_survey *s, uint32_t node, uint32_t group) {
    const char *label = s->doc->nodes.items[node].name;
    pcz_box box = box_nothing();
    const pcz_status status = read_surface(s, node, group, &box);
    if (status != PCZ_OK) {
        message_prepend(s->doc->error, "node \"%s\": ", label);
    }
    if (status != PCZ_OK || box_is_empty(&box)) {
        return status;
    }
    /* With room to dig under it, and to fly over it. */
    const pcz_vec3 margin = {0, greater(box.max.x - box.min.x, box.max.z - box.min.z), 0};
    s->rooms.items[s->nodes[node].room].ground =
        (pcz_box){vec_sub(box.min, margin), vec_add(box.max, margin)};
    return only_moves(&s->nodes[node].transform)
               ? PCZ_OK
               : WARN(s, "bad-property", label,
                      "its surface takes only its position; clear its rotation and scale");
}
