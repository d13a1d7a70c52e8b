/* A zone type's extension: the boxes that it sorts its items into, for debug drawing. */
#ifndef PCZ_EXT_CELLS_H
#define PCZ_EXT_CELLS_H

#include <pcz/plugin.h>

#define PCZ_EXT_CELLS "pcz.cells/1"

/* `depth` is zero for the outermost. */
typedef void (*pcz_cell_fn)(void *user, const pcz_index_box *box, uint32_t depth);

typedef struct pcz_ext_cells {
    uint32_t struct_size;
    /* [shared] Calls `take` for each, in the coordinates of the items. */
    void (*list)(const pcz_index *index, pcz_cell_fn take, void *user);
} pcz_ext_cells;

#endif
