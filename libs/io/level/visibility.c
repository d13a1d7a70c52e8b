/* KHR_node_visibility: a node that is invisible hides itself, its descendants and their lights. */
#include "io/level/level.h"

void entry_follow_visibility(pcz_level *level, node_entry *entry) {
    pcz_node_desc desc;
    if (pcz_node_get(level->world, entry->node, &desc) != PCZ_OK) {
        return;
    }
    const node_entry *parent = records_find(level, desc.parent);
    const bool is_hidden = entry->is_invisible || (parent && parent->is_hidden);
    if (is_hidden == entry->is_hidden) {
        return;
    }
    entry->is_hidden = is_hidden;
    entry->shown_mask = is_hidden ? desc.mask : entry->shown_mask;
    if (entry->shown_mask != 0) {
        pcz_world_hide_bits(level->world, is_hidden ? PCZ_MASK_HIDDEN : 0);
        pcz_node_set_mask(level->world, entry->node,
                          is_hidden ? PCZ_MASK_HIDDEN : entry->shown_mask);
    }
    pcz_light_desc light;
    if (entry->light.bits && pcz_light_get(level->world, entry->light, &light) == PCZ_OK) {
        entry->shown_strength = is_hidden ? light.strength : entry->shown_strength;
        pcz_light_set_color(level->world, entry->light, light.color,
                            is_hidden ? 0 : entry->shown_strength);
    }
}

pcz_status level_set_visible(pcz_level *level, pcz_node node, bool is_visible) {
    node_entry *entry = records_find(level, node);
    if (!entry || entry->is_invisible != is_visible) {
        return PCZ_OK;
    }
    node_array subtree = {0};
    const pcz_status status = level_list_subtree(level, node, &subtree);
    entry->is_invisible = status == PCZ_OK ? !is_visible : entry->is_invisible;
    for (uint32_t i = 0; status == PCZ_OK && i < subtree.count; i++) {
        node_entry *below = records_find(level, subtree.items[i]);
        if (below) {
            entry_follow_visibility(level, below);
        }
    }
    array_release(&level->allocator, &subtree);
    return status;
}

bool pcz_level_is_hidden(const pcz_level *level, pcz_node node) {
    const node_entry *entry = records_find(level, node);
    return entry && entry->is_hidden;
}
