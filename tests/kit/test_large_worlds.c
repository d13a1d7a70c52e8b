/* The kit, in worlds so deep or so long that recursion would overflow the stack. */
#include "graph_test.h"
#include "support/small_stack.h"

#include <pcz/kit/control.h>
#include <pcz/kit/sound.h>
#include <pcz/kit/tree.h>
#include <pcz/kit/watcher.h>

static pcz_node add_chain(fixture *f, pcz_node root) {
    for (uint32_t i = 0; i < VERY_MANY; i++) {
        root = add_node(f, (pcz_node_desc){.parent = root, .position = {1, 0, 0}});
    }
    assert_ok(f, pcz_node_set_bounds(f->world, root, cube_of(1)));
    return root;
}

static void inherit_down(fixture *f, pcz_node root, pcz_node tip) {
    pcz_tree *tree = NULL;
    pcz_selection *selection = NULL;
    const pcz_shown *shown = NULL;
    pcz_node_state inherited = {0};
    assert_ok(f, pcz_tree_create(f->world, &tree));
    assert_ok(f, pcz_selection_create(NULL, &selection));
    assert_ok(f, pcz_tree_set_state(tree, root, (pcz_node_state){.material = 7}));
    assert_ok(f, pcz_tree_get_state(tree, tip, NULL, &inherited));
    assert_int_equal(inherited.material, 7);
    const pcz_selection_desc desc = {&(pcz_object){.node = tip}, .object_count = 1};
    assert_ok(f, pcz_selection_run(selection, tree, &desc, &shown));
    assert_int_equal(shown->objects[0].material, 7);
    pcz_selection_destroy(selection);
    pcz_tree_destroy(tree);
}

ONE_WORLD_TEST(a_very_deep_hierarchy_inherits_is_measured_and_is_controlled) {
    const pcz_node root = add_node(f, (pcz_node_desc){0});
    const pcz_node tip = add_chain(f, root);
    const pcz_node target = add_node(f, (pcz_node_desc){.position = {VERY_MANY - 1, 1, 0}});
    just_update(f);
    inherit_down(f, root, tip);
    pcz_box box;
    assert_ok(f, pcz_subtree_bounds(f->world, root, &box));
    assert_near(box.max.x, VERY_MANY + 1, 1e-3);

    pcz_controls *controls = NULL;
    assert_ok(f, pcz_controls_create(f->world, &controls));
    assert_ok(f, pcz_controls_add_reach(controls, &(pcz_reach_desc){tip, .target = target}, NULL));
    assert_ok(f, pcz_controls_run(controls, 0));
    just_update(f);
    assert_at(position_of(f, tip), position_of(f, target), 1e-6);
    assert_ok(f, pcz_controls_replicate(controls, root, root, 0));
    assert_int_equal(pcz_controls_count(controls), 2);
    pcz_controls_destroy(controls);
}

GRAPH_TEST(a_very_long_corridor_is_searched_heard_and_watched) {
    f->zone_type = "default";
    fixture_reset(f);
    const corridor c = build_corridor(f, VERY_MANY, false);
    const pcz_spot from = {.position = c.start, c.first};
    const pcz_spot to = {.position = c.end, c.last};
    just_update(f);

    const pcz_zone_set *set = NULL;
    const pcz_path *path = NULL;
    assert_ok(f, pcz_graph_nearby(graph, f->world, &(pcz_nearby_desc){.from = from}, &set));
    assert_int_equal(set->count, VERY_MANY);
    const pcz_visible_set_desc sight = {c.first, .budget = PCZ_BUDGET_UNLIMITED};
    assert_ok(f, pcz_graph_visible_set(graph, f->world, &sight, &set));
    assert_true(set->count == VERY_MANY && set->exact);
    assert_ok(f, pcz_graph_path(graph, f->world, &(pcz_path_desc){from, .to = to}, &path));
    assert_near(path->length, VERY_MANY - 1, 1e-3);

    pcz_soundscape *scape = NULL;
    const pcz_hearing *hearing = NULL;
    uint32_t count = 0;
    assert_ok(f, pcz_soundscape_create(NULL, &scape, NULL));
    assert_ok(f, pcz_soundscape_listen(scape, f->world, from, &to, 1, &hearing));
    assert_ok(f, pcz_soundscape_portals(scape, 0, NULL, 0, &count));
    assert_int_equal(count, VERY_MANY - 1);
    pcz_soundscape_destroy(scape);

    pcz_watcher *watcher = NULL;
    const pcz_active_set *active = NULL;
    assert_ok(f, pcz_watcher_create(&(pcz_watcher_desc){.portals = VERY_MANY}, &watcher, NULL));
    assert_ok(f, pcz_watcher_update(watcher, graph, f->world, from, &active));
    assert_int_equal(active->zone_count, VERY_MANY);
    pcz_watcher_destroy(watcher);
}

static void *run(void *status) {
    const struct CMUnitTest tests[] = {
        world_test(a_very_deep_hierarchy_inherits_is_measured_and_is_controlled),
        world_test(a_very_long_corridor_is_searched_heard_and_watched),
    };
    *(int *)status = cmocka_run_group_tests(tests, NULL, NULL);
    return NULL;
}

int main(void) {
    return run_on_small_stack(run);
}
