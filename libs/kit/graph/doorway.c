#include "kit/graph/doorway.h"

static frame_edge edge_of(const pcz_exit *exit, uint32_t i) {
    const pcz_vec3 from = exit->corners[i];
    const pcz_vec3 step = vec_sub(exit->corners[i + 1 < exit->corner_count ? i + 1 : 0], from);
    const double length = vec_length(step);
    const pcz_vec3 along = vec_scale(step, length > 0 ? 1 / length : 0);
    return (frame_edge){from, along, vec_cross(exit->plane.normal, along), length};
}

void frame_edges_of(const pcz_exit *exit, const pcz_transform *map, frame_edge *out) {
    for (uint32_t i = 0; i < exit->corner_count; i++) {
        const frame_edge edge = edge_of(exit, i);
        out[i] = !map ? edge
                      : (frame_edge){affine_point(map, edge.from), affine_vector(map, edge.along),
                                     affine_vector(map, edge.inwards), edge.length};
    }
}

/* Turned about the edge into one plane, the shortest way is a straight line. */
static pcz_vec3 best_on_edge(const frame_edge *edge, pcz_vec3 a, pcz_vec3 b) {
    const pcz_vec3 to_a = vec_sub(a, edge->from);
    const pcz_vec3 to_b = vec_sub(b, edge->from);
    const double at_a = vec_dot(to_a, edge->along);
    const double at_b = vec_dot(to_b, edge->along);
    const double off_a = sqrt(greater(0, vec_length2(to_a) - at_a * at_a));
    const double off_b = sqrt(greater(0, vec_length2(to_b) - at_b * at_b));
    const double at = at_a + (at_b - at_a) * off_a / (off_a + off_b + 1e-300);
    return vec_along(edge->from, edge->along, clamp(at, 0, edge->length));
}

pcz_vec3 frame_best_point(const door_frame *frame, pcz_vec3 a, pcz_vec3 b, bool *bends) {
    /* The best point of the whole plane: ends on one side of it meet it as in a mirror. */
    const pcz_vec3 normal = frame->plane.normal;
    const double height_a = plane_distance(&frame->plane, a);
    const double height_b = plane_distance(&frame->plane, b);
    const double share = fabs(height_a) / (fabs(height_a) + fabs(height_b) + 1e-300);
    const pcz_vec3 free_point =
        vec_along(vec_lerp(a, b, share), normal, -(height_a + (height_b - height_a) * share));

    /* The length is convex, so otherwise its least is on an edge that faces that point. */
    uint8_t facing[PCZ_MAX_CORNERS] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < frame->edge_count; i++) {
        facing[count] = (uint8_t)i;
        count += vec_dot(vec_sub(free_point, frame->edges[i].from), frame->edges[i].inwards) < 0;
    }
    *bends = count > 0 || height_a * height_b > 0;
    if (count < 2) {
        return count ? best_on_edge(&frame->edges[facing[0]], a, b) : free_point;
    }
    pcz_vec3 best = free_point;
    double least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        const pcz_vec3 point = best_on_edge(&frame->edges[facing[i]], a, b);
        const double length = vec_distance(a, point) + vec_distance(point, b);
        best = length < least ? point : best;
        least = lesser(least, length);
    }
    return best;
}

pcz_vec3 polygon_exit_nearest(const pcz_exit *exit, pcz_vec3 point) {
    frame_edge edges[PCZ_MAX_CORNERS];
    bool bends;
    frame_edges_of(exit, NULL, edges);
    return frame_best_point(&(door_frame){exit->plane, edges, exit->corner_count}, point, point,
                            &bends);
}

solid_door solid_door_of(const pcz_exit *exit, const pcz_transform *map) {
    const pcz_transform from_unit = map ? affine_compose(map, exit->solid) : *exit->solid;
    return (solid_door){from_unit, affine_inverse(&from_unit), exit->kind == PCZ_SHAPE_SPHERE,
                        exit->inward};
}

static double unit_size(const solid_door *door, pcz_vec3 unit) {
    return door->round ? vec_length(unit) : vec_magnitude(unit);
}

double solid_distance(const solid_door *door, pcz_vec3 point, bool to_inside) {
    const pcz_transform *axes = &door->from_unit;
    const pcz_vec3 unit = affine_point(&door->to_unit, point);
    const double size = unit_size(door, unit);
    if (to_inside == (size <= 1)) {
        return 0;
    }
    const pcz_vec3 halves = {vec_length(axes->x), vec_length(axes->y), vec_length(axes->z)};
    if (door->round) {
        return fabs(size - 1) * lesser(lesser(halves.x, halves.y), halves.z);
    }
    const pcz_vec3 beyond = vec_mul(vec_sub(vec_abs(unit), vec_splat(1)), halves);
    return to_inside ? vec_length(vec_max(beyond, vec_splat(0)))
                     : -greater(greater(beyond.x, beyond.y), beyond.z);
}

pcz_vec3 solid_crossing(const solid_door *door, pcz_vec3 a, pcz_vec3 b) {
    const pcz_vec3 from = affine_point(&door->to_unit, a);
    const pcz_vec3 to = affine_point(&door->to_unit, b);
    const bool starts_inside = unit_size(door, from) <= 1;
    if (starts_inside == (unit_size(door, to) <= 1)) {
        return a;
    }
    interval around = {0, 1};
    for (int i = 0; i < 40; i++) {
        const double middle = (around.from + around.to) / 2;
        const bool inside = unit_size(door, vec_lerp(from, to, middle)) <= 1;
        *(inside == starts_inside ? &around.from : &around.to) = middle;
    }
    return vec_lerp(a, b, around.to);
}
