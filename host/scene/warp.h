/* Teleporters and mirrors. Their gates are in a list of their own, so that code which follows
 * ordinary portals neither meets them nor pays for them. */
#ifndef PCZ_SCENE_WARP_H
#define PCZ_SCENE_WARP_H

#include "scene/scene.h"

/* Loops over a zone's warps. */
// NOLINTBEGIN(bugprone-macro-parentheses): `door` is being declared
#define EACH_WARP(world, place, door)                                                              \
    for (const uint32_t *door##_at = (place)->warps.items,                                         \
                        *door##_end = door##_at ? door##_at + (place)->warps.count : NULL;         \
         door##_at != door##_end; door##_at++)                                                     \
        for (const gate *door = &(world)->gates.items[*door##_at]; door; door = NULL)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool warp_is_mirror(const gate *door) {
    return door->twin == NONE;
}

/* The gate that it leads out of: for a mirror, itself. */
static inline const gate *warp_exit(const pcz_world *world, const gate *door) {
    return warp_is_mirror(door) ? door
                                : &world->gates.items[world->sides.items[door->twin].first_gate];
}

/* What it does to a point, from its zone's frame to its target's. */
pcz_transform warp_change(const pcz_world *world, const gate *door);

/* The same, from the world to the world. */
pcz_transform warp_in_world(const pcz_world *world, const gate *door);

/* The part of an object that has gone into a teleporter and sticks out of the other end. */
typedef struct echo {
    uint32_t node;
    const gate *entry, *exit;
    pcz_box box; /* round the whole object, in the frame of the exit's zone */
} echo;

/* Calls `take` for each echo in a zone, and returns false as soon as that does. Echoes are found
 * when they are asked for, so an update has none to keep. */
bool echoes_each(const pcz_world *world, const zone *place, uint32_t mask,
                 bool (*take)(void *user, const echo *found), void *user);

#endif
