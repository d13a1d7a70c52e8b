/* Drawing one cluster into one band of the buffer.
 *
 * Faces that look at the eye and share edges make a sheet. Its other edges are its contours, which
 * alone say how many layers cover each pixel's centre, as in filling a font. Less one for each
 * contour that touches the pixel and has the centre on its inner side, that many cover all of it.
 * So shared edges cannot crack, and the thinnest gap stays open. */
#ifndef PCZ_OCCLUSION_BRUSH_H
#define PCZ_OCCLUSION_BRUSH_H

#include "occlusion/kernels.h"
#include "occlusion/seams.h"

enum {
    MOST_CLIP_PLANES = 16,
    SPARE_POINTS = 4096, /* for clipping, as are... */
    SPARE_EDGES = 2 * CLUSTER_EDGES,
    BEYOND_CUT = BEYOND_NOTHING - 1,
    NO_FACE = UINT16_MAX,
    CANVAS_COLUMNS = PCZ_MAX_OCCLUSION_SIDE + 1, /* of one strip, or fewer of several */
    CANVAS_PIXELS = CANVAS_COLUMNS * TILE,
    CONTOUR_ROOM = CLUSTER_EDGES + SPARE_EDGES
};

/* A cluster, and all that says where and how it is drawn. */
typedef struct stroke {
    const blocker_cluster *cluster;
    pcz_transform to_camera;
    footprint print;
    pixel_rect scissor;
    float slack;  /* in pixels: how far what is drawn may be from it */
    double error; /* the same in its own units */
    uint32_t node, zone;
} stroke;

/* Planes of camera space, in front of which all is drawn. They measure distance in the world. */
typedef struct clip_planes {
    pcz_plane planes[MOST_CLIP_PLANES];
    uint32_t count;
} clip_planes;

typedef struct screen_box {
    float left, bottom, right, top, nearest;
} screen_box;

typedef struct seen_face {
    const blocker_edge *edges;
    uint32_t edge_count;
    screen_box box;
    float farthest;
    uint16_t next; /* in its sheet */
} seen_face;

typedef struct sheet {
    screen_box box;
    uint16_t first_face;
} sheet;

typedef struct contour {
    float from[2], to[2]; /* with the inside to its left */
} contour;

/* The scratch of one band. It starts as all zero, and its canvas is left with no layers. */
typedef struct brush {
    const occlusion_kernels *kernels;
    depth_buffer *buffer;
    seam_store *seams;
    pixel_rect band;

    const stroke *stroke;
    pcz_transform from_camera;
    double depth_scale;           /* the most depth that a unit of the cluster's spans */
    bool turns_over;              /* a front face runs clockwise on the screen */
    int8_t facing[CLUSTER_FACES]; /* 1 from the front, -1 from behind, 0 if it is not drawn */
    uint16_t leaders[CLUSTER_FACES], sheet_of[CLUSTER_FACES];
    seen_face faces[CLUSTER_FACES];
    sheet sheets[CLUSTER_FACES];
    screen_point points[CLUSTER_EDGES + SPARE_POINTS];

    /* For a cluster that has to be clipped. */
    pcz_vec3 camera_points[CLUSTER_EDGES + SPARE_POINTS];
    uint32_t outside[CLUSTER_EDGES + SPARE_POINTS]; /* a bit for each plane */
    blocker_edge cut_edges[SPARE_EDGES];
    uint16_t cuts[2][SPARE_POINTS];

    /* Of one sheet: silhouettes from the start, and open edges from the end. */
    contour contours[CONTOUR_ROOM];
    uint32_t silhouette_count, open_count;
    float canvas_memory[2 * CANVAS_PIXELS + 32]; /* with room to align it */
    seam_touch touches[CANVAS_PIXELS];
    uint16_t touch_of[CANVAS_PIXELS];
} brush;

void brush_draw(brush *tool, const stroke *drawn, const clip_planes *clip);

/* For the brush's own files. */

/* Projects the points, and cuts the faces that face the eye down to what is drawn. */
void brush_clip(brush *tool, const clip_planes *clip);

/* Draws the sheet whose contours have been listed. */
void brush_fill(brush *tool, const sheet *drawn, pixel_rect rect);

#endif
