/* Lists of all that a world holds, for the tools to go through. */
#ifndef PCZ_CHECK_LEVEL_INVENTORY_H
#define PCZ_CHECK_LEVEL_INVENTORY_H

#include "base/array.h"
#include "base/box.h"

#include <pcz/level.h>

typedef struct room_entry {
    pcz_zone zone;
    pcz_zone_desc desc;
    /* Round its volume if that is bounded, else round its objects and its surface. May be empty. */
    pcz_box bounds;
    pcz_box surface; /* round its own; empty if it has none */
    bool bounded;
    uint32_t object_count;
    uint32_t first_side, side_count; /* in the inventory's `sides` */
} room_entry;

typedef struct object_entry {
    pcz_node node;
    const room_entry *home;
    pcz_box bounds; /* finite */
    uint32_t flags;
} object_entry;

typedef struct inventory {
    const pcz_level *level;
    const pcz_world *world;
    pcz_allocator allocator;
    ARRAY(room_entry) rooms; /* every zone, the default one too, in the order of their handles */
    ARRAY(object_entry) objects;
    ARRAY(pcz_portal) sides;
} inventory;

/* Release `out` whatever the status. */
pcz_status inventory_take(const pcz_level *level, inventory *out, pcz_error *error);
void inventory_release(inventory *all);

/* Null for a null or a destroyed zone. */
const room_entry *inventory_room(const inventory *all, pcz_zone zone);

/* Never null: a point in a zone that was destroyed since the update counts as outdoors. */
const room_entry *inventory_room_at(const inventory *all, pcz_vec3 point);

bool room_contains(const inventory *all, const room_entry *room, pcz_vec3 point);

static inline bool room_has_volume(const room_entry *room) {
    return room && room->desc.volume.kind != PCZ_VOLUME_NONE;
}

static inline bool room_is_outdoors(const inventory *all, const room_entry *room) {
    return room->zone.bits == pcz_world_default_zone(all->world).bits;
}

/* Below zero if it is empty. */
static inline double box_thickness(pcz_box box) {
    const pcz_vec3 size = vec_sub(box.max, box.min);
    return fmin(size.x, fmin(size.y, size.z));
}

/* Each fraction runs from 0 at its min to 1 at its max. */
static inline pcz_vec3 box_point(pcz_box box, pcz_vec3 fractions) {
    return vec_add(box.min, vec_mul(vec_sub(box.max, box.min), fractions));
}

/* An endless, evenly spread series of points in the unit cube, that starts at its centre. */
static inline pcz_vec3 spread_point(uint32_t index) {
    return (pcz_vec3){fmod(0.5 + 0.8191725134 * index, 1), fmod(0.5 + 0.6710436067 * index, 1),
                      fmod(0.5 + 0.5497004779 * index, 1)};
}

#endif
