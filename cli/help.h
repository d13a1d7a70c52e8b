/* --help, made from the commands' own tables. */
#ifndef PCZ_CLI_HELP_H
#define PCZ_CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

/* `commands` ends with null. */
void help_list_commands(FILE *stream, const command *const *commands);
void help_describe_command(const command *of);

#endif
