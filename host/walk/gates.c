/* One step of a walk: a beam meets the gates of its zone, and goes on through some. */
#include "world/gates.h"
#include "trace/warp.h"
#include "walk/cone.h"

/* Among no more zones than this, paths cannot multiply for long. */
enum { FEW_ZONES = 48 };

static bool note_dead_end(portal_walk *walk, const placed_portal *gate) {
    if (!array_reserve(&walk->allocator, &walk->dead_ends, 1)) {
        return false;
    }
    if (marks_add_new(&walk->dead_end_marks, gate->side)) {
        array_put(&walk->dead_ends, gate->side);
    }
    return true;
}

static bool must_merge(const portal_walk *walk, const beam_cone *cone) {
    return cone->index == NONE || walk->beams.count - walk->first_beam >= walk->budget ||
           (walk->repeat_paths >= walk->most_repeat_paths && walk->reached.count > FEW_ZONES);
}

static walk_beam beam_through(const portal_walk *walk, const beam_cone *cone,
                              const placed_portal *gate) {
    walk_beam next = cone->beam;
    next.zone = gate->target;
    next.parent = cone->index;
    next.gate = (uint32_t)(gate - walk->world->gates.items);
    next.depth++;
    next.share = cone_share_through(walk, cone, gate);
    return next;
}

static bool pass_unchanged(portal_walk *walk, const beam_cone *cone, const placed_portal *gate) {
    if (!gate_leads_on(gate)) {
        return note_dead_end(walk, gate);
    }
    reached_zone *known = walk_reach(walk, gate->target);
    if (!known || (cone->index != NONE && known->shape == cone->beam.shape)) {
        return known != NULL;
    }
    if (must_merge(walk, cone)) {
        return merge_into(walk, gate, cone, NULL);
    }
    known->shape = cone->beam.shape;
    const walk_beam next = beam_through(walk, cone, gate);
    return walk_add_beam(walk, &next, cone->planes);
}

static pcz_rect rect_of(const walk_lens *lens, const polygon *part, pcz_rect limit) {
    interval across = {INFINITY, -INFINITY};
    interval up = across;
    for (uint32_t i = 0; i < part->count; i++) {
        double x;
        double y;
        if (!lens_project(lens, part->points[i], &x, &y)) {
            return limit;
        }
        across = (interval){lesser(across.from, x), greater(across.to, x)};
        up = (interval){lesser(up.from, y), greater(up.to, y)};
    }
    return (pcz_rect){(float)clamp(across.from - SCREEN_SLACK, limit.min_x, limit.max_x),
                      (float)clamp(up.from - SCREEN_SLACK, limit.min_y, limit.max_y),
                      (float)clamp(across.to + SCREEN_SLACK, limit.min_x, limit.max_x),
                      (float)clamp(up.to + SCREEN_SLACK, limit.min_y, limit.max_y)};
}

static bool pass_narrowed(portal_walk *walk, const beam_cone *cone, const placed_portal *gate,
                          const polygon *part) {
    const walk_lens *lens = cone_lens(walk, cone);
    walk_beam next = beam_through(walk, cone, gate);
    pcz_plane planes[MOST_BEAM_SIDES + 1];
    /* With too many edges an even share is kept. Leaving out a plane can only widen the beam. */
    const uint32_t stride = (part->count + MOST_BEAM_SIDES - 1) / MOST_BEAM_SIDES;
    walk->widened = walk->widened || stride > 1;
    next.side_count = 0;
    for (uint32_t i = 0; i < part->count; i += stride) {
        next.side_count +=
            edge_plane(lens, &gate->opening, &gate->opening.plane, 1, cone->planes,
                       cone->beam.side_count, part->edges[i], &planes[next.side_count]);
    }
    planes[next.side_count] = plane_scale(gate->opening.plane, -1);
    next.plane_count = next.side_count + 1;
    next.shape = NONE;
    next.whole = false;
    next.rect = lens->is_camera ? rect_of(lens, part, next.rect) : next.rect;
    next.bounds = box_intersection(
        box_grown(lens_sweep(lens, part->points, part->count), gate->opening.tolerance),
        lens->bounds);
    return box_is_empty(&next.bounds) ||
           (gate->warp ? walk_note_sighting : walk_add_beam)(walk, &next, planes);
}

/* Each portal lies beyond the last, so a path can only come round again where two share a plane or
 * a plane was left out. */
static bool comes_round_again(const portal_walk *walk, const beam_cone *cone,
                              const placed_portal *gate) {
    const walk_beam *beam = &cone->beam;
    const bool level = beam->plane_count > beam->side_count &&
                       fabs(plane_distance(&cone->planes[beam->side_count],
                                           gate->opening.center)) <= gate->opening.tolerance;
    if (!level && !walk->widened) {
        return beam->depth > walk->world->gates.count;
    }
    for (; beam->depth > 0; beam = &walk->beams.items[beam->parent]) {
        if (&walk->world->gates.items[beam->gate] == gate) {
            return true;
        }
    }
    return false;
}

static inline bool clip_unhidden(const portal_walk *walk, const beam_cone *cone,
                                 const portal_opening *opening, polygon *part) {
    return cone_clip(cone, cone_lens(walk, cone), opening, part) &&
           !(cone->beam.occluder_count &&
             occluders_hide(walk, &cone->beam, part->points, part->count) != NONE);
}

static bool meet_polygon(portal_walk *walk, const beam_cone *cone, const placed_portal *gate) {
    const walk_lens *lens = cone_lens(walk, cone);
    const portal_opening *opening = &gate->opening;
    const double facing = lens_facing(lens, &opening->plane);
    if (!lens->parallel && fabs(facing) <= opening->tolerance) {
        /* The planes through the edges would collapse, so from in the opening none is added. */
        const bool in_opening =
            polygon_covers(opening->corners, opening->corner_count, opening->plane.normal,
                           lens->eye, opening->tolerance);
        if (in_opening || facing <= 1e-3 * opening->tolerance) {
            return !in_opening || pass_unchanged(walk, cone, gate);
        }
    } else if (facing <= (lens->parallel ? 1e-12 : 0)) {
        return true;
    }
    polygon part;
    if (!clip_unhidden(walk, cone, opening, &part)) {
        return true;
    }
    if (!gate_leads_on(gate)) {
        return note_dead_end(walk, gate);
    }
    if (must_merge(walk, cone)) {
        return merge_into(walk, gate, cone, &part);
    }
    return comes_round_again(walk, cone, gate) || pass_narrowed(walk, cone, gate, &part);
}

/* From in a teleporter's opening, all that is beyond its plane is seen through it. */
static bool look_from_warp(portal_walk *walk, const beam_cone *cone, const placed_portal *gate) {
    walk_beam next = beam_through(walk, cone, gate);
    pcz_plane planes[MOST_LENS_SIDES + 1];
    memcpy(planes, cone->planes, next.side_count * sizeof *planes);
    planes[next.side_count] = plane_scale(gate->opening.plane, -1);
    next.plane_count = next.side_count + 1;
    next.shape = NONE;
    next.whole = false;
    return walk_note_sighting(walk, &next, planes);
}

static bool meet_warp(portal_walk *walk, const beam_cone *cone, const placed_portal *gate) {
    const walk_lens *lens = cone_lens(walk, cone);
    const portal_opening *opening = &gate->opening;
    const double facing = lens_facing(lens, &opening->plane);
    if (!lens->parallel && fabs(facing) <= opening->tolerance) {
        return !cone->beam.whole || warp_is_mirror(gate) ||
               !polygon_covers(opening->corners, opening->corner_count, opening->plane.normal,
                               lens->eye, opening->tolerance) ||
               look_from_warp(walk, cone, gate);
    }
    polygon part;
    return facing <= (lens->parallel ? 1e-12 : 0) || !clip_unhidden(walk, cone, opening, &part) ||
           pass_narrowed(walk, cone, gate, &part);
}

static bool meet_warps(portal_walk *walk, const beam_cone *cone, const zone_record *zone) {
    EACH_GATE_WHERE (walk->world, &zone->warps, &cone->beam.bounds, cone_meets_box, cone, gate) {
        if (!(gate->stops & walk->channels)) {
            walk->portal_tests++;
            if (!meet_warp(walk, cone, gate)) {
                return false;
            }
        }
    }
    return true;
}

static bool meet_solid(portal_walk *walk, const beam_cone *cone, const placed_portal *gate) {
    if (!cone_meets_solid(cone, cone_lens(walk, cone), &gate->opening)) {
        return true;
    }
    const pcz_box reach = gate_reach(gate);
    return beam_occluder_of(walk, &cone->beam, &reach, NONE) != NONE ||
           pass_unchanged(walk, cone, gate);
}

static inline bool meet_gate(portal_walk *walk, const beam_cone *cone, const placed_portal *gate) {
    const reached_zone *known = gate_leads_on(gate) ? walk_reached(walk, gate->target) : NULL;
    if ((gate->stops & walk->channels) || (known && known->whole)) {
        return true;
    }
    walk->portal_tests++;
    return (opening_is_polygon(&gate->opening) ? meet_polygon : meet_solid)(walk, cone, gate);
}

static bool goes_back_to_sky(const portal_walk *walk, const placed_portal *gate) {
    return walk->sky_gate != NONE && gate_leads_on(gate) &&
           walk->world->zones.items[gate->target].sky_place;
}

static bool meet_sky_gate(portal_walk *walk, const beam_cone *cone) {
    const placed_portal *gate = &walk->world->gates.items[walk->sky_gate];
    return gate->warp ? (gate->stops & walk->channels) || meet_warp(walk, cone, gate)
                      : goes_back_to_sky(walk, gate) || meet_gate(walk, cone, gate);
}

static bool meet_gates(portal_walk *walk, const beam_cone *cone, const zone_record *zone) {
    if (zone->gates.count > MOST_IN_LIST || cone_lens(walk, cone)->parallel) {
        EACH_GATE_WHERE (walk->world, &zone->gates, &cone->beam.bounds, cone_meets_box, cone,
                         gate) {
            if (!goes_back_to_sky(walk, gate) && !meet_gate(walk, cone, gate)) {
                return false;
            }
        }
        return true;
    }
    /* Half of a room's doors face away, which is quicker to see than that they are out of sight. */
    const pcz_vec3 eye = cone_lens(walk, cone)->eye;
    const placed_portal *gates = walk->world->gates.items;
    const placed_portal *in_sight[MOST_IN_LIST];
    uint32_t count = 0;
    for (uint32_t i = 0; i < zone->gates.count; i++) {
        const gate_entry *entry = &zone->gates.items[i];
        if (entry_side(entry, &eye) >= 0 && cone_meets_box(cone, &entry->box)) {
            in_sight[count++] = &gates[entry->gate];
            gate_prefetch(walk->world, entry->gate, entry->target);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!meet_gate(walk, cone, in_sight[i])) {
            return false;
        }
    }
    return true;
}

bool walk_expand(portal_walk *walk, beam_cone *cone) {
    const zone_record *zone = &walk->world->zones.items[cone->beam.zone];
    if (walk->sky_gate != NONE && cone->index == 0) {
        return meet_sky_gate(walk, cone);
    }
    if (walk->uses_anti_portals && zone->anti_portals.count > 0 && cone->index != NONE &&
        !occluders_find(walk, cone)) {
        return false;
    }
    if (walk->world->warp_count > 0 && !walk->ignores_warps && !meet_warps(walk, cone, zone)) {
        return false;
    }
    return walk->ignores_portals || meet_gates(walk, cone, zone);
}
