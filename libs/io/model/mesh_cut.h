/* New meshes from the triangles of old ones, with their materials and every vertex attribute. */
#ifndef PCZ_IO_MODEL_MESH_CUT_H
#define PCZ_IO_MODEL_MESH_CUT_H

#include "io/model/mesh.h"

/* A triangle of a mesh, or a triangle within that. */
typedef struct mesh_fragment {
    uint32_t surface, triangle;
    bool is_part;
    /* Of a part: for each of its corners, the share of each of the triangle's. They sum to one. */
    double shares[3][3];
} mesh_fragment;

/* There is at least one fragment, and those of a surface come together. `store` keeps the store of
 * `whole`. With `keeps_lines`, the points and lines of `whole` go with the new mesh, so ask for
 * that in one of the meshes that replace it. */
pcz_status mesh_cut(assets *store, const pcz_mesh *whole, const char *name,
                    const mesh_fragment *fragments, uint32_t count, bool keeps_lines,
                    const pcz_mesh **out, pcz_error *error);

#endif
