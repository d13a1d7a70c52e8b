/* Gives nodes blockers, made from the opaque and rigid surfaces of their meshes. */
#include "io/level/level.h"
#include "io/model/mesh.h"

typedef struct triangle_soup {
    ARRAY(float) positions;
    id_array indices;
} triangle_soup;

/* A surface that would pass the limits is left out, which only hides less. */
static bool add_surfaces(const pcz_allocator *allocator, const pcz_mesh *mesh, bool two_sided,
                         triangle_soup *soup) {
    for (const pcz_surface *surface = mesh->surfaces;
         surface < mesh->surfaces + mesh->surface_count; surface++) {
        const uint32_t first = soup->positions.count / 3;
        if ((surface->flags & (PCZ_SURFACE_SEE_THROUGH | PCZ_SURFACE_DEFORMS)) ||
            surface->material->double_sided != two_sided || surface->vertex_count == 0 ||
            surface->triangle_count == 0 ||
            first + surface->vertex_count > PCZ_MAX_BLOCKER_VERTICES) {
            continue;
        }
        const uint64_t number_count = 3 * (uint64_t)surface->vertex_count;
        const uint64_t index_count = 3 * (uint64_t)surface->triangle_count;
        if (!array_reserve(allocator, &soup->positions, number_count) ||
            !array_reserve(allocator, &soup->indices, index_count)) {
            return false;
        }
        for (uint64_t i = 0; i < number_count; i++) {
            array_put(&soup->positions, surface->positions[i]);
        }
        for (uint64_t i = 0; i < index_count; i++) {
            array_put(&soup->indices, first + surface->indices[i]);
        }
    }
    return true;
}

/* Null if the mesh hides nothing. */
static pcz_status make_blocker(pcz_level *level, const pcz_mesh *mesh, pcz_blocker *out) {
    triangle_soup soup = {0};
    bool done = add_surfaces(&level->allocator, mesh, false, &soup);
    const uint32_t one_sided_count = soup.indices.count / 3;
    done = done && add_surfaces(&level->allocator, mesh, true, &soup);
    const pcz_blocker_desc desc = {.positions = soup.positions.items,
                                   .vertex_count = soup.positions.count / 3,
                                   .indices = soup.indices.items,
                                   .triangle_count = soup.indices.count / 3,
                                   .two_sided_count = soup.indices.count / 3 - one_sided_count};
    *out = (pcz_blocker){0};
    const pcz_status status = !done ? FAIL_MEMORY(&level->error)
                              : desc.triangle_count > 0
                                  ? level_check(level, pcz_blocker_create(level->world, &desc, out))
                                  : PCZ_OK;
    array_release(&level->allocator, &soup.positions);
    array_release(&level->allocator, &soup.indices);
    return status;
}

/* The nodes alone keep a blocker, so the one that a mesh last had may have gone. */
pcz_status level_give_blocker(pcz_level *level, pcz_node node, const pcz_mesh *mesh) {
    pcz_blocker *known = mesh_blocker(mesh);
    pcz_status status =
        known->bits ? pcz_node_set_blocker(level->world, node, *known) : PCZ_ERROR_HANDLE;
    if (status != PCZ_ERROR_HANDLE) {
        return level_check(level, status);
    }
    TRY(make_blocker(level, mesh, known));
    if (!known->bits) {
        return PCZ_OK;
    }
    status = level_check(level, pcz_node_set_blocker(level->world, node, *known));
    pcz_blocker_release(level->world, *known);
    return status;
}
