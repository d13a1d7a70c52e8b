/* With no budget given, a view merges early in an open plan and nowhere else. */
#include "support/scenes.h"

enum { SIDE = 32, LENGTH = 80 };

ONE_WORLD_TEST(a_hall_of_pillars_is_merged_well_within_the_budget_and_loses_nothing) {
    pcz_zone bays[SIDE * SIDE];
    pcz_node cubes[SIDE * SIDE];
    bool truly_seen[SIDE * SIDE];
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const uint32_t row = i / SIDE;
        const double x = 10.0 * (i % SIDE), z = 10.0 * row;
        bays[i] = add_zone(f, (pcz_zone_desc){0});
        cubes[i] = add_cube(f, bays[i], v3(x + 3, 2, z + 6));
        if (x > 0) {
            add_opening(f, bays[i], bays[i - 1], v3(x, 0, z + 9.75), v3(x, 0, z + 0.25));
        }
        if (z > 0) {
            add_opening(f, bays[i], bays[i - SIDE], v3(x + 0.25, 0, z), v3(x + 9.75, 0, z));
        }
    }
    update(f);
    pcz_view_desc desc = {square_camera(bays[0], v3(2, 2, 3), v3(1, 0, 1)), .flags = PCZ_VIEW_BEAMS,
                          .budget = 1 << 16};
    const pcz_visible *seen = cull(f, desc);
    const uint32_t exact_beams = seen->beam_count;
    const uint32_t exact_objects = seen->object_count;
    assert_true(seen->exact && seen->object_count > SIDE * SIDE / 4);
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        truly_seen[i] = sees(seen, cubes[i]);
    }
    desc.budget = 0;
    seen = cull(f, desc);
    assert_false(seen->exact);
    assert_in_range(seen->beam_count, 1, exact_beams / 2);
    assert_in_range(seen->object_count, exact_objects, exact_objects * 5 / 3);
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        assert_true(sees(seen, cubes[i]) || !truly_seen[i]);
    }
}

ONE_WORLD_TEST(a_long_corridor_behind_a_double_door_is_exact_for_both_eyes) {
    const corridor c = build_corridor(f, LENGTH, false);
    const pcz_zone porch = add_zone(f, (pcz_zone_desc){0});
    add_door(f, porch, c.first, doorway_at(0, -1, 0));
    add_door(f, porch, c.first, doorway_at(0, 0, 1));
    update(f);
    const pcz_camera other = square_camera(porch, v3(0.001, 0, 3), AHEAD);
    const pcz_visible *seen = cull(f, (pcz_view_desc){square_camera(porch, v3(-0.001, 0, 3), AHEAD),
                                                      &other, .flags = PCZ_VIEW_BEAMS});
    assert_true(seen->exact);
    assert_int_equal(seen->beam_count, 2 * (1 + 2 * LENGTH));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_hall_of_pillars_is_merged_well_within_the_budget_and_loses_nothing),
        world_test(a_long_corridor_behind_a_double_door_is_exact_for_both_eyes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
