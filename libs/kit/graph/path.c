/* The shortest way between two spots. */
#include "kit/graph/routes.h"

enum { ROUTES_PER_DOOR = 4 };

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
        const uint32_t space = at.door->near_space;
        array_put(&graph->portals, at.door->portal);
        array_put(&graph->points,
                  space == NONE ? at.point : rigid_undo(&graph->spaces.items[space], at.point));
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
        const route *way = &graph->routes.items[index];
        if (way->zone.bits != to->zone.bits) {
            continue;
        }
        double length;
        TRY(route_tighten(job, index, route_unfold(graph, way, to->position), PRECISION, &length));
        if (graph->path.reachable ? length < best * (1 - 1e-9) : length <= best) {
            best = length;
            TRY(graph_memory(graph, keep_path(graph, length)));
        }
        if (index == 0 && job->goal) {
            return PCZ_OK; /* nothing beats a straight line, if there are no teleporters */
        }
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
    TRY(routes_begin(&job, from.zone));
    TRY(find_path(&job, &to));
    *out = &graph->path;
    return PCZ_OK;
}
