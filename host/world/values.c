#include "world/values.h"

static double nonzero(double factor) {
    return fabs(factor) < PCZ_MIN_SCALE ? (factor < 0 ? -PCZ_MIN_SCALE : PCZ_MIN_SCALE) : factor;
}

pcz_status node_check_scale(pcz_vec3 *scale, pcz_error *error) {
    if (!vec_is_valid(*scale) || vec_magnitude(*scale) > PCZ_MAX_SCALE) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the scale (%g, %g, %g) has a part that is NaN, or beyond %g in size", scale->x,
                    scale->y, scale->z, PCZ_MAX_SCALE);
    }
    *scale = (pcz_vec3){nonzero(scale->x), nonzero(scale->y), nonzero(scale->z)};
    return PCZ_OK;
}

static bool is_bound(pcz_vec3 v) {
    return (is_coordinate(v.x) || is_endless(v.x)) && (is_coordinate(v.y) || is_endless(v.y)) &&
           (is_coordinate(v.z) || is_endless(v.z));
}

pcz_status node_check_bounds(const pcz_box *bounds, pcz_index_box *out, pcz_error *error) {
    const pcz_vec3 size = vec_add(vec_abs(bounds->min), vec_abs(bounds->max));
    if (size.x + size.y + size.z <= PCZ_MAX_COORDINATE && size.x > 0 && !box_is_empty(bounds)) {
        *out = finite_box_to_floats(bounds);
        return PCZ_OK;
    }
    if (!is_bound(bounds->min) || !is_bound(bounds->max)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the bounds have a NaN, or a number beyond 1e15 that is not endless");
    }
    const bool none =
        box_is_empty(bounds) || (vec_is_zero(bounds->min) && vec_is_zero(bounds->max));
    *out = none ? NO_BOUNDS : box_to_floats(bounds);
    return PCZ_OK;
}

pcz_status node_check_flags(uint32_t flags, pcz_error *error) {
    const uint32_t unknown = flags & ~(uint32_t)NODE_KNOWN_FLAGS;
    return unknown ? FAIL(error, PCZ_ERROR_ARGUMENT, "0x%x is not a node flag", unknown) : PCZ_OK;
}

pcz_status channels_check(pcz_channels channels, pcz_error *error) {
    const uint32_t unknown =
        channels & ~(uint32_t)(PCZ_CHANNEL_SIGHT | PCZ_CHANNEL_LIGHT | PCZ_CHANNEL_MOVEMENT |
                               PCZ_CHANNEL_QUERIES | PCZ_CHANNEL_SOUND);
    return unknown ? FAIL(error, PCZ_ERROR_ARGUMENT, "0x%x is not a channel", unknown) : PCZ_OK;
}
