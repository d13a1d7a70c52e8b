/* Boxes, planes and lines in double precision. */
#ifndef PCZ_GEOM_VECTOR_H
#define PCZ_GEOM_VECTOR_H

#include "base/box.h"

#define PI 3.14159265358979323846

/* Stands for "unbounded": beyond any coordinate, yet safe to square and to multiply by zero. */
#define FAR_AWAY 1e18

static const pcz_box all_space = {{-FAR_AWAY, -FAR_AWAY, -FAR_AWAY},
                                  {FAR_AWAY, FAR_AWAY, FAR_AWAY}};

static inline pcz_box box_everything(void) {
    return all_space;
}

static inline bool box_is_unbounded(const pcz_box *box) {
    return greater(vec_magnitude(box->min), vec_magnitude(box->max)) >= FAR_AWAY / 16;
}

static inline pcz_plane plane_through(pcz_vec3 point, pcz_vec3 normal) {
    return (pcz_plane){normal, -vec_dot(normal, point)};
}

static inline pcz_plane plane_scale(pcz_plane plane, double factor) {
    return (pcz_plane){vec_scale(plane.normal, factor), plane.offset * factor};
}

/* a + b * factor */
static inline pcz_plane plane_mix(pcz_plane a, pcz_plane b, double factor) {
    return (pcz_plane){vec_along(a.normal, b.normal, factor), a.offset + b.offset * factor};
}

static inline pcz_plane plane_unit(pcz_plane plane) {
    return plane_scale(plane, 1 / vec_length(plane.normal));
}

/* Whether it can be made unit length, and then lies within reach of our coordinates. */
static inline bool plane_is_valid(const pcz_plane *plane) {
    const double length = vec_length(plane->normal);
    return length > 1e-100 && length < 1e100 &&
           fabs(plane->offset) <= 4 * PCZ_MAX_COORDINATE * length;
}

/* How far in front of the plane the box reaches. */
static inline double plane_box_front(const pcz_plane *plane, const pcz_box *box) {
    const pcz_vec3 reach =
        vec_max(vec_mul(plane->normal, box->min), vec_mul(plane->normal, box->max));
    return (reach.x + reach.y) + (reach.z + plane->offset);
}

/* The least distance of any point of the box. */
static inline double plane_box_back(const pcz_plane *plane, const pcz_box *box) {
    const pcz_vec3 reach =
        vec_min(vec_mul(plane->normal, box->min), vec_mul(plane->normal, box->max));
    return (reach.x + reach.y) + (reach.z + plane->offset);
}

/* Whether the box is wholly behind none of the planes. */
static inline bool planes_meet_box(const pcz_plane *planes, uint32_t count, const pcz_box *box) {
    for (uint32_t i = 0; i < count; i++) {
        if (plane_box_front(&planes[i], box) < 0) {
            return false;
        }
    }
    return true;
}

/* The points origin + step * t. */
typedef struct line3 {
    pcz_vec3 origin, step, reciprocal;
} line3;

typedef struct interval {
    double from, to; /* empty if from > to */
} interval;

static inline line3 line_make(pcz_vec3 origin, pcz_vec3 step) {
    return (line3){origin, step, {1 / step.x, 1 / step.y, 1 / step.z}};
}

static inline interval interval_within_slab(interval part, double low, double high,
                                            double reciprocal) {
    if (isinf(reciprocal)) {
        return low <= 0 && high >= 0 ? part : (interval){INFINITY, -INFINITY};
    }
    const double a = low * reciprocal;
    const double b = high * reciprocal;
    return (interval){greater(part.from, lesser(a, b)), lesser(part.to, greater(a, b))};
}

/* What of `part` lies in the box. */
static inline interval line_within_box(const line3 *path, interval part, const pcz_box *box) {
    const pcz_vec3 low = vec_sub(box->min, path->origin);
    const pcz_vec3 high = vec_sub(box->max, path->origin);
    part = interval_within_slab(part, low.x, high.x, path->reciprocal.x);
    part = interval_within_slab(part, low.y, high.y, path->reciprocal.y);
    return interval_within_slab(part, low.z, high.z, path->reciprocal.z);
}

#endif
