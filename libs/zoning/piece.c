#include "zoning/piece.h"

static bool reserve(piece_pool *pool, uint64_t count) {
    pool->failed = pool->failed || !array_reserve(pool->allocator, &pool->points, count);
    return !pool->failed;
}

piece piece_add(piece_pool *pool, const pcz_vec3 *corners, uint32_t count) {
    if (count == 0 || !reserve(pool, count)) {
        return (piece){0};
    }
    const piece added = {pool->points.count, count};
    memcpy(piece_corners(pool, added), corners, count * sizeof *corners);
    pool->points.count += count;
    return added;
}

piece piece_of_plane(piece_pool *pool, const pcz_plane *plane, const pcz_box *box) {
    const pcz_vec3 center = box_center(box);
    const pcz_vec3 middle = vec_along(center, plane->normal, -plane_distance(plane, center));
    const pcz_vec3 u = vec_scale(vec_perpendicular(plane->normal), box_diagonal(*box));
    const pcz_vec3 v = vec_cross(plane->normal, u);
    const pcz_vec3 square[4] = {vec_add(middle, u), vec_add(middle, v), vec_sub(middle, u),
                                vec_sub(middle, v)};
    return piece_add(pool, square, 4);
}

void piece_split(piece_pool *pool, piece shape, const pcz_plane *plane, piece *front, piece *back) {
    const side found = piece_side(pool, shape, plane, HAIR);
    *front = found < SIDE_BACK ? shape : (piece){0};
    *back = found == SIDE_BACK ? shape : (piece){0};
    /* Rounding can make a sliver cross the plane at every edge. */
    const uint32_t most = 2 * shape.count;
    if (found != SIDE_BOTH || !reserve(pool, 2 * (uint64_t)most)) {
        return;
    }
    const pcz_vec3 *corners = piece_corners(pool, shape);
    pcz_vec3 *ahead = pool->points.items + pool->points.count, *behind = ahead + most;
    uint32_t ahead_count = 0, behind_count = 0;
    pcz_vec3 from = corners[shape.count - 1];
    double from_depth = plane_distance(plane, from);
    for (uint32_t i = 0; i < shape.count; i++) {
        const double depth = plane_distance(plane, corners[i]);
        if ((from_depth > HAIR && depth < -HAIR) || (from_depth < -HAIR && depth > HAIR)) {
            ahead[ahead_count++] = behind[behind_count++] =
                vec_lerp(from, corners[i], from_depth / (from_depth - depth));
        }
        from = corners[i];
        from_depth = depth;
        if (depth >= -HAIR) {
            ahead[ahead_count++] = from;
        }
        if (depth <= HAIR) {
            behind[behind_count++] = from;
        }
    }
    memmove(ahead + ahead_count, behind, behind_count * sizeof *behind);
    *front = (piece){pool->points.count, ahead_count};
    *back = (piece){pool->points.count + ahead_count, behind_count};
    pool->points.count += ahead_count + behind_count;
}

piece piece_clip(piece_pool *pool, piece shape, pcz_plane plane) {
    piece front, back;
    piece_split(pool, shape, &plane, &front, &back);
    return front;
}

piece piece_clip_to_box(piece_pool *pool, piece shape, const pcz_box *box) {
    pcz_plane planes[6];
    box_planes(box, planes);
    for (int i = 0; i < 6; i++) {
        shape = piece_clip(pool, shape, planes[i]);
    }
    return shape;
}
