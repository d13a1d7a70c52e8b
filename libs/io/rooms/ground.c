/* Rooms that have a heightmap. */
#include "io/model/raw_heights.h"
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

pcz_status room_read_ground(room_survey *s, uint32_t node) {
    document *doc = s->doc;
    const char *node_label = doc->nodes.items[node].name;
    const surveyed_node *own = &s->nodes[node];
    const char *name = NULL;
    heightmap_layout layout = {.origin = own->transform.origin};
    TRY(property_text(s, node, "pcz_heightmap", &name));
    if (!name) {
        return PCZ_OK;
    }
    TRY(property_size(s, node, "pcz_size", &layout.size));
    TRY(read_format(s, node, &layout.format));
    TRY(document_note_file(doc, s->path, name));
    span file = {0};
    pcz_status status = file_read_within(&doc->scratch, s->path, name, &file, doc->error);
    if (status == PCZ_OK) {
        status = heightmap_read(doc, name, file, &layout, &doc->zones.items[own->room].desc);
    }
    if (status != PCZ_OK) {
        message_prepend(doc->error, "node \"%s\": heightmap \"%s\": ", node_label, name);
        return status;
    }
    /* With room to dig under it, and to fly over it. */
    const pcz_vec3 margin = {0, greater(layout.size.x, layout.size.z), 0};
    s->rooms.items[own->room].ground = (pcz_box){
        vec_sub(layout.origin, margin), vec_add(vec_add(layout.origin, layout.size), margin)};
    return only_moves(&own->transform)
               ? PCZ_OK
               : WARN(s, "bad-property", node_label,
                      "its terrain takes only its position; clear its rotation and scale");
}
