/* Affine maps and rotations. A "rigid" map only turns and shifts. */
#ifndef PCZ_GEOM_AFFINE_H
#define PCZ_GEOM_AFFINE_H

#include "geom/vector.h"

#define QUAT_IDENTITY ((pcz_quat){0, 0, 0, 1})

static inline pcz_transform affine_shift(pcz_vec3 origin) {
    return (pcz_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, origin};
}

static inline pcz_transform affine_identity(void) {
    return affine_shift(vec_splat(0));
}

/* Takes the box from -1 to 1 to this one. */
static inline pcz_transform affine_of_box(pcz_box box) {
    const pcz_vec3 half = box_half_size(&box);
    return (pcz_transform){{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}, box_center(&box)};
}

__attribute__((always_inline)) static inline pcz_vec3 affine_vector(const pcz_transform *map,
                                                                    pcz_vec3 v) {
    return vec_along(vec_along(vec_scale(map->x, v.x), map->y, v.y), map->z, v.z);
}

__attribute__((always_inline)) static inline pcz_vec3 affine_point(const pcz_transform *map,
                                                                   pcz_vec3 point) {
    return vec_add(affine_vector(map, point), map->origin);
}

/* The transpose applied to a vector: for a rigid map, its inverse. */
static inline pcz_vec3 affine_transposed(const pcz_transform *map, pcz_vec3 v) {
    return (pcz_vec3){vec_dot(map->x, v), vec_dot(map->y, v), vec_dot(map->z, v)};
}

static inline pcz_vec3 rigid_undo(const pcz_transform *map, pcz_vec3 point) {
    return affine_transposed(map, vec_sub(point, map->origin));
}

static inline pcz_plane rigid_plane(const pcz_transform *map, pcz_plane plane) {
    const pcz_vec3 normal = affine_vector(map, plane.normal);
    return (pcz_plane){normal, plane.offset - vec_dot(normal, map->origin)};
}

/* The plane that the map takes to the given one. */
static inline pcz_plane affine_plane_back(const pcz_transform *map, pcz_plane plane) {
    return (pcz_plane){affine_transposed(map, plane.normal), plane_distance(&plane, map->origin)};
}

static inline double affine_determinant(const pcz_transform *map) {
    return vec_dot(vec_cross(map->x, map->y), map->z);
}

/* How far the image of the box from -1 to 1 reaches from its centre along a direction. */
static inline double affine_reach(const pcz_transform *map, pcz_vec3 direction) {
    const pcz_vec3 reach = vec_abs(affine_transposed(map, direction));
    return reach.x + reach.y + reach.z;
}

static inline bool affine_same_axes(const pcz_transform *a, const pcz_transform *b) {
    return vec_equal(a->x, b->x) && vec_equal(a->y, b->y) && vec_equal(a->z, b->z);
}

static inline bool affine_equal(const pcz_transform *a, const pcz_transform *b) {
    return vec_equal(a->origin, b->origin) && affine_same_axes(a, b);
}

/* Scales, then turns by a unit quaternion, then shifts. */
static inline pcz_transform affine_make(pcz_vec3 position, pcz_quat rotation, pcz_vec3 scale) {
    const double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    const pcz_vec3 right = {1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)};
    const pcz_vec3 up = {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)};
    const pcz_vec3 back = {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)};
    return (pcz_transform){vec_scale(right, scale.x), vec_scale(up, scale.y),
                           vec_scale(back, scale.z), position};
}

/* The nearest position, rotation and scale; shear is lost, and a mirror goes to the scale's z. */
void affine_split(const pcz_transform *map, pcz_vec3 *position, pcz_quat *rotation,
                  pcz_vec3 *scale);

/* First `inner`, then `outer`. */
pcz_transform affine_compose(const pcz_transform *outer, const pcz_transform *inner);
pcz_transform affine_inverse(const pcz_transform *map);

/* The rigid map with the same origin, x direction and xy plane. Turning `map` turns it alike. */
pcz_transform affine_rigid_part(const pcz_transform *map);

/* With each axis reversed for which `scale` is negative. */
pcz_transform affine_unflipped(const pcz_transform *map, pcz_vec3 scale);

/* First `inner`, then the inverse of the rigid map `outer`. */
pcz_transform rigid_undo_after(const pcz_transform *outer, const pcz_transform *inner);

/* Whether it is within our range of coordinates, and not so flat that it has no inverse. */
bool affine_is_usable(const pcz_transform *map);

/* By the ends and not by centre and size, which would lose a thin side of an unbounded box. */
static inline pcz_box box_add_axis(pcz_box sum, pcz_vec3 axis, double low, double high) {
    const pcz_box part = box_between(vec_scale(axis, low), vec_scale(axis, high));
    return (pcz_box){vec_add(sum.min, part.min), vec_add(sum.max, part.max)};
}

/* The box round the image of a box. */
static inline pcz_box affine_box(const pcz_transform *map, const pcz_box *box) {
    pcz_box sum = {map->origin, map->origin};
    sum = box_add_axis(sum, map->x, box->min.x, box->max.x);
    sum = box_add_axis(sum, map->y, box->min.y, box->max.y);
    return box_add_axis(sum, map->z, box->min.z, box->max.z);
}

/* The box round the image of the box from -1 to 1. */
static inline pcz_box affine_cube_bounds(const pcz_transform *map) {
    return affine_box(map, &(pcz_box){{-1, -1, -1}, {1, 1, 1}});
}

/* Whether the image of the box from -1 to 1 meets a box. It may be flat. */
bool affine_cube_meets_box(const pcz_transform *map, const pcz_box *box);

/* Makes it unit length, taking all zero as no rotation. False if it is not finite. */
__attribute__((always_inline)) static inline bool quat_normalize(pcz_quat *rotation) {
    const pcz_quat q = *rotation;
    const double sine2 = q.x * q.x + q.y * q.y + q.z * q.z;
    if (sine2 <= 0 && is_coordinate(q.w)) {
        *rotation = QUAT_IDENTITY;
        return true;
    }
    const double length2 = sine2 + q.w * q.w;
    if (!(length2 > 1e-200 && length2 < 1e200)) {
        return false;
    }
    /* One that is unit length already keeps its bits, so that saving and loading is stable. */
    const double excess = length2 - 1;
    if (fabs(excess) > 1e-14) {
        /* One that came from floats is so near that a short series does as well as a root. */
        const double scale =
            fabs(excess) < 1e-5 ? 1 - excess * (0.5 - 0.375 * excess) : 1 / sqrt(length2);
        *rotation = (pcz_quat){q.x * scale, q.y * scale, q.z * scale, q.w * scale};
    }
    return true;
}

pcz_quat quat_multiply(pcz_quat outer, pcz_quat inner);
pcz_quat quat_of_rigid(const pcz_transform *map);

/* Turns -Z to `forward`, and +Y towards `up`. */
pcz_quat quat_looking(pcz_vec3 forward, pcz_vec3 up);

/* As quat_normalize, for one that is known to be finite. */
static inline pcz_quat quat_unit(pcz_quat rotation) {
    return quat_normalize(&rotation) ? rotation : QUAT_IDENTITY;
}

static inline pcz_quat quat_inverse(pcz_quat q) {
    return (pcz_quat){-q.x, -q.y, -q.z, q.w};
}

static inline bool quat_is_identity(pcz_quat q) {
    return fabs(q.x) + fabs(q.y) + fabs(q.z) <= 0;
}

#endif
