#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/report.h"
#include "cli/terminal.h"

#include <pcz/registry.h>

static const char *kind_word(pcz_option_kind kind) {
    static const char *const words[] = {"unknown", "integer", "real", "string", "bytes"};
    return words[kind <= PCZ_OPTION_BYTES ? kind : 0];
}

static void put_options(report *out, const pcz_type_info *type) {
    report_begin_list(out, type->name);
    for (uint32_t i = 0; i < type->option_count; i++) {
        report_begin_object(out, NULL);
        report_text(out, "name", type->options[i].name);
        report_text(out, "kind", kind_word(type->options[i].kind));
        report_text(out, "help", type->options[i].help ? type->options[i].help : "");
        report_end_object(out);
    }
    report_end_list(out);
}

static void print_options(const pcz_type_info *type) {
    print_line("  %s%s%s", type->name, *type->summary ? ": " : "", type->summary);
    for (uint32_t i = 0; i < type->option_count; i++) {
        const pcz_option_info *each = &type->options[i];
        print_line("    %-16s %-8s %s", each->name, kind_word(each->kind),
                   each->help ? each->help : "");
    }
}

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
    report_begin_object(&out, "options");
    for (uint32_t i = 0; i < plugin->type_count; i++) {
        put_options(&out, plugin->types[i]);
    }
    report_end_object(&out);
    report_end(&out);
}

static void print_text(const pcz_plugin_info *plugin) {
    pcz_error types = {""}, names = {""};
    for (uint32_t i = 0; i < plugin->type_count; i++) {
        const pcz_type_info *type = plugin->types[i];
        message_append(&types, "%s%s", i ? ", " : "", type->name);
        for (uint32_t k = 0; k < type->option_count; k++) {
            if (k == 0) {
                message_append(&names, "  options of %s:", type->name);
            }
            message_append(&names, "%s %s", k ? "," : "", type->options[k].name);
        }
    }
    print_line("%-16s version %-3u types: %-12s %s%s", plugin->id, plugin->version,
               plugin->type_count ? types.message : "none", plugin->path, names.message);
}

static int run(const arguments *args) {
    pcz_registry *registry = NULL;
    TRY_EXIT(plugins_load(args, &registry));
    const bool in_full = arguments_has(args, "--list") && !args->json;
    const pcz_plugin_info *plugin = NULL;
    for (uint32_t i = 0; (plugin = pcz_registry_plugin(registry, i)); i++) {
        (args->json ? print_json : print_text)(plugin);
        for (uint32_t k = 0; in_full && k < plugin->type_count; k++) {
            print_options(plugin->types[k]);
        }
    }
    pcz_registry_destroy(registry);
    return EXIT_DONE;
}

static const option options[] = {
    {"--list", OPTION_SWITCH, 0, NULL, "describe each type and option, as --json does"},
    {0},
};

const command command_plugins = {
    .name = "plugins",
    .summary = "List the plugins in load order, with their types and options",
    .details = "They come from the folders in PCZ_PLUGIN_PATH, then from the installed folder.",
    .options = {options, plugin_options},
    .run = run,
};
