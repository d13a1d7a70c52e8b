/* Posing the movers that others move, or that move others, from the top down. That leaves where
 * each is going (node_target) and its extent there. A mover that stands alone needs no order, so it
 * takes its edit in the next pass, which has it in the cache anyway. */
#include "trace/warp.h"
#include "update/edits.h"
#include "update/tracking.h"
#include "update/update.h"
#include "world/frame.h"
#include "world/rig.h"

enum { PREFETCH_DISTANCE = 16 };

/* Turning a carrier disturbs its residual by rounding, which must not count as a new scale. */
static bool same_residual(const pcz_transform *a, const pcz_transform *b) {
    return vec_distance(a->x, b->x) <= 1e-12 * vec_length(a->x) &&
           vec_distance(a->y, b->y) <= 1e-12 * vec_length(a->y) &&
           vec_distance(a->z, b->z) <= 1e-12 * vec_length(a->z);
}

/* Queues all that is in a node's coordinates. `how` is RIG_TURNED or zero. */
static inline void drag_dependants(pcz_world *world, const rig_record *rig, uint32_t how,
                                   bool jumped) {
    for (uint32_t child = rig->first_child; child != NONE; child = rig_of(world, child)->next) {
        rig_touch(world, child, RIG_DRAGGED | how);
        world->nodes.items[child].head.state |= jumped ? NODE_JUMPED : 0;
    }
    ID_SET_EACH (&rig->attached, ref) {
        ref_queue(world, ref);
        if ((jumped || (rig->state & RIG_WARPED)) && ref_kind(ref) == REF_SIDE) {
            world->sides.items[ref_index(ref)].head.state |= SIDE_JUMPED;
        }
    }
}

/* What lies across this frame and another is queued, and registers again if it still does. The
 * pose of a carrier, or of a child beyond a teleporter, depends on where frames are. */
static void move_frame(pcz_world *world, uint32_t index, const pcz_transform *to) {
    frame_record *frame = &world->frames.items[index];
    if (frame->moved_in != world->round) {
        frame->moved_in = world->round;
        frame->previous = frame->world;
    } else {
        world->moved_again_in = world->pass;
    }
    frame->world = *to;
    ID_SET_EACH (&frame->straddlers, ref) {
        ref_queue(world, ref);
        const node_record *node =
            ref_kind(ref) == REF_NODE ? &world->nodes.items[ref_index(ref)] : NULL;
        rig_record *rig = node && node->rig != NONE ? &world->rigs.items[node->rig] : NULL;
        if (rig && (rig->carried != NONE || rig->beyond != NONE)) {
            rig->state |= RIG_STALE;
        }
    }
    id_set_clear(&frame->straddlers);
}

static void pose_frame(pcz_world *world, const rig_record *carrier, bool jumped) {
    frame_record *frame = &world->frames.items[carrier->carried];
    const frame_record *outer = &world->frames.items[carrier->frame];
    /* A change of sign in its scale must not be taken for a half turn. */
    const pcz_transform upright = affine_unflipped(&carrier->pose, carrier->scale);
    const pcz_transform rigid = affine_rigid_part(&upright);
    const pcz_transform to_world = affine_compose(&outer->world, &rigid);
    const pcz_transform residual = rigid_undo_after(&rigid, &carrier->pose);
    const bool fresh = carrier->state & RIG_NEW_FRAME;
    if (fresh) {
        frame->world = to_world;
    } else if (!affine_equal(&to_world, &frame->world)) {
        move_frame(world, carrier->carried, &to_world);
    }
    if (jumped || (carrier->state & RIG_WARPED) || outer->jumped_in == world->round) {
        frame->jumped_in = world->round;
    }
    if (fresh || !same_residual(&residual, &frame->residual)) {
        frame->residual = residual;
        drag_dependants(world, carrier, RIG_TURNED, false);
    }
}

static anchor pose_of_child(pcz_world *world, node_record *node, rig_record *rig,
                            const pcz_transform *local) {
    const anchor above = anchor_of(world, rig->parent);
    const anchor own = {above.frame, affine_compose(&above.placement, local)};
    const placed_portal *gate = warp_of_side(world, rig->beyond);
    if (rig->beyond != NONE &&
        (!gate || (node->head.state & NODE_JUMPED) ||
         teleporter_is_moved_by(world, gate, (uint32_t)(node - world->nodes.items)))) {
        rig->beyond = NONE;
        node->head.state |= NODE_JUMPED;
    }
    if (!affine_is_usable(&own.placement)) {
        message_log(&world->log, PCZ_LOG_WARNING,
                    "the node with id %llu is scaled or moved out of range by its ancestors, so it "
                    "is placed as its parent is",
                    (unsigned long long)node_id(world, node));
        rig->state |= RIG_TURNED; /* next time too, since these axes are not its own */
        return above;
    }
    if (rig->beyond == NONE) {
        return own;
    }
    const pcz_transform before = anchor_in(world, &own, world->zones.items[gate->zone].frame);
    const pcz_transform change = warp_change(world, gate);
    return (anchor){world->zones.items[gate->target].frame, affine_compose(&change, &before)};
}

/* False if more than the origin has to be worked out. */
static inline bool find_origin(const pcz_world *world, const rig_record *rig, pcz_vec3 *out) {
    *out = rig->position;
    if ((rig->state & RIG_TURNED) || rig->beyond != NONE) {
        return false;
    }
    if (rig->parent == NONE) {
        return true;
    }
    const rig_record *above = rig_of(world, rig->parent);
    *out = affine_point(above->carried == NONE ? &above->pose
                                               : &world->frames.items[above->carried].residual,
                        rig->position);
    return vec_is_valid(*out);
}

void pose_rig(pcz_world *world, uint32_t index) {
    node_record *node = &world->nodes.items[index];
    rig_record *rig = rig_of(world, index);
    const pcz_vec3 before = rig->pose.origin;
    uint32_t how = 0;
    if (!find_origin(world, rig, &rig->pose.origin)) {
        const turn_record *turn = turn_of(world, node);
        const pcz_transform local = affine_make(rig->position, turn->rotation, rig->scale);
        rig->state &= ~(uint32_t)RIG_TURNED;
        const anchor own = rig->parent == NONE ? (anchor){rig->base, local}
                                               : pose_of_child(world, node, rig, &local);
        how = own.frame == rig->frame && affine_same_axes(&own.placement, &rig->pose) ? 0
                                                                                      : RIG_TURNED;
        rig->frame = own.frame;
        rig->pose = own.placement;
        node_take_shape(node, rig->pose, &turn->bounds, rig->tracking_point);
    }
    const bool jumped = node->head.state & NODE_JUMPED;
    if (rig->carried != NONE) {
        pose_frame(world, rig, jumped);
    } else if (how || jumped || !vec_equal(before, rig->pose.origin)) {
        drag_dependants(world, rig, how, jumped);
    }
    rig->state &= ~(uint32_t)(RIG_STALE | RIG_NEW_FRAME | RIG_WARPED);
}

/* A root's numbers were given in the world, and are kept in the frame that it rides in. */
static void bring_into_frame(const pcz_world *world, node_edit *edit, uint32_t frame) {
    if (edit->changes & EDIT_POSITION) {
        edit->position = frame_point(world, WORLD_FRAME, frame, edit->position);
    }
    if (edit->changes & EDIT_ROTATION) {
        edit->rotation =
            quat_multiply(quat_inverse(quat_of_rigid(frame_world(world, frame))), edit->rotation);
    }
}

static inline void take_edit_in(const pcz_world *world, node_record *node, uint32_t frame) {
    if (frame != WORLD_FRAME) {
        bring_into_frame(world, &world->edits.items[node->edit], frame);
    }
    take_edit(world, node);
}

static inline void pose_once(pcz_world *world, node_record *node, rig_record *rig) {
    rig->posed_in = world->pass;
    if (node->edit != NONE) {
        take_edit_in(world, node, rig->base);
    }
    /* Most only change their origin, and have nobody to tell. */
    if ((rig->state & RIG_STALE) && (rig->carried & rig->first_child) == NONE &&
        rig->attached.count == 0 && find_origin(world, rig, &rig->pose.origin)) {
        rig->state &= ~(uint32_t)(RIG_STALE | RIG_WARPED);
    }
    /* After a failed update, those two may be waiting without having registered again. */
    if ((rig->state & RIG_STALE) ||
        ((rig->carried & rig->beyond) != NONE && (node->head.state & DIRTY))) {
        pose_rig(world, (uint32_t)(node - world->nodes.items));
    }
}

/* Poses a rigged node after what moves it, and nothing twice. One that is not stale yet may be made
 * so by a support that is later in the queue. */
__attribute__((noinline)) static bool pose_with_supports(pcz_world *world, uint32_t index) {
    id_array *chain = &world->stack;
    chain->count = 0;
    for (uint32_t at = index; at != NONE && rig_of(world, at)->posed_in != world->pass;
         at = node_support(world, at)) {
        if (!array_push(&world->allocator, chain, at)) {
            return false;
        }
    }
    while (chain->count > 0) {
        const uint32_t at = chain->items[--chain->count];
        pose_once(world, &world->nodes.items[at], rig_of(world, at));
    }
    return true;
}

static inline bool pose_node(pcz_world *world, uint32_t index) {
    node_record *node = &world->nodes.items[index];
    if (node->rig != NONE) {
        rig_record *rig = &world->rigs.items[node->rig];
        if (rig->posed_in == world->pass || rig->parent == NONE ||
            rig_of(world, rig->parent)->posed_in != world->pass) {
            return pose_with_supports(world, index);
        }
        pose_once(world, node, rig);
        return true;
    }
    const uint32_t frame =
        node->edit != NONE && world->frames.count > 1 ? node_own_frame(world, node) : WORLD_FRAME;
    if (frame == WORLD_FRAME) {
        return true;
    }
    const uint32_t carrier = world->frames.items[frame].carrier;
    if ((world->nodes.items[carrier].head.state & ALIVE) && !pose_with_supports(world, carrier)) {
        return false;
    }
    take_edit_in(world, node, frame);
    return true;
}

/* Movers are scattered in memory, so each is asked for well before its turn, and its parts once it
 * is there to name them. */
__attribute__((always_inline)) static inline void prefetch_ahead(const pcz_world *world,
                                                                 const uint32_t *queue) {
    node_prefetch(&world->nodes.items[queue[PREFETCH_DISTANCE]]);
    const node_record *soon = &world->nodes.items[queue[PREFETCH_DISTANCE / 2]];
    if (soon->rig != NONE) {
        rig_prefetch(&world->rigs.items[soon->rig]);
    }
}

pcz_status update_poses(pcz_world *world) {
    for (; world->rebased.count > 0; world->rebased.count--) {
        const uint32_t index = world->rebased.items[world->rebased.count - 1];
        if (world->nodes.items[index].head.state & ALIVE) {
            rig_touch(world, index, RIG_TURNED);
        }
    }
    /* Compacted first, so that the queue only grows while it is read. */
    const id_array *queue = &world->nodes.lists.queue;
    pool_lists_compact(&world->nodes.lists);
    for (uint32_t i = 0; world->rigs.count > 0 && i < queue->count; i++) {
        if (i + PREFETCH_DISTANCE < queue->count) {
            prefetch_ahead(world, &queue->items[i]);
        }
        const uint32_t index = queue->items[i];
        if ((world->nodes.items[index].head.state & ALIVE) && !pose_node(world, index)) {
            return FAIL_MEMORY(&world->error);
        }
    }
    return PCZ_OK;
}
