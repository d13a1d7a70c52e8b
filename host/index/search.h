/* Asks a zone's index a question, and makes up for an index that is wrong, failing or stopped. */
#ifndef PCZ_INDEX_SEARCH_H
#define PCZ_INDEX_SEARCH_H

#include "world/world.h"

enum {
    SEARCH_BATCH = 512,
    FEW_SLOTS = 128,
    SLOTS_AHEAD =
        64 /* of a batch, that are being fetched when `take` gets it; more would be dropped */
};

#define FAULT_REPEAT "reported a slot twice"

/* Put one first in a struct of your own, so that `take` can find the rest. */
typedef struct index_search {
    pcz_sink sink;
    /* Gets slots that the zone's index really holds, perhaps more than once. False stops it. */
    bool (*take)(struct index_search *find, const uint32_t *slots, uint32_t count);
    const pcz_world *world;
    const zone_record *zone;
    uint32_t faults;
    bool strict;       /* pass on nothing that pcz_region_meets rejects */
    bool checks_slots; /* `take` asks search_holds of each slot itself, which saves a pass over them
                        */

    bool filtering, stopped;
    const char *fault; /* in this call */
    pcz_vec3 ray_origin;
    pcz_region region;
    float planes[PCZ_REGION_MAX_PLANES][4];
    uint32_t slots[SEARCH_BATCH];
} index_search;

static inline void search_init(index_search *search, const pcz_world *world, bool strict,
                               bool (*take)(index_search *, const uint32_t *, uint32_t)) {
    search->world = world;
    search->take = take;
    search->strict = strict;
    search->checks_slots = false;
    search->faults = 0;
}

static inline bool slots_hold(const slot_array *table, uint32_t slot) {
    return slot < table->count && (table->items[slot].state & SLOT_INDEXED);
}

/* For a `take` that checks slots itself, with a copy of the zone's slot array. */
static inline bool search_holds(index_search *search, const slot_array *table, uint32_t slot) {
    if (__builtin_expect(slots_hold(table, slot), true)) {
        return true;
    }
    search->fault = "reported a slot that it does not hold";
    return false;
}

/* These three describe a region, in the zone's frame. Planes are unit length. */
void search_set_region(index_search *search, const zone_record *zone, const pcz_box *bounds,
                       uint32_t mask);
void search_add_planes(index_search *search, const pcz_plane *planes, uint32_t count);
void search_set_sphere(index_search *search, pcz_vec3 center, double radius);

/* Finds at least what meets the region. */
void search_cull(index_search *search);

/* The same, but a zone that can may leave out what the sieve rejects. */
void search_cull_sieved(index_search *search, const pcz_sieve *sieve);

/* As search_cull, near to far, for a zone that can: see search_has_order. */
void search_cull_near_first(index_search *search, pcz_vec3 eye);

static inline bool search_has_order(const zone_record *zone) {
    return zone->index->state && zone->index->type->order;
}

/* Finds at least what a ray of unit direction meets within `length`. */
void search_cast(index_search *search, const zone_record *zone, pcz_vec3 origin, pcz_vec3 direction,
                 double length, uint32_t mask, bool eager);

/* Before a search of a small zone: fetches all its slots while the index works. */
__attribute__((always_inline)) static inline void search_prefetch_slots(const zone_record *zone) {
    const uint32_t count = zone->slots.count <= FEW_SLOTS ? zone->slots.count : 0;
    for (uint32_t i = 0; i < count; i += 16) {
        for (size_t line = 0; line < 4; line++) {
            prefetch_element(zone->slots.items + i, line, 4 * sizeof(zone_slot));
        }
    }
}

/* From a `take` that reads nodes: starts fetching them all, so that the cache misses overlap. */
__attribute__((always_inline)) static inline void
search_prefetch_nodes(const index_search *search, const uint32_t *slots, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        node_prefetch(&search->world->nodes.items[search->zone->slots.items[slots[i]].node]);
    }
}

/* From `take`: nothing beyond `length` matters now. */
void search_shorten(index_search *search, double length);

/* From `take`: a node came again in the only search that could have found it. */
void search_note_repeat(index_search *search, uint32_t node_index);

#endif
