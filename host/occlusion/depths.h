/* The depth buffer. A pixel holds a nearness at which its whole square is covered: one over the
 * depth in perspective, else minus the depth, so that it is linear across the screen either way.
 *
 * Rows run upwards, and are stored in strips of eight. A vector is one column of a strip, so that a
 * sum along the rows needs no shuffle. A tile is eight columns. */
#ifndef PCZ_OCCLUSION_DEPTHS_H
#define PCZ_OCCLUSION_DEPTHS_H

#include "base/array.h"
#include "geom/affine.h"

#include <float.h>

enum { TILE = 8, TILE_PIXELS = TILE * TILE };

#define UNCOVERED (-FLT_MAX)

/* In pixels: how far rounding, ours or a renderer's, may move an edge. */
#define PIXEL_SLACK (1.0f / 64)

/* Both ends are in it. */
typedef struct pixel_rect {
    int32_t left, bottom, right, top;
} pixel_rect;

typedef struct depth_buffer {
    int32_t width, height;
    int32_t tile_pitch; /* with a vector's room to spare */
    /* Camera space has the depth for z. Its x and y are pixels, times the depth in perspective. */
    bool parallel;
    ARRAY(float) pixels;            /* a tile's mean nothing while its nearest is UNCOVERED */
    ARRAY(float) farthest, nearest; /* for each tile; the second may be too near */
} depth_buffer;

/* What a solid takes up on the screen. */
typedef struct footprint {
    pixel_rect rect;
    float nearest;
} footprint;

static inline int32_t least_int(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t most_int(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline float least_float(float a, float b) {
    return a < b ? a : b;
}

static inline float most_float(float a, float b) {
    return a > b ? a : b;
}

/* The pixel that a coordinate is in, but no less than `low` >= -1, and no more than `high`. */
static inline int32_t pixel_within(float at, int32_t low, int32_t high) {
    return (int32_t)least_float(most_float(at + 1, (float)(low + 1)), (float)(high + 1)) - 1;
}

static inline bool rect_is_empty(pixel_rect rect) {
    return rect.left > rect.right || rect.bottom > rect.top;
}

static inline pixel_rect rect_intersection(pixel_rect a, pixel_rect b) {
    return (pixel_rect){most_int(a.left, b.left), most_int(a.bottom, b.bottom),
                        least_int(a.right, b.right), least_int(a.top, b.top)};
}

/* The pixels of `limit` that a rectangle of the screen touches. */
static inline pixel_rect rect_touched(float left, float bottom, float right, float top,
                                      pixel_rect limit) {
    return (pixel_rect){pixel_within(left, limit.left, limit.right + 1),
                        pixel_within(bottom, limit.bottom, limit.top + 1),
                        pixel_within(right, limit.left - 1, limit.right),
                        pixel_within(top, limit.bottom - 1, limit.top)};
}

static inline pixel_rect depths_rect(const depth_buffer *buffer) {
    return (pixel_rect){0, 0, buffer->width - 1, buffer->height - 1};
}

static inline size_t depths_tile(const depth_buffer *buffer, int32_t x, int32_t y) {
    return (size_t)((uint32_t)y / TILE) * (size_t)buffer->tile_pitch + (uint32_t)x / TILE;
}

static inline size_t depths_pixel(const depth_buffer *buffer, int32_t x, int32_t y) {
    return ((size_t)((uint32_t)y / TILE) * (size_t)buffer->width + (size_t)x) * TILE +
           (uint32_t)y % TILE;
}

static inline float depths_at(const depth_buffer *buffer, int32_t x, int32_t y) {
    return buffer->nearest.items[depths_tile(buffer, x, y)] == UNCOVERED
               ? UNCOVERED
               : buffer->pixels.items[depths_pixel(buffer, x, y)];
}

/* Uncovers it, once it has been given a size in whole tiles. False if memory ran out. */
bool depths_reset(const pcz_allocator *allocator, depth_buffer *buffer);
void depths_release(const pcz_allocator *allocator, depth_buffer *buffer);

/* Of a box, grown on the screen by `slack`, within `limit`. One that reaches behind the eye takes
 * up all of that. */
footprint footprint_of_box(const depth_buffer *buffer, const pcz_transform *to_camera,
                           const pcz_box *box, float slack, pixel_rect limit);

/* The same for points of camera space. */
footprint footprint_of_points(const depth_buffer *buffer, const pcz_vec3 *points, uint32_t count,
                              float slack, pixel_rect limit);

#endif
