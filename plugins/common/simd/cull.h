/* pcz_region_meets, eight boxes at a time, over a list and over a tree. */
#ifndef ZONE_SIMD_CULL_H
#define ZONE_SIMD_CULL_H

#include "common/simd/frontier.h"

#include <float.h>

typedef struct cull_plane {
    float equation[4];
    uint32_t rows[3]; /* of a box's corner that is farthest inside */
} cull_plane;

typedef struct cull_query {
    pcz_index_box bounds;
    uint32_t mask;
    uint32_t plane_count;
    float center[3];
    float reach_squared; /* zero if there is no sphere */
    cull_plane planes[PCZ_REGION_MAX_PLANES];
} cull_query;

INLINE void cull_prepare(cull_query *query, const pcz_region *region) {
    query->bounds = region->bounds;
    query->mask = region->mask;
    query->plane_count = region->plane_count;
    memcpy(query->center, region->center, sizeof query->center);
    /* Widened, so that rounding never drops a box that the sphere touches. */
    query->reach_squared =
        region->radius > 0 ? region->radius * region->radius * 1.00001f + FLT_MIN : 0;
    for (uint32_t i = 0; i < region->plane_count; i++) {
        cull_plane *plane = &query->planes[i];
        memcpy(plane->equation, region->planes[i], sizeof plane->equation);
        for (uint32_t axis = 0; axis < 3; axis++) {
            plane->rows[axis] = axis + BLOCK_MAX * (uint32_t)(region->planes[i][axis] >= 0);
        }
    }
}

INLINE floats plane_distance(const float equation[4], const float *x, const float *y,
                             const float *z) {
    return add(add(multiply(splat(equation[0]), load(x)), multiply(splat(equation[1]), load(y))),
               add(multiply(splat(equation[2]), load(z)), splat(equation[3])));
}

INLINE flags beyond_sphere(const cull_query *query, const zone_block *block) {
    floats sum = splat(0);
    for (int axis = 0; axis < 3; axis++) {
        const floats center = splat(query->center[axis]);
        const floats nearest = minimum(maximum(center, load(block->rows[BLOCK_MIN + axis])),
                                       load(block->rows[BLOCK_MAX + axis]));
        const floats gap = subtract(nearest, center);
        sum = add(sum, multiply(gap, gap));
    }
    return below(splat(query->reach_squared), sum);
}

INLINE uint32_t lanes_meeting(const cull_query *query, const zone_block *block) {
    const float(*rows)[BLOCK_LANES] = block->rows;
    flags out = lacks(block->masks, query->mask);
    for (int axis = 0; axis < 3; axis++) {
        const flags after = below(splat(query->bounds.max[axis]), load(rows[BLOCK_MIN + axis]));
        const flags before = below(load(rows[BLOCK_MAX + axis]), splat(query->bounds.min[axis]));
        out = either(out, either(after, before));
    }
    if (query->reach_squared > 0) {
        out = either(out, beyond_sphere(query, block));
    }
    for (uint32_t i = 0; i < query->plane_count; i++) {
        const cull_plane *plane = &query->planes[i];
        const floats distance = plane_distance(plane->equation, rows[plane->rows[0]],
                                               rows[plane->rows[1]], rows[plane->rows[2]]);
        out = either(out, below(distance, splat(0)));
    }
    return unflagged(out);
}

/* The lanes wholly within the bounds and the planes. Rounding is monotonic, so every box inside
 * such a lane would pass lanes_meeting. */
INLINE uint32_t lanes_within(const cull_query *query, const zone_block *block) {
    const float(*rows)[BLOCK_LANES] = block->rows;
    flags cut = lacks(block->masks, query->mask);
    for (int axis = 0; axis < 3; axis++) {
        const flags after = below(splat(query->bounds.max[axis]), load(rows[BLOCK_MAX + axis]));
        const flags before = below(load(rows[BLOCK_MIN + axis]), splat(query->bounds.min[axis]));
        cut = either(cut, either(after, before));
    }
    for (uint32_t i = 0; i < query->plane_count; i++) {
        /* An axis's two rows add up to 3, 5 or 7, so these are the opposite corner's. */
        const cull_plane *plane = &query->planes[i];
        const floats distance = plane_distance(plane->equation, rows[3 - plane->rows[0]],
                                               rows[5 - plane->rows[1]], rows[7 - plane->rows[2]]);
        cut = either(cut, below(distance, splat(0)));
    }
    return unflagged(cut);
}

KERNEL bool cull_list(const zone_block *blocks, uint32_t count, const pcz_region *region,
                      pcz_sink *sink) {
    cull_query query;
    cull_prepare(&query, region);
    for (uint32_t i = 0; i < count; i++) {
        if (!report(sink, &blocks[i], lanes_meeting(&query, &blocks[i]))) {
            return false;
        }
    }
    return true;
}

/* Reports all below the chosen lanes of a node by mask alone, reading one line of each block. */
KERNEL bool report_subtrees(const zone_tree *tree, const zone_block *node, uint32_t lanes,
                            uint32_t mask, pcz_sink *sink) {
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        __builtin_prefetch(tree_block(tree, node->ids[lowest_lane(rest)])->ids);
    }
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t child = node->ids[lowest_lane(lanes)];
        const zone_block *block = tree_block(tree, child);
        const uint32_t matching = unflagged(lacks(block->masks, mask));
        if (child & TREE_LEAF ? !report(sink, block, matching)
                              : !report_subtrees(tree, block, matching, mask, sink)) {
            return false;
        }
    }
    return true;
}

KERNEL bool cull_tree(const zone_tree *tree, const pcz_region *region, pcz_sink *sink) {
    cull_query query;
    cull_prepare(&query, region);
    frontier ahead;
    frontier_start(&ahead, 0);
    while (ahead.node_count > 0) {
        uint32_t batch[BATCH];
        const uint32_t count = frontier_take(&ahead, batch);
        for (uint32_t i = 0; i < count; i++) {
            const zone_block *node = &tree->nodes[batch[i]];
            const uint32_t whole = query.plane_count > 0 ? lanes_within(&query, node) : 0;
            const uint32_t meeting = lanes_meeting(&query, node);
            frontier_add(&ahead, tree, node, meeting & ~whole);
            if (whole && !report_subtrees(tree, node, meeting & whole, query.mask, sink)) {
                return false;
            }
        }
        for (uint32_t i = 0; i < ahead.leaf_count; i++) {
            const zone_block *leaf = &tree->leaves[ahead.leaves[i] ^ TREE_LEAF];
            if (!report(sink, leaf, lanes_meeting(&query, leaf))) {
                return false;
            }
        }
    }
    return true;
}

KERNEL bool visit_in_order(const zone_tree *tree, uint32_t child, const cull_query *query,
                           const zone_lane_order *order, pcz_sink *sink) {
    const zone_block *block = tree_block(tree, child);
    const uint32_t meeting = lanes_meeting(query, block);
    if (child & TREE_LEAF) {
        return report(sink, block, meeting);
    }
    for (uint32_t rest = meeting; rest; rest &= rest - 1) {
        block_prefetch(tree_block(tree, block->ids[lowest_lane(rest)]));
    }
    uint8_t lanes[BLOCK_LANES];
    const uint32_t count = order->list(order, child, lanes);
    for (uint32_t i = 0; i < count; i++) {
        if (meeting >> lanes[i] & 1 &&
            !visit_in_order(tree, block->ids[lanes[i]], query, order, sink)) {
            return false;
        }
    }
    return true;
}

KERNEL bool cull_tree_in_order(const zone_tree *tree, const pcz_region *region,
                               const zone_lane_order *order, pcz_sink *sink) {
    cull_query query;
    cull_prepare(&query, region);
    return visit_in_order(tree, 0, &query, order, sink);
}

#endif
