/* Rules for <pcz/ext/order.h>. A type's cells are its own affair, so their order is not judged. */
#include "check/plugin/rule.h"
#include "check/plugin/workout.h"

#include <pcz/ext/order.h>

enum { COMPARISONS = 100, CROWD = 2000 };

static pcz_status run_near_first(const strict_host *host, const question *q, pcz_sink *sink) {
    const pcz_ext_order *order = subject_extension(host->trial->type, PCZ_EXT_ORDER);
    return order->cull_near_first(host->index, &q->region, q->ray.origin, sink);
}

static const query_call near_first_call = {"cull_near_first", false, run_near_first, NULL};

static void compare_with_cull(trial *t) {
    strict_host *host = strict_host_open(t, (host_settings){0});
    strict_host_apply(host, (batch_plan){.added = CROWD});
    for (uint32_t i = 0; i < COMPARISONS; i++) {
        question q;
        question_pick(host, &cull_call, &q);
        const answer plain = question_ask(host, &q);
        q.call = &near_first_call;
        const answer ordered = question_ask(host, &q);
        if (ordered.set_hash != plain.set_hash) {
            trial_fail(t, "`cull_near_first` reported %u items, and `cull` another %u",
                       ordered.count, plain.count);
        }
    }
    strict_host_close(host);
}

static void try_order(trial *t) {
    if (!trial_extension(t, PCZ_EXT_ORDER, sizeof(pcz_ext_order), 1)) {
        return;
    }
    compare_with_cull(t);
    workout_run(t, (workout){.only_call = &near_first_call, .write_protected = true});
    workout_run(t, (workout){.only_call = &near_first_call, .settings.extreme = true});
    workout_run(t, (workout){.only_call = &near_first_call, .stops_early = true});
}

const rule order_rules[] = {
    {
        .name = "order-extension",
        .demand = "`cull_near_first` reports the same items as `cull`, under the same rules",
        .remedy = "Share one walk between the two, and change only which child comes first",
        .try_type = try_order,
        .faults = FAULT_WRONG_ANSWER | FAULT_INEXACT | FAULT_SINK_OVERRUN | FAULT_IGNORED_STOP |
                  FAULT_QUERY_ALLOCATES,
    },
    {0},
};
