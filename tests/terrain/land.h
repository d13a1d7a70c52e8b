/* Random terrains, and slow answers about them from their triangles one by one. */
#ifndef TESTS_TERRAIN_LAND_H
#define TESTS_TERRAIN_LAND_H

#include "support/random.h"
#include "support/shorthand.h"

typedef struct land {
    uint32_t columns, rows; /* of samples */
    uint16_t *wholes;       /* one of these two is null */
    float *reals;
    uint8_t *holes;
    pcz_vec3 origin, size;
    uint32_t chunk_size;
} land;

typedef struct triangle {
    pcz_vec3 corners[3];
} triangle;

enum { LAND_OPTION_COUNT = 12 };

/* Gives each test a world of the default type, a view and a query, and checks for leaks. */
#define land_test(name) cmocka_unit_test_setup_teardown(name, land_setup, land_teardown)
int land_setup(void **state);
int land_teardown(void **state);

/* Rough hills with no holes, in a random format, place and size. */
land land_make(rng *random, uint32_t columns, uint32_t rows);
void land_dig_holes(land *ground, rng *random);
void land_release(land *ground);

/* `share` is of the full scale. */
void land_set(land *ground, uint32_t column, uint32_t row, double share);

void land_options(const land *ground, pcz_option out[LAND_OPTION_COUNT]);
pcz_zone add_land(fixture *f, const land *ground, pcz_zone_desc desc);

pcz_vec3 land_point(const land *ground, uint32_t column, uint32_t row);
pcz_box land_box(const land *ground);

/* The triangle above or below a point. False if there is none. */
bool land_under(const land *ground, pcz_vec3 point, triangle *out);

/* The distance to the first triangle on a ray, or infinity. */
double land_cast(const land *ground, pcz_vec3 origin, pcz_vec3 direction);

pcz_vec3 triangle_normal(const triangle *face); /* twice its area long */
double triangle_height(const triangle *face, pcz_vec3 point);

/* Fails unless the zone's heights, normals and rays are those of `ground`. */
void assert_land(fixture *f, pcz_zone zone, const land *ground, rng *random, uint32_t tries);

/* A camera that sees all of it, from above. */
pcz_camera camera_over(const land *ground, pcz_zone zone);
const pcz_chunks *chunks_seen(fixture *f, pcz_camera camera, pcz_detail detail);

typedef struct chunk_mesh {
    float *positions, *normals;
    uint32_t *indices;
} chunk_mesh;

chunk_mesh mesh_of(fixture *f, const pcz_chunk *chunk);
void mesh_release(chunk_mesh *mesh);
triangle mesh_triangle(const pcz_chunk *chunk, const chunk_mesh *mesh, uint32_t index);

/* Zeroed, and never null. */
void *zeroed(size_t count, size_t size);

#endif
