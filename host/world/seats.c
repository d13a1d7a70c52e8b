/* Giving a node its seats, and taking away those that it no longer needs. */
#include "scene/batches.h"
#include "scene/handle.h"
#include "world/tracking.h"

bool event_raise(pcz_world *world, pcz_event_kind kind, uint32_t index, uint32_t from, uint32_t to,
                 uint32_t through) {
    const node *item = &world->nodes.items[index];
    return (node_flags(item) & PCZ_NODE_QUIET) ||
           array_push(&world->allocator, &world->events,
                      (pcz_event){.kind = kind,
                                  .node = node_handle(world, index),
                                  .id = item->id,
                                  .from = zone_handle(world, from),
                                  .to = zone_handle(world, to),
                                  .portal = side_handle(world, through)});
}

static bool has_a_seat_free(const pcz_world *world, zone *place) {
    if (place->first_free_seat != NONE || array_has_room(&place->seats, 1)) {
        return true;
    }
    /* With some to spare for visitors. */
    const uint32_t extra = 1 + place->awaited + place->awaited / 16;
    place->awaited = 0;
    return array_reserve(&world->allocator, &place->seats, extra);
}

bool seats_reserve(pcz_world *world, uint32_t index) {
    const pcz_allocator *allocator = &world->allocator;
    const id_array *zones = &world->touched;
    uint32_t most = zones->count + 1;
    for (uint32_t at = world->nodes.items[index].first_visit; at != NONE;
         at = world->visits.items[at].next) {
        most++;
    }
    for (uint32_t i = 0; i < zones->count; i++) {
        if (!has_a_seat_free(world, &world->zones.items[zones->items[i]])) {
            return false;
        }
    }
    return array_reserve(allocator, &world->changes, most) &&
           array_reserve(allocator, &world->events, most) &&
           array_reserve(allocator, &world->visits, zones->count);
}

static inline uint32_t take_seat(pcz_world *world, uint32_t place_index, uint32_t index) {
    zone *place = &world->zones.items[place_index];
    const node *item = &world->nodes.items[index];
    uint32_t slot = place->first_free_seat;
    if (slot == NONE) {
        slot = place->seats.count++;
    } else {
        place->first_free_seat = place->seats.items[slot].node;
    }
    place->seats.items[slot] = (seat){index, item->head.generation, SEAT_TAKEN, item->id};
    place->versions.nodes++;
    event_raise(world, PCZ_EVENT_ENTERED, index, NONE, place_index, NONE);
    return slot;
}

/* Hands a seat on to the zone's mark if the node stays, and otherwise frees it. */
static void keep_or_leave(pcz_world *world, uint32_t index, uint32_t place_index, uint32_t slot) {
    zone *place = &world->zones.items[place_index];
    if (place->mark == world->mark) {
        place->mark_seat = slot;
        return;
    }
    place->seats.items[slot].state &= (uint16_t)~SEAT_TAKEN;
    batch_note_change(world, place_index, slot);
    place->versions.nodes++;
    event_raise(world, PCZ_EVENT_LEFT, index, place_index, NONE, NONE);
}

static void leave_old_seats(pcz_world *world, uint32_t index) {
    node *item = &world->nodes.items[index];
    if (item->seat != NONE) {
        keep_or_leave(world, index, item->home, item->seat);
        item->seat = NONE;
    }
    while (item->first_visit != NONE) {
        const uint32_t at = item->first_visit;
        visit *stay = &world->visits.items[at];
        keep_or_leave(world, index, stay->zone, stay->seat);
        item->first_visit = stay->next;
        stay->next = world->first_free_visit;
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

void seats_move(pcz_world *world, uint32_t index) {
    const id_array *zones = &world->touched;
    world->mark++;
    for (uint32_t i = 0; i < zones->count; i++) {
        world->zones.items[zones->items[i]].mark = world->mark;
        world->zones.items[zones->items[i]].mark_seat = NONE;
    }
    leave_old_seats(world, index);

    node *item = &world->nodes.items[index];
    uint32_t *link = &item->first_visit;
    for (uint32_t i = 0; i < zones->count; i++) {
        const uint32_t place = zones->items[i];
        const uint32_t kept = world->zones.items[place].mark_seat;
        const uint32_t slot = kept != NONE ? kept : take_seat(world, place, index);
        batch_note_change(world, place, slot);
        if (i == 0) {
            item->home = place;
            item->seat = slot;
        } else {
            *link = take_visit(world);
            world->visits.items[*link] = (visit){place, slot, NONE};
            link = &world->visits.items[*link].next;
        }
    }
}

bool seats_take_first(pcz_world *world, uint32_t index) {
    node *item = &world->nodes.items[index];
    if (!has_a_seat_free(world, &world->zones.items[item->home]) ||
        !array_reserve(&world->allocator, &world->changes, 1) ||
        !array_reserve(&world->allocator, &world->events, 1)) {
        return false;
    }
    item->seat = take_seat(world, item->home, index);
    batch_note_change(world, item->home, item->seat);
    return true;
}
