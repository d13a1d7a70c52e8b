#include "occlusion/seams.h"

/* A pixel in more of a tangle than this is left alone, so that its layers stay below its keys. */
#define MOST_LAYERS 8.0f

bool seams_reset(const pcz_allocator *allocator, seam_store *seams, const depth_buffer *buffer) {
    const size_t count = (size_t)buffer->width * (size_t)buffer->height;
    if (!array_reserve(allocator, &seams->waiting, count / TILE_PIXELS) ||
        !array_reserve(allocator, &seams->sums, count) ||
        !array_reserve(allocator, &seams->farthest, count)) {
        return false;
    }
    memset(seams->waiting.items, 0, count / TILE_PIXELS * sizeof *seams->waiting.items);
    return true;
}

void seams_release(const pcz_allocator *allocator, seam_store *seams) {
    array_release(allocator, &seams->waiting);
    array_release(allocator, &seams->sums);
    array_release(allocator, &seams->farthest);
}

static void cover_pixel(depth_buffer *buffer, int32_t x, int32_t y, float nearness) {
    const size_t tile = depths_tile(buffer, x, y);
    float *pixels = buffer->pixels.items + depths_pixel(buffer, x & -TILE, y & -TILE);
    for (int i = 0; buffer->nearest.items[tile] == UNCOVERED && i < TILE_PIXELS; i++) {
        pixels[i] = UNCOVERED;
    }
    buffer->nearest.items[tile] = most_float(buffer->nearest.items[tile], nearness);
    float *pixel = &buffer->pixels.items[depths_pixel(buffer, x, y)];
    *pixel = most_float(*pixel, nearness);
}

bool seams_mend(seam_store *seams, depth_buffer *buffer, const canvas *area,
                const seam_touch *touches, uint32_t count) {
    bool mended = false;
    for (const seam_touch *touch = touches; touch < touches + count; touch++) {
        const float layers = area->layers[canvas_row(area, touch->y) + touch->x * TILE];
        if (fabsf(layers) > MOST_LAYERS ||
            depths_at(buffer, touch->x, touch->y) >= touch->farthest) {
            continue;
        }
        const size_t pixel = depths_pixel(buffer, touch->x, touch->y);
        uint64_t *waiting = &seams->waiting.items[pixel / TILE_PIXELS];
        const uint64_t bit = UINT64_C(1) << pixel % TILE_PIXELS;
        uint64_t sum = touch->keys + (uint64_t)(int64_t)layers;
        float farthest = touch->farthest;
        if (*waiting & bit) {
            sum += seams->sums.items[pixel];
            farthest = least_float(farthest, seams->farthest.items[pixel]);
        }
        const int64_t total = (int64_t)sum;
        if (total <= -(1 << (LAYER_BITS - 1)) || total >= 1 << (LAYER_BITS - 1)) {
            *waiting |= bit;
            seams->sums.items[pixel] = sum;
            seams->farthest.items[pixel] = farthest;
            continue;
        }
        *waiting &= ~bit;
        if (total > 0) {
            cover_pixel(buffer, touch->x, touch->y, farthest);
            mended = true;
        }
    }
    return mended;
}
