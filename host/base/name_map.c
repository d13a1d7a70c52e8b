#include "base/name_map.h"

typedef struct name_cell {
    uint32_t tag, id;
    const char *name;
} name_cell;

static uint32_t tag_of(const char *name) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325); /* FNV-1a */
    for (; *name; name++) {
        hash = (hash ^ (unsigned char)*name) * UINT64_C(0x100000001B3);
    }
    return (uint32_t)(hash ^ hash >> 32) | 1;
}

static bool has_name(const void *cell, const void *name) {
    return strcmp(((const name_cell *)cell)->name, name) == 0;
}

static name_cell *cell_for(const name_map *map, const char *name, uint32_t tag) {
    return table_find(&map->table, sizeof(name_cell), tag, has_name, name);
}

bool name_map_reserve(const pcz_allocator *allocator, name_map *map) {
    return table_reserve(allocator, &map->table, sizeof(name_cell), 1);
}

void name_map_put(name_map *map, const char *name, uint32_t id) {
    const uint32_t tag = tag_of(name);
    name_cell *cell = cell_for(map, name, tag);
    if (cell) {
        map->table.count += !cell->tag;
        *cell = (name_cell){tag, id, name};
    }
}

uint32_t name_map_find(const name_map *map, const char *name) {
    const name_cell *cell = cell_for(map, name, tag_of(name));
    return cell && cell->tag ? cell->id : NONE;
}

void name_map_remove(name_map *map, const char *name) {
    table_erase(&map->table, sizeof(name_cell), cell_for(map, name, tag_of(name)));
}

void name_map_release(const pcz_allocator *allocator, name_map *map) {
    table_release(allocator, &map->table, sizeof(name_cell));
}
