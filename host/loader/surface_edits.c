/* Writing a patch into an option, through <pcz/ext/grids.h> or else the geometry's own `patch`. */
#include "base/message.h"
#include "loader/surface_calls.h"

#include <string.h>

pcz_grid surface_grid(const zone_index *index, const pcz_option *option) {
    pcz_grid grid = {0};
    const pcz_ext_grids *calls = index->type->grids;
    const bool fills = calls && calls->describe(index->surface, option->name, &grid) &&
                       (double)grid.columns * grid.rows * grid.layers * grid.cell_size ==
                           (double)option->byte_count;
    return fills && option->byte_count > 0 ? grid : (pcz_grid){0};
}

static bool is_within(uint32_t first, uint32_t count, uint32_t limit) {
    return count > 0 && (uint64_t)first + count <= limit;
}

static pcz_status check_fit(pcz_grid grid, const pcz_patch *patch, pcz_error *error) {
    if (grid.cell_size == 0) {
        return FAIL(error, PCZ_ERROR_UNSUPPORTED, "its option '%s' cannot be edited",
                    patch->option);
    }
    if (!is_within(patch->column, patch->columns, grid.columns) ||
        !is_within(patch->row, patch->rows, grid.rows) ||
        !is_within(patch->layer, patch->layers, grid.layers)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the patch is empty, or goes beyond the grid's %u columns, %u rows and %u "
                    "layers",
                    grid.columns, grid.rows, grid.layers);
    }
    if (patch->byte_count !=
        (uint64_t)patch->columns * patch->rows * patch->layers * grid.cell_size) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the patch has the wrong length for cells of %u bytes", grid.cell_size);
    }
    return PCZ_OK;
}

/* Exchanges the patch's box of the grid with `cells`, so that doing it twice undoes it. */
static void exchange(pcz_grid grid, const pcz_patch *patch, uint8_t *all, uint8_t *cells) {
    for (size_t line = 0; line < (size_t)patch->rows * patch->layers; line++) {
        const size_t row =
            (patch->layer + line / patch->rows) * grid.rows + patch->row + line % patch->rows;
        uint8_t *at = all + (row * grid.columns + patch->column) * grid.cell_size;
        for (size_t i = 0; i < (size_t)patch->columns * grid.cell_size; i++, cells++) {
            const uint8_t old = at[i];
            at[i] = *cells;
            *cells = old;
        }
    }
}

static pcz_status edit_grid(zone_index *index, const pcz_option *option, const pcz_patch *patch,
                            pcz_error *error) {
    const pcz_grid grid = surface_grid(index, option);
    TRY(check_fit(grid, patch, error));
    uint8_t *cells = memory_copy(&index->allocator, patch->bytes, (size_t)patch->byte_count);
    if (!cells) {
        return FAIL_MEMORY(error);
    }
    const pcz_grid_edit edit = {sizeof edit,    patch->column, patch->row,    patch->layer,
                                patch->columns, patch->rows,   patch->layers, option->name};
    pcz_error said;
    exchange(grid, patch, (uint8_t *)option->bytes, cells);
    zone_index_listen(index, &said);
    const pcz_status status = index->type->grids->edited(index->surface, &edit);
    if (status != PCZ_OK) {
        exchange(grid, patch, (uint8_t *)option->bytes, cells);
    }
    memory_release(&index->allocator, cells, (size_t)patch->byte_count);
    return zone_index_heard(index, status, "edited", error);
}

pcz_status surface_edit(zone_index *index, const pcz_option *option, const pcz_patch *patch,
                        pcz_error *error) {
    if (index->type->grids) {
        return edit_grid(index, option, patch, error);
    }
    if (patch->layer != 0 || patch->layers != 1) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the grids of zone type '%s' have one layer",
                    index->type->info.name);
    }
    const pcz_geometry_patch edit = {.struct_size = sizeof edit,
                                     .column = patch->column,
                                     .row = patch->row,
                                     .columns = patch->columns,
                                     .rows = patch->rows,
                                     .option = option->name,
                                     .bytes = patch->bytes,
                                     .byte_count = patch->byte_count,
                                     .target = (void *)option->bytes};
    pcz_error said;
    zone_index_listen(index, &said);
    return zone_index_heard(index, index->type->geometry->patch(index->surface, &edit), "patch",
                            error);
}
