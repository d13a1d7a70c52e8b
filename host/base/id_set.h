/* A hashed set of 32-bit ids. All zero is an empty one. Its order depends on the ids alone. */
#ifndef PCZ_BASE_ID_SET_H
#define PCZ_BASE_ID_SET_H

#include "base/memory.h"

#define NONE UINT32_MAX /* no id; an empty cell */

typedef struct id_set {
    uint32_t *cells;
    uint32_t count, capacity;
} id_set;

/* The first id at or after `cell`, which it moves past that; NONE at the end. */
static inline uint32_t id_set_next(const id_set *set, uint32_t *cell) {
    while (*cell < set->capacity) {
        const uint32_t id = set->cells[(*cell)++];
        if (id != NONE) {
            return id;
        }
    }
    return NONE;
}

/* Loops over the ids. The body must not change the set. */
#define ID_SET_EACH(set, id)                                                                       \
    for (uint32_t id##_cell = 0, id; ((id) = id_set_next(set, &id##_cell)) != NONE;)

/* After it succeeds, the next `extra` additions cannot fail. */
bool id_set_reserve(const pcz_allocator *allocator, id_set *set, uint32_t extra);
bool id_set_add(const pcz_allocator *allocator, id_set *set, uint32_t id);
void id_set_remove(id_set *set, uint32_t id);
void id_set_clear(id_set *set);
void id_set_release(const pcz_allocator *allocator, id_set *set);

#endif
