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

static void place_polygon(opening *way, const pcz_shape *shape, const pcz_transform *placement) {
    const uint32_t count = shape->corner_count;
    const bool mirrored = affine_determinant(placement) < 0;
    for (uint32_t i = 0; i < count; i++) {
        way->corners[mirrored ? count - 1 - i : i] = affine_point(placement, shape->corners[i]);
    }
    way->plane = plane_through(way->center, vec_unit(polygon_area_normal(way->corners, count)));
    for (uint32_t i = 0; i < count; i++) {
        const double bend = plane_distance(&way->plane, way->corners[i]);
        way->corners[i] = vec_along(way->corners[i], way->plane.normal, -bend);
        way->radius = greater(way->radius, vec_distance(way->corners[i], way->center));
    }
    way->upright = is_upright(way->corners, count);
}

static void place_solid(opening *way, const pcz_shape *shape, const pcz_transform *placement) {
    const pcz_transform own = outline_solid(shape);
    const pcz_transform map = affine_compose(placement, &own);
    *way->body = (solid){map, affine_inverse(&map)};
    if (way->kind == PCZ_SHAPE_BOX) {
        for (int corner = 0; corner < 4; corner++) {
            const pcz_vec3 unit = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, 1};
            way->radius = greater(way->radius, vec_length(affine_vector(&map, unit)));
        }
        return;
    }
    /* Gershgorin's bound on the longest axis, which is exact unless there is shear. */
    const double longest2 = greater(greater(affine_reach(&map, map.x), affine_reach(&map, map.y)),
                                    affine_reach(&map, map.z));
    way->radius = sqrt(longest2);
}

opening opening_place(const pcz_shape *shape, const pcz_transform *placement, void *storage) {
    opening way = {.storage = storage,
                   .kind = (uint8_t)shape->kind,
                   .corner_count = (uint8_t)shape->corner_count,
                   .inward = shape->inward,
                   .center = affine_point(placement, outline_center(shape))};
    if (opening_is_polygon(&way)) {
        place_polygon(&way, shape, placement);
    } else {
        place_solid(&way, shape, placement);
    }
    way.tolerance = 1e-6 * way.radius + 1e-13 * vec_magnitude(way.center);
    return way;
}

void opening_release(const pcz_allocator *allocator, opening *way) {
    memory_release(allocator, way->storage, opening_storage_size(way->kind, way->corner_count));
    way->storage = NULL;
}

double opening_front(const opening *way, const pcz_plane *plane) {
    if (opening_is_polygon(way)) {
        return points_span(way->corners, way->corner_count, plane).to;
    }
    const pcz_transform *map = &way->body->from_unit;
    return plane_distance(plane, way->center) +
           (way->kind == PCZ_SHAPE_BOX ? affine_reach(map, plane->normal)
                                       : vec_length(affine_transposed(map, plane->normal)));
}

pcz_box opening_bounds(const opening *way) {
    if (opening_is_polygon(way)) {
        return box_grown(points_bounds(way->corners, way->corner_count), way->tolerance);
    }
    const pcz_vec3 far = {opening_front(way, &(pcz_plane){{1, 0, 0}, 0}),
                          opening_front(way, &(pcz_plane){{0, 1, 0}, 0}),
                          opening_front(way, &(pcz_plane){{0, 0, 1}, 0})};
    return box_grown(box_around(way->center, vec_sub(far, way->center)), way->tolerance);
}

static bool polygon_crossing(const opening *way, pcz_vec3 origin, pcz_vec3 step, span part,
                             double *when) {
    const double slope = vec_dot(way->plane.normal, step);
    const double height = plane_distance(&way->plane, origin);
    if (slope >= 0 || height + slope * part.to >= -OPENING_PAST * way->tolerance ||
        height + slope * part.from < -way->tolerance) {
        return false;
    }
    /* A ray that lies in the plane would get behind it in the end, by rounding alone. */
    if (-slope * way->radius < 1e-3 * way->tolerance * vec_magnitude(step)) {
        return false;
    }
    *when = greater(part.from, height / -slope);
    return polygon_covers(way->corners, way->corner_count, way->plane.normal,
                          vec_along(origin, step, *when), way->tolerance);
}

double opening_glancing(const opening *way, pcz_vec3 point, pcz_vec3 step) {
    double sum = 0;
    for (uint32_t i = 0, last = way->corner_count - 1u; i < way->corner_count; last = i++) {
        const pcz_vec3 inwards =
            vec_cross(way->plane.normal, vec_sub(way->corners[i], way->corners[last]));
        const double length2 = vec_length2(inwards);
        const double depth = greater(0, vec_dot(inwards, vec_sub(point, way->corners[i])));
        const double speed = vec_dot(inwards, step);
        if (speed < 0 && depth * depth <= 4 * way->tolerance * way->tolerance * length2) {
            sum += speed * speed / length2;
        }
    }
    return sum;
}

static pcz_vec3 to_unit(const opening *way, pcz_vec3 point) {
    return affine_vector(&way->body->to_unit, vec_sub(point, way->center));
}

/* The size, in unit coordinates, of the surface that must be passed: a little beyond the solid's.
 */
static double threshold(const opening *way) {
    const double past = OPENING_PAST * way->tolerance / way->radius;
    return way->inward ? 1 + past : 1 - lesser(past, 0.5);
}

static span line_within_sphere(pcz_vec3 origin, pcz_vec3 step, double radius) {
    const double speed2 = vec_length2(step);
    const double closest = speed2 > 0 ? -vec_dot(origin, step) / speed2 : 0;
    const double room = radius * radius - vec_length2(vec_along(origin, step, closest));
    if (room < 0) {
        return (span){INFINITY, -INFINITY};
    }
    const double half = speed2 > 0 ? sqrt(room / speed2) : INFINITY;
    return (span){closest - half, closest + half};
}

static bool solid_crossing(const opening *way, pcz_vec3 origin, pcz_vec3 step, span part,
                           double *when) {
    const line path = line_make(to_unit(way, origin), affine_vector(&way->body->to_unit, step));
    const pcz_box cube = box_around(vec_splat(0), vec_splat(threshold(way)));
    const span inside = way->kind == PCZ_SHAPE_BOX
                            ? line_within_box(&path, (span){-INFINITY, INFINITY}, &cube)
                            : line_within_sphere(path.origin, path.step, threshold(way));
    const bool misses = inside.from > inside.to || inside.to < part.from || inside.from > part.to;
    if (way->inward) {
        *when = misses ? part.from : inside.to;
        return misses || inside.to < part.to;
    }
    *when = greater(part.from, inside.from);
    return !misses;
}

bool opening_crossing(const opening *way, pcz_vec3 origin, pcz_vec3 step, span part, double *when) {
    return opening_is_polygon(way) ? polygon_crossing(way, origin, step, part, when)
                                   : solid_crossing(way, origin, step, part, when);
}

bool opening_solid_passed(const opening *way, pcz_vec3 point) {
    const pcz_vec3 unit = to_unit(way, point);
    const double size = way->kind == PCZ_SHAPE_BOX ? vec_magnitude(unit) : vec_length(unit);
    return way->inward ? size > threshold(way) : size < threshold(way);
}

static bool polygon_meets_box(const opening *way, const pcz_box *box) {
    const double margin = OPENING_PAST * way->tolerance;
    if (way->upright) {
        const pcz_box flat = box_grown(opening_flat_box(way), margin);
        return box_meets(&flat, box);
    }
    if (plane_box_back(&way->plane, box) > margin || plane_box_front(&way->plane, box) < -margin) {
        return false;
    }
    /* Most things in a doorway have their middle in it, and need no clipping. */
    const pcz_vec3 middle = box_center(box);
    const pcz_vec3 foot =
        vec_along(middle, way->plane.normal, -plane_distance(&way->plane, middle));
    if (box_holds(box, foot) &&
        polygon_covers(way->corners, way->corner_count, way->plane.normal, foot, 0)) {
        return true;
    }
    pcz_plane faces[6];
    box_planes(box, faces);
    return polygon_meets_planes(way->corners, way->corner_count, faces, 6, margin);
}

bool opening_meets_box(const opening *way, const pcz_box *box) {
    if (opening_is_polygon(way)) {
        return polygon_meets_box(way, box);
    }
    if (way->inward) {
        for (int corner = 0; corner < 8; corner++) {
            if (opening_solid_passed(way, box_corner(box, corner))) {
                return true;
            }
        }
        return false;
    }
    if (!affine_cube_meets_box(&way->body->from_unit, box)) {
        return false;
    }
    if (way->kind == PCZ_SHAPE_BOX) {
        return true;
    }
    /* Exact for a true sphere, and for one stretched along the box's axes; else a little wide. */
    const pcz_box unit = affine_box(&way->body->to_unit, box);
    const pcz_box bounds = opening_bounds(way);
    return box_meets(&bounds, box) &&
           box_distance2(box, way->center) <= way->radius * way->radius &&
           box_distance2(&unit, vec_splat(0)) <= 1;
}
