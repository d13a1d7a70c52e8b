/* One animated property of a node, as glTF defines it. */
#ifndef PCZ_IO_MODEL_KEYFRAMES_H
#define PCZ_IO_MODEL_KEYFRAMES_H

#include <pcz/base.h>

typedef enum keyed { KEYED_POSITION, KEYED_ROTATION, KEYED_SCALE } keyed;
typedef enum blend { BLEND_LINEAR, BLEND_STEP, BLEND_CUBIC } blend;

typedef struct keyframes {
    keyed property;
    blend blend;
    uint32_t count; /* above zero */
    const float *times;
    const float *values; /* cubic keys each have a tangent in, a value and a tangent out */
} keyframes;

static inline uint32_t keyframes_width(const keyframes *keys) {
    return keys->property == KEYED_ROTATION ? 4 : 3;
}

static inline uint32_t keyframes_value_count(const keyframes *keys) {
    return keys->blend == BLEND_CUBIC ? 3 * keys->count : keys->count;
}

void keyframes_sample(const keyframes *keys, double time, double out[4]);

/* glTF lets a scale be zero, to flatten or hide a thing; a world does not. */
pcz_vec3 scale_made_usable(pcz_vec3 scale);

#endif
