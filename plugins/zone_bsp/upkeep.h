/* Applying changes to a BSP, and rebuilding it once edits have had time to spoil it. A large one is
 * rebuilt over several updates, as in common/regrowth.h. */
#ifndef ZONE_BSP_UPKEEP_H
#define ZONE_BSP_UPKEEP_H

#include "zone_bsp/bsp.h"

/* Start it with a host in the first tree, and the rest zero. */
typedef struct bsp_index {
    bsp_tree trees[2]; /* the second is the first's successor, and has no nodes if there is none */
    zone_seats seats;
    regrowth growth;
    uint32_t listed_leaves;
} bsp_index;

pcz_status bsp_apply(bsp_index *index, const pcz_changes *changes);
void bsp_release(bsp_index *index);

#endif
