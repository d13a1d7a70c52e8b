#include "scene/locate.h"

#include "geom/polygon.h"
#include "scene/frame.h"
#include "scene/gates.h"

/* How far outside its volume a node may stray, as a share of the volume's least half size. */
#define LEEWAY 1e-3

static bool outranks(const zone *a, const zone *b) {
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
static bool in_gap_at(const zone *place, const opening *way, pcz_vec3 point) {
    const double depth = plane_distance(&way->plane, point);
    if (depth < -way->tolerance) {
        return false;
    }
    const line inwards = line_make(affine_point(&place->to_volume, way->center),
                                   affine_vector(&place->to_volume, way->plane.normal));
    const span inside = line_within_box(&inwards, (span){0, INFINITY}, &place->volume->bounds);
    const double gap = inside.from <= inside.to ? inside.from + way->tolerance : 0;
    const double probes[3] = {gap, way->radius / 4, way->radius};
    for (int i = 0; i < 3; i++) {
        if (probes[i] >= depth &&
            zone_holds(place, vec_along(point, way->plane.normal, probes[i] - depth))) {
            return true;
        }
    }
    return false;
}

static bool in_gap(const pcz_world *world, const zone *place, pcz_vec3 point) {
    if (zone_is_exact(place)) {
        return false;
    }
    EACH_GATE (world, place, box_test_any, NULL, door) {
        const opening *way = &door->way;
        if (opening_is_polygon(way) ? !door->anti && in_gap_at(place, way, point)
                                    : way->inward && !opening_solid_passed(way, point)) {
            return true;
        }
    }
    return false;
}

static uint32_t best_zone(const pcz_world *world, pcz_vec3 point, uint32_t traveller, bool by_gap) {
    uint32_t best = NONE;
    const pcz_box spot = {point, point};
    box_tree_cursor cursor;
    box_tree_begin(&cursor, &world->volumes);
    for (uint32_t index; (index = box_tree_next(&cursor, box_test_box, &spot)) != NONE;) {
        const zone *place = &world->zones.items[index];
        const pcz_vec3 local = frame_point(world, WORLD_FRAME, place->frame, point);
        if ((best == NONE || outranks(place, &world->zones.items[best])) &&
            (by_gap ? in_gap(world, place, local) : zone_holds(place, local)) &&
            zone_admits(world, index, traveller)) {
            best = index;
        }
    }
    return best;
}

uint32_t locate(const pcz_world *world, pcz_vec3 point, uint32_t traveller) {
    const uint32_t claimant = best_zone(world, point, traveller, false);
    return claimant != NONE ? claimant : best_zone(world, point, traveller, true);
}

static bool nearly_holds(const zone *place, pcz_vec3 point) {
    const pcz_vec3 half = box_half_size(&place->volume->bounds);
    const double least = lesser(lesser(half.x, half.y), half.z);
    const double leeway = least < FAR_AWAY / 16 ? LEEWAY * least : 0;
    const pcz_transform cube =
        affine_make(affine_point(&place->to_volume, point), QUAT_IDENTITY, vec_splat(leeway));
    return volume_meets_cube(place->volume, &cube);
}

/* A volume may stick out past its own door, so near one the portal is believed. */
static bool at_door_to(const pcz_world *world, const zone *place, uint32_t inner, pcz_vec3 point) {
    EACH_GATE (world, place, box_test_any, NULL, door) {
        const opening *way = &door->way;
        if (door->target != inner) {
            continue;
        }
        if (!opening_is_polygon(way) ||
            (plane_distance(&way->plane, point) >= -way->tolerance &&
             polygon_point_distance2(way->corners, way->corner_count, way->plane.normal, point) <=
                 way->radius * way->radius)) {
            return true;
        }
    }
    return false;
}

/* Whether the way went in through the wall of a zone that stands inside its own. */
static bool broke_into(const pcz_world *world, const arrival *way, uint32_t inner) {
    const zone *place = &world->zones.items[way->zone];
    const zone *other = &world->zones.items[inner];
    const bool nested = !place->volume || other->priority > place->priority ||
                        box_encloses(&place->bounds, &other->bounds);
    if (zone_is_exact(other)) {
        return nested;
    }
    return nested && (way->first || !(other->flags & PCZ_ZONE_ROUGH_VOLUME)) && !way->crossed &&
           !zone_holds(other, frame_point(world, place->frame, other->frame, way->from)) &&
           !at_door_to(world, place, inner, way->to);
}

uint32_t locate_after(const pcz_world *world, const arrival *way) {
    const zone *place = &world->zones.items[way->zone];
    if (world->volumes.leaf_count == 0 || ((place->flags & PCZ_ZONE_ROUGH_VOLUME) && !way->first)) {
        return way->zone;
    }
    const pcz_vec3 point = frame_point(world, place->frame, WORLD_FRAME, way->to);
    if (zone_is_exact(place)) {
        if (zone_holds(place, way->to)) {
            return way->zone;
        }
        /* In solid space there is no better answer than the last one. */
        const uint32_t claimant = locate(world, point, way->traveller);
        const bool in_level =
            box_holds(&place->volume->bounds, affine_point(&place->to_volume, way->to));
        return claimant != NONE ? claimant : in_level ? way->zone : DEFAULT_ZONE;
    }
    if (!place->volume || zone_holds(place, way->to)) {
        const uint32_t claimant = best_zone(world, point, way->traveller, false);
        return claimant != NONE && claimant != way->zone && broke_into(world, way, claimant)
                   ? claimant
                   : way->zone;
    }
    return nearly_holds(place, way->to) || in_gap(world, place, way->to)
               ? way->zone
               : locate_or_default(world, point, way->traveller);
}

static pcz_transform cube_in_volume(const pcz_world *world, const zone *place,
                                    const pcz_transform *cube) {
    const pcz_transform in_frame = rigid_undo_after(frame_world(world, place->frame), cube);
    return affine_compose(&place->to_volume, &in_frame);
}

bool zone_meets_cube(const pcz_world *world, const zone *place, const pcz_transform *cube) {
    const pcz_transform local = cube_in_volume(world, place, cube);
    return volume_meets_cube(place->volume, &local);
}

bool zone_encloses_cube(const pcz_world *world, const zone *place, const pcz_transform *cube) {
    const pcz_transform local = cube_in_volume(world, place, cube);
    return volume_encloses_cube(place->volume, &local);
}
