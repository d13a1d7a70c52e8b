/* Worlds so deep or so long that recursion would overflow the stack. */
#include "support/scenes.h"
#include "support/small_stack.h"

ONE_WORLD_TEST(a_very_deep_hierarchy_is_moved_regrafted_and_destroyed) {
    const hall h = build_hall(f);
    const pcz_node root = add_cube(f, h.a, v3(0, 0, 5));
    const pcz_node other_root = add_cube(f, h.c, v3(0, 0, -15));
    pcz_node leaf = root;
    for (uint32_t i = 1; i < VERY_MANY; i++) {
        leaf = add_node(f, (pcz_node_desc){.parent = leaf,
                                           .position = {5e-6, 0, 0},
                                           .flags = i % 2 ? PCZ_NODE_FOLLOWS_PARENT : 0});
    }
    assert_ok(f, pcz_node_set_bounds(f->world, leaf, cube_of(0.1)));
    const pcz_light light = add_light(f, (pcz_light_desc){.node = leaf, .range = 1});
    just_update(f);
    assert_ok(f, pcz_node_set_position(f->world, root, v3(0, 0, -5)));
    assert_int_equal(just_update(f)->nodes_touched, VERY_MANY);
    assert_same(home_of(f, leaf), h.b);
    assert_true(sees(look_down_hall(f, &h), leaf));
    assert_same(cull(f, (pcz_view_desc){.camera = {.node = leaf}})->start, h.b);

    assert_status(f, pcz_node_set_parent(f->world, root, leaf, PCZ_KEEP_WORLD), PCZ_ERROR_ARGUMENT);
    const pcz_node graft = add_cube(f, h.b, v3(1, 0, -5));
    assert_ok(f, pcz_node_set_parent(f->world, graft, leaf, PCZ_KEEP_WORLD));
    assert_ok(f, pcz_node_set_parent(f->world, root, other_root, PCZ_KEEP_LOCAL));
    assert_ok(f, pcz_node_teleport(f->world, other_root, v3(0, 0, -19), NO_ZONE));
    just_update(f);
    assert_at(position_of(f, graft), v3(1, 0, -24), 1e-6);
    pcz_zone lit = {0};
    assert_ok(f, pcz_light_zones(f->world, light, &lit, 1, &(uint32_t){0}));
    assert_same(lit, h.d);

    assert_ok(f, pcz_node_destroy(f->world, root));
    assert_int_equal(update(f)->event_count, VERY_MANY + 1);
}

static void look_down(fixture *f, const corridor *c, pcz_node statue) {
    pcz_view_desc view = {.camera = {.zone = c->first, .eye = c->start}};
    assert_true(sees(cull(f, view), statue));
    view.budget = PCZ_BUDGET_UNLIMITED;
    const pcz_visible *visible = cull(f, view);
    assert_true(sees(visible, statue) && visible->light_count == 1);
    const pcz_explanation *why = NULL;
    assert_ok(f, pcz_view_explain(f->view, f->world, statue, &why));
    assert_int_equal(why->portal_count, visible->zone_count - 1);
}

static void ask_down(fixture *f, const corridor *c, pcz_node statue, pcz_light light) {
    const pcz_ray_desc ray = {c->start, AHEAD, .zone = c->first, .mode = PCZ_RAY_ALL};
    assert_non_null(hit_on(cast_ray(f, ray), statue));
    assert_same(trace(f, (pcz_trace_desc){c->start, c->end, .zone = c->first})->zone, c->last);
    pcz_overlap_desc blast = {PCZ_OVERLAP_SPHERE, .center = c->start, .radius = VERY_MANY,
                              .zone = c->first};
    for (; blast.spread <= PCZ_SPREAD_IN_SIGHT; blast.spread++) {
        assert_non_null(hit_on(overlap(f, blast), statue));
    }
    const pcz_hits *casters = NULL;
    uint32_t count = 0;
    assert_ok(f, pcz_query_casters(f->query, f->world, light, 0, &casters));
    assert_non_null(hit_on(casters, statue));
    assert_ok(f, pcz_node_lights(f->world, statue, NULL, 0, &count));
    assert_int_equal(count, 1);
}

static void go_down_corridor(fixture *f, uint32_t length, bool carried) {
    f->zone_type = "default";
    fixture_reset(f);
    const corridor c = build_corridor(f, length, carried);
    const pcz_node statue = add_cube(f, c.last, c.end);
    const pcz_node runner = add_cube(f, c.first, c.start);
    const pcz_node cable =
        add_node(f, (pcz_node_desc){.zone = c.first,
                                    .position = c.start,
                                    .bounds = {{0.5, 0, 1.0 - length}, {0.6, 0.1, 0}}});
    const pcz_light light = add_light(f, (pcz_light_desc){.node = cable});
    just_update(f);
    assert_int_equal(zones_touched(f, cable), length);
    look_down(f, &c, statue);
    ask_down(f, &c, statue, light);

    assert_ok(f, pcz_node_destroy(f->world, cable));
    assert_ok(f, pcz_node_set_position(f->world, runner, c.end));
    just_update(f);
    assert_int_equal(count_events(f, runner, PCZ_EVENT_CROSSED), length - 1);
    assert_same(home_of(f, runner), c.last);
}

ONE_WORLD_TEST(a_very_long_corridor_is_lit_seen_shot_and_run_down) {
    go_down_corridor(f, VERY_MANY, false);
}

ONE_WORLD_TEST(so_is_a_train_with_a_carrier_for_each_carriage) {
    go_down_corridor(f, VERY_MANY / 4, true);
}

static void *run(void *status) {
    const struct CMUnitTest tests[] = {
        world_test(a_very_deep_hierarchy_is_moved_regrafted_and_destroyed),
        world_test(a_very_long_corridor_is_lit_seen_shot_and_run_down),
        world_test(so_is_a_train_with_a_carrier_for_each_carriage),
    };
    *(int *)status = cmocka_run_group_tests(tests, NULL, NULL);
    return NULL;
}

int main(void) {
    return run_on_small_stack(run);
}
