/* Deciding which zone is a node's home. */
#include "trace/locate.h"
#include "trace/segment.h"
#include "update/tracking.h"
#include "world/frame.h"

void homing_aim(const pcz_world *world, uint32_t index, tracked *job) {
    const node_record *node = &world->nodes.items[index];
    const rig_record *rig = node->rig == NONE ? NULL : rig_of(world, index);
    job->index = index;
    job->frame = node_own_frame(world, node);
    job->target = node_target(world, node);
    job->knee = bounds_knee(node->turn == NONE ? &node->extent : &turn_of(world, node)->bounds);
    job->warp_count = 0;
    job->beyond = rig ? rig->beyond : NONE;
    if (node->turn != NONE && !vec_is_zero(job->knee)) {
        const pcz_transform pose = node_pose(world, node);
        job->knee = !rig || vec_is_zero(rig->tracking_point) ? affine_vector(&pose, job->knee)
                                                             : vec_splat(0);
    }
}

static pcz_vec3 target_in(const pcz_world *world, const tracked *job, uint32_t zone_number) {
    return frame_point(world, job->frame, world->zones.items[zone_number].frame, job->target);
}

static pcz_vec3 knee_in(const pcz_world *world, const tracked *job, uint32_t zone_number) {
    if (vec_is_zero(job->knee)) {
        return job->knee;
    }
    const pcz_transform change =
        frame_change(world, job->frame, world->zones.items[zone_number].frame);
    return affine_vector(&change, job->knee);
}

/* A node that stands on a floor is in the room above it, though its foot be just below. */
static uint32_t locate_target(const pcz_world *world, const tracked *job) {
    const pcz_vec3 target = frame_point(world, job->frame, WORLD_FRAME, job->target);
    if (!vec_is_zero(job->knee)) {
        const pcz_vec3 knee = affine_vector(frame_world(world, job->frame), job->knee);
        const uint32_t above = locate(world, vec_add(target, knee), job->index);
        if (above != NONE &&
            (!world->zones.items[above].volume ||
             zone_nearly_holds(&world->zones.items[above], target_in(world, job, above), 1))) {
            return above;
        }
    }
    return locate(world, target, job->index);
}

static uint32_t parent_of(const pcz_world *world, uint32_t index) {
    return node_parent(world, &world->nodes.items[index]);
}

/* Where a line from the parent, which has been tracked already, leads. */
static uint32_t trace_from_parent(const pcz_world *world, const tracked *job, bool first) {
    const node_record *parent = &world->nodes.items[parent_of(world, job->index)];
    const uint32_t end = segment_end_zone(world, parent->home, parent->position,
                                          target_in(world, job, parent->home), job->index);
    const arrival step = {.zone = end,
                          .from = frame_point(world, node_frame(world, parent),
                                              world->zones.items[end].frame, parent->position),
                          .to = target_in(world, job, end),
                          .knee = knee_in(world, job, end),
                          .traveller = job->index,
                          .crossed = end != parent->home,
                          .first = first};
    return locate_after(world, &step);
}

/* The zone of a node with no history. */
static uint32_t find_afresh(const pcz_world *world, const tracked *job) {
    const uint32_t parent = parent_of(world, job->index);
    /* A carrier is outside what it carries, so a line from it says little of its children. */
    uint32_t found =
        parent == NONE || rig_of(world, parent)->carried != NONE ? locate_target(world, job) : NONE;
    if (found == NONE && parent != NONE) {
        found = trace_from_parent(world, job, true);
    }
    return zone_admits(world, found, job->index) ? found : DEFAULT_ZONE;
}

static bool relocate(pcz_world *world, tracked *job, uint32_t zone_number) {
    const uint32_t from = job->home;
    job->home = zone_number;
    return from == zone_number || from == NONE ||
           event_raise(world, PCZ_EVENT_RELOCATED, job->index, from, zone_number, NONE);
}

/* Where volumes cannot tell, a child that was dragged through a wall is found from its parent. */
static bool follow_tether(pcz_world *world, tracked *job) {
    const uint32_t parent_index = parent_of(world, job->index);
    if (parent_index == NONE) {
        return true;
    }
    rig_record *rig = rig_of(world, job->index);
    const node_record *parent = &world->nodes.items[parent_index];
    const bool dragged = (rig->state & RIG_DRAGGED) && (rig->state & RIG_TETHERED);
    bool tethered = node_can_tether(world, parent) && job->beyond == NONE;
    if (tethered && job->home != parent->home) {
        const bool can_tell = world->zones.items[job->home].volume;
        const uint32_t traced = can_tell ? NONE : trace_from_parent(world, job, false);
        if (traced != NONE && dragged && !relocate(world, job, traced)) {
            return false;
        }
        tethered = traced == job->home;
    }
    rig->state = (rig->state & ~(uint32_t)RIG_TETHERED) | (tethered ? RIG_TETHERED : 0);
    return true;
}

/* Coordinates that have been through other frames come back a little off. */
static bool really_moved(const pcz_world *world, const tracked *job, pcz_vec3 from, pcz_vec3 to) {
    const uint32_t home_frame = world->zones.items[job->home].frame;
    const double size = vec_magnitude(from) +
                        vec_magnitude(frame_world(world, job->frame)->origin) +
                        vec_magnitude(frame_world(world, home_frame)->origin);
    return vec_magnitude(vec_sub(to, from)) > 1e-14 * size;
}

static bool cross_door(pcz_world *world, tracked *job, segment_trace *trace,
                       const placed_portal *gate, double when) {
    const uint32_t from = job->home;
    segment_cross(world, trace, gate, when);
    job->home = trace->zone;
    return event_raise(world, gate->bars_movement ? PCZ_EVENT_RELOCATED : PCZ_EVENT_CROSSED,
                       job->index, from, trace->zone, gate->side);
}

static bool holds_a_fixed_portal(const pcz_world *world, uint32_t index) {
    const rig_record *rig = world->nodes.items[index].rig == NONE ? NULL : rig_of(world, index);
    if (!rig || rig->carried != NONE) {
        return false;
    }
    ID_SET_EACH (&rig->attached, ref) {
        if (ref_kind(ref) == REF_SIDE &&
            !(world->sides.items[ref_index(ref)].head.state & SIDE_FOLLOWS)) {
            return true;
        }
    }
    return false;
}

/* A vehicle picks up the loose things that its openings sweep, but not the gate it drives through.
 */
static bool is_passed_by(const pcz_world *world, const tracked *job, const placed_portal *gate) {
    return world->zones.items[gate->target].frame != world->zones.items[job->home].frame &&
           holds_a_fixed_portal(world, job->index);
}

static segment_trace path_of(const pcz_world *world, const tracked *job, pcz_vec3 from,
                             pcz_vec3 to) {
    segment_trace trace = segment_between(job->home, from, to, job->index);
    trace.with_motion = true;
    trace.warps = world->warp_count > 0 ? TELEPORTERS : NO_WARPS;
    segment_clear_sills(world, &trace, knee_in(world, job, job->home));
    return trace;
}

/* The zone that a path really ends in, once it has been followed. */
static uint32_t end_of_path(const pcz_world *world, const tracked *job, const segment_trace *trace,
                            bool crossed) {
    const arrival step = {.zone = job->home,
                          .from = trace->origin,
                          .to = target_in(world, job, job->home),
                          .knee = knee_in(world, job, job->home),
                          .traveller = job->index,
                          .crossed = crossed};
    return locate_after(world, &step);
}

bool homing_foresee(const pcz_world *world, uint32_t index, uint32_t *home, uint32_t *door) {
    const node_record *node = &world->nodes.items[index];
    tracked job;
    homing_aim(world, index, &job);
    job.home = node->home;
    if (world->settling || (node_flags(node) & PCZ_NODE_ANCHORED) ||
        !zone_is_alive(world, node->home) ||
        !really_moved(world, &job, node->position, job.target)) {
        return false;
    }
    segment_trace trace = path_of(world, &job, node->position, job.target);
    double when = 0;
    const placed_portal *gate = segment_next_gate(world, &trace, &when);
    if (gate) {
        if (gate->warp || gate->bars_movement) {
            return false;
        }
        segment_cross(world, &trace, gate, when);
        job.home = trace.zone;
    }
    *home = job.home;
    *door = gate ? gate->side : NONE;
    return world->zones.items[job.home].frame == job.frame &&
           !(gate && segment_next_gate(world, &trace, &when)) &&
           end_of_path(world, &job, &trace, gate != NULL) == job.home;
}

static bool sweep(pcz_world *world, tracked *job) {
    const pcz_vec3 from = world->nodes.items[job->index].position;
    const pcz_vec3 to = target_in(world, job, job->home);
    const bool moved = really_moved(world, job, from, to);
    segment_trace trace = path_of(world, job, from, moved ? to : from);
    bool crossed = false;
    double when = 0;
    for (const placed_portal *gate; (gate = segment_next_gate(world, &trace, &when)) != NULL;) {
        if (!moved && is_passed_by(world, job, gate)) {
            break;
        }
        if (gate->warp && !teleporter_takes(world, job, gate)) {
            trace.warps = NO_WARPS;
            continue;
        }
        if (!(gate->warp ? teleporter_cross : cross_door)(world, job, &trace, gate, when)) {
            return false;
        }
        crossed = !gate->warp;
    }
    if (!moved && job->warp_count == 0) {
        return true;
    }
    return relocate(world, job, end_of_path(world, job, &trace, crossed)) &&
           follow_tether(world, job);
}

/* Puts a node in a zone by no path. */
static bool put_in(pcz_world *world, tracked *job, uint32_t zone_number) {
    if (world->nodes.items[job->index].rig != NONE) {
        rig_of(world, job->index)->state &= ~(uint32_t)RIG_TETHERED;
    }
    return relocate(world, job, zone_number) && follow_tether(world, job);
}

/* Only a teleporter can part such a child from its parent's home. */
static bool follow_parent(pcz_world *world, tracked *job, uint32_t parent_home) {
    const uint32_t event_count = world->events.count;
    const uint32_t from = job->home;
    const bool has_path = !world->settling && zone_admits(world, from, job->index) &&
                          !(world->nodes.items[job->index].head.state & NODE_JUMPED);
    if (world->warp_count > 0 && has_path && !sweep(world, job)) {
        return false;
    }
    if (job->warp_count == 0 && job->beyond == NONE) {
        world->events.count = event_count;
        job->home = from;
    }
    return (job->beyond != NONE && zone_admits(world, job->home, job->index)) ||
           relocate(world, job, parent_home);
}

bool homing_find(pcz_world *world, tracked *job) {
    const node_record *node = &world->nodes.items[job->index];
    const bool published = node->head.state & PUBLISHED;
    const uint32_t parent = parent_of(world, job->index);
    const uint32_t given = !published ? node->home
                           : node_changes(world, node) & EDIT_ZONE
                               ? world->edits.items[node->edit].zone
                               : NONE;
    job->home = published ? node->home : NONE;
    if ((node_flags(node) & PCZ_NODE_FOLLOWS_PARENT) && parent != NONE &&
        zone_admits(world, world->nodes.items[parent].home, job->index)) {
        return follow_parent(world, job, world->nodes.items[parent].home);
    }
    if (given != NONE && zone_admits(world, given, job->index)) {
        return put_in(world, job, given);
    }
    if (!zone_admits(world, job->home, job->index)) {
        return put_in(world, job, find_afresh(world, job));
    }
    if (node_flags(node) & PCZ_NODE_ANCHORED) {
        return true;
    }
    const zone_record *home = &world->zones.items[job->home];
    if ((node->head.state & NODE_JUMPED) || frames_jumped_apart(world, job->frame, home->frame)) {
        return put_in(world, job, find_afresh(world, job));
    }
    if (node->head.state & NODE_RELOCATING) {
        const uint32_t found = locate_target(world, job);
        if (found != NONE || home->volume) {
            return put_in(world, job, found != NONE ? found : DEFAULT_ZONE);
        }
    }
    return world->settling || sweep(world, job);
}
