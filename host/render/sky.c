#include "render/passes.h"

/* At the far plane, so it shows only where no object was drawn. */
void draw_sky(const frame *picture) {
    const pcz_renderer *renderer = picture->renderer;
    mat3 axes = GLM_MAT3_ZERO_INIT;
    if (!picture->lens.orthographic) {
        to_floats(picture->lens.right, axes[0]);
        to_floats(picture->lens.up, axes[1]);
    }
    to_floats(picture->lens.forward, axes[2]);
    frame_use_program(picture, renderer->programs.sky);
    uniform_mat3(renderer->programs.sky, "screen_axes", axes[0]);
    glDisable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    glDepthMask(GL_FALSE);
    glBindVertexArray(renderer->blank_vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
