/* The hash table under every set and map: open addressing, at most half full. It is our own since
 * edits must reserve ahead, from the caller's allocator. All zero is an empty one.
 *
 * A cell is any struct that begins with a 32-bit tag: a hash of its key, and zero if it is empty.
 */
#ifndef PCZ_BASE_TABLE_H
#define PCZ_BASE_TABLE_H

#include "base/memory.h"

#define NONE UINT32_MAX /* no id */

typedef struct hash_table {
    uint32_t *cells;
    uint32_t count, capacity;
} hash_table;

typedef bool (*cell_test)(const void *cell, const void *key);

static inline uint32_t *table_cell(const hash_table *table, size_t cell_size, uint32_t at) {
    return table->cells + (at & (table->capacity - 1)) * (cell_size / sizeof(uint32_t));
}

static inline uint32_t table_first_try(uint32_t tag) {
    return (uint32_t)((~tag * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
}

/* The cell that has the key, else the empty one where it would go; null if there are no cells. With
 * no `matches`, the tag is the whole key. */
static inline void *table_find(const hash_table *table, size_t cell_size, uint32_t tag,
                               cell_test matches, const void *key) {
    for (uint32_t at = table_first_try(tag); table->capacity > 0; at++) {
        uint32_t *cell = table_cell(table, cell_size, at);
        if (*cell == 0 || (*cell == tag && (!matches || matches(cell, key)))) {
            return cell;
        }
    }
    return NULL;
}

/* After it succeeds, there is room for `extra` more. */
bool table_reserve(const pcz_allocator *allocator, hash_table *table, size_t cell_size,
                   uint32_t extra);

/* Takes what table_find gave, and ignores null or an empty cell. */
void table_erase(hash_table *table, size_t cell_size, void *cell);
void table_release(const pcz_allocator *allocator, hash_table *table, size_t cell_size);

#endif
