#include "world/frame.h"

pcz_transform frame_change(const pcz_world *world, uint32_t from, uint32_t to) {
    return from == to ? affine_identity()
                      : rigid_undo_after(frame_world(world, to), frame_world(world, from));
}

static const pcz_transform *previous_world(const pcz_world *world, uint32_t index) {
    const frame_record *frame = &world->frames.items[index];
    return frame->moved_in == world->round ? &frame->previous : &frame->world;
}

pcz_vec3 frame_previous_point(const pcz_world *world, uint32_t from, uint32_t to, pcz_vec3 point) {
    return rigid_undo(previous_world(world, to), affine_point(previous_world(world, from), point));
}

pcz_box frame_other_box(const pcz_world *world, uint32_t from, uint32_t to, const pcz_box *box) {
    const pcz_transform change = frame_change(world, from, to);
    return affine_box(&change, box);
}

anchor anchor_of(const pcz_world *world, uint32_t node_index) {
    if (node_index == NONE) {
        return (anchor){WORLD_FRAME, affine_identity()};
    }
    const rig_record *rig = rig_of(world, node_index);
    return rig->carried == NONE
               ? (anchor){rig->frame, rig->pose}
               : (anchor){rig->carried, world->frames.items[rig->carried].residual};
}

pcz_transform anchor_in(const pcz_world *world, const anchor *fixed, uint32_t frame_index) {
    if (fixed->frame == frame_index) {
        return fixed->placement;
    }
    const pcz_transform change = frame_change(world, fixed->frame, frame_index);
    return affine_compose(&change, &fixed->placement);
}

pcz_transform node_pose(const pcz_world *world, const node_record *node) {
    if (node->rig != NONE) {
        return world->rigs.items[node->rig].pose;
    }
    const pcz_quat rotation = node->turn == NONE ? QUAT_IDENTITY : turn_of(world, node)->rotation;
    return affine_make(node_target(world, node), rotation, vec_splat(1));
}

pcz_transform node_to_world(const pcz_world *world, uint32_t index) {
    const node_record *node = &world->nodes.items[index];
    return anchor_in(world, &(anchor){node_own_frame(world, node), node_pose(world, node)},
                     WORLD_FRAME);
}

bool frames_jumped_apart(const pcz_world *world, uint32_t a, uint32_t b) {
    return (world->frames.items[a].jumped_in == world->round) !=
           (world->frames.items[b].jumped_in == world->round);
}

static bool watch(pcz_world *world, uint32_t index, uint32_t ref) {
    return index == WORLD_FRAME ||
           id_set_add(&world->allocator, &world->frames.items[index].straddlers, ref);
}

bool frames_watch(pcz_world *world, uint32_t a, uint32_t b, uint32_t ref) {
    return a == b || (watch(world, a, ref) && watch(world, b, ref));
}

uint32_t node_support(const pcz_world *world, uint32_t index) {
    const rig_record *rig = rig_of(world, index);
    const uint32_t support =
        rig->parent != NONE ? rig->parent : world->frames.items[rig->base].carrier;
    return support != NONE && (world->nodes.items[support].head.state & ALIVE) ? support : NONE;
}

static bool moves_others(const pcz_world *world, uint32_t index) {
    return world->nodes.items[index].rig != NONE &&
           (rig_of(world, index)->first_child != NONE || rig_of(world, index)->carried != NONE);
}

bool node_is_moved_by(const pcz_world *world, uint32_t index, uint32_t mover) {
    if (!moves_others(world, mover)) {
        return index == mover;
    }
    /* Most often it is the other way round, so that is looked for at the same pace. */
    const uint32_t start = index;
    for (uint32_t above = mover; index != NONE && index != mover;
         index = node_support(world, index)) {
        above = above == NONE ? NONE : node_support(world, above);
        if (above == start) {
            return false;
        }
    }
    return index == mover;
}

void evict_supports(pcz_world *world, uint32_t index) {
    if (world->frames.count == 1 || !moves_others(world, index)) {
        return;
    }
    for (uint32_t at = node_support(world, index); at != NONE; at = node_support(world, at)) {
        node_record *node = &world->nodes.items[at];
        if ((node->head.state & PUBLISHED) && !zone_admits(world, node->home, at)) {
            node->head.state |= NODE_RESTATED;
            pool_queue(&world->nodes, at);
        }
    }
}

#define QUEUE_IF_ALIVE(pool, index)                                                                \
    ((pool)->items[index].head.state & ALIVE ? pool_queue(pool, index) : (void)0)

void ref_queue(pcz_world *world, uint32_t ref) {
    const uint32_t index = ref_index(ref);
    switch (ref_kind(ref)) {
    case REF_NODE:
        QUEUE_IF_ALIVE(&world->nodes, index);
        break;
    case REF_SIDE:
        QUEUE_IF_ALIVE(&world->sides, index);
        break;
    case REF_ZONE:
        QUEUE_IF_ALIVE(&world->zones, index);
        break;
    default:
        QUEUE_IF_ALIVE(&world->lights, index);
    }
}

void refs_queue(pcz_world *world, const id_set *refs, uint32_t kind) {
    ID_SET_EACH (refs, ref) {
        if (ref_kind(ref) == kind) {
            ref_queue(world, ref);
        }
    }
}
