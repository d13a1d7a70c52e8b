/* Kinds of fault that users of other occlusion cullers have reported, each turned and moved. */
#include "props.h"

#include <stdio.h>
#include <string.h>

#define EYE v3(0, 0, 5)

#define SITE_TEST(name)                                                                            \
    static void name##_at(fixture *f, const site *at);                                             \
    WORLD_TEST(name) {                                                                             \
        for (uint32_t i = 0; i < SITE_COUNT; i++) {                                                \
            const site place = site_number(i);                                                     \
            fixture_reset(f);                                                                      \
            snprintf(f->context, sizeof f->context, "site %u", i);                                 \
            name##_at(f, &place);                                                                  \
        }                                                                                          \
    }                                                                                              \
    static void name##_at(fixture *f, const site *at)

static const pcz_visible *look_from(fixture *f, const site *at, pcz_vec3 eye, pcz_vec3 forward) {
    return cull_occluded(f, (pcz_view_desc){.camera = site_camera(at, eye, forward)});
}

SITE_TEST(a_gap_thinner_than_a_pixel_stays_open) {
    site_wall(f, at, 0, -20, 0.999, false);
    site_wall(f, at, 0, 1.001, 20, false);
    const pcz_node through = site_cube(f, at, v3(2, 0, -5));
    const pcz_node behind = site_cube(f, at, v3(-2, 0, -5));
    update(f);
    for (uint32_t side = 32; side <= 2048; side *= 4) {
        const pcz_visible *visible = cull_occluded(
            f, (pcz_view_desc){.camera = site_camera(at, EYE, AHEAD),
                               .occlusion = &(pcz_occlusion_desc){.width = side, .height = side}});
        assert_true(sees(visible, through));
        assert_false(sees(visible, behind));
    }
}

SITE_TEST(floor_tiles_do_not_hide_each_other) {
    static soup tile;
    tile.count = 0;
    soup_add_box(&tile, (pcz_box){{0, -0.2, 0}, {3, 0, 3}});
    for (uint32_t i = 0; i < 64; i++) {
        add_solid(f, &tile, site_node(at, v3(3.0 * (i & 7) - 12, 0, 3.0 * (i >> 3) - 12)));
    }
    const pcz_node below = site_cube(f, at, v3(1.5, -5, 1.5));
    update(f);
    for (int z = 20; z >= 0; z -= 20) {
        pcz_camera camera = site_camera(at, v3(0, 20, z), v3(0, -20, -z));
        camera.ortho_height = 40;
        const pcz_visible *visible = cull_occluded(f, (pcz_view_desc){.camera = camera});
        assert_int_equal(visible->object_count, 64);
        assert_false(sees(visible, below));
    }
}

SITE_TEST(what_the_near_plane_cuts_away_hides_nothing) {
    static soup quad;
    quad.count = 0;
    soup_add_quad(&quad, v3(-4, -4, 9), v3(4, -4, 1), v3(4, 4, 1), v3(-4, 4, 9));
    add_solid(f, &quad, site_node(at, v3(0, 0, 0)));
    const pcz_node left = site_cube(f, at, v3(-2, 0, -5));
    const pcz_node right = site_cube(f, at, v3(2, 0, -5));
    update(f);
    pcz_camera camera = site_camera(at, EYE, AHEAD);
    camera.ortho_height = 10;
    const pcz_visible *visible = cull_occluded(f, (pcz_view_desc){.camera = camera});
    assert_true(sees(visible, left));
    assert_false(sees(visible, right));
}

SITE_TEST(a_wall_close_to_the_eye_hides_at_any_angle) {
    site_wall(f, at, 0, -20, 20, false);
    const pcz_node cube = site_cube(f, at, v3(3, 0, -3));
    update(f);
    for (int angle = 0; angle <= 60; angle += 30) {
        const pcz_vec3 forward = v3(sin(degrees(angle)), 0, -cos(degrees(angle)));
        assert_false(sees(look_from(f, at, v3(0, 0, 0.5), forward), cube));
        assert_int_equal(explain(f, cube)->reason, PCZ_REASON_BLOCKED);
    }
}

SITE_TEST(a_large_box_just_behind_a_wall_is_hidden_from_afar) {
    site_wall(f, at, 0, -20, 20, false);
    pcz_node_desc desc = site_node(at, v3(0, 0, 0));
    desc.bounds = (pcz_box){{-12, -12, -24.5}, {12, 12, -0.5}};
    const pcz_node box = add_node(f, desc);
    update(f);
    assert_false(sees(look_from(f, at, v3(0, 0, 30), AHEAD), box));
    assert_false(sees(look_from(f, at, v3(0, 0, 300), AHEAD), box));
    assert_int_equal(explain(f, box)->reason, PCZ_REASON_BLOCKED);
    desc.bounds.max.z = 0.5;
    assert_ok(f, pcz_node_set_bounds(f->world, box, desc.bounds));
    update(f);
    assert_true(sees(look_from(f, at, v3(0, 0, 30), AHEAD), box));
    assert_true(sees(look_from(f, at, v3(0, 0, 300), AHEAD), box));
}

enum { RIDGE_CELLS = 128, RIDGE_SAMPLES = RIDGE_CELLS + 1 };

/* It is 20 high from z = -40 to -8. Terrain cannot be turned, so a carrier turns it. */
static pcz_zone add_ridge(fixture *f, const site *at, bool has_pass) {
    static float heights[RIDGE_SAMPLES][RIDGE_SAMPLES];
    static const uint8_t holes[RIDGE_CELLS * RIDGE_CELLS];
    for (int z = -64; z <= 64; z++) {
        for (int x = -64; x <= 64; x++) {
            const bool high = z >= -40 && z <= -8 && !(has_pass && x >= 2 && x <= 4);
            heights[z + 64][x + 64] = high ? 20 : 0;
        }
    }
    const pcz_option options[] = {
        {"heights", PCZ_OPTION_BYTES, .bytes = heights, .byte_count = sizeof heights},
        {"holes", PCZ_OPTION_BYTES, .bytes = holes, .byte_count = sizeof holes},
        {"format", PCZ_OPTION_STRING, .string = "f32"},
        {"columns", PCZ_OPTION_INTEGER, .integer = RIDGE_SAMPLES},
        {"rows", PCZ_OPTION_INTEGER, .integer = RIDGE_SAMPLES},
        {"origin_x", PCZ_OPTION_REAL, .real = -64},
        {"origin_z", PCZ_OPTION_REAL, .real = -64}};
    return add_zone(f, (pcz_zone_desc){.type = "terrain",
                                       .options = options,
                                       .option_count = COUNT_OF(options),
                                       .carrier = add_node(f, site_node(at, v3(0, 0, 0)))});
}

static const pcz_visible *look_at_ridge(fixture *f, const site *at, pcz_zone ridge) {
    pcz_camera camera = site_camera(at, v3(3, 2, 30), AHEAD);
    camera.zone = ridge;
    return cull_occluded(f, (pcz_view_desc){.camera = camera});
}

SITE_TEST(a_ridge_hides_all_but_what_shows_through_its_pass) {
    const pcz_zone ridge = add_ridge(f, at, true);
    const pcz_node through = add_cube(f, ridge, site_point(at, v3(3, 1, -50)));
    const pcz_node behind = add_cube(f, ridge, site_point(at, v3(-50, 1, -50)));
    update(f);
    const pcz_visible *visible = look_at_ridge(f, at, ridge);
    assert_true(sees(visible, through));
    assert_false(sees(visible, behind));
    assert_same(explain(f, behind)->surface, ridge);
}

SITE_TEST(a_tunnel_cut_in_a_ridge_can_be_seen_through) {
    const pcz_zone ridge = add_ridge(f, at, false);
    const pcz_node cube = add_cube(f, ridge, site_point(at, v3(3, 1, -50)));
    update(f);
    assert_false(sees(look_at_ridge(f, at, ridge), cube));
    uint8_t cut[2 * 36];
    memset(cut, 1, sizeof cut);
    const pcz_patch patch = {"holes", 66, 22, 2, 36, cut, .byte_count = sizeof cut};
    assert_ok(f, pcz_zone_patch(f->world, ridge, &patch));
    assert_true(sees(look_at_ridge(f, at, ridge), cube));
}

/* A square camera that looks along -Z, with the plane y = 0 for its near one, and no far one. */
static pcz_matrices oblique_matrices(const site *at, pcz_vec3 eye) {
    pcz_matrices made = {.view[15] = 1, .projection = {1, [5] = 1, [11] = -1}};
    for (uint32_t row = 0; row < 3; row++) {
        const pcz_vec3 axis = v3_turn(at->turn, v3_axis(row));
        for (uint32_t column = 0; column < 3; column++) {
            made.view[4 * column + row] = v3_get(axis, column);
        }
        made.view[12 + row] = -v3_dot(axis, site_point(at, eye));
    }
    made.clip = PCZ_CLIP_ZERO_TO_ONE;
    made.projection[6] = 1;
    made.projection[14] = eye.y;
    return made;
}

SITE_TEST(a_lake_bed_hides_nothing_from_the_reflection) {
    static soup bed = {.two_sided = true};
    bed.count = 0;
    soup_add_quad(&bed, v3(-20, -2, 20), v3(20, -2, 20), v3(20, -2, -20), v3(-20, -2, -20));
    soup_add_triangle(&bed, v3(19, 5, -19), v3(20, 5, -19), v3(20, 5, -20)); /* so it is listed */
    const pcz_node lake = add_solid(f, &bed, site_node(at, v3(0, 0, 0)));
    const pcz_node cube = site_cube(f, at, v3(0, 1, -5));
    update(f);
    const pcz_vec3 eye = v3(0, -4, 5);
    assert_false(sees(look_from(f, at, eye, AHEAD), cube));

    const pcz_vec3 up = v3_turn(at->turn, v3(0, 1, 0));
    const pcz_plane water = {up, -v3_dot(up, at->shift)};
    const pcz_visible *visible = cull_occluded(
        f,
        (pcz_view_desc){.camera = site_camera(at, eye, AHEAD), .planes = &water, .plane_count = 1});
    assert_true(sees(visible, cube) && sees(visible, lake));

    const pcz_matrices oblique = oblique_matrices(at, eye);
    visible = cull_occluded(f, (pcz_view_desc){.camera.matrices = &oblique});
    assert_true(sees(visible, cube) && sees(visible, lake));
}

SITE_TEST(the_wall_behind_a_mirror_hides_nothing_in_it) {
    const doorway pane = doorway_at(0, -1, 1);
    add_portal(f, (pcz_portal_desc){.zone = outdoors(f),
                                    .node = add_node(f, site_node(at, v3(0, 0, 0))),
                                    .shape = doorway_shape(&pane),
                                    .flags = PCZ_PORTAL_MIRROR});
    site_wall(f, at, -1, -20, 20, true);
    site_wall(f, at, 0, -20, 20, true);
    const pcz_node cube = site_cube(f, at, v3(0, 0, 8));
    site_wall(f, at, 9, -20, 20, true);
    const pcz_node beyond = site_cube(f, at, v3(0, 0, 12));
    update(f);
    const pcz_visible *visible = look_from(f, at, EYE, AHEAD);
    assert_int_equal(visible->child_count, 1);
    assert_true(sees(visible->children[0].visible, cube));
    assert_false(sees(visible->children[0].visible, beyond));

    site_wall(f, at, 1, -20, 20, false);
    update(f);
    assert_int_equal(look_from(f, at, EYE, AHEAD)->child_count, 0);
}

SITE_TEST(what_one_eye_sees_is_listed) {
    site_wall(f, at, 0, -20, 0, false);
    const pcz_node peeping = site_cube(f, at, v3(-0.2, 0, -5.5));
    const pcz_node behind = site_cube(f, at, v3(-2, 0, -5.5));
    update(f);
    const pcz_camera eyes[] = {site_camera(at, v3(-0.032, 0, 0.5), AHEAD),
                               site_camera(at, v3(0.032, 0, 0.5), AHEAD)};
    assert_false(sees(cull_occluded(f, (pcz_view_desc){.camera = eyes[0]}), peeping));
    for (int first = 0; first < 2; first++) {
        const pcz_visible *visible =
            cull_occluded(f, (pcz_view_desc){.camera = eyes[first], .second_eye = &eyes[!first]});
        assert_true(sees(visible, peeping));
        assert_false(sees(visible, behind));
    }
}

SITE_TEST(nothing_is_left_over_from_the_last_frame) {
    const pcz_node wall = site_wall(f, at, 0, -20, 20, false);
    pcz_node cube = site_cube(f, at, v3(0, 0, -5));
    update(f);
    assert_false(sees(look_from(f, at, EYE, AHEAD), cube));
    assert_ok(f, pcz_node_destroy(f->world, cube));
    update(f);
    cube = site_cube(f, at, v3(0, 0, 2));
    update(f);
    assert_true(sees(look_from(f, at, EYE, AHEAD), cube));
    cube = site_cube(f, at, v3(0, 0, -5));
    move_node(f, wall, site_point(at, v3(50, 0, 0)));
    assert_true(sees(look_from(f, at, EYE, AHEAD), cube));
    move_node(f, wall, site_point(at, v3(0, 0, 0)));
    assert_false(sees(look_from(f, at, EYE, AHEAD), cube));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_gap_thinner_than_a_pixel_stays_open),
        world_test(floor_tiles_do_not_hide_each_other),
        world_test(what_the_near_plane_cuts_away_hides_nothing),
        world_test(a_wall_close_to_the_eye_hides_at_any_angle),
        world_test(a_large_box_just_behind_a_wall_is_hidden_from_afar),
        world_test(a_ridge_hides_all_but_what_shows_through_its_pass),
        world_test(a_tunnel_cut_in_a_ridge_can_be_seen_through),
        world_test(a_lake_bed_hides_nothing_from_the_reflection),
        world_test(the_wall_behind_a_mirror_hides_nothing_in_it),
        world_test(what_one_eye_sees_is_listed),
        world_test(nothing_is_left_over_from_the_last_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
