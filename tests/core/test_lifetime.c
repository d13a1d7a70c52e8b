/* Making and destroying things in a live world. */
#include "support/scenes.h"

#include <string.h>

WORLD_TEST(a_hole_blown_in_a_wall_opens_a_new_room) {
    const hall h = build_hall(f);
    const pcz_node beam =
        add_node(f, (pcz_node_desc){.position = {0, 0, 9.5}, .bounds = cube_of(0.8)});
    const pcz_node walker = add_cube(f, h.a, v3(0, 0, 5));
    update(f);
    const pcz_zone cave = add_room(f, "cave", (pcz_box){{-5, -2, 10}, {5, 2, 20}});
    const pcz_vec3 hole[] = {
        {-1, -1, 10}, {0.5, -1.2, 10}, {1.3, 0, 10}, {0.2, 1.4, 10}, {-1.2, 0.6, 10}};
    add_portal(f, (pcz_portal_desc){
                      .zone = cave, .target = h.a, .shape = {.corner_count = 5, .corners = hole}});
    const pcz_node treasure = add_cube(f, NO_ZONE, v3(0, 0, 15));
    update(f);
    assert_int_equal(count_events(f, beam, PCZ_EVENT_ENTERED), 1);
    assert_true(sees(look(f, h.a, v3(0, 0, 5), BEHIND), treasure));
    move_node(f, walker, v3(0, 0, 12));
    assert_int_equal(count_events(f, walker, PCZ_EVENT_CROSSED), 1);
    assert_same(home_of(f, walker), cave);
}

WORLD_TEST(a_zone_made_round_a_lamp_post_takes_it_in_when_asked) {
    const doorway door = doorway_at(2, -1, 1);
    const pcz_shape shapes[] = {doorway_shape(&door),
                                {PCZ_SHAPE_BOX, .half_size = {2, 2, 2}},
                                {PCZ_SHAPE_SPHERE, .radius = 2}};
    for (uint32_t i = 0; i < COUNT_OF(shapes); i++) {
        fixture_reset(f);
        const pcz_node post = add_cube(f, NO_ZONE, v3(0.5, 0, 0));
        const pcz_node not_asked = add_cube(f, NO_ZONE, v3(-0.5, 0, 0));
        const pcz_node anchored =
            add_node(f, (pcz_node_desc){.position = {1, 0, 0}, .flags = PCZ_NODE_ANCHORED});
        update(f);
        const pcz_zone kiosk = add_room(f, "kiosk", cube_of(2));
        add_portal(f, (pcz_portal_desc){.zone = outdoors(f), .target = kiosk, .shape = shapes[i]});
        update(f);
        assert_same(home_of(f, post), outdoors(f));
        assert_ok(f, pcz_world_relocate(f->world, (pcz_box){{0, -9, -9}, {9, 9, 9}}));
        update(f);
        assert_int_equal(count_events(f, post, PCZ_EVENT_RELOCATED), 1);
        assert_same(home_of(f, post), kiosk);
        assert_same(home_of(f, not_asked), outdoors(f));
        assert_same(home_of(f, anchored), outdoors(f));
    }
}

WORLD_TEST(destroying_an_occupied_zone_rehomes_its_nodes_and_frees_its_neighbours) {
    const hall h = build_hall(f);
    const pcz_zone estate = add_room(f, "estate", cube_of(100));
    const pcz_node resident =
        add_node(f, (pcz_node_desc){.position = {0, 0, -5}, .flags = PCZ_NODE_ANCHORED});
    const pcz_node visitor = add_cube(f, h.a, v3(0, 0, 0.05));
    update(f);
    assert_ok(f, pcz_zone_destroy(f->world, h.b));
    update(f);
    assert_same(home_of(f, resident), estate);
    assert_int_equal(count_events(f, resident, PCZ_EVENT_RELOCATED), 1);
    assert_int_equal(count_events(f, visitor, PCZ_EVENT_LEFT), 1);
    assert_int_equal(look_down_hall(f, &h)->dead_end_count, 1);
    assert_status(f, pcz_portal_unlink(f->world, h.bc), PCZ_ERROR_HANDLE);

    const pcz_zone again = add_room(f, "B", hall_room(1));
    const doorway doors[] = {doorway_reversed(doorway_at(0, -1, 1)), doorway_at(-10, -1, 1)};
    for (uint32_t i = 0; i < 2; i++) {
        add_portal(f, (pcz_portal_desc){.zone = again, .shape = doorway_shape(&doors[i])});
    }
    uint32_t left_over = 9;
    assert_ok(f, pcz_portal_link_all(f->world, 0, NULL, 0, &left_over));
    assert_int_equal(left_over, 0);
    update(f);
    assert_int_equal(look_down_hall(f, &h)->zone_count, 4);
    assert_true(touches(f, visitor, again));
}

WORLD_TEST(a_view_keeps_nothing_of_zones_that_have_gone) {
    const hall h = build_hall(f);
    update(f);
    const pcz_view_desc from_d = {.camera = square_camera(h.d, v3(0, 0, -25), BEHIND)};
    cull(f, from_d);
    assert_ok(f, pcz_zone_destroy(f->world, h.c));
    assert_ok(f, pcz_zone_destroy(f->world, h.d));
    update(f);
    add_room(f, "D", cube_of(0.5));
    add_room(f, "C", cube_of(0.5));
    update(f);
    const pcz_visible *visible = look_down_hall(f, &h);
    assert_true(visible->zone_count == 2 && sees_zone(visible, h.b));
    assert_status(f, pcz_view_cull(f->view, f->world, &from_d, &visible), PCZ_ERROR_HANDLE);
}

WORLD_TEST(removing_a_node_leaves_culling_on) {
    const hall h = build_hall(f);
    const pcz_node removed = add_cube(f, h.a, v3(2, 0, 1));
    const pcz_node hidden = add_cube(f, h.b, v3(3, 0, -5));
    update(f);
    assert_ok(f, pcz_node_destroy(f->world, removed));
    update(f);
    assert_int_equal(look_down_hall(f, &h)->object_count, 0);
    const pcz_explanation *why = NULL;
    assert_ok(f, pcz_view_explain(f->view, f->world, hidden, &why));
    assert_int_equal(why->reason, PCZ_REASON_BESIDE_PORTAL);
    assert_same(why->portal, h.ab);
}

/* Returns how many objects it shows. All of it hangs from `root`. */
static uint32_t fill_hall_with_screen(fixture *f, pcz_node root) {
    const hall h = build_carried_hall(f, root);
    const doorway screen = doorway_at(-3, -1, 1);
    add_portal(f, (pcz_portal_desc){
                      .zone = h.b, .shape = doorway_shape(&screen), .flags = PCZ_PORTAL_ANTI});
    const pcz_vec3 places[] = {{0, 0, -6}, {1.8, 0, -6}, {0, 0, -2}};
    for (uint32_t i = 0; i < COUNT_OF(places); i++) {
        add_node(f,
                 (pcz_node_desc){
                     .parent = root, .zone = h.b, .position = places[i], .bounds = cube_of(0.1)});
    }
    update(f);
    return look_down_hall(f, &h)->object_count;
}

WORLD_TEST(building_and_clearing_again_and_again_leaks_nothing) {
    size_t settled = 0;
    for (uint32_t i = 0; i < 200; i++) {
        if (i <= 100) {
            fixture_reset(f);
        }
        const pcz_node root = add_node(f, (pcz_node_desc){0});
        assert_int_equal(fill_hall_with_screen(f, root), 2);
        assert_ok(f, pcz_node_destroy(f->world, root));
        update(f);
        settled = i == 110 ? f->memory.live_bytes : settled;
    }
    assert_int_equal(f->memory.live_bytes, settled);
}

WORLD_TEST(entries_and_leavings_match_across_a_change_of_level) {
    const pcz_node player = add_cube(f, NO_ZONE, v3(0, 0, 5));
    for (uint32_t i = 0; i < 2; i++) {
        const pcz_node root = add_node(f, (pcz_node_desc){.flags = PCZ_NODE_QUIET});
        const hall h = build_carried_hall(f, root);
        assert_ok(f, pcz_node_set_zone(f->world, player, h.a));
        const pcz_update *done = update(f);
        assert_int_equal(count_events(f, player, PCZ_EVENT_ENTERED), 1);
        assert_same(done->events[done->event_count - 1].to, h.a);
        assert_ok(f, pcz_node_destroy(f->world, root));
        done = update(f);
        assert_int_equal(done->event_count, 3);
        assert_int_equal(done->events[1].kind, PCZ_EVENT_LEFT);
        assert_same(done->events[1].from, h.a);
    }
}

WORLD_TEST(events_outlive_their_nodes_and_keep_the_callers_id) {
    const uint64_t id = 0xfedcba9876543210u;
    const pcz_node node = add_node(f, (pcz_node_desc){.id = id});
    add_node(f, (pcz_node_desc){.id = id, .parent = node});
    const pcz_update *done = update(f);
    assert_ok(f, pcz_node_destroy(f->world, done->events[0].node));
    assert_ok(f, pcz_node_destroy(f->world, add_node(f, (pcz_node_desc){0})));
    assert_int_equal(done->event_count, 2);
    assert_true(done->events[1].id == id);
    done = update(f);
    assert_int_equal(done->event_count, 2);
    assert_true(done->events[0].kind == PCZ_EVENT_LEFT && done->events[0].id == id);
}

WORLD_TEST(storage_is_reused_but_handles_are_not) {
    const pcz_node first = add_node(f, (pcz_node_desc){0});
    assert_ok(f, pcz_node_destroy(f->world, first));
    for (uint32_t i = 0; i < 70000; i++) {
        const pcz_node node = add_node(f, (pcz_node_desc){.flags = PCZ_NODE_QUIET});
        assert_status(f, pcz_node_destroy(f->world, first), PCZ_ERROR_HANDLE);
        assert_ok(f, pcz_node_destroy(f->world, node));
        assert_ok(f, pcz_world_update(f->world, NULL));
    }
    assert_true(f->memory.live_bytes < 1u << 20);
}

WORLD_TEST(a_short_list_gets_the_full_count_and_no_overrun) {
    const hall h = build_hall(f);
    const pcz_node rod =
        add_node(f, (pcz_node_desc){.zone = h.a, .bounds = {{0, 0, -15}, {0.1, 0.1, 5}}});
    update(f);
    pcz_zone zones[2] = {{0}};
    assert_int_equal(pcz_world_zones(f->world, zones, 1), 5);
    assert_same(zones[0], outdoors(f));
    uint32_t count = 0;
    assert_ok(f, pcz_node_zones(f->world, rod, zones, 1, &count));
    assert_int_equal(count, 3);
    assert_same(zones[0], h.a);
    pcz_portal portals[2] = {{0}};
    assert_ok(f, pcz_zone_portals(f->world, h.b, portals, 1, &count));
    assert_int_equal(count, 2);
    assert_true(portals[0].bits != 0 && portals[1].bits == 0 && zones[1].bits == 0);
}

WORLD_TEST(arguments_are_copied) {
    char name[] = "door";
    doorway door = doorway_at(0, -1, 1);
    pcz_plane wall = {{0, 0, -1}, 0};
    const uint32_t size = 1;
    const pcz_volume half_space = {PCZ_VOLUME_PIECES, .planes = &wall, .piece_sizes = &size,
                                   .piece_count = 1};
    const pcz_zone room = add_zone(f, (pcz_zone_desc){.name = name, .volume = half_space});
    const pcz_portal portal =
        add_portal(f, (pcz_portal_desc){name, outdoors(f), room, .shape = doorway_shape(&door)});
    name[0] = 'p';
    memset(&door, 0xff, sizeof door);
    memset(&wall, 0xff, sizeof wall);
    update(f);
    assert_string_equal(portal_info(f, portal).desc.name, "door");
    assert_same(zone_at(f, v3(0, 0, -1)), room);
    assert_int_equal(look(f, NO_ZONE, v3(0, 0, 5), AHEAD)->zone_count, 2);
}

WORLD_TEST(homes_and_portal_states_can_be_restored_exactly) {
    hall h = build_hall(f);
    add_room(f, "overlay", cube_of(1));
    const pcz_node saved = add_cube(f, h.a, v3(0, 0, 3));
    update(f);
    move_node(f, saved, v3(0, 0, -0.5));
    pcz_node_desc state = {0};
    assert_ok(f, pcz_node_get(f->world, saved, &state));
    assert_same(state.zone, h.b);

    fixture_reset(f);
    h = build_hall(f);
    const pcz_zone overlay = add_room(f, "overlay", cube_of(1));
    state.zone = NO_ZONE;
    const pcz_node restored = add_node(f, state);
    update(f);
    assert_same(home_of(f, restored), overlay);
    assert_ok(f, pcz_node_set_zone(f->world, restored, h.b));
    assert_ok(f, pcz_portal_set_openness(f->world, h.ab, 1.0 / 3));
    update(f);
    assert_same(home_of(f, restored), h.b);
    assert_near(portal_info(f, h.ab).openness, 1.0 / 3, 0);
}

WORLD_TEST(a_live_zone_changes_type_and_no_answer) {
    const hall h = build_hall(f);
    for (uint32_t i = 0; i < 500; i++) {
        add_cube(f, h.b, v3(4 * sin(i), cos(i * 3.0), -0.02 * i));
    }
    update(f);
    const uint32_t seen = look_down_hall(f, &h)->object_count;
    assert_true(seen > 50 && seen < 400);
    const char *const types[] = {"default", f->zone_type};
    for (uint32_t i = 0; i < COUNT_OF(types); i++) {
        assert_ok(f, pcz_zone_set_type(f->world, h.b, types[i], NULL, 0));
        assert_int_equal(look_down_hall(f, &h)->object_count, seen);
        assert_int_equal(update(f)->event_count, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_hole_blown_in_a_wall_opens_a_new_room),
        world_test(a_zone_made_round_a_lamp_post_takes_it_in_when_asked),
        world_test(destroying_an_occupied_zone_rehomes_its_nodes_and_frees_its_neighbours),
        world_test(a_view_keeps_nothing_of_zones_that_have_gone),
        world_test(removing_a_node_leaves_culling_on),
        world_test(building_and_clearing_again_and_again_leaks_nothing),
        world_test(entries_and_leavings_match_across_a_change_of_level),
        world_test(events_outlive_their_nodes_and_keep_the_callers_id),
        world_test(storage_is_reused_but_handles_are_not),
        world_test(a_short_list_gets_the_full_count_and_no_overrun),
        world_test(arguments_are_copied),
        world_test(homes_and_portal_states_can_be_restored_exactly),
        world_test(a_live_zone_changes_type_and_no_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
