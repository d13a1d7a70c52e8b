/* The upper levels of an octree: which items fall in which cell.
 *
 * A cell is halved three times, always across its longest side. A cube so gives its octants, and
 * the cells of a flat or long world tend to cubes. An item goes to the cell of its centre and may
 * stick out of it, which makes the tree loose; items far too large for the cells get a subtree of
 * their own. The root is the box round the centres, so nothing is ever outside it. */
#ifndef ZONE_OCTREE_CELLS_H
#define ZONE_OCTREE_CELLS_H

#include "common/select.h"

/* A cell with no more items than this has no children: see pack.h. */
enum { CELL_CAPACITY = 512 };

/* Some of an array's items. */
typedef struct item_selection {
    const pcz_item *items;
    uint32_t *picks;
    uint32_t count;
} item_selection;

typedef struct octree_cell {
    uint32_t first, count; /* in the picks */
    uint32_t first_child, child_count;
    uint32_t depth;
} octree_cell;

typedef struct octree_cells {
    octree_cell *items; /* the root is first */
    uint32_t count, capacity;
} octree_cells;

/* Sorts the picks by cell and lists the cells. The caller releases them, even after a failure.
 * `depth` counts the nodes that will be above the first. */
bool octree_cells_divide(const pcz_host *host, const item_selection *selection, uint32_t uncut_axis,
                         uint32_t depth, octree_cells *cells);

#endif
