/* Rules for <pcz/ext/cells.h>. */
#include "check/plugin/rule.h"
#include "check/plugin/workout.h"

#include <pcz/ext/cells.h>

static void take_cell(void *user, const pcz_index_box *box, uint32_t depth) {
    for (int axis = 0; axis < 3; axis++) {
        if (!(box->min[axis] <= box->max[axis])) {
            trial_fail(user, "`list` gave a cell at depth %u with a NaN, or a min above its max",
                       depth);
        }
    }
}

static void try_cells(trial *t) {
    const pcz_ext_cells *cells = trial_extension(t, PCZ_EXT_CELLS, sizeof *cells, 1);
    if (!cells) {
        return;
    }
    strict_host *host = strict_host_open(t, (host_settings){0});
    workout_totals totals = {0};
    for (uint32_t step = 0; workout_step(host, (workout){.brief = true}, step, &totals); step++) {
        strict_host_guard(host, true);
        trial_enter(t, "list");
        cells->list(host->index, take_cell, t);
        strict_host_guard(host, false);
    }
    strict_host_close(host);
}

const rule cell_rules[] = {
    {
        .name = "cells-extension",
        .demand = "`list` gives proper boxes, whether the index is empty or full",
        .remedy = "Leave out cells that have no box yet, and only read the index",
        .try_type = try_cells,
        .faults = FAULT_QUERY_ALLOCATES,
    },
    {0},
};
