/* Eight lanes as two registers, for instruction sets that have four. The including file defines
 * `half`, and the operations on it. */

#define KERNEL static
#define INLINE static inline __attribute__((always_inline))

typedef struct floats {
    half low, high;
} floats;

#define LANE_BY_LANE(name, instruction)                                                            \
    INLINE floats name(floats a, floats b) {                                                       \
        return (floats){instruction(a.low, b.low), instruction(a.high, b.high)};                   \
    }

LANE_BY_LANE(add, HALF_ADD)
LANE_BY_LANE(subtract, HALF_SUBTRACT)
LANE_BY_LANE(multiply, HALF_MULTIPLY)
LANE_BY_LANE(divide, HALF_DIVIDE)
LANE_BY_LANE(minimum, HALF_MINIMUM)
LANE_BY_LANE(maximum, HALF_MAXIMUM)

INLINE floats load(const float *from) {
    return (floats){HALF_LOAD(from), HALF_LOAD(from + 4)};
}

INLINE void store(float *to, floats a) {
    HALF_STORE(to, a.low);
    HALF_STORE(to + 4, a.high);
}

INLINE floats splat(float value) {
    return (floats){HALF_SPLAT(value), HALF_SPLAT(value)};
}

INLINE floats gather(const float *from, const int32_t at[TILE]) {
    return (floats){{from[at[0]], from[at[1]], from[at[2]], from[at[3]]},
                    {from[at[4]], from[at[5]], from[at[6]], from[at[7]]}};
}

INLINE uint32_t at_most(floats a, floats b) {
    return half_at_most(a.low, b.low) | half_at_most(a.high, b.high) << 4;
}

INLINE floats where_positive(floats test, floats a, floats b) {
    return (floats){half_where_positive(test.low, a.low, b.low),
                    half_where_positive(test.high, a.high, b.high)};
}

INLINE float least_lane(floats a) {
    return half_least_lane(HALF_MINIMUM(a.low, a.high));
}

INLINE void store_whole(int32_t *to, floats a) {
    half_store_whole(to, a.low);
    half_store_whole(to + 4, a.high);
}

#include "occlusion/simd/loops.h"
