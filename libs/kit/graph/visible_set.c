/* Potentially visible sets. Whatever is seen from a zone is seen along a line through one of its
 * portals, the source. The lines through the source and a later portal, the pass, lie between the
 * planes that separate the two, so the next portal is clipped by those, and the source in turn by
 * what can still reach it. */
#include "geom/polygon.h"
#include "kit/graph/graph.h"

enum { USUAL_BUDGET = 1 << 17 };

/* Leaving out a plane can only widen the set. */
enum { MOST_SEPARATORS = 32 };

/* Lines can go round between warps for ever. After this many, a warp becomes a source itself, which
 * takes in every line through it and so need be done only once. */
enum { MOST_WARPS = 3 };

typedef struct set_search {
    pcz_graph *graph;
    pcz_zone start;
    pcz_channels through;
    uint64_t budget, spent;

    /* The flow in hand. */
    flow lines;
    polygon source, pass;
    double tolerance;
    uint32_t separator_count;
    pcz_plane separators[MOST_SEPARATORS];
} set_search;

/* Keeps what is in front of a unit plane, or within `margin` of it. False if nothing is. */
static bool clip(polygon *shape, pcz_plane plane, double margin) {
    plane.offset += margin;
    const interval range = points_interval(shape->points, shape->count, &plane);
    return range.from >= 0 || (range.to >= 0 && polygon_clip(shape, &plane, 0));
}

/* The plane through an edge of `near` that has `near` behind it and `far` in front, or with a
 * `sign` of -1 the other way round. False if there is none. */
static bool separator(const polygon *near, uint32_t edge, const polygon *far, double sign,
                      double tolerance, pcz_plane *out) {
    const pcz_vec3 from = near->points[edge];
    const pcz_vec3 along = vec_sub(near->points[(edge + 1) % near->count], from);
    const pcz_vec3 inside = vec_sub(near->points[(edge + 1 + near->count / 2) % near->count], from);
    /* Turn about the edge, away from `far` and towards `near`, until no corner is left behind. */
    pcz_vec3 normal = vec_splat(0);
    for (uint32_t i = 0; i < far->count; i++) {
        const pcz_vec3 corner = vec_sub(far->points[i], from);
        if (vec_dot(normal, corner) <= 0) {
            normal = vec_cross(along, corner);
            normal = vec_scale(normal, vec_dot(normal, inside) > 0 ? -1 : 1);
        }
    }
    const pcz_plane plane = plane_through(from, vec_unit(normal));
    const interval behind = points_interval(near->points, near->count, &plane);
    *out = plane_scale(plane, sign);
    return behind.to <= tolerance && behind.from < -100 * tolerance &&
           points_interval(far->points, far->count, &plane).from >= -tolerance;
}

/* Planes that have in front of them all that lies beyond `second` on lines from `first`. */
static uint32_t separators(const polygon *first, const polygon *second, double tolerance,
                           pcz_plane out[MOST_SEPARATORS]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < second->count && count < MOST_SEPARATORS; i++) {
        count += separator(second, i, first, -1, tolerance, &out[count]);
    }
    for (uint32_t i = 0; i < first->count && count < MOST_SEPARATORS; i++) {
        count += separator(first, i, second, 1, tolerance, &out[count]);
    }
    return count;
}

static bool clip_by_all(polygon *shape, const pcz_plane *planes, uint32_t count, double margin) {
    for (uint32_t i = 0; i < count; i++) {
        if (!clip(shape, planes[i], margin)) {
            return false;
        }
    }
    return true;
}

static void put_corners(pcz_graph *graph, const pcz_vec3 *points, uint32_t count,
                        const pcz_transform *warp) {
    for (uint32_t i = 0; i < count; i++) {
        array_put(&graph->flow_corners, warp ? affine_point(warp, points[i]) : points[i]);
    }
}

/* `source` is null if `pass` is the source itself. */
static bool push_flow(const set_search *job, const pcz_exit *exit, const polygon *source,
                      const polygon *pass) {
    pcz_graph *graph = job->graph;
    const pcz_plane onwards = plane_scale(exit->plane, -1);
    flow next = {.zone = exit->target,
                 .source_plane = source ? job->lines.source_plane : onwards,
                 .pass_plane = onwards,
                 .source_count = source ? source->count : pass->count,
                 .pass_count = source ? pass->count : 0,
                 .warp_count = job->lines.warp_count + (exit->warp != NULL)};
    if (source && !exit->warp) {
        next.earlier[0] = job->lines.zone;
        memcpy(next.earlier + 1, job->lines.earlier, sizeof next.earlier - sizeof *next.earlier);
    }
    if (exit->warp) {
        next.source_plane = rigid_plane(exit->warp, next.source_plane);
        next.pass_plane = rigid_plane(exit->warp, next.pass_plane);
    }
    if (!array_reserve(&graph->allocator, &graph->flow_corners,
                       next.source_count + next.pass_count)) {
        return false;
    }
    if (source) {
        put_corners(graph, source->points, source->count, exit->warp);
    }
    put_corners(graph, pass->points, pass->count, exit->warp);
    return array_push(&graph->allocator, &graph->flows, next);
}

/* A portal in the plane of the last is gone through only if it leads the same way. */
static bool lies_beyond(const pcz_exit *exit, const pcz_plane *last, double margin) {
    const interval range = points_interval(exit->corners, exit->corner_count, last);
    return range.to > margin ||
           (range.to >= -margin && vec_dot(exit->plane.normal, last->normal) < -0.999);
}

static bool start_flow(set_search *job, const pcz_exit *exit) {
    polygon whole;
    polygon_set(&whole, exit->corners, exit->corner_count);
    return push_flow(job, exit, NULL, &whole);
}

static bool start_flow_once(set_search *job, const pcz_exit *exit) {
    pcz_graph *graph = job->graph;
    side_note *note = slots_at(&graph->allocator, &graph->side_notes, exit->portal);
    if (!note || note->taken_in == graph->search) {
        return note != NULL;
    }
    note->taken_in = graph->search;
    return start_flow(job, exit);
}

/* Lines that come back to a zone have been followed through all of it already. */
static bool comes_back(const set_search *job, const pcz_exit *exit) {
    bool found = exit->target.bits == job->start.bits;
    for (uint32_t i = 0; !exit->warp && i < LONGEST_ROUND; i++) {
        found = found || job->lines.earlier[i].bits == exit->target.bits;
    }
    return found;
}

static bool flow_through(set_search *job, const pcz_exit *exit) {
    const double margin = 10 * job->tolerance;
    polygon source;
    polygon next;
    if (comes_back(job, exit) || !lies_beyond(exit, &job->lines.pass_plane, margin)) {
        return true;
    }
    polygon_set(&next, exit->corners, exit->corner_count);
    polygon_set(&source, job->source.points, job->source.count);
    if (!clip_by_all(&next, job->separators, job->separator_count, margin) ||
        !clip(&next, job->lines.pass_plane, margin) ||
        !clip(&next, job->lines.source_plane, margin) || !clip(&source, exit->plane, margin)) {
        return true;
    }
    if (job->pass.count > 0) {
        pcz_plane back[MOST_SEPARATORS];
        if (!clip_by_all(&source, back, separators(&next, &job->pass, job->tolerance, back),
                         margin)) {
            return true;
        }
    }
    return exit->warp && job->lines.warp_count >= MOST_WARPS ? start_flow_once(job, exit)
                                                             : push_flow(job, exit, &source, &next);
}

static bool visit_once(pcz_graph *graph, pcz_zone zone) {
    if (!graph_list_zone(graph, zone)) {
        return false;
    }
    zone_note *note = slots_find(&graph->zone_notes, zone);
    const bool fresh = note->visited_in != graph->stamp;
    note->visited_in = graph->stamp;
    return !fresh || array_push(&graph->allocator, &graph->pending, zone);
}

/* Calls `meet` for each polygon out of a zone, and out of every zone that it visits. Boxes and
 * spheres narrow nothing, so those beyond them are visited here. */
static pcz_status spread(set_search *job, pcz_zone start,
                         bool (*meet)(set_search *, const pcz_exit *)) {
    pcz_graph *graph = job->graph;
    graph->stamp++;
    graph->pending.count = 0;
    TRY(graph_memory(graph, visit_once(graph, start)));
    while (graph->pending.count > 0) {
        const pcz_exits *exits;
        TRY(graph_exits(graph, graph->pending.items[--graph->pending.count], vec_splat(0), INFINITY,
                        &exits));
        job->spent += exits->count;
        for (uint32_t i = 0; i < exits->count; i++) {
            const pcz_exit *exit = &exits->exits[i];
            TRY(graph_memory(
                graph, (exit->stops & job->through) ||
                           (exit->solid ? visit_once(graph, exit->target) : meet(job, exit))));
        }
    }
    return PCZ_OK;
}

static void pop_flow(set_search *job) {
    pcz_graph *graph = job->graph;
    job->lines = graph->flows.items[--graph->flows.count];
    graph->flow_corners.count -= job->lines.source_count + job->lines.pass_count;
    const pcz_vec3 *corners = &graph->flow_corners.items[graph->flow_corners.count];
    polygon_set(&job->source, corners, job->lines.source_count);
    polygon_set(&job->pass, corners + job->lines.source_count, job->lines.pass_count);
    if (job->pass.count == 0) {
        const pcz_box bounds = points_bounds(corners, job->source.count);
        job->tolerance =
            1e-7 * vec_magnitude(box_half_size(&bounds)) + 1e-13 * vec_magnitude(bounds.min);
    }
    job->separator_count =
        job->pass.count > 0 ? separators(&job->source, &job->pass, job->tolerance, job->separators)
                            : 0;
}

static bool visit_any(set_search *job, const pcz_exit *exit) {
    return visit_once(job->graph, exit->target);
}

static bool visit_if_beyond_source(set_search *job, const pcz_exit *exit) {
    return !lies_beyond(exit, &job->lines.source_plane, 10 * job->tolerance) ||
           visit_any(job, exit);
}

/* Follows the flow on top of the stack, which is a source's, to its ends. */
static pcz_status follow_source(set_search *job) {
    pcz_graph *graph = job->graph;
    const uint32_t others = graph->flows.count - 1;
    const flow first = graph->flows.items[others];
    const uint32_t other_corners = graph->flow_corners.count - first.source_count;
    for (job->spent = 0; graph->flows.count > others && job->spent <= job->budget;) {
        pop_flow(job);
        TRY(spread(job, job->lines.zone, flow_through));
    }
    if (graph->flows.count == others) {
        return PCZ_OK;
    }
    graph->flows.count = others;
    graph->flow_corners.count = other_corners;
    graph->set.exact = false;
    job->lines = first;
    const bool straight = pcz_world_warps(graph->world, NULL, 0) == 0;
    return spread(job, first.zone, straight ? visit_if_beyond_source : visit_any);
}

pcz_status pcz_graph_visible_set(pcz_graph *graph, const pcz_world *world,
                                 const pcz_visible_set_desc *desc, const pcz_zone_set **out) {
    TRY(graph_begin(graph, world, desc, out));
    CHECK_RESERVED(desc, &graph->error);
    TRY(graph_check_limits(0, desc->through, &graph->error));
    if (!desc->zone.bits) {
        return FAIL(&graph->error, PCZ_ERROR_HANDLE, "the zone is null");
    }
    TRY(graph_resolve(graph, &(pcz_spot){.zone = desc->zone}, "the set"));
    set_search job;
    job.lines = (flow){0};
    job.tolerance = 0;
    job.graph = graph;
    job.start = desc->zone;
    job.through = desc->through ? desc->through : PCZ_CHANNEL_SIGHT;
    job.budget = desc->budget ? desc->budget : USUAL_BUDGET;
    job.spent = 0;
    graph->set = (pcz_zone_set){.exact = true};
    graph->flows.count = graph->flow_corners.count = 0;
    TRY(spread(&job, desc->zone, start_flow));
    while (graph->flows.count > 0) {
        TRY(follow_source(&job));
    }
    graph->set.zones = graph->zones.items;
    graph->set.count = graph->zones.count;
    *out = &graph->set;
    return PCZ_OK;
}
