/* A view says why it left a node out: each reason, with the portal or plane to blame. */
#include "support/scenes.h"

#include <string.h>

static const pcz_explanation *explain(fixture *f, pcz_node node, pcz_reason expected) {
    const pcz_explanation *why = NULL;
    assert_ok(f, pcz_view_explain(f->view, f->world, node, &why));
    assert_int_equal(why->reason, expected);
    return why;
}

static pcz_portal add_screen(fixture *f, pcz_zone zone, doorway outline) {
    return add_portal(f, (pcz_portal_desc){.zone = zone,
                                           .shape = doorway_shape(&outline),
                                           .flags = PCZ_PORTAL_ANTI});
}

ONE_WORLD_TEST(what_is_seen_has_its_way_listed_from_the_eye) {
    const hall h = build_hall(f);
    const pcz_node far = add_cube(f, h.c, v3(0, 0, -15));
    const pcz_node in_doorway = add_cube(f, h.b, v3(0, 0, -0.05));
    update(f);
    look_down_hall(f, &h);
    const pcz_explanation *why = explain(f, far, PCZ_REASON_VISIBLE);
    assert_int_equal(why->portal_count, 2);
    assert_same(why->portals[0], h.ab);
    assert_same(why->portals[1], h.bc);

    assert_ok(f, pcz_portal_set_openness(f->world, h.ab, 0));
    update(f);
    look_down_hall(f, &h);
    assert_int_equal(explain(f, in_doorway, PCZ_REASON_VISIBLE)->portal_count, 0);
}

ONE_WORLD_TEST(a_node_may_lack_bounds_or_the_mask) {
    const hall h = build_hall(f);
    const pcz_node bare = add_node(f, (pcz_node_desc){.zone = h.a});
    const pcz_node cube = add_cube(f, h.a, v3(0, 0, 2));
    assert_ok(f, pcz_node_set_mask(f->world, cube, 2));
    update(f);
    cull(f, (pcz_view_desc){square_camera(h.a, v3(0, 0, 5), AHEAD), .mask = 1});
    explain(f, bare, PCZ_REASON_NO_BOUNDS);
    explain(f, cube, PCZ_REASON_MASK);
}

ONE_WORLD_TEST(each_plane_is_named) {
    static const struct {
        pcz_vec3 at;
        pcz_view_plane plane;
    } cases[] = {
        {{-9, 0, -5}, PCZ_PLANE_LEFT},   {{9, 0, -5}, PCZ_PLANE_RIGHT},
        {{0, -9, -5}, PCZ_PLANE_BOTTOM}, {{0, 9, -5}, PCZ_PLANE_TOP},
        {{0, 0, 5}, PCZ_PLANE_NEAR},     {{0, 0, -2000}, PCZ_PLANE_FAR},
        {{0, -3, -5}, PCZ_PLANE_EXTRA},
    };
    const pcz_plane water = {{0, 1, 0}, 2};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        const pcz_node cube = add_cube(f, outdoors(f), cases[i].at);
        update(f);
        cull(f, (pcz_view_desc){square_camera(outdoors(f), v3(0, 0, 0), AHEAD), .planes = &water,
                                .plane_count = cases[i].plane == PCZ_PLANE_EXTRA});
        assert_int_equal(explain(f, cube, PCZ_REASON_PLANE)->plane, cases[i].plane);
    }
}

ONE_WORLD_TEST(a_node_may_be_beside_the_door) {
    const hall h = build_hall(f);
    const pcz_node cube = add_cube(f, h.b, v3(4, 0, -2));
    update(f);
    look_down_hall(f, &h);
    assert_same(explain(f, cube, PCZ_REASON_BESIDE_PORTAL)->portal, h.ab);
}

ONE_WORLD_TEST(the_first_shut_door_on_the_way_is_blamed) {
    const hall h = build_hall(f);
    const pcz_node cube = add_cube(f, h.d, v3(0, 0, -25));
    assert_ok(f, pcz_portal_set_openness(f->world, h.bc, 0));
    assert_ok(f, pcz_portal_set_openness(f->world, h.cd, 0));
    update(f);
    look_down_hall(f, &h);
    const pcz_explanation *why = explain(f, cube, PCZ_REASON_PORTAL_SHUT);
    assert_same(why->portal, h.bc);
    assert_int_equal(why->portal_count, 1);
    assert_same(why->portals[0], h.ab);
}

ONE_WORLD_TEST(a_door_may_be_out_of_view) {
    const hall h = build_hall(f);
    const pcz_node cube = add_cube(f, h.c, v3(4, 0, -15));
    update(f);
    look(f, h.a, v3(4, 0, 1), AHEAD);
    const pcz_explanation *why = explain(f, cube, PCZ_REASON_PORTAL_UNSEEN);
    assert_same(why->portal, h.ab);
    assert_int_equal(why->portal_count, 0);
}

ONE_WORLD_TEST(an_anti_portal_hides_a_node_or_the_way_to_it) {
    const hall h = build_hall(f);
    const pcz_portal screen = add_screen(f, h.a, doorway_at(3, -1, 1));
    const pcz_node near = add_cube(f, h.a, v3(0, 0, 2));
    const pcz_node beyond = add_cube(f, h.b, v3(0, 0, -5));
    const pcz_zone bubble = add_zone(f, (pcz_zone_desc){0});
    const pcz_shape ball = {.kind = PCZ_SHAPE_SPHERE, .center = {0, 0, 1}, .radius = 0.3};
    add_portal(f, (pcz_portal_desc){.zone = h.a, .target = bubble, .shape = ball});
    const pcz_node within = add_cube(f, bubble, ball.center);
    update(f);
    look_down_hall(f, &h);
    assert_same(explain(f, near, PCZ_REASON_ANTI_PORTAL)->portal, screen);
    assert_same(explain(f, beyond, PCZ_REASON_ANTI_PORTAL)->portal, screen);
    assert_same(explain(f, within, PCZ_REASON_ANTI_PORTAL)->portal, screen);
}

ONE_WORLD_TEST(a_zone_may_have_no_way_in) {
    const hall h = build_hall(f);
    const pcz_node cube = add_cube(f, outdoors(f), v3(0, 0, -50));
    update(f);
    look_down_hall(f, &h);
    assert_int_equal(explain(f, cube, PCZ_REASON_UNCONNECTED)->portal.bits, 0);
}

ONE_WORLD_TEST(what_has_had_no_update_is_refused) {
    const hall h = build_hall(f);
    update(f);
    look_down_hall(f, &h);
    const pcz_node cube = add_cube(f, h.a, v3(0, 0, 2));
    const pcz_explanation *why = NULL;
    assert_status(f, pcz_view_explain(f->view, f->world, cube, &why), PCZ_ERROR_UNFINISHED);
    assert_non_null(strstr(pcz_view_error(f->view), "the node is new"));
}

ONE_WORLD_TEST(a_long_box_past_a_far_corner_is_behind_no_one_plane) {
    const pcz_node wall =
        add_node(f, (pcz_node_desc){.bounds = {{1100, 0, -1500}, {1200, 1, -900}}});
    update(f);
    look(f, outdoors(f), v3(0, 0, 0), AHEAD);
    assert_int_equal(explain(f, wall, PCZ_REASON_PLANE)->plane, PCZ_PLANE_SEVERAL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(what_is_seen_has_its_way_listed_from_the_eye),
        world_test(a_node_may_lack_bounds_or_the_mask),
        world_test(each_plane_is_named),
        world_test(a_node_may_be_beside_the_door),
        world_test(the_first_shut_door_on_the_way_is_blamed),
        world_test(a_door_may_be_out_of_view),
        world_test(an_anti_portal_hides_a_node_or_the_way_to_it),
        world_test(a_zone_may_have_no_way_in),
        world_test(what_has_had_no_update_is_refused),
        world_test(a_long_box_past_a_far_corner_is_behind_no_one_plane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
