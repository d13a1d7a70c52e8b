/* The kernels for NEON, a block to two registers. See scalar.c for what each operation means. */
#include "common/kernels.h"

#ifdef ZONE_HAS_NEON

#include <arm_neon.h>

#define KERNELS zone_kernels_neon
#define KERNELS_NAME "neon"
#define KERNEL static
#define INLINE KERNEL inline __attribute__((always_inline))

typedef struct {
    float32x4_t low, high;
} floats;
typedef struct {
    uint32x4_t low, high;
} flags;

INLINE floats load(const float *row) {
    return (floats){vld1q_f32(row), vld1q_f32(row + 4)};
}

INLINE void store(float *row, floats a) {
    vst1q_f32(row, a.low);
    vst1q_f32(row + 4, a.high);
}

INLINE floats splat(float value) {
    return (floats){vdupq_n_f32(value), vdupq_n_f32(value)};
}

INLINE floats add(floats a, floats b) {
    return (floats){vaddq_f32(a.low, b.low), vaddq_f32(a.high, b.high)};
}

INLINE floats subtract(floats a, floats b) {
    return (floats){vsubq_f32(a.low, b.low), vsubq_f32(a.high, b.high)};
}

INLINE floats multiply(floats a, floats b) {
    return (floats){vmulq_f32(a.low, b.low), vmulq_f32(a.high, b.high)};
}

INLINE floats minimum(floats a, floats b) {
    return (floats){vminq_f32(a.low, b.low), vminq_f32(a.high, b.high)};
}

INLINE floats maximum(floats a, floats b) {
    return (floats){vmaxq_f32(a.low, b.low), vmaxq_f32(a.high, b.high)};
}

INLINE flags below(floats a, floats b) {
    return (flags){vcltq_f32(a.low, b.low), vcltq_f32(a.high, b.high)};
}

INLINE flags lacks(const uint32_t *words, uint32_t mask) {
    const uint32x4_t wanted = vdupq_n_u32(mask);
    return (flags){vceqzq_u32(vandq_u32(vld1q_u32(words), wanted)),
                   vceqzq_u32(vandq_u32(vld1q_u32(words + 4), wanted))};
}

INLINE floats choose(flags which, floats a, floats b) {
    return (floats){vbslq_f32(which.low, a.low, b.low), vbslq_f32(which.high, a.high, b.high)};
}

INLINE flags either(flags a, flags b) {
    return (flags){vorrq_u32(a.low, b.low), vorrq_u32(a.high, b.high)};
}

INLINE uint32_t unflagged(flags a) {
    static const uint16_t bits[BLOCK_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    const uint16x8_t narrow = vcombine_u16(vmovn_u32(a.low), vmovn_u32(a.high));
    return vaddvq_u16(vbicq_u16(vld1q_u16(bits), narrow));
}

/* For each choice among four words, the byte shuffle that brings the chosen ones to the front. */
#define W0 0, 1, 2, 3
#define W1 4, 5, 6, 7
#define W2 8, 9, 10, 11
#define W3 12, 13, 14, 15

static const _Alignas(16) uint8_t shuffles[16][16] = {
    {0},  {W0},     {W1},     {W0, W1},     {W2},     {W0, W2},     {W1, W2},     {W0, W1, W2},
    {W3}, {W0, W3}, {W1, W3}, {W0, W1, W3}, {W2, W3}, {W0, W2, W3}, {W1, W2, W3}, {W0, W1, W2, W3},
};

INLINE uint32_t compress_four(uint32_t *out, const uint32_t *words, uint32_t lanes) {
    const uint8x16_t bytes = vreinterpretq_u8_u32(vld1q_u32(words));
    vst1q_u32(out, vreinterpretq_u32_u8(vqtbl1q_u8(bytes, vld1q_u8(shuffles[lanes]))));
    return (uint32_t)__builtin_popcount(lanes);
}

INLINE uint32_t compress(uint32_t *out, const uint32_t *words, uint32_t lanes) {
    const uint32_t count = compress_four(out, words, lanes & 15);
    return count + compress_four(out + count, words + 4, lanes >> 4);
}

#include "common/simd/search.h"

#endif
