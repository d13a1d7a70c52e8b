/* Runs a test once with each zone type, in a fresh world whose memory is accounted for.
 *
 *     WORLD_TEST(a_new_world_has_one_zone) {
 *         assert_int_equal(pcz_world_zones(f->world, NULL, 0), 1);
 *     }
 *     ...
 *     const struct CMUnitTest tests[] = {world_test(a_new_world_has_one_zone)};
 */
#ifndef TESTS_SUPPORT_FIXTURE_H
#define TESTS_SUPPORT_FIXTURE_H

#include "counting_allocator.h"
#include "vec.h"

#include <pcz/pcz.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef struct fixture {
    pcz_registry *registry;
    const char *zone_type;
    pcz_world *world;
    pcz_view *view;
    pcz_query *query;
    const pcz_update *update;  /* the last one that `update` made */
    counting_allocator memory; /* of the world, the view and the query */
    char context[160];         /* such as a seed; printed if the test fails */
    const char *doing;         /* likewise; may be null */
} fixture;

#define WORLD_TEST(name)                                                                           \
    static void name##_body(fixture *f);                                                           \
    static void name(void **state) {                                                               \
        fixture_run(*state, name##_body);                                                          \
    }                                                                                              \
    static void name##_body(fixture *f)

/* For a test that no zone type could affect. */
#define ONE_WORLD_TEST(name)                                                                       \
    static void name##_body(fixture *f);                                                           \
    static void name(void **state) {                                                               \
        fixture_run_once(*state, name##_body);                                                     \
    }                                                                                              \
    static void name##_body(fixture *f)

#define world_test(name) cmocka_unit_test_setup_teardown(name, fixture_setup, fixture_teardown)

/* A failure shows the call and the library's own messages. */
#define assert_ok(f, call) fixture_expect(f, call, PCZ_OK, #call, __FILE__, __LINE__)
#define assert_status(f, call, status) fixture_expect(f, call, status, #call, __FILE__, __LINE__)

#define assert_same(a, b) assert_int_equal((a).bits, (b).bits)
#define assert_at(a, b, tolerance)                                                                 \
    fixture_expect_near(v3_distance(a, b), 0, tolerance, "the distance from " #a " to " #b,        \
                        __FILE__, __LINE__)
#define assert_near(a, b, tolerance) fixture_expect_near(a, b, tolerance, #a, __FILE__, __LINE__)

int fixture_setup(void **state);
int fixture_teardown(void **state);

/* Calls `body` with each zone type that needs no options, and fails if memory is left over. */
void fixture_run(fixture *f, void (*body)(fixture *f));
void fixture_run_once(fixture *f, void (*body)(fixture *f));

/* Replaces the world with an empty one. The view and the query stay. */
void fixture_reset(fixture *f);
/* Destroys the world, the view and the query. */
void fixture_clear(fixture *f);

void fixture_expect(const fixture *f, pcz_status status, pcz_status expected, const char *call,
                    const char *file, int line);
void fixture_expect_near(double value, double expected, double tolerance, const char *text,
                         const char *file, int line);

#endif
