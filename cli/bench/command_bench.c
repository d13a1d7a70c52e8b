#include "cli/bench/driver.h"
#include "cli/bench/throughput.h"
#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/terminal.h"

static const option bench_options[] = {
    {"--dump", OPTION_TEXT, 0, "FILE", "Write the ids that each camera sees"},
    {"--exact", OPTION_SWITCH, 0, NULL, "Lift the visibility budget"},
    {"--zone-type", OPTION_TEXT, 0, "NAME", "Use this type for every zone"},
    {"--turn", OPTION_COUNT, 0, "0|1",
     "Give every object a rotation, and movers a new one each frame"},
    {"--volumes", OPTION_COUNT, 0, "0|1", "Give every zone its box as a volume"},
    {"--threads", OPTION_COUNT, 0, "N", "Also measure views and updates on N threads against one"},
    {"--lights", OPTION_COUNT, 0, "N", "Add N point lights, spread among the objects"},
    {"--moving-lights", OPTION_COUNT, 0, "N", "Put N of them on movers"},
    {"--searches", OPTION_SWITCH, 0, NULL, "Also measure sound and potentially visible sets"},
    {0},
};

static int run(const arguments *args) {
    const driver_settings settings = {.workload_path = arguments_operand(args, 0),
                                      .dump_path = arguments_text(args, "--dump"),
                                      .zone_type = arguments_text(args, "--zone-type"),
                                      .exact = arguments_has(args, "--exact"),
                                      .turn = arguments_count(args, "--turn", 0) > 0,
                                      .volumes = arguments_count(args, "--volumes", 0) > 0,
                                      .searches = arguments_has(args, "--searches"),
                                      .lights = arguments_count(args, "--lights", 0),
                                      .moving_lights = arguments_count(args, "--moving-lights", 0),
                                      .threads = arguments_count(args, "--threads", 0)};
    if (arguments_has(args, "--threads") &&
        (settings.threads < 1 || settings.threads > THROUGHPUT_MAX_THREADS)) {
        return fail_usage(args->command, "--threads must be from 1 to %u", THROUGHPUT_MAX_THREADS);
    }
    const char *path = settings.workload_path;
    if (path_has_extension(path, ".glb") || path_has_extension(path, ".gltf") ||
        path_has_extension(path, ".proc")) {
        return fail("%s is a level, not a workload; 'pcz measure' times a level", path);
    }
    pcz_registry *registry = NULL;
    TRY_EXIT(plugins_load(args, &registry));
    pcz_error error;
    const pcz_status status = driver_run(registry, &settings, &error);
    pcz_registry_destroy(registry);
    return status == PCZ_OK ? EXIT_DONE : fail("%s", error.message);
}

const command command_bench = {
    .name = "bench",
    .operands = "WORKLOAD",
    .summary = "Replay a workload and time each phase",
    .details = "The output is always JSON. In the source, bench/generate writes workloads.",
    .options = {bench_options, plugin_options},
    .run = run,
};
