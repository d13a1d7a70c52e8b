#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/report.h"
#include "cli/terminal.h"

#include <pcz/registry.h>

static void print_json(const pcz_plugin_info *plugin) {
    report out = report_begin(stdout);
    report_text(&out, "id", plugin->id);
    report_count(&out, "version", plugin->version);
    report_text(&out, "path", plugin->path);
    report_begin_list(&out, "types");
    for (uint32_t i = 0; i < plugin->type_count; i++) {
        report_text(&out, NULL, plugin->types[i]->name);
    }
    report_end_list(&out);
    report_end(&out);
}

static void print_text(const pcz_plugin_info *plugin) {
    pcz_error types = {""};
    for (uint32_t i = 0; i < plugin->type_count; i++) {
        message_append(&types, "%s%s", i ? ", " : "", plugin->types[i]->name);
    }
    print_line("%-16s version %-3u types: %-12s %s", plugin->id, plugin->version,
               plugin->type_count ? types.message : "none", plugin->path);
}

static int run(const arguments *args) {
    pcz_registry *registry = NULL;
    TRY_EXIT(plugins_load(args, &registry));
    const pcz_plugin_info *plugin = NULL;
    for (uint32_t i = 0; (plugin = pcz_registry_plugin(registry, i)); i++) {
        (args->json ? print_json : print_text)(plugin);
    }
    pcz_registry_destroy(registry);
    return EXIT_DONE;
}

const command command_plugins = {
    .name = "plugins",
    .summary = "List the plugins, in load order",
    .details = "They come from the folders in PCZ_PLUGIN_PATH, then from the installed folder.",
    .options = {plugin_options},
    .run = run,
};
