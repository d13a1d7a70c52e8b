/* Vector arithmetic for tests, kept apart from the library's so that they share no mistake. */
#ifndef TESTS_SUPPORT_VEC_H
#define TESTS_SUPPORT_VEC_H

#include <math.h>
#include <pcz/base.h>

#define TEST_PI 3.14159265358979323846
#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

static inline double degrees(double angle) {
    return angle * TEST_PI / 180;
}

static inline pcz_vec3 v3(double x, double y, double z) {
    return (pcz_vec3){x, y, z};
}

static inline pcz_vec3 v3_add(pcz_vec3 a, pcz_vec3 b) {
    return v3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline pcz_vec3 v3_sub(pcz_vec3 a, pcz_vec3 b) {
    return v3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline pcz_vec3 v3_mul(pcz_vec3 a, pcz_vec3 b) {
    return v3(a.x * b.x, a.y * b.y, a.z * b.z);
}

static inline pcz_vec3 v3_scale(pcz_vec3 a, double factor) {
    return v3(a.x * factor, a.y * factor, a.z * factor);
}

static inline pcz_vec3 v3_step(pcz_vec3 from, pcz_vec3 direction, double distance) {
    return v3_add(from, v3_scale(direction, distance));
}

static inline pcz_vec3 v3_mix(pcz_vec3 from, pcz_vec3 to, double fraction) {
    return v3_step(from, v3_sub(to, from), fraction);
}

static inline double v3_dot(pcz_vec3 a, pcz_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline pcz_vec3 v3_cross(pcz_vec3 a, pcz_vec3 b) {
    return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double v3_length(pcz_vec3 a) {
    return sqrt(v3_dot(a, a));
}

static inline double v3_distance(pcz_vec3 a, pcz_vec3 b) {
    return v3_length(v3_sub(a, b));
}

static inline pcz_vec3 v3_unit(pcz_vec3 a) {
    return v3_scale(a, 1 / v3_length(a));
}

static inline double v3_get(pcz_vec3 a, uint32_t axis) {
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

static inline pcz_vec3 v3_axis(uint32_t axis) {
    return v3(axis == 0, axis == 1, axis == 2);
}

static inline pcz_quat turn_about(pcz_vec3 axis, double angle) {
    const pcz_vec3 part = v3_scale(v3_unit(axis), sin(angle / 2));
    return (pcz_quat){part.x, part.y, part.z, cos(angle / 2)};
}

/* Takes a unit quaternion. As in the API, all zero means no rotation. */
static inline pcz_vec3 v3_turn(pcz_quat turn, pcz_vec3 a) {
    const pcz_vec3 axis = v3(turn.x, turn.y, turn.z);
    const pcz_vec3 twice = v3_scale(v3_cross(axis, a), 2);
    return v3_add(v3_step(a, twice, turn.w), v3_cross(axis, twice));
}

static inline pcz_box box_round(pcz_vec3 center, pcz_vec3 half_size) {
    return (pcz_box){v3_sub(center, half_size), v3_add(center, half_size)};
}

static inline pcz_box cube_of(double half_size) {
    return box_round(v3(0, 0, 0), v3(half_size, half_size, half_size));
}

#endif
