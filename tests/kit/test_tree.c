/* Inherited state, switches, levels of detail and walks. */
#include "support/random.h"
#include "support/shorthand.h"

#include <pcz/kit/tree.h>
#include <string.h>

typedef struct garden {
    fixture *f;
    pcz_tree *tree;
    pcz_selection *selection;
    char shown[32];
} garden;

static garden start(fixture *f) {
    garden g = {.f = f};
    const pcz_allocator allocator = pcz_world_allocator(f->world);
    assert_ok(f, pcz_tree_create(f->world, &g.tree));
    assert_ok(f, pcz_selection_create(&allocator, &g.selection));
    return g;
}

static void finish(garden *g) {
    pcz_tree_destroy(g->tree);
    pcz_selection_destroy(g->selection);
}

static pcz_node add_leaf(fixture *f, char letter, pcz_node parent, double x) {
    return add_node(
        f, (pcz_node_desc){(uint64_t)letter, parent, .position = {x, 0, 0}, .bounds = cube_of(1)});
}

static const pcz_shown *select_all(garden *g, pcz_selection_desc desc) {
    static pcz_object objects[512];
    const pcz_shown *shown = NULL;
    update(g->f);
    desc.objects = objects;
    assert_ok(g->f, pcz_zone_nodes(g->f->world, outdoors(g->f), objects, COUNT_OF(objects),
                                   &desc.object_count));
    assert_ok(g->f, pcz_selection_run(g->selection, g->tree, &desc, &shown));
    return shown;
}

static const char *letters(garden *g, pcz_selection_desc desc) {
    const pcz_shown *shown = select_all(g, desc);
    memset(g->shown, 0, sizeof g->shown);
    for (uint32_t i = 0; i < shown->count; i++) {
        g->shown[i] = (char)shown->objects[i].object.id;
    }
    return g->shown;
}

ONE_WORLD_TEST(each_view_has_its_own_child_of_a_switch_and_its_own_detail) {
    garden g = start(f);
    const pcz_node root = add_leaf(f, 'r', NO_NODE, 100);
    const pcz_node fine = add_leaf(f, 'f', root, 0);
    const pcz_node coarse = add_leaf(f, 'c', root, 0);
    const pcz_node whole = add_leaf(f, 'w', fine, 0);
    const pcz_switch_choice ruin = {fine, add_leaf(f, 'b', fine, 0)};
    const pcz_detail_level levels[] = {{fine, 10}, {coarse, 50}};
    assert_ok(f, pcz_tree_set_levels(g.tree, root, levels, 2));
    assert_ok(f, pcz_tree_set_switch(g.tree, fine, whole));
    assert_string_equal(letters(&g, (pcz_selection_desc){.eye = {95, 0, 0}}), "rfw");
    assert_string_equal(
        letters(&g, (pcz_selection_desc){.eye = {95, 0, 0}, .choices = &ruin, .choice_count = 1}),
        "rfb");
    assert_string_equal(letters(&g, (pcz_selection_desc){.eye = {95, 0, 0}, .distance_scale = 3}),
                        "rc");
    assert_string_equal(letters(&g, (pcz_selection_desc){0}), "r");
    assert_ok(f, pcz_tree_set_levels(g.tree, root, NULL, 0));
    assert_string_equal(letters(&g, (pcz_selection_desc){0}), "rfcw");
    assert_status(f, pcz_tree_set_switch(g.tree, root, whole), PCZ_ERROR_ARGUMENT);
    assert_status(f,
                  pcz_tree_set_levels(g.tree, root, (pcz_detail_level[]){levels[1], levels[0]}, 2),
                  PCZ_ERROR_ARGUMENT);
    finish(&g);
}

ONE_WORLD_TEST(state_passes_down_random_trees_as_they_are_rearranged) {
    enum { COUNT = 200 };
    garden g = start(f);
    rng random = {9};
    pcz_node nodes[COUNT];
    uint32_t parents[COUNT];
    pcz_node_state states[COUNT] = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        nodes[i] = add_node(f, (pcz_node_desc){.id = i});
    }
    for (uint32_t round = 0; round < 20; round++) {
        for (uint32_t i = 0; i < COUNT; i++) {
            parents[i] = rng_below(&random, i + 1);
            states[i] = (pcz_node_state){rng_chance(&random, 0.05),
                                         rng_chance(&random, 0.3) ? rng_below(&random, 8) : 0,
                                         .material = rng_chance(&random, 0.2) ? i : 0};
            assert_ok(f, pcz_node_set_parent(f->world, nodes[i],
                                             parents[i] == i ? NO_NODE : nodes[parents[i]],
                                             PCZ_KEEP_LOCAL));
            assert_ok(f, pcz_tree_set_state(g.tree, nodes[i], states[i]));
        }
        const pcz_shown *shown = select_all(&g, (pcz_selection_desc){.layers = 3});
        uint32_t next = 0;
        for (uint32_t i = 0; i < COUNT; i++) {
            uint32_t layers = 3;
            uint64_t material = 0;
            for (uint32_t at = i, last = COUNT; at != last; last = at, at = parents[at]) {
                layers &= states[at].hidden ? 0 : states[at].layers ? states[at].layers : ~0u;
                material = material ? material : states[at].material;
            }
            pcz_node_state inherited;
            assert_ok(f, pcz_tree_get_state(g.tree, nodes[i], NULL, &inherited));
            assert_int_equal(inherited.material, material);
            if (layers) {
                assert_true(next < shown->count && shown->objects[next].object.id == i &&
                            !inherited.hidden);
                assert_int_equal(shown->objects[next++].material, material);
            }
        }
        assert_int_equal(next, shown->count);
    }
    finish(&g);
}

typedef struct diary {
    const pcz_world *world;
    char skip, stop;
    char text[32];
} diary;

static pcz_walk_step note_entry(void *user, pcz_node node, uint32_t depth) {
    diary *d = user;
    pcz_node_desc desc = {0};
    pcz_node_get(d->world, node, &desc);
    d->text[strlen(d->text)] = (char)desc.id;
    d->text[strlen(d->text)] = (char)('0' + depth);
    return (char)desc.id == d->stop   ? PCZ_WALK_STOP
           : (char)desc.id == d->skip ? PCZ_WALK_SKIP_CHILDREN
                                      : PCZ_WALK_ON;
}

static void note_leaving(void *user, pcz_node node, uint32_t depth) {
    (void)node, (void)depth;
    diary *d = user;
    d->text[strlen(d->text)] = ')';
}

static void expect_walk(fixture *f, pcz_node root, char skip, char stop, const char *expected) {
    diary d = {f->world, skip, stop, ""};
    assert_ok(f, pcz_subtree_walk(f->world, root, &(pcz_walker){note_entry, note_leaving, &d}));
    assert_string_equal(d.text, expected);
}

ONE_WORLD_TEST(a_walk_enters_and_leaves_in_order_and_can_skip_or_stop) {
    const pcz_node root = add_leaf(f, 'r', NO_NODE, 0);
    add_leaf(f, 'b', add_leaf(f, 'a', root, 5), 5);
    const pcz_node pivot = add_node(f, (pcz_node_desc){'p', root, .position = {-50, 0, 0}});
    expect_walk(f, root, 0, 0, "r0a1b2))p1))");
    expect_walk(f, root, 'a', 0, "r0a1)p1))");
    expect_walk(f, root, 0, 'b', "r0a1b2");
    update(f);
    pcz_box box;
    assert_ok(f, pcz_subtree_bounds(f->world, root, &box));
    assert_at(box.min, v3(-1, -1, -1), 1e-6);
    assert_at(box.max, v3(11, 1, 1), 1e-6);
    assert_status(f, pcz_subtree_bounds(f->world, pivot, &box), PCZ_ERROR_NOT_FOUND);
}

ONE_WORLD_TEST(a_node_destroyed_since_the_view_is_not_shown) {
    const pcz_object objects[] = {{.node = add_node(f, (pcz_node_desc){0})},
                                  {.node = add_node(f, (pcz_node_desc){0})}};
    pcz_tree *tree = NULL;
    pcz_selection *selection = NULL;
    const pcz_shown *shown = NULL;
    update(f);
    assert_ok(f, pcz_tree_create(f->world, &tree));
    assert_ok(f, pcz_selection_create(NULL, &selection));
    assert_ok(f, pcz_node_destroy(f->world, objects[0].node));
    assert_ok(f, pcz_selection_run(selection, tree,
                                   &(pcz_selection_desc){objects, .object_count = 2}, &shown));
    assert_int_equal(shown->count, 1);
    assert_same(shown->objects[0].object.node, objects[1].node);
    pcz_selection_destroy(selection);
    pcz_tree_destroy(tree);
}

ONE_WORLD_TEST(detail_goes_by_the_distance_to_the_nearest_bounds) {
    garden g = start(f);
    const pcz_box wood = {{-1000, 0, -1000}, {1000, 20, 1000}};
    const pcz_node root = add_node(f, (pcz_node_desc){.id = 'r'});
    const pcz_detail_level levels[] = {
        {add_node(f, (pcz_node_desc){'f', root, .bounds = wood}), 500},
        {add_node(f, (pcz_node_desc){'c', root, .bounds = wood}), 1200}};
    assert_ok(f, pcz_tree_set_levels(g.tree, root, levels, 2));
    assert_string_equal(letters(&g, (pcz_selection_desc){.eye = {900, 2, 900}}), "rf");
    assert_string_equal(letters(&g, (pcz_selection_desc){.eye = {1600, 2, 0}}), "rc");
    assert_string_equal(letters(&g, (pcz_selection_desc){.eye = {2300, 2, 0}}), "r");
    finish(&g);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(each_view_has_its_own_child_of_a_switch_and_its_own_detail),
        world_test(state_passes_down_random_trees_as_they_are_rearranged),
        world_test(a_walk_enters_and_leaves_in_order_and_can_skip_or_stop),
        world_test(a_node_destroyed_since_the_view_is_not_shown),
        world_test(detail_goes_by_the_distance_to_the_nearest_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
