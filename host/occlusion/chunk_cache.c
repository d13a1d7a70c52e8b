#include "occlusion/chunk_cache.h"

#include "loader/surface_calls.h"

enum { ROOMY_SIZE = 64 << 20, KEPT_RUNS = 8 };

void chunk_cache_begin(const pcz_allocator *allocator, chunk_cache *cache) {
    cache->run++;
    for (uint32_t i = cache->chunks.count; cache->size > ROOMY_SIZE && i-- > 0;) {
        cached_chunk *chunk = &cache->chunks.items[i];
        if (chunk->used_in + KEPT_RUNS >= cache->run) {
            continue;
        }
        cache->size -= chunk->mesh->size;
        blocker_mesh_destroy(allocator, chunk->mesh);
        key_map_remove(&cache->by_hash, chunk->hash);
        *chunk = cache->chunks.items[--cache->chunks.count];
        if (i < cache->chunks.count) {
            key_map_put(&cache->by_hash, chunk->hash, i);
        }
    }
}

static uint64_t mix(uint64_t hash, uint64_t more) {
    hash = (hash ^ more) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

/* Of triples of 32-bit numbers, as two chains that the processor can run side by side. */
static uint64_t hash_triples(uint64_t hash, const void *triples, uint32_t count) {
    uint64_t other = count;
    for (size_t i = 0; i < count; i++) {
        uint32_t words[3];
        memcpy(words, (const char *)triples + i * sizeof words, sizeof words);
        hash = mix(hash, (uint64_t)words[0] << 32 | words[1]);
        other = mix(other, words[2]);
    }
    return mix(mix(hash, 1), other);
}

bool chunk_cache_find(const pcz_allocator *allocator, chunk_cache *cache, const zone_record *zone,
                      const pcz_geometry_chunk *chunk, const blocker_mesh **out) {
    *out = NULL;
    if (chunk->triangle_count == 0 || chunk->triangle_count > PCZ_MAX_BLOCKER_TRIANGLES ||
        chunk->vertex_count == 0 || chunk->vertex_count > PCZ_MAX_BLOCKER_VERTICES) {
        return true;
    }
    if (!array_reserve(allocator, &cache->positions, 3 * (uint64_t)chunk->vertex_count) ||
        !array_reserve(allocator, &cache->indices, 3 * (uint64_t)chunk->triangle_count)) {
        return false;
    }
    const pcz_geometry_mesh wanted =
        surface_mesh_request(chunk, cache->positions.items, cache->indices.items);
    if (surface_mesh(zone->index, &wanted, NULL) != PCZ_OK) {
        return true;
    }
    const uint64_t hash = hash_triples(hash_triples(1, wanted.positions, wanted.vertex_count),
                                       wanted.indices, wanted.triangle_count);
    uint32_t at = key_map_find(&cache->by_hash, hash);
    if (at == NONE) {
        const pcz_blocker_desc desc = {.positions = wanted.positions,
                                       .vertex_count = wanted.vertex_count,
                                       .indices = wanted.indices,
                                       .triangle_count = wanted.triangle_count};
        if (blocker_mesh_check(&desc, NULL) != PCZ_OK) {
            return true;
        }
        blocker_mesh *mesh = array_reserve(allocator, &cache->chunks, 1) &&
                                     key_map_reserve(allocator, &cache->by_hash, 1)
                                 ? blocker_mesh_create(allocator, &desc)
                                 : NULL;
        if (!mesh) {
            return false;
        }
        at = cache->chunks.count;
        array_put(&cache->chunks, (cached_chunk){hash, mesh, 0});
        key_map_put(&cache->by_hash, hash, at);
        cache->size += mesh->size;
    }
    cache->chunks.items[at].used_in = cache->run;
    *out = cache->chunks.items[at].mesh;
    return true;
}

void chunk_cache_release(const pcz_allocator *allocator, chunk_cache *cache) {
    for (uint32_t i = 0; i < cache->chunks.count; i++) {
        blocker_mesh_destroy(allocator, cache->chunks.items[i].mesh);
    }
    array_release(allocator, &cache->chunks);
    key_map_release(allocator, &cache->by_hash);
    array_release(allocator, &cache->positions);
    array_release(allocator, &cache->indices);
}
