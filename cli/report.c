#include "cli/report.h"

#include "base/utf8.h"
#include "cli/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_DIGITS = 15, MOST_DIGITS = 17 };

/* Returns the value, or null if it could not be added. */
static json_t *add(report *out, const char *key, json_t *value) {
    json_t *owner = out->open[out->depth];
    const bool added =
        (key ? json_object_set_new(owner, key, value) : json_array_append_new(owner, value)) == 0;
    out->failed = out->failed || !added;
    return added ? value : NULL;
}

report report_begin(FILE *stream) {
    return (report){.stream = stream, .open = {json_object()}, .digits = FEWEST_DIGITS};
}

void report_end(report *out) {
    char *line = out->failed ? NULL
                             : json_dumps(out->open[0],
                                          JSON_COMPACT | (size_t)JSON_REAL_PRECISION(out->digits));
    json_decref(out->open[0]);
    if (!line) {
        exit(fail("out of memory"));
    }
    /* JSON allows some characters as they are that a terminal would act on. */
    for (const char *at = line; *at;) {
        const char *start = at;
        const uint32_t code = utf8_next(&at);
        if (utf8_is_control(code)) {
            fprintf(out->stream, "\\u%04x", code);
        } else {
            fwrite(start, 1, (size_t)(at - start), out->stream);
        }
    }
    fputc('\n', out->stream);
    free(line);
}

void report_begin_list(report *out, const char *key) {
    json_t *list = add(out, key, json_array());
    out->open[++out->depth] = list;
}

void report_begin_object(report *out, const char *key) {
    json_t *object = add(out, key, json_object());
    out->open[++out->depth] = object;
}

void report_end_list(report *out) {
    out->depth--;
}

void report_end_object(report *out) {
    out->depth--;
}

void report_text(report *out, const char *key, const char *text) {
    char *mended = text ? malloc(3 * strlen(text) + 1) : NULL;
    size_t size = 0;
    for (const char *at = text; mended && *at;) {
        const char *start = at;
        const bool is_valid = utf8_next(&at) != UTF8_INVALID;
        const size_t length = is_valid ? (size_t)(at - start) : 3;
        memcpy(mended + size, is_valid ? start : "\xef\xbf\xbd", length);
        size += length;
    }
    add(out, key, text ? json_stringn(mended, size) : json_null());
    free(mended);
}

void report_number(report *out, const char *key, double number) {
    for (char digits[32]; isfinite(number) && out->digits < MOST_DIGITS; out->digits++) {
        snprintf(digits, sizeof digits, "%.*g", out->digits, number);
        if (strtod(digits, NULL) == number) {
            break;
        }
    }
    const bool is_whole = number == floor(number) && fabs(number) < 1e15;
    add(out, key,
        is_whole           ? json_integer((json_int_t)number)
        : isfinite(number) ? json_real(number)
                           : json_null());
}

void report_count(report *out, const char *key, uint64_t count) {
    add(out, key, json_integer((json_int_t)count));
}

void report_bool(report *out, const char *key, bool value) {
    add(out, key, json_boolean(value));
}

void report_vector(report *out, const char *key, pcz_vec3 vector) {
    report_begin_list(out, key);
    report_number(out, NULL, vector.x);
    report_number(out, NULL, vector.y);
    report_number(out, NULL, vector.z);
    report_end_list(out);
}
