/* The kernels in plain C. Each operation here defines what it means for the other files. */
#include "occlusion/kernels.h"

#define KERNELS occlusion_scalar
#define KERNELS_NAME "scalar"
#define KERNEL static
#define INLINE static inline

typedef struct floats {
    float lane[TILE];
} floats;

#define LANE_BY_LANE(name, value)                                                                  \
    INLINE floats name(floats a, floats b) {                                                       \
        for (int i = 0; i < TILE; i++) {                                                           \
            const float x = a.lane[i];                                                             \
            const float y = b.lane[i];                                                             \
            a.lane[i] = (value);                                                                   \
        }                                                                                          \
        return a;                                                                                  \
    }

LANE_BY_LANE(add, x + y)
LANE_BY_LANE(subtract, x - y)
LANE_BY_LANE(multiply, (x * y))
LANE_BY_LANE(divide, x / y)
LANE_BY_LANE(minimum, x < y ? x : y)
LANE_BY_LANE(maximum, x > y ? x : y)

INLINE floats load(const float *from) {
    floats a;
    memcpy(&a, from, sizeof a);
    return a;
}

INLINE void store(float *to, floats a) {
    memcpy(to, &a, sizeof a);
}

INLINE floats splat(float value) {
    return (floats){{value, value, value, value, value, value, value, value}};
}

INLINE floats gather(const float *from, const int32_t at[TILE]) {
    floats a;
    for (int i = 0; i < TILE; i++) {
        a.lane[i] = from[at[i]];
    }
    return a;
}

/* A bit for each lane in which a <= b. */
INLINE uint32_t at_most(floats a, floats b) {
    uint32_t lanes = 0;
    for (int i = 0; i < TILE; i++) {
        lanes |= (uint32_t)(a.lane[i] <= b.lane[i]) << i;
    }
    return lanes;
}

/* `a` where `test` is above zero, else `b`. */
INLINE floats where_positive(floats test, floats a, floats b) {
    for (int i = 0; i < TILE; i++) {
        a.lane[i] = test.lane[i] > 0 ? a.lane[i] : b.lane[i];
    }
    return a;
}

INLINE float least_lane(floats a) {
    float least = a.lane[0];
    for (int i = 1; i < TILE; i++) {
        least = least_float(least, a.lane[i]);
    }
    return least;
}

/* Rounds towards zero. */
INLINE void store_whole(int32_t *to, floats a) {
    for (int i = 0; i < TILE; i++) {
        to[i] = (int32_t)a.lane[i];
    }
}

#include "occlusion/simd/loops.h"
