/* What a saved level says in its extras: zones, portals, and the state of each node. The world
 * checks the geometry when it is built. */
#include "io/gltf/reader.h"
#include "io/support/base64.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

/* As text, because Blender's integers have 32 bits and JavaScript's 53. */
static uint64_t read_long(gltf_reader *r, const json_t *owner, const char *key, bool is_signed,
                          uint64_t largest) {
    const char *text = gltf_text(r, owner, key, NULL);
    if (!text) {
        return 0;
    }
    const bool negative = is_signed && *text == '-';
    const char *digits = text + negative;
    errno = 0;
    const uint64_t size = strtoull(digits, NULL, 10);
    if (!*digits || digits[strspn(digits, "0123456789")] || errno || size > largest + negative) {
        GLTF_FAULT(r, "\"%s\" should be a whole number in quotes, up to %" PRIu64, key, largest);
    }
    return negative ? 0 - size : size;
}

uint64_t gltf_saved_id(gltf_reader *r, const json_t *owner, const char *key) {
    return read_long(r, owner, key, false, UINT64_MAX);
}

static double with_infinity(double saved) {
    return fabs(saved) >= SAVED_INFINITY ? copysign(INFINITY, saved) : saved;
}

static uint32_t read_bits(gltf_reader *r, const json_t *owner, const char *key,
                          const char *const *names) {
    const json_t *list = gltf_array(r, owner, key);
    uint32_t bits = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        bits |= 1u << gltf_as_choice(r, json_array_get(list, i), key, names);
    }
    return bits;
}

static const char *read_name(gltf_reader *r, const json_t *owner, const char *key) {
    const char *name = gltf_text(r, owner, key, NULL);
    return name ? gltf_allocated(r, arena_copy_text(&r->doc->scratch, name)) : NULL;
}

static void read_box(gltf_reader *r, const json_t *owner, const char *key, pcz_box *out) {
    double v[6];
    if (gltf_numbers(r, owner, key, 6, v)) {
        for (size_t i = 0; i < 6; i++) {
            v[i] = with_infinity(v[i]);
        }
        *out = (pcz_box){{v[0], v[1], v[2]}, {v[3], v[4], v[5]}};
    }
}

/* A flat list of numbers that come `width` at a time. Null on failure. */
static const double *read_rows(gltf_reader *r, const json_t *owner, const char *key, size_t width,
                               uint32_t *row_count) {
    *row_count = gltf_count(r, owner, key) / (uint32_t)width;
    double *values = GLTF_SCRATCH(r, double, *row_count *width);
    if (values) {
        gltf_numbers(r, owner, key, *row_count * width, values);
    }
    return gltf_ok(r) ? values : NULL;
}

/* Nodes are named by keys, because other programs put them in another order. */
static uint32_t node_with_key(const gltf_reader *r, int64_t key) {
    return key_map_find(&r->saved_keys, (uint64_t)(key + 1));
}

static uint32_t read_node_key(gltf_reader *r, const json_t *owner, const char *key) {
    const int64_t saved = gltf_integer(r, owner, key, 0, INT32_MAX, -1);
    const uint32_t node = node_with_key(r, saved);
    if (saved >= 0 && node == NONE) {
        GLTF_FAULT(r,
                   "its \"%s\" is the node with the key %d, which has gone, or was exported "
                   "without its custom properties; an optimiser must keep empty nodes",
                   key, (int)saved);
    }
    return node;
}

void gltf_read_node_state(gltf_reader *r, const json_t *state, uint32_t node) {
    doc_node *saved = &r->doc->nodes.items[node];
    pcz_node_desc *desc = &saved->desc;
    const uint64_t key = (uint64_t)(gltf_integer(r, state, "key", 0, INT32_MAX, -1) + 1);
    if (key && key_map_find(&r->saved_keys, key) == NONE &&
        !key_map_add(&r->doc->scratch.allocator, &r->saved_keys, key, node)) {
        gltf_allocated(r, NULL);
    }
    saved->settled = true;
    /* A node that was pasted into another level has a home that means nothing there. */
    saved->home = r->saved_zone_count ? gltf_index(r, state, "home", r->saved_zone_count) : NONE;
    r->has_saved_homes =
        r->has_saved_homes || json_number_value(json_object_get(state, "home")) > 0;
    desc->id = gltf_saved_id(r, state, "id");
    desc->mask = ~(uint32_t)read_long(r, state, "mask_off", false, UINT32_MAX);
    desc->flags = read_bits(r, state, "flags", node_flags);
    desc->flags |= gltf_flag(r, state, "outer_wall") ? PCZ_NODE_OUTER_WALL : 0;
    pcz_box mesh_box = {0};
    read_box(r, state, "mesh_box", &mesh_box);
    read_box(r, state, "bounds", &desc->bounds);
    /* Bounds that held the mesh still do, if another program has since changed it. */
    if (saved->mesh && json_object_get(state, "mesh_box") &&
        box_encloses(&desc->bounds, &mesh_box)) {
        desc->bounds = box_union(desc->bounds, saved->mesh->bounds);
    }
    gltf_vector(r, state, "tracking_point", &desc->tracking_point);
    const uint32_t light_count = gltf_count(r, state, "lights");
    for (uint32_t i = 0; gltf_ok(r) && i < light_count; i++) {
        const json_t *light = gltf_enter(r, state, "lights", i);
        gltf_read_light(r, light, light, node);
        gltf_leave(r);
    }
}

static pcz_option read_option(gltf_reader *r, const json_t *source) {
    gltf_need(r, source, "name");
    pcz_option option = {.name = read_name(r, source, "name"),
                         .integer = (int64_t)read_long(r, source, "integer", true, INT64_MAX),
                         .real = with_infinity(gltf_number(r, source, "real", 0)),
                         .string = read_name(r, source, "string")};
    const char *encoded = gltf_text(r, source, "bytes", NULL);
    span bytes = {0};
    const pcz_status status =
        encoded ? base64_decode(&r->doc->scratch, span_of(encoded), &bytes) : 0;
    if (status != PCZ_OK) {
        gltf_fail(r, status, "%s",
                  status == PCZ_ERROR_MEMORY ? "out of memory" : "\"bytes\" is not base64");
    }
    option.bytes = bytes.bytes;
    option.byte_count = bytes.size;
    option.kind = encoded                           ? PCZ_OPTION_BYTES
                  : option.string                   ? PCZ_OPTION_STRING
                  : json_object_get(source, "real") ? PCZ_OPTION_REAL
                                                    : PCZ_OPTION_INTEGER;
    return option;
}

static pcz_plane plane_of(const double *row) {
    return (pcz_plane){{row[0], row[1], row[2]}, row[3]};
}

static void read_pieces(gltf_reader *r, const json_t *source, pcz_volume *volume) {
    uint32_t plane_count = 0;
    const double *rows = read_rows(r, source, "planes", 4, &plane_count);
    const json_t *listed = gltf_array(r, source, "sizes");
    volume->piece_count = (uint32_t)json_array_size(listed);
    pcz_plane *planes = GLTF_SCRATCH(r, pcz_plane, plane_count);
    uint32_t *sizes = GLTF_SCRATCH(r, uint32_t, volume->piece_count);
    uint64_t total = 0;
    for (uint32_t i = 0; gltf_ok(r) && i < volume->piece_count; i++) {
        sizes[i] = gltf_as_index(r, json_array_get(listed, i), "sizes", UINT32_MAX);
        total += sizes[i];
    }
    if (total != plane_count) {
        GLTF_FAULT(r, "its volume has %u planes, which is not the sum of its sizes", plane_count);
    }
    for (size_t i = 0; gltf_ok(r) && i < plane_count; i++) {
        planes[i] = plane_of(rows + 4 * i);
    }
    volume->planes = planes;
    volume->piece_sizes = sizes;
}

static void read_tree(gltf_reader *r, const json_t *source, pcz_volume *volume) {
    const double *rows = read_rows(r, source, "branches", 6, &volume->branch_count);
    pcz_branch *branches = GLTF_SCRATCH(r, pcz_branch, volume->branch_count);
    for (uint32_t i = 0; gltf_ok(r) && i < volume->branch_count; i++, rows += 6) {
        const double front = rows[4], back = rows[5];
        if (greater(fabs(front), fabs(back)) > INT32_MAX || front != floor(front) ||
            back != floor(back)) {
            GLTF_FAULT(r, "the children of branch %u should be 32-bit integers", i);
        } else {
            branches[i] = (pcz_branch){plane_of(rows), (int32_t)front, (int32_t)back};
        }
    }
    volume->branches = branches;
    volume->label = (uint32_t)gltf_integer(r, source, "label", 0, INT32_MAX, 0);
}

/* A node that an editor has deleted is left out. */
static void read_content(gltf_reader *r, const json_t *source, doc_zone *zone) {
    const json_t *keys = gltf_array(r, source, "content");
    uint32_t *nodes = GLTF_SCRATCH(r, uint32_t, json_array_size(keys));
    for (size_t i = 0; gltf_ok(r) && i < json_array_size(keys); i++) {
        const uint32_t node =
            node_with_key(r, gltf_as_index(r, json_array_get(keys, i), "content", INT32_MAX));
        if (node != NONE) {
            nodes[zone->content_count++] = node;
        }
    }
    zone->content = nodes;
}

static doc_zone read_zone(gltf_reader *r, const json_t *source) {
    doc_zone zone = doc_zone_named(read_name(r, source, "name"));
    pcz_zone_desc *desc = &zone.desc;
    desc->type = read_name(r, source, "type");
    desc->id = gltf_saved_id(r, source, "id");
    desc->flags = read_bits(r, source, "flags", zone_flags);
    desc->priority = (int32_t)gltf_integer(r, source, "priority", INT32_MIN, INT32_MAX, 0);
    gltf_vector(r, source, "ambient", &desc->air.ambient);
    gltf_vector(r, source, "fog_color", &desc->air.fog_color);
    desc->air.fog_density = gltf_number(r, source, "fog_density", 0);
    zone.carrier = read_node_key(r, source, "carrier");
    read_content(r, source, &zone);

    desc->option_count = gltf_count(r, source, "options");
    pcz_option *options = GLTF_SCRATCH(r, pcz_option, desc->option_count + 1);
    for (uint32_t i = 0; gltf_ok(r) && i < desc->option_count; i++) {
        options[i] = read_option(r, gltf_enter(r, source, "options", i));
        gltf_leave(r);
    }
    const int64_t version = gltf_integer(r, source, "type_version", 0, UINT32_MAX, 0);
    if (gltf_ok(r) && version > 0) {
        options[desc->option_count++] =
            (pcz_option){PCZ_OPTION_VERSION, PCZ_OPTION_INTEGER, .integer = version};
    }
    desc->options = options;

    const json_t *volume = gltf_object(r, source, "volume");
    desc->volume.kind = gltf_choice(r, volume, "kind", volume_kinds, PCZ_VOLUME_NONE);
    zone.volume_node = read_node_key(r, volume, "node");
    read_box(r, volume, "box", &desc->volume.box);
    if (desc->volume.kind == PCZ_VOLUME_PIECES) {
        read_pieces(r, volume, &desc->volume);
    } else if (desc->volume.kind == PCZ_VOLUME_TREE) {
        read_tree(r, volume, &desc->volume);
    }
    return zone;
}

void gltf_read_zones(gltf_reader *r, const json_t *world) {
    document *doc = r->doc;
    if (!world && r->has_saved_homes && span_starts_with(span_of(r->generator), "gltfpack") &&
        gltf_ok(r)) {
        gltf_check(r, document_report(doc, PCZ_LOG_WARNING, "lost-zones", "scene",
                                      "pcz saved this level, but gltfpack dropped the extras that "
                                      "held its zones; use a later gltfpack, with -kn -ke"));
    }
    for (uint32_t i = 0; gltf_ok(r) && i < r->saved_zone_count; i++) {
        const doc_zone zone = read_zone(r, gltf_enter(r, world, "zones", i));
        if (i == DEFAULT_ZONE) {
            doc->zones.items[DEFAULT_ZONE] = zone;
            doc->outdoors = OUTDOORS_WHOLE;
        } else if (gltf_ok(r)) {
            gltf_check(r, DOCUMENT_ADD(doc, zones, zone));
        }
        gltf_leave(r);
    }
}

static pcz_shape read_shape(gltf_reader *r, const json_t *source) {
    pcz_shape shape = {.kind = gltf_choice(r, source, "kind", shape_kinds, PCZ_SHAPE_POLYGON),
                       .radius = gltf_number(r, source, "radius", 0),
                       .inward = gltf_flag(r, source, "inward")};
    gltf_vector(r, source, "center", &shape.center);
    gltf_vector(r, source, "half_size", &shape.half_size);
    gltf_rotation(r, source, "rotation", &shape.rotation);
    const double *rows = read_rows(r, source, "corners", 3, &shape.corner_count);
    pcz_vec3 *corners = GLTF_SCRATCH(r, pcz_vec3, shape.corner_count);
    for (uint32_t i = 0; gltf_ok(r) && i < shape.corner_count; i++, rows += 3) {
        corners[i] = (pcz_vec3){rows[0], rows[1], rows[2]};
    }
    shape.corners = corners;
    return shape;
}

static doc_portal read_portal(gltf_reader *r, const json_t *source, uint32_t count) {
    doc_portal portal = doc_portal_named(read_name(r, source, "name"),
                                         gltf_needed_index(r, source, "zone", r->saved_zone_count));
    portal.target = gltf_index(r, source, "target", r->saved_zone_count);
    portal.node = read_node_key(r, source, "node");
    portal.door = node_with_key(r, gltf_integer(r, source, "door", 0, INT32_MAX, -1));
    portal.openness = gltf_number(r, source, "openness", 1);
    portal.desc.id = gltf_saved_id(r, source, "id");
    portal.desc.flags = read_bits(r, source, "flags", portal_flags);
    portal.desc.flags |= gltf_flag(r, source, "follows_node") ? PCZ_PORTAL_FOLLOWS_NODE : 0;
    portal.desc.blocks = read_bits(r, source, "blocks", channels);
    portal.warp = gltf_index(r, source, "warp", count);
    gltf_need(r, source, "shape");
    portal.desc.shape = read_shape(r, gltf_object(r, source, "shape"));
    const json_t *far = gltf_object(r, source, "far_side");
    if (far) {
        gltf_need(r, source, "target");
        portal.joined = true;
        portal.far_name = read_name(r, far, "name");
        portal.far_id = gltf_saved_id(r, far, "id");
    }
    return portal;
}

void gltf_read_portals(gltf_reader *r, const json_t *world) {
    const uint32_t count = gltf_count(r, world, "portals");
    for (uint32_t i = 0; gltf_ok(r) && i < count; i++) {
        const doc_portal portal = read_portal(r, gltf_enter(r, world, "portals", i), count);
        gltf_check(r, gltf_ok(r) ? DOCUMENT_ADD(r->doc, portals, portal) : PCZ_OK);
        gltf_leave(r);
    }
}
