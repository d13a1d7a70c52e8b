#include "cli/terminal.h"

#include "base/utf8.h"
#include "cli/command.h"

#include <stdarg.h>

enum { MAX_LINE = 8192 };

void write_safely(FILE *stream, const char *text) {
    while (*text) {
        const char *start = text;
        const uint32_t code = utf8_next(&text);
        if (code == UTF8_INVALID || code < 0x20) {
            fprintf(stream, "\\x%02x", (unsigned char)*start);
        } else if (utf8_is_control(code)) {
            fprintf(stream, "\\u%04x", code);
        } else {
            fwrite(start, 1, (size_t)(text - start), stream);
        }
    }
}

__attribute__((format(printf, 3, 0))) static void write_line(FILE *stream, const char *prefix,
                                                             const char *format, va_list values) {
    char line[MAX_LINE];
    const int length = vsnprintf(line, sizeof line, format, values);
    fputs(prefix, stream);
    write_safely(stream, line);
    fputs(length >= MAX_LINE ? "...\n" : "\n", stream);
}

void print_line(const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_line(stdout, "", format, values);
    va_end(values);
}

int fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_line(stderr, "pcz: error: ", format, values);
    va_end(values);
    return EXIT_BAD_INPUT;
}

int fail_usage(const command *of, const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_line(stderr, "pcz: error: ", format, values);
    va_end(values);
    fprintf(stderr, "See 'pcz %s%s--help'.\n", of ? of->name : "", of ? " " : "");
    return EXIT_USAGE;
}

void warn(const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_line(stderr, "pcz: warning: ", format, values);
    va_end(values);
}

static void write_log(void *user, pcz_log_level level, const char *text) {
    (void)user;
    if (level == PCZ_LOG_ERROR) {
        fail("%s", text);
    } else if (level == PCZ_LOG_WARNING) {
        warn("%s", text);
    }
}

pcz_log terminal_log(void) {
    return (pcz_log){.write = write_log};
}
