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

typedef struct bsp_split {
    uint32_t axis;
    float position;     /* no centre in a half is on the other's side of this */
    bsp_cell halves[2]; /* below and above; neither is empty */
} bsp_split;

bsp_cell bsp_cell_of(pcz_item *items, uint32_t count);

/* Half the surface, to which the chance that a search enters a box is about proportional. */
double bsp_area(const pcz_index_box *box);

/* Both take a cell with more items than a block holds, and reorder them. The first makes searches
 * cheapest; the second halves the count, and so bounds the depth. */
bsp_split bsp_split_by_area(const bsp_cell *cell);
bsp_split bsp_split_by_count(const bsp_cell *cell);

#endif
