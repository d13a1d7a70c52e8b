#include "cli/json.h"

#include "base/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void write_string(FILE *stream, const char *text) {
    fputc('"', stream);
    while (*text) {
        const char *start = text;
        const uint32_t code = utf8_next(&text);
        if (code == UTF8_INVALID) {
            fputs("\\ufffd", stream);
        } else if (utf8_is_control(code)) {
            fprintf(stream, "\\u%04x", code);
        } else if (code == '"' || code == '\\') {
            fprintf(stream, "\\%c", *start);
        } else {
            fwrite(start, 1, (size_t)(text - start), stream);
        }
    }
    fputc('"', stream);
}

/* Writes what goes before a value, and returns the stream to write the value to. */
static FILE *begin_value(json *out, const char *key) {
    if (out->needs_comma) {
        fputc(',', out->stream);
    }
    if (key) {
        write_string(out->stream, key);
        fputc(':', out->stream);
    }
    out->needs_comma = true;
    return out->stream;
}

static void open_bracket(json *out, const char *key, char bracket) {
    fputc(bracket, begin_value(out, key));
    out->needs_comma = false;
}

static void close_bracket(json *out, char bracket) {
    fputc(bracket, out->stream);
    out->needs_comma = true;
}

json json_begin(FILE *stream) {
    json out = {.stream = stream};
    json_begin_object(&out, NULL);
    return out;
}

void json_end(json *out) {
    fputs("}\n", out->stream);
}

void json_begin_list(json *out, const char *key) {
    open_bracket(out, key, '[');
}

void json_end_list(json *out) {
    close_bracket(out, ']');
}

void json_begin_object(json *out, const char *key) {
    open_bracket(out, key, '{');
}

void json_end_object(json *out) {
    close_bracket(out, '}');
}

void json_text(json *out, const char *key, const char *text) {
    FILE *stream = begin_value(out, key);
    if (text) {
        write_string(stream, text);
    } else {
        fputs("null", stream);
    }
}

void json_number(json *out, const char *key, double number) {
    char digits[32] = "null";
    /* As few digits as read back to the same number. */
    for (int precision = 15; precision <= 17 && isfinite(number); precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, number);
        if (strtod(digits, NULL) == number) {
            break;
        }
    }
    fputs(digits, begin_value(out, key));
}

void json_count(json *out, const char *key, uint64_t count) {
    fprintf(begin_value(out, key), "%" PRIu64, count);
}

void json_bool(json *out, const char *key, bool value) {
    fputs(value ? "true" : "false", begin_value(out, key));
}

void json_vector(json *out, const char *key, pcz_vec3 vector) {
    json_begin_list(out, key);
    json_number(out, NULL, vector.x);
    json_number(out, NULL, vector.y);
    json_number(out, NULL, vector.z);
    json_end_list(out);
}
