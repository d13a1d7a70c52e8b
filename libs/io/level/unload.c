/* The end of a part: when it is unloaded, or when the last of it is removed. */
#include "io/level/level.h"

level_part *part_find(const pcz_level *level, pcz_part handle) {
    for (uint32_t i = level->parts.count; i-- > 0;) {
        if (level->parts.items[i].handle.bits == handle.bits) {
            return &level->parts.items[i];
        }
    }
    return NULL;
}

/* Lists the part's nodes with what has been put under them, each once. */
static pcz_status list_doomed(pcz_level *level, const level_part *gone, node_array *doomed) {
    key_map listed = {0};
    pcz_status status = PCZ_OK;
    for (uint32_t i = 0; status == PCZ_OK && i < gone->node_count; i++) {
        if (key_map_find(&listed, gone->nodes[i].bits) != NONE) {
            continue;
        }
        uint32_t next = doomed->count;
        status = level_list_subtree(level, gone->nodes[i], doomed);
        for (; status == PCZ_OK && next < doomed->count; next++) {
            if (!key_map_add(&level->allocator, &listed, doomed->items[next].bits, next)) {
                status = FAIL_MEMORY(&level->error);
            }
        }
    }
    key_map_release(&level->allocator, &listed);
    return status;
}

#define DROP_THOSE_OF(list, field, wanted)                                                         \
    do {                                                                                           \
        uint32_t kept = 0;                                                                         \
        for (uint32_t i = 0; i < (list)->count; i++) {                                             \
            if ((list)->items[i].field.bits != (wanted).bits) {                                    \
                (list)->items[kept++] = (list)->items[i];                                          \
            }                                                                                      \
        }                                                                                          \
        (list)->count = kept;                                                                      \
    } while (0)

static void forget(pcz_level *level, level_part gone) {
    DROP_THOSE_OF(&level->findings, part, gone.handle);
    DROP_THOSE_OF(&level->animations, part, gone.handle);
    DROP_THOSE_OF(&level->doors, part, gone.handle);
    DROP_THOSE_OF(&level->parts, handle, gone.handle);
    assets_drop(gone.store);
}

static bool is_empty(const pcz_level *level, level_part *part) {
    while (part->gone_count < part->node_count &&
           !level_node_is_alive(level, part->nodes[part->gone_count])) {
        part->gone_count++;
    }
    bool empty = part->gone_count == part->node_count;
    for (uint32_t i = 0; empty && i < part->zone_count; i++) {
        empty = pcz_zone_get(level->world, part->zones[i], &(pcz_zone_desc){0}) != PCZ_OK;
    }
    for (uint32_t i = 0; empty && i < part->portal_count; i++) {
        empty = pcz_portal_get(level->world, part->portals[i], &(pcz_portal_info){0}) != PCZ_OK;
    }
    for (uint32_t i = 0; empty && i < part->stand_in_count; i++) {
        empty = !level_stand_in(level, part->stand_ins[i].zone);
    }
    return empty;
}

void part_forget_if_empty(pcz_level *level, pcz_part handle) {
    level_part *part = part_find(level, handle);
    if (part && is_empty(level, part)) {
        /* With no memory for this, a later unload only says that it is unloaded already. */
        (void)key_map_add(&level->allocator, &level->emptied_parts, handle.bits, 0);
        for (uint32_t i = 0; i < part->node_count; i++) {
            records_remove(level, part->nodes[i]);
        }
        forget(level, *part);
    }
}

pcz_status pcz_level_unload(pcz_level *level, pcz_part handle) {
    if (!level) {
        return PCZ_ERROR_ARGUMENT;
    }
    if (key_map_find(&level->emptied_parts, handle.bits) != NONE) {
        key_map_remove(&level->emptied_parts, handle.bits);
        return PCZ_OK;
    }
    const level_part *found = part_find(level, handle);
    if (!found) {
        return FAIL(&level->error, PCZ_ERROR_HANDLE,
                    "the part is null, unloaded, or another level's");
    }
    level_part gone = *found;
    node_array doomed = {0};
    const pcz_status status = list_doomed(level, &gone, &doomed);
    if (status == PCZ_OK) {
        gone.nodes = doomed.items;
        gone.node_count = doomed.count;
        part_destroy_contents(level, &gone);
        forget(level, gone);
    }
    array_release(&level->allocator, &doomed);
    return status;
}
