#include "check/plugin/trial.h"

#include "base/extension.h"
#include "base/plain_numbers.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void trial_enter(trial *t, const char *call) {
    t->board->call = call;
    t->board->progress++;
}

void trial_fail(trial *t, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    plain_numbers_begin(); /* for good: this process is about to end */
    vsnprintf(t->board->finding.message, sizeof t->board->finding.message, format, arguments);
    va_end(arguments);
    t->board->failed = true;
    _exit(EXIT_FAILURE);
}

void trial_remark(trial *t, const char *format, ...) {
    pcz_error remark;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(remark.message, sizeof remark.message, format, arguments);
    va_end(arguments);
    message_append(&t->board->finding, "; %s", remark.message);
}

const void *trial_extension(trial *t, const char *id, size_t size, size_t call_count) {
    trial_enter(t, "extension");
    const char *table = subject_extension(t->type, id);
    if (!table) {
        trial_remark(t, "'%s' has none", t->type->table.name);
    } else if (!extension_is_whole(table, size, call_count)) {
        trial_fail(t, "its %s table has too small a struct_size, or lacks a function", id);
    }
    return table;
}

void *trial_allocate(trial *t, size_t size) {
    void *block = calloc(1, size ? size : 1);
    if (!block) {
        trial_fail(t, "the checker ran out of memory");
    }
    return block;
}
