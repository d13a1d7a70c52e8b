#include "io/support/base64.h"

#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

char *base64_encode(arena *memory, const char *prefix, span bytes) {
    const size_t start = strlen(prefix);
    char *text = ARENA_NEW(memory, char, start + (bytes.size + 2) / 3 * 4 + 1);
    if (!text) {
        return NULL;
    }
    memcpy(text, prefix, start + 1);
    char *out = text + start;
    for (size_t at = 0; at < bytes.size; at += 3) {
        uint32_t group = 0;
        for (size_t i = at; i < at + 3; i++) {
            group = group << 8 | (i < bytes.size ? (unsigned char)bytes.bytes[i] : 0u);
        }
        for (size_t i = 0; i < 4; i++) {
            *out++ = (char)(at + i <= bytes.size ? digits[group >> (18 - 6 * i) & 63] : '=');
        }
    }
    return text;
}

pcz_status base64_decode(arena *memory, span text, span *out) {
    unsigned char values[256] = {0}; /* one more than each digit's */
    for (unsigned char i = 0; i < 64; i++) {
        values[(unsigned char)digits[i]] = (unsigned char)(i + 1);
    }
    while (text.size > 0 && text.bytes[text.size - 1] == '=') {
        text.size--;
    }
    unsigned char *bytes = ARENA_NEW(memory, unsigned char, text.size / 4 * 3 + 2);
    if (!bytes) {
        return PCZ_ERROR_MEMORY;
    }
    size_t size = 0;
    uint32_t group = 0, bits = 0;
    for (size_t i = 0; i < text.size; i++) {
        const uint32_t value = values[(unsigned char)text.bytes[i]];
        if (value == 0) {
            return PCZ_ERROR_FORMAT;
        }
        group = (group << 6 | (value - 1)) & 0xffff;
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            bytes[size++] = (unsigned char)(group >> bits);
        }
    }
    *out = (span){(const char *)bytes, size};
    return PCZ_OK;
}
