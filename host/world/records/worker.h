/* The scratch of one task of an update. */
#ifndef PCZ_WORLD_RECORDS_WORKER_H
#define PCZ_WORLD_RECORDS_WORKER_H

#include "base/array.h"

#include <pcz/plugin.h>

typedef ARRAY(pcz_item) item_array;

typedef struct update_worker {
    id_array removed; /* these three are a batch for an index */
    item_array moved, added;
    uint32_t most_added;      /* in any batch of this update */
    struct portal_walk *walk; /* for lights; made when first needed */
    char apart[64];           /* so that no two workers write to one cache line */
} update_worker;

#endif
