#include "zone_octree/grid.h"

#include <string.h>

enum { ITEMS_PER_KEY = 32 };

/* An item is large if it is this many times the typical size, and over half a cell too. */
static const float LARGE_RATIO = 8;

/* Below this a side has no finite reciprocal worth having, and counts as nothing. */
static const float LEAST_SIDE = 1e-30f;

typedef struct survey {
    pcz_index_box centers;
    float typical_side;
} survey;

/* A float's bits grow as its logarithm does, so their mean gives a geometric mean, which a few
 * giants cannot sway. */
static survey survey_items(const item_selection *selection) {
    survey result = {.centers = box_empty()};
    uint64_t bits_sum = 0;
    for (uint32_t i = 0; i < selection->count; i++) {
        const pcz_index_box *box = &selection->items[selection->picks[i]].box;
        for (uint32_t axis = 0; axis < 3; axis++) {
            const float center = box_center(box, axis);
            result.centers.min[axis] = lesser(result.centers.min[axis], center);
            result.centers.max[axis] = greater(result.centers.max[axis], center);
        }
        const float side = box_longest_side(box);
        uint32_t bits;
        memcpy(&bits, &side, sizeof bits);
        bits_sum += bits & INT32_MAX;
    }
    const uint32_t mean_bits = (uint32_t)((double)bits_sum / selection->count);
    memcpy(&result.typical_side, &mean_bits, sizeof mean_bits);
    return result;
}

static uint32_t bits_for(uint32_t item_count) {
    uint32_t bits = 3;
    while (bits < GRID_MAX_BITS && item_count >> bits > ITEMS_PER_KEY) {
        bits++;
    }
    return bits;
}

/* Doubles the columns along an axis; the new half of each sets `bit` in the key. */
static void halve_columns(uint16_t *key_bits, uint32_t columns, uint32_t bit) {
    for (uint32_t column = columns; column-- > 0;) {
        key_bits[2 * column + 1] = (uint16_t)(key_bits[column] | 1u << bit);
        key_bits[2 * column] = key_bits[column];
    }
}

static void lay_out(octree_grid *grid, const item_selection *selection, uint32_t uncut_axis) {
    const survey items = survey_items(selection);
    const uint32_t bits = bits_for(selection->count);
    uint32_t columns[3] = {1, 1, 1};
    float sides[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        sides[axis] = box_side(&items.centers, axis);
        grid->key_bits[axis][0] = 0;
    }
    for (uint32_t bit = bits; bit-- > 0;) {
        const uint32_t axis = longest_axis(sides, uncut_axis);
        halve_columns(grid->key_bits[axis], columns[axis], bit);
        columns[axis] *= 2;
        sides[axis] /= 2;
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        grid->origin[axis] = items.centers.min[axis];
        grid->scale[axis] = sides[axis] > LEAST_SIDE ? 1 / sides[axis] : 0;
        grid->last_column[axis] = (float)(columns[axis] - 1);
    }
    grid->key_count = 1u << bits;
    grid->large_side =
        greater(sides[longest_axis(sides, uncut_axis)] / 2, items.typical_side * LARGE_RATIO);
}

static uint32_t key_of(const octree_grid *grid, const pcz_index_box *box) {
    uint32_t key = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float column = (box_center(box, axis) - grid->origin[axis]) * grid->scale[axis];
        key |= grid->key_bits[axis][(int32_t)lesser(column, grid->last_column[axis])];
    }
    return box_longest_side(box) > grid->large_side ? grid->key_count : key;
}

void octree_grid_sort(octree_grid *grid, const item_selection *selection, uint32_t uncut_axis,
                      uint64_t *scratch) {
    lay_out(grid, selection, uncut_axis);
    uint32_t *starts = grid->starts;
    memset(starts, 0, (grid->key_count + 2) * sizeof *starts);
    for (uint32_t i = 0; i < selection->count; i++) {
        const uint32_t key = key_of(grid, &selection->items[selection->picks[i]].box);
        scratch[i] = (uint64_t)key << 32 | selection->picks[i];
        starts[key]++;
    }
    /* Each becomes the end of its run, and filling the run backwards brings it to the start. */
    for (uint32_t key = 1; key < grid->key_count + 2; key++) {
        starts[key] += starts[key - 1];
    }
    for (uint32_t i = selection->count; i-- > 0;) {
        selection->picks[--starts[scratch[i] >> 32]] = (uint32_t)scratch[i];
    }
}
