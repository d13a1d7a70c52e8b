/* Giving a node its slots, and taking away those that it no longer needs. */
#include "index/batches.h"
#include "update/tracking.h"
#include "world/handle.h"

static inline bool raise_for(pcz_world *world, pcz_event_kind kind, uint32_t index, uint64_t id,
                             uint32_t from, uint32_t to, uint32_t through) {
    return (node_flags(&world->nodes.items[index]) & PCZ_NODE_QUIET) ||
           array_push(&world->allocator, &world->events,
                      (pcz_event){.kind = kind,
                                  .node = node_handle(world, index),
                                  .id = id,
                                  .from = zone_handle(world, from),
                                  .to = zone_handle(world, to),
                                  .portal = side_handle(world, through)});
}

bool event_raise(pcz_world *world, pcz_event_kind kind, uint32_t index, uint32_t from, uint32_t to,
                 uint32_t through) {
    return raise_for(world, kind, index, node_id(world, &world->nodes.items[index]), from, to,
                     through);
}

static bool has_a_slot_free(const pcz_world *world, zone_record *zone) {
    if (zone->first_free_slot != NONE || array_has_room(&zone->slots, 1)) {
        return true;
    }
    /* With some to spare for visitors. */
    const uint32_t extra = 1 + zone->awaited + zone->awaited / 16;
    zone->awaited = 0;
    return array_reserve(&world->allocator, &zone->slots, extra);
}

bool slots_reserve(pcz_world *world, uint32_t index) {
    const pcz_allocator *allocator = &world->allocator;
    const id_array *zones = &world->touched;
    uint32_t most = zones->count + 1;
    const node_record *node = &world->nodes.items[index];
    for (uint32_t at = node->head.state & PUBLISHED ? node->first_visit : NONE; at != NONE;
         at = world->visits.items[at].next) {
        most++;
    }
    for (uint32_t i = 0; i < zones->count; i++) {
        if (!has_a_slot_free(world, &world->zones.items[zones->items[i]])) {
            return false;
        }
    }
    return array_reserve(allocator, &world->changes, most) &&
           array_reserve(allocator, &world->events, most) &&
           array_reserve(allocator, &world->visits, zones->count);
}

static inline uint32_t take_slot(pcz_world *world, uint32_t zone_number, uint32_t index,
                                 uint64_t id) {
    zone_record *zone = &world->zones.items[zone_number];
    const node_record *node = &world->nodes.items[index];
    uint32_t slot = zone->first_free_slot;
    if (slot == NONE) {
        slot = zone->slots.count++;
    } else {
        zone->first_free_slot = zone->slots.items[slot].node;
    }
    zone->slots.items[slot] = (zone_slot){index, node->head.generation, SLOT_TAKEN, id};
    zone->versions.nodes++;
    raise_for(world, PCZ_EVENT_ENTERED, index, id, NONE, zone_number, NONE);
    return slot;
}

/* Hands a slot on to the zone's mark if the node stays, and otherwise frees it. */
static void keep_or_leave(pcz_world *world, uint32_t index, uint32_t zone_number, uint32_t slot) {
    zone_record *zone = &world->zones.items[zone_number];
    if (zone->mark == world->mark) {
        zone->mark_slot = slot;
        return;
    }
    zone->slots.items[slot].state &= (uint16_t)~SLOT_TAKEN;
    batch_note_change(world, zone_number, slot);
    zone->versions.nodes++;
    raise_for(world, PCZ_EVENT_LEFT, index, zone->slots.items[slot].id, zone_number, NONE, NONE);
}

static void leave_old_slots(pcz_world *world, uint32_t index) {
    node_record *node = &world->nodes.items[index];
    if (!(node->head.state & PUBLISHED)) {
        node->first_visit = NONE;
        return;
    }
    keep_or_leave(world, index, node->home, node->slot);
    while (node->first_visit != NONE) {
        const uint32_t at = node->first_visit;
        zone_visit *visit = &world->visits.items[at];
        keep_or_leave(world, index, visit->zone, visit->slot);
        node->first_visit = visit->next;
        visit->next = world->first_free_visit;
        world->first_free_visit = at;
    }
}

static uint32_t take_visit(pcz_world *world) {
    const uint32_t at = world->first_free_visit;
    if (at == NONE) {
        return world->visits.count++;
    }
    world->first_free_visit = world->visits.items[at].next;
    return at;
}

void slots_move(pcz_world *world, uint32_t index) {
    const id_array *zones = &world->touched;
    world->mark++;
    for (uint32_t i = 0; i < zones->count; i++) {
        world->zones.items[zones->items[i]].mark = world->mark;
        world->zones.items[zones->items[i]].mark_slot = NONE;
    }
    node_record *node = &world->nodes.items[index];
    const uint64_t id = node_id(world, node);
    leave_old_slots(world, index);
    state_clear(&node->head, zones->count == 0 ? PUBLISHED : 0);
    uint32_t *link = &node->first_visit;
    for (uint32_t i = 0; i < zones->count; i++) {
        const uint32_t zone_number = zones->items[i];
        const uint32_t kept = world->zones.items[zone_number].mark_slot;
        const uint32_t slot = kept != NONE ? kept : take_slot(world, zone_number, index, id);
        batch_note_change(world, zone_number, slot);
        if (i == 0) {
            node->home = zone_number;
            node->slot = slot;
        } else {
            *link = take_visit(world);
            world->visits.items[*link] = (zone_visit){zone_number, slot, NONE};
            link = &world->visits.items[*link].next;
        }
    }
}

bool slots_take_first(pcz_world *world, uint32_t index) {
    node_record *node = &world->nodes.items[index];
    if (!has_a_slot_free(world, &world->zones.items[node->home]) ||
        !array_reserve(&world->allocator, &world->changes, 1) ||
        !array_reserve(&world->allocator, &world->events, 1)) {
        return false;
    }
    node->slot = take_slot(world, node->home, index, node->first_id);
    node->first_visit = NONE;
    batch_note_change(world, node->home, node->slot);
    return true;
}
