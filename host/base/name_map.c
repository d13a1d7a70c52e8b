#include "base/name_map.h"

#include <string.h>

static uint32_t hash_of(const char *name) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325); /* FNV-1a */
    for (; *name; name++) {
        hash = (hash ^ (unsigned char)*name) * UINT64_C(0x100000001B3);
    }
    return (uint32_t)(hash ^ hash >> 32);
}

static name_cell *cell_for(const name_map *map, const char *name, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        name_cell *cell = &map->cells[at & (map->capacity - 1)];
        if (!cell->name || (cell->hash == hash && strcmp(cell->name, name) == 0)) {
            return cell;
        }
    }
}

bool name_map_reserve(const pcz_allocator *allocator, name_map *map) {
    if (map->count < map->capacity / 2) {
        return true;
    }
    if (map->capacity > INT32_MAX) {
        return false;
    }
    name_map grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    grown.cells = memory_allocate_zeroed(allocator, grown.capacity * sizeof *grown.cells);
    if (!grown.cells) {
        return false;
    }
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->cells[i].name) {
            *cell_for(&grown, map->cells[i].name, map->cells[i].hash) = map->cells[i];
        }
    }
    name_map_release(allocator, map);
    *map = grown;
    return true;
}

void name_map_put(name_map *map, const char *name, uint32_t id) {
    const uint32_t hash = hash_of(name);
    name_cell *cell = cell_for(map, name, hash);
    map->count += !cell->name;
    *cell = (name_cell){name, hash, id};
}

uint32_t name_map_find(const name_map *map, const char *name) {
    if (!map->capacity) {
        return NONE;
    }
    const name_cell *cell = cell_for(map, name, hash_of(name));
    return cell->name ? cell->id : NONE;
}

void name_map_remove(name_map *map, const char *name) {
    if (name_map_find(map, name) == NONE) {
        return;
    }
    const uint32_t mask = map->capacity - 1;
    uint32_t at = (uint32_t)(cell_for(map, name, hash_of(name)) - map->cells);
    map->cells[at].name = NULL;
    map->count--;
    /* Seat the rest of the run again, or names that were pushed past the hole would be lost. */
    for (at = (at + 1) & mask; map->cells[at].name; at = (at + 1) & mask) {
        const name_cell moved = map->cells[at];
        map->cells[at].name = NULL;
        *cell_for(map, moved.name, moved.hash) = moved;
    }
}

void name_map_release(const pcz_allocator *allocator, name_map *map) {
    memory_release(allocator, map->cells, map->capacity * sizeof *map->cells);
    *map = (name_map){0};
}
