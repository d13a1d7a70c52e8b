/* Sharing a step of an update among the caller's threads. */
#ifndef PCZ_WORLD_JOBS_H
#define PCZ_WORLD_JOBS_H

#include "world/world.h"

/* Deals with the entries of some list from `first` up to `end`. It writes only to what those
 * entries name and to its worker, so the outcome does not depend on how the list is cut. */
typedef void (*share_fn)(pcz_world *world, update_worker *worker, uint32_t first, uint32_t end);

void jobs_run(pcz_world *world, share_fn share, uint32_t count, uint64_t task_count);

/* Covers a list of `count` entries, which is worth cutting into `task_count` parts. */
static inline void jobs_share(pcz_world *world, share_fn share, uint32_t count,
                              uint64_t task_count) {
    if (task_count > 1 && world->jobs.run) {
        jobs_run(world, share, count, task_count);
    } else {
        share(world, world->workers.items, 0, count);
    }
}

#endif
