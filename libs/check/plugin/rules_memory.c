/* Rules for whose memory a plugin touches, and when. */
#include "check/plugin/rule.h"
#include "check/plugin/workout.h"

enum { MOST_REFUSALS = 200 };

static void try_borrowing(trial *t) {
    workout_run(t, (workout){.settings.wipes_arguments = true});
}

static void try_write_protected(trial *t) {
    workout_run(t, (workout){.write_protected = true});
}

/* Refuses each request in turn; if there are very many, the first ones and a spread of the rest. */
static void try_refusing_memory(trial *t) {
    const uint32_t requests = workout_run(t, (workout){.brief = true}).requests;
    uint32_t refusals = 0;
    for (uint32_t refused = 1; refused <= requests; refusals++) {
        workout_run(t, (workout){.brief = true, .settings.refused_request = refused});
        refused += refused < MOST_REFUSALS ? 1 : 1 + requests / MOST_REFUSALS;
    }
    trial_remark(t, "'%s' was refused %u of its %u", t->type->table.name, refusals, requests);
}

const rule memory_rules[] = {
    {
        .name = "allocator-use",
        .demand = "it allocates and releases with valid, matching sizes and alignments",
        .remedy = "Ask for at least one byte, aligned to a power of two up to 64, and release "
                  "each block once with those same numbers",
        .try_type = workout_run_usual,
        .faults = FAULT_BAD_REQUEST,
    },
    {
        .name = "within-blocks",
        .demand = "it writes only to blocks that it holds",
        .remedy = "Grow arrays to slot_limit before using a slot, and drop pointers into a block "
                  "that you release",
        .try_type = workout_run_usual,
        .faults = FAULT_BLOCK_OVERRUN,
    },
    {
        .name = "no-leaks",
        .demand = "`destroy` releases everything",
        .remedy = "Release the old block when an array grows, and the index itself last",
        .try_type = workout_run_usual,
        .faults = FAULT_LEAK,
    },
    {
        .name = "out-of-memory",
        .demand = "any allocation may fail",
        .remedy = "Test each block for null and return PCZ_ERROR_MEMORY. A failed `create` "
                  "releases what it has; a failed `apply` leaves what `destroy` can release",
        .try_type = try_refusing_memory,
        .faults = FAULT_WRONG_ANSWER | FAULT_LEAK | FAULT_BAD_REQUEST | FAULT_BLOCK_OVERRUN,
    },
    {
        .name = "borrowed-arguments",
        .demand = "it keeps no pointer into a batch of changes",
        .remedy = "Copy the items during `apply`; the host reuses those arrays",
        .try_type = try_borrowing,
        .faults = FAULT_WRONG_ANSWER,
    },
    {
        .name = "queries-allocate-nothing",
        .demand = "`cull` and `cast` do not allocate",
        .remedy = "Build in `apply`, and keep a query's scratch on the stack",
        .try_type = workout_run_usual,
        .faults = FAULT_QUERY_ALLOCATES,
    },
    {
        .name = "queries-write-nothing",
        .demand = "`cull` and `cast` do not write to the index",
        .remedy =
            "Many threads query one index at once, so keep no marks, caches or counters in it",
        .try_type = try_write_protected,
    },
    {0},
};
