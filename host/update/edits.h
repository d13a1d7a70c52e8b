/* Carrying out what the caller has set on a node. Doing so again changes nothing. */
#ifndef PCZ_UPDATE_EDITS_H
#define PCZ_UPDATE_EDITS_H

#include "world/frame.h"
#include "world/rig.h"

static inline void take_settings(node_record *node, const node_edit *edit) {
    if ((edit->changes & EDIT_MASK) && edit->mask != node->mask) {
        node->mask = edit->mask;
        node->head.state |= NODE_RESTATED;
    }
    if ((edit->changes & EDIT_FLAGS) && edit->flags != node_flags(node)) {
        node_set_flags(node, edit->flags);
        node->head.state |= NODE_RESTATED;
    }
}

static inline void take_turn(const pcz_world *world, node_record *node, const node_edit *edit) {
    turn_record *turn = turn_of(world, node);
    if (edit->changes & EDIT_ROTATION) {
        turn->rotation = edit->rotation;
    }
    if (node->rig != NONE) {
        world->rigs.items[node->rig].state |= RIG_TURNED;
    } else if ((node->head.state & NODE_SHAPE_BITS) == (NODE_BOUNDED | NODE_COVERED) &&
               (!(edit->changes & EDIT_SHAPE) || bounds_are_usual(&turn->bounds))) {
        node->extent = extent_turned(turn);
    } else {
        node_take_shape(node, node_pose(world, node), &turn->bounds, vec_splat(0));
    }
}

/* For a node that has an edit, whose numbers are in its own frame. */
__attribute__((always_inline)) static inline void take_edit(const pcz_world *world,
                                                            node_record *node) {
    node_edit *edit = &world->edits.items[node->edit];
    const unsigned changes = edit->changes;
    if (changes == EDIT_POSED || (changes == EDIT_POSITION && node->rig == NONE)) {
        edit->changes = EDIT_POSED;
        return;
    }
    if (changes & (EDIT_MASK | EDIT_FLAGS)) {
        take_settings(node, edit);
    }
    if (changes & (EDIT_ROTATION | EDIT_SHAPE)) {
        take_turn(world, node, edit);
    }
    if (node->rig != NONE && (changes & (EDIT_POSITION | EDIT_ROTATION | EDIT_SHAPE))) {
        rig_record *rig = &world->rigs.items[node->rig];
        rig->position = changes & EDIT_POSITION ? edit->position : rig->position;
        rig->state |= RIG_STALE;
    }
    edit->changes =
        (changes & (EDIT_ZONE | EDIT_POSED)) | (changes & EDIT_POSITION ? EDIT_POSED : 0);
}

#endif
