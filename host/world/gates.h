/* Keeping and searching the gates of a zone. */
#ifndef PCZ_WORLD_GATES_H
#define PCZ_WORLD_GATES_H

#include "world/world.h"

#include <stdlib.h>

/* Up to this many, a scan is faster than a tree. */
enum { MOST_IN_LIST = 16 };

/* A node that goes round with a turning portal takes no straight line. It keeps within this share
 * of its step of one. */
#define SWEEP_MARGIN 0.5

/* Each takes a gate whose `zone` and kind are set. */
static inline gate_list *gate_list_of(const pcz_world *world, const placed_portal *gate) {
    zone_record *zone = &world->zones.items[gate->zone];
    return gate->warp ? &zone->warps : gate->anti ? &zone->anti_portals : &zone->gates;
}

/* After it succeeds, gates_add cannot fail. */
bool gates_reserve(pcz_world *world, const placed_portal *gate);
void gates_add(pcz_world *world, uint32_t index);
void gates_refit(pcz_world *world, uint32_t index);
void gates_remove(pcz_world *world, uint32_t index);

/* At the end of a round, when every move has been swept against those that moved. */
void gates_end_motions(pcz_world *world);

void gates_release(const pcz_allocator *allocator, zone_record *zone);

/* The only way to change these two, which its entry has as well. */
void gates_redirect(pcz_world *world, placed_portal *gate, uint32_t target, uint8_t stops);

/* Also brings up to date what is kept in the index's floats. */
void zone_set_origin(zone_record *zone, pcz_vec3 origin);

void gates_find_clear_box(const pcz_world *world, zone_record *zone);

/* A box round all of a zone's gates; empty if it has none. */
pcz_box gates_bounds(const zone_record *zone);

/* Where something can pass through it: for an inward solid, everywhere. */
static inline pcz_box gate_reach(const placed_portal *gate) {
    return gate->opening.inward ? box_everything() : opening_bounds(&gate->opening);
}

/* A quick test that a box meets none of a zone's gates. It errs towards no. */
static inline bool gates_are_clear_of(const zone_record *zone, const pcz_box *box) {
    const pcz_vec3 room =
        vec_min(vec_sub(box->min, zone->clear.min), vec_sub(zone->clear.max, box->max));
    return lesser(lesser(room.x, room.y), room.z) > 0;
}

static inline bool gate_leads_on(const placed_portal *gate) {
    return gate->target != NONE;
}

static inline bool gate_passes(const placed_portal *gate, pcz_channels channels) {
    return gate->target != NONE && !(gate->stops & channels);
}

/* For an entry that has a facing. */
static inline pcz_box entry_flat_box(const gate_entry *entry) {
    return box_grown(entry->box, -entry->tolerance);
}

/* As opening_meets_box. */
static inline bool entry_meets_box(const pcz_world *world, const gate_entry *entry,
                                   const pcz_box *box) {
    const pcz_box flat = box_grown(entry->box, (OPENING_PAST - 1) * entry->tolerance);
    return entry->facing ? box_meets(&flat, box)
                         : opening_meets_box(&world->gates.items[entry->gate].opening, box);
}

/* Above zero if the point is plainly in front of the gate, and below if plainly behind. */
static inline int entry_side(const gate_entry *entry, const pcz_vec3 *point) {
    if (entry->facing == 0) {
        return 0;
    }
    const int axis = abs(entry->facing) - 1;
    const double at = vec_axis(*point, axis);
    return entry->facing *
           ((at > vec_axis(entry->box.max, axis)) - (at < vec_axis(entry->box.min, axis)));
}

/* An empty list is left alone, since a prefetch of null misses the TLB every time. */
__attribute__((always_inline)) static inline void gates_prefetch(const gate_list *list) {
    for (uint32_t i = 0; list->count > 0 && i < 4; i++) {
        prefetch_element(list->items, i, sizeof(gate_entry));
    }
}

/* What a beam reads as it goes through. The target may be NONE. */
__attribute__((always_inline)) static inline void gate_prefetch(const pcz_world *world,
                                                                uint32_t gate, uint32_t target) {
    const zone_record *beyond = &world->zones.items[target == NONE ? DEFAULT_ZONE : target];
    __builtin_prefetch(&world->gates.items[gate]);
    __builtin_prefetch(&world->gates.items[gate].stops);
    __builtin_prefetch(&world->gates.items[gate].openness);
    __builtin_prefetch(beyond);
    __builtin_prefetch(&beyond->gates);
}

/* Starts fetching what a search of the zone will read first. */
__attribute__((always_inline)) static inline void zone_prefetch(const zone_record *zone) {
    __builtin_prefetch(&zone->index->type);
    __builtin_prefetch(&zone->index->surface);
    gates_prefetch(&zone->gates);
}

typedef struct gate_cursor {
    const placed_portal *gates;
    const gate_entry *entries;
    const gate_entry *at, *end; /* both null when the tree is in use */
    box_tree_cursor tree;
} gate_cursor;

static inline void gates_begin(gate_cursor *cursor, const pcz_world *world, const gate_list *list) {
    cursor->gates = world->gates.items;
    cursor->entries = list->items;
    cursor->at = cursor->end = NULL;
    cursor->tree.at = cursor->tree.forks = NULL;
    cursor->tree.depth = cursor->tree.lanes = 0;
    if (list->count > MOST_IN_LIST) {
        box_tree_begin(&cursor->tree, &list->tree);
    } else if (list->count > 0) {
        cursor->at = list->items;
        cursor->end = cursor->at + list->count;
    }
}

/* If the test is null, its reach need only meet `bounds`. */
__attribute__((always_inline)) static inline bool
entry_passes(const gate_entry *entry, const pcz_box *bounds, box_test meets, const void *shape) {
    return meets ? meets(shape, &entry->box) : box_meets(bounds, &entry->box);
}

/* The next that passes, or null. */
__attribute__((always_inline)) static inline const gate_entry *
gates_next_entry(gate_cursor *cursor, const pcz_box *bounds, box_test meets, const void *shape) {
    while (cursor->at != cursor->end) {
        const gate_entry *entry = cursor->at++;
        if (entry_passes(entry, bounds, meets, shape)) {
            return entry;
        }
    }
    for (uint32_t at; (at = box_tree_next(&cursor->tree, bounds, meets, shape)) != NONE;) {
        const gate_entry *entry = &cursor->entries[at];
        if (entry_passes(entry, bounds, meets, shape)) {
            return entry;
        }
    }
    return NULL;
}

__attribute__((always_inline)) static inline const placed_portal *
gates_next(gate_cursor *cursor, const pcz_box *bounds, box_test meets, const void *shape) {
    const gate_entry *entry = gates_next_entry(cursor, bounds, meets, shape);
    return entry ? &cursor->gates[entry->gate] : NULL;
}

/* Loops over the gates of a list whose reach passes a box_test. `bounds` is a box round the shape.
 */
// NOLINTBEGIN(bugprone-macro-parentheses): `gate` is being declared
#define EACH_GATE_WHERE(world, list, bounds, meets, shape, gate)                                   \
    gate_cursor gate##_scan;                                                                       \
    gates_begin(&gate##_scan, world, list);                                                        \
    for (const placed_portal *gate;                                                                \
         ((gate) = gates_next(&gate##_scan, bounds, meets, shape)) != NULL;)

/* These loop over those whose reach meets a box. */
#define EACH_GATE(world, list, bounds, gate) EACH_GATE_WHERE (world, list, bounds, NULL, NULL, gate)
#define EACH_ENTRY(world, list, bounds, entry)                                                     \
    gate_cursor entry##_scan;                                                                      \
    gates_begin(&entry##_scan, world, list);                                                       \
    for (const gate_entry *entry;                                                                  \
         ((entry) = gates_next_entry(&entry##_scan, bounds, NULL, NULL)) != NULL;)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool gate_list_meets(const pcz_world *world, const gate_list *list,
                                   const pcz_box *box) {
    gate_cursor cursor;
    gates_begin(&cursor, world, list);
    return gates_next_entry(&cursor, box, NULL, NULL) != NULL;
}

/* Whether a box is out of the reach of every door and warp of a zone. */
static inline bool gates_miss_box(const pcz_world *world, const zone_record *zone,
                                  const pcz_box *box) {
    return gates_are_clear_of(zone, box) || !(gate_list_meets(world, &zone->gates, box) ||
                                              gate_list_meets(world, &zone->warps, box));
}

/* The zones with no volume, but for the default, that a zone's gates lead to. Some may come twice.
 * NONE at the end. `at` starts at zero. */
uint32_t gates_next_outdoors(const pcz_world *world, const zone_record *zone, uint32_t *at);

#endif
