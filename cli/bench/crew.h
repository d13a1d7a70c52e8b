/* A workload's updates on a small job system, against the same on one thread. */
#ifndef PCZ_BENCH_CREW_H
#define PCZ_BENCH_CREW_H

#include "cli/bench/stage.h"

typedef struct crew_times {
    double alone, together; /* of the median frame, in microseconds by the wall clock */
} crew_times;

/* Plays on past the workload's last frame. `threads` counts the caller's. */
pcz_status crew_measure(stage *scene, uint32_t threads, crew_times *out);

#endif
