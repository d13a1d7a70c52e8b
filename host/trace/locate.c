#include "trace/locate.h"

#include "geom/polygon.h"
#include "world/frame.h"
#include "world/gates.h"

/* How far outside its volume a node with bounds may stray, as a share of the volume's slop. */
#define LEEWAY 0.02

static bool outranks(const zone_record *a, const zone_record *b) {
    if (a->priority != b->priority) {
        return a->priority > b->priority;
    }
    /* Equal rooms must tie however the world is turned. */
    if (fabs(a->size - b->size) > 1e-9 * a->size) {
        return a->size < b->size;
    }
    return a->set.serial < b->set.serial;
}

/* Whether a point is between a polygon and the volume that should have reached up to it. */
static bool in_gap_at(const zone_record *zone, const portal_opening *opening, pcz_vec3 point) {
    const double depth = plane_distance(&opening->plane, point);
    if (depth < -opening->tolerance) {
        return false;
    }
    const line3 inwards = line_make(affine_point(&zone->to_volume, opening->center),
                                    affine_vector(&zone->to_volume, opening->plane.normal));
    const interval inside =
        line_within_box(&inwards, (interval){0, INFINITY}, &zone->volume->bounds);
    const double gap = inside.from <= inside.to ? inside.from + opening->tolerance : 0;
    const double probes[3] = {gap, opening->radius / 4, opening->radius};
    /* Beside the opening is a blank wall, which may slope away. Only the gap itself counts there.
     */
    const bool over_opening = polygon_covers(opening->corners, opening->corner_count,
                                             opening->plane.normal, point, opening->tolerance);
    for (int i = 0; i < (over_opening ? 3 : 1); i++) {
        if (probes[i] >= depth &&
            zone_holds(zone, vec_along(point, opening->plane.normal, probes[i] - depth))) {
            return true;
        }
    }
    return false;
}

typedef struct gap_probe {
    doorway_probe near;
    const zone_record *zone;
    double tolerance; /* no less than a gate's box was grown by */
} gap_probe;

/* A far gate matters only if the volume stops short of it, and so of all its wall. */
static bool box_test_gap(const void *shape, const pcz_box *box) {
    const gap_probe *probe = shape;
    const pcz_vec3 half =
        vec_max(vec_sub(box_half_size(box), vec_splat(probe->tolerance)), vec_splat(0));
    const pcz_box shrunk = box_around(box_center(box), half);
    const pcz_box in_volume = affine_box(&probe->zone->to_volume, &shrunk);
    return !box_encloses(&probe->zone->volume->bounds, &in_volume) ||
           box_test_doorway(&probe->near, box);
}

static bool in_gap(const pcz_world *world, const zone_record *zone, pcz_vec3 point) {
    if (zone_is_exact(zone)) {
        return false;
    }
    const gap_probe probe = {doorway_probe_at(point, 0, zone->gates.longest_side), zone,
                             2 * opening_tolerance(zone->gates.longest_side, point)};
    EACH_GATE_WHERE (world, &zone->gates, &all_space, box_test_gap, &probe, gate) {
        const portal_opening *opening = &gate->opening;
        if (opening_is_polygon(opening)
                ? in_gap_at(zone, opening, point)
                : opening->inward && !opening_solid_passed(opening, point)) {
            return true;
        }
    }
    return false;
}

static uint32_t best_zone(const pcz_world *world, pcz_vec3 point, uint32_t traveller, bool by_gap) {
    uint32_t best = NONE;
    const pcz_box spot = {point, point};
    EACH_LEAF (&world->volumes, &spot, index) {
        const zone_record *zone = &world->zones.items[index];
        const pcz_vec3 local = frame_point(world, WORLD_FRAME, zone->frame, point);
        if ((best == NONE || outranks(zone, &world->zones.items[best])) &&
            (by_gap ? in_gap(world, zone, local) : zone_holds(zone, local)) &&
            zone_admits(world, index, traveller)) {
            best = index;
        }
    }
    return best;
}

bool point_is_past(const placed_portal *gate, pcz_vec3 point, double reach, double *depth) {
    const portal_opening *opening = &gate->opening;
    if (!gate_leads_on(gate) || !opening_is_polygon(opening)) {
        return false;
    }
    *depth = -plane_distance(&opening->plane, point);
    return *depth >= -opening->tolerance && *depth <= greater(opening->radius, reach) &&
           polygon_covers(opening->corners, opening->corner_count, opening->plane.normal, point,
                          opening->tolerance);
}

/* Behind a portal that stands free, its zone goes on. Behind one in a wall it does not, even if its
 * volume overshoots. */
static bool has_left_by(const pcz_world *world, const zone_record *zone, const placed_portal *gate,
                        pcz_vec3 point) {
    const portal_opening *opening = &gate->opening;
    double depth;
    if (gate->secondary || !point_is_past(gate, point, 0, &depth) || depth <= opening->tolerance) {
        return false;
    }
    const zone_record *beyond = &world->zones.items[gate->target];
    if (!zone->volume) {
        return zone_holds(beyond, frame_point(world, zone->frame, beyond->frame, point));
    }
    return !zone_holds(zone, zone_is_exact(zone) ? point
                                                 : vec_along(point, opening->plane.normal,
                                                             depth - opening->radius));
}

uint32_t locate_from(const pcz_world *world, uint32_t index, pcz_vec3 point, uint32_t traveller) {
    const zone_record *zone = &world->zones.items[index];
    const pcz_vec3 local = frame_point(world, WORLD_FRAME, zone->frame, point);
    if (world->volumes.leaf_count == 0 || gates_are_clear_of(zone, &(pcz_box){local, local})) {
        return index;
    }
    const doorway_probe probe = doorway_probe_at(local, 0, zone->gates.longest_side);
    EACH_GATE_WHERE (world, &zone->gates, &probe.bounds, box_test_doorway, &probe, gate) {
        if (has_left_by(world, zone, gate, local) && zone_admits(world, gate->target, traveller)) {
            return gate->target;
        }
    }
    return index;
}

uint32_t locate(const pcz_world *world, pcz_vec3 point, uint32_t traveller) {
    const uint32_t claimant = best_zone(world, point, traveller, false);
    return claimant != NONE ? locate_from(world, claimant, point, traveller)
                            : best_zone(world, point, traveller, true);
}

bool zone_nearly_holds(const zone_record *zone, pcz_vec3 point, double share) {
    const pcz_transform own = affine_of_box(box_around(point, vec_splat(share * zone->slop)));
    const pcz_transform cube = affine_compose(&zone->to_volume, &own);
    return volume_meets_cube(zone->volume, &cube);
}

/* A node with no bounds is often the root of a character, and lies on the floor. */
static double leeway_of(const pcz_world *world, uint32_t traveller) {
    return traveller == NONE || (world->nodes.items[traveller].head.state & NODE_BOUNDED) ? LEEWAY
                                                                                          : 1;
}

/* A volume may stick out past its own door, so near one the portal is believed. */
static bool at_door_to(const pcz_world *world, const zone_record *zone, uint32_t inner,
                       pcz_vec3 point) {
    const doorway_probe probe = doorway_probe_at(point, 0, zone->gates.longest_side);
    EACH_GATE_WHERE (world, &zone->gates, &probe.bounds, box_test_doorway, &probe, gate) {
        const portal_opening *opening = &gate->opening;
        if (gate->target == inner && opening_is_polygon(opening) &&
            plane_distance(&opening->plane, point) >= -opening->tolerance &&
            polygon_point_distance2(opening->corners, opening->corner_count, opening->plane.normal,
                                    point) <= opening->radius * opening->radius) {
            return true;
        }
    }
    const zone_record *inside = &world->zones.items[inner];
    const pcz_vec3 there = frame_point(world, zone->frame, inside->frame, point);
    const doorway_probe from_inside = doorway_probe_at(there, 0, inside->gates.longest_side);
    EACH_GATE_WHERE (world, &inside->gates, &from_inside.bounds, box_test_doorway, &from_inside,
                     back) {
        if (!opening_is_polygon(&back->opening) && gate_leads_on(back) &&
            &world->zones.items[back->target] == zone) {
            return true;
        }
    }
    return false;
}

/* Whether the way went in through the wall of a zone that stands inside its own. */
static bool broke_into(const pcz_world *world, const arrival *step, uint32_t inner) {
    const zone_record *zone = &world->zones.items[step->zone];
    const zone_record *other = &world->zones.items[inner];
    const bool nested = !zone->volume || zone_is_nested(other, zone);
    if (zone_is_exact(other)) {
        return nested;
    }
    return nested && (step->first || !(other->flags & PCZ_ZONE_ROUGH_VOLUME)) && !step->crossed &&
           !zone_holds(other, frame_point(world, zone->frame, other->frame, step->from)) &&
           !at_door_to(world, zone, inner, step->to);
}

static uint32_t locate_end(const pcz_world *world, const arrival *step) {
    const zone_record *zone = &world->zones.items[step->zone];
    if (world->volumes.leaf_count == 0 || ((zone->flags & PCZ_ZONE_ROUGH_VOLUME) && !step->first)) {
        return step->zone;
    }
    const pcz_vec3 point = frame_point(world, zone->frame, WORLD_FRAME, step->to);
    if (zone_is_exact(zone)) {
        if (zone_holds(zone, step->to)) {
            return step->zone;
        }
        /* In solid space there is no better answer than the last one. */
        const uint32_t claimant = locate(world, point, step->traveller);
        const bool in_level =
            box_holds(&zone->volume->bounds, affine_point(&zone->to_volume, step->to));
        return claimant != NONE ? claimant : in_level ? step->zone : DEFAULT_ZONE;
    }
    if (!zone->volume || zone_holds(zone, step->to)) {
        const uint32_t claimant = zone->volume && !zone->has_nested
                                      ? NONE
                                      : best_zone(world, point, step->traveller, false);
        return claimant != NONE && claimant != step->zone && broke_into(world, step, claimant)
                   ? claimant
                   : step->zone;
    }
    return zone_nearly_holds(zone, step->to, leeway_of(world, step->traveller)) ||
                   in_gap(world, zone, step->to)
               ? step->zone
               : locate_or_default(world, point, step->traveller);
}

uint32_t locate_after(const pcz_world *world, const arrival *step) {
    const uint32_t found = locate_end(world, step);
    if (found == step->zone || vec_is_zero(step->knee)) {
        return found;
    }
    arrival raised = *step;
    raised.from = vec_add(step->from, step->knee);
    raised.to = vec_add(step->to, step->knee);
    return locate_end(world, &raised) == step->zone ? step->zone : found;
}

static pcz_transform cube_in_volume(const pcz_world *world, const zone_record *zone,
                                    const pcz_transform *cube) {
    const pcz_transform in_frame = rigid_undo_after(frame_world(world, zone->frame), cube);
    return affine_compose(&zone->to_volume, &in_frame);
}

bool zone_meets_cube(const pcz_world *world, const zone_record *zone, const pcz_transform *cube) {
    const pcz_transform local = cube_in_volume(world, zone, cube);
    return volume_meets_cube(zone->volume, &local);
}

bool zone_encloses_cube(const pcz_world *world, const zone_record *zone,
                        const pcz_transform *cube) {
    const pcz_transform local = cube_in_volume(world, zone, cube);
    return volume_encloses_cube(zone->volume, &local);
}
