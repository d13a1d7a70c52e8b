/* The short cut for a move that nothing depends on: the node stays in its zone or goes through one
 * door, and visits one other zone at most. That is nearly every move.
 *
 * Planning such a move writes only to its own node, so the caller's jobs can share that. */
#include "index/batches.h"
#include "index/items.h"
#include "update/edits.h"
#include "update/tracking.h"
#include "update/update.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/jobs.h"

enum { PREFETCH_DISTANCE = 12, LEAST_SHARE = 512, CACHED_PLANS = 256 };

/* Whether nothing but its zone's index needs to hear of the move. */
static inline bool rig_moves_alone(const pcz_world *world, const node_record *node,
                                   const zone_record *home, pcz_vec3 to) {
    const rig_record *rig = &world->rigs.items[node->rig];
    if ((rig->state & RIG_STALE) || rig->frame != home->frame ||
        (rig->carried & rig->beyond) != NONE || rig->moved_in == world->pass ||
        (rig->point_leaf != NONE &&
         !box_holds(&box_tree_leaf(&home->point_tree, rig->point_leaf)->box, to))) {
        return false;
    }
    if (rig->parent == NONE) {
        return true;
    }
    const node_record *parent = &world->nodes.items[rig->parent];
    if (parent->home == node->home) {
        return (rig->state & RIG_TETHERED) || !node_can_tether(world, parent);
    }
    return !(node_flags(node) & PCZ_NODE_FOLLOWS_PARENT) && !(rig->state & RIG_TETHERED) &&
           (home->volume || !node_can_tether(world, parent));
}

static inline void arrive(const pcz_world *world, node_record *node, pcz_vec3 to) {
    node->position = to;
    node->edit = NONE;
    state_clear(&node->head, DIRTY | LISTED);
    if (node->rig != NONE) {
        world->rigs.items[node->rig].moved_in = world->pass;
        world->rigs.items[node->rig].state &= ~(uint32_t)RIG_DRAGGED;
    }
}

/* What slots_move will write. The zone may be NONE, and a slot of NONE means its next free one. */
__attribute__((always_inline)) static inline void prefetch_slot(const pcz_world *world,
                                                                uint32_t index, uint32_t slot) {
    if (index != NONE) {
        const zone_record *zone = &world->zones.items[index];
        __builtin_prefetch(&zone->mark);
        __builtin_prefetch(&zone->versions);
        const uint32_t spare =
            zone->first_free_slot == NONE ? zone->slots.count : zone->first_free_slot;
        prefetch_element(zone->slots.items, slot == NONE ? spare : slot, sizeof(zone_slot));
    }
}

/* For a node that is near a gate, or near the edge of a volume. */
__attribute__((noinline)) static move_plan plan_with_care(const pcz_world *world, node_record *node,
                                                          bool is_clear, bool is_safe,
                                                          local_move *move) {
    move_outcome end;
    if (!move_foresee(world, node, is_clear, is_safe, &end)) {
        return PLAN_NOT_LOCAL;
    }
    const zone_visit visit = node->first_visit == NONE ? (zone_visit){NONE, NONE, NONE}
                                                       : world->visits.items[node->first_visit];
    if (end.door != NONE || visit.zone != end.visited || visit.next != NONE) {
        move->zone = end.home;
        move->visited = end.visited;
        move->door = end.door;
        prefetch_slot(world, node->home, node->slot);
        prefetch_slot(world, visit.zone, visit.slot);
        prefetch_slot(world, end.home == visit.zone || end.door == NONE ? end.visited : end.home,
                      NONE);
        return PLAN_NEW_SLOTS;
    }
    arrive(world, node, node_target(world, node));
    return !node_is_indexed(node) ? PLAN_NO_ITEM
           : visit.zone == NONE   ? PLAN_ONE_ITEM
                                  : PLAN_TWO_ITEMS;
}

/* Also moves the node, if it keeps its slots. */
__attribute__((always_inline)) static inline move_plan
plan_move(const pcz_world *world, node_record *node, local_move *move) {
    const unsigned telling = ALIVE | PUBLISHED | DIRTY | NODE_PENDING | NODE_GLOBAL |
                             NODE_BY_VOLUME_FLAGS << NODE_FLAGS_SHIFT;
    if (node->edit != NONE) {
        take_edit(world, node);
    }
    if ((node->head.state & telling) != (ALIVE | PUBLISHED | DIRTY)) {
        return PLAN_NOT_LOCAL;
    }
    const zone_record *home = &world->zones.items[node->home];
    const pcz_vec3 to = node_target(world, node);
    if (node->rig != NONE && !rig_moves_alone(world, node, home, to)) {
        return PLAN_NOT_LOCAL;
    }
    const item_box box = item_box_at(home, to, &node->extent);
    item_set(&move->item, node->slot, node->mask, &box);
    move->zone = node->home;
    move->slack = box.slack;
    const float4 start = zone_floats(home, node->position);
    const float4 low = float4_min(box.low, box.at); /* its bounds may not hold its tracking point */
    const float4 high = float4_max(box.high, box.at);
    const bool is_clear = node->first_visit == NONE &&
                          float4_least(float4_min(float4_min(low, start) - home->clear_min,
                                                  home->clear_max - float4_max(high, start))) > 0;
    const bool is_safe =
        world->volumes.leaf_count == 0 ||
        float4_least(float4_min(box.at - home->safe_min, home->safe_max - box.at)) > 0;
    if (!is_clear || !is_safe) {
        return plan_with_care(world, node, is_clear, is_safe, move);
    }
    arrive(world, node, to);
    return node_is_indexed(node) ? PLAN_ONE_ITEM : PLAN_NO_ITEM;
}

/* When few nodes move, a zone's batch costs more to keep than its moves do to send. */
static inline void pass_on(pcz_world *world, const local_move *move) {
    zone_record *zone = &world->zones.items[move->zone];
    const zone_index *listener = zone->index;
    zone_note_slack(zone, move->slack);
    if (!world->has_few_movers || !listener->state ||
        !(listener->type->table.flags & PCZ_TYPE_CHEAP_MOVES)) {
        batch_note_move(world, move);
        return;
    }
    const pcz_status status = batch_send_one(zone, &move->item);
    if (status != PCZ_OK) {
        items_give_up(world, zone, status);
    }
}

static bool change_slots(pcz_world *world, uint32_t index, const local_move *move) {
    node_record *node = &world->nodes.items[index];
    world->touched.count = 0;
    if (!array_reserve(&world->allocator, &world->touched, 2)) {
        return false;
    }
    array_put(&world->touched, move->zone);
    if (move->visited != NONE) {
        array_put(&world->touched, move->visited);
    }
    const uint32_t event_count = world->events.count;
    if ((move->door != NONE &&
         !event_raise(world, PCZ_EVENT_CROSSED, index, node->home, move->zone, move->door)) ||
        !slots_reserve(world, index)) {
        world->events.count = event_count;
        return false;
    }
    slots_move(world, index);
    arrive(world, node, node_target(world, node));
    return true;
}

static void pass_on_visit(pcz_world *world, const node_record *node) {
    const zone_visit *visit = &world->visits.items[node->first_visit];
    local_move *second = &world->local_moves.items[world->local_moves.count++];
    second->zone = visit->zone;
    second->slack = item_make(&world->zones.items[visit->zone], visit->slot, node->mask,
                              node->position, &node->extent, &second->item);
    pass_on(world, second);
}

/* False if the move is not local, or memory ran out, which the full tracking then reports. */
__attribute__((noinline)) static bool finish_move(pcz_world *world, uint32_t index,
                                                  local_move *move) {
    if (move->plan == PLAN_NOT_LOCAL || move->plan == PLAN_NEW_SLOTS) {
        return move->plan == PLAN_NEW_SLOTS && change_slots(world, index, move);
    }
    if (move->plan != PLAN_NO_ITEM) {
        pass_on(world, move);
    }
    if (move->plan == PLAN_TWO_ITEMS) {
        pass_on_visit(world, &world->nodes.items[index]);
    }
    return true;
}

bool move_locally(pcz_world *world, uint32_t index) {
    if (world->forbids_local_moves || !batches_reserve_moves(world, 2)) {
        return false;
    }
    local_move *move = &world->local_moves.items[world->local_moves.count];
    move->plan = plan_move(world, &world->nodes.items[index], move);
    world->local_moves.count += move->plan != PLAN_NOT_LOCAL;
    const bool is_done = finish_move(world, index, move);
    world->nodes.items[index].head.state |=
        LISTED; /* it is out of turn, so it is still in the queue */
    return is_done;
}

/* Nodes that move are scattered in memory, so each is asked for well before its turn, and its home
 * once the node is there to name it. */
__attribute__((always_inline)) static inline void prefetch_ahead(const pcz_world *world,
                                                                 const uint32_t *queue) {
    node_prefetch(&world->nodes.items[queue[PREFETCH_DISTANCE]]);
    const node_record *soon = &world->nodes.items[queue[PREFETCH_DISTANCE / 2]];
    const zone_record *home = &world->zones.items[soon->home == NONE ? DEFAULT_ZONE : soon->home];
    if (soon->turn != NONE) {
        __builtin_prefetch(&turn_of(world, soon)->rotation);
        __builtin_prefetch(&turn_of(world, soon)->bounds.max[2]);
    }
    __builtin_prefetch(home);
    __builtin_prefetch(&home->safe_min);
    __builtin_prefetch(&home->gates);
    if (world->visits.count > 0) {
        prefetch_element(world->visits.items, soon->first_visit == NONE ? 0 : soon->first_visit,
                         sizeof(zone_visit));
    }
    const node_record *next = &world->nodes.items[queue[PREFETCH_DISTANCE / 4]];
    gates_prefetch(&world->zones.items[next->home == NONE ? DEFAULT_ZONE : next->home].gates);
}

static inline bool parent_is_waiting(const pcz_world *world, const rig_record *rig) {
    return rig->parent != NONE && (world->nodes.items[rig->parent].head.state & DIRTY);
}

/* A child's home can depend on its parent's, so those two are left to be taken in order. */
static inline bool must_wait(const pcz_world *world, const node_record *node) {
    const rig_record *rig = node->rig == NONE ? NULL : &world->rigs.items[node->rig];
    return rig && (rig->first_child != NONE || parent_is_waiting(world, rig));
}

static void plan_share(pcz_world *world, update_worker *worker, uint32_t first, uint32_t end) {
    (void)worker;
    const uint32_t *queue = &pool_next(&world->nodes);
    local_move *moves = world->local_moves.items + world->first_plan;
    for (uint32_t i = first; i < end; i++) {
        if (i + PREFETCH_DISTANCE < end) {
            prefetch_ahead(world, &queue[i]);
        }
        node_record *node = &world->nodes.items[queue[i]];
        moves[i].plan = must_wait(world, node) ? PLAN_IN_ORDER : plan_move(world, node, &moves[i]);
    }
}

/* Returns how many are left in the queue, given how many were. */
static uint32_t finish_share(pcz_world *world, uint32_t first, uint32_t end, uint32_t kept) {
    uint32_t *queue = &pool_next(&world->nodes);
    local_move *moves = world->local_moves.items + world->first_plan;
    for (uint32_t i = first; i < end; i++) {
        if (moves[i].plan == PLAN_IN_ORDER) {
            moves[i].plan = parent_is_waiting(world, rig_of(world, queue[i]))
                                ? PLAN_NOT_LOCAL
                                : plan_move(world, &world->nodes.items[queue[i]], &moves[i]);
        }
        if (moves[i].plan == PLAN_ONE_ITEM) {
            pass_on(world, &moves[i]);
        } else if (!finish_move(world, queue[i], &moves[i])) {
            queue[kept++] = queue[i];
        }
    }
    return kept;
}

pcz_status update_local_moves(pcz_world *world) {
    pool_lists *lists = &world->nodes.lists;
    const uint32_t count = lists->queue.count - lists->served;
    world->has_few_movers = count < 2 * LEAST_SHARE;
    /* Each in the queue needs a plan, which is not worth it for a few among many new nodes. */
    if (count == 0 || world->forbids_local_moves ||
        (world->edits.count <= count / 8 &&
         !(world->nodes.items[lists->queue.items[lists->served + count / 2]].head.state &
           PUBLISHED))) {
        return PCZ_OK;
    }
    if (!batches_reserve_moves(world, 2 * (uint64_t)count)) {
        return FAIL_MEMORY(&world->error);
    }
    world->first_plan = world->local_moves.count;
    world->local_moves.count += count;
    uint32_t kept = 0;
    if (world->jobs.run && !world->has_few_movers) {
        jobs_share(world, plan_share, count, count / LEAST_SHARE);
        kept = finish_share(world, 0, count, 0);
    } else {
        for (uint32_t first = 0; first < count; first += CACHED_PLANS) {
            const uint32_t end = count - first < CACHED_PLANS ? count : first + CACHED_PLANS;
            plan_share(world, NULL, first, end);
            kept = finish_share(world, first, end, kept);
        }
    }
    world->report.nodes_touched += count - kept;
    lists->queue.count -= count - kept;
    return PCZ_OK;
}
