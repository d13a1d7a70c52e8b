/* A hashed set of 32-bit ids. All zero is an empty one. Its order depends on the ids alone. */
#ifndef PCZ_BASE_ID_SET_H
#define PCZ_BASE_ID_SET_H

#include "base/memory.h"

#define NONE UINT32_MAX /* no id; an empty cell */

typedef struct id_set {
    uint32_t *cells; /* to list the set, skip those that are NONE */
    uint32_t count, capacity;
} id_set;

/* After it succeeds, the next `extra` additions cannot fail. */
bool id_set_reserve(const pcz_allocator *allocator, id_set *set, uint32_t extra);
bool id_set_add(const pcz_allocator *allocator, id_set *set, uint32_t id);
void id_set_remove(id_set *set, uint32_t id);
void id_set_clear(id_set *set);
void id_set_release(const pcz_allocator *allocator, id_set *set);

#endif
