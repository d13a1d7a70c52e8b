#include "light/shafts.h"
#include "portal/side.h"
#include "update/update.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/rig.h"

#define STOPPED_WHEN_SHUT                                                                          \
    (PCZ_CHANNEL_SIGHT | PCZ_CHANNEL_LIGHT | PCZ_CHANNEL_MOVEMENT | PCZ_CHANNEL_QUERIES)
#define STOPPED_BY_MIRRORS (PCZ_CHANNEL_MOVEMENT | PCZ_CHANNEL_QUERIES | PCZ_CHANNEL_SOUND)

/* A gate that a side should have. */
typedef struct gate_route {
    uint32_t zone, target;
    bool split, secondary;
} gate_route;

static bool is_outer_side(const portal_side *side) {
    return (side->flags & PCZ_PORTAL_OUTER) && !(side->head.state & SIDE_LEADS);
}

static uint32_t route_count(const pcz_world *world, const portal_side *side) {
    if (!(side->head.state & ALIVE)) {
        return 0;
    }
    if (is_outer_side(side)) {
        return world->sides.items[side->twin].outside.count;
    }
    return side->outside.count > 1 ? side->outside.count : 1 + side->cabins.count;
}

static gate_route route_at(const pcz_world *world, const portal_side *side, uint32_t i) {
    if (is_outer_side(side)) {
        return (gate_route){.zone = world->sides.items[side->twin].outside.items[i],
                            .target = side->target};
    }
    if (i > 0 && side->cabins.count > 0) {
        return (gate_route){side->cabins.items[i - 1], side->target, .secondary = true};
    }
    return (gate_route){side->zone, i == 0 ? side->target : side->outside.items[i],
                        side->outside.count > 1, i > 0};
}

static void repose_beyond(pcz_world *world, const placed_portal *gate) {
    ID_SET_EACH (&world->beyond_nodes, index) {
        const uint32_t beyond = rig_of(world, index)->beyond;
        if ((world->nodes.items[index].head.state & ALIVE) &&
            (beyond == gate->side || beyond == gate->twin)) {
            rig_touch(world, index, RIG_DRAGGED);
            /* It may be what moves the teleporter, so it goes back to its parent's side. */
            world->nodes.items[index].head.state |= world->truce ? NODE_JUMPED : 0;
        }
    }
}

static void retrace_outer_portals(pcz_world *world, const zone_record *zone, const pcz_box *box) {
    EACH_GATE (world, &zone->gates, box, other) {
        if (world->sides.items[other->side].flags & PCZ_PORTAL_OUTER) {
            ref_queue(world, ref_make(REF_SIDE, side_inner(world, other->side)));
        }
    }
}

/* Tells all that depends on a zone's gates that one within `box` came, went or moved. Outer portals
 * within `margin` of it are traced again. */
static void disturb(pcz_world *world, const placed_portal *gate, const pcz_box *box,
                    double margin) {
    zone_record *zone = &world->zones.items[gate->zone];
    if (gate->anti) {
        return;
    }
    if (gate->warp && !gate->secondary) {
        repose_beyond(world, gate);
    }
    zone->versions.portals++;
    wake_nodes(world, zone, box);
    lights_note_gate(world, gate, box);
    if (gate->warp) {
        lights_note_twin(world, gate);
    }
    if (zone->set.volume) {
        ref_queue(world, ref_make(REF_ZONE, gate->zone));
    }
    if (world->frames.count > 1 && !(world->sides.items[gate->side].flags & PCZ_PORTAL_OUTER)) {
        const pcz_box near = box_grown(*box, margin);
        retrace_outer_portals(world, zone, &near);
    }
}

static void disturb_reach(pcz_world *world, const placed_portal *gate) {
    /* A teleporter in a cabin is handed on to every carrier there. */
    const pcz_box reach = gate->warp && gate->secondary ? box_everything() : gate_reach(gate);
    /* It may stand between a carrier and one of its outer portals without touching either. */
    disturb(world, gate, &reach, world->zones.items[gate->zone].hull_reach);
}

static void note_way_to(pcz_world *world, const placed_portal *gate, uint32_t target) {
    if (target != NONE && target != DEFAULT_ZONE &&
        !(world->zones.items[target].volume && world->zones.items[target].set.volume) &&
        !gate->anti && !gate->warp) {
        zone_note_outdoors(world, gate->zone);
    }
}

static void *storage_for(pcz_world *world, const pcz_shape *shape) {
    return memory_allocate(&world->allocator,
                           opening_storage_size(shape->kind, shape->corner_count));
}

/* Makes a gate at `link` in its side's chain. Room in world.gates is reserved. */
static bool create_gate(pcz_world *world, uint32_t index, uint32_t *link, gate_route route,
                        const pcz_transform *placement) {
    const portal_side *side = &world->sides.items[index];
    placed_portal gate = {.target = route.target,
                          .side = index,
                          .twin = side->twin,
                          .anti = side->flags & PCZ_PORTAL_ANTI,
                          .warp = side_is_warp(side),
                          .secondary = route.secondary,
                          .motion = NONE,
                          .zone = route.zone,
                          .next = *link,
                          .first_shaft = NONE,
                          .placement = *placement};
    void *storage = gates_reserve(world, &gate) ? storage_for(world, &side->mount.shape) : NULL;
    if (!storage) {
        return false;
    }
    uint32_t made = world->first_free_gate;
    if (made == NONE) {
        made = world->gates.count++;
    } else {
        world->first_free_gate = world->gates.items[made].next;
    }
    gate.opening = opening_place(&side->mount.shape, placement, storage);
    world->gates.items[made] = gate;
    *link = made;
    gates_add(world, made);
    note_way_to(world, &gate, gate.target);
    disturb_reach(world, &world->gates.items[made]);
    return true;
}

static void destroy_gate(pcz_world *world, uint32_t *link) {
    const uint32_t index = *link;
    placed_portal *gate = &world->gates.items[index];
    disturb_reach(world, gate);
    note_way_to(world, gate, gate->target);
    shafts_drop_gate(world, gate);
    gates_remove(world, index);
    opening_release(&world->allocator, &gate->opening);
    *link = gate->next;
    gate->motion = NONE;
    gate->next = world->first_free_gate;
    world->first_free_gate = index;
}

/* Puts a gate somewhere else, or gives it another shape, without sweeping the nodes in between. */
static bool replace_gate(pcz_world *world, uint32_t index, const pcz_shape *shape,
                         const pcz_transform *placement) {
    placed_portal *gate = &world->gates.items[index];
    void *storage = storage_for(world, shape);
    if (!storage) {
        return false;
    }
    disturb_reach(world, gate);
    opening_release(&world->allocator, &gate->opening);
    gate->opening = opening_place(shape, placement, storage);
    gate->placement = *placement;
    gate->motion = NONE;
    gates_refit(world, index);
    disturb_reach(world, gate);
    return true;
}

static bool sweep_gate(pcz_world *world, uint32_t index, const pcz_shape *shape,
                       const pcz_transform *placement) {
    if (!array_reserve(&world->allocator, &world->motions, 1)) {
        return false;
    }
    placed_portal *gate = &world->gates.items[index];
    /* A move that a failed update left unfinished is still to be swept. */
    const pcz_transform before =
        gate->motion == NONE
            ? gate->placement
            : affine_compose(&world->motions.items[gate->motion].move.undo, &gate->placement);
    gate_motion moved = {.move = motion_between(&before, placement, outline_center(shape)),
                         .gate = index,
                         .zone = gate->zone};
    gate->opening = opening_place(shape, placement, gate->opening.storage);
    gate->placement = *placement;
    const pcz_box bounds = opening_bounds(&gate->opening);
    moved.sweep = motion_sweep(&moved.move, &bounds);
    gate->motion = world->motions.count;
    array_put(&world->motions, moved);
    world->zones.items[gate->zone].moving_count++;
    gates_refit(world, index);
    disturb(world, gate, &moved.sweep, 0);
    return true;
}

static bool move_gate(pcz_world *world, uint32_t index, const anchor *fixed,
                      const pcz_transform *placement) {
    const placed_portal *gate = &world->gates.items[index];
    const portal_side *side = &world->sides.items[gate->side];
    if (!(side->head.state & SIDE_RESHAPED) && affine_equal(placement, &gate->placement)) {
        return true;
    }
    const bool pathless =
        gate->anti || (side->head.state & (SIDE_RESHAPED | SIDE_JUMPED)) || world->settling ||
        frames_jumped_apart(world, fixed->frame, world->zones.items[gate->zone].frame);
    return (pathless ? replace_gate : sweep_gate)(world, index, &side->mount.shape, placement);
}

static void restate_gate(pcz_world *world, placed_portal *gate, gate_route route) {
    const portal_side *side = &world->sides.items[gate->side];
    const uint8_t stops =
        (uint8_t)(side->blocks | (side->flags & PCZ_PORTAL_MIRROR ? STOPPED_BY_MIRRORS : 0) |
                  (side->openness == 0 ? STOPPED_WHEN_SHUT : 0));
    if (gate->target != route.target || (gate->warp && gate->twin != side->twin)) {
        disturb_reach(world, gate);
        note_way_to(world, gate, gate->target);
        note_way_to(world, gate, route.target);
    }
    const bool shuts = (gate->stops ^ stops) & PCZ_CHANNEL_LIGHT;
    if (!gate->anti && (shuts || gate->openness != side->openness)) {
        const pcz_box reach = gate_reach(gate);
        (shuts ? lights_note_gate : lights_note_openness)(world, gate, &reach);
    }
    world->zones.items[gate->zone].versions.portals += gate->stops != stops;
    gates_redirect(world, gate, route.target, stops);
    gate->twin = side->twin;
    gate->node = side->mount.node;
    gate->openness = side->openness;
    gate->bars_movement = side->blocks & PCZ_CHANNEL_MOVEMENT;
    gate->split = route.split;
    gate->secondary = route.secondary;
}

/* Moves to `link` the first later gate of the chain that is in the zone, if there is one. */
static bool bring_forward(pcz_world *world, uint32_t *link, uint32_t zone_number) {
    placed_portal *gates = world->gates.items;
    uint32_t *found = link;
    while (*found != NONE && gates[*found].zone != zone_number) {
        found = &gates[*found].next;
    }
    const uint32_t index = *found;
    if (index != NONE && found != link) {
        *found = gates[index].next;
        gates[index].next = *link;
        *link = index;
    }
    return index != NONE;
}

static bool place_gate(pcz_world *world, uint32_t index, uint32_t *link, gate_route route) {
    const anchor fixed = anchor_of(world, world->sides.items[index].mount.node);
    const uint32_t frame_index = world->zones.items[route.zone].frame;
    const pcz_transform placement = anchor_in(world, &fixed, frame_index);
    if (!frames_watch(world, fixed.frame, frame_index, ref_make(REF_SIDE, index)) ||
        !(bring_forward(world, link, route.zone)
              ? move_gate(world, *link, &fixed, &placement)
              : create_gate(world, index, link, route, &placement))) {
        return false;
    }
    restate_gate(world, &world->gates.items[*link], route);
    return world->suns.count == 0 || shafts_follow_gate(world, *link);
}

static bool follow_node(pcz_world *world, uint32_t index) {
    const portal_side *side = &world->sides.items[index];
    if ((side->head.state & (ALIVE | SIDE_FOLLOWS)) != (ALIVE | SIDE_FOLLOWS)) {
        return true;
    }
    const node_record *node = &world->nodes.items[side_own_node(side)];
    return !(node->head.state & PUBLISHED) || !zone_is_alive(world, node->home) ||
           side_move_to(world, index, node->home);
}

static void drop_lost_cabins(const pcz_world *world, portal_side *side) {
    for (uint32_t i = side->cabins.count; i-- > 0;) {
        const uint32_t cabin = side->cabins.items[i];
        if (!(side->flags & PCZ_PORTAL_WARP) || !zone_is_alive(world, cabin) ||
            cabin == side->zone) {
            id_array_remove(&side->cabins, cabin);
        }
    }
}

static bool can_stay_first(const placed_portal *gate, const portal_side *side) {
    return gate->warp == side_is_warp(side) &&
           (!gate->warp || (gate->zone == side->zone && !gate->secondary));
}

static bool place_side(pcz_world *world, uint32_t index) {
    portal_side *side = &world->sides.items[index];
    if (!follow_node(world, index)) {
        return false;
    }
    drop_lost_cabins(world, side);
    const uint32_t count = route_count(world, side);
    if (!array_reserve(&world->allocator, &world->gates, count)) {
        return false;
    }
    uint32_t *link = &side->first_gate;
    while (*link != NONE && !can_stay_first(&world->gates.items[*link], side)) {
        destroy_gate(world, link);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!place_gate(world, index, link, route_at(world, side, i))) {
            return false;
        }
        link = &world->gates.items[*link].next;
    }
    while (*link != NONE) {
        destroy_gate(world, link);
    }
    state_clear(&side->head, SIDE_RESHAPED | SIDE_JUMPED);
    return !(side->head.state & ALIVE) || !(side->flags & PCZ_PORTAL_OUTER) ||
           id_set_add(&world->allocator, &world->unresolved, side_inner(world, index));
}

pcz_status update_portals(pcz_world *world) {
    /* Each side needs a gate, and a level's all come at once. A large one gets some to spare, so
     * that the next door need not move them all. */
    const uint32_t needed =
        world->sides.count > world->gates.count ? world->sides.count - world->gates.count : 0;
    if (!array_reserve(&world->allocator, &world->gates, needed + needed / 1024 * 64)) {
        return FAIL_MEMORY(&world->error);
    }
    for (; pool_has_work(&world->sides); pool_served(&world->sides)) {
        if (!place_side(world, pool_next(&world->sides))) {
            return FAIL_MEMORY(&world->error);
        }
        world->report.portals_touched++;
    }
    return PCZ_OK;
}
