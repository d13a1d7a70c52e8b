#include "cli/census.h"
#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/terminal.h"

#include <string.h>

/* All of them, not only the first few: any may tell of something that the new file lacks. */
static void show_findings(const session *open) {
    const pcz_finding *finding = NULL;
    for (uint32_t i = 0; (finding = pcz_level_finding(open->level, i)); i++) {
        if (finding->severity != PCZ_LOG_INFO || strcmp(finding->kind, "not-kept") == 0 ||
            strcmp(finding->kind, "no-map") == 0) {
            warn("%s: %s", finding->subject, finding->message);
        }
    }
}

static int convert(const session *open) {
    const char *path = arguments_operand(open->args, 1);
    census found;
    TRY_EXIT(session_check_output(open, path));
    TRY_EXIT(census_take(open, NULL, &found));
    const pcz_status saved = pcz_level_save(open->level, path);
    progress_end(open->meter);
    if (saved != PCZ_OK) {
        return fail("%s", pcz_level_error(open->level));
    }
    show_findings(open);
    if (open->args->json) {
        report out = report_begin(stdout);
        report_text(&out, "path", path);
        report_count(&out, "zones", found.zones);
        report_count(&out, "portals", found.portals);
        report_count(&out, "objects", found.objects);
        report_count(&out, "lights", found.lights);
        report_count(&out, "triangles", found.triangles);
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
