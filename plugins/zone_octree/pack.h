/* The lower levels of an octree. Halving space would leave blocks half empty, so a small cell is
 * cut where the cut fills them. */
#ifndef ZONE_OCTREE_PACK_H
#define ZONE_OCTREE_PACK_H

#include "common/tree.h"
#include "zone_octree/cells.h"

/* Fills a tree's arrays from the front, each node ahead of the nodes below it. */
typedef struct octree_packer {
    zone_tree tree;
    uint32_t node_count, leaf_count;
    uint32_t uncut_axis;
} octree_packer;

/* Adds an empty node and returns its index. Once its children are added and put in its lanes,
 * octree_close_node returns the lane that stands for it. */
uint32_t octree_open_node(octree_packer *packer);
pcz_item octree_close_node(const octree_packer *packer, uint32_t index);

/* How many nodes octree_pack makes for so many items. It makes blocks_for(item_count) leaves. */
uint32_t octree_pack_node_count(uint32_t item_count);

/* Builds a subtree of at most CELL_CAPACITY items, and returns the lane that stands for it. */
pcz_item octree_pack(octree_packer *packer, const item_selection *selection);

#endif
