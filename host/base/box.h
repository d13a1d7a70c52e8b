/* Boxes that are aligned with the axes. */
#ifndef PCZ_BASE_BOX_H
#define PCZ_BASE_BOX_H

#include "base/vec3.h"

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

static inline double box_volume(pcz_box box) {
    return (box.max.x - box.min.x) * (box.max.y - box.min.y) * (box.max.z - box.min.z);
}

static inline bool box_equal(pcz_box a, pcz_box b) {
    return vec_equal(a.min, b.min) && vec_equal(a.max, b.max);
}

static inline bool box_is_zero(pcz_box box) {
    return box_equal(box, (pcz_box){0});
}

/* How far it reaches from its centre along a direction. */
static inline double box_reach(pcz_box box, pcz_vec3 direction) {
    return vec_dot(box_half_size(&box), vec_abs(direction));
}

static inline double box_diagonal(pcz_box box) {
    return vec_distance(box.min, box.max);
}

#endif
