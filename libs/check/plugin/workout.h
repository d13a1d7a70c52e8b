/* A seeded life of an index: batches of changes, each followed by questions. */
#ifndef PCZ_CHECK_PLUGIN_WORKOUT_H
#define PCZ_CHECK_PLUGIN_WORKOUT_H

#include "check/plugin/question.h"

/* All zero is the usual one. */
typedef struct workout {
    host_settings settings;
    bool only_adds;
    bool brief;
    const query_call *only_call; /* else `cull`, and `cast` if there is one */
    bool stops_early;            /* flushes say stop */
    bool write_protected;        /* during queries */
} workout;

typedef struct workout_totals {
    uint64_t order_hash;
    uint64_t reported, wanted;
    uint32_t requests; /* for memory */
} workout_totals;

workout_totals workout_run(trial *t, workout w);

/* Applies the batch of that step, then asks. False at the end, or if `apply` failed. */
bool workout_step(strict_host *host, workout w, uint32_t step, workout_totals *totals);

/* For the rules whose trial is the usual workout. */
void workout_run_usual(trial *t);

#endif
