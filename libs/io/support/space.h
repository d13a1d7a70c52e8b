/* What the loaders need of boxes, planes, rotations and transforms, beyond base/box.h. */
#ifndef PCZ_IO_SUPPORT_SPACE_H
#define PCZ_IO_SUPPORT_SPACE_H

#include "base/box.h"

#define HALF_TURN 3.14159265358979323846
#define TRANSFORM_NONE ((pcz_transform){.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}})

static inline pcz_vec3 vec_of_floats(const float *v) {
    return (pcz_vec3){v[0], v[1], v[2]};
}

/* Twice the triangle's area in length, and facing the side from which it is anticlockwise. */
static inline pcz_vec3 triangle_normal(pcz_vec3 a, pcz_vec3 b, pcz_vec3 c) {
    return vec_cross(vec_sub(b, a), vec_sub(c, a));
}

static inline double box_volume(pcz_box box) {
    return (box.max.x - box.min.x) * (box.max.y - box.min.y) * (box.max.z - box.min.z);
}

static inline bool box_is_zero(pcz_box box) {
    return vec_is_zero(box.min) && vec_is_zero(box.max);
}

static inline bool box_equal(pcz_box a, pcz_box b) {
    return vec_equal(a.min, b.min) && vec_equal(a.max, b.max);
}

/* How far a box reaches from its centre along a direction. */
static inline double box_reach(pcz_box box, pcz_vec3 direction) {
    return vec_dot(box_half_size(&box), vec_abs(direction));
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

void corners_reverse(pcz_vec3 *corners, uint32_t count);

#endif
