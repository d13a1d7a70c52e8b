#include "index/batches.h"

#include "index/items.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/jobs.h"

/* Fewer changes than this are not worth a task. */
enum { LEAST_SHARE = 512, PREFETCH_DISTANCE = 16 };

enum { ZONES_AHEAD = 4, MOST_PREFETCHED = 64 };

#define FAR_FROM_ORIGIN 8192.0

static void choose_origin(const pcz_world *world, zone_record *zone, const node_record *first) {
    const pcz_box box = node_box_in(world, first, zone->frame);
    zone->most_slack = 0;
    zone_set_origin(zone, items_origin_near(box_center(&box)));
}

/* As items_make, with the usual case inline. */
static inline void make_item(const pcz_world *world, zone_record *zone, uint32_t slot,
                             const node_record *owner, pcz_item *out) {
    if (world->frames.count > 1) {
        items_make(world, zone, slot, owner, out);
    } else {
        zone_note_slack(zone,
                        item_make(zone, slot, owner->mask, owner->position, &owner->extent, out));
    }
}

static inline void add_to_batch(const pcz_world *world, update_worker *worker, zone_record *zone,
                                uint32_t slot) {
    zone_slot *record = &zone->slots.items[slot];
    const node_record *owner = &world->nodes.items[record->node];
    const bool taken = record->state & SLOT_TAKEN;
    const bool held = record->state & SLOT_INDEXED;
    const bool wanted = taken && node_is_indexed(owner);
    if (wanted && held) {
        make_item(world, zone, slot, owner, &worker->moved.items[worker->moved.count++]);
    } else if (wanted) {
        if (zone->indexed_count++ == 0) {
            choose_origin(world, zone, owner);
        }
        make_item(world, zone, slot, owner, &worker->added.items[worker->added.count++]);
    } else if (held) {
        zone->indexed_count--;
        array_put(&worker->removed, slot);
    }
    record->state = taken ? slot_state_of(owner) : 0;
    if (!taken) {
        record->node = zone->first_free_slot;
        zone->first_free_slot = slot;
    }
}

/* A stray first object must not leave a zone's floats coarse for all that comes after it. When the
 * newcomers far outnumber it, and lie far away, the origin moves to them. */
static void follow_newcomers(const pcz_world *world, update_worker *worker, zone_record *zone) {
    const uint32_t count = zone->slots.count - zone->old_slots;
    if (zone->indexed_count == 0 || count / 4 < zone->indexed_count ||
        count != zone->change_count || zone->move_count > 0) {
        return;
    }
    const zone_slot *sample = &zone->slots.items[zone->old_slots + count / 2];
    const pcz_box box = node_box_in(world, &world->nodes.items[sample->node], zone->frame);
    if (vec_magnitude(vec_sub(box.min, zone->origin)) < FAR_FROM_ORIGIN) {
        return;
    }
    choose_origin(world, zone, &world->nodes.items[sample->node]);
    for (uint32_t slot = 0; slot < zone->old_slots; slot++) {
        if (zone->slots.items[slot].state & SLOT_INDEXED) {
            make_item(world, zone, slot, &world->nodes.items[zone->slots.items[slot].node],
                      &worker->moved.items[worker->moved.count++]);
        }
    }
}

static bool fill_batch(pcz_world *world, update_worker *worker, zone_record *zone) {
    const pcz_allocator *allocator = &world->allocator;
    const uint32_t most_held =
        zone->change_count < zone->indexed_count ? zone->change_count : zone->indexed_count;
    worker->removed.count = worker->moved.count = worker->added.count = 0;
    if (!slots_put_in_order(world, (uint32_t)(zone - world->zones.items)) ||
        !array_reserve(allocator, &worker->removed, most_held) ||
        !array_reserve(allocator, &worker->moved, most_held + zone->move_count) ||
        !array_reserve(allocator, &worker->added, zone->change_count)) {
        return false;
    }
    follow_newcomers(world, worker, zone);
    for (uint32_t at = zone->first_change; at != NONE; at = world->changes.items[at].next) {
        add_to_batch(world, worker, zone, world->changes.items[at].slot);
    }
    for (uint32_t slot = zone->old_slots; slot < zone->slots.count; slot++) {
        if (slot + PREFETCH_DISTANCE < zone->slots.count) {
            node_prefetch(&world->nodes.items[zone->slots.items[slot + PREFETCH_DISTANCE].node]);
        }
        add_to_batch(world, worker, zone, slot);
    }
    for (uint32_t at = zone->first_move; at != NONE; at = world->next_moves.items[at]) {
        array_put(&worker->moved, world->local_moves.items[at].item);
    }
    if (worker->added.count > 0) {
        zone->usual_size = items_usual_size(zone->usual_size, zone->indexed_count,
                                            worker->added.items, worker->added.count);
    }
    worker->most_added =
        worker->added.count > worker->most_added ? worker->added.count : worker->most_added;
    zone->first_change = zone->first_move = NONE;
    zone->change_count = zone->move_count = zone->awaited = 0;
    zone->old_slots = zone->slots.count;
    return true;
}

static void send_batch(const update_worker *worker, zone_record *zone) {
    const zone_index *index = zone->index;
    const pcz_changes batch = {.struct_size = sizeof batch,
                               .slot_limit = zone->slots.count,
                               .removed_count = worker->removed.count,
                               .moved_count = worker->moved.count,
                               .added_count = worker->added.count,
                               .removed = worker->removed.items,
                               .moved = worker->moved.items,
                               .added = worker->added.items};
    if ((zone->head.state & ALIVE) && index->state &&
        batch.removed_count + batch.moved_count + batch.added_count > 0) {
        zone->failure = index->type->table.apply(index->state, &batch);
    }
}

/* All that a batch reads is scattered, and each step of it is named by the one before. So each step
 * is asked for a few zones ahead. */
__attribute__((always_inline)) static inline void prefetch_ahead(const pcz_world *world,
                                                                 const uint32_t *changed) {
    const zone_record *zones = world->zones.items;
    __builtin_prefetch(&zones[changed[ZONES_AHEAD]]);
    __builtin_prefetch(&zones[changed[ZONES_AHEAD]].first_move);
    __builtin_prefetch(&zones[changed[ZONES_AHEAD]].first_change);

    const zone_record *zone = &zones[changed[2]];
    __builtin_prefetch(&zone->index->state);
    if (zone->move_count + zone->change_count > MOST_PREFETCHED) {
        return;
    }
    for (uint32_t at = zone->first_move; at != NONE; at = world->next_moves.items[at]) {
        __builtin_prefetch(&world->local_moves.items[at].item);
        __builtin_prefetch(&world->local_moves.items[at].item.box.max[2]);
    }
    for (uint32_t at = zone->first_change; at != NONE; at = world->changes.items[at].next) {
        __builtin_prefetch(&zone->slots.items[world->changes.items[at].slot]);
    }
    __builtin_prefetch(zones[changed[1]].index->state);
}

/* A zone for which memory runs out keeps its changes. */
static void send_share(pcz_world *world, update_worker *worker, uint32_t first, uint32_t end) {
    const uint32_t *changed = world->changed_zones.items;
    zone_record *zones = world->zones.items;
    for (uint32_t i = first; i < end; i++) {
        if (i + ZONES_AHEAD < end) {
            prefetch_ahead(world, &changed[i]);
        }
        if (fill_batch(world, worker, &zones[changed[i]])) {
            send_batch(worker, &zones[changed[i]]);
        }
    }
}

pcz_status batches_send(pcz_world *world) {
    id_array *changed = &world->changed_zones;
    uint64_t work = 0;
    for (uint32_t i = 0; world->jobs.run && i < changed->count; i++) {
        const zone_record *zone = &world->zones.items[changed->items[i]];
        work += zone->change_count + zone->move_count;
    }
    jobs_share(world, send_share, changed->count, work / LEAST_SHARE);

    uint32_t left = 0;
    for (uint32_t i = 0; i < changed->count; i++) {
        zone_record *zone = &world->zones.items[changed->items[i]];
        if (zone->failure != PCZ_OK) {
            items_give_up(world, zone, zone->failure);
            zone->failure = PCZ_OK;
        } else if (zone->change_count + zone->move_count > 0) {
            changed->items[left++] = changed->items[i];
        }
    }
    changed->count = left;
    if (left > 0) {
        return FAIL_MEMORY(&world->error);
    }
    world->changes.count = world->local_moves.count = 0;
    return PCZ_OK;
}

pcz_status batches_recall_moves(pcz_world *world) {
    if (world->forbids_local_moves || world->local_moves.count == 0) {
        return PCZ_OK;
    }
    if (!array_reserve(&world->allocator, &world->changes, world->local_moves.count)) {
        return FAIL_MEMORY(&world->error);
    }
    for (uint32_t i = 0; i < world->changed_zones.count; i++) {
        const uint32_t index = world->changed_zones.items[i];
        zone_record *zone = &world->zones.items[index];
        for (uint32_t at = zone->first_move; at != NONE; at = world->next_moves.items[at]) {
            batch_note_change(world, index, world->local_moves.items[at].item.slot);
        }
        zone->first_move = NONE;
        zone->move_count = 0;
    }
    world->forbids_local_moves = true;
    return PCZ_OK;
}
