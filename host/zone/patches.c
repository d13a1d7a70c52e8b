#include "zone/patches.h"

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
    ARRAY(patched_row) rows;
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

static pcz_status apply(zone_index *index, const pcz_option *option, const pcz_patch *patch,
                        pcz_error *error) {
    const pcz_geometry_patch edit = {.struct_size = sizeof edit,
                                     .column = patch->column,
                                     .row = patch->row,
                                     .columns = patch->columns,
                                     .rows = patch->rows,
                                     .option = option->name,
                                     .bytes = patch->bytes,
                                     .byte_count = patch->byte_count,
                                     .target = (void *)option->bytes};
    return zone_index_patch(index, &edit, error);
}

static bool can_be_patched(const zone_index *index) {
    return index->surface && index->type->geometry->patch;
}

/* The next run of edited cells in a row, from the end of the last one. */
static bool next_run(const patched_grid *grid, pcz_patch *run) {
    const patched_row *row = &grid->rows.items[run->row];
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
    for (const patched_grid *grid = patches; grid && can_be_patched(index); grid = grid->next) {
        const pcz_option *option = find_bytes(index, grid->option);
        const bool fits = option && option->byte_count == grid->byte_count;
        for (uint32_t row = 0; fits && row < grid->rows.count; row++) {
            for (pcz_patch run = {.row = row, .rows = 1}; next_run(grid, &run);) {
                TRY(apply(index, option, &run, error));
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
                              const pcz_option *option, uint64_t cell_size) {
    for (; *patches; patches = &(*patches)->next) {
        if (strcmp((*patches)->option, option->name) == 0 &&
            (*patches)->byte_count == option->byte_count && (*patches)->cell_size == cell_size) {
            return *patches;
        }
    }
    const patched_grid grid = {.option = memory_copy_text(allocator, option->name),
                               .byte_count = option->byte_count,
                               .cell_size = cell_size};
    *patches = grid.option ? memory_copy(allocator, &grid, sizeof grid) : NULL;
    if (!*patches) {
        memory_release_text(allocator, grid.option);
    }
    return *patches;
}

static bool make_room(const pcz_allocator *allocator, patched_grid *grid, const pcz_patch *patch) {
    const uint32_t width = patch->column + patch->columns;
    bool done = array_fit_zeroed(allocator, &grid->rows, patch->row + patch->rows);
    for (uint32_t i = 0; done && i < patch->rows; i++) {
        patched_row *row = &grid->rows.items[patch->row + i];
        done = array_fit_zeroed(allocator, &row->is_set, width) &&
               array_fit_zeroed(allocator, &row->bytes, width * grid->cell_size);
    }
    return done;
}

static void remember(patched_grid *grid, const pcz_patch *patch) {
    const size_t size = patch->columns * grid->cell_size;
    for (uint32_t i = 0; i < patch->rows; i++) {
        patched_row *row = &grid->rows.items[patch->row + i];
        memcpy(row->bytes.items + patch->column * grid->cell_size,
               (const char *)patch->bytes + i * size, size);
        memset(row->is_set.items + patch->column, true, patch->columns);
    }
}

/* Zero for a patch that cannot be of whole cells within the grid, which the zone type will refuse.
 */
static uint64_t cell_size_of(const pcz_patch *patch, const pcz_option *option) {
    const uint64_t cells = (uint64_t)patch->columns * patch->rows;
    const uint64_t size = cells && patch->byte_count % cells == 0 ? patch->byte_count / cells : 0;
    const double reach = ((double)patch->column + patch->columns) *
                         ((double)patch->row + patch->rows) * (double)size;
    return reach <= (double)option->byte_count && reach < UINT32_MAX ? size : 0;
}

static pcz_status patch_zone(pcz_world *world, zone_record *zone, const pcz_patch *patch) {
    pcz_error *error = &world->error;
    if (!patch || !patch->option || !patch->bytes) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the patch, its option or its bytes are null");
    }
    CHECK_RESERVED(patch, error);
    if (!can_be_patched(zone->index)) {
        return FAIL(error, PCZ_ERROR_UNSUPPORTED, "it has no surface that can be edited");
    }
    const pcz_option *option = find_bytes(zone->index, patch->option);
    if (!option) {
        return FAIL(error, PCZ_ERROR_NOT_FOUND, "it was given no bytes option '%.200s'",
                    patch->option);
    }
    const uint64_t cell_size = cell_size_of(patch, option);
    patched_grid *grid =
        cell_size ? grid_for(&world->allocator, &zone->patches, option, cell_size) : NULL;
    if (cell_size && !(grid && make_room(&world->allocator, grid, patch))) {
        return FAIL_MEMORY(error);
    }
    TRY(apply(zone->index, option, patch, error));
    if (grid) {
        remember(grid, patch);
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
