/* An index that takes any edit, made of a few octrees that are each built in one go.
 *
 * New items get a small tree, which is merged with the one before it once their sizes are near.
 * An item that moves in a mostly still tree leaves it and counts as new, so movers gather in a
 * compact tree of their own. A tree in which much moves is refitted, and rebuilt when it is worn.
 */
#ifndef ZONE_OCTREE_FOREST_H
#define ZONE_OCTREE_FOREST_H

#include "common/services.h"
#include "zone_octree/octree.h"

/* Sizes fall so fast from tree to tree that the largest forest has fewer. */
enum { FOREST_MAX_TREES = 12 };

typedef struct octree_forest {
    uint32_t tree_count;
    octree trees[FOREST_MAX_TREES]; /* largest first */

    /* Boxes with a side longer than `huge_side` are kept in an index of another type, made when
     * the first one comes. */
    pcz_index *huge_list;
    const pcz_zone_type *list_type;
    float huge_side;

    uint32_t uncut_axis;
    zone_seats seats;
    const pcz_host *host;
} octree_forest;

pcz_status octree_forest_apply(octree_forest *forest, const pcz_changes *changes);
void octree_forest_release(octree_forest *forest);

#endif
