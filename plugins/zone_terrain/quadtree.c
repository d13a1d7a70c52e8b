/* Working out each tile's range of heights, and each chunk's error. */
#include "common/services.h"
#include "zone_terrain/terrain.h"

#include <float.h>
#include <math.h>

/* Rows are worked on in pieces of this many samples, in loops that a compiler can vectorise. */
enum { PIECE = (2 << MOST_CHUNK_SHIFT) + 1, LEAVES_IN_PIECE = PIECE >> LEAF_SHIFT };

static inline float lower(float a, float b) {
    return a < b ? a : b;
}

static inline float higher(float a, float b) {
    return a > b ? a : b;
}

/* Reads every `step`th sample of a row from `left`, and then the one at `right`. */
static void read_row(const terrain *land, uint32_t row, uint32_t left, uint32_t right,
                     uint32_t step, float *restrict out) {
    const size_t first = (size_t)row * (land->columns + 1) + left;
    const size_t count = (right - left + step - 1) / step;
    if (step == 1 && !land->floats) {
        for (size_t i = 0; i < count; i++) {
            out[i] = read_sample(land->samples, false, first + i);
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            out[i] = read_sample(land->samples, land->floats, first + i * step);
        }
    }
    out[count] = sample_at(land, right, row);
}

/* Measures `count` leaves in a row, from `first` on. */
static void measure_leaves(const terrain *land, tile first, uint32_t count) {
    const cell_rect cells = tile_cells(land, first);
    const uint32_t width = least(count << LEAF_SHIFT, land->columns - cells.left);
    float lows[PIECE], highs[PIECE], heights[PIECE];
    read_row(land, cells.top, cells.left, cells.left + width, 1, lows);
    memcpy(highs, lows, sizeof highs);
    for (uint32_t row = cells.top + 1; row <= cells.bottom; row++) {
        read_row(land, row, cells.left, cells.left + width, 1, heights);
        for (size_t i = 0; i <= width; i++) {
            lows[i] = lower(lows[i], heights[i]);
            highs[i] = higher(highs[i], heights[i]);
        }
    }
    height_range *out = tile_range(land, first);
    for (uint32_t left = 0; left < width; left += 1 << LEAF_SHIFT) {
        height_range range = {FLT_MAX, -FLT_MAX};
        for (uint32_t i = left; i <= least(left + (1 << LEAF_SHIFT), width); i++) {
            range = (height_range){lower(range.low, lows[i]), higher(range.high, highs[i])};
        }
        *out++ = range;
    }
}

static void join_ranges(const terrain *land, tile at) {
    height_range range = {FLT_MAX, -FLT_MAX};
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        const tile child = tile_child(at, quarter);
        if (tile_exists(land, child)) {
            const height_range *part = tile_range(land, child);
            range = (height_range){lower(range.low, part->low), higher(range.high, part->high)};
        }
    }
    *tile_range(land, at) = range;
}

/* How far a quad that the grid's edge cuts short is from the next finer mesh. Their diagonals
 * cross between vertices, which can add up to half of the quad's twist. */
static float short_quad_step(const terrain *land, cell_rect quad, uint32_t half) {
    const uint32_t columns[] = {quad.left, least(quad.left + half, quad.right), quad.right};
    const uint32_t rows[] = {quad.top, least(quad.top + half, quad.bottom), quad.bottom};
    const float first = sample_at(land, quad.left, quad.top);
    const float across = sample_at(land, quad.right, quad.top) - first;
    const float down = sample_at(land, quad.left, quad.bottom) - first;
    const float twist = sample_at(land, quad.right, quad.bottom) - first - across - down;
    float worst = 0;
    for (int j = 0; j < 3; j++) {
        for (int i = 0; i < 3; i++) {
            const float u = (float)(columns[i] - quad.left) / (float)(quad.right - quad.left);
            const float v = (float)(rows[j] - quad.top) / (float)(quad.bottom - quad.top);
            const float drawn = first + u * across + v * down + lower(u, v) * twist;
            worst = higher(worst, fabsf(sample_at(land, columns[i], rows[j]) - drawn));
        }
    }
    return worst + fabsf(twist) / 2;
}

static inline float sag(float start, float middle, float end) {
    return fabsf(middle - (start + end) / 2);
}

/* The same for whole quads, whose triangles are each exactly four finer ones. */
static float whole_quads_step(const terrain *land, cell_rect cells, uint32_t half) {
    const size_t count = (cells.right - cells.left) / (2 * half);
    float top[PIECE], middle[PIECE], bottom[PIECE];
    float worst[PIECE / 2] = {0};
    read_row(land, cells.top, cells.left, cells.right, half, bottom);
    for (uint32_t row = cells.top; row < cells.bottom; row += 2 * half) {
        memcpy(top, bottom, (2 * count + 1) * sizeof *top);
        read_row(land, row + half, cells.left, cells.right, half, middle);
        read_row(land, row + 2 * half, cells.left, cells.right, half, bottom);
        for (size_t quad = 0; quad < count; quad++) {
            const size_t i = 2 * quad;
            const float along = higher(sag(top[i], top[i + 1], top[i + 2]),
                                       sag(bottom[i], bottom[i + 1], bottom[i + 2]));
            const float down = higher(sag(top[i], middle[i], bottom[i]),
                                      sag(top[i + 2], middle[i + 2], bottom[i + 2]));
            const float diagonal = sag(top[i], middle[i + 1], bottom[i + 2]);
            worst[quad] = higher(higher(worst[quad], diagonal), higher(along, down));
        }
    }
    float result = 0;
    for (size_t quad = 0; quad < count; quad++) {
        result = higher(result, worst[quad]);
    }
    return result;
}

/* How far a chunk's mesh is from those of its children. */
static float step_to_children(const terrain *land, tile at) {
    const uint32_t step = 1u << (at.shift - land->chunk_shift);
    const cell_rect cells = tile_cells(land, at);
    const cell_rect whole = {cells.left, cells.top, cells.right / step * step,
                             cells.bottom / step * step};
    float worst = whole_quads_step(land, whole, step / 2);
    for (uint32_t row = cells.top; row < cells.bottom; row += step) {
        const uint32_t first_short = row < whole.bottom ? whole.right : cells.left;
        for (uint32_t column = first_short; column < cells.right; column += step) {
            const cell_rect quad = {column, row, least(column + step, cells.right),
                                    least(row + step, cells.bottom)};
            worst = higher(worst, short_quad_step(land, quad, step / 2));
        }
    }
    return worst;
}

static uint32_t count_holes(const terrain *land, cell_rect cells) {
    uint32_t count = 0;
    for (uint32_t row = cells.top; land->holes && row < cells.bottom; row++) {
        for (uint32_t column = cells.left; column < cells.right; column++) {
            count += is_hole(land, column, row);
        }
    }
    return count;
}

/* Adding up the steps from level to level bounds the error while reading each sample about once. */
static void measure_chunk(const terrain *land, tile at) {
    chunk_facts facts = {.version = land->edit_count};
    if (at.shift == land->chunk_shift) {
        facts.hole_count = count_holes(land, tile_cells(land, at));
    } else {
        for (uint32_t quarter = 0; quarter < 4; quarter++) {
            const tile child = tile_child(at, quarter);
            if (tile_exists(land, child)) {
                facts.error = higher(facts.error, tile_facts(land, child)->error);
                facts.hole_count += tile_facts(land, child)->hole_count;
            }
        }
        facts.error += step_to_children(land, at);
    }
    *tile_facts(land, at) = facts;
}

static void refresh_row(const terrain *land, tile first, uint32_t end) {
    if (first.shift == LEAF_SHIFT) {
        for (tile at = first; at.column < end; at.column += LEAVES_IN_PIECE) {
            measure_leaves(land, at, least(LEAVES_IN_PIECE, end - at.column));
        }
    } else {
        for (tile at = first; at.column < end; at.column++) {
            join_ranges(land, at);
        }
    }
    for (tile at = first; at.shift >= land->chunk_shift && at.column < end; at.column++) {
        measure_chunk(land, at);
    }
}

void terrain_refresh(terrain *land, cell_rect cells) {
    land->edit_count++;
    for (uint32_t shift = LEAF_SHIFT; shift <= land->top_shift; shift++) {
        for (uint32_t row = cells.top >> shift; row < tiles_over(cells.bottom, shift); row++) {
            refresh_row(land, (tile){shift, cells.left >> shift, row},
                        tiles_over(cells.right, shift));
        }
    }
}

static bool allocate_tier(terrain *land, uint32_t shift) {
    tier *tiles = &land->tiers[shift];
    tiles->columns = tiles_over(land->columns, shift);
    tiles->rows = tiles_over(land->rows, shift);
    const size_t count = (size_t)tiles->columns * tiles->rows;
    tiles->ranges = zone_allocate(land->host, count, sizeof *tiles->ranges);
    if (!tiles->ranges || shift < land->chunk_shift) {
        return tiles->ranges != NULL;
    }
    tiles->chunks = zone_allocate(land->host, count, sizeof *tiles->chunks);
    return tiles->chunks != NULL;
}

bool terrain_build(terrain *land) {
    land->top_shift = land->chunk_shift;
    while (land->columns > 1u << land->top_shift || land->rows > 1u << land->top_shift) {
        land->top_shift++;
    }
    for (uint32_t shift = LEAF_SHIFT; shift <= land->top_shift; shift++) {
        if (!allocate_tier(land, shift)) {
            return false;
        }
    }
    terrain_refresh(land, (cell_rect){0, 0, land->columns, land->rows});
    return true;
}

void terrain_release(terrain *land) {
    for (uint32_t shift = LEAF_SHIFT; shift <= land->top_shift; shift++) {
        const tier *tiles = &land->tiers[shift];
        const size_t count = (size_t)tiles->columns * tiles->rows;
        zone_release(land->host, tiles->ranges, count, sizeof *tiles->ranges);
        zone_release(land->host, tiles->chunks, count, sizeof *tiles->chunks);
    }
}

pcz_geometry_box terrain_tile_box(const terrain *land, tile at) {
    const cell_rect cells = tile_cells(land, at);
    const height_range *range = tile_range(land, at);
    const double low[] = {cells.left, range->low, cells.top};
    const double high[] = {cells.right, range->high, cells.bottom};
    pcz_geometry_box box;
    for (int axis = 0; axis < 3; axis++) {
        /* A mesh's positions are rounded to floats. */
        const double slack = FLT_EPSILON * (fabs(low[axis]) + fabs(high[axis]));
        box.min[axis] = land->origin[axis] + (low[axis] - slack) * land->scale[axis];
        box.max[axis] = land->origin[axis] + (high[axis] + slack) * land->scale[axis];
    }
    return box;
}
