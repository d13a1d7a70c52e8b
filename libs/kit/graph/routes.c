#include "kit/graph/routes.h"

static uint32_t space_of(const pcz_graph *graph, const route *way) {
    return way->door == NONE ? NONE : graph->doors.items[way->door].far_space;
}

pcz_vec3 route_unfold(const pcz_graph *graph, const route *way, pcz_vec3 point) {
    const uint32_t space = space_of(graph, way);
    return space == NONE ? point : affine_point(&graph->spaces.items[space], point);
}

static door_frame frame_of(const pcz_graph *graph, uint32_t index) {
    const door *way = &graph->doors.items[index];
    return (door_frame){way->plane, &graph->edges.items[way->first_edge], way->edge_count};
}

static bool add_door(pcz_graph *graph, const pcz_exit *way, uint32_t space) {
    const pcz_allocator *allocator = &graph->allocator;
    if (!array_reserve(allocator, &graph->doors, 1) ||
        !array_reserve(allocator, &graph->edges, way->corner_count) ||
        !array_reserve(allocator, &graph->solids, 1) ||
        !array_reserve(allocator, &graph->spaces, 1)) {
        return false;
    }
    pcz_transform near_space;
    const pcz_transform *map = NULL;
    if (space != NONE) {
        near_space = graph->spaces.items[space];
        map = &near_space;
    }
    array_put(&graph->doors, (door){.portal = way->portal,
                                    .other_side = way->other_side,
                                    .target = way->target,
                                    .openness = way->openness,
                                    .center = map ? affine_point(map, way->center) : way->center,
                                    .radius = way->radius,
                                    .plane = map ? rigid_plane(map, way->plane) : way->plane,
                                    .first_edge = graph->edges.count,
                                    .edge_count = way->solid ? 0 : way->corner_count,
                                    .solid = graph->solids.count,
                                    .near_space = space,
                                    .far_space = way->warp ? graph->spaces.count : space});
    if (way->solid) {
        array_put(&graph->solids, solid_door_of(way, map));
        return true;
    }
    frame_edges_of(way, map, &graph->edges.items[graph->edges.count]);
    graph->edges.count += way->corner_count;
    if (way->warp) {
        const pcz_transform back = affine_inverse(way->warp);
        array_put(&graph->spaces, map ? affine_compose(map, &back) : back);
    }
    return true;
}

/* Before any warp a zone's doors are the same for every route, so they are prepared once. */
static pcz_status find_doors(const route_search *job, const route *way, uint32_t *first,
                             uint32_t *count) {
    pcz_graph *graph = job->graph;
    zone_note *note = slots_find(&graph->zone_notes, way->zone);
    const uint32_t space = space_of(graph, way);
    if (space == NONE && note->doors_in == graph->search) {
        *first = note->first_door;
        *count = note->door_count;
        return PCZ_OK;
    }
    const pcz_exits *exits;
    const pcz_vec3 start =
        space == NONE ? job->start : rigid_undo(&graph->spaces.items[space], job->start);
    TRY(graph_exits(graph, way->zone, start, job->max_length, &exits));
    *first = graph->doors.count;
    for (uint32_t i = 0; i < exits->count; i++) {
        const pcz_exit *exit = &exits->exits[i];
        TRY(graph_memory(graph, (exit->stops & job->through) || add_door(graph, exit, space)));
    }
    *count = graph->doors.count - *first;
    if (space == NONE) {
        note->doors_in = graph->search;
        note->first_door = *first;
        note->door_count = *count;
    }
    return PCZ_OK;
}

static void extend_trail(const route_search *job, route *way) {
    const pcz_graph *graph = job->graph;
    const pcz_vec3 center = graph->doors.items[way->door].center;
    if (way->trail_count == TRAIL) {
        way->base_length += vec_distance(way->trail[0], way->trail[1]);
        memmove(way->trail, way->trail + 1, TRAIL * sizeof *way->trail);
        memmove(way->trail_doors, way->trail_doors + 1, TRAIL * sizeof *way->trail_doors);
        way->trail_count--;
    }
    const uint32_t last = ++way->trail_count;
    way->trail_doors[last] = way->door;
    way->trail[last] = center;
    /* With a goal, every point leans towards it; with none, towards the middle of the last door. */
    const pcz_vec3 aim = job->goal ? *job->goal : center;
    const uint32_t first_moved = job->goal || last == 1 ? 1 : last - 1;
    for (uint32_t i = job->goal ? last : last - 1; i >= first_moved; i--) {
        bool bends;
        const door_frame frame = frame_of(graph, way->trail_doors[i]);
        way->trail[i] = frame_best_point(&frame, way->trail[i - 1],
                                         i == last ? aim : way->trail[i + 1], &bends);
    }
    way->length = way->base_length;
    for (uint32_t i = 0; i < last; i++) {
        way->length += vec_distance(way->trail[i], way->trail[i + 1]);
    }
}

/* Takes a route through its door, and returns about the least that the whole way can then be. */
static double take_door(const route_search *job, route *way) {
    const door *last = &job->graph->doors.items[way->door];
    if (last->edge_count > 0) {
        extend_trail(job, way);
        return job->goal ? way->length + vec_distance(way->trail[way->trail_count], *job->goal)
                         : greater(0, way->length - last->radius);
    }
    const solid_door *shape = &job->graph->solids.items[last->solid];
    const pcz_vec3 end = way->trail[way->trail_count];
    const double there = solid_distance(shape, end, !shape->inward);
    return way->length + (job->goal
                              ? greater(vec_distance(end, *job->goal),
                                        there + solid_distance(shape, *job->goal, !shape->inward))
                              : there);
}

/* Whether earlier routes through the door leave a new one no use. */
static bool is_outdone(const route_search *job, const door *way, double length, double gain) {
    const side_note *note = slots_find(&job->graph->side_notes, way->portal);
    if (!note || note->taken_in != job->graph->search) {
        return false;
    }
    const double spread = way->edge_count == 0 ? 0 : job->goal ? 2 * way->radius : way->radius;
    return note->times >= job->routes_per_door ||
           (gain <= note->gain && length >= note->length + spread);
}

static bool queue_route(const route_search *job, uint32_t parent, uint32_t index) {
    pcz_graph *graph = job->graph;
    const door *way = &graph->doors.items[index];
    if (!array_reserve(&graph->allocator, &graph->routes, 1)) {
        return false;
    }
    const route *before = &graph->routes.items[parent];
    if ((before->door != NONE &&
         graph->doors.items[before->door].other_side.bits == way->portal.bits) ||
        is_outdone(job, way, before->length, before->gain)) {
        return true;
    }
    route *next = &graph->routes.items[graph->routes.count];
    *next = *before;
    next->parent = parent;
    next->door = index;
    next->zone = way->target;
    next->door_count++;
    next->all_open = next->all_open && way->openness == 1;
    const double least = take_door(job, next);
    next->gain *= door_gain(job, way, least);
    /* An estimate errs on the long side, and must not rule out a way that is just within reach. */
    return least > 1.1 * job->max_length || is_outdone(job, way, next->length, next->gain) ||
           heap_push(&graph->allocator, &graph->queue,
                     (heap_entry){least / next->gain, graph->routes.count++});
}

pcz_status routes_begin(const route_search *job, pcz_zone start) {
    pcz_graph *graph = job->graph;
    graph->doors.count = graph->edges.count = graph->solids.count = graph->spaces.count = 0;
    graph->routes.count = 0;
    const route first = {.parent = NONE,
                         .door = NONE,
                         .zone = start,
                         .all_open = true,
                         .gain = 1,
                         .trail = {job->start}};
    return graph_memory(graph, array_push(&graph->allocator, &graph->routes, first) &&
                                   heap_push(&graph->allocator, &graph->queue, (heap_entry){0, 0}));
}

static bool note_door_taken(pcz_graph *graph, const route *way) {
    side_note *note =
        slots_at(&graph->allocator, &graph->side_notes, graph->doors.items[way->door].portal);
    if (note && note->taken_in != graph->search) {
        *note = (side_note){graph->search, 0, way->length, way->gain};
    }
    return note && ++note->times;
}

static pcz_status settle(const route_search *job, uint32_t index) {
    pcz_graph *graph = job->graph;
    route *way = &graph->routes.items[index];
    TRY(graph_memory(graph, graph_list_zone(graph, way->zone) &&
                                (way->door == NONE || note_door_taken(graph, way))));
    zone_note *note = slots_find(&graph->zone_notes, way->zone);
    way->next_in_zone = note->first_route;
    note->first_route = index;
    uint32_t first = 0;
    uint32_t count = 0;
    TRY(find_doors(job, way, &first, &count));
    for (uint32_t i = first; i < first + count; i++) {
        TRY(graph_memory(graph, queue_route(job, index, i)));
    }
    return PCZ_OK;
}

pcz_status routes_next(const route_search *job, double limit, uint32_t *out) {
    pcz_graph *graph = job->graph;
    while (graph->queue.count > 0 && graph->queue.items[0].key <= limit) {
        *out = heap_pop(&graph->queue).item;
        const route *way = &graph->routes.items[*out];
        if (way->door == NONE ||
            !is_outdone(job, &graph->doors.items[way->door], way->length, way->gain)) {
            return settle(job, *out);
        }
    }
    *out = NONE;
    return PCZ_OK;
}

double route_estimate(const pcz_graph *graph, const route *way, pcz_vec3 end) {
    const uint32_t last = way->trail_count;
    if (last == 0) {
        return vec_distance(way->trail[0], end);
    }
    bool bends;
    const door_frame frame = frame_of(graph, way->trail_doors[last]);
    const pcz_vec3 before = way->trail[last - 1];
    const pcz_vec3 point = frame_best_point(&frame, before, end, &bends);
    return way->length - vec_distance(before, way->trail[last]) + vec_distance(before, point) +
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
    const route *way = &graph->routes.items[index];
    graph->stops.count = graph->route_doors.count = 0;
    TRY(graph_memory(graph,
                     array_reserve(&graph->allocator, &graph->stops, way->door_count + 2) &&
                         array_reserve(&graph->allocator, &graph->route_doors, way->door_count)));
    graph->route_doors.count = way->door_count;
    uint32_t count = 2;
    for (const route *at = way; at->door != NONE; at = &graph->routes.items[at->parent]) {
        graph->route_doors.items[at->door_count - 1] = at->door;
        count += graph->doors.items[at->door].edge_count > 0;
    }
    /* Each point starts where the route that went one door farther had it. */
    stop *next = &graph->stops.items[count - 1];
    put_stop(next, (door_frame){0}, end);
    const route *farther = NULL;
    for (const route *at = way; at->door != NONE; at = &graph->routes.items[at->parent]) {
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
