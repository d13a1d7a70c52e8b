/* What other records, and the update, need to do to the sides of portals. */
#ifndef PCZ_PORTAL_SIDE_H
#define PCZ_PORTAL_SIDE_H

#include "world/world.h"

/* Ends its life for the caller, and leaves the rest to the next update. */
void side_kill(pcz_world *world, uint32_t index);
void side_release(pcz_world *world, portal_side *side);

/* Null is ignored. */
void mount_destroy(const pcz_allocator *allocator, mount *held);

/* Unlinks a side and its twin, if it has one. */
void side_unlink(pcz_world *world, uint32_t index);

/* Points an inner side, and its twin, at the first of the zones outside it. */
void side_follow_outside(pcz_world *world, uint32_t index);

/* Puts a side that follows its node in another zone. False if memory ran out. */
bool side_move_to(pcz_world *world, uint32_t index, uint32_t zone_number);

/* Takes a destroyed zone out of a side that names it, which may be the end of the side. */
void side_forget_zone(pcz_world *world, uint32_t index, uint32_t dead_zone);

/* The inner side of an outer portal, from either side. */
static inline uint32_t side_inner(const pcz_world *world, uint32_t index) {
    const portal_side *side = &world->sides.items[index];
    return side->head.state & SIDE_LEADS ? index : side->twin;
}

static inline uint32_t side_own_node(const portal_side *side) {
    return (side->own ? side->own : &side->mount)->node;
}

static inline bool side_is_warp(const portal_side *side) {
    return side->flags & (PCZ_PORTAL_MIRROR | PCZ_PORTAL_WARP);
}

static inline const char *side_label(const portal_side *side) {
    return side->name ? side->name : "(unnamed)";
}

#endif
