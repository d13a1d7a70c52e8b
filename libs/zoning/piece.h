/* Convex polygons with any number of corners, kept in a pool that is used as a stack. */
#ifndef PCZ_ZONING_PIECE_H
#define PCZ_ZONING_PIECE_H

#include "base/array.h"
#include "geom/polygon.h"

#define HAIR 1e-10 /* metres: a corner this near a plane is on it */

typedef struct piece {
    uint32_t first, count; /* no corners means that nothing is left */
} piece;

/* If memory runs out, `failed` is set and new pieces are empty. Lowering `points.count` to what it
 * was frees all that were made since. */
typedef struct piece_pool {
    const pcz_allocator *allocator;
    ARRAY(pcz_vec3) points;
    bool failed;
} piece_pool;

typedef enum side { SIDE_ON = 0, SIDE_FRONT = 1, SIDE_BACK = 2, SIDE_BOTH = 3 } side;

/* Valid until the pool next grows. */
static inline pcz_vec3 *piece_corners(const piece_pool *pool, piece shape) {
    return pool->points.items + shape.first;
}

static inline side piece_side(const piece_pool *pool, piece shape, const pcz_plane *plane,
                              double margin) {
    const interval range = points_interval(piece_corners(pool, shape), shape.count, plane);
    return (side)((range.to > margin) | (range.from < -margin) << 1);
}

static inline double piece_area(const piece_pool *pool, piece shape) {
    return shape.count
               ? vec_length(polygon_area_normal(piece_corners(pool, shape), shape.count)) / 2
               : 0;
}

static inline pcz_vec3 piece_center(const piece_pool *pool, piece shape) {
    return polygon_center(piece_corners(pool, shape), shape.count);
}

static inline pcz_box piece_bounds(const piece_pool *pool, piece shape) {
    return points_bounds(piece_corners(pool, shape), shape.count);
}

static inline void pool_release(piece_pool *pool) {
    array_release(pool->allocator, &pool->points);
}

/* `corners` must not be in this pool. */
piece piece_add(piece_pool *pool, const pcz_vec3 *corners, uint32_t count);

/* All of a unit plane that is in a box, and more; anticlockwise about its normal. */
piece piece_of_plane(piece_pool *pool, const pcz_plane *plane, const pcz_box *box);

/* A piece that lies in the plane is in front of it. */
void piece_split(piece_pool *pool, piece shape, const pcz_plane *plane, piece *front, piece *back);
piece piece_clip(piece_pool *pool, piece shape, pcz_plane plane);
piece piece_clip_to_box(piece_pool *pool, piece shape, const pcz_box *box);

#endif
