/* The shortest way between two spots. */
#include "kit/graph/routes.h"

enum { ROUTES_PER_DOOR = 4, MOST_TRIES = 4, FEW_ZONES = 64 };

#define PRECISION 1e-7

/* Estimates err, so routes that seem this much longer than the best are still tried. */
#define BENEFIT_OF_DOUBT 1.05

static bool keep_path(pcz_graph *graph, double length) {
    const uint32_t count = graph->route_doors.count;
    graph->portals.count = graph->points.count = 0;
    if (!array_reserve(&graph->allocator, &graph->portals, count) ||
        !array_reserve(&graph->allocator, &graph->points, count)) {
        return false;
    }
    for (route_cursor at = {0}; route_step(graph, &at);) {
        const uint32_t unfolding = at.door->near_unfolding;
        array_put(&graph->portals, at.door->portal);
        array_put(&graph->points, unfolding == NONE
                                      ? at.point
                                      : rigid_undo(&graph->unfoldings.items[unfolding], at.point));
    }
    graph->path = (pcz_path){true, length, count, graph->portals.items, graph->points.items};
    return true;
}

static pcz_status find_path(const route_search *job, const pcz_spot *to) {
    pcz_graph *graph = job->graph;
    double best = job->max_length;
    for (uint32_t index;;) {
        TRY(routes_next(job, BENEFIT_OF_DOUBT * best, &index));
        if (index == NONE) {
            return PCZ_OK;
        }
        const route_record *route = &graph->routes.items[index];
        if (route->zone.bits != to->zone.bits) {
            continue;
        }
        double length;
        TRY(route_tighten(job, index, route_unfold(graph, route, to->position), PRECISION,
                          &length));
        if (graph->path.reachable ? length < best * (1 - 1e-9) : length <= best) {
            best = length;
            TRY(graph_memory(graph, keep_path(graph, length)));
        }
        if (index == 0 && job->goal) {
            return PCZ_OK; /* nothing beats a straight line, if there are no teleporters */
        }
    }
}

/* Looks near the start first, so that a short way in a city does not pay for all its doors. */
static pcz_status find_widening(route_search job, const pcz_spot *from, const pcz_spot *to) {
    pcz_graph *graph = job.graph;
    const double limit = job.max_length;
    double reach = 2 * vec_distance(from->position, to->position);
    for (uint32_t tries = 1;; tries++) {
        job.max_length = lesser(reach, limit);
        TRY(routes_begin(&job, from->zone));
        TRY(find_path(&job, to));
        if (graph->path.reachable || job.max_length == limit) {
            return PCZ_OK;
        }
        reach = tries < MOST_TRIES && graph->zones.count < FEW_ZONES ? 4 * reach : limit;
        TRY(graph_begin(graph, graph->world, from, to));
    }
}

pcz_status pcz_graph_path(pcz_graph *graph, const pcz_world *world, const pcz_path_desc *desc,
                          const pcz_path **out) {
    TRY(graph_begin(graph, world, desc, out));
    CHECK_RESERVED(desc, &graph->error);
    TRY(graph_check_limits(desc->max_length, desc->through, &graph->error));
    pcz_spot from = desc->from;
    pcz_spot to = desc->to;
    TRY(graph_resolve(graph, &from, "the path's start"));
    TRY(graph_resolve(graph, &to, "the path's end"));
    /* With a teleporter about, the way to the goal may well start by leading away from it. */
    const route_search job = {
        .graph = graph,
        .start = from.position,
        .goal = pcz_world_warps(world, NULL, 0) == 0 ? &to.position : NULL,
        .max_length = desc->max_length > 0 ? lesser(desc->max_length, FAR_AWAY) : FAR_AWAY,
        .through = desc->through ? desc->through : PCZ_CHANNEL_MOVEMENT,
        .routes_per_door = ROUTES_PER_DOOR,
        .shut_gain = 1};
    graph->path = (pcz_path){0};
    TRY(find_widening(job, &from, &to));
    *out = &graph->path;
    return PCZ_OK;
}
