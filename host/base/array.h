/* Growable typed arrays. All zero is an empty one. The macros evaluate `array` more than once. */
#ifndef PCZ_BASE_ARRAY_H
#define PCZ_BASE_ARRAY_H

#include "base/memory.h"

#include <string.h>

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be parenthesised
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)

typedef ARRAY(uint32_t) id_array;

/* Returns the items with room for `extra` more, or as they were if memory ran out. */
void *array_grow(const pcz_allocator *allocator, void *items, size_t item_size, uint32_t count,
                 uint32_t *capacity, uint64_t extra);

#define array_has_room(array, extra) ((uint64_t)((array)->capacity - (array)->count) >= (extra))

/* False if memory ran out. Pointers into the array do not survive it. */
#define array_reserve(allocator, array, extra)                                                     \
    (array_has_room(array, extra) ||                                                               \
     ((array)->items = array_grow(allocator, (array)->items, sizeof *(array)->items,               \
                                  (array)->count, &(array)->capacity, extra),                      \
      array_has_room(array, extra)))

/* Appends into room that is already reserved. */
#define array_put(array, ...) ((void)((array)->items[(array)->count++] = (__VA_ARGS__)))

/* False if memory ran out. */
#define array_push(allocator, array, ...)                                                          \
    (array_reserve(allocator, array, 1) && (array_put(array, __VA_ARGS__), true))

/* Makes an array at least `size` long, with zero in all that is new. */
#define array_fit_zeroed(allocator, array, size)                                                   \
    ((array)->count >= (size) ||                                                                   \
     (array_reserve(allocator, array, (size) - (array)->count) &&                                  \
      (memset((array)->items + (array)->count, 0,                                                  \
              ((array)->capacity - (array)->count) * sizeof *(array)->items),                      \
       (array)->count = (array)->capacity, true)))

#define array_release(allocator, array)                                                            \
    (memory_release(allocator, (array)->items, (array)->capacity * sizeof *(array)->items),        \
     (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))

/* By address, so the element need not exist. Inlined by force, since GCC takes a function that only
 * prefetches to do nothing. */
__attribute__((always_inline)) static inline void prefetch_element(const void *items, size_t index,
                                                                   size_t item_size) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch((const void *)((uintptr_t)items + index * item_size));
}

/* The place of `id`, or the count if it is absent. */
static inline uint32_t id_array_find(const id_array *array, uint32_t id) {
    uint32_t place = 0;
    while (place < array->count && array->items[place] != id) {
        place++;
    }
    return place;
}

static inline bool id_array_has(const id_array *array, uint32_t id) {
    return id_array_find(array, id) < array->count;
}

/* Removes `id` if it is there, and moves the last into its place. */
static inline void id_array_remove(id_array *array, uint32_t id) {
    const uint32_t place = id_array_find(array, id);
    if (place < array->count) {
        array->items[place] = array->items[--array->count];
    }
}

#endif
