/* Asking the buffer what can be seen. */
#ifndef PCZ_OCCLUSION_SIMD_TESTING_H
#define PCZ_OCCLUSION_SIMD_TESTING_H

/* A bit for each of eight tiles, from `first` and up to `last`, that is not all nearer. */
INLINE uint32_t open_tiles(const float *farthest, int32_t first, int32_t last, floats nearness) {
    return at_most(load(farthest + first), nearness) & ((2u << least_int(last - first, 7)) - 1);
}

INLINE bool tile_shows(const depth_buffer *buffer, pixel_rect rect, int32_t x, int32_t y,
                       floats nearness) {
    const float *strip = buffer->pixels.items + depths_pixel(buffer, 0, y);
    floats farthest = splat(FLT_MAX);
    for (int32_t at = most_int(x, rect.left); at <= least_int(x + TILE - 1, rect.right); at++) {
        farthest = minimum(farthest, load(strip + (ptrdiff_t)at * TILE));
    }
    const uint32_t rows =
        (0xFFu << most_int(rect.bottom - y, 0)) & ((2u << least_int(rect.top - y, 7)) - 1);
    return at_most(farthest, nearness) & rows;
}

INLINE bool rect_shows(const depth_buffer *buffer, pixel_rect rect, float nearest) {
    const floats nearness = splat(nearest);
    const int32_t last = rect.right >> 3;
    for (int32_t y = rect.bottom & -TILE; y <= rect.top; y += TILE) {
        const size_t row = depths_tile(buffer, 0, y);
        for (int32_t first = rect.left >> 3; first <= last; first += TILE) {
            uint32_t open = open_tiles(buffer->farthest.items + row, first, last, nearness);
            for (; open; open &= open - 1) {
                const int32_t tile = first + __builtin_ctz(open);
                if (buffer->nearest.items[row + (size_t)tile] <= nearest ||
                    tile_shows(buffer, rect, tile * TILE, y, nearness)) {
                    return true;
                }
            }
        }
    }
    return false;
}

KERNEL bool shows(const depth_buffer *buffer, const footprint *print) {
    return !rect_is_empty(print->rect) && rect_shows(buffer, print->rect, print->nearest);
}

KERNEL pixel_rect trim(const depth_buffer *buffer, const footprint *print) {
    const pixel_rect rect = print->rect;
    const floats nearness = splat(print->nearest);
    const int32_t last = rect.right >> 3;
    pixel_rect open_part = {INT32_MAX, INT32_MAX, -1, -1};
    for (int32_t y = rect.bottom & -TILE; y <= rect.top; y += TILE) {
        const float *row = buffer->farthest.items + depths_tile(buffer, 0, y);
        for (int32_t first = rect.left >> 3; first <= last; first += TILE) {
            const uint32_t open = open_tiles(row, first, last, nearness);
            if (open) {
                open_part = (pixel_rect){
                    least_int(open_part.left, (first + __builtin_ctz(open)) * TILE),
                    least_int(open_part.bottom, y),
                    most_int(open_part.right, (first + 32 - __builtin_clz(open)) * TILE - 1),
                    y + TILE - 1};
            }
        }
    }
    return rect_intersection(rect, open_part);
}

INLINE floats magnitude(floats low, floats high) {
    return maximum(subtract(splat(0), low), high);
}

/* Eight boxes, from the eye, and grown. */
typedef struct eye_boxes {
    floats low[3], high[3];
} eye_boxes;

INLINE eye_boxes boxes_from_eye(const box_lens *lens, box_rows rows) {
    eye_boxes boxes;
    floats size = splat(fabsf(lens->eye[0]) + fabsf(lens->eye[1]) + fabsf(lens->eye[2]));
    for (int axis = 0; axis < 3; axis++) {
        boxes.low[axis] = subtract(load(rows[axis]), splat(lens->eye[axis]));
        boxes.high[axis] = subtract(load(rows[3 + axis]), splat(lens->eye[axis]));
        size = add(size, magnitude(boxes.low[axis], boxes.high[axis]));
    }
    const floats growth = multiply(size, splat(lens->growth));
    for (int axis = 0; axis < 3; axis++) {
        boxes.low[axis] = subtract(boxes.low[axis], growth);
        boxes.high[axis] = add(boxes.high[axis], growth);
    }
    return boxes;
}

INLINE void corners_along(const box_lens *lens, const eye_boxes *boxes, int row, floats out[8]) {
    const float *weights = lens->to_camera[row];
    for (int corner = 0; corner < 8; corner++) {
        const floats x = multiply(corner & 1 ? boxes->high[0] : boxes->low[0], splat(weights[0]));
        const floats y = multiply(corner & 2 ? boxes->high[1] : boxes->low[1], splat(weights[1]));
        const floats z = multiply(corner & 4 ? boxes->high[2] : boxes->low[2], splat(weights[2]));
        out[corner] = add(add(x, y), add(z, splat(lens->shift[row])));
    }
}

/* One more than the first and the last pixel along an axis, as pixel_within would give them. */
INLINE void pixels_along(const box_lens *lens, const eye_boxes *boxes, int row,
                         const floats scales[8], int32_t low, int32_t high, int32_t out[2][TILE]) {
    floats corners[8];
    corners_along(lens, boxes, row, corners);
    floats first = splat(FLT_MAX);
    floats last = splat(-FLT_MAX);
    for (int corner = 0; corner < 8; corner++) {
        const floats at = multiply(corners[corner], scales[corner]);
        first = minimum(at, first);
        last = maximum(at, last);
    }
    first = maximum(add(first, splat(1 - lens->slack)), splat((float)(low + 1)));
    last = maximum(add(last, splat(1 + lens->slack)), splat((float)low));
    store_whole(out[0], minimum(first, splat((float)(high + 2))));
    store_whole(out[1], minimum(last, splat((float)(high + 1))));
}

INLINE float most_lane(floats a) {
    return -least_lane(subtract(splat(0), a));
}

/* A zone's boxes mostly come beside their neighbours, so one test of the box round them all, with a
 * corner in each lane, often does. */
INLINE bool all_are_hidden(const box_lens *lens, const eye_boxes *boxes) {
    static const float sides[3][TILE] = {
        {0, 1, 0, 1, 0, 1, 0, 1}, {0, 0, 1, 1, 0, 0, 1, 1}, {0, 0, 0, 0, 1, 1, 1, 1}};
    floats along[3];
    floats at[3];
    for (int axis = 0; axis < 3; axis++) {
        along[axis] = where_positive(load(sides[axis]), splat(most_lane(boxes->high[axis])),
                                     splat(least_lane(boxes->low[axis])));
    }
    for (int row = 0; row < 3; row++) {
        const float *weights = lens->to_camera[row];
        at[row] =
            add(add(multiply(along[0], splat(weights[0])), multiply(along[1], splat(weights[1]))),
                add(multiply(along[2], splat(weights[2])), splat(lens->shift[row])));
    }
    const float depth = least_lane(at[2]);
    if (lens->buffer->parallel || !(depth > 1e-12f && depth < 1e20f)) {
        return false;
    }
    const floats x = divide(at[0], at[2]);
    const floats y = divide(at[1], at[2]);
    const float slack = 2 * lens->slack;
    const pixel_rect rect = rect_touched(least_lane(x) - slack, least_lane(y) - slack,
                                         most_lane(x) + slack, most_lane(y) + slack, lens->limit);
    return !rect_is_empty(rect) && !rect_shows(lens->buffer, rect, 1 / depth);
}

KERNEL uint32_t boxes_show(const box_lens *lens, box_rows rows, uint32_t lanes) {
    const depth_buffer *buffer = lens->buffer;
    const eye_boxes boxes = boxes_from_eye(lens, rows);
    if (lanes == 0xFF && all_are_hidden(lens, &boxes)) {
        return 0;
    }
    floats scales[8];
    corners_along(lens, &boxes, 2, scales);
    floats depth = scales[0];
    for (int corner = 0; corner < 8; corner++) {
        depth = minimum(depth, scales[corner]);
        scales[corner] = buffer->parallel ? splat(1) : divide(splat(1), scales[corner]);
    }
    float nearest[TILE];
    store(nearest, buffer->parallel ? subtract(splat(0), depth) : divide(splat(1), depth));
    int32_t across[2][TILE];
    int32_t up[2][TILE];
    pixels_along(lens, &boxes, 0, scales, lens->limit.left, lens->limit.right, across);
    pixels_along(lens, &boxes, 1, scales, lens->limit.bottom, lens->limit.top, up);
    uint32_t shown = buffer->parallel ? 0 : lanes & at_most(depth, splat(1e-12f));
    /* Most boxes are small and plainly hidden, which the tiles at their corners tell. */
    int32_t corners[4][TILE];
    float extents[TILE];
    for (int lane = 0; lane < TILE; lane++) {
        const int32_t left = (across[0][lane] - 1) >> 3;
        const int32_t right = most_int(across[1][lane] - 1, 0) >> 3;
        const int32_t bottom = least_int(up[0][lane] - 1, buffer->height - 1) >> 3;
        const int32_t top = most_int(up[1][lane] - 1, 0) >> 3;
        corners[0][lane] = bottom * buffer->tile_pitch + left;
        corners[1][lane] = bottom * buffer->tile_pitch + right;
        corners[2][lane] = top * buffer->tile_pitch + left;
        corners[3][lane] = top * buffer->tile_pitch + right;
        extents[lane] = (float)most_int(right - left, top - bottom);
    }
    const float *tiles = buffer->farthest.items;
    const floats farthest = minimum(minimum(gather(tiles, corners[0]), gather(tiles, corners[1])),
                                    minimum(gather(tiles, corners[2]), gather(tiles, corners[3])));
    const uint32_t doubtful = at_most(farthest, load(nearest)) | at_most(splat(2), load(extents));
    for (uint32_t rest = lanes & doubtful & ~shown; rest; rest &= rest - 1) {
        const int lane = __builtin_ctz(rest);
        const pixel_rect rect = {across[0][lane] - 1, up[0][lane] - 1, across[1][lane] - 1,
                                 up[1][lane] - 1};
        shown |= (uint32_t)(!rect_is_empty(rect) && rect_shows(buffer, rect, nearest[lane]))
                 << lane;
    }
    return shown;
}

KERNEL uint32_t boxes_look_large(const box_lens *lens, box_rows rows, uint32_t lanes) {
    const eye_boxes boxes = boxes_from_eye(lens, rows);
    floats sides[3];
    floats distance2 = splat(0);
    for (int axis = 0; axis < 3; axis++) {
        const floats gap = maximum(magnitude(boxes.high[axis], boxes.low[axis]), splat(0));
        distance2 = add(distance2, multiply(gap, gap));
        sides[axis] = subtract(boxes.high[axis], boxes.low[axis]);
    }
    const floats area =
        maximum(multiply(sides[0], maximum(sides[1], sides[2])), multiply(sides[1], sides[2]));
    const floats least =
        add(multiply(distance2, splat(lens->least_area[0])), splat(lens->least_area[1]));
    return lanes & at_most(least, area);
}

#endif
