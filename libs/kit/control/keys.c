/* Sampling keyframes, and setting what they drive. */
#include "geom/affine.h"
#include "kit/control/controls.h"

/* Where a value of zero would mean a default, or be refused. */
#define NEXT_TO_NOTHING 1e-6

uint32_t keys_width(pcz_keyed property) {
    static const uint8_t widths[] = {3, 4, 3, 3, 1, 1, 4, 3};
    return widths[property];
}

bool keys_are_whole(const pcz_keys *keys) {
    return keys && keys->property <= PCZ_KEYED_AMBIENT &&
           keys->interpolation <= PCZ_INTERPOLATE_CUBIC && keys->count > 0 && keys->times &&
           keys->values && RESERVED_IS_ZERO(keys);
}

/* The last key at or before the time, else the first. */
static uint32_t key_before(const pcz_keys *keys, double time) {
    uint32_t low = 0;
    for (uint32_t high = keys->count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(keys->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static const float *value_of(const pcz_keys *keys, size_t key) {
    return keys->values + keys_width(keys->property) *
                              (keys->interpolation == PCZ_INTERPOLATE_CUBIC ? 3 * key + 1 : key);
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

static void sample(const pcz_keys *keys, uint32_t key, double time, double out[4]) {
    const uint32_t width = keys_width(keys->property);
    const float *from = value_of(keys, key);
    out[0] = out[1] = out[2] = out[3] = 0;
    if (keys->interpolation == PCZ_INTERPOLATE_STEP || key + 1 == keys->count ||
        time <= keys->times[key]) {
        add_weighted(out, from, 1, width);
        return;
    }
    const float *to = value_of(keys, key + 1);
    const double length = (double)keys->times[key + 1] - keys->times[key];
    const double t = (time - keys->times[key]) / length;
    double weights[2] = {1 - t, t};
    if (keys->interpolation == PCZ_INTERPOLATE_CUBIC) {
        weights[1] = t * t * (3 - 2 * t);
        weights[0] = 1 - weights[1];
        add_weighted(out, from + width, length * t * (t - 1) * (t - 1), width);
        add_weighted(out, to - width, length * t * t * (t - 1), width);
    } else if (keys->property == PCZ_KEYED_ROTATION) {
        weigh_for_arc(from, to, weights);
    }
    add_weighted(out, from, weights[0], width);
    add_weighted(out, to, weights[1], width);
}

pcz_status pcz_keys_sample(const pcz_keys *keys, double seconds, double out[4]) {
    TRY(keys_are_whole(keys) && !isnan(seconds) && out ? PCZ_OK : PCZ_ERROR_ARGUMENT);
    const uint32_t key = key_before(keys, seconds);
    double value[4];
    sample(keys, key, seconds, value);
    /* Only the keys that count are checked, so that the cost stays that of the search. */
    const double times = (double)keys->times[key] + keys->times[key + (key + 1 < keys->count)];
    TRY(isfinite(times + value[0] + value[1] + value[2] + value[3]) ? PCZ_OK : PCZ_ERROR_ARGUMENT);
    pcz_quat turn = {value[0], value[1], value[2], value[3]};
    const bool turned = keys->property == PCZ_KEYED_ROTATION && quat_normalize(&turn);
    memcpy(out, turned ? (const void *)&turn : value, sizeof value);
    return PCZ_OK;
}

/* Larger than a setter would make it, so that the node's children stay within range. */
static double as_scale(double factor) {
    return fabs(factor) < PCZ_MIN_SCALE ? NEXT_TO_NOTHING : factor;
}

static pcz_vec3 as_color(pcz_vec3 color) {
    color = vec_max(color, vec_splat(0));
    return vec_is_zero(color) ? vec_splat(NEXT_TO_NOTHING) : color;
}

static pcz_status set_light(pcz_world *world, pcz_light light, pcz_keyed property, pcz_vec3 value) {
    pcz_light_desc desc;
    TRY(pcz_light_get(world, light, &desc));
    value = vec_max(value, vec_splat(0));
    return property == PCZ_KEYED_COLOR ? pcz_light_set_color(world, light, value, desc.strength)
                                       : pcz_light_set_color(world, light, desc.color, value.x);
}

static pcz_status set_air(pcz_world *world, pcz_zone zone, pcz_keyed property, pcz_vec3 color,
                          double density) {
    pcz_zone_desc desc;
    TRY(pcz_zone_get(world, zone, &desc));
    if (property == PCZ_KEYED_AMBIENT) {
        desc.air.ambient = as_color(color);
    } else {
        desc.air.fog_color = vec_max(color, vec_splat(0));
        desc.air.fog_density = greater(density, 0);
    }
    return pcz_zone_set_air(world, zone, &desc.air);
}

pcz_status pcz_keys_apply(const pcz_keys *keys, double seconds, pcz_world *world,
                          const pcz_key_target *target) {
    double v[4];
    TRY(target ? pcz_keys_sample(keys, seconds, v) : PCZ_ERROR_ARGUMENT);
    const pcz_vec3 vector = {v[0], v[1], v[2]};
    switch (keys->property) {
    case PCZ_KEYED_POSITION:
        return pcz_node_set_position(world, target->node, vector);
    case PCZ_KEYED_ROTATION:
        return pcz_node_set_rotation(world, target->node, (pcz_quat){v[0], v[1], v[2], v[3]});
    case PCZ_KEYED_SCALE:
        return pcz_node_set_scale(world, target->node,
                                  (pcz_vec3){as_scale(v[0]), as_scale(v[1]), as_scale(v[2])});
    case PCZ_KEYED_COLOR:
    case PCZ_KEYED_STRENGTH:
        return set_light(world, target->light, keys->property, vector);
    case PCZ_KEYED_OPENNESS:
        return pcz_portal_set_openness(world, target->portal, clamp(v[0], 0, 1));
    default:
        return set_air(world, target->zone, keys->property, vector, v[3]);
    }
}
