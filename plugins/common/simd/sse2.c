/* The kernels for SSE2, a block to two registers. See scalar.c for what each operation means. */
#include "common/kernels.h"

#ifdef ZONE_HAS_SSE2

#include <emmintrin.h>

#define KERNELS zone_kernels_sse2
#define KERNELS_NAME "sse2"
#define KERNEL static
#define INLINE KERNEL inline __attribute__((always_inline))

typedef struct {
    __m128 low, high;
} floats;
typedef floats flags;

INLINE floats load(const float *row) {
    return (floats){_mm_loadu_ps(row), _mm_loadu_ps(row + 4)};
}

INLINE void store(float *row, floats a) {
    _mm_storeu_ps(row, a.low);
    _mm_storeu_ps(row + 4, a.high);
}

INLINE floats splat(float value) {
    return (floats){_mm_set1_ps(value), _mm_set1_ps(value)};
}

INLINE floats add(floats a, floats b) {
    return (floats){_mm_add_ps(a.low, b.low), _mm_add_ps(a.high, b.high)};
}

INLINE floats subtract(floats a, floats b) {
    return (floats){_mm_sub_ps(a.low, b.low), _mm_sub_ps(a.high, b.high)};
}

INLINE floats multiply(floats a, floats b) {
    return (floats){_mm_mul_ps(a.low, b.low), _mm_mul_ps(a.high, b.high)};
}

INLINE floats minimum(floats a, floats b) {
    return (floats){_mm_min_ps(a.low, b.low), _mm_min_ps(a.high, b.high)};
}

INLINE floats maximum(floats a, floats b) {
    return (floats){_mm_max_ps(a.low, b.low), _mm_max_ps(a.high, b.high)};
}

INLINE flags below(floats a, floats b) {
    return (flags){_mm_cmplt_ps(a.low, b.low), _mm_cmplt_ps(a.high, b.high)};
}

INLINE __m128 lacks_four(const uint32_t *words, uint32_t mask) {
    const __m128i shared =
        _mm_and_si128(_mm_loadu_si128((const __m128i *)words), _mm_set1_epi32((int)mask));
    return _mm_castsi128_ps(_mm_cmpeq_epi32(shared, _mm_setzero_si128()));
}

INLINE flags lacks(const uint32_t *words, uint32_t mask) {
    return (flags){lacks_four(words, mask), lacks_four(words + 4, mask)};
}

INLINE floats choose(flags which, floats a, floats b) {
    return (floats){_mm_or_ps(_mm_and_ps(which.low, a.low), _mm_andnot_ps(which.low, b.low)),
                    _mm_or_ps(_mm_and_ps(which.high, a.high), _mm_andnot_ps(which.high, b.high))};
}

INLINE flags either(flags a, flags b) {
    return (flags){_mm_or_ps(a.low, b.low), _mm_or_ps(a.high, b.high)};
}

INLINE uint32_t unflagged(flags a) {
    return (uint32_t)(_mm_movemask_ps(a.low) | _mm_movemask_ps(a.high) << 4) ^ 0xffu;
}

/* SSE2 cannot shuffle by a value known only at run time. */
INLINE uint32_t compress(uint32_t *out, const uint32_t *words, uint32_t lanes) {
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < BLOCK_LANES; lane++) {
        out[count] = words[lane];
        count += lanes >> lane & 1;
    }
    return count;
}

#include "common/simd/search.h"

#endif
