/* An index that takes any edit, made of a few octrees that are each built in one go.
 *
 * New items get a small tree, which is merged with the one before it once their sizes are near.
 * An item that moves in a mostly still tree leaves it and counts as new, so movers gather in a
 * compact tree of their own. A tree in which much moves is refitted, and rebuilt when it is worn.
 * A large merge or rebuild is spread over updates: see merge.h. */
#ifndef ZONE_OCTREE_FOREST_H
#define ZONE_OCTREE_FOREST_H

#include "common/services.h"
#include "zone_octree/octree.h"

enum { FOREST_MAX_TREES = 12 };

_Static_assert((int)FOREST_MAX_TREES <= (int)TREE_MAX_COUNT,
               "a ray searches all the trees at once");

/* A seat is a tree's id above a place among its leaves' lanes, or one of these two. */
enum { PLACE_BITS = 28, PLACE_LIMIT = 1 << PLACE_BITS };
#define SEAT_HUGE ((uint32_t)FOREST_MAX_TREES << PLACE_BITS)
#define SEAT_NONE UINT32_MAX

typedef struct octree_forest {
    uint32_t tree_count;
    octree trees[FOREST_MAX_TREES];    /* largest first, but for merges under way */
    uint8_t numbers[FOREST_MAX_TREES]; /* of the trees, by id */

    /* Boxes with a side longer than `huge_side` are kept in an index of another type, made when
     * the first one comes. */
    pcz_index *huge_list;
    const pcz_zone_type *list_type;
    float huge_side;

    uint32_t uncut_axis;
    zone_seats seats;
    const pcz_host *host;
    struct octree_merge *merges; /* under way, the latest first */
} octree_forest;

static inline octree *forest_tree_of(octree_forest *forest, uint32_t seat) {
    return &forest->trees[forest->numbers[seat >> PLACE_BITS]];
}

static inline zone_block forest_leaf_of(octree_forest *forest, uint32_t seat) {
    return block_at(forest_tree_of(forest, seat)->tree.leaves, seat % PLACE_LIMIT / BLOCK_LANES);
}

/* Counts in the tree that has been made just after the last. */
static inline void forest_adopt(octree_forest *forest) {
    uint32_t taken = 0;
    for (uint32_t i = 0; i < forest->tree_count; i++) {
        taken |= 1u << forest->trees[i].id;
    }
    const uint8_t id = (uint8_t)__builtin_ctz(~taken);
    forest->trees[forest->tree_count].id = id;
    forest->numbers[id] = (uint8_t)forest->tree_count++;
}

/* Notes where the items of a tree's leaves are, from `first_leaf` on. */
static inline void forest_seat(octree_forest *forest, const octree *tree, uint32_t first_leaf) {
    for (uint32_t place = first_leaf * BLOCK_LANES; place < tree->leaf_count * BLOCK_LANES;
         place++) {
        const zone_block leaf = block_at(tree->tree.leaves, place / BLOCK_LANES);
        if (leaf.tags->masks[place % BLOCK_LANES]) {
            forest->seats.items[leaf.tags->ids[place % BLOCK_LANES]] =
                (uint32_t)tree->id << PLACE_BITS | place;
        }
    }
}

pcz_status octree_forest_apply(octree_forest *forest, const pcz_changes *changes);
void octree_forest_release(octree_forest *forest);

#endif
