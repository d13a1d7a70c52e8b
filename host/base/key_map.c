#include "base/key_map.h"

typedef struct key_cell {
    uint32_t tag, id;
    uint64_t key;
} key_cell;

static uint32_t tag_of(uint64_t key) {
    return (uint32_t)((key ^ key >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> 32) | 1;
}

static bool has_key(const void *cell, const void *key) {
    return ((const key_cell *)cell)->key == *(const uint64_t *)key;
}

static key_cell *cell_for(const key_map *map, uint64_t key) {
    return table_find(&map->table, sizeof(key_cell), tag_of(key), has_key, &key);
}

bool key_map_reserve(const pcz_allocator *allocator, key_map *map, uint32_t extra) {
    return table_reserve(allocator, &map->table, sizeof(key_cell), extra);
}

void key_map_put(key_map *map, uint64_t key, uint32_t id) {
    key_cell *cell = cell_for(map, key);
    if (cell) {
        map->table.count += !cell->tag;
        *cell = (key_cell){tag_of(key), id, key};
    }
}

bool key_map_add(const pcz_allocator *allocator, key_map *map, uint64_t key, uint32_t id) {
    if (!key_map_reserve(allocator, map, 1)) {
        return false;
    }
    key_map_put(map, key, id);
    return true;
}

uint32_t key_map_find(const key_map *map, uint64_t key) {
    const key_cell *cell = cell_for(map, key);
    return cell && cell->tag ? cell->id : NONE;
}

void key_map_remove(key_map *map, uint64_t key) {
    table_erase(&map->table, sizeof(key_cell), cell_for(map, key));
}

void key_map_release(const pcz_allocator *allocator, key_map *map) {
    table_release(allocator, &map->table, sizeof(key_cell));
}
