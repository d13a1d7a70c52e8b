#include "cli/bench/throughput.h"

#include "base/message.h"
#include "cli/bench/measure.h"

#include <pthread.h>

enum { TRIALS = 5, TRIAL_US = 100000 };

typedef struct viewer_thread {
    const stage *scene;
    double deadline;
    pthread_t thread;
    double views;
    uint32_t budget;
    pcz_status status;
} viewer_thread;

static pcz_status cull_all_cameras(const viewer_thread *work, pcz_view *view) {
    for (uint32_t camera = 0; camera < work->scene->load->cameras.count; camera++) {
        const pcz_view_desc desc = stage_view(work->scene, camera, work->budget);
        const pcz_visible *visible = NULL;
        TRY(pcz_view_cull(view, work->scene->world, &desc, &visible));
    }
    return PCZ_OK;
}

static void *cull_until_deadline(void *user) {
    viewer_thread *work = user;
    pcz_view *view = NULL;
    work->status = pcz_view_create(NULL, &view);
    while (work->status == PCZ_OK && (work->views == 0 || measure_wall_us() < work->deadline)) {
        work->status = cull_all_cameras(work, view);
        work->views += work->scene->load->cameras.count;
    }
    pcz_view_destroy(view);
    return NULL;
}

static pcz_status run_trial(const stage *scene, uint32_t budget, uint32_t threads, double *rate) {
    viewer_thread workers[THROUGHPUT_MAX_THREADS];
    const double start = measure_wall_us();
    uint32_t started = 0;
    for (; started < threads; started++) {
        viewer_thread *work = &workers[started];
        *work = (viewer_thread){.scene = scene, .budget = budget, .deadline = start + TRIAL_US};
        if (pthread_create(&work->thread, NULL, cull_until_deadline, work) != 0) {
            break;
        }
    }
    pcz_status status = started == threads ? PCZ_OK : PCZ_ERROR_LIMIT;
    double views = 0;
    for (uint32_t i = 0; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
        views += workers[i].views;
        status = status == PCZ_OK ? workers[i].status : status;
    }
    *rate = views * 1e6 / (measure_wall_us() - start);
    return status == PCZ_OK ? PCZ_OK
                            : FAIL(scene->error, status, "cannot run views on %u threads: %s",
                                   threads, pcz_status_text(status));
}

pcz_status throughput_measure(const stage *scene, uint32_t budget, uint32_t threads,
                              throughput *out) {
    double alone[TRIALS];
    double together[TRIALS];
    for (int i = 0; i < TRIALS; i++) {
        TRY(run_trial(scene, budget, 1, &alone[i]));
        TRY(run_trial(scene, budget, threads, &together[i]));
    }
    *out = (throughput){measure_median(alone, TRIALS), measure_median(together, TRIALS)};
    return PCZ_OK;
}
