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

INLINE flags beyond_sphere(const cull_query *query, zone_block block) {
    floats sum = splat(0);
    for (int axis = 0; axis < 3; axis++) {
        const floats center = splat(query->center[axis]);
        const floats nearest = minimum(maximum(center, load(block.boxes->rows[BLOCK_MIN + axis])),
                                       load(block.boxes->rows[BLOCK_MAX + axis]));
        const floats gap = subtract(nearest, center);
        sum = add(sum, multiply(gap, gap));
    }
    return below(splat(query->reach_squared), sum);
}

INLINE uint32_t lanes_meeting(const cull_query *query, zone_block block) {
    float(*const rows)[BLOCK_LANES] = block.boxes->rows;
    flags out = lacks(block.tags->masks, query->mask);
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
INLINE uint32_t lanes_within(const cull_query *query, zone_block block) {
    float(*const rows)[BLOCK_LANES] = block.boxes->rows;
    flags cut = lacks(block.tags->masks, query->mask);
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

KERNEL bool cull_list(zone_block blocks, uint32_t count, const pcz_region *region, pcz_sink *sink) {
    cull_query query;
    cull_prepare(&query, region);
    for (uint32_t i = 0; i < count; i++) {
        const zone_block block = block_at(blocks, i);
        if (!report(sink, block, lanes_meeting(&query, block))) {
            return false;
        }
    }
    return true;
}

/* Reports a run of leaves by mask alone. */
INLINE bool report_span(const zone_tree *tree, leaf_span span, uint32_t mask, pcz_sink *sink) {
    const block_tags *tags = tree->leaves.tags + span.first;
    while (span.count > 0) {
        if (!pcz_sink_reserve(sink, BLOCK_LANES)) {
            return false;
        }
        const uint32_t room = (sink->capacity - sink->count) / BLOCK_LANES;
        const uint32_t count = room < span.count ? room : span.count;
        uint32_t *out = sink->slots + sink->count;
        for (uint32_t i = 0; i < count; i++, tags++) {
            out += compress(out, tags->ids, unflagged(lacks(tags->masks, mask)));
        }
        sink->count = (uint32_t)(out - sink->slots);
        span.count -= count;
    }
    return true;
}

/* The subtrees of one batch that lie wholly in the region, and so need no more tests. */
typedef struct accepted {
    uint32_t count;
    leaf_span spans[BATCH_CHILDREN];
} accepted;

/* Returns those of the lanes that it could take. */
INLINE uint32_t accept_lanes(accepted *whole, const zone_tree *tree, zone_block node,
                             uint32_t lanes) {
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        const uint32_t child = node.tags->ids[lowest_lane(rest)];
        const leaf_span span =
            child & TREE_LEAF ? (leaf_span){child ^ TREE_LEAF, 1} : tree->spans[child];
        if (span.count == 0) {
            lanes ^= 1u << lowest_lane(rest);
            continue;
        }
        whole->spans[whole->count++] = span;
        for (uint32_t i = 0; i < span.count && i < BLOCK_LANES; i++) {
            __builtin_prefetch(&tree->leaves.tags[span.first + i]);
        }
    }
    return lanes;
}

/* Tests the next batch of nodes, and then the leaves just below them. */
INLINE bool cull_batch(const zone_tree *tree, const cull_query *query, frontier *ahead,
                       pcz_sink *sink) {
    accepted whole;
    whole.count = 0;
    uint32_t batch[BATCH];
    const uint32_t count = frontier_take(ahead, batch);
    for (uint32_t i = 0; i < count; i++) {
        const zone_block node = block_at(tree->nodes, batch[i]);
        uint32_t lanes = lanes_meeting(query, node);
        if (query->plane_count > 0) {
            lanes ^= accept_lanes(&whole, tree, node, lanes & lanes_within(query, node));
        }
        frontier_add(ahead, tree, node, lanes);
    }
    for (uint32_t i = 0; i < ahead->leaf_count; i++) {
        const zone_block leaf = block_at(tree->leaves, ahead->leaves[i] ^ TREE_LEAF);
        if (!report(sink, leaf, lanes_meeting(query, leaf))) {
            return false;
        }
    }
    for (uint32_t i = 0; i < whole.count; i++) {
        if (!report_span(tree, whole.spans[i], query->mask, sink)) {
            return false;
        }
    }
    return true;
}

KERNEL bool cull_tree(const zone_tree *tree, const pcz_region *region, pcz_sink *sink) {
    cull_query query;
    cull_prepare(&query, region);
    frontier ahead;
    frontier_start(&ahead);
    while (ahead.node_count > 0) {
        if (!cull_batch(tree, &query, &ahead, sink)) {
            return false;
        }
    }
    return true;
}

KERNEL bool visit_in_order(const zone_tree *tree, uint32_t child, const cull_query *query,
                           const zone_lane_order *order, pcz_sink *sink) {
    const zone_block block = tree_block(tree, child);
    const uint32_t meeting = lanes_meeting(query, block);
    if (child & TREE_LEAF) {
        return report(sink, block, meeting);
    }
    for (uint32_t rest = meeting; rest; rest &= rest - 1) {
        block_prefetch(tree_block(tree, block.tags->ids[lowest_lane(rest)]));
    }
    uint8_t lanes[BLOCK_LANES];
    const uint32_t count = order->list(order, child, lanes);
    for (uint32_t i = 0; i < count; i++) {
        if (meeting >> lanes[i] & 1 &&
            !visit_in_order(tree, block.tags->ids[lanes[i]], query, order, sink)) {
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
