/* Finding what a region meets and the host's sieve keeps. */
#ifndef ZONE_SIMD_SIFT_H
#define ZONE_SIMD_SIFT_H

#include "common/simd/cull.h"

INLINE uint32_t lanes_kept(const cull_query *query, cull_tests tests, zone_block block,
                           const pcz_sieve *sieve) {
    const uint32_t meeting = lanes_meeting(query, tests, block);
    const block_boxes *boxes = block.boxes;
    return meeting ? sieve->keep(sieve, boxes->rows, meeting) & meeting : 0;
}

KERNEL bool sift_list(zone_block blocks, uint32_t count, const pcz_region *region,
                      const pcz_sieve *sieve, pcz_sink *sink) {
    cull_query query;
    cull_plane planes[PCZ_REGION_MAX_PLANES];
    const cull_tests tests = cull_prepare(&query, planes, region);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t kept = lanes_kept(&query, tests, block_at(blocks, i), sieve);
        if (kept && !report(sink, block_at(blocks, i), kept)) {
            return false;
        }
    }
    return true;
}

KERNEL bool sift_subtree(const zone_tree *tree, uint32_t child, cull_query *query, cull_tests tests,
                         const pcz_sieve *sieve, pcz_sink *sink) {
    const zone_block block = tree_block(tree, child);
    const uint32_t kept = lanes_kept(query, tests, block, sieve);
    if (child & TREE_LEAF) {
        return report(sink, block, kept);
    }
    prefetch_children(tree, block, kept);
    narrow_tests(query, &tests, block, kept);
    for (uint32_t rest = kept; rest; rest &= rest - 1) {
        if (!sift_subtree(tree, block.tags->ids[lowest_lane(rest)], query, tests, sieve, sink)) {
            return false;
        }
    }
    return true;
}

KERNEL bool sift_tree(const zone_tree *tree, const pcz_region *region, const pcz_sieve *sieve,
                      pcz_sink *sink) {
    cull_query query;
    cull_plane planes[PCZ_REGION_MAX_PLANES];
    const cull_tests tests = cull_prepare(&query, planes, region);
    return sift_subtree(tree, 0, &query, tests, sieve, sink);
}

#endif
