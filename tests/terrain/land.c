#include "land.h"

#include <stdlib.h>

int land_setup(void **state) {
    if (fixture_setup(state) != 0) {
        return -1;
    }
    fixture *f = *state;
    const pcz_allocator allocator = counting_allocator_api(&f->memory);
    fixture_reset(f);
    return pcz_view_create(&allocator, &f->view) == PCZ_OK &&
                   pcz_query_create(&allocator, &f->query) == PCZ_OK
               ? 0
               : -1;
}

int land_teardown(void **state) {
    fixture *f = *state;
    fixture_clear(f);
    const bool clean = f->memory.live_blocks == 0 && f->memory.misuses == 0;
    return fixture_teardown(state) == 0 && clean ? 0 : -1;
}

void *zeroed(size_t count, size_t size) {
    void *block = calloc(count + 1, size);
    if (!block) {
        abort();
    }
    return block;
}

void land_set(land *ground, uint32_t column, uint32_t row, double share) {
    if (ground->reals) {
        ground->reals[row * ground->columns + column] = (float)share;
    } else {
        ground->wholes[row * ground->columns + column] = (uint16_t)(share * UINT16_MAX);
    }
}

land land_make(rng *random, uint32_t columns, uint32_t rows) {
    land ground = {.columns = columns,
                   .rows = rows,
                   .holes = zeroed((size_t)(columns - 1) * (rows - 1), 1),
                   .origin = rng_in_box(random, cube_of(5000)),
                   .size = v3_mul(v3(columns, 20, rows),
                                  rng_in_box(random, (pcz_box){{0.5, 0.5, 0.5}, {2, 2, 2}})),
                   .chunk_size = 8u << rng_below(random, 2)};
    if (rng_chance(random, 0.5)) {
        ground.reals = zeroed((size_t)columns * rows, sizeof *ground.reals);
    } else {
        ground.wholes = zeroed((size_t)columns * rows, sizeof *ground.wholes);
    }
    const double pace = rng_between(random, 0.02, 0.2);
    const double roughness = rng_chance(random, 0.5) ? 0.002 : 0.05;
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            land_set(&ground, column, row,
                     0.5 + 0.4 * sin(pace * column + 1) * cos(0.7 * pace * row) +
                         rng_between(random, -roughness, roughness));
        }
    }
    return ground;
}

void land_dig_holes(land *ground, rng *random) {
    for (int hole = 0; hole < 3; hole++) {
        const uint32_t left = rng_below(random, ground->columns - 1);
        const uint32_t top = rng_below(random, ground->rows - 1);
        const uint32_t side = 1 + rng_below(random, 20);
        for (uint32_t row = top; row < top + side && row < ground->rows - 1; row++) {
            for (uint32_t i = left; i < left + side && i < ground->columns - 1; i++) {
                ground->holes[row * (ground->columns - 1) + i] = 1;
            }
        }
    }
}

void land_release(land *ground) {
    free(ground->wholes);
    free(ground->reals);
    free(ground->holes);
}

void land_options(const land *ground, pcz_option out[LAND_OPTION_COUNT]) {
    const pcz_option options[LAND_OPTION_COUNT] = {
        {"heights", PCZ_OPTION_BYTES,
         .bytes = ground->reals ? (const void *)ground->reals : ground->wholes,
         .byte_count = (uint64_t)ground->columns * ground->rows * (ground->reals ? 4 : 2)},
        {"format", PCZ_OPTION_STRING, .string = ground->reals ? "f32" : "u16"},
        {"columns", PCZ_OPTION_INTEGER, .integer = ground->columns},
        {"rows", PCZ_OPTION_INTEGER, .integer = ground->rows},
        {"holes", PCZ_OPTION_BYTES, .bytes = ground->holes,
         .byte_count = (uint64_t)(ground->columns - 1) * (ground->rows - 1)},
        {"size_x", PCZ_OPTION_REAL, .real = ground->size.x},
        {"size_y", PCZ_OPTION_REAL, .real = ground->size.y},
        {"size_z", PCZ_OPTION_REAL, .real = ground->size.z},
        {"origin_x", PCZ_OPTION_REAL, .real = ground->origin.x},
        {"origin_y", PCZ_OPTION_REAL, .real = ground->origin.y},
        {"origin_z", PCZ_OPTION_REAL, .real = ground->origin.z},
        {"chunk_size", PCZ_OPTION_INTEGER, .integer = ground->chunk_size}};
    for (int i = 0; i < LAND_OPTION_COUNT; i++) {
        out[i] = options[i];
    }
}

pcz_zone add_land(fixture *f, const land *ground, pcz_zone_desc desc) {
    pcz_option options[LAND_OPTION_COUNT];
    land_options(ground, options);
    desc.type = "terrain";
    desc.options = options;
    desc.option_count = LAND_OPTION_COUNT;
    const pcz_zone zone = add_zone(f, desc);
    update(f);
    return zone;
}

pcz_vec3 land_point(const land *ground, uint32_t column, uint32_t row) {
    const uint32_t place = row * ground->columns + column;
    const pcz_vec3 share = {(double)column / (ground->columns - 1),
                            ground->reals ? ground->reals[place]
                                          : (double)ground->wholes[place] / UINT16_MAX,
                            (double)row / (ground->rows - 1)};
    return v3_add(ground->origin, v3_mul(share, ground->size));
}

pcz_box land_box(const land *ground) {
    return (pcz_box){ground->origin, v3_add(ground->origin, ground->size)};
}

static triangle half_cell(const land *ground, uint32_t column, uint32_t row, bool far_column) {
    const pcz_vec3 first = land_point(ground, column, row);
    const pcz_vec3 last = land_point(ground, column + 1, row + 1);
    return far_column ? (triangle){{first, last, land_point(ground, column + 1, row)}}
                      : (triangle){{first, land_point(ground, column, row + 1), last}};
}

static bool is_solid(const land *ground, uint32_t column, uint32_t row) {
    return !ground->holes[row * (ground->columns - 1) + column];
}

bool land_under(const land *ground, pcz_vec3 point, triangle *out) {
    const double x = (point.x - ground->origin.x) / ground->size.x * (ground->columns - 1);
    const double z = (point.z - ground->origin.z) / ground->size.z * (ground->rows - 1);
    if (x < 0 || z < 0 || x >= ground->columns - 1 || z >= ground->rows - 1) {
        return false;
    }
    *out = half_cell(ground, (uint32_t)x, (uint32_t)z, x - floor(x) > z - floor(z));
    return is_solid(ground, (uint32_t)x, (uint32_t)z);
}

pcz_vec3 triangle_normal(const triangle *face) {
    return v3_cross(v3_sub(face->corners[1], face->corners[0]),
                    v3_sub(face->corners[2], face->corners[0]));
}

double triangle_height(const triangle *face, pcz_vec3 point) {
    const pcz_vec3 normal = triangle_normal(face);
    return point.y - v3_dot(normal, v3_sub(point, face->corners[0])) / normal.y;
}

static double triangle_cast(const triangle *face, pcz_vec3 origin, pcz_vec3 direction) {
    const pcz_vec3 normal = triangle_normal(face);
    const double t = v3_dot(normal, v3_sub(face->corners[0], origin)) / v3_dot(normal, direction);
    const pcz_vec3 point = v3_step(origin, direction, t);
    for (int i = 0; i < 3; i++) {
        const pcz_vec3 edge = v3_sub(face->corners[(i + 1) % 3], face->corners[i]);
        if (!(t >= 0 && v3_dot(normal, v3_cross(edge, v3_sub(point, face->corners[i]))) >= 0)) {
            return INFINITY;
        }
    }
    return t;
}

double land_cast(const land *ground, pcz_vec3 origin, pcz_vec3 direction) {
    double nearest = INFINITY;
    for (uint32_t row = 0; row + 1 < ground->rows; row++) {
        for (uint32_t column = 0; column + 1 < ground->columns; column++) {
            for (int half = 0; half < 2 && is_solid(ground, column, row); half++) {
                const triangle face = half_cell(ground, column, row, half);
                nearest = fmin(nearest, triangle_cast(&face, origin, direction));
            }
        }
    }
    return nearest;
}

static void assert_ground_at(fixture *f, pcz_zone zone, const land *ground, pcz_vec3 point) {
    triangle face;
    pcz_ground found;
    const bool solid = land_under(ground, point, &face);
    assert_status(f, pcz_zone_ground(f->world, zone, point, &found),
                  solid ? PCZ_OK : PCZ_ERROR_NOT_FOUND);
    if (solid) {
        point.y = triangle_height(&face, point);
        assert_near(v3_distance(found.position, point), 0, 1e-8);
        assert_near(v3_distance(found.normal, v3_unit(triangle_normal(&face))), 0, 1e-8);
    }
}

void assert_land(fixture *f, pcz_zone zone, const land *ground, rng *random, uint32_t tries) {
    const pcz_box around =
        box_round(v3_step(ground->origin, ground->size, 0.5), v3_scale(ground->size, 0.7));
    for (uint32_t i = 0; i < tries; i++) {
        const pcz_vec3 origin = rng_in_box(random, around);
        const pcz_vec3 aimed = v3_unit(v3_sub(rng_in_box(random, land_box(ground)), origin));
        const pcz_vec3 direction =
            i % 4 ? aimed : v3_scale(v3_axis(rng_below(random, 3)), i % 8 ? 1 : -1);
        const double reach = i % 3 ? INFINITY : rng_between(random, 1, 40);
        const double expected = land_cast(ground, origin, direction);
        const pcz_hits *hits = cast_ray(f, (pcz_ray_desc){origin, direction, reach, .zone = zone});
        assert_int_equal(hits->count, expected < reach);
        if (hits->count) {
            assert_near(hits->hits[0].distance, expected, 1e-6);
            assert_same(hits->hits[0].node, NO_NODE);
            assert_same(hits->hits[0].zone, zone);
        }
        for (int j = 0; j < 10; j++) {
            assert_ground_at(f, zone, ground, rng_in_box(random, around));
        }
    }
}

pcz_camera camera_over(const land *ground, pcz_zone zone) {
    return (pcz_camera){.eye = v3_add(ground->origin, v3_mul(ground->size, v3(0.5, 3, 0.5))),
                        .forward = {0, -1, 0},
                        .aspect = 1,
                        .ortho_height = 2 * (ground->size.x + ground->size.z),
                        .zone = zone};
}

const pcz_chunks *chunks_seen(fixture *f, pcz_camera camera, pcz_detail detail) {
    const pcz_chunks *chunks = NULL;
    cull(f, (pcz_view_desc){.camera = camera});
    assert_ok(f, pcz_view_chunks(f->view, f->world, &detail, &chunks));
    return chunks;
}

chunk_mesh mesh_of(fixture *f, const pcz_chunk *chunk) {
    const chunk_mesh mesh = {zeroed(chunk->vertex_count, sizeof(float[3])),
                             zeroed(chunk->vertex_count, sizeof(float[3])),
                             zeroed(chunk->triangle_count, sizeof(uint32_t[3]))};
    assert_ok(f, pcz_chunk_mesh(f->world, chunk, mesh.positions, mesh.normals, mesh.indices));
    /* The last of each is written, and nothing after it. */
    assert_true(mesh.normals[3 * chunk->vertex_count - 2] > 0);
    assert_true(mesh.normals[3 * chunk->vertex_count + 1] == 0);
    const uint32_t *end = mesh.indices + 3 * chunk->triangle_count;
    assert_true(end[-1] != end[-2] && end[0] == end[1]);
    return mesh;
}

void mesh_release(chunk_mesh *mesh) {
    free(mesh->positions);
    free(mesh->normals);
    free(mesh->indices);
}

triangle mesh_triangle(const pcz_chunk *chunk, const chunk_mesh *mesh, uint32_t index) {
    const pcz_transform *map = &chunk->to_world;
    triangle face;
    for (uint32_t i = 0; i < 3; i++) {
        const float *p = &mesh->positions[3 * mesh->indices[3 * index + i]];
        face.corners[i] =
            v3_step(v3_step(v3_step(map->origin, map->x, p[0]), map->y, p[1]), map->z, p[2]);
    }
    return face;
}
