/* The shapes of portals, and how halves are linked. */
#include "support/scenes.h"

static pcz_portal add_half(fixture *f, pcz_zone zone, doorway door) {
    return add_portal(f, (pcz_portal_desc){.zone = zone, .shape = doorway_shape(&door)});
}

static pcz_portal_place place_of(fixture *f, pcz_portal portal) {
    pcz_portal_place place = {0};
    assert_ok(f, pcz_portal_world_place(f->world, portal, &place));
    return place;
}

/* Where a point ends that comes straight down from far above. */
static pcz_zone zone_after_landing(fixture *f, pcz_vec3 point) {
    const pcz_node node = add_node(f, (pcz_node_desc){.position = {point.x, 50, point.z}});
    update(f);
    move_node(f, node, point);
    return home_of(f, node);
}

WORLD_TEST(a_rotated_box_portal_stays_oriented) {
    const pcz_zone inside = add_zone(f, (pcz_zone_desc){0});
    const pcz_shape box = {PCZ_SHAPE_BOX, .center = {1, 0, 0}, .half_size = {5, 1, 1},
                           .rotation = turn_about(v3(0, 1, 0), degrees(45))};
    add_portal(f, (pcz_portal_desc){.zone = outdoors(f), .target = inside, .shape = box});
    assert_same(zone_after_landing(f, v3(4, 0, -3)), inside);
    assert_same(zone_after_landing(f, v3(4, 0, 3)), outdoors(f));
}

WORLD_TEST(a_stretched_sphere_portal_is_an_ellipsoid) {
    const pcz_zone inside = add_zone(f, (pcz_zone_desc){0});
    const pcz_node frame = add_node(f, (pcz_node_desc){.scale = {-5, 1, 2}});
    const pcz_shape sphere = {PCZ_SHAPE_SPHERE, .radius = 1};
    add_portal(f, (pcz_portal_desc){NULL, outdoors(f), inside, frame, .shape = sphere});
    assert_same(zone_after_landing(f, v3(4.9, 0, 0)), inside);
    assert_same(zone_after_landing(f, v3(0, 0, 1.9)), inside);
    assert_same(zone_after_landing(f, v3(4, 0, 1.5)), outdoors(f));
    const pcz_node through = add_node(f, (pcz_node_desc){.position = {-9, 0, 0}});
    update(f);
    move_node(f, through, v3(9, 0, 0));
    assert_int_equal(count_events(f, through, PCZ_EVENT_CROSSED), 2);
}

WORLD_TEST(a_sheared_portal_takes_its_plane_from_its_corners) {
    const pcz_node outer = add_node(f, (pcz_node_desc){.scale = {3, 1, 1}});
    const pcz_node inner = add_node(
        f, (pcz_node_desc){.parent = outer, .rotation = turn_about(v3(0, 1, 0), degrees(45))});
    const hall h = build_hall_on(f, inner);
    update(f);
    const pcz_portal_place place = place_of(f, h.ab);
    assert_near(v3_distance(place.plane.normal, v3_unit(v3(1, 0, 3))), 0, 1e-6);
    assert_near(place.bounds.max.x, 3 / sqrt(2), 1e-4);
}

WORLD_TEST(a_mirrored_portal_still_faces_its_own_zone) {
    const hall h = build_hall_on(f, add_node(f, (pcz_node_desc){.scale = {-1, 1, 1}}));
    update(f);
    const pcz_portal_place place = place_of(f, h.ab);
    assert_near(place.plane.normal.z, 1, 1e-9);
    const pcz_vec3 *corners = place.corners;
    assert_true(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[1])).z > 0);
    assert_near(place_of(f, portal_info(f, h.ab).other_side).plane.normal.z, -1, 1e-9);
}

WORLD_TEST(triangles_and_repeated_or_collinear_corners_are_accepted) {
    const pcz_zone beyond = add_zone(f, (pcz_zone_desc){0});
    const pcz_vec3 repeated[] = {{-1, -1, 0}, {1, -1, 0}, {1, -1, 0}, {0, 1, 0}, {-1, -1, 0}};
    const pcz_vec3 collinear[] = {{4, -1, 0}, {5, -1, 0}, {6, -1, 0}, {5, 1, 0}};
    pcz_portal_desc desc = {
        .zone = outdoors(f), .target = beyond, .shape = {0, 5, .corners = repeated}};
    const pcz_portal triangle = add_portal(f, desc);
    desc.shape = (pcz_shape){.corner_count = 4, .corners = collinear};
    add_portal(f, desc);
    add_cube(f, beyond, v3(0, 0, -5));
    add_cube(f, beyond, v3(10, 0, -5.5));
    add_cube(f, beyond, v3(1.7, 1.7, -5));
    update(f);
    assert_int_equal(place_of(f, triangle).corner_count, 3);
    assert_int_equal(look(f, outdoors(f), v3(0, 0, 5), AHEAD)->object_count, 2);
}

WORLD_TEST(halves_that_do_not_quite_meet_share_one_surface) {
    const pcz_zone a = add_zone(f, (pcz_zone_desc){0});
    const pcz_zone b = add_zone(f, (pcz_zone_desc){0});
    const pcz_portal first = add_half(f, a, doorway_at(0.1, -1, 1));
    const pcz_portal second = add_half(f, b, doorway_reversed(doorway_at(-0.1, -1, 1)));
    assert_ok(f, pcz_portal_link_all(f->world, 0, NULL, 0, NULL));
    const pcz_node node = add_node(f, (pcz_node_desc){.zone = a, .position = {0, 0, 1}});
    update(f);
    const double surface = place_of(f, first).center.z;
    assert_near(place_of(f, second).center.z, surface, 0);
    const double depths[] = {0, 1, -1, 0, -1, 0, 1};
    for (uint32_t i = 0; i < COUNT_OF(depths); i++) {
        move_node(f, node, v3(0, 0, depths[i]));
        assert_same(home_of(f, node), depths[i] < surface ? b : a);
    }
}

WORLD_TEST(handles_survive_linking_and_unlinking) {
    const pcz_zone a = add_room(f, "A", hall_room(0));
    const pcz_zone b = add_room(f, "B", hall_room(1));
    const pcz_portal first = add_half(f, a, doorway_at(0, -1, 1));
    const pcz_portal second = add_half(f, b, doorway_reversed(doorway_at(0, -2, 2)));
    assert_ok(f, pcz_portal_set_openness(f->world, first, 0.25));
    assert_ok(f, pcz_portal_link(f->world, first, second));
    update(f);
    assert_same(portal_info(f, second).other_side, first);
    assert_same(portal_info(f, second).desc.target, a);
    assert_true(portal_info(f, first).is_first && !portal_info(f, second).is_first);
    assert_near(place_of(f, second).bounds.max.x, 1, 1e-4);

    assert_ok(f, pcz_portal_set_blocks(f->world, second, PCZ_CHANNEL_SOUND));
    assert_ok(f, pcz_portal_unlink(f->world, second));
    update(f);
    assert_int_equal(portal_info(f, first).desc.target.bits, 0);
    assert_int_equal(portal_info(f, first).desc.blocks, PCZ_CHANNEL_SOUND);
    assert_near(portal_info(f, second).openness, 0.25, 0);
    assert_near(place_of(f, second).bounds.max.x, 2, 1e-4);
    assert_int_equal(look(f, a, v3(0, 0, 5), AHEAD)->zone_count, 1);
}

WORLD_TEST(linking_by_location_takes_the_closest_and_lists_the_rest) {
    const pcz_zone a = add_zone(f, (pcz_zone_desc){0});
    const pcz_zone b = add_zone(f, (pcz_zone_desc){0});
    const pcz_portal door = add_half(f, a, doorway_at(0, -1, 1));
    const pcz_portal farther = add_half(f, b, doorway_reversed(doorway_at(-0.2, -1, 1)));
    const pcz_portal closer = add_half(f, b, doorway_reversed(doorway_at(-0.1, -1, 1)));
    add_half(f, b, doorway_at(5, -1, 1)); /* these two face the same way */
    add_half(f, a, doorway_at(5, -1, 1));
    add_half(f, a, doorway_at(9, -1, 1)); /* and these are in one zone */
    add_half(f, a, doorway_reversed(doorway_at(9, -1, 1)));
    pcz_portal left_over[8] = {{0}};
    uint32_t count = 0;
    assert_ok(f, pcz_portal_link_all(f->world, 0.05, left_over, 8, &count));
    assert_int_equal(count, 7);
    assert_ok(f, pcz_portal_link_all(f->world, 0.3, left_over, 8, &count));
    assert_int_equal(count, 5);
    assert_same(left_over[0], farther);
    assert_same(portal_info(f, door).other_side, closer);
}

WORLD_TEST(a_portal_that_leads_nowhere_is_a_wall_that_views_list) {
    const pcz_zone a = add_room(f, "A", hall_room(0));
    const pcz_portal half = add_half(f, a, doorway_at(0, -1, 1));
    const pcz_node node = add_cube(f, a, v3(0, 0, 1));
    pcz_portal left_over = {0};
    uint32_t count = 0;
    assert_ok(f, pcz_portal_link_all(f->world, 0, &left_over, 1, &count));
    assert_same(left_over, half);
    update(f);
    const pcz_visible *visible = look(f, a, v3(0, 0, 5), AHEAD);
    assert_int_equal(visible->zone_count, 1);
    assert_int_equal(visible->dead_end_count, 1);
    assert_same(visible->dead_ends[0], half);
    assert_int_equal(look(f, a, v3(0, 0, 5), BEHIND)->dead_end_count, 0);
    move_node(f, node, v3(0, 0, -1));
    assert_same(home_of(f, node), outdoors(f));
}

WORLD_TEST(a_portal_that_began_shut_and_unlinked_can_be_opened) {
    const pcz_zone a = add_room(f, "A", hall_room(0));
    const pcz_zone b = add_room(f, "B", hall_room(1));
    const pcz_portal half = add_half(f, a, doorway_at(0, -1, 1));
    assert_ok(f, pcz_portal_set_openness(f->world, half, 0));
    const pcz_node node = add_cube(f, b, v3(0, 0, -5));
    update(f);
    assert_int_equal(look(f, a, v3(0, 0, 5), AHEAD)->dead_end_count, 0);
    const pcz_portal other = add_half(f, b, doorway_reversed(doorway_at(0, -1, 1)));
    assert_ok(f, pcz_portal_link(f->world, half, other));
    update(f);
    assert_false(sees(look(f, a, v3(0, 0, 5), AHEAD), node));
    assert_ok(f, pcz_portal_set_openness(f->world, other, 1));
    update(f);
    assert_true(sees(look(f, a, v3(0, 0, 5), AHEAD), node));
}

WORLD_TEST(a_portal_is_found_and_destroyed_by_name) {
    const hall h = build_hall(f);
    const pcz_portal other_side = portal_info(f, h.ab).other_side;
    pcz_portal found = {0};
    assert_ok(f, pcz_portal_find(f->world, "AB", &found));
    assert_same(found, h.ab);
    assert_string_equal(portal_info(f, other_side).desc.name, "AB");
    assert_ok(f, pcz_portal_destroy(f->world, found));
    assert_status(f, pcz_portal_find(f->world, "AB", &found), PCZ_ERROR_NOT_FOUND);
    assert_status(f, pcz_portal_destroy(f->world, other_side), PCZ_ERROR_HANDLE);
    update(f);
    assert_int_equal(pcz_world_portals(f->world, NULL, 0), 4);
    assert_int_equal(look_down_hall(f, &h)->zone_count, 1);
}

static bool traces_through(fixture *f, const hall *h, pcz_channels through) {
    const pcz_trace_desc desc = {{0, 0, 1}, {0, 0, -1}, .through = through};
    const pcz_trace *result = trace(f, desc);
    assert_same(result->zone, result->stopped_by.bits ? h->a : h->b);
    assert_near(result->fraction, result->stopped_by.bits ? 0.5 : 1, 1e-9);
    return result->stopped_by.bits != h->ab.bits;
}

WORLD_TEST(each_channel_is_blocked_apart_from_the_others) {
    const hall h = build_hall(f);
    const pcz_node node = add_cube(f, h.b, v3(0, 0, -5));
    const pcz_light light = add_light(f, (pcz_light_desc){.node = add_cube(f, h.a, v3(0, 0, 9))});
    for (pcz_channels blocks = 0; blocks < 32; blocks++) {
        assert_ok(f, pcz_portal_set_blocks(f->world, h.ab, blocks));
        update(f);
        uint32_t lit = 0;
        assert_ok(f, pcz_light_zones(f->world, light, NULL, 0, &lit));
        assert_int_equal(lit > 1, !(blocks & PCZ_CHANNEL_LIGHT));
        assert_int_equal(sees(look_down_hall(f, &h), node), !(blocks & PCZ_CHANNEL_SIGHT));
        const pcz_ray_desc ray = {.origin = {0, 0, 5}, .direction = AHEAD};
        assert_int_equal(cast_ray(f, ray)->count, !(blocks & PCZ_CHANNEL_QUERIES));
        assert_int_equal(traces_through(f, &h, PCZ_CHANNEL_MOVEMENT),
                         !(blocks & PCZ_CHANNEL_MOVEMENT));
        assert_int_equal(traces_through(f, &h, PCZ_CHANNEL_SOUND), !(blocks & PCZ_CHANNEL_SOUND));
        assert_true(traces_through(f, &h, 0));
    }
}

WORLD_TEST(a_shut_portal_passes_only_sound) {
    const hall h = build_hall(f);
    assert_ok(f, pcz_portal_set_openness(f->world, h.ab, 0));
    update(f);
    for (pcz_channels channel = PCZ_CHANNEL_SIGHT; channel <= PCZ_CHANNEL_SOUND; channel <<= 1) {
        assert_int_equal(traces_through(f, &h, channel), channel == PCZ_CHANNEL_SOUND);
    }
}

WORLD_TEST(openness_is_what_was_last_set_from_either_side_and_is_not_counted) {
    const hall h = build_hall(f);
    const pcz_portal sides[] = {h.ab, portal_info(f, h.ab).other_side};
    const double settings[] = {1, 1, 0, 0, 0, 0.5};
    for (uint32_t i = 0; i < COUNT_OF(settings); i++) {
        assert_ok(f, pcz_portal_set_openness(f->world, sides[i % 2], settings[i]));
        update(f);
        assert_near(portal_info(f, sides[1 - i % 2]).openness, settings[i], 0);
        assert_int_equal(look_down_hall(f, &h)->zone_count, settings[i] > 0 ? 4 : 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_rotated_box_portal_stays_oriented),
        world_test(a_stretched_sphere_portal_is_an_ellipsoid),
        world_test(a_sheared_portal_takes_its_plane_from_its_corners),
        world_test(a_mirrored_portal_still_faces_its_own_zone),
        world_test(triangles_and_repeated_or_collinear_corners_are_accepted),
        world_test(halves_that_do_not_quite_meet_share_one_surface),
        world_test(handles_survive_linking_and_unlinking),
        world_test(linking_by_location_takes_the_closest_and_lists_the_rest),
        world_test(a_portal_that_leads_nowhere_is_a_wall_that_views_list),
        world_test(a_portal_that_began_shut_and_unlinked_can_be_opened),
        world_test(a_portal_is_found_and_destroyed_by_name),
        world_test(each_channel_is_blocked_apart_from_the_others),
        world_test(a_shut_portal_passes_only_sound),
        world_test(openness_is_what_was_last_set_from_either_side_and_is_not_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
