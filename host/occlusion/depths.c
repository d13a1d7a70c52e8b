#include "occlusion/depths.h"

bool depths_reset(const pcz_allocator *allocator, depth_buffer *buffer) {
    const int32_t width = buffer->width;
    const int32_t height = buffer->height;
    const int32_t pitch = width / TILE + TILE;
    const uint32_t tile_count = (uint32_t)(pitch * (height / TILE));
    if (!array_reserve(allocator, &buffer->pixels, (uint64_t)width * (uint64_t)height) ||
        !array_reserve(allocator, &buffer->farthest, tile_count) ||
        !array_reserve(allocator, &buffer->nearest, tile_count)) {
        return false;
    }
    buffer->tile_pitch = pitch;
    for (uint32_t i = 0; i < tile_count; i++) {
        buffer->farthest.items[i] = buffer->nearest.items[i] = UNCOVERED;
    }
    return true;
}

void depths_release(const pcz_allocator *allocator, depth_buffer *buffer) {
    array_release(allocator, &buffer->pixels);
    array_release(allocator, &buffer->farthest);
    array_release(allocator, &buffer->nearest);
}

footprint footprint_of_points(const depth_buffer *buffer, const pcz_vec3 *points, uint32_t count,
                              float slack, pixel_rect limit) {
    pcz_box seen = box_nothing();
    for (uint32_t i = 0; i < count; i++) {
        const pcz_vec3 point = points[i];
        if (!buffer->parallel && point.z < 1e-12) {
            return (footprint){limit, FLT_MAX};
        }
        const double scale = buffer->parallel ? 1 : 1 / point.z;
        seen = box_with_point(seen, (pcz_vec3){point.x * scale, point.y * scale,
                                               buffer->parallel ? -point.z : scale});
    }
    seen = box_intersection(seen, box_everything());
    return (footprint){rect_touched((float)seen.min.x - slack, (float)seen.min.y - slack,
                                    (float)seen.max.x + slack, (float)seen.max.y + slack, limit),
                       (float)(seen.max.z + 1e-6 * fabs(seen.max.z))};
}

footprint footprint_of_box(const depth_buffer *buffer, const pcz_transform *to_camera,
                           const pcz_box *box, float slack, pixel_rect limit) {
    const pcz_vec3 size = vec_sub(box->max, box->min);
    pcz_vec3 corners[8] = {affine_point(to_camera, box->min)};
    corners[1] = vec_along(corners[0], to_camera->x, size.x);
    for (int i = 0; i < 2; i++) {
        corners[2 + i] = vec_along(corners[i], to_camera->y, size.y);
    }
    for (int i = 0; i < 4; i++) {
        corners[4 + i] = vec_along(corners[i], to_camera->z, size.z);
    }
    return footprint_of_points(buffer, corners, 8, slack, limit);
}
