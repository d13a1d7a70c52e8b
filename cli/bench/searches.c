#include "cli/bench/searches.h"

#include "base/vec3.h"
#include "cli/bench/measure.h"

#include <pcz/kit/sound.h>

#include <stdlib.h>

enum { SOURCE_COUNT = 256, MOST_PLACES = 32, VIEWS_PER_ZONE = 4000 };

#define EARSHOT 30.0

typedef struct searcher {
    const stage *scene;
    uint32_t place_count; /* cameras that are used */
    pcz_graph *graph;
    pcz_soundscape *scape;
    pcz_view *view;
    pcz_spot sources[MOST_PLACES][SOURCE_COUNT];
    bool *seen; /* by a zone's slot */
    uint64_t random;
} searcher;

static double next_share(searcher *job) {
    job->random = job->random * UINT64_C(6364136223846793005) + 1442695040888963407u;
    return (double)(job->random >> 11) * 0x1p-53;
}

static pcz_vec3 point_in(searcher *job, uint32_t zone) {
    const workload_zone *room = &job->scene->load->zones.items[zone];
    const pcz_vec3 shares = {next_share(job), next_share(job), next_share(job)};
    const pcz_vec3 low = stage_vector(room->min);
    return vec_add(low, vec_mul(shares, vec_sub(stage_vector(room->max), low)));
}

static pcz_spot listener_at(const searcher *job, uint32_t place) {
    const workload_camera *camera = &job->scene->load->cameras.items[place];
    return (pcz_spot){.position = stage_vector(camera->eye),
                      .zone = job->scene->zones[camera->zone]};
}

/* Objects are tried at random until enough are audible. */
static pcz_status choose_sources(searcher *job, uint32_t place) {
    const workload *load = job->scene->load;
    const pcz_spot listener = listener_at(job, place);
    uint32_t count = 0;
    for (uint64_t tries = 0; count < SOURCE_COUNT && tries < 10000000; tries++) {
        const workload_object *object =
            &load->objects.items[(uint32_t)(next_share(job) * load->objects.count)];
        const pcz_spot source = {.position = stage_vector(object->center),
                                 .zone = job->scene->zones[object->zone]};
        const pcz_hearing *hearing = NULL;
        if (vec_distance(source.position, listener.position) <= EARSHOT) {
            TRY(pcz_soundscape_listen(job->scape, job->scene->world, listener, &source, 1,
                                      &hearing));
            job->sources[place][count] = source;
            count += hearing->sources->audible;
        }
    }
    return count == SOURCE_COUNT ? PCZ_OK : PCZ_ERROR_NOT_FOUND;
}

static pcz_status listen_everywhere(void *user) {
    const searcher *job = user;
    const pcz_hearing *hearing = NULL;
    for (uint32_t i = 0; i < job->place_count; i++) {
        TRY(pcz_soundscape_listen(job->scape, job->scene->world, listener_at(job, i),
                                  job->sources[i], SOURCE_COUNT, &hearing));
    }
    return PCZ_OK;
}

static pcz_status find_set(const searcher *job, uint32_t place, const pcz_zone_set **out) {
    const pcz_visible_set_desc desc = {.zone = listener_at(job, place).zone};
    return pcz_graph_visible_set(job->graph, job->scene->world, &desc, out);
}

/* A door of the zone shuts and opens again, so that the set is the larger of the two. */
static pcz_status swing_and_find_sets(void *user) {
    const searcher *job = user;
    pcz_world *world = job->scene->world;
    for (uint32_t i = 0; i < job->place_count; i++) {
        pcz_portal door;
        uint32_t count = 0;
        const pcz_zone_set *set = NULL;
        TRY(pcz_zone_portals(world, listener_at(job, i).zone, &door, 1, &count));
        for (int openness = 0; count > 0 && openness < 2; openness++) {
            TRY(pcz_portal_set_openness(world, door, openness));
            TRY(pcz_world_update(world, NULL));
        }
        TRY(find_set(job, i, &set));
    }
    return PCZ_OK;
}

typedef struct sizes {
    double set, connected, viewed;
    uint32_t outside; /* zones that a view saw and the set lacks */
} sizes;

static pcz_status measure_sizes(searcher *job, uint32_t place, sizes *sum) {
    const pcz_world *world = job->scene->world;
    const pcz_spot start = listener_at(job, place);
    const pcz_zone_set *set = NULL;
    uint32_t viewed = 0;
    memset(job->seen, 0, (job->scene->load->zones.count + 1) * sizeof *job->seen);
    for (uint32_t i = 0; i < VIEWS_PER_ZONE; i++) {
        const double yaw = 2 * GLM_PI * next_share(job);
        const pcz_view_desc desc = {
            .camera = {point_in(job, job->scene->load->cameras.items[place].zone),
                       {cos(yaw), 0, sin(yaw)},
                       .fov = 2,
                       .zone = start.zone},
            .budget = PCZ_BUDGET_UNLIMITED};
        const pcz_visible *visible = NULL;
        TRY(pcz_view_cull(job->view, world, &desc, &visible));
        for (uint32_t k = 0; k < visible->zone_count; k++) {
            viewed += !job->seen[PCZ_SLOT(visible->zones[k].zone)];
            job->seen[PCZ_SLOT(visible->zones[k].zone)] = true;
        }
    }
    TRY(find_set(job, place, &set));
    sum->set += set->count;
    sum->viewed += viewed;
    for (uint32_t k = 0; k < set->count; k++) {
        viewed -= job->seen[PCZ_SLOT(set->zones[k])];
    }
    sum->outside += viewed;
    TRY(pcz_graph_nearby(job->graph, world, &(pcz_nearby_desc){.from = start}, &set));
    sum->connected += set->count;
    return PCZ_OK;
}

static pcz_status run_phases(const replay *run, searcher *job) {
    const double count = job->place_count;
    double us = 0;
    sizes sum = {0};
    TRY(pcz_graph_create(NULL, &job->graph));
    TRY(pcz_view_create(NULL, &job->view));
    TRY(pcz_soundscape_create(&(pcz_soundscape_desc){.earshot = EARSHOT}, &job->scape, NULL));
    for (uint32_t i = 0; i < job->place_count; i++) {
        TRY(choose_sources(job, i));
        TRY(measure_sizes(job, i, &sum));
    }
    TRY(measure_passes(listen_everywhere, job, &us));
    replay_print(run, "sound", NULL, "\"sources\":%d,\"us\":%.2f", SOURCE_COUNT, us / count);
    TRY(measure_passes(swing_and_find_sets, job, &us));
    replay_print(run, "set", NULL,
                 "\"us\":%.2f,\"zones\":%.1f,\"connected\":%.1f,\"viewed\":%.1f,\"over_viewed\":%."
                 "3f,\"outside\":%u",
                 us / count, sum.set / count, sum.connected / count, sum.viewed / count,
                 sum.set / sum.viewed, sum.outside);
    return PCZ_OK;
}

pcz_status searches_run(const replay *run, const stage *scene) {
    const workload *load = scene->load;
    if (load->cameras.count == 0 || load->objects.count == 0) {
        return FAIL(scene->error, PCZ_ERROR_ARGUMENT, "%s: searches need cameras and objects",
                    scene->path);
    }
    searcher *job = calloc(1, sizeof *job);
    bool *seen = calloc(load->zones.count + 1, sizeof *seen);
    pcz_status status = PCZ_ERROR_MEMORY;
    if (job && seen) {
        job->scene = scene;
        job->place_count = load->cameras.count < MOST_PLACES ? load->cameras.count : MOST_PLACES;
        job->seen = seen;
        status = run_phases(run, job);
        pcz_graph_destroy(job->graph);
        pcz_soundscape_destroy(job->scape);
        pcz_view_destroy(job->view);
    }
    free(job);
    free(seen);
    return status == PCZ_OK ? PCZ_OK
                            : FAIL(scene->error, status, "%s: searches: %s", scene->path,
                                   status == PCZ_ERROR_NOT_FOUND ? "a camera hears no objects"
                                                                 : pcz_status_text(status));
}
