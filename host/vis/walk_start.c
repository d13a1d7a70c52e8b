/* The zones that a walk starts in. */
#include "scene/frame.h"
#include "scene/gates.h"
#include "scene/locate.h"
#include "vis/cone.h"

/* A camera this far past a portal, as a share of its radius, is taken to be in both zones. */
#define DOORWAY 0.01

static const pcz_rect whole_screen = {-1, -1, 1, 1};

bool walk_start(walk *job, uint32_t index) {
    reached_zone *known = walk_reach(job, index);
    if (!known || known->started) {
        return known != NULL;
    }
    known->started = true;
    const lens *optic = &job->lenses.items[job->first_lens];
    pcz_plane planes[MOST_LENS_SIDES + 1];
    beam root = {.zone = index,
                 .lens = job->first_lens,
                 .parent = NONE,
                 .gate = NONE,
                 .shape = NONE,
                 .side_count = optic->side_count,
                 .plane_count = optic->side_count,
                 .whole = true,
                 .rect = whole_screen,
                 .bounds = optic->bounds};
    for (uint32_t i = 0; i < optic->side_count; i++) {
        planes[i] = optic->sides[i];
    }
    if (optic->parallel && optic->is_camera) {
        planes[root.plane_count] = plane_through(optic->slab.origin, optic->forward);
        planes[root.plane_count++].offset += affine_reach(&optic->slab, optic->forward);
    }
    return walk_add_beam(job, &root, planes);
}

static bool is_near_eye(const void *shape, const pcz_box *box) {
    const lens *optic = shape;
    const double reach = optic->z_near + vec_magnitude(vec_sub(box->max, box->min));
    return box_distance2(box, optic->eye) <= reach * reach;
}

/* Whether the eye is in the opening, or a little way through it. */
static bool eye_is_past(const pcz_world *world, const lens *optic, const gate *door) {
    const opening *way = &door->way;
    const double past = -plane_distance(&way->plane, optic->eye);
    if (past < -way->tolerance || past > greater(way->radius, optic->z_near) ||
        !polygon_covers(way->corners, way->corner_count, way->plane.normal, optic->eye,
                        way->tolerance)) {
        return false;
    }
    const zone *beyond = &world->zones.items[door->target];
    return past <= way->tolerance ||
           (optic->is_camera &&
            (past <= greater(DOORWAY * way->radius, optic->z_near) ||
             zone_holds(beyond, frame_point(world, optic->frame, beyond->frame, optic->eye))));
}

static bool slab_meets_box(const void *shape, const pcz_box *box) {
    return affine_cube_meets_box(&((const lens *)shape)->slab, box);
}

static bool slab_meets_polygon(const lens *optic, const opening *way) {
    const double middle = vec_dot(optic->forward, optic->slab.origin);
    const double half = affine_reach(&optic->slab, optic->forward);
    const pcz_plane walls[6] = {optic->sides[0],
                                optic->sides[1],
                                optic->sides[2],
                                optic->sides[3],
                                {optic->forward, half - middle},
                                {vec_scale(optic->forward, -1), half + middle}};
    return polygon_meets_planes(way->corners, way->corner_count, walls, 6, way->tolerance);
}

/* Shut doors count too: the rays start on both sides of them. */
static bool start_beyond(walk *job, uint32_t index, const lens *optic) {
    const pcz_world *world = job->world;
    if (optic->parallel) {
        const pcz_box around = affine_cube_bounds(&optic->slab);
        EACH_GATE (world, &world->zones.items[index], slab_meets_box, optic, door) {
            if (gate_leads_on(door) &&
                (opening_is_polygon(&door->way) ? slab_meets_polygon(optic, &door->way)
                                                : opening_meets_box(&door->way, &around)) &&
                !walk_start(job, door->target)) {
                return false;
            }
        }
        return true;
    }
    if (gates_are_clear_of(&world->zones.items[index], &(pcz_box){optic->eye, optic->eye})) {
        return true;
    }
    EACH_GATE (world, &world->zones.items[index], is_near_eye, optic, door) {
        if (gate_leads_on(door) && opening_is_polygon(&door->way) &&
            eye_is_past(world, optic, door) && !walk_start(job, door->target)) {
            return false;
        }
    }
    return true;
}

bool walk_start_at_doorways(walk *job) {
    for (uint32_t i = job->first_beam; i < job->beams.count; i++) {
        const beam *root = &job->beams.items[i];
        /* A start in another frame adds a lens, which may move the one in use. */
        if (job->world->frames.count > 1) {
            const lens copy = job->lenses.items[root->lens];
            if (!start_beyond(job, root->zone, &copy)) {
                return false;
            }
        } else if (!start_beyond(job, root->zone, &job->lenses.items[root->lens])) {
            return false;
        }
    }
    return true;
}
