/* The streamer's thread. It builds content and destroys it, so that the main thread does neither.
 */
#ifndef PCZ_KIT_STREAM_WORKER_H
#define PCZ_KIT_STREAM_WORKER_H

#include "base/array.h"

#include <pcz/kit/stream.h>
#include <pthread.h>
#include <stdatomic.h>

/* Few, so that a zone that has become urgent does not wait long behind those that were. */
enum { MOST_JOBS = 4 };

typedef struct load_job {
    pcz_stream_job request; /* first, so that a load's calls can find the rest */
    atomic_bool cancelled;
    pcz_status status;
    pcz_content *content; /* null if it failed or was cancelled */
    pcz_error error;
} load_job;

typedef struct loader_thread {
    const pcz_streamer_desc *desc;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t has_work, is_idle;

    /* A ring, in which the jobs are taken back, then finished, then queued, in that order. */
    load_job jobs[MOST_JOBS];
    uint64_t taken, queued;
    atomic_uint_fast64_t finished;

    ARRAY(pcz_content *) trash; /* emptied before each load, so that the budget holds */
    bool busy, stopping;
} loader_thread;

bool worker_start(loader_thread *loader, const pcz_streamer_desc *desc);

/* Cancels all jobs, ends the thread and destroys all content that is left. */
void worker_stop(loader_thread *loader, const pcz_allocator *allocator);

void worker_wait(loader_thread *loader);

static inline uint32_t worker_job_count(const loader_thread *loader) {
    return (uint32_t)(loader->queued - loader->taken);
}

/* There must be fewer than MOST_JOBS. */
load_job *worker_queue(loader_thread *loader, pcz_stream_job request);

/* The oldest job if it is finished, else null. It is the caller's until the next worker_queue. */
load_job *worker_take(loader_thread *loader);

/* If there is no memory to hand it over, it is destroyed here. Null is ignored. */
void worker_discard(loader_thread *loader, const pcz_allocator *allocator, pcz_content *content);

#endif
