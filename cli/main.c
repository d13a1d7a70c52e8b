/* The `pcz` command: a thin client of the public libraries. */
#include "cli/command.h"
#include "cli/help.h"
#include "cli/terminal.h"

#include <errno.h>
#include <string.h>

// clang-format off
static const command *const commands[] = {
    &command_info,
    &command_check,
    &command_measure,
    &command_cull,
    &command_why,
    &command_locate,
    &command_move,
    &command_ray,
    &command_path,
#ifdef PCZ_HAS_RENDERER
    &command_render,
#endif
#ifdef PCZ_HAS_VIEWER
    &command_view,
#endif
    &command_map,
    &command_convert,
    &command_find_zones,
    &command_bench,
    &command_plugins,
    &command_plugin_check,
    NULL,
};
// clang-format on

static const command *find_command(const char *name) {
    const command *const *each = commands;
    while (*each && strcmp((*each)->name, name) != 0) {
        each++;
    }
    return *each;
}

static int run_command(const char *name, int count, char **words) {
    const command *chosen = find_command(name);
    if (!chosen) {
        return fail_usage(NULL, "there is no command '%s'", name);
    }
    arguments args;
    int status = arguments_parse(chosen, count, words, &args);
    if (status == EXIT_DONE && args.help) {
        help_describe_command(chosen);
    } else if (status == EXIT_DONE) {
        status = chosen->run(&args);
    }
    arguments_release(&args);
    return status;
}

static int dispatch(int count, char **words) {
    if (count < 1) {
        help_list_commands(stderr, commands);
        return EXIT_USAGE;
    }
    const char *first = words[0];
    if (strcmp(first, "--version") == 0) {
        print_line("pcz %s", pcz_version());
        return EXIT_DONE;
    }
    if (strcmp(first, "--help") != 0 && strcmp(first, "-h") != 0 && strcmp(first, "help") != 0) {
        return run_command(first, count - 1, words + 1);
    }
    if (count > 1) {
        return run_command(words[1], 1, (char *[]){"--help"});
    }
    help_list_commands(stdout, commands);
    return EXIT_DONE;
}

int main(int argc, char **argv) {
    const int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        return fail("cannot write to standard output: %s", strerror(errno));
    }
    return status;
}
