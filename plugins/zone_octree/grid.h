/* Several levels of an octree at once: a grid whose cells are numbered in Morton order, so that
 * every coarser cell is a run of keys. */
#ifndef ZONE_OCTREE_GRID_H
#define ZONE_OCTREE_GRID_H

#include "zone_octree/cells.h"

enum { GRID_MAX_BITS = 12, GRID_MAX_KEYS = 1 << GRID_MAX_BITS };

typedef struct octree_grid {
    /* Cells have keys below this. It is itself the key of the items that are too large for them. */
    uint32_t key_count;
    /* After a sort, the items of key k are the picks from starts[k] up to starts[k + 1]. */
    uint32_t starts[GRID_MAX_KEYS + 2];

    float origin[3], scale[3], last_column[3];
    float large_side;
    uint16_t key_bits[3][GRID_MAX_KEYS]; /* what each column along an axis adds to a key */
} octree_grid;

/* Lays the grid over the items and sorts the picks by key. `scratch` has room for as many. */
void octree_grid_sort(octree_grid *grid, const item_selection *selection, uint32_t uncut_axis,
                      uint64_t *scratch);

#endif
