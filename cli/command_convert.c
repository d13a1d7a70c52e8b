#include "cli/census.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/plugins.h"
#include "cli/progress.h"
#include "cli/terminal.h"

#include <string.h>
#include <sys/stat.h>

static void show_what_is_lost(const session *open) {
    const pcz_finding *finding = NULL;
    for (uint32_t i = 0; (finding = pcz_level_finding(open->level, i)); i++) {
        if (strcmp(finding->kind, "not-kept") == 0) {
            warn("%s: %s", finding->subject, finding->message);
        }
    }
}

static int convert(const session *open) {
    const char *path = arguments_operand(open->args, 1);
    census found;
    TRY_EXIT(census_take(open, NULL, &found));
    const pcz_status saved = pcz_level_save(open->level, path);
    progress_end(open->meter);
    if (saved != PCZ_OK) {
        return fail("%s", pcz_level_error(open->level));
    }
    show_what_is_lost(open);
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

static bool same_file(const char *first, const char *second) {
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static int run(const arguments *args) {
    if (same_file(arguments_operand(args, 0), arguments_operand(args, 1))) {
        return fail("%s: that is the level itself, and a saved level does not keep all that its "
                    "source has; choose another name",
                    arguments_operand(args, 1));
    }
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
