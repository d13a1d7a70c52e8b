#include "harness.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const char *running;
static unsigned number;
static char context[200];

int run_tests(const test_case *tests, size_t count) {
    printf("1..%u\n", (unsigned)count);
    for (number = 1; number <= count; number++) {
        running = tests[number - 1].name;
        context[0] = '\0';
        tests[number - 1].run();
        printf("ok %u - %s\n", number, running);
        fflush(stdout);
    }
    return EXIT_SUCCESS;
}

void set_context(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
}

void fail_test(const char *condition, const char *file, int line) {
    printf("not ok %u - %s\n# %s:%d: %s\n# %s\n", number, running, file, line, condition, context);
    exit(EXIT_FAILURE);
}

void *allocate_or_fail(size_t count, size_t size) {
    void *block = calloc(count + 1, size);
    CHECK(block != NULL);
    return block;
}
