/* Each function of libpcz-render, given bad arguments. tests/platform/test_abi.py checks that none
 * is left out. */
#include "check/bad_cameras.h"
#include "render/studio.h"

#include <string.h>
#include <unistd.h>

#define PNG_PATH BUILD_FOLDER "/refused.png"

static const struct {
    uint32_t width, height;
    pcz_status status;
} bad_sizes[] = {
    {0, SIDE, PCZ_ERROR_ARGUMENT},
    {SIDE, 0, PCZ_ERROR_ARGUMENT},
    {PCZ_MAX_PICTURE_SIDE + 1, 1, PCZ_ERROR_LIMIT},
    {1, UINT32_MAX, PCZ_ERROR_LIMIT},
    {1u << 16, 1u << 16, PCZ_ERROR_LIMIT},
};

static uint8_t rgba[PICTURE_BYTES];

ONE_WORLD_TEST(try_pcz_renderer_create) {
    studio s = open_studio(f, v3(0, 0, 0));
    pcz_renderer *made = NULL;
    pcz_error error = {""};
    assert_status(f, pcz_renderer_create(NULL, &made, &error), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_renderer_create(s.level, NULL, NULL), PCZ_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "level"));
    assert_null(made);
    close_studio(&s);
}

ONE_WORLD_TEST(try_pcz_renderer_create_for_world) {
    pcz_renderer *made = NULL;
    const pcz_renderer_desc no_meshes = {0};
    assert_status(f, pcz_renderer_create_for_world(f->world, NULL, &made, NULL),
                  PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_renderer_create_for_world(f->world, &no_meshes, &made, NULL),
                  PCZ_ERROR_ARGUMENT);
    assert_null(made);
}

ONE_WORLD_TEST(try_pcz_renderer_destroy) {
    pcz_renderer_destroy(NULL);
    studio s = open_studio(f, v3(0, 0, 0));
    const size_t before = f->memory.live_blocks;
    pcz_renderer_destroy(s.renderer);
    s.renderer = NULL;
    assert_true(f->memory.live_blocks < before);
    close_studio(&s);
}

ONE_WORLD_TEST(try_pcz_renderer_error) {
    assert_non_null(strstr(pcz_renderer_error(NULL), "null"));
    studio s = open_studio(f, v3(0, 0, 0));
    assert_string_equal(pcz_renderer_error(s.renderer), "");
    close_studio(&s);
}

ONE_WORLD_TEST(try_pcz_renderer_trim) {
    pcz_renderer_trim(NULL);
    studio s = open_studio(f, v3(0, 0, 0));
    const size_t before = f->memory.live_blocks;
    pcz_renderer_trim(s.renderer);
    assert_int_equal(f->memory.live_blocks, before);
    close_studio(&s);
}

static void refuse_draw(studio *s, pcz_draw_desc desc, pcz_status status, const char *word) {
    assert_status(s->f, pcz_renderer_draw(s->renderer, &desc), status);
    assert_non_null(strstr(pcz_renderer_error(s->renderer), word));
}

#define REFUSE_DRAW(field, value, status, word)                                                    \
    do {                                                                                           \
        pcz_draw_desc spoilt = good;                                                               \
        spoilt.field = (value);                                                                    \
        refuse_draw(&s, spoilt, status, word);                                                     \
    } while (0)

ONE_WORLD_TEST(try_pcz_renderer_draw) {
    studio s = open_studio(f, v3(0, 0, 0));
    const bad_cameras cameras = make_bad_cameras(f);
    const pcz_draw_desc good = shot(&s, from_five(v3(0, 0, 0)));
    uint8_t expected[PICTURE_BYTES];
    take(&s, &good, expected);

    assert_status(f, pcz_renderer_draw(NULL, &good), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_renderer_draw(s.renderer, NULL), PCZ_ERROR_ARGUMENT);
    REFUSE_DRAW(visible, NULL, PCZ_ERROR_ARGUMENT, "view");
    REFUSE_DRAW(flags, 1u << 31, PCZ_ERROR_ARGUMENT, "flag");
    REFUSE_DRAW(reserved[5], 1, PCZ_ERROR_ARGUMENT, "reserved");
    REFUSE_DRAW(units_per_meter, 1e-300, PCZ_ERROR_ARGUMENT, "metre");
    for (uint32_t i = 0; i < COUNT_OF(bad_numbers); i++) {
        REFUSE_DRAW(units_per_meter, bad_numbers[i], PCZ_ERROR_ARGUMENT, "metre");
    }
    for (uint32_t i = 0; i < cameras.count; i++) {
        const bad_camera *bad = &cameras.all[i];
        REFUSE_DRAW(camera, bad->camera, bad->status, "the camera");
        REFUSE_DRAW(culling_camera, &bad->camera, bad->status, "the culling camera");
    }
    for (uint32_t i = 0; i < COUNT_OF(bad_sizes); i++) {
        pcz_draw_desc desc = good;
        desc.width = bad_sizes[i].width;
        desc.height = bad_sizes[i].height;
        refuse_draw(&s, desc, bad_sizes[i].status, "pixels");
    }
    assert_ok(f, pcz_offscreen_read(s.target, rgba, NULL));
    assert_memory_equal(rgba, expected, sizeof rgba);
    close_studio(&s);
}

ONE_WORLD_TEST(a_draw_refuses_another_worlds_answers) {
    studio s = open_busy_studio(f);
    const pcz_draw_desc foreign = busy_shot(&s);
    pcz_renderer_destroy(s.renderer);
    pcz_level_destroy(s.level);
    fixture_reset(f);
    update(f);
    assert_ok(f, pcz_level_create(f->world, NULL, &s.level));
    assert_ok(f, pcz_renderer_create(s.level, &s.renderer, NULL));
    refuse_draw(&s, foreign, PCZ_ERROR_HANDLE, "another world");
    const pcz_chunk chunk = foreign.chunks->chunks[0];
    const pcz_draw_desc good = shot(&s, foreign.camera);
    REFUSE_DRAW(chunks, (&(pcz_chunks){&chunk, 1}), PCZ_ERROR_HANDLE, "chunks");
    close_studio(&s);
}

ONE_WORLD_TEST(a_draw_passes_over_what_has_been_destroyed_since_the_view) {
    studio s = open_busy_studio(f);
    const pcz_draw_desc desc = busy_shot(&s);
    assert_ok(f, pcz_zone_destroy(f->world, zone_at(f, v3(0, 0, -3))));
    assert_ok(f, pcz_renderer_draw(s.renderer, &desc));
    assert_ok(f, pcz_level_remove_node(s.level, s.poster));
    assert_ok(f, pcz_light_destroy(f->world, desc.visible->lights[0]));
    add_light(f, (pcz_light_desc){.node = add_node(f, (pcz_node_desc){0}), .kind = PCZ_LIGHT_SUN});
    assert_ok(f, pcz_renderer_draw(s.renderer, &desc));
    update(f);
    refuse_draw(&s, desc, PCZ_ERROR_ARGUMENT, "as it now is");
    close_studio(&s);
}

ONE_WORLD_TEST(a_draw_takes_the_extremes_that_are_allowed) {
    studio s = open_busy_studio(f);
    pcz_draw_desc desc = busy_shot(&s);
    desc.units_per_meter = PCZ_MIN_SCALE;
    assert_ok(f, pcz_renderer_draw(s.renderer, &desc));
    desc.units_per_meter = PCZ_MAX_SCALE;
    desc.camera.eye = v3(PCZ_MAX_COORDINATE, -PCZ_MAX_COORDINATE, PCZ_MAX_COORDINATE);
    assert_ok(f, pcz_renderer_draw(s.renderer, &desc));
    close_studio(&s);
}

ONE_WORLD_TEST(try_pcz_renderer_text) {
    static char lengthy[PCZ_MAX_TEXT + 2];
    memset(lengthy, '\n', sizeof lengthy - 1);
    studio s = open_studio(f, v3(0, 0, 0));
    const struct {
        pcz_text_desc desc;
        pcz_status status;
    } cases[] = {
        {{NULL, SIDE, .height = SIDE}, PCZ_ERROR_ARGUMENT},
        {{"a", SIDE, SIDE, .reserved = {1}}, PCZ_ERROR_ARGUMENT},
        {{"a", SIDE, SIDE, .scale = UINT32_MAX}, PCZ_ERROR_LIMIT},
        {{lengthy, SIDE, .height = SIDE}, PCZ_ERROR_LIMIT},
        {{lengthy + 1, SIDE, .height = SIDE}, PCZ_OK},
        {{"", SIDE, .height = SIDE}, PCZ_OK},
        {{"\x80\xff\x01\nb", SIDE, SIDE, INT32_MIN, INT32_MAX, .scale = 64}, PCZ_OK},
        {{"no room", 1, .height = 1}, PCZ_OK},
    };
    assert_status(f, pcz_renderer_text(NULL, &caption), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_renderer_text(s.renderer, NULL), PCZ_ERROR_ARGUMENT);
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        assert_status(f, pcz_renderer_text(s.renderer, &cases[i].desc), cases[i].status);
    }
    for (uint32_t i = 0; i < COUNT_OF(bad_sizes); i++) {
        const pcz_text_desc desc = {"a", bad_sizes[i].width, .height = bad_sizes[i].height};
        assert_status(f, pcz_renderer_text(s.renderer, &desc), bad_sizes[i].status);
    }
    close_studio(&s);
}

ONE_WORLD_TEST(try_pcz_renderer_read) {
    studio s = open_studio(f, v3(0, 0, 0));
    assert_status(f, pcz_renderer_read(NULL, SIDE, SIDE, rgba), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_renderer_read(s.renderer, SIDE, SIDE, NULL), PCZ_ERROR_ARGUMENT);
    for (uint32_t i = 0; i < COUNT_OF(bad_sizes); i++) {
        assert_status(f,
                      pcz_renderer_read(s.renderer, bad_sizes[i].width, bad_sizes[i].height, rgba),
                      bad_sizes[i].status);
    }
    close_studio(&s);
}

ONE_WORLD_TEST(try_pcz_offscreen_create) {
    const pcz_allocator counted = counting_allocator_api(&f->memory);
    const pcz_offscreen_desc good = {1, 1, UINT32_MAX, .allocator = counted};
    const pcz_offscreen_desc reserved = {1, 1, .reserved = {1}};
    const pcz_offscreen_desc half = {1, 1, .allocator = {.allocate = counted.allocate}};
    pcz_offscreen *made = NULL;
    assert_status(f, pcz_offscreen_create(NULL, &made, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_offscreen_create(&good, NULL, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_offscreen_create(&reserved, &made, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_offscreen_create(&half, &made, NULL), PCZ_ERROR_ARGUMENT);
    for (uint32_t i = 0; i < COUNT_OF(bad_sizes); i++) {
        const pcz_offscreen_desc desc = {bad_sizes[i].width, .height = bad_sizes[i].height};
        assert_status(f, pcz_offscreen_create(&desc, &made, NULL), bad_sizes[i].status);
    }
    counting_allocator_fail_once(&f->memory, 0);
    assert_status(f, pcz_offscreen_create(&good, &made, NULL), PCZ_ERROR_MEMORY);
    assert_null(made);
    assert_ok(f, pcz_offscreen_create(&good, &made, NULL));
    pcz_offscreen_destroy(made);
}

ONE_WORLD_TEST(try_pcz_offscreen_destroy) {
    pcz_offscreen *earlier = NULL;
    assert_ok(f, pcz_offscreen_create(&(pcz_offscreen_desc){1, .height = 1}, &earlier, NULL));
    studio s = open_studio(f, v3(0, 0, 0));
    pcz_offscreen_destroy(NULL);
    pcz_offscreen_destroy(earlier);
    assert_ok(f, pcz_renderer_read(s.renderer, SIDE, SIDE, rgba));
    close_studio(&s);
}

ONE_WORLD_TEST(try_pcz_offscreen_use) {
    pcz_error error = {""};
    assert_status(f, pcz_offscreen_use(NULL, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_offscreen_use(NULL, &error), PCZ_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "null"));
}

ONE_WORLD_TEST(try_pcz_offscreen_read) {
    pcz_offscreen *target = NULL;
    assert_ok(f, pcz_offscreen_create(&(pcz_offscreen_desc){1, .height = 1}, &target, NULL));
    assert_status(f, pcz_offscreen_read(NULL, rgba, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_offscreen_read(target, NULL, NULL), PCZ_ERROR_ARGUMENT);
    pcz_offscreen_destroy(target);
}

ONE_WORLD_TEST(try_pcz_png_write) {
    static char lengthy[1 << 14] = BUILD_FOLDER "/";
    memset(lengthy + sizeof BUILD_FOLDER, 'x', sizeof lengthy - sizeof BUILD_FOLDER - 1);
    assert_status(f, pcz_png_write(NULL, rgba, 1, 1, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_png_write(PNG_PATH, NULL, 1, 1, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_png_write(BUILD_FOLDER, rgba, 1, 1, NULL), PCZ_ERROR_IO);
    assert_status(f, pcz_png_write(lengthy, rgba, 1, 1, NULL), PCZ_ERROR_IO);
    for (uint32_t i = 0; i < COUNT_OF(bad_sizes); i++) {
        assert_status(f,
                      pcz_png_write(PNG_PATH, rgba, bad_sizes[i].width, bad_sizes[i].height, NULL),
                      bad_sizes[i].status);
    }
    assert_int_not_equal(access(PNG_PATH, F_OK), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(try_pcz_renderer_create),
        world_test(try_pcz_renderer_create_for_world),
        world_test(try_pcz_renderer_destroy),
        world_test(try_pcz_renderer_error),
        world_test(try_pcz_renderer_trim),
        world_test(try_pcz_renderer_draw),
        world_test(a_draw_refuses_another_worlds_answers),
        world_test(a_draw_passes_over_what_has_been_destroyed_since_the_view),
        world_test(a_draw_takes_the_extremes_that_are_allowed),
        world_test(try_pcz_renderer_text),
        world_test(try_pcz_renderer_read),
        world_test(try_pcz_offscreen_create),
        world_test(try_pcz_offscreen_destroy),
        world_test(try_pcz_offscreen_use),
        world_test(try_pcz_offscreen_read),
        world_test(try_pcz_png_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
