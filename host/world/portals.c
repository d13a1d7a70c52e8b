#include "scene/edit.h"
#include "scene/frame.h"
#include "scene/gates.h"
#include "world/update.h"

#define STOPPED_WHEN_SHUT                                                                          \
    (PCZ_CHANNEL_SIGHT | PCZ_CHANNEL_LIGHT | PCZ_CHANNEL_MOVEMENT | PCZ_CHANNEL_QUERIES)
#define STOPPED_BY_MIRRORS (PCZ_CHANNEL_MOVEMENT | PCZ_CHANNEL_QUERIES | PCZ_CHANNEL_SOUND)

/* A gate that a side should have. */
typedef struct route {
    uint32_t zone, target;
    bool split, secondary;
} route;

static bool is_outer_side(const side *half) {
    return (half->flags & PCZ_PORTAL_OUTER) && !(half->head.state & SIDE_LEADS);
}

static uint32_t route_count(const pcz_world *world, const side *half) {
    if (!(half->head.state & ALIVE)) {
        return 0;
    }
    if (is_outer_side(half)) {
        return world->sides.items[half->twin].outside.count;
    }
    return half->outside.count > 1 ? half->outside.count : 1;
}

static route route_at(const pcz_world *world, const side *half, uint32_t i) {
    if (is_outer_side(half)) {
        return (route){.zone = world->sides.items[half->twin].outside.items[i],
                       .target = half->target};
    }
    return (route){half->zone, i == 0 ? half->target : half->outside.items[i],
                   half->outside.count > 1, i > 0};
}

/* Tells all that depends on a zone's gates that one within `box` came, went or moved. */
static void disturb(pcz_world *world, const gate *door, const pcz_box *box) {
    zone *place = &world->zones.items[door->zone];
    if (door->anti) {
        return;
    }
    place->versions.portals++;
    wake_nodes(world, place, box);
    lights_note_zone(world, place);
    if (place->set.volume) {
        ref_queue(world, ref_make(REF_ZONE, door->zone));
    }
    if (world->frames.count > 1 && !(world->sides.items[door->side].flags & PCZ_PORTAL_OUTER)) {
        EACH_GATE (world, place, box_test_box, box, other) {
            if (world->sides.items[other->side].flags & PCZ_PORTAL_OUTER) {
                ref_queue(world, ref_make(REF_SIDE, side_inner(world, other->side)));
            }
        }
    }
}

static void disturb_reach(pcz_world *world, const gate *door) {
    const pcz_box reach = gate_reach(door);
    disturb(world, door, &reach);
    /* It may stand between a carrier and one of its outer portals without touching either. */
    if (world->frames.count > 1 && !door->anti &&
        !(world->sides.items[door->side].flags & PCZ_PORTAL_OUTER)) {
        world->zones.items[door->zone].head.state |= ZONE_REWIRED;
        ref_queue(world, ref_make(REF_ZONE, door->zone));
    }
}

static void *storage_for(pcz_world *world, const pcz_shape *shape) {
    return memory_allocate(&world->allocator,
                           opening_storage_size(shape->kind, shape->corner_count));
}

/* Makes a gate at `link` in its side's chain. Room in world.gates is reserved. */
static bool create_gate(pcz_world *world, uint32_t index, uint32_t *link, route path,
                        const pcz_transform *placement) {
    const side *half = &world->sides.items[index];
    void *storage = gates_reserve(world, &world->zones.items[path.zone], side_is_warp(half))
                        ? storage_for(world, &half->mount.shape)
                        : NULL;
    if (!storage) {
        return false;
    }
    uint32_t made = world->first_free_gate;
    if (made == NONE) {
        made = world->gates.count++;
    } else {
        world->first_free_gate = world->gates.items[made].next;
    }
    world->gates.items[made] = (gate){.way = opening_place(&half->mount.shape, placement, storage),
                                      .target = path.target,
                                      .side = index,
                                      .anti = half->flags & PCZ_PORTAL_ANTI,
                                      .warp = side_is_warp(half),
                                      .motion = NONE,
                                      .zone = path.zone,
                                      .next = *link,
                                      .placement = *placement};
    *link = made;
    gates_add(world, made);
    disturb_reach(world, &world->gates.items[made]);
    return true;
}

static void destroy_gate(pcz_world *world, uint32_t *link) {
    const uint32_t index = *link;
    gate *door = &world->gates.items[index];
    disturb_reach(world, door);
    gates_remove(world, index);
    opening_release(&world->allocator, &door->way);
    *link = door->next;
    door->motion = NONE;
    door->next = world->first_free_gate;
    world->first_free_gate = index;
}

/* Puts a gate somewhere else, or gives it another shape, by no path. */
static bool replace_gate(pcz_world *world, uint32_t index, const pcz_shape *shape,
                         const pcz_transform *placement) {
    gate *door = &world->gates.items[index];
    void *storage = storage_for(world, shape);
    if (!storage) {
        return false;
    }
    disturb_reach(world, door);
    opening_release(&world->allocator, &door->way);
    door->way = opening_place(shape, placement, storage);
    door->placement = *placement;
    door->motion = NONE;
    gates_refit(world, index);
    disturb_reach(world, door);
    return true;
}

static bool sweep_gate(pcz_world *world, uint32_t index, const pcz_shape *shape,
                       const pcz_transform *placement) {
    if (!array_reserve(&world->allocator, &world->motions, 1)) {
        return false;
    }
    gate *door = &world->gates.items[index];
    zone *place = &world->zones.items[door->zone];
    /* A move that a failed update left unfinished is still to be swept. */
    const pcz_transform before =
        door->motion == NONE
            ? door->placement
            : affine_compose(&world->motions.items[door->motion].move.undo, &door->placement);
    gate_motion moved = {.move = motion_between(&before, placement, outline_center(shape)),
                         .gate = index,
                         .zone = door->zone,
                         .next = place->first_motion};
    door->way = opening_place(shape, placement, door->way.storage);
    door->placement = *placement;
    gates_refit(world, index);

    const pcz_box bounds = opening_bounds(&door->way);
    moved.sweep = motion_sweep(&moved.move, &bounds);
    door->motion = place->first_motion = world->motions.count;
    array_put(&world->motions, moved);
    disturb(world, door, &moved.sweep);
    return true;
}

static bool move_gate(pcz_world *world, uint32_t index, const anchor *fixed,
                      const pcz_transform *placement) {
    const gate *door = &world->gates.items[index];
    const side *half = &world->sides.items[door->side];
    if (!(half->head.state & SIDE_RESHAPED) && affine_equal(placement, &door->placement)) {
        return true;
    }
    const bool pathless =
        (half->head.state & (SIDE_RESHAPED | SIDE_JUMPED)) || world->settling ||
        frames_jumped_apart(world, fixed->frame, world->zones.items[door->zone].frame);
    return (pathless ? replace_gate : sweep_gate)(world, index, &half->mount.shape, placement);
}

static void restate_gate(pcz_world *world, gate *door, route path) {
    const side *half = &world->sides.items[door->side];
    const uint8_t stops =
        (uint8_t)(half->blocks | (half->flags & PCZ_PORTAL_MIRROR ? STOPPED_BY_MIRRORS : 0) |
                  (half->openness == 0 ? STOPPED_WHEN_SHUT : 0));
    if (door->target != path.target || (door->warp && door->twin != half->twin)) {
        disturb_reach(world, door);
    }
    lights_note_gate(world, door, stops);
    world->zones.items[door->zone].versions.portals += door->stops != stops;
    gates_redirect(world, door, path.target, stops);
    door->twin = half->twin;
    door->openness = half->openness;
    door->bars_movement = half->blocks & PCZ_CHANNEL_MOVEMENT;
    door->split = path.split;
    door->secondary = path.secondary;
}

/* Moves to `link` the first later gate of the chain that is in the zone, if there is one. */
static bool bring_forward(pcz_world *world, uint32_t *link, uint32_t place) {
    gate *gates = world->gates.items;
    uint32_t *found = link;
    while (*found != NONE && gates[*found].zone != place) {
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

static bool place_gate(pcz_world *world, uint32_t index, uint32_t *link, route path) {
    const anchor fixed = anchor_of(world, world->sides.items[index].mount.node);
    const uint32_t space = world->zones.items[path.zone].frame;
    const pcz_transform placement = anchor_in(world, &fixed, space);
    if (!frames_watch(world, fixed.frame, space, ref_make(REF_SIDE, index)) ||
        !(bring_forward(world, link, path.zone)
              ? move_gate(world, *link, &fixed, &placement)
              : create_gate(world, index, link, path, &placement))) {
        return false;
    }
    restate_gate(world, &world->gates.items[*link], path);
    return true;
}

static bool place_side(pcz_world *world, uint32_t index) {
    side *half = &world->sides.items[index];
    const uint32_t count = route_count(world, half);
    if (!array_reserve(&world->allocator, &world->gates, count)) {
        return false;
    }
    uint32_t *link = &half->first_gate;
    if (*link != NONE && world->gates.items[*link].warp != side_is_warp(half)) {
        destroy_gate(world, link);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!place_gate(world, index, link, route_at(world, half, i))) {
            return false;
        }
        link = &world->gates.items[*link].next;
    }
    while (*link != NONE) {
        destroy_gate(world, link);
    }
    state_clear(&half->head, SIDE_RESHAPED | SIDE_JUMPED);
    return !(half->head.state & ALIVE) || !(half->flags & PCZ_PORTAL_OUTER) ||
           id_set_add(&world->allocator, &world->unresolved, side_inner(world, index));
}

pcz_status update_portals(pcz_world *world) {
    /* Each side needs a gate, and a level's all come at once. */
    if (world->sides.count > world->gates.count &&
        !array_reserve(&world->allocator, &world->gates, world->sides.count - world->gates.count)) {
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
