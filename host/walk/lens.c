#include "walk/lens.h"

#include "geom/polygon.h"

void lens_of_point(walk_lens *out, uint32_t frame_index, pcz_vec3 eye, double range) {
    *out = (walk_lens){.frame = frame_index,
                       .eye = eye,
                       .range = range,
                       .bounds = box_around(eye, vec_splat(lesser(range, FAR_AWAY))),
                       .far_cap = NONE};
}

void lens_narrow(walk_lens *lens, pcz_vec3 forward, double angle) {
    const pcz_vec3 u = vec_perpendicular(forward);
    const pcz_vec3 v = vec_cross(forward, u);
    const double opening_angle = lesser(angle, PI / 2);
    lens->forward = forward;
    lens->side_count = MOST_LENS_SIDES;
    for (int i = 0; i < MOST_LENS_SIDES; i++) {
        const double round_axis = 2 * PI * i / MOST_LENS_SIDES;
        const pcz_vec3 outwards = vec_along(vec_scale(u, cos(round_axis)), v, sin(round_axis));
        lens->sides[i] = plane_through(lens->eye, vec_along(vec_scale(forward, sin(opening_angle)),
                                                            outwards, -cos(opening_angle)));
    }
}

void lens_of_sun(walk_lens *out, pcz_vec3 forward) {
    lens_of_point(out, WORLD_FRAME, vec_splat(0), INFINITY);
    out->parallel = true;
    out->forward = forward;
}

void lens_add_cap(walk_lens *lens, pcz_plane cap, pcz_view_plane name) {
    if (name == PCZ_PLANE_FAR) {
        lens->far_cap = lens->cap_count;
    }
    lens->cap_names[lens->cap_count] = name;
    lens->caps[lens->cap_count++] = cap;
}

void lens_move(walk_lens *lens, const pcz_transform *map) {
    lens->eye = affine_point(map, lens->eye);
    lens->forward = affine_vector(map, lens->forward);
    lens->bounds = affine_box(map, &lens->bounds);
    for (uint32_t i = 0; i < lens->side_count; i++) {
        lens->sides[i] = rigid_plane(map, lens->sides[i]);
    }
    for (uint32_t i = 0; i < lens->cap_count; i++) {
        lens->caps[i] = rigid_plane(map, lens->caps[i]);
    }
    lens->x = rigid_plane(map, lens->x);
    lens->y = rigid_plane(map, lens->y);
    lens->w = rigid_plane(map, lens->w);
    lens->slab = affine_compose(map, &lens->slab);
}

static bool sweep_to_far_cap(const walk_lens *lens, const pcz_vec3 *points, uint32_t count,
                             pcz_box *sweep) {
    const pcz_plane *cap = &lens->caps[lens->far_cap];
    for (uint32_t i = 0; i < count; i++) {
        const pcz_vec3 ray = lens_ray_at(lens, points[i]);
        const double closing = -vec_dot(cap->normal, ray);
        const double left = greater(0, plane_distance(cap, points[i]));
        if (closing * FAR_AWAY <= left * vec_magnitude(ray)) {
            return false;
        }
        *sweep = box_with_point(*sweep, vec_along(points[i], ray, left / closing));
    }
    return true;
}

pcz_box lens_sweep(const walk_lens *lens, const pcz_vec3 *points, uint32_t count) {
    const pcz_box start = points_bounds(points, count);
    pcz_box sweep = start;
    if (lens->far_cap != NONE && sweep_to_far_cap(lens, points, count, &sweep)) {
        return sweep;
    }
    const pcz_vec3 low = lens_ray_at(lens, start.min);
    const pcz_vec3 high = lens_ray_at(lens, start.max);
    return (pcz_box){{low.x < 0 ? -FAR_AWAY : start.min.x, low.y < 0 ? -FAR_AWAY : start.min.y,
                      low.z < 0 ? -FAR_AWAY : start.min.z},
                     {high.x > 0 ? FAR_AWAY : start.max.x, high.y > 0 ? FAR_AWAY : start.max.y,
                      high.z > 0 ? FAR_AWAY : start.max.z}};
}
