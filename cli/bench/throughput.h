/* How many views a second one world answers on several threads, by the wall clock. */
#ifndef PCZ_BENCH_THROUGHPUT_H
#define PCZ_BENCH_THROUGHPUT_H

#include "cli/bench/stage.h"

#define THROUGHPUT_MAX_THREADS 64u

typedef struct throughput {
    double alone, together; /* views a second */
} throughput;

/* Tries one thread and `threads` in turn, and gives the medians. Needs a camera. */
pcz_status throughput_measure(const stage *scene, uint32_t budget, uint32_t threads,
                              throughput *out);

#endif
