/* Taking roots through teleporters. It runs before nodes are tracked, and turns each such move into
 * a jump, which carries the node's descendants, portals and zones as any teleport does. */
#include "trace/locate.h"
#include "trace/segment.h"
#include "trace/warp.h"
#include "update/tracking.h"
#include "update/update.h"
#include "world/edit.h"
#include "world/frame.h"

static bool may_cross(const pcz_world *world, uint32_t index) {
    const node_record *node = &world->nodes.items[index];
    const unsigned state = node->head.state & (ALIVE | PUBLISHED | DIRTY | NODE_JUMPED);
    if (state != (ALIVE | PUBLISHED | DIRTY) || (node_flags(node) & PCZ_NODE_ANCHORED) ||
        !zone_is_alive(world, node->home)) {
        return false;
    }
    return !node_is_rigged(node) ||
           (rig_of(world, index)->parent == NONE && rig_of(world, index)->given_zone == NONE);
}

/* A node does not fall through a teleporter that it holds. */
static bool holds(const pcz_world *world, uint32_t index, const placed_portal *gate) {
    const uint32_t sides[2] = {gate->side, gate->twin};
    return node_is_moved_by(world, world->sides.items[sides[0]].mount.node, index) ||
           node_is_moved_by(world, world->sides.items[sides[1]].mount.node, index);
}

static bool raise_crossing(pcz_world *world, uint32_t index, const placed_portal *gate, uint32_t to,
                           const pcz_transform *warp) {
    const uint32_t before = world->events.count;
    if (!event_raise(world, gate->bars_movement ? PCZ_EVENT_RELOCATED : PCZ_EVENT_CROSSED, index,
                     gate->zone, to, gate->side)) {
        return false;
    }
    if (!warp || world->events.count == before) {
        return true;
    }
    /* The array may yet move, so the event holds a number until the update ends. */
    world->events.items[before].reserved = world->event_warps.count + 1;
    return array_push(&world->allocator, &world->event_warps, *warp);
}

/* The rest of the way, from where it comes out. */
static segment_trace come_out(const pcz_world *world, const segment_trace *trace,
                              const placed_portal *gate, double when) {
    const pcz_transform change = warp_change(world, gate);
    pcz_vec3 through = vec_along(trace->origin, trace->step, when);
    if (trace->with_motion && gate->motion != NONE) {
        through = motion_carry(&world->motions.items[gate->motion].move, through, when);
    }
    segment_trace rest = segment_between(gate->target, affine_point(&change, through),
                                         affine_point(&change, vec_add(trace->origin, trace->step)),
                                         trace->traveller);
    rest.warps = TELEPORTERS;
    rest.warp_count = trace->warp_count + 1;
    rest.came_by = gate->twin;
    if (rest.warp_count == PCZ_MAX_WARPS) {
        rest.step = vec_splat(0);
    }
    return rest;
}

/* Puts it at the end of its journey, turned as the teleporters turned it. */
static bool jump(pcz_world *world, const tracked *job, const segment_trace *trace,
                 const pcz_transform *warp) {
    if (!rig_ensure(world, job->index)) {
        return false;
    }
    rig_record *rig = rig_of(world, job->index);
    const pcz_vec3 end = vec_add(trace->origin, trace->step);
    const pcz_transform *space = frame_world(world, rig->space);
    const pcz_vec3 offset = affine_vector(space, affine_vector(&rig->pose, rig->tracking_point));
    rig->position =
        vec_sub(frame_point(world, world->zones.items[trace->zone].frame, WORLD_FRAME, end),
                affine_vector(warp, offset));
    rig->rotation =
        quat_multiply(quat_of_rigid(warp), quat_multiply(quat_of_rigid(space), rig->rotation));
    quat_normalize(&rig->rotation);
    rig->given_zone = locate_after(world, &(arrival){.zone = trace->zone,
                                                     .from = trace->origin,
                                                     .to = end,
                                                     .traveller = job->index,
                                                     .crossed = trace->came_through != NULL});
    rig->warped_to = trace->zone;
    rig->state |= RIG_STALE | RIG_WORLD_POSITION | RIG_WORLD_ROTATION | RIG_WARPED;
    world->nodes.items[job->index].head.state |= NODE_JUMPED;
    return true;
}

/* Sets `warped` if it went through a teleporter. Otherwise its events are the caller's to drop. */
static bool follow(pcz_world *world, uint32_t index, bool *warped) {
    const node_record *node = &world->nodes.items[index];
    const tracked job = tracking_aim(world, index);
    segment_trace trace =
        segment_between(node->home, node->position,
                        frame_point(world, job.space, node_frame(world, node), job.target), index);
    trace.with_motion = true;
    trace.warps = TELEPORTERS;
    pcz_transform whole = affine_identity();
    double when = 0;
    for (const placed_portal *gate; (gate = segment_next_gate(world, &trace, &when)) != NULL;) {
        if (!gate->warp) {
            segment_cross(world, &trace, gate, when);
            if (!raise_crossing(world, index, gate, trace.zone, NULL)) {
                return false;
            }
            continue;
        }
        if (holds(world, index, gate)) {
            trace.warps = NO_WARPS;
            continue;
        }
        const pcz_transform warp = warp_in_world(world, gate);
        whole = affine_compose(&warp, &whole);
        trace = come_out(world, &trace, gate, when);
        if (!raise_crossing(world, index, gate, gate->target, &warp)) {
            return false;
        }
    }
    *warped = trace.warp_count > 0;
    return !*warped || jump(world, &job, &trace, &whole);
}

pcz_status update_warps(pcz_world *world, bool *any) {
    const pool_lists *lists = &world->nodes.lists;
    for (uint32_t i = lists->served; i < lists->queue.count; i++) {
        const uint32_t index = lists->queue.items[i];
        const uint32_t event_count = world->events.count;
        bool warped = false;
        const bool done = !may_cross(world, index) || follow(world, index, &warped);
        if (!done || !warped) {
            world->events.count = event_count;
        }
        if (!done) {
            return FAIL_MEMORY(&world->error);
        }
        *any = *any || warped;
    }
    return PCZ_OK;
}

void events_point_at_warps(pcz_world *world) {
    for (uint32_t i = 0; world->event_warps.count > 0 && i < world->events.count; i++) {
        pcz_event *event = &world->events.items[i];
        if (event->reserved) {
            event->warp = &world->event_warps.items[event->reserved - 1];
            event->reserved = 0;
        }
    }
}
