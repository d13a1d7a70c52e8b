/* Edits to a node. */
#include "world/edit.h"
#include "world/frame.h"

/* Room in world.moves is reserved. */
static inline void move_node(pcz_world *world, uint32_t index, pcz_vec3 position) {
    node_record *node = &world->nodes.items[index];
    if (node_is_rigged(node)) {
        rig_record *rig = rig_of(world, index);
        rig->position = position;
        rig->state |= RIG_STALE | (rig->parent == NONE ? RIG_WORLD_POSITION : 0);
    } else if (!(node->head.state & PUBLISHED)) {
        node->position = position;
    } else {
        if (!(node->head.state & NODE_MOVED)) {
            node->head.state |= NODE_MOVED;
            node->extra = world->moves.count++;
        }
        world->moves.items[node->extra] = position;
    }
    pool_queue(&world->nodes, index);
}

/* As move_node, for as many in a row as are plain and have had no edit since the last update. That
 * is nearly all, and with the counts in registers it takes half as long. */
static inline uint32_t move_resting_nodes(pcz_world *world, const pcz_node *handles,
                                          const pcz_vec3 *positions, uint32_t count) {
    id_array *queue = &world->nodes.lists.queue;
    const uint32_t first_move = world->moves.count;
    const uint32_t room = queue->capacity - queue->count;
    node_record *nodes = world->nodes.items;
    uint32_t done = 0;
    for (count = count < room ? count : room; done < count; done++) {
        const uint32_t index = handle_index(handles[done].bits);
        if (done + 16 < count) {
            __builtin_prefetch(&nodes[handle_index(handles[done + 16].bits)]);
        }
        if (!node_is_at_rest(&nodes[index])) {
            break;
        }
        nodes[index].head.state |= NODE_MOVED | DIRTY | LISTED;
        nodes[index].extra = first_move + done;
        queue->items[queue->count + done] = index;
        world->moves.items[first_move + done] = positions[done];
    }
    queue->count += done;
    world->moves.count += done;
    return done;
}

/* The first whose handle or position is bad, or the count. */
static uint32_t first_bad_move(const pcz_world *world, const pcz_node *handles,
                               const pcz_vec3 *positions, uint32_t count) {
    const node_record *nodes = world->nodes.items;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = handle_index(handles[i].bits);
        const uint32_t coming = handle_index(handles[i + 16 < count ? i + 16 : i].bits);
        prefetch_element(nodes, coming, sizeof *nodes);
        if (index >= world->nodes.count || !node_is_alive(world, handles[i]) ||
            !vec_is_valid(positions[i])) {
            return i;
        }
    }
    return count;
}

pcz_status pcz_node_set_positions(pcz_world *world, const pcz_node *nodes,
                                  const pcz_vec3 *positions, uint32_t count) {
    if (!world || (count && (!nodes || !positions))) {
        return FAIL(error_of(world), PCZ_ERROR_ARGUMENT, "the nodes or the positions are null");
    }
    const uint32_t bad = first_bad_move(world, nodes, positions, count);
    if (bad < count) {
        uint32_t index;
        pcz_status status = node_resolve(world, nodes[bad], &index, &world->error);
        status = status == PCZ_OK ? node_check_position(positions[bad], "position", &world->error)
                                  : status;
        if (count > 1) {
            message_prepend(&world->error, "node %u of %u: ", bad + 1, count);
        }
        return status;
    }
    if (!array_reserve(&world->allocator, &world->moves, count)) {
        return FAIL_MEMORY(&world->error);
    }
    for (uint32_t i = move_resting_nodes(world, nodes, positions, count); i < count; i++) {
        move_node(world, handle_index(nodes[i].bits), positions[i]);
        i += move_resting_nodes(world, nodes + i + 1, positions + i + 1, count - i - 1);
    }
    return PCZ_OK;
}

pcz_status pcz_node_set_position(pcz_world *world, pcz_node handle, pcz_vec3 position) {
    return pcz_node_set_positions(world, &handle, &position, 1);
}

/* The last step that can fail in an edit: finds the node's rig, and queues the node. */
static pcz_status edit_rig(pcz_world *world, pcz_node handle, rig_record **out) {
    uint32_t index;
    TRY(node_resolve(world, handle, &index, error_of(world)));
    if (!rig_ensure(world, index)) {
        return FAIL_MEMORY(&world->error);
    }
    rig_touch(world, index, 0);
    *out = rig_of(world, index);
    return PCZ_OK;
}

pcz_status pcz_node_set_rotation(pcz_world *world, pcz_node handle, pcz_quat rotation) {
    rig_record *rig;
    TRY(node_check_rotation(&rotation, error_of(world)));
    TRY(edit_rig(world, handle, &rig));
    rig->rotation = rotation;
    rig->state |= rig->parent == NONE ? RIG_WORLD_ROTATION : 0;
    return PCZ_OK;
}

pcz_status pcz_node_set_scale(pcz_world *world, pcz_node handle, pcz_vec3 scale) {
    rig_record *rig;
    TRY(node_check_scale(&scale, error_of(world)));
    TRY(edit_rig(world, handle, &rig));
    rig->scale = scale;
    return PCZ_OK;
}

pcz_status pcz_node_set_bounds(pcz_world *world, pcz_node handle, pcz_box bounds) {
    rig_record *rig;
    pcz_index_box kept;
    TRY(node_check_bounds(&bounds, &kept, error_of(world)));
    TRY(edit_rig(world, handle, &rig));
    rig->bounds = kept;
    refs_queue(world, &rig->attached, REF_ZONE); /* it may be an enclosure */
    return PCZ_OK;
}

pcz_status pcz_node_set_tracking_point(pcz_world *world, pcz_node handle, pcz_vec3 point) {
    rig_record *rig;
    TRY(node_check_position(point, "tracking point", error_of(world)));
    TRY(edit_rig(world, handle, &rig));
    rig->tracking_point = point;
    return PCZ_OK;
}

pcz_status pcz_node_set_mask(pcz_world *world, pcz_node handle, uint32_t mask) {
    rig_record *rig;
    TRY(edit_rig(world, handle, &rig));
    rig->mask = mask;
    return PCZ_OK;
}

pcz_status pcz_node_set_id(pcz_world *world, pcz_node handle, uint64_t id) {
    uint32_t index;
    TRY(node_resolve(world, handle, &index, error_of(world)));
    node_record *node = &world->nodes.items[index];
    node->id = id;
    if (node->slot != NONE) {
        world->zones.items[node->home].slots.items[node->slot].id = id;
    }
    for (uint32_t at = node->first_visit; at != NONE; at = world->visits.items[at].next) {
        const zone_visit *visit = &world->visits.items[at];
        world->zones.items[visit->zone].slots.items[visit->slot].id = id;
    }
    return PCZ_OK;
}

pcz_status pcz_node_set_flags(pcz_world *world, pcz_node handle, uint32_t flags) {
    rig_record *rig;
    uint32_t index;
    TRY(node_resolve(world, handle, &index, error_of(world)));
    TRY(node_check_flags(flags, &world->error));
    if ((flags ^ node_flags(&world->nodes.items[index])) & PCZ_NODE_QUIET) {
        return FAIL(&world->error, PCZ_ERROR_ARGUMENT,
                    "PCZ_NODE_QUIET is fixed when a node is made");
    }
    TRY(edit_rig(world, handle, &rig));
    rig->flags = flags;
    return PCZ_OK;
}

static pcz_status check_home(pcz_world *world, uint32_t index, uint32_t home) {
    return home == NONE || zone_admits(world, home, index)
               ? PCZ_OK
               : FAIL(&world->error, PCZ_ERROR_ARGUMENT,
                      "the node carries zone '%s', so it cannot be in it",
                      zone_label(&world->zones.items[home]));
}

static void give_home(pcz_world *world, uint32_t index, uint32_t home) {
    node_record *node = &world->nodes.items[index];
    *(node->head.state & PUBLISHED ? &rig_of(world, index)->given_zone : &node->home) = home;
}

pcz_status pcz_node_set_zone(pcz_world *world, pcz_node handle, pcz_zone zone) {
    rig_record *rig;
    uint32_t index;
    uint32_t home;
    TRY(node_resolve(world, handle, &index, error_of(world)));
    TRY(zone_resolve(world, zone, &home, &world->error));
    TRY(check_home(world, index, home));
    TRY(edit_rig(world, handle, &rig));
    give_home(world, index, home);
    return PCZ_OK;
}

pcz_status pcz_node_teleport(pcz_world *world, pcz_node handle, pcz_vec3 position, pcz_zone zone) {
    rig_record *rig;
    uint32_t index;
    uint32_t home;
    TRY(node_resolve(world, handle, &index, error_of(world)));
    TRY(zone_resolve_optional(world, zone, &home, &world->error));
    TRY(node_check_position(position, "position", &world->error));
    TRY(check_home(world, index, home));
    TRY(edit_rig(world, handle, &rig));
    move_node(world, index, position);
    give_home(world, index, home);
    world->nodes.items[index].head.state |= NODE_JUMPED;
    return PCZ_OK;
}

/* A node that is let go rides with its home from then on, and not only from the next update. */
static uint32_t base_under(const pcz_world *world, uint32_t index, uint32_t parent,
                           pcz_reparent keep) {
    const node_record *node = &world->nodes.items[index];
    const bool rides = parent == NONE && keep == PCZ_KEEP_WORLD &&
                       (node->head.state & (PUBLISHED | NODE_JUMPED)) == PUBLISHED &&
                       zone_admits(world, node->home, index);
    return rides ? node_frame(world, node) : WORLD_FRAME;
}

/* The node's position, rotation and scale under its new parent, or else in `base`. */
static pcz_status parts_under(pcz_world *world, uint32_t index, uint32_t parent, uint32_t base,
                              pcz_reparent keep, pcz_node_desc *parts) {
    if (keep == PCZ_KEEP_LOCAL) {
        node_current_parts(world, index, parts);
        return PCZ_OK;
    }
    const pcz_transform own = node_current_transform(world, index);
    const pcz_transform above = parent != NONE ? node_current_transform(world, parent)
                                               : frame_current_transform(world, base);
    pcz_transform undo = affine_inverse(&above);
    undo.origin = vec_splat(0);
    const pcz_transform near = {own.x, own.y, own.z, vec_sub(own.origin, above.origin)};
    const pcz_transform local = affine_compose(&undo, &near);
    /* It keeps the signs of its scale, as far as the parent allows. */
    const pcz_vec3 old = rig_of(world, index)->scale;
    const pcz_transform upright = affine_unflipped(&local, old);
    affine_split(&upright, &parts->position, &parts->rotation, &parts->scale);
    parts->scale =
        (pcz_vec3){parts->scale.x * copysign(1, old.x), parts->scale.y * copysign(1, old.y),
                   parts->scale.z * copysign(1, old.z)};
    TRY(node_check_position(parts->position, "position under that parent", &world->error));
    return node_check_scale(&parts->scale, &world->error);
}

pcz_status pcz_node_set_parent(pcz_world *world, pcz_node handle, pcz_node new_parent,
                               pcz_reparent keep) {
    uint32_t index;
    uint32_t parent;
    TRY(node_resolve(world, handle, &index, error_of(world)));
    TRY(node_resolve_optional(world, new_parent, &parent, &world->error));
    if (keep > PCZ_KEEP_LOCAL) {
        return FAIL(&world->error, PCZ_ERROR_ARGUMENT, "%u is not a way to change parents", keep);
    }
    if (!rig_ensure(world, index) || !rig_reserve_attachments(world, parent, 0)) {
        return FAIL_MEMORY(&world->error);
    }
    if (node_is_moved_by(world, parent, index)) {
        return FAIL(&world->error, PCZ_ERROR_ARGUMENT,
                    "that would make a cycle: the parent is the node itself, is under it, or rides "
                    "in a zone that it carries");
    }
    pcz_node_desc parts;
    const uint32_t base = base_under(world, index, parent, keep);
    TRY(parts_under(world, index, parent, base, keep, &parts));

    rig_record *rig = rig_of(world, index);
    rig_set_parent(world, index, parent);
    rig->position = parts.position;
    rig->rotation = parts.rotation;
    rig->scale = parts.scale;
    rig->base = base;
    rig->state &= ~(uint32_t)(RIG_WORLD_POSITION | RIG_WORLD_ROTATION | RIG_TETHERED);
    rig_touch(world, index, 0);
    evict_supports(world, index);
    if (keep == PCZ_KEEP_LOCAL) {
        world->nodes.items[index].head.state |= NODE_JUMPED;
    }
    return PCZ_OK;
}
