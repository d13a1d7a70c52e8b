#include "world/parts.h"

#include "world/frame.h"

/* The numbers as they are stored, and the frame that each of a root's is in. */
typedef struct stored_parts {
    pcz_vec3 position, scale;
    pcz_quat rotation;
    uint32_t position_frame, rotation_frame, parent;
} stored_parts;

static stored_parts read_parts(const pcz_world *world, uint32_t index) {
    const node_record *node = &world->nodes.items[index];
    const rig_record *rig = node->rig == NONE ? NULL : rig_of(world, index);
    const uint32_t base =
        node->rig != NONE ? rig_of(world, index)->base : node_own_frame(world, node);
    stored_parts parts = {rig ? rig->position : node_target(world, node),
                          rig ? rig->scale : vec_splat(1),
                          node->turn == NONE ? QUAT_IDENTITY : turn_of(world, node)->rotation,
                          base,
                          base,
                          rig ? rig->parent : NONE};
    if (node_changes(world, node) & EDIT_POSITION) {
        parts.position = world->edits.items[node->edit].position;
        parts.position_frame = WORLD_FRAME;
    }
    if (node_changes(world, node) & EDIT_ROTATION) {
        parts.rotation = world->edits.items[node->edit].rotation;
        parts.rotation_frame = WORLD_FRAME;
    }
    return parts;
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

static void climb_through(climb *ascent, const pcz_transform *map, const stored_parts *root) {
    pcz_transform *result = &ascent->result;
    if (ascent->axes_turn) {
        *result = (pcz_transform){affine_vector(map, result->x), affine_vector(map, result->y),
                                  affine_vector(map, result->z), result->origin};
    }
    ascent->vector = affine_vector(map, ascent->vector);
    if (ascent->has_point) {
        ascent->vector = vec_add(ascent->vector, affine_point(map, ascent->point));
        ascent->point = root->position;
    }
    if (root->rotation_frame == WORLD_FRAME) {
        result->origin = vec_add(result->origin, ascent->vector);
        ascent->vector = vec_splat(0);
        ascent->axes_turn = false;
    }
    if (ascent->has_point && root->position_frame == WORLD_FRAME) {
        result->origin = vec_add(result->origin, ascent->point);
        ascent->has_point = false;
    }
}

/* By a loop and not by recursion, since carriers may be nested very deep. */
static pcz_transform climb_to_world(const pcz_world *world, pcz_transform map, stored_parts *root) {
    climb ascent = {.result = affine_identity(), .axes_turn = true, .has_point = true};
    for (;;) {
        climb_through(&ascent, &map, root);
        if (root->rotation_frame == WORLD_FRAME && !ascent.has_point) {
            return ascent.result;
        }
        map = frame_map_from_root(
            world, ascent.has_point ? root->position_frame : root->rotation_frame, root);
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
