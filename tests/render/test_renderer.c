/* The renderer as a library. The command's tests judge the pictures of level files. */
#include "support/scenes.h"

#include <pcz/render.h>

#include <string.h>

enum { SIDE = 40, PICTURE_BYTES = SIDE * SIDE * 4 };

typedef struct studio {
    fixture *f;
    pcz_level *level;
    pcz_offscreen *target;
    pcz_renderer *renderer;
    pcz_node poster;
} studio;

/* A red square from 1 to 3 in X and Y, that faces +Z. */
static pcz_node add_poster(studio *s, const char *name, pcz_vec3 position) {
    static const float corners[] = {1, 1, 0, 3, 1, 0, 3, 3, 0, 1, 3, 0};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const pcz_material red = {.name = "red", .color = {1, 0, 0, 1}, .roughness = 1};
    const pcz_surface surface = {.positions = corners,
                                 .indices = indices,
                                 .vertex_count = 4,
                                 .triangle_count = 2,
                                 .material = &red};
    const pcz_mesh *mesh = NULL;
    pcz_node node;
    assert_ok(s->f, pcz_level_add_mesh(s->level, name, &surface, 1, &mesh));
    assert_ok(s->f, pcz_level_add_node(s->level, name, mesh, &(pcz_node_desc){.position = position},
                                       &node));
    return node;
}

static studio open_studio(fixture *f, pcz_vec3 origin) {
    studio s = {.f = f};
    const pcz_offscreen_desc desc = {.width = SIDE, .height = SIDE, .samples = 1};
    assert_ok(f, pcz_level_create(f->world, NULL, &s.level));
    assert_ok(f, pcz_zone_set_flags(f->world, outdoors(f), 0));
    assert_ok(f, pcz_offscreen_create(&desc, &s.target, NULL));
    assert_ok(f, pcz_renderer_create(s.level, &s.renderer, NULL));
    s.poster = add_poster(&s, "poster", origin);
    update(f);
    return s;
}

static void close_studio(studio *s) {
    pcz_renderer_destroy(s->renderer);
    pcz_offscreen_destroy(s->target);
    pcz_level_destroy(s->level);
}

static pcz_draw_desc shot(studio *s, pcz_camera camera) {
    const pcz_visible *visible = cull(s->f, (pcz_view_desc){.camera = camera});
    return (pcz_draw_desc){.camera = camera, .visible = visible, .width = SIDE, .height = SIDE};
}

/* Just the 8 by 8 pixels from that column and row are red, and the rest are black. */
static void expect_square(studio *s, pcz_camera camera, int column, int row) {
    const pcz_draw_desc desc = shot(s, camera);
    uint8_t rgba[PICTURE_BYTES];
    assert_ok(s->f, pcz_renderer_draw(s->renderer, &desc));
    assert_ok(s->f, pcz_offscreen_read(s->target, rgba, NULL));
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int x = i % SIDE - column, y = i / SIDE - row;
        const bool inside = x >= 0 && x < 8 && y >= 0 && y < 8;
        assert_true(inside ? rgba[4 * i] > 100 : rgba[4 * i] == 0);
        assert_int_equal(rgba[4 * i + 1], 0);
    }
}

static pcz_camera from_five(pcz_vec3 origin) {
    return square_camera(NO_ZONE, v3_add(origin, v3(0, 0, 5)), AHEAD);
}

WORLD_TEST(the_picture_is_exact_far_from_the_origin) {
    const pcz_vec3 origin = v3(1e10 + 0.3, -2e9, 7e9);
    studio s = open_studio(f, origin);
    expect_square(&s, from_five(origin), 24, 8);
    close_studio(&s);
}

WORLD_TEST(a_camera_may_ride_on_a_node) {
    studio s = open_studio(f, v3(0, 0, 0));
    pcz_camera camera = from_five(v3(0, 0, -2));
    camera.node = add_node(
        f, (pcz_node_desc){.position = v3(0, 0, 2), .rotation = turn_about(BEHIND, TEST_PI)});
    update(f);
    expect_square(&s, camera, 8, 24);
    close_studio(&s);
}

WORLD_TEST(the_callers_matrices_may_be_off_axis_or_flipped) {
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

WORLD_TEST(meshes_may_come_and_go) {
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

WORLD_TEST(any_allocation_may_fail_and_none_is_made_once_warm) {
    build_town(f);
    studio s = open_studio(f, v3(0, 0, 4));
    add_light(f, (pcz_light_desc){.node = s.poster});
    add_light(f, (pcz_light_desc){.node = s.poster, .kind = PCZ_LIGHT_SUN});
    update(f);
    pcz_draw_desc desc = shot(&s, from_five(v3(0, 0, 4)));
    desc.flags = PCZ_DRAW_PORTALS;
    size_t granted = 0;
    for (pcz_status status = PCZ_ERROR_MEMORY; status != PCZ_OK; granted++) {
        assert_int_equal(status, PCZ_ERROR_MEMORY);
        pcz_renderer_destroy(s.renderer);
        counting_allocator_fail_from(&f->memory, granted);
        status = pcz_renderer_create(s.level, &s.renderer, NULL);
        status = status == PCZ_OK ? pcz_renderer_draw(s.renderer, &desc) : status;
        counting_allocator_recover(&f->memory);
    }
    assert_true(granted > 5);
    const size_t requests = f->memory.requests;
    assert_ok(f, pcz_renderer_draw(s.renderer, &desc));
    assert_int_equal(f->memory.requests, requests);
    close_studio(&s);
}

WORLD_TEST(misuse_is_an_error) {
    studio s = open_studio(f, v3(0, 0, 0));
    const pcz_draw_desc good = shot(&s, from_five(v3(0, 0, 0)));
    pcz_draw_desc bad[] = {good, good, good, good, good};
    bad[0].visible = NULL;
    bad[1].width = 0;
    bad[2].flags = 1u << 31;
    bad[3].metre = NAN;
    bad[4].camera.eye.x = NAN;
    for (uint32_t i = 0; i < COUNT_OF(bad); i++) {
        assert_status(f, pcz_renderer_draw(s.renderer, &bad[i]), PCZ_ERROR_ARGUMENT);
        assert_true(strlen(pcz_renderer_error(s.renderer)) > 0);
    }
    pcz_renderer_destroy(s.renderer);
    pcz_offscreen_destroy(s.target);
    assert_status(f, pcz_renderer_create(s.level, &s.renderer, NULL), PCZ_ERROR_UNSUPPORTED);
    const pcz_offscreen_desc huge = {.width = PCZ_MAX_PICTURE_SIDE + 1, .height = 1};
    assert_status(f, pcz_offscreen_create(&huge, &s.target, NULL), PCZ_ERROR_LIMIT);
    close_studio(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(the_picture_is_exact_far_from_the_origin),
        world_test(a_camera_may_ride_on_a_node),
        world_test(the_callers_matrices_may_be_off_axis_or_flipped),
        world_test(meshes_may_come_and_go),
        world_test(any_allocation_may_fail_and_none_is_made_once_warm),
        world_test(misuse_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
