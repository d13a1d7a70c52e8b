/* Reading text that may not be the UTF-8 that it should be. */
#ifndef PCZ_BASE_UTF8_H
#define PCZ_BASE_UTF8_H

#include <stdbool.h>
#include <stdint.h>

#define UTF8_INVALID UINT32_MAX

/* Returns the character at `*text` and steps past it. A byte that starts none is UTF8_INVALID. */
static inline uint32_t utf8_next(const char **text) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80) {
        return bytes[0];
    }
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4) {
        return UTF8_INVALID;
    }
    const uint32_t extra = bytes[0] >= 0xf0 ? 3 : bytes[0] >= 0xe0 ? 2 : 1;
    uint32_t code = bytes[0] & (0x3fu >> extra);
    for (uint32_t i = 1; i <= extra; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return UTF8_INVALID;
        }
        code = code << 6 | (bytes[i] & 0x3fu);
    }
    if (code < least[extra] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
        return UTF8_INVALID;
    }
    *text += extra;
    return code;
}

/* Whether it acts on a display and is not shown: a control, a line break or a turn of direction. */
static inline bool utf8_is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

#endif
