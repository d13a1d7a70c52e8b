/* Rigs: making them, and the hierarchy and attachments that they hold. */
#include "scene/edit.h"
#include "scene/frame.h"

bool rig_ensure(pcz_world *world, uint32_t index) {
    node *item = &world->nodes.items[index];
    if (node_is_rigged(item)) {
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
    const bool published = item->head.state & PUBLISHED;
    const uint32_t space = published ? node_frame(world, item) : WORLD_FRAME;
    rig *gear = &world->rigs.items[slot];
    *gear = (rig){.position = item->position,
                  .scale = vec_splat(1),
                  .rotation = QUAT_IDENTITY,
                  .bounds = item->extent,
                  .mask = item->mask,
                  .base = space,
                  .given_zone = NONE,
                  .parent = NONE,
                  .first_child = NONE,
                  .last_child = NONE,
                  .previous = NONE,
                  .next = NONE,
                  .frame = NONE,
                  .space = space,
                  .pose = affine_shift(item->position),
                  .marker = NONE};
    if (item->head.state & NODE_MOVED) {
        gear->position = world->moves.items[item->extra];
        gear->state = RIG_STALE | RIG_WORLD_POSITION;
    }
    state_clear(&item->head, NODE_MOVED);
    item->head.state |= NODE_RIGGED;
    item->extra = slot;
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
    rig *gear = rig_of(world, index);
    if (gear->parent != NONE) {
        rig *old = rig_of(world, gear->parent);
        *(gear->previous == NONE ? &old->first_child : &rig_of(world, gear->previous)->next) =
            gear->next;
        *(gear->next == NONE ? &old->last_child : &rig_of(world, gear->next)->previous) =
            gear->previous;
        rig_detach(world, gear->parent, ref_make(REF_NODE, index));
    }
    gear->parent = parent;
    gear->previous = gear->next = NONE;
    if (parent != NONE) {
        rig *above = rig_of(world, parent);
        gear->previous = above->last_child;
        *(gear->previous == NONE ? &above->first_child : &rig_of(world, gear->previous)->next) =
            index;
        above->last_child = index;
    }
}
