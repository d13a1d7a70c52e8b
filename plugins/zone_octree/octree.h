/* One loose octree. Its shape is fixed when it is built: items may then move within it or leave,
 * but none joins. */
#ifndef ZONE_OCTREE_OCTREE_H
#define ZONE_OCTREE_OCTREE_H

#include "common/regrowth.h"
#include "zone_octree/cells.h"

typedef struct octree {
    zone_tree tree;
    uint32_t node_count, leaf_count;
    uint32_t node_capacity, leaf_capacity;
    uint32_t built_count, live_count; /* of items */
    float *built_girths;              /* each leaf's size when it was built */

    /* For its forest. */
    uint8_t id; /* which, unlike its number, it keeps when a tree before it goes */
    bool is_worn;
    bool is_merging; /* it is being drained, or filled */
} octree;

/* Takes at least one item, and reorders the picks. False if memory ran out. */
bool octree_build(const pcz_host *host, const item_selection *selection, uint32_t uncut_axis,
                  octree *out);

/* An empty tree with the top nodes of a regrowth, and room that is nearly always enough. */
bool octree_reserve(const pcz_host *host, const regrowth *job, uint32_t item_count, octree *out);

/* Adds the next bucket of the regrowth. PCZ_ERROR_LIMIT, and no change, if there is no room. */
pcz_status octree_graft(const pcz_host *host, octree *tree, regrowth *job,
                        const item_selection *selection, uint32_t uncut_axis);

void octree_release(const pcz_host *host, const octree *tree);

/* Fits the nodes to the leaves again. Returns about how many times larger the leaves' surfaces are
 * than when they were built, which is also how much slower a search has become at worst. */
float octree_refit(octree *tree);

#endif
