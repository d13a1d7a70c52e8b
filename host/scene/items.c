#include "scene/items.h"

#include "scene/edit.h"
#include "scene/frame.h"

/* Coarse, so that zones near the world's origin all share it, whatever is put in them first. */
#define ORIGIN_GRID 1024.0

enum { MOST_REPAIR_DOUBLINGS = 10 };

static inline float item_of_node(const pcz_world *world, const zone *place, uint32_t slot,
                                 const node *owner, pcz_item *out) {
    if (world->frames.count == 1 || node_frame(world, owner) == place->frame) {
        return item_make(place, slot, owner->mask, owner->position, &owner->extent, out);
    }
    const pcz_box box = node_box_in(world, owner, place->frame);
    const pcz_box around = box_around(vec_splat(0), box_half_size(&box));
    const pcz_index_box extent = box_to_floats(&around);
    return item_make(place, slot, owner->mask, box_center(&box), &extent, out);
}

pcz_item item_of_seat(const pcz_world *world, const zone *place, uint32_t slot) {
    pcz_item item;
    item_of_node(world, place, slot, &world->nodes.items[place->seats.items[slot].node], &item);
    return item;
}

void items_make(const pcz_world *world, zone *place, uint32_t slot, const node *owner,
                pcz_item *out) {
    zone_note_slack(place, item_of_node(world, place, slot, owner, out));
}

pcz_vec3 items_origin_near(pcz_vec3 point) {
    const pcz_vec3 cells = vec_scale(point, 1 / ORIGIN_GRID);
    return vec_scale((pcz_vec3){round(cells.x), round(cells.y), round(cells.z)}, ORIGIN_GRID);
}

static void choose_origin(const pcz_world *world, zone *place, const node *first) {
    const pcz_box box = node_box_in(world, first, place->frame);
    place->most_slack = 0;
    place->origin = items_origin_near(box_center(&box));
}

static void add_to_batch(pcz_world *world, zone *place, uint32_t slot) {
    seat *spot = &place->seats.items[slot];
    const node *owner = &world->nodes.items[spot->node];
    const bool taken = spot->state & SEAT_TAKEN;
    const bool held = spot->state & SEAT_INDEXED;
    const bool wanted = taken && node_is_indexed(owner);
    if (wanted && held) {
        items_make(world, place, slot, owner, &world->moved.items[world->moved.count++]);
    } else if (wanted) {
        if (place->indexed_count++ == 0) {
            choose_origin(world, place, owner);
        }
        items_make(world, place, slot, owner, &world->added.items[world->added.count++]);
    } else if (held) {
        place->indexed_count--;
        array_put(&world->removed, slot);
    }
    spot->state = (uint16_t)((taken ? SEAT_TAKEN : 0) | (wanted ? SEAT_INDEXED : 0));
    if (!taken) {
        spot->node = place->first_free_seat;
        place->first_free_seat = slot;
    }
}

/* The batch that is in the world's scratch arrays. */
static pcz_changes scratch_batch(const pcz_world *world, const zone *place) {
    return (pcz_changes){.struct_size = sizeof(pcz_changes),
                         .slot_limit = place->seats.count,
                         .removed_count = world->removed.count,
                         .moved_count = world->moved.count,
                         .added_count = world->added.count,
                         .removed = world->removed.items,
                         .moved = world->moved.items,
                         .added = world->added.items};
}

static inline pcz_status send_batch(const zone_index *index, const pcz_changes *batch) {
    const bool empty = batch->removed_count + batch->moved_count + batch->added_count == 0;
    return empty ? PCZ_OK : index->type->table.apply(index->state, batch);
}

static void report_fault(pcz_world *world, zone *place, const char *cause) {
    world->report.plugin_faults++;
    place->repair_wait = 1u << place->repair_tries;
    place->repair_tries += place->repair_tries < MOST_REPAIR_DOUBLINGS;
    message_log(&world->log, PCZ_LOG_WARNING,
                "zone '%.200s': its index of type '%s' failed (%s); the zone is searched slowly "
                "until the index can be built again",
                zone_label(place), place->index->type->info.name, cause);
}

void items_give_up(pcz_world *world, zone *place, pcz_status status) {
    zone_index_stop(place->index);
    world->stopped_indexes++;
    report_fault(world, place, pcz_status_text(status));
}

__attribute__((noinline)) static bool fill_scratch(pcz_world *world, zone *place) {
    const pcz_allocator *allocator = &world->allocator;
    const uint32_t most_held =
        place->change_count < place->indexed_count ? place->change_count : place->indexed_count;
    world->removed.count = world->moved.count = world->added.count = 0;
    if (!array_reserve(allocator, &world->removed, most_held) ||
        !array_reserve(allocator, &world->moved, most_held + place->slide_count) ||
        !array_reserve(allocator, &world->added, place->change_count)) {
        return false;
    }
    for (uint32_t at = place->first_change; at != NONE; at = world->changes.items[at].next) {
        add_to_batch(world, place, world->changes.items[at].seat);
    }
    for (uint32_t at = place->first_slide; at != NONE; at = world->slides.items[at].next) {
        array_put(&world->moved, world->slides.items[at].item);
    }
    return true;
}

static bool apply_zone(pcz_world *world, zone *place) {
    pcz_changes batch;
    if (place->change_count == 0 && place->slide_count == 1) {
        /* Most zones in which anything moves have one mover, whose item is ready as it lies. */
        const pcz_item *item = &world->slides.items[place->first_slide].item;
        batch = (pcz_changes){.struct_size = sizeof batch,
                              .slot_limit = place->seats.count,
                              .moved_count = 1,
                              .moved = item};
    } else if (fill_scratch(world, place)) {
        batch = scratch_batch(world, place);
    } else {
        return false;
    }
    place->first_change = place->first_slide = NONE;
    place->change_count = place->slide_count = 0;

    const bool listening = (place->head.state & ALIVE) && place->index->state;
    const pcz_status status = listening ? send_batch(place->index, &batch) : PCZ_OK;
    if (status != PCZ_OK) {
        items_give_up(world, place, status);
    }
    return true;
}

/* Each zone's index is several dependent fetches away, so they are started some zones ahead. */
__attribute__((always_inline)) static inline void prefetch_ahead(const pcz_world *world) {
    const id_array *changed = &world->changed_zones;
    if (changed->count > 4) {
        const uint32_t *next = &changed->items[changed->count - 1];
        __builtin_prefetch(&world->zones.items[next[-4]].index->state);
        __builtin_prefetch(world->zones.items[next[-2]].index->state);
    }
}

pcz_status items_apply(pcz_world *world) {
    id_array *changed = &world->changed_zones;
    for (; changed->count > 0; changed->count--) {
        prefetch_ahead(world);
        if (!apply_zone(world, &world->zones.items[changed->items[changed->count - 1]])) {
            return FAIL_MEMORY(&world->error);
        }
    }
    world->changes.count = world->slides.count = 0;
    return PCZ_OK;
}

pcz_status items_recall_slides(pcz_world *world) {
    if (!array_reserve(&world->allocator, &world->changes, world->slides.count)) {
        return FAIL_MEMORY(&world->error);
    }
    for (uint32_t i = 0; i < world->changed_zones.count; i++) {
        const uint32_t index = world->changed_zones.items[i];
        zone *place = &world->zones.items[index];
        for (uint32_t at = place->first_slide; at != NONE; at = world->slides.items[at].next) {
            items_note_change(world, index, world->slides.items[at].item.slot);
        }
        place->first_slide = NONE;
        place->slide_count = 0;
    }
    world->slides.count = 0;
    return PCZ_OK;
}

pcz_status items_fill(const zone_index *index, const pcz_item *items, uint32_t count,
                      uint32_t slot_limit, pcz_error *error) {
    const pcz_changes batch = {.struct_size = sizeof batch,
                               .slot_limit = slot_limit,
                               .added_count = count,
                               .added = items};
    const pcz_status status = send_batch(index, &batch);
    if (status == PCZ_OK) {
        return PCZ_OK;
    }
    return FAIL(error, status == PCZ_ERROR_MEMORY ? status : PCZ_ERROR_PLUGIN,
                "zone type '%s' could not take its objects: %s", index->type->info.name,
                pcz_status_text(status));
}

pcz_status items_replay(pcz_world *world, const zone *place, zone_index *index, pcz_error *error) {
    world->removed.count = world->moved.count = world->added.count = 0;
    if (!array_reserve(&world->allocator, &world->added, place->indexed_count)) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t slot = 0; world->added.count < place->indexed_count; slot++) {
        if (place->seats.items[slot].state & SEAT_INDEXED) {
            array_put(&world->added, item_of_seat(world, place, slot));
        }
    }
    const pcz_status status =
        items_fill(index, world->added.items, world->added.count, place->seats.count, error);
    array_release(&world->allocator, &world->added);
    return status;
}

void items_repair(pcz_world *world) {
    for (uint32_t i = 0; world->stopped_indexes > 0 && i < world->zones.count; i++) {
        zone *place = &world->zones.items[i];
        if (!(place->head.state & ALIVE) || place->index->state || --place->repair_wait > 0) {
            continue;
        }
        pcz_error why;
        if (zone_index_start(place->index, &why) == PCZ_OK &&
            items_replay(world, place, place->index, &why) == PCZ_OK) {
            world->stopped_indexes--;
        } else {
            zone_index_stop(place->index);
            report_fault(world, place, why.message);
        }
    }
}
