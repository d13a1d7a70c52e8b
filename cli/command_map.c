#include "base/vec3.h"
#include "cli/camera.h"
#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/report.h"
#include "cli/terminal.h"

#include <pcz/level_check.h>

#include <stdlib.h>
#include <string.h>

typedef struct storeys {
    double *heights;
    uint32_t count;
} storeys;

static uint32_t nearest_storey(const storeys *all, double height) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < all->count; i++) {
        best = fabs(all->heights[i] - height) < fabs(all->heights[best] - height) ? i : best;
    }
    return best;
}

/* The height asked for, else the storey asked for, else the eye's height, else the storey that the
 * level starts on. */
static int choose_height(const session *open, const storeys *all, const pcz_camera *camera,
                         double *out) {
    const arguments *args = open->args;
    const double eye = vec_dot(camera->eye, pcz_level_up(open->level));
    const uint32_t storey = arguments_count(args, "--storey", nearest_storey(all, eye));
    if (storey >= all->count) {
        return fail("%s has no storey %u: its storeys are 0 to %u", arguments_operand(args, 0),
                    storey, all->count - 1);
    }
    const bool at_eye = arguments_has(args, "--eye") && !arguments_has(args, "--storey");
    *out = arguments_number(args, "--height", at_eye ? eye : all->heights[storey]);
    return EXIT_DONE;
}

static void print_result(const arguments *args, const storeys *all, double height) {
    if (args->json) {
        report out = report_begin(stdout);
        report_number(&out, "height", height);
        report_begin_list(&out, "storeys");
        for (uint32_t i = 0; i < all->count; i++) {
            report_number(&out, NULL, all->heights[i]);
        }
        report_end_list(&out);
        report_end(&out);
        return;
    }
    print_line("cut at a height of %.6g", height);
    for (uint32_t i = 0; i < all->count; i++) {
        print_line("storey %u is at %.6g", i, all->heights[i]);
    }
}

static int draw(const session *open, const storeys *all) {
    const arguments *args = open->args;
    const char *path = arguments_operand(args, 0), *slash = strrchr(path, '/');
    const bool with_camera = camera_is_given(args) || arguments_has(args, "--beams");
    pcz_camera camera;
    pcz_map_desc desc = {.title = slash ? slash + 1 : path, .camera = with_camera ? &camera : NULL};
    TRY_EXIT(camera_read(open, &camera));
    TRY_EXIT(choose_height(open, all, &camera, &desc.height));
    pcz_error error;
    const pcz_status drawn = pcz_level_map(open->level, &desc, arguments_text(args, "-o"), &error);
    progress_end(open->meter);
    if (drawn != PCZ_OK) {
        return fail("%s", error.message);
    }
    print_result(args, all, desc.height);
    return EXIT_DONE;
}

static int map(const session *open) {
    /* There are no more storeys than zones. */
    const uint32_t most = pcz_world_zones(open->world, NULL, 0);
    storeys all = {.heights = calloc(most, sizeof(double))};
    const bool found =
        all.heights && pcz_level_storeys(open->level, all.heights, most, &all.count) == PCZ_OK;
    const int status = found ? draw(open, &all) : fail("out of memory");
    free(all.heights);
    return status;
}

static int run(const arguments *args) {
    if (arguments_has(args, "--storey") && arguments_has(args, "--height")) {
        return fail_usage(args->command, "give --storey or --height, not both");
    }
    TRY_EXIT(arguments_check_output(args, ".svg"));
    return session_run(args, map);
}

static const option options[] = {
    {"-o", OPTION_TEXT, OPTION_REQUIRED, "FILE.svg", "the plan to write"},
    {"--storey", OPTION_COUNT, 0, "N", "which to draw, from 0 for the lowest; else the camera's"},
    {"--height", OPTION_NUMBER, 0, "HEIGHT", "cut at this height instead"},
    {"--beams", OPTION_SWITCH, 0, NULL, "show what the level's own camera sees"},
    {0},
};

const command command_map = {
    .name = "map",
    .operands = "LEVEL",
    .summary = "Draw a floor plan of the zones, the portals and a camera's beams",
    .details = "It lists the storeys. The beams are drawn if any option of the camera is given.",
    .options = {options, camera_options, level_options, plugin_options},
    .run = run,
};
