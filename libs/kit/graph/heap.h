/* A queue that gives the least key first, and of equal keys the least item. */
#ifndef PCZ_KIT_GRAPH_HEAP_H
#define PCZ_KIT_GRAPH_HEAP_H

#include "base/array.h"

typedef struct heap_entry {
    double key;
    uint32_t item;
} heap_entry;

typedef ARRAY(heap_entry) heap;

/* False if memory ran out. */
bool heap_push(const pcz_allocator *allocator, heap *queue, heap_entry entry);

/* It must not be empty. */
heap_entry heap_pop(heap *queue);

#endif
