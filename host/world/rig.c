#include "world/rig.h"

#include "world/frame.h"

bool turn_ensure(pcz_world *world, uint32_t index) {
    node_record *node = &world->nodes.items[index];
    if (node->turn != NONE) {
        return true;
    }
    if (world->first_free_turn != NONE) {
        node->turn = world->first_free_turn;
        world->first_free_turn = world->turns.items[node->turn].next_free;
    } else if (array_reserve(&world->allocator, &world->turns, 1)) {
        node->turn = world->turns.count++;
    } else {
        return false;
    }
    world->turns.items[node->turn] =
        (turn_record){{QUAT_IDENTITY}, node->head.state & NODE_BOUNDED ? node->extent : NO_BOUNDS};
    return true;
}

bool rig_ensure(pcz_world *world, uint32_t index) {
    node_record *node = &world->nodes.items[index];
    if (node->rig != NONE || !turn_ensure(world, index)) {
        return node->rig != NONE;
    }
    const uint32_t frame = node_own_frame(world, node);
    const pcz_transform pose = node_pose(world, node);
    if (world->first_free_rig != NONE) {
        node->rig = world->first_free_rig;
        world->first_free_rig = world->rigs.items[node->rig].next;
    } else if (array_reserve(&world->allocator, &world->rigs, 1)) {
        node->rig = world->rigs.count++;
    } else {
        return false;
    }
    world->rigs.items[node->rig] = (rig_record){.parent = NONE,
                                                .first_child = NONE,
                                                .next = NONE,
                                                .frame = frame,
                                                .carried = NONE,
                                                .beyond = NONE,
                                                .point_leaf = NONE,
                                                .position = pose.origin,
                                                .pose = pose,
                                                .scale = vec_splat(1),
                                                .base = frame,
                                                .last_child = NONE,
                                                .previous = NONE,
                                                .visitor_leaf = NONE};
    return true;
}

void node_release_parts(pcz_world *world, node_record *node) {
    if (node->rig != NONE) {
        id_set_release(&world->allocator, &world->rigs.items[node->rig].attached);
        world->rigs.items[node->rig].next = world->first_free_rig;
        world->first_free_rig = node->rig;
    }
    if (node->turn != NONE) {
        world->turns.items[node->turn].next_free = world->first_free_turn;
        world->first_free_turn = node->turn;
    }
    node->rig = node->turn = NONE;
}

void node_take_shape(node_record *node, pcz_transform axes, const pcz_index_box *bounds,
                     pcz_vec3 tracking_point) {
    const pcz_box own = box_of_floats(bounds);
    unsigned shape = 0;
    node->extent = (pcz_index_box){0};
    if (!box_is_empty(&own)) {
        axes.origin = affine_vector(&axes, vec_scale(tracking_point, -1));
        const pcz_box extent = affine_box(&axes, &own);
        const bool is_global = box_is_unbounded(&own) || box_is_unbounded(&extent);
        node->extent = is_global ? box_to_floats(&extent) : finite_box_to_floats(&extent);
        shape = NODE_BOUNDED | (is_global ? NODE_GLOBAL : 0) |
                (box_holds(&own, tracking_point) ? NODE_COVERED : 0);
    }
    if (shape != (node->head.state & NODE_SHAPE_BITS)) {
        state_clear(&node->head, NODE_SHAPE_BITS);
        node->head.state |= (uint16_t)(shape | NODE_RESTATED);
    }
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
