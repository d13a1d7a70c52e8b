/* A fixed hierarchy over boxes, to find the triangles, rooms or portals near something. */
#ifndef PCZ_GEOM_STATIC_TREE_H
#define PCZ_GEOM_STATIC_TREE_H

#include "base/memory.h"
#include "geom/vector.h"

/* The range of items that a branch covers halves at each level, and so is not stored. */
typedef struct static_tree {
    const pcz_box *boxes; /* of the branches: the children of i are 2i + 1 and 2i + 2 */
    const uint32_t *items;
    uint32_t count;
} static_tree;

typedef pcz_box (*box_of_item)(const void *user, uint32_t item);

size_t static_tree_size(uint32_t count);

/* It lives in `storage`, which has that size. False if there was no memory for scratch. */
bool static_tree_build(const pcz_allocator *allocator, void *storage, uint32_t count,
                       box_of_item box_of, const void *user, static_tree *out);

/* A search gives every item that meets its box or ray, and some that do not. */
typedef struct tree_search {
    const static_tree *tree;
    pcz_box box;
    bool is_ray;
    line3 ray;
    double from, to; /* `to` may be lowered as the search goes */
    struct tree_range {
        uint32_t branch, first, end;
    } leaf, pending[32];
    uint32_t pending_count;
} tree_search;

void tree_search_begin(tree_search *search, const static_tree *tree, pcz_box box);
void tree_search_begin_ray(tree_search *search, const static_tree *tree, pcz_vec3 origin,
                           pcz_vec3 direction, double from, double to);
bool tree_search_next(tree_search *search, uint32_t *item);

/* For an item whose own test costs more than that of its box. */
bool tree_search_meets(const tree_search *search, pcz_box box);

#endif
