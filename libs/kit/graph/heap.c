#include "kit/graph/heap.h"

static bool comes_before(heap_entry a, heap_entry b) {
    return a.key < b.key || (a.key == b.key && a.item < b.item);
}

bool heap_push(const pcz_allocator *allocator, heap *queue, heap_entry entry) {
    if (!array_reserve(allocator, queue, 1)) {
        return false;
    }
    uint32_t at = queue->count++;
    for (; at > 0 && comes_before(entry, queue->items[(at - 1) / 2]); at = (at - 1) / 2) {
        queue->items[at] = queue->items[(at - 1) / 2];
    }
    queue->items[at] = entry;
    return true;
}

heap_entry heap_pop(heap *queue) {
    heap_entry *items = queue->items;
    const heap_entry first = items[0];
    const heap_entry last = items[--queue->count];
    uint32_t at = 0;
    for (uint32_t child; (child = 2 * at + 1) < queue->count; at = child) {
        child += child + 1 < queue->count && comes_before(items[child + 1], items[child]);
        if (!comes_before(items[child], last)) {
            break;
        }
        items[at] = items[child];
    }
    items[at] = last;
    return first;
}
