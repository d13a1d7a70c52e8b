/* Hierarchies and vehicles that go through a teleporter a piece at a time. The oracle is the same
 * scene with an ordinary doorway, in which all is simply where its numbers say. */
#include "support/random.h"
#include "support/scenes.h"

#include <stdio.h>

enum { MOST_PARTS = 12 };

/* Rooms A and B meet at z = 0, by a door 8 by 8. B has then been moved to `offset` and `turn`. */
typedef struct gateway {
    pcz_zone a, b;
    pcz_portal entry;
    pcz_vec3 offset;
    pcz_quat turn;
} gateway;

typedef struct part {
    pcz_node node;
    pcz_vec3 from_root;
} part;

static pcz_vec3 really_at(const gateway *way, pcz_vec3 point) {
    return point.z > 0 ? point : v3_add(way->offset, v3_turn(way->turn, point));
}

static gateway build_gateway(fixture *f, rng *random) {
    static const pcz_vec3 front[] = {{-4, -4, 0}, {4, -4, 0}, {4, 4, 0}, {-4, 4, 0}};
    static const pcz_vec3 back[] = {{-4, 4, 0}, {4, 4, 0}, {4, -4, 0}, {-4, -4, 0}};
    fixture_reset(f);
    gateway way = {.offset = {rng_between(random, 200, 900), 0, 50},
                   .turn = rng_rotation(random),
                   .a = add_room(f, "A", (pcz_box){{-20, -20, 0}, {20, 20, 40}})};
    const pcz_node far = add_node(f, (pcz_node_desc){.position = way.offset, .rotation = way.turn});
    const pcz_volume volume = {
        .kind = PCZ_VOLUME_BOX, .node = far, .box = {{-20, -20, -40}, {20, 20, 0}}};
    way.b = add_zone(
        f, (pcz_zone_desc){.volume = volume, .carrier = rng_chance(random, 0.5) ? far : NO_NODE});
    way.entry =
        add_portal(f, (pcz_portal_desc){.zone = way.a, .shape = {.corner_count = 4, front}});
    const pcz_portal exit = add_portal(
        f, (pcz_portal_desc){.zone = way.b, .node = far, .shape = {.corner_count = 4, back}});
    assert_ok(f, pcz_portal_link_warp(f->world, way.entry, exit));
    return way;
}

static pcz_vec3 transformed(const pcz_transform *map, pcz_vec3 point) {
    return v3_step(v3_step(v3_step(map->origin, map->x, point.x), map->y, point.y), map->z,
                   point.z);
}

/* Whether an answer draws a node at a place: directly, as an echo, or in a child view. */
static bool draws_at(fixture *f, const pcz_visible *top, pcz_node node, pcz_vec3 place) {
    const pcz_transform identity = {.x.x = 1, .y.y = 1, .z.z = 1};
    const pcz_vec3 own = position_of(f, node);
    for (uint32_t i = 0; i <= top->child_count; i++) {
        const pcz_visible *seen = i ? top->children[i - 1].visible : top;
        const pcz_transform *map = i ? &top->children[i - 1].transform : &identity;
        bool drawn = sees(seen, node) && v3_distance(transformed(map, own), place) < 1e-6;
        for (uint32_t k = 0; k < seen->echo_count; k++) {
            const pcz_echo *echo = &seen->echoes[k];
            drawn = drawn || (echo->object.node.bits == node.bits &&
                              v3_distance(transformed(map, transformed(&echo->transform, own)),
                                          place) < 1e-6);
        }
        if (drawn) {
            return true;
        }
    }
    return false;
}

/* From down the middle of either room, nothing that passes through the door is hidden. */
static void expect_seen_from_both_rooms(fixture *f, const gateway *way, pcz_node node,
                                        pcz_vec3 at) {
    assert_true(draws_at(f, look(f, NO_ZONE, v3(0, 0, 30), AHEAD), node, at));
    const pcz_vec3 eye = really_at(way, v3(0, 0, -30));
    assert_true(draws_at(f, look(f, NO_ZONE, eye, v3_turn(way->turn, BEHIND)), node,
                         v3_add(way->offset, v3_turn(way->turn, at))));
}

/* As an engine would: it steps on from where the last update left the root. */
static void step_root(fixture *f, pcz_node root, pcz_vec3 *at, pcz_vec3 to) {
    pcz_transform now;
    assert_ok(f, pcz_node_world_transform(f->world, root, &now));
    move_node(f, root, transformed(&now, v3_sub(to, *at)));
    *at = to;
}

static pcz_vec3 next_place(rng *random, pcz_vec3 at, uint32_t step) {
    const double way = step / 20 % 2 ? 1 : -1;
    const double stride = rng_chance(random, 0.1) ? 3 : 0.6;
    const double z = at.z + way * rng_between(random, -0.1, stride);
    return v3(rng_between(random, -0.5, 0.5), rng_between(random, -0.5, 0.5), fmax(-8, fmin(z, 8)));
}

WORLD_TEST(each_part_of_a_hierarchy_crosses_when_it_gets_there) {
    uint32_t parted = 0;
    for (uint32_t seed = 0; seed < seed_count(10); seed++) {
        rng random = {seed};
        const gateway way = build_gateway(f, &random);
        pcz_vec3 at = {0, 0, 4};
        part parts[MOST_PARTS] = {{.node = add_cube(f, NO_ZONE, at)}};
        for (uint32_t i = 1; i < MOST_PARTS; i++) {
            const part *parent = &parts[rng_below(&random, i)];
            parts[i].from_root = rng_in_box(&random, cube_of(2));
            parts[i].node = add_node(
                f,
                (pcz_node_desc){.parent = parent->node,
                                .position = v3_sub(parts[i].from_root, parent->from_root),
                                .bounds = cube_of(0.2),
                                .flags = rng_chance(&random, 0.3) ? PCZ_NODE_FOLLOWS_PARENT : 0});
        }
        update(f);
        for (uint32_t step = 0; step < 60; step++) {
            snprintf(f->context, sizeof f->context, "seed %u, step %u", seed, step);
            step_root(f, parts[0].node, &at, next_place(&random, at, step));
            for (uint32_t i = 0; i < MOST_PARTS; i++) {
                const pcz_vec3 own = v3_add(at, parts[i].from_root);
                assert_at(position_of(f, parts[i].node), really_at(&way, own), 1e-9);
                assert_same(home_of(f, parts[i].node), own.z > 0 ? way.a : way.b);
                assert_int_equal(count_events(f, parts[i].node, PCZ_EVENT_RELOCATED), 0);
                expect_seen_from_both_rooms(f, &way, parts[i].node, own);
                parted += own.z * at.z < 0;
            }
        }
    }
    assert_true(parted > 300);
}

WORLD_TEST(a_chase_camera_sees_both_rooms_all_the_way_through) {
    rng random = {3};
    const gateway way = build_gateway(f, &random);
    pcz_vec3 at = {0, 0, 2.05};
    const pcz_node player = add_cube(f, NO_ZONE, at);
    const pcz_vec3 marks[] = {{0.3, 0, 0.4}, {0.3, 0, -9}};
    const pcz_node posts[] = {add_cube(f, NO_ZONE, marks[0]),
                              add_cube(f, NO_ZONE, really_at(&way, marks[1]))};
    update(f);
    pcz_camera camera = square_camera(NO_ZONE, v3(0, 0, 5), AHEAD);
    camera.node = player;
    for (uint32_t step = 0; step < 50; step++) {
        step_root(f, player, &at, v3(0, 0, at.z - 0.1));
        pcz_transform pose;
        assert_ok(f, pcz_node_world_transform(f->world, player, &pose));
        const pcz_visible *seen = cull(f, (pcz_view_desc){.camera = camera});
        assert_true(draws_at(f, seen, player, pose.origin));
        for (uint32_t i = 0; i < COUNT_OF(posts); i++) {
            assert_true(draws_at(f, seen, posts[i], transformed(&pose, v3_sub(marks[i], at))));
        }
    }
}

/* A cabin 6 long, with a window that fills each end. */
static pcz_zone add_cabin(fixture *f, pcz_node bus) {
    const pcz_volume volume = {PCZ_VOLUME_BOX, .box = {{-1, -1, -3}, {1, 1, 3}}};
    const pcz_zone cabin = add_zone(f, (pcz_zone_desc){.volume = volume, .carrier = bus});
    const doorway ends[] = {doorway_at(-3, -1, 1), doorway_reversed(doorway_at(3, -1, 1))};
    for (uint32_t i = 0; i < COUNT_OF(ends); i++) {
        add_portal(f, (pcz_portal_desc){.zone = cabin,
                                        .shape = doorway_shape(&ends[i]),
                                        .flags = PCZ_PORTAL_OUTER});
    }
    return cabin;
}

WORLD_TEST(a_bus_and_its_passengers_see_and_are_seen_all_the_way_through) {
    for (uint32_t seed = 0; seed < seed_count(6); seed++) {
        rng random = {seed};
        const gateway way = build_gateway(f, &random);
        pcz_vec3 at = {0, 0, 5};
        const pcz_box hull = seed % 2 ? (pcz_box){{-1, -1, -3}, {1, 1, 3}} : (pcz_box){0};
        const pcz_node bus =
            add_node(f, (pcz_node_desc){.zone = way.a, .position = at, .bounds = hull});
        const pcz_zone cabin = add_cabin(f, bus);
        part parts[6];
        for (uint32_t i = 0; i < COUNT_OF(parts); i++) {
            const bool is_wheel = i < 2;
            const pcz_vec3 seat = {is_wheel ? 1.5 : 0, 0, rng_between(&random, -2.8, 2.8)};
            const pcz_node_desc desc = {.parent = i < 4 ? bus : NO_NODE,
                                        .zone = is_wheel ? way.a : cabin,
                                        .position = i < 4 ? seat : v3_add(at, seat),
                                        .bounds = cube_of(0.1)};
            parts[i] = (part){add_node(f, desc), seat};
        }
        const pcz_vec3 marks[] = {{0, 0, 25}, {0, 0, -25}};
        const pcz_node posts[] = {add_cube(f, NO_ZONE, marks[0]),
                                  add_cube(f, NO_ZONE, really_at(&way, marks[1]))};
        update(f);
        for (uint32_t step = 0; step < 60; step++) {
            snprintf(f->context, sizeof f->context, "seed %u, step %u", seed, step);
            step_root(f, bus, &at, next_place(&random, at, step));
            pcz_transform pose;
            assert_ok(f, pcz_node_world_transform(f->world, bus, &pose));
            for (uint32_t i = 0; i < COUNT_OF(parts); i++) {
                expect_seen_from_both_rooms(f, &way, parts[i].node, v3_add(at, parts[i].from_root));
                assert_true(i < 2 || home_of(f, parts[i].node).bits == cabin.bits);
                for (uint32_t k = 0; i >= 2 && k < COUNT_OF(posts); k++) {
                    pcz_camera eye = square_camera(NO_ZONE, v3(0, 0, 0), k ? AHEAD : BEHIND);
                    eye.node = parts[i].node;
                    assert_true(draws_at(f, cull(f, (pcz_view_desc){.camera = eye}), posts[k],
                                         transformed(&pose, v3_sub(marks[k], at))));
                }
            }
        }
    }
}

ONE_WORLD_TEST(what_misses_the_opening_goes_with_its_parent) {
    rng random = {1};
    const gateway way = build_gateway(f, &random);
    pcz_vec3 at = {0, 0, 0.3};
    const pcz_node root = add_cube(f, NO_ZONE, at);
    const pcz_node kite =
        add_node(f, (pcz_node_desc){.parent = root, .position = {0, 9, 0.1}, .bounds = cube_of(1)});
    update(f);
    step_root(f, root, &at, v3(0, 0, -0.3));
    assert_at(position_of(f, kite), really_at(&way, v3(0, 9, -0.2)), 1e-9);
    assert_same(home_of(f, kite), way.b);
}

ONE_WORLD_TEST(a_held_thing_can_be_dropped_beyond_and_comes_back_if_the_teleporter_goes) {
    rng random = {2};
    const gateway way = build_gateway(f, &random);
    const pcz_node holder = add_cube(f, NO_ZONE, v3(0, 0, 0.5));
    const pcz_node dropped = add_node(f, (pcz_node_desc){.parent = holder, .bounds = cube_of(0.1)});
    const pcz_node kept = add_node(f, (pcz_node_desc){.parent = holder, .bounds = cube_of(0.1)});
    update(f);
    move_node(f, dropped, v3(0, 0, -1));
    move_node(f, kept, v3(0, 0, -1));
    assert_ok(f, pcz_node_set_parent(f->world, dropped, NO_NODE, PCZ_KEEP_WORLD));
    assert_ok(f, pcz_portal_destroy(f->world, way.entry));
    update(f);
    assert_at(position_of(f, dropped), really_at(&way, v3(0, 0, -0.5)), 1e-9);
    assert_same(home_of(f, dropped), way.b);
    assert_at(position_of(f, kept), v3(0, 0, -0.5), 1e-9);
}

ONE_WORLD_TEST(a_lamp_lights_a_cabin_that_enters_the_far_end) {
    rng random = {2};
    const gateway way = build_gateway(f, &random);
    const pcz_node post =
        add_node(f, (pcz_node_desc){.zone = way.b, .position = really_at(&way, v3(0, 0, -1))});
    add_light(f, (pcz_light_desc){.node = post, .range = 2});
    const pcz_node bus = add_node(f, (pcz_node_desc){.zone = way.a, .position = {0, 0, 12}});
    const pcz_zone cabin = add_cabin(f, bus);
    update(f);
    const double places[] = {12, 1, 12};
    for (uint32_t i = 0; i < COUNT_OF(places); i++) {
        assert_ok(f, pcz_node_teleport(f->world, bus, v3(0, 0, places[i]), way.a));
        update(f);
        uint32_t count = 0;
        assert_ok(f, pcz_zone_lights(f->world, cabin, NULL, 0, &count));
        assert_int_equal(count, i % 2);
    }
}

/* The crate is where the teleporter puts it, and the teleporter is where the crate carries it. */
ONE_WORLD_TEST(a_teleporter_can_be_put_in_a_cabin_that_is_beyond_it) {
    static const pcz_vec3 front[] = {{-4, -4, 0}, {4, -4, 0}, {4, 4, 0}, {-4, 4, 0}};
    for (uint32_t seed = 0; seed < seed_count(20); seed++) {
        rng random = {seed};
        fixture_reset(f);
        const pcz_node mount = add_node(f, (pcz_node_desc){0});
        const pcz_node far = add_node(
            f, (pcz_node_desc){.position = {100, 0, 0}, .rotation = rng_rotation(&random)});
        pcz_portal_desc end = {
            .zone = outdoors(f), .node = mount, .shape = {.corner_count = 4, front}};
        const pcz_portal entry = add_portal(f, end);
        end.node = far;
        assert_ok(f, pcz_portal_link_warp(f->world, entry, add_portal(f, end)));
        const pcz_node crane = add_node(f, (pcz_node_desc){.position = {0, 0, 9}});
        const pcz_node crate = add_node(f, (pcz_node_desc){.parent = crane,
                                                           .position = {0, 0, -8},
                                                           .rotation = rng_rotation(&random)});
        const pcz_zone cabin = add_zone(f, (pcz_zone_desc){.carrier = crate});
        update(f);
        move_node(f, crate, v3(0, 0, -12));
        assert_near(v3_distance(position_of(f, crate), v3(100, 0, 0)), 3, 1e-9);
        assert_ok(f, pcz_node_set_zone(f->world, mount, cabin));
        update(f);
        move_node(f, crate, v3(1e-12, 0, -12));
        assert_at(position_of(f, crate), v3(0, 0, -3), 1e-9);
    }
}

WORLD_TEST(a_bus_picks_up_a_crate_but_not_the_gate_that_it_drives_through) {
    const pcz_node post = add_node(f, (pcz_node_desc){0});
    const doorway arch = doorway_at(0, -4, 4);
    add_portal(f,
               (pcz_portal_desc){.zone = outdoors(f), .node = post, .shape = doorway_shape(&arch)});
    const pcz_node crate = add_cube(f, NO_ZONE, v3(0.5, 0, 0));
    const pcz_node bus = add_node(f, (pcz_node_desc){.position = {0, 0, 5}});
    const pcz_zone cabin = add_cabin(f, bus);
    update(f);
    for (int step = 4; step > -9; step--) {
        move_node(f, bus, v3(0, 0, step + 0.5));
    }
    assert_same(home_of(f, crate), cabin);
    assert_same(home_of(f, post), outdoors(f));
    assert_at(position_of(f, post), v3(0, 0, 0), 1e-12);
}

ONE_WORLD_TEST(a_car_on_a_ferry_is_at_the_far_end_as_soon_as_the_ferry_is) {
    const gateway way = build_gateway(f, &(rng){1});
    const pcz_node ferry = add_node(f, (pcz_node_desc){.position = {0, 0, 1}, .zone = way.a});
    const pcz_zone deck = add_zone(f, (pcz_zone_desc){.carrier = ferry});
    const pcz_node car = add_node(f, (pcz_node_desc){.parent = ferry, .zone = deck});
    const pcz_zone cabin = add_zone(f, (pcz_zone_desc){.carrier = car});
    const pcz_node driver =
        add_node(f, (pcz_node_desc){.parent = car, .position = {1, 0, 0}, .zone = cabin});
    update(f);
    move_node(f, ferry, v3(0, 0, -1));
    assert_near(v3_distance(position_of(f, driver), really_at(&way, v3(1, 0, -1))), 0, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(each_part_of_a_hierarchy_crosses_when_it_gets_there),
        world_test(a_chase_camera_sees_both_rooms_all_the_way_through),
        world_test(a_bus_and_its_passengers_see_and_are_seen_all_the_way_through),
        world_test(what_misses_the_opening_goes_with_its_parent),
        world_test(a_held_thing_can_be_dropped_beyond_and_comes_back_if_the_teleporter_goes),
        world_test(a_lamp_lights_a_cabin_that_enters_the_far_end),
        world_test(a_teleporter_can_be_put_in_a_cabin_that_is_beyond_it),
        world_test(a_bus_picks_up_a_crate_but_not_the_gate_that_it_drives_through),
        world_test(a_car_on_a_ferry_is_at_the_far_end_as_soon_as_the_ferry_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
