/* Deciding which zone is a node's home. */
#include "scene/frame.h"
#include "scene/journey.h"
#include "scene/locate.h"
#include "world/tracking.h"

static pcz_vec3 target_in(const pcz_world *world, const tracked *job, uint32_t place) {
    return frame_point(world, job->space, world->zones.items[place].frame, job->target);
}

static uint32_t locate_target(const pcz_world *world, const tracked *job) {
    return locate(world, frame_point(world, job->space, WORLD_FRAME, job->target), job->index);
}

static uint32_t parent_of(const pcz_world *world, uint32_t index) {
    return node_is_rigged(&world->nodes.items[index]) ? rig_of(world, index)->parent : NONE;
}

/* Where a line from the parent, which has been tracked already, leads. */
static uint32_t trace_from_parent(const pcz_world *world, const tracked *job, bool first) {
    const node *parent = &world->nodes.items[parent_of(world, job->index)];
    const uint32_t end = journey_end(world, parent->home, parent->position,
                                     target_in(world, job, parent->home), job->index);
    const arrival way = {.zone = end,
                         .from = frame_point(world, node_frame(world, parent),
                                             world->zones.items[end].frame, parent->position),
                         .to = target_in(world, job, end),
                         .traveller = job->index,
                         .crossed = end != parent->home,
                         .first = first};
    return locate_after(world, &way);
}

/* The zone of a node with no history. */
static uint32_t find_afresh(const pcz_world *world, const tracked *job) {
    const uint32_t parent = parent_of(world, job->index);
    /* A carrier is outside what it carries, so a line from it says little of its children. */
    uint32_t found =
        parent == NONE || rig_of(world, parent)->frame != NONE ? locate_target(world, job) : NONE;
    if (found == NONE && parent != NONE) {
        found = trace_from_parent(world, job, true);
    }
    return zone_admits(world, found, job->index) ? found : DEFAULT_ZONE;
}

static bool relocate(pcz_world *world, tracked *job, uint32_t place) {
    const uint32_t from = job->home;
    job->home = place;
    return from == place || from == NONE ||
           event_raise(world, PCZ_EVENT_RELOCATED, job->index, from, place, NONE);
}

/* Where volumes cannot tell, a child that was dragged through a wall is found from its parent. */
static bool follow_tether(pcz_world *world, tracked *job) {
    const uint32_t parent_index = parent_of(world, job->index);
    if (parent_index == NONE) {
        return true;
    }
    rig *gear = rig_of(world, job->index);
    const node *parent = &world->nodes.items[parent_index];
    const bool dragged = (gear->state & RIG_DRAGGED) && (gear->state & RIG_TETHERED);
    bool tethered =
        !(node_flags(parent) & PCZ_NODE_ANCHORED) && rig_of(world, parent_index)->frame == NONE;
    if (tethered && job->home != parent->home) {
        const bool can_tell = world->zones.items[job->home].volume;
        const uint32_t traced = can_tell ? NONE : trace_from_parent(world, job, false);
        if (traced != NONE && dragged && !relocate(world, job, traced)) {
            return false;
        }
        tethered = traced == job->home;
    }
    gear->state = (gear->state & ~(uint32_t)RIG_TETHERED) | (tethered ? RIG_TETHERED : 0);
    return true;
}

/* Coordinates that have been through other frames come back a little off. */
static bool really_moved(const pcz_world *world, const tracked *job, pcz_vec3 from, pcz_vec3 to) {
    const uint32_t home_frame = world->zones.items[job->home].frame;
    const double size = vec_magnitude(from) +
                        vec_magnitude(frame_world(world, job->space)->origin) +
                        vec_magnitude(frame_world(world, home_frame)->origin);
    return vec_magnitude(vec_sub(to, from)) > 1e-14 * size;
}

static bool sweep(pcz_world *world, tracked *job) {
    const pcz_vec3 from = world->nodes.items[job->index].position;
    const pcz_vec3 to = target_in(world, job, job->home);
    const bool moved = really_moved(world, job, from, to);
    journey trip = journey_between(job->home, from, moved ? to : from, job->index);
    trip.with_motion = true;

    bool crossed = false;
    double when = 0;
    for (const gate *door; (door = journey_next(world, &trip, &when)) != NULL; crossed = true) {
        journey_cross(world, &trip, door, when);
        if (!event_raise(world, door->bars_movement ? PCZ_EVENT_RELOCATED : PCZ_EVENT_CROSSED,
                         job->index, job->home, trip.zone, door->side)) {
            return false;
        }
        job->home = trip.zone;
    }
    if (!moved) {
        return true;
    }
    const arrival way = {.zone = job->home,
                         .from = trip.origin,
                         .to = target_in(world, job, job->home),
                         .traveller = job->index,
                         .crossed = crossed};
    return relocate(world, job, locate_after(world, &way)) && follow_tether(world, job);
}

/* Puts a node in a zone by no path. */
static bool put_in(pcz_world *world, tracked *job, uint32_t place) {
    if (node_is_rigged(&world->nodes.items[job->index])) {
        rig_of(world, job->index)->state &= ~(uint32_t)RIG_TETHERED;
    }
    return relocate(world, job, place) && follow_tether(world, job);
}

bool homing_find(pcz_world *world, tracked *job) {
    const node *item = &world->nodes.items[job->index];
    const bool published = item->head.state & PUBLISHED;
    const uint32_t parent = parent_of(world, job->index);
    const uint32_t given = !published             ? item->home
                           : node_is_rigged(item) ? rig_of(world, job->index)->given_zone
                                                  : NONE;
    job->home = published ? item->home : NONE;
    if (node_is_rigged(item) && (rig_of(world, job->index)->state & RIG_WARPED)) {
        job->home = rig_of(world, job->index)->warped_to;
    }

    if ((node_flags(item) & PCZ_NODE_FOLLOWS_PARENT) && parent != NONE &&
        zone_admits(world, world->nodes.items[parent].home, job->index)) {
        return relocate(world, job, world->nodes.items[parent].home);
    }
    if (given != NONE && zone_admits(world, given, job->index)) {
        return put_in(world, job, given);
    }
    if (!zone_admits(world, job->home, job->index)) {
        return put_in(world, job, find_afresh(world, job));
    }
    if (node_flags(item) & PCZ_NODE_ANCHORED) {
        return true;
    }
    const zone *home = &world->zones.items[job->home];
    if ((item->head.state & NODE_JUMPED) || frames_jumped_apart(world, job->space, home->frame)) {
        return put_in(world, job, find_afresh(world, job));
    }
    if (item->head.state & NODE_RELOCATING) {
        const uint32_t found = locate_target(world, job);
        if (found != NONE || home->volume) {
            return put_in(world, job, found != NONE ? found : DEFAULT_ZONE);
        }
    }
    return world->settling || sweep(world, job);
}
