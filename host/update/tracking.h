/* The parts of tracking one node. Each returns false if memory ran out, having changed nothing but
 * the list of events. */
#ifndef PCZ_UPDATE_TRACKING_H
#define PCZ_UPDATE_TRACKING_H

#include "world/world.h"

typedef struct tracked {
    uint32_t index;
    uint32_t space;  /* the frame that `target` is in */
    pcz_vec3 target; /* where its tracking point is going */
    pcz_vec3 knee;   /* from there: see bounds_knee */
    uint32_t home;   /* so far */
} tracked;

/* Where a queued node is going. */
tracked tracking_aim(const pcz_world *world, uint32_t index);

/* Sets `home`, and raises an event for each change of it. */
bool homing_find(pcz_world *world, tracked *job);

/* Lists in world.touched the zones that a node would touch as `next` has it, its home first. */
bool visits_find(pcz_world *world, const node_record *next);

/* Adds a zone to that list. */
static inline bool visits_touch(pcz_world *world, uint32_t index) {
    world->zones.items[index].mark = world->mark;
    return array_push(&world->allocator, &world->touched, index);
}

/* Adds those that a node reaches through walls. */
bool volume_visits_find(pcz_world *world, const node_record *next);

/* Keeps a rigged node's place in world.volume_visitors, in which room is reserved. `next` is null
 * for a node that is going. */
void volume_visitor_move(pcz_world *world, uint32_t index, const node_record *next);

/* After it succeeds, slots_move to the zones in world.touched cannot fail. */
bool slots_reserve(pcz_world *world, uint32_t index);

/* Seats a node in the zones in world.touched and in no others, raising events, and sets its home
 * to the first of them, if there is one. */
void slots_move(pcz_world *world, uint32_t index);

/* Both of those, for a node that has no slot and touches only its home. */
bool slots_take_first(pcz_world *world, uint32_t index);

bool event_raise(pcz_world *world, pcz_event_kind kind, uint32_t index, uint32_t from, uint32_t to,
                 uint32_t through);

#endif
