/* The memory that one index is given. No byte is handed out twice, so misuse leaves a trace. */
#ifndef PCZ_CHECK_PLUGIN_GUARDED_HEAP_H
#define PCZ_CHECK_PLUGIN_GUARDED_HEAP_H

#include "check/plugin/trial.h"

typedef struct heap_block {
    unsigned char *start;
    size_t size, align;
    bool live;
} heap_block;

typedef struct guarded_heap {
    trial *trial;
    unsigned char *base;
    size_t used;
    unsigned char filler;     /* what new blocks hold */
    ARRAY(heap_block) blocks; /* by address */
} guarded_heap;

void heap_open(trial *t, unsigned char filler, guarded_heap *out);

/* Reports what was not released. */
void heap_close(guarded_heap *a);

void *heap_give(guarded_heap *a, size_t size, size_t align);
void heap_take_back(guarded_heap *a, void *start, size_t size, size_t align);

void heap_set_writable(guarded_heap *a, bool writable);

#endif
