/* Drawing a view, and its children through the stencil. Where a child shows, the stencil holds its
 * depth. */
#include "base/message.h"
#include "geom/affine.h"
#include "render/passes.h"
#include "render/shadows.h"

enum { FOGGY_CHILDREN = 64 };
enum { DEEPEST_CHILD = 255 }; /* that eight bits of stencil can hold */

/* A warp's outline, drawn as its parent's objects are. Its depth is clamped, so that it has no hole
 * as the camera walks through, and is drawn forward, so that it wins over the wall that it is on.
 */
static void draw_outline(const frame *parent, const pcz_child_view *child) {
    const GLuint program = parent->renderer->programs.depth;
    frame_use_program(parent, program);
    set_clip_plane(parent, program, 0, parent->child ? &parent->child->clip : NULL);
    glDisable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_CLAMP);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(-1, -16);
    draw_polygon(parent, child->corners, child->corner_count);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_DEPTH_CLAMP);
}

static void mask_colors(GLboolean on) {
    glColorMask(on, on, on, on);
}

/* Marks what shows of the outline as the child's, and empties it. */
static void open_warp(const frame *parent, const frame *inner) {
    frame_enter(parent);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    glDepthMask(GL_FALSE);
    draw_outline(parent, inner->child);

    frame_enter(inner);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_ALWAYS);
    glDepthRange(1, 1);
    draw_outline(parent, inner->child);
    glDepthRange(0, 1);
    glDepthFunc(GL_LEQUAL);
}

/* Hands it back to the parent, as a flat picture at the outline's depth. */
static void close_warp(const frame *parent, const frame *inner) {
    frame_enter(inner);
    glStencilOp(GL_KEEP, GL_KEEP, GL_DECR);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_ALWAYS);
    mask_colors(GL_FALSE);
    draw_outline(parent, inner->child);
    mask_colors(GL_TRUE);
    glDepthFunc(GL_LEQUAL);
}

static pcz_status draw_solid_things(const frame *picture) {
    pcz_renderer *renderer = picture->renderer;
    const pcz_chunks *chunks = picture->desc->chunks;
    if (chunks && picture->child) {
        const pcz_detail detail = {.screen_height = picture->desc->height};
        TRY(pcz_view_chunks(picture->child->view, renderer->world, &detail, &chunks));
    }
    TRY(chunks_hold(&renderer->chunks, &renderer->uploads, renderer->world, chunks));
    TRY(gather_drawables(picture) && draw_opaque_objects(picture, chunks) ? PCZ_OK
                                                                          : PCZ_ERROR_MEMORY);
    if (picture->visible->sky) {
        draw_sky(picture);
    }
    return PCZ_OK;
}

static bool has_blended_objects(const pcz_renderer *renderer) {
    for (uint32_t i = 0; i < renderer->drawables.count; i++) {
        const drawable *item = &renderer->drawables.items[i];
        for (uint32_t k = 0; k < item->mesh->surface_count; k++) {
            if (item->surfaces[k].look.blended) {
                return true;
            }
        }
    }
    return false;
}

/* The answer that is being drawn may have ignored portals, so a view of our own says which zones
 * are really in sight. */
static pcz_status find_fog(frame *picture) {
    pcz_renderer *renderer = picture->renderer;
    picture->fog = (fog_banks){0};
    if (!fog_is_in(renderer->world, picture->visible)) {
        return PCZ_OK;
    }
    if (!renderer->in_sight) {
        const pcz_view_desc desc = {.camera = picture->desc->camera, .warp_count = FOGGY_CHILDREN};
        TRY(pcz_view_cull(renderer->fog_view, renderer->world, &desc, &renderer->in_sight));
    }
    const pcz_visible *seen = picture->child ? picture->visible : renderer->in_sight;
    for (uint32_t i = 0; picture->child && i < renderer->in_sight->child_count; i++) {
        const pcz_child_view *own = &renderer->in_sight->children[i];
        if (own->portal.bits == picture->child->portal.bits &&
            affine_equal(&own->transform, &picture->child->transform)) {
            seen = own->visible;
        }
    }
    fog_find_banks(renderer->world, seen, picture->lens.eye, &picture->fog);
    return PCZ_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST_CHILD
static pcz_status draw_view(const frame *top, frame *picture, uint32_t index) {
    TRY(find_fog(picture));
    TRY(draw_sun_shadows(picture));
    TRY(draw_solid_things(picture));
    bool has_children = false;
    for (uint32_t i = 0; i < top->visible->child_count; i++) {
        const pcz_child_view *child = &top->visible->children[i];
        if (child->parent != index || child->depth > DEEPEST_CHILD) {
            continue;
        }
        frame inner = *top;
        inner.visible = child->visible;
        inner.child = child;
        inner.lens = lens_beyond(&top->lens, &child->transform);
        open_warp(picture, &inner);
        TRY(draw_view(top, &inner, i));
        close_warp(picture, &inner);
        has_children = true;
    }
    if (has_children) {
        TRY(gather_drawables(picture) ? PCZ_OK : PCZ_ERROR_MEMORY);
        TRY(has_blended_objects(picture->renderer) ? draw_sun_shadows(picture) : PCZ_OK);
    }
    return draw_blended_objects(picture) ? PCZ_OK : PCZ_ERROR_MEMORY;
}

pcz_status draw_views(frame *picture) {
    glDepthMask(GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    return draw_view(picture, picture, PCZ_NO_PARENT);
}
