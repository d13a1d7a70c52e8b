/* Lights and cameras. */
#include "io/gltf/reader.h"

#include <float.h>
#include <stdlib.h>

#define NARROWEST 1e-6 /* of the angles and aspects that a view takes */

node_details *gltf_node_details(gltf_reader *r, uint32_t node) {
    doc_node *owner = &r->doc->nodes.items[node];
    if (!owner->details) {
        const node_details empty = {.store = r->doc->store};
        owner->details = gltf_allocated(r, ARENA_COPY(&r->doc->store->memory, &empty, 1));
    }
    return (node_details *)owner->details;
}

/* Each node gets a copy of a camera or a light that several share. */
static const json_t *keep_fixture(gltf_reader *r, const json_t *object, uint32_t node,
                                  const char *const *own_keys) {
    gltf_mark_used(r, object);
    if (key_map_find(&r->first_users, (uintptr_t)object) == NONE &&
        !key_map_add(&r->doc->scratch.allocator, &r->first_users, (uintptr_t)object, node)) {
        gltf_allocated(r, NULL);
    }
    return gltf_afford(r, json_object_size(object) * 64) ? gltf_keep_rest(r, object, own_keys)
                                                         : NULL;
}

void gltf_read_light(gltf_reader *r, const json_t *light, const json_t *saved, uint32_t node) {
    static const char *const own_keys[] = {"type", "color", "intensity", "range", "spot", NULL};
    gltf_need(r, light, "type");
    const json_t *spot = gltf_object(r, light, "spot");
    pcz_light_desc desc = {.id = gltf_saved_id(r, saved, "id"), .color = {1, 1, 1}};
    desc.kind = gltf_choice(r, light, "type", light_kinds, 0);
    desc.mobility = gltf_choice(r, saved, "mobility", mobilities, PCZ_MOBILITY_MOVING);
    desc.strength = gltf_number(r, light, "intensity", 1);
    desc.range = gltf_number(r, light, "range", gltf_number(r, saved, "range", 0));
    if (desc.kind == PCZ_LIGHT_SUN && light != saved) {
        desc.range = 0; /* the extension gives one only to the other kinds */
    }
    desc.outer_angle = lesser(gltf_number(r, spot, "outerConeAngle", 0), PI / 2);
    desc.inner_angle = lesser(gltf_number(r, spot, "innerConeAngle", 0),
                              desc.outer_angle > 0 ? desc.outer_angle : PI / 4);
    gltf_vector(r, light, "color", &desc.color);
    /* To a world, zero means the default; in glTF it means a light that is off. */
    if (desc.strength == 0 || vec_is_zero(desc.color)) {
        desc.strength = FLT_MIN;
    }
    const json_t *rest =
        light != saved && gltf_ok(r) ? keep_fixture(r, light, node, own_keys) : NULL;
    node_details *details = rest ? gltf_node_details(r, node) : NULL;
    if (details) {
        details->light_rest = rest;
    }
    if (gltf_ok(r)) {
        gltf_check(r, DOCUMENT_ADD(r->doc, lights, (doc_light){node, desc}));
    }
}

static pcz_camera read_lens(gltf_reader *r, const json_t *camera) {
    static const char *const kinds[] = {"perspective", "orthographic", NULL};
    gltf_need(r, camera, "type");
    const uint32_t kind = gltf_choice(r, camera, "type", kinds, 0);
    gltf_need(r, camera, kinds[kind]);
    const json_t *values = gltf_object(r, camera, kinds[kind]);
    pcz_camera lens = {.z_near = gltf_number(r, values, "znear", 0),
                       .z_far = gltf_number(r, values, "zfar", 0)};
    bool valid = lens.z_near >= 0 && lens.z_near < PCZ_MAX_COORDINATE &&
                 (lens.z_far == 0 || lens.z_far > greater(lens.z_near, PCZ_MIN_PORTAL_SIZE));
    if (kind == 0) {
        lens.fov = gltf_number(r, values, "yfov", 0);
        lens.aspect = gltf_number(r, values, "aspectRatio", 0);
        valid = valid && lens.fov >= NARROWEST && lens.fov <= PI - NARROWEST && lens.aspect >= 0;
    } else {
        lens.ortho_height = 2 * fabs(gltf_number(r, values, "ymag", 0));
        lens.aspect = 2 * fabs(gltf_number(r, values, "xmag", 0)) / lens.ortho_height;
        valid = valid && lens.aspect > 0 && lens.ortho_height >= PCZ_MIN_PORTAL_SIZE &&
                is_coordinate(lens.ortho_height);
    }
    lens.aspect = lens.aspect > 0 ? clamp(lens.aspect, NARROWEST, 1 / NARROWEST) : 0;
    if (!valid) {
        GLTF_FAULT(r, "its angle, size or range is not one that a camera can have");
    }
    return lens;
}

static void read_camera(gltf_reader *r, const json_t *camera, uint32_t node) {
    static const char *const own_keys[] = {"type", "perspective", "orthographic", NULL};
    const doc_camera read = {node, read_lens(r, camera)};
    gltf_mark_used(r, camera);
    if (gltf_forgive(r, "unusable-camera", r->doc->nodes.items[node].name, "it is left out")) {
        return;
    }
    const json_t *rest = keep_fixture(r, camera, node, own_keys);
    node_details *details = rest ? gltf_node_details(r, node) : NULL;
    if (details) {
        details->camera_rest = rest;
    }
    gltf_check(r, gltf_ok(r) ? DOCUMENT_ADD(r->doc, cameras, read) : PCZ_OK);
}

static int compare_words(const void *a, const void *b) {
    const uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/* In the order of the file's cameras, since the first is where a level starts. */
void gltf_read_cameras(gltf_reader *r, const uint32_t *camera_of_node) {
    uint64_t *uses = GLTF_SCRATCH(r, uint64_t, r->node_count);
    if (!gltf_ok(r)) {
        return;
    }
    size_t count = 0;
    for (uint32_t i = 0; i < r->node_count; i++) {
        if (camera_of_node[i] != NONE) {
            uses[count++] = (uint64_t)camera_of_node[i] << 32 | r->doc_indices[i];
        }
    }
    qsort(uses, count, sizeof *uses, compare_words);
    for (size_t i = 0; gltf_ok(r) && i < count; i++) {
        read_camera(r, gltf_enter(r, r->root, "cameras", (uint32_t)(uses[i] >> 32)),
                    (uint32_t)uses[i]);
        gltf_leave(r);
    }
}
