/* An outer portal has no history: what is outside it is traced from its carrier each time. */
#include "geom/polygon.h"
#include "portal/side.h"
#include "trace/segment.h"
#include "update/update.h"
#include "world/frame.h"
#include "world/gates.h"

#include <string.h>

/* Going through a set costs what it has room for, so room that a whole city needed is given back.
 */
enum { MOST_KEPT_CELLS = 256 };

/* Lying in the plane of another portal is not enough: a lift's door must not see past the shut
 * door of a landing. */
static bool reaches_through(const pcz_world *world, const placed_portal *inner,
                            const placed_portal *gate, const pcz_box *bounds) {
    if (!opening_meets_box(&gate->opening, bounds)) {
        return false;
    }
    if (!opening_is_polygon(&gate->opening)) {
        return true;
    }
    const pcz_transform to_inside = frame_change(world, world->zones.items[gate->zone].frame,
                                                 world->zones.items[inner->zone].frame);
    const pcz_plane behind = rigid_plane(&to_inside, plane_scale(gate->opening.plane, -1));
    return opening_front(&inner->opening, &behind) > gate->opening.tolerance;
}

static double area_of(const portal_opening *opening) {
    return opening_is_polygon(opening)
               ? vec_length(polygon_area_normal(opening->corners, opening->corner_count))
               : opening->radius * opening->radius;
}

static bool is_docked_with(const pcz_world *world, const placed_portal *inner,
                           const placed_portal *gate) {
    const pcz_transform change = frame_change(world, world->zones.items[inner->zone].frame,
                                              world->zones.items[gate->zone].frame);
    const pcz_plane own = rigid_plane(&change, inner->opening.plane);
    return opening_is_polygon(&inner->opening) && opening_is_polygon(&gate->opening) &&
           vec_dot(own.normal, gate->opening.plane.normal) > 0.9 &&
           fabs(plane_distance(&own, gate->opening.center)) <=
               lesser(inner->opening.radius, gate->opening.radius) / 4;
}

/* A bus that stands in a garage's door has a window in it, but the garage is not in the bus. Unless
 * two carriers are door to door, only the smaller can stand in the other. */
static bool can_lead_through(const pcz_world *world, const placed_portal *inner,
                             const placed_portal *gate, uint32_t carrier) {
    if (!gate_leads_on(gate) || !zone_admits(world, gate->target, carrier)) {
        return false;
    }
    const portal_side *side = &world->sides.items[gate->side];
    const zone_record *own = &world->zones.items[inner->zone];
    const zone_record *other = &world->zones.items[gate->target];
    if (!(side->flags & PCZ_PORTAL_OUTER) || (side->head.state & SIDE_LEADS) ||
        is_docked_with(world, inner, gate) ||
        node_is_moved_by(world, carrier, world->frames.items[other->frame].carrier)) {
        return true;
    }
    return own->volume && other->volume ? other->size > own->size
                                        : area_of(&gate->opening) >= area_of(&inner->opening);
}

static uint32_t zone_at_center(const pcz_world *world, const placed_portal *inner,
                               uint32_t carrier) {
    const node_record *hull = &world->nodes.items[carrier];
    const pcz_vec3 center = frame_point(world, world->zones.items[inner->zone].frame,
                                        node_frame(world, hull), inner->opening.center);
    segment_trace trace = segment_between(hull->home, hull->position, center, carrier);
    double when = 0;
    for (const placed_portal *gate; (gate = segment_next_gate(world, &trace, &when)) != NULL;) {
        if (can_lead_through(world, inner, gate, carrier)) {
            segment_cross(world, &trace, gate, when);
        } else {
            trace.left.from = when;
            trace.came_by = gate->side;
            trace.stalls++;
        }
    }
    return trace.zone;
}

/* Lists in world.touched the zones outside, the one at the portal's centre first. */
static bool find_outside(pcz_world *world, const placed_portal *inner) {
    const uint32_t inside = world->zones.items[inner->zone].frame;
    const uint32_t carrier = world->frames.items[inside].carrier;
    id_array *found = &world->touched;
    found->count = 0;
    if (!array_push(&world->allocator, found, zone_at_center(world, inner, carrier))) {
        return false;
    }
    for (uint32_t i = 0; i < found->count; i++) {
        zone_record *zone = &world->zones.items[found->items[i]];
        zone->hull_reach = greater(zone->hull_reach, vec_length(inner->opening.center));
        const pcz_box bounds =
            frame_box(world, inside, zone->frame, opening_bounds(&inner->opening));
        EACH_GATE (world, &zone->gates, &bounds, gate) {
            if (gate_leads_on(gate) && !id_array_has(found, gate->target) &&
                reaches_through(world, inner, gate, &bounds) &&
                can_lead_through(world, inner, gate, carrier) &&
                !array_push(&world->allocator, found, gate->target)) {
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

static bool resolve(pcz_world *world, uint32_t index) {
    portal_side *side = &world->sides.items[index];
    const id_array *found = &world->touched;
    if (!find_outside(world, &world->gates.items[side->first_gate]) ||
        (world->truce && !keep_old_zones(world, &side->outside))) {
        return false;
    }
    const size_t size = found->count * sizeof *found->items;
    if (found->count == side->outside.count && !memcmp(found->items, side->outside.items, size)) {
        return true;
    }
    bool room = array_reserve(&world->allocator, &side->outside, found->count);
    for (uint32_t i = 0; room && i < found->count; i++) {
        room = id_set_reserve(&world->allocator, &world->zones.items[found->items[i]].set.sides, 1);
    }
    if (!room) {
        return false;
    }
    for (uint32_t i = 0; i < side->outside.count; i++) {
        id_set_remove(&world->zones.items[side->outside.items[i]].set.sides, index);
    }
    side->outside.count = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        id_set_add(&world->allocator, &world->zones.items[found->items[i]].set.sides, index);
        array_put(&side->outside, found->items[i]);
    }
    side_follow_outside(world, index);
    placed_portal *way_out = &world->gates.items[side->first_gate];
    gates_redirect(world, way_out, side->target, way_out->stops);
    side->head.state |= SIDE_RESHAPED; /* so that the next round wakes what stands in it */
    return true;
}

pcz_status update_outer_portals(pcz_world *world) {
    if (world->unresolved.count == 0) {
        return PCZ_OK;
    }
    ID_SET_EACH (&world->unresolved, index) {
        if (!resolve(world, index)) {
            return FAIL_MEMORY(&world->error);
        }
    }
    if (world->unresolved.capacity > MOST_KEPT_CELLS + 16 * world->unresolved.count) {
        id_set_release(&world->allocator, &world->unresolved);
    }
    id_set_clear(&world->unresolved);
    return PCZ_OK;
}
