#include "cli/census.h"
#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/report.h"
#include "cli/terminal.h"

static int convert(const session *open) {
    const char *path = arguments_operand(open->args, 1);
    census found;
    TRY_EXIT(session_check_output(open, path));
    TRY_EXIT(census_take(open, NULL, &found));
    TRY_EXIT(session_save(open, path));
    if (open->args->json) {
        report out = report_begin(stdout);
        report_text(&out, "path", path);
        report_count(&out, "zones", found.zones);
        report_count(&out, "portals", found.portals);
        report_count(&out, "objects", found.objects);
        report_count(&out, "lights", found.lights);
        report_count(&out, "triangles", found.triangles + found.surface_triangles);
        report_end(&out);
    } else {
        print_line("wrote %s (zones: %u, portals: %u, objects: %u, lights: %u)", path, found.zones,
                   found.portals, found.objects, found.lights);
    }
    return EXIT_DONE;
}

static int run(const arguments *args) {
    return session_run_quietly(args, convert);
}

const command command_convert = {
    .name = "convert",
    .operands = "IN OUT",
    .summary = "Save a level as .glb or .gltf",
    .details = "OUT is one file, with the zones, portals and repairs as pcz has them.\n"
               "All else in IN goes with it; what cannot is named on standard error.",
    .options = {level_options, plugin_options},
    .run = run,
};
