/* The kernels for AVX2. See scalar.c for what each operation means. */
#include "occlusion/kernels.h"

#ifdef OCCLUSION_HAS_AVX2

#include <immintrin.h>

#define KERNELS occlusion_avx2
#define KERNELS_NAME "avx2"
#define KERNEL static __attribute__((target("avx2")))
#define INLINE KERNEL inline __attribute__((always_inline))

typedef __m256 floats;

#define LANE_BY_LANE(name, instruction)                                                            \
    INLINE floats name(floats a, floats b) {                                                       \
        return instruction(a, b);                                                                  \
    }

LANE_BY_LANE(add, _mm256_add_ps)
LANE_BY_LANE(subtract, _mm256_sub_ps)
LANE_BY_LANE(multiply, _mm256_mul_ps)
LANE_BY_LANE(divide, _mm256_div_ps)
LANE_BY_LANE(minimum, _mm256_min_ps)
LANE_BY_LANE(maximum, _mm256_max_ps)

INLINE floats load(const float *from) {
    return _mm256_loadu_ps(from);
}

INLINE void store(float *to, floats a) {
    _mm256_storeu_ps(to, a);
}

INLINE floats splat(float value) {
    return _mm256_set1_ps(value);
}

/* The instruction for this is slower on many processors. */
INLINE floats gather(const float *from, const int32_t at[TILE]) {
    return (floats){from[at[0]], from[at[1]], from[at[2]], from[at[3]],
                    from[at[4]], from[at[5]], from[at[6]], from[at[7]]};
}

INLINE uint32_t at_most(floats a, floats b) {
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

INLINE floats where_positive(floats test, floats a, floats b) {
    return _mm256_blendv_ps(b, a, _mm256_cmp_ps(test, _mm256_setzero_ps(), _CMP_GT_OQ));
}

INLINE float least_lane(floats a) {
    __m128 half = _mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    half = _mm_min_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_min_ss(half, _mm_movehdup_ps(half)));
}

INLINE void store_whole(int32_t *to, floats a) {
    _mm256_storeu_si256((__m256i *)to, _mm256_cvttps_epi32(a));
}

#include "occlusion/simd/loops.h"

#endif
