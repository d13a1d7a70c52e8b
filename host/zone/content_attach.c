/* Swapping a zone's content. The new objects hold the first slots of the new index, so the nodes
 * that stay are seated after them. */
#include "index/items.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/handle.h"
#include "zone/content.h"
#include "zone/patches.h"
#include "zone/zone.h"

#define SWAP(type, a, b)                                                                           \
    do {                                                                                           \
        const type swapped = (a);                                                                  \
        (a) = (b);                                                                                 \
        (b) = swapped;                                                                             \
    } while (0)

/* Whether the slot is that of an object of the old content which nothing else knows of, so that it
 * can go with the old index and needs no update. */
static bool goes_with_index(const pcz_world *world, const zone_record *zone, uint32_t slot) {
    const zone_slot *held = &zone->slots.items[slot];
    if (slot >= zone->brought.count ||
        zone->brought.items[slot].bits != slot_object(world, held).node.bits) {
        return false;
    }
    const node_record *node = &world->nodes.items[held->node];
    return (node->head.state & NODE_STATE_BITS) == NODE_AT_REST && node->rig == NONE &&
           node->first_visit == NONE;
}

static bool stays(const pcz_world *world, const zone_record *zone, uint32_t slot) {
    return (zone->slots.items[slot].state & SLOT_TAKEN) && !goes_with_index(world, zone, slot);
}

/* Tells the new index of the nodes that stay. All that can fail is here. */
static pcz_status prepare(pcz_world *world, const zone_record *zone, pcz_content *content) {
    const pcz_allocator *allocator = &world->allocator;
    const uint32_t count = content->nodes.count;
    if (count > PCZ_MAX_NODES - (world->nodes.count - world->nodes.lists.reusable)) {
        return FAIL(&world->error, PCZ_ERROR_LIMIT, "a world holds at most %u nodes",
                    PCZ_MAX_NODES);
    }
    zone_record next = {.frame = zone->frame};
    zone_set_origin(&next, count > 0 ? content->origin : zone->origin);
    uint32_t staying = 0;
    item_array *added = &world->workers.items->added;
    added->count = 0;
    for (uint32_t slot = 0; slot < zone->slots.count; slot++) {
        const zone_slot *held = &zone->slots.items[slot];
        if (!stays(world, zone, slot)) {
            continue;
        }
        if (held->state & SLOT_INDEXED) {
            if (!array_reserve(allocator, added, 1)) {
                return FAIL_MEMORY(&world->error);
            }
            items_make(world, &next, count + staying, &world->nodes.items[held->node],
                       &added->items[added->count++]);
        }
        staying++;
    }
    if (!pool_reserve(allocator, &world->nodes, count) ||
        !array_reserve(allocator, &content->slots, staying)) {
        return FAIL_MEMORY(&world->error);
    }
    content->tag = 0;
    content->origin = next.origin;
    content->most_slack = glm_max(content->most_slack, next.most_slack);
    return items_fill(content->index, added->items, added->count, count + staying, &world->error);
}

static void destroy_brought(pcz_world *world, const zone_record *zone) {
    for (uint32_t i = 0; i < zone->brought.count; i++) {
        if (node_is_alive(world, zone->brought.items[i])) {
            pcz_node_destroy(world, zone->brought.items[i]);
        }
    }
}

void contents_follow_zones(pcz_world *world) {
    pool_lists *lists = &world->zones.lists;
    for (uint32_t i = lists->reusable; i < lists->vacant.count; i++) {
        destroy_brought(world, &world->zones.items[lists->vacant.items[i]]);
    }
}

static void empty_old_slots(pcz_world *world, uint32_t index, pcz_content *content) {
    const zone_record *zone = &world->zones.items[index];
    for (uint32_t slot = 0; slot < zone->slots.count; slot++) {
        const zone_slot held = zone->slots.items[slot];
        if (stays(world, zone, slot)) {
            *node_slot_in(world, &world->nodes.items[held.node], index) = content->slots.count;
            array_put(&content->slots, held);
        } else if (held.state & SLOT_TAKEN) {
            pool_kill(&world->nodes, held.node);
        }
    }
    destroy_brought(world, zone);
}

static bool reaches_a_gate(const pcz_world *world, const zone_record *zone, pcz_box box) {
    if (box_is_empty(&box) || gates_are_clear_of(zone, &box)) {
        return false;
    }
    EACH_GATE (world, &zone->gates, &box, gate) {
        if (opening_meets_box(&gate->opening, &box)) {
            return true;
        }
    }
    return gate_list_meets(world, &zone->warps, &box);
}

static void bring_objects(pcz_world *world, uint32_t index, pcz_content *content) {
    const zone_record *zone = &world->zones.items[index];
    const bool any_may_visit = reaches_a_gate(world, zone, content->bounds);
    for (uint32_t slot = 0; slot < content->nodes.count; slot++) {
        const uint32_t made = pool_take(&world->nodes);
        node_record *node = &world->nodes.items[made];
        const uint16_t generation = node->head.generation;
        *node = content->nodes.items[slot];
        node->head.generation = generation;
        node->home = index;
        content->slots.items[slot].node = made;
        content->slots.items[slot].generation = generation;
        array_put(&content->handles, node_handle(world, made));
        if (any_may_visit && reaches_a_gate(world, zone, node_box(node))) {
            pool_queue(&world->nodes, made); /* to find its visits */
        }
    }
}

static pcz_status attach(pcz_world *world, uint32_t index, pcz_content *content, bool unloaded) {
    zone_record *zone = &world->zones.items[index];
    if (!world->readable || !(zone->head.state & PUBLISHED)) {
        return FAIL(&world->error, PCZ_ERROR_UNFINISHED, "update the world first");
    }
    if (content->tag != world->tag) {
        return FAIL(&world->error, PCZ_ERROR_ARGUMENT,
                    "the content was made for another world, or has been used");
    }
    const bool comes_back = !unloaded && (zone->set.flags & PCZ_ZONE_UNLOADED);
    TRY(comes_back ? patches_replay(zone->patches, content->index, &world->error) : PCZ_OK);
    TRY(prepare(world, zone, content));
    if (!unloaded && !comes_back) {
        patches_forget(&world->allocator, &zone->patches);
    }
    zone->indexed_count = content->nodes.count + world->workers.items->added.count;
    empty_old_slots(world, index, content);
    bring_objects(world, index, content);

    content->index = zone_take_index(world, zone, content->index);
    SWAP(slot_array, zone->slots, content->slots);
    SWAP(node_handles, zone->brought, content->handles);
    zone->first_free_slot = NONE;
    zone->versions.nodes++;
    zone->old_slots = zone->slots.count;
    zone_set_origin(zone, content->origin);
    zone->most_slack = content->most_slack;
    zone->usual_size = zone->brought.count > 0 ? content->usual_size : zone->usual_size;
    const uint32_t flag = unloaded ? PCZ_ZONE_UNLOADED : 0;
    zone->flags = (zone->flags & ~(uint32_t)PCZ_ZONE_UNLOADED) | flag;
    zone->set.flags = (zone->set.flags & ~(uint32_t)PCZ_ZONE_UNLOADED) | flag;
    return PCZ_OK;
}

static pcz_status name_zone(pcz_world *world, uint32_t index, pcz_status status) {
    if (status != PCZ_OK) {
        message_prepend(&world->error, "zone '%.200s': ", zone_label(&world->zones.items[index]));
    }
    return status;
}

pcz_status pcz_zone_attach(pcz_world *world, pcz_zone handle, pcz_content *content) {
    uint32_t index;
    TRY(zone_resolve(world, handle, &index, error_of(world)));
    return name_zone(world, index,
                     content ? attach(world, index, content, false)
                             : FAIL(&world->error, PCZ_ERROR_ARGUMENT, "the content is null"));
}

pcz_status pcz_zone_unload(pcz_world *world, pcz_zone handle, pcz_content **old) {
    uint32_t index;
    TRY(zone_resolve(world, handle, &index, error_of(world)));
    pcz_content *content = NULL;
    pcz_status status =
        content_create_empty(world, world->zones.items[index].index->type, &content, &world->error);
    if (status == PCZ_OK) {
        status = attach(world, index, content, true);
    }
    if (status == PCZ_OK && old) {
        *old = content;
    } else {
        pcz_content_destroy(content);
    }
    return name_zone(world, index, status);
}

pcz_status pcz_zone_adopt(pcz_world *world, pcz_zone handle, pcz_node node) {
    uint32_t index;
    TRY(zone_resolve(world, handle, &index, error_of(world)));
    TRY(node_resolve(world, node, &(uint32_t){0}, &world->error));
    return array_push(&world->allocator, &world->zones.items[index].brought, node)
               ? PCZ_OK
               : FAIL_MEMORY(&world->error);
}

pcz_status pcz_zone_content(const pcz_world *world, pcz_zone handle, pcz_node *out,
                            uint32_t capacity, uint32_t *count) {
    uint32_t index;
    TRY(count ? zone_resolve(world, handle, &index, NULL) : PCZ_ERROR_ARGUMENT);
    const node_handles *brought = &world->zones.items[index].brought;
    *count = 0;
    for (uint32_t i = 0; i < brought->count; i++) {
        LIST_PUT(out, capacity, *count, brought->items[i]);
    }
    return PCZ_OK;
}
