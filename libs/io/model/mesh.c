#include "io/model/mesh.h"

#include "geom/static_tree.h"
#include "io/model/pose.h"

/* Below this many triangles, testing them all is as quick as searching. */
enum { FEWEST_TRIANGLES_FOR_TREE = 24 };

typedef struct stored_mesh {
    pcz_mesh mesh;
    assets *store;
    static_tree *trees; /* one for each surface; empty for a small one */
    mesh_details details;
    const mesh_primitive **primitives; /* one for each surface, if it has details */
    const deformation *deformation;
    pcz_blocker blocker;
} stored_mesh;

const pcz_material plain_material = {
    .name = "", .color = {1, 1, 1, 1}, .roughness = 1, .alpha_cutoff = 0.5f};

static bool all_within(const float *values, size_t count, double low, double high) {
    for (size_t i = 0; values && i < count; i++) {
        if (!(values[i] >= low && values[i] <= high)) {
            return false;
        }
    }
    return true;
}

static pcz_status check_surface(const pcz_surface *surface, pcz_error *error) {
    const size_t count = surface->vertex_count;
    const double limit = PCZ_MAX_COORDINATE;
    if (!all_within(surface->positions, 3 * count, -limit, limit) ||
        !all_within(surface->uvs, 2 * count, -limit, limit)) {
        return FAIL(error, PCZ_ERROR_FORMAT, "a vertex is not a number, or is too far away");
    }
    if (!all_within(surface->colors, 4 * count, 0, 1)) {
        return FAIL(error, PCZ_ERROR_FORMAT, "a vertex's colour is not from 0 to 1");
    }
    for (size_t i = 0; i < 3 * (size_t)surface->triangle_count; i++) {
        if (surface->indices[i] >= count) {
            return FAIL(error, PCZ_ERROR_FORMAT, "index %u is out of range: there are %zu vertices",
                        surface->indices[i], count);
        }
    }
    return PCZ_OK;
}

static pcz_box triangle_box(const void *surface, uint32_t triangle) {
    pcz_box box = box_nothing();
    for (uint32_t corner = 0; corner < 3; corner++) {
        box = box_with_point(box, surface_corner(surface, triangle, corner));
    }
    return box;
}

static bool finish_surface(arena *memory, pcz_surface *surface, static_tree *tree) {
    if (!surface->material) {
        surface->material = &plain_material;
    }
    const pcz_material *material = surface->material;
    const bool is_opaque =
        material->alpha_mode == PCZ_ALPHA_OPAQUE && !(material->flags & PCZ_MATERIAL_NAME_ONLY);
    surface->flags = is_opaque ? 0 : PCZ_SURFACE_SEE_THROUGH;
    if ((material->image || material->emissive_image) && !surface->uvs) {
        surface->uvs = ARENA_NEW(memory, float, 2 * (size_t)surface->vertex_count);
        if (!surface->uvs) {
            return false;
        }
    }
    return surface->triangle_count < FEWEST_TRIANGLES_FOR_TREE ||
           arena_tree(memory, surface->triangle_count, triangle_box, surface, tree);
}

static pcz_box surface_bounds(const pcz_surface *surface) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < 3 * (size_t)surface->triangle_count; i++) {
        const float *position = surface->positions + 3 * (size_t)surface->indices[i];
        for (size_t axis = 0; axis < 3; axis++) {
            low[axis] = position[axis] < low[axis] ? position[axis] : low[axis];
            high[axis] = position[axis] > high[axis] ? position[axis] : high[axis];
        }
    }
    return (pcz_box){vec_of_floats(low), vec_of_floats(high)};
}

/* Null if memory ran out. */
static stored_mesh *begin_mesh(assets *store, const char *name, uint32_t most_surfaces) {
    arena *memory = &store->memory;
    const stored_mesh empty = {.mesh = {++*store->last_key, arena_copy_text(memory, name),
                                        ARENA_NEW(memory, pcz_surface, most_surfaces), 0, 0,
                                        box_nothing()},
                               .store = store,
                               .trees = ARENA_NEW(memory, static_tree, most_surfaces)};
    return empty.mesh.name && empty.mesh.surfaces && empty.trees ? ARENA_COPY(memory, &empty, 1)
                                                                 : NULL;
}

static pcz_status add_surface(stored_mesh *stored, const pcz_surface *given, pcz_error *error) {
    pcz_mesh *mesh = &stored->mesh;
    if (given->triangle_count > PCZ_MAX_MESH_TRIANGLES - mesh->triangle_count) {
        return FAIL(error, PCZ_ERROR_LIMIT, "a mesh may have at most %u triangles",
                    PCZ_MAX_MESH_TRIANGLES);
    }
    TRY(check_surface(given, error));
    pcz_surface *kept = (pcz_surface *)&mesh->surfaces[mesh->surface_count];
    *kept = *given;
    if (!finish_surface(&stored->store->memory, kept, &stored->trees[mesh->surface_count])) {
        return FAIL_MEMORY(error);
    }
    mesh->bounds = box_union(mesh->bounds, surface_bounds(given));
    mesh->surface_count++;
    mesh->triangle_count += given->triangle_count;
    return PCZ_OK;
}

pcz_status mesh_create(assets *store, const char *name, const pcz_surface *surfaces, uint32_t count,
                       const pcz_mesh **out, pcz_error *error) {
    stored_mesh *stored = begin_mesh(store, name, count);
    if (!stored) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        TRY(surfaces[i].triangle_count > 0 ? add_surface(stored, &surfaces[i], error) : PCZ_OK);
    }
    *out = stored->mesh.surface_count ? &stored->mesh : NULL;
    return PCZ_OK;
}

pcz_status mesh_create_detailed(assets *store, const char *name, const mesh_details *details,
                                const pcz_mesh **out, pcz_error *error) {
    stored_mesh *stored = begin_mesh(store, name, details->primitive_count);
    const mesh_primitive **drawn =
        ARENA_NEW(&store->memory, const mesh_primitive *, details->primitive_count);
    if (!stored || !drawn) {
        return FAIL_MEMORY(error);
    }
    stored->details = *details;
    stored->primitives = drawn;
    bool deforms = false;
    for (uint32_t i = 0; i < details->primitive_count; i++) {
        const mesh_primitive *primitive = &details->primitives[i];
        const uint32_t index = stored->mesh.surface_count;
        if (primitive->surface.triangle_count == 0) {
            continue;
        }
        drawn[index] = primitive;
        TRY(add_surface(stored, &primitive->surface, error));
        if (primitive_deforms(primitive)) {
            ((pcz_surface *)stored->mesh.surfaces)[index].flags |= PCZ_SURFACE_DEFORMS;
            deforms = true;
        }
    }
    *out = &stored->mesh;
    stored->deformation = deforms ? deformation_create(&store->memory, *out) : NULL;
    return deforms && !stored->deformation ? FAIL_MEMORY(error) : PCZ_OK;
}

const mesh_details *mesh_details_of(const pcz_mesh *mesh) {
    return &((const stored_mesh *)mesh)->details;
}

const mesh_primitive *mesh_primitive_of(const pcz_mesh *mesh, uint32_t surface) {
    const stored_mesh *stored = (const stored_mesh *)mesh;
    return stored->primitives ? stored->primitives[surface] : NULL;
}

const deformation *mesh_deformation(const pcz_mesh *mesh) {
    return ((const stored_mesh *)mesh)->deformation;
}

void mesh_mend_normals(float *normals, uint32_t count, uint32_t width) {
    for (float *normal = normals; normal < normals + width * (size_t)count; normal += width) {
        const double length = vec_length(vec_of_floats(normal));
        if (fabs(length - 1) < 1e-4) {
            continue;
        }
        for (uint32_t axis = 0; axis < 3; axis++) {
            const bool usable = length > 0 && isfinite(length);
            normal[axis] = usable ? (float)(normal[axis] / length) : (float)(axis == 1);
        }
    }
}

pcz_blocker *mesh_blocker(const pcz_mesh *mesh) {
    return &((stored_mesh *)mesh)->blocker;
}

assets *mesh_assets(const pcz_mesh *mesh) {
    return ((const stored_mesh *)mesh)->store;
}

/* Neighbours work out the same volume for the edge that they share, so no ray slips between. */
bool triangle_cast_ray(const pcz_vec3 corners[3], pcz_vec3 origin, pcz_vec3 direction, double from,
                       double *to) {
    const pcz_vec3 a = vec_sub(corners[0], origin);
    const pcz_vec3 b = vec_sub(corners[1], origin);
    const pcz_vec3 c = vec_sub(corners[2], origin);
    const double u = vec_dot(direction, vec_cross(b, c));
    const double v = vec_dot(direction, vec_cross(c, a));
    const double w = vec_dot(direction, vec_cross(a, b));
    if ((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0)) {
        return false;
    }
    const pcz_vec3 normal = triangle_normal(a, b, c);
    const double speed = vec_dot(normal, direction);
    /* A triangle with no area, or one seen edge on, has only rounding for a distance. */
    if (fabs(speed) <=
        1e-12 * vec_length(vec_sub(b, a)) * vec_length(vec_sub(c, a)) * vec_length(direction)) {
        return false;
    }
    const double distance = vec_dot(normal, a) / speed;
    if (!(distance >= from && distance <= *to)) {
        return false;
    }
    *to = distance;
    return true;
}

static bool cast_at_triangle(const pcz_surface *surface, uint32_t triangle, tree_search *search) {
    const pcz_vec3 corners[3] = {surface_corner(surface, triangle, 0),
                                 surface_corner(surface, triangle, 1),
                                 surface_corner(surface, triangle, 2)};
    return triangle_cast_ray(corners, search->ray.origin, search->ray.step, search->from,
                             &search->to);
}

static mesh_hit cast_at_mesh(const pcz_mesh *mesh, pcz_vec3 origin, pcz_vec3 direction, double from,
                             double *to) {
    mesh_hit hit = {0};
    for (uint32_t i = 0; i < mesh->surface_count; i++) {
        const pcz_surface *surface = &mesh->surfaces[i];
        const static_tree *tree = &((const stored_mesh *)mesh)->trees[i];
        tree_search ray;
        tree_search_begin_ray(&ray, tree, origin, direction, from, *to);
        uint32_t triangle = 0;
        for (; tree->count == 0 && triangle < surface->triangle_count; triangle++) {
            hit = cast_at_triangle(surface, triangle, &ray) ? (mesh_hit){surface, triangle} : hit;
        }
        while (tree_search_next(&ray, &triangle)) {
            hit = cast_at_triangle(surface, triangle, &ray) ? (mesh_hit){surface, triangle} : hit;
        }
        *to = ray.to;
    }
    return hit;
}

mesh_hit mesh_find_hit(const pcz_mesh *mesh, const pcz_transform *transform, pcz_vec3 origin,
                       pcz_vec3 direction, double from, double *to) {
    /* The direction is left as long as the transform makes it, so distances stay the world's. */
    const pcz_transform back = affine_inverse(transform);
    return cast_at_mesh(mesh, affine_vector(&back, vec_sub(origin, transform->origin)),
                        affine_vector(&back, direction), from, to);
}

bool mesh_is_opaque(const pcz_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->surface_count; i++) {
        if (mesh->surfaces[i].flags & PCZ_SURFACE_SEE_THROUGH) {
            return false;
        }
    }
    return true;
}
