#include "index/items.h"

#include "world/frame.h"

/* Coarse, so that zones near the world's origin all share it, whatever is put in them first. */
#define ORIGIN_GRID 1024.0

enum { MOST_REPAIR_DOUBLINGS = 10 };

static inline float item_of_node(const pcz_world *world, const zone_record *zone, uint32_t slot,
                                 const node_record *owner, pcz_item *out) {
    if (world->frames.count == 1 || node_frame(world, owner) == zone->frame) {
        return item_make(zone, slot, owner->mask, owner->position, &owner->extent, out);
    }
    const pcz_box box = node_box_in(world, owner, zone->frame);
    const pcz_box around = box_around(vec_splat(0), box_half_size(&box));
    const pcz_index_box extent = box_to_floats(&around);
    return item_make(zone, slot, owner->mask, box_center(&box), &extent, out);
}

pcz_item item_of_slot(const pcz_world *world, const zone_record *zone, uint32_t slot) {
    pcz_item item;
    item_of_node(world, zone, slot, &world->nodes.items[zone->slots.items[slot].node], &item);
    return item;
}

void items_make(const pcz_world *world, zone_record *zone, uint32_t slot, const node_record *owner,
                pcz_item *out) {
    zone_note_slack(zone, item_of_node(world, zone, slot, owner, out));
}

float items_usual_size(float before, uint32_t total, const pcz_item *added, uint32_t count) {
    float logarithms = 0;
    float samples = 0;
    for (uint32_t i = 0; i < count; i += 1 + count / 8) {
        const pcz_box box = box_of_floats(&added[i].box);
        logarithms += logf((float)vec_magnitude(vec_sub(box.max, box.min)) + 1e-30f);
        samples++;
    }
    const float share = before > 0 && total > count ? (float)count / (float)total : 1;
    return expf(share * logarithms / samples + (share < 1 ? (1 - share) * logf(before) : 0));
}

pcz_vec3 items_origin_near(pcz_vec3 point) {
    const pcz_vec3 cells = vec_scale(point, 1 / ORIGIN_GRID);
    return vec_scale((pcz_vec3){round(cells.x), round(cells.y), round(cells.z)}, ORIGIN_GRID);
}

static void report_fault(pcz_world *world, zone_record *zone, const char *cause) {
    world->report.plugin_faults++;
    zone->repair_wait = 1u << zone->repair_tries;
    zone->repair_tries += zone->repair_tries < MOST_REPAIR_DOUBLINGS;
    message_log(&world->log, PCZ_LOG_WARNING,
                "zone '%.200s': its index of type '%s' failed (%s); the zone is searched slowly "
                "until the index can be built again",
                zone_label(zone), zone->index->type->info.name, cause);
}

void items_give_up(pcz_world *world, zone_record *zone, pcz_status status) {
    zone_index_stop(zone->index);
    world->stopped_indexes++;
    report_fault(world, zone, pcz_status_text(status));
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

pcz_status items_replay(const pcz_world *world, const zone_record *zone, zone_index *index,
                        pcz_error *error) {
    item_array all = {0};
    if (!array_reserve(&world->allocator, &all, zone->indexed_count)) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t slot = 0; all.count < zone->indexed_count; slot++) {
        if (zone->slots.items[slot].state & SLOT_INDEXED) {
            array_put(&all, item_of_slot(world, zone, slot));
        }
    }
    const pcz_status status = items_fill(index, all.items, all.count, zone->slots.count, error);
    array_release(&world->allocator, &all);
    return status;
}

void items_repair(pcz_world *world) {
    for (uint32_t i = 0; world->stopped_indexes > 0 && i < world->zones.count; i++) {
        zone_record *zone = &world->zones.items[i];
        if (!(zone->head.state & ALIVE) || zone->index->state || --zone->repair_wait > 0) {
            continue;
        }
        pcz_error why;
        if (zone_index_start(zone->index, &why) == PCZ_OK &&
            items_replay(world, zone, zone->index, &why) == PCZ_OK) {
            world->stopped_indexes--;
        } else {
            zone_index_stop(zone->index);
            report_fault(world, zone, why.message);
        }
    }
}
