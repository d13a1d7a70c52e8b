#include "frames.h"

#include "rays.h"

#include <pcz/render.h>
#include <time.h>

enum { WIDTH = 1280, HEIGHT = 720 };

static pcz_offscreen *target;
static pcz_renderer *renderer;
static uint8_t rgba[WIDTH * HEIGHT * 4];

double frame_time(const pcz_level *level, pcz_view *view, const pcz_view_desc *desc) {
    pcz_error error = {""};
    const pcz_offscreen_desc size = {.width = WIDTH, .height = HEIGHT};
    require(target || (pcz_offscreen_create(&size, &target, &error) == PCZ_OK &&
                       pcz_renderer_create(level, &renderer, &error) == PCZ_OK),
            error.message);
    pcz_draw_desc draw = {
        .camera = desc->camera, .width = WIDTH, .height = HEIGHT, .flags = PCZ_DRAW_NO_SHADOWS};
    const clock_t start = clock();
    require(pcz_view_cull(view, pcz_level_world(level), desc, &draw.visible) == PCZ_OK &&
                pcz_view_chunks(view, pcz_level_world(level), NULL, &draw.chunks) == PCZ_OK &&
                pcz_renderer_draw(renderer, &draw) == PCZ_OK &&
                pcz_offscreen_read(target, rgba, &error) == PCZ_OK,
            "a frame could not be drawn");
    return 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC;
}

void frames_end(void) {
    pcz_renderer_destroy(renderer);
    pcz_offscreen_destroy(target);
}
