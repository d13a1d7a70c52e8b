/* Editing heights and holes. */
#include "zone_terrain/terrain.h"

/* An option as a grid of values. */
typedef struct grid {
    uint32_t columns, rows;
    size_t value_size;
    /* How many cells before and after a value depend on it. A sample also tilts the normals of
     * its neighbours. */
    uint32_t before, after;
} grid;

static pcz_status check_fit(const terrain *land, const pcz_geometry_patch *patch,
                            const grid *values) {
    if (patch->columns == 0 || (uint64_t)patch->column + patch->columns > values->columns ||
        patch->rows == 0 || (uint64_t)patch->row + patch->rows > values->rows) {
        return terrain_refuse(land, "the patch is empty, or goes beyond the grid");
    }
    if (patch->byte_count != (uint64_t)patch->columns * patch->rows * values->value_size) {
        return terrain_refuse(land, "the patch has the wrong length for its columns and rows");
    }
    return PCZ_OK;
}

static void write_rows(const pcz_geometry_patch *patch, const grid *values) {
    const size_t row_size = patch->columns * values->value_size;
    for (size_t row = 0; row < patch->rows; row++) {
        const size_t place = (patch->row + row) * values->columns + patch->column;
        memmove((char *)patch->target + place * values->value_size,
                (const char *)patch->bytes + row * row_size, row_size);
    }
}

pcz_status terrain_patch(terrain *land, const pcz_geometry_patch *patch) {
    const bool heights = strcmp(patch->option, "heights") == 0;
    if (!heights && strcmp(patch->option, "holes") != 0) {
        return terrain_refuse(land, "only \"heights\" and \"holes\" can be edited");
    }
    const grid values = heights ? (grid){land->columns + 1, land->rows + 1, sample_size(land), 2, 1}
                                : (grid){land->columns, land->rows, 1, 0, 0};
    pcz_status status = check_fit(land, patch, &values);
    if (status == PCZ_OK && heights) {
        status = terrain_check_samples(land, patch->bytes, (size_t)patch->columns * patch->rows);
    }
    if (status != PCZ_OK) {
        return status;
    }
    write_rows(patch, &values);
    const cell_rect cells = {patch->column - least(patch->column, values.before),
                             patch->row - least(patch->row, values.before),
                             least(patch->column + patch->columns + values.after, land->columns),
                             least(patch->row + patch->rows + values.after, land->rows)};
    terrain_refresh(land, cells);
    return PCZ_OK;
}
