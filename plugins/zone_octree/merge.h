/* Merging a forest's last trees into one over several updates, as in common/regrowth.h. */
#ifndef ZONE_OCTREE_MERGE_H
#define ZONE_OCTREE_MERGE_H

#include "zone_octree/forest.h"

/* Takes the trees from `first` on, none of which is merging, and needs room for one more. */
pcz_status merge_begin(octree_forest *forest, uint32_t first);

/* Does about so much work on each merge. */
pcz_status merges_continue(octree_forest *forest, uint32_t work);

void merges_release(octree_forest *forest);

#endif
