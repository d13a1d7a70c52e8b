/* Queueing still nodes that a change nearby may affect. */
#include "index/search.h"
#include "update/update.h"
#include "world/frame.h"

#include <stdlib.h>

typedef struct waker {
    index_search search;
    pcz_world *world;
    const pcz_box *region; /* null to wake all that is found */
    uint32_t home;
} waker;

static void wake(const waker *job, uint32_t index) {
    pcz_world *world = job->world;
    node_record *node = &world->nodes.items[index];
    if (job->region) {
        const bool is_anchored =
            (node_flags(node) & PCZ_NODE_ANCHORED) && !(node_changes(world, node) & EDIT_FLAGS);
        if (node->home != job->home || is_anchored ||
            !box_holds(job->region,
                       frame_point(world, node_frame(world, node), WORLD_FRAME, node->position))) {
            return;
        }
        node->head.state |= NODE_RELOCATING;
    }
    ref_queue(world, ref_make(REF_NODE, index));
}

static bool take(index_search *search, const uint32_t *slots, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        wake((const waker *)search, search->zone->slots.items[slots[i]].node);
    }
    return true;
}

static void search(waker *job, const zone_record *zone, const pcz_box *box) {
    search_init(&job->search, job->world, true, take);
    search_set_region(&job->search, zone, box, UINT32_MAX);
    search_cull(&job->search);
    job->world->report.plugin_faults += job->search.faults;

    EACH_LEAF (&zone->point_tree, box, index) {
        wake(job, index);
    }
}

static int compare_ids(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Each zone type finds nodes in its own order, which must not show in the order of events. */
static void search_in_order(pcz_world *world, const zone_record *zone, const pcz_box *box,
                            const pcz_box *region) {
    waker job;
    job.world = world;
    job.region = region;
    job.home = (uint32_t)(zone - world->zones.items);
    pool_lists *lists = &world->nodes.lists;
    const uint32_t waiting = lists->queue.count - lists->served;
    search(&job, zone, box);
    const uint32_t first = lists->served + waiting;
    if (lists->queue.count > first + 1) {
        qsort(lists->queue.items + first, lists->queue.count - first, sizeof(uint32_t),
              compare_ids);
    }
}

void wake_nodes(pcz_world *world, const zone_record *zone, const pcz_box *box) {
    if (zone->slots.count > 0) {
        search_in_order(world, zone, box, NULL);
    }
}

void wake_for_relocation(pcz_world *world, uint32_t index, const pcz_box *region) {
    const zone_record *zone = &world->zones.items[index];
    const pcz_box box = frame_box(world, WORLD_FRAME, zone->frame, *region);
    search_in_order(world, zone, &box, region);
}
