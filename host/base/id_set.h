/* A set of 32-bit ids. All zero is an empty one. Each cell is just a tag: the id's complement. */
#ifndef PCZ_BASE_ID_SET_H
#define PCZ_BASE_ID_SET_H

#include "base/table.h"

#include <string.h>

typedef hash_table id_set;

/* The first id at or after `cell`, which it moves past that; NONE at the end. */
static inline uint32_t id_set_next(const id_set *set, uint32_t *cell) {
    while (*cell < set->capacity) {
        const uint32_t tag = set->cells[(*cell)++];
        if (tag) {
            return ~tag;
        }
    }
    return NONE;
}

/* Loops over the ids. The body must not change the set. */
#define ID_SET_EACH(set, id)                                                                       \
    for (uint32_t id##_cell = 0, id; ((id) = id_set_next(set, &id##_cell)) != NONE;)

static inline uint32_t *id_set_cell(const id_set *set, uint32_t id) {
    return table_find(set, sizeof id, ~id, NULL, NULL);
}

/* After it succeeds, the next `extra` additions cannot fail. */
static inline bool id_set_reserve(const pcz_allocator *allocator, id_set *set, uint32_t extra) {
    return table_reserve(allocator, set, sizeof(uint32_t), extra);
}

static inline bool id_set_add(const pcz_allocator *allocator, id_set *set, uint32_t id) {
    const uint32_t *known = id_set_cell(set, id);
    if (known && *known) {
        return true;
    }
    uint32_t *cell = id_set_reserve(allocator, set, 1) ? id_set_cell(set, id) : NULL;
    if (cell) {
        *cell = ~id;
        set->count++;
    }
    return cell != NULL;
}

static inline void id_set_remove(id_set *set, uint32_t id) {
    table_erase(set, sizeof id, id_set_cell(set, id));
}

static inline void id_set_clear(id_set *set) {
    if (set->count) {
        memset(set->cells, 0, set->capacity * sizeof *set->cells);
        set->count = 0;
    }
}

static inline void id_set_release(const pcz_allocator *allocator, id_set *set) {
    table_release(allocator, set, sizeof(uint32_t));
}

#endif
