/* The part of cmocka's interface that our tests use, for cross builds, where no package has it.
 * It reports in TAP. */
#ifndef TESTS_CROSS_CMOCKA_H
#define TESTS_CROSS_CMOCKA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*test_func)(void **state);
    int (*setup_func)(void **state);
    int (*teardown_func)(void **state);
    void *initial_state;
};

#define cmocka_unit_test_prestate_setup_teardown(test, setup, teardown, state)                     \
    { #test, test, setup, teardown, state }
#define cmocka_unit_test_setup_teardown(test, setup, teardown)                                     \
    cmocka_unit_test_prestate_setup_teardown(test, setup, teardown, NULL)
#define cmocka_unit_test(test) cmocka_unit_test_setup_teardown(test, NULL, NULL)
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    stand_in_run(tests, sizeof(tests) / sizeof *(tests), setup, teardown)

int stand_in_run(const struct CMUnitTest *tests, size_t count, int (*setup)(void **state),
                 int (*teardown)(void **state));
void stand_in_expect(bool holds, const char *claim, const char *file, int line);
void stand_in_compare(uintmax_t a, uintmax_t b, bool equal, const char *file, int line);
void stand_in_skip(void);
void print_message(const char *format, ...);
void print_error(const char *format, ...);
void _fail(const char *file, int line); // NOLINT(bugprone-reserved-identifier): cmocka's name

#define skip() stand_in_skip()
#define fail() _fail(__FILE__, __LINE__)
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), fail())

#define assert_true(claim) stand_in_expect(claim, #claim, __FILE__, __LINE__)
#define assert_false(claim) assert_true(!(claim))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_ptr_not_equal(a, b) assert_true((const void *)(a) != (const void *)(b))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_int_equal(a, b)                                                                     \
    stand_in_compare((uintmax_t)(a), (uintmax_t)(b), true, __FILE__, __LINE__)
#define assert_int_not_equal(a, b)                                                                 \
    stand_in_compare((uintmax_t)(a), (uintmax_t)(b), false, __FILE__, __LINE__)
#define assert_in_range(value, low, high)                                                          \
    assert_true(stand_in_is_between((uintmax_t)(value), (uintmax_t)(low), (uintmax_t)(high)))

static inline bool stand_in_is_between(uintmax_t value, uintmax_t low, uintmax_t high) {
    return low <= value && value <= high;
}

#endif
