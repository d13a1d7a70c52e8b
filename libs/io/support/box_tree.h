/* A fixed hierarchy over boxes, to find the triangles, rooms or portals near something. */
#ifndef PCZ_IO_SUPPORT_BOX_TREE_H
#define PCZ_IO_SUPPORT_BOX_TREE_H

#include "io/support/arena.h"

/* The range of items that a branch covers halves at each level, and so is not stored. */
typedef struct box_tree {
    const pcz_box *boxes; /* of the branches: the children of i are 2i + 1 and 2i + 2 */
    const uint32_t *items;
    uint32_t count;
} box_tree;

typedef pcz_box (*box_of_item)(const void *user, uint32_t item);

/* False if memory ran out. */
bool box_tree_build(arena *memory, uint32_t count, box_of_item box_of, const void *user,
                    box_tree *out);

/* A search gives every item that meets its box or ray, and some that do not. */
typedef struct box_search {
    const box_tree *tree;
    pcz_box box;
    bool is_ray;
    pcz_vec3 origin, direction;
    double from, to; /* `to` may be lowered as the search goes */
    struct box_span {
        uint32_t branch, first, end;
    } leaf, pending[32];
    uint32_t pending_count;
} box_search;

void box_search_begin(box_search *search, const box_tree *tree, pcz_box box);
void box_search_begin_ray(box_search *search, const box_tree *tree, pcz_vec3 origin,
                          pcz_vec3 direction, double from, double to);
bool box_search_next(box_search *search, uint32_t *item);

#endif
