#include "cmocka.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

enum { PASSED, FAILED, SKIPPED };

static jmp_buf way_out;

void print_message(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

void print_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

void _fail(const char *file, int line) { // NOLINT(bugprone-reserved-identifier)
    print_error("%s:%d: failed\n", file, line);
    longjmp(way_out, FAILED);
}

void stand_in_skip(void) {
    longjmp(way_out, SKIPPED);
}

void stand_in_expect(bool holds, const char *claim, const char *file, int line) {
    if (!holds) {
        print_error("untrue: %s\n", claim);
        _fail(file, line);
    }
}

void stand_in_compare(uintmax_t a, uintmax_t b, bool equal, const char *file, int line) {
    if ((a == b) != equal) {
        print_error("%ju %s %ju\n", a, equal ? "!=" : "==", b);
        _fail(file, line);
    }
}

static int try_fixture(int (*step)(void **state), void **state) {
    if (setjmp(way_out)) {
        return FAILED;
    }
    return step && step(state) != 0 ? FAILED : PASSED;
}

static int try_test(void (*test)(void **state), void **state) {
    switch (setjmp(way_out)) {
    case PASSED:
        test(state);
        return PASSED;
    case SKIPPED:
        return SKIPPED;
    default:
        return FAILED;
    }
}

static int run_one(const struct CMUnitTest *test, void *group_state) {
    void *state = group_state ? group_state : test->initial_state;
    if (try_fixture(test->setup_func, &state) == FAILED) {
        return FAILED;
    }
    const int outcome = try_test(test->test_func, &state);
    return try_fixture(test->teardown_func, &state) == FAILED ? FAILED : outcome;
}

int stand_in_run(const struct CMUnitTest *tests, size_t count, int (*setup)(void **state),
                 int (*teardown)(void **state)) {
    void *state = NULL;
    if (try_fixture(setup, &state) == FAILED) {
        return 1;
    }
    int failures = 0;
    printf("1..%zu\n", count);
    for (size_t i = 0; i < count; i++) {
        const int outcome = run_one(&tests[i], state);
        failures += outcome == FAILED;
        printf("%s %zu - %s%s\n", outcome == FAILED ? "not ok" : "ok", i + 1, tests[i].name,
               outcome == SKIPPED ? " # SKIP" : "");
        fflush(stdout);
    }
    return failures + (try_fixture(teardown, &state) == FAILED);
}
