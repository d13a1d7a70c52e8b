/* pcz_ray_meets, eight boxes at a time, over a list and over a tree. */
#ifndef ZONE_SIMD_CAST_H
#define ZONE_SIMD_CAST_H

#include "common/simd/frontier.h"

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
        const cast_face faces[2] = {{ray->origin[axis] + ray->margin, BLOCK_MIN + axis},
                                    {ray->origin[axis] - ray->margin, BLOCK_MAX + axis}};
        query->scale[axis] = -pcz_ray_reciprocal(ray->direction[axis]);
        const bool backwards = query->scale[axis] > 0;
        query->first[axis] = faces[backwards];
        query->last[axis] = faces[!backwards];
    }
    query->mask = ray->mask;
}

INLINE floats distance_to(zone_block block, cast_face face, float scale) {
    return multiply(subtract(splat(face.origin), load(block.boxes->rows[face.row])), splat(scale));
}

/* Also writes how far along the ray each lane begins. */
INLINE uint32_t lanes_hit(const cast_query *query, zone_block block, float max_distance,
                          float distances[BLOCK_LANES]) {
    floats enter = splat(0);
    floats leave = splat(max_distance);
    for (int axis = 0; axis < 3; axis++) {
        enter = maximum(distance_to(block, query->first[axis], query->scale[axis]), enter);
        leave = minimum(distance_to(block, query->last[axis], query->scale[axis]), leave);
    }
    store(distances, enter);
    return unflagged(either(below(leave, enter), lacks(block.tags->masks, query->mask)));
}

INLINE uint32_t nearest_lane(uint32_t lanes, const float distances[BLOCK_LANES]) {
    uint32_t nearest = lowest_lane(lanes);
    for (lanes &= lanes - 1; lanes; lanes &= lanes - 1) {
        const uint32_t lane = lowest_lane(lanes);
        nearest = distances[lane] < distances[nearest] ? lane : nearest;
    }
    return nearest;
}

/* Hands over a leaf's hits one at a time, nearest first, since each may shorten the ray. */
INLINE bool report_eagerly(pcz_sink *sink, zone_block leaf, uint32_t lanes,
                           const float distances[BLOCK_LANES]) {
    while (lanes) {
        const uint32_t lane = nearest_lane(lanes, distances);
        if (distances[lane] > sink->max_distance) {
            break;
        }
        if (!pcz_sink_push(sink, leaf.tags->ids[lane]) || !sink->flush(sink)) {
            return false;
        }
        lanes ^= 1u << lane;
    }
    return true;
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

INLINE bool cast_in_batches(const zone_tree *tree, const cast_query *query, pcz_sink *sink) {
    float distances[BLOCK_LANES];
    frontier ahead;
    frontier_start(&ahead);
    while (ahead.node_count > 0) {
        uint32_t batch[BATCH];
        const uint32_t count = frontier_take(&ahead, batch);
        for (uint32_t i = 0; i < count; i++) {
            const zone_block node = block_at(tree->nodes, batch[i]);
            frontier_add(&ahead, tree, node, lanes_hit(query, node, sink->max_distance, distances));
        }
        for (uint32_t i = 0; i < ahead.leaf_count; i++) {
            const zone_block leaf = block_at(tree->leaves, ahead.leaves[i] ^ TREE_LEAF);
            if (!report(sink, leaf, lanes_hit(query, leaf, sink->max_distance, distances))) {
                return false;
            }
        }
    }
    return true;
}

typedef struct waypoint {
    uint32_t child;
    float distance;
} waypoint;

/* Returns the nearest of a node's chosen children, and stacks the rest with the nearest on top. */
INLINE uint32_t choose_child(waypoint **top, const zone_tree *tree, zone_block node, uint32_t lanes,
                             const float distances[BLOCK_LANES]) {
    const waypoint *bottom = *top;
    waypoint nearest = {node.tags->ids[lowest_lane(lanes)], distances[lowest_lane(lanes)]};
    for (lanes &= lanes - 1; lanes; lanes &= lanes - 1) {
        const waypoint next = {node.tags->ids[lowest_lane(lanes)], distances[lowest_lane(lanes)]};
        const bool is_nearer = next.distance < nearest.distance;
        const waypoint farther = is_nearer ? nearest : next;
        nearest = is_nearer ? next : nearest;
        block_prefetch(tree_block(tree, farther.child));
        waypoint *place = (*top)++;
        for (; place > bottom && place[-1].distance < farther.distance; place--) {
            *place = place[-1];
        }
        *place = farther;
    }
    return nearest.child;
}

INLINE bool cast_near_first(const zone_tree *tree, const cast_query *query, pcz_sink *sink) {
    waypoint stack[BLOCK_LANES * TREE_MAX_DEPTH];
    waypoint *top = stack;
    float distances[BLOCK_LANES];
    for (uint32_t child = 0;;) {
        const zone_block block = tree_block(tree, child);
        const uint32_t lanes = lanes_hit(query, block, sink->max_distance, distances);
        if (lanes && !(child & TREE_LEAF)) {
            child = choose_child(&top, tree, block, lanes, distances);
            continue;
        }
        if (!report_eagerly(sink, block, lanes, distances)) {
            return false;
        }
        do {
            if (top == stack) {
                return true;
            }
        } while ((--top)->distance > sink->max_distance);
        child = top->child;
    }
}

KERNEL bool cast_tree(const zone_tree *tree, const pcz_index_ray *ray, pcz_sink *sink) {
    cast_query query;
    cast_prepare(&query, ray);
    return ray->eager ? cast_near_first(tree, &query, sink) : cast_in_batches(tree, &query, sink);
}

#endif
