/* Gathering what changes in each zone in a round, and sending it to the zone's index. */
#ifndef PCZ_INDEX_BATCHES_H
#define PCZ_INDEX_BATCHES_H

#include "world/world.h"

static inline void batch_open(pcz_world *world, const zone_record *zone, uint32_t index) {
    if (zone->change_count + zone->move_count == 0) {
        array_put(&world->changed_zones, index);
    }
}

/* Has the zone's index told of a slot at the end of the round. Unless the slot is new, room in
 * world.changes is reserved. */
static inline void batch_note_change(pcz_world *world, uint32_t index, uint32_t slot) {
    zone_record *zone = &world->zones.items[index];
    if (zone->slots.items[slot].state & SLOT_CHANGED) {
        return;
    }
    zone->slots.items[slot].state |= SLOT_CHANGED;
    batch_open(world, zone, index);
    zone->change_count++;
    if (slot < zone->old_slots) {
        *(zone->first_change == NONE ? &zone->first_change
                                     : &world->changes.items[zone->last_change].next) =
            world->changes.count;
        zone->last_change = world->changes.count;
        array_put(&world->changes, (slot_change){slot, NONE});
    }
}

static inline bool batches_reserve_moves(pcz_world *world, uint64_t extra) {
    return array_reserve(&world->allocator, &world->local_moves, extra) &&
           array_fit_zeroed(&world->allocator, &world->next_moves, world->local_moves.capacity);
}

/* As batch_note_change for one of world.local_moves, whose slot is indexed and has no other change
 * in this round. */
static inline void batch_note_move(pcz_world *world, const local_move *move) {
    zone_record *zone = &world->zones.items[move->zone];
    batch_open(world, zone, move->zone);
    zone->move_count++;
    world->next_moves.items[move - world->local_moves.items] = zone->first_move;
    zone->first_move = (uint32_t)(move - world->local_moves.items);
}

static inline pcz_status batch_send_one(const zone_record *zone, const pcz_item *moved) {
    const pcz_changes batch = {.struct_size = sizeof batch,
                               .slot_limit = zone->slots.count,
                               .moved_count = 1,
                               .moved = moved};
    return zone->index->type->table.apply(zone->index->state, &batch);
}

/* Makes ordinary changes of the local moves so far, for when their nodes may change again. */
pcz_status batches_recall_moves(pcz_world *world);

/* Sends each changed zone its batch. An index that fails is stopped, which is not an error. */
pcz_status batches_send(pcz_world *world);

/* Renumbers a zone's new slots, if they are many, so that nodes that are near each other have slots
 * that are. False if memory ran out. */
bool slots_put_in_order(pcz_world *world, uint32_t index);

#endif
