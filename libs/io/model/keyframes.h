/* The keys of a node's animated position, rotation or scale. */
#ifndef PCZ_IO_MODEL_KEYFRAMES_H
#define PCZ_IO_MODEL_KEYFRAMES_H

#include "io/support/arena.h"

#include <math.h>
#include <pcz/kit/control.h>

static inline uint32_t keyframes_width(const pcz_keys *keys) {
    return keys->property == PCZ_KEYED_ROTATION ? 4 : 3;
}

static inline uint32_t keyframes_value_count(const pcz_keys *keys) {
    return keys->interpolation == PCZ_INTERPOLATE_CUBIC ? 3 * keys->count : keys->count;
}

/* Replaces the arrays with copies in `memory`. False if memory ran out. */
static inline bool keyframes_copy(arena *memory, pcz_keys *keys) {
    const size_t value_count = (size_t)keyframes_value_count(keys) * keyframes_width(keys);
    keys->times = ARENA_COPY(memory, keys->times, keys->count);
    keys->values = ARENA_COPY(memory, keys->values, value_count);
    return keys->times && keys->values;
}

/* glTF lets a scale be zero, to flatten or hide a thing; a world does not. */
static inline double scale_factor_made_usable(double factor) {
    return fabs(factor) < PCZ_MIN_SCALE ? 1e-6 : factor;
}

static inline pcz_vec3 scale_made_usable(pcz_vec3 scale) {
    return (pcz_vec3){scale_factor_made_usable(scale.x), scale_factor_made_usable(scale.y),
                      scale_factor_made_usable(scale.z)};
}

#endif
