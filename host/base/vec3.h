/* Arithmetic on the API's double vectors, which cglm does not have. */
#ifndef PCZ_BASE_VEC3_H
#define PCZ_BASE_VEC3_H

#include <pcz/base.h>

#include <math.h>

static inline pcz_vec3 vec3_add(pcz_vec3 a, pcz_vec3 b) {
    return (pcz_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline pcz_vec3 vec3_sub(pcz_vec3 a, pcz_vec3 b) {
    return (pcz_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline pcz_vec3 vec3_scale(pcz_vec3 a, double factor) {
    return (pcz_vec3){a.x * factor, a.y * factor, a.z * factor};
}

/* a + b * factor */
static inline pcz_vec3 vec3_add_scaled(pcz_vec3 a, pcz_vec3 b, double factor) {
    return vec3_add(a, vec3_scale(b, factor));
}

static inline double vec3_dot(pcz_vec3 a, pcz_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline pcz_vec3 vec3_cross(pcz_vec3 a, pcz_vec3 b) {
    return (pcz_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(pcz_vec3 a) {
    return sqrt(vec3_dot(a, a));
}

/* Zero stays zero. */
static inline pcz_vec3 vec3_unit(pcz_vec3 a) {
    const double length = vec3_length(a);
    return length > 0 ? vec3_scale(a, 1 / length) : a;
}

static inline pcz_vec3 vec3_min(pcz_vec3 a, pcz_vec3 b) {
    return (pcz_vec3){fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)};
}

static inline pcz_vec3 vec3_max(pcz_vec3 a, pcz_vec3 b) {
    return (pcz_vec3){fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)};
}

static inline pcz_vec3 transform_direction(const pcz_transform *map, pcz_vec3 a) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(map->x, a.x), map->y, a.y), map->z, a.z);
}

static inline pcz_vec3 transform_point(const pcz_transform *map, pcz_vec3 a) {
    return vec3_add(transform_direction(map, a), map->origin);
}

#endif
