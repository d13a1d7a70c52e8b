/* Going through teleporters, a piece at a time.
 *
 * A root that crosses has its position and rotation transformed. A child's are relative to its
 * parent, so it crosses by noting the teleporter (`beyond`), which then counts as part of its pose.
 * When the parent follows, the two are on one side again. A parent that goes first leaves its
 * children beyond the other end, as seen from it, until they catch up.
 *
 * A carried zone cannot be in two places. While it is partly through, it gets a gate of the
 * teleporter as well, by which it is seen from the far end and sees it. */
#include "trace/warp.h"
#include "update/tracking.h"
#include "update/update.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/rig.h"

/* A line from a parent to its child may pass this far from a teleporter's centre, in radii. */
#define JOINING_REACH 2

bool teleporter_is_moved_by(const pcz_world *world, const placed_portal *gate, uint32_t index) {
    return node_is_moved_by(world, gate->node, index) ||
           node_is_moved_by(world, warp_exit(world, gate)->node, index) ||
           !zone_admits(world, gate->zone, index) || !zone_admits(world, gate->target, index);
}

bool teleporter_takes(const pcz_world *world, const tracked *job, const placed_portal *gate) {
    /* A node does not fall through a teleporter that it holds. */
    return (job->beyond == NONE || job->beyond == gate->twin) &&
           !teleporter_is_moved_by(world, gate, job->index);
}

static bool raise_crossing(pcz_world *world, const tracked *job, const placed_portal *gate,
                           bool is_root) {
    const uint32_t event = world->events.count;
    return event_raise(world, gate->bars_movement ? PCZ_EVENT_RELOCATED : PCZ_EVENT_CROSSED,
                       job->index, gate->zone, gate->target, gate->side) &&
           (!is_root || world->events.count == event ||
            array_push(&world->allocator, &world->event_warps,
                       (event_warp){warp_in_world(world, gate), event}));
}

bool teleporter_cross(pcz_world *world, tracked *job, segment_trace *trace,
                      const placed_portal *gate, double when) {
    const pcz_transform change = warp_change(world, gate);
    pcz_vec3 through = vec_along(trace->origin, trace->step, when);
    if (trace->with_motion && gate->motion != NONE) {
        through = motion_carry(&world->motions.items[gate->motion].move, through, when);
    }
    const pcz_vec3 end = vec_add(trace->origin, trace->step);
    const bool is_last = ++job->warp_count == PCZ_MAX_WARPS;
    pcz_transform step = frame_change(world, job->frame, world->zones.items[gate->zone].frame);
    step.origin = is_last ? vec_add(step.origin, vec_sub(through, end)) : step.origin;
    step = affine_compose(&change, &step);

    *trace = segment_between(gate->target, affine_point(&change, through),
                             affine_point(&change, is_last ? through : end), job->index);
    trace->warps = TELEPORTERS;
    trace->came_by = gate->twin;
    job->warped = job->warp_count == 1 ? step : affine_compose(&step, &job->warped);
    job->frame = world->zones.items[gate->target].frame;
    job->target = affine_point(&step, job->target);
    job->knee = affine_vector(&step, job->knee);
    job->home = gate->target;
    job->teleporter = gate->side;
    const bool is_root = node_parent(world, &world->nodes.items[job->index]) == NONE;
    job->beyond = is_root || job->beyond != NONE ? NONE : gate->side;
    return raise_crossing(world, job, gate, is_root);
}

bool teleporter_joins(const pcz_world *world, const tracked *job) {
    const placed_portal *entry = warp_of_side(world, job->beyond);
    const portal_opening *exit = &warp_exit(world, entry)->opening;
    const pcz_vec3 child =
        frame_point(world, job->frame, world->zones.items[entry->target].frame, job->target);
    const double ahead = plane_distance(&exit->plane, child);
    const rig_record *rig = rig_of(world, job->index);
    if (ahead < -exit->tolerance ||
        (!(rig->state & RIG_DRAGGED) && rig_of(world, rig->parent)->carried == NONE)) {
        return ahead >= -exit->tolerance;
    }
    const node_record *above = &world->nodes.items[rig->parent];
    const pcz_transform change = warp_change(world, entry);
    const pcz_vec3 parent =
        affine_point(&change, frame_point(world, node_frame(world, above),
                                          world->zones.items[entry->zone].frame, above->position));
    const double behind = -plane_distance(&exit->plane, parent);
    const double share = clamp(behind / (behind + ahead + exit->tolerance), 0, 1);
    return behind >= -exit->tolerance && vec_distance(vec_lerp(parent, child, share),
                                                      exit->center) <= JOINING_REACH * exit->radius;
}

void teleporter_finish(pcz_world *world, const tracked *job) {
    rig_record *rig = rig_of(world, job->index);
    const uint32_t far_end = warp_of_side(world, job->teleporter)->twin;
    for (uint32_t at = rig->first_child; at != NONE; at = rig_of(world, at)->next) {
        node_record *child = &world->nodes.items[at];
        uint32_t *beyond = &rig_of(world, at)->beyond;
        const bool is_placed = child->head.state & PUBLISHED;
        if (is_placed && node_frame(world, child) == rig->carried) {
            continue; /* it is in the cabin, and goes with that */
        }
        if (!is_placed || job->warp_count > 1 || (node_flags(child) & PCZ_NODE_ANCHORED) ||
            (*beyond != NONE && *beyond != job->teleporter)) {
            child->head.state |= NODE_JUMPED;
        } else {
            *beyond = *beyond == NONE ? far_end : NONE;
        }
        rig_touch(world, at, RIG_TURNED | RIG_DRAGGED);
    }
    rig->beyond = job->beyond;
    rig->state |= RIG_TURNED | RIG_WARPED;
    pose_rig(world, job->index);
}

static void note_echo(pcz_world *world, const placed_portal *gate, const pcz_box *box) {
    double *reach = &world->zones.items[gate->target].echo_reach;
    *reach = greater(*reach, 2 * box_diagonal(*box));
}

static bool is_cabin(const pcz_world *world, const rig_record *carrier, uint32_t ref) {
    return ref_kind(ref) == REF_ZONE &&
           world->zones.items[ref_index(ref)].frame == carrier->carried;
}

/* In the frame of its carrier's new home. Its own frame is yet to follow that through a warp. */
static pcz_box cabin_box(const pcz_world *world, const tracked *job, const zone_record *cabin,
                         uint32_t home_frame) {
    const uint32_t frame = job->warp_count ? rig_of(world, job->index)->frame : home_frame;
    const pcz_box box = cabin->volume ? frame_box(world, WORLD_FRAME, frame, cabin->bounds)
                                      : frame_box(world, cabin->frame, frame, gates_bounds(cabin));
    return job->warp_count ? affine_box(&job->warped, &box) : box;
}

/* The teleporter that a carrier is partly through, or NONE. A carrier inside such a cabin counts as
 * partly through too. */
static uint32_t teleporter_round(pcz_world *world, const tracked *job, const node_record *next) {
    const uint32_t index = job->index;
    const rig_record *carrier = rig_of(world, index);
    const zone_record *home = &world->zones.items[next->home];
    if (home->warps.count == 0 || (node_flags(next) & PCZ_NODE_ANCHORED)) {
        return NONE;
    }
    pcz_box box = node_box(next);
    ID_SET_EACH (&carrier->attached, ref) {
        const zone_record *zone =
            &world->zones.items[is_cabin(world, carrier, ref) ? ref_index(ref) : 0];
        if (is_cabin(world, carrier, ref) && (zone->volume || zone->gates.count > 0)) {
            box = box_union(box, cabin_box(world, job, zone, home->frame));
        }
    }
    const pcz_box near = world->frames.items[home->frame].in_teleporter ? box_everything() : box;
    EACH_GATE (world, &home->warps, &near, gate) {
        if (!warp_is_mirror(gate) && (gate->secondary || warp_is_entered_by(gate, &box)) &&
            !node_is_moved_by(world, gate->node, index)) {
            note_echo(world, gate, &box);
            return gate->side;
        }
    }
    return NONE;
}

/* Two carriers that stand in each other can hand a teleporter to and fro, so in a truce none gives
 * one up. */
static bool share_teleporter(pcz_world *world, uint32_t cabin, uint32_t side) {
    EACH_GATE (world, &world->zones.items[cabin].warps, &all_space, gate) {
        if (gate->secondary && gate->side != side && !world->truce) {
            id_array_remove(&world->sides.items[gate->side].cabins, cabin);
            ref_queue(world, ref_make(REF_SIDE, gate->side));
        }
    }
    if (side == NONE || id_array_has(&world->sides.items[side].cabins, cabin)) {
        return true;
    }
    ref_queue(world, ref_make(REF_SIDE, side));
    return array_push(&world->allocator, &world->sides.items[side].cabins, cabin);
}

bool teleporters_note_overlaps(pcz_world *world, const tracked *job, const node_record *next) {
    const uint32_t index = job->index;
    for (uint32_t i = 0; node_may_echo(next) && i < world->touched.count; i++) {
        const zone_record *zone = &world->zones.items[world->touched.items[i]];
        const pcz_box box = node_box_in(world, next, zone->frame);
        EACH_GATE (world, &zone->warps, &box, gate) {
            if (!warp_is_mirror(gate) && warp_is_entered_by(gate, &box)) {
                note_echo(world, gate, &box);
            }
        }
    }
    if (next->rig == NONE || rig_of(world, index)->carried == NONE) {
        return true;
    }
    const rig_record *carrier = rig_of(world, index);
    frame_record *frame = &world->frames.items[carrier->carried];
    const uint32_t side = teleporter_round(world, job, next);
    if (side == NONE && !frame->in_teleporter) {
        return true;
    }
    frame->in_teleporter = true;
    ID_SET_EACH (&carrier->attached, ref) {
        if (is_cabin(world, carrier, ref) && !share_teleporter(world, ref_index(ref), side)) {
            return false;
        }
    }
    frame->in_teleporter = side != NONE || world->truce; /* it may then have kept one */
    return true;
}

void events_point_at_warps(pcz_world *world) {
    for (uint32_t i = 0; i < world->event_warps.count; i++) {
        const event_warp *kept = &world->event_warps.items[i];
        world->events.items[kept->event].warp = &kept->warp;
    }
}
