/* Three floats and a spare in one register. Built lane by lane, cglm's vec4 would go through memory
 * and stall, so this is the compiler's own vector, which has + - * as well. */
#ifndef PCZ_GEOM_FLOAT4_H
#define PCZ_GEOM_FLOAT4_H

#include <pcz/base.h>

#include <cglm/vec4.h>

typedef float float4 __attribute__((vector_size(16)));

static inline float4 float4_of_vec(pcz_vec3 v) {
    return (float4){(float)v.x, (float)v.y, (float)v.z, 0};
}

static inline float4 float4_of_three(const float v[3]) {
    return (float4){v[0], v[1], v[2], 0};
}

static inline float4 float4_of_four(const float v[4]) {
    return (float4){v[0], v[1], v[2], v[3]};
}

static inline float4 float4_min(float4 a, float4 b) {
    glm_vec4_minv((float *)&a, (float *)&b, (float *)&a);
    return a;
}

static inline float4 float4_max(float4 a, float4 b) {
    glm_vec4_maxv((float *)&a, (float *)&b, (float *)&a);
    return a;
}

static inline float4 float4_abs(float4 a) {
    glm_vec4_abs((float *)&a, (float *)&a);
    return a;
}

static inline float float4_sum(float4 a) {
    return glm_vec4_hadd((float *)&a);
}

static inline bool float4_all_at_most(float4 a, float4 b) {
    typedef int64_t halves __attribute__((vector_size(16)));
    const halves over = (halves)(a > b);
    return !(over[0] | over[1]);
}

/* The least of the three. */
static inline float float4_least(float4 a) {
    return glm_min(glm_min(a[0], a[1]), a[2]);
}

#endif
