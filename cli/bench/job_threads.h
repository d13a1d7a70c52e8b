/* A workload's updates on a small job system, against the same on one thread. */
#ifndef PCZ_BENCH_JOB_THREADS_H
#define PCZ_BENCH_JOB_THREADS_H

#include "cli/bench/stage.h"

typedef struct job_threads_times {
    double alone, together; /* of the median frame, in microseconds by the wall clock */
} job_threads_times;

/* Plays on past the workload's last frame. `threads` counts the caller's. */
pcz_status job_threads_measure(stage *scene, uint32_t threads, job_threads_times *out);

#endif
