/* Replays a workload file through pcz, and prints its phases. */
#ifndef PCZ_BENCH_DRIVER_H
#define PCZ_BENCH_DRIVER_H

#include <pcz/base.h>

typedef struct driver_settings {
    const char *workload_path;
    const char *dump_path; /* may be null */
    const char *zone_type; /* null means the workload's own */
    bool exact, turn, volumes;
    bool searches;
    uint32_t lights, moving_lights;
    uint32_t threads; /* above zero adds views and updates on so many threads */
} driver_settings;

pcz_status driver_run(pcz_registry *registry, const driver_settings *settings, pcz_error *error);

#endif
