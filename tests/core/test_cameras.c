/* The ways of saying where a view is from. */
#include "support/scenes.h"

WORLD_TEST(an_eye_is_located_or_flagged_as_lost) {
    const hall h = build_hall(f);
    const pcz_node node = add_cube(f, h.c, v3(0, 0, -15));
    update(f);
    const pcz_visible *visible = look(f, NO_ZONE, v3(0, 0, 5), AHEAD);
    assert_same(visible->start, h.a);
    assert_false(visible->lost);

    pcz_view_desc above = {.camera = square_camera(NO_ZONE, v3(0, 500, 0), v3(0, -1, 0))};
    visible = cull(f, above);
    assert_same(visible->start, outdoors(f));
    assert_true(visible->lost && !sees(visible, node));
    above.flags = PCZ_VIEW_ALL_WHEN_LOST;
    assert_true(sees(cull(f, above), node));
}

WORLD_TEST(an_all_zero_camera_has_the_documented_defaults) {
    const double top = 10 * tan(degrees(30));
    const pcz_node shown[] = {add_cube(f, NO_ZONE, v3(0, top - 0.2, -10)),
                              add_cube(f, NO_ZONE, v3(top * 16 / 9 - 0.3, 0, -10)),
                              add_cube(f, NO_ZONE, v3(0, 0, -1e9))};
    add_cube(f, NO_ZONE, v3(0, top + 0.3, -10));
    add_cube(f, NO_ZONE, v3(top * 16 / 9 + 0.4, 0, -10));
    add_cube(f, NO_ZONE, v3(0, 0, 1));
    update(f);
    const pcz_visible *visible = cull(f, (pcz_view_desc){0});
    assert_true(sees(visible, shown[0]) && sees(visible, shown[1]) && sees(visible, shown[2]));
    assert_int_equal(visible->object_count, 3);
}

WORLD_TEST(portals_can_be_ignored_and_masks_filter) {
    const hall h = build_hall(f);
    const pcz_node aside = add_cube(f, h.b, v3(3, 0, -5));
    assert_ok(f, pcz_node_set_mask(f->world, aside, 2));
    update(f);
    pcz_view_desc desc = {square_camera(h.a, v3(0, 0, 5), AHEAD), .flags = PCZ_VIEW_NO_PORTALS};
    assert_true(sees(cull(f, desc), aside));
    desc.mask = 5;
    assert_false(sees(cull(f, desc), aside));
}

WORLD_TEST(one_view_does_not_disturb_another) {
    const hall h = build_hall(f);
    assert_ok(f, pcz_portal_set_openness(f->world, h.bc, 0));
    update(f);
    pcz_view *other = NULL;
    assert_ok(f, pcz_view_create(NULL, &other));
    const pcz_view_desc from_d = {.camera = square_camera(h.d, v3(0, 0, -25), BEHIND)};
    for (uint32_t i = 0; i < 2; i++) {
        const pcz_visible *first = look_down_hall(f, &h);
        const pcz_visible *second = NULL;
        assert_ok(f, pcz_view_cull(other, f->world, &from_d, &second));
        assert_true(first->zone_count == 2 && sees_zone(first, h.a) && sees_zone(first, h.b));
        assert_true(second->zone_count == 2 && sees_zone(second, h.d) && sees_zone(second, h.c));
    }
    pcz_view_destroy(other);
    assert_int_equal(update(f)->nodes_touched, 0);
}

WORLD_TEST(a_reflected_eye_takes_a_start_zone_and_a_plane) {
    const hall h = build_hall(f);
    const pcz_node high = add_cube(f, h.b, v3(0, 1, -2));
    const pcz_node low = add_cube(f, h.b, v3(0, -1, -2));
    const pcz_node sunk = add_cube(f, h.a, v3(0, -3, 2));
    update(f);
    const pcz_plane water = {{0, 1, 0}, 2};
    const pcz_visible *visible = cull(f, (pcz_view_desc){square_camera(h.a, v3(0, -4, 5), AHEAD),
                                                         .planes = &water, .plane_count = 1});
    assert_true(sees(visible, high));
    assert_false(sees(visible, low) || sees(visible, sunk));
    visible = look_down_hall(f, &h);
    assert_true(sees(visible, high) && sees(visible, low));
}

/* At (0, height, 5), 90 degrees both ways, from 0.1 to infinity. */
static pcz_matrices matrices_at(double height) {
    return (pcz_matrices){.view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -height, -5, 1},
                          .projection = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.2, 0}};
}

WORLD_TEST(an_oblique_near_plane_clips_objects_only) {
    const hall h = build_hall(f);
    const pcz_node high = add_cube(f, h.b, v3(0, 1.5, -2));
    const pcz_node sunk = add_cube(f, h.a, v3(0, -1, 1));
    update(f);
    /* The depth row is 0.1 * (y - 5.2) - w, which puts the near plane above the whole door. */
    pcz_matrices matrices = matrices_at(-4);
    matrices.projection[6] = 0.1;
    matrices.projection[10] = 1;
    matrices.projection[14] = -0.52;
    const pcz_visible *visible =
        cull(f, (pcz_view_desc){.camera = {.matrices = &matrices, .zone = h.a}});
    assert_true(sees(visible, high));
    assert_false(sees(visible, sunk));
}

WORLD_TEST(scissors_follow_a_projection_whose_y_points_down) {
    const hall h = build_hall(f);
    update(f);
    pcz_matrices matrices = matrices_at(1);
    matrices.projection[5] = -1;
    const pcz_visible *visible = cull(f, (pcz_view_desc){.camera = {.matrices = &matrices}});
    assert_same(visible->start, h.a);
    assert_true(visible->zone_count >= 2);
    assert_near(visible->zones[1].scissor.min_y, 0, 1e-3);
    assert_near(visible->zones[1].scissor.max_y, 0.4, 1e-3);
}

WORLD_TEST(stereo_lists_what_only_one_eye_sees) {
    const hall h = build_hall(f);
    const pcz_node speck = add_node(
        f, (pcz_node_desc){.zone = h.b, .position = {4.05, 0, -6}, .bounds = cube_of(0.01)});
    const pcz_node hidden = add_cube(f, h.b, v3(4.5, 0, -2));
    update(f);
    assert_false(sees(look(f, h.a, v3(0, 0, 2), AHEAD), speck));
    for (int side = -1; side <= 1; side += 2) {
        const pcz_camera first = square_camera(h.a, v3(0.032 * side, 0, 2), AHEAD);
        const pcz_camera second = square_camera(h.a, v3(-0.032 * side, 0, 2), AHEAD);
        const pcz_visible *visible = cull(f, (pcz_view_desc){first, .second_eye = &second});
        assert_true(sees(visible, speck));
        assert_false(sees(visible, hidden));
    }
}

WORLD_TEST(an_orthographic_beam_does_not_spread) {
    const hall h = build_hall(f);
    const pcz_node within = add_cube(f, h.d, v3(0.8, 0, -25));
    const pcz_node aside = add_cube(f, h.b, v3(1.3, 0, -5));
    update(f);
    const pcz_visible *visible =
        cull(f, (pcz_view_desc){.camera = {.eye = {2, 0, 5}, .aspect = 1.5, .ortho_height = 3}});
    assert_true(sees(visible, within));
    assert_false(sees(visible, aside) || sees_zone(visible, outdoors(f)));
}

WORLD_TEST(an_orthographic_view_starts_in_every_zone_that_it_cuts) {
    const hall h = build_hall(f);
    assert_ok(f, pcz_portal_set_openness(f->world, h.ab, 0));
    const pcz_zone cellar = add_zone(f, (pcz_zone_desc){0});
    const pcz_node shown[] = {add_cube(f, h.a, v3(3, -1, 5)), add_cube(f, h.b, v3(3, -1, -5)),
                              add_cube(f, h.c, v3(3, -1, -15))};
    const pcz_node below = add_cube(f, cellar, v3(0, -9, 0));
    update(f);
    pcz_view_desc plan = {
        .camera = {.eye = {0, 1.5, -5}, {0, -1, 0}, AHEAD, .aspect = 1, .ortho_height = 28}};
    const pcz_visible *visible = cull(f, plan);
    assert_true(sees(visible, shown[0]) && sees(visible, shown[1]) && sees(visible, shown[2]));
    assert_false(sees(visible, below) || sees_zone(visible, h.d));
    plan.zones = &cellar;
    plan.zone_count = 1;
    assert_true(sees(cull(f, plan), below));
}

WORLD_TEST(a_chase_camera_is_traced_from_its_node) {
    const hall h = build_hall(f);
    const pcz_node player = add_cube(f, h.b, v3(0, 0, -1));
    update(f);
    pcz_view_desc chase = {.camera = {.eye = {0, 0, 3}, .node = player}};
    assert_same(cull(f, chase)->start, h.a);
    assert_true(sees(cull(f, chase), player));

    move_node(f, player, v3(3, 0, -1)); /* now the eye is behind the wall */
    assert_same(cull(f, chase)->start, h.b);
    assert_true(sees(cull(f, chase), player));
}

WORLD_TEST(a_camera_turns_with_its_node) {
    const hall h = build_hall(f);
    const pcz_node head = add_node(f, (pcz_node_desc){.position = {0, 0, -5}, .scale = {3, 3, 3}});
    const pcz_node in_a = add_cube(f, h.a, v3(0, 0, 5));
    update(f);
    const pcz_view_desc desc = {.camera = {.node = head}};
    assert_false(sees(cull(f, desc), in_a));
    assert_ok(f, pcz_node_set_rotation(f->world, head, turn_about(v3(0, 1, 0), TEST_PI)));
    update(f);
    assert_true(sees(cull(f, desc), in_a));
}

WORLD_TEST(an_interpolated_eye_gets_its_zone_from_a_trace) {
    const hall h = build_hall(f);
    const pcz_node body = add_cube(f, h.a, v3(0, 0, 0.5));
    update(f);
    move_node(f, body, v3(0, 0, -0.5));
    const pcz_trace_desc back = {position_of(f, body), {0, 0, 0.25}, .zone = home_of(f, body)};
    assert_same(trace(f, back)->zone, h.a);
    assert_same(home_of(f, body), h.b);
}

WORLD_TEST(no_door_is_too_small_on_the_screen_to_be_seen_through) {
    const hall h = build_hall(f);
    const pcz_node node = add_cube(f, h.b, v3(0, 0, -5));
    update(f);
    const double fields[] = {179, 90, 10, 0.01};
    for (uint32_t i = 0; i < COUNT_OF(fields); i++) {
        const pcz_view_desc desc = {.camera = {.eye = {0, 0, 5}, .fov = degrees(fields[i])}};
        assert_true(sees(cull(f, desc), node));
    }
    assert_near(portal_info(f, h.ab).openness, 1, 0);
}

ONE_WORLD_TEST(an_orthographic_ray_starts_in_the_zone_of_its_own_origin) {
    const hall h = build_hall(f);
    update(f);
    /* Looking along +X from beside the door, the left of the screen is in B. */
    const pcz_camera camera = {
        .eye = {0, 0, 1}, .forward = {1, 0, 0}, .aspect = 1, .ortho_height = 6, .zone = h.a};
    pcz_ray_desc ray = {0};
    assert_ok(f, pcz_camera_ray(f->world, &camera, -1, 0, &ray));
    assert_at(ray.origin, v3(0, 0, -2), 1e-12);
    assert_at(ray.direction, v3(1, 0, 0), 1e-12);
    assert_same(ray.zone, h.b);
    assert_ok(f, pcz_camera_ray(f->world, &camera, 1, 0, &ray));
    assert_same(ray.zone, h.a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(an_eye_is_located_or_flagged_as_lost),
        world_test(an_all_zero_camera_has_the_documented_defaults),
        world_test(portals_can_be_ignored_and_masks_filter),
        world_test(one_view_does_not_disturb_another),
        world_test(a_reflected_eye_takes_a_start_zone_and_a_plane),
        world_test(an_oblique_near_plane_clips_objects_only),
        world_test(scissors_follow_a_projection_whose_y_points_down),
        world_test(stereo_lists_what_only_one_eye_sees),
        world_test(an_orthographic_beam_does_not_spread),
        world_test(an_orthographic_view_starts_in_every_zone_that_it_cuts),
        world_test(a_chase_camera_is_traced_from_its_node),
        world_test(a_camera_turns_with_its_node),
        world_test(an_interpolated_eye_gets_its_zone_from_a_trace),
        world_test(no_door_is_too_small_on_the_screen_to_be_seen_through),
        world_test(an_orthographic_ray_starts_in_the_zone_of_its_own_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
