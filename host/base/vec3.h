/* Arithmetic on the API's double vectors, which cglm does not have. */
#ifndef PCZ_BASE_VEC3_H
#define PCZ_BASE_VEC3_H

#include <pcz/base.h>

#include <math.h>

/* fmin and fmax would be library calls, for the sake of NaNs that we never have. */
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return lesser(greater(value, low), high);
}

/* Finite, and no larger than the API allows. */
static inline bool is_coordinate(double value) {
    return fabs(value) <= PCZ_MAX_COORDINATE;
}

/* Engines write "no limit" as infinity, as the largest float, or as something near that. */
static inline bool is_endless(double value) {
    return fabs(value) >= PCZ_ENDLESS;
}

static inline pcz_vec3 vec_splat(double value) {
    return (pcz_vec3){value, value, value};
}

static inline double vec_axis(pcz_vec3 v, int64_t axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline pcz_vec3 vec_add(pcz_vec3 a, pcz_vec3 b) {
    return (pcz_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline pcz_vec3 vec_sub(pcz_vec3 a, pcz_vec3 b) {
    return (pcz_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline pcz_vec3 vec_mul(pcz_vec3 a, pcz_vec3 b) {
    return (pcz_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline pcz_vec3 vec_scale(pcz_vec3 v, double factor) {
    return (pcz_vec3){v.x * factor, v.y * factor, v.z * factor};
}

/* from + step * t */
static inline pcz_vec3 vec_along(pcz_vec3 from, pcz_vec3 step, double t) {
    return vec_add(from, vec_scale(step, t));
}

static inline pcz_vec3 vec_lerp(pcz_vec3 a, pcz_vec3 b, double t) {
    return vec_along(a, vec_sub(b, a), t);
}

static inline pcz_vec3 vec_min(pcz_vec3 a, pcz_vec3 b) {
    return (pcz_vec3){lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}

static inline pcz_vec3 vec_max(pcz_vec3 a, pcz_vec3 b) {
    return (pcz_vec3){greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}

static inline pcz_vec3 vec_abs(pcz_vec3 v) {
    return (pcz_vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static inline double vec_dot(pcz_vec3 a, pcz_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline pcz_vec3 vec_cross(pcz_vec3 a, pcz_vec3 b) {
    return (pcz_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec_length2(pcz_vec3 v) {
    return vec_dot(v, v);
}

static inline double vec_length(pcz_vec3 v) {
    return sqrt(vec_dot(v, v));
}

static inline double vec_distance(pcz_vec3 a, pcz_vec3 b) {
    return vec_length(vec_sub(a, b));
}

/* The largest component in magnitude. */
static inline double vec_magnitude(pcz_vec3 v) {
    return greater(greater(fabs(v.x), fabs(v.y)), fabs(v.z));
}

/* Zero for a vector too short to have a direction. */
static inline pcz_vec3 vec_unit(pcz_vec3 v) {
    const double length2 = vec_dot(v, v);
    return length2 > 1e-290 ? vec_scale(v, 1 / sqrt(length2)) : vec_splat(0);
}

/* Some unit vector at right angles to a unit one. */
static inline pcz_vec3 vec_perpendicular(pcz_vec3 v) {
    return vec_unit(vec_cross(v, fabs(v.y) < 0.7 ? (pcz_vec3){0, 1, 0} : (pcz_vec3){0, 0, 1}));
}

static inline bool vec_equal(pcz_vec3 a, pcz_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool vec_is_zero(pcz_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline bool vec_is_valid(pcz_vec3 v) {
    return is_coordinate(v.x) && is_coordinate(v.y) && is_coordinate(v.z);
}

static inline pcz_vec3 vec_of_floats(const float *v) {
    return (pcz_vec3){v[0], v[1], v[2]};
}

/* Twice the triangle's area in length, and facing the side from which it is anticlockwise. */
static inline pcz_vec3 triangle_normal(pcz_vec3 a, pcz_vec3 b, pcz_vec3 c) {
    return vec_cross(vec_sub(b, a), vec_sub(c, a));
}

static inline double plane_distance(const pcz_plane *plane, pcz_vec3 point) {
    return vec_dot(plane->normal, point) + plane->offset;
}

#endif
