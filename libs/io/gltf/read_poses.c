/* Where a node stands: its transform, a shear in its matrix, and the extra node that an optimiser
 * puts under it. */
#include "io/gltf/reader.h"

#define LEAST_SHEAR 1e-5 /* the cosine between two axes; less than this is rounding */

/* Turns the columns of `map` square to each other, by Jacobi's method, and gives the rotation that
 * turns them back. */
static pcz_quat take_out_shear(pcz_transform *map) {
    pcz_transform turn = affine_identity();
    pcz_vec3 *axes[] = {&map->x, &map->y, &map->z}, *turns[] = {&turn.x, &turn.y, &turn.z};
    for (uint32_t step = 0; step < 36; step++) {
        const uint32_t i = step % 3, k = (step + 1) % 3;
        const double overlap = 2 * vec_dot(*axes[i], *axes[k]);
        const double excess = vec_dot(*axes[i], *axes[i]) - vec_dot(*axes[k], *axes[k]);
        const double angle = overlap == 0 ? 0 : excess == 0 ? PI / 4 : atan(overlap / excess) / 2;
        for (uint32_t which = 0; which < 2; which++) {
            pcz_vec3 *const *pair = which ? turns : axes;
            const pcz_vec3 first = *pair[i];
            *pair[i] = vec_along(vec_scale(first, cos(angle)), *pair[k], sin(angle));
            *pair[k] = vec_along(vec_scale(*pair[k], cos(angle)), first, -sin(angle));
        }
    }
    return quat_inverse(quat_of_rigid(&turn));
}

static bool is_sheared(const pcz_transform *map) {
    const pcz_vec3 x = vec_unit(map->x), y = vec_unit(map->y), z = vec_unit(map->z);
    return vec_magnitude((pcz_vec3){vec_dot(x, y), vec_dot(y, z), vec_dot(z, x)}) > LEAST_SHEAR;
}

bool gltf_read_transform(gltf_reader *r, const json_t *source, pcz_node_desc *desc,
                         pcz_quat *inner) {
    double m[16];
    bool sheared = false;
    if (gltf_numbers(r, source, "matrix", 16, m)) {
        pcz_transform whole = {
            {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
        sheared = is_sheared(&whole);
        *inner = sheared ? take_out_shear(&whole) : QUAT_IDENTITY;
        desc->position = whole.origin;
        transform_split(&whole, &desc->rotation, &desc->scale);
    } else {
        gltf_vector(r, source, "translation", &desc->position);
        gltf_rotation(r, source, "rotation", &desc->rotation);
        gltf_vector(r, source, "scale", &desc->scale);
    }
    desc->scale = scale_made_usable(desc->scale);
    if (vec_length(desc->position) > 2 * PCZ_MAX_COORDINATE ||
        !(vec_length(desc->scale) <= 2 * PCZ_MAX_SCALE)) {
        gltf_fail(r, PCZ_ERROR_LIMIT, BEYOND_LIMITS);
    }
    return sheared;
}

static bool is_optimised(const gltf_reader *r) {
    const json_t *used = json_object_get(r->root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++) {
        const char *name = json_string_value(json_array_get(used, i));
        if (name && strcmp(name, QUANTIZATION_EXTENSION) == 0) {
            return true;
        }
    }
    return span_starts_with(span_of(r->generator), "gltfpack");
}

const bool *gltf_find_pinned(gltf_reader *r) {
    bool *pinned = is_optimised(r) ? GLTF_SCRATCH(r, bool, r->node_count) : NULL;
    const json_t *skins = json_object_get(r->root, "skins");
    for (size_t i = 0; pinned && i < json_array_size(skins); i++) {
        const json_t *joints = json_object_get(json_array_get(skins, i), "joints");
        for (size_t k = 0; k < json_array_size(joints); k++) {
            const double joint = json_number_value(json_array_get(joints, k));
            if (joint >= 0 && joint < r->node_count) {
                pinned[(size_t)joint] = true;
            }
        }
    }
    if (pinned) {
        gltf_find_animated(r, pinned);
    }
    return pinned;
}

static bool only_holds_a_mesh(gltf_reader *r, const json_t *node, mesh_fit *fit) {
    static const char *const keys[] = {"mesh", "translation", "scale", "weights", "skin"};
    size_t known = 0;
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        known += json_object_get(node, keys[i]) != NULL;
    }
    pcz_vec3 offset = {0}, scale = {1, 1, 1};
    if (!json_object_get(node, "mesh") || known != json_object_size(node)) {
        return false;
    }
    gltf_vector(r, node, "translation", &offset);
    gltf_vector(r, node, "scale", &scale);
    /* The transform of a skinned mesh's node counts for nothing. */
    *fit = json_object_get(node, "skin") ? AS_IT_IS : (mesh_fit){offset, scale.x};
    return scale.x > 0 && scale.x == scale.y && scale.x == scale.z;
}

const pcz_mesh *gltf_undo_quantization(gltf_reader *r, const json_t *source, mesh_use *use,
                                       pcz_node_desc *desc) {
    const pcz_mesh *mesh = gltf_join_meshes(r, use, 1);
    const json_t *state = json_object_get(json_object_get(source, "extras"), NODE_KEY);
    double v[6];
    if (!mesh || mesh->surface_count == 0 || !gltf_numbers(r, state, "mesh_box", 6, v)) {
        return mesh;
    }
    const pcz_box saved = {{v[0], v[1], v[2]}, {v[3], v[4], v[5]}};
    const double scale = box_diagonal(saved) / box_diagonal(mesh->bounds);
    const pcz_vec3 offset = vec_along(box_center(&saved), box_center(&mesh->bounds), -scale);
    if (box_equal(saved, mesh->bounds) || !(scale > 1e-9 && scale < 1e9) || !vec_is_valid(offset)) {
        return mesh;
    }
    use->fit = (mesh_fit){offset, scale};
    desc->scale = vec_scale(desc->scale, 1 / scale);
    const pcz_transform map = affine_make(desc->position, quat_unit(desc->rotation), desc->scale);
    desc->position = affine_point(&map, vec_scale(offset, -1));
    return gltf_join_meshes(r, use, 1);
}

static bool same_member(const json_t *a, const json_t *b, const char *key) {
    const json_t *first = json_object_get(a, key), *second = json_object_get(b, key);
    return first == second || json_equal(first, second);
}

uint32_t gltf_find_meshes(gltf_reader *r, uint32_t index, const bool *pinned, mesh_use *out) {
    const json_t *nodes = json_object_get(r->root, "nodes"), *source = json_array_get(nodes, index);
    *out = (mesh_use){gltf_index(r, source, "mesh", r->mesh_count), index, AS_IT_IS};
    if (out->mesh != NONE || !pinned || !json_object_get(source, "name")) {
        return out->mesh != NONE;
    }
    const json_t *children = json_object_get(source, "children"), *first = NULL;
    uint32_t count = 0;
    for (size_t i = 0; gltf_ok(r) && i < json_array_size(children); i++) {
        mesh_use use = {.node = (uint32_t)json_number_value(json_array_get(children, i))};
        const json_t *child = json_array_get(nodes, use.node);
        if (!pinned[use.node] && only_holds_a_mesh(r, child, &use.fit) &&
            (!first ||
             (same_member(first, child, "skin") && same_member(first, child, "weights")))) {
            first = first ? first : child;
            use.mesh = gltf_needed_index(r, child, "mesh", r->mesh_count);
            out[count++] = use;
        }
    }
    return gltf_ok(r) ? count : 0;
}
