/* State that passes down the hierarchy of nodes, and walks over it. Link libpcz-kit. The
 * conventions of <pcz/pcz.h> apply.
 */
#ifndef PCZ_KIT_TREE_H
#define PCZ_KIT_TREE_H

#include <pcz/pcz.h>

PCZ_BEGIN_DECLS

#define PCZ_MAX_DETAIL_LEVELS 16u

typedef struct pcz_node_state {
    bool hidden;
    uint32_t layers;   /* a descendant is only on those that its ancestors are; zero means all */
    uint64_t material; /* yours; the nearest that is not zero overrides a node's own look */
    uint64_t reserved[2];
} pcz_node_state;

/* The states, switches and levels of detail of one world's nodes. Inheritance is worked out when it
 * is asked for, from the parents that nodes then have. Its world must outlive every call but the
 * one that destroys it. An edit needs it to itself; selections may share it. */
typedef struct pcz_tree pcz_tree;

PCZ_API pcz_status pcz_tree_create(const pcz_world *world, pcz_tree **out);

/* Does not touch the world. Null is ignored. */
PCZ_API void pcz_tree_destroy(pcz_tree *tree);

/* Why the last edit failed; valid until the next. Never null. */
PCZ_API const char *pcz_tree_error(const pcz_tree *tree);

PCZ_API pcz_status pcz_tree_set_state(pcz_tree *tree, pcz_node node, pcz_node_state state);

/* Its own state, and that with its ancestors' applied. Either may be null. Where ancestors leave it
 * on no layer, it is hidden. */
PCZ_API pcz_status pcz_tree_get_state(const pcz_tree *tree, pcz_node node, pcz_node_state *own,
                                      pcz_node_state *inherited);

/* A child, and how far from its parent the eye may be for it to be shown. */
typedef struct pcz_detail_level {
    pcz_node child;
    double distance;
} pcz_detail_level;

/* Makes a node show one of its children and hide the rest: the first level that the eye is within,
 * and none beyond the last. The eye's distance is to the nearest bounds at or under the node.
 * Distances rise, and may end with infinity. A count of zero undoes it.
 */
PCZ_API pcz_status pcz_tree_set_levels(pcz_tree *tree, pcz_node node,
                                       const pcz_detail_level *levels, uint32_t count);

/* The same with one level that has no end. A null child hides them all. */
PCZ_API pcz_status pcz_tree_set_switch(pcz_tree *tree, pcz_node node, pcz_node child);

typedef struct pcz_switch_choice {
    pcz_node node, child;
} pcz_switch_choice;

typedef struct pcz_selection_desc {
    const pcz_object *objects; /* such as a view's */
    uint32_t object_count;
    uint32_t layers; /* zero means all */
    pcz_vec3 eye;
    double distance_scale;            /* above one picks coarser levels; zero means one */
    const pcz_switch_choice *choices; /* for this view alone, in place of those nodes' own */
    uint32_t choice_count;
    uint64_t reserved[4];
} pcz_selection_desc;

typedef struct pcz_shown_object {
    pcz_object object;
    uint64_t material;
} pcz_shown_object;

typedef struct pcz_shown {
    const pcz_shown_object *objects; /* in the order given */
    uint32_t count;
} pcz_shown;

/* Scratch memory and an answer, reused as a view is: keep one for each thread. */
typedef struct pcz_selection pcz_selection;

/* `allocator` may be null. */
PCZ_API pcz_status pcz_selection_create(const pcz_allocator *allocator, pcz_selection **out);
PCZ_API void pcz_selection_destroy(pcz_selection *selection);
PCZ_API const char *pcz_selection_error(const pcz_selection *selection);

/* [updated] Those of some objects that one view should draw. Destroyed ones are left out. */
PCZ_API pcz_status pcz_selection_run(pcz_selection *selection, const pcz_tree *tree,
                                     const pcz_selection_desc *desc, const pcz_shown **out);

typedef uint32_t pcz_walk_step;
enum { PCZ_WALK_ON = 0, PCZ_WALK_SKIP_CHILDREN = 1, PCZ_WALK_STOP = 2 };

/* Either call may be null, and neither may change the hierarchy. A node that was entered is left,
 * unless the walk is stopped. */
typedef struct pcz_walker {
    pcz_walk_step (*enter)(void *user, pcz_node node, uint32_t depth);
    void (*leave)(void *user, pcz_node node, uint32_t depth);
    void *user;
} pcz_walker;

/* Depth first, children in order, and with no recursion. */
PCZ_API pcz_status pcz_subtree_walk(const pcz_world *world, pcz_node root,
                                    const pcz_walker *walker);

/* [updated] A world box round the bounds of a node and its descendants; PCZ_ERROR_NOT_FOUND if none
 * has any. */
PCZ_API pcz_status pcz_subtree_bounds(const pcz_world *world, pcz_node root, pcz_box *out);

PCZ_END_DECLS

#endif
