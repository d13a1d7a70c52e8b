/* Which plugins a command loads. */
#ifndef PCZ_CLI_PLUGINS_H
#define PCZ_CLI_PLUGINS_H

#include "cli/arguments.h"

/* --plugin and --no-default-plugins. */
extern const option plugin_options[];

/* Makes a registry that logs to the terminal, and loads what those options ask for. Returns an exit
 * status, having said what is wrong; `*out` is then null. */
int plugins_load(const arguments *args, pcz_registry **out);

#endif
