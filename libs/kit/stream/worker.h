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

typedef struct job {
    pcz_stream_job request; /* first, so that a load's calls can find the rest */
    atomic_bool cancelled;
    pcz_status status;
    pcz_content *content; /* null if it failed or was cancelled */
    pcz_error error;
} job;

typedef struct worker {
    const pcz_streamer_desc *desc;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t has_work, is_idle;

    /* A ring, in which the jobs are taken back, then finished, then queued, in that order. */
    job jobs[MOST_JOBS];
    uint64_t taken, queued;
    atomic_uint_fast64_t finished;

    ARRAY(pcz_content *) trash; /* emptied before each load, so that the budget holds */
    bool busy, stopping;
} worker;

bool worker_start(worker *crew, const pcz_streamer_desc *desc);

/* Cancels all jobs, ends the thread and destroys all content that is left. */
void worker_stop(worker *crew, const pcz_allocator *allocator);

void worker_wait(worker *crew);

static inline uint32_t worker_job_count(const worker *crew) {
    return (uint32_t)(crew->queued - crew->taken);
}

/* There must be fewer than MOST_JOBS. */
job *worker_queue(worker *crew, pcz_stream_job request);

/* The oldest job if it is finished, else null. It is the caller's until the next worker_queue. */
job *worker_take(worker *crew);

/* If there is no memory to hand it over, it is destroyed here. Null is ignored. */
void worker_discard(worker *crew, const pcz_allocator *allocator, pcz_content *content);

#endif
