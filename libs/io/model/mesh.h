/* Making meshes, and casting rays at them. */
#ifndef PCZ_IO_MODEL_MESH_H
#define PCZ_IO_MODEL_MESH_H

#include "base/id_set.h"
#include "geom/affine.h"
#include "geom/polygon.h"
#include "io/model/assets.h"

#include <pcz/mesh.h>
#include <pcz/occlusion.h>

/* Numbers from a file as floats, with the form that they are saved in. */
typedef struct value_array {
    const float *values;
    uint32_t count, width; /* how many elements, and how many numbers each has */
    uint32_t component;    /* glTF's code for their type */
    bool normalized;
} value_array;

typedef struct vertex_attribute {
    const char *name; /* glTF's, such as "TEXCOORD_1" */
    uint32_t target;  /* the morph target that it is a change for, or NONE */
    value_array array;
} vertex_attribute;

enum { MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 }; /* below these are points and lines */

/* A part of a mesh with all that its file says. Its surface is what pcz makes of that, and has no
 * triangles if it is points or lines. */
typedef struct mesh_primitive {
    pcz_surface surface;
    const vertex_attribute *attributes;
    uint32_t attribute_count;
    uint32_t mode;
    const uint32_t *indices; /* in that mode; null if the vertices are taken in order */
    uint32_t index_count;
    uint32_t material;  /* among its file's, or NONE */
    const json_t *rest; /* its extras and extensions, or null */
} mesh_primitive;

/* A mesh as its glTF file has it. All zero for one from anywhere else. */
typedef struct mesh_details {
    const struct gltf_source *source;
    const mesh_primitive *primitives;
    uint32_t primitive_count;
    uint32_t target_count;
    const float *weights; /* of its morph targets; null means zeros */
    const json_t *rest;
} mesh_details;

/* White, rough and unnamed. */
extern const pcz_material plain_material;

/* Checks the surfaces and makes a mesh of them. Their arrays and materials must be in `store`, or
 * outlast it. Surfaces with no triangles are left out; if all are, `out` is null. */
pcz_status mesh_create(assets *store, const char *name, const pcz_surface *surfaces, uint32_t count,
                       const pcz_mesh **out, pcz_error *error);

/* As mesh_create, but `out` is never null: a mesh with no surfaces still has points or lines to
 * save. What `details` points to must be in `store`, or outlast it. */
pcz_status mesh_create_detailed(assets *store, const char *name, const mesh_details *details,
                                const pcz_mesh **out, pcz_error *error);

const mesh_details *mesh_details_of(const pcz_mesh *mesh);

/* Null if the mesh has no details. */
const mesh_primitive *mesh_primitive_of(const pcz_mesh *mesh, uint32_t surface);

/* Null if the mesh is rigid. See pose.h. */
const struct deformation *mesh_deformation(const pcz_mesh *mesh);

/* Gives unit length to those that are far from it, so a second pass changes nothing. */
void mesh_mend_normals(float *normals, uint32_t count, uint32_t width);

assets *mesh_assets(const pcz_mesh *mesh);

typedef struct mesh_hit {
    const pcz_surface *surface; /* null for none */
    uint32_t triangle;
} mesh_hit;

/* Lowers `to` to the first t from `from` on at which origin + t * direction is on a triangle of a
 * mesh that `transform` puts in the world. */
mesh_hit mesh_find_hit(const pcz_mesh *mesh, const pcz_transform *transform, pcz_vec3 origin,
                       pcz_vec3 direction, double from, double *to);

static inline bool mesh_cast_placed(const pcz_mesh *mesh, const pcz_transform *transform,
                                    pcz_vec3 origin, pcz_vec3 direction, double from, double *to) {
    return mesh_find_hit(mesh, transform, origin, direction, from, to).surface;
}

/* The same for one triangle. */
bool triangle_cast_ray(const pcz_vec3 corners[3], pcz_vec3 origin, pcz_vec3 direction, double from,
                       double *to);

/* Whether none of it is glass or a cut-out. */
bool mesh_is_opaque(const pcz_mesh *mesh);

static inline pcz_vec3 surface_vertex(const pcz_surface *surface, uint32_t vertex) {
    return vec_of_floats(surface->positions + 3 * (size_t)vertex);
}

static inline pcz_vec3 surface_corner(const pcz_surface *surface, uint32_t triangle,
                                      uint32_t corner) {
    return surface_vertex(surface, surface->indices[3 * (size_t)triangle + corner]);
}

/* Where the level notes the blocker that it last made of a mesh. */
pcz_blocker *mesh_blocker(const pcz_mesh *mesh);

#endif
