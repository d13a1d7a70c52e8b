/* Asking an index a question, and holding its answer to a scan of every item. */
#ifndef PCZ_CHECK_PLUGIN_QUESTION_H
#define PCZ_CHECK_PLUGIN_QUESTION_H

#include "check/plugin/strict_host.h"

typedef struct question question;

/* A call that answers into a sink. An extension that has one defines its own. */
typedef struct query_call {
    const char *name;
    bool is_ray;
    pcz_status (*run)(const strict_host *host, const question *q, pcz_sink *sink);
    /* If given, an item that it turns down may be left out. */
    bool (*needs)(const question *q, const pcz_index_box *box);
} query_call;

extern const query_call cull_call, cast_call;

/* It points into itself, so do not copy it. */
struct question {
    const query_call *call;
    pcz_region region;
    later_fields after_region;
    pcz_index_ray ray;
    later_fields after_ray;
    float max_distance;
    float planes[PCZ_REGION_MAX_PLANES][4];
    uint32_t capacity;
    uint32_t stop_at_flush; /* the one that returns false, counted from one */
    void (*during_flush)(void *context);
    void *context;
};

typedef struct answer {
    uint64_t order_hash, set_hash;
    uint32_t count, wanted;
} answer;

void question_pick(strict_host *host, const query_call *call, question *out);

/* May run on many threads at once. */
answer question_ask(strict_host *host, const question *q);

#endif
