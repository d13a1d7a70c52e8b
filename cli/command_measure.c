#include "base/vec3.h"
#include "cli/camera_file.h"
#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/report.h"
#include "cli/session.h"
#include "cli/terminal.h"

#include <pcz/measure.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN = 20 };

/* A zone's own surface goes by the zone's name. */
static const char *name_of(const session *open, const pcz_miss *miss) {
    return miss->node.bits ? session_node_name(open, miss->node)
                           : session_zone_name(open, miss->zone);
}

/* With just the digits that read back the same. */
static void append_vector(pcz_error *text, const char *flag, pcz_vec3 vector) {
    message_append(text, "%s ", flag);
    for (int axis = 0; axis < 3; axis++) {
        char digits[32];
        snprintf(digits, sizeof digits, "%.15g", vec_axis(vector, axis));
        message_append(text, "%s%.*g", axis ? "," : "",
                       strtod(digits, NULL) == vec_axis(vector, axis) ? 15 : 17,
                       vec_axis(vector, axis));
    }
}

static pcz_error camera_words(const pcz_miss *miss) {
    pcz_error text = {""};
    append_vector(&text, "--eye", miss->camera.eye);
    append_vector(&text, " --dir", miss->camera.forward);
    append_vector(&text, " --up", miss->camera.up);
    message_append(&text, "%s", miss->only_with_occlusion ? " --occlusion" : "");
    return text;
}

static void put_times(report *out, const pcz_type_time *times, uint32_t count) {
    report_begin_list(out, "types");
    for (uint32_t i = 0; i < count; i++) {
        report_begin_object(out, NULL);
        report_text(out, "type", times[i].type);
        report_number(out, "us", times[i].us);
        report_bool(out, "loses_objects", times[i].loses_objects);
        report_end_object(out);
    }
    report_end_list(out);
}

static void put_misses(report *out, const session *open, const char *key, const pcz_miss *misses,
                       uint32_t count) {
    report_begin_list(out, key);
    for (uint32_t i = 0; i < count; i++) {
        const pcz_miss *miss = &misses[i];
        report_begin_object(out, NULL);
        report_text(out, "object", name_of(open, miss));
        report_text(out, "zone", session_zone_name(open, miss->zone));
        report_count(out, "view", miss->view);
        report_vector(out, "eye", miss->camera.eye);
        report_vector(out, "dir", miss->camera.forward);
        report_vector(out, "up", miss->camera.up);
        report_text(out, "camera", camera_words(miss).message);
        report_end_object(out);
    }
    report_end_list(out);
}

static void print_json(const session *open, const pcz_measurement *facts) {
    report out = report_begin(stdout);
    report_count(&out, "views", facts->view_count);
    report_count(&out, "rays", facts->ray_count);
    report_count(&out, "missed", facts->miss_count);
    put_misses(&out, open, "misses", facts->misses, facts->miss_count);
    report_count(&out, "missed_through_backs", facts->back_miss_count);
    put_misses(&out, open, "back_misses", facts->back_misses, facts->back_miss_count);
    report_number(&out, "drawn", facts->plain.drawn);
    report_number(&out, "drawn_with_occlusion", facts->with_occlusion.drawn);
    report_number(&out, "cull_us", facts->plain.us);
    report_number(&out, "cull_us_with_occlusion", facts->with_occlusion.us);
    report_bool(&out, "occlusion_pays", facts->occlusion_pays);
    put_times(&out, facts->types, facts->type_count);
    report_begin_list(&out, "zones");
    for (uint32_t i = 0; i < facts->zone_count; i++) {
        const pcz_zone_times *zone = &facts->zones[i];
        pcz_zone_desc desc = {0};
        pcz_zone_get(open->world, zone->zone, &desc);
        report_begin_object(&out, NULL);
        report_text(&out, "zone", session_zone_name(open, zone->zone));
        report_text(&out, "type", zone->better_type ? zone->better_type : desc.type);
        put_times(&out, zone->times, facts->type_count);
        report_end_object(&out);
    }
    report_end_list(&out);
    report_end(&out);
}

static void print_cameras(const session *open, const pcz_miss *misses, uint32_t count,
                          uint32_t most) {
    for (uint32_t i = 0; i < count && i < most; i++) {
        print_line("  %s  %s", name_of(open, &misses[i]), camera_words(&misses[i]).message);
    }
    if (count > most) {
        print_line("  and %u more, which --json lists", count - most);
    }
}

static void print_misses(const session *open, const pcz_measurement *facts) {
    print_line("views      %u, held against %" PRIu64 " rays", facts->view_count, facts->ray_count);
    print_line("missed     %u%s", facts->miss_count,
               facts->miss_count        ? "; 'pcz why' and 'pcz render' take these cameras"
               : facts->back_miss_count ? ""
                                        : ": nothing that a ray reached was culled");
    print_cameras(open, facts->misses, facts->miss_count, MOST_SHOWN);
    if (facts->back_miss_count > 0) {
        print_line(
            "backs      %u objects show through the backs of one-sided walls, and are culled",
            facts->back_miss_count);
        print_cameras(open, facts->back_misses, facts->back_miss_count, MOST_SHOWN / 4);
    }
}

static void print_cost(const char *label, const pcz_cull_cost *cost) {
    print_line("%-10s %.1f%% of the triangles drawn (%.0f, in %.0f objects), by a cull of %.1f us",
               label, 100 * cost->drawn, cost->triangles, cost->objects, cost->us);
}

static void print_types(const session *open, const pcz_measurement *facts) {
    print_line("types      time in a cull, with every zone of that type");
    for (uint32_t i = 0; i < facts->type_count; i++) {
        const pcz_type_time *time = &facts->types[i];
        if (isnan(time->us)) {
            print_line("  %-12s not timed: it needs options", time->type);
        } else {
            print_line("  %-12s %.2f us%s", time->type, time->us,
                       time->loses_objects ? ", but it loses objects; try 'pcz plugin-check'" : "");
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < facts->zone_count; i++) {
        const pcz_zone_times *zone = &facts->zones[i];
        if (zone->better_type && count++ < MOST_SHOWN) {
            print_line("faster     %s in %s", zone->better_type,
                       session_zone_name(open, zone->zone));
        }
    }
    print_line("zones      %u of the %u in view %s a tenth faster with another type", count,
               facts->zone_count, arguments_has(open->args, "-o") ? "are saved" : "would be");
}

static void print_text(const session *open, const pcz_measurement *facts) {
    print_misses(open, facts);
    print_cost("portals", &facts->plain);
    print_cost("occlusion", &facts->with_occlusion);
    print_line("           %s",
               facts->occlusion_pays
                   ? "occlusion pays: it saves more drawing than it takes"
                   : "occlusion does not pay: it takes longer than the drawing that it saves");
    print_types(open, facts);
}

static int save_winners(const session *open, const pcz_measurement *facts, const char *path) {
    for (uint32_t i = 0; i < facts->zone_count; i++) {
        const pcz_zone_times *zone = &facts->zones[i];
        if (zone->better_type) {
            TRY_EXIT(session_check(
                open, pcz_zone_set_type(open->world, zone->zone, zone->better_type, NULL, 0)));
        }
    }
    TRY_EXIT(session_update(open));
    return session_save(open, path);
}

static int measure_from(const session *open, const pcz_camera *cameras, uint32_t count) {
    const arguments *args = open->args;
    const pcz_measure_desc desc = {.cameras = cameras,
                                   .camera_count = count,
                                   .view_count = arguments_count(args, "--views", 0),
                                   .ray_count = arguments_count(args, "--rays", 0),
                                   .seed = arguments_count(args, "--seed", 0),
                                   .units_per_meter = arguments_number(args, "--metre", 0),
                                   .progress = progress_begin(open->meter)};
    pcz_measurement *facts = NULL;
    pcz_error error;
    const pcz_status measured = pcz_level_measure(open->level, &desc, &facts, &error);
    progress_end(open->meter);
    if (measured != PCZ_OK) {
        return fail("%s: %s", arguments_operand(args, 0), error.message);
    }
    const char *path = arguments_text(args, "-o");
    const int status = path ? save_winners(open, facts, path) : EXIT_DONE;
    if (status == EXIT_DONE) {
        (args->json ? print_json : print_text)(open, facts);
    }
    pcz_measurement_destroy(facts);
    return status;
}

static int measure_poses(const session *open, const pose_array *poses) {
    pcz_camera *cameras = calloc((size_t)poses->count + 1, sizeof *cameras);
    for (uint32_t i = 0; cameras && i < poses->count; i++) {
        const pose *given = &poses->items[i];
        cameras[i] = (pcz_camera){.eye = given->eye, .forward = given->forward, .up = given->up};
    }
    const int status = cameras ? measure_from(open, cameras, poses->count) : fail("out of memory");
    free(cameras);
    return status;
}

static int measure_level(const session *open) {
    const char *out = arguments_text(open->args, "-o"),
               *path = arguments_text(open->args, "--cameras");
    TRY_EXIT(out ? session_check_output(open, out) : EXIT_DONE);
    const pcz_allocator allocator = memory_allocator_or_default(NULL);
    pose_array poses = {0};
    int status = path ? camera_file_read(path, &allocator, &poses) : EXIT_DONE;
    if (status == EXIT_DONE) {
        status = measure_poses(open, &poses);
    }
    array_release(&allocator, &poses);
    return status;
}

static int run(const arguments *args) {
    const char *out = arguments_text(args, "-o");
    if (out && !path_has_extension(out, ".glb") && !path_has_extension(out, ".gltf")) {
        return fail_usage(args->command, "-o takes a name that ends with .glb or .gltf, not '%s'",
                          out);
    }
    if (arguments_count(args, "--views", 1) == 0 || arguments_count(args, "--rays", 1) == 0 ||
        !(arguments_number(args, "--metre", 1) > 0)) {
        return fail_usage(args->command, "--views, --rays and --metre must be above zero");
    }
    if (arguments_has(args, "--cameras") && arguments_has(args, "--views")) {
        return fail_usage(args->command, "give --cameras or --views, not both");
    }
    return session_run(args, measure_level);
}

static const option options[] = {
    {"--cameras", OPTION_TEXT, 0, "FILE", "one camera a line, as nine numbers: eye, direction, up"},
    {"--views", OPTION_COUNT, 0, "N", "how many to sample instead; 400"},
    {"--rays", OPTION_COUNT, 0, "N", "to cast over each view; 2304"},
    {"--seed", OPTION_COUNT, 0, "N", "try other views and rays"},
    {"--metre", OPTION_NUMBER, 0, "UNITS", "the level's units in a metre; else guessed"},
    {"-o", OPTION_TEXT, 0, "OUT", "save the level with the fastest type in each zone"},
    {0},
};

const command command_measure = {
    .name = "measure",
    .operands = "LEVEL",
    .summary = "Find what is culled wrongly, what culling saves, and the fastest zone types",
    .details = "It stands where a player could, and holds each cull against rays through the\n"
               "level's triangles. Misses are not an error.",
    .options = {options, time_options, level_options, plugin_options},
    .needs_blockers = true,
    .run = run,
};
