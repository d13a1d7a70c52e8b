#include "vis/cone.h"

void cone_add_caps(cone *sight, const lens *optic) {
    sight->test_count = sight->ray.plane_count;
    for (uint32_t i = 0; i < optic->cap_count; i++) {
        const double facing = lens_facing(optic, &optic->caps[i]);
        if (facing > 0 || (optic->parallel && facing == 0)) {
            sight->planes[sight->test_count++] = optic->caps[i];
        }
    }
}

bool cone_meets_solid(const cone *sight, const lens *optic, const opening *way) {
    if (way->inward) {
        return true;
    }
    for (uint32_t i = 0; i < sight->test_count; i++) {
        if (opening_front(way, &sight->planes[i]) < 0) {
            return false;
        }
    }
    const pcz_box bounds = opening_bounds(way);
    return box_distance2(&bounds, optic->eye) <= optic->range * optic->range;
}

/* Rays only go forwards, so a portal must be beyond the last, or in its plane: a lift's door and
 * the landing's. One that merely touches it along an edge is not seen through it. */
static bool clip_to_entry(const cone *sight, const opening *way, polygon *part) {
    const pcz_plane *entry = &sight->planes[sight->ray.side_count];
    const span beyond = points_span(part->points, part->count, entry);
    if (beyond.to <= way->tolerance) {
        return beyond.to >= -way->tolerance && vec_dot(entry->normal, way->plane.normal) < -0.999;
    }
    return beyond.from >= -way->tolerance ||
           polygon_clip(part, entry, (int32_t)sight->ray.side_count);
}

static inline bool is_in_range(const lens *optic, const opening *way, const polygon *part,
                               bool clipped) {
    const double range2 = optic->range * optic->range;
    if (way->upright && !clipped) {
        const pcz_box box = opening_flat_box(way);
        return box_distance2(&box, optic->eye) <= range2;
    }
    return vec_length2(vec_sub(part->points[0], optic->eye)) <= range2 ||
           polygon_point_distance2(part->points, part->count, way->plane.normal, optic->eye) <=
               range2;
}

bool cone_clip(const cone *sight, const lens *optic, const opening *way, polygon *out) {
    polygon_set(out, way->corners, way->corner_count);
    for (uint32_t i = 0; i < sight->ray.side_count; i++) {
        const span inside = points_span(out->points, out->count, &sight->planes[i]);
        if (inside.to <= 0) {
            return false;
        }
        if (inside.from < 0) {
            polygon_clip(out, &sight->planes[i], (int32_t)i);
        }
    }
    if (sight->ray.plane_count > sight->ray.side_count && !clip_to_entry(sight, way, out)) {
        return false;
    }
    for (uint32_t i = sight->ray.plane_count; i < sight->test_count; i++) {
        if (points_span(out->points, out->count, &sight->planes[i]).to < 0) {
            return false;
        }
    }
    return isinf(optic->range) || is_in_range(optic, way, out, sight->ray.plane_count > 0);
}

bool edge_plane(const lens *optic, const opening *way, const pcz_plane *face, double turn,
                const pcz_plane *cutters, uint32_t side_count, int32_t label, pcz_plane *out) {
    if (label >= 0 && (uint32_t)label < side_count) {
        *out = cutters[label];
        return true;
    }
    pcz_plane plane;
    if (label >= 0) {
        /* Of all the planes through the line where two meet, the one that holds the rays. */
        const pcz_plane *cutter = &cutters[label];
        plane = plane_mix(plane_scale(*cutter, lens_facing(optic, face)), *face,
                          -lens_facing(optic, cutter));
    } else {
        const uint32_t first = (uint32_t)(-1 - label);
        const pcz_vec3 from = way->corners[first];
        const pcz_vec3 to = way->corners[first + 1 < way->corner_count ? first + 1 : 0];
        plane = plane_through(
            from, vec_cross(vec_scale(vec_sub(to, from), turn), lens_ray_at(optic, from)));
    }
    const double length2 = vec_length2(plane.normal);
    *out = plane_scale(plane, 1 / sqrt(length2));
    return length2 > 1e-200;
}
