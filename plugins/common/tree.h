/* An eight-way tree of blocks, as the kernels search it. Each zone type builds it its own way. */
#ifndef ZONE_TREE_H
#define ZONE_TREE_H

#include "common/block.h"

#include <pcz/ext/cells.h>

/* No path from the root passes more nodes than this, which bounds a search's stack. */
enum { TREE_MAX_DEPTH = 32 };

/* Marks a child as an index into the leaves, and not the nodes. */
#define TREE_LEAF 0x80000000u

/* Of nodes, or of leaves, in a tree. That leaves four bits for which tree a block is in. */
enum { TREE_MAX_BLOCKS = 1 << 27, TREE_MAX_COUNT = 16 };

typedef struct leaf_span {
    uint32_t first, count;
} leaf_span;

/* A leaf's lanes are items. A node's lanes are children, with a box and a mask that cover all the
 * items below. The root is the first node. */
typedef struct zone_tree {
    zone_block nodes, leaves;
    leaf_span *spans; /* the leaves below each node; a count of zero if they are not in one run */
    float free_path;  /* about how far a ray goes among its items; only speed depends on it */
} zone_tree;

static inline zone_block tree_block(const zone_tree *tree, uint32_t child) {
    return block_at(*(child & TREE_LEAF ? &tree->leaves : &tree->nodes), child & ~TREE_LEAF);
}

/* Estimates `free_path` from a few of the first `leaf_count` leaves. It is above zero. */
float tree_free_path(const zone_tree *tree, uint32_t leaf_count);

/* The box of each child of each node. The tree has a root. */
void tree_list_cells(const zone_tree *tree, pcz_cell_fn take, void *user);

#endif
