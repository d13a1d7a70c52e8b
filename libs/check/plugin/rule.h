/* A rule of the plugin contract. To check a new extension, write its rules in a file like
 * rules_order.c, and list them here and in check.c. */
#ifndef PCZ_CHECK_PLUGIN_RULE_H
#define PCZ_CHECK_PLUGIN_RULE_H

#include "check/plugin/trial.h"

typedef struct rule {
    const char *name;
    const char *demand; /* the message if it passes */
    const char *remedy;
    void (*try_plugin)(trial *t); /* either may be null */
    void (*try_type)(trial *t);   /* runs for each zone type */
    fault_kinds faults;           /* those that it answers for, besides its own findings */
    bool is_gate;                 /* later rules would only repeat its failure */
} rule;

/* Each list ends with a null name. */
extern const rule file_rules[];
extern const rule answer_rules[];
extern const rule memory_rules[];
extern const rule conduct_rules[];
extern const rule order_rules[];
extern const rule cell_rules[];
extern const rule sieve_rules[];
extern const rule geometry_rules[];
extern const rule edit_rules[];
extern const rule upgrade_rules[];

#endif
