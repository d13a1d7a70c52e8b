#include "io/gltf/reader.h"
#include "io/model/pose.h"

static doc_skin *read_skin(gltf_reader *r, const json_t *source) {
    static const char *const own_keys[] = {"joints", "skeleton", "inverseBindMatrices", NULL};
    gltf_need(r, source, "joints");
    const json_t *listed = gltf_array(r, source, "joints");
    const uint32_t count = (uint32_t)json_array_size(listed);
    const uint32_t skeleton = gltf_index(r, source, "skeleton", r->node_count);
    const value_array binds = gltf_values(r, source, "inverseBindMatrices", USE_MATRIX);
    if (binds.values && binds.count < count) {
        GLTF_FAULT(r, "it has %u joints, but %u inverse bind matrices", count, binds.count);
    }
    uint32_t *joints = GLTF_SCRATCH(r, uint32_t, count);
    bool is_whole = count > 0;
    for (uint32_t i = 0; gltf_ok(r) && i < count; i++) {
        const uint32_t node = gltf_as_index(r, json_array_get(listed, i), "joints", r->node_count);
        joints[i] = node == NONE ? NONE : r->doc_indices[node];
        is_whole = is_whole && joints[i] != NONE;
    }
    if (!is_whole) {
        GLTF_FAULT(r, "it has no joints, or one that is not in the scene");
    }
    const doc_skin skin = {
        .binding = {r->doc->store, count, binds.values, gltf_keep_rest(r, source, own_keys)},
        .joints = joints,
        .skeleton = skeleton == NONE ? NONE : r->doc_indices[skeleton]};
    gltf_mark_used(r, source);
    return gltf_allocated(r, ARENA_COPY(&r->doc->scratch, &skin, 1));
}

/* Posing a node goes through its morph targets, and climbs from each of its joints to the root. */
static void count_work(gltf_reader *r) {
    const document *doc = r->doc;
    uint32_t *depths = NULL;
    for (uint32_t i = 0; gltf_ok(r) && i < doc->nodes.count; i++) {
        const doc_node *node = &doc->nodes.items[i];
        if (!doc_node_deforms(node)) {
            continue;
        }
        if (!depths) {
            depths = GLTF_SCRATCH(r, uint32_t, doc->nodes.count);
            for (uint32_t k = 0; depths && k < doc->nodes.count; k++) {
                const uint32_t parent = doc->nodes.items[k].parent;
                depths[k] = parent == NONE ? 1 : depths[parent] + 1;
            }
        }
        uint64_t steps = mesh_details_of(node->mesh)->target_count + pose_joint_count(node->mesh);
        for (uint32_t k = 0; depths && node->skin && k < node->skin->binding.joint_count; k++) {
            steps += depths[node->skin->joints[k]];
        }
        gltf_afford(r, 4 * (steps + (depths ? depths[i] : 0)));
    }
}

void gltf_read_skins(gltf_reader *r, const uint32_t *skin_of_node) {
    const uint32_t count = gltf_count(r, r->root, "skins");
    doc_skin **skins = GLTF_SCRATCH(r, doc_skin *, count);
    for (uint32_t i = 0; gltf_ok(r) && count > 0 && i < r->node_count; i++) {
        const uint32_t index = skin_of_node[i];
        if (index != NONE && !skins[index]) {
            skins[index] = read_skin(r, gltf_enter(r, r->root, "skins", index));
            gltf_leave(r);
        }
        if (index != NONE && gltf_ok(r)) {
            r->doc->nodes.items[r->doc_indices[i]].skin = skins[index];
        }
    }
    count_work(r);
}
