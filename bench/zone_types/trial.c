#include "trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

const pcz_plugin *pcz_zone_default_entry(uint32_t host_abi);
const pcz_plugin *pcz_zone_octree_entry(uint32_t host_abi);
const pcz_plugin *pcz_zone_bsp_entry(uint32_t host_abi);

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "zone-types: could not %s\n", what);
        exit(EXIT_FAILURE);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void *allocate_or_exit(size_t size) {
    void *block = aligned_alloc(64, (size + 63) / 64 * 64);
    require(block != NULL, "allocate memory");
    return block;
}

static void *allocate(const pcz_host *host, size_t size, size_t align) {
    (void)align;
    trial *run = (trial *)host;
    run->live_bytes += size;
    run->peak_bytes = run->live_bytes > run->peak_bytes ? run->live_bytes : run->peak_bytes;
    return allocate_or_exit(size);
}

static void release(const pcz_host *host, void *block, size_t size, size_t align) {
    (void)align;
    ((trial *)host)->live_bytes -= block ? size : 0;
    free(block);
}

static void log_line(const pcz_host *host, pcz_log_level level, const char *text) {
    (void)host;
    (void)level;
    fprintf(stderr, "zone-types: %s\n", text);
}

static const pcz_zone_type *find_type(const pcz_host *host, const char *name) {
    (void)host;
    const pcz_plugin_entry_fn entries[] = {pcz_zone_default_entry, pcz_zone_octree_entry,
                                           pcz_zone_bsp_entry};
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        if (strcmp(entries[i](PCZ_ABI)->types[0]->name, name) == 0) {
            return entries[i](PCZ_ABI)->types[0];
        }
    }
    return NULL;
}

static const void *extension(const pcz_host *host, const char *id) {
    (void)host;
    (void)id;
    return NULL;
}

static double time_changes(const trial *run, pcz_changes changes) {
    changes.struct_size = sizeof changes;
    changes.slot_limit = run->count;
    const double start = now();
    require(run->type->apply(run->index, &changes) == PCZ_OK, "edit an index");
    return now() - start;
}

double trial_build(trial *out, const contender *who, const pcz_item *items, uint32_t count) {
    *out = (trial){
        .host = {sizeof(pcz_host), PCZ_ABI, allocate, release, log_line, find_type, extension},
        .type = find_type(NULL, who->type),
        .items = items,
        .count = count};
    const pcz_index_desc desc = {sizeof desc, who->option.name != NULL, &who->option};
    require(out->type && out->type->create(out->type, &out->host, &desc, &out->index) == PCZ_OK,
            "make an index");
    return time_changes(out, (pcz_changes){.added_count = count, .added = items});
}

double trial_move(const trial *run, const pcz_item *moved, uint32_t count) {
    return time_changes(run, (pcz_changes){.moved_count = count, .moved = moved});
}

void trial_release(const trial *run) {
    run->type->destroy(run->index);
}

typedef struct tally {
    pcz_sink sink;
    const pcz_item *items;
    pcz_index_ray ray;
    uint64_t found;
} tally;

static float distance_to(const pcz_index_ray *ray, const pcz_index_box *box) {
    float enter = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float scale = pcz_ray_reciprocal(ray->direction[axis]);
        const float first = ((scale < 0 ? box->max : box->min)[axis] - ray->origin[axis]) * scale;
        enter = first > enter ? first : enter;
    }
    return enter;
}

/* Shortens an eager ray as a host would. */
static bool flush(pcz_sink *sink) {
    tally *counter = (tally *)sink;
    for (uint32_t i = 0; counter->ray.eager && i < sink->count; i++) {
        const float distance = distance_to(&counter->ray, &counter->items[sink->slots[i]].box);
        sink->max_distance = distance < sink->max_distance ? distance : sink->max_distance;
    }
    counter->found += counter->ray.eager ? 0 : sink->count;
    sink->count = 0;
    return true;
}

static pcz_status search_once(const trial *run, search kind, const probe *from, tally *counter) {
    if (kind == SEARCH_VIEW || kind == SEARCH_BOX) {
        return run->type->cull(run->index, kind == SEARCH_VIEW ? &from->view : &from->box,
                               &counter->sink);
    }
    counter->ray = from->ray;
    counter->ray.eager = kind == SEARCH_NEAREST;
    return run->type->cast(run->index, &counter->ray, &counter->sink);
}

double trial_search(const trial *run, search kind, const probe *probes, uint32_t count,
                    uint64_t *found) {
    uint32_t slots[1024];
    tally counter = {
        .sink = {.struct_size = sizeof(pcz_sink), .capacity = 1024, .slots = slots, .flush = flush},
        .items = run->items};
    const double start = now();
    for (uint32_t i = 0; i < count; i++) {
        counter.sink.max_distance = INFINITY;
        require(search_once(run, kind, &probes[i], &counter) == PCZ_OK, "search an index");
        flush(&counter.sink);
        counter.found += counter.sink.max_distance < INFINITY;
    }
    *found = counter.found;
    return now() - start;
}
