/* Reading nodes. */
#include "world/edit.h"
#include "world/frame.h"

/* The numbers as they are stored, and the frame that each of a root's is in. */
typedef struct stored_parts {
    pcz_vec3 position, scale;
    pcz_quat rotation;
    uint32_t position_frame, rotation_frame, parent;
} stored_parts;

static stored_parts read_parts(const pcz_world *world, uint32_t index) {
    const node_record *node = &world->nodes.items[index];
    if (node_is_rigged(node)) {
        const rig_record *rig = rig_of(world, index);
        return (stored_parts){rig->position,
                              rig->scale,
                              rig->rotation,
                              rig->state & RIG_WORLD_POSITION ? WORLD_FRAME : rig->base,
                              rig->state & RIG_WORLD_ROTATION ? WORLD_FRAME : rig->base,
                              rig->parent};
    }
    const uint32_t base = node->head.state & PUBLISHED ? node_frame(world, node) : WORLD_FRAME;
    const bool moved = node->head.state & NODE_MOVED;
    return (stored_parts){moved ? world->moves.items[node->extra] : node->position,
                          vec_splat(1),
                          QUAT_IDENTITY,
                          moved ? WORLD_FRAME : base,
                          base,
                          NONE};
}

void node_current_parts(const pcz_world *world, uint32_t index, pcz_node_desc *out) {
    const stored_parts parts = read_parts(world, index);
    out->parent = node_handle(world, parts.parent);
    out->position = frame_point(world, parts.position_frame, WORLD_FRAME, parts.position);
    out->rotation = parts.rotation;
    out->scale = parts.scale;
    if (parts.rotation_frame != WORLD_FRAME) {
        out->rotation =
            quat_multiply(quat_of_rigid(frame_world(world, parts.rotation_frame)), parts.rotation);
    }
}

/* A map on its way out from frame to frame. A root's position and its rotation may each have been
 * set in the world, and no carrier further out then moves what depends on that part. */
typedef struct climb {
    pcz_transform result; /* the axes so far, and the part of the origin that is in the world */
    pcz_vec3 vector;      /* the part of the origin that the next frame turns */
    pcz_vec3 point;       /* the part that it turns and shifts */
    bool axes_turn, has_point;
} climb;

/* The map from a node to its root's frame, less the root's position. */
static pcz_transform map_from_root(const pcz_world *world, uint32_t index, stored_parts *root) {
    pcz_transform sum = affine_identity();
    *root = (stored_parts){.position_frame = WORLD_FRAME, .rotation_frame = WORLD_FRAME};
    for (; index != NONE; index = root->parent) {
        *root = read_parts(world, index);
        const pcz_transform local = affine_make(
            root->parent == NONE ? vec_splat(0) : root->position, root->rotation, root->scale);
        sum = affine_compose(&local, &sum);
    }
    return sum;
}

/* The same for a frame. */
static pcz_transform frame_map_from_root(const pcz_world *world, uint32_t index,
                                         stored_parts *root) {
    const uint32_t carrier = world->frames.items[index].carrier;
    if (carrier != NONE && (world->nodes.items[carrier].head.state & ALIVE)) {
        const pcz_transform pose = map_from_root(world, carrier, root);
        const pcz_transform upright = affine_unflipped(&pose, rig_of(world, carrier)->scale);
        if (affine_is_usable(&upright)) {
            return affine_rigid_part(&upright);
        }
    }
    (void)map_from_root(world, NONE, root);
    return *frame_world(world, index);
}

static void climb_through(climb *way, const pcz_transform *map, const stored_parts *root) {
    pcz_transform *result = &way->result;
    if (way->axes_turn) {
        *result = (pcz_transform){affine_vector(map, result->x), affine_vector(map, result->y),
                                  affine_vector(map, result->z), result->origin};
    }
    way->vector = affine_vector(map, way->vector);
    if (way->has_point) {
        way->vector = vec_add(way->vector, affine_point(map, way->point));
        way->point = root->position;
    }
    if (root->rotation_frame == WORLD_FRAME) {
        result->origin = vec_add(result->origin, way->vector);
        way->vector = vec_splat(0);
        way->axes_turn = false;
    }
    if (way->has_point && root->position_frame == WORLD_FRAME) {
        result->origin = vec_add(result->origin, way->point);
        way->has_point = false;
    }
}

/* By a loop and not by recursion, since carriers may be nested very deep. */
static pcz_transform climb_to_world(const pcz_world *world, pcz_transform map, stored_parts *root) {
    climb way = {.result = affine_identity(), .axes_turn = true, .has_point = true};
    for (;;) {
        climb_through(&way, &map, root);
        if (root->rotation_frame == WORLD_FRAME && !way.has_point) {
            return way.result;
        }
        map = frame_map_from_root(
            world, way.has_point ? root->position_frame : root->rotation_frame, root);
    }
}

pcz_transform node_current_transform(const pcz_world *world, uint32_t index) {
    stored_parts root;
    return climb_to_world(world, map_from_root(world, index, &root), &root);
}

pcz_transform frame_current_transform(const pcz_world *world, uint32_t index) {
    stored_parts root;
    return climb_to_world(world, frame_map_from_root(world, index, &root), &root);
}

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
    const rig_record *rig = node_is_rigged(node) ? rig_of(world, index) : NULL;
    const uint32_t home = rig && rig->given_zone != NONE ? rig->given_zone : node->home;
    const pcz_box bounds = box_of_floats(rig ? &rig->bounds : &node->extent);
    *out = (pcz_node_desc){.id = node->id,
                           .zone = zone_handle(world, zone_is_alive(world, home) ? home : NONE),
                           .mask = rig ? rig->mask : node->mask,
                           .flags = rig ? rig->flags : node_flags(node)};
    if (!box_is_empty(&bounds)) {
        out->bounds = box_for_caller(bounds);
    }
    if (rig) {
        out->tracking_point = rig->tracking_point;
    }
    node_current_parts(world, index, out);
    return PCZ_OK;
}

pcz_status pcz_node_children(const pcz_world *world, pcz_node handle, pcz_node *out,
                             uint32_t capacity, uint32_t *count) {
    uint32_t index;
    TRY(count ? node_resolve(world, handle, &index, NULL) : PCZ_ERROR_ARGUMENT);
    *count = 0;
    if (node_is_rigged(&world->nodes.items[index])) {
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
