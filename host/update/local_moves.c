/* The short way for a plain node whose move leaves it in its home, and in one other zone at most.
 */
#include "index/batches.h"
#include "index/items.h"
#include "trace/locate.h"
#include "update/tracking.h"
#include "update/update.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/jobs.h"

enum { PREFETCH_DISTANCE = 8, LEAST_SHARE = 512, CACHED_PLANS = 256 };

/* Whether the node crosses nothing on its way, and then visits no more than one zone, in the same
 * frame. It errs towards no. */
static bool find_only_visit(const pcz_world *world, const node_record *node, const pcz_vec3 *to,
                            uint32_t *out) {
    uint32_t visited = NONE;
    const pcz_box box = node_box_at(node, *to);
    const zone_record *home = &world->zones.items[node->home];
    const pcz_box swept = box_with_point(box, node->position);
    EACH_ENTRY (world, home, box_test_box, &swept, entry) {
        double when;
        if (entry->target == NONE) {
            continue;
        }
        if (entry_side(entry, to) <= 0 &&
            (!vec_is_zero(bounds_knee(&node->extent)) ||
             opening_crossing(&world->gates.items[entry->gate].opening, node->position,
                              vec_sub(*to, node->position), (interval){0, 1}, &when))) {
            return false;
        }
        if (entry_meets_box(world, entry, &box)) {
            if (visited != NONE && entry->target != visited) {
                return false;
            }
            visited = entry->target;
        }
    }
    *out = visited;
    if (visited == NONE || world->zones.items[visited].frame != home->frame) {
        return visited == NONE;
    }
    EACH_ENTRY (world, &world->zones.items[visited], box_test_box, &box, beyond) {
        if (beyond->target != node->home) {
            return false;
        }
    }
    return true;
}

static bool keeps_home(const pcz_world *world, const node_record *node, const pcz_vec3 *to) {
    const arrival way = {.zone = node->home, .from = node->position, .to = *to, .traveller = NONE};
    return locate_after(world, &way) == node->home;
}

static bool change_visit(pcz_world *world, uint32_t index, uint32_t visited) {
    world->touched.count = 0;
    if (!array_reserve(&world->allocator, &world->touched, 2)) {
        return false;
    }
    array_put(&world->touched, world->nodes.items[index].home);
    if (visited != NONE) {
        array_put(&world->touched, visited);
    }
    if (!slots_reserve(world, index)) {
        return false;
    }
    slots_move(world, index);
    return true;
}

static inline bool is_in_the_clear(const zone_record *home, const item_box *box, pcz_vec3 from) {
    const float4 start = zone_floats(home, from);
    return float4_least(float4_min(float4_min(box->low, start) - home->clear_min,
                                   home->clear_max - float4_max(box->high, start))) > 0;
}

static inline pcz_vec3 destination(const pcz_world *world, const node_record *node,
                                   const zone_record *home) {
    const pcz_vec3 *to = &world->moves.items[node->extra];
    return home->frame == WORLD_FRAME ? *to : frame_point(world, WORLD_FRAME, home->frame, *to);
}

static inline void arrive(node_record *node, pcz_vec3 to) {
    node->position = to;
    state_clear(&node->head, NODE_MOVED | DIRTY | LISTED);
}

static inline bool may_slide(const pcz_world *world, const node_record *node) {
    const unsigned unusual = (NODE_KNOWN_FLAGS & ~PCZ_NODE_QUIET) << NODE_FLAGS_SHIFT;
    if ((node->head.state & (ALIVE | NODE_PENDING | unusual)) != (ALIVE | NODE_MOVED)) {
        return false;
    }
    const zone_record *home = &world->zones.items[node->home];
    return (home->head.state & ALIVE) && home->first_motion == NONE;
}

/* For a node that is near a gate, or in a world with volumes. */
__attribute__((noinline)) static void plan_with_care(const pcz_world *world, node_record *node,
                                                     bool in_the_clear, local_move *plan) {
    const pcz_vec3 to = destination(world, node, &world->zones.items[node->home]);
    if (!(in_the_clear || find_only_visit(world, node, &to, &plan->visited)) ||
        (world->volumes.leaf_count > 0 && !keeps_home(world, node, &to))) {
        plan->zone = NONE;
        return;
    }
    const zone_visit visit = node->first_visit == NONE ? (zone_visit){NONE, NONE, NONE}
                                                       : world->visits.items[node->first_visit];
    if (visit.zone == plan->visited && visit.next == NONE) {
        arrive(node, to);
    } else {
        plan->item.slot = NONE;
        __builtin_prefetch(&world->zones.items[node->home].slots.items[node->slot]);
    }
}

/* Moves the node if it keeps its slots. The plan has no zone if the move must take the long way,
 * and no slot if the node begins or ends a visit. */
static inline void plan_slide(const pcz_world *world, node_record *node, local_move *plan) {
    if (!may_slide(world, node)) {
        plan->zone = NONE;
        return;
    }
    const zone_record *home = &world->zones.items[node->home];
    const pcz_vec3 to = destination(world, node, home);
    const item_box box = item_box_at(home, to, &node->extent);
    item_set(&plan->item, node->slot, node->mask, &box);
    plan->zone = node->home;
    plan->visited = NONE;
    plan->slack = box.slack;
    const bool in_the_clear =
        node->first_visit == NONE && is_in_the_clear(home, &box, node->position);
    if (in_the_clear && world->volumes.leaf_count == 0) {
        arrive(node, to);
    } else {
        plan_with_care(world, node, in_the_clear, plan);
    }
}

/* Nodes that move are scattered in memory, so each is asked for well before its turn, and its home
 * once the node is there to name it. */
__attribute__((always_inline)) static inline void prefetch_ahead(const pcz_world *world,
                                                                 const uint32_t *queue) {
    node_prefetch(&world->nodes.items[queue[PREFETCH_DISTANCE]]);
    const node_record *soon = &world->nodes.items[queue[PREFETCH_DISTANCE / 2]];
    const zone_record *home = &world->zones.items[soon->home == NONE ? DEFAULT_ZONE : soon->home];
    __builtin_prefetch(home);
    __builtin_prefetch(&home->gates);
    prefetch_element(world->visits.items, soon->first_visit == NONE ? 0 : soon->first_visit,
                     sizeof(zone_visit));
}

static void plan_share(pcz_world *world, update_worker *worker, uint32_t first, uint32_t end) {
    (void)worker;
    const uint32_t *queue = &pool_next(&world->nodes);
    node_record *nodes = world->nodes.items;
    local_move *plans = world->slides.items;
    for (uint32_t i = first; i < end; i++) {
        if (i + PREFETCH_DISTANCE < end) {
            prefetch_ahead(world, &queue[i]);
        }
        plan_slide(world, &nodes[queue[i]], &plans[i]);
    }
}

/* When few nodes move, a zone's batch costs more to keep than its moves do to send. */
static inline void pass_on(pcz_world *world, local_move *move, bool few) {
    zone_record *zone = &world->zones.items[move->zone];
    const zone_index *listener = zone->index;
    zone_note_slack(zone, move->slack);
    if (!few || !listener->state || !(listener->type->table.flags & PCZ_TYPE_CHEAP_MOVES)) {
        batch_note_slide(world, move);
        return;
    }
    const pcz_status status = batch_send_one(zone, &move->item);
    if (status != PCZ_OK) {
        items_give_up(world, zone, status);
    }
}

/* False if memory ran out, which the long way then reports. */
__attribute__((noinline)) static bool finish_with_visit(pcz_world *world, uint32_t index,
                                                        local_move *plan, bool few) {
    node_record *node = &world->nodes.items[index];
    if (plan->item.slot == NONE) {
        if (!change_visit(world, index, plan->visited)) {
            return false;
        }
        arrive(node, destination(world, node, &world->zones.items[node->home]));
        return true;
    }
    const zone_visit *visit = &world->visits.items[node->first_visit];
    local_move *second = &world->slides.items[world->slides.count++];
    second->zone = visit->zone;
    second->slack = item_make(&world->zones.items[visit->zone], visit->slot, node->mask,
                              node->position, &node->extent, &second->item);
    pass_on(world, plan, few);
    pass_on(world, second, few);
    return true;
}

/* Returns how many are left in the queue, given how many were. */
static uint32_t finish_slides(pcz_world *world, uint32_t first, uint32_t end, uint32_t kept,
                              bool few) {
    uint32_t *queue = &pool_next(&world->nodes);
    local_move *plans = world->slides.items;
    for (uint32_t i = first; i < end; i++) {
        local_move *plan = &plans[i];
        if (plan->zone != NONE && plan->visited == NONE && plan->item.slot != NONE) {
            pass_on(world, plan, few);
        } else if (plan->zone == NONE || !finish_with_visit(world, queue[i], plan, few)) {
            queue[kept++] = queue[i];
        }
    }
    return kept;
}

pcz_status update_slides(pcz_world *world) {
    pool_lists *lists = &world->nodes.lists;
    const uint32_t count = lists->queue.count - lists->served;
    /* Each in the queue needs a plan, which is not worth it for a few among many new nodes. */
    if (world->moves.count <= count / 8 || world->resuming) {
        return PCZ_OK;
    }
    if (!array_reserve(&world->allocator, &world->slides, (uint64_t)count + world->moves.count)) {
        return FAIL_MEMORY(&world->error);
    }
    world->slides.count = count;
    const bool few = count < 2 * LEAST_SHARE;
    uint32_t kept = 0;
    if (world->jobs.run && !few) {
        jobs_share(world, plan_share, count, count / LEAST_SHARE);
        kept = finish_slides(world, 0, count, 0, false);
    } else {
        for (uint32_t first = 0; first < count; first += CACHED_PLANS) {
            const uint32_t end = count - first < CACHED_PLANS ? count : first + CACHED_PLANS;
            plan_share(world, NULL, first, end);
            kept = finish_slides(world, first, end, kept, few);
        }
    }
    world->report.nodes_touched += count - kept;
    lists->queue.count -= count - kept;
    return PCZ_OK;
}
