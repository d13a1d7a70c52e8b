/* Teleporters and mirrors. Their gates are in a list of their own, so that code which follows
 * ordinary portals neither meets them nor pays for them. */
#ifndef PCZ_TRACE_WARP_H
#define PCZ_TRACE_WARP_H

#include "world/world.h"

/* Loops over a zone's warps. */
// NOLINTBEGIN(bugprone-macro-parentheses): `gate` is being declared
#define EACH_WARP(world, zone, gate)                                                               \
    for (const uint32_t *gate##_at = (zone)->warps.items,                                          \
                        *gate##_end = gate##_at ? gate##_at + (zone)->warps.count : NULL;          \
         gate##_at != gate##_end; gate##_at++)                                                     \
        for (const placed_portal *gate = &(world)->gates.items[*gate##_at]; gate; gate = NULL)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool warp_is_mirror(const placed_portal *gate) {
    return gate->twin == NONE;
}

/* The gate that it leads out of: for a mirror, itself. */
static inline const placed_portal *warp_exit(const pcz_world *world, const placed_portal *gate) {
    return warp_is_mirror(gate) ? gate
                                : &world->gates.items[world->sides.items[gate->twin].first_gate];
}

/* What it does to a point, from its zone's frame to its target's. */
pcz_transform warp_change(const pcz_world *world, const placed_portal *gate);

/* The same, from the world to the world. */
pcz_transform warp_in_world(const pcz_world *world, const placed_portal *gate);

/* The part of an object that has gone into a teleporter and sticks out of the other end. */
typedef struct echo {
    uint32_t node;
    const placed_portal *entry, *exit;
    pcz_box box; /* round the whole object, in the frame of the exit's zone */
} echo;

pcz_echo echo_for_caller(const pcz_world *world, const echo *found);

/* Calls `take` for each echo in a zone, and returns false as soon as that does. Echoes are found
 * when they are asked for, so an update has none to keep. */
bool echoes_each(const pcz_world *world, const zone_record *zone, uint32_t mask,
                 bool (*take)(void *user, const echo *found), void *user);

#endif
