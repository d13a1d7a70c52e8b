/* Rules for the two ways of editing a surface. After each edit, it must be the one that a new index
 * makes of the edited options. */
#include "check/plugin/rule.h"
#include "check/plugin/sample_surface.h"

#include <pcz/ext/grids.h>

#include <stdlib.h>

enum { ROUNDS = 12, LARGEST_CELL = 8, NEAR_CORNER = 4, STARVED_EVERY = 4 };

static uint64_t digest_of(const sample_surface *sample) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < sample->chunk_count; i++) {
        sum += sample->chunks[i].digest;
    }
    return sum;
}

static void check_versions(const sample_surface *before, const sample_surface *after,
                           const char *call) {
    for (const sample_chunk *now = after->chunks; now < after->chunks + after->chunk_count; now++) {
        for (const sample_chunk *was = before->chunks; was < before->chunks + before->chunk_count;
             was++) {
            if (was->facts.key == now->facts.key && was->facts.version == now->facts.version &&
                was->digest != now->digest) {
                trial_fail(after->trial, "`%s` changed a chunk's mesh but not its version", call);
            }
        }
    }
}

/* `sample` still has the chunks from before the edit. */
static void judge_edit(sample_surface *sample, const char *call) {
    sample_surface *before = trial_allocate(sample->trial, sizeof *before);
    before->chunk_count = sample->chunk_count;
    memcpy(before->chunks, sample->chunks, sample->chunk_count * sizeof *sample->chunks);
    sample_surface *fresh = sample_open(sample->trial, sample);
    sample_gather(fresh, 0);
    sample_gather(sample, 0);
    if (digest_of(sample) != digest_of(fresh)) {
        trial_fail(sample->trial,
                   "after `%s`, its surface is not the one that a new index makes of its options",
                   call);
    }
    check_versions(before, sample, call);
    sample_close(fresh);
    free(before);
}

/* Some edits are refused their first request for memory. */
static void begin_edit(sample_surface *sample, uint32_t round, const char *call) {
    strict_host *host = sample->host;
    strict_host_guard(host, false);
    host->settings.refused_request = round % STARVED_EVERY == 2 ? host->requests + 1 : 0;
    trial_enter(sample->trial, call);
}

/* One of the option's own, and so a valid one. In every other round it is not zero, if any is not.
 */
static const uint8_t *pick_cell(sample_surface *sample, const pcz_option *option, size_t size,
                                uint32_t round) {
    const uint8_t *bytes = option->bytes;
    const size_t start = random_below(&sample->host->cases, (uint32_t)option->byte_count);
    size_t at = start;
    for (size_t i = 1; round % 2 && !bytes[at] && i < option->byte_count; i++) {
        at = (start + i) % option->byte_count;
    }
    return bytes + at / size * size;
}

static bool try_one_patch(sample_surface *sample, const pcz_option *option,
                          pcz_geometry_patch patch, uint32_t round) {
    void *old = memcpy(trial_allocate(sample->trial, option->byte_count), option->bytes,
                       option->byte_count);
    patch.struct_size = sizeof patch;
    patch.option = option->name;
    patch.target = (void *)option->bytes;
    begin_edit(sample, round, "patch");
    const bool taken = sample->calls->patch(sample->host->index, &patch) == PCZ_OK;
    strict_host_guard(sample->host, true);
    if (!taken && memcmp(old, option->bytes, option->byte_count) != 0) {
        trial_fail(sample->trial, "`patch` failed, and yet wrote to its target");
    }
    free(old);
    return taken;
}

/* The size of a cell is the plugin's secret, so each that could be is tried. */
static uint32_t patch_option(sample_surface *sample, const pcz_option *option) {
    random_cases *cases = &sample->host->cases;
    uint8_t cell[LARGEST_CELL] = {0};
    uint32_t count = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        pcz_geometry_patch patch = {.columns = 1, .rows = 1, .bytes = cell};
        patch.column = random_below(cases, NEAR_CORNER);
        patch.row = random_below(cases, NEAR_CORNER);
        bool taken = false;
        for (size_t size = 1; !taken && size <= LARGEST_CELL; size++) {
            if (option->byte_count % size == 0) {
                memcpy(cell, pick_cell(sample, option, size, round), size);
                patch.byte_count = size;
                taken = try_one_patch(sample, option, patch, round);
            }
        }
        judge_edit(sample, "patch");
        count += taken;
        *(round % 2 ? &patch.column : &patch.row) = UINT32_MAX;
        if (taken && try_one_patch(sample, option, patch, round)) {
            trial_fail(sample->trial, "`patch` took a rectangle that is far outside its grid");
        }
    }
    return count;
}

static uint32_t pick_run(random_cases *cases, uint32_t limit, uint32_t *first) {
    *first = random_below(cases, limit);
    return 1 + random_below(cases, limit - *first);
}

static void fill_box(const pcz_grid *grid, const pcz_grid_edit *edit, const uint8_t *cell,
                     uint8_t *bytes) {
    for (size_t layer = edit->layer; layer < edit->layer + edit->layers; layer++) {
        for (size_t row = edit->row; row < edit->row + edit->rows; row++) {
            for (size_t column = edit->column; column < edit->column + edit->columns; column++) {
                const size_t at = (layer * grid->rows + row) * grid->columns + column;
                memmove(bytes + at * grid->cell_size, cell, grid->cell_size);
            }
        }
    }
}

static uint32_t edit_option(sample_surface *sample, const pcz_option *option) {
    trial *t = sample->trial;
    const pcz_ext_grids *calls = subject_extension(t->type, PCZ_EXT_GRIDS);
    random_cases *cases = &sample->host->cases;
    pcz_grid grid = {0};
    trial_enter(t, "describe");
    if (!calls->describe(sample->host->index, option->name, &grid)) {
        return 0;
    }
    if ((double)grid.columns * grid.rows * grid.layers * grid.cell_size !=
        (double)option->byte_count) {
        trial_fail(t, "`describe` gave a grid that does not fill the option '%s'", option->name);
    }
    uint8_t *old = trial_allocate(t, option->byte_count), *bytes = (uint8_t *)option->bytes;
    uint32_t count = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        pcz_grid_edit edit = {sizeof edit, .option = option->name};
        edit.columns = pick_run(cases, grid.columns, &edit.column);
        edit.rows = pick_run(cases, grid.rows, &edit.row);
        edit.layers = pick_run(cases, grid.layers, &edit.layer);
        memcpy(old, bytes, option->byte_count);
        fill_box(&grid, &edit, pick_cell(sample, option, grid.cell_size, round), bytes);
        begin_edit(sample, round, "edited");
        if (calls->edited(sample->host->index, &edit) == PCZ_OK) {
            count++;
        } else {
            memcpy(bytes, old, option->byte_count);
        }
        strict_host_guard(sample->host, true);
        judge_edit(sample, "edited");
    }
    free(old);
    return count;
}

static void edit_each_option(trial *t, uint32_t (*edit)(sample_surface *, const pcz_option *)) {
    sample_surface *sample = sample_open(t, NULL);
    sample->materials = subject_extension(t->type, PCZ_EXT_MATERIALS);
    sample->material_count = UINT32_MAX;
    sample_gather(sample, 0);
    const pcz_index_desc *desc = sample->host->desc;
    uint32_t count = 0;
    for (const pcz_option *at = desc->options; at < desc->options + desc->option_count; at++) {
        count += at->kind == PCZ_OPTION_BYTES && at->byte_count > 0 ? edit(sample, at) : 0;
    }
    sample_compare_casts(sample);
    trial_remark(t, "'%s' took %u edits", t->type->table.name, count);
    sample_close(sample);
}

static void try_patch(trial *t) {
    const pcz_ext_geometry *calls = trial_extension(t, PCZ_EXT_GEOMETRY, sizeof *calls, 4);
    if (calls && calls->patch) {
        edit_each_option(t, patch_option);
    } else if (calls) {
        trial_remark(t, "'%s' has none", t->type->table.name);
    }
}

static void try_grids(trial *t) {
    if (trial_extension(t, PCZ_EXT_GRIDS, sizeof(pcz_ext_grids), 2)) {
        edit_each_option(t, edit_option);
    }
}

const rule edit_rules[] = {
    {
        .name = "geometry-patch",
        .demand = "`patch` edits its option and its surface alike, or changes nothing",
        .remedy = "Check the rectangle before you write, and give each chunk that changes a new "
                  "version",
        .try_type = try_patch,
        .faults = SURFACE_FAULTS,
    },
    {
        .name = "grids-extension",
        .demand = "`edited` brings the surface up to date with its option, or changes nothing",
        .remedy = "Measure again each chunk in or beside the box, and give it a new version",
        .try_type = try_grids,
        .faults = SURFACE_FAULTS,
    },
    {0},
};
