#include "render/pen.h"
#include "geom/affine.h"

#include "base/vec3.h"

enum { CIRCLE_STEPS = 48, EDGE_STEPS = 8 };

#define FILL_OPACITY 0.1f
#define HIDDEN_OPACITY 0.3f
#define LIFT 0.004 /* of the way to the eye, so that an edge shows over its door frame */

pen pen_begin(const frame *picture) {
    picture->renderer->overlay.count = 0;
    return (pen){.picture = picture};
}

void pen_choose(pen *ink, const float color[3], double pixels) {
    memcpy(ink->color, color, sizeof ink->color);
    ink->pixels = pixels;
}

/* These three take points relative to the eye. */

static void add_vertex(pen *ink, pcz_vec3 point, float opacity) {
    const picture_lens *view = &ink->picture->lens;
    pcz_renderer *renderer = ink->picture->renderer;
    overlay_vertex vertex = {.color = {ink->color[0], ink->color[1], ink->color[2], opacity}};
    to_floats(view->orthographic ? vec_along(point, view->forward, -LIFT * vec_length(view->up))
                                 : vec_scale(point, 1 - LIFT),
              vertex.position);
    ink->failed |= !array_push(&renderer->allocator, &renderer->overlay, vertex);
}

/* Half a line's width at `point`, across a line that runs along `run`. */
static pcz_vec3 half_width(const pen *ink, pcz_vec3 point, pcz_vec3 run) {
    const frame *picture = ink->picture;
    const picture_lens *view = &picture->lens;
    const double depth = view->orthographic ? 1 : fabs(vec_dot(point, view->forward));
    const pcz_vec3 across = vec_cross(run, view->orthographic ? view->forward : point);
    return vec_scale(vec_unit(across),
                     ink->pixels * depth * vec_length(view->up) / picture->desc->height);
}

static void add_ribbon(pen *ink, pcz_vec3 from, pcz_vec3 to) {
    const pcz_vec3 at_from = half_width(ink, from, vec_sub(to, from));
    const pcz_vec3 at_to = half_width(ink, to, vec_sub(to, from));
    const pcz_vec3 corners[] = {vec_sub(from, at_from), vec_add(from, at_from), vec_add(to, at_to),
                                vec_sub(to, at_to)};
    static const int order[] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < 6; i++) {
        add_vertex(ink, corners[order[i]], 1);
    }
}

/* A line that is long for its distance goes in steps, because it may be nearest in its middle. */
void pen_line(pen *ink, pcz_vec3 from, pcz_vec3 to) {
    const pcz_vec3 start = vec_sub(from, ink->picture->lens.eye);
    const int steps = vec_distance(from, to) < 0.25 * vec_length(start) ? 1 : EDGE_STEPS;
    const pcz_vec3 step = vec_scale(vec_sub(to, from), 1.0 / steps);
    for (int i = 0; i < steps; i++) {
        add_ribbon(ink, vec_along(start, step, i), vec_along(start, step, i + 1));
    }
}

void pen_face(pen *ink, pcz_vec3 a, pcz_vec3 b, pcz_vec3 c) {
    const pcz_vec3 corners[] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        add_vertex(ink, vec_sub(corners[i], ink->picture->lens.eye), FILL_OPACITY);
    }
}

/* A point of a solid, given with its coordinates rotated to start at `axis`. */
static pcz_vec3 solid_point(const pcz_transform *solid, int axis, double along, double u,
                            double v) {
    const double at[] = {along, u, v, along, u};
    return affine_point(solid, (pcz_vec3){at[axis], at[axis + 1], at[axis + 2]});
}

void pen_box(pen *ink, const pcz_transform *solid) {
    for (int edge = 0; edge < 12; edge++) {
        const double u = edge & 1 ? 1 : -1, v = edge & 2 ? 1 : -1;
        pen_line(ink, solid_point(solid, edge / 4, -1, u, v),
                 solid_point(solid, edge / 4, 1, u, v));
    }
}

void pen_sphere(pen *ink, const pcz_transform *solid) {
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < CIRCLE_STEPS; i++) {
            const double from = 2 * GLM_PI * i / CIRCLE_STEPS;
            const double to = 2 * GLM_PI * (i + 1) / CIRCLE_STEPS;
            pen_line(ink, solid_point(solid, axis, 0, cos(from), sin(from)),
                     solid_point(solid, axis, 0, cos(to), sin(to)));
        }
    }
}

void overlay_bind(const pcz_renderer *renderer, const overlay_vertex *vertices, uint32_t count) {
    const GLsizei stride = sizeof(overlay_vertex);
    glBindVertexArray(renderer->overlay_vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->overlay_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)count * stride, vertices, GL_STREAM_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride, NULL);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
    const void *color_offset = (const void *)offsetof(overlay_vertex, color);
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, stride, color_offset);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

bool pen_finish(const pen *ink) {
    const frame *picture = ink->picture;
    const pcz_renderer *renderer = picture->renderer;
    if (ink->failed || renderer->overlay.count == 0) {
        return !ink->failed;
    }
    overlay_bind(renderer, renderer->overlay.items, renderer->overlay.count);
    frame_use_program(picture, renderer->programs.overlay);
    glEnable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glDepthMask(GL_FALSE);
    /* What is behind a wall shows faintly, since a portal's edge is often inside one. */
    for (int hidden = 1; hidden >= 0; hidden--) {
        glDepthFunc(hidden ? GL_GREATER : GL_LEQUAL);
        uniform_float(renderer->programs.overlay, "opacity", hidden ? HIDDEN_OPACITY : 1);
        glDrawArrays(GL_TRIANGLES, 0, (GLsizei)renderer->overlay.count);
    }
    return true;
}
