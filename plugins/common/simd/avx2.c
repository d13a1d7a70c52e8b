/* The kernels for AVX2, a block to a register. See scalar.c for what each operation means. */
#include "common/kernels.h"

#ifdef ZONE_HAS_AVX2

#include "common/simd/shuffles.h"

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

INLINE flags either(flags a, flags b) {
    return _mm256_or_ps(a, b);
}

INLINE uint32_t unflagged(flags a) {
    return (uint32_t)_mm256_movemask_ps(a) ^ 0xffu;
}

INLINE uint32_t compress_four(uint32_t *out, const uint32_t *words, uint32_t lanes) {
    const __m128i shuffle = _mm_load_si128((const __m128i *)shuffles[lanes]);
    _mm_storeu_si128((__m128i *)out,
                     _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)words), shuffle));
    return (uint32_t)__builtin_popcount(lanes);
}

INLINE uint32_t compress(uint32_t *out, const uint32_t *words, uint32_t lanes) {
    const uint32_t count = compress_four(out, words, lanes & 15);
    return count + compress_four(out + count, words + 4, lanes >> 4);
}

#include "common/simd/search.h"

#endif
