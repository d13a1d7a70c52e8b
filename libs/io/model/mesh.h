/* Making meshes, and casting rays at them. */
#ifndef PCZ_IO_MODEL_MESH_H
#define PCZ_IO_MODEL_MESH_H

#include "geom/affine.h"
#include "geom/polygon.h"
#include "io/model/assets.h"

#include <pcz/mesh.h>

/* White, rough and unnamed. */
extern const pcz_material plain_material;

/* Checks the surfaces and makes a mesh of them. Their arrays and materials must be in `store`, or
 * outlast it. Surfaces with no triangles are left out; if all are, `out` is null. */
pcz_status mesh_create(assets *store, const char *name, const pcz_surface *surfaces, uint32_t count,
                       const pcz_mesh **out, pcz_error *error);

/* Gives unit length to those that are far from it, so a second pass changes nothing. */
void mesh_mend_normals(float *normals, uint32_t count);

assets *mesh_assets(const pcz_mesh *mesh);

/* Lowers `to` to the first t from `from` on at which origin + t * direction is on a triangle. */
bool mesh_cast_ray(const pcz_mesh *mesh, pcz_vec3 origin, pcz_vec3 direction, double from,
                   double *to);

/* The same for a world ray, and a mesh that `transform` puts in the world. */
bool mesh_cast_placed(const pcz_mesh *mesh, const pcz_transform *transform, pcz_vec3 origin,
                      pcz_vec3 direction, double from, double *to);

/* Whether none of it is glass or a cut-out. */
bool mesh_is_opaque(const pcz_mesh *mesh);

static inline pcz_vec3 surface_vertex(const pcz_surface *surface, uint32_t vertex) {
    return vec_of_floats(surface->positions + 3 * (size_t)vertex);
}

static inline pcz_vec3 surface_corner(const pcz_surface *surface, uint32_t triangle,
                                      uint32_t corner) {
    return surface_vertex(surface, surface->indices[3 * (size_t)triangle + corner]);
}

#endif
