/* The meshes, materials, images and keyframes of one file, kept while anything uses one. */
#ifndef PCZ_IO_MODEL_ASSETS_H
#define PCZ_IO_MODEL_ASSETS_H

#include "io/support/arena.h"

typedef struct assets {
    arena memory;
    uint64_t *last_key; /* the level's counter for the keys of meshes and images */
    size_t users;
} assets;

/* The caller is its first user. Null if memory ran out. */
assets *assets_create(const pcz_allocator *allocator, uint64_t *last_key);
assets *assets_hold(assets *store);

/* Null is ignored. */
void assets_drop(assets *store);

#endif
