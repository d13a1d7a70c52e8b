#include "kit/stream/worker.h"

#include "base/message.h"

bool pcz_stream_job_is_cancelled(const pcz_stream_job *request) {
    return request && atomic_load(&((load_job *)request)->cancelled);
}

static void run_job(const pcz_streamer_desc *desc, load_job *work) {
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

static bool has_job(loader_thread *loader) {
    return atomic_load(&loader->finished) != loader->queued;
}

/* Called with the lock held, which it gives up meanwhile. */
static void do_one_thing(loader_thread *loader) {
    pcz_content *unwanted = loader->trash.count ? loader->trash.items[--loader->trash.count] : NULL;
    loader->busy = true;
    pthread_mutex_unlock(&loader->lock);
    if (unwanted) {
        pcz_content_destroy(unwanted);
    } else {
        run_job(loader->desc, &loader->jobs[atomic_load(&loader->finished) % MOST_JOBS]);
        atomic_fetch_add(&loader->finished, 1);
    }
    pthread_mutex_lock(&loader->lock);
    loader->busy = false;
}

static void *work(void *user) {
    loader_thread *loader = user;
    pthread_mutex_lock(&loader->lock);
    while (loader->trash.count > 0 || has_job(loader) || !loader->stopping) {
        if (loader->trash.count > 0 || has_job(loader)) {
            do_one_thing(loader);
        } else {
            pthread_cond_broadcast(&loader->is_idle);
            pthread_cond_wait(&loader->has_work, &loader->lock);
        }
    }
    pthread_mutex_unlock(&loader->lock);
    return NULL;
}

bool worker_start(loader_thread *loader, const pcz_streamer_desc *desc) {
    *loader = (loader_thread){.desc = desc,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .has_work = PTHREAD_COND_INITIALIZER,
                              .is_idle = PTHREAD_COND_INITIALIZER};
    return pthread_create(&loader->thread, NULL, work, loader) == 0;
}

void worker_stop(loader_thread *loader, const pcz_allocator *allocator) {
    for (int i = 0; i < MOST_JOBS; i++) {
        atomic_store(&loader->jobs[i].cancelled, true);
    }
    pthread_mutex_lock(&loader->lock);
    loader->stopping = true;
    pthread_mutex_unlock(&loader->lock);
    pthread_cond_signal(&loader->has_work);
    pthread_join(loader->thread, NULL);
    for (const load_job *left; (left = worker_take(loader)) != NULL;) {
        pcz_content_destroy(left->content);
    }
    array_release(allocator, &loader->trash);
    pthread_cond_destroy(&loader->has_work);
    pthread_cond_destroy(&loader->is_idle);
    pthread_mutex_destroy(&loader->lock);
}

void worker_wait(loader_thread *loader) {
    pthread_mutex_lock(&loader->lock);
    while (loader->busy || loader->trash.count > 0 || has_job(loader)) {
        pthread_cond_wait(&loader->is_idle, &loader->lock);
    }
    pthread_mutex_unlock(&loader->lock);
}

load_job *worker_queue(loader_thread *loader, pcz_stream_job request) {
    load_job *work = &loader->jobs[loader->queued % MOST_JOBS];
    work->request = request;
    atomic_store(&work->cancelled, false);
    pthread_mutex_lock(&loader->lock);
    loader->queued++;
    pthread_mutex_unlock(&loader->lock);
    pthread_cond_signal(&loader->has_work);
    return work;
}

load_job *worker_take(loader_thread *loader) {
    return loader->taken == atomic_load(&loader->finished)
               ? NULL
               : &loader->jobs[loader->taken++ % MOST_JOBS];
}

void worker_discard(loader_thread *loader, const pcz_allocator *allocator, pcz_content *content) {
    if (!content) {
        return;
    }
    pthread_mutex_lock(&loader->lock);
    const bool handed = array_push(allocator, &loader->trash, content);
    pthread_mutex_unlock(&loader->lock);
    if (handed) {
        pthread_cond_signal(&loader->has_work);
    } else {
        pcz_content_destroy(content);
    }
}
