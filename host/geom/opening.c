#include "geom/opening.h"

#include "base/memory.h"
#include "geom/polygon.h"

static bool is_upright(const pcz_vec3 *corners, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const pcz_vec3 edge = vec_sub(corners[(i + 1) % count], corners[i]);
        if ((edge.x != 0) + (edge.y != 0) + (edge.z != 0) != 1) {
            return false;
        }
    }
    return count == 4;
}

static void place_polygon(portal_opening *opening, const pcz_shape *shape,
                          const pcz_transform *placement) {
    const uint32_t count = shape->corner_count;
    const bool mirrored = affine_determinant(placement) < 0;
    for (uint32_t i = 0; i < count; i++) {
        opening->corners[mirrored ? count - 1 - i : i] = affine_point(placement, shape->corners[i]);
    }
    opening->plane =
        plane_through(opening->center, vec_unit(polygon_area_normal(opening->corners, count)));
    for (uint32_t i = 0; i < count; i++) {
        const double bend = plane_distance(&opening->plane, opening->corners[i]);
        opening->corners[i] = vec_along(opening->corners[i], opening->plane.normal, -bend);
        opening->radius =
            greater(opening->radius, vec_distance(opening->corners[i], opening->center));
    }
    opening->upright = is_upright(opening->corners, count);
}

static void place_solid(portal_opening *opening, const pcz_shape *shape,
                        const pcz_transform *placement) {
    const pcz_transform own = outline_solid(shape);
    const pcz_transform map = affine_compose(placement, &own);
    *opening->body = (solid){map, affine_inverse(&map)};
    if (opening->kind == PCZ_SHAPE_BOX) {
        for (int corner = 0; corner < 4; corner++) {
            const pcz_vec3 unit = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, 1};
            opening->radius = greater(opening->radius, vec_length(affine_vector(&map, unit)));
        }
        return;
    }
    /* Gershgorin's bound on the longest axis, which is exact unless there is shear. */
    const double longest2 = greater(greater(affine_reach(&map, map.x), affine_reach(&map, map.y)),
                                    affine_reach(&map, map.z));
    opening->radius = sqrt(longest2);
}

portal_opening opening_place(const pcz_shape *shape, const pcz_transform *placement,
                             void *storage) {
    portal_opening opening = {.storage = storage,
                              .kind = (uint8_t)shape->kind,
                              .corner_count = (uint8_t)shape->corner_count,
                              .inward = shape->inward,
                              .center = affine_point(placement, outline_center(shape))};
    if (opening_is_polygon(&opening)) {
        place_polygon(&opening, shape, placement);
    } else {
        place_solid(&opening, shape, placement);
    }
    opening.tolerance = opening_tolerance(opening.radius, opening.center);
    return opening;
}

void opening_release(const pcz_allocator *allocator, portal_opening *opening) {
    memory_release(allocator, opening->storage,
                   opening_storage_size(opening->kind, opening->corner_count));
    opening->storage = NULL;
}

double opening_front(const portal_opening *opening, const pcz_plane *plane) {
    if (opening_is_polygon(opening)) {
        return points_interval(opening->corners, opening->corner_count, plane).to;
    }
    const pcz_transform *map = &opening->body->from_unit;
    return plane_distance(plane, opening->center) +
           (opening->kind == PCZ_SHAPE_BOX ? affine_reach(map, plane->normal)
                                           : vec_length(affine_transposed(map, plane->normal)));
}

pcz_box opening_bounds(const portal_opening *opening) {
    if (opening_is_polygon(opening)) {
        return box_grown(points_bounds(opening->corners, opening->corner_count),
                         opening->tolerance);
    }
    const pcz_vec3 far = {opening_front(opening, &(pcz_plane){{1, 0, 0}, 0}),
                          opening_front(opening, &(pcz_plane){{0, 1, 0}, 0}),
                          opening_front(opening, &(pcz_plane){{0, 0, 1}, 0})};
    return box_grown(box_around(opening->center, vec_sub(far, opening->center)),
                     opening->tolerance);
}

static bool polygon_crossing(const portal_opening *opening, pcz_vec3 origin, pcz_vec3 step,
                             interval part, double *when) {
    const double slope = vec_dot(opening->plane.normal, step);
    const double height = plane_distance(&opening->plane, origin);
    if (slope >= 0 || height + slope * part.to >= -OPENING_PAST * opening->tolerance ||
        height + slope * part.from < -opening->tolerance) {
        return false;
    }
    /* A ray that lies in the plane would get behind it in the end, by rounding alone. */
    if (-slope * opening->radius < 1e-3 * opening->tolerance * vec_magnitude(step)) {
        return false;
    }
    *when = greater(part.from, height / -slope);
    return polygon_covers(opening->corners, opening->corner_count, opening->plane.normal,
                          vec_along(origin, step, *when), opening->tolerance);
}

double opening_glancing(const portal_opening *opening, pcz_vec3 point, pcz_vec3 step) {
    double sum = 0;
    for (uint32_t i = 0, last = opening->corner_count - 1u; i < opening->corner_count; last = i++) {
        const pcz_vec3 inwards =
            vec_cross(opening->plane.normal, vec_sub(opening->corners[i], opening->corners[last]));
        const double length2 = vec_length2(inwards);
        const double depth = greater(0, vec_dot(inwards, vec_sub(point, opening->corners[i])));
        const double speed = vec_dot(inwards, step);
        if (speed < 0 && depth * depth <= 4 * opening->tolerance * opening->tolerance * length2) {
            sum += speed * speed / length2;
        }
    }
    return sum;
}

static pcz_vec3 to_unit(const portal_opening *opening, pcz_vec3 point) {
    return affine_vector(&opening->body->to_unit, vec_sub(point, opening->center));
}

/* The size, in unit coordinates, of the surface that must be passed: a little beyond the solid's.
 */
static double threshold(const portal_opening *opening) {
    const double past = OPENING_PAST * opening->tolerance / opening->radius;
    return opening->inward ? 1 + past : 1 - lesser(past, 0.5);
}

static interval line_within_sphere(pcz_vec3 origin, pcz_vec3 step, double radius) {
    const double speed2 = vec_length2(step);
    const double closest = speed2 > 0 ? -vec_dot(origin, step) / speed2 : 0;
    const double room = radius * radius - vec_length2(vec_along(origin, step, closest));
    if (room < 0) {
        return (interval){INFINITY, -INFINITY};
    }
    const double half = speed2 > 0 ? sqrt(room / speed2) : INFINITY;
    return (interval){closest - half, closest + half};
}

static bool solid_crossing(const portal_opening *opening, pcz_vec3 origin, pcz_vec3 step,
                           interval part, double *when) {
    const line3 path =
        line_make(to_unit(opening, origin), affine_vector(&opening->body->to_unit, step));
    const pcz_box cube = box_around(vec_splat(0), vec_splat(threshold(opening)));
    const interval inside = opening->kind == PCZ_SHAPE_BOX
                                ? line_within_box(&path, (interval){-INFINITY, INFINITY}, &cube)
                                : line_within_sphere(path.origin, path.step, threshold(opening));
    const bool misses = inside.from > inside.to || inside.to < part.from || inside.from > part.to;
    if (opening->inward) {
        *when = misses ? part.from : inside.to;
        return misses || inside.to < part.to;
    }
    *when = greater(part.from, inside.from);
    return !misses;
}

bool opening_crossing(const portal_opening *opening, pcz_vec3 origin, pcz_vec3 step, interval part,
                      double *when) {
    return opening_is_polygon(opening) ? polygon_crossing(opening, origin, step, part, when)
                                       : solid_crossing(opening, origin, step, part, when);
}

bool opening_solid_passed(const portal_opening *opening, pcz_vec3 point) {
    const pcz_vec3 unit = to_unit(opening, point);
    const double size = opening->kind == PCZ_SHAPE_BOX ? vec_magnitude(unit) : vec_length(unit);
    return opening->inward ? size > threshold(opening) : size < threshold(opening);
}

static bool polygon_meets_box(const portal_opening *opening, const pcz_box *box) {
    const double margin = OPENING_PAST * opening->tolerance;
    if (opening->upright) {
        const pcz_box flat = box_grown(opening_flat_box(opening), margin);
        return box_meets(&flat, box);
    }
    if (plane_box_back(&opening->plane, box) > margin ||
        plane_box_front(&opening->plane, box) < -margin) {
        return false;
    }
    /* Most things in a doorway have their middle in it, and need no clipping. */
    const pcz_vec3 middle = box_center(box);
    const pcz_vec3 foot =
        vec_along(middle, opening->plane.normal, -plane_distance(&opening->plane, middle));
    if (box_holds(box, foot) &&
        polygon_covers(opening->corners, opening->corner_count, opening->plane.normal, foot, 0)) {
        return true;
    }
    pcz_plane faces[6];
    box_planes(box, faces);
    return polygon_meets_planes(opening->corners, opening->corner_count, faces, 6, margin);
}

bool opening_meets_box(const portal_opening *opening, const pcz_box *box) {
    if (opening_is_polygon(opening)) {
        return polygon_meets_box(opening, box);
    }
    if (opening->inward) {
        for (int corner = 0; corner < 8; corner++) {
            if (opening_solid_passed(opening, box_corner(box, corner))) {
                return true;
            }
        }
        return false;
    }
    if (!affine_cube_meets_box(&opening->body->from_unit, box)) {
        return false;
    }
    if (opening->kind == PCZ_SHAPE_BOX) {
        return true;
    }
    /* Exact for a true sphere, and for one stretched along the box's axes; else a little wide. */
    const pcz_box unit = affine_box(&opening->body->to_unit, box);
    const pcz_box bounds = opening_bounds(opening);
    return box_meets(&bounds, box) &&
           box_distance2(box, opening->center) <= opening->radius * opening->radius &&
           box_distance2(&unit, vec_splat(0)) <= 1;
}
