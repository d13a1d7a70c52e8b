#include "base/vec3.h"
#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/report.h"
#include "cli/session.h"
#include "cli/terminal.h"

/* A zone's own surface goes by the zone's name. */
static const char *name_of(const session *open, const pcz_hit *hit) {
    return hit->node.bits ? session_node_name(open, hit->node) : session_zone_name(open, hit->zone);
}

/* Null for an object. */
static const pcz_surface_hit *surface_of(const pcz_hits *found, uint32_t index) {
    return found->surfaces && !vec_is_zero(found->surfaces[index].normal) ? &found->surfaces[index]
                                                                          : NULL;
}

static void print_json(const session *open, const pcz_hits *found) {
    report out = report_begin(stdout);
    report_begin_list(&out, "hits");
    for (uint32_t i = 0; i < found->count; i++) {
        report_begin_object(&out, NULL);
        report_text(&out, "object", name_of(open, &found->hits[i]));
        report_text(&out, "zone", session_zone_name(open, found->hits[i].zone));
        report_number(&out, "distance", found->hits[i].distance);
        if (surface_of(found, i)) {
            report_vector(&out, "normal", found->surfaces[i].normal);
            report_count(&out, "feature", found->surfaces[i].feature);
        }
        report_end_object(&out);
    }
    report_end_list(&out);
    report_end(&out);
}

static void print_text(const session *open, const pcz_hits *found) {
    for (uint32_t i = 0; i < found->count; i++) {
        const pcz_hit *hit = &found->hits[i];
        const pcz_surface_hit *surface = surface_of(found, i);
        pcz_error more = {""};
        if (surface) {
            message_set(&more, " (feature %llu, normal %.3g,%.3g,%.3g)",
                        (unsigned long long)surface->feature, surface->normal.x + 0,
                        surface->normal.y + 0, surface->normal.z + 0);
        }
        print_line("%-10.6g %s in %s%s", hit->distance, name_of(open, hit),
                   session_zone_name(open, hit->zone), more.message);
    }
    if (found->count == 0) {
        print_line("no hits");
    }
}

static int cast(const session *open) {
    pcz_ray_desc ray = {
        .origin = arguments_vector(open->args, "--from", (pcz_vec3){0}),
        .direction = arguments_vector(open->args, "--dir", (pcz_vec3){0}),
        .max_distance = arguments_number(open->args, "--far", 0),
        .mode = PCZ_RAY_ALL,
        .refine = pcz_level_refine,
        .user = open->level,
        .flags = PCZ_RAY_NORMALS,
    };
    TRY_EXIT(session_start_zone(open, &ray.zone));
    pcz_query *query = NULL;
    if (pcz_query_create(NULL, &query) != PCZ_OK) {
        return fail("out of memory");
    }
    const pcz_hits *found = NULL;
    int status = EXIT_DONE;
    if (pcz_query_ray(query, open->world, &ray, &found) == PCZ_OK) {
        (open->args->json ? print_json : print_text)(open, found);
    } else {
        status = fail("%s", pcz_query_error(query));
    }
    pcz_query_destroy(query);
    return status;
}

static int run(const arguments *args) {
    return session_run(args, cast);
}

static const option options[] = {
    {"--from", OPTION_VECTOR, OPTION_REQUIRED, "X,Y,Z", "where the ray starts"},
    {"--dir", OPTION_VECTOR, OPTION_REQUIRED, "X,Y,Z", "its direction, of any length"},
    {"--far", OPTION_NUMBER, 0, "DISTANCE", "how far it goes; else unlimited"},
    {"--zone", OPTION_TEXT, 0, "NAME", "the zone that it starts in; else found from --from"},
    {0},
};

const command command_ray = {
    .name = "ray",
    .operands = "LEVEL",
    .summary = "List the objects that a ray hits, nearest first",
    .details = "It tests triangles, goes through open portals, and gives each object's first hit.",
    .options = {options, time_options, level_options, plugin_options},
    .run = run,
};
