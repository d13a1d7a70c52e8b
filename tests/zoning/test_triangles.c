/* The library on a caller's own triangles, and on those that make no level. */
#include "geom/polygon.h"
#include "support/fixture.h"
#include "support/random.h"
#include "zoning/hall.h"
#include "zoning/min_cut.h"

#include <pcz/zoning.h>

#include <string.h>

#define DONE(call) assert_int_equal(call, PCZ_OK)

enum { MOST_TRIANGLES = MOST_HALL_TRIANGLES, ROOMS = 5 };

static pcz_triangle triangles[MOST_TRIANGLES];
static uint32_t count;

static void add_quad(pcz_vec3 corner, pcz_vec3 u, pcz_vec3 v) {
    const pcz_vec3 far = vec_add(vec_add(corner, u), v);
    triangles[count++] =
        (pcz_triangle){{corner, vec_add(corner, u), far}, PCZ_TRIANGLE_DOUBLE_SIDED};
    triangles[count++] =
        (pcz_triangle){{corner, far, vec_add(corner, v)}, PCZ_TRIANGLE_DOUBLE_SIDED};
}

/* Rooms of 4 by 3 by 5 along x, with a door at alternate ends of each wall between them. */
static pcz_zoning_desc row_of_rooms(void) {
    const pcz_vec3 along = {4 * ROOMS, 0, 0}, up = {0, 3, 0}, deep = {0, 0, 5};
    count = 0;
    add_quad(vec_splat(0), deep, along);
    add_quad(up, along, deep);
    add_quad(vec_splat(0), along, up);
    add_quad(deep, up, along);
    add_quad(vec_splat(0), up, deep);
    add_quad(along, deep, up);
    for (int i = 1; i < ROOMS; i++) {
        add_quad(v3(4 * i, 2, 0), v3(0, 1, 0), deep);
        add_quad(v3(4 * i, 0, i % 2), v3(0, 2, 0), v3(0, 0, 4));
    }
    return (pcz_zoning_desc){.triangles = triangles, .triangle_count = count};
}

ONE_WORLD_TEST(the_answer_goes_straight_into_a_world) {
    const pcz_zoning_desc desc = row_of_rooms();
    pcz_zoning *found = NULL;
    DONE(pcz_zoning_find(&desc, &found, NULL));
    pcz_zone zones[1 + ROOMS] = {pcz_world_default_zone(f->world)};
    assert_int_equal(found->zone_count, 1 + ROOMS);
    for (uint32_t i = found->kept_zone_count; i < found->zone_count; i++) {
        pcz_zone_create(f->world, &(pcz_zone_desc){.volume = found->zones[i].volume}, &zones[i]);
    }
    for (uint32_t i = 0; i < found->portal_count; i++) {
        const pcz_found_portal *each = &found->portals[i];
        const pcz_portal_desc portal = {
            .zone = zones[each->zone],
            .target = zones[each->target],
            .shape = {.corners = each->corners, .corner_count = each->corner_count}};
        pcz_portal_create(f->world, &portal, NULL);
    }
    DONE(pcz_world_update(f->world, NULL));
    assert_int_equal(pcz_world_portals(f->world, NULL, 0), 2 * (ROOMS - 1));
    assert_near(found->portals[0].open_area, 2, 0.01);
    for (int i = 0; i < ROOMS; i++) {
        pcz_zone zone;
        DONE(pcz_world_locate(f->world, v3(4 * i + 2, 0, 2), &zone));
        assert_same(zone, zones[pcz_zoning_locate(found, v3(4 * i + 2, 1.5, 2))]);
        assert_int_not_equal(zone.bits, zones[0].bits);
    }
    /* An end wall is seen from its room, and from outdoors. */
    const uint32_t *listed = found->triangle_zones + found->triangle_starts[8];
    assert_int_equal(found->triangle_starts[9] - found->triangle_starts[8], 2);
    assert_int_equal(listed[0], 0);
    assert_int_equal(listed[1], pcz_zoning_locate(found, v3(2, 1, 2)));
    pcz_zoning_destroy(found);
}

static void run_backwards(void *calls, void (*task)(void *, uint32_t), void *work, uint32_t tasks) {
    ++*(uint32_t *)calls;
    while (tasks-- > 0) {
        task(work, tasks);
    }
}

static void jobs_change_no_byte(void **state) {
    (void)state;
    pcz_zoning_desc desc = row_of_rooms();
    pcz_zoning *alone = NULL, *shared = NULL;
    DONE(pcz_zoning_find(&desc, &alone, NULL));
    uint32_t calls = 0;
    desc.options.jobs = (pcz_jobs){.run = run_backwards, .user = &calls, .width = 3};
    DONE(pcz_zoning_find(&desc, &shared, NULL));
    assert_true(calls > 0);
    assert_int_equal(alone->portal_count, shared->portal_count);
    for (uint32_t i = 0; i < alone->portal_count; i++) {
        assert_memory_equal(alone->portals[i].corners, shared->portals[i].corners,
                            4 * sizeof(pcz_vec3));
    }
    assert_memory_equal(alone->triangle_zones, shared->triangle_zones,
                        alone->triangle_starts[count] * sizeof(uint32_t));
    pcz_zoning_destroy(alone);
    pcz_zoning_destroy(shared);
}

static uint32_t count_zones(uint32_t triangle_count) {
    pcz_zoning *found = NULL;
    DONE(pcz_zoning_find(
        &(pcz_zoning_desc){.triangles = triangles, .triangle_count = triangle_count}, &found,
        NULL));
    const uint32_t zones = found->zone_count - found->kept_zone_count;
    for (uint32_t i = 0; zones > 0 && i < triangle_count; i++) {
        assert_true(found->triangle_starts[i + 1] > found->triangle_starts[i]);
    }
    pcz_zoning_destroy(found);
    return zones;
}

static void what_has_no_rooms_gets_no_zones(void **state) {
    (void)state;
    memset(triangles, 0, sizeof triangles);
    assert_int_equal(count_zones(0), 0);
    assert_int_equal(count_zones(50), 0);
    row_of_rooms();
    assert_int_equal(count_zones(1), 0);
    assert_int_equal(count_zones(2), 0);
    assert_true(count_zones(12) <= 1);
    rng random = {3};
    for (uint32_t i = 0; i < 400; i++) {
        const pcz_vec3 at = rng_in_box(&random, (pcz_box){{0, 0, 0}, {20, 20, 20}});
        for (int k = 0; k < 3; k++) {
            triangles[i].corners[k] = vec_along(at, rng_direction(&random), 2);
        }
    }
    assert_true(count_zones(400) <= 2);
}

static void degenerate_and_stray_triangles_do_not_spoil_the_rest(void **state) {
    (void)state;
    row_of_rooms();
    const pcz_vec3 a = {1, 1, 1}, b = {9, 2, 3}, far = {1e14, -1e14, 1e14};
    const pcz_triangle odd[] = {{{a, a, a}, 0},
                                {{a, b, b}, 0},
                                {{a, vec_lerp(a, b, 0.3), b}, 0},
                                {{far, vec_scale(far, 0.5), {1e14, 0, 1e14}}, 0},
                                {{{-1e9, -1, -1e9}, {-1e9, -1, 3e9}, {3e9, -1, -1e9}}, 0},
                                triangles[0]};
    memcpy(triangles + count, odd, sizeof odd);
    assert_int_equal(count_zones(count + sizeof odd / sizeof *odd), ROOMS);
}

/* The planes of two terraces pass through the rooms with half a millimetre between them. */
static void a_thin_cell_makes_no_crack_in_a_sound_wall(void **state) {
    (void)state;
    pcz_zoning_desc desc = row_of_rooms();
    add_quad(v3(-20, 2.5, 10), v3(0, 0, 60), v3(60, 0, 0));
    add_quad(v3(-20, 2.5, -5), v3(60, 0, 0), v3(0, -0.004, -60));
    desc.triangle_count = count;
    pcz_zoning *found = NULL;
    DONE(pcz_zoning_find(&desc, &found, NULL));
    assert_int_equal(found->zone_count, 1 + ROOMS);
    assert_int_equal(found->portal_count, ROOMS - 1);
    pcz_zoning_destroy(found);
}

static void a_hall_is_not_taken_for_a_room_in_another_unit(void **state) {
    (void)state;
    const hall_desc halls[] = {
        {{61, 9.1, 30.3}, .wall = 0.3, .door = 2.1, .gate = 4.5, .furniture = 1.1, .bays = 6},
        {{93, 31, 27.3}, .wall = 1.2, .door = 3, .furniture = 0.9, .bays = 8},
        {{121, 24.2, 83}, .wall = 0.4, .door = 2.1, .gate = 19, .furniture = 1},
        {{8.3, 2.7, 5.1}, .wall = 0.15, .door = 2.05, .furniture = 0.75}};
    const double metres[] = {1, 1 / 0.0254, 100, 1000};
    for (uint32_t i = 0; i < 16 * sizeof halls / sizeof *halls; i++) {
        hall_desc hall = halls[i / 16];
        hall.door *= i % 2;
        hall.gate *= i % 2;
        hall.furniture *= i >> 1 & 1;
        const double metre = metres[i / 4 % 4];
        const pcz_zoning_desc desc = {.triangles = triangles,
                                      .triangle_count = hall_raise(hall, metre, triangles)};
        pcz_zoning *found = NULL;
        DONE(pcz_zoning_find(&desc, &found, NULL));
        assert_near(found->metre, metre, 0.02 * metre);
        pcz_zoning_destroy(found);
    }
}

static void assert_refused(pcz_zoning_desc desc, pcz_status status, const char *words) {
    pcz_zoning *found = NULL;
    pcz_error error;
    assert_int_equal(pcz_zoning_find(&desc, &found, &error), status);
    assert_null(found);
    assert_non_null(strstr(error.message, words));
}

static void bad_input_is_refused_by_its_cause(void **state) {
    (void)state;
    assert_refused((pcz_zoning_desc){.triangle_count = 1}, PCZ_ERROR_ARGUMENT, "null");
    assert_refused((pcz_zoning_desc){.triangles = triangles, .triangle_count = UINT32_MAX},
                   PCZ_ERROR_LIMIT, "limit");
    assert_refused((pcz_zoning_desc){.options.metre = -1}, PCZ_ERROR_ARGUMENT, "metre");
    assert_refused((pcz_zoning_desc){.options.tolerance = NAN}, PCZ_ERROR_ARGUMENT, "tolerance");
    assert_refused((pcz_zoning_desc){.options.flags = 64}, PCZ_ERROR_ARGUMENT, "flag");
    assert_refused((pcz_zoning_desc){.reserved = {1}}, PCZ_ERROR_ARGUMENT, "reserved");
    const pcz_zoning_desc desc = row_of_rooms();
    pcz_zoning *found = NULL;
    assert_int_equal(pcz_zoning_find_leaks(&desc, &found, NULL), PCZ_ERROR_ARGUMENT);
    assert_int_equal(pcz_zoning_find(NULL, &found, NULL), PCZ_ERROR_ARGUMENT);
    triangles[7].corners[2].y = NAN;
    assert_refused(desc, PCZ_ERROR_ARGUMENT, "triangle 7");
}

enum { NODES = 10 };

static double cost_of_cut(uint32_t inside, const double *pulls, const double *links) {
    double cost = 0;
    for (uint32_t a = 0; a < NODES; a++) {
        cost += greater(inside >> a & 1 ? -pulls[a] : pulls[a], 0);
        for (uint32_t b = 0; b < a; b++) {
            cost += (inside >> a ^ inside >> b) & 1 ? links[a * NODES + b] : 0;
        }
    }
    return cost;
}

static void no_cut_is_cheaper_than_the_minimum(void **state) {
    (void)state;
    const pcz_allocator allocator = memory_allocator_or_default(NULL);
    min_cut cut = {.allocator = &allocator};
    for (uint32_t seed = 0; seed < seed_count(200); seed++) {
        rng random = {seed};
        double pulls[NODES], links[NODES * NODES] = {0};
        assert_true(cut_begin(&cut, NODES));
        for (uint32_t a = 0; a < NODES; a++) {
            cut.nodes.items[a].pull = pulls[a] =
                rng_chance(&random, 0.5) ? rng_between(&random, -4, 4) : 0;
            for (uint32_t b = 0; b < a; b++) {
                if (rng_chance(&random, 0.3)) {
                    cut_link(&cut, a, b, links[a * NODES + b] = rng_between(&random, 0, 2));
                }
            }
        }
        assert_true(cut_solve(&cut));
        uint32_t inside = 0;
        for (uint32_t a = 0; a < NODES; a++) {
            inside |= (uint32_t)cut_is_inside(&cut, a) << a;
        }
        const double found = cost_of_cut(inside, pulls, links);
        for (uint32_t other = 0; other < 1u << NODES; other++) {
            assert_true(found <= cost_of_cut(other, pulls, links) + 1e-9);
        }
    }
    cut_release(&cut);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(the_answer_goes_straight_into_a_world),
        cmocka_unit_test(jobs_change_no_byte),
        cmocka_unit_test(what_has_no_rooms_gets_no_zones),
        cmocka_unit_test(degenerate_and_stray_triangles_do_not_spoil_the_rest),
        cmocka_unit_test(a_thin_cell_makes_no_crack_in_a_sound_wall),
        cmocka_unit_test(a_hall_is_not_taken_for_a_room_in_another_unit),
        cmocka_unit_test(bad_input_is_refused_by_its_cause),
        cmocka_unit_test(no_cut_is_cheaper_than_the_minimum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
