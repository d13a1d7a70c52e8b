/* Values and calls that come naturally to programs that were written for another engine. */
#include "support/random.h"
#include "support/scenes.h"

#include <float.h>

WORLD_TEST(a_scale_of_zero_shrinks_a_node_but_in_a_descriptor_means_one) {
    const pcz_node node = add_cube(f, NO_ZONE, v3(0, 0, 0));
    const pcz_overlap_desc corner = {PCZ_OVERLAP_SPHERE, .center = {0.09, 0, 0}, .radius = 0.001};
    update(f);
    assert_int_equal(overlap(f, corner)->count, 1);
    assert_ok(f, pcz_node_set_scale(f->world, node, v3(0, 0, 0)));
    update(f);
    assert_int_equal(overlap(f, corner)->count, 0);
    assert_true(sees(look(f, NO_ZONE, v3(0, 0, 1), AHEAD), node));
}

WORLD_TEST(the_largest_float_means_endless) {
    const hall h = build_hall(f);
    const pcz_node empty = add_node(f, (pcz_node_desc){.bounds = cube_of(-FLT_MAX)});
    const pcz_node full = add_node(f, (pcz_node_desc){.bounds = cube_of(FLT_MAX)});
    const pcz_node far = add_cube(f, h.d, v3(0, 0, -25));
    const pcz_node holder = add_node(f, (pcz_node_desc){.position = {0, 0, 5}});
    add_light(f, (pcz_light_desc){.node = holder, .range = FLT_MAX});
    update(f);
    const pcz_visible *visible = look(f, h.d, v3(0, 0, -22), AHEAD);
    assert_true(sees(visible, full) && !sees(visible, empty) && visible->light_count == 1);
    const pcz_overlap_desc shapes[] = {
        {PCZ_OVERLAP_SPHERE, .center = {0, 0, 5}, .radius = FLT_MAX},
        {PCZ_OVERLAP_SPHERE, .spread = PCZ_SPREAD_EVERYWHERE, .radius = INFINITY},
        {PCZ_OVERLAP_BOX, .center = {0, 0, 5}, .half_size = {INFINITY, FLT_MAX, DBL_MAX}}};
    for (uint32_t i = 0; i < COUNT_OF(shapes); i++) {
        const pcz_hits *hits = overlap(f, shapes[i]);
        assert_true(hits->count == 2 && hit_on(hits, far) && hit_on(hits, full));
    }
}

/* Its rays run along -Z and its w is y. It holds x within y, y from 1 to 3, and z within 10 y. */
WORLD_TEST(the_matrices_of_a_perspective_shadow_map_are_culled) {
    const pcz_matrices warped = {.view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                 .projection = {1, 0, 0, 0, 0, 2, 0, 1, 0, 0, -.1, 0, 0, -3, 0, 0}};
    rng random = {0};
    pcz_node nodes[400];
    for (uint32_t i = 0; i < COUNT_OF(nodes); i++) {
        nodes[i] = add_cube(f, NO_ZONE, rng_in_box(&random, (pcz_box){{-4, 0, -35}, {4, 4, 35}}));
    }
    update(f);
    const pcz_visible *visible = cull(f, (pcz_view_desc){.camera.matrices = &warped});
    assert_in_range(visible->object_count, 30, 150);
    for (uint32_t i = 0; i < COUNT_OF(nodes); i++) {
        const pcz_vec3 at = position_of(f, nodes[i]);
        const bool inside = at.y > 1 && at.y < 3 && fabs(at.x) < at.y && fabs(at.z) < 10 * at.y;
        assert_true(!inside || sees(visible, nodes[i]));
    }
}

WORLD_TEST(a_pick_finds_the_first_object_that_the_view_lists) {
    const hall h = build_hall(f);
    const double depths[] = {8.5, 6.5, 4.5, 2.5, -1.5, -12.5};
    pcz_node nodes[COUNT_OF(depths)];
    for (uint32_t i = 0; i < COUNT_OF(depths); i++) {
        nodes[i] = add_cube(f, NO_ZONE, v3(0, 0, depths[i]));
    }
    update(f);
    for (int near = -4; near < 10; near++) {
        for (int parallel = near < 0; parallel < 2; parallel++) {
            pcz_camera camera = square_camera(near % 2 ? h.a : NO_ZONE, v3(0, 0, 5), AHEAD);
            camera.z_near = near;
            camera.ortho_height = parallel;
            const pcz_visible *visible = cull(f, (pcz_view_desc){.camera = camera});
            uint32_t first = 0;
            while (depths[first] > 5 - near) {
                assert_false(sees(visible, nodes[first++]));
            }
            assert_true(sees(visible, nodes[first]));
            pcz_ray_desc ray = {0};
            assert_ok(f, pcz_camera_ray(f->world, &camera, 0, 0, &ray));
            assert_non_null(hit_on(cast_ray(f, ray), nodes[first]));
        }
    }
}

WORLD_TEST(a_ray_can_search_every_zone) {
    const pcz_node carrier = add_node(f, (pcz_node_desc){.position = {1, 0, 0}});
    const hall h = build_carried_hall(f, carrier);
    const pcz_node far = add_cube(f, h.d, v3(4, 0, -25));
    const pcz_node near = add_cube(f, h.b, v3(4, 0, -5));
    const pcz_node outside = add_cube(f, NO_ZONE, v3(4, 0, -50));
    update(f);
    pcz_ray_desc ray = {v3(4, 0, 5), AHEAD, .mode = PCZ_RAY_ALL};
    assert_int_equal(cast_ray(f, ray)->count, 0);
    ray.spread = PCZ_SPREAD_EVERYWHERE;
    const pcz_hits *hits = cast_ray(f, ray);
    assert_int_equal(hits->count, 3);
    assert_same(hits->hits[1].node, far);
    assert_same(hits->hits[2].node, outside);
    ray.mode = PCZ_RAY_NEAREST;
    assert_non_null(hit_on(cast_ray(f, ray), near));
    ray.min_distance = 15;
    assert_non_null(hit_on(cast_ray(f, ray), far));
}

WORLD_TEST(a_new_id_is_found_from_every_zone_that_a_node_touches) {
    const hall h = build_hall(f);
    const pcz_node node = add_cube(f, h.a, v3(0, 0, 0.05));
    assert_ok(f, pcz_node_set_id(f->world, node, 7));
    assert_int_equal(update(f)->events[0].id, 7);
    assert_ok(f, pcz_node_set_id(f->world, node, 8));
    assert_ok(f, pcz_portal_set_openness(f->world, h.ab, 0));
    update(f);
    assert_int_equal(look(f, h.a, v3(0, 0, 5), AHEAD)->objects[0].id, 8);
    assert_int_equal(look(f, h.b, v3(0, 0, -5), BEHIND)->objects[0].id, 8);
}

typedef struct body {
    char name[3];
    float position[3], rotation[4], scale[3], bounds[6]; /* w comes first */
    pcz_node node;
} body;

WORLD_TEST(an_engines_own_array_sets_nodes_as_single_calls_would) {
    rng random = {0};
    body bodies[50];
    pcz_node twins[COUNT_OF(bodies)];
    for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
        const float a = (float)rng_between(&random, 0.5, 2), size = i % 2 ? a : 1;
        bodies[i] = (body){"",
                           {a, 9 * a, -a},
                           {1, a, 0, 2},
                           {size, 1, size},
                           {-a, 0, -1, 1, a, 2},
                           add_cube(f, NO_ZONE, v3(0, 0, 0))};
        twins[i] = add_cube(f, NO_ZONE, v3(0, 0, 0));
        assert_ok(f, pcz_node_set_position(f->world, twins[i], v3(a, 9 * a, -a)));
        assert_ok(f, pcz_node_set_rotation(f->world, twins[i], (pcz_quat){a, 0, 2, 1}));
        assert_ok(f, pcz_node_set_scale(f->world, twins[i], v3(size, 1, size)));
        assert_ok(f, pcz_node_set_bounds(f->world, twins[i], (pcz_box){{-a, 0, -1}, {1, a, 2}}));
    }
    const pcz_node_arrays arrays = {
        .nodes = {&bodies->node, sizeof(body), 0},
        .positions = {bodies->position, sizeof(body), PCZ_ARRAY_FLOATS},
        .rotations = {bodies->rotation, sizeof(body), PCZ_ARRAY_FLOATS | PCZ_ARRAY_W_FIRST},
        .scales = {bodies->scale, sizeof(body), PCZ_ARRAY_FLOATS},
        .bounds = {bodies->bounds, sizeof(body), PCZ_ARRAY_FLOATS}};
    assert_ok(f, pcz_node_set_many(f->world, &arrays, COUNT_OF(bodies)));
    update(f);
    for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
        pcz_box ours, theirs;
        assert_ok(f, pcz_node_world_bounds(f->world, bodies[i].node, &ours));
        assert_ok(f, pcz_node_world_bounds(f->world, twins[i], &theirs));
        assert_at(ours.min, theirs.min, 1e-5);
        assert_at(ours.max, theirs.max, 1e-5);
    }
}

WORLD_TEST(a_node_with_only_hidden_bits_is_hit_but_not_listed_unless_asked_for) {
    const pcz_node ghost = add_node(f, (pcz_node_desc){.bounds = cube_of(1), .mask = 4});
    const pcz_node plain = add_cube(f, NO_ZONE, v3(0, 0, -3));
    const pcz_node holder = add_node(f, (pcz_node_desc){.position = {0, 0, 5}});
    const pcz_light lamp = add_light(f, (pcz_light_desc){.node = holder});
    update(f);
    assert_ok(f, pcz_world_hide_bits(f->world, 4));
    assert_int_equal(pcz_world_hide_bits(f->world, ~4u), PCZ_ERROR_ARGUMENT);
    pcz_view_desc desc = {.camera.eye = {0, 0, 5}};
    assert_true(sees(cull(f, desc), plain) && !sees(cull(f, desc), ghost));
    desc.mask = 4;
    assert_true(sees(cull(f, desc), ghost));
    const pcz_hits *hits;
    assert_ok(f, pcz_query_casters(f->query, f->world, lamp, 0, &hits));
    assert_true(hit_on(hits, plain) && !hit_on(hits, ghost));
    const pcz_ray_desc ray = {.origin = {0, 0, 5}, .direction = {0, 0, -1}};
    assert_ok(f, pcz_query_ray(f->query, f->world, &ray, &hits));
    assert_true(hit_on(hits, ghost));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_scale_of_zero_shrinks_a_node_but_in_a_descriptor_means_one),
        world_test(the_largest_float_means_endless),
        world_test(the_matrices_of_a_perspective_shadow_map_are_culled),
        world_test(a_pick_finds_the_first_object_that_the_view_lists),
        world_test(a_ray_can_search_every_zone),
        world_test(a_new_id_is_found_from_every_zone_that_a_node_touches),
        world_test(an_engines_own_array_sets_nodes_as_single_calls_would),
        world_test(a_node_with_only_hidden_bits_is_hit_but_not_listed_unless_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
