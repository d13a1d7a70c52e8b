/* Making and destroying nodes. */
#include "light/lighting.h"
#include "portal/side.h"
#include "world/frame.h"
#include "world/rig.h"
#include "zone/zone.h"

/* A descriptor, checked and with its defaults filled in. */
typedef struct recipe {
    uint32_t parent, zone;
    pcz_quat rotation;
    pcz_vec3 scale;
    pcz_index_box bounds;
} recipe;

/* Whether it is the usual descriptor, with nothing left to check but the zone: a sound box round a
 * position, perhaps turned. It errs towards no. */
static inline bool is_usual(const pcz_node_desc *desc) {
    const pcz_box *box = &desc->bounds;
    const pcz_quat *turn = &desc->rotation;
    const pcz_vec3 size = vec_add(vec_abs(box->min), vec_abs(box->max));
    const pcz_vec3 all = vec_add(size, vec_abs(desc->position));
    const pcz_vec3 beside = vec_max(box->min, vec_scale(box->max, -1));
    const double unit = desc->scale.x == 1;
    const pcz_vec3 unused =
        vec_add(vec_abs(desc->tracking_point), vec_abs(vec_sub(desc->scale, vec_splat(unit))));
    const double sine = fabs(turn->x) + fabs(turn->y) + fabs(turn->z);
    return (unused.x + unused.y + unused.z == 0) && (size.x > 0) && (sine == 0 || sine > 1e-50) &&
           (all.x + all.y + all.z + sine + fabs(turn->w) <= PCZ_MAX_COORDINATE) &&
           (greater(greater(beside.x, beside.y), beside.z) <= 0) && RESERVED_IS_ZERO(desc) &&
           ((desc->parent.bits | (desc->flags & ~(uint32_t)NODE_KNOWN_FLAGS)) == 0);
}

static pcz_status read_desc(const pcz_world *world, const pcz_node_desc *desc, recipe *out,
                            pcz_error *error) {
    CHECK_RESERVED(desc, error);
    TRY(node_resolve_optional(world, desc->parent, &out->parent, error));
    TRY(zone_resolve_optional(world, desc->zone, &out->zone, error));
    out->rotation = desc->rotation;
    out->scale = vec_is_zero(desc->scale) ? vec_splat(1) : desc->scale;
    TRY(node_check_position(desc->position, "position", error));
    TRY(node_check_position(desc->tracking_point, "tracking point", error));
    TRY(node_check_rotation(&out->rotation, error));
    TRY(node_check_scale(&out->scale, error));
    TRY(node_check_bounds(&desc->bounds, &out->bounds, error));
    return node_check_flags(desc->flags, error);
}

static bool needs_rig(const pcz_node_desc *desc, const recipe *parts) {
    return parts->parent != NONE || !vec_equal(parts->scale, vec_splat(1)) ||
           !vec_is_zero(desc->tracking_point);
}

/* Room for it and its parts is reserved, here and in the next two. */
static inline uint32_t take_node(pcz_world *world, const pcz_node_desc *desc) {
    const uint32_t index = pool_take(&world->nodes);
    node_record *made = &world->nodes.items[index];
    *made = (node_record){.head = pool_born(&world->nodes, index),
                          .edit = NONE,
                          .turn = NONE,
                          .rig = NONE,
                          .home = desc->zone.bits ? handle_index(desc->zone.bits) : NONE,
                          .mask = desc->mask ? desc->mask : UINT32_MAX,
                          .position = desc->position,
                          .first_id = desc->id};
    node_set_flags(made, desc->flags);
    pool_queue(&world->nodes, index);
    if (made->home != NONE) {
        world->zones.items[made->home].awaited++;
    }
    return index;
}

static inline uint32_t make_usual(pcz_world *world, const pcz_node_desc *desc) {
    const uint32_t index = take_node(world, desc);
    node_record *made = &world->nodes.items[index];
    made->head.state |= NODE_BOUNDED | NODE_COVERED;
    made->extent = finite_box_to_floats(&desc->bounds);
    if (!quat_is_identity(desc->rotation)) {
        turn_ensure(world, index);
        turn_of(world, made)->rotation = quat_unit(desc->rotation);
        made->extent = extent_turned(turn_of(world, made));
    }
    return index;
}

static uint32_t make_any(pcz_world *world, const pcz_node_desc *desc) {
    recipe parts = {0};
    (void)read_desc(world, desc, &parts, NULL);
    const uint32_t index = take_node(world, desc);
    node_record *made = &world->nodes.items[index];
    if (needs_rig(desc, &parts) || !quat_is_identity(parts.rotation)) {
        turn_ensure(world, index);
        *turn_of(world, made) = (turn_record){{parts.rotation}, parts.bounds};
    }
    if (needs_rig(desc, &parts)) {
        rig_ensure(world, index);
        rig_record *rig = rig_of(world, index);
        rig->scale = parts.scale;
        rig->tracking_point = desc->tracking_point;
        rig->state = RIG_STALE | RIG_TURNED;
        rig_set_parent(world, index, parts.parent);
    } else {
        node_take_shape(made, node_pose(world, made), &parts.bounds, vec_splat(0));
        state_clear(&made->head, NODE_RESTATED);
        if (made->turn != NONE && bounds_are_usual(&parts.bounds)) {
            made->extent =
                extent_turned(turn_of(world, made)); /* to the bit as make_usual has it */
        }
    }
    return index;
}

static pcz_status prepare(pcz_world *world, const pcz_node_desc *descs, uint32_t count,
                          bool *all_usual) {
    if (count > PCZ_MAX_NODES - (world->nodes.count - world->nodes.lists.reusable)) {
        return FAIL(&world->error, PCZ_ERROR_LIMIT, "a world holds at most %u nodes",
                    PCZ_MAX_NODES);
    }
    uint32_t turn_count = 0;
    uint32_t rig_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        recipe parts;
        if (is_usual(&descs[i]) &&
            zone_resolve_optional(world, descs[i].zone, &parts.zone, NULL) == PCZ_OK) {
            turn_count += !quat_is_identity(descs[i].rotation);
            continue;
        }
        *all_usual = false;
        const pcz_status status = read_desc(world, &descs[i], &parts, &world->error);
        if (status != PCZ_OK) {
            message_prepend(&world->error, "node %u of %u (id %llu): ", i + 1, count,
                            (unsigned long long)descs[i].id);
            return status;
        }
        if (parts.parent != NONE && !rig_ensure(world, parts.parent)) {
            return FAIL_MEMORY(&world->error);
        }
        rig_count += needs_rig(&descs[i], &parts);
        turn_count += needs_rig(&descs[i], &parts) || !quat_is_identity(parts.rotation);
    }
    return pool_reserve(&world->allocator, &world->nodes, count) &&
                   array_reserve(&world->allocator, &world->turns, turn_count) &&
                   array_reserve(&world->allocator, &world->rigs, rig_count)
               ? PCZ_OK
               : FAIL_MEMORY(&world->error);
}

pcz_status pcz_node_create_many(pcz_world *world, const pcz_node_desc *descs, uint32_t count,
                                pcz_node *out) {
    if (!world || (count && !descs)) {
        return FAIL(error_of(world), PCZ_ERROR_ARGUMENT, "the node descriptor is null");
    }
    bool all_usual = true;
    TRY(prepare(world, descs, count, &all_usual));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index =
            all_usual ? make_usual(world, &descs[i]) : make_any(world, &descs[i]);
        if (out) {
            out[i] = node_handle(world, index);
        }
    }
    return PCZ_OK;
}

pcz_status pcz_node_create(pcz_world *world, const pcz_node_desc *desc, pcz_node *out) {
    return pcz_node_create_many(world, desc, 1, out);
}

static void kill_attached(pcz_world *world, uint32_t index, uint32_t ref) {
    const uint32_t other = ref_index(ref);
    if (ref_kind(ref) == REF_SIDE && (world->sides.items[other].head.state & ALIVE)) {
        const portal_side *side = &world->sides.items[other];
        if (side_own_node(side) == index) {
            side_kill(world, other);
        }
    } else if (ref_kind(ref) == REF_ZONE && zone_is_alive(world, other)) {
        if (world->frames.items[world->zones.items[other].frame].carrier == index) {
            zone_kill(world, other);
        } else {
            zone_drop_volume(world, other);
        }
    } else if (ref_kind(ref) == REF_LIGHT) {
        light_kill(world, other);
    }
}

static void kill_node(pcz_world *world, uint32_t index) {
    pool_kill(&world->nodes, index);
    pool_queue(&world->nodes, index);
    if (world->nodes.items[index].rig == NONE) {
        return;
    }
    const rig_record *rig = rig_of(world, index);
    ID_SET_EACH (&rig->attached, ref) {
        kill_attached(world, index, ref);
    }
    if (rig->carried != NONE) {
        pool_kill(&world->frames, rig->carried);
    }
}

pcz_status pcz_node_destroy(pcz_world *world, pcz_node handle) {
    uint32_t root;
    TRY(node_resolve(world, handle, &root, error_of(world)));
    if (world->nodes.items[root].rig == NONE) {
        kill_node(world, root);
        return PCZ_OK;
    }
    rig_set_parent(world, root, NONE);
    /* Walks by the links and not by recursion, since a hierarchy may be very deep. */
    for (uint32_t at = root; at != NONE;) {
        kill_node(world, at);
        if (rig_of(world, at)->first_child != NONE) {
            at = rig_of(world, at)->first_child;
            continue;
        }
        while (at != root && rig_of(world, at)->next == NONE) {
            at = rig_of(world, at)->parent;
        }
        at = rig_of(world, at)->next;
    }
    return PCZ_OK;
}
