/* A minimal TAP runner. These tests need only the C library, so that every cross build runs them.
 */
#ifndef TESTS_PLUGINS_HARNESS_H
#define TESTS_PLUGINS_HARNESS_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

#define TEST(function)                                                                             \
    { #function, function }

int run_tests(const test_case *tests, size_t count);

/* Says what is being tried, for the report of a later failure. */
__attribute__((format(printf, 1, 2))) void set_context(const char *format, ...);

/* Reports the running test as failed and ends the program. */
_Noreturn void fail_test(const char *condition, const char *file, int line);

#define CHECK(condition) ((condition) ? (void)0 : fail_test(#condition, __FILE__, __LINE__))

/* Zeroed, and never null. */
void *allocate_or_fail(size_t count, size_t size);

#endif
