/* Queueing still nodes that a change nearby may affect. */
#include "scene/finder.h"
#include "scene/frame.h"
#include "world/update.h"

#include <stdlib.h>

typedef struct waker {
    finder find;
    pcz_world *world;
    const pcz_box *region; /* null to wake all that is found */
    uint32_t home;
} waker;

static void wake(const waker *job, uint32_t index) {
    pcz_world *world = job->world;
    node *item = &world->nodes.items[index];
    if (job->region) {
        if (item->home != job->home || (node_flags(item) & PCZ_NODE_ANCHORED) ||
            !box_holds(job->region,
                       frame_point(world, node_frame(world, item), WORLD_FRAME, item->position))) {
            return;
        }
        item->head.state |= NODE_RELOCATING;
    }
    ref_queue(world, ref_make(REF_NODE, index));
}

static bool take(finder *find, const uint32_t *slots, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        wake((const waker *)find, find->place->seats.items[slots[i]].node);
    }
    return true;
}

static void search(waker *job, const zone *place, const pcz_box *box) {
    finder_init(&job->find, job->world, true, take);
    finder_set_region(&job->find, place, box, UINT32_MAX);
    finder_cull(&job->find);
    job->world->report.plugin_faults += job->find.faults;

    box_tree_cursor cursor;
    box_tree_begin(&cursor, &place->markers);
    for (uint32_t index; (index = box_tree_next(&cursor, box_test_box, box)) != NONE;) {
        wake(job, index);
    }
}

static int compare_ids(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Each zone type finds nodes in its own order, which must not show in the order of events. */
static void search_in_order(pcz_world *world, const zone *place, const pcz_box *box,
                            const pcz_box *region) {
    waker job;
    job.world = world;
    job.region = region;
    job.home = (uint32_t)(place - world->zones.items);
    pool_lists *lists = &world->nodes.lists;
    const uint32_t waiting = lists->queue.count - lists->served;
    search(&job, place, box);
    const uint32_t first = lists->served + waiting;
    if (lists->queue.count > first + 1) {
        qsort(lists->queue.items + first, lists->queue.count - first, sizeof(uint32_t),
              compare_ids);
    }
}

void wake_nodes(pcz_world *world, const zone *place, const pcz_box *box) {
    if (place->seats.count > 0) {
        search_in_order(world, place, box, NULL);
    }
}

void wake_for_relocation(pcz_world *world, uint32_t index, const pcz_box *region) {
    const zone *place = &world->zones.items[index];
    const pcz_box box = frame_box(world, WORLD_FRAME, place->frame, *region);
    search_in_order(world, place, &box, region);
}
