/* Drawing one frame of the window. */
#include "cli/terminal.h"
#include "cli/view/viewer.h"

#include <unistd.h>

enum { MARGIN = 8, LARGE_TEXT_FROM = 900 /* pixels high */ };

/* It is taken before the text is drawn, and takes the first name that is free. */
static void save_screenshot(viewer *app, const pcz_draw_desc *draw) {
    char path[32];
    uint32_t number = 0;
    do {
        snprintf(path, sizeof path, "pcz-%04u.png", ++number);
    } while (access(path, F_OK) == 0);
    pcz_error error = {"out of memory"};
    uint8_t *rgba = malloc((size_t)draw->width * draw->height * 4);
    if (rgba && pcz_renderer_read(app->stage.renderer, draw->width, draw->height, rgba) != PCZ_OK) {
        viewer_tell(app, "no screenshot: %s", pcz_renderer_error(app->stage.renderer));
    } else if (rgba && pcz_png_write(path, rgba, draw->width, draw->height, &error) == PCZ_OK) {
        viewer_tell(app, "saved %s", path);
    } else {
        viewer_tell(app, "no screenshot: %s", error.message);
    }
    free(rgba);
    app->wants_screenshot = false;
}

static pcz_status draw_text(const viewer *app, const pcz_draw_desc *draw, double cull_seconds) {
    const stage *level = &app->stage;
    const pcz_visible *visible = draw->visible;
    pcz_zone_desc zone = {.type = ""};
    pcz_zone_get(level->open.world, app->camera.zone, &zone);
    char occlusion[64] = "off";
    if (app->occludes) {
        snprintf(occlusion, sizeof occlusion, "%u drawn, %u zones hidden", visible->blockers_drawn,
                 visible->blocked_zone_count);
    }
    char facts[704];
    snprintf(facts, sizeof facts,
             "zone     %.60s (%.30s)\nzones    %u of %u\nobjects  %u of %u\nlights   %u of %u\n"
             "warps    %u\nblockers %s\ncull     %.0f us\nframe    %.1f ms%s%s",
             session_zone_name(&level->open, app->camera.zone), zone.type, visible->zone_count,
             level->whole.zones, visible->object_count, level->whole.objects, visible->light_count,
             level->whole.lights, visible->child_count, occlusion, 1e6 * cull_seconds,
             1e3 * app->frame_seconds, *app->news ? "\n" : "", app->news);
    pcz_text_desc text = {facts,  draw->width, draw->height,
                          MARGIN, MARGIN,      .scale = 1u + (draw->height >= LARGE_TEXT_FROM)};
    TRY(pcz_renderer_text(level->renderer, &text));
    text.text = key_help;
    text.y = -MARGIN;
    return app->hides_help ? PCZ_OK : pcz_renderer_text(level->renderer, &text);
}

int picture_draw(viewer *app) {
    const stage *level = &app->stage;
    int width = 0;
    int height = 0;
    SDL_GL_GetDrawableSize(app->window, &width, &height);
    if (width < 1 || height < 1) {
        return EXIT_DONE;
    }
    app->camera.aspect = (double)width / height;
    const pcz_detail detail = {.screen_height = height};
    const pcz_view_desc view = {.camera = app->frozen ? app->frozen_camera : app->camera,
                                .flags = (app->frozen ? PCZ_VIEW_BEAMS : 0u) |
                                         (app->occludes ? PCZ_VIEW_OCCLUSION : 0u),
                                .occlusion = &(pcz_occlusion_desc){.detail = &detail}};
    pcz_draw_desc draw = {.camera = app->camera,
                          .width = (uint32_t)width,
                          .height = (uint32_t)height,
                          .flags = app->draw_flags,
                          .units_per_meter = level->metre,
                          .culling_camera = app->frozen ? &app->frozen_camera : NULL};
    const Uint64 start = SDL_GetPerformanceCounter();
    if (pcz_view_cull(app->view, level->open.world, &view, &draw.visible) != PCZ_OK ||
        pcz_view_chunks(app->view, level->open.world, &detail, &draw.chunks) != PCZ_OK) {
        return fail("%s", pcz_view_error(app->view));
    }
    const double cull_seconds =
        (double)(SDL_GetPerformanceCounter() - start) / (double)SDL_GetPerformanceFrequency();
    const pcz_status drawn = pcz_renderer_draw(level->renderer, &draw);
    if (drawn == PCZ_OK && app->wants_screenshot) {
        save_screenshot(app, &draw);
    }
    if (drawn != PCZ_OK || draw_text(app, &draw, cull_seconds) != PCZ_OK) {
        return fail("%s", pcz_renderer_error(level->renderer));
    }
    SDL_GL_SwapWindow(app->window);
    return EXIT_DONE;
}
