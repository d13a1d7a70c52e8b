#include "geom/affine.h"

pcz_transform affine_unflipped(const pcz_transform *map, pcz_vec3 scale) {
    return (pcz_transform){vec_scale(map->x, copysign(1, scale.x)),
                           vec_scale(map->y, copysign(1, scale.y)),
                           vec_scale(map->z, copysign(1, scale.z)), map->origin};
}

void affine_split(const pcz_transform *map, pcz_vec3 *position, pcz_quat *rotation,
                  pcz_vec3 *scale) {
    const pcz_transform rigid = affine_rigid_part(map);
    *position = map->origin;
    *rotation = quat_of_rigid(&rigid);
    *scale =
        (pcz_vec3){vec_dot(rigid.x, map->x), vec_dot(rigid.y, map->y), vec_dot(rigid.z, map->z)};
}

pcz_transform affine_compose(const pcz_transform *outer, const pcz_transform *inner) {
    return (pcz_transform){affine_vector(outer, inner->x), affine_vector(outer, inner->y),
                           affine_vector(outer, inner->z), affine_point(outer, inner->origin)};
}

pcz_transform affine_inverse(const pcz_transform *map) {
    const double scale = 1 / affine_determinant(map);
    const pcz_vec3 a = vec_scale(vec_cross(map->y, map->z), scale);
    const pcz_vec3 b = vec_scale(vec_cross(map->z, map->x), scale);
    const pcz_vec3 c = vec_scale(vec_cross(map->x, map->y), scale);
    pcz_transform inverse = {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {0, 0, 0}};
    inverse.origin = vec_scale(affine_vector(&inverse, map->origin), -1);
    return inverse;
}

pcz_transform affine_rigid_part(const pcz_transform *map) {
    const pcz_vec3 x = vec_unit(map->x);
    const pcz_vec3 z = vec_unit(vec_cross(x, map->y));
    return (pcz_transform){x, vec_cross(z, x), z, map->origin};
}

pcz_transform rigid_undo_after(const pcz_transform *outer, const pcz_transform *inner) {
    return (pcz_transform){affine_transposed(outer, inner->x), affine_transposed(outer, inner->y),
                           affine_transposed(outer, inner->z), rigid_undo(outer, inner->origin)};
}

bool affine_is_usable(const pcz_transform *map) {
    if (!vec_is_valid(map->x) || !vec_is_valid(map->y) || !vec_is_valid(map->z) ||
        !vec_is_valid(map->origin)) {
        return false;
    }
    const double x = vec_magnitude(map->x), y = vec_magnitude(map->y), z = vec_magnitude(map->z);
    return lesser(lesser(x, y), z) > 1e-30 && fabs(affine_determinant(map)) > 1e-14 * x * y * z;
}

static bool axis_parts(pcz_vec3 axis, const pcz_transform *map, const pcz_box *from_center) {
    const pcz_plane middle = {axis, 0};
    const double reach = affine_reach(map, axis) * (1 + 1e-12);
    return plane_box_back(&middle, from_center) > reach ||
           plane_box_front(&middle, from_center) < -reach;
}

bool affine_cube_meets_box(const pcz_transform *map, const pcz_box *box) {
    static const pcz_vec3 box_axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const pcz_vec3 edges[3] = {map->x, map->y, map->z};
    const pcz_box from_center = {vec_sub(box->min, map->origin), vec_sub(box->max, map->origin)};
    for (int i = 0; i < 3; i++) {
        if (axis_parts(box_axes[i], map, &from_center) ||
            axis_parts(vec_cross(edges[i], edges[(i + 1) % 3]), map, &from_center)) {
            return false;
        }
        for (int j = 0; j < 3; j++) {
            if (axis_parts(vec_cross(edges[i], box_axes[j]), map, &from_center)) {
                return false;
            }
        }
    }
    return true;
}

pcz_quat quat_multiply(pcz_quat outer, pcz_quat inner) {
    const pcz_vec3 a = {outer.x, outer.y, outer.z};
    const pcz_vec3 b = {inner.x, inner.y, inner.z};
    const pcz_vec3 v = vec_along(vec_along(vec_cross(a, b), a, inner.w), b, outer.w);
    pcz_quat product = {v.x, v.y, v.z, outer.w * inner.w - vec_dot(a, b)};
    quat_normalize(&product);
    return product;
}

pcz_quat quat_of_rigid(const pcz_transform *map) {
    const pcz_vec3 x = map->x, y = map->y, z = map->z;
    /* Each row is the answer times one of its own components. The largest loses least. */
    const pcz_quat rows[4] = {
        {1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
        {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
    };
    const double sizes[4] = {rows[0].x, rows[1].y, rows[2].z, rows[3].w};
    int best = 3;
    for (int i = 0; i < 3; i++) {
        best = sizes[i] > sizes[best] ? i : best;
    }
    pcz_quat rotation = rows[best];
    quat_normalize(&rotation);
    return rotation;
}

pcz_quat quat_looking(pcz_vec3 forward, pcz_vec3 up) {
    const pcz_vec3 back = vec_unit(vec_scale(forward, -1));
    const pcz_vec3 side = vec_cross(up, back);
    const pcz_vec3 right =
        vec_length(side) > 1e-6 ? vec_unit(side) : vec_perpendicular(vec_unit(forward));
    return quat_of_rigid(&(pcz_transform){.x = right, .y = vec_cross(back, right), .z = back});
}
