#include "kit/stream/ranges.h"

/* As shares of the load distance: a spot that has moved the first wants a new search, and one that
 * has moved the second cannot wait for it. */
#define STALE_MOVE (1.0 / 32)
#define JUMP (1.0 / 4)

enum { STALE_AGE = 32 /* since portals change too */, STEPS_PER_SPOT = 24 };

static bool has_zone(const surroundings *known, pcz_zone zone) {
    uint32_t at = 0;
    while (at < known->found.count && known->found.items[at].zone.bits != zone.bits) {
        at++;
    }
    return at < known->found.count;
}

static pcz_status measure_move(ranges *job, const surroundings *known, pcz_spot spot, double *out) {
    /* Locating it would cost more than all the rest. */
    const bool unplaced = !spot.zone.bits && !spot.node.bits;
    spot.zone = unplaced ? pcz_world_default_zone(job->graph->world) : spot.zone;
    TRY(graph_resolve(job->graph, &spot, "a spot"));
    /* Zones can overlap, so a jump to another need not change the position. */
    *out = unplaced || has_zone(known, spot.zone)
               ? vec_distance(spot.position, known->spot.position)
               : INFINITY;
    return PCZ_OK;
}

/* Begins or goes on with the search from a spot, and takes what it spends from `steps`. */
static pcz_status search(range_search *job, const pcz_streamer_desc *desc, surroundings *known,
                         pcz_spot spot, uint64_t *steps) {
    pcz_graph *graph = job->graph;
    TRY(job->is_under_way ? PCZ_OK : graph_resolve(graph, &spot, "a spot"));
    job->from = job->is_under_way ? job->from : spot;
    const pcz_nearby_desc near = {job->from, .distance = desc->unload_distance};
    if (!job->is_under_way) {
        TRY(graph_begin(graph, graph->world, desc, job));
        TRY(nearby_begin(graph, &near));
    }
    TRY(nearby_continue(graph, &near, false, steps));
    job->is_under_way = graph->queue.count > 0;
    if (job->is_under_way) {
        return PCZ_OK;
    }
    known->found.count = 0;
    TRY(graph_memory(graph, array_reserve(&graph->allocator, &known->found, graph->zones.count)));
    for (uint32_t i = 0; i < graph->zones.count; i++) {
        array_put(&known->found, (range){graph->zones.items[i], graph->distances.items[i]});
    }
    known->spot = job->from;
    known->age = 0;
    known->is_stale = false;
    return PCZ_OK;
}

/* Stale spots take turns, with so many steps for each that none falls behind. Sets `finished` at
 * the end of a round. */
static pcz_status search_stale(ranges *job, const pcz_streamer_desc *desc,
                               const pcz_stream_focus *focus, bool *finished) {
    uint64_t steps = (uint64_t)STEPS_PER_SPOT * focus->spot_count;
    while (steps > 0 && job->turn < focus->spot_count) {
        surroundings *known = &job->spots.items[job->turn];
        if (known->is_stale) {
            const pcz_status status =
                search(&job->slow, desc, known, focus->spots[job->turn], &steps);
            TRY(status == PCZ_OK
                    ? status
                    : FAIL(&job->graph->error, status, "%s", pcz_graph_error(job->slow.graph)));
            job->has_news = job->has_news || !job->slow.is_under_way;
        }
        job->turn += !job->slow.is_under_way;
    }
    *finished = *finished || (job->turn >= focus->spot_count && job->has_news);
    job->turn = job->turn >= focus->spot_count ? 0 : job->turn;
    return PCZ_OK;
}

pcz_status ranges_update(ranges *job, const pcz_world *world, const pcz_streamer_desc *desc,
                         const pcz_stream_focus *focus, bool *finished) {
    const uint32_t known_count = job->is_fresh ? job->spot_count : 0;
    *finished = !job->is_fresh || focus->spot_count != job->spot_count;
    job->slow.is_under_way = job->slow.is_under_way && !*finished;
    job->is_fresh = false; /* so that after a failure it starts again */
    job->graph->world = job->slow.graph->world = world;
    TRY(graph_memory(job->graph,
                     array_fit_zeroed(&job->graph->allocator, &job->spots, focus->spot_count)));
    job->spot_count = focus->spot_count;
    for (uint32_t i = 0; i < focus->spot_count; i++) {
        surroundings *known = &job->spots.items[i];
        double moved = INFINITY;
        TRY(i < known_count ? measure_move(job, known, focus->spots[i], &moved) : PCZ_OK);
        known->is_stale =
            known->is_stale || ++known->age > STALE_AGE || moved > STALE_MOVE * desc->load_distance;
        if (moved > JUMP * desc->load_distance) {
            job->slow.is_under_way = job->slow.is_under_way && i != job->turn;
            TRY(search(&(range_search){.graph = job->graph}, desc, known, focus->spots[i],
                       &(uint64_t){UINT64_MAX}));
            *finished = true;
        }
    }
    TRY(search_stale(job, desc, focus, finished));
    job->has_news = job->has_news && !*finished;
    job->is_fresh = true;
    return PCZ_OK;
}

void ranges_release(ranges *job) {
    if (job->graph) {
        for (uint32_t i = 0; i < job->spots.count; i++) {
            array_release(&job->graph->allocator, &job->spots.items[i].found);
        }
        array_release(&job->graph->allocator, &job->spots);
        pcz_graph_destroy(job->graph);
        pcz_graph_destroy(job->slow.graph);
    }
}
