/* A strict host for one index, with its own record of what the index should hold. */
#ifndef PCZ_CHECK_PLUGIN_RIG_H
#define PCZ_CHECK_PLUGIN_RIG_H

#include "check/plugin/dice.h"
#include "check/plugin/guarded_heap.h"

enum { RIG_MAX_SLOTS = 8192 };

/* Room after a sized struct, for the fields of a later minor version. */
typedef struct later_fields {
    uint64_t zeros[4];
} later_fields;

typedef struct rig_settings {
    uint32_t variant; /* rigs of the same variant get the same history */
    unsigned char filler;
    bool extreme;
    bool newer_host;           /* every sized struct is longer */
    bool wipes_arguments;      /* as soon as `apply` returns */
    const pcz_option *options; /* in place of those that the check was given */
    uint32_t option_count;
    uint32_t refused_request; /* the allocation that fails, counted from one */
} rig_settings;

typedef struct rig {
    pcz_host host; /* first */
    later_fields later;
    trial *trial;
    rig_settings settings;
    dice dice;
    guarded_heap memory;
    guarded_heap arguments;
    pcz_index *index;
    pcz_item items[RIG_MAX_SLOTS]; /* by slot; the mask of a free one is zero */
    uint32_t slot_limit;
    uint32_t requests;
    atomic_int queries_running;
    pcz_error logged; /* the last error line */
} rig;

/* Percentages of the held items, and a count. */
typedef struct batch_plan {
    uint32_t removed_percent, moved_percent, added;
} batch_plan;

/* Makes an index of the type on trial. `index` is null if that failed. */
rig *rig_open(trial *t, rig_settings settings);
void rig_close(rig *r);

/* False if `apply` failed, after which only rig_close may follow. */
bool rig_apply(rig *r, batch_plan plan);

/* The struct_size to pass for a struct of that size. */
uint32_t rig_struct_size(const rig *r, size_t size);

#endif
