/* The way from one placing of a thing to the next. It is taken as a screw, a turn about a fixed
 * line and a slide along it, which is exact for a hinged door wherever its node's origin is. */
#ifndef PCZ_GEOM_MOTION_H
#define PCZ_GEOM_MOTION_H

#include "geom/affine.h"

typedef struct motion {
    pcz_transform whole; /* takes a point that goes along from its old place to its new */
    pcz_transform undo;
    uint32_t steps; /* straight pieces that follow it closely enough; the rest is set if above 1 */
    pcz_vec3 pivot, axis;
    double angle;
} motion;

/* `center` is a point of the thing, in its own coordinates. */
motion motion_between(const pcz_transform *before, const pcz_transform *after, pcz_vec3 center);

/* Where a point ends up if it goes along from `time`, which runs from 0 to 1. */
pcz_vec3 motion_carry(const motion *move, pcz_vec3 point, double time);

/* A box round all the places of something that ends within `after`. */
pcz_box motion_sweep(const motion *move, const pcz_box *after);

#endif
