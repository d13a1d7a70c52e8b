/* Asks a zone's index a question, and makes up for an index that is wrong, failing or stopped. */
#ifndef PCZ_SCENE_FINDER_H
#define PCZ_SCENE_FINDER_H

#include "scene/scene.h"

enum {
    FINDER_BATCH = 512,
    FEW_SEATS = 128,
    SEATS_AHEAD =
        64 /* of a batch, that are being fetched when `take` gets it; more would be dropped */
};

#define FAULT_REPEAT "reported a slot twice"

/* Put one first in a struct of your own, so that `take` can find the rest. */
typedef struct finder {
    pcz_sink sink;
    /* Gets slots that the zone's index really holds, perhaps more than once. False stops it. */
    bool (*take)(struct finder *find, const uint32_t *slots, uint32_t count);
    const pcz_world *world;
    const zone *place;
    uint32_t faults;
    bool strict; /* pass on nothing that pcz_region_meets rejects */
    bool wary;   /* `take` asks finder_holds of each slot itself, which saves a pass over them */

    bool filtering, stopped;
    const char *fault; /* in this call */
    pcz_vec3 ray_origin;
    pcz_region region;
    float planes[PCZ_REGION_MAX_PLANES][4];
    uint32_t slots[FINDER_BATCH];
} finder;

static inline void finder_init(finder *find, const pcz_world *world, bool strict,
                               bool (*take)(finder *, const uint32_t *, uint32_t)) {
    find->world = world;
    find->take = take;
    find->strict = strict;
    find->wary = false;
    find->faults = 0;
}

static inline bool seats_hold(const seat_array *seats, uint32_t slot) {
    return slot < seats->count && (seats->items[slot].state & SEAT_INDEXED);
}

/* For a wary `take`, with a copy of the zone's seat array. */
static inline bool finder_holds(finder *find, const seat_array *seats, uint32_t slot) {
    if (__builtin_expect(seats_hold(seats, slot), true)) {
        return true;
    }
    find->fault = "reported a slot that it does not hold";
    return false;
}

/* These three describe a region, in the zone's frame. Planes are unit length. */
void finder_set_region(finder *find, const zone *place, const pcz_box *bounds, uint32_t mask);
void finder_add_planes(finder *find, const pcz_plane *planes, uint32_t count);
void finder_set_sphere(finder *find, pcz_vec3 center, double radius);

/* Finds at least what meets the region. */
void finder_cull(finder *find);

/* The same, near to far, for a zone that can: see finder_has_order. */
void finder_cull_near_first(finder *find, pcz_vec3 eye);

static inline bool finder_has_order(const zone *place) {
    return place->index->state && place->index->type->order;
}

/* Finds at least what a ray of unit direction meets within `length`. */
void finder_cast(finder *find, const zone *place, pcz_vec3 origin, pcz_vec3 direction,
                 double length, uint32_t mask, bool eager);

/* Before a search of a small zone: fetches all its seats while the index works. */
__attribute__((always_inline)) static inline void finder_prefetch_seats(const zone *place) {
    for (uint32_t i = 0; place->seats.count <= FEW_SEATS && i < place->seats.count; i += 4) {
        __builtin_prefetch(&place->seats.items[i]);
    }
}

/* From a `take` that reads nodes: starts fetching them all, so that the cache misses overlap. */
__attribute__((always_inline)) static inline void
finder_prefetch_nodes(const finder *find, const uint32_t *slots, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        node_prefetch(&find->world->nodes.items[find->place->seats.items[slots[i]].node]);
    }
}

/* From `take`: nothing beyond `length` matters now. */
void finder_shorten(finder *find, double length);

/* From `take`: a node came again in the only search that could have found it. */
void finder_note_repeat(finder *find, uint32_t node_index);

#endif
