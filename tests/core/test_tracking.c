/* How nodes get, keep and change their zones. */
#include "support/scenes.h"

static void expect_event(const pcz_event *event, pcz_event_kind kind, pcz_zone from, pcz_zone to) {
    assert_int_equal(event->kind, kind);
    assert_same(event->from, from);
    assert_same(event->to, to);
}

/* A point that makes one step; the fixture then holds that step's events. */
static pcz_node step_from(fixture *f, pcz_vec3 from, pcz_vec3 to) {
    const pcz_node node = add_node(f, (pcz_node_desc){.position = from});
    update(f);
    move_node(f, node, to);
    return node;
}

WORLD_TEST(a_fast_mover_crosses_each_portal_in_order) {
    const hall h = build_hall(f);
    const pcz_node node = add_node(f, (pcz_node_desc){.id = 77, .position = {0, 0, 5}});
    update(f);
    const pcz_update *done = move_node(f, node, v3(0, 0, -25));
    assert_int_equal(done->event_count, 5);
    expect_event(&done->events[0], PCZ_EVENT_CROSSED, h.a, h.b);
    expect_event(&done->events[1], PCZ_EVENT_CROSSED, h.b, h.c);
    expect_event(&done->events[2], PCZ_EVENT_CROSSED, h.c, h.d);
    assert_same(done->events[1].portal, h.bc);
    assert_int_equal(done->events[1].id, 77);
    assert_int_equal(done->events[3].kind, PCZ_EVENT_LEFT);
    assert_same(done->events[3].from, h.a);
    assert_int_equal(done->events[4].kind, PCZ_EVENT_ENTERED);
    assert_same(done->events[4].to, h.d);

    done = move_node(f, node, v3(0, 0, -15));
    assert_same(done->events[0].portal, portal_info(f, h.cd).other_side);
}

WORLD_TEST(one_step_may_go_into_a_house_and_out_again) {
    const town t = build_town(f);
    step_from(f, v3(0, 0, 5), v3(0, 0, -5));
    assert_int_equal(f->update->event_count, 2);
    expect_event(&f->update->events[0], PCZ_EVENT_CROSSED, t.outdoors, t.first.zone);
    expect_event(&f->update->events[1], PCZ_EVENT_CROSSED, t.first.zone, t.outdoors);
}

WORLD_TEST(stopping_on_the_plane_loses_no_crossing) {
    const hall h = build_hall(f);
    const pcz_node node = step_from(f, v3(0, 0, 1), v3(0, 0, 0));
    assert_int_equal(f->update->event_count, 0);
    assert_int_equal(move_node(f, node, v3(0, 0, 1))->event_count, 0);
    move_node(f, node, v3(0, 0, 0));
    expect_event(move_node(f, node, v3(0, 0, -1))->events, PCZ_EVENT_CROSSED, h.a, h.b);
    assert_int_equal(move_node(f, node, v3(0, 0, 0))->event_count, 0);
    assert_int_equal(move_node(f, node, v3(0.5, 0.5, 0))->event_count, 0);
    expect_event(move_node(f, node, v3(0, 0, 1))->events, PCZ_EVENT_CROSSED, h.b, h.a);
}

/* With no volumes to put things right, in a doorway that is at an angle and far away. */
WORLD_TEST(jitter_across_a_portal_never_strands_a_node) {
    const pcz_quat turn = turn_about(v3(1, 2, 3), 1);
    const pcz_vec3 offset = {1e7, 2e6, 3e5};
    const pcz_node frame = add_node(f, (pcz_node_desc){.position = offset, .rotation = turn});
    const hall h = build_hall_on(f, frame);
    assert_ok(f, pcz_zone_set_volume(f->world, h.a, NULL));
    assert_ok(f, pcz_zone_set_volume(f->world, h.b, NULL));
    const pcz_node node = add_node(
        f, (pcz_node_desc){.zone = h.a, .position = v3_add(offset, v3_turn(turn, v3(0, 0, 1)))});
    update(f);
    uint32_t crossings = 0;
    for (int i = 0; i < 600; i++) {
        const double depth = i % 6 == 5 ? sin(i) : sin(i * 7.0) * pow(10, -12 + i % 10);
        move_node(f, node, v3_add(offset, v3_turn(turn, v3(0.9 * cos(i), 0, depth))));
        crossings += count_events(f, node, PCZ_EVENT_CROSSED);
        assert_same(home_of(f, node), crossings % 2 ? h.b : h.a);
        if (fabs(depth) > 1e-3) {
            assert_same(home_of(f, node), depth < 0 ? h.b : h.a);
        }
    }
}

WORLD_TEST(a_seam_between_two_portals_is_crossed_once) {
    for (uint32_t i = 0; i < 20; i++) {
        const pcz_quat turn = turn_about(v3(1, 3, 2), 0.3 * i);
        const pcz_node frame = add_node(f, (pcz_node_desc){.rotation = turn});
        const pcz_zone a = add_zone(f, (pcz_zone_desc){0});
        const pcz_zone b = add_zone(f, (pcz_zone_desc){0});
        const doorway leaves[] = {doorway_at(0, -1, 0.1), doorway_at(0, 0.1, 1)};
        for (uint32_t k = 0; k < 2; k++) {
            add_portal(f, (pcz_portal_desc){NULL, a, b, frame, .shape = doorway_shape(&leaves[k])});
        }
        const pcz_node node =
            add_node(f, (pcz_node_desc){.zone = a, .position = v3_turn(turn, v3(0.1, 0.3, 1))});
        update(f);
        move_node(f, node, v3_turn(turn, v3(0.1, -0.2, -1)));
        assert_int_equal(count_events(f, node, PCZ_EVENT_CROSSED), 1);
        assert_same(home_of(f, node), b);
    }
}

WORLD_TEST(a_new_node_and_a_teleport_have_no_path) {
    const hall h = build_hall(f);
    const pcz_node node = add_cube(f, NO_ZONE, v3(0, 0, -15));
    assert_int_equal(update(f)->event_count, 1);
    assert_int_equal(f->update->events[0].kind, PCZ_EVENT_ENTERED);
    assert_same(home_of(f, node), h.c);

    assert_ok(f, pcz_node_teleport(f->world, node, v3(0, 0, 5), NO_ZONE));
    expect_event(update(f)->events, PCZ_EVENT_RELOCATED, h.c, h.a);
    assert_int_equal(count_events(f, node, PCZ_EVENT_CROSSED), 0);

    assert_ok(f, pcz_node_teleport(f->world, node, v3(0, 0, -5), h.d));
    update(f);
    assert_same(home_of(f, node), h.d);
}

WORLD_TEST(a_slip_through_a_wall_is_noticed_and_reported) {
    const hall h = build_hall(f);
    const pcz_node node = step_from(f, v3(1.3, 0, 1), v3(1.3, 0, -1));
    expect_event(f->update->events, PCZ_EVENT_RELOCATED, h.a, h.b);
    assert_int_equal(count_events(f, node, PCZ_EVENT_CROSSED), 0);
    expect_event(move_node(f, node, v3(9, 0, -1))->events, PCZ_EVENT_RELOCATED, h.b, outdoors(f));
}

WORLD_TEST(a_slip_into_a_house_from_outdoors_is_noticed_too) {
    const town t = build_town(f);
    step_from(f, v3(5, 0, 0), v3(2, 0, 0));
    expect_event(f->update->events, PCZ_EVENT_RELOCATED, t.outdoors, t.first.zone);
}

WORLD_TEST(a_rough_volume_never_relocates) {
    const hall h = build_hall(f);
    assert_ok(f, pcz_zone_set_flags(f->world, h.a, PCZ_ZONE_ROUGH_VOLUME));
    assert_same(home_of(f, step_from(f, v3(3, 0, 1), v3(3, 0, -1))), h.a);
}

static pcz_portal hang_door_on(fixture *f, const hall *h, pcz_node node) {
    assert_ok(f, pcz_portal_destroy(f->world, h->ab));
    const doorway door = doorway_at(0, -1, 1);
    return add_portal(f, (pcz_portal_desc){NULL, h->a, h->b, node, .shape = doorway_shape(&door)});
}

static uint32_t crossings_at(fixture *f, double x, double y) {
    return count_events(f, step_from(f, v3(x, y, 1), v3(x, y, -1)), PCZ_EVENT_CROSSED);
}

WORLD_TEST(crossing_follows_a_portals_scale) {
    const hall h = build_hall(f);
    const pcz_node frame = add_node(f, (pcz_node_desc){.scale = {4, 4, 4}});
    hang_door_on(f, &h, frame);
    assert_int_equal(crossings_at(f, 3, 0), 1);
    assert_ok(f, pcz_node_set_scale(f->world, frame, v3(0.25, 0.25, 0.25)));
    assert_int_equal(crossings_at(f, 0.8, 0), 0);
    assert_int_equal(crossings_at(f, 0.2, 0), 1);
    assert_ok(f, pcz_node_set_scale(f->world, frame, v3(-4, 0.5, 1)));
    assert_int_equal(crossings_at(f, 3, 0.4), 1);
    assert_int_equal(crossings_at(f, 3, 0.6), 0);
}

WORLD_TEST(a_moving_portal_takes_in_the_still_nodes_that_it_sweeps) {
    for (int steps = 1; steps <= 30; steps += 29) {
        fixture_reset(f);
        const hall h = build_hall(f);
        const pcz_node frame = add_node(f, (pcz_node_desc){0});
        hang_door_on(f, &h, frame);
        const pcz_node swept = add_cube(f, h.a, v3(0, 0, 1));
        const pcz_node unbounded = add_node(f, (pcz_node_desc){.position = {0.5, 0, 2}});
        const pcz_node beside = add_cube(f, h.a, v3(3, 0, 1));
        update(f);
        for (int i = 1; i <= 2 * steps; i++) {
            move_node(f, frame, v3(0, 0, 3.0 * (i <= steps ? i : 2 * steps - i) / steps));
            assert_same(home_of(f, beside), h.a);
            if (i % steps == 0) {
                assert_same(home_of(f, swept), i == steps ? h.b : h.a);
                assert_same(home_of(f, unbounded), i == steps ? h.b : h.a);
            }
        }
    }
}

WORLD_TEST(a_swinging_portal_takes_in_what_its_arc_covers) {
    for (int steps = 1; steps <= 20; steps += 19) {
        const pcz_zone a = add_zone(f, (pcz_zone_desc){0});
        const pcz_zone b = add_zone(f, (pcz_zone_desc){0});
        const pcz_node hinge = add_node(f, (pcz_node_desc){0});
        const doorway leaf = doorway_at(0, 0, 2);
        add_portal(f, (pcz_portal_desc){NULL, a, b, hinge, .shape = doorway_shape(&leaf)});
        const pcz_node within = add_cube(f, a, v3(1.35, 0, 1.35));
        const pcz_node beyond = add_cube(f, a, v3(1.5, 0, 1.5));
        update(f);
        for (int i = 1; i <= steps; i++) {
            const pcz_quat turn = turn_about(v3(0, 1, 0), degrees(-90.0 * i / steps));
            assert_ok(f, pcz_node_set_rotation(f->world, hinge, turn));
            update(f);
        }
        assert_same(home_of(f, within), b);
        assert_same(home_of(f, beyond), a);
    }
}

WORLD_TEST(a_move_is_taken_relative_to_a_portal_that_moves_too) {
    const pcz_zone a = add_zone(f, (pcz_zone_desc){0});
    const pcz_zone b = add_zone(f, (pcz_zone_desc){0});
    const pcz_node frame = add_node(f, (pcz_node_desc){0});
    const doorway door = doorway_at(0, -1, 1);
    add_portal(f, (pcz_portal_desc){NULL, a, b, frame, .shape = doorway_shape(&door)});
    const pcz_node follower = add_cube(f, a, v3(0, 0, 1));
    const pcz_node overtaker = add_cube(f, a, v3(0, 0, 1));
    update(f);
    const pcz_node nodes[] = {frame, follower, overtaker};
    const pcz_vec3 goals[] = {{50, 0, -20}, {50, 0, -19}, {50, 0, -21}};
    assert_ok(f, pcz_node_set_positions(f->world, nodes, goals, 3));
    update(f);
    assert_int_equal(count_events(f, follower, PCZ_EVENT_CROSSED), 0);
    assert_same(home_of(f, overtaker), b);
}

WORLD_TEST(reshaping_a_portal_sweeps_nothing) {
    const hall h = build_hall(f);
    const pcz_node node = add_cube(f, h.a, v3(0, 0, 1));
    const pcz_node straddler = add_cube(f, h.a, v3(0, 0, 0.05));
    update(f);
    const doorway moved = doorway_at(3, -1, 1);
    const pcz_shape shape = doorway_shape(&moved);
    assert_ok(f, pcz_portal_set_shape(f->world, h.ab, &shape));
    update(f);
    assert_same(home_of(f, node), h.a);
    assert_false(touches(f, straddler, h.b));
}

WORLD_TEST(a_shut_door_is_seen_from_both_rooms_and_can_be_walked_through) {
    const hall h = build_hall(f);
    const pcz_node leaf = add_cube(f, h.a, v3(0, 0, 0.05));
    assert_ok(f, pcz_portal_set_openness(f->world, h.ab, 0));
    assert_same(home_of(f, step_from(f, v3(0, 0, 1), v3(0, 0, -1))), h.b);
    assert_int_equal(f->update->events[0].kind, PCZ_EVENT_CROSSED);
    assert_int_equal(look_down_hall(f, &h)->zone_count, 1);
    assert_true(sees(look_down_hall(f, &h), leaf));
    assert_true(sees(look(f, h.b, v3(0, 0, -5), BEHIND), leaf));

    assert_ok(f, pcz_portal_set_openness(f->world, portal_info(f, h.ab).other_side, 0.01));
    update(f);
    assert_near(portal_info(f, h.ab).openness, 0.01, 1e-7);
    assert_int_equal(look_down_hall(f, &h)->zone_count, 4);
}

WORLD_TEST(passing_a_portal_that_blocks_movement_is_a_relocation) {
    const hall h = build_hall(f);
    assert_ok(f, pcz_portal_set_blocks(f->world, h.ab, PCZ_CHANNEL_MOVEMENT));
    step_from(f, v3(0, 0, 1), v3(0, 0, -1));
    expect_event(f->update->events, PCZ_EVENT_RELOCATED, h.a, h.b);
    assert_same(f->update->events[0].portal, h.ab);
}

WORLD_TEST(each_descendant_is_tracked_by_its_own_place) {
    const hall h = build_hall(f);
    const pcz_node root = add_node(f, (pcz_node_desc){.position = {0, 0, 5}});
    pcz_node tip = root;
    for (uint32_t i = 0; i < 50000; i++) {
        tip = add_node(f, (pcz_node_desc){.parent = tip, .position = {0, 0, -7e-5}});
    }
    const pcz_node weapon = add_node(
        f,
        (pcz_node_desc){.parent = root, .position = {0, 0, -7}, .flags = PCZ_NODE_FOLLOWS_PARENT});
    assert_ok(f, pcz_world_update(f->world, NULL));
    assert_ok(f, pcz_node_set_position(f->world, root, v3(0, 0, 2)));
    assert_ok(f, pcz_world_update(f->world, NULL));
    assert_same(home_of(f, root), h.a);
    assert_same(home_of(f, tip), h.b);
    assert_same(home_of(f, weapon), h.a);
    assert_ok(f, pcz_node_set_position(f->world, root, v3(0, 0, -8)));
    assert_ok(f, pcz_world_update(f->world, NULL));
    assert_same(home_of(f, tip), h.c);
    assert_same(home_of(f, weapon), h.b);
    assert_ok(f, pcz_node_destroy(f->world, root));
    update(f);
    assert_int_equal(pcz_world_nodes(f->world, NULL, 0), 0);
}

WORLD_TEST(a_child_made_across_a_door_is_traced_from_its_parent) {
    const pcz_zone a = add_zone(f, (pcz_zone_desc){0});
    const pcz_zone b = add_zone(f, (pcz_zone_desc){0});
    add_door(f, a, b, doorway_at(0, -1, 1));
    const pcz_node parent = add_cube(f, a, v3(0, 0, 1));
    const pcz_node through = add_node(f, (pcz_node_desc){.parent = parent, .position = {0, 0, -2}});
    const pcz_node beside = add_node(f, (pcz_node_desc){.parent = parent, .position = {5, 0, -2}});
    update(f);
    assert_same(home_of(f, through), b);
    assert_same(home_of(f, beside), a);
    assert_int_equal(count_events(f, through, PCZ_EVENT_CROSSED), 0);
}

WORLD_TEST(changing_parent_in_place_changes_nothing_else) {
    const hall h = build_hall(f);
    const pcz_node first = add_node(f, (pcz_node_desc){.position = {0, 0, 4}});
    const pcz_node second = add_node(f, (pcz_node_desc){.position = {0, 0, -5},
                                                        .rotation = turn_about(v3(1, 1, 0), 1),
                                                        .scale = {-2, 2, 2}});
    const pcz_node child = add_node(
        f, (pcz_node_desc){.parent = first, .position = {0, 0, -2}, .bounds = cube_of(0.1)});
    update(f);
    assert_ok(f, pcz_node_set_parent(f->world, child, second, PCZ_KEEP_WORLD));
    assert_int_equal(update(f)->event_count, 0);
    pcz_transform place = {0};
    assert_ok(f, pcz_node_world_transform(f->world, child, &place));
    assert_near(v3_distance(place.origin, v3(0, 0, 2)), 0, 1e-6);
    assert_near(place.x.x + place.y.y + place.z.z, 3, 1e-6);
    assert_true(sees(look_down_hall(f, &h), child));
}

WORLD_TEST(the_tracking_point_decides_the_home) {
    const hall h = build_hall(f);
    const pcz_node node =
        add_node(f, (pcz_node_desc){.position = {0, 0, 1}, .tracking_point = {0, 0, -2}});
    update(f);
    assert_same(home_of(f, node), h.b);
    assert_ok(f, pcz_node_set_rotation(f->world, node, turn_about(v3(0, 1, 0), TEST_PI)));
    expect_event(update(f)->events, PCZ_EVENT_CROSSED, h.b, h.a);
    assert_ok(f, pcz_node_set_tracking_point(f->world, node, v3(0, 0, 3)));
    update(f);
    assert_same(home_of(f, node), h.b);
}

WORLD_TEST(new_bounds_take_effect_without_a_move) {
    const hall h = build_hall(f);
    const pcz_node emitter = add_node(f, (pcz_node_desc){.position = {3, 0, -5}});
    const pcz_node unbounded = add_node(f, (pcz_node_desc){.position = {0, 0, -5}});
    update(f);
    assert_int_equal(look_down_hall(f, &h)->object_count, 0);
    assert_same(home_of(f, unbounded), h.b);
    assert_ok(f, pcz_node_set_bounds(f->world, emitter, cube_of(1.5)));
    update(f);
    assert_true(sees(look_down_hall(f, &h), emitter));
    assert_ok(f, pcz_node_set_bounds(f->world, emitter, cube_of(6)));
    update(f);
    assert_int_equal(count_events(f, emitter, PCZ_EVENT_ENTERED), 2);
    assert_ok(f, pcz_node_set_bounds(f->world, emitter, cube_of(-1)));
    update(f);
    assert_int_equal(count_events(f, emitter, PCZ_EVENT_LEFT), 2);
    assert_false(sees(look_down_hall(f, &h), emitter));
}

WORLD_TEST(infinite_bounds_are_found_from_everywhere_without_visits) {
    const hall h = build_hall(f);
    const pcz_zone sealed = add_zone(f, (pcz_zone_desc){0});
    const pcz_node fog = add_node(f, (pcz_node_desc){.zone = h.a, .bounds = cube_of(HUGE_VAL)});
    add_cube(f, h.a, v3(0, 0, 3));
    update(f);
    assert_int_equal(zones_touched(f, fog), 1);
    assert_true(sees(look_down_hall(f, &h), fog));
    assert_true(sees(look(f, sealed, v3(99, 0, 0), AHEAD), fog));
    assert_true(hit_on(overlap(f, (pcz_overlap_desc){.zone = sealed}), fog) != NULL);
    const pcz_pairs *pairs = NULL;
    assert_ok(f, pcz_query_pairs(f->query, f->world, NULL, &pairs));
    assert_int_equal(pairs->count, 0);
}

WORLD_TEST(a_node_larger_than_the_door_crosses) {
    const hall h = build_hall(f);
    const pcz_node giant =
        add_node(f, (pcz_node_desc){.position = {0, 0, 4}, .bounds = cube_of(3)});
    update(f);
    expect_event(move_node(f, giant, v3(0, 0, -4))->events, PCZ_EVENT_CROSSED, h.a, h.b);
}

WORLD_TEST(bounds_must_reach_the_opening_to_visit) {
    const hall h = build_hall(f);
    const pcz_node node = add_cube(f, h.a, v3(1.2, 0, 0.05));
    update(f);
    assert_false(touches(f, node, h.b));
    move_node(f, node, v3(1.05, 0, 0.05));
    assert_true(touches(f, node, h.b));
    assert_ok(f, pcz_node_set_flags(f->world, node, PCZ_NODE_NO_VISITS));
    update(f);
    assert_false(touches(f, node, h.b));
}

WORLD_TEST(a_visit_ends_with_the_move_or_the_node) {
    const hall h = build_hall(f);
    const pcz_node node = add_cube(f, h.a, v3(0, 0, 0.05));
    uint32_t count = 0;
    for (uint32_t i = 0; i < 3; i++) {
        move_node(f, node, v3(0, 0, i == 1 ? 5 : 0.05));
        assert_ok(f, pcz_zone_nodes(f->world, h.b, NULL, 0, &count));
        assert_int_equal(count, i != 1);
    }
    assert_ok(f, pcz_node_destroy(f->world, node));
    update(f);
    assert_int_equal(count_events(f, node, PCZ_EVENT_LEFT), 2);
    assert_int_equal(look(f, h.b, v3(0, 0, -5), BEHIND)->object_count, 0);
    const pcz_overlap_desc box = {PCZ_OVERLAP_BOX, .half_size = {2, 2, 2}, .zone = h.b};
    assert_int_equal(overlap(f, box)->count, 0);
}

WORLD_TEST(an_anchored_node_keeps_its_home_and_a_quiet_one_its_peace) {
    const hall h = build_hall(f);
    pcz_node_desc desc = {
        .position = {0, 0, 5}, .bounds = cube_of(0.1), .flags = PCZ_NODE_ANCHORED};
    const pcz_node anchored = add_node(f, desc);
    desc.flags = PCZ_NODE_QUIET;
    const pcz_node quiet = add_node(f, desc);
    assert_int_equal(update(f)->event_count, 1);
    assert_int_equal(move_node(f, quiet, v3(0, 0, -5))->event_count, 0);
    assert_same(home_of(f, quiet), h.b);
    assert_int_equal(move_node(f, anchored, v3(0, 0, -15))->event_count, 0);
    move_node(f, anchored, v3(0, 0, -0.05));
    assert_same(home_of(f, anchored), h.a);
    assert_true(touches(f, anchored, h.b));
}

WORLD_TEST(a_mover_enters_and_leaves_a_nested_room) {
    const town t = build_town(f);
    assert_ok(f, pcz_portal_set_openness(f->world, t.first.front, 0));
    assert_ok(f, pcz_portal_set_openness(f->world, t.first.back, 0));
    const pcz_node node = add_cube(f, t.outdoors, v3(0, 0, 5));
    update(f);
    move_node(f, node, v3(0, 0, 0));
    assert_same(home_of(f, node), t.first.zone);
    assert_false(sees(look(f, t.outdoors, v3(0, 0, 8), AHEAD), node));
    move_node(f, node, v3(0, 0, -5));
    assert_same(home_of(f, node), t.outdoors);
    assert_true(sees(look(f, t.outdoors, v3(0, 0, 8), AHEAD), node));
}

WORLD_TEST(volumes_rank_by_priority_then_size_then_age_and_history_beats_all) {
    const pcz_zone large = add_room(f, NULL, cube_of(10));
    const pcz_zone small = add_room(f, NULL, cube_of(2));
    const pcz_zone same_again = add_room(f, NULL, cube_of(2));
    const pcz_node told = add_cube(f, same_again, v3(0, 0, 0));
    const pcz_zone wing = add_room(f, NULL, (pcz_box){{8, -2, -2}, {14, 2, 2}});
    assert_same(home_of(f, step_from(f, v3(5, 0, 0), v3(9, 0, 0))), large);
    assert_same(zone_at(f, v3(9, 0, 0)), wing);
    assert_same(zone_at(f, v3(0, 0, 0)), small);
    assert_ok(f, pcz_zone_set_priority(f->world, large, 1));
    move_node(f, told, v3(1, 0, 0));
    assert_same(zone_at(f, v3(0, 0, 0)), large);
    assert_same(home_of(f, told), same_again);
}

WORLD_TEST(a_concave_zone_is_not_the_box_round_it) {
    const pcz_plane l_shape[] = {{{1, 0, 0}, 0},  {{-1, 0, 0}, 10}, {{0, 0, 1}, 0},
                                 {{0, 0, -1}, 2}, {{2, 0, 0}, 0},   {{-2, 0, 0}, 4},
                                 {{0, 0, 3}, 0},  {{0, 0, -3}, 30}};
    const uint32_t sizes[] = {4, 4};
    const pcz_zone passage =
        add_zone(f, (pcz_zone_desc){.volume = {PCZ_VOLUME_PIECES, .planes = l_shape,
                                               .piece_sizes = sizes, .piece_count = 2}});
    const pcz_node node = step_from(f, v3(9, 0, 1), v3(1, 1e6, 9));
    assert_same(home_of(f, node), passage);
    assert_same(zone_at(f, v3(6, 0, 6)), outdoors(f));
    move_node(f, node, v3(6, 0, 6));
    assert_same(home_of(f, node), outdoors(f));
}

WORLD_TEST(an_enclosure_follows_its_nodes_bounds) {
    const pcz_node shell =
        add_node(f, (pcz_node_desc){.position = {10, 0, 0}, .bounds = cube_of(1)});
    const pcz_zone room =
        add_zone(f, (pcz_zone_desc){.volume = {PCZ_VOLUME_ENCLOSURE, .node = shell}});
    update(f);
    assert_same(zone_at(f, v3(10.5, 0, 0)), room);
    assert_same(zone_at(f, v3(12, 0, 0)), outdoors(f));
    assert_ok(f, pcz_node_set_bounds(f->world, shell, cube_of(3)));
    update(f);
    assert_same(zone_at(f, v3(12, 0, 0)), room);
    pcz_box bounds = {0};
    assert_ok(f, pcz_zone_bounds(f->world, room, &bounds));
    assert_near(bounds.max.x, 13, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_fast_mover_crosses_each_portal_in_order),
        world_test(one_step_may_go_into_a_house_and_out_again),
        world_test(stopping_on_the_plane_loses_no_crossing),
        world_test(jitter_across_a_portal_never_strands_a_node),
        world_test(a_seam_between_two_portals_is_crossed_once),
        world_test(a_new_node_and_a_teleport_have_no_path),
        world_test(a_slip_through_a_wall_is_noticed_and_reported),
        world_test(a_slip_into_a_house_from_outdoors_is_noticed_too),
        world_test(a_rough_volume_never_relocates),
        world_test(crossing_follows_a_portals_scale),
        world_test(a_moving_portal_takes_in_the_still_nodes_that_it_sweeps),
        world_test(a_swinging_portal_takes_in_what_its_arc_covers),
        world_test(a_move_is_taken_relative_to_a_portal_that_moves_too),
        world_test(reshaping_a_portal_sweeps_nothing),
        world_test(a_shut_door_is_seen_from_both_rooms_and_can_be_walked_through),
        world_test(passing_a_portal_that_blocks_movement_is_a_relocation),
        world_test(each_descendant_is_tracked_by_its_own_place),
        world_test(a_child_made_across_a_door_is_traced_from_its_parent),
        world_test(changing_parent_in_place_changes_nothing_else),
        world_test(the_tracking_point_decides_the_home),
        world_test(new_bounds_take_effect_without_a_move),
        world_test(infinite_bounds_are_found_from_everywhere_without_visits),
        world_test(a_node_larger_than_the_door_crosses),
        world_test(bounds_must_reach_the_opening_to_visit),
        world_test(a_visit_ends_with_the_move_or_the_node),
        world_test(an_anchored_node_keeps_its_home_and_a_quiet_one_its_peace),
        world_test(a_mover_enters_and_leaves_a_nested_room),
        world_test(volumes_rank_by_priority_then_size_then_age_and_history_beats_all),
        world_test(a_concave_zone_is_not_the_box_round_it),
        world_test(an_enclosure_follows_its_nodes_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
