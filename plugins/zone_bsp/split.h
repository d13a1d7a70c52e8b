/* Choosing the plane that divides a cell. */
#ifndef ZONE_BSP_SPLIT_H
#define ZONE_BSP_SPLIT_H

#include "common/block.h"

/* What fits in the leaves of one node. */
enum { NODE_ITEMS = BLOCK_LANES * BLOCK_LANES };

typedef struct bsp_cell {
    pcz_item *items;
    uint32_t count;
    pcz_index_box bounds;
} bsp_cell;

typedef enum bsp_side { BSP_BELOW, BSP_ABOVE, BSP_ACROSS, BSP_SIDES } bsp_side;

/* No centre below or above is on the other side of the plane, and neither part is empty. Large
 * items that the plane cuts may be kept across it, so that they do not swell the other two. */
typedef struct bsp_split {
    uint32_t axis;
    float position;
    bsp_cell parts[BSP_SIDES];
} bsp_split;

bsp_cell bsp_cell_of(pcz_item *items, uint32_t count);

/* Half the surface, to which the chance that a search enters a box is about proportional. */
double bsp_area(const pcz_index_box *box);

/* Both take a cell with more items than a block holds, and reorder them. The first makes searches
 * cheapest; the second halves the count, and so bounds the depth. */
bsp_split bsp_split_by_area(const bsp_cell *cell, bool may_keep_across);
bsp_split bsp_split_by_count(const bsp_cell *cell);

#endif
