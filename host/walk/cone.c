#include "walk/cone.h"

void cone_add_caps(beam_cone *cone, const walk_lens *lens) {
    cone->test_count = cone->beam.plane_count;
    for (uint32_t i = 0; i < lens->cap_count; i++) {
        const double facing = lens_facing(lens, &lens->caps[i]);
        if (facing > 0 || (lens->parallel && facing == 0)) {
            cone->planes[cone->test_count++] = lens->caps[i];
        }
    }
}

bool cone_meets_solid(const beam_cone *cone, const walk_lens *lens, const portal_opening *opening) {
    if (opening->inward) {
        return true;
    }
    for (uint32_t i = 0; i < cone->test_count; i++) {
        if (opening_front(opening, &cone->planes[i]) < 0) {
            return false;
        }
    }
    const pcz_box bounds = opening_bounds(opening);
    return box_distance2(&bounds, lens->eye) <= lens->range * lens->range;
}

/* Rays only go forwards, so a portal must be beyond the last, or in its plane: a lift's door and
 * the landing's. One that merely touches it along an edge is not seen through it. */
static bool clip_to_entry(const beam_cone *cone, const portal_opening *opening, polygon *part) {
    const pcz_plane *entry = &cone->planes[cone->beam.side_count];
    const interval beyond = points_interval(part->points, part->count, entry);
    if (beyond.to <= opening->tolerance) {
        return beyond.to >= -opening->tolerance &&
               vec_dot(entry->normal, opening->plane.normal) < -0.999;
    }
    return beyond.from >= -opening->tolerance ||
           polygon_clip(part, entry, (int32_t)cone->beam.side_count);
}

static inline bool is_in_range(const walk_lens *lens, const portal_opening *opening,
                               const polygon *part, bool clipped) {
    const double range2 = lens->range * lens->range;
    if (opening->upright && !clipped) {
        const pcz_box box = opening_flat_box(opening);
        return box_distance2(&box, lens->eye) <= range2;
    }
    return vec_length2(vec_sub(part->points[0], lens->eye)) <= range2 ||
           polygon_point_distance2(part->points, part->count, opening->plane.normal, lens->eye) <=
               range2;
}

bool cone_clip(const beam_cone *cone, const walk_lens *lens, const portal_opening *opening,
               polygon *out) {
    polygon_set(out, opening->corners, opening->corner_count);
    /* Most planes miss most portals, and the box round one shows that sooner than its corners. */
    const pcz_box bounds = opening->upright ? opening_flat_box(opening) : opening_bounds(opening);
    for (uint32_t i = 0; i < cone->beam.side_count; i++) {
        if (plane_box_back(&cone->planes[i], &bounds) > 0) {
            continue;
        }
        const interval inside = points_interval(out->points, out->count, &cone->planes[i]);
        if (inside.to <= 0) {
            return false;
        }
        if (inside.from < 0) {
            polygon_clip(out, &cone->planes[i], (int32_t)i);
        }
    }
    if (cone->beam.plane_count > cone->beam.side_count && !clip_to_entry(cone, opening, out)) {
        return false;
    }
    for (uint32_t i = cone->beam.plane_count; i < cone->test_count; i++) {
        if (points_interval(out->points, out->count, &cone->planes[i]).to < 0) {
            return false;
        }
    }
    return isinf(lens->range) || is_in_range(lens, opening, out, cone->beam.plane_count > 0);
}

bool edge_plane(const walk_lens *lens, const portal_opening *opening, const pcz_plane *face,
                double turn, const pcz_plane *cutters, uint32_t side_count, int32_t label,
                pcz_plane *out) {
    if (label >= 0 && (uint32_t)label < side_count) {
        *out = cutters[label];
        return true;
    }
    pcz_plane plane;
    if (label >= 0) {
        /* Of all the planes through the line where two meet, the one that holds the rays. */
        const pcz_plane *cutter = &cutters[label];
        plane = plane_mix(plane_scale(*cutter, lens_facing(lens, face)), *face,
                          -lens_facing(lens, cutter));
    } else {
        const uint32_t first = (uint32_t)(-1 - label);
        const pcz_vec3 from = opening->corners[first];
        const pcz_vec3 to = opening->corners[first + 1 < opening->corner_count ? first + 1 : 0];
        plane = plane_through(
            from, vec_cross(vec_scale(vec_sub(to, from), turn), lens_ray_at(lens, from)));
    }
    const double length2 = vec_length2(plane.normal);
    *out = plane_scale(plane, 1 / sqrt(length2));
    return length2 > 1e-200;
}
