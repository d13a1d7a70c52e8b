#include "render/lighting.h"
#include "render/passes.h"
#include "render/picture.h"
#include "render/shadows.h"

enum { KNOWN_FLAGS = 2 * PCZ_DRAW_NO_SHADOWS - 1 };

static bool has_context(void) {
    return epoxy_gl_version() >= 33 && epoxy_is_desktop_gl();
}

pcz_status pcz_renderer_create(const pcz_level *level, pcz_renderer **out, pcz_error *error) {
    if (!level || !out) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "a renderer needs a level and somewhere to go");
    }
    *out = NULL;
    if (!has_context()) {
        return FAIL(error, PCZ_ERROR_UNSUPPORTED, "no context of OpenGL 3.3 or later is current");
    }
    const pcz_world *world = pcz_level_world(level);
    const pcz_allocator allocator = pcz_world_allocator(world);
    pcz_renderer *renderer = memory_allocate(&allocator, sizeof *renderer);
    if (!renderer) {
        return FAIL_MEMORY(error);
    }
    *renderer = (pcz_renderer){
        .level = level,
        .world = world,
        .allocator = allocator,
        .uploads = {.allocator = allocator, .log = pcz_world_log(world)},
    };
    glGenVertexArrays(1, &renderer->blank_vertex_array);
    glGenVertexArrays(1, &renderer->overlay_vertex_array);
    glGenBuffers(1, &renderer->overlay_buffer);
    glGenTextures(1, &renderer->panel_texture);
    const pcz_status status = pcz_query_create(&allocator, &renderer->query) == PCZ_OK
                                  ? programs_create(&renderer->programs, error)
                                  : FAIL_MEMORY(error);
    if (status == PCZ_OK) {
        *out = renderer;
    } else {
        pcz_renderer_destroy(renderer);
    }
    return status;
}

void pcz_renderer_destroy(pcz_renderer *renderer) {
    if (!renderer) {
        return;
    }
    const pcz_allocator allocator = renderer->allocator;
    pcz_renderer_trim(renderer);
    shadow_map_release(&renderer->shadows);
    lamp_maps_release(&renderer->lamp_shadows);
    pcz_query_destroy(renderer->query);
    programs_release(&renderer->programs);
    glDeleteVertexArrays(1, &renderer->blank_vertex_array);
    glDeleteVertexArrays(1, &renderer->overlay_vertex_array);
    glDeleteBuffers(1, &renderer->overlay_buffer);
    array_release(&allocator, &renderer->drawables);
    array_release(&allocator, &renderer->casters);
    array_release(&allocator, &renderer->zone_lights);
    array_release(&allocator, &renderer->lamps);
    array_release(&allocator, &renderer->lights);
    array_release(&allocator, &renderer->paths);
    array_release(&allocator, &renderer->zones);
    array_release(&allocator, &renderer->cells);
    array_release(&allocator, &renderer->portals);
    array_release(&allocator, &renderer->overlay);
    array_release(&allocator, &renderer->panel);
    glDeleteTextures(1, &renderer->panel_texture);
    memory_release(&allocator, renderer, sizeof *renderer);
}

const char *pcz_renderer_error(const pcz_renderer *renderer) {
    return renderer ? renderer->error.message : "the renderer is null";
}

void pcz_renderer_trim(pcz_renderer *renderer) {
    if (renderer) {
        chunks_release(&renderer->chunks, &renderer->uploads);
        uploads_clear(&renderer->uploads);
    }
}

static pcz_status check_desc(const pcz_draw_desc *desc, pcz_error *error) {
    if (!desc || !desc->visible) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "a picture needs the answer of a view");
    }
    if (!RESERVED_IS_ZERO(desc) || (desc->flags & ~(uint32_t)KNOWN_FLAGS)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "an unknown flag or a reserved field is set");
    }
    if (!(desc->metre >= 0 && desc->metre <= PCZ_MAX_COORDINATE)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "a metre must be finite and not negative");
    }
    return picture_check_size(desc->width, desc->height, error);
}

static void enable_clip_planes(bool on) {
    (on ? glEnable : glDisable)(GL_CLIP_DISTANCE0);
    (on ? glEnable : glDisable)(GL_CLIP_DISTANCE1);
}

static pcz_status draw_passes(frame *picture) {
    pcz_renderer *renderer = picture->renderer;
    renderer->picture_count++;
    picture_reset_state();
    lamp_maps_bind(&renderer->lamp_shadows);
    TRY(lighting_begin(renderer, &picture->sun) ? PCZ_OK : PCZ_ERROR_MEMORY);
    if (picture->sun.light.bits && frame_has_shadows(picture)) {
        TRY(draw_sun_shadows(picture));
    }
    enable_clip_planes(true);
    const pcz_status status = draw_views(picture);
    enable_clip_planes(false);
    chunks_drop_unwanted(&renderer->chunks);
    return status == PCZ_OK && !draw_overlay(picture) ? PCZ_ERROR_MEMORY : status;
}

pcz_status pcz_renderer_draw(pcz_renderer *renderer, const pcz_draw_desc *desc) {
    if (!renderer) {
        return PCZ_ERROR_ARGUMENT;
    }
    pcz_error *error = &renderer->error;
    TRY(check_desc(desc, error));
    frame picture = {.renderer = renderer, .desc = desc, .visible = desc->visible};
    picture.metre = desc->metre > 0 ? desc->metre : 1;
    const pcz_status status =
        lens_from_camera(renderer->world, &desc->camera, picture.metre, &picture.lens);
    if (status != PCZ_OK) {
        return FAIL(error, status, "the camera cannot be used: %s", pcz_status_text(status));
    }
    const pcz_status drawn = draw_passes(&picture);
    return drawn == PCZ_OK ? picture_check_driver(error)
                           : FAIL(error, drawn, "%s", pcz_status_text(drawn));
}

pcz_status pcz_renderer_read(pcz_renderer *renderer, uint32_t width, uint32_t height,
                             uint8_t *rgba) {
    if (!renderer) {
        return PCZ_ERROR_ARGUMENT;
    }
    if (!rgba) {
        return FAIL(&renderer->error, PCZ_ERROR_ARGUMENT, "there is nowhere to put the pixels");
    }
    TRY(picture_check_size(width, height, &renderer->error));
    picture_reset_state();
    glReadPixels(0, 0, (GLsizei)width, (GLsizei)height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    const size_t stride = 4 * (size_t)width;
    for (uint32_t row = 0; row < (height + 1) / 2; row++) {
        uint8_t *upper = rgba + row * stride, *lower = rgba + (height - 1 - row) * stride;
        for (size_t i = 0; i < stride; i++) {
            const uint8_t held = upper[i];
            upper[i] = lower[i];
            lower[i] = held;
        }
    }
    return picture_check_driver(&renderer->error);
}
