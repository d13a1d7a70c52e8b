/* A hashed map from borrowed strings to ids. All zero is an empty one. */
#ifndef PCZ_BASE_NAME_MAP_H
#define PCZ_BASE_NAME_MAP_H

#include "base/id_set.h"

typedef struct name_map {
    hash_table table;
} name_map;

/* Makes room for one more, so that name_map_put cannot fail. */
bool name_map_reserve(const pcz_allocator *allocator, name_map *map);

/* Adds or replaces. The name must outlive its entry. */
void name_map_put(name_map *map, const char *name, uint32_t id);

/* NONE if it is absent. */
uint32_t name_map_find(const name_map *map, const char *name);
void name_map_remove(name_map *map, const char *name);
void name_map_release(const pcz_allocator *allocator, name_map *map);

#endif
