#ifndef PCZ_IO_SUPPORT_BASE64_H
#define PCZ_IO_SUPPORT_BASE64_H

#include "io/support/text.h"

#include <stdio.h>

/* Returns the size of the text. `stream` may be null. */
uint64_t base64_write(FILE *stream, span bytes);

/* Fails with PCZ_ERROR_FORMAT or PCZ_ERROR_MEMORY, and leaves the message to the caller. */
pcz_status base64_decode(arena *memory, span text, span *out);

#endif
