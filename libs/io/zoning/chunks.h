/* Cuts a mesh into chunks of whole triangles, each of which is seen from few zones. */
#ifndef PCZ_IO_ZONING_CHUNKS_H
#define PCZ_IO_ZONING_CHUNKS_H

#include "io/zoning/scenery.h"

enum { MOST_CUT_INSTANCES = 4 };

typedef struct chunk {
    const pcz_mesh *mesh;
    const uint32_t *triangles; /* of the whole mesh, counting on from one surface to the next */
    uint32_t triangle_count;
} chunk;

typedef ARRAY(chunk) chunk_array;

/* Whether it is large, or lies in several zones. */
bool chunks_would_help(const scenery_node *node, const pcz_zoning *found);

/* Appends the chunks of the mesh that some nodes share, which suit them all. They are in the
 * document's memory. */
pcz_status chunks_cut(document *doc, const pcz_zoning *found, uint32_t level_triangles,
                      const scenery_node *const *instances, uint32_t instance_count,
                      chunk_array *out);

#endif
