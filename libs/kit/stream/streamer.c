/* Deciding what to load and what to unload. */
#include "kit/stream/ranges.h"
#include "kit/stream/worker.h"

typedef enum phase { UNLOADED, LOADING, LOADED, FAILED } phase;

typedef struct streamed_zone {
    pcz_zone zone;
    uint64_t id;
    uint64_t size;
    phase phase;
    load_job *job;        /* while it is loading */
    uint64_t measured_in; /* a round; in any other, it was out of range */
    double distance;
} streamed_zone;

struct pcz_streamer {
    pcz_world *world;
    pcz_streamer_desc desc;
    pcz_allocator allocator;
    ranges ranges;
    loader_thread worker;
    uint64_t round; /* of measuring */
    ARRAY(streamed_zone) zones;
    id_array held; /* the zones that are not UNLOADED */
    id_array in_range;
    heap wanted;
    uint32_t changes_left;
    uint32_t searches_owed;

    pcz_stream_report report;
    ARRAY(pcz_stream_event) events;
    pcz_error messages[MOST_JOBS + 1];
    uint32_t message_count;
    pcz_error error;
};

static pcz_status read_desc(const pcz_streamer_desc *desc, pcz_streamer_desc *out,
                            pcz_error *error) {
    CHECK_RESERVED(desc, error);
    *out = *desc;
    out->unload_distance =
        desc->unload_distance != 0 ? desc->unload_distance : 1.25 * desc->load_distance;
    out->budget = desc->budget ? desc->budget : UINT64_MAX;
    out->changes_per_update = desc->changes_per_update ? desc->changes_per_update : 1;
    if (!(out->load_distance > 0 && out->unload_distance >= out->load_distance) ||
        !is_coordinate(out->unload_distance)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the distances to load and unload at are %g and %g; they must be finite, and "
                    "rise from above zero",
                    out->load_distance, out->unload_distance);
    }
    return PCZ_OK;
}

pcz_status pcz_streamer_create(pcz_world *world, const pcz_streamer_desc *desc, pcz_streamer **out,
                               pcz_error *error) {
    if (!world || !desc || !desc->load || !out) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the world, the descriptor, its `load` or the place for the streamer is null");
    }
    pcz_streamer_desc own;
    TRY(read_desc(desc, &own, error));
    const pcz_allocator allocator = pcz_world_allocator(world);
    pcz_streamer *made = memory_allocate_zeroed(&allocator, sizeof *made);
    if (!made) {
        return FAIL_MEMORY(error);
    }
    made->world = world;
    made->desc = own;
    made->allocator = allocator;
    if (pcz_graph_create(&allocator, &made->ranges.graph) != PCZ_OK ||
        pcz_graph_create(&allocator, &made->ranges.slow.graph) != PCZ_OK ||
        !worker_start(&made->worker, &made->desc)) {
        ranges_release(&made->ranges);
        memory_release(&allocator, made, sizeof *made);
        return FAIL(error, PCZ_ERROR_MEMORY, "out of memory or of threads");
    }
    *out = made;
    return PCZ_OK;
}

void pcz_streamer_destroy(pcz_streamer *streamer) {
    if (!streamer) {
        return;
    }
    const pcz_allocator allocator = streamer->allocator;
    worker_stop(&streamer->worker, &allocator);
    ranges_release(&streamer->ranges);
    array_release(&allocator, &streamer->zones);
    array_release(&allocator, &streamer->held);
    array_release(&allocator, &streamer->in_range);
    array_release(&allocator, &streamer->wanted);
    array_release(&allocator, &streamer->events);
    memory_release(&allocator, streamer, sizeof *streamer);
}

const char *pcz_streamer_error(const pcz_streamer *streamer) {
    return streamer ? streamer->error.message : "the streamer is null";
}

void pcz_streamer_wait(pcz_streamer *streamer) {
    if (streamer) {
        worker_wait(&streamer->worker);
    }
}

static streamed_zone *find_zone(const pcz_streamer *streamer, pcz_zone zone) {
    streamed_zone *found = slots_find(&streamer->zones, zone);
    return found && zone.bits && found->zone.bits == zone.bits ? found : NULL;
}

static bool takes_room(phase state) {
    return state == LOADING || state == LOADED;
}

/* Keeps the accounts. Room in `held` is reserved. */
static void enter_phase(pcz_streamer *streamer, streamed_zone *entry, phase next) {
    pcz_stream_report *report = &streamer->report;
    report->bytes -= takes_room(entry->phase) ? entry->size : 0;
    report->bytes += takes_room(next) ? entry->size : 0;
    report->loaded = report->loaded + (next == LOADED) - (entry->phase == LOADED);
    if (entry->phase == UNLOADED && next != UNLOADED) {
        array_put(&streamer->held, PCZ_SLOT(entry->zone));
    } else if (next == UNLOADED) {
        id_array_remove(&streamer->held, PCZ_SLOT(entry->zone));
    }
    entry->phase = next;
}

static pcz_status get_zone(pcz_streamer *streamer, pcz_zone zone, pcz_zone_desc *out) {
    TRY(streamer ? PCZ_OK : PCZ_ERROR_ARGUMENT);
    return pcz_zone_get(streamer->world, zone, out) == PCZ_OK
               ? PCZ_OK
               : FAIL(&streamer->error, PCZ_ERROR_HANDLE,
                      "the zone is null, stale, or from another world");
}

pcz_status pcz_streamer_add(pcz_streamer *streamer, pcz_zone zone, uint64_t size) {
    pcz_zone_desc desc;
    TRY(get_zone(streamer, zone, &desc));
    const bool known = find_zone(streamer, zone);
    if (known || !(desc.flags & PCZ_ZONE_UNLOADED)) {
        return FAIL(&streamer->error, known ? PCZ_ERROR_DUPLICATE : PCZ_ERROR_ARGUMENT,
                    "zone '%.200s' %s", desc.name ? desc.name : "(unnamed)",
                    known ? "has been added already" : "is not unloaded");
    }
    streamed_zone *entry = slots_at(&streamer->allocator, &streamer->zones, zone);
    if (!entry) {
        return FAIL_MEMORY(&streamer->error);
    }
    /* The slot may still be that of a zone that was destroyed. */
    if (entry->phase == LOADING) {
        atomic_store(&entry->job->cancelled, true);
    }
    if (entry->phase != UNLOADED) {
        enter_phase(streamer, entry, UNLOADED);
    }
    *entry = (streamed_zone){.zone = zone, .id = desc.id, .size = size};
    streamer->searches_owed = 2; /* the first may come before its portals have had an update */
    return PCZ_OK;
}

pcz_status pcz_streamer_retry(pcz_streamer *streamer, pcz_zone zone) {
    TRY(get_zone(streamer, zone, &(pcz_zone_desc){0}));
    streamed_zone *entry = find_zone(streamer, zone);
    if (!entry) {
        return FAIL(&streamer->error, PCZ_ERROR_NOT_FOUND, "the zone is not one of the streamer's");
    }
    if (entry->phase == FAILED) {
        enter_phase(streamer, entry, UNLOADED);
    }
    return PCZ_OK;
}

static bool note_distance(pcz_streamer *streamer, pcz_zone zone, double distance) {
    streamed_zone *entry = find_zone(streamer, zone);
    if (!entry) {
        return true;
    }
    const bool fresh = entry->measured_in != streamer->round;
    entry->measured_in = streamer->round;
    entry->distance = fresh ? distance : lesser(entry->distance, distance);
    return !fresh || array_push(&streamer->allocator, &streamer->in_range, PCZ_SLOT(zone));
}

static double distance_of(const pcz_streamer *streamer, const streamed_zone *entry) {
    return entry->measured_in == streamer->round ? entry->distance : INFINITY;
}

static bool note_seen(pcz_streamer *streamer, const pcz_visible *visible) {
    bool room = true;
    for (uint32_t i = 0; room && i < visible->zone_count; i++) {
        room = note_distance(streamer, visible->zones[i].zone, streamer->desc.load_distance);
    }
    for (uint32_t i = 0; room && i < visible->blocked_zone_count; i++) {
        room = note_distance(streamer, visible->blocked_zones[i], streamer->desc.load_distance);
    }
    for (uint32_t i = 0; room && i < visible->child_count; i++) {
        room = note_seen(streamer, visible->children[i].visible);
    }
    return room;
}

/* All that can fail in an update. It leaves its message in the graph. */
static pcz_status survey(pcz_streamer *streamer, const pcz_stream_focus *focus) {
    const pcz_allocator *allocator = &streamer->allocator;
    const ranges *measured = &streamer->ranges;
    if (streamer->searches_owed > 0) {
        streamer->searches_owed--;
        streamer->ranges.is_fresh = false;
    }
    bool finished;
    TRY(ranges_update(&streamer->ranges, streamer->world, &streamer->desc, focus, &finished));
    uint64_t found = 0;
    for (uint32_t i = 0; finished && i < measured->spot_count; i++) {
        found += measured->spots.items[i].found.count;
    }
    bool room = array_reserve(allocator, &streamer->in_range, found);
    streamer->ranges.is_fresh = room;
    if (finished && room) {
        streamer->round++;
        streamer->in_range.count = 0;
        for (uint32_t i = 0; i < measured->spot_count; i++) {
            const surroundings *near = &measured->spots.items[i];
            for (uint32_t k = 0; k < near->found.count; k++) {
                note_distance(streamer, near->found.items[k].zone, near->found.items[k].distance);
            }
        }
    }
    room = room && (!focus->visible || note_seen(streamer, focus->visible));
    return graph_memory(
        measured->graph,
        room && array_reserve(allocator, &streamer->held, MOST_JOBS + 1) &&
            array_reserve(allocator, &streamer->wanted, streamer->in_range.count) &&
            array_reserve(allocator, &streamer->events, streamer->held.count + 2 * MOST_JOBS + 1));
}

static void tell(pcz_streamer *streamer, pcz_stream_event_kind kind, pcz_zone zone, uint64_t id) {
    array_put(&streamer->events, (pcz_stream_event){kind, PCZ_OK, zone, id, ""});
}

static void fail(pcz_streamer *streamer, streamed_zone *entry, pcz_status status, const char *why) {
    pcz_error *kept = &streamer->messages[streamer->message_count++];
    message_set(kept, "%s", *why ? why : pcz_status_text(status));
    array_put(&streamer->events,
              (pcz_stream_event){PCZ_STREAM_FAILED, status, entry->zone, entry->id, kept->message});
    enter_phase(streamer, entry, FAILED);
}

static bool fits(const pcz_streamer *streamer, const streamed_zone *entry) {
    return entry->size <= streamer->desc.budget - streamer->report.bytes;
}

/* Returns whether it attached anything. */
static bool finish_job(pcz_streamer *streamer, const load_job *done) {
    streamed_zone *entry = find_zone(streamer, done->request.zone);
    const bool gone =
        !entry || pcz_zone_get(streamer->world, entry->zone, &(pcz_zone_desc){0}) != PCZ_OK;
    if (entry) {
        enter_phase(streamer, entry, UNLOADED);
        entry->size = done->content ? pcz_content_size(done->content) : entry->size;
        entry->distance = gone ? INFINITY : entry->distance;
    }
    if (gone || pcz_stream_job_is_cancelled(&done->request) ||
        (done->content && !fits(streamer, entry))) {
        tell(streamer, PCZ_STREAM_CANCELLED, done->request.zone, done->request.id);
        return false;
    }
    const pcz_status status =
        done->content ? pcz_zone_attach(streamer->world, entry->zone, done->content) : done->status;
    if (status != PCZ_OK) {
        fail(streamer, entry, status,
             done->content ? pcz_world_error(streamer->world) : done->error.message);
        return false;
    }
    enter_phase(streamer, entry, LOADED);
    tell(streamer, PCZ_STREAM_LOADED, entry->zone, entry->id);
    return true;
}

static void finish_jobs(pcz_streamer *streamer) {
    for (const load_job *done;
         streamer->changes_left > 0 && (done = worker_take(&streamer->worker)) != NULL;) {
        streamer->changes_left -= finish_job(streamer, done);
        worker_discard(&streamer->worker, &streamer->allocator, done->content);
    }
}

/* Returns whether its room is free now. One that cannot be unloaded is tried again next time. */
static bool let_go(pcz_streamer *streamer, streamed_zone *entry) {
    if (entry->phase == LOADING) {
        atomic_store(&entry->job->cancelled, true);
        return false;
    }
    if (entry->phase == LOADED) {
        if (streamer->changes_left == 0) {
            return false;
        }
        streamer->changes_left--;
        pcz_content *old = NULL;
        const pcz_status status = pcz_zone_unload(streamer->world, entry->zone, &old);
        if (status != PCZ_OK && status != PCZ_ERROR_HANDLE) {
            return false;
        }
        worker_discard(&streamer->worker, &streamer->allocator, old);
        tell(streamer, PCZ_STREAM_UNLOADED, entry->zone, entry->id);
    }
    enter_phase(streamer, entry, UNLOADED);
    return true;
}

static void let_go_of_far_zones(pcz_streamer *streamer, bool loaded) {
    for (uint32_t i = streamer->held.count; i-- > 0;) {
        streamed_zone *entry = &streamer->zones.items[streamer->held.items[i]];
        if (entry->measured_in != streamer->round && (entry->phase == LOADED) == loaded) {
            let_go(streamer, entry);
        }
    }
}

/* A zone that is wanted too gives up its room only to one that is clearly nearer, or two at about
 * one distance would take turns. */
static bool evict_for(pcz_streamer *streamer, const streamed_zone *newcomer) {
    const pcz_streamer_desc *desc = &streamer->desc;
    double farthest = lesser(desc->load_distance,
                             newcomer->distance * desc->unload_distance / desc->load_distance);
    streamed_zone *victim = NULL;
    for (uint32_t i = 0; i < streamer->held.count; i++) {
        streamed_zone *entry = &streamer->zones.items[streamer->held.items[i]];
        if (takes_room(entry->phase) && distance_of(streamer, entry) > farthest) {
            victim = entry;
            farthest = distance_of(streamer, entry);
        }
    }
    return victim && let_go(streamer, victim);
}

/* Returns whether the zones after it may have their turn. */
static bool start_job(pcz_streamer *streamer, streamed_zone *entry) {
    if (entry->size > streamer->desc.budget) {
        fail(streamer, entry, PCZ_ERROR_LIMIT, "the zone is larger than the whole budget");
        return false;
    }
    while (!fits(streamer, entry)) {
        if (!evict_for(streamer, entry)) {
            return false;
        }
    }
    entry->job =
        worker_queue(&streamer->worker, (pcz_stream_job){streamer->world, entry->zone, entry->id});
    enter_phase(streamer, entry, LOADING);
    return true;
}

static bool is_missing(const pcz_streamer *streamer, uint32_t slot) {
    const streamed_zone *entry = &streamer->zones.items[slot];
    return entry->phase == UNLOADED && entry->distance <= streamer->desc.load_distance;
}

static void start_jobs(pcz_streamer *streamer) {
    const id_array *in_range = &streamer->in_range;
    for (uint32_t i = 0; i < in_range->count; i++) {
        if (is_missing(streamer, in_range->items[i])) {
            const heap_entry next = {streamer->zones.items[in_range->items[i]].distance,
                                     in_range->items[i]};
            heap_push(&streamer->allocator, &streamer->wanted, next);
        }
    }
    for (bool more = true;
         more && streamer->wanted.count > 0 && worker_job_count(&streamer->worker) < MOST_JOBS;) {
        more = start_job(streamer, &streamer->zones.items[heap_pop(&streamer->wanted).item]);
    }
    streamer->wanted.count = streamer->report.missing = 0;
    for (uint32_t i = 0; i < in_range->count; i++) {
        streamer->report.missing += is_missing(streamer, in_range->items[i]);
    }
}

pcz_status pcz_streamer_update(pcz_streamer *streamer, const pcz_stream_focus *focus,
                               const pcz_stream_report **out) {
    if (!streamer || !focus || (focus->spot_count && !focus->spots)) {
        return FAIL(streamer ? &streamer->error : NULL, PCZ_ERROR_ARGUMENT,
                    "the focus or its spots are null");
    }
    CHECK_RESERVED(focus, &streamer->error);
    streamer->events.count = streamer->message_count = 0;
    const pcz_status status = survey(streamer, focus);
    if (status != PCZ_OK) {
        return FAIL(&streamer->error, status, "%s", pcz_graph_error(streamer->ranges.graph));
    }
    streamer->changes_left = streamer->desc.changes_per_update;
    /* Loading comes before unloading, or after a jump the player would wait for every old room. */
    let_go_of_far_zones(streamer, false);
    finish_jobs(streamer);
    start_jobs(streamer);
    let_go_of_far_zones(streamer, true);
    streamer->report.events = streamer->events.items;
    streamer->report.event_count = streamer->events.count;
    streamer->report.loading = worker_job_count(&streamer->worker);
    if (out) {
        *out = &streamer->report;
    }
    return PCZ_OK;
}
