/* Worlds so deep or so long that recursion would overflow the stack. */
#include "support/scenes.h"

enum { MANY = 20000 };

/* Without the checks of `update`, which are slow by design. */
static const pcz_update *just_update(fixture *f) {
    assert_ok(f, pcz_world_update(f->world, &f->update));
    return f->update;
}

WORLD_TEST(a_very_deep_hierarchy_crosses_a_door_and_is_destroyed) {
    const hall h = build_hall(f);
    const pcz_node root = add_cube(f, h.a, v3(0, 0, 5));
    pcz_node leaf = root;
    for (uint32_t i = 1; i < MANY; i++) {
        leaf = add_node(f, (pcz_node_desc){.parent = leaf,
                                           .position = {1e-5, 0, 0},
                                           .flags = i % 2 ? PCZ_NODE_FOLLOWS_PARENT : 0});
    }
    just_update(f);
    assert_ok(f, pcz_node_set_position(f->world, root, v3(0, 0, -5)));
    assert_int_equal(just_update(f)->nodes_touched, MANY);
    assert_same(home_of(f, leaf), h.b);
    assert_status(f, pcz_node_set_parent(f->world, root, leaf, PCZ_KEEP_WORLD), PCZ_ERROR_ARGUMENT);
    assert_ok(f, pcz_node_destroy(f->world, root));
    assert_int_equal(just_update(f)->event_count, MANY);
}

/* Rooms 1 deep along -Z from z = 0. Returns the first. */
static pcz_zone build_corridor(fixture *f, bool carried, pcz_zone *last) {
    pcz_zone first = NO_ZONE;
    for (uint32_t i = 0; i < MANY; i++) {
        const pcz_node carrier = carried ? add_node(f, (pcz_node_desc){0}) : NO_NODE;
        const pcz_zone room = add_zone(f, (pcz_zone_desc){.carrier = carrier});
        if (i == 0) {
            first = room;
        } else {
            add_door(f, *last, room, doorway_at(-(double)i, -1, 1));
        }
        *last = room;
    }
    return first;
}

static void go_down_corridor(fixture *f, bool carried) {
    const pcz_vec3 start = v3(0, 0, -0.5);
    const pcz_vec3 end = v3(0, 0, 0.5 - MANY);
    pcz_zone last = NO_ZONE;
    const pcz_zone first = build_corridor(f, carried, &last);
    const pcz_node statue = add_cube(f, last, end);
    const pcz_node runner = add_cube(f, first, start);
    just_update(f);

    pcz_view_desc view = {.camera = {.zone = first, .eye = start}};
    assert_true(sees(cull(f, view), statue));
    view.budget = PCZ_BUDGET_UNLIMITED;
    assert_true(sees(cull(f, view), statue));
    const pcz_ray_desc ray = {.origin = start, .direction = AHEAD, .zone = first, .ignore = runner};
    assert_non_null(hit_on(cast_ray(f, ray), statue));

    assert_ok(f, pcz_node_set_position(f->world, runner, end));
    just_update(f);
    assert_int_equal(count_events(f, runner, PCZ_EVENT_CROSSED), MANY - 1);
    assert_same(home_of(f, runner), last);
}

WORLD_TEST(a_very_long_corridor_is_seen_shot_and_run_down) {
    go_down_corridor(f, false);
}

WORLD_TEST(so_is_a_train_with_a_carrier_for_each_carriage) {
    go_down_corridor(f, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_very_deep_hierarchy_crosses_a_door_and_is_destroyed),
        world_test(a_very_long_corridor_is_seen_shot_and_run_down),
        world_test(so_is_a_train_with_a_carrier_for_each_carriage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
