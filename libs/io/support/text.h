/* Text and numbers, read the same way in every locale. */
#ifndef PCZ_IO_SUPPORT_TEXT_H
#define PCZ_IO_SUPPORT_TEXT_H

#include "io/support/arena.h"

/* Bytes that need not end with a zero. */
typedef struct span {
    const char *bytes;
    size_t size;
} span;

span span_of(const char *text);
span span_after(span text, size_t skipped);

/* These four ignore the case of ASCII letters. */
bool span_is(span text, const char *word);
bool span_starts_with(span text, const char *prefix);
bool span_ends_with(span text, const char *suffix);
bool span_contains(span text, const char *word);

/* A finite decimal number, and nothing else. */
bool span_to_number(span text, double *out);

/* `out` has room for it and a zero. */
void span_copy_lower(span text, char *out);

/* These two give null if memory ran out. */
char *span_to_lower(arena *memory, span text);
/* A byte that is not part of UTF-8 is taken as Latin-1. */
char *span_to_utf8(arena *memory, span text);

/* Drops a byte-order mark, and converts text that has the mark of UTF-16. */
pcz_status span_drop_mark(arena *memory, span *text, pcz_error *error);

bool text_is_utf8(const char *text);

#endif
