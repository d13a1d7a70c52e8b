#include "kit/stream/ranges.h"

/* As shares of the load distance: a spot that has moved the first wants a new search, and one that
 * has moved the second cannot wait for it. */
#define STALE_MOVE (1.0 / 32)
#define JUMP (1.0 / 4)

enum { STALE_AGE = 32 /* since portals change too */, STEPS_PER_UPDATE = 24 };

static pcz_status farthest_move(ranges *job, const pcz_world *world, const pcz_stream_focus *focus,
                                double *out) {
    *out = job->is_fresh && focus->spot_count == job->spots.count ? 0 : INFINITY;
    job->graph->world = world;
    for (uint32_t i = 0; *out < INFINITY && i < focus->spot_count; i++) {
        /* Locating it would cost more than all the rest. */
        pcz_spot spot = focus->spots[i];
        const pcz_spot *last = &job->spots.items[i];
        const bool unplaced = !spot.zone.bits && !spot.node.bits;
        spot.zone = unplaced ? pcz_world_default_zone(world) : spot.zone;
        TRY(graph_resolve(job->graph, &spot, "a spot"));
        /* Zones can overlap, so a jump to another need not change the position. */
        const bool elsewhere = !unplaced && spot.zone.bits != last->zone.bits &&
                               !graph_has_listed(job->graph, spot.zone);
        *out = elsewhere ? INFINITY : greater(*out, vec_distance(spot.position, last->position));
    }
    return PCZ_OK;
}

static pcz_status begin(ranges *job, const pcz_stream_focus *focus) {
    job->spots.count = job->found.count = job->spots_done = job->age = 0;
    job->graph->queue.count = 0;
    for (uint32_t i = 0; i < focus->spot_count; i++) {
        pcz_spot spot = focus->spots[i];
        TRY(graph_resolve(job->graph, &spot, "a spot"));
        TRY(graph_memory(job->graph, array_push(&job->graph->allocator, &job->spots, spot)));
    }
    job->searching = true;
    return PCZ_OK;
}

static pcz_status search_on(ranges *job, const pcz_streamer_desc *desc, uint32_t most_steps) {
    pcz_graph *graph = job->graph;
    const pcz_nearby_desc near = {job->spots.items[job->spots_done],
                                  .distance = desc->unload_distance};
    if (graph->queue.count == 0) {
        TRY(graph_begin(graph, graph->world, desc, job));
        TRY(nearby_begin(graph, &near));
    }
    const uint32_t first = graph->zones.count;
    TRY(nearby_continue(graph, &near, false, most_steps));
    for (uint32_t i = first; i < graph->zones.count; i++) {
        const range next = {graph->zones.items[i], graph->distances.items[i]};
        TRY(graph_memory(graph, array_push(&graph->allocator, &job->found, next)));
    }
    job->spots_done += graph->queue.count == 0;
    return PCZ_OK;
}

pcz_status ranges_update(ranges *job, const pcz_world *world, const pcz_streamer_desc *desc,
                         const pcz_stream_focus *focus, bool *finished) {
    double moved;
    TRY(farthest_move(job, world, focus, &moved));
    const bool urgent = moved > JUMP * desc->load_distance;
    const bool stale = ++job->age > STALE_AGE || moved > STALE_MOVE * desc->load_distance;
    job->is_fresh = false; /* so that after a failure it starts again */
    const bool under_way = job->searching;
    TRY(urgent || (stale && !under_way) ? begin(job, focus) : PCZ_OK);
    /* Locating the spots is enough for one update. */
    for (bool more = urgent || under_way; more && job->spots_done < job->spots.count;
         more = urgent) {
        TRY(search_on(job, desc, urgent ? UINT32_MAX : STEPS_PER_UPDATE));
    }
    *finished = job->searching && job->spots_done == job->spots.count;
    job->searching = job->searching && !*finished;
    job->is_fresh = true;
    return PCZ_OK;
}

void ranges_release(ranges *job) {
    if (job->graph) {
        array_release(&job->graph->allocator, &job->spots);
        array_release(&job->graph->allocator, &job->found);
        pcz_graph_destroy(job->graph);
    }
}
