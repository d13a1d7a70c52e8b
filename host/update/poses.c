#include "update/update.h"
#include "world/edit.h"
#include "world/frame.h"

/* Turning a carrier disturbs its residual by rounding, which must not count as a new scale. */
static bool same_residual(const pcz_transform *a, const pcz_transform *b) {
    return vec_distance(a->x, b->x) <= 1e-12 * vec_length(a->x) &&
           vec_distance(a->y, b->y) <= 1e-12 * vec_length(a->y) &&
           vec_distance(a->z, b->z) <= 1e-12 * vec_length(a->z);
}

/* Queues all that is in a node's coordinates. */
static void drag_dependants(pcz_world *world, const rig_record *rig, bool jumped) {
    for (uint32_t child = rig->first_child; child != NONE; child = rig_of(world, child)->next) {
        rig_touch(world, child, RIG_DRAGGED);
        world->nodes.items[child].head.state |= jumped ? NODE_JUMPED : 0;
    }
    ID_SET_EACH (&rig->attached, ref) {
        ref_queue(world, ref);
        if (jumped && ref_kind(ref) == REF_SIDE) {
            world->sides.items[ref_index(ref)].head.state |= SIDE_JUMPED;
        }
    }
}

static void move_frame(pcz_world *world, uint32_t index, const pcz_transform *to) {
    frame_record *frame = &world->frames.items[index];
    if (frame->moved_in != world->round) {
        frame->moved_in = world->round;
        frame->previous = frame->world;
    }
    frame->world = *to;
    /* Each that still straddles will put itself back. */
    ID_SET_EACH (&frame->straddlers, ref) {
        ref_queue(world, ref);
    }
    id_set_clear(&frame->straddlers);
}

static void pose_frame(pcz_world *world, const rig_record *carrier, bool jumped) {
    frame_record *frame = &world->frames.items[carrier->frame];
    const frame_record *outer = &world->frames.items[carrier->space];
    /* A change of sign in its scale must not be taken for a half turn. */
    const pcz_transform upright = affine_unflipped(&carrier->pose, carrier->scale);
    const pcz_transform rigid = affine_rigid_part(&upright);
    const pcz_transform to_world = affine_compose(&outer->world, &rigid);
    const pcz_transform residual = rigid_undo_after(&rigid, &carrier->pose);
    const bool fresh = carrier->state & RIG_NEW_FRAME;
    if (fresh) {
        frame->world = to_world;
    } else if (!affine_equal(&to_world, &frame->world)) {
        move_frame(world, carrier->frame, &to_world);
    }
    if (jumped || outer->jumped_in == world->round) {
        frame->jumped_in = world->round;
    }
    if (fresh || !same_residual(&residual, &frame->residual)) {
        frame->residual = residual;
        drag_dependants(world, carrier, false);
    }
}

static anchor pose_of_root(const pcz_world *world, rig_record *rig) {
    if (rig->state & RIG_WORLD_POSITION) {
        rig->position = frame_point(world, WORLD_FRAME, rig->base, rig->position);
    }
    if ((rig->state & RIG_WORLD_ROTATION) && rig->base != WORLD_FRAME) {
        rig->rotation = quat_multiply(quat_inverse(quat_of_rigid(frame_world(world, rig->base))),
                                      rig->rotation);
    }
    return (anchor){rig->base, affine_make(rig->position, rig->rotation, rig->scale)};
}

static anchor pose_of_child(const pcz_world *world, uint32_t index, const rig_record *rig) {
    const anchor above = anchor_of(world, rig->parent);
    const pcz_transform local = affine_make(rig->position, rig->rotation, rig->scale);
    const anchor own = {above.frame, affine_compose(&above.placement, &local)};
    if (affine_is_usable(&own.placement)) {
        return own;
    }
    message_log(&world->log, PCZ_LOG_WARNING,
                "the node with id %llu is scaled or moved out of range by its ancestors, so it is "
                "placed as its parent is",
                (unsigned long long)world->nodes.items[index].id);
    return above;
}

static void pose_node(pcz_world *world, uint32_t index) {
    rig_record *rig = rig_of(world, index);
    const anchor own =
        rig->parent == NONE ? pose_of_root(world, rig) : pose_of_child(world, index, rig);
    const bool jumped = world->nodes.items[index].head.state & NODE_JUMPED;
    const bool changed = own.frame != rig->space || !affine_equal(&own.placement, &rig->pose);
    node_set_flags(&world->nodes.items[index], rig->flags);
    rig->space = own.frame;
    rig->pose = own.placement;
    if (rig->frame != NONE) {
        pose_frame(world, rig, jumped);
    } else if (changed || jumped) {
        drag_dependants(world, rig, jumped);
    }
    rig->state &= ~(uint32_t)(RIG_STALE | RIG_NEW_FRAME | RIG_WORLD_POSITION | RIG_WORLD_ROTATION);
}

/* Poses what moves the node first, from the top down, and nothing twice. */
static bool pose_with_supports(pcz_world *world, uint32_t index) {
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
        rig_of(world, at)->posed_in = world->pass;
        /* A carrier may be waiting only because the frame that it stands in has moved. */
        const rig_record *rig = rig_of(world, at);
        if ((rig->state & RIG_STALE) ||
            (rig->frame != NONE && (world->nodes.items[at].head.state & DIRTY))) {
            pose_node(world, at);
        }
    }
    return true;
}

pcz_status update_poses(pcz_world *world) {
    for (; world->rebased.count > 0; world->rebased.count--) {
        ref_queue(world, ref_make(REF_NODE, world->rebased.items[world->rebased.count - 1]));
    }
    /* Compacted first, so that the queue only grows while it is read. */
    pool_lists *lists = &world->nodes.lists;
    pool_lists_compact(lists);
    for (uint32_t i = 0; world->rigs.count > 0 && i < lists->queue.count; i++) {
        const uint32_t index = lists->queue.items[i];
        const node_record *node = &world->nodes.items[index];
        /* One that is not stale yet may be made so by a support that is later in the queue. */
        if ((node->head.state & ALIVE) && node_is_rigged(node) &&
            !pose_with_supports(world, index)) {
            return FAIL_MEMORY(&world->error);
        }
    }
    return PCZ_OK;
}
