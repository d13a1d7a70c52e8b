/* Arithmetic on the API's boxes, planes, rotations and transforms. */
#ifndef PCZ_IO_SUPPORT_SPACE_H
#define PCZ_IO_SUPPORT_SPACE_H

#include "base/vec3.h"

#define HALF_TURN 3.14159265358979323846
#define BOX_EMPTY ((pcz_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})
#define TRANSFORM_NONE ((pcz_transform){.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}})

static inline pcz_vec3 vec_of_floats(const float *v) {
    return (pcz_vec3){v[0], v[1], v[2]};
}

/* Twice the triangle's area in length, and facing the side from which it is anticlockwise. */
static inline pcz_vec3 triangle_normal(pcz_vec3 a, pcz_vec3 b, pcz_vec3 c) {
    return vec_cross(vec_sub(b, a), vec_sub(c, a));
}

static inline double plane_distance(pcz_plane plane, pcz_vec3 point) {
    return vec_dot(plane.normal, point) + plane.offset;
}

static inline pcz_box box_union(pcz_box a, pcz_box b) {
    return (pcz_box){vec_min(a.min, b.min), vec_max(a.max, b.max)};
}

static inline pcz_box box_with(pcz_box box, pcz_vec3 point) {
    return box_union(box, (pcz_box){point, point});
}

static inline pcz_box box_around(pcz_vec3 center, pcz_vec3 half_size) {
    return (pcz_box){vec_sub(center, half_size), vec_add(center, half_size)};
}

static inline pcz_box box_grown(pcz_box box, double by) {
    return (pcz_box){vec_sub(box.min, vec_splat(by)), vec_add(box.max, vec_splat(by))};
}

static inline pcz_vec3 box_center(pcz_box box) {
    return vec_scale(vec_add(box.min, box.max), 0.5);
}

static inline pcz_vec3 box_half_size(pcz_box box) {
    return vec_scale(vec_sub(box.max, box.min), 0.5);
}

static inline double box_diagonal(pcz_box box) {
    return vec_distance(box.max, box.min);
}

static inline double box_volume(pcz_box box) {
    return (box.max.x - box.min.x) * (box.max.y - box.min.y) * (box.max.z - box.min.z);
}

static inline pcz_vec3 box_corner(pcz_box box, uint32_t index) {
    return (pcz_vec3){index & 1 ? box.max.x : box.min.x, index & 2 ? box.max.y : box.min.y,
                      index & 4 ? box.max.z : box.min.z};
}

static inline bool box_is_empty(pcz_box box) {
    return box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z;
}

static inline bool box_is_zero(pcz_box box) {
    return vec_is_zero(box.min) && vec_is_zero(box.max);
}

static inline bool box_equal(pcz_box a, pcz_box b) {
    return vec_equal(a.min, b.min) && vec_equal(a.max, b.max);
}

static inline bool box_meets(pcz_box a, pcz_box b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

static inline bool box_has_point(pcz_box box, pcz_vec3 point) {
    return box_meets(box, (pcz_box){point, point});
}

static inline bool box_holds(pcz_box outer, pcz_box inner) {
    return box_equal(box_union(outer, inner), outer);
}

/* How far a box reaches from its centre along a direction. */
static inline double box_reach(pcz_box box, pcz_vec3 direction) {
    return vec_dot(box_half_size(box), vec_abs(direction));
}

static inline double transform_determinant(const pcz_transform *t) {
    return vec_dot(t->x, vec_cross(t->y, t->z));
}

/* Narrows `from` and `to` to where origin + t * direction is in the box; false if it never is. */
bool box_clip_ray(pcz_box box, pcz_vec3 origin, pcz_vec3 direction, double *from, double *to);

pcz_quat quat_product(pcz_quat second, pcz_quat first);

/* All zero becomes no rotation. */
pcz_quat quat_unit(pcz_quat q);

pcz_transform transform_make(pcz_vec3 position, pcz_quat rotation, pcz_vec3 scale);

/* Returns false if it has a shear, which is lost. */
bool transform_split(const pcz_transform *t, pcz_quat *rotation, pcz_vec3 *scale);

pcz_transform transform_product(const pcz_transform *second, const pcz_transform *first);
pcz_transform transform_inverse(const pcz_transform *t);
pcz_box transform_box(const pcz_transform *t, pcz_box box);

/* The plane that `t` takes to the given one. */
pcz_plane transform_plane_back(const pcz_transform *t, pcz_plane plane);

/* Turns a rotation's -Z to `forward` and its +Y towards `up`. */
pcz_quat quat_looking(pcz_vec3 forward, pcz_vec3 up);

/* Some unit vector at a right angle to it. */
pcz_vec3 vec_across(pcz_vec3 v);

void corners_reverse(pcz_vec3 *corners, uint32_t count);

#endif
