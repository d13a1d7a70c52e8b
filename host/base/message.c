#include "base/message.h"

#include "base/plain_numbers.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Writes `first` and then as much of `second` as fits without splitting a UTF-8 character. */
static void join(pcz_error *out, const char *first, const char *second) {
    pcz_error joined;
    const size_t used = strlen(first);
    size_t length = strlen(second);
    if (length >= sizeof joined.message - used) {
        length = sizeof joined.message - used - 1;
        while (length > 0 && continues_character(second[length])) {
            length--;
        }
    }
    memcpy(joined.message, first, used);
    memcpy(joined.message + used, second, length);
    joined.message[used + length] = '\0';
    memcpy(out->message, joined.message, used + length + 1);
}

__attribute__((format(printf, 2, 0))) static void compose(pcz_error *out, const char *format,
                                                          va_list arguments) {
    char text[sizeof out->message + 1];
    const number_habits habits = plain_numbers_begin();
    if (vsnprintf(text, sizeof text, format, arguments) < 0) {
        text[0] = '\0';
    }
    plain_numbers_end(habits);
    join(out, "", text);
}

#define COMPOSE(out, format)                                                                       \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        compose(out, format, arguments);                                                           \
        va_end(arguments);                                                                         \
    } while (0)

void message_set(pcz_error *error, const char *format, ...) {
    if (error) {
        COMPOSE(error, format);
    }
}

void message_append(pcz_error *error, const char *format, ...) {
    if (error) {
        pcz_error tail;
        COMPOSE(&tail, format);
        join(error, error->message, tail.message);
    }
}

void message_prepend(pcz_error *error, const char *format, ...) {
    if (error) {
        pcz_error head;
        COMPOSE(&head, format);
        join(error, head.message, error->message);
    }
}

void message_log(const pcz_log *log, pcz_log_level level, const char *format, ...) {
    if (log->write) {
        pcz_error line;
        COMPOSE(&line, format);
        log->write(log->user, level, line.message);
    }
}
