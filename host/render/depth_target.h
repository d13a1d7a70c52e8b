/* A texture of depths, and a framebuffer to draw into it. */
#ifndef PCZ_RENDER_DEPTH_TARGET_H
#define PCZ_RENDER_DEPTH_TARGET_H

#include <epoxy/gl.h>
#include <stdbool.h>

/* All zero until it is first bound. */
typedef struct depth_target {
    GLuint framebuffer, texture;
} depth_target;

/* Makes `unit` the active one, with the texture on it. True if it is new, and so has no size. */
bool depth_target_bind(depth_target *target, GLenum kind, GLenum unit);

/* Draws into its framebuffer from now on, and returns the one to go back to. */
GLuint depth_target_enter(const depth_target *target, GLsizei side);

void depth_target_release(const depth_target *target);

#endif
