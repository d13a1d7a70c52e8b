/* Which zones a light reaches, and which lights a view needs. */
#include "support/scenes.h"

static pcz_node add_lamp(fixture *f, pcz_vec3 position) {
    return add_node(f, (pcz_node_desc){.position = position});
}

/* After an update. It also checks that each zone lists the light in turn. */
static uint32_t zones_lit(fixture *f, pcz_light light) {
    update(f);
    pcz_zone zones[8] = {{0}};
    uint32_t count = 0;
    assert_ok(f, pcz_light_zones(f->world, light, zones, COUNT_OF(zones), &count));
    for (uint32_t i = 0; i < count; i++) {
        pcz_light listed = {0};
        uint32_t light_count = 0;
        assert_ok(f, pcz_zone_lights(f->world, zones[i], &listed, 1, &light_count));
        assert_int_equal(light_count, 1);
        assert_same(listed, light);
    }
    return count;
}

WORLD_TEST(a_light_behind_the_camera_in_an_unseen_zone_is_listed) {
    const hall h = build_hall(f);
    const pcz_light light =
        add_light(f, (pcz_light_desc){.node = add_lamp(f, v3(0, 0, -3)), .range = 10});
    add_light(f, (pcz_light_desc){.node = add_lamp(f, v3(0, 0, -25)), .range = 10});
    const pcz_node caster = add_cube(f, h.b, v3(0, 0, -1));
    const pcz_node receiver = add_cube(f, h.a, v3(0, 0, 6));
    update(f);
    const pcz_visible *visible = look(f, h.a, v3(0, 0, 2), BEHIND);
    assert_int_equal(visible->light_count, 1);
    assert_same(visible->lights[0], light);
    assert_true(sees(visible, receiver) && !sees(visible, caster));
    const pcz_hits *casters = NULL;
    assert_ok(f, pcz_query_casters(f->query, f->world, light, 0, &casters));
    assert_true(hit_on(casters, caster) && hit_on(casters, receiver));
}

WORLD_TEST(light_tries_every_path) {
    for (uint32_t left_first = 0; left_first < 2; left_first++) {
        fixture_reset(f);
        build_twin(f, left_first);
        const pcz_light_desc desc = {.node = add_lamp(f, v3(2.5, 0, 5)), .range = 30};
        assert_int_equal(zones_lit(f, add_light(f, desc)), 3);
    }
}

WORLD_TEST(range_is_measured_to_the_nearest_point_of_an_opening) {
    build_hall(f);
    pcz_light_desc desc = {.node = add_lamp(f, v3(2, 0, 1)), .range = 1.45};
    const pcz_light light = add_light(f, desc);
    assert_int_equal(zones_lit(f, light), 2);
    desc.range = 1.35;
    assert_ok(f, pcz_light_set(f->world, light, &desc));
    assert_int_equal(zones_lit(f, light), 1);
}

WORLD_TEST(reach_follows_portals_that_close_move_go_and_appear) {
    const hall h = build_hall(f);
    const pcz_light light =
        add_light(f, (pcz_light_desc){.node = add_lamp(f, v3(0, 0, 5)), .range = 20});
    assert_int_equal(zones_lit(f, light), 3);
    assert_int_equal(update(f)->lights_touched, 0);
    assert_ok(f, pcz_portal_set_openness(f->world, h.ab, 0));
    assert_int_equal(zones_lit(f, light), 1);
    assert_ok(f, pcz_portal_set_openness(f->world, h.ab, 1));
    assert_int_equal(zones_lit(f, light), 3);
    assert_ok(f, pcz_portal_destroy(f->world, h.bc));
    assert_int_equal(zones_lit(f, light), 2);
    const pcz_node frame = add_node(f, (pcz_node_desc){0});
    const doorway door = doorway_at(-10, -1, 1);
    add_portal(f, (pcz_portal_desc){NULL, h.b, h.c, frame, .shape = doorway_shape(&door)});
    assert_int_equal(zones_lit(f, light), 3);
    assert_ok(f, pcz_node_set_position(f->world, frame, v3(4.5, 0, 0)));
    assert_int_equal(zones_lit(f, light), 2);
    assert_ok(f, pcz_zone_destroy(f->world, h.b));
    assert_int_equal(zones_lit(f, light), 1);
}

WORLD_TEST(a_spot_that_turns_in_place_lights_other_zones) {
    build_hall(f);
    const pcz_node lamp = add_lamp(f, v3(0, 0, 5));
    const pcz_light light = add_light(
        f, (pcz_light_desc){
               .node = lamp, .kind = PCZ_LIGHT_SPOT, .range = 20, .outer_angle = degrees(20)});
    assert_ok(f, pcz_node_set_rotation(f->world, lamp, turn_about(v3(0, 1, 0), TEST_PI)));
    assert_int_equal(zones_lit(f, light), 1);
    assert_ok(f, pcz_node_set_rotation(f->world, lamp, (pcz_quat){0, 0, 0, 1}));
    assert_int_equal(zones_lit(f, light), 3);
}

WORLD_TEST(the_sun_starts_in_every_sky_zone_wherever_its_node_is) {
    const hall h = build_hall(f);
    const pcz_node lamp = add_lamp(f, v3(400, 0, -900));
    const pcz_light sun = add_light(f, (pcz_light_desc){.node = lamp, .kind = PCZ_LIGHT_SUN});
    assert_int_equal(zones_lit(f, sun), 0);
    assert_ok(f, pcz_zone_set_flags(f->world, h.b, PCZ_ZONE_SKY));
    assert_int_equal(zones_lit(f, sun), 3);
    assert_ok(f, pcz_node_set_rotation(f->world, lamp, turn_about(v3(0, 1, 0), degrees(30))));
    assert_int_equal(zones_lit(f, sun), 2);
    assert_ok(f, pcz_zone_set_flags(f->world, h.a, PCZ_ZONE_SKY));
    assert_int_equal(zones_lit(f, sun), 3);
}

WORLD_TEST(a_carried_light_and_a_passing_house_light_each_other) {
    const town t = build_town(f);
    const pcz_light inner =
        add_light(f, (pcz_light_desc){.node = add_lamp(f, v3(0, 0, 0)), .range = 8});
    assert_int_equal(zones_lit(f, inner), 3);
    assert_ok(f, pcz_node_set_position(f->world, t.first.carrier, v3(50, 0, 0)));
    assert_int_equal(zones_lit(f, inner), 2);
    assert_ok(f, pcz_node_set_position(f->world, t.second.carrier, v3(50, 0, 10)));
    assert_int_equal(zones_lit(f, inner), 3);
}

WORLD_TEST(a_light_crosses_and_goes_with_its_node) {
    const hall h = build_hall(f);
    const pcz_node lamp = add_lamp(f, v3(0, 0, 5));
    const pcz_light light = add_light(f, (pcz_light_desc){.node = lamp, .range = 1});
    update(f);
    move_node(f, lamp, v3(0, 0, -15));
    assert_int_equal(look(f, h.c, v3(0, 0, -15), v3(1, 0, 0))->light_count, 1);
    assert_int_equal(look(f, h.a, v3(0, 0, 5), BEHIND)->light_count, 0);
    assert_ok(f, pcz_node_destroy(f->world, lamp));
    update(f);
    assert_int_equal(look_down_hall(f, &h)->light_count, 0);
    assert_status(f, pcz_light_destroy(f->world, light), PCZ_ERROR_HANDLE);
}

WORLD_TEST(a_light_in_a_visible_zone_that_touches_nothing_in_view_is_left_out) {
    const hall h = build_hall(f);
    add_light(f, (pcz_light_desc){.node = add_lamp(f, v3(4, 0, -3)), .range = 1});
    const pcz_light seen =
        add_light(f, (pcz_light_desc){.node = add_lamp(f, v3(4, 0, -3)), .range = 3});
    update(f);
    const pcz_visible *visible = look_down_hall(f, &h);
    assert_int_equal(visible->light_count, 1);
    assert_same(visible->lights[0], seen);
}

static double share_on(fixture *f, pcz_node node) {
    pcz_light_share lit = {0};
    uint32_t count = 0;
    assert_ok(f, pcz_node_lights(f->world, node, &lit, 1, &count));
    assert_true(count <= 1);
    return count ? lit.share : -1;
}

WORLD_TEST(a_half_open_door_lets_half_through_at_no_cost) {
    const hall h = build_hall(f);
    const pcz_light light = add_light(f, (pcz_light_desc){.node = add_lamp(f, v3(0, 0, 5))});
    const pcz_node far = add_cube(f, h.c, v3(0, 0, -15));
    const pcz_node in_doorway = add_cube(f, h.b, v3(0, 0, -0.05));
    const pcz_node in_shade = add_cube(f, h.b, v3(4, 0, -1));
    update(f);
    assert_ok(f, pcz_portal_set_openness(f->world, h.ab, 0.5));
    assert_ok(f, pcz_portal_set_openness(f->world, h.bc, 0.25));
    assert_int_equal(update(f)->lights_touched, 0);
    assert_near(share_on(f, far), 0.125, 0);
    assert_near(share_on(f, in_doorway), 1, 0);
    assert_near(share_on(f, in_shade), -1, 0);

    pcz_light_path paths[4];
    uint32_t count = 0;
    assert_ok(f, pcz_light_paths(f->world, light, paths, COUNT_OF(paths), &count));
    assert_int_equal(count, 4);
    assert_true(!paths[0].portal.bits && paths[0].parent == PCZ_NO_PARENT);
    assert_same(paths[2].zone, h.c);
    assert_same(paths[2].portal, h.bc);
    assert_same(paths[paths[2].parent].portal, h.ab);
    assert_near(paths[2].openness, 0.25, 0);
    assert_ok(f, pcz_light_path_planes(f->world, light, 1, NULL, 0, &count));
    assert_int_equal(count, 5);
    assert_status(f, pcz_light_path_planes(f->world, light, 4, NULL, 0, &count),
                  PCZ_ERROR_NOT_FOUND);
}

WORLD_TEST(mobility_is_a_promise_that_can_be_changed) {
    build_hall(f);
    pcz_light_desc desc = {
        .node = add_lamp(f, v3(0, 0, 5)), .range = 3, .mobility = PCZ_MOBILITY_STATIC};
    const pcz_light light = add_light(f, desc);
    update(f);
    desc.strength = 2;
    assert_status(f, pcz_light_set(f->world, light, &desc), PCZ_ERROR_ARGUMENT);
    desc.mobility = PCZ_MOBILITY_ADJUSTABLE;
    assert_ok(f, pcz_light_set(f->world, light, &desc));
    desc.color = v3(1, 0, 0);
    assert_ok(f, pcz_light_set(f->world, light, &desc));
    assert_int_equal(update(f)->lights_touched, 0);
    desc.range = 9;
    assert_status(f, pcz_light_set(f->world, light, &desc), PCZ_ERROR_ARGUMENT);
    desc.mobility = PCZ_MOBILITY_MOVING;
    assert_ok(f, pcz_light_set(f->world, light, &desc));
    assert_int_equal(zones_lit(f, light), 2);
}

ONE_WORLD_TEST(a_light_that_fades_to_nothing_stays_dark_through_other_edits) {
    const pcz_light light = add_light(f, (pcz_light_desc){.node = add_lamp(f, v3(0, 0, 5))});
    pcz_light_desc desc = {0};
    assert_ok(f, pcz_light_set_color(f->world, light, v3(0, 0, 0), 0));
    assert_ok(f, pcz_light_get(f->world, light, &desc));
    desc.range = 4;
    assert_ok(f, pcz_light_set(f->world, light, &desc));
    assert_ok(f, pcz_light_get(f->world, light, &desc));
    assert_true(desc.strength < 1e-20 && desc.color.y < 1e-20);
    assert_status(f, pcz_light_set_color(f->world, light, v3(1, 1, 1), -1), PCZ_ERROR_ARGUMENT);
}

WORLD_TEST(the_roof_that_shades_a_room_casts_the_suns_shadow) {
    const town t = build_town(f);
    assert_ok(f, pcz_zone_set_flags(f->world, t.outdoors, PCZ_ZONE_SKY));
    const pcz_node roof = add_cube(f, t.outdoors, v3(0, 2.2, 0));
    const pcz_node in_doorway = add_cube(f, t.first.zone, v3(0, 0, 2));
    const pcz_node in_corner = add_cube(f, t.first.zone, v3(2.5, 0, 0));
    const pcz_light sun =
        add_light(f, (pcz_light_desc){.node = add_lamp(f, v3(0, 0, 0)), .kind = PCZ_LIGHT_SUN});
    update(f);
    const pcz_hits *casters = NULL;
    assert_ok(f, pcz_query_casters(f->query, f->world, sun, 0, &casters));
    assert_true(hit_on(casters, roof) && hit_on(casters, in_doorway) &&
                !hit_on(casters, in_corner));
}

ONE_WORLD_TEST(an_endless_node_has_the_lights_of_every_zone) {
    const pcz_zone cellar = add_zone(f, (pcz_zone_desc){0});
    add_light(f, (pcz_light_desc){.node = add_node(f, (pcz_node_desc){.zone = cellar})});
    const pcz_node ocean = add_node(
        f, (pcz_node_desc){.bounds = {{-INFINITY, -2, -INFINITY}, {INFINITY, -1, INFINITY}}});
    update(f);
    uint32_t count = 0;
    assert_ok(f, pcz_node_lights(f->world, ocean, NULL, 0, &count));
    assert_int_equal(count, 1);
}

ONE_WORLD_TEST(the_scratch_of_a_light_with_very_many_paths_is_given_back) {
    const pcz_zone rooms[] = {add_zone(f, (pcz_zone_desc){0}), add_zone(f, (pcz_zone_desc){0})};
    for (uint32_t i = 0; i < 600; i++) {
        add_door(f, rooms[0], rooms[1], doorway_at(-5, i, i + 0.5));
    }
    const pcz_node lamp = add_node(f, (pcz_node_desc){.zone = rooms[0]});
    update(f);
    const size_t dark = f->memory.live_bytes;
    const pcz_light light = add_light(f, (pcz_light_desc){.node = lamp});
    uint32_t paths = 0;
    update(f);
    assert_ok(f, pcz_light_paths(f->world, light, NULL, 0, &paths));
    assert_int_equal(paths, 601);
    assert_ok(f, pcz_light_destroy(f->world, light));
    update(f);
    assert_in_range(f->memory.live_bytes, dark, dark + 20000);
}

WORLD_TEST(the_roof_over_a_floor_that_the_sun_reaches_is_a_caster) {
    const town t = build_town(f);
    assert_ok(f, pcz_zone_set_flags(f->world, t.outdoors, PCZ_ZONE_SKY));
    const pcz_node floor =
        add_node(f, (pcz_node_desc){.zone = t.first.zone, .bounds = {{-3, -2, -3}, {3, -1.9, 3}}});
    const pcz_node roof =
        add_node(f, (pcz_node_desc){.zone = t.first.zone, .bounds = {{-3, 1.9, -3}, {3, 2, 3}}});
    const pcz_node holder = add_node(
        f, (pcz_node_desc){.position = {0, 50, 0}, .rotation = turn_about(v3(-1, 0, 0), 0.8)});
    const pcz_light sun = add_light(f, (pcz_light_desc){.node = holder, .kind = PCZ_LIGHT_SUN});
    update(f);
    const pcz_hits *casters = NULL;
    assert_ok(f, pcz_query_casters(f->query, f->world, sun, 0, &casters));
    assert_true(hit_on(casters, floor) && hit_on(casters, roof));
}

ONE_WORLD_TEST(merged_paths_are_dimmed_by_half_open_doors) {
    enum { SIDE = 24 };
    static pcz_zone rooms[SIDE][SIDE];
    for (int x = 0; x < SIDE; x++) {
        for (int z = 0; z < SIDE; z++) {
            rooms[x][z] = add_zone(f, (pcz_zone_desc){.id = (uint64_t)x + (uint64_t)z});
            if (x > 0) {
                add_opening(f, rooms[x - 1][z], rooms[x][z], v3(x, 0, z), v3(x, 0, z + 1));
            }
            if (z > 0) {
                add_opening(f, rooms[x][z - 1], rooms[x][z], v3(x + 1, 0, z), v3(x, 0, z));
            }
        }
    }
    const pcz_node holder =
        add_node(f, (pcz_node_desc){.zone = rooms[0][0], .position = {0.4, 2, 0.55}});
    const pcz_light light = add_light(f, (pcz_light_desc){.node = holder});
    update(f);
    static pcz_portal sides[4 * SIDE * SIDE];
    for (uint32_t i = pcz_world_portals(f->world, sides, COUNT_OF(sides)); i-- > 0;) {
        assert_ok(f, pcz_portal_set_openness(f->world, sides[i], 0.5));
    }
    update(f);
    static pcz_light_path paths[4096];
    uint32_t count = 0;
    uint32_t merged = 0;
    assert_ok(f, pcz_light_paths(f->world, light, paths, COUNT_OF(paths), &count));
    for (uint32_t i = 0; i < count; i++) {
        pcz_zone_desc room;
        assert_ok(f, pcz_zone_get(f->world, paths[i].zone, &room));
        assert_near(log2(paths[i].share), -(double)room.id, 1e-9);
        merged += paths[i].merged;
    }
    assert_true(merged > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_light_behind_the_camera_in_an_unseen_zone_is_listed),
        world_test(light_tries_every_path),
        world_test(range_is_measured_to_the_nearest_point_of_an_opening),
        world_test(reach_follows_portals_that_close_move_go_and_appear),
        world_test(a_spot_that_turns_in_place_lights_other_zones),
        world_test(the_sun_starts_in_every_sky_zone_wherever_its_node_is),
        world_test(a_carried_light_and_a_passing_house_light_each_other),
        world_test(a_light_crosses_and_goes_with_its_node),
        world_test(a_light_in_a_visible_zone_that_touches_nothing_in_view_is_left_out),
        world_test(a_half_open_door_lets_half_through_at_no_cost),
        world_test(mobility_is_a_promise_that_can_be_changed),
        world_test(a_light_that_fades_to_nothing_stays_dark_through_other_edits),
        world_test(the_roof_that_shades_a_room_casts_the_suns_shadow),
        world_test(an_endless_node_has_the_lights_of_every_zone),
        world_test(the_scratch_of_a_light_with_very_many_paths_is_given_back),
        world_test(the_roof_over_a_floor_that_the_sun_reaches_is_a_caster),
        world_test(merged_paths_are_dimmed_by_half_open_doors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
