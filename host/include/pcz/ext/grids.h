/* A zone type's extension: edits to bytes options that hold grids of two or three dimensions. The
 * host checks an edit's bounds and writes it. It needs <pcz/ext/geometry.h>, takes the place of
 * that one's `patch`, and is called only for an index that has a surface. */
#ifndef PCZ_EXT_GRIDS_H
#define PCZ_EXT_GRIDS_H

#include <pcz/ext/geometry.h>

#define PCZ_EXT_GRIDS "pcz.grids/1"

/* A cell starts at byte ((layer * rows + row) * columns + column) * cell_size of its option. */
typedef struct pcz_grid {
    uint32_t columns, rows, layers, cell_size;
} pcz_grid;

/* A box of cells, which is within its grid and not empty. */
typedef struct pcz_grid_edit {
    uint32_t struct_size;
    uint32_t column, row, layer;
    uint32_t columns, rows, layers;
    const char *option;
} pcz_grid_edit;

typedef struct pcz_ext_grids {
    uint32_t struct_size;
    /* [shared] The grid that fills one of the index's bytes options. False if that option cannot be
     * edited. */
    bool (*describe)(const pcz_index *index, const char *option, pcz_grid *out);
    /* [exclusive] The option's own bytes have changed: bring the index up to date. To refuse,
     * change nothing and log a PCZ_LOG_ERROR line; the host then puts the old bytes back. */
    pcz_status (*edited)(pcz_index *index, const pcz_grid_edit *edit);
} pcz_ext_grids;

#endif
