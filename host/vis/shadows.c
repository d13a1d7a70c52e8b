/* Anti-portals. Each hides by itself: two that meet do not hide what is behind their seam. */
#include "scene/gates.h"
#include "vis/cone.h"

enum { MOST_SHADOWS = 16 };

typedef struct occluder {
    const gate *door;
    double size; /* as it appears */
} occluder;

static uint32_t find_largest(walk *job, const cone *sight, occluder *largest) {
    const lens *optic = cone_lens(job, sight);
    uint32_t count = 0;
    EACH_GATE (job->world, &job->world->zones.items[sight->ray.zone], cone_meets_box, sight, door) {
        if (!door->anti || (door->stops & job->channels)) {
            continue;
        }
        const double distance = optic->parallel ? 1 : vec_distance(door->way.center, optic->eye);
        const occluder next = {door, door->way.radius / (distance + door->way.tolerance)};
        uint32_t at = count;
        for (; at > 0 && largest[at - 1].size < next.size; at--) {
            largest[at] = largest[at - 1];
        }
        largest[at] = next;
        job->widened = job->widened || count == MOST_SHADOWS;
        count += count < MOST_SHADOWS;
    }
    return count;
}

/* Only the part that is drawn can hide anything: not what is before the entry or outside a cap. */
static bool drawn_part(const cone *sight, const lens *optic, const opening *way, pcz_plane *cutters,
                       polygon *part) {
    uint32_t count = 0;
    if (sight->ray.plane_count > sight->ray.side_count) {
        cutters[count] = sight->planes[sight->ray.side_count];
        cutters[count++].offset += way->tolerance;
    }
    for (uint32_t i = 0; i < optic->cap_count; i++) {
        cutters[count++] = optic->caps[i];
    }
    polygon_set(part, way->corners, way->corner_count);
    for (uint32_t i = 0; i < count; i++) {
        if (!polygon_clip(part, &cutters[i], (int32_t)i)) {
            return false;
        }
    }
    return true;
}

static bool cast_shadow(walk *job, const cone *sight, const gate *door) {
    const lens *optic = cone_lens(job, sight);
    const opening *way = &door->way;
    const double facing = lens_facing(optic, &way->plane);
    pcz_plane cutters[1 + MOST_CAPS];
    polygon part;
    if (fabs(facing) <= (optic->parallel ? 1e-6 : way->tolerance) ||
        !drawn_part(sight, optic, way, cutters, &part)) {
        return true;
    }
    if (!array_reserve(&job->allocator, &job->planes, part.count + 1)) {
        return false;
    }
    const double turn = facing > 0 ? 1 : -1;
    const pcz_plane face = plane_scale(way->plane, turn);
    pcz_plane *planes = &job->planes.items[job->planes.count];
    planes[0] = plane_scale(face, -1);
    planes[0].offset -= way->tolerance;
    for (uint32_t i = 0; i < part.count; i++) {
        /* Here a missing plane would hide more, so the whole shadow goes instead. */
        if (!edge_plane(optic, way, &face, turn, cutters, 0, part.edges[i], &planes[i + 1])) {
            return true;
        }
    }
    const shadow cast = {(uint32_t)(door - job->world->gates.items), job->planes.count,
                         part.count + 1};
    job->planes.count += cast.plane_count;
    return array_push(&job->allocator, &job->shadows, cast);
}

bool shadows_cast(walk *job, cone *sight) {
    occluder largest[MOST_SHADOWS + 1];
    const uint32_t count = find_largest(job, sight, largest);
    sight->ray.first_shadow = job->shadows.count;
    for (uint32_t i = 0; i < count; i++) {
        if (!cast_shadow(job, sight, largest[i].door)) {
            return false;
        }
    }
    sight->ray.shadow_count = job->shadows.count - sight->ray.first_shadow;
    job->beams.items[sight->index].first_shadow = sight->ray.first_shadow;
    job->beams.items[sight->index].shadow_count = sight->ray.shadow_count;
    return true;
}

uint32_t shadows_hide(const walk *job, const beam *ray, const pcz_vec3 *points, uint32_t count) {
    for (uint32_t i = 0; i < ray->shadow_count; i++) {
        const shadow *cast = &job->shadows.items[ray->first_shadow + i];
        const pcz_plane *planes = &job->planes.items[cast->first_plane];
        uint32_t passed = 0;
        while (passed < cast->plane_count &&
               points_span(points, count, &planes[passed]).from >= 0) {
            passed++;
        }
        if (passed == cast->plane_count) {
            return cast->gate;
        }
    }
    return NONE;
}

uint32_t beam_shadow_on(const walk *job, const beam *ray, const pcz_box *box, uint32_t owner) {
    const pcz_world *world = job->world;
    for (uint32_t i = 0; i < ray->shadow_count; i++) {
        const shadow *cast = &job->shadows.items[ray->first_shadow + i];
        const pcz_plane *planes = &job->planes.items[cast->first_plane];
        uint32_t passed = 0;
        while (passed < cast->plane_count && plane_box_back(&planes[passed], box) >= 0) {
            passed++;
        }
        if (passed == cast->plane_count &&
            (owner == NONE ||
             world->sides.items[world->gates.items[cast->gate].side].mount.node != owner)) {
            return cast->gate;
        }
    }
    return NONE;
}
