/* One loose octree. Its shape is fixed when it is built: items may then move within it or leave,
 * but none joins. */
#ifndef ZONE_OCTREE_OCTREE_H
#define ZONE_OCTREE_OCTREE_H

#include "common/tree.h"
#include "zone_octree/cells.h"

typedef struct octree {
    zone_tree tree;
    uint32_t node_count, leaf_count;
    uint32_t built_count, live_count; /* of items */
    float *built_girths;              /* each leaf's size when it was built */
} octree;

/* Takes at least one item, and reorders the picks. False if memory ran out. */
bool octree_build(const pcz_host *host, const item_selection *selection, uint32_t uncut_axis,
                  octree *out);

void octree_release(const pcz_host *host, const octree *tree);

/* Fits the nodes to the leaves again. Returns about how many times larger the leaves' surfaces are
 * than when they were built, which is also how much slower a search has become at worst. */
float octree_refit(octree *tree);

#endif
