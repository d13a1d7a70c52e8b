/* Moving between frames, and keeping track of what a frame's motion disturbs. */
#ifndef PCZ_WORLD_FRAME_H
#define PCZ_WORLD_FRAME_H

#include "world/world.h"

/* Coordinates that something is fixed in: a frame, and the map into it. */
typedef struct anchor {
    uint32_t frame;
    pcz_transform placement;
} anchor;

static inline const pcz_transform *frame_world(const pcz_world *world, uint32_t index) {
    return &world->frames.items[index].world;
}

static inline pcz_vec3 frame_point(const pcz_world *world, uint32_t from, uint32_t to,
                                   pcz_vec3 point) {
    return from == to
               ? point
               : rigid_undo(frame_world(world, to), affine_point(frame_world(world, from), point));
}

/* The rigid map from one frame's coordinates to another's. */
pcz_transform frame_change(const pcz_world *world, uint32_t from, uint32_t to);

/* As frame_point, with both frames where they were before this round. */
pcz_vec3 frame_previous_point(const pcz_world *world, uint32_t from, uint32_t to, pcz_vec3 point);

pcz_box frame_other_box(const pcz_world *world, uint32_t from, uint32_t to, const pcz_box *box);

static inline pcz_box frame_box(const pcz_world *world, uint32_t from, uint32_t to, pcz_box box) {
    return from == to ? box : frame_other_box(world, from, to, &box);
}

/* The frame that a node is posed in. Only for a child can that differ from its home's for long. */
static inline uint32_t node_own_frame(const pcz_world *world, const node_record *node) {
    if (node->rig != NONE) {
        return world->rigs.items[node->rig].frame;
    }
    return node->head.state & PUBLISHED ? node_frame(world, node) : WORLD_FRAME;
}

/* Where its tracking point is in that frame; during an update, where it is going. */
static inline pcz_vec3 node_target(const pcz_world *world, const node_record *node) {
    if (node->rig != NONE) {
        const rig_record *rig = &world->rigs.items[node->rig];
        return affine_point(&rig->pose, rig->tracking_point);
    }
    return node_changes(world, node) & EDIT_POSED ? world->edits.items[node->edit].position
                                                  : node->position;
}

/* Its map to that frame, likewise. */
pcz_transform node_pose(const pcz_world *world, const node_record *node);

/* A published node's bounds if it were at `position`, in its home's frame. */
static inline pcz_box node_box_at(const node_record *node, pcz_vec3 position) {
    const pcz_box extent = box_of_floats(&node->extent);
    return (pcz_box){vec_add(position, extent.min), vec_add(position, extent.max)};
}

static inline pcz_box node_box(const node_record *node) {
    return node_box_at(node, node->position);
}

static inline pcz_box node_box_in(const pcz_world *world, const node_record *node,
                                  uint32_t frame_index) {
    /* The test saves fetching the home, in the usual world that has no carriers. */
    return world->frames.count == 1
               ? node_box(node)
               : frame_box(world, node_frame(world, node), frame_index, node_box(node));
}

static inline pcz_vec3 node_world_center(const pcz_world *world, uint32_t index) {
    const node_record *node = &world->nodes.items[index];
    const pcz_box extent = box_of_floats(&node->extent);
    return frame_point(world, node_frame(world, node), WORLD_FRAME,
                       vec_add(node->position, box_center(&extent)));
}

/* Where things in the coordinates of a rigged node are fixed. NONE is the world. */
anchor anchor_of(const pcz_world *world, uint32_t node_index);
pcz_transform anchor_in(const pcz_world *world, const anchor *fixed, uint32_t frame_index);

/* A published node's map to the world. */
pcz_transform node_to_world(const pcz_world *world, uint32_t index);

/* Whether one was teleported in this round and the other was not. */
bool frames_jumped_apart(const pcz_world *world, uint32_t a, uint32_t b);

/* Has `ref` queued when either frame next moves. False if memory ran out. */
bool frames_watch(pcz_world *world, uint32_t a, uint32_t b, uint32_t ref);

/* The node whose motion moves a rigged node: its parent, else its carrier, else NONE. */
uint32_t node_support(const pcz_world *world, uint32_t index);

/* Whether `index`, which is rigged or NONE, is `mover` or is moved by it. */
bool node_is_moved_by(const pcz_world *world, uint32_t index, uint32_t mover);

/* A node may not enter a zone that it moves, or one that is destroyed. NONE may enter any. */
static inline bool zone_admits(const pcz_world *world, uint32_t zone_number, uint32_t traveller) {
    if (traveller == NONE || !zone_is_alive(world, zone_number)) {
        return traveller == NONE;
    }
    const uint32_t frame_index = world->zones.items[zone_number].frame;
    return frame_index == WORLD_FRAME ||
           !node_is_moved_by(world, world->frames.items[frame_index].carrier, traveller);
}

/* Once a node has a new support: queues whatever now moves it from within a zone that it carries.
 */
void evict_supports(pcz_world *world, uint32_t index);

/* Queues whatever `ref` names, if it is alive. */
void ref_queue(pcz_world *world, uint32_t ref);

/* The same for each ref of one kind in a set. */
void refs_queue(pcz_world *world, const id_set *refs, uint32_t kind);

#endif
