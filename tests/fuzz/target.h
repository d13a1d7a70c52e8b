/* What a fuzz target is, and what it may call. meson.build lists the targets. */
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include <pcz/pcz.h>
#include <stdio.h>
#include <stdlib.h>

/* Each target defines it. It aborts if an input shows a fault, and may write files in the working
 * directory. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A target sets it when an input was not refused, so that a seed that has gone stale is noticed. */
extern bool fuzz_accepted;

static inline void fuzz_require(bool holds, const char *what, const char *why) {
    if (!holds) {
        printf("%s: %s\n", what, why);
        fflush(stdout);
        abort();
    }
}

void fuzz_write_file(const char *path, const void *data, size_t size);

/* With the default plugins. It lasts as long as the process. */
pcz_registry *fuzz_registry(void);

#endif
