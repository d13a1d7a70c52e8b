#include "cli/session.h"

#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/progress.h"
#include "cli/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FINDINGS_SHOWN = 10 };

const option level_options[] = {
    {"--zone-type", OPTION_TEXT, 0, "NAME", "use this type for every zone that owns no geometry"},
    {"--option", OPTION_TEXT, OPTION_REPEATS, "[ZONE:]NAME=VALUE",
     "for a zone's type, or every type that has it"},
    {"--terrain-size", OPTION_VECTOR, 0, "X,Y,Z", "a heightmap's width, full height and depth"},
    {"--terrain-columns", OPTION_COUNT, 0, "N", "samples along X in a raw one that is not square"},
    {"--terrain-rows", OPTION_COUNT, 0, "N", "and along Z"},
    {"--terrain-format", OPTION_TEXT, 0, "NAME", "its samples: u8, u16, u16be, f32 or f32be"},
    {"--close", OPTION_TEXT, OPTION_REPEATS, "PORTAL", "shut a door after loading"},
    {"--open", OPTION_TEXT, OPTION_REPEATS, "PORTAL[=0..1]", "open one, wholly or in part"},
    {"--open-doors", OPTION_SWITCH, 0, NULL, "leave open the portals that a .map's doors shut"},
    {"--no-entities", OPTION_SWITCH, 0, NULL, "ignore the .map beside a .proc"},
    {0},
};

const option time_options[] = {
    {"--time", OPTION_NUMBER, 0, "SECONDS", "set the level's animations to this time"},
    {0},
};

/* The one asked for, else "default", else the first that is loaded. Null if none is. */
static const char *choose_zone_type(const session *open) {
    const char *asked = arguments_text(open->args, "--zone-type");
    if (asked || pcz_registry_type(open->registry, "default")) {
        return asked ? asked : "default";
    }
    const pcz_plugin_info *plugin = NULL;
    for (uint32_t i = 0; (plugin = pcz_registry_plugin(open->registry, i)); i++) {
        if (plugin->type_count > 0) {
            return plugin->types[0]->name;
        }
    }
    return NULL;
}

static int create_world(session *open) {
    const pcz_world_desc desc = {.zone_type = choose_zone_type(open)};
    if (!desc.zone_type) {
        return fail("no zone type is loaded: name a plugin with --plugin FILE, or its folder in "
                    "PCZ_PLUGIN_PATH");
    }
    if (pcz_world_create(open->registry, &desc, &open->world) != PCZ_OK) {
        return fail("%s", pcz_registry_error(open->registry));
    }
    return EXIT_DONE;
}

static int choose_terrain_format(const session *open, uint64_t *out) {
    static const char *const names[] = {"auto", "u8", "u16", "u16be", "f32", "f32be"};
    const char *asked = arguments_text(open->args, "--terrain-format");
    for (*out = PCZ_HEIGHTS_AUTO; *out <= PCZ_HEIGHTS_F32_BIG; ++*out) {
        if (!asked || strcmp(asked, names[*out]) == 0) {
            return EXIT_DONE;
        }
    }
    return fail_usage(open->args->command,
                      "--terrain-format takes u8, u16, u16be, f32 or f32be, not '%s'", asked);
}

bool session_occludes(const session *open) {
    return arguments_has(open->args, "--occlusion") ||
           arguments_has(open->args, "--occlusion-buffer");
}

/* `out` has room for every argument and a null. */
static int list_zone_options(const arguments *args, const char **out) {
    for (uint32_t i = 0; (out[i] = arguments_nth_text(args, "--option", i)); i++) {
        const char *equals = strchr(out[i], '=');
        if (!equals || equals == out[i] || equals[-1] == ':') {
            return fail_usage(args->command, "--option takes [ZONE:]NAME=VALUE, not '%s'", out[i]);
        }
    }
    return EXIT_DONE;
}

static int load_with(session *open, progress *meter, const char **zone_options) {
    TRY_EXIT(list_zone_options(open->args, zone_options));
    uint64_t terrain_format = PCZ_HEIGHTS_AUTO;
    TRY_EXIT(choose_terrain_format(open, &terrain_format));
    const bool occludes = open->args->command->needs_blockers || session_occludes(open);
    /* Points on the command line are the file's own, even in a level that once had Z up. */
    const bool is_proc = path_has_extension(arguments_operand(open->args, 0), ".proc");
    const pcz_level_desc desc = {.progress = progress_begin(meter),
                                 .up = {0, !is_proc, is_proc},
                                 .flags = occludes ? 0 : PCZ_LEVEL_NO_BLOCKERS};
    const pcz_status created = pcz_level_create(open->world, &desc, &open->level);
    if (created != PCZ_OK) {
        return fail("%s", pcz_status_text(created));
    }
    const pcz_load_desc load = {
        .zone_type = arguments_text(open->args, "--zone-type"),
        .flags = (arguments_has(open->args, "--open-doors") ? PCZ_LOAD_OPEN_DOORS : 0u) |
                 (arguments_has(open->args, "--no-entities") ? PCZ_LOAD_NO_ENTITIES : 0u),
        .terrain_size = arguments_vector(open->args, "--terrain-size", (pcz_vec3){0}),
        .terrain_columns = arguments_count(open->args, "--terrain-columns", 0),
        .terrain_rows = arguments_count(open->args, "--terrain-rows", 0),
        .terrain_format = terrain_format,
        .options = zone_options[0] ? zone_options : NULL,
    };
    const pcz_status loaded =
        pcz_level_load(open->level, arguments_operand(open->args, 0), &load, NULL);
    progress_end(meter);
    return loaded == PCZ_OK ? EXIT_DONE : fail("%s", pcz_level_error(open->level));
}

static int load_level(session *open, progress *meter) {
    const char **zone_options = calloc(open->args->count + 1, sizeof *zone_options);
    const int status = zone_options ? load_with(open, meter, zone_options) : fail("out of memory");
    free(zone_options);
    return status;
}

static void show_findings(const session *open) {
    uint32_t count = 0;
    const pcz_finding *finding = NULL;
    for (uint32_t i = 0; (finding = pcz_level_finding(open->level, i)); i++) {
        if (finding->severity != PCZ_LOG_INFO && count++ < MAX_FINDINGS_SHOWN) {
            warn("%s: %s", finding->subject, finding->message);
        }
    }
    if (count > MAX_FINDINGS_SHOWN) {
        warn("and %u more, which 'pcz check' lists", count - MAX_FINDINGS_SHOWN);
    }
}

static int set_openness(const session *open, const char *name, double openness) {
    pcz_portal portal;
    if (pcz_portal_find(open->world, name, &portal) != PCZ_OK) {
        return fail("%s has no portal '%s'; 'pcz info --list' names them",
                    arguments_operand(open->args, 0), name);
    }
    return session_check(open, pcz_portal_set_openness(open->world, portal, openness));
}

/* A name may hold an equals sign itself, so the whole is tried as a name first. */
static int open_portal(const session *open, const char *text) {
    const char *equals = strrchr(text, '=');
    pcz_portal portal;
    if (!equals || pcz_portal_find(open->world, text, &portal) == PCZ_OK) {
        return set_openness(open, text, 1);
    }
    double openness = 0;
    if (!parse_numbers(equals + 1, ',', &openness, 1) || !(openness >= 0 && openness <= 1)) {
        return fail_usage(open->args->command, "--open takes an openness from 0 to 1, not '%s'",
                          equals + 1);
    }
    char name[PCZ_MAX_NAME + 2]; /* so that one too long is not cut down to a real name */
    snprintf(name, sizeof name, "%.*s", (int)(equals - text), text);
    return set_openness(open, name, openness);
}

static int set_doors(const session *open) {
    for (uint32_t i = 0; i < open->args->count; i++) {
        const argument *item = &open->args->items[i];
        if (item->option && strcmp(item->option->name, "--close") == 0) {
            TRY_EXIT(set_openness(open, item->text, 0));
        } else if (item->option && strcmp(item->option->name, "--open") == 0) {
            TRY_EXIT(open_portal(open, item->text));
        }
    }
    return EXIT_DONE;
}

int session_animate(const session *open, double seconds, bool looping) {
    const pcz_animation *played = NULL;
    for (uint32_t i = 0; (played = pcz_level_animation(open->level, i)); i++) {
        const double time =
            looping && played->duration > 0 ? fmod(seconds, played->duration) : seconds;
        if (pcz_level_animate(open->level, i, time) != PCZ_OK) {
            return fail("%s", pcz_level_error(open->level));
        }
    }
    return EXIT_DONE;
}

static int open_level(session *open, bool quiet) {
    TRY_EXIT(plugins_load(open->args, &open->registry));
    TRY_EXIT(create_world(open));
    TRY_EXIT(load_level(open, open->meter));
    if (!quiet) {
        show_findings(open);
    }
    TRY_EXIT(set_doors(open));
    if (arguments_has(open->args, "--time")) {
        TRY_EXIT(session_animate(open, arguments_number(open->args, "--time", 0), false));
    }
    return session_update(open);
}

int session_open(const arguments *args, progress *meter, session *out) {
    *out = (session){.args = args, .meter = meter};
    return open_level(out, false);
}

void session_close(session *open) {
    pcz_level_destroy(open->level);
    pcz_world_destroy(open->world);
    pcz_registry_destroy(open->registry);
    *open = (session){0};
}

int session_check(const session *open, pcz_status status) {
    return status == PCZ_OK ? EXIT_DONE : fail("%s", pcz_world_error(open->world));
}

int session_update(const session *open) {
    return session_check(open, pcz_world_update(open->world, NULL));
}

static int run(const arguments *args, bool quiet, int (*work)(const session *)) {
    progress meter = {0};
    session open = {.args = args, .meter = &meter};
    int status = open_level(&open, quiet);
    if (status == EXIT_DONE) {
        status = work(&open);
    }
    progress_end(&meter);
    session_close(&open);
    return status;
}

int session_run(const arguments *args, int (*work)(const session *)) {
    return run(args, false, work);
}

int session_run_quietly(const arguments *args, int (*work)(const session *)) {
    return run(args, true, work);
}

int session_save(const session *open, const char *path) {
    const pcz_status saved = pcz_level_save(open->level, path);
    progress_end(open->meter);
    if (saved != PCZ_OK) {
        return fail("%s", pcz_level_error(open->level));
    }
    const pcz_finding *finding = NULL;
    for (uint32_t i = 0; (finding = pcz_level_finding(open->level, i)); i++) {
        if (finding->severity != PCZ_LOG_INFO || strcmp(finding->kind, "not-kept") == 0 ||
            strcmp(finding->kind, "no-map") == 0) {
            warn("%s: %s", finding->subject, finding->message);
        }
    }
    return EXIT_DONE;
}

int session_check_output(const session *open, const char *path) {
    return pcz_level_uses_file(open->level, path)
               ? fail("%s: that is the level itself, or a file that it names; choose another name",
                      path)
               : EXIT_DONE;
}

int session_start_zone(const session *open, pcz_zone *out) {
    const char *name = arguments_text(open->args, "--zone");
    *out = (pcz_zone){0};
    if (name && pcz_zone_find(open->world, name, out) != PCZ_OK) {
        return fail("%s has no zone '%s'; 'pcz info --list' names them",
                    arguments_operand(open->args, 0), name);
    }
    return EXIT_DONE;
}

static const char *or_unnamed(const char *name) {
    return name ? name : "(unnamed)";
}

const char *session_zone_name(const session *open, pcz_zone zone) {
    pcz_zone_desc desc;
    return or_unnamed(pcz_zone_get(open->world, zone, &desc) == PCZ_OK ? desc.name : NULL);
}

const char *session_portal_name(const session *open, pcz_portal portal) {
    pcz_portal_info info;
    return or_unnamed(pcz_portal_get(open->world, portal, &info) == PCZ_OK ? info.desc.name : NULL);
}

const char *session_node_name(const session *open, pcz_node node) {
    return or_unnamed(pcz_level_name(open->level, node));
}

const char *session_light_name(const session *open, pcz_light light) {
    pcz_light_desc desc = {0};
    pcz_light_get(open->world, light, &desc);
    return session_node_name(open, desc.node);
}
