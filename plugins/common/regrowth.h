/* Rebuilding a large tree a little in each update, so that no frame pays for all of it.
 *
 * Planes chosen from a sample divide space into buckets, which hang from the top nodes of the new
 * tree. The old tree's slots are listed by bucket. Then each bucket in turn is built from those of
 * its items that are still there, which leave the old tree. Meanwhile both trees are searched. */
#ifndef ZONE_REGROWTH_H
#define ZONE_REGROWTH_H

#include "common/services.h"
#include "common/tree.h"

/* A tree of no more items is quick to build at once. */
enum { REGROWTH_LEAST_ITEMS = 4096 };

/* Work is counted in items built. Listing so many costs as much as building one. */
enum { REGROWTH_LEAST_WORK = 1024, REGROWTH_LISTINGS_PER_BUILD = 4 };

enum { REGROWTH_MOST_DEPTH = 7 /* of the top nodes */ };

#define NO_SLOT UINT32_MAX

typedef struct regrowth_plane {
    float position;
    uint32_t axis;
} regrowth_plane;

typedef struct regrowth_bucket {
    uint32_t first_slot, count;
} regrowth_bucket;

/* All zero while there is none. Top node n has the children 8n + 1 to 8n + 8, and the buckets
 * follow the top nodes in that numbering. */
typedef struct regrowth {
    uint32_t top_count, bucket_count, built_count;
    /* Seven for each top node: plane p has 2p + 1 below it and 2p + 2 above, and 7 is lane 0. */
    regrowth_plane (*planes)[BLOCK_LANES - 1];
    regrowth_bucket *buckets;
    zone_seats next_slots;
} regrowth;

/* Some of the leaves that hold the items. */
typedef struct leaf_run {
    zone_block first;
    uint32_t count;
} leaf_run;

/* Chooses the planes, none across `uncut_axis` if that is below 3. These two return false if memory
 * ran out, and the caller still releases it. */
bool regrowth_begin(const pcz_host *host, regrowth *job, const leaf_run *runs, uint32_t run_count,
                    uint32_t item_count, uint32_t uncut_axis);
bool regrowth_reserve(const pcz_host *host, regrowth *job, uint32_t slot_limit);
void regrowth_release(const pcz_host *host, regrowth *job);

uint32_t regrowth_bucket_of(const regrowth *job, const pcz_index_box *box);

/* Lists a slot in a bucket that is not built yet, unless it is listed already. */
void regrowth_list(regrowth *job, uint32_t bucket, uint32_t slot);

/* Takes a slot off the list of the next bucket to be built; NO_SLOT if that is empty. */
uint32_t regrowth_take(regrowth *job);

/* Makes the first nodes of a tree its top nodes, with nothing in them. */
void regrowth_clear_top(const regrowth *job, const zone_tree *tree);

/* Hangs the next bucket's subtree from them. */
void regrowth_attach(regrowth *job, const zone_tree *tree, const pcz_item *lane);

#endif
