#include "base/table.h"

#include <string.h>

bool table_reserve(const pcz_allocator *allocator, hash_table *table, size_t cell_size,
                   uint32_t extra) {
    const uint64_t wanted = 2 * ((uint64_t)table->count + extra);
    if (wanted <= table->capacity || wanted > INT32_MAX) {
        return wanted <= table->capacity;
    }
    hash_table grown = {.count = table->count, .capacity = 4};
    while (grown.capacity < wanted) {
        grown.capacity *= 2;
    }
    grown.cells = memory_allocate_zeroed(allocator, grown.capacity * cell_size);
    if (!grown.cells) {
        return false;
    }
    for (uint32_t i = 0; i < table->capacity; i++) {
        const uint32_t *cell = table_cell(table, cell_size, i);
        uint32_t at = table_first_try(*cell);
        while (*cell && *table_cell(&grown, cell_size, at)) {
            at++;
        }
        if (*cell) {
            memcpy(table_cell(&grown, cell_size, at), cell, cell_size);
        }
    }
    table_release(allocator, table, cell_size);
    *table = grown;
    return true;
}

void table_erase(hash_table *table, size_t cell_size, void *cell) {
    if (!cell || *(uint32_t *)cell == 0) {
        return;
    }
    const uint32_t mask = table->capacity - 1;
    uint32_t hole = (uint32_t)((size_t)((char *)cell - (char *)table->cells) / cell_size);
    /* Keys that were pushed past the hole must move back, or they could not be found. */
    for (uint32_t at = hole + 1; *table_cell(table, cell_size, at); at++) {
        const uint32_t *next = table_cell(table, cell_size, at);
        if (((at - table_first_try(*next)) & mask) >= ((at - hole) & mask)) {
            memcpy(table_cell(table, cell_size, hole), next, cell_size);
            hole = at;
        }
    }
    *table_cell(table, cell_size, hole) = 0;
    table->count--;
}

void table_release(const pcz_allocator *allocator, hash_table *table, size_t cell_size) {
    memory_release(allocator, table->cells, table->capacity * cell_size);
    *table = (hash_table){0};
}
