#include "render/picture.h"

#include <epoxy/gl.h>

enum { MAX_STALE_ERRORS = 16, CLIP_DISTANCES = 8 };

pcz_status picture_check_size(uint32_t width, uint32_t height, pcz_error *error) {
    if (width == 0 || height == 0 || width > PCZ_MAX_PICTURE_SIDE ||
        height > PCZ_MAX_PICTURE_SIDE) {
        return FAIL(error, width && height ? PCZ_ERROR_LIMIT : PCZ_ERROR_ARGUMENT,
                    "a picture's sides must be from 1 to %u pixels, not %u by %u",
                    PCZ_MAX_PICTURE_SIDE, width, height);
    }
    return PCZ_OK;
}

void picture_reset_state(void) {
    /* Errors that the application left behind are not ours to report. */
    for (int i = 0; i < MAX_STALE_ERRORS && glGetError() != GL_NO_ERROR; i++) {
    }
    static const GLenum unwanted[] = {GL_SCISSOR_TEST,       GL_STENCIL_TEST, GL_FRAMEBUFFER_SRGB,
                                      GL_CULL_FACE,          GL_BLEND,        GL_DEPTH_CLAMP,
                                      GL_POLYGON_OFFSET_FILL};
    for (size_t i = 0; i < sizeof unwanted / sizeof *unwanted; i++) {
        glDisable(unwanted[i]);
    }
    for (GLenum i = 0; i < CLIP_DISTANCES; i++) {
        glDisable(GL_CLIP_DISTANCE0 + i);
    }
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glStencilMask(0xff);
    glCullFace(GL_BACK);
    glActiveTexture(GL_TEXTURE0);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glClearColor(0, 0, 0, 1);
    glClearDepth(1);
    glClearStencil(0);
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
