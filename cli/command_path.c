#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/report.h"
#include "cli/session.h"
#include "cli/terminal.h"

#include <pcz/kit/sound.h>

#include <math.h>
#include <stdlib.h>

static void print_json(const session *open, const pcz_path *path, const pcz_heard *heard) {
    report out = report_begin(stdout);
    report_bool(&out, "reachable", path->reachable);
    report_number(&out, "length", path->reachable ? path->length : INFINITY);
    report_begin_list(&out, "portals");
    for (uint32_t i = 0; i < path->portal_count; i++) {
        report_text(&out, NULL, session_portal_name(open, path->portals[i]));
    }
    report_end_list(&out);
    if (heard) {
        report_number(&out, "gain", heard->gain);
        report_vector(&out, "direction", heard->direction);
    }
    report_end(&out);
}

static void print_text(const session *open, const pcz_path *path, const pcz_heard *heard) {
    if (!path->reachable) {
        print_line("there is no way");
        return;
    }
    for (uint32_t i = 0; i < path->portal_count; i++) {
        print_line("through    %s", session_portal_name(open, path->portals[i]));
    }
    print_line("length     %.6g", path->length);
    if (heard) {
        print_line("gain       %.3g", heard->gain);
        print_line("direction  %.4g,%.4g,%.4g", heard->direction.x, heard->direction.y,
                   heard->direction.z);
    }
}

static int print_path(const session *open, const pcz_path *path, const pcz_heard *heard) {
    (open->args->json ? print_json : print_text)(open, path, heard);
    return EXIT_DONE;
}

static int print_heard(const session *open, const pcz_soundscape *scape, const pcz_heard *heard) {
    pcz_portal *portals = calloc(heard->portal_count + 1, sizeof *portals);
    pcz_path path = {.reachable = heard->audible, .length = heard->length, .portals = portals};
    pcz_soundscape_portals(scape, 0, portals, heard->portal_count, &path.portal_count);
    const int status = portals ? print_path(open, &path, heard) : fail("out of memory");
    free(portals);
    return status;
}

static int listen_along(const session *open, const pcz_path_desc *ends) {
    pcz_soundscape *scape = NULL;
    const pcz_hearing *hearing = NULL;
    if (pcz_soundscape_create(NULL, &scape, NULL) != PCZ_OK) {
        return fail("out of memory");
    }
    const int status =
        pcz_soundscape_listen(scape, open->world, ends->from, &ends->to, 1, &hearing) == PCZ_OK
            ? print_heard(open, scape, hearing->sources)
            : fail("%s", pcz_soundscape_error(scape));
    pcz_soundscape_destroy(scape);
    return status;
}

static int walk_along(const session *open, const pcz_path_desc *ends) {
    pcz_graph *graph = NULL;
    const pcz_path *path = NULL;
    if (pcz_graph_create(NULL, &graph) != PCZ_OK) {
        return fail("out of memory");
    }
    const int status = pcz_graph_path(graph, open->world, ends, &path) == PCZ_OK
                           ? print_path(open, path, NULL)
                           : fail("%s", pcz_graph_error(graph));
    pcz_graph_destroy(graph);
    return status;
}

static int find_path(const session *open) {
    pcz_path_desc ends = {.from.position = arguments_vector(open->args, "--from", (pcz_vec3){0}),
                          .to.position = arguments_vector(open->args, "--to", (pcz_vec3){0})};
    TRY_EXIT(session_start_zone(open, &ends.from.zone));
    return (arguments_has(open->args, "--sound") ? listen_along : walk_along)(open, &ends);
}

static int run(const arguments *args) {
    return session_run(args, find_path);
}

static const option options[] = {
    {"--from", OPTION_VECTOR, OPTION_REQUIRED, "X,Y,Z",
     "where it starts: with --sound, the listener"},
    {"--to", OPTION_VECTOR, OPTION_REQUIRED, "X,Y,Z", "where it ends: with --sound, the source"},
    {"--zone", OPTION_TEXT, 0, "NAME", "the zone that it starts in; else found from --from"},
    {"--sound", OPTION_SWITCH, 0, NULL, "find the loudest way, through shut doors too"},
    {0},
};

const command command_path = {
    .name = "path",
    .operands = "LEVEL",
    .summary = "Find the shortest way through open portals",
    .details =
        "Within a zone it runs straight, whatever stands there. Finding none is not an error.",
    .options = {options, level_options, plugin_options},
    .run = run,
};
