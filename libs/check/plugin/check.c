#include "check/plugin/child.h"

#include <math.h>
#include <string.h>

static const rule *const rule_lists[] = {
    file_rules,  answer_rules,   memory_rules, conduct_rules, order_rules, cell_rules,
    sieve_rules, geometry_rules, edit_rules,   upgrade_rules, NULL,
};

/* Or the plugin would get the blame. */
static pcz_status check_option(const pcz_option *option, uint32_t place, pcz_error *error) {
    if (!option->name) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "option %u has no name", place);
    }
    const bool has_value =
        option->kind == PCZ_OPTION_INTEGER ||
        (option->kind == PCZ_OPTION_REAL && !isnan(option->real)) ||
        (option->kind == PCZ_OPTION_STRING && option->string) ||
        (option->kind == PCZ_OPTION_BYTES && (option->bytes || !option->byte_count));
    return has_value ? PCZ_OK
                     : FAIL(error, PCZ_ERROR_ARGUMENT,
                            "option '%.200s' is of no known kind, or is null or NaN", option->name);
}

static pcz_status check_desc(const pcz_plugin_check_desc *desc, pcz_error *error) {
    if (!desc->path || (desc->other_count && !desc->other_paths) ||
        (desc->option_count && !desc->options)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "a path or a list is null");
    }
    for (uint32_t i = 0; i < desc->option_count; i++) {
        TRY(check_option(&desc->options[i], i, error));
    }
    for (uint32_t i = 0; i < desc->other_count; i++) {
        if (!desc->other_paths[i]) {
            return FAIL(error, PCZ_ERROR_ARGUMENT, "other path %u is null", i);
        }
    }
    if (isnan(desc->timeout) || desc->timeout < 0) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the timeout must be zero or more");
    }
    if ((desc->flags & ~(uint32_t)PCZ_PLUGIN_CHECK_NO_DEFAULTS) || !RESERVED_IS_ZERO(desc)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "an unknown flag or a reserved field is set");
    }
    return PCZ_OK;
}

typedef struct tally {
    uint32_t rules, failures;
    const rule *obstacle;
} tally;

static pcz_status try_rule(const pcz_plugin_check_desc *desc, const rule *current, tally *so_far,
                           pcz_error *error) {
    child_result result = {0};
    pcz_rule_verdict verdict = {.rule = current->name, .message = result.message.message};
    if (so_far->obstacle) {
        verdict.outcome = PCZ_RULE_NOT_TRIED;
        message_set(&result.message, "not tried until '%s' passes", so_far->obstacle->name);
    } else {
        TRY(child_try_rule(desc, current, &result, error));
        verdict.outcome = result.failed ? PCZ_RULE_FAILED : PCZ_RULE_PASSED;
    }
    so_far->rules++;
    so_far->failures += result.failed;
    if (result.hung || (result.failed && current->is_gate)) {
        so_far->obstacle = current;
    }
    if (desc->report) {
        desc->report(desc->user, &verdict);
    }
    return PCZ_OK;
}

pcz_status pcz_plugin_check(const pcz_plugin_check_desc *desc, uint32_t *failures,
                            pcz_error *error) {
    if (!desc || !failures) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the descriptor or the place for the count is null");
    }
    TRY(check_desc(desc, error));
    tally so_far = {0};
    for (const rule *const *list = rule_lists; *list; list++) {
        for (const rule *each = *list; each->name; each++) {
            if (!desc->rule || strcmp(desc->rule, each->name) == 0) {
                TRY(try_rule(desc, each, &so_far, error));
            }
        }
    }
    if (!so_far.rules) {
        return FAIL(error, PCZ_ERROR_NOT_FOUND, "there is no rule '%s'", desc->rule);
    }
    *failures = so_far.failures;
    return PCZ_OK;
}
