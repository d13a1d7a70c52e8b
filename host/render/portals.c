/* Portals drawn over the picture. Core OpenGL has no wide lines, so each edge is a ribbon. */
#include "base/vec3.h"
#include "render/passes.h"

#include <string.h>

enum { CIRCLE_STEPS = 48, EDGE_STEPS = 8 };

#define LINE_PIXELS 2.5
#define FILL_OPACITY 0.1f
#define HIDDEN_OPACITY 0.3f
#define LIFT 0.004 /* of the way to the eye, so that an edge shows over its door frame */

typedef struct pen {
    const frame *picture;
    vec4 color;
    bool failed;
} pen;

/* These take points relative to the eye. */

static void add_vertex(pen *ink, pcz_vec3 point, float opacity) {
    const lens *view = &ink->picture->lens;
    pcz_renderer *renderer = ink->picture->renderer;
    overlay_vertex vertex = {.color = {ink->color[0], ink->color[1], ink->color[2], opacity}};
    to_floats(view->orthographic ? vec_along(point, view->forward, -LIFT * vec_length(view->up))
                                 : vec_scale(point, 1 - LIFT),
              vertex.position);
    ink->failed |= !array_push(&renderer->allocator, &renderer->overlay, vertex);
}

/* Half a line's width at `point`, across a line that runs along `run`. */
static pcz_vec3 half_width(const frame *picture, pcz_vec3 point, pcz_vec3 run) {
    const lens *view = &picture->lens;
    const double depth = view->orthographic ? 1 : fabs(vec_dot(point, view->forward));
    const pcz_vec3 across = vec_cross(run, view->orthographic ? view->forward : point);
    return vec_scale(vec_unit(across),
                     LINE_PIXELS * depth * vec_length(view->up) / picture->desc->height);
}

static void add_ribbon(pen *ink, pcz_vec3 from, pcz_vec3 to) {
    const pcz_vec3 at_from = half_width(ink->picture, from, vec_sub(to, from));
    const pcz_vec3 at_to = half_width(ink->picture, to, vec_sub(to, from));
    const pcz_vec3 corners[] = {vec_sub(from, at_from), vec_add(from, at_from), vec_add(to, at_to),
                                vec_sub(to, at_to)};
    static const int order[] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < 6; i++) {
        add_vertex(ink, corners[order[i]], 1);
    }
}

/* In steps, because an edge that passes the eye is nearest in its middle. */
static void add_edge(pen *ink, pcz_vec3 from, pcz_vec3 to) {
    const pcz_vec3 step = vec_scale(vec_sub(to, from), 1.0 / EDGE_STEPS);
    for (int i = 0; i < EDGE_STEPS; i++) {
        add_ribbon(ink, vec_along(from, step, i), vec_along(from, step, i + 1));
    }
}

static void add_polygon(pen *ink, const pcz_portal_place *place) {
    const pcz_vec3 eye = ink->picture->lens.eye;
    for (uint32_t i = 0; i < place->corner_count; i++) {
        const pcz_vec3 from = vec_sub(place->corners[i], eye);
        const pcz_vec3 to = vec_sub(place->corners[(i + 1) % place->corner_count], eye);
        add_vertex(ink, vec_sub(place->center, eye), FILL_OPACITY);
        add_vertex(ink, from, FILL_OPACITY);
        add_vertex(ink, to, FILL_OPACITY);
        add_edge(ink, from, to);
    }
}

/* A point of a box or sphere portal, given with its coordinates rotated to start at `axis`. */
static pcz_vec3 solid_point(const pen *ink, const pcz_portal_place *place, int axis, double along,
                            double u, double v) {
    const double at[] = {along, u, v, along, u};
    const pcz_vec3 local = {at[axis], at[axis + 1], at[axis + 2]};
    return vec_sub(transform_point(&place->solid, local), ink->picture->lens.eye);
}

static void add_box(pen *ink, const pcz_portal_place *place) {
    for (int edge = 0; edge < 12; edge++) {
        const double u = edge & 1 ? 1 : -1, v = edge & 2 ? 1 : -1;
        add_edge(ink, solid_point(ink, place, edge / 4, -1, u, v),
                 solid_point(ink, place, edge / 4, 1, u, v));
    }
}

static void add_sphere(pen *ink, const pcz_portal_place *place) {
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < CIRCLE_STEPS; i++) {
            const double from = 2 * GLM_PI * i / CIRCLE_STEPS;
            const double to = 2 * GLM_PI * (i + 1) / CIRCLE_STEPS;
            add_ribbon(ink, solid_point(ink, place, axis, 0, cos(from), sin(from)),
                       solid_point(ink, place, axis, 0, cos(to), sin(to)));
        }
    }
}

static const float *color_of(const pcz_portal_info *info) {
    static const vec3 open = {0.2f, 1, 0.45f}, shut = {1, 0.2f, 0.15f};
    static const vec3 unlinked = {1, 0.2f, 1}, anti = {1, 0.65f, 0.1f};
    if (info->desc.flags & PCZ_PORTAL_ANTI) {
        return anti;
    }
    if (!info->desc.target.bits) {
        return unlinked;
    }
    return info->openness > 0 && !(info->desc.blocks & PCZ_SIGHT) ? open : shut;
}

static bool is_visible(const pcz_visible *visible, pcz_zone zone) {
    for (uint32_t i = 0; i < visible->zone_count; i++) {
        if (visible->zones[i].zone.bits == zone.bits) {
            return true;
        }
    }
    return false;
}

static void add_portal(pen *ink, pcz_portal portal) {
    const pcz_world *world = ink->picture->renderer->world;
    pcz_portal_info info;
    pcz_portal_place place;
    if (pcz_portal_get(world, portal, &info) != PCZ_OK ||
        pcz_portal_locate(world, portal, &place) != PCZ_OK) {
        return;
    }
    if (info.other_side.bits && !info.leads &&
        is_visible(ink->picture->desc->visible, info.desc.target)) {
        return; /* the other side draws it */
    }
    memcpy(ink->color, color_of(&info), sizeof(vec3));
    if (place.kind == PCZ_SHAPE_POLYGON) {
        add_polygon(ink, &place);
    } else {
        (place.kind == PCZ_SHAPE_BOX ? add_box : add_sphere)(ink, &place);
    }
}

static void add_portals_of(pen *ink, pcz_zone zone) {
    pcz_renderer *renderer = ink->picture->renderer;
    uint32_t count = 0;
    pcz_zone_portals(renderer->world, zone, NULL, 0, &count);
    if (!array_reserve(&renderer->allocator, &renderer->portals, count)) {
        ink->failed = true;
        return;
    }
    pcz_zone_portals(renderer->world, zone, renderer->portals.items, count, &count);
    for (uint32_t i = 0; i < count; i++) {
        add_portal(ink, renderer->portals.items[i]);
    }
}

static void upload_overlay(const pcz_renderer *renderer) {
    const GLsizei stride = sizeof(overlay_vertex);
    glBindVertexArray(renderer->overlay_vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->overlay_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)renderer->overlay.count * stride,
                 renderer->overlay.items, GL_STREAM_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride, NULL);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
    const void *color_offset = (const void *)offsetof(overlay_vertex, color);
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, stride, color_offset);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

bool draw_portals(const frame *picture) {
    pcz_renderer *renderer = picture->renderer;
    const pcz_visible *visible = picture->desc->visible;
    pen ink = {.picture = picture};
    renderer->overlay.count = 0;
    for (uint32_t i = 0; i < visible->zone_count; i++) {
        add_portals_of(&ink, visible->zones[i].zone);
    }
    if (ink.failed) {
        return false;
    }
    upload_overlay(renderer);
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
