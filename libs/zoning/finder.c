/* Memory, progress and jobs, for all the steps. */
#include "zoning/finder.h"

#include <stdlib.h>

enum { USUAL_WIDTH = 8 };

typedef struct block {
    struct block *before;
    size_t size;
    max_align_t items[];
} block;

void *blocks_add(block_list *list, const pcz_allocator *allocator, size_t count, size_t item_size) {
    if (count > (SIZE_MAX - sizeof(block)) / item_size) {
        return NULL;
    }
    const size_t size = sizeof(block) + count * item_size;
    block *added = memory_allocate_zeroed(allocator, size);
    if (!added) {
        return NULL;
    }
    added->before = list->last;
    added->size = size;
    list->last = added;
    return added->items;
}

void blocks_release(block_list *list, const pcz_allocator *allocator) {
    while (list->last) {
        block *gone = list->last;
        list->last = gone->before;
        memory_release(allocator, gone, gone->size);
    }
}

void finder_release(finder *f) {
    const pcz_allocator *allocator = &f->allocator;
    blocks_release(&f->blocks, allocator);
    array_release(allocator, &f->kept);
    array_release(allocator, &f->walls);
    array_release(allocator, &f->planes);
    array_release(allocator, &f->fragments);
    array_release(allocator, &f->branches);
    array_release(allocator, &f->openings);
    array_release(allocator, &f->open_pieces);
    array_release(allocator, &f->portals);
    pool_release(&f->fragment_pool);
    pool_release(&f->open_pool);
    pool_release(&f->portal_pool);
}

pcz_status finder_report(const finder *f, const char *stage, double done) {
    const pcz_zoning_options *options = &f->desc->options;
    return !options->progress || options->progress(options->user, stage, clamp(done, 0, 1))
               ? PCZ_OK
               : FAIL(f->error, PCZ_ERROR_CANCELLED, "cancelled while %s", stage);
}

bool finder_tree(finder *f, uint32_t count, box_of_item box_of, static_tree *out) {
    void *storage = FINDER_NEW(f, unsigned char, static_tree_size(count));
    return storage && static_tree_build(&f->allocator, storage, count, box_of, f, out);
}

typedef struct batch {
    const finder *f;
    const sliced_work *work;
    slice *slices;
} batch;

static void run_slice(void *user, uint32_t index) {
    const batch *tasks = user;
    tasks->work->run(tasks->f, tasks->work->user, &tasks->slices[index]);
}

/* Slices are cut and gathered alike at any width, so the answer does not depend on the jobs. */
static pcz_status run_batches(finder *f, const sliced_work *work, slice *slices, uint32_t width) {
    const pcz_jobs *jobs = &f->desc->options.jobs;
    for (uint32_t next = 0; next < work->count;) {
        TRY(finder_report(f, work->stage, (double)next / work->count));
        uint32_t count = 0;
        for (; count < width && next < work->count; count++) {
            slice *part = &slices[count];
            part->first = next;
            next += work->count - next < work->slice_size ? work->count - next : work->slice_size;
            part->end = next;
            part->pool.allocator = &f->allocator;
            part->pool.points.count = part->ids.count = part->records.count = 0;
        }
        batch tasks = {f, work, slices};
        if (count > 1) {
            jobs->run(jobs->user, run_slice, &tasks, count);
        } else {
            run_slice(&tasks, 0);
        }
        for (const slice *part = slices; part < slices + count; part++) {
            NEED(f, !part->pool.failed && (!work->gather || work->gather(f, work->user, part)));
        }
    }
    return PCZ_OK;
}

pcz_status finder_share(finder *f, const sliced_work *work) {
    const pcz_jobs *jobs = &f->desc->options.jobs;
    const uint32_t width = !jobs->run ? 1 : jobs->width ? jobs->width : USUAL_WIDTH;
    slice *slices = memory_allocate_zeroed(&f->allocator, width * sizeof *slices);
    NEED(f, slices);
    const pcz_status status = run_batches(f, work, slices, width);
    for (slice *part = slices; part < slices + width; part++) {
        array_release(&f->allocator, &part->pool.points);
        array_release(&f->allocator, &part->ids);
        array_release(&f->allocator, &part->records);
    }
    memory_release(&f->allocator, slices, width * sizeof *slices);
    return status;
}

void slice_add_id(slice *part, uint32_t id) {
    part->pool.failed |= !array_push(part->pool.allocator, &part->ids, id);
}

void slice_add_record(slice *part, const void *record, size_t size) {
    if (!array_reserve(part->pool.allocator, &part->records, size)) {
        part->pool.failed = true;
        return;
    }
    memcpy(part->records.items + part->records.count, record, size);
    part->records.count += (uint32_t)size;
}

pcz_status labels_compact(finder *f) {
    const size_t size = f->label_count * sizeof(uint32_t);
    uint32_t *numbers = memory_allocate_zeroed(&f->allocator, size);
    NEED(f, numbers);
    f->label_count = f->kept.count;
    for (cell *each = f->cells; each < f->cells + f->cell_count; each++) {
        if (each->label != SOLID && each->label >= f->kept.count) {
            uint32_t *number = &numbers[each->label];
            each->label = *number = *number ? *number : f->label_count++;
        }
    }
    memory_release(&f->allocator, numbers, size);
    return PCZ_OK;
}

uint32_t *sets_create(finder *f, block_list *list, uint32_t count) {
    uint32_t *parents = NEW_IN(list, f, uint32_t, count);
    for (uint32_t i = 0; parents && i < count; i++) {
        parents[i] = i;
    }
    return parents;
}

bool sets_join_by_key(const finder *f, uint32_t *sets, key_map *first_users, uint64_t key,
                      uint32_t item) {
    const uint32_t other = key_map_find(first_users, key);
    if (other != NONE) {
        sets[set_root(sets, item)] = set_root(sets, other);
    }
    return other != NONE || key_map_add(&f->allocator, first_users, key, item);
}

static int by_rank(const void *first, const void *second) {
    const ranked *a = first, *b = second;
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank)
                              : (a->id > b->id) - (a->id < b->id);
}

void ranked_sort(ranked *items, uint32_t count) {
    if (count > 1) {
        qsort(items, count, sizeof *items, by_rank);
    }
}
