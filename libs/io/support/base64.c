#include "io/support/base64.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

uint64_t base64_write(FILE *stream, span bytes) {
    char text[4096];
    size_t size = 0;
    for (size_t at = 0; stream && at < bytes.size; at += 3) {
        uint32_t group = 0;
        for (size_t i = at; i < at + 3; i++) {
            group = group << 8 | (i < bytes.size ? (unsigned char)bytes.bytes[i] : 0u);
        }
        for (size_t i = 0; i < 4; i++) {
            text[size++] = (char)(at + i <= bytes.size ? digits[group >> (18 - 6 * i) & 63] : '=');
        }
        if (size == sizeof text || at + 3 >= bytes.size) {
            fwrite(text, 1, size, stream);
            size = 0;
        }
    }
    return ((uint64_t)bytes.size + 2) / 3 * 4;
}

pcz_status base64_decode(arena *memory, span text, span *out) {
    unsigned char values[256] = {0}; /* one more than each digit's */
    for (unsigned char i = 0; i < 64; i++) {
        values[(unsigned char)digits[i]] = (unsigned char)(i + 1);
    }
    while (text.size > 0 && text.bytes[text.size - 1] == '=') {
        text.size--;
    }
    unsigned char *bytes = arena_take(memory, text.size / 4 * 3 + 2, 1);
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
