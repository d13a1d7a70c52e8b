/* The meshes, materials, images and keyframes of one file, kept while anything uses one. */
#ifndef PCZ_IO_MODEL_ASSETS_H
#define PCZ_IO_MODEL_ASSETS_H

#include "base/array.h"
#include "io/support/arena.h"

#include <jansson.h>

typedef struct assets {
    arena memory;
    uint64_t *last_key; /* the level's counter for the keys of meshes and images */
    size_t users;
    ARRAY(struct assets *) needed; /* other stores that this one points into */
    json_t *json;                  /* a list of the JSON that it points to, or null */
    /* What the file has that is of use only when saving; null if it was not glTF. */
    const struct gltf_source *source;
} assets;

/* The caller is its first user. Null if memory ran out. */
assets *assets_create(const pcz_allocator *allocator, uint64_t *last_key);
assets *assets_hold(assets *store);

/* Keeps `other`, which may be null, for as long as `store` lasts. False if memory ran out. */
bool assets_need(assets *store, assets *other);

/* Takes over `value` for as long as `store` lasts, and returns it. Null if memory ran out. */
json_t *assets_keep_json(assets *store, json_t *value);

/* Null is ignored. */
void assets_drop(assets *store);

#endif
