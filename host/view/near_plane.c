/* A wall that is nearer than the near plane is not drawn, so what is behind it shows. A view
 * therefore also starts in each zone that its near rectangle reaches through a wall. */
#include "geom/cover.h"
#include "trace/locate.h"
#include "trace/warp.h"
#include "view/view.h"
#include "world/frame.h"
#include "world/gates.h"

/* A part of the near rectangle, in the frame of the eye's zone. */
typedef struct near_part {
    uint32_t zone;       /* that the portals say it is in */
    uint32_t other_zone; /* beyond the door that it was cut off at, or NONE */
    uint32_t frame;
    polygon shape;
} near_part;

static void cover_add_zone(box_cover *cover, const pcz_world *world, const zone_record *zone,
                           uint32_t frame) {
    const pcz_transform change = frame_change(world, frame, zone->frame);
    const pcz_transform to_volume = affine_compose(&zone->to_volume, &change);
    cover_add(cover, zone->volume, &to_volume);
}

/* No less than the distance from the middle of an opening to its zone's volume, and about that. */
static double gap_at(const zone_record *zone, const portal_opening *opening) {
    if (zone_holds(zone, vec_along(opening->center, opening->plane.normal, opening->tolerance))) {
        return 0;
    }
    double gap = opening->radius / 1024;
    while (gap < opening->radius &&
           !zone_holds(zone, vec_along(opening->center, opening->plane.normal, gap))) {
        gap *= 2;
    }
    return gap;
}

/* A volume may stop short of its doors, and the gap is no hole in a wall. */
static void cover_add_doorways(box_cover *cover, const pcz_world *world, const zone_record *zone,
                               uint32_t frame) {
    const pcz_transform change = frame_change(world, frame, zone->frame);
    const doorway_probe probe =
        doorway_probe_at(affine_point(&change, box_center(&cover->box)), box_diagonal(cover->box),
                         zone->gates.longest_side);
    EACH_GATE_WHERE (world, &zone->gates, &probe.bounds, box_test_doorway, &probe, gate) {
        const portal_opening *opening = &gate->opening;
        const double gap =
            gate_leads_on(gate) && opening_is_polygon(opening) ? gap_at(zone, opening) : 0;
        if (gap == 0) {
            continue;
        }
        const pcz_plane face = opening->plane;
        pcz_plane planes[PCZ_MAX_CORNERS + 2] = {face,
                                                 {vec_scale(face.normal, -1), gap - face.offset}};
        for (uint32_t i = 0; i < opening->corner_count; i++) {
            const pcz_vec3 edge =
                vec_sub(opening->corners[(i + 1) % opening->corner_count], opening->corners[i]);
            planes[i + 2] = plane_through(opening->corners[i], vec_cross(face.normal, edge));
        }
        cover_add_piece(cover, planes, opening->corner_count + 2u, &change);
    }
}

static bool stands_inside(const zone_record *zone, const zone_record *own) {
    return !own->volume || zone->priority > own->priority ||
           (zone->size < own->size && box_encloses(&own->bounds, &zone->bounds));
}

static bool start_outdoors(portal_walk *walk, const zone_record *own) {
    for (uint32_t at = 0, beyond; (beyond = gates_next_outdoors(walk->world, own, &at)) != NONE;) {
        if (!walk_start(walk, beyond)) {
            return false;
        }
    }
    return walk_start(walk, DEFAULT_ZONE);
}

/* Starts in a zone if the part may meet it, and adds it to those that hold the part. */
static bool start_if_met(portal_walk *walk, const near_part *part, uint32_t index, box_cover *all) {
    const zone_record *zone = &walk->world->zones.items[index];
    box_cover one;
    cover_begin(&one, &all->box);
    cover_add_zone(&one, walk->world, zone, part->frame);
    if (!cover_may_meet_polygon(&one, &part->shape)) {
        return true;
    }
    cover_add_zone(all, walk->world, zone, part->frame);
    return (index == part->other_zone && zone_is_exact(zone)) || walk_start(walk, index);
}

static bool is_smaller(const zone_record *a, const zone_record *b) {
    return a->size < b->size || (a->size == b->size && a < b);
}

/* Of the zones whose volumes meet a box and seem to have `own` inside them, the next in size after
 * `last`. Some only bend round it, so one need not be inside the next. */
static uint32_t zone_around(const pcz_world *world, const zone_record *own, const zone_record *last,
                            const pcz_box *bounds) {
    uint32_t best = NONE;
    EACH_LEAF (&world->volumes, bounds, index) {
        const zone_record *zone = &world->zones.items[index];
        if (zone->size > own->size && stands_inside(own, zone) && is_smaller(last, zone) &&
            (best == NONE || is_smaller(zone, &world->zones.items[best]))) {
            best = index;
        }
    }
    return best;
}

static bool start_behind_walls(portal_walk *walk, const near_part *part) {
    const pcz_world *world = walk->world;
    const zone_record *own = &world->zones.items[part->zone];
    const pcz_box box = points_bounds(part->shape.points, part->shape.count);
    const pcz_box bounds = frame_box(world, part->frame, WORLD_FRAME, box);
    box_cover all;
    cover_begin(&all, &box);
    if (own->volume) {
        cover_add_zone(&all, world, own, part->frame);
        cover_add_doorways(&all, world, own, part->frame);
    }
    const bool is_out = own->volume && !cover_holds_polygon(&all, &part->shape);
    EACH_LEAF (&world->volumes, &bounds, index) {
        const zone_record *zone = &world->zones.items[index];
        const bool is_beside = is_out && !(zone->size > own->size && stands_inside(own, zone));
        const bool is_inside = index != part->other_zone && stands_inside(zone, own);
        if (index != part->zone && (is_beside || is_inside) &&
            !start_if_met(walk, part, index, &all)) {
            return false;
        }
    }
    /* Outside a plane tree is solid, where there is nothing to see. */
    for (const zone_record *last = own;
         is_out && !zone_is_exact(own) && !cover_holds_polygon(&all, &part->shape);) {
        const uint32_t outer = zone_around(world, own, last, &bounds);
        if (outer == NONE) {
            return start_outdoors(walk, own);
        }
        if (!start_if_met(walk, part, outer, &all)) {
            return false;
        }
        last = &world->zones.items[outer];
    }
    return true;
}

/* Whether some of the rectangle is behind a gate, and all of that is seen through its opening. */
static bool passes_through(const placed_portal *gate, pcz_vec3 eye, const polygon *rectangle,
                           polygon *behind) {
    const portal_opening *opening = &gate->opening;
    if (!gate_leads_on(gate) || !opening_is_polygon(opening)) {
        return false;
    }
    const double height = greater(plane_distance(&opening->plane, eye), opening->tolerance);
    const pcz_plane back = plane_scale(opening->plane, -1);
    polygon_set(behind, rectangle->points, rectangle->count);
    bool passes = plane_distance(&opening->plane, eye) >= -opening->tolerance &&
                  polygon_clip(behind, &back, 0);
    for (uint32_t i = 0; passes && i < behind->count; i++) {
        const double share = height / (height + plane_distance(&back, behind->points[i]));
        passes = polygon_covers(opening->corners, opening->corner_count, opening->plane.normal,
                                vec_lerp(eye, behind->points[i], share), opening->tolerance);
    }
    return passes;
}

static const placed_portal *find_door(const pcz_world *world, const zone_record *zone, pcz_vec3 eye,
                                      const polygon *rectangle, polygon *behind) {
    const pcz_box around = box_with_point(points_bounds(rectangle->points, rectangle->count), eye);
    EACH_GATE (world, &zone->warps, &around, warp) {
        if (passes_through(warp, eye, rectangle, behind)) {
            return warp;
        }
    }
    EACH_GATE (world, &zone->gates, &around, gate) {
        if (!gate->secondary && passes_through(gate, eye, rectangle, behind)) {
            return gate;
        }
    }
    return NULL;
}

/* Nearly always so, and much quicker to tell than the rest. */
static bool is_in_the_open(const pcz_world *world, uint32_t start, const walk_lens *lens) {
    const zone_record *own = &world->zones.items[start];
    const pcz_box bounds = affine_cube_bounds(&lens->slab);
    const pcz_box local =
        frame_box(world, WORLD_FRAME, own->frame, box_with_point(bounds, lens->eye));
    if (!gates_miss_box(world, own, &local)) {
        return false;
    }
    if (world->volumes.leaf_count == 0 ||
        (!(own->flags & PCZ_ZONE_ROUGH_VOLUME) && box_encloses(&own->safe, &local))) {
        return true;
    }
    if (own->volume && !zone_encloses_cube(world, own, &lens->slab)) {
        return false;
    }
    EACH_LEAF (&world->volumes, &bounds, index) {
        if (index != start && stands_inside(&world->zones.items[index], own)) {
            return false;
        }
    }
    return true;
}

bool view_start_at_near_plane(portal_walk *walk, uint32_t start) {
    const pcz_world *world = walk->world;
    const walk_lens *lens = &walk->lenses.items[walk->first_lens];
    if (is_in_the_open(world, start, lens)) {
        return true;
    }
    const zone_record *own = &world->zones.items[start];
    const pcz_transform slab = rigid_undo_after(frame_world(world, own->frame), &lens->slab);
    const pcz_vec3 corners[4] = {
        affine_point(&slab, (pcz_vec3){-1, -1, 0}), affine_point(&slab, (pcz_vec3){1, -1, 0}),
        affine_point(&slab, (pcz_vec3){1, 1, 0}), affine_point(&slab, (pcz_vec3){-1, 1, 0})};
    near_part front = {.zone = start, .other_zone = NONE, .frame = own->frame};
    near_part back = {.other_zone = start, .frame = own->frame};
    polygon_set(&front.shape, corners, 4);
    const placed_portal *door =
        find_door(world, own, frame_point(world, WORLD_FRAME, own->frame, lens->eye), &front.shape,
                  &back.shape);
    if (!door) {
        return start_behind_walls(walk, &front);
    }
    front.other_zone = back.zone = door->target;
    const bool is_shut = door->stops & PCZ_CHANNEL_SIGHT;
    return (!polygon_clip(&front.shape, &door->opening.plane, 0) ||
            start_behind_walls(walk, &front)) &&
           (door->warp ||
            ((!is_shut || walk_start(walk, door->target)) && start_behind_walls(walk, &back)));
}
