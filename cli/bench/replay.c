#include "cli/bench/replay.h"

#include "cli/bench/measure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

replay replay_begin(const workload *load, const char *name, void *engine, pcz_error *error) {
    return (replay){load, name, engine, error, measure_resident()};
}

void replay_print(const replay *run, const char *phase, const char *tag, const char *format, ...) {
    printf("{\"engine\":\"%s\",\"workload\":\"%s\",\"phase\":\"%s%s%s\",", run->name,
           run->load->name, phase, tag ? ":" : "", tag ? tag : "");
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    puts("}");
    fflush(stdout);
}

static double growth_per_object(const replay *run, double resident) {
    return (resident - run->resident_before) / run->load->objects.count;
}

pcz_status replay_build(const replay *run, replay_build_fn build) {
    const workload *load = run->load;
    const double start = measure_thread_us();
    TRY(build(run->engine));
    const double ms = (measure_thread_us() - start) / 1e3;
    replay_print(run, "build", NULL,
                 "\"ms\":%.2f,\"objects\":%u,\"zones\":%u,\"portal_pairs\":%u,"
                 "\"rss_per_object\":%.0f",
                 ms, load->objects.count, load->zones.count, load->portals.count,
                 growth_per_object(run, measure_resident()));
    return PCZ_OK;
}

void replay_memory(const replay *run) {
    replay_print(run, "memory", NULL, "\"peak_rss_per_object\":%.0f",
                 growth_per_object(run, measure_peak_resident()));
}

static uint32_t count_wrong_homes(const replay *run, replay_home_fn home, uint32_t frame) {
    const workload *load = run->load;
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < load->parts.count; i++) {
        const uint32_t object = load->parts.items[i];
        const uint32_t zone = home(run->engine, object);
        wrong +=
            zone >= load->zones.count ||
            !workload_zone_contains(load, zone, workload_object_at(load, object, frame), frame);
    }
    return wrong;
}

static pcz_status play_frames(const replay *run, replay_move_fn move, replay_home_fn home,
                              vec3s *positions, double *times) {
    const workload *load = run->load;
    unsigned long long wrong = 0;
    for (uint32_t frame = 1; frame <= load->frames; frame++) {
        for (uint32_t i = 0; i < load->movers.count; i++) {
            positions[i] = workload_mover_at(load, &load->movers.items[i], frame);
        }
        const double start = measure_thread_us();
        TRY(move(run->engine, positions));
        times[frame - 1] = measure_thread_us() - start;
        wrong += count_wrong_homes(run, home, frame);
    }
    replay_print(run, "update", NULL, "\"us\":%.2f,\"movers\":%u,\"wrong_home\":%llu",
                 measure_median(times, load->frames), load->movers.count, wrong);
    return PCZ_OK;
}

pcz_status replay_update(const replay *run, replay_move_fn move, replay_home_fn home) {
    vec3s *positions = calloc(run->load->movers.count + 1, sizeof *positions);
    double *times = calloc(run->load->frames + 1, sizeof *times);
    const pcz_status status = positions && times ? play_frames(run, move, home, positions, times)
                                                 : FAIL_MEMORY(run->error);
    free(positions);
    free(times);
    return status;
}

/* Adjacent cameras that share a tag. */
typedef struct camera_group {
    const replay *run;
    replay_cull_fn cull;
    replay_seen_fn seen;
    FILE *dump;
    double *times; /* room for every camera */
    uint32_t first, end;
} camera_group;

static int compare_ids(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static pcz_status dump_camera(const camera_group *group, uint32_t camera, uint32_t count) {
    uint32_t *ids = calloc((size_t)count + 1, sizeof *ids);
    if (!ids) {
        return FAIL_MEMORY(group->run->error);
    }
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = group->seen(group->run->engine, i);
    }
    qsort(ids, count, sizeof *ids, compare_ids);
    fprintf(group->dump, "%u %u", camera, count);
    for (uint32_t i = 0; i < count; i++) {
        fprintf(group->dump, " %u", ids[i]);
    }
    fputc('\n', group->dump);
    free(ids);
    return PCZ_OK;
}

static pcz_status cull_pass(void *user) {
    const camera_group *group = user;
    for (uint32_t camera = group->first; camera < group->end; camera++) {
        uint32_t count = 0;
        TRY(group->cull(group->run->engine, camera, &count));
    }
    return PCZ_OK;
}

static pcz_status cull_group(camera_group *group, const char *tag) {
    const uint32_t size = group->end - group->first;
    double visible = 0;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t count = 0;
        const double start = measure_thread_us();
        TRY(group->cull(group->run->engine, group->first + i, &count));
        group->times[i] = measure_thread_us() - start;
        visible += count;
        if (group->dump) {
            TRY(dump_camera(group, group->first + i, count));
        }
    }
    double us = 0;
    TRY(measure_passes(cull_pass, group, &us));
    const double first_pass_median = measure_median(group->times, size);
    replay_print(group->run, "cull", tag,
                 "\"us\":%.2f,\"visible\":%.1f,\"first_pass_p50_us\":%.1f,"
                 "\"first_pass_max_us\":%.1f",
                 us / size, visible / size, first_pass_median, group->times[size - 1]);
    return PCZ_OK;
}

static pcz_status cull_groups(camera_group *group) {
    const workload *load = group->run->load;
    for (; group->first < load->cameras.count; group->first = group->end) {
        const char *tag = load->cameras.items[group->first].tag;
        do {
            group->end++;
        } while (group->end < load->cameras.count &&
                 strcmp(load->cameras.items[group->end].tag, tag) == 0);
        TRY(cull_group(group, tag));
    }
    return PCZ_OK;
}

pcz_status replay_cull(const replay *run, replay_cull_fn cull, replay_seen_fn seen,
                       const char *dump_path) {
    camera_group group = {.run = run, .cull = cull, .seen = seen};
    group.dump = dump_path ? fopen(dump_path, "w") : NULL;
    if (dump_path && !group.dump) {
        return FAIL(run->error, PCZ_ERROR_IO, "%s: %s", dump_path, strerror(errno));
    }
    group.times = calloc(run->load->cameras.count + 1, sizeof *group.times);
    const pcz_status status = group.times ? cull_groups(&group) : FAIL_MEMORY(run->error);
    free(group.times);
    if (group.dump) {
        const bool lost = ferror(group.dump) != 0;
        if (fclose(group.dump) != 0 || lost) {
            return FAIL(run->error, PCZ_ERROR_IO, "%s: %s", dump_path, strerror(errno));
        }
    }
    return status;
}

typedef struct query_list {
    void *engine;
    replay_query_fn ask;
    const workload_queries *queries;
    unsigned long long hits;
} query_list;

static pcz_status query_pass(void *user) {
    query_list *list = user;
    list->hits = 0;
    for (uint32_t i = 0; i < list->queries->count; i++) {
        uint32_t hits = 0;
        TRY(list->ask(list->engine, &list->queries->items[i], &hits));
        list->hits += hits;
    }
    return PCZ_OK;
}

pcz_status replay_queries(const replay *run, const char *phase, const workload_queries *queries,
                          replay_query_fn ask) {
    if (queries->count > 0) {
        query_list list = {.engine = run->engine, .ask = ask, .queries = queries};
        double us = 0;
        TRY(measure_passes(query_pass, &list, &us));
        replay_print(run, phase, NULL, "\"us\":%.3f,\"hits\":%llu", us / queries->count, list.hits);
    }
    return PCZ_OK;
}

typedef struct pair_search {
    void *engine;
    replay_pairs_fn find;
    uint32_t count;
} pair_search;

static pcz_status pairs_pass(void *user) {
    pair_search *search = user;
    return search->find(search->engine, &search->count);
}

pcz_status replay_pairs(const replay *run, replay_pairs_fn find) {
    if (run->load->wants_pairs) {
        pair_search search = {.engine = run->engine, .find = find};
        double us = 0;
        TRY(measure_passes(pairs_pass, &search, &us));
        replay_print(run, "pairs", NULL, "\"us\":%.2f,\"hits\":%u", us, search.count);
    }
    return PCZ_OK;
}
