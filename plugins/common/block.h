/* Eight boxes side by side: the unit that every shipped zone type stores and tests. */
#ifndef ZONE_BLOCK_H
#define ZONE_BLOCK_H

#include <pcz/plugin.h>

enum { BLOCK_LANES = 8, BLOCK_MIN = 0, BLOCK_MAX = 3, CACHE_LINE = 64 };

/* A vacant lane has a mask of zero, so it matches nothing, and an empty box. */
typedef struct zone_block {
    _Alignas(CACHE_LINE) float rows[6][BLOCK_LANES]; /* BLOCK_MIN or BLOCK_MAX, plus the axis */
    uint32_t ids[BLOCK_LANES];
    uint32_t masks[BLOCK_LANES];
} zone_block;

static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

/* Inside out, so that it adds nothing to a union. */
static inline pcz_index_box box_empty(void) {
    return (pcz_index_box){{PCZ_INDEX_HUGE, PCZ_INDEX_HUGE, PCZ_INDEX_HUGE},
                           {-PCZ_INDEX_HUGE, -PCZ_INDEX_HUGE, -PCZ_INDEX_HUGE}};
}

static inline void box_include(pcz_index_box *box, const pcz_index_box *other) {
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = lesser(box->min[axis], other->min[axis]);
        box->max[axis] = greater(box->max[axis], other->max[axis]);
    }
}

static inline float box_center(const pcz_index_box *box, uint32_t axis) {
    return (box->min[axis] + box->max[axis]) * 0.5f;
}

static inline float box_side(const pcz_index_box *box, uint32_t axis) {
    return box->max[axis] - box->min[axis];
}

static inline float box_longest_side(const pcz_index_box *box) {
    return greater(greater(box_side(box, 0), box_side(box, 1)), box_side(box, 2));
}

static inline uint32_t blocks_for(uint32_t item_count) {
    return item_count / BLOCK_LANES + (item_count % BLOCK_LANES != 0);
}

static inline void block_put(zone_block *block, uint32_t lane, const pcz_item *item) {
    for (int axis = 0; axis < 3; axis++) {
        block->rows[BLOCK_MIN + axis][lane] = item->box.min[axis];
        block->rows[BLOCK_MAX + axis][lane] = item->box.max[axis];
    }
    block->ids[lane] = item->slot;
    block->masks[lane] = item->mask;
}

static inline pcz_item block_get(const zone_block *block, uint32_t lane) {
    pcz_item item = {.slot = block->ids[lane], .mask = block->masks[lane]};
    for (int axis = 0; axis < 3; axis++) {
        item.box.min[axis] = block->rows[BLOCK_MIN + axis][lane];
        item.box.max[axis] = block->rows[BLOCK_MAX + axis][lane];
    }
    return item;
}

static inline void block_vacate(zone_block *block, uint32_t lane) {
    block_put(block, lane, &(pcz_item){.box = box_empty()});
}

static inline void block_clear(zone_block *block) {
    for (uint32_t lane = 0; lane < BLOCK_LANES; lane++) {
        block_vacate(block, lane);
    }
}

/* Copies out the occupied lanes, and returns the end of what it wrote. */
static inline pcz_item *block_unpack(const zone_block *block, pcz_item *out) {
    for (uint32_t lane = 0; lane < BLOCK_LANES; lane++) {
        if (block->masks[lane]) {
            *out++ = block_get(block, lane);
        }
    }
    return out;
}

static inline float fold_row(const float row[BLOCK_LANES], float (*pick)(float, float)) {
    return pick(pick(pick(row[0], row[4]), pick(row[2], row[6])),
                pick(pick(row[1], row[5]), pick(row[3], row[7])));
}

/* The union of a block's boxes and masks, as an item called `id`. */
static inline pcz_item block_summary(const zone_block *block, uint32_t id) {
    pcz_item summary = {.slot = id};
    for (int axis = 0; axis < 3; axis++) {
        summary.box.min[axis] = fold_row(block->rows[BLOCK_MIN + axis], lesser);
        summary.box.max[axis] = fold_row(block->rows[BLOCK_MAX + axis], greater);
    }
    for (uint32_t lane = 0; lane < BLOCK_LANES; lane++) {
        summary.mask |= block->masks[lane];
    }
    return summary;
}

/* A macro, since GCC takes a function that only prefetches to have no effect, and drops it. */
#define block_prefetch(block)                                                                      \
    (__builtin_prefetch((block)->rows[0]), __builtin_prefetch((block)->rows[2]),                   \
     __builtin_prefetch((block)->rows[4]), __builtin_prefetch((block)->ids))

#endif
