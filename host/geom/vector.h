/* Boxes, planes and lines in double precision. */
#ifndef PCZ_GEOM_VECTOR_H
#define PCZ_GEOM_VECTOR_H

#include "base/vec3.h"

#define PI 3.14159265358979323846

/* Stands for "unbounded": beyond any coordinate, yet safe to square and to multiply by zero. */
#define FAR_AWAY 1e18

static inline pcz_box box_everything(void) {
    return (pcz_box){vec_splat(-FAR_AWAY), vec_splat(FAR_AWAY)};
}

/* Grows into the first thing that it is joined with. */
static inline pcz_box box_nothing(void) {
    return (pcz_box){vec_splat(INFINITY), vec_splat(-INFINITY)};
}

static inline pcz_box box_around(pcz_vec3 center, pcz_vec3 half_size) {
    return (pcz_box){vec_sub(center, half_size), vec_add(center, half_size)};
}

static inline pcz_box box_between(pcz_vec3 a, pcz_vec3 b) {
    return (pcz_box){vec_min(a, b), vec_max(a, b)};
}

static inline pcz_box box_with_point(pcz_box box, pcz_vec3 point) {
    return (pcz_box){vec_min(box.min, point), vec_max(box.max, point)};
}

static inline pcz_box box_union(pcz_box a, pcz_box b) {
    return (pcz_box){vec_min(a.min, b.min), vec_max(a.max, b.max)};
}

static inline pcz_box box_intersection(pcz_box a, pcz_box b) {
    return (pcz_box){vec_max(a.min, b.min), vec_min(a.max, b.max)};
}

static inline pcz_box box_grown(pcz_box box, double margin) {
    return (pcz_box){vec_sub(box.min, vec_splat(margin)), vec_add(box.max, vec_splat(margin))};
}

static inline pcz_vec3 box_center(const pcz_box *box) {
    return vec_scale(vec_add(box->min, box->max), 0.5);
}

static inline pcz_vec3 box_half_size(const pcz_box *box) {
    return vec_scale(vec_sub(box->max, box->min), 0.5);
}

/* Bits 0, 1 and 2 of `corner` choose the high side in x, y and z. */
static inline pcz_vec3 box_corner(const pcz_box *box, int corner) {
    return (pcz_vec3){corner & 1 ? box->max.x : box->min.x, corner & 2 ? box->max.y : box->min.y,
                      corner & 4 ? box->max.z : box->min.z};
}

static inline bool box_is_empty(const pcz_box *box) {
    return box->min.x > box->max.x || box->min.y > box->max.y || box->min.z > box->max.z;
}

/* Unlike not being empty, this is false for a NaN. */
static inline bool box_is_ordered(const pcz_box *box) {
    return box->min.x <= box->max.x && box->min.y <= box->max.y && box->min.z <= box->max.z;
}

static inline bool box_is_unbounded(const pcz_box *box) {
    return greater(vec_magnitude(box->min), vec_magnitude(box->max)) >= FAR_AWAY / 16;
}

/* Touching counts. One comparison, since which axis parts two boxes is hard to predict. */
static inline bool box_meets(const pcz_box *a, const pcz_box *b) {
    const pcz_vec3 gap = vec_max(vec_sub(a->min, b->max), vec_sub(b->min, a->max));
    return greater(greater(gap.x, gap.y), gap.z) <= 0;
}

static inline bool box_holds(const pcz_box *box, pcz_vec3 point) {
    return box_meets(box, &(pcz_box){point, point});
}

static inline bool box_encloses(const pcz_box *outer, const pcz_box *inner) {
    return box_holds(outer, inner->min) && box_holds(outer, inner->max);
}

static inline double box_distance2(const pcz_box *box, pcz_vec3 point) {
    return vec_length2(vec_sub(point, vec_min(vec_max(point, box->min), box->max)));
}

static inline double plane_distance(const pcz_plane *plane, pcz_vec3 point) {
    return vec_dot(plane->normal, point) + plane->offset;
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
typedef struct line {
    pcz_vec3 origin, step, reciprocal;
} line;

typedef struct span {
    double from, to; /* empty if from > to */
} span;

static inline line line_make(pcz_vec3 origin, pcz_vec3 step) {
    return (line){origin, step, {1 / step.x, 1 / step.y, 1 / step.z}};
}

static inline span span_within_slab(span part, double low, double high, double reciprocal) {
    if (isinf(reciprocal)) {
        return low <= 0 && high >= 0 ? part : (span){INFINITY, -INFINITY};
    }
    const double a = low * reciprocal;
    const double b = high * reciprocal;
    return (span){greater(part.from, lesser(a, b)), lesser(part.to, greater(a, b))};
}

/* What of `part` lies in the box. */
static inline span line_within_box(const line *path, span part, const pcz_box *box) {
    const pcz_vec3 low = vec_sub(box->min, path->origin);
    const pcz_vec3 high = vec_sub(box->max, path->origin);
    part = span_within_slab(part, low.x, high.x, path->reciprocal.x);
    part = span_within_slab(part, low.y, high.y, path->reciprocal.y);
    return span_within_slab(part, low.z, high.z, path->reciprocal.z);
}

#endif
