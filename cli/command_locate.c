#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/report.h"
#include "cli/session.h"
#include "cli/terminal.h"

static int locate(const session *open) {
    pcz_zone zone;
    const pcz_vec3 point = arguments_vector(open->args, "--at", (pcz_vec3){0});
    if (pcz_world_locate(open->world, point, &zone) != PCZ_OK) {
        return fail("--at must be within %g of the origin", PCZ_MAX_COORDINATE);
    }
    if (open->args->json) {
        report out = report_begin(stdout);
        report_text(&out, "zone", session_zone_name(open, zone));
        report_end(&out);
    } else {
        print_line("%s", session_zone_name(open, zone));
    }
    return EXIT_DONE;
}

static int run(const arguments *args) {
    return session_run(args, locate);
}

static const option options[] = {
    {"--at", OPTION_VECTOR, OPTION_REQUIRED, "X,Y,Z", "the point"},
    {0},
};

const command command_locate = {
    .name = "locate",
    .operands = "LEVEL",
    .summary = "Name the zone at a point",
    .details = "A point in no room, or in solid rock, is in the zone 'default'.",
    .options = {options, level_options, plugin_options},
    .run = run,
};
