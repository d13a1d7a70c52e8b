/* Portals as they were described and as they lie in zones, and visits through them. */
#ifndef PCZ_WORLD_RECORDS_PORTAL_H
#define PCZ_WORLD_RECORDS_PORTAL_H

#include "geom/box_tree.h"
#include "geom/motion.h"
#include "geom/opening.h"
#include "world/pool.h"

#include <pcz/pcz.h>

/* A shape and the node whose coordinates it is in. */
typedef struct mount {
    pcz_shape shape;
    uint32_t node;
} mount;

enum {
    SIDE_LEADS = FIRST_OWN_STATE << 0,
    SIDE_RESHAPED = FIRST_OWN_STATE << 1, /* changed in place, which is not a move */
    SIDE_JUMPED = FIRST_OWN_STATE << 2,
    SIDE_FOLLOWS = FIRST_OWN_STATE << 3 /* its zone is its node's home */
};

typedef struct portal_side {
    record_head head;
    uint32_t zone, target, twin;
    uint32_t namesake; /* the side that was made with it, linked or not */
    uint32_t flags;
    pcz_channels blocks;
    double openness;
    uint64_t openness_version;
    mount mount;
    mount *own; /* while `mount` is its twin's, what it had before; otherwise null */
    char *name;
    uint64_t id;
    id_array outside; /* of an outer portal's inner side: the zones beyond, its centre's first */
    id_array cabins;  /* of a teleporter: the carried zones that are partly through it */
    uint32_t first_gate;
} portal_side;

/* A side of a portal as one zone sees it, in that zone's frame. A side has one gate, unless it
 * is an outer portal that lies across several zones, or a teleporter that has cabins. */
typedef struct placed_portal {
    portal_opening opening;
    uint32_t target; /* NONE if it leads nowhere */
    uint32_t side, twin;
    uint8_t stops; /* channels, counting those that being shut stops */
    bool bars_movement;
    bool anti;
    bool warp;       /* a teleporter or a mirror: see trace/warp.h */
    bool split;      /* other gates of this side lead to other zones */
    bool secondary;  /* it is one of those, or is in a cabin; no node goes through it */
    uint32_t motion; /* in world.motions, or NONE */

    uint32_t zone, entry, leaf;
    uint32_t node;        /* that it is mounted on, or NONE */
    uint32_t next;        /* of the same side, or the next free gate */
    uint32_t first_shaft; /* of a sun, or NONE */
    double openness;
    pcz_transform placement;
} placed_portal;

/* A gate in its zone's list, with enough of it that most tests of a plain door fetch no more. */
typedef struct gate_entry {
    pcz_box box; /* its reach, and in a round in which it moves, all that it sweeps */
    uint32_t gate, target;
    float tolerance;
    uint8_t stops;
    /* Zero unless it is upright, and `box` so a flat one grown by the tolerance. Then 1, 2 or 3 if
     * it faces along x, y or z, and below zero if against. */
    int8_t facing;
} gate_entry;

/* Gates of one kind in a zone: a plain list, with a tree over it once there are many. */
typedef struct gate_list {
    gate_entry *items;
    uint32_t count, capacity;
    box_tree tree;
    double longest_side; /* of any entry that it has had */
} gate_list;

typedef struct gate_motion {
    motion move;
    pcz_box sweep;
    uint32_t gate, zone;
} gate_motion;

/* A zone that a node touches besides its home. */
typedef struct zone_visit {
    uint32_t zone, slot, next;
} zone_visit;

#endif
