/* Writing to a canvas, and from that to the buffer. */
#ifndef PCZ_OCCLUSION_SIMD_DRAWING_H
#define PCZ_OCCLUSION_SIMD_DRAWING_H

/* In doubles, since the eye may be very near to a large mesh. The compiler makes vectors of it. */
INLINE void project_all(const float *restrict points, size_t count, pcz_transform map,
                        bool parallel, screen_point *restrict out) {
    for (size_t i = 0; i < count; i++) {
        const pcz_vec3 at =
            affine_point(&map, (pcz_vec3){points[i], points[count + i], points[2 * count + i]});
        const double scale = parallel ? 1 : 1 / at.z;
        const float nearness = (float)(parallel ? -at.z : scale);
        out[i].x = (float)(at.x * scale);
        out[i].y = (float)(at.y * scale);
        out[i].nearness = nearness;
        out[i].spare = 0;
    }
}

KERNEL void project(const blocker_cluster *cluster, const pcz_transform *to_camera, bool parallel,
                    screen_point *out) {
    if (parallel) {
        project_all(cluster->points, cluster->point_count, *to_camera, true, out);
    } else {
        project_all(cluster->points, cluster->point_count, *to_camera, false, out);
    }
}

INLINE floats rows_from(int32_t y) {
    static const float steps[TILE] = {0, 1, 2, 3, 4, 5, 6, 7};
    return add(splat((float)y), load(steps));
}

INLINE floats depth_at_left(const face_depth *depth, floats rows) {
    return add(multiply(rows, splat(depth->per_y)), splat(depth->at_origin));
}

INLINE const float *tiles_of_strip(const canvas *area, int32_t y) {
    return area->buffer->farthest.items + depths_tile(area->buffer, 0, y);
}

KERNEL void prime(const canvas *area, const face_depth *depth) {
    const pixel_rect rect = area->rect;
    const floats per_x = splat(depth->per_x);
    const floats limit = splat(depth->farthest);
    const float nearest = area->nearest;
    for (int32_t y = rect.bottom; y <= rect.top; y += TILE) {
        const floats left = depth_at_left(depth, rows_from(y));
        const float *tile = tiles_of_strip(area, y) + rect.left / TILE;
        float *farthest = area->farthest + (canvas_row(area, y) + rect.left * TILE);
        for (int32_t x = rect.left; x <= rect.right; x += TILE, farthest += TILE_PIXELS) {
            if (*tile++ >= nearest) {
                continue;
            }
            for (ptrdiff_t i = 0; i < TILE; i++) {
                const floats column = add(splat((float)x), splat((float)i));
                store(farthest + i * TILE, maximum(add(multiply(column, per_x), left), limit));
            }
        }
    }
}

INLINE void deepen_columns(float *farthest, int32_t x, ptrdiff_t count, floats per_x, floats left,
                           floats limit) {
    floats column = splat((float)x);
    for (ptrdiff_t i = 0; i < count; i++) {
        const floats face = maximum(add(multiply(column, per_x), left), limit);
        store(farthest + i * TILE, minimum(load(farthest + i * TILE), face));
        column = add(column, splat(1));
    }
}

KERNEL void deepen(const canvas *area, pixel_rect rect, const face_depth *depth) {
    const floats per_x = splat(depth->per_x);
    const float nearest = area->nearest;
    for (int32_t y = rect.bottom & -TILE; y <= rect.top; y += TILE) {
        const floats rows = rows_from(y);
        const floats left = depth_at_left(depth, rows);
        const floats outside = maximum(subtract(splat((float)rect.bottom), rows),
                                       subtract(rows, splat((float)rect.top)));
        const floats limit = where_positive(outside, splat(FLT_MAX), splat(depth->farthest));
        const float *tiles = tiles_of_strip(area, y);
        float *farthest = area->farthest + (canvas_row(area, y) + rect.left * TILE);
        for (int32_t x = rect.left; x <= rect.right;) {
            const int32_t count = least_int(x | (TILE - 1), rect.right) + 1 - x;
            const bool may_show = tiles[x / TILE] < nearest;
            if (may_show && count == TILE) {
                deepen_columns(farthest, x, TILE, per_x, left, limit);
            } else if (may_show) {
                deepen_columns(farthest, x, count, per_x, left, limit);
            }
            x += count;
            farthest += (ptrdiff_t)count * TILE;
        }
    }
}

/* Returns the farthest that each row now is. */
INLINE floats merge_tile(const floats layers[TILE], const float *depths, bool is_new,
                         float *pixels) {
    floats farthest = splat(FLT_MAX);
    for (ptrdiff_t i = 0; i < TILE; i++) {
        const floats drawn = where_positive(layers[i], load(depths + i * TILE), splat(UNCOVERED));
        const floats kept = is_new ? drawn : maximum(drawn, load(pixels + i * TILE));
        store(pixels + i * TILE, kept);
        farthest = minimum(farthest, kept);
    }
    return farthest;
}

INLINE void merge_strip(const canvas *area, int32_t y, bool keeps_layers) {
    const pixel_rect rect = area->rect;
    depth_buffer *buffer = area->buffer;
    const float nearest = area->nearest;
    const ptrdiff_t first = canvas_row(area, y) + rect.left * TILE;
    float *layers = area->layers + first;
    const float *depths = area->farthest + first;
    float *pixels = buffer->pixels.items + depths_pixel(buffer, rect.left, y);
    float *tile_farthest = buffer->farthest.items + depths_tile(buffer, rect.left, y);
    float *tile_nearest = buffer->nearest.items + depths_tile(buffer, rect.left, y);
    floats sum = splat(0);
    for (ptrdiff_t tile = 0; tile <= (rect.right - rect.left) / TILE;
         tile++, layers += TILE_PIXELS) {
        floats sums[TILE];
        floats most = splat(0);
        for (ptrdiff_t i = 0; i < TILE; i++) {
            sums[i] = sum = add(sum, load(layers + i * TILE));
            store(layers + i * TILE, keeps_layers ? sum : splat(0));
            most = maximum(most, sum);
        }
        if (tile_farthest[tile] >= nearest || at_most(most, splat(0)) == 0xFF) {
            continue;
        }
        const ptrdiff_t at = tile * TILE_PIXELS;
        tile_farthest[tile] = least_lane(tile_nearest[tile] == UNCOVERED
                                             ? merge_tile(sums, depths + at, true, pixels + at)
                                             : merge_tile(sums, depths + at, false, pixels + at));
        tile_nearest[tile] = most_float(tile_nearest[tile], nearest);
    }
    store(layers, splat(0));
}

KERNEL void merge(const canvas *area, bool keeps_layers) {
    for (int32_t y = area->rect.bottom; y <= area->rect.top; y += TILE) {
        if (keeps_layers) {
            merge_strip(area, y, true);
        } else {
            merge_strip(area, y, false);
        }
    }
}

KERNEL void refresh(depth_buffer *buffer, pixel_rect rect) {
    for (int32_t y = rect.bottom; y <= rect.top; y += TILE) {
        for (int32_t x = rect.left; x <= rect.right; x += TILE) {
            const size_t tile = depths_tile(buffer, x, y);
            if (buffer->farthest.items[tile] != UNCOVERED ||
                buffer->nearest.items[tile] == UNCOVERED) {
                continue;
            }
            const float *pixels = buffer->pixels.items + depths_pixel(buffer, x, y);
            floats farthest = load(pixels);
            for (int at = TILE; at < TILE_PIXELS; at += TILE) {
                farthest = minimum(farthest, load(pixels + at));
            }
            buffer->farthest.items[tile] = least_lane(farthest);
        }
    }
}

#endif
