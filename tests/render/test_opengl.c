/* The renderer in a context that it shares with the caller. */
#include "render/studio.h"

#include <epoxy/gl.h>
#include <pthread.h>
#include <string.h>

/* As an engine might leave things, with an error pending. */
static void meddle(void) {
    static const GLenum switches[] = {GL_BLEND,
                                      GL_CLIP_DISTANCE3,
                                      GL_COLOR_LOGIC_OP,
                                      GL_CULL_FACE,
                                      GL_DEPTH_CLAMP,
                                      GL_PRIMITIVE_RESTART,
                                      GL_RASTERIZER_DISCARD,
                                      GL_SAMPLE_ALPHA_TO_COVERAGE,
                                      GL_SAMPLE_ALPHA_TO_ONE,
                                      GL_SAMPLE_COVERAGE,
                                      GL_SAMPLE_MASK,
                                      GL_SCISSOR_TEST,
                                      GL_STENCIL_TEST};
    static const GLenum layouts[] = {
        GL_PACK_ALIGNMENT,   GL_PACK_ROW_LENGTH,   GL_PACK_SKIP_PIXELS,   GL_PACK_SKIP_ROWS,
        GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS};
    for (uint32_t i = 0; i < COUNT_OF(switches); i++) {
        glEnable(switches[i]);
    }
    for (uint32_t i = 0; i < COUNT_OF(layouts); i++) {
        glPixelStorei(layouts[i], 8);
    }
    GLuint buffer = 0, sampler = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glGenSamplers(1, &sampler);
    for (GLuint unit = 0; unit < 4; unit++) {
        glBindSampler(unit, sampler);
    }
    if (epoxy_has_gl_extension("GL_ARB_clip_control")) {
        glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    }
    glActiveTexture(GL_TEXTURE5);
    glBlendEquation(GL_MAX);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    glCullFace(GL_FRONT_AND_BACK);
    glDepthRange(1, 0);
    glDisable(GL_MULTISAMPLE);
    glLogicOp(GL_INVERT);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glSampleCoverage(0.25f, GL_FALSE);
    glSampleMaski(0, 1);
    glScissor(0, 0, 1, 1);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    glEnable(GL_TRIANGLES);
}

ONE_WORLD_TEST(the_callers_state_changes_no_pixel) {
    studio s = open_busy_studio(f);
    const pcz_draw_desc desc = busy_shot(&s);
    uint8_t expected[PICTURE_BYTES], rgba[PICTURE_BYTES] = {0};
    take_with_text(&s, &desc, expected);
    pcz_renderer_destroy(s.renderer);
    meddle();
    assert_ok(f, pcz_renderer_create(s.level, &s.renderer, NULL));
    assert_ok(f, pcz_renderer_draw(s.renderer, &desc));
    meddle();
    assert_ok(f, pcz_renderer_text(s.renderer, &caption));
    meddle();
    assert_ok(f, pcz_offscreen_read(s.target, rgba, NULL));
    assert_memory_equal(rgba, expected, sizeof rgba);
    close_studio(&s);
}

ONE_WORLD_TEST(a_window_is_read_as_an_offscreen_target_is) {
    studio s = open_studio(f, v3(0, 0, 0));
    const pcz_draw_desc desc = shot(&s, from_five(v3(0, 0, 0)));
    uint8_t expected[PICTURE_BYTES], rgba[PICTURE_BYTES] = {0};
    take(&s, &desc, expected);
    meddle();
    assert_ok(f, pcz_renderer_read(s.renderer, SIDE, SIDE, rgba));
    assert_memory_equal(rgba, expected, sizeof rgba);
    close_studio(&s);
}

/* It is the first to run, since libepoxy aborts only in a function that it has not yet called. */
ONE_WORLD_TEST(with_no_context_calls_fail_and_memory_is_still_freed) {
    studio s = open_studio(f, v3(0, 0, 0));
    const pcz_draw_desc desc = shot(&s, from_five(v3(0, 0, 0)));
    uint8_t rgba[PICTURE_BYTES];
    assert_ok(f, pcz_renderer_draw(s.renderer, &desc));
    pcz_offscreen_destroy(s.target);
    s.target = NULL;
    pcz_renderer *second = NULL;
    assert_status(f, pcz_renderer_create(s.level, &second, NULL), PCZ_ERROR_UNSUPPORTED);
    assert_status(f, pcz_renderer_draw(s.renderer, &desc), PCZ_ERROR_UNSUPPORTED);
    assert_status(f, pcz_renderer_text(s.renderer, &caption), PCZ_ERROR_UNSUPPORTED);
    assert_status(f, pcz_renderer_read(s.renderer, SIDE, SIDE, rgba), PCZ_ERROR_UNSUPPORTED);
    pcz_renderer_trim(s.renderer);
    close_studio(&s);
}

ONE_WORLD_TEST(a_line_of_text_is_cut_to_the_largest_texture) {
    static char line[PCZ_MAX_TEXT + 1];
    memset(line, 'x', PCZ_MAX_TEXT);
    studio s = open_studio(f, v3(0, 0, 0));
    const pcz_text_desc desc = {.text = line, .width = PCZ_MAX_PICTURE_SIDE, .height = SIDE};
    assert_ok(f, pcz_renderer_text(s.renderer, &desc));
    close_studio(&s);
}

typedef struct attempt {
    pcz_offscreen *target;
    pcz_status status;
} attempt;

static void *try_to_use(void *user) {
    attempt *own = user;
    own->status = pcz_offscreen_use(own->target, NULL);
    return NULL;
}

ONE_WORLD_TEST(a_context_is_busy_while_another_thread_has_it) {
    studio s = open_studio(f, v3(0, 0, 0));
    attempt other = {.target = s.target};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, try_to_use, &other), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(other.status, PCZ_ERROR_BUSY);
    close_studio(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(with_no_context_calls_fail_and_memory_is_still_freed),
        world_test(the_callers_state_changes_no_pixel),
        world_test(a_window_is_read_as_an_offscreen_target_is),
        world_test(a_line_of_text_is_cut_to_the_largest_texture),
        world_test(a_context_is_busy_while_another_thread_has_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
