/* Drawing strokes in batches, each shared among bands of the buffer. A stroke that is hidden would
 * change no pixel, so it does not matter which band skips which, and any split gives one result. */
#ifndef PCZ_OCCLUSION_PAINTER_H
#define PCZ_OCCLUSION_PAINTER_H

#include "occlusion/brush.h"

enum { MOST_BANDS = 16 };

/* All zero is ready for painter_prepare. It draws into one buffer at a time. */
typedef struct painter {
    const occlusion_kernels *kernels;
    pcz_jobs jobs;
    uint32_t band_count;
    brush *brushes[MOST_BANDS];
    seam_store seams;
} painter;

/* Both return false if memory ran out. `jobs` may be null. */
bool painter_prepare(const pcz_allocator *allocator, painter *artist,
                     const occlusion_kernels *kernels, const pcz_jobs *jobs);
bool painter_begin(const pcz_allocator *allocator, painter *artist, depth_buffer *buffer);

void painter_draw(painter *artist, const stroke *strokes, uint32_t count, const clip_planes *clip);

/* The first of some strokes after which a pixel is nearer than `nearness`, or `count` if none is.
 * It draws them again, into the buffer that has just been begun. */
uint32_t painter_find_cover(painter *artist, const stroke *strokes, uint32_t count,
                            const clip_planes *clip, const footprint *pixel);

void painter_release(const pcz_allocator *allocator, painter *artist);

#endif
