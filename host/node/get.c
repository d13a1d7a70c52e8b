/* Reading nodes. */
#include "world/frame.h"
#include "world/parts.h"

static double restore_infinity(double bound) {
    return fabs(bound) >= FAR_AWAY / 16 ? copysign(INFINITY, bound) : bound;
}

static pcz_box box_for_caller(pcz_box box) {
    return (pcz_box){
        {restore_infinity(box.min.x), restore_infinity(box.min.y), restore_infinity(box.min.z)},
        {restore_infinity(box.max.x), restore_infinity(box.max.y), restore_infinity(box.max.z)}};
}

pcz_status pcz_node_get(const pcz_world *world, pcz_node handle, pcz_node_desc *out) {
    uint32_t index;
    TRY(out ? node_resolve(world, handle, &index, NULL) : PCZ_ERROR_ARGUMENT);
    const node_record *node = &world->nodes.items[index];
    const uint32_t changes = node_changes(world, node);
    const node_edit *edit = changes ? &world->edits.items[node->edit] : NULL;
    const uint32_t home = changes & EDIT_ZONE && edit->zone != NONE ? edit->zone : node->home;
    const pcz_box bounds =
        box_of_floats(node->turn == NONE ? &node->extent : &turn_of(world, node)->bounds);
    *out = (pcz_node_desc){.id = node_id(world, node),
                           .zone = zone_handle(world, zone_is_alive(world, home) ? home : NONE),
                           .mask = changes & EDIT_MASK ? edit->mask : node->mask,
                           .flags = changes & EDIT_FLAGS ? edit->flags : node_flags(node)};
    if (!box_is_empty(&bounds)) {
        out->bounds = box_for_caller(bounds);
    }
    if (node->rig != NONE) {
        out->tracking_point = rig_of(world, index)->tracking_point;
    }
    node_current_parts(world, index, out);
    return PCZ_OK;
}

pcz_status pcz_node_children(const pcz_world *world, pcz_node handle, pcz_node *out,
                             uint32_t capacity, uint32_t *count) {
    uint32_t index;
    TRY(count ? node_resolve(world, handle, &index, NULL) : PCZ_ERROR_ARGUMENT);
    *count = 0;
    if (world->nodes.items[index].rig != NONE) {
        for (uint32_t at = rig_of(world, index)->first_child; at != NONE;
             at = rig_of(world, at)->next) {
            LIST_PUT(out, capacity, *count, node_handle(world, at));
        }
    }
    return PCZ_OK;
}

static pcz_status find_published(const pcz_world *world, pcz_node handle, const void *out,
                                 const node_record **node) {
    uint32_t index;
    TRY(out ? node_resolve(world, handle, &index, NULL) : PCZ_ERROR_ARGUMENT);
    *node = &world->nodes.items[index];
    return (*node)->head.state & PUBLISHED ? world_check_readable(world, NULL)
                                           : PCZ_ERROR_UNFINISHED;
}

pcz_status pcz_node_home(const pcz_world *world, pcz_node handle, pcz_zone *out) {
    const node_record *node;
    TRY(find_published(world, handle, out, &node));
    *out = zone_handle(world, node->home);
    return PCZ_OK;
}

pcz_status pcz_node_zones(const pcz_world *world, pcz_node handle, pcz_zone *out, uint32_t capacity,
                          uint32_t *count) {
    const node_record *node;
    TRY(find_published(world, handle, count, &node));
    *count = 0;
    LIST_PUT(out, capacity, *count, zone_handle(world, node->home));
    for (uint32_t at = node->first_visit; at != NONE; at = world->visits.items[at].next) {
        LIST_PUT(out, capacity, *count, zone_handle(world, world->visits.items[at].zone));
    }
    return PCZ_OK;
}

pcz_status pcz_node_world_transform(const pcz_world *world, pcz_node handle, pcz_transform *out) {
    const node_record *node;
    TRY(find_published(world, handle, out, &node));
    *out = node_to_world(world, handle_index(handle.bits));
    return PCZ_OK;
}

pcz_status pcz_node_world_bounds(const pcz_world *world, pcz_node handle, pcz_box *out) {
    const node_record *node;
    TRY(find_published(world, handle, out, &node));
    *out = box_for_caller(node_box_in(world, node, WORLD_FRAME));
    return PCZ_OK;
}
