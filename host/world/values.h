/* Checks on what callers give. Some also fill in defaults. */
#ifndef PCZ_WORLD_VALUES_H
#define PCZ_WORLD_VALUES_H

#include "world/handle.h"

#define NO_BOUNDS ((pcz_index_box){{1, 1, 1}, {-1, -1, -1}})

__attribute__((always_inline)) static inline pcz_status
node_check_position(pcz_vec3 position, const char *what, pcz_error *error) {
    return vec_is_valid(position)
               ? PCZ_OK
               : FAIL(error, PCZ_ERROR_ARGUMENT, "the %s (%g, %g, %g) " NOT_A_COORDINATE, what,
                      position.x, position.y, position.z);
}

__attribute__((always_inline)) static inline pcz_status node_check_rotation(pcz_quat *rotation,
                                                                            pcz_error *error) {
    return quat_normalize(rotation)
               ? PCZ_OK
               : FAIL(error, PCZ_ERROR_ARGUMENT, "the rotation (%g, %g, %g, %g) " NOT_A_ROTATION,
                      rotation->x, rotation->y, rotation->z, rotation->w);
}

pcz_status node_check_scale(pcz_vec3 *scale, pcz_error *error);
pcz_status node_check_bounds(const pcz_box *bounds, pcz_index_box *out, pcz_error *error);
pcz_status node_check_flags(uint32_t flags, pcz_error *error);
pcz_status channels_check(pcz_channels channels, pcz_error *error);

#endif
