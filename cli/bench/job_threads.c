#include "cli/bench/job_threads.h"

#include "base/message.h"
#include "cli/bench/measure.h"
#include "cli/bench/throughput.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { TRIALS = 5, FRAMES = 21 };

/* Its threads spin, as an engine's do while a frame is under way. */
typedef struct job_threads {
    void (*task)(void *work, uint32_t index);
    void *work;
    atomic_uint untaken, unfinished;
    atomic_bool dismissed;
} job_threads;

static void help(job_threads *team) {
    unsigned left = team->untaken;
    if (left == 0) {
        sched_yield();
    } else if (atomic_compare_exchange_weak(&team->untaken, &left, left - 1)) {
        team->task(team->work, left - 1);
        team->unfinished--;
    }
}

static void *serve(void *user) {
    job_threads *team = user;
    while (!team->dismissed) {
        help(team);
    }
    return NULL;
}

static void run(void *user, void (*task)(void *work, uint32_t index), void *work, uint32_t count) {
    job_threads *team = user;
    team->task = task;
    team->work = work;
    team->unfinished = count;
    team->untaken = count;
    while (team->unfinished > 0) {
        help(team);
    }
}

typedef struct player {
    stage *scene;
    vec3s *positions;
    uint32_t frame;
} player;

static pcz_status play(player *game, double *median) {
    const workload *load = game->scene->load;
    double times[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        game->frame++;
        for (uint32_t k = 0; k < load->movers.count; k++) {
            game->positions[k] = workload_mover_at(load, &load->movers.items[k], game->frame);
        }
        const double start = measure_wall_us();
        TRY(stage_move(game->scene, game->positions));
        times[i] = measure_wall_us() - start;
    }
    *median = measure_median(times, FRAMES);
    return PCZ_OK;
}

static pcz_status play_together(player *game, uint32_t threads, double *median) {
    job_threads team = {0};
    pthread_t helpers[THROUGHPUT_MAX_THREADS];
    uint32_t started = 0;
    while (started + 1 < threads && pthread_create(&helpers[started], NULL, serve, &team) == 0) {
        started++;
    }
    const pcz_jobs jobs = {.run = run, .user = &team, .width = 2 * threads};
    const pcz_status status =
        started + 1 == threads && pcz_world_set_jobs(game->scene->world, &jobs) == PCZ_OK
            ? play(game, median)
            : FAIL(game->scene->error, PCZ_ERROR_LIMIT, "cannot update on %u threads", threads);
    (void)pcz_world_set_jobs(game->scene->world, NULL);
    team.dismissed = true;
    while (started > 0) {
        pthread_join(helpers[--started], NULL);
    }
    return status;
}

static pcz_status run_trials(player *game, uint32_t threads, job_threads_times *out) {
    double alone[TRIALS];
    double together[TRIALS];
    for (int i = 0; i < TRIALS; i++) {
        TRY(play(game, &alone[i]));
        TRY(play_together(game, threads, &together[i]));
    }
    *out = (job_threads_times){measure_median(alone, TRIALS), measure_median(together, TRIALS)};
    return PCZ_OK;
}

pcz_status job_threads_measure(stage *scene, uint32_t threads, job_threads_times *out) {
    player game = {scene, calloc(scene->load->movers.count, sizeof(vec3s)), scene->load->frames};
    const pcz_status status =
        game.positions ? run_trials(&game, threads, out) : FAIL_MEMORY(scene->error);
    free(game.positions);
    return status;
}
