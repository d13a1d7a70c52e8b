/* The kernels for NEON. See scalar.c for what each operation means. */
#include "occlusion/kernels.h"

#include <arm_neon.h>

#define KERNELS occlusion_neon
#define KERNELS_NAME "neon"

typedef float32x4_t half;

#define HALF_ADD vaddq_f32
#define HALF_SUBTRACT vsubq_f32
#define HALF_MULTIPLY vmulq_f32
#define HALF_DIVIDE vdivq_f32
#define HALF_MINIMUM vminnmq_f32
#define HALF_MAXIMUM vmaxnmq_f32
#define HALF_LOAD vld1q_f32
#define HALF_STORE vst1q_f32
#define HALF_SPLAT vdupq_n_f32

static inline uint32_t half_at_most(half a, half b) {
    return vaddvq_u32(vandq_u32(vcleq_f32(a, b), (uint32x4_t){1, 2, 4, 8}));
}

static inline half half_where_positive(half test, half a, half b) {
    return vbslq_f32(vcgtzq_f32(test), a, b);
}

static inline float half_least_lane(half a) {
    return vminvq_f32(a);
}

static inline void half_store_whole(int32_t *to, half a) {
    vst1q_s32(to, vcvtq_s32_f32(a));
}

#include "occlusion/simd/pairs.h"
