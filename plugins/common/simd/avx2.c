/* The kernels for AVX2, a block to a register. See scalar.c for what each operation means. */
#include "common/kernels.h"

#ifdef ZONE_HAS_AVX2

#include <immintrin.h>

#define KERNELS zone_kernels_avx2
#define KERNELS_NAME "avx2"
#define KERNEL static __attribute__((target("avx2,popcnt")))
#define INLINE KERNEL inline __attribute__((always_inline))

typedef __m256 floats;
typedef __m256 flags;

INLINE floats load(const float *row) {
    return _mm256_loadu_ps(row);
}

INLINE void store(float *row, floats a) {
    _mm256_storeu_ps(row, a);
}

INLINE floats splat(float value) {
    return _mm256_set1_ps(value);
}

INLINE floats add(floats a, floats b) {
    return _mm256_add_ps(a, b);
}

INLINE floats subtract(floats a, floats b) {
    return _mm256_sub_ps(a, b);
}

INLINE floats multiply(floats a, floats b) {
    return _mm256_mul_ps(a, b);
}

INLINE floats minimum(floats a, floats b) {
    return _mm256_min_ps(a, b);
}

INLINE floats maximum(floats a, floats b) {
    return _mm256_max_ps(a, b);
}

INLINE flags below(floats a, floats b) {
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}

INLINE flags lacks(const uint32_t *words, uint32_t mask) {
    const __m256i shared =
        _mm256_and_si256(_mm256_loadu_si256((const __m256i *)words), _mm256_set1_epi32((int)mask));
    return _mm256_castsi256_ps(_mm256_cmpeq_epi32(shared, _mm256_setzero_si256()));
}

INLINE floats choose(flags which, floats a, floats b) {
    return _mm256_blendv_ps(b, a, which);
}

INLINE flags either(flags a, flags b) {
    return _mm256_or_ps(a, b);
}

INLINE uint32_t unflagged(flags a) {
    return (uint32_t)_mm256_movemask_ps(a) ^ 0xffu;
}

/* For each choice of lanes, their numbers, a byte each. */
#define ONES(x) (((x)&1) + ((x) >> 1 & 1) + ((x) >> 2 & 1) + ((x) >> 3 & 1))
#define BEFORE(x, lane) (ONES((x) % (1 << (lane))) + ONES((x) % (1 << (lane)) >> 4))
#define LANE(x, lane) ((uint64_t)((x) >> (lane)&1) * (lane) << 8 * BEFORE(x, lane))
#define LIST_1(x)                                                                                  \
    (LANE(x, 1) | LANE(x, 2) | LANE(x, 3) | LANE(x, 4) | LANE(x, 5) | LANE(x, 6) | LANE(x, 7))
#define LIST_4(x) LIST_1(x), LIST_1((x) + 1), LIST_1((x) + 2), LIST_1((x) + 3)
#define LIST_16(x) LIST_4(x), LIST_4((x) + 4), LIST_4((x) + 8), LIST_4((x) + 12)
#define LIST_64(x) LIST_16(x), LIST_16((x) + 16), LIST_16((x) + 32), LIST_16((x) + 48)
static const uint64_t lane_lists[256] = {LIST_64(0), LIST_64(64), LIST_64(128), LIST_64(192)};

INLINE uint32_t compress(uint32_t *out, const uint32_t *words, uint32_t lanes) {
    const __m256i order =
        _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&lane_lists[lanes]));
    _mm256_storeu_si256((__m256i *)out, _mm256_permutevar8x32_epi32(
                                            _mm256_loadu_si256((const __m256i *)words), order));
    return (uint32_t)__builtin_popcount(lanes);
}

#include "common/simd/search.h"

#endif
