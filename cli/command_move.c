#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/report.h"
#include "cli/session.h"
#include "cli/terminal.h"

typedef struct journey {
    pcz_node node;
    pcz_zone start, end;
    pcz_vec3 position;
    const pcz_update *update;
} journey;

static pcz_status travel(const session *open, pcz_zone start, journey *out) {
    pcz_world *world = open->world;
    const pcz_node_desc desc = {
        .zone = start,
        .position = arguments_vector(open->args, "--from", (pcz_vec3){0}),
    };
    TRY(pcz_node_create(world, &desc, &out->node));
    TRY(pcz_world_update(world, NULL));
    TRY(pcz_node_home(world, out->node, &out->start));
    TRY(pcz_node_set_position(world, out->node,
                              arguments_vector(open->args, "--to", (pcz_vec3){0})));
    TRY(pcz_world_update(world, &out->update));
    pcz_transform place;
    TRY(pcz_node_world_transform(world, out->node, &place));
    out->position = place.origin;
    return pcz_node_home(world, out->node, &out->end);
}

static bool changes_home(const journey *trip, const pcz_event *event) {
    return event->node.bits == trip->node.bits &&
           (event->kind == PCZ_EVENT_CROSSED || event->kind == PCZ_EVENT_RELOCATED);
}

static void print_json(const session *open, const journey *trip) {
    report out = report_begin(stdout);
    report_text(&out, "start", session_zone_name(open, trip->start));
    report_text(&out, "zone", session_zone_name(open, trip->end));
    report_begin_list(&out, "portals");
    bool relocated = false;
    for (uint32_t i = 0; i < trip->update->event_count; i++) {
        const pcz_event *event = &trip->update->events[i];
        if (changes_home(trip, event) && event->portal.bits) {
            report_text(&out, NULL, session_portal_name(open, event->portal));
        }
        relocated |= changes_home(trip, event) && event->kind == PCZ_EVENT_RELOCATED;
    }
    report_end_list(&out);
    report_vector(&out, "position", trip->position);
    report_bool(&out, "relocated", relocated);
    report_end(&out);
}

static void print_text(const session *open, const journey *trip) {
    print_line("starts in %s", session_zone_name(open, trip->start));
    for (uint32_t i = 0; i < trip->update->event_count; i++) {
        const pcz_event *event = &trip->update->events[i];
        if (changes_home(trip, event)) {
            print_line("goes through %s into %s",
                       event->portal.bits ? session_portal_name(open, event->portal) : "a wall",
                       session_zone_name(open, event->to));
        }
    }
    print_line("ends in %s at %.9g,%.9g,%.9g", session_zone_name(open, trip->end), trip->position.x,
               trip->position.y, trip->position.z);
}

static int move(const session *open) {
    pcz_zone start;
    TRY_EXIT(session_start_zone(open, &start));
    journey trip;
    if (travel(open, start, &trip) != PCZ_OK) {
        return fail("%s", pcz_world_error(open->world));
    }
    (open->args->json ? print_json : print_text)(open, &trip);
    return EXIT_DONE;
}

static int run(const arguments *args) {
    return session_run(args, move);
}

static const option options[] = {
    {"--from", OPTION_VECTOR, OPTION_REQUIRED, "X,Y,Z", "where the node starts"},
    {"--to", OPTION_VECTOR, OPTION_REQUIRED, "X,Y,Z", "where it ends"},
    {"--zone", OPTION_TEXT, 0, "NAME", "the zone that it starts in; else found from --from"},
    {0},
};

const command command_move = {
    .name = "move",
    .operands = "LEVEL",
    .summary = "Move a node in one step, and list the portals that it crosses",
    .details = "Nothing stops the node. If it goes through a wall, it is located again.",
    .options = {options, level_options, plugin_options},
    .run = run,
};
