#include "io/support/text.h"

#include "base/message.h"
#include "base/plain_numbers.h"
#include "base/utf8.h"

#include <iconv.h>
#include <math.h>
#include <stdlib.h>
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

/* With up to 15 digits and no exponent, a number is one exact double over another, and so their
 * quotient is what strtod would give. Nearly all in a level are such, and this is far quicker. */
static bool read_short_decimal(span text, double *out) {
    const bool is_negative = text.size > 0 && text.bytes[0] == '-';
    int64_t whole = 0, divisor = 1;
    int digit_count = 0;
    bool has_point = false;
    for (size_t i = is_negative; i < text.size; i++) {
        const char letter = text.bytes[i];
        if (letter == '.' && !has_point) {
            has_point = true;
        } else if (letter < '0' || letter > '9' || ++digit_count > 15) {
            return false;
        } else {
            whole = 10 * whole + (letter - '0');
            divisor *= has_point ? 10 : 1;
        }
    }
    *out = (is_negative ? -1.0 : 1.0) * (double)whole / (double)divisor;
    return digit_count > 0;
}

bool span_to_number(span text, double *out) {
    if (read_short_decimal(text, out)) {
        return true;
    }
    char digits[512];
    if (text.size == 0 || text.size >= sizeof digits) {
        return false;
    }
    memcpy(digits, text.bytes, text.size);
    digits[text.size] = '\0';
    char *end = NULL;
    const number_habits habits = plain_numbers_begin();
    *out = strtod(digits, &end);
    plain_numbers_end(habits);
    /* strtod would also take spaces, hexadecimal and words. */
    return end == digits + text.size && strspn(digits, "+-.0123456789eE") == text.size &&
           isfinite(*out);
}

void span_copy_lower(span text, char *out) {
    for (size_t i = 0; i < text.size; i++) {
        out[i] = lower(text.bytes[i]);
    }
    out[text.size] = '\0';
}

char *span_to_lower(arena *memory, span text) {
    char *copy = arena_take(memory, text.size + 1, 1);
    if (copy) {
        span_copy_lower(text, copy);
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

char *span_to_utf8(arena *memory, span text) {
    char *copy = arena_text(memory, text.bytes, text.size);
    if (!copy || text_is_utf8(copy)) {
        return copy;
    }
    char *converted = ARENA_NEW(memory, char, 2 * text.size + 1);
    char *out = converted;
    for (const char *at = copy; converted && *at;) {
        const char *start = at;
        if (utf8_next(&at) == UTF8_INVALID) {
            *out++ = (char)(0xc0 | (unsigned char)*start >> 6);
            *out++ = (char)(0x80 | (*start & 0x3f));
        } else {
            out = (char *)memcpy(out, start, (size_t)(at - start)) + (at - start);
        }
    }
    return converted;
}

static pcz_status from_utf16(arena *memory, span *text, pcz_error *error) {
    size_t left = text->size, room = text->size / 2 * 3;
    char *in = (char *)text->bytes;
    char *converted = ARENA_NEW(memory, char, room);
    char *out = converted;
    iconv_t decoder = converted ? iconv_open("UTF-8", "UTF-16") : NULL;
    if (!converted || (intptr_t)decoder == -1) {
        return FAIL_MEMORY(error);
    }
    iconv(decoder, &in, &left, &out, &room);
    iconv_close(decoder);
    if (left > 1) {
        return FAIL(error, PCZ_ERROR_FORMAT, "byte %zu is not valid UTF-16", text->size - left);
    }
    *text = (span){converted, (size_t)(out - converted)};
    return PCZ_OK;
}

pcz_status span_drop_mark(arena *memory, span *text, pcz_error *error) {
    if (span_starts_with(*text, "\xff\xfe") || span_starts_with(*text, "\xfe\xff")) {
        return from_utf16(memory, text, error);
    }
    while (span_starts_with(*text, "\xef\xbb\xbf")) {
        *text = span_after(*text, 3);
    }
    return PCZ_OK;
}
