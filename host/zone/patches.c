#include "zone/patches.h"

#include "loader/surface_calls.h"
#include "world/handle.h"

#include <pcz/geometry.h>

/* Cells are kept by their place, so that a million strokes of a brush take no more than the grid.
 */
typedef struct patched_row {
    ARRAY(uint8_t) bytes;
    ARRAY(bool) is_set; /* for each column */
} patched_row;

struct patched_grid {
    patched_grid *next;
    char *option;
    uint64_t byte_count, cell_size;
    uint32_t layer_rows;     /* zero if it has no layers */
    ARRAY(patched_row) rows; /* layer after layer */
};

static const pcz_option *find_bytes(const zone_index *index, const char *name) {
    for (uint32_t i = 0; i < index->option_count; i++) {
        const pcz_option *option = &index->options[i];
        if (option->kind == PCZ_OPTION_BYTES && strcmp(option->name, name) == 0) {
            return option;
        }
    }
    return NULL;
}

/* The next run of edited cells in a row, from the end of the last one. */
static bool next_run(const patched_grid *grid, const patched_row *row, pcz_patch *run) {
    uint32_t at = run->column + run->columns;
    while (at < row->is_set.count && !row->is_set.items[at]) {
        at++;
    }
    run->column = at;
    while (at < row->is_set.count && row->is_set.items[at]) {
        at++;
    }
    run->columns = at - run->column;
    run->bytes = run->columns ? row->bytes.items + run->column * grid->cell_size : NULL;
    run->byte_count = run->columns * grid->cell_size;
    return run->columns > 0;
}

pcz_status patches_replay(const patched_grid *patches, zone_index *index, pcz_error *error) {
    for (const patched_grid *grid = patches; grid && surface_can_be_edited(index);
         grid = grid->next) {
        const pcz_option *option = find_bytes(index, grid->option);
        const bool fits = option && option->byte_count == grid->byte_count &&
                          surface_grid(index, option).rows == grid->layer_rows;
        for (uint32_t row = 0; fits && row < grid->rows.count; row++) {
            pcz_patch run = {.option = option->name,
                             .row = grid->layer_rows ? row % grid->layer_rows : row,
                             .layer = grid->layer_rows ? row / grid->layer_rows : 0,
                             .rows = 1,
                             .layers = 1};
            while (next_run(grid, &grid->rows.items[row], &run)) {
                TRY(surface_edit(index, option, &run, error));
            }
        }
    }
    return PCZ_OK;
}

void patches_forget(const pcz_allocator *allocator, patched_grid **patches) {
    while (*patches) {
        patched_grid *grid = *patches;
        *patches = grid->next;
        for (uint32_t i = 0; i < grid->rows.count; i++) {
            array_release(allocator, &grid->rows.items[i].bytes);
            array_release(allocator, &grid->rows.items[i].is_set);
        }
        array_release(allocator, &grid->rows);
        memory_release_text(allocator, grid->option);
        memory_release(allocator, grid, sizeof *grid);
    }
}

void patches_keep_if_present(const pcz_allocator *allocator, patched_grid **patches,
                             const zone_index *old, const zone_index *next) {
    for (const patched_grid *grid = *patches; grid; grid = grid->next) {
        const pcz_option *was = find_bytes(old, grid->option);
        const pcz_option *now = find_bytes(next, grid->option);
        if (!was || !now || was->byte_count != now->byte_count ||
            memcmp(was->bytes, now->bytes, (size_t)was->byte_count) != 0) {
            patches_forget(allocator, patches);
            return;
        }
    }
}

static patched_grid *grid_for(const pcz_allocator *allocator, patched_grid **patches,
                              const pcz_option *option, uint64_t cell_size, uint32_t layer_rows) {
    for (; *patches; patches = &(*patches)->next) {
        if (strcmp((*patches)->option, option->name) == 0 &&
            (*patches)->byte_count == option->byte_count && (*patches)->cell_size == cell_size &&
            (*patches)->layer_rows == layer_rows) {
            return *patches;
        }
    }
    const patched_grid grid = {.option = memory_copy_text(allocator, option->name),
                               .byte_count = option->byte_count,
                               .cell_size = cell_size,
                               .layer_rows = layer_rows};
    *patches = grid.option ? memory_copy(allocator, &grid, sizeof grid) : NULL;
    if (!*patches) {
        memory_release_text(allocator, grid.option);
    }
    return *patches;
}

/* The place in the grid's rows of one of a patch's. */
static uint32_t row_of(const patched_grid *grid, const pcz_patch *patch, uint32_t line) {
    return (patch->layer + line / patch->rows) * grid->layer_rows + patch->row + line % patch->rows;
}

static bool make_room(const pcz_allocator *allocator, patched_grid *grid, const pcz_patch *patch) {
    const uint32_t width = patch->column + patch->columns, lines = patch->rows * patch->layers;
    bool done = array_fit_zeroed(allocator, &grid->rows, row_of(grid, patch, lines - 1) + 1);
    for (uint32_t i = 0; done && i < lines; i++) {
        patched_row *row = &grid->rows.items[row_of(grid, patch, i)];
        done = array_fit_zeroed(allocator, &row->is_set, width) &&
               array_fit_zeroed(allocator, &row->bytes, width * grid->cell_size);
    }
    return done;
}

static void remember(patched_grid *grid, const pcz_patch *patch) {
    const size_t size = patch->columns * grid->cell_size;
    for (uint32_t i = 0; i < patch->rows * patch->layers; i++) {
        patched_row *row = &grid->rows.items[row_of(grid, patch, i)];
        memcpy(row->bytes.items + patch->column * grid->cell_size,
               (const char *)patch->bytes + i * size, size);
        memset(row->is_set.items + patch->column, true, patch->columns);
    }
}

/* Zero for a patch that cannot be of whole cells within the grid, which will be refused. */
static uint64_t cell_size_of(const pcz_patch *patch, const pcz_option *option,
                             uint32_t layer_rows) {
    const double cells = (double)patch->columns * patch->rows * patch->layers;
    const double size = cells > 0 ? (double)patch->byte_count / cells : 0;
    const double rows =
        ((double)patch->layer + patch->layers - 1) * layer_rows + patch->row + patch->rows;
    const double reach = ((double)patch->column + patch->columns) * rows * size;
    return size == floor(size) && patch->byte_count <= option->byte_count &&
                   reach <= (double)option->byte_count && reach < UINT32_MAX
               ? (uint64_t)size
               : 0;
}

static pcz_status patch_zone(pcz_world *world, zone_record *zone, const pcz_patch *patch) {
    pcz_error *error = &world->error;
    if (!patch || !patch->option || !patch->bytes) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the patch, its option or its bytes are null");
    }
    CHECK_RESERVED(patch, error);
    if (!surface_can_be_edited(zone->index)) {
        return FAIL(error, PCZ_ERROR_UNSUPPORTED, "it has no surface that can be edited");
    }
    const pcz_option *option = find_bytes(zone->index, patch->option);
    if (!option) {
        return FAIL(error, PCZ_ERROR_NOT_FOUND, "it was given no bytes option '%.200s'",
                    patch->option);
    }
    pcz_patch box = *patch;
    box.layers += box.layers == 0;
    const uint32_t layer_rows = surface_grid(zone->index, option).rows;
    const uint64_t cell_size = cell_size_of(&box, option, layer_rows);
    patched_grid *grid =
        cell_size ? grid_for(&world->allocator, &zone->patches, option, cell_size, layer_rows)
                  : NULL;
    if (cell_size && !(grid && make_room(&world->allocator, grid, &box))) {
        return FAIL_MEMORY(error);
    }
    TRY(surface_edit(zone->index, option, &box, error));
    if (grid) {
        remember(grid, &box);
    }
    return PCZ_OK;
}

pcz_status pcz_zone_patch(pcz_world *world, pcz_zone handle, const pcz_patch *patch) {
    uint32_t index;
    TRY(zone_resolve(world, handle, &index, error_of(world)));
    zone_record *zone = &world->zones.items[index];
    const pcz_status status = patch_zone(world, zone, patch);
    if (status != PCZ_OK) {
        message_prepend(&world->error, "zone '%.200s': ", zone_label(zone));
    }
    return status;
}
