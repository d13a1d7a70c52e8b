/* A grid of heights, and a quadtree over it.
 *
 * Columns run along +X and rows along +Z. A cell lies between four samples, and is two triangles
 * that share the diagonal from its first sample to its last. Heights are kept in the samples' own
 * units. A tile is a square of 1 << shift cells, cut short at the grid's far edges. */
#ifndef ZONE_TERRAIN_TERRAIN_H
#define ZONE_TERRAIN_TERRAIN_H

#include <pcz/ext/hits.h>
#include <pcz/ext/materials.h>
#include <string.h>

enum {
    LEAF_SHIFT = 3, /* of the smallest tile that has a range, and the smallest chunk */
    MOST_CHUNK_SHIFT = 7,
    MOST_SHIFT = 15
};

typedef struct height_range {
    float low, high;
} height_range;

typedef struct chunk_facts {
    float error; /* of its mesh, and of any finer one within it */
    uint32_t hole_count;
    uint32_t version;
} chunk_facts;

/* All the tiles of one size. */
typedef struct tier {
    uint32_t columns, rows;
    height_range *ranges;
    chunk_facts *chunks; /* null if they are smaller than a chunk */
} tier;

typedef struct terrain {
    const pcz_host *host;
    const unsigned char *samples; /* borrowed; null if the zone has no surface */
    const unsigned char *holes;   /* borrowed; a byte for each cell; may be null */
    bool floats;                  /* otherwise 16-bit */
    uint32_t columns, rows;       /* of cells */
    double origin[3], size[3];
    double scale[3]; /* the lengths of a column, a unit of height and a row */
    double pixel_error;
    uint32_t mask;
    pcz_geometry_material material;

    uint32_t chunk_shift, top_shift;
    uint32_t edit_count;
    tier tiers[MOST_SHIFT + 1]; /* by shift */
} terrain;

typedef struct tile {
    uint32_t shift, column, row;
} tile;

/* The cells from (left, top) up to but not including (right, bottom). */
typedef struct cell_rect {
    uint32_t left, top, right, bottom;
} cell_rect;

static inline uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* How many tiles of a size it takes to cover `cells`. */
static inline uint32_t tiles_over(uint32_t cells, uint32_t shift) {
    return (cells + (1u << shift) - 1) >> shift;
}

static inline size_t sample_size(const terrain *land) {
    return land->floats ? sizeof(float) : sizeof(uint16_t);
}

static inline float read_sample(const unsigned char *samples, bool floats, size_t place) {
    if (floats) {
        float real;
        memcpy(&real, samples + place * sizeof real, sizeof real);
        return real;
    }
    uint16_t whole;
    memcpy(&whole, samples + place * sizeof whole, sizeof whole);
    return whole;
}

static inline float sample_at(const terrain *land, uint32_t column, uint32_t row) {
    return read_sample(land->samples, land->floats, (size_t)row * (land->columns + 1) + column);
}

static inline bool is_hole(const terrain *land, uint32_t column, uint32_t row) {
    return land->holes && land->holes[(size_t)row * land->columns + column];
}

static inline tile root_tile(const terrain *land) {
    return (tile){land->top_shift, 0, 0};
}

/* Bit 0 of `quarter` is the far column, and bit 1 the far row. */
static inline tile tile_child(tile parent, uint32_t quarter) {
    return (tile){parent.shift - 1, 2 * parent.column + (quarter & 1),
                  2 * parent.row + (quarter >> 1)};
}

static inline bool tile_exists(const terrain *land, tile at) {
    return at.column < land->tiers[at.shift].columns && at.row < land->tiers[at.shift].rows;
}

static inline cell_rect tile_cells(const terrain *land, tile at) {
    return (cell_rect){at.column << at.shift, at.row << at.shift,
                       least((at.column + 1) << at.shift, land->columns),
                       least((at.row + 1) << at.shift, land->rows)};
}

static inline height_range *tile_range(const terrain *land, tile at) {
    const tier *tiles = &land->tiers[at.shift];
    return &tiles->ranges[(size_t)at.row * tiles->columns + at.column];
}

static inline chunk_facts *tile_facts(const terrain *land, tile at) {
    const tier *tiles = &land->tiers[at.shift];
    return &tiles->chunks[(size_t)at.row * tiles->columns + at.column];
}

/* Logs an error and returns PCZ_ERROR_ARGUMENT. */
pcz_status terrain_refuse(const terrain *land, const char *why);

/* Refuses floats that are NaN or too large. */
pcz_status terrain_check_samples(const terrain *land, const unsigned char *samples, size_t count);

/* `land` has its host and is otherwise zero. */
pcz_status terrain_read_options(terrain *land, const pcz_index_desc *desc);

/* For one whose grid has been read. */
pcz_status terrain_read_material(terrain *land, const pcz_index_desc *desc);

/* Makes the quadtree. False if memory ran out; release it either way. */
bool terrain_build(terrain *land);
void terrain_release(terrain *land);

/* Brings the quadtree up to date with some cells, and gives their chunks a new version. */
void terrain_refresh(terrain *land, cell_rect cells);

pcz_geometry_box terrain_tile_box(const terrain *land, tile at);

/* These are specified by the extensions. */
void terrain_chunks(const terrain *land, pcz_geometry_search *search);
bool terrain_mesh(const terrain *land, const pcz_geometry_mesh *mesh);
bool terrain_cast(const terrain *land, const pcz_geometry_ray *ray, pcz_geometry_hit *hit);
void terrain_paint(const terrain *land, const pcz_geometry_mesh *mesh,
                   const pcz_geometry_paint *paint);
bool terrain_ground(const terrain *land, double point[3], double normal[3]);
pcz_status terrain_patch(terrain *land, const pcz_geometry_patch *patch);

/* The unit normal of ground that rises by so many units of height in a column and in a row. */
void terrain_normal(const terrain *land, double per_column, double per_row, double out[3]);

#endif
