#include "common/regrowth.h"

#include "common/select.h"

enum { BUCKET_ITEMS = 2048, USUAL_SAMPLES = 1 << 13, LEAST_SAMPLES_PER_BUCKET = 4 };
enum { PLANES = BLOCK_LANES - 1 };

#define UNLISTED (NO_SLOT - 1)

static uint32_t take_samples(const leaf_run *runs, uint32_t run_count, uint32_t wanted,
                             item_center *out) {
    uint64_t lanes = 0;
    for (uint32_t i = 0; i < run_count; i++) {
        lanes += (uint64_t)runs[i].count * BLOCK_LANES;
    }
    const uint64_t stride = lanes / wanted + 1;
    uint32_t count = 0;
    uint64_t at = 0;
    for (const leaf_run *run = runs; run < runs + run_count; run++) {
        for (; at / BLOCK_LANES < run->count; at += stride) {
            const pcz_item item =
                block_get(block_at(run->first, (uint32_t)(at / BLOCK_LANES)), at % BLOCK_LANES);
            out[count] = center_of(&item.box, 0);
            count += item.mask != 0;
        }
        at -= (uint64_t)run->count * BLOCK_LANES;
    }
    return count;
}

static void choose_planes(regrowth *job, uint32_t node, uint32_t plane, item_center *samples,
                          uint32_t count, uint32_t uncut_axis) {
    if (plane >= PLANES) {
        node = node * BLOCK_LANES + 1 + plane - PLANES;
        plane = 0;
    }
    if (node >= job->top_count) {
        return;
    }
    const uint32_t axis = centers_widest_axis(samples, count, uncut_axis);
    const uint32_t low = count / 2;
    centers_select_lowest(samples, count, low, axis);
    float position = PCZ_INDEX_HUGE;
    for (uint32_t i = low; i < count; i++) {
        position = lesser(position, samples[i].center[axis]);
    }
    job->planes[node][plane] = (regrowth_plane){position, axis};
    choose_planes(job, node, 2 * plane + 1, samples, low, uncut_axis);
    choose_planes(job, node, 2 * plane + 2, samples + low, count - low, uncut_axis);
}

bool regrowth_begin(const pcz_host *host, regrowth *job, const leaf_run *runs, uint32_t run_count,
                    uint32_t item_count, uint32_t uncut_axis) {
    *job = (regrowth){.bucket_count = BLOCK_LANES};
    while (item_count / job->bucket_count > BUCKET_ITEMS) {
        job->bucket_count *= BLOCK_LANES;
    }
    job->top_count = (job->bucket_count - 1) / PLANES;
    const uint32_t usual = item_count / 64 < USUAL_SAMPLES ? item_count / 64 : USUAL_SAMPLES;
    const uint32_t least = LEAST_SAMPLES_PER_BUCKET * job->bucket_count;
    const uint32_t wanted = usual > least ? usual : least;
    job->planes = zone_allocate(host, job->top_count, sizeof *job->planes);
    job->buckets = zone_allocate(host, job->bucket_count, sizeof *job->buckets);
    item_center *samples = zone_allocate(host, wanted + 1, sizeof *samples);
    const bool has_room = job->planes && job->buckets && samples;
    if (has_room) {
        choose_planes(job, 0, 0, samples, take_samples(runs, run_count, wanted, samples),
                      uncut_axis);
        for (uint32_t i = 0; i < job->bucket_count; i++) {
            job->buckets[i] = (regrowth_bucket){NO_SLOT, 0};
        }
    }
    zone_release(host, samples, wanted + 1, sizeof *samples);
    return has_room;
}

bool regrowth_reserve(const pcz_host *host, regrowth *job, uint32_t slot_limit) {
    const uint32_t before = job->next_slots.capacity;
    if (!zone_seats_reserve(host, &job->next_slots, slot_limit)) {
        return false;
    }
    for (uint32_t slot = before; slot < job->next_slots.capacity; slot++) {
        job->next_slots.items[slot] = UNLISTED;
    }
    return true;
}

void regrowth_release(const pcz_host *host, regrowth *job) {
    zone_release(host, job->planes, job->top_count, sizeof *job->planes);
    zone_release(host, job->buckets, job->bucket_count, sizeof *job->buckets);
    zone_release_array(host, &job->next_slots);
    *job = (regrowth){0};
}

uint32_t regrowth_bucket_of(const regrowth *job, const pcz_index_box *box) {
    uint32_t node = 0;
    while (node < job->top_count) {
        uint32_t at = 0;
        while (at < PLANES) {
            const regrowth_plane *plane = &job->planes[node][at];
            at = 2 * at + 2 - (box_center(box, plane->axis) < plane->position);
        }
        node = node * BLOCK_LANES + 1 + at - PLANES;
    }
    return node - job->top_count;
}

void regrowth_list(regrowth *job, uint32_t bucket, uint32_t slot) {
    if (job->next_slots.items[slot] == UNLISTED) {
        job->next_slots.items[slot] = job->buckets[bucket].first_slot;
        job->buckets[bucket].first_slot = slot;
        job->buckets[bucket].count++;
    }
}

uint32_t regrowth_take(regrowth *job) {
    regrowth_bucket *bucket = &job->buckets[job->built_count];
    const uint32_t slot = bucket->first_slot;
    if (slot != NO_SLOT) {
        bucket->first_slot = job->next_slots.items[slot];
        job->next_slots.items[slot] = UNLISTED;
    }
    return slot;
}

void regrowth_clear_top(const regrowth *job, const zone_tree *tree) {
    for (uint32_t i = 0; i < job->top_count; i++) {
        block_clear(block_at(tree->nodes, i));
        tree->spans[i] = (leaf_span){0};
    }
}

void regrowth_attach(regrowth *job, const zone_tree *tree, const pcz_item *lane) {
    pcz_item child = *lane;
    for (uint32_t at = job->top_count + job->built_count++; at > 0;) {
        const uint32_t parent = (at - 1) / BLOCK_LANES;
        block_put(block_at(tree->nodes, parent), (at - 1) % BLOCK_LANES, &child);
        child = block_summary(block_at(tree->nodes, parent), parent);
        at = parent;
    }
}
