#include "render/depth_target.h"

static GLuint swap_framebuffer(GLenum role, GLenum binding, GLuint framebuffer) {
    GLint before = 0;
    glGetIntegerv(binding, &before);
    glBindFramebuffer(role, framebuffer);
    return (GLuint)before;
}

bool depth_target_bind(depth_target *target, GLenum kind, GLenum unit) {
    const bool is_new = !target->texture;
    if (is_new) {
        glGenTextures(1, &target->texture);
        glGenFramebuffers(1, &target->framebuffer);
        /* Before OpenGL 4.1, a framebuffer is incomplete if it would read a colour that it lacks.
         */
        const GLuint before =
            swap_framebuffer(GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING, target->framebuffer);
        glReadBuffer(GL_NONE);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, before);
    }
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(kind, target->texture);
    if (is_new) {
        glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(kind, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    }
    return is_new;
}

GLuint depth_target_enter(const depth_target *target, GLsizei side) {
    const GLuint before =
        swap_framebuffer(GL_DRAW_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING, target->framebuffer);
    glDrawBuffer(GL_NONE);
    glViewport(0, 0, side, side);
    return before;
}

void depth_target_release(const depth_target *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->texture);
}
