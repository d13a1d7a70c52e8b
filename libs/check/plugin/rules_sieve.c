/* Rules for <pcz/ext/sieve.h>. A type need reject nothing, so how much it does is not judged. */
#include "check/plugin/rule.h"
#include "check/plugin/workout.h"

#include <pcz/ext/sieve.h>

#include <math.h>

typedef struct side_sieve {
    pcz_sieve sieve; /* first */
    later_fields later;
    const strict_host *host;
    const question *question;
} side_sieve;

/* Whether it reaches one side of a plane through the question's point, as all round it then do. */
static bool is_wanted(const question *q, const pcz_index_box *box) {
    const int axis = (int)(q->region.plane_count + q->capacity) % 3;
    return q->ray.direction[axis] < 0 ? box->min[axis] <= q->ray.origin[axis]
                                      : box->max[axis] >= q->ray.origin[axis];
}

static uint32_t keep(const pcz_sieve *sieve, const float (*rows)[PCZ_SIEVE_LANES], uint32_t lanes) {
    const side_sieve *own = (const side_sieve *)sieve;
    uint32_t kept = 0;
    bool sound = lanes >> PCZ_SIEVE_LANES == 0;
    for (uint32_t lane = 0; lane < PCZ_SIEVE_LANES; lane++) {
        pcz_index_box box;
        for (int axis = 0; axis < 3; axis++) {
            box.min[axis] = rows[axis][lane];
            box.max[axis] = rows[3 + axis][lane];
            sound = sound && isfinite(box.min[axis]) && isfinite(box.max[axis]);
        }
        kept |= (uint32_t)is_wanted(own->question, &box) << lane;
    }
    if (!sound) {
        trial_fail(own->host->trial,
                   "`keep` was given more than eight lanes, or a number that is not finite");
    }
    return kept & lanes;
}

static pcz_status run_sieved(const strict_host *host, const question *q, pcz_sink *sink) {
    const pcz_ext_sieve *calls = subject_extension(host->trial->type, PCZ_EXT_SIEVE);
    const side_sieve own = {
        {strict_host_struct_size(host, sizeof own.sieve), keep}, .host = host, .question = q};
    return calls->cull(host->index, &q->region, &own.sieve, sink);
}

static const query_call sieved_call = {"pcz_ext_sieve.cull", false, run_sieved, is_wanted};

static void try_sieve(trial *t) {
    if (!trial_extension(t, PCZ_EXT_SIEVE, sizeof(pcz_ext_sieve), 1)) {
        return;
    }
    workout_run(t, (workout){.only_call = &sieved_call, .write_protected = true});
    workout_run(t, (workout){.only_call = &sieved_call, .settings.extreme = true});
    workout_run(t, (workout){.only_call = &sieved_call, .stops_early = true});
}

const rule sieve_rules[] = {
    {
        .name = "sieve-extension",
        .demand = "its `cull` leaves out only what is within a box that the sieve rejected",
        .remedy = "Show the sieve boxes that enclose all that is below them, and go on in each "
                  "lane that it returns",
        .try_type = try_sieve,
        .faults = FAULT_WRONG_ANSWER | FAULT_INEXACT | FAULT_SINK_OVERRUN | FAULT_IGNORED_STOP |
                  FAULT_QUERY_ALLOCATES,
    },
    {0},
};
