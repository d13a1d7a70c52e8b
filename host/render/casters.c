/* What goes into any shadow map. */
#include "base/message.h"
#include "base/vec3.h"
#include "render/passes.h"
#include "render/shadows.h"

static bool add_shut_doors(pcz_renderer *renderer, pcz_zone zone) {
    const pcz_exits *exits = NULL;
    const pcz_status status = pcz_query_exits(renderer->query, renderer->world, zone, NULL, &exits);
    if (status != PCZ_OK) {
        return status != PCZ_ERROR_MEMORY; /* it may have been destroyed since the update */
    }
    for (uint32_t i = 0; i < exits->count; i++) {
        const pcz_exit *way = &exits->exits[i];
        if ((way->stops & PCZ_CHANNEL_LIGHT) && !way->solid &&
            !array_push(&renderer->allocator, &renderer->portals, way->portal)) {
            return false;
        }
    }
    return true;
}

bool find_shut_doors(pcz_renderer *renderer, pcz_light light) {
    uint32_t count = 0;
    renderer->portals.count = 0;
    pcz_light_zones(renderer->world, light, NULL, 0, &count);
    bool done = array_reserve(&renderer->allocator, &renderer->zones, count);
    pcz_light_zones(renderer->world, light, renderer->zones.items, renderer->zones.capacity,
                    &count);
    for (uint32_t i = 0; done && i < count; i++) {
        done = add_shut_doors(renderer, renderer->zones.items[i]);
    }
    return done;
}

pcz_status find_casters_in(const frame *picture, const pcz_camera *camera,
                           const pcz_visible **out) {
    pcz_renderer *renderer = picture->renderer;
    const pcz_view_desc desc = {.camera = *camera,
                                .flags = PCZ_VIEW_NO_PORTALS | PCZ_VIEW_NO_ANTI_PORTALS |
                                         PCZ_VIEW_NO_WARPS};
    renderer->caster_chunks.count = 0;
    TRY(pcz_view_cull(renderer->caster_view, renderer->world, &desc, out));
    if (!picture->desc->chunks) {
        return PCZ_OK;
    }
    const pcz_detail detail = {.screen_height = picture->desc->height,
                               .camera = &picture->desc->camera};
    const pcz_chunks *chunks = NULL;
    TRY(pcz_view_chunks(renderer->caster_view, renderer->world, &detail, &chunks));
    if (!array_reserve(&renderer->allocator, &renderer->caster_chunks, chunks->count)) {
        return PCZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < chunks->count; i++) {
        array_put(&renderer->caster_chunks, chunks->chunks[i]);
    }
    return chunks_hold(&renderer->chunks, &renderer->uploads, renderer->world, chunks);
}

/* Only a lens that looks along an axis, as a lamp's do, is asked. */
static bool is_behind(const picture_lens *view, const pcz_box *box) {
    const pcz_vec3 ahead = {view->to_clip[0][3], view->to_clip[1][3], view->to_clip[2][3]};
    return !view->orthographic && vec_dot(ahead, vec_sub(box->min, view->eye)) < 0 &&
           vec_dot(ahead, vec_sub(box->max, view->eye)) < 0;
}

/* Cut-outs have a program of their own, so that the rest need not pay for a texture. */
static void draw_object_depths(const frame *picture, const drawables *casters, bool cut_outs) {
    const programs *all = &picture->renderer->programs;
    const GLuint program = cut_outs ? all->cut_out : all->depth;
    frame_use_program(picture, program);
    set_clip_plane(picture, program, 0, NULL);
    for (uint32_t i = 0; i < casters->count; i++) {
        const drawable *item = &casters->items[i];
        if (is_behind(&picture->lens, &item->bounds)) {
            continue;
        }
        bool is_placed = false;
        for (uint32_t k = 0; k < item->mesh->surface_count; k++) {
            const pcz_surface *surface = &item->mesh->surfaces[k];
            if (item->surfaces[k].look.blended ||
                (surface->material->alpha_mode == PCZ_ALPHA_MASK) != cut_outs) {
                continue;
            }
            if (!is_placed) {
                place_mesh(picture, program, item->place);
                set_clip_plane(picture, program, 1, item->echo ? &item->echo->clip : NULL);
                is_placed = true;
            }
            if (cut_outs) {
                send_base_color(program, surface->material, &item->surfaces[k]);
            }
            draw_triangles(surface, &item->surfaces[k]);
        }
    }
}

void draw_casters(const frame *from_light) {
    const pcz_renderer *renderer = from_light->renderer;
    glDisable(GL_STENCIL_TEST);
    glDisable(GL_CULL_FACE);
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_object_depths(from_light, &renderer->casters, true);
    draw_object_depths(from_light, &renderer->casters, false);
    set_clip_plane(from_light, renderer->programs.depth, 1, NULL);
    for (uint32_t i = 0; i < renderer->caster_chunks.count; i++) {
        const held_chunk *item = chunks_find(&renderer->chunks, &renderer->caster_chunks.items[i]);
        place_mesh(from_light, renderer->programs.depth, item->chunk.to_world);
        draw_triangles(&item->surface, &item->gpu);
    }
    for (uint32_t i = 0; i < renderer->portals.count; i++) {
        pcz_portal_place place;
        if (pcz_portal_world_place(renderer->world, renderer->portals.items[i], &place) == PCZ_OK) {
            draw_polygon(from_light, place.corners, place.corner_count);
        }
    }
}
