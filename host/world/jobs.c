#include "world/jobs.h"

#include "world/handle.h"

enum { DEFAULT_WIDTH = 8 };

typedef struct shared_step {
    pcz_world *world;
    share_fn share;
    uint64_t count, task_count;
} shared_step;

static void run_task(void *work, uint32_t index) {
    const shared_step *step = work;
    step->share(step->world, &step->world->workers.items[index],
                (uint32_t)(step->count * index / step->task_count),
                (uint32_t)(step->count * (index + 1) / step->task_count));
}

void jobs_run(pcz_world *world, share_fn share, uint32_t count, uint64_t task_count) {
    const uint32_t most = world->jobs.width < count ? world->jobs.width : count;
    shared_step step = {world, share, count, task_count < most ? task_count : most};
    if (step.task_count > 1) {
        world->jobs.run(world->jobs.user, run_task, &step, (uint32_t)step.task_count);
    } else {
        share(world, world->workers.items, 0, count);
    }
}

pcz_status pcz_world_set_jobs(pcz_world *world, const pcz_jobs *jobs) {
    if (!world || (jobs && !jobs->run)) {
        return FAIL(error_of(world), PCZ_ERROR_ARGUMENT, "the job system has no `run`");
    }
    if (!jobs) {
        world->jobs = (pcz_jobs){0};
        return PCZ_OK;
    }
    CHECK_RESERVED(jobs, &world->error);
    const uint32_t width = jobs->width ? jobs->width : DEFAULT_WIDTH;
    if (width > PCZ_MAX_JOB_WIDTH) {
        return FAIL(&world->error, PCZ_ERROR_LIMIT, "the job system is %u wide; the limit is %u",
                    width, PCZ_MAX_JOB_WIDTH);
    }
    if (!array_fit_zeroed(&world->allocator, &world->workers, width)) {
        return FAIL_MEMORY(&world->error);
    }
    world->jobs = *jobs;
    world->jobs.width = width;
    return PCZ_OK;
}
