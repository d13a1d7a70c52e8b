/* Shades a view's objects and chunks. */
#include "render/lighting.h"
#include "render/passes.h"
#include "render/shadows.h"

#define TINT_STRENGTH 0.75f

static void enter_pass(const frame *picture, bool blended) {
    frame_enter(picture);
    (blended ? glEnable : glDisable)(GL_BLEND);
    glDepthMask(!blended);
}

static bool shade_as_in(const frame *picture, pcz_zone home, pcz_box bounds, bool is_outer_wall,
                        bool blended) {
    bool upset = false;
    if (!lighting_apply(picture, home, bounds, is_outer_wall, &upset)) {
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
    pcz_node_desc desc = {0};
    pcz_node_get(renderer->world, item->node, &desc);
    if (!shade_as_in(picture, exit.desc.zone, item->bounds, desc.flags & PCZ_NODE_OUTER_WALL,
                     blended)) {
        return false;
    }
    place_mesh(picture, renderer->programs.surface, item->place);
    set_clip_plane(picture, renderer->programs.surface, 1, item->echo ? &item->echo->clip : NULL);
    return true;
}

static void draw_surface(GLuint program, const pcz_surface *surface, const gpu_surface *gpu) {
    const pcz_material *material = surface->material;
    const float smoothness = 1 - glm_clamp_zo(material->roughness);
    uniform_vec3(program, "emissive", gpu->look.emissive);
    uniform_float(program, "shine", smoothness * smoothness);
    uniform_int(program, "tiled", gpu->look.stand_in && surface->uvs);
    uniform_vec3(program, "emissive_tint",
                 gpu->emissive_texture ? material->emissive_tint : GLM_VEC3_ZERO);
    if (gpu->emissive_texture) {
        glActiveTexture(GL_TEXTURE0 + EMISSIVE_TEXTURE_UNIT);
        bind_texture(material, gpu->emissive_texture);
        glActiveTexture(GL_TEXTURE0);
    }
    uniform_vec3(
        program, "detail",
        (vec3){gpu->detail_repeats[0], gpu->detail_repeats[1], gpu->detail_texture ? 1 : 0});
    if (gpu->detail_texture) {
        glActiveTexture(GL_TEXTURE0 + DETAIL_TEXTURE_UNIT);
        bind_texture(&(pcz_material){.flags = material->flags}, gpu->detail_texture);
        glActiveTexture(GL_TEXTURE0);
    }
    send_base_color(program, material, gpu);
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
    uniform_int(program, "lamp_maps", LAMP_TEXTURE_UNIT);
    uniform_int(program, "emissive_image", EMISSIVE_TEXTURE_UNIT);
    uniform_int(program, "detail_image", DETAIL_TEXTURE_UNIT);
    sun_shadows_send(picture, program);
    set_clip_plane(picture, program, 0, picture->child ? &picture->child->clip : NULL);
    uniform_vector(program, "parallel_view",
                   picture->lens.orthographic ? picture->lens.forward : (pcz_vec3){0});
    fog_send_banks(&picture->fog, program);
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
    if (!shade_as_in(picture, chunk->zone, chunk->bounds, false, false)) {
        return false;
    }
    const held_chunk *item = chunks_find(&picture->renderer->chunks, chunk);
    place_mesh(picture, program, chunk->to_world);
    set_clip_plane(picture, program, 1, NULL);
    for (uint32_t i = 0; i < item->part_count; i++) {
        draw_surface(program, &item->parts[i].surface, &item->parts[i].gpu);
    }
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
