/* Choosing chunks, and making their meshes.
 *
 * A chunk is a grid of quads, whose edges are joined by upright triangles to every sample along
 * them. So all chunks meet at full resolution, whatever their levels or zones, and no mesh depends
 * on its neighbours. */
#include "zone_terrain/terrain.h"

#include <math.h>

enum { KEY_BITS = 16, KEY_MASK = (1 << KEY_BITS) - 1 };

static pcz_geometry_chunk describe(const terrain *land, tile at) {
    const chunk_facts *facts = tile_facts(land, at);
    const cell_rect cells = tile_cells(land, at);
    const uint32_t level = at.shift - land->chunk_shift;
    const uint32_t width = cells.right - cells.left;
    const uint32_t depth = cells.bottom - cells.top;
    const uint32_t columns = tiles_over(width, level);
    const uint32_t rows = tiles_over(depth, level);
    const uint32_t seam_count = 2 * (width - columns + depth - rows);
    return (pcz_geometry_chunk){
        .key = (uint64_t)at.shift << 2 * KEY_BITS | (uint64_t)at.row << KEY_BITS | at.column,
        .version = facts->version,
        .level = level,
        .vertex_count = (columns + 1) * (rows + 1) + seam_count,
        .triangle_count = 2 * (columns * rows - facts->hole_count) + seam_count,
        .error = facts->error * land->scale[1],
        .origin = {land->origin[0], land->origin[1], land->origin[2]},
        .box = terrain_tile_box(land, at)};
}

/* Only full resolution can show a hole as it is, and neither hide a cave nor open a gap. */
static bool can_draw(const terrain *land, tile at) {
    return at.shift == land->chunk_shift || tile_facts(land, at)->hole_count == 0;
}

static double distance_to(const pcz_geometry_box *box, const double point[3]) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double gap = fmax(box->min[axis] - point[axis], point[axis] - box->max[axis]);
        sum += gap > 0 ? gap * gap : 0;
    }
    return sqrt(sum);
}

static bool is_fine_enough(const terrain *land, const pcz_geometry_search *search,
                           const pcz_geometry_chunk *chunk) {
    const double allowed = search->pixel_error > 0 ? search->pixel_error : land->pixel_error;
    const double distance = search->parallel ? 1 : distance_to(&chunk->box, search->eye);
    return chunk->level == 0 ||
           (allowed != PCZ_FINEST && chunk->error * search->pixels_per_unit <= allowed * distance);
}

/* Goes near to far. False if the search said to stop. */
static bool visit(const terrain *land, pcz_geometry_search *search, tile at) {
    const cell_rect cells = tile_cells(land, at);
    const uint32_t cell_count = (cells.right - cells.left) * (cells.bottom - cells.top);
    const pcz_geometry_chunk chunk = describe(land, at);
    if (tile_facts(land, at)->hole_count == cell_count || !search->wants(search, &chunk.box)) {
        return true;
    }
    if (can_draw(land, at) && is_fine_enough(land, search, &chunk)) {
        return search->take(search, &chunk);
    }
    const cell_rect first = tile_cells(land, tile_child(at, 0));
    const uint32_t nearest =
        (search->eye[0] > land->origin[0] + first.right * land->scale[0] ? 1u : 0u) |
        (search->eye[2] > land->origin[2] + first.bottom * land->scale[2] ? 2u : 0u);
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        const tile child = tile_child(at, quarter ^ nearest);
        if (tile_exists(land, child) && !visit(land, search, child)) {
            return false;
        }
    }
    return true;
}

void terrain_chunks(const terrain *land, pcz_geometry_search *search) {
    if (search->mask & land->mask) {
        visit(land, search, root_tile(land));
    }
}

typedef struct mesher {
    const terrain *land;
    const pcz_geometry_mesh *mesh;
    cell_rect cells;
    uint32_t level;
    uint32_t columns, rows; /* of quads */
    size_t vertex_count, index_count;
} mesher;

typedef struct vertex {
    uint32_t column, row, index;
} vertex;

/* From the samples on either side, so that it is the same at every level. */
static void put_normal(const terrain *land, uint32_t column, uint32_t row, float out[3]) {
    const uint32_t left = column - (column > 0);
    const uint32_t right = least(column + 1, land->columns);
    const uint32_t top = row - (row > 0);
    const uint32_t bottom = least(row + 1, land->rows);
    const double across = sample_at(land, right, row) - sample_at(land, left, row);
    const double down = sample_at(land, column, bottom) - sample_at(land, column, top);
    double normal[3];
    terrain_normal(land, across / (right - left), down / (bottom - top), normal);
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = (float)normal[axis];
    }
}

static void add_vertex(mesher *job, vertex at) {
    const terrain *land = job->land;
    float *position = job->mesh->positions + 3 * job->vertex_count;
    position[0] = (float)(at.column * land->scale[0]);
    position[1] = (float)(sample_at(land, at.column, at.row) * land->scale[1]);
    position[2] = (float)(at.row * land->scale[2]);
    if (job->mesh->normals) {
        put_normal(land, at.column, at.row, job->mesh->normals + 3 * job->vertex_count);
    }
    job->vertex_count++;
}

static void add_triangle(mesher *job, vertex a, vertex b, vertex c) {
    job->mesh->indices[job->index_count++] = a.index;
    job->mesh->indices[job->index_count++] = b.index;
    job->mesh->indices[job->index_count++] = c.index;
}

static vertex corner(const mesher *job, uint32_t i, uint32_t j) {
    return (vertex){least(job->cells.left + (i << job->level), job->cells.right),
                    least(job->cells.top + (j << job->level), job->cells.bottom),
                    j * (job->columns + 1) + i};
}

/* Joins an edge of a quad to the samples along it, one level at a time, so that each triangle lies
 * between two meshes that are both within the chunk's error. */
static void add_seam(mesher *job, vertex from, vertex to, uint32_t level) {
    if (level == 0) {
        return;
    }
    const uint32_t half = 1u << (level - 1);
    const bool along_row = from.row == to.row;
    const vertex middle = {least(from.column, to.column) + (along_row ? half : 0),
                           least(from.row, to.row) + (along_row ? 0 : half),
                           (uint32_t)job->vertex_count};
    if (along_row ? middle.column >= job->cells.right : middle.row >= job->cells.bottom) {
        add_seam(job, from, to, level - 1);
        return;
    }
    add_vertex(job, middle);
    add_triangle(job, from, middle, to);
    add_seam(job, from, middle, level - 1);
    add_seam(job, middle, to, level - 1);
}

static void add_quads(mesher *job) {
    for (uint32_t j = 0; j <= job->rows; j++) {
        for (uint32_t i = 0; i <= job->columns; i++) {
            add_vertex(job, corner(job, i, j));
        }
    }
    for (uint32_t j = 0; j < job->rows; j++) {
        for (uint32_t i = 0; i < job->columns; i++) {
            const vertex first = corner(job, i, j);
            const vertex last = corner(job, i + 1, j + 1);
            if (!is_hole(job->land, first.column, first.row)) {
                add_triangle(job, first, corner(job, i, j + 1), last);
                add_triangle(job, first, last, corner(job, i + 1, j));
            }
        }
    }
}

static void add_seams(mesher *job) {
    for (uint32_t i = 0; i < job->columns; i++) {
        add_seam(job, corner(job, i + 1, 0), corner(job, i, 0), job->level);
        add_seam(job, corner(job, i, job->rows), corner(job, i + 1, job->rows), job->level);
    }
    for (uint32_t j = 0; j < job->rows; j++) {
        add_seam(job, corner(job, 0, j), corner(job, 0, j + 1), job->level);
        add_seam(job, corner(job, job->columns, j + 1), corner(job, job->columns, j), job->level);
    }
}

bool terrain_mesh(const terrain *land, const pcz_geometry_mesh *mesh) {
    const uint64_t shift = mesh->key >> 2 * KEY_BITS;
    const tile at = {(uint32_t)shift, mesh->key & KEY_MASK, mesh->key >> KEY_BITS & KEY_MASK};
    if (shift < land->chunk_shift || shift > land->top_shift || !tile_exists(land, at) ||
        !can_draw(land, at)) {
        return false;
    }
    const pcz_geometry_chunk chunk = describe(land, at);
    if (chunk.version != mesh->version || chunk.vertex_count != mesh->vertex_count ||
        chunk.triangle_count != mesh->triangle_count) {
        return false;
    }
    const cell_rect cells = tile_cells(land, at);
    mesher job = {.land = land,
                  .mesh = mesh,
                  .cells = cells,
                  .level = chunk.level,
                  .columns = tiles_over(cells.right - cells.left, chunk.level),
                  .rows = tiles_over(cells.bottom - cells.top, chunk.level)};
    add_quads(&job);
    add_seams(&job);
    return true;
}
