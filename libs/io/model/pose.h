/* Meshes that skins and morph targets deform. A pose is applied when it is asked for, so a mesh
 * never changes, and a program that only culls never visits its vertices. */
#ifndef PCZ_IO_MODEL_POSE_H
#define PCZ_IO_MODEL_POSE_H

#include "io/model/mesh.h"

/* How a mesh's vertices follow its joints and its morph targets. */
typedef struct deformation deformation;

typedef struct mesh_pose {
    const float *weights; /* one for each morph target; null means zeros */
    /* From the mesh's coordinates to its node's, as a joint has it. Null if there is no skin. */
    pcz_transform (*joint)(const void *user, uint32_t index);
    const void *user;
} mesh_pose;

bool primitive_deforms(const mesh_primitive *primitive);

/* For mesh.c. Null if memory ran out. */
const deformation *deformation_create(arena *memory, const pcz_mesh *mesh);

/* The mesh of each of these has a deformation. All are in its node's coordinates. */

/* One more than the highest joint that a vertex follows. */
uint32_t pose_joint_count(const pcz_mesh *mesh);

/* Holds every vertex, at a cost that depends only on the numbers of joints and targets. */
pcz_box pose_bounds(const pcz_mesh *mesh, const mesh_pose *pose);

/* Three floats to a vertex. `normals` may be null, and is left alone if the surface has none. */
void pose_vertices(const pcz_mesh *mesh, const mesh_pose *pose, uint32_t surface, float *positions,
                   float *normals);

/* As mesh_cast_ray. */
bool pose_cast_ray(const pcz_mesh *mesh, const mesh_pose *pose, pcz_vec3 origin, pcz_vec3 direction,
                   double from, double *to);

#endif
