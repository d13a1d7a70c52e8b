/* Text for people. Names come from files, so nothing that a terminal would act on is let through.
 */
#ifndef PCZ_CLI_TERMINAL_H
#define PCZ_CLI_TERMINAL_H

#include "base/message.h"

#include <stdio.h>

struct command;

/* Writes control characters, line breaks among them, and broken UTF-8 as escapes. */
void write_safely(FILE *stream, const char *text);

/* One safe line on standard output. The line break is added. */
PRINTF_LIKE(1) void print_line(const char *format, ...);

/* These write to standard error. The first returns EXIT_BAD_INPUT and the second EXIT_USAGE; its
 * command may be null. */
PRINTF_LIKE(1) int fail(const char *format, ...);
PRINTF_LIKE(2) int fail_usage(const struct command *of, const char *format, ...);
PRINTF_LIKE(1) void warn(const char *format, ...);

/* Sends the libraries' errors and warnings to standard error. */
pcz_log terminal_log(void);

#endif
