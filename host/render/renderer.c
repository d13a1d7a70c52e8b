#include "base/vec3.h"
#include "render/lighting.h"
#include "render/passes.h"
#include "render/picture.h"
#include "render/shadows.h"

enum { KNOWN_FLAGS = 2 * PCZ_DRAW_NO_SHADOWS - 1 };

static const pcz_mesh *mesh_in_level(void *level, pcz_node node) {
    return pcz_level_mesh(level, node);
}

pcz_status pcz_renderer_create(const pcz_level *level, pcz_renderer **out, pcz_error *error) {
    if (!level) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the level is null");
    }
    const pcz_renderer_desc desc = {
        .mesh_of = mesh_in_level, .user = (void *)level, .up = pcz_level_up(level)};
    TRY(pcz_renderer_create_for_world(pcz_level_world(level), &desc, out, error));
    (*out)->level = level;
    return PCZ_OK;
}

pcz_status pcz_renderer_create_for_world(const pcz_world *world, const pcz_renderer_desc *desc,
                                         pcz_renderer **out, pcz_error *error) {
    if (!world || !desc || !desc->mesh_of || !out) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "a renderer needs a world, a way to find its meshes, and somewhere to go");
    }
    CHECK_RESERVED(desc, error);
    if (!vec_is_valid(desc->up)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the up direction " NOT_A_COORDINATE);
    }
    *out = NULL;
    if (!picture_has_library()) {
        return FAIL(error, PCZ_ERROR_UNSUPPORTED, "no OpenGL library is installed");
    }
    TRY(picture_check_context(error));
    const pcz_allocator allocator = pcz_world_allocator(world);
    pcz_renderer *renderer = memory_allocate(&allocator, sizeof *renderer);
    if (!renderer) {
        return FAIL_MEMORY(error);
    }
    *renderer = (pcz_renderer){
        .source = *desc,
        .world = world,
        .allocator = allocator,
        .uploads = {.allocator = allocator, .log = pcz_world_log(world)},
        .poses = {.allocator = allocator},
    };
    renderer->source.up =
        vec_is_zero(vec_unit(desc->up)) ? (pcz_vec3){0, 1, 0} : vec_unit(desc->up);
    glGenVertexArrays(1, &renderer->blank_vertex_array);
    glGenVertexArrays(1, &renderer->overlay_vertex_array);
    glGenBuffers(1, &renderer->overlay_buffer);
    glGenTextures(1, &renderer->panel_texture);
    const pcz_status status =
        pcz_query_create(&allocator, &renderer->query) == PCZ_OK &&
                pcz_view_create(&allocator, &renderer->caster_view) == PCZ_OK &&
                pcz_view_create(&allocator, &renderer->fog_view) == PCZ_OK
            ? programs_create(&renderer->programs, error)
            : FAIL_MEMORY(error);
    if (status == PCZ_OK) {
        *out = renderer;
    } else {
        pcz_renderer_destroy(renderer);
    }
    return status;
}

static void delete_gpu_objects(pcz_renderer *renderer) {
    pcz_renderer_trim(renderer);
    for (int i = 0; i < CASCADE_COUNT; i++) {
        depth_target_release(&renderer->shadows[i].target);
    }
    depth_target_release(&renderer->lamp_shadows.target);
    programs_release(&renderer->programs);
    glDeleteVertexArrays(1, &renderer->blank_vertex_array);
    glDeleteVertexArrays(1, &renderer->overlay_vertex_array);
    glDeleteBuffers(1, &renderer->overlay_buffer);
    glDeleteTextures(1, &renderer->panel_texture);
}

void pcz_renderer_destroy(pcz_renderer *renderer) {
    if (!renderer) {
        return;
    }
    const pcz_allocator allocator = renderer->allocator;
    if (picture_check_context(NULL) == PCZ_OK) {
        delete_gpu_objects(renderer);
    }
    uploads_forget(&renderer->uploads);
    pcz_view_destroy(renderer->caster_view);
    pcz_view_destroy(renderer->fog_view);
    pcz_query_destroy(renderer->query);
    array_release(&allocator, &renderer->chunks);
    array_release(&allocator, &renderer->drawables);
    array_release(&allocator, &renderer->casters);
    array_release(&allocator, &renderer->zone_lights);
    array_release(&allocator, &renderer->lamps);
    array_release(&allocator, &renderer->beams);
    array_release(&allocator, &renderer->caster_chunks);
    array_release(&allocator, &renderer->lights);
    array_release(&allocator, &renderer->paths);
    array_release(&allocator, &renderer->zones);
    array_release(&allocator, &renderer->cells);
    array_release(&allocator, &renderer->portals);
    array_release(&allocator, &renderer->overlay);
    array_release(&allocator, &renderer->panel);
    memory_release(&allocator, renderer, sizeof *renderer);
}

const char *pcz_renderer_error(const pcz_renderer *renderer) {
    return renderer ? renderer->error.message : "the renderer is null";
}

void pcz_renderer_trim(pcz_renderer *renderer) {
    if (renderer && picture_check_context(NULL) == PCZ_OK) {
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
    const double metre = desc->units_per_meter;
    if (metre != 0 && !(metre >= PCZ_MIN_SCALE && metre <= PCZ_MAX_SCALE)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "a metre must be from %g to %g units, not %g",
                    PCZ_MIN_SCALE, PCZ_MAX_SCALE, metre);
    }
    return picture_check_size(desc->width, desc->height, error);
}

/* Sets the lens, and refuses cameras and answers that the world does not know. */
static pcz_status aim(frame *picture, pcz_error *error) {
    const pcz_world *world = picture->renderer->world;
    const pcz_draw_desc *desc = picture->desc;
    pcz_status status = lens_from_camera(world, &desc->camera, picture->metre, &picture->lens);
    if (status != PCZ_OK) {
        return FAIL(error, status, "the camera cannot be used: %s", pcz_status_text(status));
    }
    if (desc->culling_camera) {
        status = pcz_camera_ray(world, desc->culling_camera, 0, 0, &(pcz_ray_desc){0});
    }
    if (status != PCZ_OK) {
        return FAIL(error, status, "the culling camera cannot be used: %s",
                    pcz_status_text(status));
    }
    pcz_zone_desc start;
    return pcz_zone_get(world, desc->visible->start, &start) == PCZ_OK
               ? PCZ_OK
               : FAIL(error, PCZ_ERROR_HANDLE,
                      "the view was of another world, or began in a zone that has gone");
}

static pcz_status draw_passes(frame *picture) {
    pcz_renderer *renderer = picture->renderer;
    renderer->picture_count++;
    picture_reset_state();
    lamp_maps_bind(&renderer->lamp_shadows);
    TRY(lighting_begin(renderer, &picture->sun) ? PCZ_OK : PCZ_ERROR_MEMORY);
    renderer->in_sight = NULL;
    glEnable(GL_CLIP_DISTANCE0);
    glEnable(GL_CLIP_DISTANCE1);
    const pcz_status status = draw_views(picture);
    glDisable(GL_CLIP_DISTANCE0);
    glDisable(GL_CLIP_DISTANCE1);
    uploads_clear(&renderer->poses);
    chunks_drop_unwanted(&renderer->chunks, &renderer->uploads);
    return status == PCZ_OK && !draw_overlay(picture) ? PCZ_ERROR_MEMORY : status;
}

pcz_status pcz_renderer_draw(pcz_renderer *renderer, const pcz_draw_desc *desc) {
    if (!renderer) {
        return PCZ_ERROR_ARGUMENT;
    }
    pcz_error *error = &renderer->error;
    TRY(check_desc(desc, error));
    frame picture = {.renderer = renderer, .desc = desc, .visible = desc->visible};
    picture.metre = desc->units_per_meter > 0 ? desc->units_per_meter : 1;
    picture.top_lens = &picture.lens;
    TRY(aim(&picture, error));
    TRY(picture_check_context(error));
    const pcz_status drawn = draw_passes(&picture);
    if (drawn != PCZ_OK && drawn != PCZ_ERROR_MEMORY) {
        return FAIL(error, drawn, "the view or its chunks are not of this world as it now is: %s",
                    pcz_status_text(drawn));
    }
    return drawn == PCZ_OK ? picture_check_driver(error) : FAIL_MEMORY(error);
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
    TRY(picture_check_context(&renderer->error));
    picture_reset_state();
    picture_read(width, height, rgba);
    return picture_check_driver(&renderer->error);
}
