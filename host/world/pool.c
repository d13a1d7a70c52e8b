#include "world/pool.h"

#include <string.h>

bool pool_lists_reserve(const pcz_allocator *allocator, pool_lists *lists, uint32_t capacity) {
    return array_reserve(allocator, &lists->queue, capacity - lists->queue.count) &&
           array_reserve(allocator, &lists->vacant, capacity - lists->vacant.count);
}

void pool_lists_release(const pcz_allocator *allocator, pool_lists *lists) {
    array_release(allocator, &lists->queue);
    array_release(allocator, &lists->vacant);
}

uint32_t pool_lists_reuse(pool_lists *lists) {
    uint32_t *slots = lists->vacant.items;
    const uint32_t index = slots[--lists->reusable];
    slots[lists->reusable] = slots[--lists->vacant.count];
    return index;
}

void pool_lists_compact(pool_lists *lists) {
    lists->queue.count -= lists->served;
    if (lists->queue.count) {
        memmove(lists->queue.items, lists->queue.items + lists->served,
                lists->queue.count * sizeof *lists->queue.items);
    }
    lists->served = 0;
}

void pool_lists_recycle(pool_lists *lists, record_head *head) {
    head->state = 0;
    if (head->generation == UINT16_MAX) {
        lists->vacant.items[lists->reusable] = lists->vacant.items[--lists->vacant.count];
        return;
    }
    head->generation++;
    lists->reusable++;
}
