#include "zone_octree/cells.h"

#include "common/services.h"
#include "zone_octree/grid.h"

/* Deeper cells are shared out by count, which keeps any tree within TREE_MAX_DEPTH. */
enum { MAX_SPATIAL_DEPTH = 20 };

typedef struct divider {
    const pcz_host *host;
    octree_cells *cells;
    octree_grid *grid;
    uint32_t grid_first; /* where the picks that the grid sorted begin */
} divider;

typedef struct key_run {
    uint32_t first, end;
} key_run;

static uint32_t items_in(const octree_grid *grid, key_run run) {
    return grid->starts[run.end] - grid->starts[run.first];
}

/* The fullest run that is worth halving, or `count`. */
static uint32_t fullest_run(const octree_grid *grid, const key_run *runs, uint32_t count) {
    uint32_t fullest = count;
    uint32_t most = CELL_CAPACITY;
    for (uint32_t i = 0; i < count; i++) {
        if (runs[i].end - runs[i].first > 1 && items_in(grid, runs[i]) > most) {
            fullest = i;
            most = items_in(grid, runs[i]);
        }
    }
    return fullest;
}

/* Halves a run until there are eight. An empty half takes no lane. */
static uint32_t halve_runs(const octree_grid *grid, key_run whole, key_run runs[BLOCK_LANES]) {
    uint32_t count = 1;
    runs[0] = whole;
    for (uint32_t i = 0; count < BLOCK_LANES && (i = fullest_run(grid, runs, count)) < count;) {
        const bool has_large = runs[i].end > grid->key_count;
        const uint32_t middle = has_large ? grid->key_count : (runs[i].first + runs[i].end) / 2;
        const key_run low = {runs[i].first, middle};
        const key_run high = {middle, runs[i].end};
        runs[i] = items_in(grid, low) > 0 ? low : high;
        if (items_in(grid, low) > 0 && items_in(grid, high) > 0) {
            runs[count++] = high;
        }
    }
    return count;
}

/* The children's items are left for the caller to set. */
static octree_cell *add_children(const divider *work, uint32_t parent, uint32_t count) {
    octree_cells *cells = work->cells;
    if (!zone_reserve(work->host, cells, cells->count, cells->count + BLOCK_LANES)) {
        return NULL;
    }
    octree_cell *children = &cells->items[cells->count];
    for (uint32_t i = 0; i < count; i++) {
        children[i] = (octree_cell){.depth = cells->items[parent].depth + 1};
    }
    cells->items[parent].first_child = cells->count;
    cells->items[parent].child_count = count;
    cells->count += count;
    return children;
}

/* Divides a cell as far as the grid tells its items apart. */
static bool divide_by_grid(const divider *work, uint32_t cell, key_run keys) {
    key_run runs[BLOCK_LANES];
    const uint32_t count = halve_runs(work->grid, keys, runs);
    if (count == 1 || work->cells->items[cell].depth >= MAX_SPATIAL_DEPTH) {
        return true;
    }
    const uint32_t first_child = work->cells->count;
    octree_cell *children = add_children(work, cell, count);
    if (!children) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        children[i].first = work->grid_first + work->grid->starts[runs[i].first];
        children[i].count = items_in(work->grid, runs[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!divide_by_grid(work, first_child + i, runs[i])) {
            return false;
        }
    }
    return true;
}

/* For items that no plane parts, such as those with one centre. */
static bool divide_by_count(const divider *work, uint32_t cell) {
    const octree_cell whole = work->cells->items[cell];
    uint32_t share = CELL_CAPACITY;
    while ((whole.count - 1) / share >= BLOCK_LANES) {
        share *= BLOCK_LANES;
    }
    octree_cell *child = add_children(work, cell, (whole.count - 1) / share + 1);
    if (!child) {
        return false;
    }
    for (uint32_t done = 0; done < whole.count; done += share, child++) {
        child->first = whole.first + done;
        child->count = whole.count - done < share ? whole.count - done : share;
    }
    return true;
}

/* A cell that one grid leaves too full comes up again, and gets a grid that fits its items. */
static bool divide_all(divider *work, const item_selection *selection, uint32_t uncut_axis,
                       uint64_t *scratch) {
    for (uint32_t i = 0; i < work->cells->count; i++) {
        const octree_cell cell = work->cells->items[i];
        if (cell.count <= CELL_CAPACITY || cell.child_count > 0) {
            continue;
        }
        const item_selection inside = {selection->items, selection->picks + cell.first, cell.count};
        octree_grid_sort(work->grid, &inside, uncut_axis, scratch);
        work->grid_first = cell.first;
        if (!divide_by_grid(work, i, (key_run){0, work->grid->key_count + 1}) ||
            (work->cells->items[i].child_count == 0 && !divide_by_count(work, i))) {
            return false;
        }
    }
    return true;
}

bool octree_cells_divide(const pcz_host *host, const item_selection *selection, uint32_t uncut_axis,
                         uint32_t depth, octree_cells *cells) {
    if (!zone_reserve(host, cells, 0, 1 + selection->count / (CELL_CAPACITY / 4))) {
        return false;
    }
    cells->items[0] = (octree_cell){.count = selection->count, .depth = depth};
    cells->count = 1;
    if (selection->count <= CELL_CAPACITY) {
        return true;
    }
    divider work = {
        .host = host, .cells = cells, .grid = zone_allocate(host, 1, sizeof *work.grid)};
    uint64_t *scratch = zone_allocate(host, selection->count, sizeof *scratch);
    const bool divided = work.grid && scratch && divide_all(&work, selection, uncut_axis, scratch);
    zone_release(host, scratch, selection->count, sizeof *scratch);
    zone_release(host, work.grid, 1, sizeof *work.grid);
    return divided;
}
