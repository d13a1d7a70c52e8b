#include "base/vec3.h"
#include "render/lighting.h"
#include "render/passes.h"

#include <stdlib.h>

#define TINT_STRENGTH 0.75f

/* Ties go by handle, so that surfaces in one plane overlap alike whatever else is drawn. */
static int nearer_first(const void *first, const void *second) {
    const drawable *a = first, *b = second;
    if (a->distance != b->distance) {
        return a->distance < b->distance ? -1 : 1;
    }
    return (a->node.bits > b->node.bits) - (a->node.bits < b->node.bits);
}

bool gather_objects(const frame *picture, const pcz_visible *visible) {
    pcz_renderer *renderer = picture->renderer;
    renderer->drawables.count = 0;
    for (uint32_t i = 0; i < visible->object_count; i++) {
        drawable item = {.node = visible->objects[i].node};
        item.mesh = pcz_level_mesh(renderer->level, item.node);
        if (!item.mesh ||
            pcz_node_world_bounds(renderer->world, item.node, &item.bounds) != PCZ_OK) {
            continue;
        }
        const pcz_vec3 middle = vec_scale(vec_add(item.bounds.min, item.bounds.max), 0.5);
        /* fmin turns the NaN of a global object's middle into a distance. */
        item.distance = fmin(vec_length(vec_sub(middle, picture->lens.eye)), INFINITY);
        item.surfaces = uploads_mesh(&renderer->uploads, item.mesh);
        if (!item.surfaces || !array_push(&renderer->allocator, &renderer->drawables, item)) {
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

static void place_object(const frame *picture, GLuint program, pcz_node node) {
    pcz_transform place = {0};
    pcz_node_world_transform(picture->renderer->world, node, &place);
    place_mesh(picture, program, place);
}

static bool shade_as_in(const frame *picture, pcz_zone home, pcz_box bounds) {
    vec4 tint = {0, 0, 0, picture->desc->flags & PCZ_DRAW_ZONE_TINTS ? TINT_STRENGTH : 0};
    look_of_zone(home, tint);
    uniform_vec4s(picture->renderer->programs.surface, "tint", tint, 1);
    return lighting_apply(picture, home, bounds);
}

static bool begin_object(const frame *picture, const drawable *item) {
    pcz_zone home = {0};
    pcz_node_home(picture->renderer->world, item->node, &home);
    place_object(picture, picture->renderer->programs.surface, item->node);
    return shade_as_in(picture, home, item->bounds);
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

void draw_object_depths(const frame *picture) {
    const pcz_renderer *renderer = picture->renderer;
    frame_use_program(picture, renderer->programs.depth);
    glDisable(GL_CULL_FACE);
    for (uint32_t i = 0; i < renderer->drawables.count; i++) {
        const drawable *item = &renderer->drawables.items[i];
        place_object(picture, renderer->programs.depth, item->node);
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
        if (!begun && !begin_object(picture, item)) {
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
    uniform_mat4(program, "to_shadow", picture->to_shadow[0]);
    uniform_float(program, "shadow_texel", picture->shadow_texel);
    uniform_vector(program, "parallel_view",
                   picture->lens.orthographic ? picture->lens.forward : (pcz_vec3){0});
    (blended ? glEnable : glDisable)(GL_BLEND);
    glDepthMask(!blended);
    const uint32_t count = renderer->drawables.count;
    for (uint32_t i = 0; i < count; i++) {
        if (!draw_object(picture, &renderer->drawables.items[blended ? count - 1 - i : i],
                         blended)) {
            return false;
        }
    }
    return true;
}

bool draw_opaque_objects(const frame *picture) {
    return draw_objects(picture, false);
}

bool draw_chunks(const frame *picture) {
    const pcz_renderer *renderer = picture->renderer;
    for (uint32_t i = 0; i < renderer->chunks.count; i++) {
        const held_chunk *item = &renderer->chunks.items[i];
        place_mesh(picture, renderer->programs.surface, item->chunk.to_world);
        if (!shade_as_in(picture, item->chunk.zone, item->chunk.bounds)) {
            return false;
        }
        draw_surface(renderer->programs.surface, &item->surface, &item->gpu);
    }
    return true;
}

bool draw_blended_objects(const frame *picture) {
    return draw_objects(picture, true);
}
