#include "cli/command.h"
#include "cli/plugins.h"
#include "cli/report.h"
#include "cli/session.h"
#include "cli/terminal.h"

#include <pcz/level_check.h>

static void print_fault(const pcz_finding *fault, bool as_json) {
    const char *severity = fault->severity == PCZ_LOG_ERROR ? "error" : "warning";
    if (as_json) {
        report out = report_begin(stdout);
        report_text(&out, "severity", severity);
        report_text(&out, "kind", fault->kind);
        report_text(&out, "subject", fault->subject);
        report_text(&out, "message", fault->message);
        report_end(&out);
    } else {
        print_line("%s: %s: %s [%s]", severity, fault->subject, fault->message, fault->kind);
    }
}

static int check(const session *open) {
    pcz_faults *faults = NULL;
    pcz_error error;
    const pcz_status checked = pcz_level_check(open->level, &faults, &error);
    progress_end(open->meter);
    if (checked != PCZ_OK) {
        return fail("%s", error.message);
    }
    int status = EXIT_DONE;
    const pcz_finding *fault = NULL;
    for (uint32_t i = 0; (fault = pcz_faults_get(faults, i)); i++) {
        print_fault(fault, open->args->json);
        if (fault->severity == PCZ_LOG_ERROR || arguments_has(open->args, "--strict")) {
            status = EXIT_BAD_INPUT;
        }
    }
    pcz_faults_destroy(faults);
    return status;
}

static int run(const arguments *args) {
    return session_run_quietly(args, check);
}

static const option options[] = {
    {"--strict", OPTION_SWITCH, 0, NULL, "fail on warnings too"},
    {0},
};

const command command_check = {
    .name = "check",
    .operands = "LEVEL",
    .summary = "List a level's faults, and how to fix each",
    .details = "It prints nothing for a clean level, and exits with 1 if there is an error.",
    .options = {options, level_options, plugin_options},
    .run = run,
};
