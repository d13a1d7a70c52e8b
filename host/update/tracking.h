/* The parts of tracking one node: crossing portals, and publishing where it ends up. Each returns
 * false if memory ran out, having changed nothing but the list of events. */
#ifndef PCZ_UPDATE_TRACKING_H
#define PCZ_UPDATE_TRACKING_H

#include "trace/segment.h"

typedef struct tracked {
    uint32_t index;
    uint32_t frame;  /* that `target` is in */
    pcz_vec3 target; /* where its tracking point is going */
    pcz_vec3 knee;   /* from there: see bounds_knee */
    uint32_t home;   /* so far */

    uint32_t warp_count;  /* teleporters that it has gone through */
    uint32_t teleporter;  /* the side of the last */
    uint32_t beyond;      /* as its rig will have it */
    pcz_transform warped; /* if there were any: from its own frame, through them, to `frame` */
} tracked;

/* Works out a rig's pose again, and queues what depends on it. */
void pose_rig(pcz_world *world, uint32_t index);

/* Does all of a node's tracking if its move is local: see local_moves.c. Otherwise false. */
bool move_locally(pcz_world *world, uint32_t index);

typedef struct move_outcome {
    uint32_t home;
    uint32_t door, visited; /* a side and a zone; either may be NONE */
} move_outcome;

/* Whether a move goes through one door at most, and ends visiting one zone at most; if so, which.
 * It changes nothing, and errs towards no. The flags say that it is known to be clear of gates, and
 * of the edges of volumes. */
bool move_foresee(const pcz_world *world, const node_record *node, bool is_clear, bool is_safe,
                  move_outcome *out);

/* Whether a node moves either end, or either zone. Also true if one of those zones is destroyed. */
bool teleporter_is_moved_by(const pcz_world *world, const placed_portal *gate, uint32_t index);

/* Whether a node goes through a teleporter that its path meets. */
bool teleporter_takes(const pcz_world *world, const tracked *job, const placed_portal *gate);

/* Takes the node and its path through, and raises the event. */
bool teleporter_cross(pcz_world *world, tracked *job, segment_trace *trace,
                      const placed_portal *gate, double when);

/* Whether a child that is beyond a teleporter is still joined to its parent through it. */
bool teleporter_joins(const pcz_world *world, const tracked *job);

/* For a rigged node that has crossed: poses it at the far end, and leaves its children behind. */
void teleporter_finish(pcz_world *world, const tracked *job);

/* Notes what a node, or the zones that it carries, will be partly through. */
bool teleporters_note_overlaps(pcz_world *world, const tracked *job, const node_record *next);

/* A line from a node that ignores walls, or that is outside what it carries, says nothing of where
 * its children are. */
static inline bool node_can_tether(const pcz_world *world, const node_record *parent) {
    return !(node_flags(parent) & PCZ_NODE_ANCHORED) &&
           world->rigs.items[parent->rig].carried == NONE;
}

/* Fills in all of a job but its home. */
void homing_aim(const pcz_world *world, uint32_t index, tracked *job);

/* For a node with no rig that has only moved: whether homing_find would take it through one open
 * door at most, within its frame. If so, `door` is that side or NONE. It changes nothing. */
bool homing_foresee(const pcz_world *world, uint32_t index, uint32_t *home, uint32_t *door);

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
