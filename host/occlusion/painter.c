#include "occlusion/painter.h"

enum { USUAL_WIDTH = 8 };

bool painter_prepare(const pcz_allocator *allocator, painter *artist,
                     const occlusion_kernels *kernels, const pcz_jobs *jobs) {
    const uint32_t width = !jobs ? 1 : jobs->width ? jobs->width : USUAL_WIDTH;
    artist->kernels = kernels;
    artist->jobs = jobs ? *jobs : (pcz_jobs){0};
    artist->band_count = width < MOST_BANDS ? width : MOST_BANDS;
    for (uint32_t i = 0; i < artist->band_count; i++) {
        if (!artist->brushes[i]) {
            artist->brushes[i] = memory_allocate_zeroed(allocator, sizeof(brush));
        }
        if (!artist->brushes[i]) {
            return false;
        }
    }
    return true;
}

bool painter_begin(const pcz_allocator *allocator, painter *artist, depth_buffer *buffer) {
    const int32_t strips = buffer->height / TILE;
    const int32_t count = (int32_t)artist->band_count;
    for (int32_t i = 0; i < count; i++) {
        brush *tool = artist->brushes[i];
        tool->kernels = artist->kernels;
        tool->buffer = buffer;
        tool->seams = &artist->seams;
        tool->band = (pixel_rect){0, strips * i / count * TILE, buffer->width - 1,
                                  strips * (i + 1) / count * TILE - 1};
    }
    return seams_reset(allocator, &artist->seams, buffer);
}

typedef struct batch {
    painter *artist;
    const stroke *strokes;
    uint32_t count;
    const clip_planes *clip;
} batch;

static void draw_band(void *work, uint32_t index) {
    const batch *job = work;
    for (uint32_t i = 0; i < job->count; i++) {
        brush_draw(job->artist->brushes[index], &job->strokes[i], job->clip);
    }
}

void painter_draw(painter *artist, const stroke *strokes, uint32_t count, const clip_planes *clip) {
    batch job = {artist, strokes, count, clip};
    if (artist->band_count > 1) {
        artist->jobs.run(artist->jobs.user, draw_band, &job, artist->band_count);
    } else {
        draw_band(&job, 0);
    }
}

uint32_t painter_find_cover(painter *artist, const stroke *strokes, uint32_t count,
                            const clip_planes *clip, const footprint *pixel) {
    brush *tool = artist->brushes[0];
    tool->band = pixel->rect;
    for (uint32_t i = 0; i < count; i++) {
        brush_draw(tool, &strokes[i], clip);
        if (!artist->kernels->shows(tool->buffer, pixel)) {
            return i;
        }
    }
    return count;
}

void painter_release(const pcz_allocator *allocator, painter *artist) {
    for (uint32_t i = 0; i < MOST_BANDS; i++) {
        memory_release(allocator, artist->brushes[i], sizeof(brush));
    }
    seams_release(allocator, &artist->seams);
}
