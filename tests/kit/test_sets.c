/* Potentially visible sets, and watchers. */
#include "graph_test.h"
#include "oracle/warps.h"

#include <pcz/kit/watcher.h>
#include <stdio.h>

static const pcz_zone_set *set_of(fixture *f, pcz_graph *graph, pcz_zone zone, uint32_t budget) {
    const pcz_zone_set *set = NULL;
    assert_ok(f, pcz_graph_visible_set(graph, f->world,
                                       &(pcz_visible_set_desc){zone, .budget = budget}, &set));
    return set;
}

GRAPH_TEST(a_set_leaves_out_what_no_line_reaches_and_follows_the_doors) {
    const hall h = build_hall(f);
    const doorway aside = doorway_at(-10, 4, 5);
    const pcz_shape shape = doorway_shape(&aside);
    assert_ok(f, pcz_portal_set_shape(f->world, h.bc, &shape));
    update(f);
    assert_int_equal(look_down_hall(f, &h)->zone_count, 2);
    assert_true(set_of(f, graph, h.a, 0)->count == 3 && !set_has(set_of(f, graph, h.a, 0), h.d));
    const pcz_zone_set *rough = set_of(f, graph, h.a, 1);
    assert_true(rough->count == 4 && !rough->exact);
    add_door(f, h.c, h.d, doorway_at(-20, 7, 8));
    update(f);
    assert_int_equal(set_of(f, graph, h.a, 0)->count, 4);
    assert_ok(f, pcz_portal_set_openness(f->world, h.bc, 0));
    update(f);
    assert_int_equal(set_of(f, graph, h.a, 0)->count, 2);
}

static void expect_within(const pcz_visible *visible, const pcz_zone_set *set, tally *sum) {
    for (uint32_t i = 0; visible->exact && i < visible->zone_count; i++) {
        assert_true(set_has(set, visible->zones[i].zone));
        sum->zones++;
    }
}

static void compare_views(stage *s, pcz_graph *graph) {
    for (uint32_t i = 0; i < 60; i++) {
        lens view = generate_lens(s->m, false, &s->random);
        view.z_near = 0;
        if (model_near_boundary(s->m, view.eye)) {
            continue;
        }
        const pcz_zone_set *set =
            set_of(s->f, graph, s->m->zones[view.zone].handle, i % 10 ? 4000 : 20);
        const pcz_visible *top = cull(s->f, (pcz_view_desc){.camera = stage_camera(s, &view)});
        expect_within(top, set, &s->sum);
        for (uint32_t k = 0; top->exact && k < top->child_count; k++) {
            expect_within(top->children[k].visible, set, &s->sum);
        }
    }
}

GRAPH_TEST(no_view_from_a_zone_sees_outside_its_set) {
    stage s = {.f = f};
    for (uint32_t seed = 0; seed < seed_count(16); seed++) {
        snprintf(f->context, sizeof f->context, "seed %u", seed);
        s.random = (rng){seed};
        const staging carried = {{1e7, 0, 0}, rng_rotation(&s.random), .carried = true};
        stage_build(&s, generate_level(&level_plans[seed % PLAN_COUNT], NULL, &s.random),
                    seed / PLAN_COUNT % 2 ? carried : (staging){0});
        if (seed % PLAN_COUNT == PLAN_DOORS) {
            stage_add_warps(&s, 1, 2);
        }
        compare_views(&s, graph);
    }
    assert_true(s.sum.zones > 2000);
}

typedef struct watch {
    fixture *f;
    pcz_graph *graph;
    pcz_watcher *watcher;
    const pcz_active_set *set;
    char story[64]; /* the last events: + or -, and a zone's first letter or a node's id */
} watch;

static watch start_watch(fixture *f, pcz_graph *graph, pcz_watcher_desc desc) {
    watch w = {.f = f, .graph = graph};
    desc.allocator = pcz_world_allocator(f->world);
    assert_ok(f, pcz_watcher_create(&desc, &w.watcher, NULL));
    return w;
}

static const char *watch_from(watch *w, pcz_spot at) {
    update(w->f);
    assert_ok(w->f, pcz_watcher_update(w->watcher, w->graph, w->f->world, at, &w->set));
    char *next = w->story;
    for (uint32_t i = 0; i < w->set->event_count; i++) {
        const pcz_watch_event *event = &w->set->events[i];
        pcz_zone_desc zone = {.name = "?"};
        pcz_zone_get(w->f->world, event->zone, &zone);
        *next++ = event->entered ? '+' : '-';
        *next++ = (char)(event->zone.bits ? zone.name[0] : '0' + (int)event->object.id);
    }
    *next = '\0';
    return w->story;
}

GRAPH_TEST(a_watcher_hears_of_rooms_and_nodes_as_doors_open_and_things_move) {
    const hall h = build_hall(f);
    const pcz_node guard =
        add_node(f, (pcz_node_desc){1, .position = {0, 0, -15}, .bounds = cube_of(1), .mask = 2});
    add_node(f, (pcz_node_desc){2, .position = {0, 0, -5}, .bounds = cube_of(1), .mask = 1});
    assert_ok(f, pcz_portal_set_openness(f->world, h.bc, 0));
    watch w = start_watch(f, graph, (pcz_watcher_desc){.visible = true, .mask = 2});
    const pcz_spot player = spot_at(0, 0, 5);
    assert_string_equal(watch_from(&w, player), "+A+B");
    assert_int_equal(look(f, h.a, player.position, BEHIND)->zone_count, 1);
    assert_string_equal(watch_from(&w, player), "");
    assert_ok(f, pcz_portal_set_openness(f->world, h.bc, 1));
    assert_string_equal(watch_from(&w, player), "+C+D+1");
    move_node(f, guard, v3(0, 0, -10));
    assert_string_equal(watch_from(&w, player), "");
    assert_int_equal(w.set->object_count, 1);
    assert_ok(f, pcz_node_set_mask(f->world, guard, 1));
    assert_string_equal(watch_from(&w, player), "-1");
    assert_ok(f, pcz_node_set_mask(f->world, guard, 2));
    assert_string_equal(watch_from(&w, player), "+1");

    assert_ok(f, pcz_node_destroy(f->world, guard));
    update(f);
    assert_int_equal(PCZ_SLOT(add_node(f, (pcz_node_desc){3, .position = {0, 0, -5}})),
                     PCZ_SLOT(guard));
    assert_string_equal(watch_from(&w, player), "+3-1");
    pcz_watcher_destroy(w.watcher);
}

GRAPH_TEST(a_watcher_can_count_portals_or_measure_distance) {
    const hall h = build_hall(f);
    assert_ok(f, pcz_portal_set_openness(f->world, h.ab, 0));
    watch hops = start_watch(f, graph, (pcz_watcher_desc){.portals = 2});
    watch near =
        start_watch(f, graph, (pcz_watcher_desc){.distance = 6, .through = PCZ_CHANNEL_MOVEMENT});
    assert_string_equal(watch_from(&hops, spot_at(0, 0, 5)), "+A+B+C");
    assert_string_equal(watch_from(&near, spot_at(0, 0, 5)), "+A");
    assert_string_equal(watch_from(&near, spot_at(0, 0, -13)), "+C+B-A");
    assert_string_equal(watch_from(&near, spot_at(0, 0, -17)), "+D-B");
    pcz_watcher_destroy(hops.watcher);
    pcz_watcher_destroy(near.watcher);
}

GRAPH_TEST(a_watcher_enters_leaves_and_enters_across_a_change_of_level) {
    watch w = start_watch(f, graph, (pcz_watcher_desc){0});
    const hall h = build_hall(f);
    assert_string_equal(watch_from(&w, spot_at(0, 0, 5)), "+A");
    const pcz_zone rooms[] = {h.a, h.b, h.c, h.d};
    for (uint32_t i = 0; i < COUNT_OF(rooms); i++) {
        assert_ok(f, pcz_zone_destroy(f->world, rooms[i]));
    }
    assert_string_equal(watch_from(&w, spot_at(0, 0, 5)), "+d-?");
    build_hall(f);
    assert_string_equal(watch_from(&w, spot_at(0, 0, 5)), "+A-d");
    pcz_watcher_destroy(w.watcher);
}

GRAPH_TEST(a_zone_is_near_if_a_teleporter_ends_beside_it) {
    const doorway in = doorway_at(0, -1, 1);
    const doorway out = doorway_reversed(doorway_at(-1000, -1, 1));
    const doorway door = doorway_at(-1003, -1, 1);
    const pcz_zone hut = add_zone(f, (pcz_zone_desc){0});
    add_portal(f, (pcz_portal_desc){NULL, outdoors(f), hut, .shape = doorway_shape(&door)});
    assert_ok(
        f, pcz_portal_link_warp(
               f->world,
               add_portal(f, (pcz_portal_desc){NULL, outdoors(f), .shape = doorway_shape(&in)}),
               add_portal(f, (pcz_portal_desc){NULL, outdoors(f), .shape = doorway_shape(&out)})));
    update(f);
    const pcz_zone_set *set = NULL;
    assert_ok(f, pcz_graph_nearby(graph, f->world,
                                  &(pcz_nearby_desc){spot_at(0, 0, 2), .distance = 50}, &set));
    assert_int_equal(set->count, 2);
    assert_near(set->distances[1], 5, 1e-9);
}

GRAPH_TEST(facing_mirrors_leave_a_set_exact) {
    const doorway walls[] = {doorway_at(0, -1, 1), doorway_reversed(doorway_at(5, -1, 1))};
    for (uint32_t i = 0; i < 2; i++) {
        add_portal(f, (pcz_portal_desc){NULL, outdoors(f), .shape = doorway_shape(&walls[i]),
                                        .flags = PCZ_PORTAL_MIRROR});
    }
    update(f);
    const pcz_zone_set *set = NULL;
    assert_ok(f, pcz_graph_visible_set(graph, f->world,
                                       &(pcz_visible_set_desc){outdoors(f), .budget = 50}, &set));
    assert_true(set->exact);
}

GRAPH_TEST(a_search_ends_at_a_zone_destroyed_since_the_update) {
    const hall h = build_hall(f);
    update(f);
    assert_ok(f, pcz_zone_destroy(f->world, h.b));
    const pcz_zone_set *set = NULL;
    assert_ok(f,
              pcz_graph_visible_set(graph, f->world, &(pcz_visible_set_desc){.zone = h.a}, &set));
    assert_true(set_has(set, h.b) && !set_has(set, h.c));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_set_leaves_out_what_no_line_reaches_and_follows_the_doors),
        world_test(no_view_from_a_zone_sees_outside_its_set),
        world_test(a_watcher_hears_of_rooms_and_nodes_as_doors_open_and_things_move),
        world_test(a_watcher_can_count_portals_or_measure_distance),
        world_test(a_watcher_enters_leaves_and_enters_across_a_change_of_level),
        world_test(a_zone_is_near_if_a_teleporter_ends_beside_it),
        world_test(facing_mirrors_leave_a_set_exact),
        world_test(a_search_ends_at_a_zone_destroyed_since_the_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
