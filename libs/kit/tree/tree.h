#ifndef PCZ_KIT_TREE_TREE_H
#define PCZ_KIT_TREE_TREE_H

#include "base/message.h"
#include "kit/slots.h"

#include <pcz/kit/tree.h>

typedef struct tree_entry {
    pcz_node node;
    pcz_node_state state;
    pcz_detail_level *levels;
    uint32_t level_count;
} tree_entry;

struct pcz_tree {
    const pcz_world *world;
    pcz_allocator allocator;
    ARRAY(tree_entry) entries;
    pcz_error error;
};

/* Null if the node has been given nothing. */
static inline const tree_entry *tree_find(const pcz_tree *tree, pcz_node node) {
    const tree_entry *entry = slots_find(&tree->entries, node);
    return entry && entry->node.bits == node.bits ? entry : NULL;
}

/* Null for a root, or a stale node. */
pcz_node tree_parent(const pcz_tree *tree, pcz_node node);

/* The state of a node that has `own`, under one that has come to have `above`. */
pcz_node_state state_inherit(pcz_node_state above, pcz_node_state own);

#endif
