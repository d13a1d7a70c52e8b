#include "cli/bench/fields.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char SPACES[] = " \t\r\n";
static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

bool fields_require(fields *in, bool holds, const char *format, ...) {
    if (!holds && in->status == PCZ_OK) {
        char cause[256];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(cause, sizeof cause, format, arguments);
        va_end(arguments);
        in->status = FAIL(in->error, PCZ_ERROR_FORMAT, "%s:%u: %s", in->path, in->line, cause);
    }
    return in->status == PCZ_OK;
}

static bool has_field(fields *in) {
    in->rest += strspn(in->rest, SPACES);
    return *in->rest != '\0';
}

static bool read_line(fields *in) {
    if (!fgets(in->text, sizeof in->text, in->file)) {
        if (ferror(in->file)) {
            in->status = FAIL(in->error, PCZ_ERROR_IO, "%s: %s", in->path, strerror(errno));
        }
        return false;
    }
    in->line++;
    in->rest = in->text;
    if (in->line == 1 && strncmp(in->text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
        in->rest += strlen(BYTE_ORDER_MARK);
    }
    const size_t length = strlen(in->text);
    const bool whole = (length > 0 && in->text[length - 1] == '\n') || feof(in->file);
    const char *cr = strchr(in->text, '\r');
    fields_require(in, !cr || cr[strspn(cr, SPACES)] == '\0',
                   "a line ends in a carriage return alone; save the file with LF or CRLF");
    fields_require(in, whole || length > WORKLOAD_MAX_LINE,
                   "a zero byte; the file must be plain text, not UTF-16");
    return fields_require(in, whole, "the line is longer than %d bytes", WORKLOAD_MAX_LINE);
}

bool fields_next_line(fields *in) {
    if (in->rest && has_field(in)) {
        const char *extra = fields_word(in, "last field");
        fields_require(in, false, "'%.40s' is one field too many", extra);
    }
    while (in->status == PCZ_OK && read_line(in)) {
        if (has_field(in) && *in->rest != '#') {
            return true;
        }
    }
    return false;
}

const char *fields_word(fields *in, const char *what) {
    if (!fields_require(in, has_field(in), "the line ends before the %s", what)) {
        return "";
    }
    const char *word = in->rest;
    while (*in->rest > ' ' && *in->rest <= '~') {
        in->rest++;
    }
    if (*in->rest != '\0') {
        fields_require(in, strchr(SPACES, *in->rest) != NULL,
                       "the %s has the byte 0x%02X, which is not printable ASCII", what,
                       (unsigned char)*in->rest);
        *in->rest++ = '\0';
    }
    return word;
}

void fields_name(fields *in, const char *what, char out[WORKLOAD_MAX_NAME + 1]) {
    const char *word = fields_word(in, what);
    fields_require(in, strlen(word) <= WORKLOAD_MAX_NAME, "the %s is longer than %d characters",
                   what, WORKLOAD_MAX_NAME);
    fields_require(in, !strpbrk(word, "\"\\"), "the %s has a quotation mark or a backslash", what);
    snprintf(out, WORKLOAD_MAX_NAME + 1, "%s", word);
}

uint32_t fields_integer(fields *in, const char *what, uint32_t least, uint32_t most) {
    const char *word = fields_word(in, what);
    char *end = NULL;
    const long long value = strtoll(word, &end, 10);
    const bool fits = *end == '\0' && value >= least && value <= most;
    return fields_require(in, fits, "the %s is '%.40s', not a whole number from %u to %u", what,
                          word, least, most)
               ? (uint32_t)value
               : 0;
}

float fields_real(fields *in, const char *what) {
    const char *word = fields_word(in, what);
    char *end = NULL;
    const float value = strtof(word, &end);
    fields_require(in, *end == '\0', "'%.40s' in the %s is not a number", word, what);
    return fields_require(in, fabsf(value) <= PCZ_MAX_COORDINATE,
                          "'%.40s' in the %s is not between -1e15 and 1e15", word, what)
               ? value
               : 0;
}

vec3s fields_vector(fields *in, const char *what) {
    vec3s vector;
    for (int axis = 0; axis < 3; axis++) {
        vector.raw[axis] = fields_real(in, what);
    }
    return vector;
}
