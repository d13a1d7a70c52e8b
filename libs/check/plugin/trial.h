/* One rule being tried on one plugin. All of this runs in a child process, which ends at the first
 * failure and so frees nothing. */
#ifndef PCZ_CHECK_PLUGIN_TRIAL_H
#define PCZ_CHECK_PLUGIN_TRIAL_H

#include "base/message.h"
#include "check/plugin/subject.h"

#include <stdatomic.h>

/* Whatever goes wrong is noticed under every rule, but fails only the rules that answer for it. */
typedef uint32_t fault_kinds;
enum {
    FAULT_STATUS = 1 << 0,
    FAULT_MISSED = 1 << 1,
    FAULT_NOT_HELD = 1 << 2,
    FAULT_TWICE = 1 << 3,
    FAULT_INEXACT = 1 << 4,
    FAULT_SINK_OVERRUN = 1 << 5,
    FAULT_IGNORED_STOP = 1 << 6,
    FAULT_BAD_REQUEST = 1 << 7,
    FAULT_BLOCK_OVERRUN = 1 << 8,
    FAULT_LEAK = 1 << 9,
    FAULT_QUERY_ALLOCATES = 1 << 10,
    FAULT_OUTPUT = 1 << 11,
    FAULT_TOO_DEEP = 1 << 12,
    FAULT_WRONG_ANSWER = FAULT_STATUS | FAULT_MISSED | FAULT_NOT_HELD | FAULT_TWICE
};

/* The memory that the child shares with its parent. */
typedef struct trial_board {
    atomic_uint progress;       /* rises as each call begins */
    _Atomic(const char *) call; /* the latest; a literal, so good in both processes */
    const char *guarded;        /* what is write-protected now, if anything; a literal too */
    char type[128];
    bool finished, failed;
    pcz_error finding; /* the failure, or a remark on a pass */
} trial_board;

typedef struct trial {
    const pcz_plugin_check_desc *desc;
    fault_kinds faults;
    trial_board *board;
    subject subject;
    const subject_type *type; /* the one on trial */
} trial;

/* Marks the start of a call into the plugin. */
void trial_enter(trial *t, const char *call);

PRINTF_LIKE(2) _Noreturn void trial_fail(trial *t, const char *format, ...);

/* Fails if the rule answers for that kind of fault. */
#define TRIAL_FAULT(t, kind, ...) ((t)->faults & (kind) ? trial_fail(t, __VA_ARGS__) : (void)0)

/* Adds to the message of a pass. */
PRINTF_LIKE(2) void trial_remark(trial *t, const char *format, ...);

/* The type's table of an extension, which must have that size and its first `call_count` calls.
 * Null, with a remark, if it has none. */
const void *trial_extension(trial *t, const char *id, size_t size, size_t call_count);

/* Zeroed memory for `free`. */
void *trial_allocate(trial *t, size_t size);

#endif
