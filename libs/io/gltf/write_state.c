/* What glTF has no place for goes in extras, in forms that Blender carries through unchanged. */
#include "io/gltf/writer.h"

#include <inttypes.h>
#include <string.h>

void gltf_put_id(gltf_writer *w, json_t *owner, const char *key, uint64_t id) {
    if (id) {
        gltf_put(w, owner, key, json_sprintf("%" PRIu64, id));
    }
}

static void put_bits(gltf_writer *w, json_t *owner, const char *key, uint32_t bits,
                     const char *const *names) {
    for (uint32_t i = 0; names[i]; i++) {
        if (bits >> i & 1) {
            gltf_append(w, owner, key, json_string(names[i]), NULL);
        }
    }
}

static void put_index(gltf_writer *w, json_t *owner, const char *key, uint32_t index) {
    if (index != NONE) {
        gltf_put_integer(w, owner, key, index);
    }
}

static void put_box(gltf_writer *w, json_t *owner, const char *key, pcz_box box) {
    gltf_put_vector(w, owner, key, box.min);
    gltf_put_vector(w, owner, key, box.max);
}

static void put_plane(gltf_writer *w, json_t *owner, const char *key, pcz_plane plane) {
    gltf_put_vector(w, owner, key, plane.normal);
    gltf_put_numbers(w, owner, key, &plane.offset, 1);
}

/* For a node that has something saved in its own coordinates. An optimiser may change those, and
 * the box that its mesh had shows how. */
static void put_mesh_box(gltf_writer *w, json_t *state, const doc_node *node) {
    if (node->mesh && !doc_node_deforms(node) && !json_object_get(state, "mesh_box")) {
        put_box(w, state, "mesh_box", node->mesh->bounds);
    }
}

void gltf_write_node_state(gltf_writer *w, json_t *state, uint32_t index) {
    const doc_node *node = &w->doc->nodes.items[index];
    const pcz_node_desc *desc = &node->desc;
    doc_node usual = {0};
    doc_node_set_mesh(&usual, node->mesh);
    gltf_put_integer(w, state, "key", index);
    put_index(w, state, "home", node->home);
    gltf_put_text(w, state, "name",
                  node->made_up || strlen(node->name) >= SHORTENED_NAME ? node->name : NULL);
    put_index(w, state, "made_up", node->made_up ? node->made_up : NONE);
    gltf_put_id(w, state, "id", desc->id);
    gltf_put_id(w, state, "mask_off", ~desc->mask);
    put_bits(w, state, "flags", desc->flags, node_flags);
    if (desc->flags & PCZ_NODE_OUTER_WALL) {
        gltf_put(w, state, "outer_wall", json_true()); /* format 1's list of flags is closed */
    }
    if (doc_node_deforms(node)) {
        return; /* its pose gives the rest */
    }
    const pcz_box bounds = box_is_empty(&desc->bounds) ? (pcz_box){0} : desc->bounds;
    if (!box_equal(bounds, usual.desc.bounds)) {
        put_box(w, state, "bounds", bounds);
    }
    if (!vec_equal(desc->tracking_point, usual.desc.tracking_point)) {
        gltf_put_vector(w, state, "tracking_point", desc->tracking_point);
    }
    if (json_object_get(state, "bounds") || json_object_get(state, "tracking_point")) {
        put_mesh_box(w, state, node);
    }
}

static void mark_node(gltf_writer *w, uint32_t index) {
    if (index != NONE) {
        json_t *extras = json_object_get(gltf_node_at(w, index), "extras");
        put_mesh_box(w, json_object_get(extras, NODE_KEY), &w->doc->nodes.items[index]);
    }
}

void gltf_mark_world_nodes(gltf_writer *w) {
    for (uint32_t i = 0; i < w->doc->zones.count; i++) {
        mark_node(w, w->doc->zones.items[i].carrier);
        mark_node(w, w->doc->zones.items[i].volume_node);
    }
    for (uint32_t i = 0; i < w->doc->portals.count; i++) {
        mark_node(w, w->doc->portals.items[i].node);
    }
}

static void write_option(gltf_writer *w, json_t *object, const pcz_option *option) {
    gltf_put_text(w, object, "name", option->name);
    if (option->kind == PCZ_OPTION_INTEGER) {
        gltf_put(w, object, "integer", json_sprintf("%" PRId64, option->integer));
    } else if (option->kind == PCZ_OPTION_REAL) {
        gltf_put_number(w, object, "real", option->real);
    } else if (option->kind == PCZ_OPTION_STRING) {
        gltf_put_text(w, object, "string", option->string);
    } else {
        gltf_put_blob(w, object, "bytes", "", (span){option->bytes, (size_t)option->byte_count});
    }
}

static void write_volume(gltf_writer *w, json_t *object, const pcz_volume *volume, uint32_t node) {
    gltf_put_text(w, object, "kind", volume_kinds[volume->kind]);
    put_index(w, object, "node", node);
    if (!box_is_zero(volume->box)) {
        put_box(w, object, "box", volume->box);
    }
    for (uint32_t i = 0; i < volume->piece_count; i++) {
        gltf_append(w, object, "sizes", json_integer(volume->piece_sizes[i]), NULL);
    }
    for (uint32_t i = 0, count = volume_plane_count(volume); i < count; i++) {
        put_plane(w, object, "planes", volume->planes[i]);
    }
    put_index(w, object, "label", volume->kind == PCZ_VOLUME_TREE ? volume->label : NONE);
    for (uint32_t i = 0; i < volume->branch_count; i++) {
        const pcz_branch *branch = &volume->branches[i];
        put_plane(w, object, "branches", branch->plane);
        gltf_put_numbers(w, object, "branches", (const double[]){branch->front, branch->back}, 2);
    }
}

static void write_zone(gltf_writer *w, json_t *object, const doc_zone *zone) {
    const pcz_zone_desc *desc = &zone->desc;
    gltf_put_text(w, object, "name", desc->name);
    gltf_put_text(w, object, "type", desc->type);
    for (uint32_t i = 0; i < desc->option_count; i++) {
        const pcz_option *option = &desc->options[i];
        if (strcmp(option->name, PCZ_OPTION_VERSION) == 0) {
            gltf_put_integer(w, object, "type_version", option->integer);
        } else {
            write_option(w, gltf_append(w, object, "options", json_object(), NULL), option);
        }
    }
    gltf_put_id(w, object, "id", desc->id);
    put_bits(w, object, "flags", desc->flags, zone_flags);
    if (desc->priority) {
        gltf_put_integer(w, object, "priority", desc->priority);
    }
    if (!vec_is_zero(desc->air.ambient)) {
        gltf_put_vector(w, object, "ambient", desc->air.ambient);
    }
    if (!vec_is_zero(desc->air.fog_color) || desc->air.fog_density > 0) {
        gltf_put_vector(w, object, "fog_color", desc->air.fog_color);
        gltf_put_number(w, object, "fog_density", desc->air.fog_density);
    }
    put_index(w, object, "carrier", zone->carrier);
    for (uint32_t i = 0; i < zone->content_count; i++) {
        gltf_append(w, object, "content", json_integer(zone->content[i]), NULL);
    }
    if (desc->volume.kind != PCZ_VOLUME_NONE) {
        write_volume(w, gltf_member(w, object, "volume"), &desc->volume, zone->volume_node);
    }
}

static void write_shape(gltf_writer *w, json_t *object, const pcz_shape *shape) {
    gltf_put_text(w, object, "kind", shape_kinds[shape->kind]);
    if (shape->kind == PCZ_SHAPE_POLYGON) {
        for (uint32_t i = 0; i < shape->corner_count; i++) {
            gltf_put_vector(w, object, "corners", shape->corners[i]);
        }
        return;
    }
    gltf_put_vector(w, object, "center", shape->center);
    if (shape->kind == PCZ_SHAPE_BOX) {
        gltf_put_vector(w, object, "half_size", shape->half_size);
        gltf_put_rotation(w, object, "rotation", shape->rotation);
    } else {
        gltf_put_number(w, object, "radius", shape->radius);
    }
    gltf_put(w, object, "inward", json_boolean(shape->inward));
}

static void write_portal(gltf_writer *w, json_t *object, const doc_portal *portal) {
    gltf_put_text(w, object, "name", portal->desc.name);
    gltf_put_id(w, object, "id", portal->desc.id);
    put_index(w, object, "zone", portal->zone);
    put_index(w, object, "target", portal->target);
    put_index(w, object, "node", portal->node);
    put_bits(w, object, "flags", portal->desc.flags, portal_flags);
    if (portal->desc.flags & PCZ_PORTAL_FOLLOWS_NODE) {
        gltf_put(w, object, "follows_node", json_true());
    }
    put_bits(w, object, "blocks", portal->desc.blocks, channels);
    gltf_put_number(w, object, "openness", portal->openness);
    put_index(w, object, "door", portal->door);
    put_index(w, object, "warp", portal->warp);
    write_shape(w, gltf_member(w, object, "shape"), &portal->desc.shape);
    if (portal->joined) {
        json_t *far = gltf_member(w, object, "far_side");
        gltf_put_text(w, far, "name", portal->far_name);
        gltf_put(w, far, "id", json_sprintf("%" PRIu64, portal->far_id));
    }
}

void gltf_write_world(gltf_writer *w, json_t *world) {
    const document *doc = w->doc;
    gltf_put_text(w, world, "up", doc->wants_z_up ? up_axes[1] : NULL);
    for (uint32_t i = 0; i < doc->zones.count; i++) {
        write_zone(w, gltf_append(w, world, "zones", json_object(), NULL), &doc->zones.items[i]);
    }
    for (uint32_t i = 0; i < doc->portals.count; i++) {
        json_t *object = gltf_append(w, world, "portals", json_object(), NULL);
        write_portal(w, object, &doc->portals.items[i]);
    }
}
