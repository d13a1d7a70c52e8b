/* Heights, normals and rays, before and after edits. */
#include "land.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void heights_and_rays_agree_with_the_triangles(void **state) {
    fixture *f = *state;
    const uint32_t sides[] = {2, 3, 9, 10, 17, 32, 33, 50, 70};
    for (uint32_t seed = 0; seed < seed_count(40); seed++) {
        rng random = {seed};
        const uint32_t columns = seed % 10 ? sides[rng_below(&random, 9)] : 300;
        land ground = land_make(&random, columns, sides[rng_below(&random, 9)]);
        if (seed % 2) {
            land_dig_holes(&ground, &random);
        }
        assert_land(f, add_land(f, &ground, (pcz_zone_desc){0}), &ground, &random, 60);
        land_release(&ground);
    }
}

static void a_real_heightmap_agrees_with_its_triangles(void **state) {
    enum { SIDE = 256 };
    char path[1024];
    const char *folder = getenv("PCZ_TEST_DATA");
    snprintf(path, sizeof path, "%s/heightmaps/gameplay_heightmap.r16", folder ? folder : ".");
    FILE *file = fopen(path, "rb");
    if (!file) {
        print_message("# needs the public data in %s\n", path);
        skip();
        return;
    }
    land ground = {SIDE,
                   SIDE,
                   .wholes = zeroed(SIDE * SIDE, 2),
                   .holes = zeroed(SIDE * SIDE, 1),
                   .size = {1000, 400, 1000},
                   .chunk_size = 32};
    assert_int_equal(fread(ground.wholes, 2, SIDE * SIDE, file), SIDE * SIDE);
    fclose(file);
    assert_land(*state, add_land(*state, &ground, (pcz_zone_desc){0}), &ground, &(rng){1}, 60);
    land_release(&ground);
}

static void no_ray_slips_through_a_sample_or_an_edge(void **state) {
    fixture *f = *state;
    for (uint32_t seed = 0; seed < seed_count(6); seed++) {
        rng random = {seed};
        land ground = land_make(&random, 40, 33);
        ground.origin = v3(0, 0, 0);
        ground.size.y = 0.5; /* so gentle that every ray below goes right through */
        const pcz_zone zone = add_land(f, &ground, (pcz_zone_desc){0});
        for (uint32_t i = 0; i < 40 * 33; i++) {
            const pcz_vec3 sample = land_point(&ground, i % 40, i / 40);
            const bool inner = i % 40 > 0 && i % 40 < 39 && i / 40 > 0 && i / 40 < 32;
            const pcz_vec3 ways[] = {{0, -1, 0}, {1, -1, 0}, {0, 1, -1}, {1, -2, 1}};
            for (int way = 0; way < (inner ? 4 : 1); way++) {
                const pcz_vec3 origin = v3_step(sample, v3_unit(ways[way]), -100);
                const pcz_hits *hits = cast_ray(f, (pcz_ray_desc){origin, ways[way], .zone = zone});
                assert_int_equal(hits->count, 1);
                assert_near(hits->hits[0].distance, 100, 1e-9);
            }
        }
        land_release(&ground);
    }
}

static void patch_at_random(fixture *f, pcz_zone zone, land *ground, rng *random, bool holes) {
    const uint32_t columns = ground->columns - holes;
    const uint32_t rows = ground->rows - holes;
    const size_t size = holes ? 1 : ground->reals ? 4 : 2;
    const void *heights = ground->reals ? (const void *)ground->reals : ground->wholes;
    const char *source = holes ? (const void *)ground->holes : heights;
    char bytes[6 * 6 * 4];
    pcz_patch patch = {holes ? "holes" : "heights", .columns = 1 + rng_below(random, 6),
                       .rows = 1 + rng_below(random, 6), .bytes = bytes};
    patch.column = rng_below(random, columns - patch.columns + 1);
    patch.row = rng_below(random, rows - patch.rows + 1);
    for (uint32_t row = patch.row; row < patch.row + patch.rows; row++) {
        for (uint32_t column = patch.column; column < patch.column + patch.columns; column++) {
            if (holes) {
                ground->holes[row * columns + column] = rng_chance(random, 0.5);
            } else {
                land_set(ground, column, row, rng_between(random, 0, 1));
            }
            memcpy(bytes + patch.byte_count, source + (row * columns + column) * size, size);
            patch.byte_count += size;
        }
    }
    assert_ok(f, pcz_zone_patch(f->world, zone, &patch));
}

enum { MOST_CHUNKS = 128 };

typedef struct snapshot {
    uint32_t count;
    pcz_chunk chunks[MOST_CHUNKS];
    chunk_mesh meshes[MOST_CHUNKS];
} snapshot;

static void take_snapshot(fixture *f, pcz_camera camera, double pixel_error, snapshot *out) {
    const pcz_chunks *seen = chunks_seen(f, camera, (pcz_detail){.pixel_error = pixel_error});
    assert_in_range(seen->count, 1, MOST_CHUNKS);
    for (out->count = 0; out->count < seen->count; out->count++) {
        out->chunks[out->count] = seen->chunks[out->count];
        out->meshes[out->count] = mesh_of(f, &seen->chunks[out->count]);
    }
}

static void release_snapshot(snapshot *taken) {
    for (uint32_t i = 0; i < taken->count; i++) {
        mesh_release(&taken->meshes[i]);
    }
}

static void assert_same_chunk(const snapshot *a, uint32_t i, const snapshot *b, uint32_t j) {
    const pcz_chunk *chunk = &a->chunks[i];
    const size_t vertex_size = chunk->vertex_count * sizeof(float[3]);
    assert_true(chunk->key == b->chunks[j].key && chunk->error == b->chunks[j].error);
    assert_int_equal(chunk->triangle_count, b->chunks[j].triangle_count);
    assert_memory_equal(&chunk->bounds, &b->chunks[j].bounds, sizeof chunk->bounds);
    assert_memory_equal(a->meshes[i].positions, b->meshes[j].positions, vertex_size);
    assert_memory_equal(a->meshes[i].normals, b->meshes[j].normals, vertex_size);
    assert_memory_equal(a->meshes[i].indices, b->meshes[j].indices,
                        chunk->triangle_count * sizeof(uint32_t[3]));
}

static void an_edit_renews_the_chunks_that_it_changes_and_few_others(void **state) {
    fixture *f = *state;
    rng random = {3};
    land ground = land_make(&random, 70, 61);
    ground.chunk_size = 8;
    const pcz_zone zone = add_land(f, &ground, (pcz_zone_desc){0});
    for (uint32_t edit = 0; edit < seed_count(100); edit++) {
        snapshot before = {0}, after = {0};
        take_snapshot(f, camera_over(&ground, zone), 1e-9, &before);
        patch_at_random(f, zone, &ground, &random, edit % 3 == 0);
        take_snapshot(f, camera_over(&ground, zone), 1e-9, &after);
        assert_int_equal(before.count, 9 * 8);
        assert_int_equal(after.count, 9 * 8);
        uint32_t renewed = 0;
        for (uint32_t i = 0; i < after.count; i++) {
            const chunk_mesh *old = &before.meshes[i];
            if (before.chunks[i].version == after.chunks[i].version) {
                assert_same_chunk(&before, i, &after, i);
            } else {
                renewed++;
                assert_status(
                    f,
                    pcz_chunk_mesh(f->world, &before.chunks[i], old->positions, NULL, old->indices),
                    PCZ_ERROR_NOT_FOUND);
            }
        }
        assert_in_range(renewed, 1, 4);
        release_snapshot(&before);
        release_snapshot(&after);
    }
    assert_land(f, zone, &ground, &random, 100);
    land_release(&ground);
}

static void edits_leave_what_a_fresh_build_would_and_survive_a_reload(void **state) {
    fixture *f = *state;
    for (uint32_t seed = 0; seed < seed_count(8); seed++) {
        rng random = {seed};
        land ground = land_make(&random, 40 + 5 * seed % 40, 65);
        fixture_reset(f);
        const pcz_zone zone = add_land(f, &ground, (pcz_zone_desc){0});
        for (uint32_t edit = 0; edit < 10; edit++) {
            patch_at_random(f, zone, &ground, &random, edit == seed);
        }
        snapshot edited, rebuilt;
        take_snapshot(f, camera_over(&ground, zone), 40.0 * (seed + 1), &edited);
        assert_ok(f, pcz_registry_reload(f->registry, seed % 2 ? "zone_terrain" : "zone_octree"));
        take_snapshot(f, camera_over(&ground, zone), 40.0 * (seed + 1), &rebuilt);
        assert_int_equal(edited.count, rebuilt.count);
        for (uint32_t i = 0; i < edited.count; i++) {
            assert_same_chunk(&edited, i, &rebuilt, i);
            assert_true(rebuilt.chunks[i].version != edited.chunks[i].version);
        }
        assert_land(f, zone, &ground, &random, 40);
        release_snapshot(&edited);
        release_snapshot(&rebuilt);
        land_release(&ground);
    }
}

static void a_bad_patch_changes_nothing(void **state) {
    fixture *f = *state;
    const float heights[] = {1, 2, 3, 4};
    const float spoilt[] = {9, NAN};
    const pcz_option options[] = {{"heights", PCZ_OPTION_BYTES, .bytes = heights, .byte_count = 16},
                                  {"format", PCZ_OPTION_STRING, .string = "f32"},
                                  {"columns", PCZ_OPTION_INTEGER, .integer = 2},
                                  {"rows", PCZ_OPTION_INTEGER, .integer = 2}};
    pcz_zone_desc desc = {.name = "moor", .type = "terrain", .options = options, .option_count = 4};
    const pcz_zone zone = add_zone(f, desc);
    const struct {
        pcz_patch patch;
        const char *words;
    } cases[] = {{{"heights", 0, 0, 2, 1, spoilt, .byte_count = 8}, "NaN"},
                 {{"heights", 1, 0, 2, 1, heights, .byte_count = 8}, "beyond the grid"},
                 {{"heights", 0, UINT32_MAX, 1, 2, heights, .byte_count = 8}, "beyond the grid"},
                 {{"heights", 0, 0, 0, 1, heights, .byte_count = 0}, "empty"},
                 {{"heights", 0, 0, 2, 1, spoilt, .byte_count = 4}, "wrong length"},
                 {{"holes", 0, 0, 1, 1, heights, .byte_count = 1}, "no bytes option 'holes'"},
                 {{"heights", 0, 0, 1, 1, NULL, .byte_count = 4}, "null"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_not_equal(pcz_zone_patch(f->world, zone, &cases[i].patch), PCZ_OK);
        assert_non_null(strstr(pcz_world_error(f->world), cases[i].words));
        assert_non_null(strstr(pcz_world_error(f->world), "moor"));
    }
    assert_status(f, pcz_zone_patch(f->world, outdoors(f), &cases[0].patch), PCZ_ERROR_UNSUPPORTED);
    assert_ok(f, pcz_zone_get(f->world, zone, &desc));
    assert_memory_equal(desc.options[0].bytes, heights, sizeof heights);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        land_test(heights_and_rays_agree_with_the_triangles),
        land_test(a_real_heightmap_agrees_with_its_triangles),
        land_test(no_ray_slips_through_a_sample_or_an_edge),
        land_test(an_edit_renews_the_chunks_that_it_changes_and_few_others),
        land_test(edits_leave_what_a_fresh_build_would_and_survive_a_reload),
        land_test(a_bad_patch_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
