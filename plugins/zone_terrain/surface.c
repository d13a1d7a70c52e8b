/* Heights, normals and rays, at full resolution. All work in columns, units of height and rows. */
#include "zone_terrain/terrain.h"

#include <math.h>

/* A share of a ray's coordinates that is well above their rounding. */
static const double ROUNDING = 1e-14;
/* A component of a direction below this counts as zero, which keeps its reciprocal finite. */
static const double STILL = 1e-100;

enum { PREFETCHED_LEVELS = 3 };

/* A cell's surface: first + u * across + v * down + min(u, v) * twist, for u and v from 0 to 1. */
typedef struct cell {
    double first, across, down, twist;
} cell;

static inline double lower(double a, double b) {
    return a < b ? a : b;
}

static inline double higher(double a, double b) {
    return a > b ? a : b;
}

static inline cell cell_at(const terrain *land, uint32_t column, uint32_t row) {
    const double first = sample_at(land, column, row);
    const double across = sample_at(land, column + 1, row) - first;
    const double down = sample_at(land, column, row + 1) - first;
    return (cell){first, across, down,
                  sample_at(land, column + 1, row + 1) - first - across - down};
}

static inline double cell_height(const cell *at, double u, double v) {
    return at->first + u * at->across + v * at->down + lower(u, v) * at->twist;
}

void terrain_normal(const terrain *land, double per_column, double per_row, double out[3]) {
    const double x = per_column * land->scale[1] / land->scale[0];
    const double z = per_row * land->scale[1] / land->scale[2];
    const double length = sqrt(x * x + 1 + z * z);
    out[0] = -x / length;
    out[1] = 1 / length;
    out[2] = -z / length;
}

static void cell_normal(const terrain *land, const cell *at, double u, double v, double out[3]) {
    terrain_normal(land, at->across + (u < v ? at->twist : 0), at->down + (u < v ? 0 : at->twist),
                   out);
}

/* Rounding must leave no gap between terrains that meet. */
static bool is_over(const terrain *land, const double point[3], int axis) {
    const double offset = point[axis] - land->origin[axis];
    const double slack = ROUNDING * (fabs(land->origin[axis]) + land->size[axis]);
    return offset >= -slack && offset <= land->size[axis] + slack;
}

bool terrain_ground(const terrain *land, double point[3], double normal[3]) {
    if (!is_over(land, point, 0) || !is_over(land, point, 2)) {
        return false;
    }
    const double x = lower(higher((point[0] - land->origin[0]) / land->scale[0], 0), land->columns);
    const double z = lower(higher((point[2] - land->origin[2]) / land->scale[2], 0), land->rows);
    const uint32_t column = least((uint32_t)x, land->columns - 1);
    const uint32_t row = least((uint32_t)z, land->rows - 1);
    if (is_hole(land, column, row)) {
        return false;
    }
    const cell at = cell_at(land, column, row);
    const double u = x - column;
    const double v = z - row;
    point[1] = land->origin[1] + cell_height(&at, u, v) * land->scale[1];
    cell_normal(land, &at, u, v, normal);
    return true;
}

typedef struct caster {
    const terrain *land;
    double origin[3], step[3];
    double reciprocal[3]; /* zero for an axis that it does not move along */
    double slack;         /* in height: so near counts as a hit, and no ray slips between cells */
    double distance;
    tile hit; /* the cell at that distance */
} caster;

static inline double coordinate(const caster *job, int axis, double t) {
    return job->origin[axis] + t * job->step[axis];
}

/* How far the ray is above a cell. */
static inline double clearance(const caster *job, tile at, const cell *ground, double t) {
    return coordinate(job, 1, t) -
           cell_height(ground, coordinate(job, 0, t) - at.column, coordinate(job, 2, t) - at.row);
}

/* For a part of the ray that is over one triangle. */
static inline bool cast_triangle(caster *job, tile at, const cell *ground, double from, double to) {
    const double before = clearance(job, at, ground, from);
    const double after = clearance(job, at, ground, to);
    if (lower(before, after) > job->slack || higher(before, after) < -job->slack) {
        return false;
    }
    job->hit = at;
    job->distance = fabs(before) <= job->slack ? from
                    : before * after < 0 ? lower(from + (to - from) * before / (before - after), to)
                                         : to;
    return true;
}

static inline bool cast_cell(caster *job, tile at, double from, double to) {
    if (is_hole(job->land, at.column, at.row)) {
        return false;
    }
    const cell ground = cell_at(job->land, at.column, at.row);
    /* Most cells that a ray is over, it is well above. */
    const double top =
        ground.first + higher(higher(0, ground.across),
                              higher(ground.down, ground.across + ground.down + ground.twist));
    if (lower(coordinate(job, 1, from), coordinate(job, 1, to)) > top + 2 * job->slack) {
        return false;
    }
    const double lead = (job->origin[0] - at.column) - (job->origin[2] - at.row);
    const double closing = job->step[2] - job->step[0];
    const double diagonal = closing != 0 ? lead / closing : to;
    if (diagonal > from && diagonal < to) {
        return cast_triangle(job, at, &ground, from, diagonal) ||
               cast_triangle(job, at, &ground, diagonal, to);
    }
    return cast_triangle(job, at, &ground, from, to);
}

/* Whether the ray starts in the far half of a tile, and when it changes halves, if it does. */
static inline bool starts_beyond(const caster *job, int axis, uint32_t middle, uint32_t end,
                                 double from, double *change) {
    *change = INFINITY;
    if (middle >= end) {
        return false;
    }
    if (job->reciprocal[axis] == 0) {
        return job->origin[axis] >= middle;
    }
    const double when = (middle - job->origin[axis]) * job->reciprocal[axis];
    *change = when > from ? when : INFINITY;
    return (when > from) == (job->reciprocal[axis] < 0);
}

/* Narrows a part of the ray to a slab. False if none is left. */
static inline bool clip(const caster *job, int axis, double low, double high, double *from,
                        double *to) {
    if (job->reciprocal[axis] == 0) {
        return job->origin[axis] >= low && job->origin[axis] <= high;
    }
    const double at_low = (low - job->origin[axis]) * job->reciprocal[axis];
    const double at_high = (high - job->origin[axis]) * job->reciprocal[axis];
    *from = higher(*from, lower(at_low, at_high));
    *to = lower(*to, higher(at_low, at_high));
    return *from <= *to;
}

/* Narrows it to where it is level with some of a tile, which leaves fewer children to try. */
static inline bool clip_to_range(const caster *job, tile at, double *from, double *to) {
    const height_range *range = tile_range(job->land, at);
    return clip(job, 1, range->low - 2 * job->slack, range->high + 2 * job->slack, from, to);
}

/* One axis of a walk from cell to cell. */
typedef struct stride {
    uint32_t cell, last; /* the one that it is in, and the last of the tile that it can come to */
    double change;       /* when it leaves that cell */
} stride;

static inline double time_of_leaving(const caster *job, int axis, stride way) {
    const double border = way.cell + (job->reciprocal[axis] > 0);
    return way.cell == way.last ? INFINITY : (border - job->origin[axis]) * job->reciprocal[axis];
}

static inline stride stride_from(const caster *job, int axis, uint32_t first, uint32_t end,
                                 double from) {
    stride way = {.cell = (uint32_t)lower(higher(coordinate(job, axis, from), first), end - 1)};
    way.last = job->reciprocal[axis] == 0 ? way.cell : job->reciprocal[axis] > 0 ? end - 1 : first;
    way.change = time_of_leaving(job, axis, way);
    return way;
}

static inline void stride_on(const caster *job, int axis, stride *way) {
    way->cell = way->last > way->cell ? way->cell + 1 : way->cell - 1;
    way->change = time_of_leaving(job, axis, *way);
}

/* Each row of samples is a cache miss of its own, so all of them are asked for at once. */
static bool cast_leaf(caster *job, tile at, double from, double to) {
    const terrain *land = job->land;
    const cell_rect cells = tile_cells(land, at);
    stride across = stride_from(job, 0, cells.left, cells.right, from);
    stride down = stride_from(job, 2, cells.top, cells.bottom, from);
    const uint32_t end_row = stride_from(job, 2, cells.top, cells.bottom, to).cell;
    for (uint32_t row = least(down.cell, end_row); row <= down.cell + 1 || row <= end_row + 1;
         row++) {
        __builtin_prefetch(land->samples +
                           ((size_t)row * (land->columns + 1) + across.cell) * sample_size(land));
    }
    for (;;) {
        const double end = higher(from, lower(lower(across.change, down.change), to));
        if (cast_cell(job, (tile){0, across.cell, down.cell}, from, end)) {
            return true;
        }
        if (end >= to) {
            return false;
        }
        if (across.change <= down.change) {
            stride_on(job, 0, &across);
        } else {
            stride_on(job, 2, &down);
        }
        from = end;
    }
}

/* The ranges of small tiles are many, and each is a cache miss that would wait for its parent's. A
 * tile of eight leaves a side has few enough lines of them to ask for at once. */
__attribute__((always_inline)) static inline void prefetch_ranges(const terrain *land, tile at) {
    for (uint32_t down = 1; down <= PREFETCHED_LEVELS; down++) {
        const tier *tiles = &land->tiers[at.shift - down];
        for (uint32_t row = at.row << down; row < least((at.row + 1) << down, tiles->rows); row++) {
            __builtin_prefetch(tile_range(land, (tile){at.shift - down, at.column << down, row}));
        }
    }
}

/* The ray is over the tile from `from` to `to`. Its children share that out, with no gaps. */
static bool cast_tile(caster *job, tile at, double from, double to) {
    if (at.shift == LEAF_SHIFT) {
        return cast_leaf(job, at, from, to);
    }
    if (at.shift == LEAF_SHIFT + PREFETCHED_LEVELS) {
        prefetch_ranges(job->land, at);
    }
    const tile last = tile_child(at, 3);
    double next_column, next_row;
    const bool far_column =
        starts_beyond(job, 0, last.column << last.shift, job->land->columns, from, &next_column);
    const bool far_row =
        starts_beyond(job, 2, last.row << last.shift, job->land->rows, from, &next_row);
    tile child = tile_child(at, (far_column ? 1u : 0u) | (far_row ? 2u : 0u));
    for (;;) {
        const double end = lower(lower(next_column, next_row), to);
        double enter = from, leave = end;
        if (clip_to_range(job, child, &enter, &leave) && cast_tile(job, child, enter, leave)) {
            return true;
        }
        if (end >= to) {
            return false;
        }
        if (next_column <= next_row) {
            child.column ^= 1;
            next_column = INFINITY;
        } else {
            child.row ^= 1;
            next_row = INFINITY;
        }
        from = end;
    }
}

bool terrain_cast(const terrain *land, const pcz_geometry_ray *ray, pcz_geometry_hit *out) {
    caster job = {.land = land};
    for (int axis = 0; axis < 3; axis++) {
        job.origin[axis] = (ray->origin[axis] - land->origin[axis]) / land->scale[axis];
        job.step[axis] = ray->direction[axis] / land->scale[axis];
        job.reciprocal[axis] = fabs(job.step[axis]) > STILL ? 1 / job.step[axis] : 0;
    }
    const height_range *range = tile_range(land, root_tile(land));
    const double drift =
        ROUNDING * (fabs(job.origin[0]) + fabs(job.origin[2]) + land->columns + land->rows);
    job.slack = drift * (range->high - range->low) +
                ROUNDING * (fabs(job.origin[1]) + fabsf(range->low) + fabsf(range->high));
    double from = ray->from;
    double to = ray->to;
    const bool hit = (ray->mask & land->mask) &&
                     clip(&job, 0, -drift, land->columns + drift, &from, &to) &&
                     clip(&job, 2, -drift, land->rows + drift, &from, &to) &&
                     clip_to_range(&job, root_tile(land), &from, &to) &&
                     cast_tile(&job, root_tile(land), from, to);
    if (hit) {
        const cell ground = cell_at(land, job.hit.column, job.hit.row);
        out->distance = job.distance;
        out->feature = (uint64_t)job.hit.row * land->columns + job.hit.column;
        cell_normal(land, &ground, coordinate(&job, 0, job.distance) - job.hit.column,
                    coordinate(&job, 2, job.distance) - job.hit.row, out->normal);
    }
    return hit;
}
