/* pcz_region_meets, eight boxes at a time. */
#ifndef ZONE_SIMD_REGION_H
#define ZONE_SIMD_REGION_H

#include "common/block.h"

#include <string.h>

typedef struct cull_plane {
    _Alignas(16) float equation[4];
    uint32_t offsets[4]; /* in bytes, to the three rows of the corner that is farthest inside */
} cull_plane;

/* Which tests are needed. Part of a tree needs only those that cut it. */
typedef struct cull_tests {
    uint32_t plane_count; /* the query's first */
    bool boxed, round;    /* the bounds, and the sphere */
} cull_tests;

typedef struct cull_query {
    pcz_index_box bounds;
    uint32_t mask;
    float center[3];
    float reach_squared; /* zero if there is no sphere */
    cull_plane *planes;  /* apart, so that the rest can stay in registers */
} cull_query;

enum { ROW_BYTES = BLOCK_LANES * sizeof(float) };

/* `planes` has room for PCZ_REGION_MAX_PLANES. */
INLINE cull_tests cull_prepare(cull_query *query, cull_plane *planes, const pcz_region *region) {
    query->planes = planes;
    query->bounds = region->bounds;
    query->mask = region->mask;
    memcpy(query->center, region->center, sizeof query->center);
    query->reach_squared = region->radius * region->radius;
    for (uint32_t i = 0; i < region->plane_count; i++) {
        cull_plane plane;
        memcpy(plane.equation, region->planes[i], sizeof plane.equation);
        /* The fourth is unused, but makes this one vector operation. */
        for (uint32_t axis = 0; axis < 4; axis++) {
            plane.offsets[axis] = (axis + (plane.equation[axis] < 0 ? 0u : BLOCK_MAX)) * ROW_BYTES;
        }
        query->planes[i] = plane;
    }
    const bool round = query->reach_squared > 0;
    bool boxed = false;
    for (int axis = 0; axis < 3 && !boxed; axis++) {
        const float low = region->bounds.min[axis];
        const float high = region->bounds.max[axis];
        /* Rounding is monotonic, so whatever is past such bounds is also outside the sphere. */
        const float room = lesser(region->center[axis] - low, high - region->center[axis]);
        boxed = round ? !(room > 0 && room * room > query->reach_squared)
                      : low > -PCZ_INDEX_HUGE || high < PCZ_INDEX_HUGE;
    }
    return (cull_tests){region->plane_count, boxed, round};
}

/* The query for the sink's deep_count. */
INLINE cull_query cull_shrunk(const cull_query *query, const pcz_region *region) {
    cull_query core = *query;
    const float radius = region->radius - region->margin;
    core.reach_squared = radius > 0 ? radius * radius : -1;
    for (int axis = 0; axis < 3; axis++) {
        core.bounds.min[axis] += region->margin;
        core.bounds.max[axis] -= region->margin;
    }
    return core;
}

/* How far inside the plane is the corner at these offsets. */
INLINE floats corner_depth(const float equation[4], const block_boxes *boxes,
                           const uint32_t offsets[3]) {
    floats terms[3];
    for (int axis = 0; axis < 3; axis++) {
        const float *row = (const float *)((const char *)boxes + offsets[axis]);
        terms[axis] = multiply(splat(equation[axis]), load(row));
    }
    return add(add(terms[0], terms[1]), add(terms[2], splat(equation[3])));
}

/* Below zero where the box is outside the plane, or `depth` already is. */
INLINE floats least_depth(floats depth, const cull_plane *plane, const block_boxes *boxes) {
    return minimum(depth, corner_depth(plane->equation, boxes, plane->offsets));
}

/* Rounding is monotonic, so the plane accepts every box within a lane that this does not flag. */
INLINE flags partly_outside_plane(const cull_plane *plane, const block_boxes *boxes) {
    uint32_t opposite[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        opposite[axis] = (BLOCK_MIN + BLOCK_MAX + 2 * axis) * ROW_BYTES - plane->offsets[axis];
    }
    return below(corner_depth(plane->equation, boxes, opposite), splat(0));
}

/* Flags the lanes whose rows from `low` are above the bounds, or whose rows from `high` are below.
 */
INLINE flags past_bounds_along(const cull_query *query, const block_boxes *boxes, int axis, int low,
                               int high) {
    return either(below(splat(query->bounds.max[axis]), load(boxes->rows[low + axis])),
                  below(load(boxes->rows[high + axis]), splat(query->bounds.min[axis])));
}

INLINE flags past_bounds(const cull_query *query, const block_boxes *boxes, int low, int high) {
    return either(either(past_bounds_along(query, boxes, 0, low, high),
                         past_bounds_along(query, boxes, 1, low, high)),
                  past_bounds_along(query, boxes, 2, low, high));
}

INLINE flags outside_sphere(const cull_query *query, const block_boxes *boxes) {
    floats squares[3];
    for (int axis = 0; axis < 3; axis++) {
        const floats center = splat(query->center[axis]);
        const floats nearest = minimum(maximum(center, load(boxes->rows[BLOCK_MIN + axis])),
                                       load(boxes->rows[BLOCK_MAX + axis]));
        const floats gap = subtract(nearest, center);
        squares[axis] = multiply(gap, gap);
    }
    return below(splat(query->reach_squared), add(add(squares[0], squares[1]), squares[2]));
}

/* Flags the lanes that fail any test but the planes'. */
INLINE flags excluded(const cull_query *query, cull_tests tests, zone_block block) {
    flags out = lacks(block.tags->masks, query->mask);
    if (tests.boxed) {
        out = either(out, past_bounds(query, block.boxes, BLOCK_MIN, BLOCK_MAX));
    }
    if (tests.round) {
        out = either(out, outside_sphere(query, block.boxes));
    }
    return out;
}

INLINE uint32_t lanes_meeting(const cull_query *query, cull_tests tests, zone_block block) {
    floats depth = splat(0);
    for (uint32_t i = 0; i < tests.plane_count; i++) {
        depth = least_depth(depth, &query->planes[i], block.boxes);
    }
    return unflagged(either(excluded(query, tests, block), below(depth, splat(0))));
}

/* Returns those of a node's `lanes` that some test cuts, and drops the tests that cut none. The
 * planes that are kept move to the front, which leaves the same set for the node's siblings. */
INLINE uint32_t narrow_tests(cull_query *query, cull_tests *tests, zone_block node,
                             uint32_t lanes) {
    uint32_t cut = 0;
    if (tests->boxed) {
        cut = lanes & ~unflagged(past_bounds(query, node.boxes, BLOCK_MAX, BLOCK_MIN));
        tests->boxed = cut != 0;
    }
    cut = tests->round ? lanes : cut;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tests->plane_count; i++) {
        const uint32_t cut_here =
            lanes & ~unflagged(partly_outside_plane(&query->planes[i], node.boxes));
        const cull_plane plane = query->planes[i];
        query->planes[i] = query->planes[kept];
        query->planes[kept] = plane;
        kept += cut_here != 0;
        cut |= cut_here;
    }
    tests->plane_count = kept;
    return cut;
}

#endif
