#include "check/plugin/question.h"

#include <math.h>
#include <stdlib.h>

#define UNWRITTEN 0xFEFEFEFEu

enum { WATCHED_SLOTS = 32, MAX_CAPACITY = 256 };

typedef struct listener {
    pcz_sink sink; /* first */
    later_fields later;
    const strict_host *host;
    const question *question;
    answer answer;
    uint32_t flushes;
    bool stopped;
    bool heard[HOST_MAX_SLOTS];
    uint32_t slots[MAX_CAPACITY + HOST_MAX_SLOTS]; /* so large that an overrun harms nothing */
} listener;

static pcz_status run_cull(const strict_host *host, const question *q, pcz_sink *sink) {
    return host->trial->type->table.cull(host->index, &q->region, sink);
}

static pcz_status run_cast(const strict_host *host, const question *q, pcz_sink *sink) {
    return host->trial->type->table.cast(host->index, &q->ray, sink);
}

const query_call cull_call = {"cull", false, run_cull, NULL};
const query_call cast_call = {"cast", true, run_cast, NULL};

void question_pick(strict_host *host, const query_call *call, question *out) {
    /* A free slot still has its last box, where a stale item would be. */
    const pcz_index_box *target =
        &host->items[random_below(&host->cases, host->slot_limit + 1) % HOST_MAX_SLOTS].box;
    const uint32_t capacities[] = {PCZ_SINK_MIN_CAPACITY, PCZ_SINK_MIN_CAPACITY + 3, MAX_CAPACITY};
    *out = (question){.call = call, .capacity = capacities[random_below(&host->cases, 3)]};
    out->region = random_region(&host->cases, target, out->planes);
    out->region.struct_size = strict_host_struct_size(host, sizeof out->region);
    out->ray = random_ray(&host->cases, target, &out->max_distance);
    out->ray.struct_size = strict_host_struct_size(host, sizeof out->ray);
}

static double distance_to(const float point[3], const pcz_index_box *box) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double at = point[axis];
        const double gap = fmax(fmax(box->min[axis] - at, at - box->max[axis]), 0);
        sum += gap * gap;
    }
    return sqrt(sum);
}

static bool must_be_reported(const listener *l, const pcz_item *item) {
    const question *q = l->question;
    if (q->call->is_ray) {
        return pcz_ray_meets(&q->ray, l->sink.max_distance, &item->box, item->mask);
    }
    return pcz_region_meets(&q->region, &item->box, item->mask) &&
           (!q->call->needs || q->call->needs(q, &item->box));
}

/* As a host that wants the nearest hit does, it shortens an eager ray to each one found. */
static void shorten_ray(listener *l, const pcz_item *item) {
    const question *q = l->question;
    if (q->call->is_ray && q->ray.eager && must_be_reported(l, item)) {
        const float distance = (float)(1.001 * distance_to(q->ray.origin, &item->box));
        l->sink.max_distance = fminf(l->sink.max_distance, distance);
    }
}

static void hear(listener *l, uint32_t slot) {
    trial *t = l->host->trial;
    const question *q = l->question;
    if (slot >= l->host->slot_limit || !l->host->items[slot].mask) {
        TRIAL_FAULT(t, FAULT_NOT_HELD, "`%s` reported slot %u, which %s", q->call->name, slot,
                    slot < l->host->slot_limit ? "was removed" : "was never added");
        return;
    }
    if (l->heard[slot]) {
        TRIAL_FAULT(t, FAULT_TWICE, "`%s` reported slot %u twice", q->call->name, slot);
    }
    const pcz_item *item = &l->host->items[slot];
    if (!q->call->is_ray && (t->type->table.flags & PCZ_TYPE_EXACT) &&
        !pcz_region_meets(&q->region, &item->box, item->mask)) {
        TRIAL_FAULT(t, FAULT_INEXACT, "`%s` reported slot %u, which pcz_region_meets rejects",
                    q->call->name, slot);
    }
    l->heard[slot] = true;
    l->answer.count++;
    l->answer.order_hash = mix_bits(l->answer.order_hash + slot + 1);
    l->answer.set_hash += mix_bits(slot + 1);
}

static void check_bounds(const listener *l) {
    const question *q = l->question;
    bool overran = l->sink.count > q->capacity || l->sink.slots != l->slots;
    for (uint32_t i = 0; i < WATCHED_SLOTS; i++) {
        overran |= l->slots[q->capacity + i] != UNWRITTEN;
    }
    if (overran) {
        TRIAL_FAULT(l->host->trial, FAULT_SINK_OVERRUN,
                    "`%s` wrote outside a sink of %u slots, with its count at %u", q->call->name,
                    q->capacity, l->sink.count);
    }
}

static void take_slots(listener *l, bool may_shorten) {
    check_bounds(l);
    for (uint32_t i = 0; i < l->sink.count && i < sizeof l->slots / sizeof *l->slots; i++) {
        hear(l, l->slots[i]);
        if (may_shorten && l->slots[i] < l->host->slot_limit) {
            shorten_ray(l, &l->host->items[l->slots[i]]);
        }
    }
    l->sink.count = 0;
}

static bool flush(pcz_sink *sink) {
    listener *l = (listener *)sink;
    const question *q = l->question;
    if (l->stopped) {
        TRIAL_FAULT(l->host->trial, FAULT_IGNORED_STOP,
                    "`%s` flushed again after a flush said stop", q->call->name);
    }
    take_slots(l, true);
    if (q->during_flush) {
        q->during_flush(q->context);
    }
    l->stopped |= ++l->flushes == q->stop_at_flush;
    return !l->stopped;
}

static void find_missed(listener *l) {
    for (uint32_t slot = 0; slot < l->host->slot_limit; slot++) {
        const pcz_item *item = &l->host->items[slot];
        const bool wanted = item->mask && must_be_reported(l, item);
        l->answer.wanted += wanted;
        if (wanted && !l->heard[slot]) {
            const float *min = item->box.min;
            const float *max = item->box.max;
            TRIAL_FAULT(l->host->trial, FAULT_MISSED,
                        "`%s` left out slot %u, from (%g, %g, %g) to (%g, %g, %g) with mask 0x%X, "
                        "which %s accepts",
                        l->question->call->name, slot, min[0], min[1], min[2], max[0], max[1],
                        max[2], item->mask,
                        l->question->call->is_ray ? "pcz_ray_meets" : "pcz_region_meets");
        }
    }
}

/* Against half the margin, which leaves the plugin room for rounding. */
static void check_deep_count(const listener *l) {
    pcz_region core = l->question->region;
    core.radius -= core.radius > 0 ? core.margin / 2 : 0;
    for (int axis = 0; axis < 3; axis++) {
        core.bounds.min[axis] += core.margin / 2;
        core.bounds.max[axis] -= core.margin / 2;
    }
    uint32_t deep = 0;
    for (uint32_t slot = 0; l->sink.deep_count > 0 && slot < l->host->slot_limit; slot++) {
        const pcz_item *item = &l->host->items[slot];
        deep += l->heard[slot] && pcz_region_meets(&core, &item->box, item->mask);
    }
    if (l->sink.deep_count > deep) {
        TRIAL_FAULT(l->host->trial, FAULT_TOO_DEEP,
                    "`%s` counted %u items as deep in the region, where %u are",
                    l->question->call->name, l->sink.deep_count, deep);
    }
}

static void judge(listener *l, pcz_status status) {
    trial *t = l->host->trial;
    const char *call = l->question->call->name;
    if (l->stopped && (status != PCZ_OK || l->sink.count)) {
        TRIAL_FAULT(t, FAULT_IGNORED_STOP, "`%s` %s after a flush said stop", call,
                    status == PCZ_OK ? "reported more" : "returned a failure");
    } else if (status != PCZ_OK) {
        TRIAL_FAULT(t, FAULT_STATUS, "`%s` failed with status %d", call, status);
    } else if (!l->stopped) {
        take_slots(l, false);
        find_missed(l);
        check_deep_count(l);
    }
}

answer question_ask(strict_host *host, const question *q) {
    listener *l = trial_allocate(host->trial, sizeof *l);
    l->host = host;
    l->question = q;
    l->sink = (pcz_sink){.struct_size = strict_host_struct_size(host, sizeof l->sink),
                         .capacity = q->capacity,
                         .max_distance = q->max_distance,
                         .slots = l->slots,
                         .flush = flush};
    for (uint32_t i = 0; i < q->capacity + WATCHED_SLOTS; i++) {
        l->slots[i] = UNWRITTEN;
    }
    trial_enter(host->trial, q->call->name);
    host->queries_running++;
    const pcz_status status = q->call->run(host, q, &l->sink);
    host->queries_running--;
    judge(l, status);
    const answer result = l->answer;
    free(l);
    return result;
}
