/* The zones that a walk starts in. */
#include "trace/locate.h"
#include "walk/cone.h"
#include "world/frame.h"
#include "world/gates.h"

/* A camera this far past a portal, as a share of its radius, is taken to be in both zones. */
#define DOORWAY 0.01

static const pcz_rect whole_screen = {-1, -1, 1, 1};

bool walk_start(portal_walk *walk, uint32_t index) {
    reached_zone *known = walk_reach(walk, index);
    if (!known || known->started) {
        return known != NULL;
    }
    known->started = true;
    const walk_lens *lens = &walk->lenses.items[walk->first_lens];
    pcz_plane planes[MOST_LENS_SIDES + 1];
    walk_beam root = {.zone = index,
                      .lens = walk->first_lens,
                      .parent = NONE,
                      .gate = NONE,
                      .shape = NONE,
                      .side_count = lens->side_count,
                      .plane_count = lens->side_count,
                      .whole = true,
                      .rect = whole_screen,
                      .bounds = lens->bounds,
                      .share = 1};
    for (uint32_t i = 0; i < lens->side_count; i++) {
        planes[i] = lens->sides[i];
    }
    if (lens->parallel && lens->is_camera) {
        planes[root.plane_count] = plane_through(lens->slab.origin, lens->forward);
        planes[root.plane_count++].offset += affine_reach(&lens->slab, lens->forward);
    }
    return walk_add_beam(walk, &root, planes);
}

/* Where locate_from must choose, a walk can take both: it also starts beyond each opening that the
 * eye is in, or may have gone through. */
static bool eye_is_past(const pcz_world *world, const walk_lens *lens, const placed_portal *gate) {
    const portal_opening *opening = &gate->opening;
    double depth;
    if (!point_is_past(gate, lens->eye, lens->z_near, &depth)) {
        return false;
    }
    const zone_record *beyond = &world->zones.items[gate->target];
    return depth <= (lens->is_camera ? greater(DOORWAY * opening->radius, lens->z_near) : 0) +
                        opening->tolerance ||
           zone_holds(beyond, frame_point(world, lens->frame, beyond->frame, lens->eye));
}

static bool slab_meets_box(const void *shape, const pcz_box *box) {
    return affine_cube_meets_box(&((const walk_lens *)shape)->slab, box);
}

static bool slab_meets_polygon(const walk_lens *lens, const portal_opening *opening) {
    const double middle = vec_dot(lens->forward, lens->slab.origin);
    const double half = affine_reach(&lens->slab, lens->forward);
    const pcz_plane walls[6] = {lens->sides[0],
                                lens->sides[1],
                                lens->sides[2],
                                lens->sides[3],
                                {lens->forward, half - middle},
                                {vec_scale(lens->forward, -1), half + middle}};
    return polygon_meets_planes(opening->corners, opening->corner_count, walls, 6,
                                opening->tolerance);
}

/* Shut doors count too: the rays start on both sides of them. */
static bool start_beyond(portal_walk *walk, uint32_t index, const walk_lens *lens) {
    const pcz_world *world = walk->world;
    if (lens->parallel) {
        const pcz_box around = affine_cube_bounds(&lens->slab);
        EACH_GATE_WHERE (world, &world->zones.items[index].gates, &around, slab_meets_box, lens,
                         gate) {
            if (gate_leads_on(gate) &&
                (opening_is_polygon(&gate->opening) ? slab_meets_polygon(lens, &gate->opening)
                                                    : opening_meets_box(&gate->opening, &around)) &&
                !walk_start(walk, gate->target)) {
                return false;
            }
        }
        return true;
    }
    if (gates_are_clear_of(&world->zones.items[index], &(pcz_box){lens->eye, lens->eye})) {
        return true;
    }
    const doorway_probe probe =
        doorway_probe_at(lens->eye, lens->z_near, world->zones.items[index].gates.longest_side);
    EACH_GATE_WHERE (world, &world->zones.items[index].gates, &probe.bounds, box_test_doorway,
                     &probe, gate) {
        if (eye_is_past(world, lens, gate) && !walk_start(walk, gate->target)) {
            return false;
        }
    }
    return true;
}

bool walk_start_at_doorways(portal_walk *walk) {
    for (uint32_t i = walk->first_beam; i < walk->beams.count; i++) {
        const walk_beam *root = &walk->beams.items[i];
        /* A start in another frame adds a lens, which may move the one in use. */
        if (walk->world->frames.count > 1) {
            const walk_lens copy = walk->lenses.items[root->lens];
            if (!start_beyond(walk, root->zone, &copy)) {
                return false;
            }
        } else if (!start_beyond(walk, root->zone, &walk->lenses.items[root->lens])) {
            return false;
        }
    }
    return true;
}
