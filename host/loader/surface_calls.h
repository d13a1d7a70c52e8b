/* The calls of an index that has a surface. Each does what its namesake in <pcz/ext/...> does, with
 * the surface turned as PCZ_OPTION_TURNS says, so call a plugin's surface only through these. */
#ifndef PCZ_LOADER_SURFACE_CALLS_H
#define PCZ_LOADER_SURFACE_CALLS_H

#include "loader/zone_index.h"

#include <pcz/geometry.h>

bool surface_bounds(const zone_index *index, pcz_geometry_box *out);
void surface_chunks(const zone_index *index, pcz_geometry_search *search);

/* `paint` may be null. PCZ_ERROR_NOT_FOUND if the chunk has changed, and PCZ_ERROR_PLUGIN if an
 * index or a material is out of range. */
pcz_status surface_mesh(const zone_index *index, const pcz_geometry_mesh *mesh,
                        const pcz_geometry_paint *paint);

bool surface_cast(const zone_index *index, pcz_geometry_ray ray, pcz_geometry_hit *hit);
bool surface_ground(const zone_index *index, double point[3], double normal[3]);

/* There is at least one. */
const pcz_geometry_material *surface_materials(const zone_index *index, uint32_t *count);

/* surface_edits.c: these take one of the index's own bytes options. */

static inline bool surface_can_be_edited(const zone_index *index) {
    return index->surface && (index->type->grids || index->type->geometry->patch);
}

/* All zero unless the type says what grid it holds. */
pcz_grid surface_grid(const zone_index *index, const pcz_option *option);

/* The patch has at least one layer. */
pcz_status surface_edit(zone_index *index, const pcz_option *option, const pcz_patch *patch,
                        pcz_error *error);

/* What to ask surface_mesh for, to have a chunk's positions and triangles in those arrays. */
static inline pcz_geometry_mesh surface_mesh_request(const pcz_geometry_chunk *chunk,
                                                     float *positions, uint32_t *indices) {
    return (pcz_geometry_mesh){.struct_size = sizeof(pcz_geometry_mesh),
                               .version = chunk->version,
                               .key = chunk->key,
                               .vertex_count = chunk->vertex_count,
                               .triangle_count = chunk->triangle_count,
                               .positions = positions,
                               .indices = indices};
}

#endif
