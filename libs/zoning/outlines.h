/* Covers the openings that two zones have in one plane with a few convex polygons, none of them
 * much larger than what is open in it. */
#ifndef PCZ_ZONING_OUTLINES_H
#define PCZ_ZONING_OUTLINES_H

#include "zoning/borders.h"

/* Its shape has x and y along the plane's axes, and a z of zero. */
typedef struct outline {
    piece shape;
    pcz_box box;
    double open_area, door_area;
    uint32_t doorway;
} outline;

/* It starts with `f` and its pool's allocator set, and can be used again and again. */
typedef struct outliner {
    const finder *f;
    /* If set, it is asked about each polygon that is larger than its openings. */
    bool (*allows)(struct outliner *o, piece shape);
    piece_pool pool;
    ARRAY(outline) outlines;
    pcz_transform from_plane;
    uint32_t plane, labels[2]; /* in front of it, and behind */
} outliner;

/* Takes a run of borders of one face. False if memory ran out. */
bool outlines_cover(outliner *o, const border *first, const border *end);

/* A little larger than the outline, as walls were grown: its rectangle if that is near enough. */
piece outline_finish(outliner *o, const outline *rough);
piece outline_rectangle(outliner *o, const outline *rough);

/* From the plane's axes to space. */
piece outline_lift(outliner *o, piece shape);
void outliner_release(outliner *o);

#endif
