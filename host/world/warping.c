/* Taking roots through teleporters. It runs before nodes are tracked, and turns each such move into
 * a jump, which carries the node's descendants, portals and zones as any teleport does. */
#include "scene/edit.h"
#include "scene/frame.h"
#include "scene/journey.h"
#include "scene/locate.h"
#include "scene/warp.h"
#include "world/tracking.h"
#include "world/update.h"

static bool may_cross(const pcz_world *world, uint32_t index) {
    const node *item = &world->nodes.items[index];
    const unsigned state = item->head.state & (ALIVE | PUBLISHED | DIRTY | NODE_JUMPED);
    if (state != (ALIVE | PUBLISHED | DIRTY) || (node_flags(item) & PCZ_NODE_ANCHORED) ||
        !zone_is_alive(world, item->home)) {
        return false;
    }
    return !node_is_rigged(item) ||
           (rig_of(world, index)->parent == NONE && rig_of(world, index)->given_zone == NONE);
}

/* A node does not fall through a teleporter that it holds. */
static bool holds(const pcz_world *world, uint32_t index, const gate *door) {
    const uint32_t sides[2] = {door->side, door->twin};
    return node_is_moved_by(world, world->sides.items[sides[0]].mount.node, index) ||
           node_is_moved_by(world, world->sides.items[sides[1]].mount.node, index);
}

static bool raise_crossing(pcz_world *world, uint32_t index, const gate *door, uint32_t to,
                           const pcz_transform *warp) {
    const uint32_t before = world->events.count;
    if (!event_raise(world, door->bars_movement ? PCZ_EVENT_RELOCATED : PCZ_EVENT_CROSSED, index,
                     door->zone, to, door->side)) {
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
static journey come_out(const pcz_world *world, const journey *trip, const gate *door,
                        double when) {
    const pcz_transform change = warp_change(world, door);
    pcz_vec3 through = vec_along(trip->origin, trip->step, when);
    if (trip->with_motion && door->motion != NONE) {
        through = motion_carry(&world->motions.items[door->motion].move, through, when);
    }
    journey rest =
        journey_between(door->target, affine_point(&change, through),
                        affine_point(&change, vec_add(trip->origin, trip->step)), trip->traveller);
    rest.warps = TELEPORTERS;
    rest.warp_count = trip->warp_count + 1;
    rest.came_by = door->twin;
    if (rest.warp_count == PCZ_MAX_WARPS) {
        rest.step = vec_splat(0);
    }
    return rest;
}

/* Puts it at the end of its journey, turned as the teleporters turned it. */
static bool jump(pcz_world *world, const tracked *job, const journey *trip,
                 const pcz_transform *warp) {
    if (!rig_ensure(world, job->index)) {
        return false;
    }
    rig *gear = rig_of(world, job->index);
    const pcz_vec3 end = vec_add(trip->origin, trip->step);
    const pcz_transform *space = frame_world(world, gear->space);
    const pcz_vec3 offset = affine_vector(space, affine_vector(&gear->pose, gear->tracking_point));
    gear->position =
        vec_sub(frame_point(world, world->zones.items[trip->zone].frame, WORLD_FRAME, end),
                affine_vector(warp, offset));
    gear->rotation =
        quat_multiply(quat_of_rigid(warp), quat_multiply(quat_of_rigid(space), gear->rotation));
    quat_normalize(&gear->rotation);
    gear->given_zone = locate_after(world, &(arrival){.zone = trip->zone,
                                                      .from = trip->origin,
                                                      .to = end,
                                                      .traveller = job->index,
                                                      .crossed = trip->came_through != NULL});
    gear->warped_to = trip->zone;
    gear->state |= RIG_STALE | RIG_WORLD_POSITION | RIG_WORLD_ROTATION | RIG_WARPED;
    world->nodes.items[job->index].head.state |= NODE_JUMPED;
    return true;
}

/* Sets `warped` if it went through a teleporter. Otherwise its events are the caller's to drop. */
static bool follow(pcz_world *world, uint32_t index, bool *warped) {
    const node *item = &world->nodes.items[index];
    const tracked job = tracking_aim(world, index);
    journey trip =
        journey_between(item->home, item->position,
                        frame_point(world, job.space, node_frame(world, item), job.target), index);
    trip.with_motion = true;
    trip.warps = TELEPORTERS;
    pcz_transform whole = affine_identity();
    double when = 0;
    for (const gate *door; (door = journey_next(world, &trip, &when)) != NULL;) {
        if (!door->warp) {
            journey_cross(world, &trip, door, when);
            if (!raise_crossing(world, index, door, trip.zone, NULL)) {
                return false;
            }
            continue;
        }
        if (holds(world, index, door)) {
            trip.warps = NO_WARPS;
            continue;
        }
        const pcz_transform warp = warp_in_world(world, door);
        whole = affine_compose(&warp, &whole);
        trip = come_out(world, &trip, door, when);
        if (!raise_crossing(world, index, door, door->target, &warp)) {
            return false;
        }
    }
    *warped = trip.warp_count > 0;
    return !*warped || jump(world, &job, &trip, &whole);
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
