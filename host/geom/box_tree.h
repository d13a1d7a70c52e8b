/* A balanced tree of boxes, for the host's own lists: portals, zone volumes, bare points. Objects
 * go in a zone type's index instead. All zero is an empty tree. */
#ifndef PCZ_GEOM_BOX_TREE_H
#define PCZ_GEOM_BOX_TREE_H

#include "base/array.h"
#include "base/id_set.h"
#include "geom/vector.h"

typedef struct box_tree_node {
    pcz_box box;
    uint32_t parent;   /* or the next free node */
    uint32_t child[2]; /* in a leaf, the first is the caller's value */
    uint32_t height;   /* zero in a leaf */
} box_tree_node;

typedef struct box_tree {
    ARRAY(box_tree_node) nodes;
    uint32_t leaf_count, root;
    uint32_t free_count, first_free;
} box_tree;

/* After it succeeds, the next `extra` insertions cannot fail. */
bool box_tree_reserve(const pcz_allocator *allocator, box_tree *tree, uint32_t extra);

/* Returns the leaf, which keeps its number until it is removed. */
uint32_t box_tree_insert(box_tree *tree, const pcz_box *box, uint32_t value);
void box_tree_remove(box_tree *tree, uint32_t leaf);
void box_tree_release(const pcz_allocator *allocator, box_tree *tree);

/* A leaf that has to move is given room to move again, so its box may then be larger. */
void box_tree_move(box_tree *tree, uint32_t leaf, const pcz_box *box);

static inline void box_tree_set_value(box_tree *tree, uint32_t leaf, uint32_t value) {
    tree->nodes.items[leaf].child[0] = value;
}

/* Whether some shape may meet a box. */
typedef bool (*box_test)(const void *shape, const pcz_box *box);

static inline bool box_test_box(const void *shape, const pcz_box *box) {
    return box_meets(shape, box);
}

typedef struct box_tree_cursor {
    const box_tree_node *nodes;
    uint32_t depth;
    uint32_t waiting[96]; /* with its balance, a tree of 2^32 leaves is less than 90 high */
} box_tree_cursor;

static inline void box_tree_begin(box_tree_cursor *cursor, const box_tree *tree) {
    cursor->nodes = tree->nodes.items;
    cursor->depth = tree->leaf_count > 0;
    cursor->waiting[0] = tree->root;
}

/* The value of the next leaf that passes, or NONE. Inlined so that the test is too. */
__attribute__((always_inline)) static inline uint32_t
box_tree_next(box_tree_cursor *cursor, box_test meets, const void *shape) {
    while (cursor->depth > 0) {
        const box_tree_node *at = &cursor->nodes[cursor->waiting[--cursor->depth]];
        if (!meets(shape, &at->box)) {
            continue;
        }
        if (at->height == 0) {
            return at->child[0];
        }
        cursor->waiting[cursor->depth++] = at->child[1];
        cursor->waiting[cursor->depth++] = at->child[0];
    }
    return NONE;
}

/* Loops over the values of the leaves that pass a box_test. */
// NOLINTBEGIN(bugprone-macro-parentheses): `value` is being declared
#define EACH_LEAF(tree, meets, shape, value)                                                       \
    box_tree_cursor value##_scan;                                                                  \
    box_tree_begin(&value##_scan, tree);                                                           \
    for (uint32_t value; ((value) = box_tree_next(&value##_scan, meets, shape)) != NONE;)
// NOLINTEND(bugprone-macro-parentheses)

#endif
