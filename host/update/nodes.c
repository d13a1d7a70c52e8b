/* Tracking each queued node in full: its home, then its bounds there, then its slots. */
#include "index/batches.h"
#include "trace/locate.h"
#include "trace/warp.h"
#include "update/edits.h"
#include "update/tracking.h"
#include "update/update.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/rig.h"

/* A point's box in its tree looks this many steps ahead, so that it seldom has to move. */
#define POINT_LEAD 16

enum { TURNS_PER_NODE = 32 /* in a round, on average */ };

/* What a node's tracking comes to, worked out before anything is changed. */
typedef struct outcome {
    node_record next;     /* the node as it will be, but for its slots */
    bool changes_axes;    /* it went through a teleporter, or is not posed in its home's frame... */
    pcz_transform change; /* ...and this is the map from the frame that it is posed in */
} outcome;

/* A portal that sweeps over a node finds it by its item, or else in its home's point_tree. */
static bool needs_point_leaf(const node_record *node) {
    return !(node_flags(node) & PCZ_NODE_ANCHORED) &&
           !(node_is_indexed(node) && (node->head.state & NODE_COVERED));
}

static bool derive(pcz_world *world, const tracked *job, outcome *out) {
    const node_record *node = &world->nodes.items[job->index];
    const uint32_t home_frame = world->zones.items[job->home].frame;
    out->changes_axes = job->warp_count > 0 || job->frame != home_frame;
    out->change = frame_change(world, job->frame, home_frame);
    out->change = job->warp_count > 0 ? affine_compose(&out->change, &job->warped) : out->change;
    const pcz_transform identity = affine_identity();
    if (((needs_point_leaf(node) || (node_flags(node) & NODE_BY_VOLUME_FLAGS)) &&
         !rig_ensure(world, job->index)) ||
        (out->changes_axes && !affine_same_axes(&out->change, &identity) &&
         !turn_ensure(world, job->index))) {
        return false;
    }
    out->next = *node;
    out->next.home = job->home;
    out->next.position = frame_point(world, job->frame, home_frame, job->target);
    const bool left_frame = (node->head.state & PUBLISHED) && node_frame(world, node) != home_frame;
    if (node->turn != NONE && (out->changes_axes || left_frame)) {
        const pcz_transform pose = node_pose(world, node);
        node_take_shape(
            &out->next, affine_compose(&out->change, &pose), &turn_of(world, node)->bounds,
            node->rig == NONE ? vec_splat(0) : rig_of(world, job->index)->tracking_point);
    }
    out->next.head.state |= PUBLISHED;
    return true;
}

static bool enlist_rig(pcz_world *world, const tracked *job, const node_record *next) {
    const pcz_allocator *allocator = &world->allocator;
    const rig_record *rig = rig_of(world, job->index);
    const uint32_t ref = ref_make(REF_NODE, job->index);
    const uint32_t home_frame = node_frame(world, next);
    bool done = true;
    if (rig->carried != NONE) {
        ID_SET_EACH (&world->frames.items[rig->carried].outer_sides, outer) {
            done = done && id_set_add(allocator, &world->unresolved, outer);
        }
        done = done && frames_watch(world, job->frame, WORLD_FRAME, ref) &&
               (job->warp_count == 0 || batches_recall_moves(world) == PCZ_OK);
    }
    if ((node_flags(next) & PCZ_NODE_FOLLOWS_PARENT) && rig->parent != NONE) {
        done = done && id_set_add(allocator, &rig_of(world, rig->parent)->attached, ref);
    }
    if (job->beyond != NONE) {
        const uint32_t entry_frame =
            world->zones.items[warp_of_side(world, job->beyond)->zone].frame;
        done = done && id_set_add(allocator, &world->beyond_nodes, job->index) &&
               frames_watch(world, anchor_of(world, rig->parent).frame, entry_frame, ref);
    }
    if (node_flags(next) & NODE_BY_VOLUME_FLAGS) {
        done = done && box_tree_reserve(allocator, &world->volume_visitors, 1) &&
               frames_watch(world, home_frame, WORLD_FRAME, ref);
    }
    const uint32_t pose_frame = job->warp_count > 0 && job->beyond == NONE && rig->parent != NONE
                                    ? anchor_of(world, rig->parent).frame
                                    : job->frame;
    return done &&
           (rig->parent == NONE
                ? array_reserve(allocator, &world->rebased, 1) &&
                      (rig->carried == NONE || frames_watch(world, home_frame, WORLD_FRAME, ref))
                : frames_watch(world, pose_frame, home_frame, ref)) &&
           (!needs_point_leaf(next) ||
            box_tree_reserve(allocator, &world->zones.items[next->home].point_tree, 1));
}

/* Enters the node in the sets of those who must hear of things. A spare entry does no harm, so this
 * needs no undoing if a later step fails. */
static bool enlist(pcz_world *world, const tracked *job, const node_record *next) {
    bool done =
        !(next->head.state & NODE_GLOBAL) || id_set_reserve(&world->allocator, &world->globals, 1);
    for (uint32_t i = 1; done && i < world->touched.count; i++) {
        done = frames_watch(world, node_frame(world, next),
                            world->zones.items[world->touched.items[i]].frame,
                            ref_make(REF_NODE, job->index));
    }
    return done && (next->rig == NONE || enlist_rig(world, job, next)) &&
           (world->warp_count == 0 || teleporters_note_overlaps(world, job, next));
}

/* `next` is null for a node that is going. */
static void move_point_leaf(pcz_world *world, uint32_t index, const node_record *next) {
    const node_record *node = &world->nodes.items[index];
    rig_record *rig = rig_of(world, index);
    const bool wanted = next && needs_point_leaf(next);
    double lead = 0;
    if (rig->point_leaf != NONE) {
        box_tree *tree = &world->zones.items[node->home].point_tree;
        if (wanted && next->home == node->home) {
            if (box_holds(&box_tree_leaf(tree, rig->point_leaf)->box, next->position)) {
                return;
            }
            lead = node->head.state & NODE_JUMPED
                       ? 0
                       : POINT_LEAD * vec_magnitude(vec_sub(next->position, node->position));
        }
        box_tree_remove(tree, rig->point_leaf);
        rig->point_leaf = NONE;
    }
    if (wanted) {
        const pcz_box box = box_around(next->position, vec_splat(lead));
        rig->point_leaf = box_tree_insert(&world->zones.items[next->home].point_tree, &box, index);
    }
}

/* A root rides with its home, so its numbers change frame with it. Its dependants hear of that in
 * the next round, once all of this round's moves have been swept. */
static void rebase(pcz_world *world, const tracked *job, const outcome *result) {
    const node_record *node = &world->nodes.items[job->index];
    if (node->turn != NONE) {
        turn_record *turn = turn_of(world, node);
        turn->rotation = quat_multiply(quat_of_rigid(&result->change), turn->rotation);
    }
    if (node->rig != NONE) {
        rig_record *rig = rig_of(world, job->index);
        rig->position = affine_point(&result->change, rig->position);
        rig->base = node_frame(world, &result->next);
        rig->state |= RIG_STALE | RIG_TURNED;
        if (job->warp_count == 0) {
            array_put(&world->rebased, job->index);
        }
        evict_supports(world, job->index);
    }
}

static void publish_rig(pcz_world *world, const tracked *job, const node_record *next) {
    const node_record *node = &world->nodes.items[job->index];
    rig_record *rig = rig_of(world, job->index);
    move_point_leaf(world, job->index, next);
    volume_visitor_move(world, job->index, next);
    if (job->beyond == NONE && world->beyond_nodes.count > 0) {
        id_set_remove(&world->beyond_nodes, job->index);
    }
    const bool rehomed = next->home != node->home || !(node->head.state & PUBLISHED);
    ID_SET_EACH (&rig->attached, ref) {
        const bool follows = ref_kind(ref) == REF_NODE ||
                             (ref_kind(ref) == REF_SIDE &&
                              (world->sides.items[ref_index(ref)].head.state & SIDE_FOLLOWS));
        if (ref_kind(ref) == REF_LIGHT || (rehomed && follows)) {
            ref_queue(world, ref);
        }
    }
    if (job->warp_count > 0) {
        teleporter_finish(world, job);
    }
    rig->state &= ~(uint32_t)RIG_DRAGGED;
}

static bool publish(pcz_world *world, const tracked *job) {
    outcome result;
    const node_record *next = &result.next;
    if (!derive(world, job, &result) || !visits_find(world, next) || !enlist(world, job, next) ||
        !slots_reserve(world, job->index)) {
        return false;
    }
    node_record *node = &world->nodes.items[job->index];
    if (result.changes_axes && node_parent(world, node) == NONE) {
        rebase(world, job, &result);
    }
    if (node->rig != NONE) {
        publish_rig(world, job, next);
    }
    if (next->head.state & NODE_GLOBAL) {
        id_set_add(&world->allocator, &world->globals, job->index);
    } else if (next->head.state & NODE_RESTATED) {
        id_set_remove(&world->globals, job->index);
    }
    slots_move(world, job->index);
    for (uint32_t i = 0; (next->head.state & NODE_RESTATED) && i < world->touched.count; i++) {
        world->zones.items[world->touched.items[i]].versions.nodes++;
    }
    node->head = next->head;
    node->position = next->position;
    node->extent = next->extent;
    return true;
}

static bool depart(pcz_world *world, uint32_t index) {
    world->touched.count = 0;
    if (!slots_reserve(world, index)) {
        return false;
    }
    if (world->nodes.items[index].rig != NONE) {
        move_point_leaf(world, index, NULL);
        volume_visitor_move(world, index, NULL);
        id_set_remove(&world->beyond_nodes, index);
    }
    id_set_remove(&world->globals, index);
    slots_move(world, index);
    return true;
}

/* A teleporter can make a pose stale after the pass that poses. A node that is queued again after
 * a local move must not be in its zone's batch twice, and moving a frame may queue any. */
static bool bring_pose_up_to_date(pcz_world *world, uint32_t index) {
    node_record *node = &world->nodes.items[index];
    if (node->edit != NONE) {
        take_edit(world, node);
    }
    const rig_record *rig = node->rig == NONE ? NULL : rig_of(world, index);
    /* A queued node is not told if a frame moves a second time. Nor is it told of changes to a
     * teleporter until it has once been tracked beyond that. */
    const bool stale = rig && ((rig->state & RIG_STALE) || rig->beyond != NONE ||
                               (rig->carried != NONE && world->moved_again_in == world->pass));
    if (rig && (rig->moved_in == world->pass || (stale && rig->carried != NONE)) &&
        batches_recall_moves(world) != PCZ_OK) {
        return false;
    }
    if (stale) {
        pose_rig(world, index);
    }
    return true;
}

static bool cross_and_publish(pcz_world *world, uint32_t index) {
    const uint32_t event_count = world->events.count;
    tracked job;
    for (;;) {
        if (!bring_pose_up_to_date(world, index)) {
            return false;
        }
        homing_aim(world, index, &job);
        if (!homing_find(world, &job)) {
            return false;
        }
        if (job.beyond == NONE || teleporter_joins(world, &job)) {
            return publish(world, &job);
        }
        /* It has gone round the rim, so it snaps back to where its parent would have it. */
        world->events.count = event_count;
        world->nodes.items[index].head.state |= NODE_JUMPED;
        rig_of(world, index)->state |= RIG_STALE | RIG_TURNED;
    }
}

static bool track(pcz_world *world, uint32_t index) {
    node_record *node = &world->nodes.items[index];
    const uint32_t event_count = world->events.count;
    const uint32_t warp_count = world->event_warps.count;
    if (!(node->head.state & ALIVE ? move_locally(world, index) || cross_and_publish(world, index)
                                   : depart(world, index))) {
        world->events.count = event_count;
        world->event_warps.count = warp_count;
        return false;
    }
    state_clear(&node->head, DIRTY | NODE_PENDING);
    node->edit = NONE;
    world->report.nodes_touched++;
    return true;
}

/* Tracks waiting ancestors first, since a child may be found from its parent. */
static bool track_with_ancestors(pcz_world *world, uint32_t index) {
    id_array *chain = &world->stack;
    chain->count = 0;
    const node_record *node = &world->nodes.items[index];
    for (uint32_t at = node->head.state & ALIVE ? node_parent(world, node) : NONE;
         at != NONE && (world->nodes.items[at].head.state & DIRTY);
         at = rig_of(world, at)->parent) {
        if (!array_push(&world->allocator, chain, at)) {
            return false;
        }
    }
    while (chain->count > 0) {
        if (!track(world, chain->items[--chain->count])) {
            return false;
        }
    }
    return track(world, index);
}

static bool has_outer_portals(const pcz_world *world, uint32_t index) {
    return world->nodes.items[index].rig != NONE && rig_of(world, index)->carried != NONE &&
           world->frames.items[rig_of(world, index)->carried].outer_sides.count > 0;
}

pcz_status update_carriers(pcz_world *world) {
    pool_lists *lists = &world->nodes.lists;
    pool_lists_compact(lists);
    for (uint32_t i = 0; world->frames.count > 1 && i < lists->queue.count; i++) {
        const uint32_t index = lists->queue.items[i];
        if ((world->nodes.items[index].head.state & DIRTY) && has_outer_portals(world, index) &&
            !track_with_ancestors(world, index)) {
            return FAIL_MEMORY(&world->error);
        }
    }
    return PCZ_OK;
}

/* Most of a level: a new node that was given its home, and reaches no portal. */
static inline bool simply_arrives(const pcz_world *world, const node_record *node) {
    const unsigned telling = NODE_STATE_BITS | NODE_BY_VOLUME_FLAGS << NODE_FLAGS_SHIFT;
    if ((node->head.state & telling) != (ALIVE | NODE_BOUNDED | NODE_COVERED | DIRTY | LISTED) ||
        (node->rig & node->edit) != NONE || !zone_is_alive(world, node->home)) {
        return false;
    }
    const zone_record *home = &world->zones.items[node->home];
    const pcz_box box = node_box(node);
    return home->frame == WORLD_FRAME && gates_miss_box(world, home, &box);
}

__attribute__((always_inline)) static inline void prefetch_ahead(const pcz_world *world) {
    const pool_lists *lists = &world->nodes.lists;
    if (lists->served + 8 < lists->queue.count) {
        const uint32_t *coming = &lists->queue.items[lists->served];
        const node_record *soon = &world->nodes.items[coming[4]];
        node_prefetch(&world->nodes.items[coming[8]]);
        if (soon->head.state & PUBLISHED) {
            const zone_record *home = &world->zones.items[soon->home];
            __builtin_prefetch(&home->slots.items[soon->slot]);
            for (uint32_t i = 0; i < home->gates.count && i < 4; i++) {
                __builtin_prefetch(&world->gates.items[home->gates.items[i].gate]);
                __builtin_prefetch(&world->gates.items[home->gates.items[i].gate].target);
            }
        }
    }
}

/* Until the next round poses a root that has changed frame, carriers can chase each other in a
 * circle. So when nodes have had too many turns, the rest wait for that round. */
pcz_status update_nodes(pcz_world *world) {
    const uint64_t most_turns = (uint64_t)TURNS_PER_NODE * world->nodes.count;
    for (uint64_t turn = 0; pool_has_work(&world->nodes); turn++) {
        const uint32_t index = pool_next(&world->nodes);
        if (turn > most_turns) {
            return PCZ_OK;
        }
        if (simply_arrives(world, &world->nodes.items[index]) && slots_take_first(world, index)) {
            world->nodes.items[index].head.state |= PUBLISHED;
            world->report.nodes_touched++;
        } else if (world->nodes.items[index].head.state & DIRTY) {
            prefetch_ahead(world);
            if (!track_with_ancestors(world, index)) {
                return FAIL_MEMORY(&world->error);
            }
        }
        pool_served(&world->nodes);
    }
    world->edits.count = 0;
    return PCZ_OK;
}
