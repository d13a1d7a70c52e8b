#ifndef PCZ_IO_SUPPORT_BASE64_H
#define PCZ_IO_SUPPORT_BASE64_H

#include "io/support/text.h"

/* Puts `prefix` before it. Null if memory ran out. */
char *base64_encode(arena *memory, const char *prefix, span bytes);

/* PCZ_ERROR_FORMAT or PCZ_ERROR_MEMORY on failure. */
pcz_status base64_decode(arena *memory, span text, span *out);

#endif
