#include "kit/graph/routes.h"

static uint32_t unfolding_of(const pcz_graph *graph, const route_record *route) {
    return route->door == NONE ? NONE : graph->doors.items[route->door].far_unfolding;
}

pcz_vec3 route_unfold(const pcz_graph *graph, const route_record *route, pcz_vec3 point) {
    const uint32_t unfolding = unfolding_of(graph, route);
    return unfolding == NONE ? point : affine_point(&graph->unfoldings.items[unfolding], point);
}

static door_frame frame_of(const pcz_graph *graph, uint32_t index) {
    const route_door *door = &graph->doors.items[index];
    return (door_frame){door->plane, &graph->edges.items[door->first_edge], door->edge_count};
}

static bool add_door(pcz_graph *graph, const pcz_exit *exit, uint32_t unfolding) {
    const pcz_allocator *allocator = &graph->allocator;
    if (!array_reserve(allocator, &graph->doors, 1) ||
        !array_reserve(allocator, &graph->edges, exit->corner_count) ||
        !array_reserve(allocator, &graph->solids, 1) ||
        !array_reserve(allocator, &graph->unfoldings, 1)) {
        return false;
    }
    pcz_transform near_unfolding;
    const pcz_transform *map = NULL;
    if (unfolding != NONE) {
        near_unfolding = graph->unfoldings.items[unfolding];
        map = &near_unfolding;
    }
    array_put(&graph->doors,
              (route_door){.portal = exit->portal,
                           .other_side = exit->other_side,
                           .target = exit->target,
                           .openness = exit->openness,
                           .center = map ? affine_point(map, exit->center) : exit->center,
                           .radius = exit->radius,
                           .plane = map ? rigid_plane(map, exit->plane) : exit->plane,
                           .first_edge = graph->edges.count,
                           .edge_count = exit->solid ? 0 : exit->corner_count,
                           .solid = graph->solids.count,
                           .near_unfolding = unfolding,
                           .far_unfolding = exit->warp ? graph->unfoldings.count : unfolding});
    if (exit->solid) {
        array_put(&graph->solids, solid_door_of(exit, map));
        return true;
    }
    frame_edges_of(exit, map, &graph->edges.items[graph->edges.count]);
    graph->edges.count += exit->corner_count;
    if (exit->warp) {
        const pcz_transform back = affine_inverse(exit->warp);
        array_put(&graph->unfoldings, map ? affine_compose(map, &back) : back);
    }
    return true;
}

/* Before any warp a zone's doors are the same for every route, so they are prepared once. */
static pcz_status find_doors(const route_search *job, const route_record *route, uint32_t *first,
                             uint32_t *count) {
    pcz_graph *graph = job->graph;
    zone_note *note = slots_find(&graph->zone_notes, route->zone);
    const uint32_t unfolding = unfolding_of(graph, route);
    if (unfolding == NONE && note->doors_in == graph->search) {
        *first = note->first_door;
        *count = note->door_count;
        return PCZ_OK;
    }
    const pcz_exits *exits;
    const pcz_vec3 start = unfolding == NONE
                               ? job->start
                               : rigid_undo(&graph->unfoldings.items[unfolding], job->start);
    TRY(graph_exits(graph, route->zone, start, job->max_length, &exits));
    *first = graph->doors.count;
    for (uint32_t i = 0; i < exits->count; i++) {
        const pcz_exit *exit = &exits->exits[i];
        TRY(graph_memory(graph, (exit->stops & job->through) || add_door(graph, exit, unfolding)));
    }
    *count = graph->doors.count - *first;
    if (unfolding == NONE) {
        note->doors_in = graph->search;
        note->first_door = *first;
        note->door_count = *count;
    }
    return PCZ_OK;
}

static void extend_trail(const route_search *job, route_record *route) {
    const pcz_graph *graph = job->graph;
    const pcz_vec3 center = graph->doors.items[route->door].center;
    if (route->trail_count == TRAIL) {
        route->base_length += vec_distance(route->trail[0], route->trail[1]);
        memmove(route->trail, route->trail + 1, TRAIL * sizeof *route->trail);
        memmove(route->trail_doors, route->trail_doors + 1, TRAIL * sizeof *route->trail_doors);
        route->trail_count--;
    }
    const uint32_t last = ++route->trail_count;
    route->trail_doors[last] = route->door;
    route->trail[last] = center;
    /* With a goal, every point leans towards it; with none, towards the middle of the last door. */
    const pcz_vec3 aim = job->goal ? *job->goal : center;
    const uint32_t first_moved = job->goal || last == 1 ? 1 : last - 1;
    for (uint32_t i = job->goal ? last : last - 1; i >= first_moved; i--) {
        bool bends;
        const door_frame frame = frame_of(graph, route->trail_doors[i]);
        route->trail[i] = frame_best_point(&frame, route->trail[i - 1],
                                           i == last ? aim : route->trail[i + 1], &bends);
    }
    route->length = route->base_length;
    for (uint32_t i = 0; i < last; i++) {
        route->length += vec_distance(route->trail[i], route->trail[i + 1]);
    }
}

/* Takes a route through its door, and returns about the least that the whole way can then be. */
static double take_door(const route_search *job, route_record *route) {
    const route_door *last = &job->graph->doors.items[route->door];
    if (last->edge_count > 0) {
        extend_trail(job, route);
        return job->goal
                   ? route->length + vec_distance(route->trail[route->trail_count], *job->goal)
                   : greater(0, route->length - last->radius);
    }
    const solid_door *shape = &job->graph->solids.items[last->solid];
    const pcz_vec3 end = route->trail[route->trail_count];
    const double there = solid_distance(shape, end, !shape->inward);
    return route->length + (job->goal
                                ? greater(vec_distance(end, *job->goal),
                                          there + solid_distance(shape, *job->goal, !shape->inward))
                                : there);
}

/* Whether earlier routes through the door leave a new one no use. */
static bool is_outdone(const route_search *job, const route_door *door, double length,
                       double gain) {
    const side_note *note = slots_find(&job->graph->side_notes, door->portal);
    if (!note || note->taken_in != job->graph->search) {
        return false;
    }
    const double spread = door->edge_count == 0 ? 0 : job->goal ? 2 * door->radius : door->radius;
    return note->times >= job->routes_per_door ||
           (gain <= note->gain && length >= note->length + spread);
}

/* A zone has no walls, so a way that leaves one and comes back is no better than one that stays.
 * In a city that rules out going through every house. Only loops of up to LONGEST_ROUND zones are
 * found. */
static bool comes_back(const pcz_graph *graph, const route_record *route, const route_door *next) {
    if (!graph_has_listed(graph, next->target)) {
        return false;
    }
    for (uint32_t i = 0; i < LONGEST_ROUND && unfolding_of(graph, route) == next->far_unfolding;
         i++) {
        if (route->zone.bits == next->target.bits || route->parent == NONE) {
            return route->zone.bits == next->target.bits;
        }
        route = &graph->routes.items[route->parent];
    }
    return false;
}

static bool queue_route(const route_search *job, uint32_t parent, uint32_t index) {
    pcz_graph *graph = job->graph;
    const route_door *door = &graph->doors.items[index];
    if (!array_reserve(&graph->allocator, &graph->routes, 1)) {
        return false;
    }
    const route_record *before = &graph->routes.items[parent];
    if ((before->door != NONE &&
         graph->doors.items[before->door].other_side.bits == door->portal.bits) ||
        is_outdone(job, door, before->length, before->gain) || comes_back(graph, before, door)) {
        return true;
    }
    route_record *next = &graph->routes.items[graph->routes.count];
    *next = *before;
    next->parent = parent;
    next->door = index;
    next->zone = door->target;
    next->door_count++;
    next->all_open = next->all_open && door->openness == 1;
    const double least = take_door(job, next);
    next->gain *= door_gain(job, door, least);
    /* An estimate errs on the long side, and must not rule out a way that is just within reach. */
    return least > 1.1 * job->max_length || is_outdone(job, door, next->length, next->gain) ||
           heap_push(&graph->allocator, &graph->queue,
                     (heap_entry){least / next->gain, graph->routes.count++});
}

pcz_status routes_begin(const route_search *job, pcz_zone start) {
    pcz_graph *graph = job->graph;
    graph->doors.count = graph->edges.count = graph->solids.count = graph->unfoldings.count = 0;
    graph->routes.count = 0;
    const route_record first = {.parent = NONE,
                                .door = NONE,
                                .zone = start,
                                .all_open = true,
                                .gain = 1,
                                .trail = {job->start}};
    return graph_memory(graph, array_push(&graph->allocator, &graph->routes, first) &&
                                   heap_push(&graph->allocator, &graph->queue, (heap_entry){0, 0}));
}

static bool note_door_taken(pcz_graph *graph, const route_record *route) {
    side_note *note =
        slots_at(&graph->allocator, &graph->side_notes, graph->doors.items[route->door].portal);
    if (note && note->taken_in != graph->search) {
        *note = (side_note){graph->search, 0, route->length, route->gain};
    }
    return note && ++note->times;
}

static pcz_status settle(const route_search *job, uint32_t index) {
    pcz_graph *graph = job->graph;
    route_record *route = &graph->routes.items[index];
    TRY(graph_memory(graph, graph_list_zone(graph, route->zone) &&
                                (route->door == NONE || note_door_taken(graph, route))));
    zone_note *note = slots_find(&graph->zone_notes, route->zone);
    route->next_in_zone = note->first_route;
    note->first_route = index;
    uint32_t first = 0;
    uint32_t count = 0;
    TRY(find_doors(job, route, &first, &count));
    for (uint32_t i = first; i < first + count; i++) {
        TRY(graph_memory(graph, queue_route(job, index, i)));
    }
    return PCZ_OK;
}

pcz_status routes_next(const route_search *job, double limit, uint32_t *out) {
    pcz_graph *graph = job->graph;
    while (graph->queue.count > 0 && graph->queue.items[0].key <= limit) {
        *out = heap_pop(&graph->queue).item;
        const route_record *route = &graph->routes.items[*out];
        if (route->door == NONE ||
            !is_outdone(job, &graph->doors.items[route->door], route->length, route->gain)) {
            return settle(job, *out);
        }
    }
    *out = NONE;
    return PCZ_OK;
}

double route_estimate(const pcz_graph *graph, const route_record *route, pcz_vec3 end) {
    const uint32_t last = route->trail_count;
    if (last == 0) {
        return vec_distance(route->trail[0], end);
    }
    bool bends;
    const door_frame frame = frame_of(graph, route->trail_doors[last]);
    const pcz_vec3 before = route->trail[last - 1];
    const pcz_vec3 point = frame_best_point(&frame, before, end, &bends);
    return route->length - vec_distance(before, route->trail[last]) + vec_distance(before, point) +
           vec_distance(point, end);
}

static void put_stop(stop *at, door_frame frame, pcz_vec3 point) {
    at->frame = frame;
    at->point = point;
    at->bends = true;
}

pcz_status route_tighten(const route_search *job, uint32_t index, pcz_vec3 end, double precision,
                         double *length) {
    pcz_graph *graph = job->graph;
    const route_record *route = &graph->routes.items[index];
    graph->stops.count = graph->route_doors.count = 0;
    TRY(graph_memory(graph,
                     array_reserve(&graph->allocator, &graph->stops, route->door_count + 2) &&
                         array_reserve(&graph->allocator, &graph->route_doors, route->door_count)));
    graph->route_doors.count = route->door_count;
    uint32_t count = 2;
    for (const route_record *at = route; at->door != NONE; at = &graph->routes.items[at->parent]) {
        graph->route_doors.items[at->door_count - 1] = at->door;
        count += graph->doors.items[at->door].edge_count > 0;
    }
    /* Each point starts where the route that went one door farther had it. */
    stop *next = &graph->stops.items[count - 1];
    put_stop(next, (door_frame){0}, end);
    const route_record *farther = NULL;
    for (const route_record *at = route; at->door != NONE; at = &graph->routes.items[at->parent]) {
        if (graph->doors.items[at->door].edge_count > 0) {
            put_stop(--next, frame_of(graph, at->door),
                     farther ? farther->trail[farther->trail_count - 1]
                             : at->trail[at->trail_count]);
            farther = at;
        }
    }
    put_stop(--next, (door_frame){0}, job->start);
    graph->stops.count = count;
    *length = tighten(graph->stops.items, count, precision);
    return PCZ_OK;
}

bool route_step(const pcz_graph *graph, route_cursor *cursor) {
    if (cursor->doors_passed == graph->route_doors.count) {
        return false;
    }
    const pcz_vec3 from = cursor->door ? cursor->point : graph->stops.items[0].point;
    const pcz_vec3 to = graph->stops.items[cursor->stop + 1].point;
    cursor->door = &graph->doors.items[graph->route_doors.items[cursor->doors_passed++]];
    const bool polygon = cursor->door->edge_count > 0;
    cursor->point =
        polygon ? to : solid_crossing(&graph->solids.items[cursor->door->solid], from, to);
    cursor->stop += polygon;
    cursor->length += vec_distance(from, cursor->point);
    return true;
}
