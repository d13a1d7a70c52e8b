/* Convex hulls by Quickhull, stopped early when they grow too fine. */
#ifndef PCZ_IO_ROOMS_HULL_H
#define PCZ_IO_ROOMS_HULL_H

#include "base/array.h"
#include "geom/polygon.h"

enum { HULL_MAX_CORNERS = 256, HULL_MAX_FACES = 2 * HULL_MAX_CORNERS };

typedef struct hull_point {
    pcz_vec3 at;
    double height; /* above its face */
    uint32_t face;
} hull_point;

typedef struct hull_face {
    uint32_t corners[3];
    pcz_plane plane; /* facing out */
    double area;
    bool live;
} hull_face;

/* Reused from one hull to the next. Fill `points`, then call hull_wrap. */
typedef struct hull {
    ARRAY(hull_point) points; /* afterwards, only those that the corners do not enclose */
    pcz_box box;
    pcz_vec3 corners[HULL_MAX_CORNERS];
    hull_face faces[HULL_MAX_FACES];
    uint32_t corner_count, face_count;
    pcz_plane planes[HULL_MAX_FACES + 6];
} hull;

/* Takes at most `corner_limit` points as corners. Returns false, and leaves the points as they
 * were, if they all lie in a plane. */
bool hull_wrap(hull *h, uint32_t corner_limit);

/* Fills `planes`, facing inwards, each moved out until it holds all the points. Returns how many.
 */
uint32_t hull_planes(hull *h);

#endif
