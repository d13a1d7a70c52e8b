#include "io/model/keyframes.h"

#include "io/support/space.h"

#define SMALLEST_SCALE 1e-6

/* The last key at or before the time, else the first. */
static uint32_t key_before(const keyframes *keys, double time) {
    uint32_t low = 0;
    for (uint32_t high = keys->count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(keys->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static const float *value_of(const keyframes *keys, size_t key) {
    return keys->values + keyframes_width(keys) * (keys->blend == BLEND_CUBIC ? 3 * key + 1 : key);
}

static void add_weighted(double *sum, const float *value, double weight, uint32_t width) {
    for (uint32_t i = 0; i < width; i++) {
        sum[i] += weight * value[i];
    }
}

/* Turns straight weights into those that follow the shorter arc at a steady speed. */
static void weigh_for_arc(const float *from, const float *to, double weights[2]) {
    double cosine = 0;
    for (uint32_t i = 0; i < 4; i++) {
        cosine += (double)from[i] * to[i];
    }
    const double angle = acos(lesser(fabs(cosine), 1));
    for (uint32_t i = 0; i < 2 && angle > 1e-6; i++) {
        weights[i] = sin(weights[i] * angle) / sin(angle);
    }
    weights[1] *= cosine < 0 ? -1 : 1;
}

void keyframes_sample(const keyframes *keys, double time, double out[4]) {
    const uint32_t key = key_before(keys, time), width = keyframes_width(keys);
    const float *from = value_of(keys, key);
    out[0] = out[1] = out[2] = out[3] = 0;
    if (keys->blend == BLEND_STEP || key + 1 == keys->count || time <= keys->times[key]) {
        add_weighted(out, from, 1, width);
        return;
    }
    const float *to = value_of(keys, key + 1);
    const double length = (double)keys->times[key + 1] - keys->times[key];
    const double t = (time - keys->times[key]) / length;
    double weights[2] = {1 - t, t};
    if (keys->blend == BLEND_CUBIC) {
        weights[1] = t * t * (3 - 2 * t);
        weights[0] = 1 - weights[1];
        add_weighted(out, from + width, length * t * (t - 1) * (t - 1), width);
        add_weighted(out, to - width, length * t * t * (t - 1), width);
    } else if (keys->property == KEYED_ROTATION) {
        weigh_for_arc(from, to, weights);
    }
    add_weighted(out, from, weights[0], width);
    add_weighted(out, to, weights[1], width);
}

static double usable(double factor) {
    return fabs(factor) < SMALLEST_SCALE / 1000 ? SMALLEST_SCALE : factor;
}

pcz_vec3 scale_made_usable(pcz_vec3 scale) {
    return (pcz_vec3){usable(scale.x), usable(scale.y), usable(scale.z)};
}
