#include "io/support/uri.h"

#include "io/support/base64.h"

#include <string.h>

static int hex_digit(char letter) {
    const char *digits = "0123456789abcdef0123456789ABCDEF";
    const char *found = letter ? strchr(digits, letter) : NULL;
    return found ? (int)(found - digits) % 16 : -1;
}

/* A percent sign that starts no escape stands for itself, as does a zero's escape in a path. */
static span decode_escapes(arena *memory, const char *text, bool is_path) {
    char *decoded = arena_take(memory, strlen(text) + 1, 1);
    if (!decoded) {
        return (span){0};
    }
    char *out = decoded;
    for (const char *in = text; *in; in++, out++) {
        const bool escaped = *in == '%' && hex_digit(in[1]) >= 0 && hex_digit(in[2]) >= 0 &&
                             (!is_path || in[1] != '0' || in[2] != '0');
        *out = (char)(escaped ? 16 * hex_digit(in[1]) + hex_digit(in[2]) : *in);
        *out = (char)(is_path && *out == '\\' ? '/' : *out); /* as Windows takes it */
        in += escaped ? 2 : 0;
    }
    *out = '\0';
    return (span){decoded, (size_t)(out - decoded)};
}

bool uri_is_data(const char *uri) {
    return span_starts_with(span_of(uri), "data:");
}

pcz_status uri_decode_data(arena *memory, const char *uri, span *out, pcz_error *error) {
    const span header = {uri, strcspn(uri, ",")};
    if (!uri[header.size]) {
        return FAIL(error, PCZ_ERROR_FORMAT, "its data URI has no comma");
    }
    const char *data = uri + header.size + 1;
    const bool is_base64 = span_ends_with(header, ";base64");
    *out = is_base64 && !strchr(data, '%') ? span_of(data) : decode_escapes(memory, data, false);
    const pcz_status status = !out->bytes ? PCZ_ERROR_MEMORY
                              : is_base64 ? base64_decode(memory, *out, out)
                                          : PCZ_OK;
    return status == PCZ_OK
               ? PCZ_OK
               : FAIL(error, status, "%s",
                      status == PCZ_ERROR_MEMORY ? "out of memory" : "its data URI is not base64");
}

char *uri_file_name(arena *memory, const char *uri) {
    return (char *)decode_escapes(memory, uri, true).bytes;
}

static bool climbs_out(const char *path) {
    for (size_t depth = 0; *path; path += *path == '/') {
        const span step = {path, strcspn(path, "/")};
        if (span_is(step, "..")) {
            if (depth-- == 0) {
                return true;
            }
        } else {
            depth += step.size > 0 && !span_is(step, ".");
        }
        path += step.size;
    }
    return false;
}

pcz_status uri_check_file(const char *uri, const char *name, pcz_error *error) {
    const bool has_scheme = uri[strcspn(uri, ":/\\")] == ':';
    const char *fault = strstr(uri, "://") || strncmp(name, "//", 2) == 0 ? "names a host"
                        : has_scheme || name[0] == '/' || climbs_out(name)
                            ? "leaves the level's folder"
                            : NULL;
    return fault ? FAIL(error, PCZ_ERROR_FORMAT,
                        "the URI \"%.200s\" %s; a level may use only files in or under its folder",
                        uri, fault)
                 : PCZ_OK;
}
