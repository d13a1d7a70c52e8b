/* A strict host for one index, with its own record of what the index should hold. */
#ifndef PCZ_CHECK_PLUGIN_STRICT_HOST_H
#define PCZ_CHECK_PLUGIN_STRICT_HOST_H

#include "check/plugin/guarded_heap.h"
#include "check/plugin/random_cases.h"

enum { HOST_MAX_SLOTS = 8192 };

/* Room after a sized struct, for the fields of a later minor version. */
typedef struct later_fields {
    uint64_t zeros[4];
} later_fields;

typedef struct host_settings {
    uint32_t variant; /* hosts of the same variant get the same history */
    unsigned char filler;
    bool extreme;
    bool newer_host;           /* every sized struct is longer */
    bool wipes_arguments;      /* as soon as `apply` returns */
    const pcz_option *options; /* in place of those that the check was given */
    uint32_t option_count;
    uint32_t refused_request; /* the allocation that fails, counted from one */
} host_settings;

typedef struct strict_host {
    pcz_host services; /* first */
    later_fields later;
    trial *trial;
    host_settings settings;
    random_cases cases;
    guarded_heap memory;
    guarded_heap arguments;
    const pcz_index_desc *desc; /* that the index was made from */
    pcz_index *index;
    pcz_item items[HOST_MAX_SLOTS]; /* by slot; the mask of a free one is zero */
    uint32_t slot_limit;
    uint32_t requests;
    atomic_int queries_running;
    pcz_error logged; /* the last error line */
} strict_host;

/* Percentages of the held items, and a count. */
typedef struct batch_plan {
    uint32_t removed_percent, moved_percent, added;
} batch_plan;

/* Makes an index of the type on trial. `index` is null if that failed. */
strict_host *strict_host_open(trial *t, host_settings settings);
void strict_host_close(strict_host *host);

/* False if `apply` failed, after which only strict_host_close may follow. */
bool strict_host_apply(strict_host *host, batch_plan plan);

/* Between a call with true and one with false, the plugin may not allocate or write to its index.
 */
void strict_host_guard(strict_host *host, bool is_guarded);

/* The struct_size to pass for a struct of that size. */
uint32_t strict_host_struct_size(const strict_host *host, size_t size);

#endif
