#include "io/support/json_text.h"

#include "io/support/base64.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MARK_START "\xef\xb7"
#define ESCAPE_MARK MARK_START "\x90" /* U+FDD0, then the four digits of a \u escape */
#define NUMBER_MARK MARK_START "\x91" /* U+FDD1, then a number, as a whole string */
#define BLOB_MARK MARK_START "\x92"   /* U+FDD2, then an index, at the end of a string */

enum { MARK_SIZE = 3, FIRST_MARK = 0xfdd0, LAST_MARK = 0xfdd2, ESCAPE_SIZE = 6 };

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static size_t skip_digits(span text, size_t at) {
    while (at < text.size && is_digit(text.bytes[at])) {
        at++;
    }
    return at;
}

static bool has_at(span text, size_t at, char letter) {
    return at < text.size && text.bytes[at] == letter;
}

typedef struct number_token {
    size_t size; /* zero if the text does not start with a JSON number */
    bool is_integer, has_exponent;
} number_token;

static number_token scan_number(span text) {
    const size_t first = has_at(text, 0, '-');
    const size_t whole = has_at(text, first, '0') ? first + 1 : skip_digits(text, first);
    size_t end = whole;
    if (has_at(text, end, '.') && skip_digits(text, end + 1) > end + 1) {
        end = skip_digits(text, end + 1);
    }
    const size_t power = end + 1 + (has_at(text, end + 1, '+') || has_at(text, end + 1, '-'));
    const bool has_exponent =
        (has_at(text, end, 'e') || has_at(text, end, 'E')) && skip_digits(text, power) > power;
    end = has_exponent ? skip_digits(text, power) : end;
    return (number_token){whole > first ? end : 0, end == whole, has_exponent};
}

static bool overflows(span number, number_token token) {
    if (!token.is_integer) {
        return (token.has_exponent || number.size > DBL_MAX_10_EXP) &&
               !span_to_number(number, &(double){0});
    }
    const char *limit = number.bytes[0] == '-' ? "-9223372036854775808" : "9223372036854775807";
    const size_t size = strlen(limit);
    return number.size > size || (number.size == size && memcmp(number.bytes, limit, size) > 0);
}

static bool is_mark(span text, size_t at) {
    return text.size - at >= MARK_SIZE && memcmp(text.bytes + at, MARK_START, 2) == 0 &&
           (unsigned char)(text.bytes[at + 2] - ESCAPE_MARK[2]) <= LAST_MARK - FIRST_MARK;
}

/* The value of four hexadecimal digits, or -1. */
static long hex_at(span text, size_t at) {
    char digits[5] = "";
    if (at + 4 <= text.size) {
        memcpy(digits, text.bytes + at, 4);
    }
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

static long escape_at(span text, size_t at) {
    return has_at(text, at, '\\') && has_at(text, at + 1, 'u') ? hex_at(text, at + 2) : -1;
}

/* Copies text with some parts replaced, or with no `out` only measures that. */
typedef struct rewriter {
    span text;
    char *out;
    size_t taken, made;
} rewriter;

static void emit(rewriter *w, const char *bytes, size_t size) {
    if (w->out) {
        memcpy(w->out + w->made, bytes, size);
    }
    w->made += size;
}

static void replace(rewriter *w, size_t at, size_t size, const char *replacement) {
    emit(w, w->text.bytes + w->taken, at - w->taken);
    emit(w, replacement, strlen(replacement));
    w->taken = at + size;
}

static void disguise_code(rewriter *w, size_t at, size_t size, long code) {
    char marked[16];
    snprintf(marked, sizeof marked, ESCAPE_MARK "%04lx", code & 0xffff);
    replace(w, at, size, marked);
}

static bool is_key(span text, size_t after) {
    while (after < text.size && text.bytes[after] && strchr(" \t\r\n", text.bytes[after])) {
        after++;
    }
    return has_at(text, after, ':');
}

/* Returns where it ends. */
static size_t disguise_string(rewriter *w, size_t start) {
    const span text = w->text;
    size_t end = start;
    bool is_plain = true;
    for (; end < text.size && text.bytes[end] != '"'; end++) {
        if (text.bytes[end] == '\\' || text.bytes[end] == MARK_START[0]) {
            is_plain = false;
            end += text.bytes[end] == '\\';
        }
    }
    const bool in_key = !is_plain && is_key(text, end + 1);
    for (size_t at = start; !is_plain && end < text.size && at < end; at++) {
        const long code = escape_at(text, at);
        if (code >> 10 == 0xd800 >> 10 && escape_at(text, at + ESCAPE_SIZE) >> 10 == 0xdc00 >> 10) {
            at += 2 * ESCAPE_SIZE - 1;
        } else if ((code >= 0xd800 && code <= 0xdfff) || (code == 0 && in_key) ||
                   (code >= FIRST_MARK && code <= LAST_MARK)) {
            disguise_code(w, at, ESCAPE_SIZE, code);
        } else if (is_mark(text, at)) {
            disguise_code(w, at, MARK_SIZE, FIRST_MARK + (text.bytes[at + 2] & 3));
        } else {
            at += text.bytes[at] == '\\';
        }
    }
    return end + 1;
}

/* Returns where it ends. */
static size_t disguise_number(rewriter *w, size_t start) {
    const span text = w->text;
    const size_t whole = skip_digits(text, start + 1);
    const size_t plain = has_at(text, whole, '.') ? skip_digits(text, whole + 1) : whole;
    if (whole - start < DBL_DIG && !has_at(text, plain, 'e') && !has_at(text, plain, 'E')) {
        return plain;
    }
    const number_token token = scan_number(span_after(text, start));
    if (token.size > 0 && overflows((span){text.bytes + start, token.size}, token)) {
        replace(w, start, 0, "\"" NUMBER_MARK);
        replace(w, start + token.size, 0, "\"");
    }
    return start + (token.size ? token.size : 1);
}

static size_t disguise_all(span text, char *out) {
    rewriter w = {.text = text};
    w.out = out;
    for (size_t at = 0; at < text.size;) {
        const char letter = text.bytes[at];
        if (letter == '"') {
            at = disguise_string(&w, at + 1);
            continue;
        }
        at = is_digit(letter) || letter == '-' ? disguise_number(&w, at) : at + 1;
    }
    replace(&w, text.size, 0, "");
    return w.made;
}

bool json_text_disguise(arena *memory, span *text) {
    const size_t size = disguise_all(*text, NULL);
    if (size == text->size) {
        return true; /* every disguise is longer than what it hides */
    }
    char *copy = arena_take(memory, size, 1);
    if (copy) {
        *text = (span){copy, disguise_all(*text, copy)};
    }
    return copy != NULL;
}

bool json_text_number(const json_t *value, double *out) {
    if (json_is_number(value)) {
        *out = json_number_value(value);
        return true;
    }
    const char *text = json_string_value(value);
    if (!text || strncmp(text, NUMBER_MARK, MARK_SIZE) != 0) {
        return false;
    }
    if (!span_to_number(span_of(text + MARK_SIZE), out)) {
        *out = text[MARK_SIZE] == '-' ? -DBL_MAX : DBL_MAX;
    }
    return true;
}

json_t *json_text_blob(const char *prefix, uint32_t index) {
    return json_sprintf("%s" BLOB_MARK "%u", prefix, index);
}

static uint64_t put(FILE *stream, const char *bytes, size_t size) {
    if (stream && size > 0) {
        fwrite(bytes, 1, size, stream);
    }
    return size;
}

uint64_t json_text_write(FILE *stream, span dumped, const span *blobs, uint32_t blob_count) {
    const char *text = dumped.bytes;
    uint64_t size = 0;
    size_t taken = 0;
    for (const char *found = text;
         (found = memchr(found, MARK_START[0], dumped.size - (size_t)(found - text))); found++) {
        const size_t at = (size_t)(found - text), after = at + MARK_SIZE;
        if (!is_mark(dumped, at)) {
            continue;
        }
        const size_t end = after + scan_number(span_after(dumped, after)).size;
        const bool ends_string = end > after && has_at(dumped, end, '"');
        const unsigned long index = ends_string ? strtoul(text + after, NULL, 10) : 0;
        if (found[2] == ESCAPE_MARK[2] && hex_at(dumped, after) >= 0) {
            size += put(stream, text + taken, at - taken);
            size += put(stream, "\\u", 2);
            taken = after;
        } else if (found[2] == NUMBER_MARK[2] && ends_string && text[at - 1] == '"' &&
                   text[at - 2] != '\\' && !is_key(dumped, end + 1)) {
            size += put(stream, text + taken, at - 1 - taken);
            size += put(stream, text + after, end - after);
            taken = end + 1;
        } else if (found[2] == BLOB_MARK[2] && ends_string && index < blob_count) {
            size += put(stream, text + taken, at - taken);
            size += base64_write(stream, blobs[index]);
            taken = end;
        }
    }
    return size + put(stream, text + taken, dumped.size - taken);
}
