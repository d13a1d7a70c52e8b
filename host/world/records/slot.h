/* A node's place in the index of a zone. */
#ifndef PCZ_WORLD_RECORDS_SLOT_H
#define PCZ_WORLD_RECORDS_SLOT_H

#include "world/pool.h"

#include <pcz/pcz.h>
#include <pcz/plugin.h>

enum {
    SLOT_TAKEN = 1 << 0,
    SLOT_INDEXED = 1 << 1, /* the zone's index holds it */
    SLOT_CHANGED = 1 << 2, /* the zone's next batch will deal with it */
    SLOT_SHARED = 1 << 3,  /* its node is indexed in other zones too */
    SLOT_HELD = SLOT_TAKEN | SLOT_INDEXED
};

/* A node's place in a zone. Its number is the slot that the plugin knows it by, and it has all that
 * an answer needs, so that a view never has to fetch the node. */
typedef struct zone_slot {
    uint32_t node; /* or the next free slot */
    uint16_t generation, state;
    uint64_t id;
} zone_slot;

typedef ARRAY(zone_slot) slot_array;

typedef struct slot_change {
    uint32_t slot, next;
} slot_change;

/* What a move that might be local turns out to need. */
typedef enum move_plan {
    PLAN_NOT_LOCAL,
    PLAN_IN_ORDER, /* it is yet to be planned, after those before it */
    PLAN_NO_ITEM,
    PLAN_ONE_ITEM,
    PLAN_TWO_ITEMS, /* it goes on visiting a zone */
    PLAN_NEW_SLOTS  /* it begins or ends a visit, or goes through a door */
} move_plan;

/* A change in which a slot only moved. Its item is made at once, so the slot is never fetched. */
typedef struct local_move {
    pcz_item item;
    uint32_t zone;
    uint32_t visited; /* for PLAN_NEW_SLOTS: the zone besides its home, or NONE */
    union {
        float slack;
        uint32_t door; /* for PLAN_NEW_SLOTS: the side that it goes through, or NONE */
    };
    move_plan plan;
} local_move;

#endif
