#include "io/support/text.h"

#include "base/utf8.h"

#include <math.h>
#include <string.h>

span span_of(const char *text) {
    return (span){text, strlen(text)};
}

span span_after(span text, size_t skipped) {
    return (span){text.bytes + skipped, text.size - skipped};
}

static char lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter);
}

bool span_starts_with(span text, const char *prefix) {
    for (size_t i = 0; prefix[i]; i++) {
        if (i == text.size || lower(text.bytes[i]) != lower(prefix[i])) {
            return false;
        }
    }
    return true;
}

bool span_is(span text, const char *word) {
    return text.size == strlen(word) && span_starts_with(text, word);
}

bool span_ends_with(span text, const char *suffix) {
    const size_t size = strlen(suffix);
    return text.size >= size && span_starts_with(span_after(text, text.size - size), suffix);
}

bool span_contains(span text, const char *word) {
    for (size_t i = 0; i < text.size; i++) {
        if (span_starts_with(span_after(text, i), word)) {
            return true;
        }
    }
    return false;
}

static bool take(span *text, char wanted) {
    const bool found = text->size && lower(text->bytes[0]) == wanted;
    *text = span_after(*text, found);
    return found;
}

static double take_sign(span *text) {
    return !take(text, '+') && take(text, '-') ? -1 : 1;
}

/* Appends digits to `value` while it can hold them, and counts those kept and those dropped. */
static void take_digits(span *text, uint64_t *value, double *kept, double *dropped) {
    for (; text->size && text->bytes[0] >= '0' && text->bytes[0] <= '9';
         *text = span_after(*text, 1)) {
        if (*value < UINT64_MAX / 10 - 1) {
            *value = *value * 10 + (uint64_t)(text->bytes[0] - '0');
            ++*kept;
        } else {
            ++*dropped;
        }
    }
}

/* Exact up to 22, so that a number of up to 15 digits is rounded only once. */
static double power_of_ten(double exponent) {
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    return exponent <= 22 ? exact[(int)exponent] : pow(10, exponent);
}

bool span_to_number(span text, double *out) {
    const double sign = take_sign(&text);
    uint64_t digits = 0;
    double whole = 0, fraction = 0, exponent = 0, ignored = 0;
    take_digits(&text, &digits, &whole, &exponent);
    if (take(&text, '.')) {
        take_digits(&text, &digits, &fraction, &ignored);
    }
    exponent -= fraction;
    if (take(&text, 'e')) {
        const double exponent_sign = take_sign(&text);
        uint64_t written = 0;
        double length = 0;
        take_digits(&text, &written, &length, &ignored);
        if (length == 0) {
            return false;
        }
        exponent += exponent_sign * (double)written;
    }
    const double scale = power_of_ten(fabs(exponent));
    *out = sign * (exponent < 0 ? (double)digits / scale : (double)digits * scale);
    return whole + fraction > 0 && text.size == 0 && isfinite(*out);
}

char *span_to_lower(arena *memory, span text) {
    char *copy = arena_text(memory, text.bytes, text.size);
    for (size_t i = 0; copy && i < text.size; i++) {
        copy[i] = lower(copy[i]);
    }
    return copy;
}

bool text_is_utf8(const char *text) {
    while (*text) {
        if (utf8_next(&text) == UTF8_INVALID) {
            return false;
        }
    }
    return true;
}

static char *put_character(char *out, uint32_t code) {
    static const uint32_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    uint32_t extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    *out++ = (char)(lead[extra] | code >> 6 * extra);
    while (extra-- > 0) {
        *out++ = (char)(0x80 | (code >> 6 * extra & 0x3f));
    }
    return out;
}

char *span_to_utf8(arena *memory, span text) {
    char *copy = arena_text(memory, text.bytes, text.size);
    if (!copy || text_is_utf8(copy)) {
        return copy;
    }
    char *converted = ARENA_NEW(memory, char, 2 * text.size + 1);
    char *out = converted;
    for (const char *at = copy; converted && *at;) {
        const unsigned char first = (unsigned char)*at;
        const uint32_t code = utf8_next(&at);
        out = put_character(out, code == UTF8_INVALID ? first : code);
    }
    return converted;
}

static uint32_t utf16_unit(span text, size_t at, bool big_endian) {
    const unsigned char *bytes = (const unsigned char *)text.bytes + at;
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

static span from_utf16(arena *memory, span text, bool big_endian) {
    char *converted = ARENA_NEW(memory, char, text.size / 2 * 3);
    if (!converted) {
        return (span){0};
    }
    char *out = converted;
    for (size_t at = 2; at + 2 <= text.size; at += 2) {
        uint32_t code = utf16_unit(text, at, big_endian);
        const uint32_t next = at + 4 <= text.size ? utf16_unit(text, at + 2, big_endian) : 0;
        if (code >> 10 == 0x36 && next >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            at += 2;
        }
        out = put_character(out, code);
    }
    return (span){converted, (size_t)(out - converted)};
}

span span_without_mark(arena *memory, span text) {
    if (span_starts_with(text, "\xff\xfe") || span_starts_with(text, "\xfe\xff")) {
        return from_utf16(memory, text, text.bytes[0] == '\xfe');
    }
    while (span_starts_with(text, "\xef\xbb\xbf")) {
        text = span_after(text, 3);
    }
    return text;
}
