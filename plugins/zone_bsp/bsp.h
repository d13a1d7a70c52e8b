/* A binary space partition by axis-aligned planes. An item belongs to the cell of its centre.
 *
 * Up to seven planes are folded into each node of a zone_tree, so that searches test eight cells at
 * once. The planes themselves are needed only to place an item and to order cells from an eye. */
#ifndef ZONE_BSP_BSP_H
#define ZONE_BSP_BSP_H

#include "common/regrowth.h"
#include "zone_bsp/split.h"

typedef struct bsp_plane {
    float position;
    uint8_t axis;
    /* What lies on each: a lane of the node, BSP_PLANE plus another of its planes, or nothing. */
    uint8_t sides[BSP_SIDES];
} bsp_plane;

enum { BSP_PLANE = BLOCK_LANES, BSP_NOTHING = UINT8_MAX };

/* How a node's lanes divide its space. */
typedef struct bsp_partition {
    bsp_plane planes[BLOCK_LANES - 1];
    uint8_t top; /* as a plane's side */
    /* How many more items may arrive below before the node is worth rebuilding. */
    uint32_t patience;
} bsp_partition;

#define SEAT_TAG 0x80000000u
#define SEAT_NONE UINT32_MAX

/* Blocks that a local rebuild abandons stay in the arrays until the next full one. */
typedef struct bsp_tree {
    zone_blocks nodes, leaves;
    uint32_t node_count, leaf_count;
    struct {
        bsp_partition *items;
        uint32_t capacity;
    } partitions; /* one for each node */
    struct {
        leaf_span *items;
        uint32_t capacity;
    } spans;           /* likewise */
    zone_seats *seats; /* shared with its successor: a tag, plus a place among the leaves' lanes */
    uint32_t tag;      /* zero or SEAT_TAG */
    uint32_t item_count;
    uint32_t built_leaf_count, edit_count; /* at, and since, the last full build */
    float free_path;
    const pcz_host *host;
} bsp_tree;

static inline zone_tree bsp_search_tree(const bsp_tree *tree) {
    return (zone_tree){tree->nodes.first, tree->leaves.first, tree->spans.items, tree->free_path};
}

static inline zone_block bsp_node(const bsp_tree *tree, uint32_t index) {
    return block_at(tree->nodes.first, index);
}

static inline zone_block bsp_leaf(const bsp_tree *tree, uint32_t index) {
    return block_at(tree->leaves.first, index);
}

/* build.c: Makes room for so many nodes in all. False if memory ran out. */
bool bsp_reserve_nodes(bsp_tree *tree, uint32_t count);

/* build.c: Appends a node over at least one item, and all below it. Reorders the items, seats them
 * and gives the lane that stands for the node. `depth` counts the nodes above it; it returns
 * PCZ_ERROR_LIMIT if that leaves too little. */
pcz_status bsp_build(bsp_tree *tree, pcz_item *items, uint32_t count, uint32_t depth,
                     pcz_item *lane);

/* build.c: Appends a leaf with nothing in it. */
pcz_status bsp_build_empty(bsp_tree *tree, pcz_item *lane);

/* edit.c. PCZ_ERROR_LIMIT if the tree is too deep there; it then needs rebuilding. */
pcz_status bsp_insert(bsp_tree *tree, const pcz_item *item);
void bsp_vacate(bsp_tree *tree, uint32_t slot);

/* edit.c: Counts the items under a child and, unless `out` is null, copies them there. */
uint32_t bsp_collect(const bsp_tree *tree, uint32_t child, pcz_item *out);

#endif
