/* The memory that one index is given. No byte is handed out twice, so misuse leaves a trace. */
#ifndef PCZ_CHECK_PLUGIN_ARENA_H
#define PCZ_CHECK_PLUGIN_ARENA_H

#include "check/plugin/trial.h"

typedef struct arena_block {
    unsigned char *start;
    size_t size, align;
    bool live;
} arena_block;

typedef struct arena {
    trial *trial;
    unsigned char *base;
    size_t used;
    unsigned char filler;      /* what new blocks hold */
    ARRAY(arena_block) blocks; /* by address */
} arena;

void arena_open(trial *t, unsigned char filler, arena *out);

/* Reports what was not released. */
void arena_close(arena *a);

void *arena_give(arena *a, size_t size, size_t align);
void arena_take_back(arena *a, void *start, size_t size, size_t align);

void arena_set_writable(arena *a, bool writable);

#endif
