#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/report.h"
#include "cli/terminal.h"

#include <pcz/plugin_check.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const option check_options[] = {
    {"--option", OPTION_TEXT, OPTION_REPEATS, "NAME=VALUE", "make the zone types with this option"},
    {"--rule", OPTION_TEXT, 0, "NAME", "try only this rule"},
    {"--seed", OPTION_COUNT, 0, "N", "try other boxes, regions and rays"},
    {"--timeout", OPTION_NUMBER, 0, "SECONDS", "how long one call may take; 10 by default"},
    {0},
};

static void print_json(void *user, const pcz_rule_verdict *verdict) {
    (void)user;
    report out = report_begin(stdout);
    report_text(&out, "rule", verdict->rule);
    report_bool(&out, "passed", verdict->outcome == PCZ_RULE_PASSED);
    report_bool(&out, "tried", verdict->outcome != PCZ_RULE_NOT_TRIED);
    report_text(&out, "message", verdict->message);
    report_end(&out);
}

static void print_text(void *user, const pcz_rule_verdict *verdict) {
    (void)user;
    const char *outcome = verdict->outcome == PCZ_RULE_PASSED   ? "pass"
                          : verdict->outcome == PCZ_RULE_FAILED ? "FAIL"
                                                                : "-";
    print_line("%-4s  %-24s  %s", outcome, verdict->rule, verdict->message);
}

/* The option's name is a copy, for `free`. */
static int parse_option(const char *text, pcz_option *out) {
    const char *equals = strchr(text, '=');
    if (!equals || equals == text) {
        return fail_usage(&command_plugin_check, "--option takes NAME=VALUE, not '%s'", text);
    }
    char *name = calloc((size_t)(equals - text) + 1, 1);
    if (!name) {
        return fail("out of memory");
    }
    *out = (pcz_option){.name = memcpy(name, text, (size_t)(equals - text)), .string = equals + 1};
    if (!parse_numbers(out->string, ',', &out->real, 1) || !isfinite(out->real)) {
        out->kind = PCZ_OPTION_STRING;
    } else if (out->real == floor(out->real) && fabs(out->real) < 0x1p53) {
        out->kind = PCZ_OPTION_INTEGER;
        out->integer = (int64_t)out->real;
    } else {
        out->kind = PCZ_OPTION_REAL;
    }
    return EXIT_DONE;
}

static int check(const arguments *args, const char **other_paths, pcz_option *options) {
    pcz_plugin_check_desc desc = {
        .path = arguments_operand(args, 0),
        .rule = arguments_text(args, "--rule"),
        .other_paths = other_paths,
        .flags = arguments_has(args, "--no-default-plugins") ? PCZ_PLUGIN_CHECK_NO_DEFAULTS : 0,
        .options = options,
        .seed = arguments_count(args, "--seed", 0),
        .timeout = arguments_number(args, "--timeout", 0),
        .report = args->json ? print_json : print_text,
    };
    if (arguments_has(args, "--timeout") && desc.timeout <= 0) {
        return fail_usage(&command_plugin_check, "--timeout must be above zero");
    }
    for (const char *path; (path = arguments_nth_text(args, "--plugin", desc.other_count));) {
        other_paths[desc.other_count++] = path;
    }
    for (const char *text; (text = arguments_nth_text(args, "--option", desc.option_count));) {
        TRY_EXIT(parse_option(text, &options[desc.option_count++]));
    }
    uint32_t failures = 0;
    pcz_error error;
    if (pcz_plugin_check(&desc, &failures, &error) != PCZ_OK) {
        return fail("%s", error.message);
    }
    fflush(stdout);
    return failures ? fail("%s breaks %u rule%s", desc.path, failures, failures == 1 ? "" : "s")
                    : EXIT_DONE;
}

static int run(const arguments *args) {
    const char **other_paths = calloc(args->count, sizeof *other_paths);
    pcz_option *options = calloc(args->count, sizeof *options);
    const int status =
        other_paths && options ? check(args, other_paths, options) : fail("out of memory");
    for (uint32_t i = 0; options && i < args->count; i++) {
        free((void *)options[i].name);
    }
    free(options);
    free(other_paths);
    return status;
}

const command command_plugin_check = {
    .name = "plugin-check",
    .operands = "FILE",
    .summary = "Hold a plugin to the rules of the ABI",
    .details = "Each rule is tried in a child process, so a crash or a hang is a verdict.",
    .options = {check_options, plugin_options},
    .run = run,
};
