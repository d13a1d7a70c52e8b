#include "cli/camera.h"
#include "cli/camera_file.h"
#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/sight.h"
#include "cli/terminal.h"

static int cull_and_print(sight *seen, const pcz_camera *camera) {
    const arguments *args = seen->open->args;
    const pcz_view_desc desc = {
        .camera = *camera,
        .budget = arguments_has(args, "--exact") ? PCZ_BUDGET_UNLIMITED : 0,
    };
    TRY_EXIT(sight_cull(seen, &desc));
    sight_print(seen, arguments_has(args, "--list"));
    return EXIT_DONE;
}

static int cull_one(sight *seen) {
    pcz_camera camera;
    TRY_EXIT(camera_read(seen->open, &camera));
    return cull_and_print(seen, &camera);
}

static int cull_poses(sight *seen, const pose_array *poses) {
    pcz_camera camera;
    TRY_EXIT(camera_read_lens(seen->open, &camera));
    for (uint32_t i = 0; i < poses->count; i++) {
        camera.eye = poses->items[i].eye;
        camera.forward = poses->items[i].forward;
        camera.up = poses->items[i].up;
        if (!seen->open->args->json) {
            printf("%scamera     %u\n", i ? "\n" : "", i + 1);
        }
        TRY_EXIT(cull_and_print(seen, &camera));
    }
    return EXIT_DONE;
}

/* The whole file is read first, so that a bad line gives an error and no half answer. */
static int cull_file(sight *seen, const char *path) {
    const pcz_allocator allocator = memory_allocator_or_default(NULL);
    pose_array poses = {0};
    int status = camera_file_read(path, &allocator, &poses);
    if (status == EXIT_DONE) {
        status = cull_poses(seen, &poses);
    }
    array_release(&allocator, &poses);
    return status;
}

static int cull_all(sight *seen) {
    const char *path = arguments_text(seen->open->args, "--cameras");
    return path ? cull_file(seen, path) : cull_one(seen);
}

static int cull(const session *open) {
    return sight_run(open, cull_all);
}

static int run(const arguments *args) {
    const bool has_pose =
        arguments_has(args, "--eye") || arguments_has(args, "--dir") || arguments_has(args, "--up");
    if (has_pose && arguments_has(args, "--cameras")) {
        return fail_usage(args->command, "--cameras takes the place of --eye, --dir and --up");
    }
    return session_run(args, cull);
}

static const option options[] = {
    {"--cameras", OPTION_TEXT, 0, "FILE", "one camera a line, as nine numbers: eye, direction, up"},
    {"--list", OPTION_SWITCH, 0, NULL, "name the objects and lights, as --json does"},
    {"--exact", OPTION_SWITCH, 0, NULL, "lift the limit on work, which may take very long"},
    {0},
};

const command command_cull = {
    .name = "cull",
    .operands = "LEVEL",
    .summary = "List what a camera sees",
    .options = {camera_options, occlusion_options, options, time_options, level_options,
                plugin_options},
    .run = run,
};
