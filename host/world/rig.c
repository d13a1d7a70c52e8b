/* Rigs: making them, and the hierarchy and attachments that they hold. */
#include "world/edit.h"
#include "world/frame.h"

bool rig_ensure(pcz_world *world, uint32_t index) {
    node_record *node = &world->nodes.items[index];
    if (node_is_rigged(node)) {
        return true;
    }
    uint32_t slot = world->first_free_rig;
    if (slot != NONE) {
        world->first_free_rig = world->rigs.items[slot].next;
    } else if (array_reserve(&world->allocator, &world->rigs, 1)) {
        slot = world->rigs.count++;
    } else {
        return false;
    }
    const bool published = node->head.state & PUBLISHED;
    const uint32_t space = published ? node_frame(world, node) : WORLD_FRAME;
    rig_record *rig = &world->rigs.items[slot];
    *rig = (rig_record){.position = node->position,
                        .scale = vec_splat(1),
                        .rotation = QUAT_IDENTITY,
                        .bounds = node->extent,
                        .mask = node->mask,
                        .flags = node_flags(node),
                        .base = space,
                        .given_zone = NONE,
                        .parent = NONE,
                        .first_child = NONE,
                        .last_child = NONE,
                        .previous = NONE,
                        .next = NONE,
                        .frame = NONE,
                        .space = space,
                        .pose = affine_shift(node->position),
                        .point_leaf = NONE,
                        .visitor_leaf = NONE};
    if (node->head.state & NODE_MOVED) {
        rig->position = world->moves.items[node->extra];
        rig->state = RIG_STALE | RIG_WORLD_POSITION;
    }
    state_clear(&node->head, NODE_MOVED);
    node->head.state |= NODE_RIGGED;
    node->extra = slot;
    return true;
}

bool rig_reserve_attachments(pcz_world *world, uint32_t index, uint32_t count) {
    return index == NONE ||
           (rig_ensure(world, index) &&
            id_set_reserve(&world->allocator, &rig_of(world, index)->attached, count));
}

void rig_attach(pcz_world *world, uint32_t index, uint32_t ref) {
    if (index != NONE) {
        id_set_add(&world->allocator, &rig_of(world, index)->attached, ref);
    }
}

void rig_detach(pcz_world *world, uint32_t index, uint32_t ref) {
    /* A dying node's set is being walked, and goes as a whole. */
    if (index != NONE && (world->nodes.items[index].head.state & ALIVE)) {
        id_set_remove(&rig_of(world, index)->attached, ref);
    }
}

void rig_touch(pcz_world *world, uint32_t index, uint32_t state) {
    rig_of(world, index)->state |= RIG_STALE | state;
    pool_queue(&world->nodes, index);
}

void rig_set_parent(pcz_world *world, uint32_t index, uint32_t parent) {
    rig_record *rig = rig_of(world, index);
    if (rig->parent != NONE) {
        rig_record *old = rig_of(world, rig->parent);
        *(rig->previous == NONE ? &old->first_child : &rig_of(world, rig->previous)->next) =
            rig->next;
        *(rig->next == NONE ? &old->last_child : &rig_of(world, rig->next)->previous) =
            rig->previous;
        rig_detach(world, rig->parent, ref_make(REF_NODE, index));
    }
    rig->parent = parent;
    rig->previous = rig->next = NONE;
    if (parent != NONE) {
        rig_record *above = rig_of(world, parent);
        rig->previous = above->last_child;
        *(rig->previous == NONE ? &above->first_child : &rig_of(world, rig->previous)->next) =
            index;
        above->last_child = index;
    }
}
