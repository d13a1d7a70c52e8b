/* The renderer as a library. The command's tests judge the pictures of level files. */
#include "render/studio.h"

#include <string.h>

/* Just the 8 by 8 pixels from that column and row are red, and the rest are black. */
static void expect_square(studio *s, pcz_camera camera, int column, int row) {
    const pcz_draw_desc desc = shot(s, camera);
    uint8_t rgba[PICTURE_BYTES];
    take(s, &desc, rgba);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % SIDE - column, y = i / SIDE - row;
        const bool inside = x >= 0 && x < 8 && y >= 0 && y < 8;
        assert_true(inside ? rgba[4 * i] > 100 : rgba[4 * i] == 0);
        assert_int_equal(rgba[4 * i + 1], 0);
    }
}

ONE_WORLD_TEST(the_picture_is_exact_far_from_the_origin) {
    const pcz_vec3 origin = v3(1e10 + 0.3, -2e9, 7e9);
    studio s = open_studio(f, origin);
    expect_square(&s, from_five(origin), 24, 8);
    close_studio(&s);
}

ONE_WORLD_TEST(a_camera_may_ride_on_a_node) {
    studio s = open_studio(f, v3(0, 0, 0));
    pcz_camera camera = from_five(v3(0, 0, -2));
    camera.node = add_node(
        f, (pcz_node_desc){.position = v3(0, 0, 2), .rotation = turn_about(BEHIND, TEST_PI)});
    update(f);
    expect_square(&s, camera, 8, 24);
    close_studio(&s);
}

ONE_WORLD_TEST(the_callers_matrices_may_be_off_axis_or_flipped) {
    studio s = open_studio(f, v3(0, 0, 0));
    pcz_matrices matrices = {
        .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -5, 1},
        .projection = {1, 0, 0, 0, 0, 1, 0, 0, 0.5, 0, 0, -1, 0, 0, 0.1, 0},
        .clip = PCZ_CLIP_ZERO_TO_ONE | PCZ_CLIP_REVERSED,
    };
    expect_square(&s, (pcz_camera){.matrices = &matrices}, 14, 8);
    matrices.projection[5] = -1;
    expect_square(&s, (pcz_camera){.matrices = &matrices}, 14, 24);
    close_studio(&s);
}

ONE_WORLD_TEST(meshes_may_come_and_go) {
    studio s = open_studio(f, v3(0, 0, 0));
    for (int i = 1; i <= 40; i++) {
        assert_ok(f, pcz_level_remove_node(s.level, s.poster));
        s.poster = add_poster(&s, "poster", v3(-(i % 4), 0, 0));
        update(f);
        expect_square(&s, from_five(v3(0, 0, 0)), 24 - 4 * (i % 4), 8);
    }
    const size_t before = f->memory.live_blocks;
    pcz_renderer_trim(s.renderer);
    assert_true(f->memory.live_blocks <= before - 40);
    expect_square(&s, from_five(v3(0, 0, 0)), 24, 8);
    close_studio(&s);
}

static uint8_t channel_of_poster(studio *s, int channel) {
    const pcz_draw_desc desc = shot(s, from_five(v3(0, 0, 0)));
    uint8_t rgba[PICTURE_BYTES];
    take(s, &desc, rgba);
    return rgba[4 * (12 * SIDE + 28) + channel];
}

ONE_WORLD_TEST(each_picture_has_the_light_and_the_air_of_its_time) {
    const pcz_zone room = add_room(f, "room", cube_of(6));
    studio s = open_studio(f, v3(0, 0, 0));
    pcz_light_desc lamp = {.node = add_node(f, (pcz_node_desc){.position = v3(2, 2, 1)})};
    const pcz_light light = add_light(f, lamp);
    update(f);
    const uint8_t bright = channel_of_poster(&s, 0);
    lamp.strength = 0.01;
    assert_ok(f, pcz_light_set(f->world, light, &lamp));
    update(f);
    assert_true(channel_of_poster(&s, 0) < bright - 20);
    assert_int_equal(channel_of_poster(&s, 2), 0);

    /* 1 - exp(-0.1 * 5.8) of the blue, counted once, is 177 in sRGB. */
    const pcz_air mist = {.fog_color = v3(0, 0, 1), .fog_density = 0.1};
    assert_ok(f, pcz_zone_set_air(f->world, room, &mist));
    assert_in_range(channel_of_poster(&s, 2), 175, 179);
    close_studio(&s);
}

/* One renderer takes every failure, since its shaders are slow to make. It keeps most of what it is
 * granted, and then the count starts again. */
ONE_WORLD_TEST(any_allocation_may_fail_and_none_is_made_once_warm) {
    studio s = open_busy_studio(f);
    const pcz_draw_desc desc = busy_shot(&s);
    uint8_t expected[PICTURE_BYTES], rgba[PICTURE_BYTES];
    take_with_text(&s, &desc, expected);
    pcz_renderer_destroy(s.renderer);
    s.renderer = NULL;
    size_t granted = 0;
    for (bool refused = true; refused;) {
        const size_t refusals = f->memory.refusals, held = f->memory.live_bytes;
        counting_allocator_fail_once(&f->memory, granted);
        pcz_status status = s.renderer ? PCZ_OK : pcz_renderer_create(s.level, &s.renderer, NULL);
        status = status == PCZ_OK ? pcz_renderer_draw(s.renderer, &desc) : status;
        status = status == PCZ_OK ? pcz_renderer_text(s.renderer, &caption) : status;
        counting_allocator_recover(&f->memory);
        refused = f->memory.refusals > refusals;
        assert_int_equal(status, refused ? PCZ_ERROR_MEMORY : PCZ_OK);
        granted = f->memory.live_bytes == held ? granted + 1 : 0;
    }
    assert_true(f->memory.refusals > 50);
    const size_t requests = f->memory.requests;
    take_with_text(&s, &desc, rgba);
    assert_memory_equal(rgba, expected, sizeof rgba);
    assert_int_equal(f->memory.requests, requests);
    close_studio(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(the_picture_is_exact_far_from_the_origin),
        world_test(a_camera_may_ride_on_a_node),
        world_test(the_callers_matrices_may_be_off_axis_or_flipped),
        world_test(meshes_may_come_and_go),
        world_test(each_picture_has_the_light_and_the_air_of_its_time),
        world_test(any_allocation_may_fail_and_none_is_made_once_warm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
