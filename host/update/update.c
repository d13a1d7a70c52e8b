#include "update/update.h"

#include "index/batches.h"
#include "index/items.h"
#include "occlusion/blockers.h"
#include "world/gates.h"
#include "zone/zone.h"

/* A round can leave work for another: a root that changed frame, an outer portal that changed
 * zone. Each level of carriers within carriers may need a few. More would be a fault in pcz, which
 * is better reported than looped over. */
enum { SPARE_ROUNDS = 64, ROUNDS_PER_FRAME = 8 };

/* Some things can change each other for ever: outer portals that are traced through each other, or
 * a teleporter and a child beyond it that carries it. From this round on they give way. */
enum { FIRST_TRUCE_ROUND = 8 };

/* Scratch that grew past this for a bulk load is given back. */
enum { MOST_KEPT = 1 << 16 };

/* So is room for more events than this, once so many updates in a row have hardly used it. */
enum { MOST_KEPT_EVENTS = 128, CALM_UPDATES = 64 };

static bool has_work(const pcz_world *world) {
    return pool_has_work(&world->nodes) || pool_has_work(&world->sides) ||
           pool_has_work(&world->zones) || world->relocations.count > 0 ||
           world->rebased.count > 0 || world->unresolved.count > 0 ||
           world->changed_zones.count > 0 || world->motions.count > 0;
}

static pcz_status run_round(pcz_world *world) {
    world->pass++;
    TRY(batches_send(world)); /* what a failed update left, since nodes are woken by the indexes */
    TRY(update_poses(world));
    TRY(update_portals(world));
    TRY(update_zones(world));
    TRY(update_carriers(world));
    TRY(update_outer_portals(world));
    TRY(update_local_moves(world));
    TRY(update_nodes(world));
    gates_end_motions(world);
    world->round++;
    return batches_send(world);
}

static void trim_scratch(pcz_world *world) {
    if (world->edits.capacity > MOST_KEPT &&
        world->edits.capacity / 16 > world->report.nodes_touched) {
        array_release(&world->allocator, &world->edits);
        array_release(&world->allocator, &world->local_moves);
        array_release(&world->allocator, &world->next_moves);
    }
    for (uint32_t i = 0; i < world->workers.count; i++) {
        update_worker *worker = &world->workers.items[i];
        if (worker->most_added > MOST_KEPT) {
            array_release(&world->allocator, &worker->added);
        }
        worker->most_added = 0;
    }
}

static void forget_report(pcz_world *world) {
    const bool calm = world->events.capacity > MOST_KEPT_EVENTS &&
                      world->events.count < world->events.capacity / 8;
    world->calm_updates = calm ? world->calm_updates + 1 : 0;
    if (world->calm_updates == CALM_UPDATES) {
        array_release(&world->allocator, &world->events);
        array_release(&world->allocator, &world->event_warps);
    }
    world->events.count = world->event_warps.count = 0;
    world->report = (pcz_update){0};
    world->updates++;
}

pcz_status pcz_world_update(pcz_world *world, const pcz_update **out) {
    if (!world) {
        return PCZ_ERROR_ARGUMENT;
    }
    if (world->readable) {
        forget_report(world);
    }
    const bool is_resumed = !world->readable;
    world->readable = world->forbids_local_moves = false;
    TRY(is_resumed ? batches_recall_moves(world) : PCZ_OK);
    world->forbids_local_moves = is_resumed;
    items_repair(world);
    contents_follow_zones(world);
    for (uint64_t round = 0; has_work(world); round++) {
        if (round > SPARE_ROUNDS + (uint64_t)ROUNDS_PER_FRAME * world->frames.count) {
            return FAIL(&world->error, PCZ_ERROR_INTERNAL, "the carriers did not settle");
        }
        world->settling = round > 0;
        world->truce = round >= FIRST_TRUCE_ROUND;
        TRY(run_round(world));
    }
    TRY(update_lights(world));
    blockers_update(world);
    world_recycle(world);
    trim_scratch(world);
    events_point_at_warps(world);
    world->readable = true;
    world->report.events = world->events.items;
    world->report.event_count = world->events.count;
    if (out) {
        *out = &world->report;
    }
    return PCZ_OK;
}
