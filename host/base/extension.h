/* A plugin's table of an extension: its size, and then the calls that it must have. */
#ifndef PCZ_BASE_EXTENSION_H
#define PCZ_BASE_EXTENSION_H

#include <pcz/common.h>

#include <string.h>

static inline bool extension_is_whole(const void *table, size_t size, size_t call_count) {
    uint32_t own_size = 0;
    memcpy(&own_size, table, sizeof own_size);
    bool is_whole = own_size >= size;
    for (size_t i = 1; is_whole && i <= call_count; i++) {
        void (*call)(void) = NULL;
        memcpy(&call, (const char *)table + i * sizeof call, sizeof call);
        is_whole = call != NULL;
    }
    return is_whole;
}

#endif
