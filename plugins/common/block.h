/* Eight boxes side by side: the unit that every shipped zone type stores and tests. */
#ifndef ZONE_BLOCK_H
#define ZONE_BLOCK_H

#include <pcz/plugin.h>

enum { BLOCK_LANES = 8, BLOCK_MIN = 0, BLOCK_MAX = 3, CACHE_LINE = 64 };

typedef struct block_boxes {
    _Alignas(CACHE_LINE) float rows[6][BLOCK_LANES]; /* BLOCK_MIN or BLOCK_MAX, plus the axis */
} block_boxes;

typedef struct block_tags {
    _Alignas(CACHE_LINE) uint32_t ids[BLOCK_LANES];
    uint32_t masks[BLOCK_LANES];
} block_tags;

/* Points to a block, or to the first of several. The tags lie apart from the boxes, so that a run
 * of blocks can be reported without reading past boxes. A vacant lane has a mask of zero, so it
 * matches nothing, and an empty box. */
typedef struct zone_block {
    block_boxes *boxes;
    block_tags *tags;
} zone_block;

enum { BLOCK_BYTES = sizeof(block_boxes) + sizeof(block_tags) };

/* Lays `count` blocks over BLOCK_BYTES times as many bytes. */
static inline zone_block blocks_in(void *memory, uint32_t count) {
    block_boxes *boxes = memory;
    return (zone_block){boxes, (block_tags *)(boxes + count)};
}

static inline zone_block block_at(zone_block first, uint32_t index) {
    return (zone_block){first.boxes + index, first.tags + index};
}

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

static inline void block_put(zone_block block, uint32_t lane, const pcz_item *item) {
    for (int axis = 0; axis < 3; axis++) {
        block.boxes->rows[BLOCK_MIN + axis][lane] = item->box.min[axis];
        block.boxes->rows[BLOCK_MAX + axis][lane] = item->box.max[axis];
    }
    block.tags->ids[lane] = item->slot;
    block.tags->masks[lane] = item->mask;
}

static inline pcz_item block_get(zone_block block, uint32_t lane) {
    pcz_item item = {.slot = block.tags->ids[lane], .mask = block.tags->masks[lane]};
    for (int axis = 0; axis < 3; axis++) {
        item.box.min[axis] = block.boxes->rows[BLOCK_MIN + axis][lane];
        item.box.max[axis] = block.boxes->rows[BLOCK_MAX + axis][lane];
    }
    return item;
}

static inline void block_vacate(zone_block block, uint32_t lane) {
    block_put(block, lane, &(pcz_item){.box = box_empty()});
}

static inline void block_clear(zone_block block) {
    for (uint32_t lane = 0; lane < BLOCK_LANES; lane++) {
        block_vacate(block, lane);
    }
}

/* Copies out the occupied lanes, and returns the end of what it wrote. */
static inline pcz_item *block_unpack(zone_block block, pcz_item *out) {
    for (uint32_t lane = 0; lane < BLOCK_LANES; lane++) {
        if (block.tags->masks[lane]) {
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
static inline pcz_item block_summary(zone_block block, uint32_t id) {
    pcz_item summary = {.slot = id};
    for (int axis = 0; axis < 3; axis++) {
        summary.box.min[axis] = fold_row(block.boxes->rows[BLOCK_MIN + axis], lesser);
        summary.box.max[axis] = fold_row(block.boxes->rows[BLOCK_MAX + axis], greater);
    }
    for (uint32_t lane = 0; lane < BLOCK_LANES; lane++) {
        summary.mask |= block.tags->masks[lane];
    }
    return summary;
}

/* Always inlined, since GCC takes a function that only prefetches to do nothing, and drops it. */
static inline __attribute__((always_inline)) void block_prefetch(zone_block block) {
    __builtin_prefetch(block.boxes->rows[0]);
    __builtin_prefetch(block.boxes->rows[2]);
    __builtin_prefetch(block.boxes->rows[4]);
    __builtin_prefetch(block.tags);
}

#endif
