/* The sun's shadows, in one map that covers the ground ahead of the camera. */
#include "base/message.h"
#include "base/vec3.h"
#include "render/passes.h"
#include "render/shadows.h"

enum { LEAST_SIDE = 512, GREATEST_SIDE = 4096 };

/* In metres. */
#define HALF_WIDTH 36.0
#define HALF_DEPTH 150.0

static void resize_map(shadow_map *map, GLsizei side) {
    if (!map->texture) {
        glGenTextures(1, &map->texture);
        glGenFramebuffers(1, &map->framebuffer);
    }
    glBindTexture(GL_TEXTURE_2D, map->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, side, side, 0, GL_DEPTH_COMPONENT,
                 GL_UNSIGNED_INT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, map->framebuffer);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, map->texture,
                           0);
    glDrawBuffer(GL_NONE);
    map->side = side;
}

static void fill_map(frame *from_sun) {
    shadow_map *map = &from_sun->renderer->shadows;
    const GLsizei side =
        (GLsizei)fmin(fmax(3.0 * from_sun->desc->width, LEAST_SIDE), GREATEST_SIDE);
    GLint target = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
    glActiveTexture(GL_TEXTURE0 + SHADOW_TEXTURE_UNIT);
    if (map->side != side) {
        resize_map(map, side);
    }
    glBindTexture(GL_TEXTURE_2D, map->texture);
    glActiveTexture(GL_TEXTURE0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, map->framebuffer);
    glViewport(0, 0, side, side);
    draw_casters(from_sun);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)target);
}

pcz_status draw_sun_shadows(frame *picture) {
    pcz_renderer *renderer = picture->renderer;
    const double half_width = HALF_WIDTH * picture->metre, half_depth = HALF_DEPTH * picture->metre;
    const pcz_vec3 middle = vec_along(picture->lens.eye, picture->lens.forward, 0.8 * half_width);
    /* What casts a shadow need not be seen, by the camera or through any portal. */
    const pcz_view_desc desc = {
        .camera = {.eye = vec_along(middle, picture->sun.direction, half_depth),
                   .forward = vec_scale(picture->sun.direction, -1),
                   .aspect = 1,
                   .z_far = 2 * half_depth,
                   .ortho_height = 2 * half_width},
        .flags = PCZ_VIEW_NO_PORTALS | PCZ_VIEW_NO_ANTI_PORTALS | PCZ_VIEW_NO_WARPS,
    };
    if (!renderer->shadows.view) {
        TRY(pcz_view_create(&renderer->allocator, &renderer->shadows.view));
    }
    const pcz_visible *casters = NULL;
    TRY(pcz_view_cull(renderer->shadows.view, renderer->world, &desc, &casters));
    frame from_sun = *picture;
    TRY(lens_from_camera(renderer->world, &desc.camera, picture->metre, &from_sun.lens));
    renderer->casters.count = 0;
    for (uint32_t i = 0; i < casters->object_count; i++) {
        TRY(add_drawable(&from_sun, casters->objects[i].node, NULL, &renderer->casters)
                ? PCZ_OK
                : PCZ_ERROR_MEMORY);
    }
    TRY(find_shut_doors(renderer, picture->sun.light) ? PCZ_OK : PCZ_ERROR_MEMORY);
    fill_map(&from_sun);
    picture->sun.lens = from_sun.lens;
    picture->sun.shadow_texel = (float)(2 * half_width / renderer->shadows.side);
    return PCZ_OK;
}

void shadow_map_release(shadow_map *map) {
    pcz_view_destroy(map->view);
    glDeleteFramebuffers(1, &map->framebuffer);
    glDeleteTextures(1, &map->texture);
}
