#include "io/support/space.h"

bool box_clip_ray(pcz_box box, pcz_vec3 origin, pcz_vec3 direction, double *from, double *to) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double low = vec_axis(box.min, axis) - vec_axis(origin, axis);
        const double high = vec_axis(box.max, axis) - vec_axis(origin, axis);
        const double speed = vec_axis(direction, axis);
        if (speed != 0) {
            *from = greater(*from, (speed > 0 ? low : high) / speed);
            *to = lesser(*to, (speed > 0 ? high : low) / speed);
        } else if (low > 0 || high < 0) {
            return false;
        }
    }
    return *from <= *to;
}

pcz_quat quat_product(pcz_quat second, pcz_quat first) {
    const pcz_quat a = second, b = first;
    return (pcz_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                      a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                      a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

pcz_quat quat_unit(pcz_quat q) {
    const double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    if (length == 0) {
        return (pcz_quat){.w = 1};
    }
    return (pcz_quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

pcz_transform transform_make(pcz_vec3 position, pcz_quat rotation, pcz_vec3 scale) {
    const pcz_quat q = quat_unit(rotation);
    const double xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z;
    const double xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z;
    const double wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    return (pcz_transform){
        vec_scale((pcz_vec3){1 - 2 * (yy + zz), 2 * (xy + wz), 2 * (xz - wy)}, scale.x),
        vec_scale((pcz_vec3){2 * (xy - wz), 1 - 2 * (xx + zz), 2 * (yz + wx)}, scale.y),
        vec_scale((pcz_vec3){2 * (xz + wy), 2 * (yz - wx), 1 - 2 * (xx + yy)}, scale.z), position};
}

/* Starts from the largest component, so that nothing small is divided by. */
static pcz_quat quat_of_axes(pcz_vec3 x, pcz_vec3 y, pcz_vec3 z) {
    if (x.x + y.y + z.z > 0) {
        return quat_unit((pcz_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
    }
    if (x.x >= y.y && x.x >= z.z) {
        return quat_unit((pcz_quat){1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y});
    }
    if (y.y >= z.z) {
        return quat_unit((pcz_quat){x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z});
    }
    return quat_unit((pcz_quat){z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x});
}

bool transform_split(const pcz_transform *t, pcz_quat *rotation, pcz_vec3 *scale) {
    const double sign = transform_determinant(t) < 0 ? -1 : 1;
    *scale = (pcz_vec3){sign * vec_length(t->x), vec_length(t->y), vec_length(t->z)};
    pcz_vec3 axes[3] = {vec_scale(vec_unit(t->x), sign), vec_unit(t->y), vec_unit(t->z)};
    double shear = 0;
    for (uint32_t i = 0; i < 3; i++) {
        if (vec_is_zero(axes[i])) {
            axes[i] = vec_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
        }
        shear = greater(shear, fabs(vec_dot(axes[i], axes[(i + 1) % 3])));
    }
    *rotation = quat_of_axes(axes[0], axes[1], axes[2]);
    return shear < 1e-3;
}

pcz_transform transform_product(const pcz_transform *second, const pcz_transform *first) {
    return (pcz_transform){
        transform_direction(second, first->x), transform_direction(second, first->y),
        transform_direction(second, first->z), transform_point(second, first->origin)};
}

pcz_transform transform_inverse(const pcz_transform *t) {
    const double by = 1 / transform_determinant(t);
    const pcz_vec3 a = vec_scale(vec_cross(t->y, t->z), by);
    const pcz_vec3 b = vec_scale(vec_cross(t->z, t->x), by);
    const pcz_vec3 c = vec_scale(vec_cross(t->x, t->y), by);
    pcz_transform inverse = {.x = {a.x, b.x, c.x}, .y = {a.y, b.y, c.y}, .z = {a.z, b.z, c.z}};
    inverse.origin = vec_scale(transform_direction(&inverse, t->origin), -1);
    return inverse;
}

pcz_box transform_box(const pcz_transform *t, pcz_box box) {
    const pcz_vec3 half_size = {box_reach(box, (pcz_vec3){t->x.x, t->y.x, t->z.x}),
                                box_reach(box, (pcz_vec3){t->x.y, t->y.y, t->z.y}),
                                box_reach(box, (pcz_vec3){t->x.z, t->y.z, t->z.z})};
    return box_around(transform_point(t, box_center(&box)), half_size);
}

pcz_plane transform_plane_back(const pcz_transform *t, pcz_plane plane) {
    const pcz_vec3 n = plane.normal;
    const pcz_vec3 normal = {vec_dot(n, t->x), vec_dot(n, t->y), vec_dot(n, t->z)};
    return (pcz_plane){vec_unit(normal), plane_distance(&plane, t->origin) / vec_length(normal)};
}

pcz_quat quat_looking(pcz_vec3 forward, pcz_vec3 up) {
    const pcz_vec3 back = vec_unit(vec_scale(forward, -1));
    const pcz_vec3 side = vec_cross(up, back);
    const pcz_vec3 right =
        vec_length(side) > 1e-6 ? vec_unit(side) : vec_perpendicular(vec_unit(forward));
    return quat_of_axes(right, vec_cross(back, right), back);
}

void corners_reverse(pcz_vec3 *corners, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        const pcz_vec3 kept = corners[i];
        corners[i] = corners[count - 1 - i];
        corners[count - 1 - i] = kept;
    }
}
