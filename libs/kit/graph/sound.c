/* One search from the listener serves every source: each picks among the routes into its zone. */
#include "kit/graph/routes.h"

#include <pcz/kit/sound.h>

enum { ROUTES_PER_DOOR = 2, MOST_BLENDED = 8 };

#define USUAL_SHUT_GAIN 0.2
#define PRECISION 2e-3

/* Estimates err, so routes that seem this much worse than the best are still tried. */
#define BENEFIT_OF_DOUBT 1.02

#define NEARLY_AS_LOUD 0.1

/* One way by which a source is heard. */
typedef struct arrival_way {
    uint32_t first_door;
    double faintness; /* its length over its gain */
    pcz_vec3 direction;
} arrival_way;

typedef struct arrivals {
    uint32_t count;
    arrival_way ways[MOST_BLENDED];
} arrivals;

typedef struct zone_environment {
    pcz_zone zone;
    pcz_environment settings;
} zone_environment;

struct pcz_soundscape {
    pcz_soundscape_desc desc;
    pcz_graph *graph;
    ARRAY(zone_environment) environments;
    pcz_hearing answer;
    ARRAY(pcz_heard) heard;
    id_array heard_routes;
    heap candidates;
};

static bool is_usable(const pcz_environment *settings) {
    return vec_is_valid((pcz_vec3){settings->gain, settings->decay_time, settings->density}) &&
           vec_is_valid((pcz_vec3){settings->diffusion, settings->user[0], settings->user[1]}) &&
           vec_is_valid((pcz_vec3){settings->user[2], settings->user[3], 0});
}

static pcz_status read_desc(const pcz_soundscape_desc *desc, pcz_soundscape_desc *out,
                            pcz_error *error) {
    CHECK_RESERVED(desc, error);
    if (!(desc->earshot >= 0 && desc->shut_gain >= 0 && desc->shut_gain <= 1 && desc->blend >= 0) ||
        !is_coordinate(desc->blend) || !is_usable(&desc->environment) ||
        !memory_allocator_is_whole(&desc->allocator)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "a setting is NaN, negative or too large, or the allocator lacks a function");
    }
    *out = *desc;
    out->earshot = desc->earshot > 0 ? lesser(desc->earshot, FAR_AWAY) : FAR_AWAY;
    out->shut_gain = desc->shut_gain > 0 ? desc->shut_gain : USUAL_SHUT_GAIN;
    out->blend = desc->blend > 0 ? desc->blend : 1;
    out->allocator = memory_allocator_or_default(&desc->allocator);
    return PCZ_OK;
}

pcz_status pcz_soundscape_create(const pcz_soundscape_desc *desc, pcz_soundscape **out,
                                 pcz_error *error) {
    if (!out) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "there is nowhere to put the soundscape");
    }
    pcz_soundscape made = {0};
    TRY(read_desc(desc ? desc : &(pcz_soundscape_desc){0}, &made.desc, error));
    const bool has_graph = pcz_graph_create(&made.desc.allocator, &made.graph) == PCZ_OK;
    *out = has_graph ? memory_copy(&made.desc.allocator, &made, sizeof made) : NULL;
    if (!*out) {
        pcz_graph_destroy(made.graph);
        return FAIL_MEMORY(error);
    }
    return PCZ_OK;
}

void pcz_soundscape_destroy(pcz_soundscape *scape) {
    if (!scape) {
        return;
    }
    const pcz_allocator allocator = scape->desc.allocator;
    pcz_graph_destroy(scape->graph);
    array_release(&allocator, &scape->environments);
    array_release(&allocator, &scape->heard);
    array_release(&allocator, &scape->heard_routes);
    array_release(&allocator, &scape->candidates);
    memory_release(&allocator, scape, sizeof *scape);
}

const char *pcz_soundscape_error(const pcz_soundscape *scape) {
    return scape ? pcz_graph_error(scape->graph) : "the soundscape is null";
}

pcz_status pcz_soundscape_set_environment(pcz_soundscape *scape, const pcz_world *world,
                                          pcz_zone zone, const pcz_environment *environment) {
    pcz_error *error = scape ? &scape->graph->error : NULL;
    if (!scape || !world || (environment && !is_usable(environment))) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the world is null, or a setting " NOT_A_COORDINATE);
    }
    pcz_zone_desc unused;
    if (pcz_zone_get(world, zone, &unused) != PCZ_OK) {
        return FAIL(error, PCZ_ERROR_HANDLE, "the zone is null, stale, or from another world");
    }
    zone_environment *entry = slots_at(&scape->desc.allocator, &scape->environments, zone);
    if (!entry) {
        return FAIL_MEMORY(error);
    }
    *entry = environment ? (zone_environment){zone, *environment} : (zone_environment){0};
    return PCZ_OK;
}

static void add_environment(pcz_environment *sum, const pcz_environment *more, double weight) {
    sum->gain += weight * more->gain;
    sum->decay_time += weight * more->decay_time;
    sum->density += weight * more->density;
    sum->diffusion += weight * more->diffusion;
    for (int i = 0; i < 4; i++) {
        sum->user[i] += weight * more->user[i];
    }
}

/* In a doorway both zones are at no distance, so they weigh the same from either side. */
static pcz_status blend_environments(pcz_soundscape *scape, pcz_spot listener) {
    const double blend = scape->desc.blend;
    const pcz_nearby_desc near = {
        .from = listener, .distance = blend, .through = PCZ_CHANNEL_SOUND};
    TRY(nearby_begin(scape->graph, &near));
    TRY(nearby_continue(scape->graph, &near, true, &(uint64_t){UINT64_MAX}));
    const pcz_zone_set *set = &scape->graph->set;
    double total = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        total += blend - set->distances[i];
    }
    for (uint32_t i = 0; i < set->count; i++) {
        const zone_environment *own = slots_find(&scape->environments, set->zones[i]);
        const bool given = own && own->zone.bits == set->zones[i].bits;
        add_environment(&scape->answer.environment,
                        given ? &own->settings : &scape->desc.environment,
                        (blend - set->distances[i]) / total);
    }
    return PCZ_OK;
}

/* Of the route that was last tightened. */
static double gain_along(const route_search *job, double length) {
    double gain = 1;
    for (route_cursor at = {0}; route_step(job->graph, &at);) {
        gain *= door_gain(job, at.door, lesser(at.length, length - at.length));
    }
    return gain;
}

static pcz_vec3 first_direction(const pcz_graph *graph, double length) {
    const stop *stops = graph->stops.items;
    uint32_t at = 1;
    while (at + 1 < graph->stops.count &&
           (!stops[at].bends || vec_distance(stops[0].point, stops[at].point) <= 1e-6 * length)) {
        at++;
    }
    return vec_unit(vec_sub(stops[at].point, stops[0].point));
}

/* Its gain can only be more than the search took it to be, by the source being near its last door.
 */
static double best_gain(const route_search *job, const route_record *route, pcz_vec3 end) {
    const route_door *last = route->door == NONE ? NULL : &job->graph->doors.items[route->door];
    const bool near =
        last && route->gain < 1 && vec_distance(last->center, end) < last->radius + job->blend;
    return near ? 1 : route->gain;
}

static bool list_candidates(pcz_soundscape *scape, const route_search *job, pcz_spot source) {
    const pcz_graph *graph = job->graph;
    scape->candidates.count = 0;
    const uint32_t first = graph_has_listed(graph, source.zone)
                               ? graph->zone_notes.items[PCZ_SLOT(source.zone)].first_route
                               : NONE;
    for (uint32_t at = first; at != NONE; at = graph->routes.items[at].next_in_zone) {
        const route_record *route = &graph->routes.items[at];
        const pcz_vec3 end = route_unfold(graph, route, source.position);
        const heap_entry entry = {route_estimate(graph, route, end) / best_gain(job, route, end),
                                  at};
        if (!heap_push(&scape->desc.allocator, &scape->candidates, entry)) {
            return false;
        }
    }
    return true;
}

/* A way that leaves the listener's zone only to come back is an echo, and not where it comes from.
 */
static bool comes_back(const pcz_graph *graph, const route_record *route) {
    bool found = false;
    for (const route_record *at = route; at->door != NONE; at = &graph->routes.items[at->parent]) {
        found = found || (at->zone.bits == graph->routes.items[0].zone.bits &&
                          graph->doors.items[at->door].far_unfolding == NONE);
    }
    return found;
}

/* Ways that share their first door count once, so that finding one more changes nothing. */
static void note_arrival(arrivals *all, arrival_way next) {
    uint32_t at = 0;
    while (at < all->count && all->ways[at].first_door != next.first_door) {
        at++;
    }
    if (at == all->count ? all->count < MOST_BLENDED : next.faintness < all->ways[at].faintness) {
        all->ways[at] = next;
        all->count += at == all->count;
    }
}

/* How much fainter than the loudest a way can be, and still be heard to come from its side. */
static double blend_margin(const route_search *job, double least_faintness) {
    return lesser(NEARLY_AS_LOUD * least_faintness, job->blend);
}

static pcz_vec3 blend_directions(const route_search *job, const arrivals *all, double best,
                                 pcz_vec3 loudest) {
    pcz_vec3 sum = vec_splat(0);
    for (uint32_t i = 0; all->count > 1 && i < all->count; i++) {
        const double weight = 1 - (all->ways[i].faintness - best) / blend_margin(job, best);
        sum = vec_along(sum, all->ways[i].direction, greater(0, weight));
    }
    return vec_length2(sum) > 1e-12 ? vec_unit(sum) : loudest;
}

static pcz_status hear(pcz_soundscape *scape, const route_search *job, pcz_spot source,
                       pcz_heard *out, uint32_t *chosen) {
    pcz_graph *graph = job->graph;
    TRY(graph_memory(graph, list_candidates(scape, job, source)));
    *out = (pcz_heard){0};
    arrivals all;
    all.count = 0;
    double best = INFINITY;
    while (scape->candidates.count > 0 &&
           scape->candidates.items[0].key < BENEFIT_OF_DOUBT * (best + blend_margin(job, best))) {
        const uint32_t index = heap_pop(&scape->candidates).item;
        const route_record *route = &graph->routes.items[index];
        double length;
        TRY(route_tighten(job, index, route_unfold(graph, route, source.position), PRECISION,
                          &length));
        if (length > job->max_length) {
            continue;
        }
        const double gain = route->all_open ? 1 : gain_along(job, length);
        const pcz_vec3 direction = first_direction(graph, length);
        if (length / gain < best || !comes_back(graph, route)) {
            note_arrival(&all,
                         (arrival_way){route->door == NONE ? NONE : graph->route_doors.items[0],
                                       length / gain, direction});
        }
        if (length / gain < best) {
            *out = (pcz_heard){true, route->door_count, length, gain, direction, {0, 0, 0}};
            *chosen = index;
            best = length / gain;
        }
    }
    if (out->audible) {
        out->direction =
            best > 0 ? blend_directions(job, &all, best, out->direction) : out->direction;
        out->position = vec_along(job->start, out->direction, out->length);
    }
    return PCZ_OK;
}

static pcz_status hear_all(pcz_soundscape *scape, pcz_spot listener, const pcz_spot *sources,
                           uint32_t count) {
    pcz_graph *graph = scape->graph;
    const route_search job = {.graph = graph,
                              .start = listener.position,
                              .max_length = scape->desc.earshot,
                              .through = PCZ_CHANNEL_SOUND,
                              .routes_per_door = ROUTES_PER_DOOR,
                              .shut_gain = scape->desc.shut_gain,
                              .blend = scape->desc.blend};
    TRY(routes_begin(&job, listener.zone));
    for (uint32_t index = 0; count > 0 && index != NONE;) {
        TRY(routes_next(&job, INFINITY, &index));
    }
    for (uint32_t i = 0; i < count; i++) {
        pcz_spot source = sources[i];
        const pcz_status status = graph_resolve(graph, &source, "it");
        if (status != PCZ_OK) {
            message_prepend(&graph->error, "source %u of %u: ", i + 1, count);
            return status;
        }
        TRY(hear(scape, &job, source, &scape->heard.items[i], &scape->heard_routes.items[i]));
    }
    return PCZ_OK;
}

pcz_status pcz_soundscape_listen(pcz_soundscape *scape, const pcz_world *world, pcz_spot listener,
                                 const pcz_spot *sources, uint32_t count, const pcz_hearing **out) {
    TRY(scape ? PCZ_OK : PCZ_ERROR_ARGUMENT);
    pcz_graph *graph = scape->graph;
    TRY(graph_begin(graph, world, count ? sources : &listener, out));
    scape->answer = (pcz_hearing){0};
    TRY(graph_resolve(graph, &listener, "the listener"));
    TRY(graph_memory(graph,
                     array_reserve(&scape->desc.allocator, &scape->heard, count) &&
                         array_reserve(&scape->desc.allocator, &scape->heard_routes, count)));
    TRY(blend_environments(scape, listener));
    TRY(graph_begin(graph, world, &listener, out));
    TRY(hear_all(scape, listener, sources, count));
    scape->answer.sources = scape->heard.items;
    scape->answer.source_count = count;
    *out = &scape->answer;
    return PCZ_OK;
}

pcz_status pcz_soundscape_portals(const pcz_soundscape *scape, uint32_t source, pcz_portal *out,
                                  uint32_t capacity, uint32_t *count) {
    TRY(scape && count ? PCZ_OK : PCZ_ERROR_ARGUMENT);
    TRY(source < scape->answer.source_count ? PCZ_OK : PCZ_ERROR_NOT_FOUND);
    const pcz_graph *graph = scape->graph;
    *count = scape->heard.items[source].portal_count;
    uint32_t at = *count ? scape->heard_routes.items[source] : NONE;
    for (uint32_t i = *count; i-- > 0; at = graph->routes.items[at].parent) {
        if (out && i < capacity) {
            out[i] = graph->doors.items[graph->routes.items[at].door].portal;
        }
    }
    return PCZ_OK;
}
