/* Rays, overlaps and pairs in small scenes whose answers are known. */
#include "support/random.h"
#include "support/scenes.h"

static bool finds(fixture *f, pcz_overlap_desc desc, pcz_node node) {
    return hit_on(overlap(f, desc), node) != NULL;
}

WORLD_TEST(every_shape_reaches_over_the_threshold) {
    const hall h = build_hall(f);
    const pcz_node item = add_cube(f, h.b, v3(0, 0, -0.3));
    const pcz_node behind_wall = add_cube(f, h.b, v3(3, 0, -0.3));
    update(f);
    for (pcz_overlap_kind kind = PCZ_OVERLAP_SPHERE; kind <= PCZ_OVERLAP_PLANES; kind++) {
        for (int x = 0; x <= 3; x += 3) {
            const pcz_plane planes[] = {
                {{1, 0, 0}, 0.6 - x}, {{-1, 0, 0}, 0.6 + x}, {{0, 0, 5}, 2}};
            const pcz_overlap_desc desc = {kind,
                                           .center = {x, 0, 0.2},
                                           .end = {x, 0, 3},
                                           .radius = 0.6,
                                           .half_size = {0.6, 0.6, 0.6},
                                           .planes = planes,
                                           .plane_count = 3,
                                           .zone = h.a};
            assert_int_equal(finds(f, desc, item), x == 0);
            assert_false(finds(f, desc, behind_wall));
        }
    }
}

WORLD_TEST(a_blast_does_not_go_round_corners) {
    const hall h = build_hall(f);
    const pcz_node exposed = add_cube(f, h.b, v3(0, 0, -2));
    const pcz_node sheltered = add_cube(f, h.b, v3(3, 0, -0.5));
    const pcz_node upstairs = add_cube(f, add_zone(f, (pcz_zone_desc){0}), v3(0, 3, 2));
    update(f);
    for (pcz_spread spread = PCZ_SPREAD_CONNECTED; spread <= PCZ_SPREAD_EVERYWHERE; spread++) {
        const pcz_overlap_desc blast = {PCZ_OVERLAP_SPHERE, spread, .center = {0, 0, 2},
                                        .radius = 6};
        assert_true(finds(f, blast, exposed));
        assert_int_equal(finds(f, blast, sheltered), spread != PCZ_SPREAD_IN_SIGHT);
        assert_int_equal(finds(f, blast, upstairs), spread == PCZ_SPREAD_EVERYWHERE);
    }
}

WORLD_TEST(touching_counts_and_a_hair_short_does_not) {
    const pcz_node node =
        add_node(f, (pcz_node_desc){.position = {1e7 + 2, 0, 0}, .bounds = cube_of(1)});
    update(f);
    for (int i = 0; i < 2; i++) {
        const pcz_vec3 from = {1e7 - 1e-7 * i, 0, 0};
        const pcz_overlap_desc sphere = {PCZ_OVERLAP_SPHERE, .center = from, .radius = 1};
        const pcz_overlap_desc box = {PCZ_OVERLAP_BOX, .center = from, .half_size = {1, 1, 1}};
        assert_int_equal(finds(f, sphere, node), i == 0);
        assert_int_equal(finds(f, box, node), i == 0);
        assert_int_equal(cast_ray(f, (pcz_ray_desc){from, {1, 0, 0}, .max_distance = 1})->count,
                         i == 0);
        const pcz_ray_desc graze = {.origin = {from.x + 1, 1, 5}, .direction = AHEAD};
        assert_int_equal(cast_ray(f, graze)->count, i == 0);
    }
}

WORLD_TEST(a_ray_goes_forwards_and_lists_each_hit_once_in_order) {
    const hall h = build_hall(f);
    const pcz_node last = add_cube(f, h.d, v3(0, 0, -25));
    const pcz_node straddler = add_cube(f, h.b, v3(0, 0, -0.05));
    const pcz_node around = add_cube(f, h.a, v3(0, 0, 5));
    add_cube(f, h.a, v3(0, 0, 7));
    update(f);
    pcz_ray_desc ray = {{0, 0, 5}, {0, 0, -8}, .mode = PCZ_RAY_ALL};
    const pcz_hits *hits = cast_ray(f, ray);
    assert_int_equal(hits->count, 3);
    assert_near(hits->hits[0].distance, 0, 0);
    assert_same(hits->hits[1].node, straddler);
    assert_same(hits->hits[1].zone, h.a);
    assert_near(hits->hits[1].distance, 4.95, 1e-6);
    assert_same(hits->hits[2].node, last);
    assert_near(hits->hits[2].distance, 29.9, 1e-6);
    ray.mode = PCZ_RAY_NEAREST;
    ray.ignore = around;
    assert_true(hit_on(cast_ray(f, ray), straddler) != NULL);
}

WORLD_TEST(a_ray_that_misses_every_portal_stops_at_its_zones_bounds) {
    const hall h = build_hall(f);
    add_cube(f, h.b, v3(3, 0, -5));
    add_node(f, (pcz_node_desc){.zone = h.a,
                                .position = {3, 0, -3},
                                .bounds = cube_of(0.1),
                                .flags = PCZ_NODE_ANCHORED});
    update(f);
    const pcz_ray_desc ray = {{3, 0, 5}, AHEAD, .zone = h.a, .mode = PCZ_RAY_ALL};
    assert_int_equal(cast_ray(f, ray)->count, 0);
    assert_ok(f, pcz_zone_set_volume(f->world, h.a, NULL));
    update(f);
    assert_int_equal(cast_ray(f, ray)->count, 1);
}

/* Each object is a thin sheet across the Z axis, at minus its id; id 0 has a hole there. */
static bool hit_sheet(void *user, pcz_object object, const pcz_ray_part *part, double *distance) {
    ++*(uint32_t *)user;
    *distance = (-(double)object.id - part->origin.z) / part->direction.z;
    return object.id != 0 && *distance >= part->from && *distance <= part->to;
}

WORLD_TEST(the_caller_refines_hits) {
    const hall h = build_hall(f);
    add_cube(f, h.a, v3(0, 0, 2));
    const pcz_node large = add_node(
        f, (pcz_node_desc){.id = 7, .position = {0, 0, 1}, .bounds = {{-1, -1, -9}, {1, 1, 1}}});
    const pcz_node small =
        add_node(f, (pcz_node_desc){.id = 4, .position = {0, 0, -4}, .bounds = cube_of(1)});
    update(f);
    uint32_t calls = 0;
    pcz_ray_desc ray = {{0, 0, 5}, AHEAD, .refine = hit_sheet, .user = &calls};
    const pcz_hits *hits = cast_ray(f, ray);
    assert_true(calls >= 3 && hit_on(hits, small));
    assert_near(hits->hits[0].distance, 9, 1e-9);
    ray.mode = PCZ_RAY_ALL;
    hits = cast_ray(f, ray);
    assert_int_equal(hits->count, 2);
    assert_same(hits->hits[1].node, large);
    assert_near(hits->hits[1].distance, 12, 1e-9);
}

WORLD_TEST(a_pixel_picks_through_a_doorway) {
    const hall h = build_hall(f);
    const pcz_node node = add_cube(f, h.b, v3(1.5, 1, -5));
    update(f);
    const pcz_camera cameras[] = {square_camera(NO_ZONE, v3(0, 0, 5), AHEAD),
                                  {.eye = {0.9, 0.9, -1}, .aspect = 4, .ortho_height = 2}};
    for (uint32_t i = 0; i < COUNT_OF(cameras); i++) {
        pcz_ray_desc ray = {.max_distance = 50};
        assert_ok(f, pcz_camera_ray(f->world, &cameras[i], 0.15, 0.1, &ray));
        assert_same(ray.zone, i == 0 ? h.a : h.b);
        assert_near(ray.max_distance, 50, 0);
        assert_true(hit_on(cast_ray(f, ray), node) != NULL);
    }
}

WORLD_TEST(ties_go_to_the_older_node) {
    pcz_node nodes[40];
    for (uint32_t i = 0; i < COUNT_OF(nodes); i++) {
        nodes[i] = add_cube(f, NO_ZONE, v3(0, 0, -5));
    }
    update(f);
    for (pcz_order order = PCZ_ORDER_FRONT_TO_BACK; order <= PCZ_ORDER_BACK_TO_FRONT; order++) {
        const pcz_visible *visible = cull(f, (pcz_view_desc){.order = order});
        const pcz_hits *hits =
            order == PCZ_ORDER_FRONT_TO_BACK
                ? cast_ray(f, (pcz_ray_desc){.direction = AHEAD, .mode = PCZ_RAY_ALL})
                : overlap(f, (pcz_overlap_desc){PCZ_OVERLAP_SPHERE, .radius = 9, .order = order});
        assert_int_equal(visible->object_count + hits->count, 2 * COUNT_OF(nodes));
        for (uint32_t i = 0; i < COUNT_OF(nodes); i++) {
            assert_same(visible->objects[i].node, nodes[i]);
            assert_same(hits->hits[i].node, nodes[i]);
        }
    }
}

WORLD_TEST(pairs_meet_across_a_portal_but_not_through_a_wall) {
    const hall h = build_hall(f);
    const pcz_node first = add_cube(f, h.a, v3(0, 0, 0.05));
    const pcz_node second = add_cube(f, h.b, v3(0, 0, -0.05));
    add_cube(f, h.a, v3(3, 0, 0.05));
    add_cube(f, h.b, v3(3, 0, -0.05));
    update(f);
    const pcz_pairs *pairs = NULL;
    assert_ok(f, pcz_query_pairs(f->query, f->world, NULL, &pairs));
    assert_int_equal(pairs->count, 1);
    assert_same(pairs->pairs[0].first.node, first);
    assert_same(pairs->pairs[0].second.node, second);
}

static bool boxes_touch(const pcz_box *a, const pcz_box *b) {
    return a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.y <= b->max.y &&
           b->min.y <= a->max.y && a->min.z <= b->max.z && b->min.z <= a->max.z;
}

WORLD_TEST(pairs_in_a_wide_crowd_are_those_of_brute_force) {
    enum { COUNT = 1500 };
    static pcz_box boxes[COUNT];
    rng random = {5};
    for (uint32_t i = 0; i < COUNT; i++) {
        /* Whole numbers, so that many only touch; and a few that span the crowd. */
        const pcz_vec3 at =
            v3(rng_below(&random, 90), rng_below(&random, 6), rng_below(&random, 70));
        const pcz_vec3 size =
            v3(1 + rng_below(&random, 2), 1, i % 100 ? 1 + rng_below(&random, 2) : 60);
        boxes[i] = (pcz_box){at, v3_add(at, size)};
        add_node(f, (pcz_node_desc){.id = i, .position = at, .bounds = {.max = size}});
    }
    update(f);
    const pcz_pairs *pairs = NULL;
    assert_ok(f, pcz_query_pairs(f->query, f->world, NULL, &pairs));
    uint32_t count = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        for (uint32_t j = i + 1; j < COUNT; j++) {
            if (boxes_touch(&boxes[i], &boxes[j])) {
                assert_true(count < pairs->count);
                assert_int_equal(pairs->pairs[count].first.id, i);
                assert_int_equal(pairs->pairs[count++].second.id, j);
            }
        }
    }
    assert_true(count > COUNT / 2);
    assert_int_equal(pairs->count, count);
}

WORLD_TEST(a_hair_short_is_told_from_a_crowd_of_plain_hits) {
    const pcz_box slab = {{0, -1, -1}, {1, 1, 1}};
    for (int i = 0; i < 20; i++) {
        add_cube(f, NO_ZONE, v3(300 + 0.05 * i, 0, 0));
    }
    const pcz_node touching = add_node(f, (pcz_node_desc){.position = {302, 0, 0}, .bounds = slab});
    add_node(f, (pcz_node_desc){.position = {302 + 1e-9, 0, 0}, .bounds = slab});
    update(f);
    for (pcz_overlap_kind kind = PCZ_OVERLAP_SPHERE; kind <= PCZ_OVERLAP_BOX; kind++) {
        const pcz_hits *hits = overlap(f, (pcz_overlap_desc){kind, .center = {300, 0, 0},
                                                             .radius = 2, .half_size = {2, 2, 2}});
        assert_int_equal(hits->count, 21);
        assert_non_null(hit_on(hits, touching));
    }
}

WORLD_TEST(a_query_before_the_first_update_asks_for_one) {
    const town t = build_town(f);
    const pcz_node node = add_cube(f, t.first.zone, v3(0, 0, 2));
    const pcz_overlap_desc blast = {PCZ_OVERLAP_SPHERE, .center = {0, 0, 4}, .radius = 3,
                                    .zone = t.outdoors};
    const pcz_hits *hits = NULL;
    assert_status(f, pcz_query_overlap(f->query, f->world, &blast, &hits), PCZ_ERROR_UNFINISHED);
    pcz_zone home = {0};
    assert_status(f, pcz_node_home(f->world, node, &home), PCZ_ERROR_UNFINISHED);
    update(f);
    assert_true(finds(f, blast, node));
}

static void expect_hall_as_it_was(fixture *f, pcz_zone start, const pcz_node nodes[3]) {
    const pcz_visible *visible = look(f, start, v3(0, 0, 5), AHEAD);
    assert_int_equal(visible->zone_count, 4);
    assert_int_equal(visible->object_count, 3);
    const pcz_hits *hits = cast_ray(f, (pcz_ray_desc){{0, 0, 5}, AHEAD, .mode = PCZ_RAY_ALL});
    assert_int_equal(hits->count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        assert_same(hits->hits[i].node, nodes[i]);
        assert_near(hits->hits[i].distance, 9.9 + 10 * i, 1e-6);
    }
}

WORLD_TEST(edits_change_no_answer_until_the_update) {
    const pcz_node carrier = add_node(f, (pcz_node_desc){0});
    const hall h = build_carried_hall(f, carrier);
    const pcz_node nodes[] = {add_cube(f, h.b, v3(0, 0, -5)), add_cube(f, h.c, v3(0, 0, -15)),
                              add_cube(f, h.d, v3(0, 0, -25))};
    update(f);
    const doorway aside = doorway_at(-10, 3, 4);
    const pcz_shape shape = doorway_shape(&aside);
    assert_ok(f, pcz_node_set_position(f->world, carrier, v3(100, 0, 0)));
    assert_ok(f, pcz_node_set_position(f->world, nodes[0], v3(104, 0, -5)));
    assert_ok(f, pcz_node_set_mask(f->world, nodes[1], 0));
    assert_ok(f, pcz_node_set_bounds(f->world, nodes[1], cube_of(2)));
    assert_ok(f, pcz_node_destroy(f->world, nodes[2]));
    assert_ok(f, pcz_portal_set_openness(f->world, h.ab, 0));
    assert_ok(f, pcz_portal_set_shape(f->world, h.bc, &shape));
    assert_ok(f, pcz_portal_unlink(f->world, h.bc));
    assert_ok(f, pcz_portal_destroy(f->world, h.cd));
    assert_ok(f, pcz_zone_destroy(f->world, h.d));
    assert_ok(f, pcz_zone_set_volume(f->world, h.a, NULL));
    add_room(f, NULL, box_round(v3(0, 0, 5), v3(1, 1, 1)));
    add_cube(f, h.a, v3(0, 0, 2));
    expect_hall_as_it_was(f, NO_ZONE, nodes);
    assert_status(f, pcz_world_validate(f->world, NULL), PCZ_ERROR_UNFINISHED);
    update(f);
    assert_int_equal(look(f, h.a, v3(100, 0, 5), AHEAD)->zone_count, 1);
}

WORLD_TEST(nothing_is_lost_however_far_it_strays) {
    const double distances[] = {1, 1e3, -1e6, 1e9, -1e12, 1e14};
    const pcz_node stray = add_node(f, (pcz_node_desc){.bounds = cube_of(1)});
    for (uint32_t i = 0; i < 200; i++) {
        add_cube(f, NO_ZONE, v3(i, 9, 0));
    }
    for (uint32_t i = 0; i < COUNT_OF(distances); i++) {
        const pcz_vec3 place = {distances[i], -distances[i], distances[i]};
        move_node(f, stray, place);
        assert_true(finds(f, (pcz_overlap_desc){.center = place}, stray));
        assert_true(sees(look(f, NO_ZONE, v3_add(place, v3(0, 0, 5)), AHEAD), stray));
        assert_false(sees(look(f, NO_ZONE, v3_add(place, v3(0, 0, 5)), BEHIND), stray) && i < 3);
        const pcz_ray_desc ray = {.origin = v3_add(place, v3(0, 0, 5)), .direction = AHEAD};
        assert_true(hit_on(cast_ray(f, ray), stray) != NULL);
    }
}

WORLD_TEST(a_corner_is_found_where_doubles_are_coarser_than_an_indexs_floats) {
    const pcz_node_desc descs[] = {{.position = {1e15, 0, 0}, .bounds = cube_of(2.6)},
                                   {.position = {1024e4, 0, 0}, .bounds = cube_of(1e-6)}};
    for (uint32_t i = 0; i < COUNT_OF(descs); i++) {
        fixture_reset(f);
        const pcz_node node = add_node(f, descs[i]);
        pcz_box bounds = {0};
        update(f);
        assert_ok(f, pcz_node_world_bounds(f->world, node, &bounds));
        assert_true(finds(f, (pcz_overlap_desc){.center = bounds.min}, node));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(every_shape_reaches_over_the_threshold),
        world_test(a_blast_does_not_go_round_corners),
        world_test(touching_counts_and_a_hair_short_does_not),
        world_test(a_ray_goes_forwards_and_lists_each_hit_once_in_order),
        world_test(a_ray_that_misses_every_portal_stops_at_its_zones_bounds),
        world_test(the_caller_refines_hits),
        world_test(a_pixel_picks_through_a_doorway),
        world_test(ties_go_to_the_older_node),
        world_test(pairs_meet_across_a_portal_but_not_through_a_wall),
        world_test(pairs_in_a_wide_crowd_are_those_of_brute_force),
        world_test(a_hair_short_is_told_from_a_crowd_of_plain_hits),
        world_test(a_query_before_the_first_update_asks_for_one),
        world_test(edits_change_no_answer_until_the_update),
        world_test(nothing_is_lost_however_far_it_strays),
        world_test(a_corner_is_found_where_doubles_are_coarser_than_an_indexs_floats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
