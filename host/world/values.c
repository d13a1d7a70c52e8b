/* Checks on what callers give for a node. */
#include "world/edit.h"

pcz_status node_check_position(pcz_vec3 position, const char *what, pcz_error *error) {
    return vec_is_valid(position)
               ? PCZ_OK
               : FAIL(error, PCZ_ERROR_ARGUMENT, "the %s (%g, %g, %g) " NOT_A_COORDINATE, what,
                      position.x, position.y, position.z);
}

pcz_status node_check_rotation(pcz_quat *rotation, pcz_error *error) {
    return quat_normalize(rotation)
               ? PCZ_OK
               : FAIL(error, PCZ_ERROR_ARGUMENT, "the rotation (%g, %g, %g, %g) " NOT_A_ROTATION,
                      rotation->x, rotation->y, rotation->z, rotation->w);
}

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
    if (!is_bound(bounds->min) || !is_bound(bounds->max)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the bounds have a NaN, or a number beyond 1e15 that is not endless");
    }
    const bool none =
        box_is_empty(bounds) || (vec_is_zero(bounds->min) && vec_is_zero(bounds->max));
    *out = none ? (pcz_index_box){{1, 1, 1}, {-1, -1, -1}} : box_to_floats(bounds);
    return PCZ_OK;
}

pcz_status node_check_flags(uint32_t flags, pcz_error *error) {
    const uint32_t unknown = flags & ~(uint32_t)NODE_KNOWN_FLAGS;
    return unknown ? FAIL(error, PCZ_ERROR_ARGUMENT, "0x%x is not a node flag", unknown) : PCZ_OK;
}
