#include "kit/graph/graph.h"

pcz_status pcz_graph_create(const pcz_allocator *allocator, pcz_graph **out) {
    if (!out || !memory_allocator_is_whole(allocator)) {
        return PCZ_ERROR_ARGUMENT;
    }
    const pcz_allocator own = memory_allocator_or_default(allocator);
    *out = memory_allocate_zeroed(&own, sizeof **out);
    if (!*out) {
        return PCZ_ERROR_MEMORY;
    }
    (*out)->allocator = own;
    const pcz_status status = pcz_query_create(&own, &(*out)->query);
    if (status != PCZ_OK) {
        pcz_graph_destroy(*out);
        *out = NULL;
    }
    return status;
}

void pcz_graph_destroy(pcz_graph *graph) {
    if (!graph) {
        return;
    }
    const pcz_allocator allocator = graph->allocator;
    pcz_query_destroy(graph->query);
    array_release(&allocator, &graph->zone_notes);
    array_release(&allocator, &graph->side_notes);
    array_release(&allocator, &graph->queue);
    array_release(&allocator, &graph->zones);
    array_release(&allocator, &graph->distances);
    array_release(&allocator, &graph->arrivals);
    array_release(&allocator, &graph->flows);
    array_release(&allocator, &graph->flow_corners);
    array_release(&allocator, &graph->pending);
    array_release(&allocator, &graph->doors);
    array_release(&allocator, &graph->edges);
    array_release(&allocator, &graph->solids);
    array_release(&allocator, &graph->unfoldings);
    array_release(&allocator, &graph->routes);
    array_release(&allocator, &graph->stops);
    array_release(&allocator, &graph->route_doors);
    array_release(&allocator, &graph->portals);
    array_release(&allocator, &graph->points);
    memory_release(&allocator, graph, sizeof *graph);
}

const char *pcz_graph_error(const pcz_graph *graph) {
    return graph ? graph->error.message : "the graph is null";
}

pcz_status graph_begin(pcz_graph *graph, const pcz_world *world, const void *desc,
                       const void *out) {
    if (!graph || !world || !desc || !out) {
        return FAIL(graph ? &graph->error : NULL, PCZ_ERROR_ARGUMENT,
                    "the world, the descriptor or the place for the answer is null");
    }
    graph->world = world;
    graph->search = ++graph->stamp;
    graph->zones.count = graph->queue.count = 0;
    return PCZ_OK;
}

/* A trace that goes nowhere ends where an eye or a ray would start. */
static pcz_status find_spot(const pcz_graph *graph, pcz_spot *spot) {
    if (spot->node.bits) {
        pcz_transform pose;
        TRY(pcz_node_world_transform(graph->world, spot->node, &pose));
        TRY(pcz_node_home(graph->world, spot->node, &spot->zone));
        spot->position = pose.origin;
    }
    const pcz_trace_desc nowhere = {
        .from = spot->position, .to = spot->position, .zone = spot->zone};
    const pcz_trace *found = NULL;
    const pcz_status status = pcz_query_trace(graph->query, graph->world, &nowhere, &found);
    if (status == PCZ_OK) {
        spot->zone = found->zone;
    }
    /* A node is still in a zone that has been destroyed since the update. */
    return status == PCZ_ERROR_HANDLE && spot->node.bits ? PCZ_OK : status;
}

pcz_status graph_resolve(pcz_graph *graph, pcz_spot *spot, const char *what) {
    const pcz_status status = find_spot(graph, spot);
    switch (status) {
    case PCZ_OK:
        return PCZ_OK;
    case PCZ_ERROR_MEMORY:
        return FAIL_MEMORY(&graph->error);
    case PCZ_ERROR_ARGUMENT:
        return FAIL(&graph->error, status, "the position of %s " NOT_A_COORDINATE, what);
    case PCZ_ERROR_HANDLE:
        return FAIL(&graph->error, status, "the node or zone of %s is stale, or from another world",
                    what);
    default:
        return FAIL(&graph->error, PCZ_ERROR_UNFINISHED, "update the world first, to place %s",
                    what);
    }
}

pcz_status graph_check_limits(double distance, pcz_channels through, pcz_error *error) {
    const pcz_channels known = PCZ_CHANNEL_SIGHT | PCZ_CHANNEL_LIGHT | PCZ_CHANNEL_MOVEMENT |
                               PCZ_CHANNEL_QUERIES | PCZ_CHANNEL_SOUND;
    return distance >= 0 && !(through & ~known)
               ? PCZ_OK
               : FAIL(error, PCZ_ERROR_ARGUMENT,
                      "the distance is NaN or negative, or a channel is unknown");
}

pcz_status graph_exits(pcz_graph *graph, pcz_zone zone, pcz_vec3 point, double distance,
                       const pcz_exits **out) {
    const pcz_box region = box_around(point, vec_splat(greater(0, distance)));
    const pcz_status status = pcz_query_exits(graph->query, graph->world, zone,
                                              distance < PCZ_MAX_COORDINATE ? &region : NULL, out);
    if (status == PCZ_ERROR_HANDLE) {
        static const pcz_exits none = {0};
        *out = &none;
        return PCZ_OK;
    }
    return status == PCZ_OK ? PCZ_OK
                            : FAIL(&graph->error, status, "%s", pcz_query_error(graph->query));
}

bool graph_list_zone(pcz_graph *graph, pcz_zone zone) {
    if (graph_has_listed(graph, zone)) {
        return true;
    }
    zone_note *note = slots_at(&graph->allocator, &graph->zone_notes, zone);
    if (!note || !array_push(&graph->allocator, &graph->zones, zone)) {
        return false;
    }
    note->listed_in = graph->search;
    note->first_route = NONE;
    return true;
}
