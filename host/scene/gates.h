/* The gates of a zone: a plain list, with a tree over it once there are many. */
#ifndef PCZ_SCENE_GATES_H
#define PCZ_SCENE_GATES_H

#include "scene/scene.h"

/* Up to this many, a scan is faster than a tree. */
enum { MOST_IN_LIST = 16 };

/* After it succeeds, one gates_add to the zone cannot fail. */
bool gates_reserve(pcz_world *world, zone *place, bool warp);

/* Each takes a gate whose `zone` and `way` are set. */
void gates_add(pcz_world *world, uint32_t index);
void gates_refit(pcz_world *world, uint32_t index);
void gates_remove(pcz_world *world, uint32_t index);

void gates_find_clear_box(const pcz_world *world, zone *place);

/* A box round all of a zone's gates; empty if it has none. */
pcz_box gates_bounds(const zone *place);

/* Where something can pass through it: for an inward solid, everywhere. */
static inline pcz_box gate_reach(const gate *door) {
    return door->way.inward ? box_everything() : opening_bounds(&door->way);
}

/* A quick test that a box meets none of a zone's gates. It errs towards no. */
static inline bool gates_are_clear_of(const zone *place, const pcz_box *box) {
    const pcz_vec3 room =
        vec_min(vec_sub(box->min, place->clear.min), vec_sub(place->clear.max, box->max));
    return lesser(lesser(room.x, room.y), room.z) > 0;
}

static inline bool gate_leads_on(const gate *door) {
    return door->target != NONE;
}

static inline bool gate_passes(const gate *door, pcz_channels channels) {
    return door->target != NONE && !(door->stops & channels);
}

typedef struct gate_cursor {
    const gate *gates;
    const gate_entry *at, *end; /* both null when the tree is in use */
    box_tree_cursor tree;
} gate_cursor;

static inline void gates_begin(gate_cursor *cursor, const pcz_world *world, const zone *place) {
    cursor->gates = world->gates.items;
    cursor->at = cursor->end = NULL;
    cursor->tree.nodes = NULL;
    cursor->tree.depth = 0;
    if (place->gates.count > MOST_IN_LIST) {
        box_tree_begin(&cursor->tree, &place->gate_tree);
    } else if (place->gates.count > 0) {
        cursor->at = place->gates.items;
        cursor->end = cursor->at + place->gates.count;
    }
}

/* The next gate whose reach passes the test, or null. */
__attribute__((always_inline)) static inline const gate *
gates_next(gate_cursor *cursor, box_test meets, const void *shape) {
    while (cursor->at != cursor->end) {
        const gate_entry *entry = cursor->at++;
        if (meets(shape, &entry->box)) {
            return &cursor->gates[entry->gate];
        }
    }
    const uint32_t index = box_tree_next(&cursor->tree, meets, shape);
    return index == NONE ? NULL : &cursor->gates[index];
}

/* Loops over the gates of a zone whose reach passes a box_test. */
// NOLINTBEGIN(bugprone-macro-parentheses): `door` is being declared
#define EACH_GATE(world, place, meets, shape, door)                                                \
    gate_cursor door##_cursor;                                                                     \
    gates_begin(&door##_cursor, world, place);                                                     \
    for (const gate *door; ((door) = gates_next(&door##_cursor, meets, shape)) != NULL;)
// NOLINTEND(bugprone-macro-parentheses)

/* Whether a box is out of the reach of every gate of a zone. */
static inline bool gates_miss_box(const pcz_world *world, const zone *place, const pcz_box *box) {
    if (gates_are_clear_of(place, box)) {
        return true;
    }
    gate_cursor cursor;
    gates_begin(&cursor, world, place);
    return !gates_next(&cursor, box_test_box, box);
}

static inline bool box_test_any(const void *shape, const pcz_box *box) {
    (void)shape, (void)box;
    return true;
}

#endif
