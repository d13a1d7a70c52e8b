#include "scene/items.h"

#include "scene/frame.h"

#include <cglm/vec3.h>

/* Coarse, so that zones near the world's origin all share it, whatever is put in them first. */
#define ORIGIN_GRID 1024.0

enum { MOST_REPAIR_DOUBLINGS = 10 };

static inline pcz_item make_item(const pcz_world *world, const zone *place, uint32_t slot,
                                 const node *owner) {
    const pcz_box box = node_box_in(world, owner, place->frame);
    const pcz_vec3 low = vec_sub(box.min, place->origin);
    const pcz_vec3 high = vec_sub(box.max, place->origin);
    const pcz_vec3 reach = vec_max(vec_abs(low), vec_abs(high));
    const float slack = (float)(FLOAT_SLACK * (reach.x + reach.y + reach.z));

    /* A mask of zero is only met in a replay between a failed update and the next. */
    pcz_item item = {.slot = slot, .mask = owner->mask ? owner->mask : 1};
    glm_vec3_subs((vec3){(float)low.x, (float)low.y, (float)low.z}, slack, item.box.min);
    glm_vec3_adds((vec3){(float)high.x, (float)high.y, (float)high.z}, slack, item.box.max);
    return item;
}

pcz_item item_of_seat(const pcz_world *world, const zone *place, uint32_t slot) {
    return make_item(world, place, slot, &world->nodes.items[place->seats.items[slot].node]);
}

static void choose_origin(const pcz_world *world, zone *place, const node *first) {
    const pcz_box box = node_box_in(world, first, place->frame);
    const pcz_vec3 cells = vec_scale(box_center(&box), 1 / ORIGIN_GRID);
    place->origin =
        vec_scale((pcz_vec3){round(cells.x), round(cells.y), round(cells.z)}, ORIGIN_GRID);
}

static void add_to_batch(pcz_world *world, zone *place, uint32_t slot) {
    seat *spot = &place->seats.items[slot];
    const node *owner = &world->nodes.items[spot->node];
    const bool taken = spot->state & SEAT_TAKEN;
    const bool held = spot->state & SEAT_INDEXED;
    const bool wanted = taken && node_is_indexed(owner);
    if (wanted && held) {
        array_put(&world->moved, make_item(world, place, slot, owner));
    } else if (wanted) {
        if (place->indexed_count++ == 0) {
            choose_origin(world, place, owner);
        }
        array_put(&world->added, make_item(world, place, slot, owner));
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

static pcz_status send_batch(const pcz_world *world, const zone *place, const zone_index *index) {
    if (world->removed.count + world->moved.count + world->added.count == 0) {
        return PCZ_OK;
    }
    const pcz_changes batch = {.struct_size = sizeof batch,
                               .slot_limit = place->seats.count,
                               .removed_count = world->removed.count,
                               .moved_count = world->moved.count,
                               .added_count = world->added.count,
                               .removed = world->removed.items,
                               .moved = world->moved.items,
                               .added = world->added.items};
    return index->type->table.apply(index->state, &batch);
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

static bool apply_zone(pcz_world *world, zone *place) {
    const pcz_allocator *allocator = &world->allocator;
    const uint32_t most_held =
        place->change_count < place->indexed_count ? place->change_count : place->indexed_count;
    world->removed.count = world->moved.count = world->added.count = 0;
    if (!array_reserve(allocator, &world->removed, most_held) ||
        !array_reserve(allocator, &world->moved, most_held) ||
        !array_reserve(allocator, &world->added, place->change_count)) {
        return false;
    }
    for (uint32_t at = place->first_change; at != NONE; at = world->changes.items[at].next) {
        add_to_batch(world, place, world->changes.items[at].seat);
    }
    place->first_change = NONE;
    place->change_count = 0;

    if ((place->head.state & ALIVE) && place->index->state) {
        const pcz_status status = send_batch(world, place, place->index);
        if (status != PCZ_OK) {
            zone_index_stop(place->index);
            world->stopped_indexes++;
            report_fault(world, place, pcz_status_text(status));
        }
    }
    return true;
}

pcz_status items_apply(pcz_world *world) {
    id_array *changed = &world->changed_zones;
    for (; changed->count > 0; changed->count--) {
        if (!apply_zone(world, &world->zones.items[changed->items[changed->count - 1]])) {
            return FAIL_MEMORY(&world->error);
        }
    }
    world->changes.count = 0;
    return PCZ_OK;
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
    const pcz_status status = send_batch(world, place, index);
    array_release(&world->allocator, &world->added);
    if (status == PCZ_OK) {
        return PCZ_OK;
    }
    return FAIL(error, status == PCZ_ERROR_MEMORY ? status : PCZ_ERROR_PLUGIN,
                "zone type '%s' could not take its objects: %s", index->type->info.name,
                pcz_status_text(status));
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
