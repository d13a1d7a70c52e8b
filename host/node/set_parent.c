/* Moving a node to another parent. */
#include "trace/warp.h"
#include "world/frame.h"
#include "world/parts.h"
#include "world/rig.h"

/* Where a node is now, even if a teleporter stands between it and an ancestor. */
static pcz_transform real_transform(const pcz_world *world, uint32_t index) {
    pcz_transform warps = affine_identity();
    for (uint32_t at = index; world->beyond_nodes.count > 0 && at != NONE;
         at = rig_of(world, at)->parent) {
        const placed_portal *gate = warp_of_side(world, rig_of(world, at)->beyond);
        const pcz_transform warp = gate ? warp_in_world(world, gate) : affine_identity();
        warps = affine_compose(&warps, &warp);
    }
    const pcz_transform unwarped = node_current_transform(world, index);
    return affine_compose(&warps, &unwarped);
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
    const pcz_transform own = real_transform(world, index);
    const pcz_transform above =
        parent != NONE ? real_transform(world, parent) : frame_current_transform(world, base);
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

    node_record *node = &world->nodes.items[index];
    rig_record *rig = rig_of(world, index);
    if (node->edit != NONE) {
        world->edits.items[node->edit].changes &= (uint16_t) ~(EDIT_POSITION | EDIT_ROTATION);
    }
    rig_set_parent(world, index, parent);
    turn_of(world, node)->rotation = parts.rotation;
    rig->position = parts.position;
    rig->scale = parts.scale;
    rig->base = base;
    rig->beyond = NONE;
    rig->state &= ~(uint32_t)RIG_TETHERED;
    rig_touch(world, index, RIG_TURNED);
    evict_supports(world, index);
    node->head.state |= NODE_RESTATED | (keep == PCZ_KEEP_LOCAL ? NODE_JUMPED : 0);
    return PCZ_OK;
}
