/* What a command of `pcz` is. To add one, define it in command_NAME.c, declare it here, and list it
 * in main.c and meson.build. */
#ifndef PCZ_CLI_COMMAND_H
#define PCZ_CLI_COMMAND_H

#include "cli/arguments.h"

enum { EXIT_DONE = 0, EXIT_BAD_INPUT = 1, EXIT_USAGE = 2 };

enum { MAX_OPTION_GROUPS = 6 };

typedef struct command {
    const char *name;
    const char *operands; /* such as "LEVEL OBJECT": one word for each, and all are needed */
    const char *summary;  /* one line */
    const char *details;  /* for --help; may be null */
    /* Each group ends with a null name. Every command also takes --json and --help. */
    const option *options[MAX_OPTION_GROUPS];
    bool needs_blockers;               /* even without --occlusion */
    int (*run)(const arguments *args); /* returns the exit status */
} command;

/* Returns a failed exit status to the caller. */
#define TRY_EXIT(call)                                                                             \
    do {                                                                                           \
        const int exit_status = (call);                                                            \
        if (exit_status != EXIT_DONE) {                                                            \
            return exit_status;                                                                    \
        }                                                                                          \
    } while (0)

extern const command command_bench;
extern const command command_check;
extern const command command_convert;
extern const command command_cull;
extern const command command_find_zones;
extern const command command_info;
extern const command command_locate;
extern const command command_map;
extern const command command_measure;
extern const command command_move;
extern const command command_path;
extern const command command_plugin_check;
extern const command command_plugins;
extern const command command_ray;
extern const command command_render;
extern const command command_view;
extern const command command_why;

#endif
