#include "cli/census.h"
#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/report.h"
#include "cli/terminal.h"

#include <inttypes.h>

/* In these four, `user` is the JSON list to add to, or null for text. */

static void list_zone(const session *open, pcz_zone zone, void *user) {
    pcz_zone_desc desc = {0};
    pcz_zone_get(open->world, zone, &desc);
    if (user) {
        report_text(user, NULL, session_zone_name(open, zone));
    } else {
        print_line("zone    %s (type %s%s)", session_zone_name(open, zone), desc.type,
                   desc.flags & PCZ_ZONE_SKY ? ", sky" : "");
    }
}

static void list_portal(const session *open, pcz_portal portal, void *user) {
    pcz_portal_info info = {0};
    pcz_portal_get(open->world, portal, &info);
    if (user) {
        report_text(user, NULL, session_portal_name(open, portal));
    } else {
        print_line("portal  %s (%s to %s%s)", session_portal_name(open, portal),
                   session_zone_name(open, info.desc.zone),
                   info.desc.target.bits ? session_zone_name(open, info.desc.target) : "nowhere",
                   info.openness > 0 ? "" : ", shut");
    }
}

static void list_object(const session *open, pcz_node node, void *user) {
    pcz_zone home = {0};
    pcz_node_home(open->world, node, &home);
    if (user) {
        report_text(user, NULL, session_node_name(open, node));
    } else {
        print_line("object  %s (in %s)", session_node_name(open, node),
                   session_zone_name(open, home));
    }
}

static void list_light(const session *open, pcz_light light, void *user) {
    if (user) {
        report_text(user, NULL, session_light_name(open, light));
    } else {
        print_line("light   %s", session_light_name(open, light));
    }
}

/* `out` is null for text. */
static int list_names(const session *open, report *out) {
    static const char *const keys[] = {"zone_names", "portal_names", "object_names", "light_names"};
    const census_visitor visitors[] = {
        {.zone = list_zone, .user = out},
        {.portal = list_portal, .user = out},
        {.object = list_object, .user = out},
        {.light = list_light, .user = out},
    };
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        census counts;
        if (out) {
            report_begin_list(out, keys[i]);
        }
        TRY_EXIT(census_take(open, &visitors[i], &counts));
        if (out) {
            report_end_list(out);
        }
    }
    return EXIT_DONE;
}

static int print_json(const session *open, const census *counts, bool with_names) {
    report out = report_begin(stdout);
    report_count(&out, "zones", counts->zones);
    report_count(&out, "portals", counts->portals);
    report_count(&out, "occluders", counts->occluders);
    report_count(&out, "objects", counts->objects);
    report_count(&out, "lights", counts->lights);
    report_count(&out, "triangles", counts->triangles + counts->surface_triangles);
    report_count(&out, "surface_triangles", counts->surface_triangles);
    report_count(&out, "terrain_triangles", counts->surface_triangles);
    const int status = with_names ? list_names(open, &out) : EXIT_DONE;
    report_end(&out);
    return status;
}

static int print_text(const session *open, const census *counts, bool with_names) {
    print_line("zones      %u", counts->zones);
    print_line("portals    %u", counts->portals);
    print_line("occluders  %u", counts->occluders);
    print_line("objects    %u", counts->objects);
    print_line("lights     %u", counts->lights);
    print_line("triangles  %" PRIu64, counts->triangles + counts->surface_triangles);
    if (counts->surface_triangles > 0) {
        print_line("surfaces   %" PRIu64 " of those triangles", counts->surface_triangles);
    }
    return with_names ? list_names(open, NULL) : EXIT_DONE;
}

static int describe(const session *open) {
    census counts;
    TRY_EXIT(census_take(open, NULL, &counts));
    const bool with_names = arguments_has(open->args, "--list");
    return (open->args->json ? print_json : print_text)(open, &counts, with_names);
}

static int run(const arguments *args) {
    return session_run(args, describe);
}

static const option options[] = {
    {"--list", OPTION_SWITCH, 0, NULL, "name every zone, portal, object and light"},
    {0},
};

const command command_info = {
    .name = "info",
    .operands = "LEVEL",
    .summary = "Count what is in a level",
    .details = "LEVEL is a .proc, .gltf or .glb file, or a heightmap.",
    .options = {options, level_options, plugin_options},
    .run = run,
};
