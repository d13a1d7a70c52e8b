/* Keeping each zone's index in step with its seats. */
#ifndef PCZ_SCENE_ITEMS_H
#define PCZ_SCENE_ITEMS_H

#include "scene/scene.h"

#include <cglm/vec3.h>

/* What a float test can lose, as a share of the coordinates in it. Every item is grown by this
 * much, so a plugin needs no tolerance of its own. */
#define FLOAT_SLACK 5e-7

/* The item for a box of the zone's frame. Returns how much it was grown by. */
static inline float item_make(const zone *place, uint32_t slot, uint32_t mask, pcz_box box,
                              pcz_item *out) {
    const pcz_vec3 low = vec_sub(box.min, place->origin);
    const pcz_vec3 high = vec_sub(box.max, place->origin);
    const pcz_vec3 reach = vec_max(vec_abs(low), vec_abs(high));
    const float slack = (float)(FLOAT_SLACK * (reach.x + reach.y + reach.z));
    out->slot = slot;
    /* A mask of zero is only met in a replay between a failed update and the next. */
    out->mask = mask ? mask : 1;
    glm_vec3_subs((vec3){(float)low.x, (float)low.y, (float)low.z}, slack, out->box.min);
    glm_vec3_adds((vec3){(float)high.x, (float)high.y, (float)high.z}, slack, out->box.max);
    return slack;
}

/* The same, for an item that the index is about to get. */
static inline void item_publish(zone *place, uint32_t slot, uint32_t mask, pcz_box box,
                                pcz_item *out) {
    const float slack = item_make(place, slot, mask, box, out);
    place->most_slack = slack > place->most_slack ? slack : place->most_slack;
}

/* Room for `count` calls of items_note_change. */
static inline bool items_reserve_changes(pcz_world *world, uint32_t count) {
    return array_reserve(&world->allocator, &world->changes, count) &&
           array_reserve(&world->allocator, &world->changed_zones, count);
}

/* Has the zone's index told of a seat at the end of the round. */
static inline void items_note_change(pcz_world *world, uint32_t index, uint32_t slot) {
    zone *place = &world->zones.items[index];
    if (place->seats.items[slot].state & SEAT_CHANGED) {
        return;
    }
    place->seats.items[slot].state |= SEAT_CHANGED;
    if (place->change_count + place->slide_count == 0) {
        array_put(&world->changed_zones, index);
    }
    *(place->change_count++ == 0 ? &place->first_change
                                 : &world->changes.items[place->last_change].next) =
        world->changes.count;
    place->last_change = world->changes.count;
    array_put(&world->changes, (seat_change){slot, NONE});
}

static inline bool items_reserve_slides(pcz_world *world, uint32_t count) {
    return array_reserve(&world->allocator, &world->slides, count) &&
           array_reserve(&world->allocator, &world->changed_zones, count);
}

/* As items_note_change, for an indexed seat that has had, and will have, no other in this round. */
static inline void items_note_slide(pcz_world *world, uint32_t index, uint32_t slot, uint32_t mask,
                                    pcz_box box) {
    zone *place = &world->zones.items[index];
    if (place->change_count + place->slide_count++ == 0) {
        array_put(&world->changed_zones, index);
    }
    slide *noted = &world->slides.items[world->slides.count];
    item_publish(place, slot, mask, box, &noted->item);
    noted->next = place->first_slide;
    place->first_slide = world->slides.count++;
}

/* After a failed update their nodes may change again, so slides become ordinary changes. */
pcz_status items_recall_slides(pcz_world *world);

/* What the index is told of a seat. */
pcz_item item_of_seat(const pcz_world *world, const zone *place, uint32_t slot);

/* Sends each changed zone its batch. An index that fails is stopped, which is not an error. */
pcz_status items_apply(pcz_world *world);

/* Tries again to build stopped indexes, less often each time. */
void items_repair(pcz_world *world);

/* Fills an empty index with all that the zone's present one should hold. */
pcz_status items_replay(pcz_world *world, const zone *place, zone_index *index, pcz_error *error);

#endif
