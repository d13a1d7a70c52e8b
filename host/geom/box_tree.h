/* A balanced tree of boxes, for the host's own lists: portals, lights, zone volumes, bare points.
 * Objects go in a zone type's index instead. All zero is an empty tree.
 *
 * It is an R-tree. A search of a large one mostly waits for memory, so a fork has up to eight
 * branches side by side, in floats. Those are measured from a point that was near them when the
 * fork last split, so the tree is as quick far from the world's origin as near it. */
#ifndef PCZ_GEOM_BOX_TREE_H
#define PCZ_GEOM_BOX_TREE_H

#include "base/array.h"
#include "base/id_set.h"
#include "geom/float4.h"
#include "geom/vector.h"

enum { FORK_LANES = 8, FORK_MAX = 3 /* the first row of greatest coordinates */ };

/* What hangs from a fork: a leaf, or a lower fork. */
typedef struct box_tree_branch {
    pcz_box box;
    uint32_t value; /* the caller's, or the lower fork */
    uint32_t fork;  /* that it hangs from, or NONE; or the next free branch */
} box_tree_branch;

typedef struct box_tree_fork {
    float rows[6][FORK_LANES]; /* each branch's box from `origin`, a hair larger */
    uint32_t values[FORK_LANES];
    pcz_vec3 origin;
    uint32_t count, height; /* the branches of a fork of height zero are leaves */

    uint32_t branches[FORK_LANES];
    uint32_t own_branch; /* or the next free fork */
} box_tree_fork;

typedef struct box_tree {
    ARRAY(box_tree_fork) forks;
    ARRAY(box_tree_branch) branches;
    uint32_t leaf_count, root;
    uint32_t free_fork, free_branch; /* one more than the first of each */
} box_tree;

/* After it succeeds, the next `extra` insertions cannot fail. */
bool box_tree_reserve(const pcz_allocator *allocator, box_tree *tree, uint32_t extra);

/* Returns the leaf, which keeps its number until it is removed. */
uint32_t box_tree_insert(box_tree *tree, const pcz_box *box, uint32_t value);
void box_tree_remove(box_tree *tree, uint32_t leaf);
void box_tree_release(const pcz_allocator *allocator, box_tree *tree);

/* A leaf that has to move is given room to move again, so its box may then be larger. */
void box_tree_move(box_tree *tree, uint32_t leaf, const pcz_box *box);

void box_tree_set_value(box_tree *tree, uint32_t leaf, uint32_t value);

static inline const box_tree_branch *box_tree_leaf(const box_tree *tree, uint32_t leaf) {
    return &tree->branches.items[leaf];
}

/* A box round all the leaves; empty if there are none. */
static inline pcz_box box_tree_bounds(const box_tree *tree) {
    return tree->leaf_count > 0 ? tree->branches.items[tree->forks.items[tree->root].own_branch].box
                                : box_nothing();
}

static inline pcz_box fork_lane_box(const box_tree_fork *fork, uint32_t lane) {
    const float(*rows)[FORK_LANES] = fork->rows;
    return (pcz_box){
        vec_add(fork->origin, (pcz_vec3){rows[0][lane], rows[1][lane], rows[2][lane]}),
        vec_add(fork->origin, (pcz_vec3){rows[3][lane], rows[4][lane], rows[5][lane]})};
}

/* A bit for each lane that may meet the box. Rounding keeps the order of numbers, so none is lost.
 */
static inline uint32_t fork_lanes_meeting(const box_tree_fork *fork, const pcz_box *box) {
    typedef int32_t int4 __attribute__((vector_size(16)));
    const float4 low = float4_of_vec(vec_sub(box->min, fork->origin));
    const float4 high = float4_of_vec(vec_sub(box->max, fork->origin));
    int4 apart[2] = {0};
    for (int axis = 0; axis < 3; axis++) {
        for (int half = 0; half < 2; half++) {
            apart[half] |= (float4_of_four(&fork->rows[axis][4 * half]) > high[axis]) |
                           (float4_of_four(&fork->rows[FORK_MAX + axis][4 * half]) < low[axis]);
        }
    }
    const int4 bits = (apart[0] & (int4){1, 2, 4, 8}) | (apart[1] & (int4){16, 32, 64, 128});
    uint64_t halves[2];
    memcpy(halves, &bits, sizeof halves);
    const uint64_t either = halves[0] | halves[1];
    return ~(uint32_t)(either | either >> 32) & ((1u << fork->count) - 1);
}

/* Whether some shape may meet a box. */
typedef bool (*box_test)(const void *shape, const pcz_box *box);

typedef struct box_tree_cursor {
    const box_tree_fork *forks;
    const box_tree_fork *at;
    uint32_t lanes; /* of that fork, still to be taken */
    uint32_t depth;
    uint32_t waiting[FORK_LANES * 20]; /* a tree of 2^32 leaves is less than 21 forks high */
} box_tree_cursor;

static inline void box_tree_begin(box_tree_cursor *cursor, const box_tree *tree) {
    cursor->at = cursor->forks = tree->forks.items;
    cursor->lanes = 0;
    cursor->depth = tree->leaf_count > 0;
    cursor->waiting[0] = tree->root;
}

/* The value of the next leaf that meets `bounds` or misses them by a hair; NONE at the end. If
 * there is a test, forks that fail it are passed by. Inlined so that the test is too. */
__attribute__((always_inline)) static inline uint32_t
box_tree_next(box_tree_cursor *cursor, const pcz_box *bounds, box_test meets, const void *shape) {
    while (cursor->lanes == 0) {
        if (cursor->depth == 0) {
            return NONE;
        }
        const box_tree_fork *fork = cursor->at = &cursor->forks[cursor->waiting[--cursor->depth]];
        uint32_t lanes = fork_lanes_meeting(fork, bounds);
        for (; fork->height > 0 && lanes; lanes &= lanes - 1) {
            const uint32_t lane = (uint32_t)__builtin_ctz(lanes);
            const pcz_box box = fork_lane_box(fork, lane);
            if (!meets || meets(shape, &box)) {
                cursor->waiting[cursor->depth++] = fork->values[lane];
                for (size_t line = 0; line <= offsetof(box_tree_fork, branches) / 64; line++) {
                    prefetch_element(&cursor->forks[fork->values[lane]], line, 64);
                }
            }
        }
        cursor->lanes = lanes;
    }
    const uint32_t value = cursor->at->values[__builtin_ctz(cursor->lanes)];
    cursor->lanes &= cursor->lanes - 1;
    return value;
}

/* Loops over the values of the leaves that meet a box, or miss it by a hair. */
// NOLINTBEGIN(bugprone-macro-parentheses): `value` is being declared
#define EACH_LEAF(tree, bounds, value)                                                             \
    box_tree_cursor value##_scan;                                                                  \
    box_tree_begin(&value##_scan, tree);                                                           \
    for (uint32_t value; ((value) = box_tree_next(&value##_scan, bounds, NULL, NULL)) != NONE;)
// NOLINTEND(bugprone-macro-parentheses)

#endif
