#include "base/array.h"

enum { FIRST_CAPACITY = 4 };

void *array_grow(const pcz_allocator *allocator, void *items, size_t item_size, uint32_t count,
                 uint32_t *capacity, uint64_t extra) {
    const uint64_t most = SIZE_MAX / item_size < INT32_MAX ? SIZE_MAX / item_size : INT32_MAX;
    if (extra > most - count) {
        return items;
    }
    uint64_t wanted = *capacity ? 2 * (uint64_t)*capacity : FIRST_CAPACITY;
    wanted = wanted < count + extra ? count + extra : wanted;
    wanted = wanted > most ? most : wanted;

    void *grown = memory_grow(allocator, items, *capacity * item_size, count * item_size,
                              (size_t)wanted * item_size);
    if (!grown) {
        return items;
    }
    *capacity = (uint32_t)wanted;
    return grown;
}
