/* Error messages and log lines. Text that does not fit is cut between characters. */
#ifndef PCZ_BASE_MESSAGE_H
#define PCZ_BASE_MESSAGE_H

#include "base/memory.h"

#ifdef __MINGW32__
#define PRINTF_LIKE(format_at) __attribute__((format(gnu_printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#endif

/* These three ignore a null `error`. An argument may point into it. */
PRINTF_LIKE(2) void message_set(pcz_error *error, const char *format, ...);
PRINTF_LIKE(2) void message_append(pcz_error *error, const char *format, ...);
PRINTF_LIKE(2) void message_prepend(pcz_error *error, const char *format, ...);

PRINTF_LIKE(3) void message_log(const pcz_log *log, pcz_log_level level, const char *format, ...);

/* return FAIL(error, PCZ_ERROR_ARGUMENT, "the radius is %g", radius); */
#define FAIL(error, status, ...) (message_set(error, __VA_ARGS__), (pcz_status)(status))
#define FAIL_MEMORY(error) FAIL(error, PCZ_ERROR_MEMORY, "out of memory")

/* The ends of sentences that many checks share. */
#define NOT_A_COORDINATE "is NaN, infinite or beyond 1e15"
#define NOT_A_ROTATION "is NaN, infinite or too small to make unit length"
#define NOT_A_REGION "has a NaN, or a min above its max"
#define NOT_A_PLANE "has no normal, or is NaN, infinite or beyond 1e15"

/* Returns an error to the caller unless a descriptor's `reserved` array is zero. */
#define CHECK_RESERVED(desc, error)                                                                \
    TRY(RESERVED_IS_ZERO(desc) ? PCZ_OK                                                            \
                               : FAIL(error, PCZ_ERROR_ARGUMENT,                                   \
                                      "a reserved field is set: zero the descriptor first, or "    \
                                      "use the later version of pcz that it was written for"))

/* Returns a failed status to the caller. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const pcz_status tried = (call);                                                           \
        if (tried != PCZ_OK) {                                                                     \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

#endif
