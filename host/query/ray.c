/* Rays and traces: both follow a segment from zone to zone, and a ray also searches each zone on
 * the way. */
#include "index/search.h"
#include "query/query.h"
#include "query/surfaces.h"
#include "trace/locate.h"
#include "trace/segment.h"
#include "trace/start.h"
#include "trace/warp.h"
#include "world/frame.h"
#include "world/gates.h"
#include "world/values.h"
#include "zone/surface.h"

/* A zone's own walls are looked for farther outside its volume than its visitors are, since a
 * visitor there may well be on the other side of the wall. */
#define OWN_SLOPS 5

typedef struct caster {
    index_search search;
    pcz_query *query;
    const pcz_ray_desc *desc;
    uint32_t mask, ignored;
    pcz_vec3 origin, direction; /* in the world, since the last warp */

    line3 path;    /* in the present zone's frame */
    interval part; /* of the ray that is in that zone */
    double wall;   /* where it leaves that zone's volume; past that it hits only the zone's own */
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

static inline interval part_within_walls(const caster *job) {
    return (interval){job->part.from, lesser(job->part.to, job->wall)};
}

static inline void try_node(caster *job, uint32_t index, pcz_object object, uint32_t frame_index) {
    const pcz_world *world = job->search.world;
    const node_record *node = &world->nodes.items[index];
    const pcz_box box = node_box_in(world, node, frame_index);
    const bool is_own =
        node->home == handle_index(job->zone.bits) && !(node->head.state & NODE_GLOBAL);
    const interval part = is_own ? job->part : part_within_walls(job);
    const interval inside = line_within_box(&job->path, part, &box);
    pcz_hit hit = {object.node, object.id, job->zone, inside.from};
    if (inside.from <= inside.to && (node->mask & job->mask) && index != job->ignored &&
        (!job->desc->refine ||
         refine(job, object, &(pcz_ray_part){job->origin, job->direction, part.from, part.to},
                &hit.distance))) {
        keep_hit(job, index, &hit);
    }
}

static bool make_room(caster *job, uint32_t count) {
    job->out_of_memory =
        job->out_of_memory || !array_reserve(&job->query->walk.allocator, &job->query->hits, count);
    return !job->out_of_memory;
}

static bool take(index_search *search, const uint32_t *slots, uint32_t count) {
    caster *job = (caster *)search;
    const zone_slot *table = search->zone->slots.items;
    if (!make_room(job, count)) {
        return false;
    }
    search_prefetch_nodes(search, slots, count);
    for (uint32_t i = 0; i < count && !is_over(job); i++) {
        const zone_slot *held = &table[slots[i]];
        if (!marks_has(&job->query->node_marks, held->node)) {
            try_node(job, held->node, slot_object(search->world, held), search->zone->frame);
        } else if (job->first_zone) {
            search_note_repeat(search, held->node);
        }
    }
    if (job->desc->mode == PCZ_RAY_NEAREST) {
        search_shorten(search, job->part.to - job->part.from);
    }
    return !is_over(job);
}

static void search_globals(caster *job, uint32_t frame_index) {
    const pcz_world *world = job->search.world;
    ID_SET_EACH (&world->globals, index) {
        if (!is_over(job) && !marks_has(&job->query->node_marks, index) && make_room(job, 1)) {
            try_node(job, index, node_object(world, index), frame_index);
        }
    }
}

static interval in_front_of(const pcz_plane *plane, const line3 *path, interval part) {
    const double height = plane_distance(plane, path->origin);
    return interval_within_slab(part, -height, INFINITY, 1 / vec_dot(plane->normal, path->step));
}

/* The caller refines against the object where it really is, so the ray is taken back there. */
static bool take_echo(void *user, const echo *found) {
    caster *job = user;
    const pcz_world *world = job->search.world;
    const interval beyond =
        in_front_of(&found->exit->opening.plane, &job->path, part_within_walls(job));
    const interval inside = line_within_box(&job->path, beyond, &found->box);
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
static void search_surface(caster *job, const zone_record *zone) {
    pcz_query *query = job->query;
    surface_note note = {.zone = job->zone};
    if (!geometry_cast(job->search.world, zone, &job->path, job->part, job->mask, &note.distance,
                       &note.hit)) {
        return;
    }
    if (job->desc->flags & PCZ_RAY_NORMALS) {
        const pcz_vec3 point = vec_along(job->path.origin, job->path.step, note.distance);
        job->out_of_memory |=
            !surface_find_normal(query, job->search.world, zone, point, &note.hit);
    }
    job->out_of_memory |= !array_push(&query->walk.allocator, &query->surface_notes, note);
    if (make_room(job, 1)) {
        query->hits.count *= job->desc->mode != PCZ_RAY_NEAREST;
        array_put(&query->hits, (pcz_hit){.zone = job->zone, .distance = note.distance});
        job->part.to = job->desc->mode == PCZ_RAY_ALL ? job->part.to : note.distance;
    }
}

/* Where a ray that meets no portal leaves the box round the zone's volume. */
static double end_of_zone(const zone_record *zone, const segment_trace *trace, double margin) {
    if (!zone->volume || (zone->flags & PCZ_ZONE_ROUGH_VOLUME) ||
        box_is_unbounded(&zone->volume->bounds)) {
        return trace->left.to;
    }
    /* A little beyond, since the walls that it should hit lie on that box or just outside it. */
    const pcz_box *bounds = &zone->volume->bounds;
    const pcz_transform *map = &zone->to_volume;
    const double scale =
        sqrt(greater(greater(vec_length2(map->x), vec_length2(map->y)), vec_length2(map->z)));
    const pcz_box roomy =
        box_grown(*bounds, 1e-5 * vec_magnitude(box_half_size(bounds)) + margin * scale);
    const line3 path = line_make(affine_point(&zone->to_volume, trace->origin),
                                 affine_vector(&zone->to_volume, trace->step));
    const interval inside = line_within_box(&path, (interval){trace->left.from, INFINITY}, &roomy);
    return inside.from <= inside.to ? lesser(inside.to, trace->left.to) : trace->left.from;
}

/* A door's leaf lies in its portal's plane, and must not be lost to rounding. The wall that a warp
 * is on lies in its plane too, and must not be hit. */
static double end_at_gate(const segment_trace *trace, const placed_portal *gate, double when,
                          bool goes_on) {
    if (!goes_on) {
        return lesser(when + gate->opening.tolerance, trace->left.to);
    }
    return gate->warp ? greater(trace->left.from, when - gate->opening.tolerance) : when;
}

static bool goes_through(const segment_trace *trace, const placed_portal *gate,
                         pcz_channels through) {
    return gate_passes(gate, through) && !(gate->warp && trace->warp_count == PCZ_MAX_WARPS);
}

static void start_leg(caster *job, const segment_trace *trace) {
    const pcz_world *world = job->search.world;
    const pcz_transform *to_world = frame_world(world, world->zones.items[trace->zone].frame);
    pcz_query *query = job->query;
    job->origin = affine_point(to_world, trace->origin);
    job->direction = affine_vector(to_world, trace->step);
    if (query->ray_legs.count > 0) {
        query->ray_legs.items[query->ray_legs.count - 1].to = trace->left.from;
    }
    const pcz_ray_part leg = {job->origin, job->direction, trace->left.from, trace->left.to};
    job->out_of_memory =
        job->out_of_memory || !array_push(&query->walk.allocator, &query->ray_legs, leg);
}

static inline void search_zone(caster *job, const segment_trace *trace) {
    const pcz_world *world = job->search.world;
    const zone_record *zone = &world->zones.items[trace->zone];
    job->path = line_make(trace->origin, trace->step);
    job->zone = zone_handle(world, trace->zone);
    if (zone->index->surface) {
        search_surface(job, zone);
    }
    search_cast(&job->search, zone, vec_along(trace->origin, trace->step, job->part.from),
                trace->step, job->part.to - job->part.from, job->mask,
                job->desc->mode != PCZ_RAY_ALL);
    if (world->globals.count > 0) {
        search_globals(job, zone->frame);
    }
    if (trace->warps != NO_WARPS && !is_over(job)) {
        const pcz_box along = box_between(vec_along(trace->origin, trace->step, job->part.from),
                                          vec_along(trace->origin, trace->step, job->part.to));
        echoes_each(world, zone, &along, job->mask, take_echo, job);
    }
}

static void follow(caster *job, segment_trace *trace, pcz_channels through) {
    const pcz_world *world = job->search.world;
    const bool nearest = job->desc->mode == PCZ_RAY_NEAREST;
    for (job->first_zone = true;; job->first_zone = false) {
        const zone_record *zone = &world->zones.items[trace->zone];
        zone_prefetch(zone);
        double when = 0;
        const placed_portal *gate = segment_next_gate(world, trace, &when);
        const bool goes_on = gate && goes_through(trace, gate, through);
        const double end = gate ? end_at_gate(trace, gate, when, goes_on)
                                : end_of_zone(zone, trace, OWN_SLOPS * zone->slop);
        job->wall = gate ? end : end_of_zone(zone, trace, zone->slop);
        job->part = (interval){trace->left.from, end};
        search_zone(job, trace);
        if (is_over(job) || (nearest && job->query->hits.count > 0)) {
            return;
        }
        if (!goes_on) {
            job->query->answer.exact = !gate || !gate_passes(gate, through);
            return;
        }
        segment_cross(world, trace, gate, when);
        if (gate->warp) {
            start_leg(job, trace);
            trace->left.from = lesser(when + gate->opening.tolerance, trace->left.to);
        }
    }
}

static pcz_status check_ray(const pcz_ray_desc *desc, pcz_error *error) {
    CHECK_RESERVED(desc, error);
    TRY(node_check_position(desc->origin, "ray's origin", error));
    TRY(node_check_position(desc->direction, "ray's direction", error));
    TRY(channels_check(desc->through, error));
    if (!(desc->max_distance >= 0) ||
        !(desc->min_distance >= 0 && is_coordinate(desc->min_distance)) ||
        desc->mode > PCZ_RAY_ALL || desc->spread > PCZ_SPREAD_EVERYWHERE ||
        (desc->flags & ~(uint64_t)PCZ_RAY_NORMALS)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the ray's least or greatest distance is NaN or negative, or its mode, "
                    "spread or a flag is unknown");
    }
    return PCZ_OK;
}

static segment_trace trace_from_world(const pcz_world *world, uint32_t start, pcz_vec3 origin,
                                      pcz_vec3 step, double end) {
    const uint32_t frame_index = world->zones.items[start].frame;
    return (segment_trace){.zone = start,
                           .origin = frame_point(world, WORLD_FRAME, frame_index, origin),
                           .step = frame_index == WORLD_FRAME
                                       ? step
                                       : affine_transposed(frame_world(world, frame_index), step),
                           .left = {0, end},
                           .traveller = NONE,
                           .warps = world->warp_count > 0 ? MIRRORS_TOO : NO_WARPS,
                           .stops_at_dead_ends = true,
                           .came_by = NONE};
}

static void search_every_zone(caster *job, interval part) {
    const pcz_world *world = job->search.world;
    job->part = part;
    job->wall = part.to;
    job->first_zone = false;
    for (uint32_t i = 0; i < world->zones.count && !is_over(job) && part.from <= part.to; i++) {
        if (world->zones.items[i].head.state & PUBLISHED) {
            const segment_trace trace = trace_from_world(world, i, job->origin, job->direction, 0);
            search_zone(job, &trace);
        }
    }
}

/* As a camera's near plane cuts away the walls that are before it. */
static void skip_to_least_distance(caster *job, segment_trace *trace) {
    const pcz_world *world = job->search.world;
    const double least = lesser(job->desc->min_distance, trace->left.to);
    const line_end end = start_along_line(world, trace->zone, job->origin,
                                          vec_along(job->origin, job->direction, least), true);
    const bool in_wall = job->desc->zone.bits && start_is_in_wall(world, trace->zone, job->origin);
    *trace = trace_from_world(world, in_wall ? end.by_portals : end.zone,
                              affine_point(&end.warp, job->origin),
                              affine_vector(&end.warp, job->direction), trace->left.to);
    trace->left.from = job->desc->min_distance;
    if (end.warped) {
        start_leg(job, trace);
    }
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
    search_init(&job.search, world, false, take);
    job.query = query;
    job.desc = desc;
    job.mask = desc->mask ? desc->mask : UINT32_MAX;
    job.out_of_memory = false;
    const double length = desc->max_distance > 0 ? lesser(desc->max_distance, FAR_AWAY) : FAR_AWAY;
    if (desc->spread == PCZ_SPREAD_EVERYWHERE) {
        search_every_zone(&job, (interval){desc->min_distance, length});
        return query_finish(query, job.out_of_memory, 1, job.search.faults, out);
    }
    segment_trace trace = trace_from_world(world, start, desc->origin, job.direction, length);
    if (desc->min_distance > 0) {
        skip_to_least_distance(&job, &trace);
    }
    if (trace.left.from <= trace.left.to) {
        follow(&job, &trace, desc->through ? desc->through : PCZ_CHANNEL_QUERIES);
    }
    return query_finish(query, job.out_of_memory, 1, job.search.faults, out);
}

pcz_status pcz_query_trace(pcz_query *query, const pcz_world *world, const pcz_trace_desc *desc,
                           const pcz_trace **out) {
    uint32_t start;
    TRY(query_begin(query, world, desc, out));
    CHECK_RESERVED(desc, &query->error);
    TRY(surfaces_check_flags(desc->flags, &query->error));
    TRY(node_check_position(desc->from, "trace's start", &query->error));
    TRY(node_check_position(desc->to, "trace's end", &query->error));
    TRY(channels_check(desc->through, &query->error));
    TRY(query_start_zone(query, world, desc->zone, desc->from, &start));

    segment_trace trace =
        trace_from_world(world, start, desc->from, vec_sub(desc->to, desc->from), 1);
    trace.warps = desc->through ? trace.warps : TELEPORTERS;
    query->crossed.count = 0;
    query->trace_warp = affine_identity();
    double when = 0;
    const placed_portal *gate;
    bool on_surface;
    for (;;) {
        gate = segment_next_gate(world, &trace, &when);
        when = gate ? when : 1;
        on_surface = (desc->flags & PCZ_QUERY_SURFACES) &&
                     surface_stops_trace(world, &trace, &when, &query->trace_surface);
        if (on_surface || !gate || !goes_through(&trace, gate, desc->through)) {
            break;
        }
        if (!array_push(&query->walk.allocator, &query->crossed, side_handle(world, gate->side))) {
            return FAIL_MEMORY(&query->error);
        }
        if (gate->warp) {
            const pcz_transform warp = warp_in_world(world, gate);
            query->trace_warp = affine_compose(&warp, &query->trace_warp);
        }
        segment_cross(world, &trace, gate, when);
    }
    if (on_surface &&
        !surface_find_normal(query, world, &world->zones.items[trace.zone],
                             vec_along(trace.origin, trace.step, when), &query->trace_surface)) {
        return FAIL_MEMORY(&query->error);
    }
    const pcz_vec3 end = when < 1 ? vec_lerp(desc->from, desc->to, when) : desc->to;
    query->trace =
        (pcz_trace){.zone = zone_handle(world, trace.zone),
                    .fraction = when,
                    .position = affine_point(&query->trace_warp, end),
                    .stopped_by = side_handle(world, gate && !on_surface ? gate->side : NONE),
                    .portals = query->crossed.items,
                    .portal_count = query->crossed.count,
                    .warp = trace.warp_count > 0 ? &query->trace_warp : NULL,
                    .surface = on_surface ? &query->trace_surface : NULL};
    *out = &query->trace;
    return PCZ_OK;
}

pcz_status pcz_camera_ray(const pcz_world *world, const pcz_camera *camera, double x, double y,
                          pcz_ray_desc *ray) {
    walk_lens lens;
    uint32_t start;
    const bool given = camera && ray && is_coordinate(x) && is_coordinate(y);
    TRY(given ? world_check_readable(world, NULL) : PCZ_ERROR_ARGUMENT);
    TRY(lens_of_camera(world, camera, &lens, &start, NULL));
    const line3 sight = lens_screen_ray(&lens, x, y);
    const double depth = lens_near_depth(&lens, &sight);
    ray->origin = vec_along(sight.origin, sight.step, lesser(depth, 0));
    ray->direction = vec_unit(sight.step);
    ray->min_distance = greater(depth, 0) * vec_length(sight.step);
    if (start == NONE) {
        start = locate_or_default(world, ray->origin, NONE);
    } else if (lens.parallel) {
        start = start_along_line(world, start, lens.eye, ray->origin, false).zone;
    }
    ray->zone = zone_handle(world, start);
    return PCZ_OK;
}
