#include "base/id_set.h"

#include <string.h>

static uint32_t first_cell(const id_set *set, uint32_t id) {
    return (uint32_t)((id * UINT64_C(0x9E3779B97F4A7C15)) >> 32) & (set->capacity - 1);
}

static uint32_t cell_for(const id_set *set, uint32_t id) {
    uint32_t cell = first_cell(set, id);
    while (set->cells[cell] != NONE && set->cells[cell] != id) {
        cell = (cell + 1) & (set->capacity - 1);
    }
    return cell;
}

bool id_set_reserve(const pcz_allocator *allocator, id_set *set, uint32_t extra) {
    const uint64_t wanted = 2 * ((uint64_t)set->count + extra);
    if (wanted <= set->capacity) {
        return true;
    }
    if (wanted > INT32_MAX) {
        return false;
    }
    id_set grown = {.count = set->count, .capacity = 4};
    while (grown.capacity < wanted) {
        grown.capacity *= 2;
    }
    grown.cells = memory_allocate(allocator, grown.capacity * sizeof *grown.cells);
    if (!grown.cells) {
        return false;
    }
    memset(grown.cells, 0xFF, grown.capacity * sizeof *grown.cells);
    for (uint32_t i = 0; i < set->capacity; i++) {
        if (set->cells[i] != NONE) {
            grown.cells[cell_for(&grown, set->cells[i])] = set->cells[i];
        }
    }
    id_set_release(allocator, set);
    *set = grown;
    return true;
}

bool id_set_add(const pcz_allocator *allocator, id_set *set, uint32_t id) {
    if (set->capacity && set->cells[cell_for(set, id)] == id) {
        return true;
    }
    if (!id_set_reserve(allocator, set, 1)) {
        return false;
    }
    set->cells[cell_for(set, id)] = id;
    set->count++;
    return true;
}

void id_set_remove(id_set *set, uint32_t id) {
    if (!set->capacity || set->cells[cell_for(set, id)] != id) {
        return;
    }
    const uint32_t mask = set->capacity - 1;
    uint32_t hole = cell_for(set, id);
    /* Close the hole, or ids that were pushed past it could not be found. */
    for (uint32_t cell = (hole + 1) & mask; set->cells[cell] != NONE; cell = (cell + 1) & mask) {
        if (((cell - first_cell(set, set->cells[cell])) & mask) >= ((cell - hole) & mask)) {
            set->cells[hole] = set->cells[cell];
            hole = cell;
        }
    }
    set->cells[hole] = NONE;
    set->count--;
}

void id_set_clear(id_set *set) {
    if (set->count) {
        memset(set->cells, 0xFF, set->capacity * sizeof *set->cells);
        set->count = 0;
    }
}

void id_set_release(const pcz_allocator *allocator, id_set *set) {
    memory_release(allocator, set->cells, set->capacity * sizeof *set->cells);
    *set = (id_set){0};
}
