/* The chunks of zones' surfaces as blockers, kept from run to run. They are known by their
 * contents, since a view is tied to no world, and keys and versions mean nothing in another. */
#ifndef PCZ_OCCLUSION_CHUNK_CACHE_H
#define PCZ_OCCLUSION_CHUNK_CACHE_H

#include "base/key_map.h"
#include "occlusion/mesh.h"
#include "world/world.h"

typedef struct cached_chunk {
    uint64_t hash;
    blocker_mesh *mesh;
    uint64_t used_in; /* a run */
} cached_chunk;

typedef struct chunk_cache {
    ARRAY(cached_chunk) chunks;
    key_map by_hash;
    uint64_t run;
    size_t size; /* of all the meshes */
    ARRAY(float) positions;
    id_array indices;
} chunk_cache;

/* Starts a run. Meshes from before it may be freed. */
void chunk_cache_begin(const pcz_allocator *allocator, chunk_cache *cache);

/* False if memory ran out. `out` is null if the zone's type gives no sound mesh. */
bool chunk_cache_find(const pcz_allocator *allocator, chunk_cache *cache, const zone_record *zone,
                      const pcz_geometry_chunk *chunk, const blocker_mesh **out);

void chunk_cache_release(const pcz_allocator *allocator, chunk_cache *cache);

#endif
