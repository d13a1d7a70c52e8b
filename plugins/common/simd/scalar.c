/* The kernels in plain C, for any processor. This file also says what each operation means. */
#include "common/kernels.h"

#include <string.h>

#define KERNELS zone_kernels_scalar
#define KERNELS_NAME "scalar"
#define KERNEL static
#define INLINE static inline

#define EACH_LANE for (uint32_t lane = 0; lane < BLOCK_LANES; lane++)

/* A number, and a truth, for each lane. */
typedef struct {
    float at[BLOCK_LANES];
} floats;
typedef uint32_t flags;

INLINE floats load(const float *row) {
    floats result;
    memcpy(result.at, row, sizeof result.at);
    return result;
}

INLINE void store(float *row, floats a) {
    memcpy(row, a.at, sizeof a.at);
}

INLINE floats splat(float value) {
    return (floats){{value, value, value, value, value, value, value, value}};
}

INLINE floats add(floats a, floats b) {
    EACH_LANE {
        a.at[lane] += b.at[lane];
    }
    return a;
}

INLINE floats subtract(floats a, floats b) {
    EACH_LANE {
        a.at[lane] -= b.at[lane];
    }
    return a;
}

INLINE floats multiply(floats a, floats b) {
    EACH_LANE {
        a.at[lane] *= b.at[lane];
    }
    return a;
}

INLINE floats minimum(floats a, floats b) {
    EACH_LANE {
        a.at[lane] = lesser(a.at[lane], b.at[lane]);
    }
    return a;
}

INLINE floats maximum(floats a, floats b) {
    EACH_LANE {
        a.at[lane] = greater(a.at[lane], b.at[lane]);
    }
    return a;
}

INLINE flags below(floats a, floats b) {
    flags result = 0;
    EACH_LANE {
        result |= (flags)(a.at[lane] < b.at[lane]) << lane;
    }
    return result;
}

/* The lanes whose word shares no bit with `mask`. */
INLINE flags lacks(const uint32_t *words, uint32_t mask) {
    flags result = 0;
    EACH_LANE {
        result |= (flags)((words[lane] & mask) == 0) << lane;
    }
    return result;
}

/* From `a` where the lane is true, else from `b`. */
INLINE floats choose(flags which, floats a, floats b) {
    EACH_LANE {
        a.at[lane] = which >> lane & 1 ? a.at[lane] : b.at[lane];
    }
    return a;
}

INLINE flags either(flags a, flags b) {
    return a | b;
}

/* A bit for each lane that is false. */
INLINE uint32_t unflagged(flags a) {
    return a ^ 0xffu;
}

/* Writes the words of the chosen lanes and returns how many. It may scribble on all eight. */
INLINE uint32_t compress(uint32_t *out, const uint32_t *words, uint32_t lanes) {
    uint32_t count = 0;
    EACH_LANE {
        out[count] = words[lane];
        count += lanes >> lane & 1;
    }
    return count;
}

#include "common/simd/search.h"
