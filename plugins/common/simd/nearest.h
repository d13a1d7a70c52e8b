/* A ray that wants only near hits, over several trees at once.
 *
 * To descend near first is to guess a branch wrongly at nearly every block, and to wait for each
 * cache miss in turn. So the ray is cut into stretches, each longer than the last. All the blocks
 * along one are tested a level at a time, with no branch, and only the hits are put in order. */
#ifndef ZONE_SIMD_NEAREST_H
#define ZONE_SIMD_NEAREST_H

#include "common/simd/cast.h"

#include <math.h>

enum { FIRST_STRETCH = 3 /* in free paths */, STRETCH_GROWTH = 4 };

_Static_assert((int)TREE_MAX_COUNT <= (int)BATCH, "the roots are one batch");

/* Its lists name a block by its index, with the number of its tree above that. */
typedef struct near_search {
    floats beyond; /* the least of these is where the ray first enters a box after the stretch */
    cast_query query;
    const zone_tree *trees;
    pcz_sink *sink;
    float from, to; /* the stretch has the leaves that are entered after one, up to the other */
    uint32_t leaf_count;
    uint32_t leaves[2 * BATCH_CHILDREN];
} near_search;

typedef union lane_words {
    float reals[BLOCK_LANES];
    uint32_t words[BLOCK_LANES];
} lane_words;

typedef struct found_items {
    uint32_t slots[BATCH_CHILDREN];
    uint32_t distances[BATCH_CHILDREN]; /* bits, which sort as floats do that are not negative */
} found_items;

INLINE zone_block node_named(const zone_tree *trees, uint32_t name) {
    return block_at(trees[name / TREE_MAX_BLOCKS].nodes, name % TREE_MAX_BLOCKS);
}

INLINE zone_block leaf_named(const zone_tree *trees, uint32_t name) {
    return block_at(trees[(name ^ TREE_LEAF) / TREE_MAX_BLOCKS].leaves, name % TREE_MAX_BLOCKS);
}

INLINE uint32_t bits_of(float distance) {
    return (lane_words){.reals = {fabsf(distance)}}.words[0];
}

/* Hands over the nearest, and then the next, until the ray is too short for the rest. */
INLINE bool report_near_first(found_items *found, uint32_t count, pcz_sink *sink) {
    while (count > 0) {
        uint32_t nearest = found->distances[0];
        for (uint32_t i = 1; i < count; i++) {
            nearest = found->distances[i] < nearest ? found->distances[i] : nearest;
        }
        if (nearest > bits_of(sink->max_distance)) {
            break;
        }
        uint32_t left = 0;
        for (uint32_t i = 0; i < count; i++) {
            if (!pcz_sink_reserve(sink, 1)) {
                return false;
            }
            const bool stays = found->distances[i] > nearest;
            sink->slots[sink->count] = found->slots[left] = found->slots[i];
            found->distances[left] = found->distances[i];
            sink->count += !stays;
            left += stays;
        }
        if (!sink->flush(sink)) {
            return false;
        }
        count = left;
    }
    return true;
}

INLINE bool test_leaves(near_search *search) {
    const uint32_t count = search->leaf_count;
    search->leaf_count = 0;
    for (uint32_t done = 0; done < count;) {
        const float max_distance = search->sink->max_distance;
        found_items found;
        uint32_t found_count = 0;
        for (const uint32_t end = count - done < BATCH ? count : done + BATCH; done < end; done++) {
            const zone_block leaf = leaf_named(search->trees, search->leaves[done]);
            lane_words distances;
            const uint32_t lanes = lanes_hit(&search->query, leaf, max_distance, distances.reals);
            compress(found.distances + found_count, distances.words, lanes);
            found_count += compress(found.slots + found_count, leaf.tags->ids, lanes);
        }
        if (!report_near_first(&found, found_count, search->sink)) {
            return false;
        }
    }
    return true;
}

/* Lists the nodes' children along the stretch, and returns how many of them are nodes. */
INLINE uint32_t test_nodes(near_search *search, const uint32_t *nodes, uint32_t count,
                           uint32_t *children) {
    const cast_query query = search->query;
    const zone_tree *trees = search->trees;
    const float max_distance = search->sink->max_distance;
    const floats from = splat(search->from);
    const floats to = splat(search->to);
    floats beyond = search->beyond;
    uint32_t leaf_count = search->leaf_count;
    uint32_t child_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const zone_block node = node_named(trees, nodes[i]);
        uint32_t ids[BLOCK_LANES];
        for (uint32_t lane = 0; lane < BLOCK_LANES; lane++) {
            ids[lane] = node.tags->ids[lane] | (nodes[i] - nodes[i] % TREE_MAX_BLOCKS);
        }
        const crossing span = cross_block(&query, node, max_distance);
        const flags missed = either(either(below(span.leave, span.enter), below(span.leave, from)),
                                    lacks(node.tags->masks, query.mask));
        const flags far = below(to, span.enter);
        beyond = minimum(beyond, choose(missed, beyond, choose(far, span.enter, beyond)));
        const uint32_t lanes = unflagged(either(missed, far));
        const uint32_t leaves = leaf_lanes(node);
        const uint32_t fresh = ~unflagged(below(from, span.enter));
        child_count += compress(children + child_count, ids, lanes & ~leaves);
        leaf_count += compress(search->leaves + leaf_count, ids, lanes & leaves & fresh);
    }
    for (uint32_t i = search->leaf_count; i < leaf_count; i++) {
        block_prefetch(leaf_named(trees, search->leaves[i]));
    }
    for (uint32_t i = 0; i < child_count; i++) {
        block_prefetch(node_named(trees, children[i]));
    }
    search->beyond = beyond;
    search->leaf_count = leaf_count;
    return child_count;
}

/* Searches below at most BATCH nodes. The last leaves that it finds are left in the list. */
KERNEL bool descend(near_search *search, const uint32_t *nodes, uint32_t count) {
    uint32_t lists[2][BATCH_CHILDREN];
    for (uint32_t level = 0; count > 0; level++) {
        count = test_nodes(search, nodes, count, lists[level % 2]);
        nodes = lists[level % 2];
        if (search->leaf_count > BATCH_CHILDREN && !test_leaves(search)) {
            return false;
        }
        for (; count > BATCH; count -= BATCH) {
            if (!descend(search, nodes + count - BATCH, BATCH)) {
                return false;
            }
        }
    }
    return true;
}

KERNEL bool cast_near_first(const zone_tree *trees, uint32_t tree_count, const pcz_index_ray *ray,
                            pcz_sink *sink) {
    uint32_t roots[BATCH];
    for (uint32_t i = 0; i < BATCH; i++) {
        roots[i] = i * TREE_MAX_BLOCKS;
    }
    float length = FIRST_STRETCH * trees[0].free_path;
    near_search search;
    cast_prepare(&search.query, ray);
    search.trees = trees;
    search.sink = sink;
    search.from = -1;
    search.to = length;
    search.leaf_count = 0;
    for (;;) {
        search.beyond = splat(INFINITY);
        if (!descend(&search, roots, tree_count) || !test_leaves(&search)) {
            return false;
        }
        float beyond[BLOCK_LANES];
        store(beyond, search.beyond);
        const float next = fold_row(beyond, lesser);
        if (next > sink->max_distance || isinf(next)) {
            return true;
        }
        length *= STRETCH_GROWTH;
        search.from = search.to;
        search.to = next + length;
    }
}

#endif
