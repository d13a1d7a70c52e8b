/* The kernels for SSE2. See scalar.c for what each operation means. */
#include "occlusion/kernels.h"

#include <emmintrin.h>

#define KERNELS occlusion_sse2
#define KERNELS_NAME "sse2"

typedef __m128 half;

#define HALF_ADD _mm_add_ps
#define HALF_SUBTRACT _mm_sub_ps
#define HALF_MULTIPLY _mm_mul_ps
#define HALF_DIVIDE _mm_div_ps
#define HALF_MINIMUM _mm_min_ps
#define HALF_MAXIMUM _mm_max_ps
#define HALF_LOAD _mm_loadu_ps
#define HALF_STORE _mm_storeu_ps
#define HALF_SPLAT _mm_set1_ps

static inline uint32_t half_at_most(half a, half b) {
    return (uint32_t)_mm_movemask_ps(_mm_cmple_ps(a, b));
}

static inline half half_where_positive(half test, half a, half b) {
    const half chosen = _mm_cmpgt_ps(test, _mm_setzero_ps());
    return _mm_or_ps(_mm_and_ps(chosen, a), _mm_andnot_ps(chosen, b));
}

static inline float half_least_lane(half a) {
    a = _mm_min_ps(a, _mm_movehl_ps(a, a));
    return _mm_cvtss_f32(_mm_min_ss(a, _mm_shuffle_ps(a, a, 1)));
}

static inline void half_store_whole(int32_t *to, half a) {
    _mm_storeu_si128((__m128i *)to, _mm_cvttps_epi32(a));
}

#include "occlusion/simd/pairs.h"
