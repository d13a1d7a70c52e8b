/* Tracking each queued node: its home, then its bounds there, then its slots. */
#include "trace/locate.h"
#include "update/tracking.h"
#include "update/update.h"
#include "world/edit.h"
#include "world/frame.h"
#include "world/gates.h"

/* A marker's box looks this many steps ahead, so that it seldom has to move. */
#define MARKER_LEAD 4

tracked tracking_aim(const pcz_world *world, uint32_t index) {
    const node_record *node = &world->nodes.items[index];
    tracked job = {.index = index,
                   .space = WORLD_FRAME,
                   .target = node->position,
                   .knee = bounds_knee(&node->extent)};
    if (node_is_rigged(node)) {
        const rig_record *rig = rig_of(world, index);
        job.space = rig->space;
        job.target = affine_point(&rig->pose, rig->tracking_point);
        job.knee = vec_is_zero(rig->tracking_point)
                       ? affine_vector(&rig->pose, bounds_knee(&rig->bounds))
                       : vec_splat(0);
    } else if (node->head.state & PUBLISHED) {
        job.space = node_frame(world, node);
        if (node->head.state & NODE_MOVED) {
            job.target =
                frame_point(world, WORLD_FRAME, job.space, world->moves.items[node->extra]);
        }
    }
    return job;
}

/* A plain node has its home frame's axes, so it needs a rig to keep its own in another frame. */
static bool keep_axes(pcz_world *world, const tracked *job, uint32_t home_frame) {
    if (node_is_rigged(&world->nodes.items[job->index]) || home_frame == job->space ||
        affine_same_axes(frame_world(world, home_frame), frame_world(world, job->space))) {
        return true;
    }
    if (!rig_ensure(world, job->index)) {
        return false;
    }
    rig_record *rig = rig_of(world, job->index);
    rig->position = job->target;
    rig->pose = affine_shift(job->target);
    rig->state = 0;
    return true;
}

/* The node as it will be, but for its slots. */
static node_record derive(const pcz_world *world, const tracked *job, uint32_t home_frame) {
    node_record next = world->nodes.items[job->index];
    next.home = job->home;
    next.position = frame_point(world, job->space, home_frame, job->target);
    state_clear(&next.head, NODE_PENDING);
    next.head.state |= PUBLISHED;
    if (!node_is_rigged(&next)) {
        return next;
    }
    const rig_record *rig = rig_of(world, job->index);
    const pcz_box bounds = box_of_floats(&rig->bounds);
    next.mask = rig->mask;
    next.extent = (pcz_index_box){0};
    state_clear(&next.head, NODE_BOUNDED | NODE_GLOBAL);
    if (!box_is_empty(&bounds)) {
        pcz_transform axes = anchor_in(world, &(anchor){rig->space, rig->pose}, home_frame);
        axes.origin = affine_vector(&axes, vec_scale(rig->tracking_point, -1));
        const pcz_box extent = affine_box(&axes, &bounds);
        next.extent = box_to_floats(&extent);
        next.head.state |= NODE_BOUNDED;
        next.head.state |= box_is_unbounded(&bounds) || box_is_unbounded(&extent) ? NODE_GLOBAL : 0;
    }
    return next;
}

static bool needs_marker(const node_record *node) {
    const pcz_box extent = box_of_floats(&node->extent);
    return !(node_flags(node) & PCZ_NODE_ANCHORED) &&
           !(node_is_indexed(node) && box_holds(&extent, vec_splat(0)));
}

static bool must_rebase(const rig_record *rig, uint32_t home_frame) {
    return rig->parent == NONE && rig->base != home_frame;
}

/* Enters the node in the sets of those who must hear of things. A spare entry does no harm, so this
 * needs no undoing if a later step fails. */
static bool enlist(pcz_world *world, uint32_t index, const node_record *next) {
    const pcz_allocator *allocator = &world->allocator;
    const uint32_t ref = ref_make(REF_NODE, index);
    const uint32_t home_frame = node_frame(world, next);
    bool done = !(node_flags(next) & NODE_BY_VOLUME_FLAGS) ||
                (box_tree_reserve(allocator, &world->volume_visitors, 1) &&
                 frames_watch(world, home_frame, WORLD_FRAME, ref));
    for (uint32_t i = 1; done && i < world->touched.count; i++) {
        done =
            frames_watch(world, home_frame, world->zones.items[world->touched.items[i]].frame, ref);
    }
    if (!done || !node_is_rigged(next)) {
        return done;
    }
    const rig_record *rig = rig_of(world, index);
    if (rig->frame != NONE) {
        ID_SET_EACH (&world->frames.items[rig->frame].outer_sides, outer) {
            done = done && id_set_add(allocator, &world->unresolved, outer);
        }
        done = done && frames_watch(world, rig->space, WORLD_FRAME, ref);
    }
    if ((node_flags(next) & PCZ_NODE_FOLLOWS_PARENT) && rig->parent != NONE) {
        done = done && id_set_add(allocator, &rig_of(world, rig->parent)->attached, ref);
    }
    return done &&
           (must_rebase(rig, home_frame) ? array_reserve(allocator, &world->rebased, 1)
                                         : frames_watch(world, rig->space, home_frame, ref)) &&
           (!(next->head.state & NODE_GLOBAL) || id_set_reserve(allocator, &world->globals, 1)) &&
           (!needs_marker(next) ||
            box_tree_reserve(allocator, &world->zones.items[next->home].point_tree, 1));
}

/* `next` is null for a node that is going. */
static void move_marker(pcz_world *world, uint32_t index, const node_record *next) {
    const node_record *node = &world->nodes.items[index];
    rig_record *rig = rig_of(world, index);
    const bool wanted = next && needs_marker(next);
    double lead = 0;
    if (rig->point_leaf != NONE) {
        box_tree *point_tree = &world->zones.items[node->home].point_tree;
        if (wanted && next->home == node->home) {
            if (box_holds(&point_tree->nodes.items[rig->point_leaf].box, next->position)) {
                return;
            }
            lead = node->head.state & NODE_JUMPED
                       ? 0
                       : MARKER_LEAD * vec_magnitude(vec_sub(next->position, node->position));
        }
        box_tree_remove(point_tree, rig->point_leaf);
        rig->point_leaf = NONE;
    }
    if (wanted) {
        const pcz_box box = box_around(next->position, vec_splat(lead));
        rig->point_leaf = box_tree_insert(&world->zones.items[next->home].point_tree, &box, index);
    }
}

/* A root rides with its home, so its numbers change frame with it. The next round passes that on.
 */
static void rebase(pcz_world *world, uint32_t index, uint32_t home_frame) {
    rig_record *rig = rig_of(world, index);
    const pcz_transform change = frame_change(world, rig->base, home_frame);
    rig->position = affine_point(&change, rig->position);
    rig->rotation = quat_multiply(quat_of_rigid(&change), rig->rotation);
    rig->base = home_frame;
    rig->state |= RIG_STALE;
    array_put(&world->rebased, index);
    evict_supports(world, index);
}

static void commit_rig(pcz_world *world, uint32_t index, const node_record *next) {
    const node_record *node = &world->nodes.items[index];
    rig_record *rig = rig_of(world, index);
    move_marker(world, index, next);
    rig->given_zone = NONE;
    rig->state &= ~(uint32_t)(RIG_DRAGGED | RIG_WARPED);
    if (must_rebase(rig, node_frame(world, next))) {
        rebase(world, index, node_frame(world, next));
    }
    if (next->head.state & NODE_GLOBAL) {
        id_set_add(&world->allocator, &world->globals, index);
    } else if (node->head.state & NODE_GLOBAL) {
        id_set_remove(&world->globals, index);
    }
    volume_visitor_move(world, index, next);
    if (rig->light_count > 0) {
        refs_queue(world, &rig->attached, REF_LIGHT);
    }
    if (next->home != node->home) {
        refs_queue(world, &rig->attached, REF_NODE);
    }
}

static bool settle(pcz_world *world, const tracked *job) {
    const uint32_t home_frame = world->zones.items[job->home].frame;
    if (!keep_axes(world, job, home_frame)) {
        return false;
    }
    const node_record next = derive(world, job, home_frame);
    if (!visits_find(world, &next) || !enlist(world, job->index, &next) ||
        !slots_reserve(world, job->index)) {
        return false;
    }
    if (node_is_rigged(&next)) {
        commit_rig(world, job->index, &next);
    }
    slots_move(world, job->index);
    node_record *node = &world->nodes.items[job->index];
    for (uint32_t i = 0; node->mask != next.mask && i < world->touched.count; i++) {
        world->zones.items[world->touched.items[i]].versions.nodes++;
    }
    node->head = next.head;
    node->mask = next.mask;
    node->position = next.position;
    node->extent = next.extent;
    return true;
}

static bool depart(pcz_world *world, uint32_t index) {
    world->touched.count = 0;
    if (!slots_reserve(world, index)) {
        return false;
    }
    if (node_is_rigged(&world->nodes.items[index])) {
        move_marker(world, index, NULL);
        id_set_remove(&world->globals, index);
        volume_visitor_move(world, index, NULL);
    }
    slots_move(world, index);
    return true;
}

/* Most of a level: a new, plain node that was given its home, and reaches no portal. */
static inline bool simply_arrives(const pcz_world *world, const node_record *node) {
    if ((node->head.state & NODE_STATE_BITS) != (ALIVE | NODE_BOUNDED | DIRTY | LISTED) ||
        !zone_is_alive(world, node->home)) {
        return false;
    }
    const zone_record *home = &world->zones.items[node->home];
    const pcz_box box = node_box(node);
    return home->frame == WORLD_FRAME && gates_miss_box(world, home, &box);
}

static bool track(pcz_world *world, uint32_t index) {
    const uint32_t event_count = world->events.count;
    bool done;
    if (world->nodes.items[index].head.state & ALIVE) {
        tracked job = tracking_aim(world, index);
        done = homing_find(world, &job) && settle(world, &job);
    } else {
        done = depart(world, index);
    }
    if (done) {
        state_clear(&world->nodes.items[index].head, DIRTY);
        world->report.nodes_touched++;
    } else {
        world->events.count = event_count;
    }
    return done;
}

/* Tracks waiting ancestors first, since a child may be found from its parent. */
static bool track_with_ancestors(pcz_world *world, uint32_t index) {
    id_array *chain = &world->stack;
    chain->count = 0;
    const node_record *node = &world->nodes.items[index];
    if (node_is_rigged(node) && (node->head.state & ALIVE)) {
        for (uint32_t at = rig_of(world, index)->parent;
             at != NONE && (world->nodes.items[at].head.state & DIRTY);
             at = rig_of(world, at)->parent) {
            if (!array_push(&world->allocator, chain, at)) {
                return false;
            }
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
    return node_is_rigged(&world->nodes.items[index]) && rig_of(world, index)->frame != NONE &&
           world->frames.items[rig_of(world, index)->frame].outer_sides.count > 0;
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

__attribute__((always_inline)) static inline void prefetch_ahead(const pcz_world *world) {
    const pool_lists *lists = &world->nodes.lists;
    if (lists->served + 4 < lists->queue.count) {
        const uint32_t *coming = &lists->queue.items[lists->served];
        const node_record *soon = &world->nodes.items[coming[2]];
        node_prefetch(&world->nodes.items[coming[4]]);
        if (soon->slot != NONE) {
            const zone_record *home = &world->zones.items[soon->home];
            __builtin_prefetch(&home->slots.items[soon->slot]);
            __builtin_prefetch(home->gates.items);
        }
    }
}

pcz_status update_nodes(pcz_world *world) {
    for (; pool_has_work(&world->nodes); pool_served(&world->nodes)) {
        const uint32_t index = pool_next(&world->nodes);
        if (simply_arrives(world, &world->nodes.items[index]) && slots_take_first(world, index)) {
            world->nodes.items[index].head.state |= PUBLISHED;
            world->report.nodes_touched++;
            continue;
        }
        prefetch_ahead(world);
        if ((world->nodes.items[index].head.state & DIRTY) && !track_with_ancestors(world, index)) {
            return FAIL_MEMORY(&world->error);
        }
    }
    world->moves.count = 0;
    return PCZ_OK;
}
