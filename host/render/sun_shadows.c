/* The sun's shadows, in one map that covers the ground ahead of the camera. */
#include "base/vec3.h"
#include "render/passes.h"
#include "render/picture.h"
#include "render/shadows.h"

enum { LEAST_SIDE = 512, GREATEST_SIDE = 4096 };

/* In metres. */
#define HALF_WIDTH 36.0
#define HALF_DEPTH 150.0

static void fill_map(frame *from_sun) {
    shadow_map *map = &from_sun->renderer->shadows;
    const GLsizei side = (GLsizei)clamp(3.0 * from_sun->desc->width, LEAST_SIDE,
                                        lesser(GREATEST_SIDE, picture_largest_texture()));
    depth_target_bind(&map->target, GL_TEXTURE_2D, SHADOW_TEXTURE_UNIT);
    const GLuint before = depth_target_enter(&map->target, side);
    if (map->side != side) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, side, side, 0, GL_DEPTH_COMPONENT,
                     GL_UNSIGNED_INT, NULL);
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D,
                               map->target.texture, 0);
        map->side = side;
    }
    glActiveTexture(GL_TEXTURE0);
    draw_casters(from_sun);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, before);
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
    const pcz_status status =
        pcz_view_cull(renderer->shadows.view, renderer->world, &desc, &casters);
    if (status != PCZ_OK) { /* at the very edge of space there is nowhere to look from */
        return status == PCZ_ERROR_ARGUMENT ? PCZ_OK : status;
    }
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
