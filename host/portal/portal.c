/* Making, editing, reading and destroying portals. */
#include "geom/polygon.h"
#include "portal/side.h"
#include "trace/warp.h"
#include "world/frame.h"
#include "world/rig.h"

#include <string.h>

#define MAX_SIDES (1u << 26)

static const char *fault_in_kind(const pcz_world *world, const pcz_portal_desc *desc,
                                 const portal_side *front) {
    const uint32_t flags = front->flags;
    if (flags &
        ~(uint32_t)(PCZ_PORTAL_ONE_WAY | PCZ_PORTAL_OUTER | PCZ_PORTAL_ANTI | PCZ_PORTAL_MIRROR)) {
        return flags & PCZ_PORTAL_WARP
                   ? "a teleporter is made from two halves, by pcz_portal_link_warp"
                   : "it has an unknown flag";
    }
    if ((desc->flags & PCZ_PORTAL_FOLLOWS_NODE) &&
        (!desc->node.bits || (flags & PCZ_PORTAL_OUTER))) {
        return "a portal that follows its node needs one, and cannot be an outer portal";
    }
    if (flags & PCZ_PORTAL_MIRROR) {
        return flags != PCZ_PORTAL_MIRROR || front->target != front->zone ||
                       desc->shape.kind != PCZ_SHAPE_POLYGON
                   ? "a mirror is a polygon, with no other flag, that leads to no other zone"
                   : NULL;
    }
    if (flags & PCZ_PORTAL_ANTI) {
        return flags != PCZ_PORTAL_ANTI || front->target != NONE ||
                       desc->shape.kind != PCZ_SHAPE_POLYGON
                   ? "an anti-portal is a polygon, with no target and no other flag"
                   : NULL;
    }
    if (front->target == front->zone) {
        return "it leads to its own zone, which only a mirror or a teleporter can";
    }
    if (flags & PCZ_PORTAL_OUTER) {
        return world->zones.items[front->zone].frame == WORLD_FRAME
                   ? "an outer portal must be in a zone that has a carrier"
                   : NULL;
    }
    return (flags & PCZ_PORTAL_ONE_WAY) && front->target == NONE ? "a one-way portal needs a target"
                                                                 : NULL;
}

static bool has_two_sides(const portal_side *front) {
    return !(front->flags & (PCZ_PORTAL_ONE_WAY | PCZ_PORTAL_MIRROR)) &&
           (front->target != NONE || (front->flags & PCZ_PORTAL_OUTER));
}

static bool reserve_mention(pcz_world *world, uint32_t zone_number) {
    return zone_number == NONE ||
           id_set_reserve(&world->allocator, &world->zones.items[zone_number].set.sides, 1);
}

static void mention(pcz_world *world, uint32_t zone_number, uint32_t index) {
    if (zone_number != NONE) {
        id_set_add(&world->allocator, &world->zones.items[zone_number].set.sides, index);
    }
}

static void unmention(pcz_world *world, uint32_t zone_number, uint32_t index) {
    /* A dying zone's set is being walked, and goes as a whole. */
    if (zone_is_alive(world, zone_number)) {
        id_set_remove(&world->zones.items[zone_number].set.sides, index);
    }
}

static id_set *outer_sides_of(pcz_world *world, const portal_side *inner) {
    return &world->frames.items[world->zones.items[inner->zone].frame].outer_sides;
}

/* Fills in both sides, short of their places in the pool. */
static pcz_status gather_sides(pcz_world *world, const pcz_portal_desc *desc, portal_side *front,
                               portal_side *back) {
    pcz_error *error = &world->error;
    const pcz_allocator *allocator = &world->allocator;
    CHECK_RESERVED(desc, error);
    TRY(name_check(&world->portal_names, desc->name, "portal", error));
    TRY(zone_resolve(world, desc->zone, &front->zone, error));
    TRY(zone_resolve_optional(world, desc->target, &front->target, error));
    TRY(node_resolve_optional(world, desc->node, &front->mount.node, error));
    TRY(channels_check(desc->blocks, error));
    if ((desc->flags & PCZ_PORTAL_MIRROR) && front->target == NONE) {
        front->target = front->zone;
    }
    const char *fault = fault_in_kind(world, desc, front);
    if (fault) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "%s", fault);
    }
    if (world->sides.count - world->sides.lists.reusable > MAX_SIDES - 2) {
        return FAIL(error, PCZ_ERROR_LIMIT, "a world holds at most %u sides of portals", MAX_SIDES);
    }
    if (front->mount.node == NONE) {
        front->mount.node = world->frames.items[world->zones.items[front->zone].frame].carrier;
    }
    TRY(outline_copy(allocator, &desc->shape, &front->mount.shape, error));

    bool room = !desc->name || (front->name = memory_copy_text(allocator, desc->name));
    if (has_two_sides(front)) {
        back->zone = front->target;
        back->target = front->zone;
        back->mount.node = front->mount.node;
        room = room && outline_copy_reversed(allocator, &front->mount.shape, &back->mount.shape) &&
               (!desc->name || (back->name = memory_copy_text(allocator, desc->name)));
    }
    if (front->flags & PCZ_PORTAL_OUTER) {
        room = room && id_set_reserve(allocator, outer_sides_of(world, front), 1) &&
               (front->target == NONE || array_push(allocator, &front->outside, front->target));
    }
    room = room && name_map_reserve(allocator, &world->portal_names) &&
           rig_reserve_attachments(world, front->mount.node, 2) &&
           reserve_mention(world, front->zone) && reserve_mention(world, front->target) &&
           pool_reserve(allocator, &world->sides, 2);
    return room ? PCZ_OK : FAIL_MEMORY(error);
}

static uint32_t add_side(pcz_world *world, portal_side *side) {
    const uint32_t index = pool_take(&world->sides);
    side->head = pool_born(&world->sides, index);
    world->sides.items[index] = *side;
    rig_attach(world, side->mount.node, ref_make(REF_SIDE, index));
    pool_queue(&world->sides, index);
    return index;
}

void side_release(pcz_world *world, portal_side *side) {
    memory_release_text(&world->allocator, side->name);
    side->name = NULL;
    outline_release(&world->allocator, &side->mount.shape);
    mount_destroy(&world->allocator, side->own);
    side->own = NULL;
    array_release(&world->allocator, &side->outside);
    array_release(&world->allocator, &side->cabins);
}

pcz_status pcz_portal_create(pcz_world *world, const pcz_portal_desc *desc, pcz_portal *out) {
    if (!world || !desc) {
        return FAIL(error_of(world), PCZ_ERROR_ARGUMENT, "the portal descriptor is null");
    }
    portal_side front = {.twin = NONE,
                         .namesake = NONE,
                         .flags = desc->flags & ~(uint32_t)PCZ_PORTAL_FOLLOWS_NODE,
                         .blocks = desc->blocks,
                         .openness = 1,
                         .id = desc->id,
                         .first_gate = NONE};
    portal_side back = front;
    const pcz_status status = gather_sides(world, desc, &front, &back);
    if (status != PCZ_OK) {
        side_release(world, &front);
        side_release(world, &back);
        message_prepend(&world->error, "portal '%.200s': ", desc->name ? desc->name : "(unnamed)");
        return status;
    }
    const uint32_t first = add_side(world, &front);
    portal_side *sides = world->sides.items;
    sides[first].head.state |=
        SIDE_LEADS | (desc->flags & PCZ_PORTAL_FOLLOWS_NODE ? SIDE_FOLLOWS : 0);
    uint32_t keeper_of_target = first;
    if (has_two_sides(&front)) {
        const uint32_t second = add_side(world, &back);
        sides[first].twin = sides[first].namesake = second;
        sides[second].twin = sides[second].namesake = first;
        keeper_of_target = front.flags & PCZ_PORTAL_OUTER ? first : second;
    }
    mention(world, front.zone, first);
    mention(world, front.target, keeper_of_target);
    if (front.flags & PCZ_PORTAL_OUTER) {
        id_set_add(&world->allocator, outer_sides_of(world, &front), first);
    }
    if (front.name) {
        name_map_put(&world->portal_names, front.name, first);
    }
    if (out) {
        *out = side_handle(world, first);
    }
    return PCZ_OK;
}

static void kill_one_side(pcz_world *world, uint32_t index) {
    portal_side *side = &world->sides.items[index];
    pool_kill(&world->sides, index);
    pool_queue(&world->sides, index);
    rig_detach(world, side->mount.node, ref_make(REF_SIDE, index));
    unmention(world, side->zone, index);
    unmention(world, side->target, index);
    for (uint32_t i = 0; i < side->outside.count; i++) {
        unmention(world, side->outside.items[i], index);
    }
    portal_side *namesake = side->namesake != NONE ? &world->sides.items[side->namesake] : NULL;
    if (namesake) {
        namesake->namesake = NONE;
    }
    if (side->name && name_map_find(&world->portal_names, side->name) == index) {
        name_map_remove(&world->portal_names, side->name);
        if (namesake) {
            name_map_put(&world->portal_names, namesake->name, side->namesake);
        }
    }
}

void side_kill(pcz_world *world, uint32_t index) {
    if (!(world->sides.items[index].flags & PCZ_PORTAL_OUTER)) {
        side_unlink(world, index);
        kill_one_side(world, index);
        return;
    }
    /* The outer side has no zone of its own to stay in. */
    const uint32_t inner = side_inner(world, index);
    const uint32_t outer = world->sides.items[inner].twin;
    id_set_remove(outer_sides_of(world, &world->sides.items[inner]), inner);
    id_set_remove(&world->unresolved, inner);
    kill_one_side(world, inner);
    if (outer != NONE) {
        kill_one_side(world, outer);
    }
}

bool side_move_to(pcz_world *world, uint32_t index, uint32_t zone_number) {
    portal_side *side = &world->sides.items[index];
    if (zone_number == side->zone || (zone_number == side->target && !side_is_warp(side))) {
        return true;
    }
    if (!reserve_mention(world, zone_number)) {
        return false;
    }
    unmention(world, side->zone, index);
    mention(world, zone_number, index);
    side->zone = zone_number;
    side->target = side->flags & PCZ_PORTAL_MIRROR ? zone_number : side->target;
    pool_queue(&world->sides, index);
    if (side->twin != NONE) {
        world->sides.items[side->twin].target = zone_number;
        pool_queue(&world->sides, side->twin);
    }
    return true;
}

void side_forget_zone(pcz_world *world, uint32_t index, uint32_t dead_zone) {
    portal_side *side = &world->sides.items[index];
    if (!(side->head.state & ALIVE)) {
        return;
    }
    if (side->zone == dead_zone) {
        /* One that follows its node waits outdoors until the node has a new home. */
        if (!(side->head.state & SIDE_FOLLOWS) || !side_move_to(world, index, DEFAULT_ZONE) ||
            side->zone == dead_zone) {
            side_kill(world, index);
        }
        return;
    }
    id_array_remove(&side->outside, dead_zone);
    side_follow_outside(world, index);
}

void side_follow_outside(pcz_world *world, uint32_t index) {
    portal_side *side = &world->sides.items[index];
    side->target = side->outside.count ? side->outside.items[0] : NONE;
    pool_queue(&world->sides, index);
    if (side->twin != NONE) {
        world->sides.items[side->twin].zone = side->target;
        pool_queue(&world->sides, side->twin);
    }
}

pcz_status pcz_portal_destroy(pcz_world *world, pcz_portal handle) {
    uint32_t index;
    TRY(side_resolve(world, handle, &index, error_of(world)));
    const uint32_t twin = world->sides.items[index].twin;
    side_kill(world, index);
    if (twin != NONE && (world->sides.items[twin].head.state & ALIVE)) {
        side_kill(world, twin);
    }
    return PCZ_OK;
}

static void set_state(pcz_world *world, uint32_t index, double openness, pcz_channels blocks) {
    const uint32_t both[2] = {index, world->sides.items[index].twin};
    for (int i = 0; i < 2 && both[i] != NONE; i++) {
        world->sides.items[both[i]].openness = openness;
        world->sides.items[both[i]].blocks = blocks;
        pool_queue(&world->sides, both[i]);
    }
}

pcz_status pcz_portal_set_openness(pcz_world *world, pcz_portal handle, double openness) {
    uint32_t index;
    TRY(side_resolve(world, handle, &index, error_of(world)));
    if (!(openness >= 0 && openness <= 1)) {
        return FAIL(&world->error, PCZ_ERROR_ARGUMENT,
                    "portal '%.200s': the openness is %g; it must be from 0 to 1",
                    side_label(&world->sides.items[index]), openness);
    }
    portal_side *side = &world->sides.items[index];
    set_state(world, index, openness, side->blocks);
    side->openness_version++;
    if (side->twin != NONE) {
        world->sides.items[side->twin].openness_version++;
    }
    return PCZ_OK;
}

pcz_status pcz_portal_set_blocks(pcz_world *world, pcz_portal handle, pcz_channels blocks) {
    uint32_t index;
    TRY(side_resolve(world, handle, &index, error_of(world)));
    TRY(channels_check(blocks, &world->error));
    set_state(world, index, world->sides.items[index].openness, blocks);
    return PCZ_OK;
}

/* The other side, if it has the same shape. */
static uint32_t shape_twin(const portal_side *side) {
    return side_is_warp(side) ? NONE : side->twin;
}

static pcz_status copy_shapes(pcz_world *world, const portal_side *side, const pcz_shape *shape,
                              pcz_shape copies[2]) {
    if (!shape || shape->kind != side->mount.shape.kind) {
        return FAIL(&world->error, PCZ_ERROR_ARGUMENT, "the shape is null, or of another kind");
    }
    TRY(outline_copy(&world->allocator, shape, &copies[0], &world->error));
    if (shape_twin(side) != NONE &&
        !outline_copy_reversed(&world->allocator, &copies[0], &copies[1])) {
        outline_release(&world->allocator, &copies[0]);
        return FAIL_MEMORY(&world->error);
    }
    return PCZ_OK;
}

pcz_status pcz_portal_set_shape(pcz_world *world, pcz_portal handle, const pcz_shape *shape) {
    uint32_t index;
    TRY(side_resolve(world, handle, &index, error_of(world)));
    pcz_shape copies[2];
    const pcz_status status = copy_shapes(world, &world->sides.items[index], shape, copies);
    if (status != PCZ_OK) {
        message_prepend(&world->error, "portal '%.200s': ", side_label(&world->sides.items[index]));
        return status;
    }
    const uint32_t both[2] = {index, shape_twin(&world->sides.items[index])};
    for (int i = 0; i < 2 && both[i] != NONE; i++) {
        portal_side *side = &world->sides.items[both[i]];
        outline_release(&world->allocator, &side->mount.shape);
        side->mount.shape = copies[i];
        side->head.state |= SIDE_RESHAPED;
        pool_queue(&world->sides, both[i]);
    }
    return PCZ_OK;
}

pcz_status pcz_portal_find(const pcz_world *world, const char *name, pcz_portal *out) {
    if (!world || !name || !out) {
        return PCZ_ERROR_ARGUMENT;
    }
    *out = side_handle(world, name_map_find(&world->portal_names, name));
    return out->bits ? PCZ_OK : PCZ_ERROR_NOT_FOUND;
}

pcz_status pcz_portal_get(const pcz_world *world, pcz_portal handle, pcz_portal_info *out) {
    uint32_t index;
    TRY(out ? side_resolve(world, handle, &index, NULL) : PCZ_ERROR_ARGUMENT);
    const portal_side *side = &world->sides.items[index];
    *out = (pcz_portal_info){
        .desc = {.name = side->name,
                 .zone = zone_handle(world, side->zone),
                 .target = zone_handle(world, side->target),
                 .node = node_handle(world, side->mount.node),
                 .shape = side->mount.shape,
                 .flags =
                     side->flags | (side->head.state & SIDE_FOLLOWS ? PCZ_PORTAL_FOLLOWS_NODE : 0),
                 .blocks = side->blocks,
                 .id = side->id},
        .other_side = side_handle(world, side->twin),
        .is_first = side->head.state & SIDE_LEADS,
        .openness = side->openness,
        .openness_version = side->openness_version};
    return PCZ_OK;
}

pcz_status pcz_portal_world_place(const pcz_world *world, pcz_portal handle,
                                  pcz_portal_place *out) {
    uint32_t index;
    TRY(out ? side_resolve(world, handle, &index, NULL) : PCZ_ERROR_ARGUMENT);
    if (world->sides.items[index].first_gate == NONE) {
        return PCZ_ERROR_UNFINISHED;
    }
    TRY(world_check_readable(world, NULL));
    const placed_portal *gate = &world->gates.items[world->sides.items[index].first_gate];
    const portal_opening *opening = &gate->opening;
    const uint32_t frame_index = world->zones.items[gate->zone].frame;
    const pcz_transform *to_world = frame_world(world, frame_index);

    memset(out, 0, sizeof *out);
    out->kind = opening->kind;
    out->corner_count = opening->corner_count;
    out->center = affine_point(to_world, opening->center);
    if (opening_is_polygon(opening)) {
        for (uint32_t i = 0; i < opening->corner_count; i++) {
            out->corners[i] = affine_point(to_world, opening->corners[i]);
        }
        out->plane = rigid_plane(to_world, opening->plane);
        out->bounds = points_bounds(out->corners, out->corner_count);
    } else {
        out->solid = affine_compose(to_world, &opening->body->from_unit);
        out->bounds = frame_box(world, frame_index, WORLD_FRAME,
                                box_grown(opening_bounds(opening), -opening->tolerance));
    }
    return PCZ_OK;
}

pcz_status pcz_portal_warp(const pcz_world *world, pcz_portal handle, pcz_transform *out) {
    uint32_t index;
    TRY(out ? side_resolve(world, handle, &index, NULL) : PCZ_ERROR_ARGUMENT);
    TRY(world_check_readable(world, NULL));
    const uint32_t door = world->sides.items[index].first_gate;
    if (door == NONE || !world->gates.items[door].warp) {
        return door == NONE ? PCZ_ERROR_UNFINISHED : PCZ_ERROR_NOT_FOUND;
    }
    *out = warp_in_world(world, &world->gates.items[door]);
    return PCZ_OK;
}
