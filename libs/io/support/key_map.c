#include "io/support/key_map.h"

static key_cell *cell_for(const key_map *map, uint64_t key) {
    const uint64_t mixed = (key ^ key >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    for (uint32_t at = (uint32_t)(mixed >> 32);; at++) {
        key_cell *cell = &map->cells[at & (map->capacity - 1)];
        if (cell->key == key || cell->key == 0) {
            return cell;
        }
    }
}

bool key_map_reserve(const pcz_allocator *allocator, key_map *map, uint32_t extra) {
    const uint64_t needed = 2 * ((uint64_t)map->count + extra);
    if (needed <= map->capacity) {
        return true;
    }
    if (needed > INT32_MAX) {
        return false;
    }
    key_map grown = {.count = map->count, .capacity = 16};
    while (grown.capacity < needed) {
        grown.capacity *= 2;
    }
    grown.cells = memory_allocate_zeroed(allocator, grown.capacity * sizeof *grown.cells);
    if (!grown.cells) {
        return false;
    }
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->cells[i].key) {
            *cell_for(&grown, map->cells[i].key) = map->cells[i];
        }
    }
    key_map_release(allocator, map);
    *map = grown;
    return true;
}

void key_map_put(key_map *map, uint64_t key, uint32_t id) {
    key_cell *cell = cell_for(map, key);
    map->count += !cell->key;
    *cell = (key_cell){key, id};
}

bool key_map_add(const pcz_allocator *allocator, key_map *map, uint64_t key, uint32_t id) {
    if (!key_map_reserve(allocator, map, 1)) {
        return false;
    }
    key_map_put(map, key, id);
    return true;
}

uint32_t key_map_find(const key_map *map, uint64_t key) {
    const key_cell *cell = map->capacity ? cell_for(map, key) : NULL;
    return cell && cell->key ? cell->id : NONE;
}

void key_map_remove(key_map *map, uint64_t key) {
    if (key_map_find(map, key) == NONE) {
        return;
    }
    key_cell *hole = cell_for(map, key);
    hole->key = 0;
    map->count--;
    /* Seat the rest of the run again, or keys that were pushed past the hole would be lost. */
    const uint32_t mask = map->capacity - 1;
    for (uint32_t at = (uint32_t)(hole - map->cells) + 1; map->cells[at & mask].key; at++) {
        const key_cell moved = map->cells[at & mask];
        map->cells[at & mask].key = 0;
        *cell_for(map, moved.key) = moved;
    }
}

void key_map_release(const pcz_allocator *allocator, key_map *map) {
    memory_release(allocator, map->cells, map->capacity * sizeof *map->cells);
    *map = (key_map){0};
}
