/* Edits to nodes. Each is noted in the node's node_edit, and the next update carries it out. */
#include "world/frame.h"
#include "world/rig.h"

enum { PREFETCH_DISTANCE = 32 };

/* Room in world.edits is reserved. */
__attribute__((always_inline)) static inline node_edit *open_edit(pcz_world *world, uint32_t index,
                                                                  unsigned changes) {
    node_record *node = &world->nodes.items[index];
    unsigned before = 0;
    if (node->edit == NONE) {
        node->edit = world->edits.count++;
        pool_queue(&world->nodes, index);
    } else {
        before = world->edits.items[node->edit].changes;
    }
    world->edits.items[node->edit].changes = (uint16_t)(before | changes);
    return &world->edits.items[node->edit];
}

/* The last step of an edit that can fail. It also gives the node the part that `ensure` makes. */
static inline pcz_status begin_edit(pcz_world *world, pcz_node handle,
                                    bool (*ensure)(pcz_world *, uint32_t), uint32_t *index) {
    TRY(node_resolve(world, handle, index, error_of(world)));
    const bool has_room = world->nodes.items[*index].edit != NONE ||
                          array_reserve(&world->allocator, &world->edits, 1);
    return has_room && (!ensure || ensure(world, *index)) ? PCZ_OK : FAIL_MEMORY(&world->error);
}

static inline bool ensure_turn(pcz_world *world, uint32_t index) {
    return world->nodes.items[index].turn != NONE || turn_ensure(world, index);
}

static void put_scale(pcz_world *world, uint32_t index, pcz_vec3 scale) {
    open_edit(world, index, EDIT_SHAPE);
    rig_of(world, index)->scale = scale;
}

static inline void put_bounds(pcz_world *world, uint32_t index, const pcz_index_box *bounds) {
    const node_record *node = &world->nodes.items[index];
    open_edit(world, index, EDIT_SHAPE);
    turn_of(world, node)->bounds = *bounds;
    if (node->rig != NONE) {
        refs_queue(world, &rig_of(world, index)->attached, REF_ZONE); /* it may be an enclosure */
    }
}

pcz_status pcz_node_set_position(pcz_world *world, pcz_node handle, pcz_vec3 position) {
    uint32_t index;
    TRY(begin_edit(world, handle, NULL, &index));
    TRY(node_check_position(position, "position", &world->error));
    open_edit(world, index, EDIT_POSITION)->position = position;
    return PCZ_OK;
}

pcz_status pcz_node_set_rotation(pcz_world *world, pcz_node handle, pcz_quat rotation) {
    uint32_t index;
    TRY(node_check_rotation(&rotation, error_of(world)));
    TRY(begin_edit(world, handle, ensure_turn, &index));
    open_edit(world, index, EDIT_ROTATION)->rotation = rotation;
    return PCZ_OK;
}

pcz_status pcz_node_set_scale(pcz_world *world, pcz_node handle, pcz_vec3 scale) {
    uint32_t index;
    TRY(node_check_scale(&scale, error_of(world)));
    TRY(begin_edit(world, handle, rig_ensure, &index));
    put_scale(world, index, scale);
    return PCZ_OK;
}

pcz_status pcz_node_set_bounds(pcz_world *world, pcz_node handle, pcz_box bounds) {
    uint32_t index;
    pcz_index_box kept;
    TRY(node_check_bounds(&bounds, &kept, error_of(world)));
    TRY(begin_edit(world, handle, ensure_turn, &index));
    put_bounds(world, index, &kept);
    return PCZ_OK;
}

pcz_status pcz_node_set_tracking_point(pcz_world *world, pcz_node handle, pcz_vec3 point) {
    uint32_t index;
    TRY(node_check_position(point, "tracking point", error_of(world)));
    TRY(begin_edit(world, handle, rig_ensure, &index));
    open_edit(world, index, EDIT_SHAPE);
    rig_of(world, index)->tracking_point = point;
    world->nodes.items[index].head.state |= NODE_RESTATED;
    return PCZ_OK;
}

pcz_status pcz_node_set_mask(pcz_world *world, pcz_node handle, uint32_t mask) {
    uint32_t index;
    TRY(begin_edit(world, handle, NULL, &index));
    open_edit(world, index, EDIT_MASK)->mask = mask;
    return PCZ_OK;
}

pcz_status pcz_node_set_id(pcz_world *world, pcz_node handle, uint64_t id) {
    uint32_t index;
    TRY(node_resolve(world, handle, &index, error_of(world)));
    node_record *node = &world->nodes.items[index];
    if (!(node->head.state & PUBLISHED)) {
        node->first_id = id;
        return PCZ_OK;
    }
    world->zones.items[node->home].slots.items[node->slot].id = id;
    for (uint32_t at = node->first_visit; at != NONE; at = world->visits.items[at].next) {
        const zone_visit *visit = &world->visits.items[at];
        world->zones.items[visit->zone].slots.items[visit->slot].id = id;
    }
    return PCZ_OK;
}

pcz_status pcz_node_set_flags(pcz_world *world, pcz_node handle, uint32_t flags) {
    uint32_t index;
    TRY(begin_edit(world, handle, NULL, &index));
    TRY(node_check_flags(flags, &world->error));
    if ((flags ^ node_flags(&world->nodes.items[index])) & PCZ_NODE_QUIET) {
        return FAIL(&world->error, PCZ_ERROR_ARGUMENT,
                    "PCZ_NODE_QUIET is fixed when a node is made");
    }
    open_edit(world, index, EDIT_FLAGS)->flags = (uint16_t)flags;
    return PCZ_OK;
}

/* `home` may be NONE. */
static pcz_status give_home(pcz_world *world, uint32_t index, uint32_t home) {
    if (home != NONE && !zone_admits(world, home, index)) {
        return FAIL(&world->error, PCZ_ERROR_ARGUMENT,
                    "the node carries zone '%s', so it cannot be in it",
                    zone_label(&world->zones.items[home]));
    }
    node_record *node = &world->nodes.items[index];
    open_edit(world, index, EDIT_ZONE)->zone = home;
    node->home = node->head.state & PUBLISHED ? node->home : home;
    node->head.state |= NODE_RESTATED;
    return PCZ_OK;
}

pcz_status pcz_node_set_zone(pcz_world *world, pcz_node handle, pcz_zone zone) {
    uint32_t index;
    uint32_t home;
    TRY(begin_edit(world, handle, NULL, &index));
    TRY(zone_resolve(world, zone, &home, &world->error));
    return give_home(world, index, home);
}

pcz_status pcz_node_teleport(pcz_world *world, pcz_node handle, pcz_vec3 position, pcz_zone zone) {
    uint32_t index;
    uint32_t home;
    TRY(begin_edit(world, handle, NULL, &index));
    TRY(zone_resolve_optional(world, zone, &home, &world->error));
    TRY(node_check_position(position, "position", &world->error));
    TRY(give_home(world, index, home));
    open_edit(world, index, EDIT_POSITION)->position = position;
    world->nodes.items[index].head.state |= NODE_JUMPED;
    return PCZ_OK;
}

/* The rest is for many at once. It is inlined by force, so that pcz_node_set_positions has a copy
 * with nothing in it but positions. */
#define BATCH_STEP __attribute__((always_inline)) static inline

BATCH_STEP void read_numbers(const pcz_array *array, uint32_t at, size_t count, void *out) {
    const size_t size = array->flags & PCZ_ARRAY_FLOATS ? sizeof(float) : sizeof(double);
    const char *from =
        (const char *)array->first + at * (array->stride ? array->stride : count * size);
    if (size == sizeof(double)) {
        memcpy(out, from, count * sizeof(double));
        return;
    }
    double numbers[6];
    for (size_t i = 0; i < count; i++) {
        float narrow;
        memcpy(&narrow, from + i * sizeof narrow, sizeof narrow);
        numbers[i] = narrow;
    }
    memcpy(out, numbers, count * sizeof *numbers);
}

BATCH_STEP pcz_node read_handle(const pcz_array *array, uint32_t at) {
    pcz_node handle;
    memcpy(&handle,
           (const char *)array->first + at * (array->stride ? array->stride : sizeof handle),
           sizeof handle);
    return handle;
}

BATCH_STEP pcz_vec3 read_vector(const pcz_array *array, uint32_t at) {
    pcz_vec3 vector;
    read_numbers(array, at, 3, &vector);
    return vector;
}

BATCH_STEP pcz_status read_rotation(const pcz_array *array, uint32_t at, pcz_quat *out,
                                    pcz_error *error) {
    pcz_quat q;
    read_numbers(array, at, 4, &q);
    *out = array->flags & PCZ_ARRAY_W_FIRST ? (pcz_quat){q.y, q.z, q.w, q.x} : q;
    return node_check_rotation(out, error);
}

BATCH_STEP pcz_status read_scale(const pcz_array *array, uint32_t at, pcz_vec3 *out,
                                 pcz_error *error) {
    *out = read_vector(array, at);
    return node_check_scale(out, error);
}

BATCH_STEP pcz_status read_bounds(const pcz_array *array, uint32_t at, pcz_index_box *out,
                                  pcz_error *error) {
    pcz_box bounds;
    read_numbers(array, at, 6, &bounds);
    return node_check_bounds(&bounds, out, error);
}

/* Checks one node's numbers, and gives it the parts that they need. Its pose goes to `draft`. */
BATCH_STEP pcz_status prepare_entry(pcz_world *world, const pcz_node_arrays *arrays, uint32_t at,
                                    node_edit *draft) {
    pcz_error *error = &world->error;
    uint32_t index;
    pcz_vec3 scale = vec_splat(1);
    TRY(node_resolve(world, read_handle(&arrays->nodes, at), &index, error));
    if (arrays->positions.first) {
        draft->position = read_vector(&arrays->positions, at);
        TRY(node_check_position(draft->position, "position", error));
    }
    TRY(arrays->rotations.first ? read_rotation(&arrays->rotations, at, &draft->rotation, error)
                                : PCZ_OK);
    TRY(arrays->scales.first ? read_scale(&arrays->scales, at, &scale, error) : PCZ_OK);
    TRY(arrays->bounds.first ? read_bounds(&arrays->bounds, at, &(pcz_index_box){0}, error)
                             : PCZ_OK);
    const bool needs_turn =
        (arrays->rotations.first || arrays->bounds.first) && world->nodes.items[index].turn == NONE;
    return (!needs_turn || turn_ensure(world, index)) &&
                   (vec_equal(scale, vec_splat(1)) || rig_ensure(world, index))
               ? PCZ_OK
               : FAIL_MEMORY(error);
}

BATCH_STEP void put_entry(pcz_world *world, const pcz_node_arrays *arrays, uint32_t at,
                          const node_edit *draft) {
    const uint32_t index = handle_index(read_handle(&arrays->nodes, at).bits);
    node_edit *edit = open_edit(world, index,
                                (arrays->positions.first ? EDIT_POSITION : 0) |
                                    (arrays->rotations.first ? EDIT_ROTATION : 0));
    if (edit != draft) {
        edit->position = arrays->positions.first ? draft->position : edit->position;
        edit->rotation = arrays->rotations.first ? draft->rotation : edit->rotation;
    }
    pcz_vec3 scale;
    if (arrays->scales.first && world->nodes.items[index].rig != NONE &&
        read_scale(&arrays->scales, at, &scale, NULL) == PCZ_OK &&
        !vec_equal(scale, rig_of(world, index)->scale)) {
        put_scale(world, index, scale);
    }
    pcz_index_box bounds;
    if (arrays->bounds.first && read_bounds(&arrays->bounds, at, &bounds, NULL) == PCZ_OK) {
        put_bounds(world, index, &bounds);
    }
}

BATCH_STEP void prefetch_ahead(const pcz_world *world, const pcz_array *nodes, uint32_t at,
                               uint32_t count) {
    if (at + PREFETCH_DISTANCE < count) {
        const uint32_t coming = handle_index(read_handle(nodes, at + PREFETCH_DISTANCE).bits);
        prefetch_element(world->nodes.items, coming, sizeof(node_record));
    }
}

/* Nothing changes unless all are good. Until that is known, their poses wait just past the last
 * edit, which is where most of them will stay. */
BATCH_STEP pcz_status set_many(pcz_world *world, const pcz_node_arrays *arrays, uint32_t count) {
    if (count == 0) {
        return PCZ_OK;
    }
    if (!array_reserve(&world->allocator, &world->edits, count)) {
        return FAIL_MEMORY(&world->error);
    }
    node_edit *drafts = &world->edits.items[world->edits.count];
    for (uint32_t i = 0; i < count; i++) {
        prefetch_ahead(world, &arrays->nodes, i, count);
        const pcz_status status = prepare_entry(world, arrays, i, &drafts[i]);
        if (status != PCZ_OK) {
            if (count > 1) {
                message_prepend(&world->error, "node %u of %u: ", i + 1, count);
            }
            return status;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        prefetch_ahead(world, &arrays->nodes, i, count);
        put_entry(world, arrays, i, &drafts[i]);
    }
    return PCZ_OK;
}

pcz_status pcz_node_set_positions(pcz_world *world, const pcz_node *nodes,
                                  const pcz_vec3 *positions, uint32_t count) {
    if (!world || (count && (!nodes || !positions))) {
        return FAIL(error_of(world), PCZ_ERROR_ARGUMENT, "the nodes or the positions are null");
    }
    return set_many(world, &(pcz_node_arrays){.nodes.first = nodes, .positions.first = positions},
                    count);
}

/* What engines hand over each frame has copies too. `kind` is zero or PCZ_ARRAY_FLOATS. */
BATCH_STEP pcz_status set_poses(pcz_world *world, const pcz_node_arrays *arrays, uint32_t count,
                                uint32_t kind) {
    pcz_node_arrays known = {
        .nodes = arrays->nodes,
        .positions = {arrays->positions.first, arrays->positions.stride, kind}};
    if (!arrays->rotations.first) {
        return set_many(world, &known, count);
    }
    known.rotations = arrays->rotations;
    known.rotations.flags = kind | (arrays->rotations.flags & PCZ_ARRAY_W_FIRST);
    return set_many(world, &known, count);
}

pcz_status pcz_node_set_many(pcz_world *world, const pcz_node_arrays *arrays, uint32_t count) {
    if (!world || !arrays || (count && !arrays->nodes.first)) {
        return FAIL(error_of(world), PCZ_ERROR_ARGUMENT, "the arrays, or their nodes, are null");
    }
    CHECK_RESERVED(arrays, &world->error);
    const uint32_t others = arrays->positions.flags | arrays->scales.flags | arrays->bounds.flags;
    if (arrays->nodes.flags || (others & ~(uint32_t)PCZ_ARRAY_FLOATS) ||
        (arrays->rotations.flags & ~(uint32_t)(PCZ_ARRAY_FLOATS | PCZ_ARRAY_W_FIRST))) {
        return FAIL(&world->error, PCZ_ERROR_ARGUMENT, "an array has a flag that is not for it");
    }
    const uint32_t kind = arrays->positions.flags;
    if (arrays->positions.first && !arrays->scales.first && !arrays->bounds.first &&
        (!arrays->rotations.first || (arrays->rotations.flags & PCZ_ARRAY_FLOATS) == kind)) {
        return kind ? set_poses(world, arrays, count, PCZ_ARRAY_FLOATS)
                    : set_poses(world, arrays, count, 0);
    }
    const pcz_node_arrays copy = *arrays; /* which the compiler can keep in registers */
    return set_many(world, &copy, count);
}
