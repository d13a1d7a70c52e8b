/* What is seen through portals, in small scenes whose answers are known. */
#include "support/scenes.h"

static const pcz_vec3 RIGHT = {1, 0, 0};

static void expect_doorway_view(fixture *f, pcz_node frame) {
    const hall h = build_hall_on(f, frame);
    pcz_node nodes[3];
    const double sideways[3] = {0, 1.8, 3};
    for (uint32_t i = 0; i < 3; i++) {
        nodes[i] = add_node(f, (pcz_node_desc){.parent = frame,
                                               .zone = h.b,
                                               .position = {sideways[i], 0, -5},
                                               .bounds = cube_of(0.1)});
    }
    update(f);
    const pcz_visible *visible = look(f, h.a, v3_add(position_of(f, frame), v3(0, 0, 5)), AHEAD);
    assert_true(sees(visible, nodes[0]) && sees(visible, nodes[1]));
    assert_false(sees(visible, nodes[2]));
    assert_int_equal(visible->zone_count, 4);
    assert_true(visible->exact);
}

WORLD_TEST(a_doorway_shows_only_what_lies_in_its_cone) {
    expect_doorway_view(f, add_node(f, (pcz_node_desc){0}));
}

WORLD_TEST(a_mirrored_level_gives_mirrored_answers) {
    expect_doorway_view(f, add_node(f, (pcz_node_desc){.scale = {-1, 1, 1}}));
}

WORLD_TEST(a_distant_level_gives_the_same_answers) {
    expect_doorway_view(f, add_node(f, (pcz_node_desc){.position = {1e5, 0, 1e5}}));
    fixture_reset(f);
    expect_doorway_view(f, add_node(f, (pcz_node_desc){.position = {1e7, -1e7, 1e7}}));
}

WORLD_TEST(a_slit_far_from_the_origin_stays_open) {
    const pcz_vec3 offset = {1e5, 0, 1e5};
    const hall h = build_hall_on(f, add_node(f, (pcz_node_desc){.position = offset}));
    const doorway slit = doorway_at(0, -0.025, 0.025);
    const pcz_shape shape = doorway_shape(&slit);
    assert_ok(f, pcz_portal_set_shape(f->world, h.ab, &shape));
    const pcz_node ahead = add_cube(f, h.b, v3_add(offset, v3(0, 0, -5)));
    const pcz_node aside = add_cube(f, h.b, v3_add(offset, v3(0.3, 0, -5)));
    update(f);
    const pcz_visible *visible = look(f, h.a, v3_add(offset, v3(0, 0, 5)), AHEAD);
    assert_true(sees(visible, ahead) && visible->exact);
    assert_false(sees(visible, aside));
}

WORLD_TEST(scissors_are_the_doorways_on_the_screen) {
    const hall h = build_hall(f);
    update(f);
    const pcz_visible *visible = look(f, h.a, v3(0.5, 0.25, 5), AHEAD);
    assert_same(visible->zones[0].zone, h.a);
    assert_same(visible->zones[1].zone, h.b);
    assert_near(visible->zones[0].scissor.min_x, -1, 0);
    assert_near(visible->zones[1].scissor.min_x, -0.3, 1e-3);
    assert_near(visible->zones[1].scissor.max_x, 0.1, 1e-3);
    assert_near(visible->zones[1].scissor.min_y, -0.25, 1e-3);
    assert_near(visible->zones[1].scissor.max_y, 0.15, 1e-3);
}

WORLD_TEST(one_interior_sees_another_across_the_outdoors) {
    const town t = build_town(f);
    const pcz_node node = add_cube(f, t.second.zone, v3(0, 0, -10));
    update(f);
    const pcz_visible *visible = look(f, t.first.zone, v3(0, 0, 0), AHEAD);
    assert_true(sees(visible, node));
    assert_int_equal(visible->zone_count, 3);
    assert_same(visible->zones[0].zone, t.first.zone);
    assert_same(visible->zones[1].zone, t.outdoors);
    assert_same(visible->zones[2].zone, t.second.zone);
}

WORLD_TEST(a_node_missed_through_one_window_is_tried_through_the_next) {
    for (uint32_t left_first = 0; left_first < 2; left_first++) {
        fixture_reset(f);
        const twin t = build_twin(f, left_first);
        const pcz_node right = add_cube(f, t.b, v3(3.75, 0, -2.5));
        const pcz_node left = add_cube(f, t.b, v3(-3.75, 0, -2.5));
        const pcz_node between = add_cube(f, t.b, v3(0, 0, -2.5));
        update(f);
        const pcz_visible *visible = look(f, t.a, v3(0, 0, 5), AHEAD);
        assert_true(sees(visible, right) && sees(visible, left));
        assert_false(sees(visible, between));
    }
}

static uint32_t portals_on_path(const pcz_visible *visible, uint32_t beam) {
    const uint32_t parent = visible->beams[beam].parent;
    return parent == beam ? 0 : 1 + portals_on_path(visible, parent);
}

WORLD_TEST(a_sight_line_may_go_outside_inside_and_outside_again) {
    const town t = build_town(f);
    const pcz_node nodes[] = {add_cube(f, t.first.zone, v3(0, 0, 0)),
                              add_cube(f, t.second.zone, v3(0, 0, -10)),
                              add_cube(f, t.outdoors, v3(0, 0, -20))};
    update(f);
    const pcz_visible *visible = cull(
        f, (pcz_view_desc){square_camera(t.outdoors, v3(0, 0, 8), AHEAD), .flags = PCZ_VIEW_BEAMS});
    assert_true(sees(visible, nodes[0]) && sees(visible, nodes[1]) && sees(visible, nodes[2]));
    assert_true(visible->exact);
    assert_true(visible->beam_count >= 3);
    for (uint32_t i = 0; i < visible->beam_count; i++) {
        assert_true(portals_on_path(visible, i) <= 4);
    }
}

WORLD_TEST(rooms_that_overlap_do_not_blank_out) {
    const hall h = build_hall(f);
    pcz_volume stretched = {PCZ_VOLUME_BOX, .box = hall_room(0)};
    stretched.box.min.z = -0.3;
    assert_ok(f, pcz_zone_set_volume(f->world, h.a, &stretched));
    const pcz_node in_a = add_cube(f, h.a, v3(0, 0, 5));
    const pcz_node in_b = add_cube(f, h.b, v3(0, 0, -5));
    for (int32_t priority = -1; priority <= 1; priority += 2) {
        assert_ok(f, pcz_zone_set_priority(f->world, h.a, priority));
        update(f);
        const pcz_zone starts[] = {NO_ZONE, h.a, h.b};
        for (uint32_t i = 0; i < COUNT_OF(starts); i++) {
            assert_true(sees(look(f, starts[i], v3(0, 0, -0.2), AHEAD), in_b));
            assert_true(sees(look(f, starts[i], v3(0, 0, -0.2), BEHIND), in_a));
        }
    }
}

WORLD_TEST(a_strip_that_is_in_no_room_does_not_blank_out) {
    const hall h = build_hall(f);
    pcz_volume short_of_door = {PCZ_VOLUME_BOX, .box = hall_room(1)};
    short_of_door.box.max.z = -0.2;
    assert_ok(f, pcz_zone_set_volume(f->world, h.b, &short_of_door));
    const pcz_node node = add_cube(f, h.b, v3(0, 0, -5));
    const pcz_node walker = add_node(f, (pcz_node_desc){.position = {0, 0, 1}});
    for (int step = 100; step >= -100; step--) {
        const pcz_vec3 eye = {0, 0, step / 100.0};
        move_node(f, walker, eye);
        assert_true(sees(look(f, NO_ZONE, eye, AHEAD), node));
        assert_true(sees(cull(f, (pcz_view_desc){.camera = {.node = walker}}), node));
        assert_int_equal(count_events(f, walker, PCZ_EVENT_RELOCATED), 0);
    }
}

static void expect_both_rooms_from_doorway(fixture *f, pcz_quat turn) {
    const hall h = build_hall_on(f, add_node(f, (pcz_node_desc){.rotation = turn}));
    const pcz_node in_a = add_cube(f, h.a, v3_turn(turn, v3(3, 0, 1)));
    const pcz_node in_b = add_cube(f, h.b, v3_turn(turn, v3(3, 0, -1)));
    update(f);
    const double depths[] = {1e-3, 1e-6, 0, -1e-6, -1e-3};
    const pcz_zone starts[] = {NO_ZONE, h.a, h.b};
    for (uint32_t i = 0; i < COUNT_OF(depths) * COUNT_OF(starts); i++) {
        const pcz_vec3 eye = v3_turn(turn, v3(0, 0, depths[i / 3]));
        const pcz_visible *visible = look(f, starts[i % 3], eye, v3_turn(turn, RIGHT));
        assert_true(sees(visible, in_a) && sees(visible, in_b));
    }
}

WORLD_TEST(an_eye_in_a_doorway_or_hatch_sees_both_rooms) {
    expect_both_rooms_from_doorway(f, (pcz_quat){0});
    fixture_reset(f);
    expect_both_rooms_from_doorway(f, turn_about(RIGHT, degrees(90)));
    fixture_reset(f);
    expect_both_rooms_from_doorway(f, turn_about(v3(1, 0.2, 0.1), 0.4));
}

WORLD_TEST(an_eye_in_the_wall_beside_a_door_sees_one_room) {
    const hall h = build_hall(f);
    const pcz_node right = add_cube(f, h.b, v3(4.8, 0, -1));
    const pcz_node left = add_cube(f, h.b, v3(-3, 0, -1));
    update(f);
    assert_false(sees(look(f, h.a, v3(3, 0, 0), RIGHT), right));
    assert_false(sees(look(f, h.a, v3(3, 0, 0), v3(-1, 0, 0)), left));
    assert_true(sees_zone(look(f, h.a, v3(3, 0, 0), AHEAD), h.b) == NULL);
}

WORLD_TEST(the_near_plane_clips_objects_but_not_portals) {
    const hall h = build_hall(f);
    const pcz_node too_near = add_cube(f, h.b, v3(0, 0, -0.5));
    const pcz_node beyond = add_cube(f, h.b, v3(0, 0, -5));
    update(f);
    pcz_view_desc desc = {.camera = square_camera(h.a, v3(0, 0, 0.05), AHEAD)};
    desc.camera.z_near = 1;
    assert_true(sees(cull(f, desc), beyond));
    assert_false(sees(cull(f, desc), too_near));
}

WORLD_TEST(the_far_plane_holds_on_every_path) {
    const hall h = build_hall(f);
    const pcz_node within = add_cube(f, h.c, v3(0, 0, -12));
    const pcz_node past = add_cube(f, h.c, v3(0, 0, -18));
    update(f);
    pcz_view_desc desc = {.camera = square_camera(h.a, v3(0, 0, 5), AHEAD)};
    desc.camera.z_far = 20;
    for (desc.budget = 0; desc.budget < 2; desc.budget++) {
        const pcz_visible *visible = cull(f, desc);
        assert_true(sees(visible, within));
        assert_false(sees(visible, past) || sees_zone(visible, h.d));
    }
}

WORLD_TEST(a_portal_with_corners_behind_the_eye_is_clipped_first) {
    const hall h = build_hall(f);
    const pcz_node through = add_cube(f, h.b, v3(4, 0, -1.5));
    const pcz_node behind_wall = add_cube(f, h.b, v3(4.5, 0, -0.3));
    update(f);
    const pcz_visible *visible = look(f, h.a, v3(0, 0, 0.3), RIGHT);
    assert_true(sees(visible, through));
    assert_false(sees(visible, behind_wall));
    assert_true(sees_zone(visible, h.b)->scissor.max_x < -0.29);
}

WORLD_TEST(a_rod_is_seen_from_every_room_that_it_reaches) {
    const hall h = build_hall(f);
    const pcz_node rod = add_node(
        f, (pcz_node_desc){.position = {0, 0, 1}, .bounds = {{-0.2, -0.2, -17}, {0.2, 0.2, 1}}});
    update(f);
    assert_same(home_of(f, rod), h.a);
    assert_true(touches(f, rod, h.b) && touches(f, rod, h.c));
    assert_int_equal(zones_touched(f, rod), 3);
    assert_true(sees(look(f, h.c, v3(2, 0, -15), v3(-1, 0, 0)), rod));
    assert_true(sees(look_down_hall(f, &h), rod));
}

WORLD_TEST(a_portal_back_that_faces_the_wrong_way_does_not_loop) {
    const pcz_zone a = add_room(f, "A", hall_room(0));
    const pcz_zone b = add_room(f, "B", hall_room(1));
    const doorway door = doorway_at(0, -1, 1);
    pcz_portal_desc desc = {.shape = doorway_shape(&door), .flags = PCZ_PORTAL_ONE_WAY};
    for (uint32_t i = 0; i < 2; i++) {
        desc.zone = i ? b : a;
        desc.target = i ? a : b;
        add_portal(f, desc);
    }
    const pcz_node node = add_cube(f, b, v3(0, 0, -5));
    const pcz_node walker = add_cube(f, a, v3(0, 0, 1));
    update(f);
    assert_true(sees(look(f, a, v3(0, 0, 5), AHEAD), node));
    assert_true(sees(look(f, a, v3(0, 0, 0), AHEAD), node));
    move_node(f, walker, v3(0, 0, -1));
    assert_same(home_of(f, walker), b);
    assert_int_equal(count_events(f, walker, PCZ_EVENT_CROSSED), 1);
    assert_true(sees(look(f, a, v3(0, 0, 5), AHEAD), node));
    assert_true(hit_on(cast_ray(f, (pcz_ray_desc){{0, 0, 5}, AHEAD, .mode = PCZ_RAY_ALL}), node) !=
                NULL);
}

WORLD_TEST(nothing_comes_back_through_a_one_way_portal) {
    const pcz_zone a = add_room(f, "A", hall_room(0));
    const pcz_zone b = add_room(f, "B", hall_room(1));
    const doorway door = doorway_at(0, -1, 1);
    add_portal(
        f, (pcz_portal_desc){
               .zone = a, .target = b, .shape = doorway_shape(&door), .flags = PCZ_PORTAL_ONE_WAY});
    update(f);
    assert_int_equal(look(f, a, v3(0, 0, 5), AHEAD)->zone_count, 2);
    assert_int_equal(look(f, b, v3(0, 0, -5), BEHIND)->zone_count, 1);
}

WORLD_TEST(what_is_before_the_opening_is_not_seen_through_it) {
    const hall h = build_hall(f);
    const pcz_node node =
        add_node(f, (pcz_node_desc){.zone = h.b,
                                    .position = {0, 0, 2},
                                    .bounds = cube_of(0.1),
                                    .flags = PCZ_NODE_ANCHORED | PCZ_NODE_NO_VISITS});
    update(f);
    assert_false(sees(look_down_hall(f, &h), node));
}

static pcz_portal add_screen(fixture *f, pcz_zone zone, pcz_node node, double z) {
    const doorway screen = doorway_at(z, -1, 1);
    return add_portal(f, (pcz_portal_desc){.zone = zone,
                                           .node = node,
                                           .shape = doorway_shape(&screen),
                                           .flags = PCZ_PORTAL_ANTI});
}

WORLD_TEST(an_anti_portal_hides_what_is_wholly_behind_it) {
    const hall h = build_hall(f);
    const pcz_portal screen = add_screen(f, h.b, NO_NODE, -3);
    const pcz_node behind = add_cube(f, h.b, v3(0, 0, -6));
    const pcz_node shown[] = {add_cube(f, h.b, v3(1.8, 0, -6)), add_cube(f, h.b, v3(0, 0, -2)),
                              add_cube(f, h.b, v3(0, 0, -3)), add_cube(f, h.b, v3(1.35, 0, -6))};
    update(f);
    const pcz_visible *visible = look_down_hall(f, &h);
    assert_false(sees(visible, behind) || sees_zone(visible, h.c));
    assert_int_equal(visible->object_count, COUNT_OF(shown));
    assert_false(sees(look(f, h.b, v3(0, 0, -9), BEHIND), shown[1]));

    const pcz_camera camera = square_camera(h.a, v3(0, 0, 5), AHEAD);
    assert_true(sees(cull(f, (pcz_view_desc){camera, .flags = PCZ_VIEW_NO_ANTI_PORTALS}), behind));
    assert_ok(f, pcz_portal_set_openness(f->world, screen, 0));
    update(f);
    assert_true(sees(look_down_hall(f, &h), behind));
}

WORLD_TEST(an_anti_portal_spares_its_own_node_and_hides_nothing_edge_on) {
    const hall h = build_hall(f);
    const pcz_node owner = add_cube(f, h.b, v3(0, 0, -4));
    add_screen(f, h.b, owner, 1);
    const pcz_node in_its_plane = add_cube(f, h.b, v3(-3, 0, -3));
    update(f);
    assert_true(sees(look_down_hall(f, &h), owner));
    assert_true(sees(look(f, h.b, v3(4, 0, -3), v3(-1, 0, 0)), in_its_plane));
    assert_true(sees(look(f, h.b, v3(0, 0, -3), v3(-1, 0, 0)), in_its_plane));
}

WORLD_TEST(a_pipe_through_walls_visits_only_by_volume) {
    const hall h = build_hall(f);
    const pcz_portal doors[] = {h.ab, h.bc, h.cd};
    for (uint32_t i = 0; i < 3; i++) {
        assert_ok(f, pcz_portal_set_openness(f->world, doors[i], 0));
    }
    const pcz_node pipe = add_node(
        f, (pcz_node_desc){.position = {0, 0, 1}, .bounds = {{3, -0.2, -17}, {4, 0.2, 4}}});
    update(f);
    assert_int_equal(zones_touched(f, pipe), 1);
    assert_ok(f, pcz_node_set_flags(f->world, pipe, PCZ_NODE_VISITS_BY_VOLUME));
    update(f);
    assert_true(sees(look(f, h.c, v3(0, 0, -15), RIGHT), pipe));
    assert_false(touches(f, pipe, h.d));
}

WORLD_TEST(the_way_out_of_a_solid_portal_is_taken_past_the_far_plane) {
    for (pcz_shape_kind kind = PCZ_SHAPE_BOX; kind <= PCZ_SHAPE_SPHERE; kind++) {
        const pcz_zone inside = add_zone(f, (pcz_zone_desc){0});
        const pcz_shape shape = {kind, .half_size = {5000, 5000, 5000}, .radius = 5000,
                                 .inward = true};
        add_portal(f, (pcz_portal_desc){.zone = inside, .target = outdoors(f), .shape = shape});
        update(f);
        assert_true(sees_zone(look(f, inside, v3(0, 0, 0), AHEAD), outdoors(f)) != NULL);
        assert_true(sees_zone(look(f, outdoors(f), v3(0, 0, 5500), AHEAD), inside) != NULL);
        assert_true(sees_zone(look(f, outdoors(f), v3(0, 0, 5500), BEHIND), inside) == NULL);
    }
}

WORLD_TEST(the_sky_shows_when_a_sky_zone_is_reached_even_an_empty_one) {
    const hall h = build_hall(f);
    assert_ok(f, pcz_zone_set_flags(f->world, h.b, PCZ_ZONE_SKY));
    update(f);
    const pcz_visible *visible = look_down_hall(f, &h);
    assert_true(visible->sky);
    assert_near(visible->sky_scissor.max_x, 0.2, 1e-3);
    assert_near(visible->sky_scissor.min_y, -0.2, 1e-3);
    assert_false(look(f, h.a, v3(0, 0, 5), BEHIND)->sky);
}

static bool beam_holds(const pcz_beam *beam, pcz_vec3 point) {
    for (uint32_t i = 0; i < beam->plane_count; i++) {
        if (v3_dot(beam->planes[i].normal, point) + beam->planes[i].offset < 0) {
            return false;
        }
    }
    return true;
}

WORLD_TEST(beams_are_listed_in_world_coordinates) {
    const hall h = build_carried_hall(f, add_node(f, (pcz_node_desc){.position = {100, 0, 0}}));
    update(f);
    const pcz_visible *visible =
        cull(f, (pcz_view_desc){square_camera(h.a, v3(100, 0, 5), AHEAD), .flags = PCZ_VIEW_BEAMS});
    assert_int_equal(visible->beam_count, 4);
    const pcz_beam *second = &visible->beams[1];
    assert_same(second->zone, h.b);
    assert_same(second->portal, h.ab);
    assert_true(beam_holds(second, v3(101.9, 0, -5)));
    assert_false(beam_holds(second, v3(102.1, 0, -5)) || beam_holds(second, v3(100, 0, 1)));
}

/* Each opening is turned a little from the last, so that a beam gains edges at every one. */
WORLD_TEST(a_tunnel_of_many_cornered_portals_loses_nothing) {
    enum { LENGTH = 24 };
    pcz_zone zones[LENGTH + 1] = {add_zone(f, (pcz_zone_desc){0})};
    for (uint32_t i = 0; i < LENGTH; i++) {
        const double radius = (1 + i) * 0.5;
        pcz_vec3 corners[PCZ_MAX_CORNERS];
        for (uint32_t k = 0; k < PCZ_MAX_CORNERS; k++) {
            const double angle = 2 * TEST_PI * (k + (double)i / LENGTH) / PCZ_MAX_CORNERS;
            corners[k] = v3(radius * cos(angle), radius * sin(angle), -1.0 - i);
        }
        zones[i + 1] = add_zone(f, (pcz_zone_desc){0});
        add_portal(
            f, (pcz_portal_desc){.zone = zones[i],
                                 .target = zones[i + 1],
                                 .shape = {.corner_count = PCZ_MAX_CORNERS, .corners = corners}});
    }
    for (uint32_t i = 0; i < 360; i++) {
        add_cube(f, zones[LENGTH], v3(49.9 * cos(degrees(i)), 49.9 * sin(degrees(i)), -100));
        add_cube(f, zones[LENGTH], v3(75 * cos(degrees(i)), 75 * sin(degrees(i)), -100));
    }
    update(f);
    assert_int_equal(look(f, zones[0], v3(0, 0, 0), AHEAD)->object_count, 360);
}

WORLD_TEST(a_very_long_corridor_is_seen_and_walked_to_its_end) {
    enum { LENGTH = 20000 };
    const pcz_zone first = add_zone(f, (pcz_zone_desc){0});
    pcz_zone last = first;
    for (uint32_t i = 1; i <= LENGTH; i++) {
        const pcz_zone next = add_zone(f, (pcz_zone_desc){0});
        add_door(f, last, next, doorway_at(-0.04 * i, -1, 1));
        last = next;
    }
    const pcz_node goal = add_cube(f, last, v3(0, 0, -900));
    const pcz_node runner = add_node(f, (pcz_node_desc){.zone = first});
    update(f);
    pcz_view_desc desc = {.camera = square_camera(first, v3(0, 0, 0), AHEAD)};
    assert_true(sees(cull(f, desc), goal));
    desc.budget = PCZ_BUDGET_UNLIMITED;
    assert_int_equal(cull(f, desc)->zone_count, LENGTH + 1);
    assert_int_equal(cast_ray(f, (pcz_ray_desc){.direction = AHEAD, .zone = first})->count, 1);
    move_node(f, runner, v3(0, 0, -850));
    assert_same(home_of(f, runner), last);
}

/* Every layer has the same few zones' worth of full-width openings to the next: 4^30 paths. */
WORLD_TEST(work_is_bounded_where_paths_multiply) {
    enum { LAYERS = 30, WIDTH = 4 };
    pcz_zone zones[LAYERS][WIDTH];
    for (uint32_t i = 0; i < LAYERS * WIDTH; i++) {
        const uint32_t layer = i / WIDTH;
        zones[layer][i % WIDTH] = add_zone(f, (pcz_zone_desc){0});
        add_cube(f, zones[layer][i % WIDTH], v3(0, 0, -0.5 - layer));
        for (uint32_t k = 0; k < WIDTH && layer > 0; k++) {
            add_door(f, zones[layer - 1][k], zones[layer][i % WIDTH],
                     doorway_at(-1.0 * layer, -1 - 0.01 * k, 1 + 0.01 * (i % WIDTH)));
        }
    }
    const pcz_node lamp = add_node(f, (pcz_node_desc){.zone = zones[0][0]});
    add_light(f, (pcz_light_desc){.node = lamp});
    update(f);
    const uint32_t reachable = (LAYERS - 1) * WIDTH + 1;
    const pcz_visible *visible = look(f, zones[0][0], v3(0, 0, 0), AHEAD);
    assert_int_equal(visible->object_count, reachable);
    assert_false(visible->exact);
    assert_true(visible->portal_tests < 200000);
    const pcz_hits *hits = overlap(f, (pcz_overlap_desc){PCZ_OVERLAP_SPHERE, PCZ_SPREAD_IN_SIGHT,
                                                         .radius = 99, .zone = zones[0][0]});
    assert_int_equal(hits->count, reachable);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_doorway_shows_only_what_lies_in_its_cone),
        world_test(a_mirrored_level_gives_mirrored_answers),
        world_test(a_distant_level_gives_the_same_answers),
        world_test(a_slit_far_from_the_origin_stays_open),
        world_test(scissors_are_the_doorways_on_the_screen),
        world_test(one_interior_sees_another_across_the_outdoors),
        world_test(a_node_missed_through_one_window_is_tried_through_the_next),
        world_test(a_sight_line_may_go_outside_inside_and_outside_again),
        world_test(rooms_that_overlap_do_not_blank_out),
        world_test(a_strip_that_is_in_no_room_does_not_blank_out),
        world_test(an_eye_in_a_doorway_or_hatch_sees_both_rooms),
        world_test(an_eye_in_the_wall_beside_a_door_sees_one_room),
        world_test(the_near_plane_clips_objects_but_not_portals),
        world_test(the_far_plane_holds_on_every_path),
        world_test(a_portal_with_corners_behind_the_eye_is_clipped_first),
        world_test(a_rod_is_seen_from_every_room_that_it_reaches),
        world_test(a_portal_back_that_faces_the_wrong_way_does_not_loop),
        world_test(nothing_comes_back_through_a_one_way_portal),
        world_test(what_is_before_the_opening_is_not_seen_through_it),
        world_test(an_anti_portal_hides_what_is_wholly_behind_it),
        world_test(an_anti_portal_spares_its_own_node_and_hides_nothing_edge_on),
        world_test(a_pipe_through_walls_visits_only_by_volume),
        world_test(the_way_out_of_a_solid_portal_is_taken_past_the_far_plane),
        world_test(the_sky_shows_when_a_sky_zone_is_reached_even_an_empty_one),
        world_test(beams_are_listed_in_world_coordinates),
        world_test(a_tunnel_of_many_cornered_portals_loses_nothing),
        world_test(a_very_long_corridor_is_seen_and_walked_to_its_end),
        world_test(work_is_bounded_where_paths_multiply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
