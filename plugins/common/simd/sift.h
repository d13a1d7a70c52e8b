/* Finding what a region meets and the host's sieve keeps. */
#ifndef ZONE_SIMD_SIFT_H
#define ZONE_SIMD_SIFT_H

#include "common/simd/cull.h"

#include <string.h>

INLINE uint32_t lanes_kept(const cull_query *query, cull_tests tests, zone_block block,
                           const pcz_sieve *sieve) {
    const uint32_t meeting = lanes_meeting(query, tests, block);
    const block_boxes *boxes = block.boxes;
    return meeting ? sieve->keep(sieve, boxes->rows, meeting) & meeting : 0;
}

/* A list's neighbours mostly lie together, so one test often rejects a whole run of blocks. */
enum { SIFTED_RUN = 8 };

/* Each lane's box encloses that lane of every block in the run. */
INLINE void enclose_run(const block_boxes *run, block_boxes *out) {
    for (int axis = 0; axis < 3; axis++) {
        floats low = load(run->rows[BLOCK_MIN + axis]);
        floats high = load(run->rows[BLOCK_MAX + axis]);
        for (int i = 1; i < SIFTED_RUN; i++) {
            low = minimum(low, load(run[i].rows[BLOCK_MIN + axis]));
            high = maximum(high, load(run[i].rows[BLOCK_MAX + axis]));
        }
        store(out->rows[BLOCK_MIN + axis], low);
        store(out->rows[BLOCK_MAX + axis], high);
    }
}

KERNEL bool sift_list(zone_block blocks, uint32_t count, const pcz_region *region,
                      const pcz_sieve *sieve, pcz_sink *sink) {
    cull_query query;
    cull_plane planes[PCZ_REGION_MAX_PLANES];
    const cull_tests tests = cull_prepare(&query, planes, region);
    block_boxes run_boxes;
    block_tags any_mask;
    memset(&any_mask, 0xff, sizeof any_mask);
    for (uint32_t i = 0; i < count; i++) {
        if (i % SIFTED_RUN == 0 && count - i >= SIFTED_RUN) {
            enclose_run(blocks.boxes + i, &run_boxes);
            if (!lanes_kept(&query, tests, (zone_block){&run_boxes, &any_mask}, sieve)) {
                i += SIFTED_RUN - 1;
                continue;
            }
        }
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
