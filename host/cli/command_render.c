#include "base/vec3.h"
#include "cli/camera.h"
#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/sight.h"
#include "cli/terminal.h"

#include <pcz/render.h>

#include <stdlib.h>

#define DEFAULT_WIDTH 1280.0
#define INCHES_IN_A_METRE 39.37
#define BARE_TERRAIN_IN_METRES 100.0
#define WIDEST_IN_METRES 2000.0 /* a level that is wider is taken to be in inches */

/* Leaves both zero if there is no --size. */
static int read_size(const arguments *args, uint32_t *width, uint32_t *height) {
    const char *text = arguments_text(args, "--size");
    *width = *height = 0;
    if (!text) {
        return EXIT_DONE;
    }
    char *end = NULL;
    const long across = strtol(text, &end, 10);
    const long down = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || across < 1 || down < 1 || across > PCZ_MAX_PICTURE_SIDE ||
        down > PCZ_MAX_PICTURE_SIDE) {
        return fail_usage(args->command, "--size takes WIDTHxHEIGHT, each from 1 to %u, not '%s'",
                          PCZ_MAX_PICTURE_SIDE, text);
    }
    *width = (uint32_t)across;
    *height = (uint32_t)down;
    return EXIT_DONE;
}

/* Whichever of the size and the aspect is not given follows the other, so pixels are square. */
static int choose_frame(const session *open, pcz_draw_desc *draw) {
    TRY_EXIT(read_size(open->args, &draw->width, &draw->height));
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

static void enclose(const session *open, pcz_node node, void *user) {
    pcz_box *all = user, box;
    if (pcz_node_world_bounds(open->world, node, &box) == PCZ_OK) {
        *all = (pcz_box){vec_min(all->min, box.min), vec_max(all->max, box.max)};
    }
}

/* With nothing on it to give a scale, terrain is taken to be small enough to see across. */
static double metre_of_terrain(const session *open) {
    pcz_zone zone;
    pcz_box box;
    return pcz_zone_find(open->world, "terrain", &zone) == PCZ_OK &&
                   pcz_zone_geometry_bounds(open->world, zone, &box) == PCZ_OK
               ? vec_length(vec_sub(box.max, box.min)) / BARE_TERRAIN_IN_METRES
               : 1;
}

static int choose_metre(const session *open, double *out) {
    pcz_box all = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    census counts;
    TRY_EXIT(census_take(open, &(census_visitor){.object = enclose, .user = &all}, &counts));
    const double width = counts.objects ? vec_length(vec_sub(all.max, all.min)) : 0;
    const bool inches = pcz_level_up(open->level).z > 0 || width > WIDEST_IN_METRES;
    const double guess = inches                   ? INCHES_IN_A_METRE
                         : width > 0 && width < 1 ? width
                         : width > 0              ? 1
                                                  : metre_of_terrain(open);
    *out = arguments_number(open->args, "--metre", guess);
    return *out > 0 ? EXIT_DONE : fail("--metre must be above zero");
}

static pcz_status draw_level(const pcz_level *level, const pcz_draw_desc *draw, pcz_error *error) {
    pcz_renderer *renderer = NULL;
    TRY(pcz_renderer_create(level, &renderer, error));
    const pcz_status status = pcz_renderer_draw(renderer, draw);
    message_set(error, "%s", pcz_renderer_error(renderer));
    pcz_renderer_destroy(renderer);
    return status;
}

static pcz_status save(pcz_offscreen *target, const pcz_draw_desc *draw, const char *path,
                       pcz_error *error) {
    uint8_t *rgba = malloc((size_t)draw->width * draw->height * 4);
    pcz_status status = rgba ? pcz_offscreen_read(target, rgba, error) : FAIL_MEMORY(error);
    if (status == PCZ_OK) {
        status = pcz_png_write(path, rgba, draw->width, draw->height, error);
    }
    free(rgba);
    return status;
}

static int draw_to_file(const session *open, const pcz_draw_desc *draw) {
    const pcz_offscreen_desc desc = {.width = draw->width, .height = draw->height};
    pcz_offscreen *target = NULL;
    pcz_error error;
    const bool done = pcz_offscreen_create(&desc, &target, &error) == PCZ_OK &&
                      draw_level(open->level, draw, &error) == PCZ_OK &&
                      save(target, draw, arguments_text(open->args, "-o"), &error) == PCZ_OK;
    pcz_offscreen_destroy(target);
    return done ? EXIT_DONE : fail("%s", error.message);
}

static int cull_and_draw(sight *seen) {
    const arguments *args = seen->open->args;
    pcz_draw_desc draw = {
        .flags = arguments_has(args, "--debug") ? PCZ_DRAW_ZONE_TINTS | PCZ_DRAW_PORTALS : 0,
    };
    TRY_EXIT(choose_frame(seen->open, &draw));
    TRY_EXIT(choose_metre(seen->open, &draw.metre));
    const uint32_t no_culling = PCZ_VIEW_NO_PORTALS | PCZ_VIEW_NO_ANTI_PORTALS;
    const pcz_view_desc view = {
        .camera = draw.camera,
        .flags = arguments_has(args, "--no-cull") ? no_culling : 0,
    };
    seen->detail.screen_height = draw.height;
    TRY_EXIT(sight_cull(seen, &view));
    draw.chunks = seen->chunks;
    draw.visible = seen->visible;
    TRY_EXIT(draw_to_file(seen->open, &draw));
    sight_print(seen, false);
    return EXIT_DONE;
}

static int render(const session *open) {
    return sight_run(open, cull_and_draw);
}

static int run(const arguments *args) {
    TRY_EXIT(arguments_check_output(args, ".png"));
    return session_run(args, render);
}

static const option options[] = {
    {"-o", OPTION_TEXT, OPTION_REQUIRED, "FILE.png", "the picture to write"},
    {"--size", OPTION_TEXT, 0, "WxH", "in pixels; 1280x720"},
    {"--no-cull", OPTION_SWITCH, 0, NULL, "ignore portals, and draw all that is in the frustum"},
    {"--debug", OPTION_SWITCH, 0, NULL, "tint the zones and outline the portals"},
    {"--metre", OPTION_NUMBER, 0, "UNITS", "the level's units in a metre; else guessed"},
    {0},
};

const command command_render = {
    .name = "render",
    .operands = "LEVEL",
    .summary = "Draw what a camera sees, with no window",
    .details = "It prints what 'pcz cull' does.",
    .options = {options, camera_options, level_options, plugin_options},
    .run = run,
};
