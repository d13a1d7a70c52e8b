/* The sun's shadows, in a fine map of the ground ahead of the camera and a coarse one round that.
 */
#include "geom/polygon.h"
#include "render/passes.h"
#include "render/picture.h"
#include "render/shadows.h"

enum { LEAST_SIDE = 512, GREATEST_SIDE = 4096 };

/* In metres. */
static const double half_widths[CASCADE_COUNT] = {36, 500};
#define DEPTH_PER_WIDTH 4.2
#define FARTHEST_CASTER 1e7

static void fill_map(frame *from_sun, int cascade) {
    shadow_map *map = &from_sun->renderer->shadows[cascade];
    const GLsizei side =
        (GLsizei)clamp((cascade == 0 ? 3.0 : 1.5) * from_sun->desc->width, LEAST_SIDE,
                       lesser(GREATEST_SIDE, picture_largest_texture()));
    depth_target_bind(&map->target, GL_TEXTURE_2D, (GLenum)(SHADOW_TEXTURE_UNIT + cascade));
    const GLuint before = depth_target_enter(&map->target, side);
    if (map->side != side) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, side, side, 0, GL_DEPTH_COMPONENT,
                     GL_UNSIGNED_INT, NULL);
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D,
                               map->target.texture, 0);
        map->side = side;
    }
    glActiveTexture(GL_TEXTURE0);
    /* What is between the map and the sun is pressed flat against it, and not cut off. */
    glEnable(GL_DEPTH_CLAMP);
    draw_casters(from_sun);
    glDisable(GL_DEPTH_CLAMP);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, before);
}

static pcz_status draw_cascade(const frame *picture, int cascade, pcz_vec3 middle) {
    pcz_renderer *renderer = picture->renderer;
    shadow_map *map = &renderer->shadows[cascade];
    if (map->filled_in == renderer->picture_count && vec_equal(map->middle, middle)) {
        return PCZ_OK;
    }
    const double half_width = half_widths[cascade] * picture->metre;
    const double half_depth = DEPTH_PER_WIDTH * half_width;
    const pcz_camera camera = {.eye = vec_along(middle, picture->sun.direction, half_depth),
                               .forward = vec_scale(picture->sun.direction, -1),
                               .aspect = 1,
                               .z_far = 2 * half_depth,
                               .ortho_height = 2 * half_width};
    pcz_camera all_the_way = camera;
    all_the_way.z_near = -lesser(FARTHEST_CASTER * picture->metre, PCZ_MAX_COORDINATE);
    map->texel = 0;
    const pcz_visible *casters = NULL;
    const pcz_status status = find_casters_in(picture, &all_the_way, &casters);
    if (status != PCZ_OK) { /* at the very edge of space there is nowhere to look from */
        return status == PCZ_ERROR_ARGUMENT ? PCZ_OK : status;
    }
    frame from_sun = *picture;
    TRY(lens_from_camera(renderer->world, &camera, picture->metre, &from_sun.lens));
    renderer->casters.count = 0;
    TRY(add_drawables(&from_sun, casters, &renderer->casters) &&
                find_shut_doors(renderer, picture->sun.light)
            ? PCZ_OK
            : PCZ_ERROR_MEMORY);
    fill_map(&from_sun, cascade);
    map->filled_in = renderer->picture_count;
    map->middle = middle;
    map->lens = from_sun.lens;
    map->texel = (float)(2 * half_width / map->side);
    return PCZ_OK;
}

/* What a child view shows begins at its warp. One that is about where the top view looks shares
 * that one's map, which saves drawing it again. */
static pcz_vec3 middle_of(const frame *picture, int cascade) {
    const double half_width = half_widths[cascade] * picture->metre;
    const picture_lens *top = picture->top_lens;
    const pcz_vec3 ahead = vec_along(top->eye, top->forward, 0.8 * half_width);
    if (!picture->child) {
        return ahead;
    }
    const pcz_plane *clip = &picture->child->clip;
    const pcz_vec3 eye = picture->lens.eye;
    const pcz_vec3 at_warp = vec_along(eye, clip->normal, -plane_distance(clip, eye));
    const pcz_vec3 beyond = vec_along(at_warp, clip->normal, 0.7 * half_width);
    return vec_distance(beyond, ahead) < 0.2 * half_width ? ahead : beyond;
}

pcz_status draw_sun_shadows(const frame *picture) {
    const bool wanted = picture->sun.light.bits && frame_has_shadows(picture);
    for (int i = 0; i < CASCADE_COUNT; i++) {
        picture->renderer->shadows[i].texel *= (float)wanted;
        TRY(wanted ? draw_cascade(picture, i, middle_of(picture, i)) : PCZ_OK);
    }
    return PCZ_OK;
}

void sun_shadows_send(const frame *picture, GLuint program) {
    static const char *const names[CASCADE_COUNT][3] = {
        {"near_shadows", "to_near_shadows", "near_texel"},
        {"far_shadows", "to_far_shadows", "far_texel"}};
    for (int i = 0; i < CASCADE_COUNT; i++) {
        shadow_map *map = &picture->renderer->shadows[i];
        vec3 eye;
        mat4 to_shadow;
        lens_point(&map->lens, picture->lens.eye, eye);
        glm_translate_to(map->lens.to_clip, eye, to_shadow);
        uniform_int(program, names[i][0], SHADOW_TEXTURE_UNIT + i);
        uniform_mat4(program, names[i][1], to_shadow[0]);
        uniform_float(program, names[i][2], map->texel);
    }
}
