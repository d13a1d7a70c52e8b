/* Holds a plugin to the contract in <pcz/plugin.h>. Link libpcz-check. */
#ifndef PCZ_PLUGIN_CHECK_H
#define PCZ_PLUGIN_CHECK_H

#include <pcz/base.h>

PCZ_BEGIN_DECLS

typedef uint32_t pcz_rule_outcome;
enum {
    PCZ_RULE_PASSED = 0,
    PCZ_RULE_FAILED = 1,
    PCZ_RULE_NOT_TRIED = 2 /* an earlier failure is in the way */
};

/* Valid during the call that reports it. */
typedef struct pcz_rule_verdict {
    const char *rule; /* such as "cull-complete"; later versions add rules */
    pcz_rule_outcome outcome;
    const char *message; /* what held, or what went wrong and how to mend it */
} pcz_rule_verdict;

enum {
    /* Load only `other_paths`, in the order given, and then the plugin. */
    PCZ_PLUGIN_CHECK_NO_DEFAULTS = 1 << 0
};

typedef struct pcz_plugin_check_desc {
    const char *path;
    const char *rule; /* the only one to try; null means all */
    /* Its needs come from these files and then from the default places. */
    const char *const *other_paths;
    uint32_t other_count;
    uint32_t flags;
    /* Each goes to the zone types that declare it. For bytes, a string is a file's path. */
    const pcz_option *options;
    uint32_t option_count;
    uint32_t seed;  /* another gives other boxes, regions and rays */
    double timeout; /* seconds that one call into the plugin may take; zero means 10 */
    void (*report)(void *user, const pcz_rule_verdict *verdict); /* once a rule; may be null */
    void *user;
    uint64_t reserved[4];
} pcz_plugin_check_desc;

/* Tries each rule in a child process of its own, so that a crash or a hang is a verdict; no code
 * of the plugin runs in the caller's. It flushes the C library's streams and forks, so call it
 * while no other thread is running. A broken plugin is not an error: see `failures`. On Windows it
 * is PCZ_ERROR_UNSUPPORTED. */
PCZ_API pcz_status pcz_plugin_check(const pcz_plugin_check_desc *desc, uint32_t *failures,
                                    pcz_error *error);

PCZ_END_DECLS

#endif
