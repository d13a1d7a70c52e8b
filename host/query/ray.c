/* Rays and traces: both follow a journey, and a ray also searches each zone on the way. */
#include "query/query.h"
#include "scene/edit.h"
#include "scene/finder.h"
#include "scene/frame.h"
#include "scene/gates.h"
#include "scene/geometry.h"
#include "scene/journey.h"
#include "scene/locate.h"
#include "scene/warp.h"

typedef struct caster {
    finder find;
    pcz_query *query;
    const pcz_ray_desc *desc;
    uint32_t mask, ignored;
    pcz_vec3 origin, direction; /* in the world, since the last warp */

    line path; /* in the present zone's frame */
    span part; /* of the ray that is in that zone */
    pcz_zone zone;
    bool first_zone;
    bool out_of_memory;
} caster;

static bool is_over(const caster *job) {
    return job->out_of_memory || (job->desc->mode == PCZ_RAY_ANY && job->query->hits.count > 0);
}

static bool refine(const caster *job, pcz_object object, const pcz_ray_part *part,
                   double *distance) {
    return job->desc->refine(job->desc->user, object, part, distance) && *distance >= part->from &&
           *distance <= part->to;
}

static void keep_nearest(caster *job, const pcz_hit *hit) {
    pcz_hit *best = job->query->hits.items;
    if (job->query->hits.count == 0 || hit->distance < best->distance ||
        handle_index(hit->node.bits) < handle_index(best->node.bits)) {
        job->query->hits.count = 1;
        *best = *hit;
        job->part.to = hit->distance;
    }
}

/* Room for a hit is reserved, here and in try_node. */
static inline void keep_hit(caster *job, uint32_t index, const pcz_hit *hit) {
    if (job->desc->mode == PCZ_RAY_NEAREST) {
        keep_nearest(job, hit);
    } else {
        marks_add(&job->query->node_marks, index);
        array_put(&job->query->hits, *hit);
    }
}

static inline void try_node(caster *job, uint32_t index, pcz_object object, uint32_t space) {
    const pcz_world *world = job->find.world;
    const node *item = &world->nodes.items[index];
    const pcz_box box = node_box_in(world, item, space);
    const span inside = line_within_box(&job->path, job->part, &box);
    pcz_hit hit = {object.node, object.id, job->zone, inside.from};
    if (inside.from <= inside.to && (item->mask & job->mask) && index != job->ignored &&
        (!job->desc->refine ||
         refine(job, object,
                &(pcz_ray_part){job->origin, job->direction, job->part.from, job->part.to},
                &hit.distance))) {
        keep_hit(job, index, &hit);
    }
}

static bool make_room(caster *job, uint32_t count) {
    job->out_of_memory =
        job->out_of_memory || !array_reserve(&job->query->walk.allocator, &job->query->hits, count);
    return !job->out_of_memory;
}

static bool take(finder *find, const uint32_t *slots, uint32_t count) {
    caster *job = (caster *)find;
    const seat *seats = find->place->seats.items;
    if (!make_room(job, count)) {
        return false;
    }
    finder_prefetch_nodes(find, slots, count);
    for (uint32_t i = 0; i < count && !is_over(job); i++) {
        const seat *spot = &seats[slots[i]];
        if (!marks_has(&job->query->node_marks, spot->node)) {
            try_node(job, spot->node, seat_object(find->world, spot), find->place->frame);
        } else if (job->first_zone) {
            finder_note_repeat(find, spot->node);
        }
    }
    if (job->desc->mode == PCZ_RAY_NEAREST) {
        finder_shorten(find, job->part.to - job->part.from);
    }
    return !is_over(job);
}

static void search_globals(caster *job, uint32_t space) {
    const pcz_world *world = job->find.world;
    ID_SET_EACH (&world->globals, index) {
        if (!is_over(job) && !marks_has(&job->query->node_marks, index) && make_room(job, 1)) {
            try_node(job, index, node_object(world, index), space);
        }
    }
}

static span in_front_of(const pcz_plane *plane, const line *path, span part) {
    const double height = plane_distance(plane, path->origin);
    return span_within_slab(part, -height, INFINITY, 1 / vec_dot(plane->normal, path->step));
}

/* The caller refines against the object where it really is, so the ray is taken back there. */
static bool take_echo(void *user, const echo *found) {
    caster *job = user;
    const pcz_world *world = job->find.world;
    const span beyond = in_front_of(&found->exit->way.plane, &job->path, job->part);
    const span inside = line_within_box(&job->path, beyond, &found->box);
    if (inside.from > inside.to || found->node == job->ignored ||
        marks_has(&job->query->node_marks, found->node) || !make_room(job, 1)) {
        return !is_over(job);
    }
    const pcz_object object = node_object(world, found->node);
    const pcz_transform back = warp_in_world(world, found->exit);
    const pcz_ray_part part = {affine_point(&back, job->origin),
                               affine_vector(&back, job->direction), beyond.from, beyond.to};
    pcz_hit hit = {object.node, object.id, job->zone, inside.from};
    if (!job->desc->refine || refine(job, object, &part, &hit.distance)) {
        keep_hit(job, found->node, &hit);
    }
    return !is_over(job);
}

/* It goes before the zone's objects, since the nearest hit can be no farther than the ground. */
static void search_surface(caster *job, const zone *place) {
    pcz_hit hit = {.zone = job->zone};
    if (geometry_cast(place, &job->path, job->part, job->mask, &hit.distance) &&
        make_room(job, 1)) {
        array_put(&job->query->hits, hit);
        job->part.to = job->desc->mode == PCZ_RAY_ALL ? job->part.to : hit.distance;
    }
}

/* Where a ray that meets no portal leaves the box round the zone's volume. */
static double end_of_zone(const zone *place, const journey *trip) {
    if (!place->volume || (place->flags & PCZ_ZONE_ROUGH_VOLUME) ||
        box_is_unbounded(&place->volume->bounds)) {
        return trip->left.to;
    }
    /* A little beyond, since the walls that it should hit lie on that box. */
    const pcz_box *bounds = &place->volume->bounds;
    const pcz_box roomy = box_grown(*bounds, 1e-5 * vec_magnitude(box_half_size(bounds)));
    const line path = line_make(affine_point(&place->to_volume, trip->origin),
                                affine_vector(&place->to_volume, trip->step));
    const span inside = line_within_box(&path, (span){trip->left.from, INFINITY}, &roomy);
    return inside.from <= inside.to ? lesser(inside.to, trip->left.to) : trip->left.from;
}

/* A door's leaf lies in its portal's plane, and must not be lost to rounding. The wall that a warp
 * is on lies in its plane too, and must not be hit. */
static double end_at_gate(const journey *trip, const gate *door, double when, bool goes_on) {
    if (!goes_on) {
        return lesser(when + door->way.tolerance, trip->left.to);
    }
    return door->warp ? greater(trip->left.from, when - door->way.tolerance) : when;
}

static bool goes_through(const journey *trip, const gate *door, pcz_channels through) {
    return gate_passes(door, through) && !(door->warp && trip->warp_count == PCZ_MAX_WARPS);
}

static void start_leg(caster *job, const journey *trip) {
    const pcz_world *world = job->find.world;
    const pcz_transform *to_world = frame_world(world, world->zones.items[trip->zone].frame);
    pcz_query *query = job->query;
    job->origin = affine_point(to_world, trip->origin);
    job->direction = affine_vector(to_world, trip->step);
    if (query->ray_legs.count > 0) {
        query->ray_legs.items[query->ray_legs.count - 1].to = trip->left.from;
    }
    const pcz_ray_part leg = {job->origin, job->direction, trip->left.from, trip->left.to};
    job->out_of_memory =
        job->out_of_memory || !array_push(&query->walk.allocator, &query->ray_legs, leg);
}

static void follow(caster *job, journey *trip, pcz_channels through) {
    const pcz_world *world = job->find.world;
    const bool nearest = job->desc->mode == PCZ_RAY_NEAREST;
    for (job->first_zone = true;; job->first_zone = false) {
        const zone *place = &world->zones.items[trip->zone];
        zone_prefetch(place);
        double when = 0;
        const gate *door = journey_next(world, trip, &when);
        const bool goes_on = door && goes_through(trip, door, through);
        const double end = door ? end_at_gate(trip, door, when, goes_on) : end_of_zone(place, trip);
        job->path = line_make(trip->origin, trip->step);
        job->part = (span){trip->left.from, end};
        job->zone = zone_handle(world, trip->zone);
        if (place->index->surface) {
            search_surface(job, place);
        }
        finder_cast(&job->find, place, vec_along(trip->origin, trip->step, job->part.from),
                    trip->step, job->part.to - job->part.from, job->mask,
                    job->desc->mode != PCZ_RAY_ALL);
        if (world->globals.count > 0) {
            search_globals(job, place->frame);
        }
        if (trip->warps != NO_WARPS && !is_over(job)) {
            echoes_each(world, place, job->mask, take_echo, job);
        }
        if (is_over(job) || (nearest && job->query->hits.count > 0)) {
            return;
        }
        if (!goes_on) {
            job->query->answer.exact = !door || !gate_passes(door, through);
            return;
        }
        journey_cross(world, trip, door, when);
        if (door->warp) {
            start_leg(job, trip);
            trip->left.from = lesser(when + door->way.tolerance, trip->left.to);
        }
    }
}

static pcz_status check_ray(const pcz_ray_desc *desc, pcz_error *error) {
    CHECK_RESERVED(desc, error);
    TRY(node_check_position(desc->origin, "ray's origin", error));
    TRY(node_check_position(desc->direction, "ray's direction", error));
    TRY(channels_check(desc->through, error));
    if (!(desc->max_distance >= 0) || desc->mode > PCZ_RAY_ALL) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the ray's greatest distance is NaN or negative, or its mode is unknown");
    }
    return PCZ_OK;
}

static journey journey_from_world(const pcz_world *world, uint32_t start, pcz_vec3 origin,
                                  pcz_vec3 step, double end) {
    const uint32_t space = world->zones.items[start].frame;
    return (journey){
        .zone = start,
        .origin = frame_point(world, WORLD_FRAME, space, origin),
        .step = space == WORLD_FRAME ? step : affine_transposed(frame_world(world, space), step),
        .left = {0, end},
        .traveller = NONE,
        .warps = world->warp_count > 0 ? MIRRORS_TOO : NO_WARPS,
        .stops_at_dead_ends = true,
        .came_by = NONE};
}

pcz_status pcz_query_ray(pcz_query *query, const pcz_world *world, const pcz_ray_desc *desc,
                         const pcz_hits **out) {
    caster job;
    uint32_t start;
    TRY(query_begin(query, world, desc, out));
    TRY(check_ray(desc, &query->error));
    TRY(node_resolve_optional(world, desc->ignore, &job.ignored, &query->error));
    TRY(query_start_zone(query, world, desc->zone, desc->origin, &start));
    job.origin = desc->origin;
    job.direction = vec_unit(desc->direction);
    if (vec_is_zero(job.direction)) {
        return FAIL(&query->error, PCZ_ERROR_ARGUMENT, "the ray's direction is zero");
    }
    finder_init(&job.find, world, false, take);
    job.query = query;
    job.desc = desc;
    job.mask = desc->mask ? desc->mask : UINT32_MAX;
    job.out_of_memory = false;
    const double length = desc->max_distance > 0 ? lesser(desc->max_distance, FAR_AWAY) : FAR_AWAY;
    journey trip = journey_from_world(world, start, desc->origin, job.direction, length);
    follow(&job, &trip, desc->through ? desc->through : PCZ_CHANNEL_QUERIES);
    return query_finish(query, job.out_of_memory, 1, job.find.faults, out);
}

pcz_status pcz_query_trace(pcz_query *query, const pcz_world *world, const pcz_trace_desc *desc,
                           const pcz_trace **out) {
    uint32_t start;
    TRY(query_begin(query, world, desc, out));
    CHECK_RESERVED(desc, &query->error);
    TRY(node_check_position(desc->from, "trace's start", &query->error));
    TRY(node_check_position(desc->to, "trace's end", &query->error));
    TRY(channels_check(desc->through, &query->error));
    TRY(query_start_zone(query, world, desc->zone, desc->from, &start));

    journey trip = journey_from_world(world, start, desc->from, vec_sub(desc->to, desc->from), 1);
    trip.warps = desc->through ? trip.warps : TELEPORTERS;
    query->crossed.count = 0;
    query->trace_warp = affine_identity();
    double when = 0;
    const gate *door;
    while ((door = journey_next(world, &trip, &when)) && goes_through(&trip, door, desc->through)) {
        if (!array_push(&query->walk.allocator, &query->crossed, side_handle(world, door->side))) {
            return FAIL_MEMORY(&query->error);
        }
        if (door->warp) {
            const pcz_transform warp = warp_in_world(world, door);
            query->trace_warp = affine_compose(&warp, &query->trace_warp);
        }
        journey_cross(world, &trip, door, when);
    }
    const pcz_vec3 end = door ? vec_lerp(desc->from, desc->to, when) : desc->to;
    query->trace = (pcz_trace){.zone = zone_handle(world, trip.zone),
                               .fraction = door ? when : 1,
                               .position = affine_point(&query->trace_warp, end),
                               .stopped_by = side_handle(world, door ? door->side : NONE),
                               .portals = query->crossed.items,
                               .portal_count = query->crossed.count,
                               .warp = trip.warp_count > 0 ? &query->trace_warp : NULL};
    *out = &query->trace;
    return PCZ_OK;
}

pcz_status pcz_camera_ray(const pcz_world *world, const pcz_camera *camera, double x, double y,
                          pcz_ray_desc *ray) {
    lens optic;
    uint32_t start;
    const bool given = camera && ray && is_coordinate(x) && is_coordinate(y);
    TRY(given ? world_check_readable(world, NULL) : PCZ_ERROR_ARGUMENT);
    TRY(lens_of_camera(world, camera, &optic, &start, NULL));
    const line sight = lens_screen_ray(&optic, x, y);
    if (start == NONE) {
        start = locate_or_default(world, sight.origin, NONE);
    } else if (optic.parallel) {
        const uint32_t space = world->zones.items[start].frame;
        const pcz_vec3 eye = frame_point(world, WORLD_FRAME, space, optic.eye);
        const uint32_t end = journey_end(
            world, start, eye, frame_point(world, WORLD_FRAME, space, sight.origin), NONE);
        const uint32_t end_space = world->zones.items[end].frame;
        start = locate_after(
            world, &(arrival){.zone = end,
                              .from = frame_point(world, WORLD_FRAME, end_space, optic.eye),
                              .to = frame_point(world, WORLD_FRAME, end_space, sight.origin),
                              .traveller = NONE,
                              .crossed = end != start});
    }
    ray->origin = sight.origin;
    ray->direction = vec_unit(sight.step);
    ray->zone = zone_handle(world, start);
    return PCZ_OK;
}
