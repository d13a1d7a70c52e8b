#include "cli/census.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/plugins.h"
#include "cli/progress.h"
#include "cli/terminal.h"

static int convert(const session *open) {
    const char *path = arguments_operand(open->args, 1);
    census found;
    TRY_EXIT(census_take(open, NULL, &found));
    const pcz_status saved = pcz_level_save(open->level, path);
    progress_end(open->meter);
    if (saved != PCZ_OK) {
        return fail("%s", pcz_level_error(open->level));
    }
    if (open->args->json) {
        json out = json_begin(stdout);
        json_text(&out, "path", path);
        json_count(&out, "zones", found.zones);
        json_count(&out, "portals", found.portals);
        json_count(&out, "objects", found.objects);
        json_count(&out, "lights", found.lights);
        json_count(&out, "triangles", found.triangles);
        json_end(&out);
    } else {
        print_line("wrote %s (zones: %u, portals: %u, objects: %u, lights: %u)", path, found.zones,
                   found.portals, found.objects, found.lights);
    }
    return EXIT_DONE;
}

static int run(const arguments *args) {
    return session_run(args, convert);
}

const command command_convert = {
    .name = "convert",
    .operands = "IN OUT",
    .summary = "Save a level as .glb or .gltf",
    .details = "OUT is one file, with the zones, portals and repairs as pcz has them.\n"
               "It has Y up: a point x,y,z of a .proc becomes x,z,-y.",
    .options = {level_options, plugin_options},
    .run = run,
};
