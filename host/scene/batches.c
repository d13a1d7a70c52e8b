#include "scene/batches.h"

#include "scene/frame.h"
#include "scene/items.h"
#include "scene/jobs.h"

/* Fewer changes than this are not worth a task. */
enum { LEAST_SHARE = 512, PREFETCH_DISTANCE = 16 };

static void choose_origin(const pcz_world *world, zone *place, const node *first) {
    const pcz_box box = node_box_in(world, first, place->frame);
    place->most_slack = 0;
    zone_set_origin(place, items_origin_near(box_center(&box)));
}

/* As items_make, with the usual case inline. */
static inline void make_item(const pcz_world *world, zone *place, uint32_t slot, const node *owner,
                             pcz_item *out) {
    if (world->frames.count > 1) {
        items_make(world, place, slot, owner, out);
    } else {
        zone_note_slack(place,
                        item_make(place, slot, owner->mask, owner->position, &owner->extent, out));
    }
}

static inline void add_to_batch(const pcz_world *world, worker *own, zone *place, uint32_t slot) {
    seat *spot = &place->seats.items[slot];
    const node *owner = &world->nodes.items[spot->node];
    const bool taken = spot->state & SEAT_TAKEN;
    const bool held = spot->state & SEAT_INDEXED;
    const bool wanted = taken && node_is_indexed(owner);
    if (wanted && held) {
        make_item(world, place, slot, owner, &own->moved.items[own->moved.count++]);
    } else if (wanted) {
        if (place->indexed_count++ == 0) {
            choose_origin(world, place, owner);
        }
        make_item(world, place, slot, owner, &own->added.items[own->added.count++]);
    } else if (held) {
        place->indexed_count--;
        array_put(&own->removed, slot);
    }
    spot->state = taken ? seat_state_of(owner) : 0;
    if (!taken) {
        spot->node = place->first_free_seat;
        place->first_free_seat = slot;
    }
}

static bool fill_batch(pcz_world *world, worker *own, zone *place) {
    const pcz_allocator *allocator = &world->allocator;
    const uint32_t most_held =
        place->change_count < place->indexed_count ? place->change_count : place->indexed_count;
    own->removed.count = own->moved.count = own->added.count = 0;
    if (!seats_put_in_order(world, (uint32_t)(place - world->zones.items)) ||
        !array_reserve(allocator, &own->removed, most_held) ||
        !array_reserve(allocator, &own->moved, most_held + place->slide_count) ||
        !array_reserve(allocator, &own->added, place->change_count)) {
        return false;
    }
    for (uint32_t at = place->first_change; at != NONE; at = world->changes.items[at].next) {
        add_to_batch(world, own, place, world->changes.items[at].seat);
    }
    for (uint32_t slot = place->old_seats; slot < place->seats.count; slot++) {
        if (slot + PREFETCH_DISTANCE < place->seats.count) {
            node_prefetch(&world->nodes.items[place->seats.items[slot + PREFETCH_DISTANCE].node]);
        }
        add_to_batch(world, own, place, slot);
    }
    for (uint32_t at = place->first_slide; at != NONE; at = world->slides.items[at].next) {
        array_put(&own->moved, world->slides.items[at].item);
    }
    own->most_added = own->added.count > own->most_added ? own->added.count : own->most_added;
    place->first_change = place->first_slide = NONE;
    place->change_count = place->slide_count = place->awaited = 0;
    place->old_seats = place->seats.count;
    return true;
}

static void send_batch(const worker *own, zone *place) {
    const zone_index *index = place->index;
    const pcz_changes batch = {.struct_size = sizeof batch,
                               .slot_limit = place->seats.count,
                               .removed_count = own->removed.count,
                               .moved_count = own->moved.count,
                               .added_count = own->added.count,
                               .removed = own->removed.items,
                               .moved = own->moved.items,
                               .added = own->added.items};
    if ((place->head.state & ALIVE) && index->state &&
        batch.removed_count + batch.moved_count + batch.added_count > 0) {
        place->failure = index->type->table.apply(index->state, &batch);
    }
}

/* A zone for which memory runs out keeps its changes. */
static void send_share(pcz_world *world, worker *own, uint32_t first, uint32_t end) {
    const uint32_t *changed = world->changed_zones.items;
    zone *zones = world->zones.items;
    for (uint32_t i = first; i < end; i++) {
        /* Each zone's index is several dependent fetches away. */
        if (i + 4 < end) {
            __builtin_prefetch(&zones[changed[i + 4]].index->state);
            __builtin_prefetch(zones[changed[i + 2]].index->state);
        }
        if (fill_batch(world, own, &zones[changed[i]])) {
            send_batch(own, &zones[changed[i]]);
        }
    }
}

pcz_status batches_send(pcz_world *world) {
    id_array *changed = &world->changed_zones;
    uint64_t work = 0;
    for (uint32_t i = 0; world->jobs.run && i < changed->count; i++) {
        const zone *place = &world->zones.items[changed->items[i]];
        work += place->change_count + place->slide_count;
    }
    jobs_share(world, send_share, changed->count, work / LEAST_SHARE);

    uint32_t left = 0;
    for (uint32_t i = 0; i < changed->count; i++) {
        zone *place = &world->zones.items[changed->items[i]];
        if (place->failure != PCZ_OK) {
            items_give_up(world, place, place->failure);
            place->failure = PCZ_OK;
        } else if (place->change_count + place->slide_count > 0) {
            changed->items[left++] = changed->items[i];
        }
    }
    changed->count = left;
    if (left > 0) {
        return FAIL_MEMORY(&world->error);
    }
    world->changes.count = world->slides.count = 0;
    return PCZ_OK;
}

pcz_status batches_recall_slides(pcz_world *world) {
    if (!array_reserve(&world->allocator, &world->changes, world->slides.count)) {
        return FAIL_MEMORY(&world->error);
    }
    for (uint32_t i = 0; i < world->changed_zones.count; i++) {
        const uint32_t index = world->changed_zones.items[i];
        zone *place = &world->zones.items[index];
        for (uint32_t at = place->first_slide; at != NONE; at = world->slides.items[at].next) {
            batch_note_change(world, index, world->slides.items[at].item.slot);
        }
        place->first_slide = NONE;
        place->slide_count = 0;
    }
    world->slides.count = 0;
    return PCZ_OK;
}
