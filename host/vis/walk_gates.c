/* One step of a walk: a beam meets the gates of its zone, and goes on through some. */
#include "scene/gates.h"
#include "scene/warp.h"
#include "vis/cone.h"

/* Among no more zones than this, a tangle of paths soon runs out. */
enum { FEW_ZONES = 48 };

static bool note_dead_end(walk *job, const gate *door) {
    if (!array_reserve(&job->allocator, &job->dead_ends, 1)) {
        return false;
    }
    if (marks_add_new(&job->dead_end_marks, door->side)) {
        array_put(&job->dead_ends, door->side);
    }
    return true;
}

static bool must_merge(const walk *job, const cone *sight) {
    return sight->index == NONE || job->beams.count - job->first_beam >= job->budget ||
           (job->tangles >= job->most_tangles && job->reached.count > FEW_ZONES);
}

static beam beam_through(const walk *job, const cone *sight, const gate *door) {
    beam next = sight->ray;
    next.zone = door->target;
    next.parent = sight->index;
    next.gate = (uint32_t)(door - job->world->gates.items);
    next.depth++;
    return next;
}

static bool pass_unchanged(walk *job, const cone *sight, const gate *door) {
    if (!gate_leads_on(door)) {
        return note_dead_end(job, door);
    }
    reached_zone *known = walk_reach(job, door->target);
    if (!known || (sight->index != NONE && known->shape == sight->ray.shape)) {
        return known != NULL;
    }
    if (must_merge(job, sight)) {
        return merge_into(job, door->target, sight, NULL);
    }
    known->shape = sight->ray.shape;
    const beam next = beam_through(job, sight, door);
    return walk_add_beam(job, &next, sight->planes);
}

static pcz_rect rect_of(const lens *optic, const polygon *part, pcz_rect limit) {
    span across = {INFINITY, -INFINITY};
    span up = across;
    for (uint32_t i = 0; i < part->count; i++) {
        double x;
        double y;
        if (!optic->is_camera || !lens_project(optic, part->points[i], &x, &y)) {
            return limit;
        }
        across = (span){lesser(across.from, x), greater(across.to, x)};
        up = (span){lesser(up.from, y), greater(up.to, y)};
    }
    return (pcz_rect){(float)clamp(across.from - SCREEN_SLACK, limit.min_x, limit.max_x),
                      (float)clamp(up.from - SCREEN_SLACK, limit.min_y, limit.max_y),
                      (float)clamp(across.to + SCREEN_SLACK, limit.min_x, limit.max_x),
                      (float)clamp(up.to + SCREEN_SLACK, limit.min_y, limit.max_y)};
}

static bool pass_narrowed(walk *job, const cone *sight, const gate *door, const polygon *part) {
    const lens *optic = cone_lens(job, sight);
    beam next = beam_through(job, sight, door);
    pcz_plane planes[MOST_BEAM_SIDES + 1];
    /* With too many edges an even share is kept. Leaving out a plane can only widen the beam. */
    const uint32_t stride = (part->count + MOST_BEAM_SIDES - 1) / MOST_BEAM_SIDES;
    job->widened = job->widened || stride > 1;
    next.side_count = 0;
    for (uint32_t i = 0; i < part->count; i += stride) {
        next.side_count +=
            edge_plane(optic, &door->way, &door->way.plane, 1, sight->planes, sight->ray.side_count,
                       part->edges[i], &planes[next.side_count]);
    }
    planes[next.side_count] = plane_scale(door->way.plane, -1);
    next.plane_count = next.side_count + 1;
    next.shape = NONE;
    next.whole = false;
    next.rect = rect_of(optic, part, sight->ray.rect);
    next.bounds = box_intersection(
        box_grown(lens_sweep(optic, part->points, part->count), door->way.tolerance),
        optic->bounds);
    return box_is_empty(&next.bounds) ||
           (door->warp ? walk_note_sighting : walk_add_beam)(job, &next, planes);
}

/* Each portal lies beyond the last, so a path can only come round again where two share a plane or
 * a plane was left out. */
static bool comes_round_again(const walk *job, const cone *sight, const gate *door) {
    const beam *ray = &sight->ray;
    const bool level = ray->plane_count > ray->side_count &&
                       fabs(plane_distance(&sight->planes[ray->side_count], door->way.center)) <=
                           door->way.tolerance;
    if (!level && !job->widened) {
        return ray->depth > job->world->gates.count;
    }
    for (; ray->depth > 0; ray = &job->beams.items[ray->parent]) {
        if (&job->world->gates.items[ray->gate] == door) {
            return true;
        }
    }
    return false;
}

static inline bool clip_unhidden(const walk *job, const cone *sight, const opening *way,
                                 polygon *part) {
    return cone_clip(sight, cone_lens(job, sight), way, part) &&
           !(sight->ray.shadow_count &&
             shadows_hide(job, &sight->ray, part->points, part->count) != NONE);
}

static bool meet_polygon(walk *job, const cone *sight, const gate *door) {
    const lens *optic = cone_lens(job, sight);
    const opening *way = &door->way;
    const double facing = lens_facing(optic, &way->plane);
    if (!optic->parallel && fabs(facing) <= way->tolerance) {
        /* The planes through the edges would collapse, so from in the opening none is added. */
        const bool in_opening = polygon_covers(way->corners, way->corner_count, way->plane.normal,
                                               optic->eye, way->tolerance);
        if (in_opening || facing <= 1e-3 * way->tolerance) {
            return !in_opening || pass_unchanged(job, sight, door);
        }
    } else if (facing <= (optic->parallel ? 1e-12 : 0)) {
        return true;
    }
    polygon part;
    if (!clip_unhidden(job, sight, way, &part)) {
        return true;
    }
    if (!gate_leads_on(door)) {
        return note_dead_end(job, door);
    }
    if (must_merge(job, sight)) {
        return merge_into(job, door->target, sight, &part);
    }
    return comes_round_again(job, sight, door) || pass_narrowed(job, sight, door, &part);
}

/* From in a teleporter's opening, all that is beyond its plane is seen through it. */
static bool look_from_warp(walk *job, const cone *sight, const gate *door) {
    beam next = beam_through(job, sight, door);
    pcz_plane planes[MOST_LENS_SIDES + 1];
    memcpy(planes, sight->planes, next.side_count * sizeof *planes);
    planes[next.side_count] = plane_scale(door->way.plane, -1);
    next.plane_count = next.side_count + 1;
    next.shape = NONE;
    next.whole = false;
    return walk_note_sighting(job, &next, planes);
}

static bool meet_warp(walk *job, const cone *sight, const gate *door) {
    const lens *optic = cone_lens(job, sight);
    const opening *way = &door->way;
    const double facing = lens_facing(optic, &way->plane);
    if (!optic->parallel && fabs(facing) <= way->tolerance) {
        return !sight->ray.whole || warp_is_mirror(door) ||
               !polygon_covers(way->corners, way->corner_count, way->plane.normal, optic->eye,
                               way->tolerance) ||
               look_from_warp(job, sight, door);
    }
    polygon part;
    return facing <= (optic->parallel ? 1e-12 : 0) || !clip_unhidden(job, sight, way, &part) ||
           pass_narrowed(job, sight, door, &part);
}

static bool meet_warps(walk *job, const cone *sight, const zone *place) {
    EACH_WARP (job->world, place, door) {
        if (!(door->stops & job->channels)) {
            job->portal_tests++;
            if (!meet_warp(job, sight, door)) {
                return false;
            }
        }
    }
    return true;
}

static bool meet_solid(walk *job, const cone *sight, const gate *door) {
    if (!cone_meets_solid(sight, cone_lens(job, sight), &door->way)) {
        return true;
    }
    const pcz_box reach = gate_reach(door);
    return beam_shadow_on(job, &sight->ray, &reach, NONE) != NONE ||
           pass_unchanged(job, sight, door);
}

static inline bool meet_gate(walk *job, const cone *sight, const gate *door) {
    const reached_zone *known = gate_leads_on(door) ? walk_reached(job, door->target) : NULL;
    if (door->anti || (door->stops & job->channels) || (known && known->whole)) {
        return true;
    }
    job->portal_tests++;
    return (opening_is_polygon(&door->way) ? meet_polygon : meet_solid)(job, sight, door);
}

static bool meet_gates(walk *job, const cone *sight, const zone *place) {
    if (place->gates.count > MOST_IN_LIST || cone_lens(job, sight)->parallel) {
        EACH_GATE (job->world, place, cone_meets_box, sight, door) {
            if (!meet_gate(job, sight, door)) {
                return false;
            }
        }
        return true;
    }
    /* Half of a room's doors face away, which is quicker to see than that they are out of sight. */
    const pcz_vec3 eye = cone_lens(job, sight)->eye;
    for (uint32_t i = 0; i < place->gates.count; i++) {
        const gate_entry *entry = &place->gates.items[i];
        if (entry_side(entry, &eye) >= 0 && cone_meets_box(sight, &entry->box) &&
            !meet_gate(job, sight, &job->world->gates.items[entry->gate])) {
            return false;
        }
    }
    return true;
}

bool walk_expand(walk *job, cone *sight) {
    const zone *place = &job->world->zones.items[sight->ray.zone];
    if (place->anti_count > 0 && job->uses_anti_portals && sight->index != NONE &&
        !shadows_cast(job, sight)) {
        return false;
    }
    if (job->world->warp_count > 0 && !job->ignores_warps && !meet_warps(job, sight, place)) {
        return false;
    }
    return job->ignores_portals || meet_gates(job, sight, place);
}
