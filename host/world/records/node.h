/* Nodes, and the rigs of those that need more than a box at a position. */
#ifndef PCZ_WORLD_RECORDS_NODE_H
#define PCZ_WORLD_RECORDS_NODE_H

#include "world/pool.h"

#include <pcz/pcz.h>
#include <pcz/plugin.h>

enum {
    NODE_RIGGED = FIRST_OWN_STATE << 0,
    NODE_MOVED = FIRST_OWN_STATE << 1,      /* plain, with a position waiting in world.moves */
    NODE_JUMPED = FIRST_OWN_STATE << 2,     /* it got to its new place by no path */
    NODE_RELOCATING = FIRST_OWN_STATE << 3, /* its zone is to be found by volume */
    NODE_BOUNDED = FIRST_OWN_STATE << 4,    /* `extent` is real */
    NODE_GLOBAL = FIRST_OWN_STATE << 5,
    NODE_PENDING = NODE_MOVED | NODE_JUMPED | NODE_RELOCATING,
    /* The caller's flags are the top bits, since a field of their own would add eight bytes. */
    NODE_FLAGS_SHIFT = 10,
    NODE_STATE_BITS = (1 << NODE_FLAGS_SHIFT) - 1,
    NODE_AT_REST = ALIVE | PUBLISHED | NODE_BOUNDED /* plain, and with no edit pending */
};

enum {
    NODE_BY_VOLUME_FLAGS = PCZ_NODE_VISITS_BY_VOLUME | PCZ_NODE_OUTER_WALL,
    NODE_KNOWN_FLAGS = PCZ_NODE_ANCHORED | PCZ_NODE_FOLLOWS_PARENT | PCZ_NODE_NO_VISITS |
                       PCZ_NODE_QUIET | NODE_BY_VOLUME_FLAGS
};

_Static_assert(NODE_KNOWN_FLAGS << NODE_FLAGS_SHIFT <= UINT16_MAX, "the flags must fit the state");

/* Most nodes are plain: a box at a position, with the axes of their home's frame. This is all that
 * they need. Any other also has a rig, from which an update derives these fields. */
typedef struct node_record {
    record_head head;
    uint32_t extra; /* its rig, or if NODE_MOVED its place in world.moves */
    uint32_t home;  /* before its first update, the zone that it was given, or NONE */
    uint32_t slot;  /* in its home */
    uint32_t first_visit;
    uint32_t mask;
    pcz_vec3 position;    /* of its tracking point, in its home's frame */
    pcz_index_box extent; /* its bounds, from there */
    uint64_t id;
} node_record;

static inline uint32_t node_flags(const node_record *node) {
    return node->head.state >> NODE_FLAGS_SHIFT;
}

static inline void node_set_flags(node_record *node, uint32_t flags) {
    node->head.state = (uint16_t)((node->head.state & NODE_STATE_BITS) | flags << NODE_FLAGS_SHIFT);
}

static inline bool node_is_at_rest(const node_record *node) {
    return (node->head.state & NODE_STATE_BITS) == NODE_AT_REST;
}

enum {
    RIG_STALE = 1 << 0,          /* `pose` must be worked out again */
    RIG_NEW_FRAME = 1 << 1,      /* it has only just become a carrier */
    RIG_WORLD_POSITION = 1 << 2, /* `position` is in the world and not yet in `base` */
    RIG_WORLD_ROTATION = 1 << 3,
    RIG_DRAGGED = 1 << 4,  /* its parent moved */
    RIG_TETHERED = 1 << 5, /* a straight line from its parent leads to its home */
    RIG_WARPED = 1 << 6    /* its events so far have brought it to `warped_to` */
};

typedef struct rig_record {
    pcz_vec3 position, scale, tracking_point;
    pcz_quat rotation;
    pcz_index_box bounds; /* min above max if there are none */
    uint32_t mask, flags;
    uint32_t base;       /* for a root, the frame that position and rotation are in */
    uint32_t given_zone; /* for the next update, or NONE */
    uint32_t warped_to;
    uint32_t parent, first_child, last_child, previous, next;
    uint32_t frame;  /* that it carries, or NONE */
    id_set attached; /* refs: its portals and lights, zones that use it, children that follow it */
    uint32_t light_count;
    uint32_t state;

    uint32_t space;      /* the frame in which it is still while nobody edits it or its ancestors */
    pcz_transform pose;  /* to that frame */
    uint32_t point_leaf; /* its leaf in its home's markers, or NONE */
    uint32_t visitor_leaf; /* its leaf in world.volume_visitors, or NONE */
    uint64_t posed_in;     /* a pass */
} rig_record;

#endif
