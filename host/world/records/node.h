/* Nodes. Every node has a node_record, which is all that views and queries read. What only some
 * need is kept apart, so that a million plain boxes do not pay for it. */
#ifndef PCZ_WORLD_RECORDS_NODE_H
#define PCZ_WORLD_RECORDS_NODE_H

#include "world/pool.h"

#include <pcz/pcz.h>
#include <pcz/plugin.h>

enum {
    NODE_BOUNDED = FIRST_OWN_STATE << 0, /* `extent` is real */
    NODE_GLOBAL = FIRST_OWN_STATE << 1,
    NODE_COVERED = FIRST_OWN_STATE << 2, /* its bounds hold its tracking point */
    NODE_SHAPE_BITS = NODE_BOUNDED | NODE_GLOBAL | NODE_COVERED,

    NODE_JUMPED = FIRST_OWN_STATE << 3,     /* it got to its new place by no path */
    NODE_RELOCATING = FIRST_OWN_STATE << 4, /* its zone is to be found by volume */
    NODE_RESTATED = FIRST_OWN_STATE << 5,   /* more has changed than where it is */
    NODE_PENDING = NODE_JUMPED | NODE_RELOCATING | NODE_RESTATED,

    /* The caller's flags are the top bits, since a field of their own would add eight bytes. */
    NODE_FLAGS_SHIFT = 10,
    NODE_STATE_BITS = (1 << NODE_FLAGS_SHIFT) - 1,
    NODE_AT_REST = ALIVE | PUBLISHED | NODE_BOUNDED | NODE_COVERED
};

enum {
    NODE_BY_VOLUME_FLAGS = PCZ_NODE_VISITS_BY_VOLUME | PCZ_NODE_OUTER_WALL,
    NODE_KNOWN_FLAGS = PCZ_NODE_ANCHORED | PCZ_NODE_FOLLOWS_PARENT | PCZ_NODE_NO_VISITS |
                       PCZ_NODE_QUIET | NODE_BY_VOLUME_FLAGS
};

_Static_assert(NODE_KNOWN_FLAGS << NODE_FLAGS_SHIFT <= UINT16_MAX, "the flags must fit the state");

typedef struct node_record {
    record_head head;
    uint32_t edit, turn, rig; /* each may be NONE */
    uint32_t home;            /* before its first update, the zone that it was given, or NONE */
    uint32_t mask;
    union {
        struct {
            uint32_t slot; /* in its home */
            uint32_t first_visit;
        };
        uint64_t first_id; /* until it is published; from then on its slots have its id */
    };
    pcz_vec3 position;    /* of its tracking point, in its home's frame */
    pcz_index_box extent; /* its bounds from there, along that frame's axes */
} node_record;

_Static_assert(sizeof(node_record) == 80, "a node should never span three cache lines");

static inline uint32_t node_flags(const node_record *node) {
    return node->head.state >> NODE_FLAGS_SHIFT;
}

static inline void node_set_flags(node_record *node, uint32_t flags) {
    node->head.state = (uint16_t)((node->head.state & NODE_STATE_BITS) | flags << NODE_FLAGS_SHIFT);
}

enum {
    EDIT_POSITION = 1 << 0, /* as the caller gave it: under the parent, else in the world */
    EDIT_ROTATION = 1 << 1,
    EDIT_SHAPE =
        1 << 2, /* bounds, scale or tracking point, which no read sees and so are in place */
    EDIT_MASK = 1 << 3,
    EDIT_FLAGS = 1 << 4,
    EDIT_ZONE = 1 << 5,
    EDIT_POSED = 1 << 6 /* an update has put `position` in the node's own frame */
};

/* What the caller has set since the last update. */
typedef struct node_edit {
    uint16_t changes, flags;
    uint32_t mask;
    pcz_vec3 position;
    pcz_quat rotation;
    uint32_t zone;
} node_edit;

/* For a node whose extent is not simply its bounds. */
typedef struct turn_record {
    union {
        pcz_quat rotation;
        uint32_t next_free;
    };
    pcz_index_box bounds; /* min above max if there are none */
} turn_record;

enum {
    RIG_STALE = 1 << 0,     /* `pose` must be worked out again... */
    RIG_TURNED = 1 << 1,    /* ...and not only its origin */
    RIG_NEW_FRAME = 1 << 2, /* it has only just become a carrier */
    RIG_WARPED = 1 << 3,    /* it has just gone through a teleporter */
    RIG_DRAGGED = 1 << 4,   /* its parent moved */
    RIG_TETHERED = 1 << 5   /* a straight line from its parent leads to its home */
};

/* For a node that has a parent, a scale or a tracking point, or that others depend on. It has a
 * turn too. */
typedef struct rig_record {
    uint32_t state;
    uint32_t parent, first_child, next;
    uint32_t frame;   /* in which it is still while nobody edits it or its ancestors */
    uint32_t carried; /* the frame that it carries, or NONE */
    uint32_t beyond; /* the teleporter that a child has gone into and its parent has not, or NONE */
    uint32_t point_leaf;         /* in its home's point_tree, or NONE */
    uint64_t posed_in, moved_in; /* passes; the second is of its last local move */
    id_set attached; /* refs: its portals and lights, zones that use it, children that follow it */
    pcz_vec3 position, tracking_point;
    pcz_transform pose; /* to `frame` */

    pcz_vec3 scale;
    uint32_t base; /* for a root, the frame that position and rotation are in */
    uint32_t last_child, previous;
    uint32_t visitor_leaf; /* in world.volume_visitors, or NONE */
} rig_record;

#endif
