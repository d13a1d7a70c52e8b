/* What a search of a tree has still to visit. A large tree is slow only for its cache misses, so
 * blocks are visited in batches and fetched as soon as they are found: the misses then overlap. */
#ifndef ZONE_SIMD_FRONTIER_H
#define ZONE_SIMD_FRONTIER_H

#include "common/tree.h"

#include <string.h>

enum { BATCH = 16, BATCH_CHILDREN = BATCH * BLOCK_LANES };

typedef struct frontier {
    uint32_t node_count, leaf_count;
    uint32_t nodes[BATCH_CHILDREN * TREE_MAX_DEPTH];
    uint32_t leaves[BATCH_CHILDREN]; /* the children of one batch */
} frontier;

INLINE void frontier_start(frontier *ahead) {
    ahead->nodes[0] = 0;
    ahead->node_count = 1;
}

/* Takes the newest nodes, which keeps the stack short. The last batch's leaves are forgotten. */
INLINE uint32_t frontier_take(frontier *ahead, uint32_t batch[BATCH]) {
    const uint32_t count = ahead->node_count < BATCH ? ahead->node_count : BATCH;
    ahead->node_count -= count;
    ahead->leaf_count = 0;
    memcpy(batch, ahead->nodes + ahead->node_count, BATCH * sizeof *batch);
    return count;
}

INLINE uint32_t lowest_lane(uint32_t lanes) {
    return (uint32_t)__builtin_ctz(lanes);
}

INLINE uint32_t leaf_lanes(zone_block node) {
    return unflagged(lacks(node.tags->ids, TREE_LEAF));
}

INLINE void prefetch_children(const zone_tree *tree, zone_block node, uint32_t lanes) {
    for (; lanes; lanes &= lanes - 1) {
        block_prefetch(tree_block(tree, node.tags->ids[lowest_lane(lanes)]));
    }
}

INLINE void frontier_add(frontier *ahead, const zone_tree *tree, zone_block node, uint32_t lanes) {
    const uint32_t leaves = leaf_lanes(node);
    ahead->leaf_count +=
        compress(ahead->leaves + ahead->leaf_count, node.tags->ids, lanes & leaves);
    ahead->node_count +=
        compress(ahead->nodes + ahead->node_count, node.tags->ids, lanes & ~leaves);
    prefetch_children(tree, node, lanes);
}

/* How many of so many blocks the sink has room for, if all their lanes are reported. */
INLINE uint32_t blocks_that_fit(const pcz_sink *sink, uint32_t count) {
    const uint32_t room = (sink->capacity - sink->count) / BLOCK_LANES;
    return room < count ? room : count;
}

/* Reports the chosen lanes of a leaf. False means stop. */
INLINE bool report(pcz_sink *sink, zone_block leaf, uint32_t lanes) {
    if (!pcz_sink_reserve(sink, BLOCK_LANES)) {
        return false;
    }
    const uint32_t count = sink->count;
    sink->count = count + compress(sink->slots + count, leaf.tags->ids, lanes);
    return true;
}

#endif
