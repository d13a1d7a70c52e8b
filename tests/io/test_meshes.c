/* Meshes and nodes from code, and rays refined to their triangles. */
#include "studio.h"
#include "support/random.h"

#include <stdio.h>
#include <string.h>

enum { TRIANGLES = 500 };

static const float square[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
static const uint32_t square_indices[] = {0, 1, 2, 0, 2, 3};
static const pcz_surface square_surface = {
    .positions = square, .indices = square_indices, .vertex_count = 4, .triangle_count = 2};

static const pcz_hits *shoot(studio *s, pcz_vec3 origin, pcz_vec3 direction) {
    return cast_ray(s->f, (pcz_ray_desc){.origin = origin,
                                         .direction = direction,
                                         .refine = pcz_level_refine,
                                         .user = s->level});
}

/* To a value that a float holds exactly. */
static float coarse(double value) {
    return (float)(round(value * 1024) / 1024);
}

/* Meets the plane, then asks on which side of each edge the point is. */
static double distance_to_triangle(const pcz_vec3 *corners, pcz_vec3 origin, pcz_vec3 direction) {
    const pcz_vec3 normal =
        v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
    const double distance = v3_dot(normal, v3_sub(corners[0], origin)) / v3_dot(normal, direction);
    const pcz_vec3 point = v3_step(origin, direction, distance);
    for (size_t i = 0; i < 3; i++) {
        const pcz_vec3 edge = v3_sub(corners[(i + 1) % 3], corners[i]);
        if (v3_dot(v3_cross(edge, v3_sub(point, corners[i])), normal) < 0) {
            return INFINITY;
        }
    }
    return distance >= 0 ? distance : INFINITY;
}

LEVEL_TEST(refined_rays_agree_with_brute_force) {
    rng random = {5};
    const pcz_node_desc desc = {
        .position = {1e6, 2, 3}, .rotation = rng_rotation(&random), .scale = {2, -0.5, 1}};
    float positions[9 * TRIANGLES];
    uint32_t indices[3 * TRIANGLES];
    pcz_vec3 corners[3 * TRIANGLES], middle = {0};
    for (uint32_t i = 0; i < 3 * TRIANGLES; i++) {
        middle = i % 3 ? middle : rng_in_box(&random, cube_of(5));
        const pcz_vec3 corner = rng_in_box(&random, box_round(middle, v3(0.7, 0.7, 0.7)));
        float *stored = memcpy(positions + 3 * i,
                               (float[]){coarse(corner.x), coarse(corner.y), coarse(corner.z)}, 12);
        const pcz_vec3 scaled = v3_mul(v3(stored[0], stored[1], stored[2]), desc.scale);
        corners[i] = v3_add(v3_turn(desc.rotation, scaled), desc.position);
        indices[i] = i;
    }
    const pcz_surface surfaces[] = {
        {positions, .indices = indices, 3 * TRIANGLES, 10},
        {positions, .indices = indices + 30, 3 * TRIANGLES, TRIANGLES - 10}};
    const pcz_mesh *mesh = NULL;
    assert_done(s, pcz_level_add_mesh(s->level, "shards", surfaces, 2, &mesh));
    assert_done(s, pcz_level_add_node(s->level, "heap", mesh, &desc, NULL));
    update(s->f);
    uint32_t hit_count = 0;
    for (uint32_t ray = 0; ray < seed_count(500); ray++) {
        const pcz_vec3 origin = rng_in_box(&random, box_round(desc.position, v3(5, 5, 5)));
        const pcz_vec3 direction = ray % 4 ? rng_direction(&random) : v3_axis(ray % 3);
        double nearest = INFINITY;
        for (size_t i = 0; i < TRIANGLES; i++) {
            nearest = fmin(nearest, distance_to_triangle(corners + 3 * i, origin, direction));
        }
        const pcz_hits *hits = shoot(s, origin, direction);
        assert_int_equal(hits->count, nearest < INFINITY);
        if (hits->count) {
            assert_near(hits->hits->distance, nearest, 1e-6);
            hit_count++;
        }
    }
    assert_true(hit_count > 30);
}

LEVEL_TEST(no_ray_slips_along_a_seam_and_bare_bounds_count) {
    const pcz_mesh *mesh = NULL;
    assert_done(s, pcz_level_add_mesh(s->level, NULL, &square_surface, 1, &mesh));
    assert_done(s, pcz_level_add_node(s->level, "wall", mesh, NULL, NULL));
    add_cube(s->f, NO_ZONE, v3(9, 0, 0));
    update(s->f);
    for (int i = -9; i <= 9; i++) {
        const pcz_vec3 origin = v3(0.3, 0.7, i % 2 ? 3 : -3);
        assert_int_equal(shoot(s, origin, v3_sub(v3(0.1 * i, 0.1 * i, 0), origin))->count, 1);
    }
    assert_near(shoot(s, v3(9, 0, 5), v3(0, 0, -1))->hits->distance, 4.9, 1e-6);
}

LEVEL_TEST(names_are_found_until_their_nodes_go) {
    pcz_node nodes[200], found;
    char name[16];
    for (uint32_t i = 0; i < 200; i++) {
        snprintf(name, sizeof name, "n%u", i);
        const pcz_node_desc desc = {.parent = i % 2 ? nodes[i - 1] : NO_NODE};
        assert_done(s, pcz_level_add_node(s->level, name, NULL, &desc, &nodes[i]));
    }
    assert_level(s, pcz_level_add_node(s->level, "n7", NULL, NULL, NULL), PCZ_ERROR_DUPLICATE);
    for (uint32_t i = 0; i < 200; i += 4) {
        assert_done(s, pcz_level_remove_node(s->level, nodes[i]));
    }
    for (uint32_t i = 0; i < 200; i++) {
        snprintf(name, sizeof name, "n%u", i);
        if (i % 4 < 2) {
            assert_null(pcz_level_name(s->level, nodes[i]));
        } else {
            assert_string_equal(pcz_level_name(s->level, nodes[i]), name);
            assert_same(node_named(s, name), nodes[i]);
        }
    }
    assert_level(s, pcz_level_remove_node(s->level, nodes[0]), PCZ_ERROR_HANDLE);
    assert_ok(s->f, pcz_node_destroy(s->f->world, nodes[7]));
    assert_level(s, pcz_level_find(s->level, "n7", &found), PCZ_ERROR_NOT_FOUND);
    assert_done(s, pcz_level_add_node(s->level, "n7", NULL, NULL, NULL));
}

LEVEL_TEST(bad_meshes_and_arguments_are_refused) {
    static const float broken[] = {0, 0, 0, NAN, 0, 0, 0, 1, 0, 0, 0, 0};
    const pcz_material glaring = {.color = {2, 0, 0, 1}};
    pcz_surface surfaces[5] = {square_surface, square_surface, square_surface, square_surface};
    surfaces[0].vertex_count = 3;
    surfaces[1].positions = broken;
    surfaces[2].material = &glaring;
    surfaces[3].indices = NULL;
    const pcz_mesh *mesh = NULL;
    for (size_t i = 0; i < 5; i++) {
        assert_level(s, pcz_level_add_mesh(s->level, "bad", &surfaces[i], 1, &mesh),
                     PCZ_ERROR_ARGUMENT);
        assert_non_null(strstr(pcz_level_error(s->level), "\"bad\""));
    }
    pcz_level *other = NULL;
    assert_level(s, pcz_level_create(s->f->world, &(pcz_level_desc){.up = {1, 0, 0}}, &other),
                 PCZ_ERROR_ARGUMENT);
    assert_done(s, pcz_level_create(s->f->world, NULL, &other));
    assert_done(s, pcz_level_add_mesh(other, "foreign", &square_surface, 1, &mesh));
    assert_level(s, pcz_level_add_node(s->level, "a", mesh, NULL, NULL), PCZ_ERROR_ARGUMENT);
    pcz_level_destroy(other);
    assert_level(s, pcz_level_load(s->level, NULL, NULL, NULL), PCZ_ERROR_ARGUMENT);
    assert_level(s, pcz_level_load(s->level, "a.glb", &(pcz_load_desc){.node = {77}}, NULL),
                 PCZ_ERROR_HANDLE);
    assert_level(s, pcz_level_load(s->level, "a.glb", &(pcz_load_desc){.zone_type = "x"}, NULL),
                 PCZ_ERROR_NOT_FOUND);
    assert_level(s, pcz_level_save(NULL, "a.glb"), PCZ_ERROR_ARGUMENT);
    assert_null(pcz_level_name(NULL, NO_NODE));
    assert_null(pcz_level_mesh(s->level, NO_NODE));
}

static void note_progress(void *user, const char *stage, double done) {
    char *finished = user;
    assert_true(done >= 0 && done <= 1);
    if (done == 1 && !strstr(finished, stage)) {
        snprintf(finished + strlen(finished), 32, "%s; ", stage);
    }
}

LEVEL_TEST(long_work_reports_its_stages) {
    char finished[256] = "";
    pcz_level_destroy(s->level);
    const pcz_level_desc desc = {.progress = {note_progress, finished}};
    assert_done(s, pcz_level_create(s->f->world, &desc, &s->level));
    add_cube(s->f, NO_ZONE, v3(0, 0, 0));
    save(s, "cube.glb");
    load(s, "cube.glb");
    assert_string_equal(finished, "writing; reading; reading nodes; measuring rooms; building; ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(refined_rays_agree_with_brute_force),
        world_test(no_ray_slips_along_a_seam_and_bare_bounds_count),
        world_test(names_are_found_until_their_nodes_go),
        world_test(bad_meshes_and_arguments_are_refused),
        world_test(long_work_reports_its_stages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
