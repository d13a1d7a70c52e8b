#include "base/vec3.h"
#include "render/lighting.h"
#include "render/passes.h"
#include "render/pen.h"

#include <stdlib.h>

#define TINT_STRENGTH 0.75f
/* In metres: how far forward a clip plane is set, to take out the wall that its warp is on. */
#define CLIP_MARGIN 0.002

/* Ties go by handle, so that surfaces in one plane overlap alike whatever else is drawn. */
static int nearer_first(const void *first, const void *second) {
    const drawable *a = first, *b = second;
    if (a->distance != b->distance) {
        return a->distance < b->distance ? -1 : 1;
    }
    return (a->node.bits > b->node.bits) - (a->node.bits < b->node.bits);
}

static void move_to_echo(drawable *item) {
    const pcz_transform *map = &item->echo->transform;
    const pcz_vec3 half = vec_scale(vec_sub(item->bounds.max, item->bounds.min), 0.5);
    const pcz_vec3 middle = transform_point(map, vec_add(item->bounds.min, half));
    item->bounds = (pcz_box){vec_sub(middle, vec_splat(vec_length(half))),
                             vec_add(middle, vec_splat(vec_length(half)))};
    item->place = (pcz_transform){
        transform_direction(map, item->place.x), transform_direction(map, item->place.y),
        transform_direction(map, item->place.z), transform_point(map, item->place.origin)};
}

bool add_drawable(const frame *picture, pcz_node node, const pcz_echo *echo, drawables *out) {
    pcz_renderer *renderer = picture->renderer;
    drawable item = {.node = node, .echo = echo, .mesh = pcz_level_mesh(renderer->level, node)};
    if (!item.mesh || pcz_node_world_bounds(renderer->world, node, &item.bounds) != PCZ_OK ||
        pcz_node_world_transform(renderer->world, node, &item.place) != PCZ_OK) {
        return true;
    }
    if (echo) {
        move_to_echo(&item);
    }
    const pcz_vec3 middle = vec_scale(vec_add(item.bounds.min, item.bounds.max), 0.5);
    /* fmin turns the NaN of a global object's middle into a distance. */
    item.distance = fmin(vec_length(vec_sub(middle, picture->lens.eye)), INFINITY);
    item.surfaces = uploads_mesh(&renderer->uploads, item.mesh);
    return item.surfaces && array_push(&renderer->allocator, out, item);
}

bool gather_objects(const frame *picture) {
    pcz_renderer *renderer = picture->renderer;
    const pcz_visible *visible = picture->visible;
    renderer->drawables.count = 0;
    for (uint32_t i = 0; i < visible->object_count + visible->echo_count; i++) {
        const pcz_echo *echo =
            i < visible->object_count ? NULL : &visible->echoes[i - visible->object_count];
        if (!add_drawable(picture, echo ? echo->object.node : visible->objects[i].node, echo,
                          &renderer->drawables)) {
            return false;
        }
    }
    if (renderer->drawables.count > 1) {
        qsort(renderer->drawables.items, renderer->drawables.count, sizeof(drawable), nearer_first);
    }
    return true;
}

static void place_mesh(const frame *picture, GLuint program, pcz_transform place) {
    mat4 to_eye;
    lens_transform(&picture->lens, &place, to_eye);

    /* The inverse transpose, at a size that neither a tiny nor a huge scale takes out of range. */
    const pcz_vec3 across[3] = {vec_cross(place.y, place.z), vec_cross(place.z, place.x),
                                vec_cross(place.x, place.y)};
    const double size = vec_length(across[0]) + vec_length(across[1]) + vec_length(across[2]);
    const bool mirrored = vec_dot(place.x, across[0]) < 0;
    mat3 normal_to_eye;
    for (int i = 0; i < 3; i++) {
        to_floats(vec_scale(across[i], (mirrored ? -1 : 1) / size), normal_to_eye[i]);
    }
    uniform_mat4(program, "to_eye", to_eye[0]);
    uniform_mat3(program, "normal_to_eye", normal_to_eye[0]);
    glFrontFace(mirrored != picture->lens.mirrored ? GL_CW : GL_CCW);
}

void set_clip_plane(const frame *picture, GLuint program, int index, const pcz_plane *plane) {
    vec4 from_eye = {0, 0, 0, 1};
    if (plane) {
        to_floats(plane->normal, from_eye);
        from_eye[3] = (float)(vec_dot(plane->normal, picture->lens.eye) + plane->offset -
                              CLIP_MARGIN * picture->metre);
    }
    uniform_vec4s(program, index == 0 ? "view_clip" : "echo_clip", from_eye, 1);
}

void draw_polygon(const frame *picture, const pcz_vec3 *corners, uint32_t count) {
    const GLuint program = picture->renderer->programs.depth;
    overlay_vertex vertices[PCZ_MAX_CORNERS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        lens_point(&picture->lens, corners[i], vertices[i].position);
    }
    uniform_mat4(program, "to_eye", GLM_MAT4_IDENTITY[0]);
    set_clip_plane(picture, program, 1, NULL);
    overlay_bind(picture->renderer, vertices, count);
    glDrawArrays(GL_TRIANGLE_FAN, 0, (GLsizei)count);
}

static void enter_pass(const frame *picture, bool blended) {
    frame_enter(picture);
    (blended ? glEnable : glDisable)(GL_BLEND);
    glDepthMask(!blended);
}

static bool shade_as_in(const frame *picture, pcz_zone home, pcz_box bounds, bool blended) {
    bool upset = false;
    if (!lighting_apply(picture, home, bounds, &upset)) {
        return false;
    }
    if (upset) {
        enter_pass(picture, blended);
    }
    vec4 tint = {0, 0, 0, picture->desc->flags & PCZ_DRAW_ZONE_TINTS ? TINT_STRENGTH : 0};
    look_of_zone(home, tint);
    uniform_vec4s(picture->renderer->programs.surface, "tint", tint, 1);
    return true;
}

static bool begin_object(const frame *picture, const drawable *item, bool blended) {
    const pcz_renderer *renderer = picture->renderer;
    pcz_portal_info exit = {0};
    if (item->echo) {
        pcz_portal_get(renderer->world, item->echo->portal, &exit);
    } else {
        pcz_node_home(renderer->world, item->node, &exit.desc.zone);
    }
    if (!shade_as_in(picture, exit.desc.zone, item->bounds, blended)) {
        return false;
    }
    place_mesh(picture, renderer->programs.surface, item->place);
    set_clip_plane(picture, renderer->programs.surface, 1, item->echo ? &item->echo->clip : NULL);
    return true;
}

static GLint wrap_mode(pcz_wrap wrap) {
    return wrap == PCZ_WRAP_CLAMP    ? GL_CLAMP_TO_EDGE
           : wrap == PCZ_WRAP_MIRROR ? GL_MIRRORED_REPEAT
                                     : GL_REPEAT;
}

static void draw_triangles(const pcz_surface *surface, const gpu_surface *gpu) {
    glBindVertexArray(gpu->vertex_array);
    /* What the attributes that a surface lacks read as. */
    glVertexAttrib3f(ATTRIBUTE_NORMAL, 0, 0, 0);
    glVertexAttrib2f(ATTRIBUTE_UV, 0, 0);
    glVertexAttrib4f(ATTRIBUTE_COLOR, 1, 1, 1, 1);
    glDrawElements(GL_TRIANGLES, (GLsizei)(3 * surface->triangle_count), GL_UNSIGNED_INT, NULL);
}

/* Only a lens that looks along an axis, as a lamp's do, is asked. */
static bool is_behind(const lens *view, const pcz_box *box) {
    const pcz_vec3 ahead = {view->to_clip[0][3], view->to_clip[1][3], view->to_clip[2][3]};
    return !view->orthographic && vec_dot(ahead, vec_sub(box->min, view->eye)) < 0 &&
           vec_dot(ahead, vec_sub(box->max, view->eye)) < 0;
}

void draw_object_depths(const frame *picture, const drawables *casters) {
    const GLuint program = picture->renderer->programs.depth;
    set_clip_plane(picture, program, 1, NULL);
    for (uint32_t i = 0; i < casters->count; i++) {
        const drawable *item = &casters->items[i];
        if (is_behind(&picture->lens, &item->bounds)) {
            continue;
        }
        place_mesh(picture, program, item->place);
        for (uint32_t k = 0; k < item->mesh->surface_count; k++) {
            if (!item->surfaces[k].look.blended) {
                draw_triangles(&item->mesh->surfaces[k], &item->surfaces[k]);
            }
        }
    }
}

static void draw_surface(GLuint program, const pcz_surface *surface, const gpu_surface *gpu) {
    const pcz_material *material = surface->material;
    const float smoothness = 1 - glm_clamp_zo(material->roughness);
    uniform_vec4s(program, "base_color", gpu->look.color, 1);
    uniform_vec3(program, "emissive", gpu->look.emissive);
    uniform_float(program, "shine", smoothness * smoothness);
    uniform_float(program, "alpha_cutoff",
                  material->alpha_mode == PCZ_ALPHA_MASK ? material->alpha_cutoff : -1);
    uniform_int(program, "tiled", gpu->look.stand_in && surface->uvs);
    uniform_int(program, "has_image", gpu->texture != 0);
    glBindTexture(GL_TEXTURE_2D, gpu->texture);
    if (gpu->texture) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap_mode(material->wrap_u));
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap_mode(material->wrap_v));
    }
    (material->double_sided ? glDisable : glEnable)(GL_CULL_FACE);
    draw_triangles(surface, gpu);
}

static bool draw_object(const frame *picture, const drawable *item, bool blended) {
    bool begun = false;
    for (uint32_t i = 0; i < item->mesh->surface_count; i++) {
        if (item->surfaces[i].look.blended != blended) {
            continue;
        }
        if (!begun && !begin_object(picture, item, blended)) {
            return false;
        }
        begun = true;
        draw_surface(picture->renderer->programs.surface, &item->mesh->surfaces[i],
                     &item->surfaces[i]);
    }
    return true;
}

static bool draw_objects(const frame *picture, bool blended) {
    const pcz_renderer *renderer = picture->renderer;
    const GLuint program = renderer->programs.surface;
    frame_use_program(picture, program);
    uniform_int(program, "blended", blended);
    uniform_int(program, "shadow_map", SHADOW_TEXTURE_UNIT);
    uniform_int(program, "lamp_maps", LAMP_TEXTURE_UNIT);
    vec3 eye;
    mat4 to_shadow;
    lens_point(&picture->sun.lens, picture->lens.eye, eye);
    glm_translate_to((vec4 *)picture->sun.lens.to_clip, eye, to_shadow);
    uniform_mat4(program, "to_shadow", to_shadow[0]);
    uniform_float(program, "shadow_texel", picture->sun.shadow_texel);
    set_clip_plane(picture, program, 0, picture->child ? &picture->child->clip : NULL);
    uniform_vector(program, "parallel_view",
                   picture->lens.orthographic ? picture->lens.forward : (pcz_vec3){0});
    enter_pass(picture, blended);
    const uint32_t count = renderer->drawables.count;
    for (uint32_t i = 0; i < count; i++) {
        if (!draw_object(picture, &renderer->drawables.items[blended ? count - 1 - i : i],
                         blended)) {
            return false;
        }
    }
    return true;
}

static bool draw_chunk(const frame *picture, const pcz_chunk *chunk) {
    const GLuint program = picture->renderer->programs.surface;
    const held_chunk *item = chunks_find(&picture->renderer->chunks, chunk);
    if (!shade_as_in(picture, chunk->zone, chunk->bounds, false)) {
        return false;
    }
    place_mesh(picture, program, chunk->to_world);
    set_clip_plane(picture, program, 1, NULL);
    draw_surface(program, &item->surface, &item->gpu);
    return true;
}

bool draw_opaque_objects(const frame *picture, const pcz_chunks *chunks) {
    bool done = draw_objects(picture, false);
    for (uint32_t i = 0; done && chunks && i < chunks->count; i++) {
        done = draw_chunk(picture, &chunks->chunks[i]);
    }
    return done;
}

bool draw_blended_objects(const frame *picture) {
    return draw_objects(picture, true);
}
