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

void zone_set_origin(zone *place, pcz_vec3 origin) {
    place->origin = origin;
    place->least_slack = (float)(0x1p-51 * vec_magnitude(origin));
    place->clear_min = zone_floats(place, place->clear.min);
    place->clear_max = zone_floats(place, place->clear.max);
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

pcz_status items_fill(const zone_index *index, const pcz_item *items, uint32_t count,
                      uint32_t slot_limit, pcz_error *error) {
    const pcz_changes batch = {.struct_size = sizeof batch,
                               .slot_limit = slot_limit,
                               .added_count = count,
                               .added = items};
    const pcz_status status = count > 0 ? index->type->table.apply(index->state, &batch) : PCZ_OK;
    if (status == PCZ_OK) {
        return PCZ_OK;
    }
    return FAIL(error, status == PCZ_ERROR_MEMORY ? status : PCZ_ERROR_PLUGIN,
                "zone type '%s' could not take its objects: %s", index->type->info.name,
                pcz_status_text(status));
}

pcz_status items_replay(const pcz_world *world, const zone *place, zone_index *index,
                        pcz_error *error) {
    item_array all = {0};
    if (!array_reserve(&world->allocator, &all, place->indexed_count)) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t slot = 0; all.count < place->indexed_count; slot++) {
        if (place->seats.items[slot].state & SEAT_INDEXED) {
            array_put(&all, item_of_seat(world, place, slot));
        }
    }
    const pcz_status status = items_fill(index, all.items, all.count, place->seats.count, error);
    array_release(&world->allocator, &all);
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
