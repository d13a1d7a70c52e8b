/* The cheapest way to part a graph's nodes into two sides, by the method of Boykov and Kolmogorov.
 * Work is bounded: a graph that would take too long gets a cut that is not the cheapest. */
#ifndef PCZ_ZONING_MIN_CUT_H
#define PCZ_ZONING_MIN_CUT_H

#include "base/array.h"
#include "base/table.h"

typedef struct cut_node {
    double pull; /* what it costs to put it outside; below zero, what it costs to put it inside */
    uint32_t first_arc, parent_arc, next_active, next_orphan;
    uint32_t stamp, depth;
    bool outside;
} cut_node;

typedef struct cut_arc {
    double room;
    uint32_t to, next;
} cut_arc;

/* It starts with only its allocator set, and can be used again and again. */
typedef struct min_cut {
    const pcz_allocator *allocator;
    ARRAY(cut_node) nodes;
    ARRAY(cut_arc) arcs; /* in pairs, one each way */
    uint32_t first_active, last_active, first_orphan, last_orphan, stamp;
    uint64_t steps;
    bool failed; /* memory ran out */
} min_cut;

/* False if memory ran out. */
bool cut_begin(min_cut *cut, uint32_t node_count);
void cut_link(min_cut *cut, uint32_t a, uint32_t b, double cost);

/* False if memory ran out since it began. Of equal cuts, it finds the one with the least inside. */
bool cut_solve(min_cut *cut);
bool cut_is_inside(const min_cut *cut, uint32_t node);
void cut_release(min_cut *cut);

#endif
