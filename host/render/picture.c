#include "render/picture.h"

#include <dlfcn.h>
#include <epoxy/gl.h>

enum { MAX_STALE_ERRORS = 16, CLIP_DISTANCES = 8, TEXTURE_UNITS = 3 };

/* libepoxy would abort without one. It stays open, as libepoxy's own does. */
bool picture_has_library(void) {
#ifdef __linux__
    return dlopen("libGL.so.1", RTLD_LAZY) || dlopen("libOpenGL.so.0", RTLD_LAZY);
#else
    return true;
#endif
}

pcz_status picture_check_context(pcz_error *error) {
    return epoxy_gl_version() >= 33 && epoxy_is_desktop_gl()
               ? PCZ_OK
               : FAIL(error, PCZ_ERROR_UNSUPPORTED, "no context of OpenGL 3.3 or later is current");
}

pcz_status picture_check_size(uint32_t width, uint32_t height, pcz_error *error) {
    if (width == 0 || height == 0 || width > PCZ_MAX_PICTURE_SIDE ||
        height > PCZ_MAX_PICTURE_SIDE) {
        return FAIL(error, width && height ? PCZ_ERROR_LIMIT : PCZ_ERROR_ARGUMENT,
                    "a picture's sides must be from 1 to %u pixels, not %u by %u",
                    PCZ_MAX_PICTURE_SIDE, width, height);
    }
    return PCZ_OK;
}

/* With other settings, OpenGL would read or write past the end of our arrays. */
static void reset_transfers(void) {
    static const GLenum offsets[] = {GL_PACK_ROW_LENGTH,    GL_PACK_SKIP_PIXELS,
                                     GL_PACK_SKIP_ROWS,     GL_UNPACK_ROW_LENGTH,
                                     GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS};
    for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++) {
        glPixelStorei(offsets[i], 0);
    }
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

static void reset_switches(void) {
    static const GLenum unwanted[] = {GL_BLEND,
                                      GL_COLOR_LOGIC_OP,
                                      GL_CULL_FACE,
                                      GL_DEPTH_CLAMP,
                                      GL_FRAMEBUFFER_SRGB,
                                      GL_POLYGON_OFFSET_FILL,
                                      GL_POLYGON_SMOOTH,
                                      GL_PRIMITIVE_RESTART,
                                      GL_RASTERIZER_DISCARD,
                                      GL_SAMPLE_ALPHA_TO_COVERAGE,
                                      GL_SAMPLE_ALPHA_TO_ONE,
                                      GL_SAMPLE_COVERAGE,
                                      GL_SAMPLE_MASK,
                                      GL_SCISSOR_TEST,
                                      GL_STENCIL_TEST};
    for (size_t i = 0; i < sizeof unwanted / sizeof *unwanted; i++) {
        glDisable(unwanted[i]);
    }
    for (GLenum i = 0; i < CLIP_DISTANCES; i++) {
        glDisable(GL_CLIP_DISTANCE0 + i);
    }
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_MULTISAMPLE);
}

void picture_reset_state(void) {
    /* Errors that the application left behind are not ours to report. */
    for (int i = 0; i < MAX_STALE_ERRORS && glGetError() != GL_NO_ERROR; i++) {
    }
    reset_transfers();
    reset_switches();
    for (GLuint unit = 0; unit < TEXTURE_UNITS; unit++) {
        glBindSampler(unit, 0);
    }
    if (epoxy_gl_version() >= 45 || epoxy_has_gl_extension("GL_ARB_clip_control")) {
        glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    }
    glActiveTexture(GL_TEXTURE0);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glClearColor(0, 0, 0, 1);
    glClearDepth(1);
    glClearStencil(0);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glCullFace(GL_BACK);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glDepthRange(0, 1);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glStencilMask(0xff);
}

uint32_t picture_largest_texture(void) {
    GLint side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &side);
    return (uint32_t)side;
}

void picture_read(uint32_t width, uint32_t height, uint8_t *rgba) {
    glReadPixels(0, 0, (GLsizei)width, (GLsizei)height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    const size_t stride = 4 * (size_t)width;
    for (uint32_t row = 0; row < (height + 1) / 2; row++) {
        uint8_t *upper = rgba + row * stride, *lower = rgba + (height - 1 - row) * stride;
        for (size_t i = 0; i < stride; i++) {
            const uint8_t held = upper[i];
            upper[i] = lower[i];
            lower[i] = held;
        }
    }
}

pcz_status picture_check_driver(pcz_error *error) {
    const GLenum fault = glGetError();
    if (fault == GL_OUT_OF_MEMORY) {
        return FAIL_MEMORY(error);
    }
    return fault == GL_NO_ERROR
               ? PCZ_OK
               : FAIL(error, PCZ_ERROR_UNSUPPORTED, "OpenGL gave error 0x%x", fault);
}
