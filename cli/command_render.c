#include "base/vec3.h"
#include "cli/camera.h"
#include "cli/command.h"
#include "cli/drawing.h"
#include "cli/plugins.h"
#include "cli/sight.h"
#include "cli/terminal.h"

#include <pcz/render.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DEFAULT_WIDTH 1280.0
#define USUAL_FRAME_RATE 30.0
#define BUFFER_OPTION "--occlusion-buffer"

enum { MOST_FRAMES = 9999, MOST_CHILD_VIEWS = 64 };

/* Whichever of the size and the aspect is not given follows the other, so pixels are square. */
static int choose_frame(const session *open, pcz_draw_desc *draw) {
    TRY_EXIT(drawing_read_size(open->args, &draw->width, &draw->height));
    TRY_EXIT(camera_read(open, &draw->camera));
    if (draw->width == 0) {
        const double aspect = draw->camera.aspect > 0 ? draw->camera.aspect : 16.0 / 9;
        draw->width = (uint32_t)ceil(DEFAULT_WIDTH * fmin(aspect, 1));
        draw->height = (uint32_t)fmax(1, round(DEFAULT_WIDTH / fmax(aspect, 1)));
    } else if (!arguments_has(open->args, "--aspect")) {
        draw->camera.aspect = (double)draw->width / draw->height;
    }
    return EXIT_DONE;
}

typedef struct studio {
    pcz_offscreen *target;
    pcz_renderer *renderer;
    uint8_t *rgba;
    char *path; /* with room for a frame's number */
} studio;

static int open_studio(const session *open, const pcz_draw_desc *draw, studio *out) {
    const pcz_offscreen_desc desc = {.width = draw->width, .height = draw->height};
    pcz_error error;
    if (pcz_offscreen_create(&desc, &out->target, &error) != PCZ_OK ||
        pcz_renderer_create(open->level, &out->renderer, &error) != PCZ_OK) {
        return fail("%s", error.message);
    }
    out->rgba = malloc((size_t)draw->width * draw->height * 4);
    return out->rgba ? EXIT_DONE : fail("out of memory");
}

static const char *path_of_frame(const arguments *args, const char *option_name, const studio *kit,
                                 uint32_t frame) {
    const char *path = arguments_text(args, option_name);
    if (!arguments_has(args, "--frames")) {
        return path;
    }
    const size_t stem = strlen(path) - strlen(".png");
    snprintf(kit->path, strlen(path) + sizeof "-0000", "%.*s-%04u%s", (int)stem, path, frame + 1,
             path + stem);
    return kit->path;
}

static int draw_to_file(const char *path, const studio *kit, const pcz_draw_desc *draw) {
    if (pcz_renderer_draw(kit->renderer, draw) != PCZ_OK) {
        return fail("%s", pcz_renderer_error(kit->renderer));
    }
    pcz_error error;
    return pcz_offscreen_read(kit->target, kit->rgba, &error) == PCZ_OK &&
                   pcz_png_write(path, kit->rgba, draw->width, draw->height, &error) == PCZ_OK
               ? EXIT_DONE
               : fail("%s", error.message);
}

/* From white at the nearest depth to dark grey at the farthest, and black where nothing hides. */
static void shade_depths(const pcz_depths *buffer, uint8_t *rgba) {
    const size_t count = (size_t)buffer->width * buffer->height;
    double nearest = INFINITY;
    double farthest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        nearest = lesser(nearest, buffer->depths[i]);
        farthest = isinf(buffer->depths[i]) ? farthest : greater(farthest, buffer->depths[i]);
    }
    const double unit = (farthest - nearest) / 200 + 1e-30;
    for (size_t i = 0; i < count; i++) {
        const double depth = buffer->depths[i];
        const double grey =
            isinf(depth) ? 0 : 255 - 215 * log1p((depth - nearest) / unit) / log1p(200);
        memset(rgba + 4 * i, (int)grey, 3);
        rgba[4 * i + 3] = UINT8_MAX;
    }
}

static int write_depths(const sight *seen, const char *path) {
    const pcz_depths blank = {1, 1, &(float){INFINITY}};
    const pcz_depths *buffer = NULL;
    if (pcz_view_depths(seen->view, &buffer) != PCZ_OK) {
        return fail("%s", pcz_view_error(seen->view));
    }
    buffer = buffer->width > 0 ? buffer : &blank;
    uint8_t *rgba = malloc((size_t)buffer->width * buffer->height * 4);
    if (!rgba) {
        return fail("out of memory");
    }
    shade_depths(buffer, rgba);
    pcz_error error;
    const pcz_status status = pcz_png_write(path, rgba, buffer->width, buffer->height, &error);
    free(rgba);
    return status == PCZ_OK ? EXIT_DONE : fail("%s", error.message);
}

/* The camera is read again each time, since the level's own may be animated. */
static int draw_frame(sight *seen, studio *kit, pcz_draw_desc draw, uint32_t frame) {
    const arguments *args = seen->open->args;
    if (arguments_has(args, "--frames")) {
        const double since = frame / arguments_number(args, "--fps", USUAL_FRAME_RATE);
        TRY_EXIT(session_animate(seen->open, arguments_number(args, "--time", 0) + since, false));
        TRY_EXIT(session_update(seen->open));
    }
    TRY_EXIT(choose_frame(seen->open, &draw));
    const uint32_t no_culling = PCZ_VIEW_NO_PORTALS | PCZ_VIEW_NO_ANTI_PORTALS;
    const pcz_view_desc view = {
        .camera = draw.camera,
        .flags = arguments_has(args, "--no-cull") ? no_culling : 0,
        /* With no culling, warps that are hidden take their share of the children. */
        .warp_count = MOST_CHILD_VIEWS,
    };
    seen->detail.screen_height = draw.height;
    TRY_EXIT(sight_cull(seen, &view));
    draw.chunks = seen->chunks;
    draw.visible = seen->visible;
    TRY_EXIT(frame == 0 ? open_studio(seen->open, &draw, kit) : EXIT_DONE);
    TRY_EXIT(draw_to_file(path_of_frame(args, "-o", kit, frame), kit, &draw));
    if (arguments_has(args, BUFFER_OPTION)) {
        TRY_EXIT(write_depths(seen, path_of_frame(args, BUFFER_OPTION, kit, frame)));
    }
    sight_print(seen, false);
    return EXIT_DONE;
}

static int cull_and_draw(sight *seen) {
    const arguments *args = seen->open->args;
    pcz_draw_desc draw = {
        .flags = (arguments_has(args, "--debug") ? PCZ_DRAW_ZONE_TINTS | PCZ_DRAW_PORTALS : 0u) |
                 (arguments_has(args, "--no-shadows") ? PCZ_DRAW_NO_SHADOWS : 0u),
    };
    const char *buffer_path = arguments_text(args, BUFFER_OPTION);
    studio kit = {.path = malloc(strlen(arguments_text(args, "-o")) +
                                 (buffer_path ? strlen(buffer_path) : 0) + sizeof "-0000")};
    int status =
        kit.path ? drawing_choose_metre(seen->open, &draw.units_per_meter) : fail("out of memory");
    for (uint32_t i = 0; status == EXIT_DONE && i < arguments_count(args, "--frames", 1); i++) {
        status = session_check_output(seen->open, path_of_frame(args, "-o", &kit, i));
        if (status == EXIT_DONE && buffer_path) {
            status = session_check_output(seen->open, path_of_frame(args, BUFFER_OPTION, &kit, i));
        }
    }
    for (uint32_t i = 0; status == EXIT_DONE && i < arguments_count(args, "--frames", 1); i++) {
        status = draw_frame(seen, &kit, draw, i);
    }
    pcz_renderer_destroy(kit.renderer);
    pcz_offscreen_destroy(kit.target);
    free(kit.rgba);
    free(kit.path);
    return status;
}

static int render(const session *open) {
    return sight_run(open, cull_and_draw);
}

static int run(const arguments *args) {
    TRY_EXIT(arguments_check_output(args, ".png"));
    const char *buffer_path = arguments_text(args, BUFFER_OPTION);
    const char *ending = buffer_path ? strrchr(buffer_path, '.') : NULL;
    if (buffer_path && (!ending || strcasecmp(ending, ".png") != 0 ||
                        strcmp(buffer_path, arguments_text(args, "-o")) == 0)) {
        return fail_usage(args->command,
                          BUFFER_OPTION " must name a .png file other than that of -o");
    }
    const uint32_t frames = arguments_count(args, "--frames", 1);
    if (frames < 1 || frames > MOST_FRAMES || !(arguments_number(args, "--fps", 1) > 0)) {
        return fail_usage(args->command, "--frames must be from 1 to %d, and --fps above zero",
                          MOST_FRAMES);
    }
    return session_run(args, render);
}

static const option options[] = {
    {"-o", OPTION_TEXT, OPTION_REQUIRED, "FILE.png", "the picture to write"},
    {"--size", OPTION_TEXT, 0, "WxH", "in pixels; 1280x720"},
    {"--no-cull", OPTION_SWITCH, 0, NULL, "ignore portals, and draw all that is in the frustum"},
    {BUFFER_OPTION, OPTION_TEXT, 0, "FILE.png",
     "use --occlusion, and write the depths that hid things"},
    {"--debug", OPTION_SWITCH, 0, NULL, "tint the zones and outline the portals"},
    {"--no-shadows", OPTION_SWITCH, 0, NULL, "draw faster, with no shadow maps"},
    {"--frames", OPTION_COUNT, 0, "N", "write a sequence from then: FILE-0001.png and so on"},
    {"--fps", OPTION_NUMBER, 0, "RATE", "its frames in a second; 30"},
    {"--metre", OPTION_NUMBER, 0, "UNITS", "the level's units in a metre; else guessed"},
    {0},
};

const command command_render = {
    .name = "render",
    .operands = "LEVEL",
    .summary = "Draw what a camera sees, with no window",
    .details = "It prints what 'pcz cull' does, for each frame.",
    .options = {options, camera_options, occlusion_options, time_options, level_options,
                plugin_options},
    .run = run,
};
