/* Showing what occlusion did: the buffer, and what hid a node. */
#include "view/view.h"
#include "world/handle.h"

/* The buffer does not know who drew a pixel, so the middle one is drawn again. */
static bool name_hider(pcz_view *view, const view_eye *eye, footprint print) {
    const pcz_allocator *allocator = &view->walk.allocator;
    studio *tools = view->occlusion.tools;
    tools->spare.width = eye->buffer.width;
    tools->spare.height = eye->buffer.height;
    tools->spare.parallel = eye->buffer.parallel;
    if (!depths_reset(allocator, &tools->spare) ||
        !painter_begin(allocator, &tools->artist, &tools->spare)) {
        return false;
    }
    print.rect.left = print.rect.right = (print.rect.left + print.rect.right) / 2;
    print.rect.bottom = print.rect.top = (print.rect.bottom + print.rect.top) / 2;
    const uint32_t found = painter_find_cover(&tools->artist, eye->strokes.items,
                                              eye->strokes.count, &eye->clip, &print);
    view->explanation.reason = PCZ_REASON_BLOCKED;
    if (found < eye->strokes.count) {
        const stroke *cover = &eye->strokes.items[found];
        view->explanation.blocker = node_handle(view->walk.world, cover->node);
        view->explanation.surface =
            zone_handle(view->walk.world, cover->node == NONE ? cover->zone : NONE);
    }
    return true;
}

bool occlusion_blame(pcz_view *view, const walk_beam *beam, const node_record *node, bool *found) {
    const view_occlusion *state = &view->occlusion;
    const portal_walk *walk = &view->walk;
    *found = false;
    if (!state->on || !eye_of_beam(state, beam)->has_buffer) {
        return true;
    }
    footprint print = footprint_of_node(view, beam, node);
    if (beam_is_blocked(state, (uint32_t)(beam - walk->beams.items))) {
        while (beam_is_blocked(state, beam->parent)) {
            beam = &walk->beams.items[beam->parent];
        }
        print = footprint_of_portal(view, beam);
        view->explanation.portal =
            side_handle(walk->world, walk->world->gates.items[beam->gate].side);
    } else if (rect_is_empty(print.rect) ||
               state->tools->artist.kernels->shows(&eye_of_beam(state, beam)->buffer, &print)) {
        return true;
    }
    *found = true;
    return name_hider(view, eye_of_beam(state, beam), print);
}

pcz_status pcz_view_depths(pcz_view *view, const pcz_depths **out) {
    if (!view || !out) {
        return FAIL(view ? &view->error : NULL, PCZ_ERROR_ARGUMENT,
                    "the place for the answer is null");
    }
    if (!view->tag) {
        return FAIL(&view->error, PCZ_ERROR_ARGUMENT, "run the view first: it has no answer");
    }
    view_occlusion *state = &view->occlusion;
    state->depths = (pcz_depths){0};
    *out = &state->depths;
    if (!state->on || !state->eyes.items[0].has_buffer) {
        return PCZ_OK;
    }
    const depth_buffer *buffer = &state->eyes.items[0].buffer;
    if (!array_reserve(&view->walk.allocator, &state->picture,
                       (uint64_t)buffer->width * (uint64_t)buffer->height)) {
        return FAIL_MEMORY(&view->error);
    }
    float *depth = state->picture.items;
    for (int32_t y = buffer->height; y-- > 0;) {
        for (int32_t x = 0; x < buffer->width; x++) {
            const float nearness = depths_at(buffer, x, y);
            *depth++ = nearness == UNCOVERED ? INFINITY
                       : buffer->parallel    ? -nearness
                                             : 1 / nearness;
        }
    }
    state->depths =
        (pcz_depths){(uint32_t)buffer->width, (uint32_t)buffer->height, state->picture.items};
    return PCZ_OK;
}
