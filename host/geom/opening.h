/* One side of a portal, placed in space. Its own zone is in front of a polygon, inside an inward
 * solid, and outside any other. */
#ifndef PCZ_GEOM_OPENING_H
#define PCZ_GEOM_OPENING_H

#include "geom/outline.h"

/* How far past the surface a path must end, as a share of the tolerance. Being above rounding, it
 * keeps a node that slides along the surface from crossing to and fro. */
#define OPENING_PAST 0.0625

typedef struct solid {
    pcz_transform from_unit, to_unit;
} solid;

typedef struct portal_opening {
    pcz_plane plane; /* of a polygon; unit length */
    union {
        pcz_vec3 *corners;
        solid *body;
        void *storage;
    };
    double tolerance; /* far above rounding, far below anything that a user means */
    uint8_t kind;
    uint8_t corner_count;
    bool inward;
    bool upright; /* a rectangle along the axes, as most doors are, and so just a flat box */
    pcz_vec3 center;
    double radius;
} portal_opening;

static inline double opening_tolerance(double radius, pcz_vec3 center) {
    return 1e-6 * radius + 1e-13 * vec_magnitude(center);
}

static inline size_t opening_storage_size(pcz_shape_kind kind, uint32_t corner_count) {
    return kind == PCZ_SHAPE_POLYGON ? corner_count * sizeof(pcz_vec3) : sizeof(solid);
}

static inline bool opening_is_polygon(const portal_opening *opening) {
    return opening->kind == PCZ_SHAPE_POLYGON;
}

static inline pcz_box opening_flat_box(const portal_opening *upright) {
    return box_between(upright->corners[0], upright->corners[2]);
}

/* The opening keeps its points in `storage`. A mirroring `placement` does not turn it round. */
portal_opening opening_place(const pcz_shape *shape, const pcz_transform *placement, void *storage);

/* Frees storage that came from the allocator. */
void opening_release(const pcz_allocator *allocator, portal_opening *opening);

/* Grown by its tolerance. */
pcz_box opening_bounds(const portal_opening *opening);

/* Whether the path leaves the opening's zone through it within `part`, and if so when. A path that
 * ends on the surface has not left; one that starts a hair behind it still can. */
bool opening_crossing(const portal_opening *opening, pcz_vec3 origin, pcz_vec3 step, interval part,
                      double *when);

/* For a path through a point of a polygon's rim, the square of the speed at which it heads off the
 * polygon sideways. Zero anywhere else. */
double opening_glancing(const portal_opening *opening, pcz_vec3 point, pcz_vec3 step);

/* Whether a box touches a polygon, or is partly on the far side of a solid. */
bool opening_meets_box(const portal_opening *opening, const pcz_box *box);

/* Whether a point is on the far side of a solid. */
bool opening_solid_passed(const portal_opening *opening, pcz_vec3 point);

/* How far in front of a unit plane it reaches. */
double opening_front(const portal_opening *opening, const pcz_plane *plane);

#endif
