/* Keeping each zone's index in step with its seats. */
#ifndef PCZ_SCENE_ITEMS_H
#define PCZ_SCENE_ITEMS_H

#include "scene/scene.h"

#include <cglm/vec3.h>

/* What a float test can lose, as a share of the coordinates in it. Every item is grown by this
 * much, so a plugin needs no tolerance of its own. */
#define FLOAT_SLACK 5e-7

static inline float item_reach(float at, float low, float high) {
    return glm_max(glm_max(-low, high), fabsf(at));
}

/* The item for bounds at a position of the zone's frame. Returns how much it was grown by. */
static inline float item_make(const zone *place, uint32_t slot, uint32_t mask, pcz_vec3 position,
                              const pcz_index_box *extent, pcz_item *out) {
    const pcz_vec3 local = vec_sub(position, place->origin);
    vec3 at = {(float)local.x, (float)local.y, (float)local.z};
    vec3 low, high;
    glm_vec3_add(at, (float *)extent->min, low);
    glm_vec3_add(at, (float *)extent->max, high);
    const float slack = (float)FLOAT_SLACK *
                        (item_reach(at[0], low[0], high[0]) + item_reach(at[1], low[1], high[1]) +
                         item_reach(at[2], low[2], high[2]));
    out->slot = slot;
    /* A mask of zero is only met in a replay between a failed update and the next. */
    out->mask = mask ? mask : 1;
    glm_vec3_subs(low, slack, out->box.min);
    glm_vec3_adds(high, slack, out->box.max);
    return slack;
}

static inline void zone_note_slack(zone *place, float slack) {
    place->most_slack = slack > place->most_slack ? slack : place->most_slack;
}

/* Has the zone's index told of a seat at the end of the round. Room in world.changes is reserved.
 */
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

/* As items_note_change, for an indexed seat that has had, and will have, no other in this round.
 * The zone is in the node's frame. */
static inline void items_note_slide(pcz_world *world, uint32_t index, uint32_t slot,
                                    const node *owner, pcz_vec3 position) {
    zone *place = &world->zones.items[index];
    if (place->change_count + place->slide_count++ == 0) {
        array_put(&world->changed_zones, index);
    }
    slide *noted = &world->slides.items[world->slides.count];
    zone_note_slack(place,
                    item_make(place, slot, owner->mask, position, &owner->extent, &noted->item));
    noted->next = place->first_slide;
    place->first_slide = world->slides.count++;
}

/* Stops a zone's index, whose `apply` has failed. */
void items_give_up(pcz_world *world, zone *place, pcz_status status);

/* As items_note_slide. Most zones in which anything moves have one mover, and a batch of one costs
 * more to keep than to send, so a small zone's first goes at once. */
static inline void items_slide(pcz_world *world, uint32_t index, uint32_t slot, const node *owner,
                               pcz_vec3 position) {
    zone *place = &world->zones.items[index];
    const zone_index *listener = place->index;
    if (place->slid_in == (uint32_t)world->pass || world->moves.count > world->zones.count ||
        !listener->state) {
        items_note_slide(world, index, slot, owner, position);
        return;
    }
    pcz_item item;
    place->slid_in = (uint32_t)world->pass;
    zone_note_slack(place, item_make(place, slot, owner->mask, position, &owner->extent, &item));
    const pcz_changes batch = {.struct_size = sizeof batch,
                               .slot_limit = place->seats.count,
                               .moved_count = 1,
                               .moved = &item};
    const pcz_status status = listener->type->table.apply(listener->state, &batch);
    if (status != PCZ_OK) {
        items_give_up(world, place, status);
    }
}

/* After a failed update their nodes may change again, so slides become ordinary changes. */
pcz_status items_recall_slides(pcz_world *world);

/* What the index is told of a seat. */
pcz_item item_of_seat(const pcz_world *world, const zone *place, uint32_t slot);

/* The same for a node in any slot, noting its slack in the zone. */
void items_make(const pcz_world *world, zone *place, uint32_t slot, const node *owner,
                pcz_item *out);

/* An origin for an index whose contents are near a point. */
pcz_vec3 items_origin_near(pcz_vec3 point);

/* Adds items to an index that no zone uses yet. After a failure it is fit only to be destroyed. */
pcz_status items_fill(const zone_index *index, const pcz_item *items, uint32_t count,
                      uint32_t slot_limit, pcz_error *error);

/* Sends each changed zone its batch. An index that fails is stopped, which is not an error. */
pcz_status items_apply(pcz_world *world);

/* Tries again to build stopped indexes, less often each time. */
void items_repair(pcz_world *world);

/* Fills an empty index with all that the zone's present one should hold. */
pcz_status items_replay(pcz_world *world, const zone *place, zone_index *index, pcz_error *error);

#endif
