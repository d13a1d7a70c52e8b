/* Gathering what changes in each zone in a round, and sending it to the zone's index. */
#ifndef PCZ_SCENE_BATCHES_H
#define PCZ_SCENE_BATCHES_H

#include "scene/scene.h"

static inline void batch_open(pcz_world *world, const zone *place, uint32_t index) {
    if (place->change_count + place->slide_count == 0) {
        array_put(&world->changed_zones, index);
    }
}

/* Has the zone's index told of a seat at the end of the round. Unless the seat is new, room in
 * world.changes is reserved. */
static inline void batch_note_change(pcz_world *world, uint32_t index, uint32_t slot) {
    zone *place = &world->zones.items[index];
    if (place->seats.items[slot].state & SEAT_CHANGED) {
        return;
    }
    place->seats.items[slot].state |= SEAT_CHANGED;
    batch_open(world, place, index);
    place->change_count++;
    if (slot < place->old_seats) {
        *(place->first_change == NONE ? &place->first_change
                                      : &world->changes.items[place->last_change].next) =
            world->changes.count;
        place->last_change = world->changes.count;
        array_put(&world->changes, (seat_change){slot, NONE});
    }
}

/* The same for one of world.slides, whose seat is indexed and has no other change in this round. */
static inline void batch_note_slide(pcz_world *world, slide *move) {
    zone *place = &world->zones.items[move->zone];
    batch_open(world, place, move->zone);
    place->slide_count++;
    move->next = place->first_slide;
    place->first_slide = (uint32_t)(move - world->slides.items);
}

static inline pcz_status batch_send_one(const zone *place, const pcz_item *moved) {
    const pcz_changes batch = {.struct_size = sizeof batch,
                               .slot_limit = place->seats.count,
                               .moved_count = 1,
                               .moved = moved};
    return place->index->type->table.apply(place->index->state, &batch);
}

/* After a failed update their nodes may change again, so slides become ordinary changes. */
pcz_status batches_recall_slides(pcz_world *world);

/* Sends each changed zone its batch. An index that fails is stopped, which is not an error. */
pcz_status batches_send(pcz_world *world);

/* Renumbers a zone's new seats, if they are many, so that nodes that are near each other have seats
 * that are. False if memory ran out. */
bool seats_put_in_order(pcz_world *world, uint32_t index);

#endif
