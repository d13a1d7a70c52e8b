#include "scene/frame.h"
#include "scene/gates.h"
#include "scene/locate.h"
#include "scene/warp.h"
#include "vis/cone.h"

/* A camera this far past a portal, as a share of its radius, is taken to be in both zones. */
#define DOORWAY 0.01

/* Among no more zones than this, a tangle of paths soon runs out. */
enum { FEW_ZONES = 48 };

static const pcz_rect whole_screen = {-1, -1, 1, 1};

bool walk_begin(walk *job, const pcz_world *world, pcz_channels channels, uint32_t budget,
                bool uses_anti_portals) {
    for (uint32_t i = 0; i < job->reached.count; i++) {
        job->places.items[job->reached.items[i].zone] = 0;
    }
    for (uint32_t i = 0; i < job->dead_ends.count; i++) {
        marks_wipe(&job->dead_end_marks, job->dead_ends.items[i]);
    }
    job->lenses.count = job->beams.count = job->planes.count = job->shadows.count = 0;
    job->reached.count = job->dead_ends.count = job->portal_tests = 0;
    job->world = world;
    job->channels = channels;
    job->budget = budget;
    job->most_tangles = UINT32_MAX;
    job->uses_anti_portals = uses_anti_portals;
    job->sightings.count = job->legs.count = 0;
    job->widened = job->cut_short = job->ignores_portals = job->ignores_warps = false;
    return array_fit_zeroed(&job->allocator, &job->places, world->zones.count) &&
           marks_fit(&job->allocator, &job->dead_end_marks, world->sides.count);
}

lens *walk_next_lens(walk *job) {
    for (uint32_t i = 0; i < job->reached.count; i++) {
        reached_zone *known = &job->reached.items[i];
        known->started = known->whole = false;
        known->merge = NONE;
        known->beam_count = 0;
    }
    job->merges.count = job->merge_queue.count = job->tangles = 0;
    job->first_lens = job->lenses.count;
    job->first_beam = job->beams.count;
    return array_reserve(&job->allocator, &job->lenses, 1) ? &job->lenses.items[job->lenses.count++]
                                                           : NULL;
}

uint32_t walk_lens_in(walk *job, uint32_t frame_index) {
    if (job->lenses.items[job->first_lens].frame == frame_index) {
        return job->first_lens;
    }
    if (!array_fit_zeroed(&job->allocator, &job->frame_lenses, job->world->frames.count)) {
        return NONE;
    }
    uint32_t *known = &job->frame_lenses.items[frame_index];
    if (*known > job->first_lens && *known < job->lenses.count &&
        job->lenses.items[*known].frame == frame_index) {
        return *known;
    }
    if (!array_reserve(&job->allocator, &job->lenses, 1)) {
        return NONE;
    }
    *known = job->lenses.count;
    lens *moved = &job->lenses.items[job->lenses.count];
    *moved = job->lenses.items[job->first_lens];
    const pcz_transform change = frame_change(job->world, moved->frame, frame_index);
    lens_move(moved, &change);
    moved->frame = frame_index;
    return job->lenses.count++;
}

reached_zone *walk_reach(walk *job, uint32_t index) {
    if (!job->places.items[index]) {
        const reached_zone fresh = {.zone = index,
                                    .first_beam = NONE,
                                    .rect = {1, 1, -1, -1},
                                    .shape = NONE,
                                    .merge = NONE};
        if (!array_push(&job->allocator, &job->reached, fresh)) {
            return NULL;
        }
        job->places.items[index] = job->reached.count;
    }
    return &job->reached.items[job->places.items[index] - 1];
}

/* The beam and its planes are in the frame of its lens, which need not be its zone's yet. */
bool walk_add_beam(walk *job, const beam *ray, const pcz_plane *planes) {
    const uint32_t from = job->lenses.items[ray->lens].frame;
    const uint32_t to = job->world->zones.items[ray->zone].frame;
    const uint32_t optic = from == to ? ray->lens : walk_lens_in(job, to);
    if (optic == NONE || !array_reserve(&job->allocator, &job->planes, ray->plane_count + 1) ||
        !array_reserve(&job->allocator, &job->beams, 1)) {
        return false;
    }
    reached_zone *known = walk_reach(job, ray->zone);
    if (!known) {
        return false;
    }
    const uint32_t index = job->beams.count++;
    beam *added = &job->beams.items[index];
    *added = *ray;
    added->lens = optic;
    added->shape = ray->shape == NONE ? index : ray->shape;
    added->first_plane = job->planes.count;
    added->shadow_count = 0;
    added->next_in_zone = NONE;
    added->repeat = known->beam_count++ >= 2;
    job->tangles += ray->repeat && added->repeat;
    for (uint32_t i = 0; i < ray->plane_count; i++) {
        array_put(&job->planes, planes[i]);
    }
    if (from != to) {
        const pcz_transform change = frame_change(job->world, from, to);
        added->bounds = affine_box(&change, &ray->bounds);
        for (uint32_t i = 0; i < ray->plane_count; i++) {
            job->planes.items[added->first_plane + i] = rigid_plane(&change, planes[i]);
        }
    }
    *(known->first_beam == NONE ? &known->first_beam
                                : &job->beams.items[known->last_beam].next_in_zone) = index;
    known->last_beam = index;
    known->rect = rect_union(known->rect, ray->rect);
    /* Another way in could see round an anti-portal that the whole beam does not. */
    known->whole =
        known->whole ||
        (ray->whole && !(job->uses_anti_portals && job->world->zones.items[ray->zone].anti_count));
    return true;
}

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

static bool note_dead_end(walk *job, const gate *door) {
    if (!array_reserve(&job->allocator, &job->dead_ends, 1)) {
        return false;
    }
    if (marks_add_new(&job->dead_end_marks, door->side)) {
        array_put(&job->dead_ends, door->side);
    }
    return true;
}

static bool must_merge(const walk *job, const cone *sight) {
    return sight->index == NONE || job->beams.count - job->first_beam >= job->budget ||
           (job->tangles >= job->most_tangles && job->reached.count > FEW_ZONES);
}

static beam beam_through(const walk *job, const cone *sight, const gate *door) {
    beam next = sight->ray;
    next.zone = door->target;
    next.parent = sight->index;
    next.gate = (uint32_t)(door - job->world->gates.items);
    next.depth++;
    return next;
}

static bool pass_unchanged(walk *job, const cone *sight, const gate *door) {
    if (!gate_leads_on(door)) {
        return note_dead_end(job, door);
    }
    reached_zone *known = walk_reach(job, door->target);
    if (!known || (sight->index != NONE && known->shape == sight->ray.shape)) {
        return known != NULL;
    }
    if (must_merge(job, sight)) {
        return merge_into(job, door->target, sight, NULL);
    }
    known->shape = sight->ray.shape;
    const beam next = beam_through(job, sight, door);
    return walk_add_beam(job, &next, sight->planes);
}

static pcz_rect rect_of(const lens *optic, const polygon *part, pcz_rect limit) {
    span across = {INFINITY, -INFINITY};
    span up = across;
    for (uint32_t i = 0; i < part->count; i++) {
        double x;
        double y;
        if (!optic->is_camera || !lens_project(optic, part->points[i], &x, &y)) {
            return limit;
        }
        across = (span){lesser(across.from, x), greater(across.to, x)};
        up = (span){lesser(up.from, y), greater(up.to, y)};
    }
    return (pcz_rect){(float)clamp(across.from - SCREEN_SLACK, limit.min_x, limit.max_x),
                      (float)clamp(up.from - SCREEN_SLACK, limit.min_y, limit.max_y),
                      (float)clamp(across.to + SCREEN_SLACK, limit.min_x, limit.max_x),
                      (float)clamp(up.to + SCREEN_SLACK, limit.min_y, limit.max_y)};
}

static bool pass_narrowed(walk *job, const cone *sight, const gate *door, const polygon *part) {
    const lens *optic = cone_lens(job, sight);
    beam next = beam_through(job, sight, door);
    pcz_plane planes[MOST_BEAM_SIDES + 1];
    /* With too many edges an even share is kept. Leaving out a plane can only widen the beam. */
    const uint32_t stride = (part->count + MOST_BEAM_SIDES - 1) / MOST_BEAM_SIDES;
    job->widened = job->widened || stride > 1;
    next.side_count = 0;
    for (uint32_t i = 0; i < part->count; i += stride) {
        next.side_count +=
            edge_plane(optic, &door->way, &door->way.plane, 1, sight->planes, sight->ray.side_count,
                       part->edges[i], &planes[next.side_count]);
    }
    planes[next.side_count] = plane_scale(door->way.plane, -1);
    next.plane_count = next.side_count + 1;
    next.shape = NONE;
    next.whole = false;
    next.rect = rect_of(optic, part, sight->ray.rect);
    next.bounds = box_intersection(
        box_grown(lens_sweep(optic, part->points, part->count), door->way.tolerance),
        optic->bounds);
    return box_is_empty(&next.bounds) ||
           (door->warp ? walk_note_sighting : walk_add_beam)(job, &next, planes);
}

/* Each portal lies beyond the last, so a path can only come round again where two share a plane or
 * a plane was left out. */
static bool comes_round_again(const walk *job, const cone *sight, const gate *door) {
    const beam *ray = &sight->ray;
    const bool level = ray->plane_count > ray->side_count &&
                       fabs(plane_distance(&sight->planes[ray->side_count], door->way.center)) <=
                           door->way.tolerance;
    if (!level && !job->widened) {
        return ray->depth > job->world->gates.count;
    }
    for (; ray->depth > 0; ray = &job->beams.items[ray->parent]) {
        if (&job->world->gates.items[ray->gate] == door) {
            return true;
        }
    }
    return false;
}

static inline bool clip_unhidden(const walk *job, const cone *sight, const opening *way,
                                 polygon *part) {
    return cone_clip(sight, cone_lens(job, sight), way, part) &&
           !(sight->ray.shadow_count &&
             shadows_hide(job, &sight->ray, part->points, part->count) != NONE);
}

static bool meet_polygon(walk *job, const cone *sight, const gate *door) {
    const lens *optic = cone_lens(job, sight);
    const opening *way = &door->way;
    const double facing = lens_facing(optic, &way->plane);
    if (!optic->parallel && fabs(facing) <= way->tolerance) {
        /* The planes through the edges would collapse, so from in the opening none is added. */
        const bool in_opening = polygon_covers(way->corners, way->corner_count, way->plane.normal,
                                               optic->eye, way->tolerance);
        if (in_opening || facing <= 1e-3 * way->tolerance) {
            return !in_opening || pass_unchanged(job, sight, door);
        }
    } else if (facing <= (optic->parallel ? 1e-12 : 0)) {
        return true;
    }
    polygon part;
    if (!clip_unhidden(job, sight, way, &part)) {
        return true;
    }
    if (!gate_leads_on(door)) {
        return note_dead_end(job, door);
    }
    if (must_merge(job, sight)) {
        return merge_into(job, door->target, sight, &part);
    }
    return comes_round_again(job, sight, door) || pass_narrowed(job, sight, door, &part);
}

/* From in a teleporter's opening, all that is beyond its plane is seen through it. */
static bool look_from_warp(walk *job, const cone *sight, const gate *door) {
    beam next = beam_through(job, sight, door);
    pcz_plane planes[MOST_LENS_SIDES + 1];
    memcpy(planes, sight->planes, next.side_count * sizeof *planes);
    planes[next.side_count] = plane_scale(door->way.plane, -1);
    next.plane_count = next.side_count + 1;
    next.shape = NONE;
    next.whole = false;
    return walk_note_sighting(job, &next, planes);
}

static bool meet_warp(walk *job, const cone *sight, const gate *door) {
    const lens *optic = cone_lens(job, sight);
    const opening *way = &door->way;
    const double facing = lens_facing(optic, &way->plane);
    if (!optic->parallel && fabs(facing) <= way->tolerance) {
        return !sight->ray.whole || warp_is_mirror(door) ||
               !polygon_covers(way->corners, way->corner_count, way->plane.normal, optic->eye,
                               way->tolerance) ||
               look_from_warp(job, sight, door);
    }
    polygon part;
    return facing <= (optic->parallel ? 1e-12 : 0) || !clip_unhidden(job, sight, way, &part) ||
           pass_narrowed(job, sight, door, &part);
}

static bool meet_warps(walk *job, const cone *sight, const zone *place) {
    EACH_WARP (job->world, place, door) {
        if (!(door->stops & job->channels)) {
            job->portal_tests++;
            if (!meet_warp(job, sight, door)) {
                return false;
            }
        }
    }
    return true;
}

static bool meet_solid(walk *job, const cone *sight, const gate *door) {
    if (!cone_meets_solid(sight, cone_lens(job, sight), &door->way)) {
        return true;
    }
    const pcz_box reach = gate_reach(door);
    return beam_shadow_on(job, &sight->ray, &reach, NONE) != NONE ||
           pass_unchanged(job, sight, door);
}

static inline bool meet_gate(walk *job, const cone *sight, const gate *door) {
    const reached_zone *known = gate_leads_on(door) ? walk_reached(job, door->target) : NULL;
    if (door->anti || (door->stops & job->channels) || (known && known->whole)) {
        return true;
    }
    job->portal_tests++;
    return (opening_is_polygon(&door->way) ? meet_polygon : meet_solid)(job, sight, door);
}

static bool meet_gates(walk *job, const cone *sight, const zone *place) {
    if (place->gates.count > MOST_IN_LIST || cone_lens(job, sight)->parallel) {
        EACH_GATE (job->world, place, cone_meets_box, sight, door) {
            if (!meet_gate(job, sight, door)) {
                return false;
            }
        }
        return true;
    }
    /* Half of a room's doors face away, which is quicker to see than that they are out of sight. */
    const pcz_vec3 eye = cone_lens(job, sight)->eye;
    for (uint32_t i = 0; i < place->gates.count; i++) {
        const gate_entry *entry = &place->gates.items[i];
        if (entry_side(entry, &eye) >= 0 && cone_meets_box(sight, &entry->box) &&
            !meet_gate(job, sight, &job->world->gates.items[entry->gate])) {
            return false;
        }
    }
    return true;
}

bool walk_expand(walk *job, cone *sight) {
    const zone *place = &job->world->zones.items[sight->ray.zone];
    if (place->anti_count > 0 && job->uses_anti_portals && sight->index != NONE &&
        !shadows_cast(job, sight)) {
        return false;
    }
    if (job->world->warp_count > 0 && !job->ignores_warps && !meet_warps(job, sight, place)) {
        return false;
    }
    return job->ignores_portals || meet_gates(job, sight, place);
}

static bool expand_beam(walk *job, uint32_t index) {
    cone sight;
    sight.ray = job->beams.items[index];
    sight.index = index;
    for (uint32_t i = 0; i < sight.ray.plane_count; i++) {
        sight.planes[i] = job->planes.items[sight.ray.first_plane + i];
    }
    cone_add_caps(&sight, cone_lens(job, &sight));
    return walk_expand(job, &sight);
}

bool walk_run(walk *job) {
    for (uint32_t i = job->first_beam; i < job->beams.count; i++) {
        if (job->beams.items[i].shape != i) {
            continue;
        }
        /* All that share its planes go at once, so a zone need only remember the last that it took.
         */
        job->reached.items[job->places.items[job->beams.items[i].zone] - 1].shape = i;
        uint32_t next = job->beams.count;
        if (!expand_beam(job, i)) {
            return false;
        }
        for (; next < job->beams.count; next++) {
            if (job->beams.items[next].shape == i && !expand_beam(job, next)) {
                return false;
            }
        }
    }
    return job->merges.count == 0 || merges_run(job);
}

bool beam_meets_box(const walk *job, const beam *ray, const pcz_box *box) {
    const lens *optic = &job->lenses.items[ray->lens];
    return box_meets(&ray->bounds, box) &&
           planes_meet_box(&job->planes.items[ray->first_plane], ray->plane_count, box) &&
           planes_meet_box(optic->caps, optic->cap_count, box);
}

void walk_release(walk *job) {
    const pcz_allocator *allocator = &job->allocator;
    array_release(allocator, &job->lenses);
    array_release(allocator, &job->beams);
    array_release(allocator, &job->planes);
    array_release(allocator, &job->shadows);
    array_release(allocator, &job->reached);
    array_release(allocator, &job->dead_ends);
    array_release(allocator, &job->sightings);
    array_release(allocator, &job->legs);
    array_release(allocator, &job->places);
    array_release(allocator, &job->frame_lenses);
    array_release(allocator, &job->dead_end_marks);
    array_release(allocator, &job->merges);
    array_release(allocator, &job->merge_queue);
}
