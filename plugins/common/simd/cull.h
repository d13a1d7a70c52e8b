/* Finding what a region meets, in a list and in a tree. */
#ifndef ZONE_SIMD_CULL_H
#define ZONE_SIMD_CULL_H

#include "common/simd/frontier.h"
#include "common/simd/region.h"

/* How many blocks of a list share the cost of loading a plane into registers. */
enum { GANG = 4 };

/* A sphere alone and a box alone are the usual queries, and have loops of their own. */
static const cull_tests only_round = {.round = true};
static const cull_tests only_boxed = {.boxed = true};

INLINE bool same_tests(cull_tests a, cull_tests b) {
    return a.plane_count == b.plane_count && a.boxed == b.boxed && a.round == b.round;
}

INLINE uint32_t *cull_gang(zone_block first, const cull_query *query, cull_tests tests,
                           uint32_t *out) {
    floats depths[GANG];
    for (uint32_t i = 0; i < GANG; i++) {
        depths[i] = splat(0);
    }
    for (uint32_t plane = 0; plane < tests.plane_count; plane++) {
        for (uint32_t i = 0; i < GANG; i++) {
            depths[i] = least_depth(depths[i], &query->planes[plane], first.boxes + i);
        }
    }
    flags outside[GANG];
    for (uint32_t i = 0; i < GANG; i++) {
        outside[i] = either(lacks(first.tags[i].masks, query->mask), below(depths[i], splat(0)));
    }
    for (int axis = 0; tests.boxed && axis < 3; axis++) {
        for (uint32_t i = 0; i < GANG; i++) {
            outside[i] = either(
                outside[i], past_bounds_along(query, first.boxes + i, axis, BLOCK_MIN, BLOCK_MAX));
        }
    }
    for (uint32_t i = 0; tests.round && i < GANG; i++) {
        outside[i] = either(outside[i], outside_sphere(query, first.boxes + i));
    }
    for (uint32_t i = 0; i < GANG; i++) {
        out += compress(out, first.tags[i].ids, unflagged(outside[i]));
    }
    return out;
}

INLINE uint32_t count_meeting(const cull_query *query, cull_tests tests, zone_block block) {
    return (uint32_t)__builtin_popcount(lanes_meeting(query, tests, block));
}

/* With no `core`, nothing is counted as deep. */
INLINE bool cull_blocks(zone_block blocks, uint32_t count, const cull_query *query,
                        const cull_query *core, cull_tests tests, pcz_sink *sink) {
    for (uint32_t done = 0; done < count;) {
        if (!pcz_sink_reserve(sink, GANG * BLOCK_LANES)) {
            return false;
        }
        const uint32_t end = done + blocks_that_fit(sink, count - done);
        uint32_t *out = sink->slots + sink->count;
        uint32_t deep = 0;
        for (; !core && done + GANG <= end; done += GANG) {
            out = cull_gang(block_at(blocks, done), query, tests, out);
        }
        for (; done < end; done++) {
            const zone_block block = block_at(blocks, done);
            deep += core ? count_meeting(core, tests, block) : 0;
            out += compress(out, block.tags->ids, lanes_meeting(query, tests, block));
        }
        sink->count = (uint32_t)(out - sink->slots);
        sink->deep_count += deep;
    }
    return true;
}

KERNEL bool cull_list(zone_block blocks, uint32_t count, const pcz_region *region, pcz_sink *sink) {
    cull_query query;
    cull_plane planes[PCZ_REGION_MAX_PLANES];
    const cull_tests tests = cull_prepare(&query, planes, region);
    if (same_tests(tests, only_round) || same_tests(tests, only_boxed)) {
        const cull_query core = cull_shrunk(&query, region);
        return tests.round ? cull_blocks(blocks, count, &query, &core, only_round, sink)
                           : cull_blocks(blocks, count, &query, &core, only_boxed, sink);
    }
    return cull_blocks(blocks, count, &query, NULL, tests, sink);
}

/* For regions with no planes, which are mostly small. */
INLINE bool cull_in_batches(const zone_tree *tree, const cull_query *query, const cull_query *core,
                            cull_tests tests, pcz_sink *sink) {
    frontier ahead;
    frontier_start(&ahead);
    while (ahead.node_count > 0) {
        uint32_t batch[BATCH];
        const uint32_t count = frontier_take(&ahead, batch);
        for (uint32_t i = 0; i < count; i++) {
            const zone_block node = block_at(tree->nodes, batch[i]);
            frontier_add(&ahead, tree, node, lanes_meeting(query, tests, node));
        }
        for (uint32_t i = 0; i < ahead.leaf_count; i++) {
            const zone_block leaf = block_at(tree->leaves, ahead.leaves[i] ^ TREE_LEAF);
            const uint32_t lanes = lanes_meeting(query, tests, leaf);
            sink->deep_count += count_meeting(core, tests, leaf);
            if (!report(sink, leaf, lanes)) {
                return false;
            }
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
        const uint32_t count = blocks_that_fit(sink, span.count);
        uint32_t *out = sink->slots + sink->count;
        for (uint32_t i = 0; i < count; i++, tags++) {
            out += compress(out, tags->ids, unflagged(lacks(tags->masks, mask)));
        }
        sink->count = (uint32_t)(out - sink->slots);
        span.count -= count;
    }
    return true;
}

/* Asks for the tags below those of a node's lanes that can be reported whole, and returns them. */
INLINE uint32_t prefetch_spans(const zone_tree *tree, zone_block node, uint32_t lanes) {
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        const leaf_span span = tree->spans[node.tags->ids[lowest_lane(rest)]];
        for (uint32_t i = 0; i < span.count && i < BLOCK_LANES; i++) {
            __builtin_prefetch(&tree->leaves.tags[span.first + i]);
        }
        lanes ^= (uint32_t)(span.count == 0) << lowest_lane(rest);
    }
    return lanes;
}

/* For regions with planes, which are mostly large, so that the tests cost more than the misses. */
KERNEL bool cull_subtree(const zone_tree *tree, uint32_t index, cull_query *query, cull_tests tests,
                         pcz_sink *sink) {
    const zone_block node = block_at(tree->nodes, index);
    const uint32_t *children = node.tags->ids;
    const uint32_t leaves = leaf_lanes(node);
    const uint32_t meeting = lanes_meeting(query, tests, node);
    const uint32_t cut = narrow_tests(query, &tests, node, meeting);
    const uint32_t whole = prefetch_spans(tree, node, meeting & ~cut & ~leaves);
    prefetch_children(tree, node, meeting & ~whole);
    for (uint32_t rest = meeting & leaves; rest; rest &= rest - 1) {
        const zone_block leaf = block_at(tree->leaves, children[lowest_lane(rest)] ^ TREE_LEAF);
        if (!report(sink, leaf, lanes_meeting(query, tests, leaf))) {
            return false;
        }
    }
    for (uint32_t rest = meeting & ~leaves & ~whole; rest; rest &= rest - 1) {
        if (!cull_subtree(tree, children[lowest_lane(rest)], query, tests, sink)) {
            return false;
        }
    }
    for (uint32_t rest = whole; rest; rest &= rest - 1) {
        if (!report_span(tree, tree->spans[children[lowest_lane(rest)]], query->mask, sink)) {
            return false;
        }
    }
    return true;
}

KERNEL bool cull_tree(const zone_tree *tree, const pcz_region *region, pcz_sink *sink) {
    cull_query query;
    cull_plane planes[PCZ_REGION_MAX_PLANES];
    const cull_tests tests = cull_prepare(&query, planes, region);
    if (same_tests(tests, only_round) || same_tests(tests, only_boxed)) {
        const cull_query core = cull_shrunk(&query, region);
        return tests.round ? cull_in_batches(tree, &query, &core, only_round, sink)
                           : cull_in_batches(tree, &query, &core, only_boxed, sink);
    }
    cull_query shared = query; /* a copy, or the loops above could not keep theirs in registers */
    return cull_subtree(tree, 0, &shared, tests, sink);
}

KERNEL bool visit_in_order(const zone_tree *tree, uint32_t child, cull_query *query,
                           cull_tests tests, const zone_lane_order *order, pcz_sink *sink) {
    const zone_block block = tree_block(tree, child);
    const uint32_t meeting = lanes_meeting(query, tests, block);
    if (child & TREE_LEAF) {
        return report(sink, block, meeting);
    }
    prefetch_children(tree, block, meeting);
    narrow_tests(query, &tests, block, meeting);
    uint8_t lanes[BLOCK_LANES];
    const uint32_t count = order->list(order, child, lanes);
    for (uint32_t i = 0; i < count; i++) {
        if (meeting >> lanes[i] & 1 &&
            !visit_in_order(tree, block.tags->ids[lanes[i]], query, tests, order, sink)) {
            return false;
        }
    }
    return true;
}

KERNEL bool cull_tree_in_order(const zone_tree *tree, const pcz_region *region,
                               const zone_lane_order *order, pcz_sink *sink) {
    cull_query query;
    cull_plane planes[PCZ_REGION_MAX_PLANES];
    const cull_tests tests = cull_prepare(&query, planes, region);
    return visit_in_order(tree, 0, &query, tests, order, sink);
}

#endif
