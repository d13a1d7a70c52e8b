/* Volumes that overshoot, fall short or have no shell round them, as people really make them. */
#include "support/random.h"
#include "support/scenes.h"

#include <stdio.h>

/* Rooms A and B of the hall, in the coordinates of a node that is placed at random. */
typedef struct suite {
    pcz_node root;
    pcz_vec3 offset;
    pcz_quat turn;
    pcz_zone a, b;
} suite;

static pcz_vec3 placed(const suite *rooms, pcz_vec3 point) {
    return v3_add(rooms->offset, v3_turn(rooms->turn, point));
}

static pcz_zone add_room_on(fixture *f, pcz_node node, pcz_box box) {
    return add_zone(f, (pcz_zone_desc){.volume = {PCZ_VOLUME_BOX, node, .box = box}});
}

/* The door reaches from the floor, at y = -2, to y = 1. */
static suite build_suite(fixture *f, rng *random, double a_ends, double b_starts) {
    static const pcz_vec3 corners[] = {{-1, -2, 0}, {1, -2, 0}, {1, 1, 0}, {-1, 1, 0}};
    fixture_reset(f);
    suite rooms = {.offset = rng_in_box(random, cube_of(500)),
                   .turn = turn_about(v3(0, 1, 0), rng_between(random, 0, 7))};
    rooms.root = add_node(f, (pcz_node_desc){.position = rooms.offset, .rotation = rooms.turn});
    rooms.a = add_room_on(f, rooms.root, (pcz_box){{-5, -2, a_ends}, {5, 2, 10}});
    rooms.b = add_room_on(f, rooms.root, (pcz_box){{-5, -2, -10}, {5, 2, b_starts}});
    add_portal(f, (pcz_portal_desc){NULL, rooms.a, rooms.b, rooms.root,
                                    .shape = {.corner_count = 4, .corners = corners}});
    return rooms;
}

static pcz_node add_part(fixture *f, const suite *rooms, pcz_zone zone, pcz_box bounds,
                         uint32_t flags) {
    return add_node(
        f, (pcz_node_desc){.parent = rooms->root, .zone = zone, .bounds = bounds, .flags = flags});
}

static bool is_lit(const fixture *f, pcz_node node) {
    uint32_t count = 0;
    assert_ok(f, pcz_node_lights(f->world, node, NULL, 0, &count));
    return count > 0;
}

ONE_WORLD_TEST(in_a_doorway_the_portal_says_where_eyes_rays_and_lamps_start) {
    for (uint32_t seed = 0; seed < seed_count(200); seed++) {
        snprintf(f->context, sizeof f->context, "seed %u", seed);
        rng random = {seed};
        const suite rooms = build_suite(f, &random, rng_between(&random, -0.3, 0.2),
                                        rng_between(&random, -0.2, 0.3));
        const pcz_node guards[] = {
            add_part(f, &rooms, rooms.a, box_round(v3(0, 0, 5), v3(1, 1, 0.1)), 0),
            add_part(f, &rooms, rooms.b, box_round(v3(0, 0, -5), v3(1, 1, 0.1)), 0)};
        const pcz_vec3 local = rng_in_box(&random, box_round(v3(0, 0, 0), v3(0.8, 0.8, 0.3)));
        const pcz_vec3 eye = placed(&rooms, local);
        add_light(f, (pcz_light_desc){.node = add_node(f, (pcz_node_desc){.position = eye})});
        update(f);
        assert_same(zone_at(f, eye), local.z > 0 ? rooms.a : rooms.b);
        for (uint32_t i = 0; i < 2; i++) {
            const pcz_vec3 way = v3_turn(rooms.turn, i ? AHEAD : BEHIND);
            assert_true(sees(look(f, NO_ZONE, eye, way), guards[i]));
            assert_non_null(hit_on(cast_ray(f, (pcz_ray_desc){eye, .direction = way}), guards[i]));
            assert_true(is_lit(f, guards[i]));
        }
    }
}

ONE_WORLD_TEST(a_walker_whose_feet_sink_into_the_floor_keeps_to_rooms_and_doors) {
    uint32_t crossings = 0;
    for (uint32_t seed = 0; seed < seed_count(20); seed++) {
        snprintf(f->context, sizeof f->context, "seed %u", seed);
        rng random = {seed};
        const suite rooms = build_suite(f, &random, 0, 0);
        const pcz_node walker =
            add_node(f, (pcz_node_desc){.position = placed(&rooms, v3(0, -2.01, 3)),
                                        .rotation = seed % 2 ? rooms.turn : (pcz_quat){0},
                                        .bounds = {{-0.3, 0, -0.3}, {0.3, 1.8, 0.3}}});
        update(f);
        assert_same(home_of(f, walker), rooms.a);
        for (uint32_t step = 0; step < 30; step++) {
            const pcz_vec3 to = rng_in_box(&random, (pcz_box){{-0.9, -2.2, -4}, {0.9, -1.95, 4}});
            move_node(f, walker, placed(&rooms, to));
            assert_same(home_of(f, walker), to.z > 0 ? rooms.a : rooms.b);
            assert_int_equal(count_events(f, walker, PCZ_EVENT_RELOCATED), 0);
            crossings += count_events(f, walker, PCZ_EVENT_CROSSED);
        }
    }
    assert_true(crossings > 200);
}

WORLD_TEST(rays_hit_walls_that_are_just_outside_the_volume) {
    rng random = {1};
    const suite rooms = build_suite(f, &random, 0, 0);
    const pcz_node floor = add_part(f, &rooms, rooms.a, (pcz_box){{-5, -2.3, 0}, {5, -2.1, 10}}, 0);
    update(f);
    const pcz_hit *hit = hit_on(
        cast_ray(f, (pcz_ray_desc){placed(&rooms, v3(0, 0, 5)), .direction = {0, -1, 0}}), floor);
    assert_non_null(hit);
    assert_near(hit->distance, 2.1, 1e-5);
}

WORLD_TEST(an_outer_wall_is_seen_and_hit_from_outdoors_and_the_furniture_is_not) {
    for (uint32_t seed = 0; seed < seed_count(10); seed++) {
        rng random = {seed};
        const suite rooms = build_suite(f, &random, 0, 0);
        const pcz_node wall = add_part(f, &rooms, NO_ZONE, (pcz_box){{4.6, -2, 0}, {4.8, 2, 10}},
                                       PCZ_NODE_OUTER_WALL);
        const pcz_node pipe = add_part(f, &rooms, rooms.a, (pcz_box){{4, 0, 4}, {6, 1, 6}},
                                       PCZ_NODE_VISITS_BY_VOLUME);
        const pcz_node table = add_cube(f, rooms.a, placed(&rooms, v3(0, 0, 5)));
        update(f);
        const pcz_vec3 eye = placed(&rooms, v3(30, 0.5, 5));
        const pcz_vec3 way = v3_turn(rooms.turn, v3(-1, 0, 0));
        const pcz_visible *visible = look(f, NO_ZONE, eye, way);
        assert_true(sees(visible, wall) && sees(visible, pipe) && !sees(visible, table));
        const pcz_hits *hits = cast_ray(f, (pcz_ray_desc){eye, way, .mode = PCZ_RAY_ALL});
        assert_true(hit_on(hits, wall) && hit_on(hits, pipe) && hits->count == 2);
    }
}

WORLD_TEST(a_near_plane_that_reaches_through_a_wall_sees_the_room) {
    const hall h = build_hall(f);
    const pcz_node table = add_cube(f, h.a, v3(0, 0, 5));
    update(f);
    assert_true(sees(look(f, NO_ZONE, v3(0, 0, 10.02), AHEAD), table));
    assert_false(sees(look(f, NO_ZONE, v3(0, 0, 10.2), AHEAD), table));
}

ONE_WORLD_TEST(beside_the_blank_wall_of_a_round_tower_is_outdoors) {
    pcz_plane walls[10] = {{{0, 1, 0}, 0}, {{0, -1, 0}, 4}};
    for (uint32_t i = 0; i < 8; i++) {
        walls[2 + i] = (pcz_plane){{cos(degrees(45.0 * i)), 0, sin(degrees(45.0 * i))}, 5};
    }
    const pcz_volume volume = {PCZ_VOLUME_PIECES, .planes = walls, (uint32_t[]){10}, 1};
    const pcz_zone tower = add_zone(f, (pcz_zone_desc){.volume = volume});
    add_opening(f, outdoors(f), tower, v3(-2, 0, 5), v3(2, 0, 5));
    update(f);
    rng random = {0};
    for (uint32_t i = 0; i < 2000; i++) {
        const pcz_vec3 point = rng_in_box(&random, (pcz_box){{-6, 0.1, -6}, {6, 3.9, 6}});
        bool inside = false;
        assert_ok(f, pcz_zone_contains(f->world, tower, point, &inside));
        assert_same(zone_at(f, point), inside ? tower : outdoors(f));
    }
}

WORLD_TEST(a_pipe_visits_the_outdoors_once_its_home_gets_a_volume_far_away) {
    const pcz_zone room = add_zone(f, (pcz_zone_desc){0});
    const pcz_node pipe =
        add_node(f, (pcz_node_desc){.zone = room,
                                    .position = {0, 0, -9},
                                    .bounds = cube_of(1),
                                    .flags = PCZ_NODE_ANCHORED | PCZ_NODE_VISITS_BY_VOLUME});
    update(f);
    assert_false(sees(look(f, outdoors(f), v3(0, 0, 0), AHEAD), pipe));
    const pcz_volume volume = {PCZ_VOLUME_BOX, .box = {{90, 0, 0}, {99, 3, 9}}};
    assert_ok(f, pcz_zone_set_volume(f->world, room, &volume));
    update(f);
    assert_true(sees(look(f, outdoors(f), v3(0, 0, 0), AHEAD), pipe));
}

/* The volume stops short of one long wall, whose only door is at the far end. */
ONE_WORLD_TEST(among_many_doors_the_gap_by_a_far_one_still_belongs_to_its_room) {
    const pcz_zone lobby = add_room(f, "hall", (pcz_box){{0, -2, 0.3}, {200, 2, 10}});
    const pcz_zone beside = add_zone(f, (pcz_zone_desc){0});
    add_door(f, lobby, beside, doorway_at(0, 195, 197));
    for (int i = 0; i < 40; i++) {
        add_door(f, beside, lobby, doorway_at(10, 5 * i, 5 * i + 2));
    }
    const pcz_node walker = add_cube(f, lobby, v3(3, 0, 1));
    const pcz_node pipe = add_node(f, (pcz_node_desc){.position = v3(8, 0, 5),
                                                      .zone = lobby,
                                                      .bounds = cube_of(3),
                                                      .flags = PCZ_NODE_VISITS_BY_VOLUME});
    update(f);
    assert_true(touches(f, pipe, beside));
    move_node(f, walker, v3(3, 0, 0.1));
    assert_same(home_of(f, walker), lobby);
    const pcz_volume vast = {PCZ_VOLUME_BOX, .box = {{0, -90, 0.01}, {200, 90, 190}}};
    assert_ok(f, pcz_zone_set_volume(f->world, lobby, &vast));
    update(f);
    assert_same(zone_at(f, v3(3, 0, 0.005)), lobby);
    move_node(f, walker, v3(3, 0, -0.5));
    assert_same(home_of(f, walker), pcz_world_default_zone(f->world));
}

ONE_WORLD_TEST(an_outer_wall_visits_the_yard_whenever_its_room_opens_on_that) {
    const pcz_zone room = add_room(f, "room", (pcz_box){{0, -2, 0}, {50, 2, 10}});
    const pcz_zone yard = add_zone(f, (pcz_zone_desc){0});
    const pcz_node wall =
        add_node(f, (pcz_node_desc){.zone = room,
                                    .bounds = {{-0.2, -2, 0}, {0, 2, 10}},
                                    .flags = PCZ_NODE_ANCHORED | PCZ_NODE_OUTER_WALL});
    update(f);
    const pcz_portal door = add_door(f, room, yard, doorway_at(0, 40, 42));
    update(f);
    assert_true(touches(f, wall, yard));
    const pcz_volume fenced = {PCZ_VOLUME_BOX, .box = {{30, -2, -9}, {50, 2, 0}}};
    assert_ok(f, pcz_zone_set_volume(f->world, yard, &fenced));
    update(f);
    assert_false(touches(f, wall, yard));
    assert_ok(f, pcz_zone_set_volume(f->world, yard, &(pcz_volume){0}));
    update(f);
    assert_true(touches(f, wall, yard));
    assert_ok(f, pcz_portal_destroy(f->world, door));
    update(f);
    assert_false(touches(f, wall, yard));
}

ONE_WORLD_TEST(a_walker_can_be_made_just_past_a_door_to_a_zone_with_no_volume) {
    const pcz_zone room = add_room(f, "room", (pcz_box){{-5, -2, -0.3}, {5, 2, 10}});
    const pcz_zone yard = add_zone(f, (pcz_zone_desc){0});
    add_door(f, room, yard, doorway_at(0, -1, 1));
    const pcz_node walker =
        add_node(f, (pcz_node_desc){.position = {0, -1, -0.1},
                                    .bounds = {{-0.3, 0, -0.3}, {0.3, 1.8, 0.3}}});
    update(f);
    assert_same(home_of(f, walker), yard);
}

ONE_WORLD_TEST(an_outer_wall_that_lives_outdoors_visits_no_house_by_its_door) {
    const pcz_zone hut = add_zone(f, (pcz_zone_desc){0});
    add_door(f, outdoors(f), hut, doorway_at(0, 40, 42));
    const pcz_node wall =
        add_node(f, (pcz_node_desc){.bounds = cube_of(1), .flags = PCZ_NODE_OUTER_WALL});
    update(f);
    assert_int_equal(zones_touched(f, wall), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(in_a_doorway_the_portal_says_where_eyes_rays_and_lamps_start),
        world_test(a_walker_whose_feet_sink_into_the_floor_keeps_to_rooms_and_doors),
        world_test(rays_hit_walls_that_are_just_outside_the_volume),
        world_test(an_outer_wall_is_seen_and_hit_from_outdoors_and_the_furniture_is_not),
        world_test(a_near_plane_that_reaches_through_a_wall_sees_the_room),
        world_test(beside_the_blank_wall_of_a_round_tower_is_outdoors),
        world_test(a_pipe_visits_the_outdoors_once_its_home_gets_a_volume_far_away),
        world_test(among_many_doors_the_gap_by_a_far_one_still_belongs_to_its_room),
        world_test(an_outer_wall_visits_the_yard_whenever_its_room_opens_on_that),
        world_test(a_walker_can_be_made_just_past_a_door_to_a_zone_with_no_volume),
        world_test(an_outer_wall_that_lives_outdoors_visits_no_house_by_its_door),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
