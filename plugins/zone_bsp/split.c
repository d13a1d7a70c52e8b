#include "zone_bsp/split.h"

#include <float.h>

enum { BINS = 16 };

/* Up to here a cut that fills the leaves saves more than the best placed one would. */
enum { FEW_ITEMS = 4 * BLOCK_LANES };

/* An item is large if it is this many times the cell's mean size, and this share of the cell. */
static const float LARGE_RATIO = 4;
static const float LARGE_SHARE = 0.0625f;

typedef struct bin {
    pcz_index_box bounds;
    uint32_t count;
} bin;

typedef struct candidate {
    double cost;
    uint32_t axis;
    float position;
} candidate;

bsp_cell bsp_cell_of(pcz_item *items, uint32_t count) {
    bsp_cell cell = {items, count, box_empty()};
    for (uint32_t i = 0; i < count; i++) {
        box_include(&cell.bounds, &items[i].box);
    }
    return cell;
}

double bsp_area(const pcz_index_box *box) {
    const double x = box_side(box, 0);
    const double y = box_side(box, 1);
    const double z = box_side(box, 2);
    /* The last term tells apart boxes that are mere lines. */
    return x * y + y * z + z * x + 1e-6 * (x * x + y * y + z * z);
}

static pcz_index_box bound_centers(const bsp_cell *cell) {
    pcz_index_box centers = box_empty();
    for (uint32_t i = 0; i < cell->count; i++) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            const float center = box_center(&cell->items[i].box, axis);
            centers.min[axis] = lesser(centers.min[axis], center);
            centers.max[axis] = greater(centers.max[axis], center);
        }
    }
    return centers;
}

static void bin_include(bin *sum, const bin *other) {
    box_include(&sum->bounds, &other->bounds);
    sum->count += other->count;
}

static double bin_cost(const bin *side) {
    return bsp_area(&side->bounds) * blocks_for(side->count);
}

/* Tries evenly spaced planes across one axis. */
static void try_axis(const bsp_cell *cell, const pcz_index_box *centers, uint32_t axis,
                     candidate *best) {
    const float width = box_side(centers, axis) / BINS;
    if (width < FLT_MIN) {
        return;
    }
    bin bins[BINS];
    for (uint32_t i = 0; i < BINS; i++) {
        bins[i] = (bin){.bounds = box_empty()};
    }
    const float scale = 1 / width;
    for (uint32_t i = 0; i < cell->count; i++) {
        const pcz_index_box *box = &cell->items[i].box;
        const float place = (box_center(box, axis) - centers->min[axis]) * scale;
        bin_include(&bins[(int32_t)lesser(place, BINS - 1)], &(bin){*box, 1});
    }
    double costs_above[BINS];
    bin above = {.bounds = box_empty()};
    for (uint32_t i = BINS - 1; i > 0; i--) {
        bin_include(&above, &bins[i]);
        costs_above[i] = bin_cost(&above);
    }
    bin below = {.bounds = box_empty()};
    for (uint32_t i = 1; i < BINS; i++) {
        bin_include(&below, &bins[i - 1]);
        const double cost = bin_cost(&below) + costs_above[i];
        if (cost < best->cost) {
            *best = (candidate){cost, axis, centers->min[axis] + width * (float)i};
        }
    }
}

/* Brings the items whose centres are below `position` to the front, and returns how many. */
static uint32_t partition(pcz_item *items, uint32_t count, uint32_t axis, float position) {
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        const pcz_item item = items[i];
        items[i] = items[front];
        items[front] = item;
        front += box_center(&item.box, axis) < position;
    }
    return front;
}

static float mean_side(const bsp_cell *cell) {
    double sum = 0;
    for (uint32_t i = 0; i < cell->count; i++) {
        sum += box_longest_side(&cell->items[i].box);
    }
    return (float)(sum / cell->count);
}

/* Sends the large items that a plane cuts to the back, and returns how many others there are. */
static uint32_t set_aside_large(const bsp_cell *cell, uint32_t axis, float position) {
    const float large =
        greater(mean_side(cell) * LARGE_RATIO, box_side(&cell->bounds, axis) * LARGE_SHARE);
    uint32_t others = cell->count;
    for (uint32_t i = cell->count; i-- > 0;) {
        const pcz_item item = cell->items[i];
        if (box_side(&item.box, axis) > large && item.box.min[axis] < position &&
            item.box.max[axis] > position) {
            cell->items[i] = cell->items[--others];
            cell->items[others] = item;
        }
    }
    return others;
}

/* The first `below` items are below, and those from `across` on are across. */
static bsp_split split_at(const bsp_cell *cell, uint32_t axis, float position, uint32_t below,
                          uint32_t across) {
    return (bsp_split){axis,
                       position,
                       {bsp_cell_of(cell->items, below),
                        bsp_cell_of(cell->items + below, across - below),
                        bsp_cell_of(cell->items + across, cell->count - across)}};
}

bsp_split bsp_split_by_area(const bsp_cell *cell, bool may_keep_across) {
    if (cell->count <= FEW_ITEMS) {
        return bsp_split_by_count(cell);
    }
    const pcz_index_box centers = bound_centers(cell);
    candidate best = {.cost = DBL_MAX, .position = -FLT_MAX};
    for (uint32_t axis = 0; axis < 3; axis++) {
        try_axis(cell, &centers, axis, &best);
    }
    const uint32_t across =
        may_keep_across ? set_aside_large(cell, best.axis, best.position) : cell->count;
    const uint32_t below = partition(cell->items, across, best.axis, best.position);
    if (below == 0 || below == across) {
        return bsp_split_by_count(cell);
    }
    return split_at(cell, best.axis, best.position, below, across);
}

/* Puts the item of rank `wanted` along an axis in its place, with none higher before it and none
 * lower after. */
static void select_rank(pcz_item *items, int64_t count, int64_t wanted, uint32_t axis) {
    for (int64_t first = 0, last = count - 1; first < last;) {
        const float pivot = box_center(&items[wanted].box, axis);
        int64_t low = first;
        int64_t high = last;
        while (low <= high) {
            while (box_center(&items[low].box, axis) < pivot) {
                low++;
            }
            while (box_center(&items[high].box, axis) > pivot) {
                high--;
            }
            if (low <= high) {
                const pcz_item item = items[low];
                items[low++] = items[high];
                items[high--] = item;
            }
        }
        first = high < wanted ? low : first;
        last = wanted < low ? high : last;
    }
}

bsp_split bsp_split_by_count(const bsp_cell *cell) {
    const pcz_index_box centers = bound_centers(cell);
    uint32_t axis = box_side(&centers, 1) > box_side(&centers, 0) ? 1 : 0;
    axis = box_side(&centers, 2) > box_side(&centers, axis) ? 2 : axis;
    const uint32_t below = blocks_for(cell->count) / 2 * BLOCK_LANES;
    select_rank(cell->items, cell->count, below, axis);
    float highest_below = -FLT_MAX;
    for (uint32_t i = 0; i < below; i++) {
        highest_below = greater(highest_below, box_center(&cell->items[i].box, axis));
    }
    const float position = (highest_below + box_center(&cell->items[below].box, axis)) * 0.5f;
    return split_at(cell, axis, position, below, cell->count);
}
