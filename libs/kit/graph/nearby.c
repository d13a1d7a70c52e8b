/* The zones within a distance, nearest first. */
#include "kit/graph/graph.h"

/* A shut door muffles a distance no more than one this open. */
#define LEAST_OPENNESS 0.1

/* Moves the arrival's anchor as need be, and returns its distance. A box or a sphere is passed
 * wherever the way on happens to cross it, so it moves no anchor. */
static double go_through(const pcz_exit *exit, double stretch, arrival *next) {
    if (exit->solid) {
        const solid_door shape = solid_door_of(exit, NULL);
        return next->anchor_distance +
               stretch * solid_distance(&shape, next->anchor, !exit->inward);
    }
    const pcz_vec3 point = polygon_exit_nearest(exit, next->anchor);
    next->anchor_distance += stretch * vec_distance(next->anchor, point);
    next->anchor = exit->warp ? affine_point(exit->warp, point) : point;
    return next->anchor_distance;
}

static uint32_t first_arrival(const pcz_graph *graph, pcz_zone zone) {
    const zone_note *note = slots_find(&graph->zone_notes, zone);
    return note && note->listed_in == graph->search ? note->first_route : NONE;
}

/* A teleporter can lead to a far part of a zone that is known, so a zone is left once for each. */
static bool has_left(const pcz_graph *graph, pcz_zone zone, pcz_portal warp) {
    uint32_t at = first_arrival(graph, zone);
    while (at != NONE && graph->arrivals.items[at].warp.bits != warp.bits) {
        at = graph->arrivals.items[at].next_in_zone;
    }
    return at != NONE;
}

static bool is_outdone(const pcz_graph *graph, const arrival *next) {
    for (uint32_t at = first_arrival(graph, next->zone); at != NONE;
         at = graph->arrivals.items[at].next_in_zone) {
        const arrival *known = &graph->arrivals.items[at];
        if (known->warp.bits == next->warp.bits ||
            known->anchor_distance + vec_distance(known->anchor, next->anchor) <=
                next->anchor_distance * (1 + 1e-9)) {
            return true;
        }
    }
    return false;
}

static bool queue_arrival(pcz_graph *graph, arrival next, double distance) {
    return heap_push(&graph->allocator, &graph->queue,
                     (heap_entry){distance, graph->arrivals.count}) &&
           array_push(&graph->allocator, &graph->arrivals, next);
}

static pcz_status leave_zone(pcz_graph *graph, const pcz_nearby_desc *desc, bool muffled,
                             arrival here, double distance, uint64_t *steps) {
    const pcz_exits *exits;
    TRY(graph_exits(graph, here.zone, here.anchor,
                    desc->by_portals ? INFINITY : desc->distance - here.anchor_distance, &exits));
    *steps = *steps > exits->count ? *steps - exits->count - 1 : 0;
    for (uint32_t i = 0; i < exits->count; i++) {
        const pcz_exit *exit = &exits->exits[i];
        const pcz_portal warp = exit->warp && !desc->by_portals ? exit->portal : here.warp;
        if ((exit->stops & desc->through) || has_left(graph, exit->target, warp)) {
            continue;
        }
        arrival next = {exit->target, here.anchor, here.anchor_distance, warp, NONE};
        const double stretch = muffled ? 1 / greater(exit->openness, LEAST_OPENNESS) : 1;
        const double far =
            desc->by_portals ? distance + 1 : greater(distance, go_through(exit, stretch, &next));
        TRY(graph_memory(graph, far > desc->distance || queue_arrival(graph, next, far)));
    }
    return PCZ_OK;
}

pcz_status nearby_begin(pcz_graph *graph, const pcz_nearby_desc *desc) {
    graph->arrivals.count = graph->distances.count = 0;
    return graph_memory(
        graph,
        queue_arrival(graph, (arrival){.zone = desc->from.zone, .anchor = desc->from.position}, 0));
}

pcz_status nearby_continue(pcz_graph *graph, const pcz_nearby_desc *desc, bool muffled,
                           uint64_t *steps) {
    while (graph->queue.count > 0 && *steps > 0) {
        const heap_entry next = heap_pop(&graph->queue);
        const arrival here = graph->arrivals.items[next.item];
        if (is_outdone(graph, &here)) {
            continue;
        }
        TRY(graph_memory(graph, graph_has_listed(graph, here.zone) ||
                                    (graph_list_zone(graph, here.zone) &&
                                     array_push(&graph->allocator, &graph->distances, next.key))));
        zone_note *note = slots_find(&graph->zone_notes, here.zone);
        graph->arrivals.items[next.item].next_in_zone = note->first_route;
        note->first_route = next.item;
        TRY(leave_zone(graph, desc, muffled, here, next.key, steps));
    }
    graph->set =
        (pcz_zone_set){graph->zones.items, graph->distances.items, graph->zones.count, true};
    return PCZ_OK;
}

pcz_status pcz_graph_nearby(pcz_graph *graph, const pcz_world *world, const pcz_nearby_desc *desc,
                            const pcz_zone_set **out) {
    TRY(graph_begin(graph, world, desc, out));
    CHECK_RESERVED(desc, &graph->error);
    TRY(graph_check_limits(desc->distance, desc->through, &graph->error));
    pcz_nearby_desc own = *desc;
    own.distance = desc->distance > 0 ? lesser(desc->distance, FAR_AWAY) : FAR_AWAY;
    TRY(graph_resolve(graph, &own.from, "the start"));
    TRY(nearby_begin(graph, &own));
    TRY(nearby_continue(graph, &own, false, &(uint64_t){UINT64_MAX}));
    *out = &graph->set;
    return PCZ_OK;
}
