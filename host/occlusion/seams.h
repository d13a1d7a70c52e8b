/* Mending the seams between meshes, such as two tiles of ground.
 *
 * Neither tile covers the pixels along the edge that they share. So each such pixel keeps a sum of
 * the keys of the open edges that have touched it, in which an edge and its reverse cancel. When
 * all have, the meshes go on from each other there, and the pixel is as covered as they make it. */
#ifndef PCZ_OCCLUSION_SEAMS_H
#define PCZ_OCCLUSION_SEAMS_H

#include "occlusion/kernels.h"

/* A sum has keys above this many bits, and layers below. */
enum { LAYER_BITS = 10 };

typedef struct seam_store {
    ARRAY(uint64_t) waiting; /* for each tile, a bit for each pixel that has a sum */
    ARRAY(uint64_t) sums;    /* these two are laid out as the buffer's pixels are */
    ARRAY(float) farthest;
} seam_store;

/* What one sheet's open edges did to a pixel. */
typedef struct seam_touch {
    uint64_t keys;
    float farthest;
    uint16_t x, y;
} seam_touch;

/* Of an edge, by the very bits of its ends on the screen. */
static inline uint64_t seam_key(const float low[2], const float high[2]) {
    uint64_t ends[2];
    memcpy(&ends[0], low, sizeof *ends);
    memcpy(&ends[1], high, sizeof *ends);
    uint64_t key = ends[0] * UINT64_C(0x9E3779B97F4A7C15);
    key = (key ^ key >> 32 ^ ends[1]) * UINT64_C(0xBF58476D1CE4E5B9);
    key = (key ^ key >> 29) * UINT64_C(0x94D049BB133111EB);
    return (key ^ key >> 32) << LAYER_BITS;
}

/* Empties it, for a buffer that has just been reset. False if memory ran out. */
bool seams_reset(const pcz_allocator *allocator, seam_store *seams, const depth_buffer *buffer);
void seams_release(const pcz_allocator *allocator, seam_store *seams);

/* Takes in the touches of a canvas that has been merged. True if it covered any pixel, which leaves
 * the farthest of that tile to be refreshed. */
bool seams_mend(seam_store *seams, depth_buffer *buffer, const canvas *area,
                const seam_touch *touches, uint32_t count);

#endif
