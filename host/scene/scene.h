/* The world's data. Each record has two layers: what the caller has set, which edits write at once,
 * and what the last update made of it, which is all that views and queries read. */
#ifndef PCZ_SCENE_SCENE_H
#define PCZ_SCENE_SCENE_H

#include "base/message.h"
#include "base/name_map.h"
#include "geom/box_tree.h"
#include "geom/motion.h"
#include "geom/opening.h"
#include "geom/volume.h"
#include "loader/client.h"
#include "scene/pool.h"

#include <pcz/pcz.h>

enum { WORLD_FRAME = 0, DEFAULT_ZONE = 0 };

/* A reference to any kind of record, for sets of things that depend on a node or a frame. */
enum { REF_NODE, REF_SIDE, REF_ZONE, REF_LIGHT };

static inline uint32_t ref_make(uint32_t kind, uint32_t index) {
    return kind << 30 | index;
}

static inline uint32_t ref_kind(uint32_t ref) {
    return ref >> 30;
}

static inline uint32_t ref_index(uint32_t ref) {
    return ref & ((1u << 30) - 1);
}

/* Rigid coordinates that move with a carrier. All that lies in a carried zone is stored in them,
 * which is why moving the carrier touches none of it. */
typedef struct frame {
    record head;
    uint32_t carrier;
    pcz_transform world;          /* to the world */
    pcz_transform previous;       /* the same before this round, if it moved in it */
    pcz_transform residual;       /* the carrier's scale, shear and mirror */
    uint64_t moved_in, jumped_in; /* rounds */
    id_set straddlers;            /* refs to what lies partly in this frame and partly in another */
    id_set outer_sides;           /* the inner sides of its outer portals */
} frame;

enum {
    NODE_RIGGED = FIRST_OWN_STATE << 0,
    NODE_MOVED = FIRST_OWN_STATE << 1,      /* plain, with a position waiting in world.moves */
    NODE_JUMPED = FIRST_OWN_STATE << 2,     /* it got to its new place by no path */
    NODE_RELOCATING = FIRST_OWN_STATE << 3, /* its zone is to be found by volume */
    NODE_BOUNDED = FIRST_OWN_STATE << 4,    /* `extent` is real */
    NODE_GLOBAL = FIRST_OWN_STATE << 5,
    NODE_PENDING = NODE_MOVED | NODE_JUMPED | NODE_RELOCATING
};

/* Most nodes are plain: a box at a position, with the axes of their home's frame. This is all that
 * they need. Any other also has a rig, from which an update derives these fields. */
typedef struct node {
    record head;
    uint32_t extra; /* its rig, or if NODE_MOVED its place in world.moves */
    uint32_t home;  /* before its first update, the zone that it was given, or NONE */
    uint32_t seat;  /* in its home */
    uint32_t first_visit;
    uint32_t mask;
    uint32_t flags;
    pcz_vec3 position;    /* of its tracking point, in its home's frame */
    pcz_index_box extent; /* its bounds, from there */
    uint64_t id;
} node;

enum {
    RIG_STALE = 1 << 0,          /* `pose` must be worked out again */
    RIG_NEW_FRAME = 1 << 1,      /* it has only just become a carrier */
    RIG_WORLD_POSITION = 1 << 2, /* `position` is in the world and not yet in `base` */
    RIG_WORLD_ROTATION = 1 << 3,
    RIG_DRAGGED = 1 << 4, /* its parent moved */
    RIG_TETHERED = 1 << 5 /* a straight line from its parent leads to its home */
};

typedef struct rig {
    pcz_vec3 position, scale, tracking_point;
    pcz_quat rotation;
    pcz_index_box bounds; /* min above max if there are none */
    uint32_t mask;
    uint32_t base;       /* for a root, the frame that position and rotation are in */
    uint32_t given_zone; /* for the next update, or NONE */
    uint32_t parent, first_child, last_child, previous, next;
    uint32_t frame;  /* that it carries, or NONE */
    id_set attached; /* refs: its portals and lights, zones that use it, children that follow it */
    uint32_t light_count;
    uint32_t state;

    uint32_t space;     /* the frame in which it is still while nobody edits it or its ancestors */
    pcz_transform pose; /* to that frame */
    uint32_t marker;    /* its leaf in its home's markers, or NONE */
    uint64_t posed_in;  /* a pass */
} rig;

/* A zone that a node touches besides its home. */
typedef struct visit {
    uint32_t zone, seat, next;
} visit;

enum {
    SEAT_TAKEN = 1 << 0,
    SEAT_INDEXED = 1 << 1, /* the zone's index holds it */
    SEAT_CHANGED = 1 << 2  /* it is in the zone's chain of changes */
};

/* A node's place in a zone. Its number is the slot that the plugin knows it by, and it has all that
 * an answer needs, so that a view never has to fetch the node. */
typedef struct seat {
    uint64_t id;
    uint32_t node; /* or the next free seat */
    uint16_t generation, state;
} seat;

typedef struct seat_change {
    uint32_t seat, next;
} seat_change;

/* A change in which a seat only moved. Its item is made at once, so the seat is never fetched. */
typedef struct slide {
    pcz_item item;
    uint32_t next;
} slide;

/* A side of a portal as one zone sees it, in that zone's frame. A side has one gate, unless it
 * belongs to an outer portal that lies across several zones. */
typedef struct gate {
    opening way;
    uint32_t target; /* NONE if it leads nowhere */
    uint32_t side, twin;
    uint8_t stops; /* channels, counting those that being shut stops */
    bool bars_movement;
    bool anti;
    bool split;      /* other gates of this side lead to other zones... */
    bool secondary;  /* ...and this is one of those, which a straight path does not take */
    uint32_t motion; /* in world.motions, or NONE */

    uint32_t zone, place, leaf;
    uint32_t next; /* of the same side, or the next free gate */
    pcz_transform placement;
} gate;

typedef struct gate_entry {
    pcz_box box;
    uint32_t gate;
} gate_entry;

typedef struct gate_motion {
    motion move;
    pcz_box sweep;
    uint32_t gate, zone;
    uint32_t next; /* in the same zone */
} gate_motion;

enum { ZONE_REWIRED = FIRST_OWN_STATE /* a portal came, went or jumped in it */ };

typedef struct zone {
    record head;
    uint32_t frame;
    zone_index *index;
    ARRAY(seat) seats;
    ARRAY(gate_entry) gates;
    uint32_t indexed_count;
    uint32_t first_motion;
    uint32_t first_slide, slide_count;
    uint32_t first_change, change_count;
    pcz_vec3 origin;  /* of the index's floats, in the frame: near its contents, for precision */
    float most_slack; /* that any item was grown by */
    uint32_t anti_count;
    pcz_box clear; /* no gate reaches into it: in a room, nearly all of the room */
    uint64_t mark;
    volume *volume;
    uint32_t flags;
    uint32_t last_change, first_free_seat, mark_seat;

    box_tree gate_tree; /* only where there are many */
    box_tree markers;   /* tracking points that no item in the index covers */
    id_array lights;

    pcz_transform to_volume; /* from the frame */
    pcz_box bounds;          /* of the volume, in the world */
    double size;
    int32_t priority;
    uint32_t volume_leaf;
    uint32_t repair_wait, repair_tries; /* while its index is stopped */
    zone_index *next_index;             /* during a change of plugins */

    struct {
        char *name;
        uint64_t id, serial;
        uint32_t flags;
        int32_t priority;
        volume *volume;
        uint32_t volume_node;
        id_set sides; /* that name it in any way */
    } set;
} zone;

/* A shape and the node whose coordinates it is in. */
typedef struct mount {
    pcz_shape shape;
    uint32_t node;
} mount;

enum {
    SIDE_LEADS = FIRST_OWN_STATE << 0,
    SIDE_BORROWS = FIRST_OWN_STATE << 1,  /* `mount` is its twin's, and `own` is put by */
    SIDE_RESHAPED = FIRST_OWN_STATE << 2, /* changed in place, which is not a move */
    SIDE_JUMPED = FIRST_OWN_STATE << 3
};

typedef struct side {
    record head;
    uint32_t zone, target, twin;
    uint32_t namesake; /* the side that was made with it, linked or not */
    uint32_t flags;
    pcz_channels blocks;
    double openness;
    mount mount, own;
    char *name;
    uint64_t id;
    id_array outside; /* of an outer portal's inner side: the zones beyond, its centre's first */
    uint32_t first_gate;
} side;

typedef struct light {
    record head;
    uint32_t node;
    pcz_light_desc desc;
    id_array zones; /* that it reaches */
} light;

struct pcz_world {
    registry_client client; /* first, so that the registry's calls can find the rest */
    uint64_t tag;           /* the top bits of its handles */
    POOL(node) nodes;
    POOL(zone) zones;
    POOL(frame) frames;
    POOL(side) sides;
    POOL(light) lights;
    ARRAY(gate) gates;
    ARRAY(rig) rigs;
    ARRAY(visit) visits;
    uint32_t first_free_gate, first_free_rig, first_free_visit;
    box_tree volumes; /* in the world; of zones */
    id_set globals;
    id_set spanners; /* nodes that visit by volume */
    name_map zone_names, portal_names;
    uint64_t zones_made;
    uint32_t stopped_indexes;
    bool readable; /* the last update succeeded */

    /* Pending work, besides the pools' queues. */
    ARRAY(pcz_vec3) moves;
    ARRAY(pcz_box) relocations;
    id_array rebased;  /* roots that changed frame, to be posed again */
    id_set unresolved; /* outer portals that must find what is outside them */
    ARRAY(gate_motion) motions;
    ARRAY(seat_change) changes;
    ARRAY(slide) slides;
    id_array changed_zones; /* always has room for every zone */

    uint64_t round; /* counts finished rounds of updating */
    uint64_t pass;  /* counts started ones, failed too */
    uint64_t mark;
    bool resuming; /* after an update that failed */
    bool settling; /* in a round that only follows up on the first, so nothing really moves */
    ARRAY(pcz_event) events;
    pcz_update report;

    /* Scratch for updates. */
    id_array stack, touched, removed;
    ARRAY(pcz_item) moved, added;
    struct walk *light_walk;

    pcz_registry *registry;
    pcz_allocator allocator;
    pcz_log log;
    pcz_error error;
};

static inline rig *rig_of(const pcz_world *world, uint32_t index) {
    return &world->rigs.items[world->nodes.items[index].extra];
}

/* Inlined by force, since GCC takes a function that only prefetches to do nothing. */
__attribute__((always_inline)) static inline void node_prefetch(const node *item) {
    __builtin_prefetch(item);
    __builtin_prefetch(&item->position.y);
    __builtin_prefetch(&item->extent.max[2]);
}

static inline bool node_is_rigged(const node *item) {
    return item->head.state & NODE_RIGGED;
}

/* Whether it belongs in the indexes of the zones that it touches. */
static inline bool node_is_indexed(const node *item) {
    return (item->head.state & (NODE_BOUNDED | NODE_GLOBAL)) == NODE_BOUNDED && item->mask;
}

static inline uint32_t node_frame(const pcz_world *world, const node *item) {
    return world->zones.items[item->home].frame;
}

static inline bool zone_is_alive(const pcz_world *world, uint32_t index) {
    return index != NONE && (world->zones.items[index].head.state & ALIVE);
}

static inline const char *zone_label(const zone *place) {
    return place->set.name ? place->set.name : "(unnamed)";
}

static inline pcz_box box_of_floats(const pcz_index_box *box) {
    return (pcz_box){{box->min[0], box->min[1], box->min[2]},
                     {box->max[0], box->max[1], box->max[2]}};
}

#endif
