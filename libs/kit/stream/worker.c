#include "kit/stream/worker.h"

#include "base/message.h"

bool pcz_stream_job_is_cancelled(const pcz_stream_job *request) {
    return request && atomic_load(&((job *)request)->cancelled);
}

static void run_job(const pcz_streamer_desc *desc, job *work) {
    work->content = NULL;
    work->status = PCZ_OK;
    work->error.message[0] = 0;
    if (!atomic_load(&work->cancelled)) {
        work->status = desc->load(desc->user, &work->request, &work->content, &work->error);
    }
    if (work->status == PCZ_OK && !work->content) {
        work->status = FAIL(&work->error, PCZ_ERROR_ARGUMENT, "the load gave no content");
    }
    if (work->status != PCZ_OK || atomic_load(&work->cancelled)) {
        pcz_content_destroy(work->content);
        work->content = NULL;
    }
}

static bool has_job(worker *crew) {
    return atomic_load(&crew->finished) != crew->queued;
}

/* Called with the lock held, which it gives up meanwhile. */
static void do_one_thing(worker *crew) {
    pcz_content *unwanted = crew->trash.count ? crew->trash.items[--crew->trash.count] : NULL;
    crew->busy = true;
    pthread_mutex_unlock(&crew->lock);
    if (unwanted) {
        pcz_content_destroy(unwanted);
    } else {
        run_job(crew->desc, &crew->jobs[atomic_load(&crew->finished) % MOST_JOBS]);
        atomic_fetch_add(&crew->finished, 1);
    }
    pthread_mutex_lock(&crew->lock);
    crew->busy = false;
}

static void *work(void *user) {
    worker *crew = user;
    pthread_mutex_lock(&crew->lock);
    while (crew->trash.count > 0 || has_job(crew) || !crew->stopping) {
        if (crew->trash.count > 0 || has_job(crew)) {
            do_one_thing(crew);
        } else {
            pthread_cond_broadcast(&crew->is_idle);
            pthread_cond_wait(&crew->has_work, &crew->lock);
        }
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

bool worker_start(worker *crew, const pcz_streamer_desc *desc) {
    *crew = (worker){.desc = desc,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .has_work = PTHREAD_COND_INITIALIZER,
                     .is_idle = PTHREAD_COND_INITIALIZER};
    return pthread_create(&crew->thread, NULL, work, crew) == 0;
}

void worker_stop(worker *crew, const pcz_allocator *allocator) {
    for (int i = 0; i < MOST_JOBS; i++) {
        atomic_store(&crew->jobs[i].cancelled, true);
    }
    pthread_mutex_lock(&crew->lock);
    crew->stopping = true;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_signal(&crew->has_work);
    pthread_join(crew->thread, NULL);
    for (const job *left; (left = worker_take(crew)) != NULL;) {
        pcz_content_destroy(left->content);
    }
    array_release(allocator, &crew->trash);
    pthread_cond_destroy(&crew->has_work);
    pthread_cond_destroy(&crew->is_idle);
    pthread_mutex_destroy(&crew->lock);
}

void worker_wait(worker *crew) {
    pthread_mutex_lock(&crew->lock);
    while (crew->busy || crew->trash.count > 0 || has_job(crew)) {
        pthread_cond_wait(&crew->is_idle, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
}

job *worker_queue(worker *crew, pcz_stream_job request) {
    job *work = &crew->jobs[crew->queued % MOST_JOBS];
    work->request = request;
    atomic_store(&work->cancelled, false);
    pthread_mutex_lock(&crew->lock);
    crew->queued++;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_signal(&crew->has_work);
    return work;
}

job *worker_take(worker *crew) {
    return crew->taken == atomic_load(&crew->finished) ? NULL
                                                       : &crew->jobs[crew->taken++ % MOST_JOBS];
}

void worker_discard(worker *crew, const pcz_allocator *allocator, pcz_content *content) {
    if (!content) {
        return;
    }
    pthread_mutex_lock(&crew->lock);
    const bool handed = array_push(allocator, &crew->trash, content);
    pthread_mutex_unlock(&crew->lock);
    if (handed) {
        pthread_cond_signal(&crew->has_work);
    } else {
        pcz_content_destroy(content);
    }
}
