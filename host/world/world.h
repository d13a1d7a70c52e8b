/* The world's data. Each record has two layers: what the caller has set, which edits write at once,
 * and what the last update made of it, which is all that views and queries read. */
#ifndef PCZ_WORLD_WORLD_H
#define PCZ_WORLD_WORLD_H

#include "base/key_map.h"
#include "base/message.h"
#include "base/name_map.h"
#include "world/records/blocker.h"
#include "world/records/frame.h"
#include "world/records/light.h"
#include "world/records/node.h"
#include "world/records/worker.h"
#include "world/records/zone.h"

#include <float.h>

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

/* The `warp` of an event. The array may move, so events point into it only when an update ends. */
typedef struct event_warp {
    pcz_transform warp;
    uint32_t event;
} event_warp;

struct pcz_world {
    registry_client client; /* first, so that the registry's calls can find the rest */
    uint64_t tag;           /* the top bits of its handles */
    POOL(node_record) nodes;
    POOL(zone_record) zones;
    POOL(frame_record) frames;
    POOL(portal_side) sides;
    POOL(light_record) lights;
    ARRAY(placed_portal) gates;
    ARRAY(turn_record) turns;
    ARRAY(rig_record) rigs;
    ARRAY(zone_visit) visits;
    uint32_t first_free_gate, first_free_turn, first_free_rig, first_free_visit;
    box_tree volumes;       /* in the world; of zones */
    id_set boundless_zones; /* whose nodes may be anywhere: they have no volume, or a rough one */
    id_array skies;
    ARRAY(sun_record) suns;
    key_map shaft_counts; /* how many shafts of a sun reach a zone, by sunlit_key */
    id_set globals;
    id_set beyond_nodes;      /* children that a teleporter parts from their parents */
    box_tree volume_visitors; /* in the world; of the nodes that visit by volume */
    name_map zone_names, portal_names;
    uint64_t zones_made;
    uint32_t stopped_indexes;
    uint32_t warp_count, anti_count; /* gates */
    uint32_t hidden_bits;
    bool readable; /* the last update succeeded */

    /* Pending work, besides the pools' queues. */
    ARRAY(node_edit) edits;
    ARRAY(pcz_box) relocations;
    id_array rebased;  /* roots that changed frame, to be posed again */
    id_set unresolved; /* outer portals that must find what is outside them */
    ARRAY(gate_motion) motions;
    ARRAY(slot_change) changes;
    ARRAY(local_move) local_moves;
    /* For each, the next in its zone. Kept apart, so that following them waits for no large fetch.
     */
    id_array next_moves;
    uint32_t first_plan; /* among the moves, of the queue's first node */
    bool has_few_movers;
    id_array changed_zones; /* always has room for every zone */

    uint64_t updates;        /* counts reports */
    uint64_t round;          /* counts finished rounds of updating */
    uint64_t pass;           /* counts started ones, failed too */
    uint64_t moved_again_in; /* the last pass in which a teleporter moved a frame a second time */
    uint64_t mark;
    bool forbids_local_moves; /* for the rest of an update, once some have been recalled */
    bool settling; /* in a round that only follows up on the first, so nothing really moves */
    bool truce;    /* in a round so late that things may be going in a circle */
    ARRAY(pcz_event) events;
    ARRAY(event_warp) event_warps;
    uint32_t calm_updates; /* in a row, that had far more room for events than they needed */
    pcz_update report;

    /* Scratch for updates. */
    id_array stack, touched;
    ARRAY(update_worker) workers; /* at least one */
    pcz_jobs jobs;

    POOL(blocker_record) blockers;
    role_table roles;

    pcz_registry *registry;
    pcz_allocator allocator;
    pcz_log log;
    pcz_error error;
};

static inline rig_record *rig_of(const pcz_world *world, uint32_t index) {
    return &world->rigs.items[world->nodes.items[index].rig];
}

static inline turn_record *turn_of(const pcz_world *world, const node_record *node) {
    return &world->turns.items[node->turn];
}

static inline uint32_t node_changes(const pcz_world *world, const node_record *node) {
    return node->edit == NONE ? 0 : world->edits.items[node->edit].changes;
}

static inline uint32_t node_parent(const pcz_world *world, const node_record *node) {
    return node->rig == NONE ? NONE : world->rigs.items[node->rig].parent;
}

/* Inlined by force, since GCC takes a function that only prefetches to do nothing. */
__attribute__((always_inline)) static inline void node_prefetch(const node_record *node) {
    __builtin_prefetch(node);
    __builtin_prefetch(&node->extent.max[2]);
}

__attribute__((always_inline)) static inline void rig_prefetch(const rig_record *rig) {
    for (size_t at = 0; at < offsetof(rig_record, scale) + 56; at += 64) {
        __builtin_prefetch((const char *)rig + at);
    }
}

/* Whether it belongs in the indexes of the zones that it touches. */
static inline bool node_is_indexed(const node_record *node) {
    return (node->head.state & (NODE_BOUNDED | NODE_GLOBAL)) == NODE_BOUNDED && node->mask;
}

/* That each of its slots has between updates. */
static inline uint16_t slot_state_of(const node_record *node) {
    const uint16_t held = node->first_visit == NONE ? SLOT_HELD : SLOT_HELD | SLOT_SHARED;
    return node_is_indexed(node) ? held : SLOT_TAKEN;
}

static inline uint32_t node_frame(const pcz_world *world, const node_record *node) {
    return world->zones.items[node->home].frame;
}

static inline uint64_t node_id(const pcz_world *world, const node_record *node) {
    return node->head.state & PUBLISHED ? world->zones.items[node->home].slots.items[node->slot].id
                                        : node->first_id;
}

/* Where a node keeps the number of its slot in a zone that it touches. */
static inline uint32_t *node_slot_in(pcz_world *world, node_record *node, uint32_t zone_number) {
    if (node->home == zone_number) {
        return &node->slot;
    }
    zone_visit *visit = &world->visits.items[node->first_visit];
    while (visit->zone != zone_number) {
        visit = &world->visits.items[visit->next];
    }
    return &visit->slot;
}

static inline bool zone_is_alive(const pcz_world *world, uint32_t index) {
    return index != NONE && (world->zones.items[index].head.state & ALIVE);
}

/* A point of the zone's frame in its index's floats. Rounding keeps the order of points. */
static inline float4 zone_floats(const zone_record *zone, pcz_vec3 point) {
    return float4_of_vec(vec_sub(point, zone->origin));
}

static inline const char *zone_label(const zone_record *zone) {
    return zone->set.name ? zone->set.name : "(unnamed)";
}

static inline pcz_box box_of_floats(const pcz_index_box *box) {
    return (pcz_box){{box->min[0], box->min[1], box->min[2]},
                     {box->max[0], box->max[1], box->max[2]}};
}

static inline float float_at_most(double value) {
    const float nearest = (float)value;
    /* As nextafterf, but with no call and no branch, which could not be predicted. A zero here has
     * the sign of its value. */
    int32_t bits;
    float below;
    memcpy(&bits, &nearest, sizeof bits);
    bits += (bits < 0 ? 1 : -1) & -(int32_t)(nearest > value);
    memcpy(&below, &bits, sizeof below);
    return below;
}

/* The floats that enclose a finite box. Each number drops the bits that a float lacks, once those
 * that must round away from zero have been raised. That takes no branch, and goes two at a time. */
__attribute__((always_inline)) static inline pcz_index_box
finite_box_to_floats(const pcz_box *box) {
    const uint64_t dropped = (UINT64_C(1) << (DBL_MANT_DIG - FLT_MANT_DIG)) - 1;
    static const uint64_t rounds_up[6] = {0, 0, 0, 1, 1, 1};
    uint64_t bits[6];
    memcpy(bits, box, sizeof bits);
    for (int i = 0; i < 6; i++) {
        bits[i] = (bits[i] + (-(bits[i] >> 63 ^ rounds_up[i]) & dropped)) & ~dropped;
    }
    double at[6];
    memcpy(at, bits, sizeof at);
    return (pcz_index_box){{(float)at[0], (float)at[1], (float)at[2]},
                           {(float)at[3], (float)at[4], (float)at[5]}};
}

/* The same for any box, with FAR_AWAY for infinity. */
static inline pcz_index_box box_to_floats(const pcz_box *box) {
    const pcz_box all = box_everything();
    return finite_box_to_floats(&(pcz_box){vec_min(vec_max(box->min, all.min), all.max),
                                           vec_min(vec_max(box->max, all.min), all.max)});
}

#endif
