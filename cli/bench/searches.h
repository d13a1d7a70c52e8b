/* The phases that time the kit's searches, which no peer has. */
#ifndef PCZ_BENCH_SEARCHES_H
#define PCZ_BENCH_SEARCHES_H

#include "cli/bench/replay.h"
#include "cli/bench/stage.h"

/* Prints the phases "sound" and "set", from each camera's zone. */
pcz_status searches_run(const replay *run, const stage *scene);

#endif
