#include "query/probe.h"

#include "base/message.h"
#include "geom/polygon.h"

/* An endless size becomes one that reaches every coordinate from any other. */
static bool read_size(double *size) {
    const bool endless = *size >= PCZ_ENDLESS;
    *size = endless ? 4 * PCZ_MAX_COORDINATE : *size;
    return endless || (*size >= 0 && is_coordinate(*size));
}

static void add_slab(probe *shape, pcz_vec3 axis, pcz_vec3 middle, double half) {
    for (int sign = -1; sign <= 1; sign += 2) {
        shape->planes[shape->plane_count] = plane_through(middle, vec_scale(axis, sign));
        shape->planes[shape->plane_count++].offset += half;
    }
}

static void make_box(probe *out, pcz_vec3 half, const pcz_transform *axes) {
    out->cube = (pcz_transform){vec_scale(axes->x, half.x), vec_scale(axes->y, half.y),
                                vec_scale(axes->z, half.z), out->center};
    out->kind = PROBE_TURNED_BOX;
    out->bounds = affine_cube_bounds(&out->cube);
    add_slab(out, axes->x, out->center, half.x);
    add_slab(out, axes->y, out->center, half.y);
    add_slab(out, axes->z, out->center, half.z);
}

static pcz_status read_box(const pcz_overlap_desc *desc, probe *out, pcz_error *error) {
    pcz_vec3 half = desc->half_size;
    pcz_quat rotation = desc->rotation;
    if (!read_size(&half.x) || !read_size(&half.y) || !read_size(&half.z)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the box's half size is negative, or " NOT_A_COORDINATE);
    }
    if (!quat_normalize(&rotation)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the box's rotation " NOT_A_ROTATION);
    }
    if (quat_is_identity(rotation)) {
        out->kind = PROBE_ALIGNED_BOX;
        out->bounds = box_around(out->center, half);
    } else {
        const pcz_transform axes = affine_make(out->center, rotation, vec_splat(1));
        make_box(out, half, &axes);
    }
    return PCZ_OK;
}

static void bound_round(probe *shape) {
    shape->bounds = box_grown(box_between(shape->center, shape->end), shape->radius);
}

static pcz_status read_round(const pcz_overlap_desc *desc, probe *out, pcz_error *error) {
    out->radius = desc->kind == PCZ_OVERLAP_POINT ? 0 : desc->radius;
    out->end = desc->kind == PCZ_OVERLAP_CAPSULE ? desc->end : desc->center;
    if (!read_size(&out->radius) || !vec_is_valid(out->end)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the radius is negative, or it or the capsule's end " NOT_A_COORDINATE);
    }
    out->kind = PROBE_SPHERE;
    if (desc->kind == PCZ_OVERLAP_CAPSULE && vec_distance(out->center, out->end) > 1e-100) {
        const pcz_vec3 along = vec_unit(vec_sub(out->end, out->center));
        const pcz_vec3 across = vec_perpendicular(along);
        out->kind = PROBE_CAPSULE;
        add_slab(out, across, out->center, out->radius);
        add_slab(out, vec_cross(along, across), out->center, out->radius);
    }
    bound_round(out);
    return PCZ_OK;
}

static pcz_status read_planes(const pcz_overlap_desc *desc, probe *out, pcz_error *error) {
    if (desc->plane_count > PCZ_MAX_QUERY_PLANES) {
        return FAIL(error, PCZ_ERROR_LIMIT, "the query has %u planes; the limit is %u",
                    desc->plane_count, PCZ_MAX_QUERY_PLANES);
    }
    out->kind = PROBE_PLANES;
    out->bounds = box_everything();
    for (uint32_t i = 0; i < desc->plane_count; i++) {
        if (!desc->planes || !plane_is_valid(&desc->planes[i])) {
            return FAIL(error, PCZ_ERROR_ARGUMENT, "plane %u of the query " NOT_A_PLANE, i);
        }
        out->planes[out->plane_count++] = plane_unit(desc->planes[i]);
    }
    return PCZ_OK;
}

pcz_status probe_of_desc(const pcz_overlap_desc *desc, probe *out, pcz_error *error) {
    if (!vec_is_valid(desc->center)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the query's centre " NOT_A_COORDINATE);
    }
    out->center = out->end = desc->center;
    out->radius = 0;
    out->plane_count = 0;
    switch (desc->kind) {
    case PCZ_OVERLAP_POINT:
    case PCZ_OVERLAP_SPHERE:
    case PCZ_OVERLAP_CAPSULE:
        return read_round(desc, out, error);
    case PCZ_OVERLAP_BOX:
        return read_box(desc, out, error);
    case PCZ_OVERLAP_PLANES:
        return read_planes(desc, out, error);
    default:
        return FAIL(error, PCZ_ERROR_ARGUMENT, "%u is not a kind of overlap", desc->kind);
    }
}

void probe_move(const probe *shape, const pcz_transform *map, probe *out) {
    out->kind = shape->kind;
    out->center = affine_point(map, shape->center);
    out->end = affine_point(map, shape->end);
    out->radius = shape->radius;
    out->bounds = box_everything();
    out->plane_count = shape->plane_count;
    for (uint32_t i = 0; i < shape->plane_count; i++) {
        out->planes[i] = rigid_plane(map, shape->planes[i]);
    }
    if (shape->kind == PROBE_ALIGNED_BOX) {
        make_box(out, box_half_size(&shape->bounds), map);
    } else if (shape->kind == PROBE_TURNED_BOX) {
        out->cube = affine_compose(map, &shape->cube);
        out->bounds = affine_cube_bounds(&out->cube);
    } else if (shape->kind != PROBE_PLANES) {
        bound_round(out);
    }
}

/* Between the places where the segment meets the box's planes, its squared distance from the box is
 * one parabola. So the least is at one of those places, or at the foot of one of the parabolas. */
static double segment_box_distance2(pcz_vec3 from, pcz_vec3 to, const pcz_box *box) {
    const pcz_vec3 step = vec_sub(to, from);
    double cuts[8] = {0};
    int count = 1;
    for (int i = 0; i < 6; i++) {
        const double bound = vec_axis(i < 3 ? box->min : box->max, i % 3);
        const double t = (bound - vec_axis(from, i % 3)) / vec_axis(step, i % 3);
        if (t > 0 && t < 1) {
            int at = count++;
            for (; at > 0 && cuts[at - 1] > t; at--) {
                cuts[at] = cuts[at - 1];
            }
            cuts[at] = t;
        }
    }
    cuts[count] = 1;
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        const double middle = (cuts[i] + cuts[i + 1]) / 2;
        const pcz_vec3 point = vec_along(from, step, middle);
        const pcz_vec3 gap = vec_sub(point, vec_min(vec_max(point, box->min), box->max));
        const pcz_vec3 drift = {gap.x != 0 ? step.x : 0, gap.y != 0 ? step.y : 0,
                                gap.z != 0 ? step.z : 0};
        const double speed2 = vec_length2(drift);
        const double foot = speed2 > 0 ? middle - vec_dot(gap, drift) / speed2 : middle;
        least = lesser(
            least, box_distance2(box, vec_along(from, step, clamp(foot, cuts[i], cuts[i + 1]))));
    }
    return least;
}

bool probe_meets_box_slowly(const probe *shape, const pcz_box *box) {
    switch (shape->kind) {
    case PROBE_TURNED_BOX:
        return affine_cube_meets_box(&shape->cube, box);
    case PROBE_CAPSULE:
        return box_meets(&shape->bounds, box) &&
               segment_box_distance2(shape->center, shape->end, box) <=
                   shape->radius * shape->radius;
    default:
        return planes_meet_box(shape->planes, shape->plane_count, box);
    }
}

bool probe_meets_opening(const probe *shape, const portal_opening *opening) {
    if (shape->kind == PROBE_ALIGNED_BOX || !opening_is_polygon(opening)) {
        return opening_meets_box(opening, &shape->bounds);
    }
    const double reach = shape->radius + OPENING_PAST * opening->tolerance;
    switch (shape->kind) {
    case PROBE_SPHERE:
        return polygon_point_distance2(opening->corners, opening->corner_count,
                                       opening->plane.normal, shape->center) <= reach * reach;
    case PROBE_CAPSULE:
        return polygon_segment_distance2(opening->corners, opening->corner_count,
                                         opening->plane.normal, shape->center,
                                         shape->end) <= reach * reach;
    default:
        return polygon_meets_planes(opening->corners, opening->corner_count, shape->planes,
                                    shape->plane_count, reach);
    }
}
