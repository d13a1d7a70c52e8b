/* pcz_ray_meets, eight boxes at a time, over a list and over a tree. */
#ifndef ZONE_SIMD_CAST_H
#define ZONE_SIMD_CAST_H

#include "common/simd/frontier.h"

#include <math.h>

/* Blocks of a list that an eager search tests between flushes. Fewer would not repay the branches.
 */
enum { MOST_CAST_AT_ONCE = 16 };

/* The face of a box at which the ray enters or leaves it, along one axis. */
typedef struct cast_face {
    float origin; /* shifted by the margin */
    uint32_t row;
} cast_face;

typedef struct cast_query {
    cast_face first[3], last[3];
    float scale[3]; /* negated, so that a row is what is subtracted and needs no load of its own */
    uint32_t mask;
} cast_query;

INLINE void cast_prepare(cast_query *query, const pcz_index_ray *ray) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float scale = -pcz_ray_reciprocal(ray->direction[axis]);
        const uint32_t backwards = (scale > 0) * BLOCK_MAX;
        const float shift = copysignf(ray->margin, scale);
        query->scale[axis] = scale;
        query->first[axis] = (cast_face){ray->origin[axis] - shift, axis + backwards};
        query->last[axis] = (cast_face){ray->origin[axis] + shift, axis + BLOCK_MAX - backwards};
    }
    query->mask = ray->mask;
}

INLINE floats distance_to(zone_block block, cast_face face, float scale) {
    return multiply(subtract(splat(face.origin), load(block.boxes->rows[face.row])), splat(scale));
}

/* How far along the ray each lane's box begins and ends. */
typedef struct crossing {
    floats enter, leave;
} crossing;

INLINE crossing cross_block(const cast_query *query, zone_block block, float max_distance) {
    floats enter[3];
    floats leave[3];
    for (int axis = 0; axis < 3; axis++) {
        enter[axis] = distance_to(block, query->first[axis], query->scale[axis]);
        leave[axis] = distance_to(block, query->last[axis], query->scale[axis]);
    }
    return (crossing){maximum(maximum(enter[0], enter[1]), maximum(enter[2], splat(0))),
                      minimum(minimum(leave[0], leave[1]), minimum(leave[2], splat(max_distance)))};
}

/* Also writes where each lane begins. */
INLINE uint32_t lanes_hit(const cast_query *query, zone_block block, float max_distance,
                          float distances[BLOCK_LANES]) {
    const crossing span = cross_block(query, block, max_distance);
    store(distances, span.enter);
    return unflagged(either(below(span.leave, span.enter), lacks(block.tags->masks, query->mask)));
}

KERNEL bool cast_list(zone_block blocks, uint32_t count, const pcz_index_ray *ray, pcz_sink *sink) {
    cast_query query;
    cast_prepare(&query, ray);
    for (uint32_t done = 0; done < count;) {
        if (!pcz_sink_reserve(sink, BLOCK_LANES)) {
            return false;
        }
        const uint32_t most =
            ray->eager && count - done > MOST_CAST_AT_ONCE ? MOST_CAST_AT_ONCE : count - done;
        const float max_distance = sink->max_distance;
        uint32_t *out = sink->slots + sink->count;
        for (const uint32_t end = done + blocks_that_fit(sink, most); done < end; done++) {
            float distances[BLOCK_LANES];
            const zone_block block = block_at(blocks, done);
            out +=
                compress(out, block.tags->ids, lanes_hit(&query, block, max_distance, distances));
        }
        sink->count = (uint32_t)(out - sink->slots);
        if (ray->eager && sink->count > 0 && !sink->flush(sink)) {
            return false;
        }
    }
    return true;
}

KERNEL bool cast_tree(const zone_tree *tree, const pcz_index_ray *ray, pcz_sink *sink) {
    cast_query query;
    cast_prepare(&query, ray);
    float distances[BLOCK_LANES];
    frontier ahead;
    frontier_start(&ahead);
    while (ahead.node_count > 0) {
        uint32_t batch[BATCH];
        const uint32_t count = frontier_take(&ahead, batch);
        for (uint32_t i = 0; i < count; i++) {
            const zone_block node = block_at(tree->nodes, batch[i]);
            frontier_add(&ahead, tree, node,
                         lanes_hit(&query, node, sink->max_distance, distances));
        }
        for (uint32_t i = 0; i < ahead.leaf_count; i++) {
            const zone_block leaf = block_at(tree->leaves, ahead.leaves[i] ^ TREE_LEAF);
            if (!report(sink, leaf, lanes_hit(&query, leaf, sink->max_distance, distances))) {
                return false;
            }
        }
    }
    return true;
}

#endif
