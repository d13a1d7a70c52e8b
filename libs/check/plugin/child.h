/* Tries a rule in a child process, and watches it. */
#ifndef PCZ_CHECK_PLUGIN_CHILD_H
#define PCZ_CHECK_PLUGIN_CHILD_H

#include "check/plugin/rule.h"

typedef struct child_result {
    bool failed;
    bool hung;
    pcz_error message;
} child_result;

/* Fails only if no process can be started. */
pcz_status child_try_rule(const pcz_plugin_check_desc *desc, const rule *tried, child_result *out,
                          pcz_error *error);

#endif
