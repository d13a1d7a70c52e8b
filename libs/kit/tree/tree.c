/* Keeping nodes' states and choices. */
#include "kit/tree/tree.h"

#include <math.h>

pcz_status pcz_tree_create(const pcz_world *world, pcz_tree **out) {
    TRY(world && out ? PCZ_OK : PCZ_ERROR_ARGUMENT);
    const pcz_tree made = {.world = world, .allocator = pcz_world_allocator(world)};
    *out = memory_copy(&made.allocator, &made, sizeof made);
    return *out ? PCZ_OK : PCZ_ERROR_MEMORY;
}

static void drop_levels(pcz_tree *tree, tree_entry *entry) {
    memory_release(&tree->allocator, entry->levels, entry->level_count * sizeof *entry->levels);
    entry->levels = NULL;
    entry->level_count = 0;
}

void pcz_tree_destroy(pcz_tree *tree) {
    if (!tree) {
        return;
    }
    const pcz_allocator allocator = tree->allocator;
    for (uint32_t i = 0; i < tree->entries.count; i++) {
        drop_levels(tree, &tree->entries.items[i]);
    }
    array_release(&allocator, &tree->entries);
    memory_release(&allocator, tree, sizeof *tree);
}

const char *pcz_tree_error(const pcz_tree *tree) {
    return tree ? tree->error.message : "the tree is null";
}

pcz_node tree_parent(const pcz_tree *tree, pcz_node node) {
    pcz_node_desc desc;
    return pcz_node_get(tree->world, node, &desc) == PCZ_OK ? desc.parent : (pcz_node){0};
}

pcz_node_state state_inherit(pcz_node_state above, pcz_node_state own) {
    const bool both = above.layers && own.layers;
    const uint32_t layers = both ? above.layers & own.layers : above.layers | own.layers;
    return (pcz_node_state){.hidden = above.hidden || own.hidden || (both && !layers),
                            .layers = layers,
                            .material = own.material ? own.material : above.material};
}

static pcz_status entry_for(pcz_tree *tree, pcz_node node, tree_entry **out) {
    pcz_node_desc unused;
    TRY(tree ? PCZ_OK : PCZ_ERROR_ARGUMENT);
    if (pcz_node_get(tree->world, node, &unused) != PCZ_OK) {
        return FAIL(&tree->error, PCZ_ERROR_HANDLE,
                    "the node is null, stale, or from another world");
    }
    *out = slots_at(&tree->allocator, &tree->entries, node);
    if (!*out) {
        return FAIL_MEMORY(&tree->error);
    }
    if ((*out)->node.bits != node.bits) {
        drop_levels(tree, *out);
        **out = (tree_entry){.node = node};
    }
    return PCZ_OK;
}

pcz_status pcz_tree_set_state(pcz_tree *tree, pcz_node node, pcz_node_state state) {
    tree_entry *entry;
    CHECK_RESERVED(&state, tree ? &tree->error : NULL);
    TRY(entry_for(tree, node, &entry));
    entry->state = state;
    return PCZ_OK;
}

static pcz_node_state own_state(const pcz_tree *tree, pcz_node node) {
    const tree_entry *entry = tree_find(tree, node);
    return entry ? entry->state : (pcz_node_state){0};
}

pcz_status pcz_tree_get_state(const pcz_tree *tree, pcz_node node, pcz_node_state *own,
                              pcz_node_state *inherited) {
    pcz_node_desc desc;
    TRY(tree ? pcz_node_get(tree->world, node, &desc) : PCZ_ERROR_ARGUMENT);
    if (own) {
        *own = own_state(tree, node);
    }
    if (inherited) {
        *inherited = own_state(tree, node);
        for (pcz_node at = desc.parent; at.bits; at = tree_parent(tree, at)) {
            *inherited = state_inherit(own_state(tree, at), *inherited);
        }
    }
    return PCZ_OK;
}

static pcz_status check_levels(pcz_tree *tree, pcz_node node, const pcz_detail_level *levels,
                               uint32_t count) {
    if (count > PCZ_MAX_DETAIL_LEVELS || (count && !levels)) {
        return FAIL(&tree->error, levels ? PCZ_ERROR_LIMIT : PCZ_ERROR_ARGUMENT,
                    "the levels are null, or more than %u", PCZ_MAX_DETAIL_LEVELS);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!(levels[i].distance > (i ? levels[i - 1].distance : 0))) {
            return FAIL(&tree->error, PCZ_ERROR_ARGUMENT,
                        "the distance of level %u is %g; they must rise from above zero", i,
                        levels[i].distance);
        }
        pcz_node_desc child = {.parent = node};
        if (levels[i].child.bits && pcz_node_get(tree->world, levels[i].child, &child) != PCZ_OK) {
            return FAIL(&tree->error, PCZ_ERROR_HANDLE,
                        "the child of level %u is stale, or from another world", i);
        }
        if (child.parent.bits != node.bits) {
            return FAIL(&tree->error, PCZ_ERROR_ARGUMENT, "level %u is not a child of the node", i);
        }
    }
    return PCZ_OK;
}

pcz_status pcz_tree_set_levels(pcz_tree *tree, pcz_node node, const pcz_detail_level *levels,
                               uint32_t count) {
    tree_entry *entry;
    TRY(entry_for(tree, node, &entry));
    TRY(check_levels(tree, node, levels, count));
    pcz_detail_level *kept =
        count ? memory_copy(&tree->allocator, levels, count * sizeof *levels) : NULL;
    if (count && !kept) {
        return FAIL_MEMORY(&tree->error);
    }
    drop_levels(tree, entry);
    entry->levels = kept;
    entry->level_count = count;
    return PCZ_OK;
}

pcz_status pcz_tree_set_switch(pcz_tree *tree, pcz_node node, pcz_node child) {
    return pcz_tree_set_levels(tree, node, &(pcz_detail_level){child, INFINITY}, 1);
}
