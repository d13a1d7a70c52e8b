/* Sorting answers, with scratch that is kept: qsort would allocate behind the caller's back. */
#ifndef PCZ_WALK_RANKING_H
#define PCZ_WALK_RANKING_H

#include "base/array.h"

typedef struct rank {
    double key;
    uint32_t tie;      /* decides between equal keys */
    uint32_t position; /* of the item before sorting */
} rank;

typedef struct ranking {
    ARRAY(rank) ranks;
    ARRAY(unsigned char) copy;
} ranking;

/* Returns `count` ranks for the caller to fill in, or null if memory ran out. */
rank *ranking_begin(const pcz_allocator *allocator, ranking *order, uint32_t count,
                    size_t item_size);

/* Puts the items in the order of their ranks. */
void ranking_apply(ranking *order, void *items, uint32_t count, size_t item_size);
void ranking_release(const pcz_allocator *allocator, ranking *order);

#endif
