/* An outer portal has no history: what is outside it is traced from its carrier each time. */
#include "geom/polygon.h"
#include "scene/edit.h"
#include "scene/frame.h"
#include "scene/gates.h"
#include "scene/journey.h"
#include "world/update.h"

#include <string.h>

/* Lying in the plane of another portal is not enough: a lift's door must not see past the shut
 * door of a landing. */
static bool reaches_through(const pcz_world *world, const gate *inner, const gate *door,
                            const pcz_box *bounds) {
    if (!opening_meets_box(&door->way, bounds)) {
        return false;
    }
    if (!opening_is_polygon(&door->way)) {
        return true;
    }
    const pcz_transform to_inside = frame_change(world, world->zones.items[door->zone].frame,
                                                 world->zones.items[inner->zone].frame);
    const pcz_plane behind = rigid_plane(&to_inside, plane_scale(door->way.plane, -1));
    return opening_front(&inner->way, &behind) > door->way.tolerance;
}

/* Lists in world.touched the zones outside, the one at the portal's centre first. */
static bool find_outside(pcz_world *world, const gate *inner) {
    const uint32_t inside = world->zones.items[inner->zone].frame;
    const uint32_t carrier = world->frames.items[inside].carrier;
    const node *hull = &world->nodes.items[carrier];
    const pcz_vec3 center = frame_point(world, inside, node_frame(world, hull), inner->way.center);

    id_array *found = &world->touched;
    found->count = 0;
    if (!array_push(&world->allocator, found,
                    journey_end(world, hull->home, hull->position, center, carrier))) {
        return false;
    }
    for (uint32_t i = 0; i < found->count; i++) {
        const zone *place = &world->zones.items[found->items[i]];
        const pcz_box bounds = frame_box(world, inside, place->frame, opening_bounds(&inner->way));
        EACH_GATE (world, place, box_test_box, &bounds, door) {
            if (gate_leads_on(door) && !id_array_has(found, door->target) &&
                zone_admits(world, door->target, carrier) &&
                reaches_through(world, inner, door, &bounds) &&
                !array_push(&world->allocator, found, door->target)) {
                return false;
            }
        }
    }
    return true;
}

/* Puts the zones that were outside it back at the front of the list. */
static bool keep_old_zones(pcz_world *world, const id_array *old) {
    id_array *found = &world->touched;
    if (!array_reserve(&world->allocator, found, old->count)) {
        return false;
    }
    for (uint32_t i = 0; i < old->count; i++) {
        id_array_remove(found, old->items[i]);
    }
    memmove(found->items + old->count, found->items, found->count * sizeof *found->items);
    for (uint32_t i = 0; i < old->count; i++) {
        found->items[i] = old->items[i];
    }
    found->count += old->count;
    return true;
}

static bool resolve(pcz_world *world, uint32_t index, bool only_add) {
    side *half = &world->sides.items[index];
    const id_array *found = &world->touched;
    if (!find_outside(world, &world->gates.items[half->first_gate]) ||
        (only_add && !keep_old_zones(world, &half->outside))) {
        return false;
    }
    const size_t size = found->count * sizeof *found->items;
    if (found->count == half->outside.count && !memcmp(found->items, half->outside.items, size)) {
        return true;
    }
    bool room = array_reserve(&world->allocator, &half->outside, found->count);
    for (uint32_t i = 0; room && i < found->count; i++) {
        room = id_set_reserve(&world->allocator, &world->zones.items[found->items[i]].set.sides, 1);
    }
    if (!room) {
        return false;
    }
    for (uint32_t i = 0; i < half->outside.count; i++) {
        id_set_remove(&world->zones.items[half->outside.items[i]].set.sides, index);
    }
    half->outside.count = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        id_set_add(&world->allocator, &world->zones.items[found->items[i]].set.sides, index);
        array_put(&half->outside, found->items[i]);
    }
    side_follow_outside(world, index);
    gate *way_out = &world->gates.items[half->first_gate];
    gates_redirect(world, way_out, half->target, way_out->stops);
    half->head.state |= SIDE_RESHAPED; /* so that the next round wakes what stands in it */
    return true;
}

pcz_status update_outer_portals(pcz_world *world, bool only_add) {
    ID_SET_EACH (&world->unresolved, index) {
        if (!resolve(world, index, only_add)) {
            return FAIL_MEMORY(&world->error);
        }
    }
    id_set_clear(&world->unresolved);
    return PCZ_OK;
}
