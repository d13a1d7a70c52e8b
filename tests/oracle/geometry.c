#include "geometry.h"

#include <stdlib.h>
#include <string.h>

pcz_quat quat_then(pcz_quat first, pcz_quat second) {
    const pcz_vec3 a = v3(second.x, second.y, second.z);
    const pcz_vec3 b = v3(first.x, first.y, first.z);
    const pcz_vec3 axis = v3_step(v3_step(v3_cross(a, b), b, second.w), a, first.w);
    return (pcz_quat){axis.x, axis.y, axis.z, first.w * second.w - v3_dot(a, b)};
}

pcz_quat quat_inverse(pcz_quat turn) {
    return (pcz_quat){-turn.x, -turn.y, -turn.z, turn.w};
}

pcz_transform transform_of(pcz_vec3 position, pcz_quat rotation, pcz_vec3 scale) {
    return (pcz_transform){v3_turn(rotation, v3(scale.x, 0, 0)),
                           v3_turn(rotation, v3(0, scale.y, 0)),
                           v3_turn(rotation, v3(0, 0, scale.z)), position};
}

static pcz_vec3 transform_vector(pcz_transform map, pcz_vec3 a) {
    return v3_step(v3_step(v3_scale(map.x, a.x), map.y, a.y), map.z, a.z);
}

pcz_vec3 transform_point(pcz_transform map, pcz_vec3 point) {
    return v3_add(transform_vector(map, point), map.origin);
}

pcz_transform transform_then(pcz_transform first, pcz_transform second) {
    return (pcz_transform){transform_vector(second, first.x), transform_vector(second, first.y),
                           transform_vector(second, first.z),
                           transform_point(second, first.origin)};
}

pcz_transform transform_onto(pcz_box box) {
    const pcz_vec3 half = v3_scale(v3_sub(box.max, box.min), 0.5);
    return (pcz_transform){{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}, box_center(box)};
}

static double determinant(pcz_vec3 x, pcz_vec3 y, pcz_vec3 z) {
    return v3_dot(x, v3_cross(y, z));
}

/* Cramer's rule. */
pcz_vec3 transform_back(pcz_transform map, pcz_vec3 point) {
    const pcz_vec3 p = v3_sub(point, map.origin);
    return v3_scale(v3(determinant(p, map.y, map.z), determinant(map.x, p, map.z),
                       determinant(map.x, map.y, p)),
                    1 / determinant(map.x, map.y, map.z));
}

pcz_box transform_box(pcz_transform map, pcz_box box) {
    pcz_box result = box_empty();
    for (uint32_t i = 0; i < 8; i++) {
        result = box_with(result, transform_point(map, box_corner(box, i)));
    }
    return result;
}

bool transform_mirrors(pcz_transform map) {
    return determinant(map.x, map.y, map.z) < 0;
}

pcz_box box_empty(void) {
    return cube_of(-HUGE_VAL);
}

pcz_box box_with(pcz_box box, pcz_vec3 p) {
    return (pcz_box){{fmin(box.min.x, p.x), fmin(box.min.y, p.y), fmin(box.min.z, p.z)},
                     {fmax(box.max.x, p.x), fmax(box.max.y, p.y), fmax(box.max.z, p.z)}};
}

pcz_box box_grown(pcz_box box, double margin) {
    const pcz_vec3 half = v3_scale(v3_sub(box.max, box.min), 0.5);
    return box_round(box_center(box), v3(fmax(half.x + margin, 0), fmax(half.y + margin, 0),
                                         fmax(half.z + margin, 0)));
}

pcz_vec3 box_center(pcz_box box) {
    return v3_mix(box.min, box.max, 0.5);
}

pcz_vec3 box_corner(pcz_box box, uint32_t index) {
    return v3((index & 1 ? box.max : box.min).x, (index & 2 ? box.max : box.min).y,
              (index & 4 ? box.max : box.min).z);
}

double box_distance(pcz_box box, pcz_vec3 p) {
    return v3_distance(p, v3(fmin(fmax(p.x, box.min.x), box.max.x),
                             fmin(fmax(p.y, box.min.y), box.max.y),
                             fmin(fmax(p.z, box.min.z), box.max.z)));
}

bool boxes_meet(pcz_box a, pcz_box b, double margin) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (v3_get(a.min, axis) > v3_get(b.max, axis) + margin ||
            v3_get(b.min, axis) > v3_get(a.max, axis) + margin) {
            return false;
        }
    }
    return true;
}

bool box_cuts_line(pcz_box box, line *path) {
    for (uint32_t axis = 0; axis < 3 && path->from <= path->to; axis++) {
        const double low = v3_get(box.min, axis) - v3_get(path->origin, axis);
        const double high = v3_get(box.max, axis) - v3_get(path->origin, axis);
        const double speed = v3_get(path->direction, axis);
        if (speed != 0) {
            const double enter = (speed > 0 ? low : high) / speed;
            const double leave = (speed > 0 ? high : low) / speed;
            path->from = enter > path->from ? enter : path->from;
            path->to = leave < path->to ? leave : path->to;
        } else if (low > 0 || high < 0) {
            return false;
        }
    }
    return path->from <= path->to;
}

pcz_plane plane_through(pcz_vec3 point, pcz_vec3 normal) {
    const pcz_vec3 unit = v3_unit(normal);
    return (pcz_plane){unit, -v3_dot(unit, point)};
}

pcz_plane plane_reversed(pcz_plane plane) {
    return (pcz_plane){v3_scale(plane.normal, -1), -plane.offset};
}

double plane_distance(pcz_plane plane, pcz_vec3 point) {
    return v3_dot(plane.normal, point) + plane.offset;
}

bool planes_hold(const pcz_plane *planes, uint32_t count, pcz_vec3 point, double margin) {
    for (uint32_t i = 0; i < count; i++) {
        if (plane_distance(planes[i], point) + margin < 0) {
            return false;
        }
    }
    return true;
}

void solid_planes(pcz_transform solid, pcz_plane planes[6]) {
    const pcz_vec3 axes[3] = {solid.x, solid.y, solid.z};
    for (uint32_t i = 0; i < 6; i++) {
        const pcz_vec3 on_face = v3_step(solid.origin, axes[i % 3], i < 3 ? 1 : -1);
        const pcz_plane plane =
            plane_through(on_face, v3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]));
        planes[i] = plane_distance(plane, solid.origin) < 0 ? plane_reversed(plane) : plane;
    }
}

void solid_face(pcz_transform solid, uint32_t index, polygon *face) {
    static const double signs[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    const pcz_vec3 axes[3] = {solid.x, solid.y, solid.z};
    const pcz_vec3 middle = v3_step(solid.origin, axes[index % 3], index < 3 ? 1 : -1);
    face->count = 4;
    for (uint32_t i = 0; i < 4; i++) {
        face->corners[i] = v3_step(v3_step(middle, axes[(index + 1) % 3], signs[i][0]),
                                   axes[(index + 2) % 3], signs[i][1]);
    }
}

bool planes_admit_box(const pcz_plane *planes, uint32_t count, pcz_box box, double margin) {
    for (uint32_t i = 0; i < count; i++) {
        const pcz_vec3 n = planes[i].normal;
        const uint32_t foremost = (n.x > 0 ? 1u : 0) | (n.y > 0 ? 2u : 0) | (n.z > 0 ? 4u : 0);
        if (plane_distance(planes[i], box_corner(box, foremost)) + margin < 0) {
            return false;
        }
    }
    return true;
}

bool region_meets_solid(const pcz_plane *planes, uint32_t count, pcz_vec3 witness,
                        pcz_transform solid, double margin) {
    for (uint32_t i = 0; i < 6; i++) {
        polygon face;
        solid_face(solid, i, &face);
        if (polygon_clip(&face, planes, count, margin)) {
            return true;
        }
    }
    return determinant(solid.x, solid.y, solid.z) != 0 &&
           planes_hold(planes, count, witness, margin) &&
           box_distance(cube_of(1), transform_back(solid, witness)) == 0;
}

void polygon_set(polygon *shape, const pcz_vec3 *corners, uint32_t count) {
    shape->count = count;
    memcpy(shape->corners, corners, count * sizeof *corners);
}

void polygon_reverse(polygon *shape) {
    for (uint32_t i = 0; i < shape->count / 2; i++) {
        const pcz_vec3 kept = shape->corners[i];
        shape->corners[i] = shape->corners[shape->count - 1 - i];
        shape->corners[shape->count - 1 - i] = kept;
    }
}

pcz_vec3 polygon_center(const polygon *shape) {
    pcz_vec3 sum = {0};
    for (uint32_t i = 0; i < shape->count; i++) {
        sum = v3_add(sum, shape->corners[i]);
    }
    return v3_scale(sum, 1.0 / shape->count);
}

pcz_plane polygon_plane(const polygon *shape) {
    pcz_vec3 normal = {0};
    for (uint32_t i = 2; i < shape->count; i++) {
        normal = v3_add(normal, v3_cross(v3_sub(shape->corners[i - 1], shape->corners[0]),
                                         v3_sub(shape->corners[i], shape->corners[0])));
    }
    return plane_through(shape->corners[0], normal);
}

static void clip_once(polygon *shape, pcz_plane plane, double margin) {
    pcz_vec3 kept[2 * POLYGON_CAPACITY];
    uint32_t count = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        const pcz_vec3 a = shape->corners[i];
        const pcz_vec3 b = shape->corners[i + 1 == shape->count ? 0 : i + 1];
        const double at_a = plane_distance(plane, a) + margin;
        const double at_b = plane_distance(plane, b) + margin;
        if (at_a >= 0) {
            kept[count++] = a;
        }
        if ((at_a > 0 && at_b < 0) || (at_a < 0 && at_b > 0)) {
            kept[count++] = v3_mix(a, b, at_a / (at_a - at_b));
        }
    }
    if (count > POLYGON_CAPACITY) {
        abort(); /* an oracle must not guess */
    }
    polygon_set(shape, kept, count);
}

bool polygon_clip(polygon *shape, const pcz_plane *planes, uint32_t count, double margin) {
    for (uint32_t i = count; i > 0 && shape->count > 0; i--) {
        clip_once(shape, planes[i - 1], margin);
    }
    return shape->count > 0;
}

double polygon_clearance(const polygon *shape, pcz_vec3 normal, pcz_vec3 point) {
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < shape->count; i++) {
        const pcz_vec3 a = shape->corners[i];
        const pcz_vec3 edge = v3_sub(shape->corners[(i + 1) % shape->count], a);
        if (v3_length(edge) > 0) {
            least = fmin(least, v3_dot(v3_unit(v3_cross(normal, edge)), v3_sub(point, a)));
        }
    }
    return least;
}

static double segment_distance(pcz_vec3 a, pcz_vec3 b, pcz_vec3 point) {
    const pcz_vec3 edge = v3_sub(b, a);
    const double squared = v3_dot(edge, edge);
    const double along = squared > 0 ? v3_dot(v3_sub(point, a), edge) / squared : 0;
    return v3_distance(point, v3_mix(a, b, fmin(fmax(along, 0), 1)));
}

double polygon_distance(const polygon *shape, pcz_vec3 normal, pcz_vec3 point) {
    if (shape->count >= 3 && polygon_clearance(shape, normal, point) > 0) {
        return fabs(v3_dot(normal, v3_sub(point, shape->corners[0])));
    }
    double least = HUGE_VAL;
    for (uint32_t i = 0; i < shape->count; i++) {
        const pcz_vec3 next = shape->corners[(i + 1) % shape->count];
        least = fmin(least, segment_distance(shape->corners[i], next, point));
    }
    return least;
}

bool polygon_meets_box(const polygon *shape, pcz_box box, double margin) {
    pcz_plane sides[6];
    for (uint32_t axis = 0; axis < 3; axis++) {
        sides[axis] = (pcz_plane){v3_axis(axis), -v3_get(box.min, axis)};
        sides[axis + 3] = (pcz_plane){v3_scale(v3_axis(axis), -1), v3_get(box.max, axis)};
    }
    polygon rest;
    polygon_set(&rest, shape->corners, shape->count);
    return polygon_clip(&rest, sides, 6, margin);
}
