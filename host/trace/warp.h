/* Teleporters and mirrors. Their gates are in a list of their own, so that code which follows
 * ordinary portals neither meets them nor pays for them. */
#ifndef PCZ_TRACE_WARP_H
#define PCZ_TRACE_WARP_H

#include "world/world.h"

static inline bool warp_is_mirror(const placed_portal *gate) {
    return gate->twin == NONE;
}

/* The gate that it leads out of: for a mirror, itself. */
static inline const placed_portal *warp_exit(const pcz_world *world, const placed_portal *gate) {
    return warp_is_mirror(gate) ? gate
                                : &world->gates.items[world->sides.items[gate->twin].first_gate];
}

/* The gate of a side that is, at both ends, a teleporter. Null for any other, or for NONE. */
const placed_portal *warp_of_side(const pcz_world *world, uint32_t side);

/* What it does to a point, from its zone's frame to its target's. */
pcz_transform warp_change(const pcz_world *world, const placed_portal *gate);

/* The same, from the world to the world. */
pcz_transform warp_in_world(const pcz_world *world, const placed_portal *gate);

/* Whether a box is going through. The floor and the walls touch a teleporter too, but are not. */
bool warp_is_entered_by(const placed_portal *gate, const pcz_box *box);

static inline bool node_may_echo(const node_record *node) {
    return node_is_indexed(node) && !(node_flags(node) & (PCZ_NODE_ANCHORED | PCZ_NODE_NO_VISITS));
}

/* The part of an object that has gone into a teleporter and sticks out of the other end. */
typedef struct echo {
    uint32_t node;
    const placed_portal *entry, *exit;
    pcz_box box; /* round the whole object, in the frame of the exit's zone */
} echo;

pcz_echo echo_for_caller(const pcz_world *world, const echo *found);

/* Calls `take` for at least each echo that meets a box of a zone, and returns false as soon as that
 * does. Echoes are found when they are asked for, so an update has none to keep. */
bool echoes_each(const pcz_world *world, const zone_record *zone, const pcz_box *near,
                 uint32_t mask, bool (*take)(void *user, const echo *found), void *user);

#endif
