/* The loops over pixels, points and boxes, compiled once for each instruction set and chosen at run
 * time. All agree to the bit. */
#ifndef PCZ_OCCLUSION_KERNELS_H
#define PCZ_OCCLUSION_KERNELS_H

#include "occlusion/depths.h"
#include "occlusion/mesh.h"

/* GCC for Windows spills 32-byte vectors to a stack that is aligned to 16. */
#if defined(__x86_64__) && (!defined(_WIN32) || defined(__clang__))
#define OCCLUSION_HAS_AVX2
#endif

/* Whole tiles of the screen, with scratch for their pixels, which is laid out as the buffer is. */
typedef struct canvas {
    depth_buffer *buffer;
    float nearest; /* of the sheet; a tile that is all nearer gets no depths */
    pixel_rect rect;
    int32_t pitch;   /* from strip to strip: one column more than it has */
    float *layers;   /* how many more cover each pixel than the one to its left; then how many */
    float *farthest; /* that any face gets in each pixel */
} canvas;

static inline int32_t canvas_row(const canvas *area, int32_t y) {
    return (int32_t)((uint32_t)(y - area->rect.bottom) / TILE) * area->pitch +
           (int32_t)((uint32_t)y % TILE) - area->rect.left * TILE;
}

/* A face is no farther in the pixel (x, y) than this plane is at (x, y), nor than `farthest`. */
typedef struct face_depth {
    float per_x, per_y, at_origin, farthest;
} face_depth;

/* How to test boxes that are in the floats of a zone's index. */
typedef struct box_lens {
    const depth_buffer *buffer;
    float eye[3];
    float to_camera[3][3]; /* from offsets from the eye, by rows */
    float shift[3];
    float growth, slack; /* of each box: as a share of its coordinates, and then in pixels */
    pixel_rect limit;
    /* A box looks large if the area of a side is at least the first times the square of its
     * distance, plus the second. */
    float least_area[2];
} box_lens;

typedef const float (*box_rows)[TILE];

/* A cluster's points on the screen. */
typedef struct screen_point {
    float x, y, nearness, spare; /* so that it is one vector */
} screen_point;

typedef struct occlusion_kernels {
    const char *name;

    /* Whether anything that near could be seen in some pixel. */
    bool (*shows)(const depth_buffer *buffer, const footprint *print);
    /* Shrinks its rectangle to the tiles in which that may be so. */
    pixel_rect (*trim)(const depth_buffer *buffer, const footprint *print);

    /* Each returns those of `lanes` that pass. */
    uint32_t (*boxes_show)(const box_lens *lens, box_rows rows, uint32_t lanes);
    uint32_t (*boxes_look_large)(const box_lens *lens, box_rows rows, uint32_t lanes);

    /* For a cluster that is wholly ahead of the eye. */
    void (*project)(const blocker_cluster *cluster, const pcz_transform *to_camera, bool parallel,
                    screen_point *out);

    /* Gives a canvas one depth. */
    void (*prime)(const canvas *area, const face_depth *depth);
    /* Makes some of its pixels at least as far as a face. */
    void (*deepen)(const canvas *area, pixel_rect rect, const face_depth *depth);
    /* Sums its layers, and takes the pixels that have any into the buffer. Unless it is to keep the
     * sums, it leaves it with no layers. */
    void (*merge)(const canvas *area, bool keeps_layers);
    /* Finds the farthest of some tiles again, if they are not yet all covered. */
    void (*refresh)(depth_buffer *buffer, pixel_rect rect);
} occlusion_kernels;

extern const occlusion_kernels occlusion_scalar, occlusion_sse2, occlusion_avx2, occlusion_neon;

/* Those of that name, or for null the fastest that this processor runs. */
pcz_status occlusion_kernels_choose(const char *name, const occlusion_kernels **out,
                                    pcz_error *error);

#endif
