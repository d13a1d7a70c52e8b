/* JSON text on its way into and out of jansson, which refuses some valid JSON: integers past 64
 * bits, reals past a double, half a surrogate pair, and a zero in a key. Each is smuggled through
 * as text that starts with one of Unicode's noncharacters, and is put back on writing. */
#ifndef PCZ_IO_SUPPORT_JSON_TEXT_H
#define PCZ_IO_SUPPORT_JSON_TEXT_H

#include "io/support/text.h"

#include <jansson.h>
#include <stdio.h>

/* Replaces `text` with a copy if it has any such thing. False if memory ran out. */
bool json_text_disguise(arena *memory, span *text);

/* Whether it is a number, in disguise or not. One past a double gives the largest double. */
bool json_text_number(const json_t *value, double *out);

/* A string that is written as `prefix` and then one of the blobs in base64, so that the encoding of
 * a large blob is never held in memory. Null if memory ran out. */
json_t *json_text_blob(const char *prefix, uint32_t index);

/* Writes what jansson dumped, with the disguises off. Returns the size; `stream` may be null. */
uint64_t json_text_write(FILE *stream, span dumped, const span *blobs, uint32_t blob_count);

#endif
