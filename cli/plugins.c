#include "cli/plugins.h"

#include "cli/command.h"
#include "cli/terminal.h"

#include <pcz/registry.h>

#include <stdlib.h>

const option plugin_options[] = {
    {"--plugin", OPTION_TEXT, OPTION_REPEATS, "FILE", "add a plugin, or replace the one of its id"},
    {"--no-default-plugins", OPTION_SWITCH, 0, NULL, "load only those named, in the order given"},
    {0},
};

static pcz_status load(const arguments *args, pcz_registry *registry, const char **paths) {
    uint32_t count = 0;
    while ((paths[count] = arguments_nth_text(args, "--plugin", count))) {
        count++;
    }
    if (!arguments_has(args, "--no-default-plugins")) {
        return pcz_registry_load_defaults(registry, paths, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        TRY(pcz_registry_load(registry, paths[i]));
    }
    return PCZ_OK;
}

int plugins_load(const arguments *args, pcz_registry **out) {
    *out = NULL;
    const char **paths = calloc(args->count + 1, sizeof *paths);
    pcz_registry *registry = NULL;
    int status = EXIT_DONE;
    if (!paths ||
        pcz_registry_create(&(pcz_registry_desc){.log = terminal_log()}, &registry) != PCZ_OK) {
        status = fail("out of memory");
    } else if (load(args, registry, paths) != PCZ_OK) {
        status = fail("%s", pcz_registry_error(registry));
        pcz_registry_destroy(registry);
    } else {
        *out = registry;
    }
    free(paths);
    return status;
}
