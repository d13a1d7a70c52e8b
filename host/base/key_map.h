/* A hashed map from handles or addresses to ids. All zero is empty. */
#ifndef PCZ_BASE_KEY_MAP_H
#define PCZ_BASE_KEY_MAP_H

#include "base/id_set.h"

typedef struct key_map {
    hash_table table;
} key_map;

/* After it succeeds, the next `extra` additions cannot fail. */
bool key_map_reserve(const pcz_allocator *allocator, key_map *map, uint32_t extra);

/* Adds into room that is reserved, or replaces. */
void key_map_put(key_map *map, uint64_t key, uint32_t id);
bool key_map_add(const pcz_allocator *allocator, key_map *map, uint64_t key, uint32_t id);

/* NONE if it is absent. */
uint32_t key_map_find(const key_map *map, uint64_t key);
void key_map_remove(key_map *map, uint64_t key);
void key_map_release(const pcz_allocator *allocator, key_map *map);

#endif
