/* One index over a scene, driven through the plugin ABI with no world around it. */
#ifndef BENCH_ZONE_TYPES_TRIAL_H
#define BENCH_ZONE_TYPES_TRIAL_H

#include "scenes.h"

typedef struct contender {
    const char *label;
    const char *type;
    pcz_option option; /* if it has a name */
} contender;

typedef struct trial {
    pcz_host host;
    size_t live_bytes, peak_bytes;
    const pcz_zone_type *type;
    pcz_index *index;
    const pcz_item *items; /* by slot */
    uint32_t count;
} trial;

typedef enum search { SEARCH_VIEW, SEARCH_BOX, SEARCH_RAY, SEARCH_NEAREST, SEARCH_COUNT } search;

/* These end the program if they fail. Those that return a number give the seconds that they took.
 */
void *allocate_or_exit(size_t size);
double trial_build(trial *out, const contender *who, const pcz_item *items, uint32_t count);
double trial_move(const trial *run, const pcz_item *moved, uint32_t count);
double trial_search(const trial *run, search kind, const probe *probes, uint32_t count,
                    uint64_t *found);
void trial_release(const trial *run);

#endif
