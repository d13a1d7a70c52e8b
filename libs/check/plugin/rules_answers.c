/* Rules for what `cull` and `cast` report. */
#include "check/plugin/rule.h"
#include "check/plugin/workout.h"

#include <string.h>

enum { VARIANTS = 3 };

static workout_totals run_variants(trial *t, workout w) {
    workout_totals totals = {0};
    for (w.settings.variant = 0; w.settings.variant < VARIANTS; w.settings.variant++) {
        const workout_totals one = workout_run(t, w);
        totals.reported += one.reported;
        totals.wanted += one.wanted;
    }
    return totals;
}

static bool is_declared(const type_list *types, const char *name) {
    for (uint32_t i = 0; i < types->count; i++) {
        const pcz_zone_type *type = &types->items[i].table;
        for (uint32_t j = 0; j < type->option_count; j++) {
            if (strcmp(type->options[j].name, name) == 0) {
                return true;
            }
        }
    }
    return false;
}

static void try_options(trial *t) {
    for (uint32_t i = 0; i < t->desc->option_count; i++) {
        if (!is_declared(&t->subject.own, t->desc->options[i].name)) {
            trial_fail(t, "none of its zone types has the option '%s'", t->desc->options[i].name);
        }
    }
}

static void try_create(trial *t) {
    strict_host_close(strict_host_open(t, (host_settings){0}));
}

static void try_cull(trial *t) {
    const workout_totals totals =
        run_variants(t, (workout){.only_adds = true, .only_call = &cull_call});
    trial_remark(t, "'%s' reports %.0f for each 100 wanted", t->type->table.name,
                 100.0 * (double)totals.reported / (double)totals.wanted);
}

static void try_cast(trial *t) {
    if (t->type->table.cast) {
        run_variants(t, (workout){.only_adds = true, .only_call = &cast_call});
    } else {
        trial_remark(t, "'%s' has none", t->type->table.name);
    }
}

static void try_changes(trial *t) {
    run_variants(t, (workout){0});
}

static void try_extremes(trial *t) {
    run_variants(t, (workout){.settings.extreme = true});
}

static void try_exact(trial *t) {
    if (t->type->table.flags & PCZ_TYPE_EXACT) {
        try_changes(t);
        try_extremes(t);
    } else {
        trial_remark(t, "'%s' does not claim it", t->type->table.name);
    }
}

static void try_stopping(trial *t) {
    workout_run(t, (workout){.stops_early = true});
}

/* The second life has other addresses, and other bytes in its fresh memory. */
static void try_repeating(trial *t) {
    const uint64_t first = workout_run(t, (workout){0}).order_hash;
    strict_host *in_the_way = strict_host_open(t, (host_settings){0});
    if (workout_run(t, (workout){.settings.filler = 0xA7}).order_hash != first) {
        trial_fail(t, "two indexes with the same history gave different answers or orders");
    }
    strict_host_close(in_the_way);
}

const rule answer_rules[] = {
    {
        .name = "creates",
        .demand = "`create` makes an index",
        .remedy = "Set *out and return PCZ_OK. Declare the plugins whose types you look up as "
                  "needs, and give the checker any options that the type requires",
        .try_plugin = try_options,
        .try_type = try_create,
        .faults = FAULT_STATUS,
        .is_gate = true,
    },
    {
        .name = "returns",
        .demand = "no call crashes, hangs, exits or throws",
        .remedy = "Report failure by status and catch every exception. To find a crash, build "
                  "with -fsanitize=address, or follow the child process in a debugger",
        .try_type = workout_run_usual,
        .is_gate = true,
    },
    {
        .name = "succeeds",
        .demand = "`apply`, `cull` and `cast` succeed while memory lasts",
        .remedy = "Return PCZ_OK, also for an empty index or answer",
        .try_type = workout_run_usual,
        .faults = FAULT_STATUS,
        .is_gate = true,
    },
    {
        .name = "sink-capacity",
        .demand = "it writes only within the sink",
        .remedy = "Use pcz_sink_push, or pcz_sink_reserve before each run of slots",
        .try_type = workout_run_usual,
        .faults = FAULT_SINK_OVERRUN,
    },
    {
        .name = "sink-stop",
        .demand = "it stops when a flush says so",
        .remedy = "When pcz_sink_push or a flush gives false, return PCZ_OK at once",
        .try_type = try_stopping,
        .faults = FAULT_IGNORED_STOP,
    },
    {
        .name = "held-only",
        .demand = "it reports only slots that it holds",
        .remedy = "Report the item's slot, not its place, and forget all that `removed` lists",
        .try_type = try_changes,
        .faults = FAULT_NOT_HELD,
    },
    {
        .name = "once-each",
        .demand = "it reports no slot twice",
        .remedy = "Keep each item in one cell, or report it only from the first that it is in",
        .try_type = try_changes,
        .faults = FAULT_TWICE,
    },
    {
        .name = "cull-complete",
        .demand = "`cull` reports all that pcz_region_meets accepts",
        .remedy = "Touching counts, and items may reach beyond their cell. Prune with "
                  "pcz_region_meets on a box that encloses them, built with -ffp-contract=off",
        .try_type = try_cull,
        .faults = FAULT_MISSED,
    },
    {
        .name = "cast-complete",
        .demand = "`cast` reports all that pcz_ray_meets accepts",
        .remedy = "A direction may have zeros, and a ray may start inside a box or graze it. Prune "
                  "with pcz_ray_meets, or leave `cast` null",
        .try_type = try_cast,
        .faults = FAULT_MISSED,
    },
    {
        .name = "follows-changes",
        .demand = "nothing is lost as items move, change mask, go, and have their slots reused",
        .remedy = "Take both the box and the mask of a moved item, and file it again",
        .try_type = try_changes,
        .faults = FAULT_MISSED,
    },
    {
        .name = "extreme-boxes",
        .demand = "answers hold for flat, tiny, huge, far and coincident boxes",
        .remedy = "Coordinates reach PCZ_INDEX_HUGE: clamp before converting to an integer, limit "
                  "a tree's depth, and keep what fits nowhere in a plain list",
        .try_type = try_extremes,
        .faults = FAULT_WRONG_ANSWER,
    },
    {
        .name = "exact",
        .demand = "a type with PCZ_TYPE_EXACT reports nothing that pcz_region_meets rejects",
        .remedy = "Test each item with pcz_region_meets, or drop the flag",
        .try_type = try_exact,
        .faults = FAULT_INEXACT,
    },
    {
        .name = "deep-count",
        .demand = "it counts as deep only what reaches further into the region than its margin",
        .remedy = "Shrink the bounds and the radius by the margin first, or leave deep_count alone",
        .try_type = try_changes,
        .faults = FAULT_TOO_DEEP,
    },
    {
        .name = "repeatable",
        .demand = "the same history gives the same order",
        .remedy = "Let no order depend on addresses, clocks or uninitialised memory",
        .try_type = try_repeating,
    },
    {0},
};
