/* Edits that are each plain, in orders and combinations that an update could trip over. */
#include "support/scenes.h"

static pcz_node add_pivot(fixture *f, pcz_node parent, pcz_vec3 position) {
    return add_node(f, (pcz_node_desc){.parent = parent, .position = position});
}

static pcz_zone add_cabin(fixture *f, pcz_node carrier, double half_size) {
    const pcz_volume volume = {.kind = PCZ_VOLUME_BOX, .box = cube_of(half_size)};
    return add_zone(f, (pcz_zone_desc){.carrier = carrier, .volume = volume});
}

static void set_position(fixture *f, pcz_node node, pcz_vec3 position) {
    assert_ok(f, pcz_node_set_position(f->world, node, position));
}

static void assert_placed(fixture *f, pcz_node node, pcz_vec3 position) {
    assert_near(v3_distance(position_of(f, node), position), 0, 1e-9);
}

/* Runs `scene` with its update failing at each allocation in turn, until it no longer fails. */
static void at_each_failure(fixture *f, void (*scene)(fixture *f, size_t granted, bool *failed)) {
    bool failed = true;
    size_t granted = 0;
    for (; failed; granted++) {
        fixture_reset(f);
        scene(f, granted, &failed);
    }
    assert_true(granted > 2);
}

/* Gives an update something to allocate after it has dealt with the rest. */
static void add_crowd(fixture *f) {
    for (int i = 0; i < 40; i++) {
        add_cube(f, outdoors(f), v3(500 + i, 0, 0));
    }
}

static bool update_runs_short(fixture *f, size_t granted) {
    const size_t refusals = f->memory.refusals;
    counting_allocator_fail_from(&f->memory, granted);
    pcz_world_update(f->world, NULL);
    counting_allocator_recover(&f->memory);
    return f->memory.refusals > refusals;
}

/* Unlike `update`, it lets an index report that it too ran out of memory. */
static void catch_up(fixture *f) {
    assert_ok(f, pcz_world_update(f->world, NULL));
    assert_ok(f, pcz_world_validate(f->world, NULL));
}

static void sweep_twice(fixture *f, size_t granted, bool *failed) {
    const pcz_zone front = add_zone(f, (pcz_zone_desc){0});
    const pcz_zone back = add_zone(f, (pcz_zone_desc){0});
    const pcz_node frame = add_pivot(f, NO_NODE, v3(0, 0, 0));
    const doorway door = doorway_at(0, -1, 1);
    add_portal(f, (pcz_portal_desc){
                      .zone = front, .target = back, .node = frame, .shape = doorway_shape(&door)});
    const pcz_node post = add_cube(f, front, v3(0, 0, 1));
    update(f);

    add_crowd(f);
    set_position(f, frame, v3(0, 0, 2));
    *failed = update_runs_short(f, granted);
    set_position(f, frame, v3(0, 0, 3));
    catch_up(f);
    assert_same(home_of(f, post), back);
}

WORLD_TEST(a_portal_keeps_its_sweep_through_a_failed_update) {
    at_each_failure(f, sweep_twice);
}

static void move_ferry_twice(fixture *f, size_t granted, bool *failed) {
    const pcz_node ferry = add_pivot(f, NO_NODE, v3(0, 0, 0));
    add_cabin(f, ferry, 10);
    const pcz_node van = add_pivot(f, NO_NODE, v3(5, 0, 0));
    add_cabin(f, van, 2);
    const pcz_node driver = add_cube(f, NO_ZONE, v3(6, 0, 0));
    update(f);

    add_crowd(f);
    set_position(f, ferry, v3(0, 0, 50));
    *failed = update_runs_short(f, granted);
    set_position(f, ferry, v3(0, 0, 100));
    catch_up(f);
    assert_placed(f, driver, v3(6, 0, 100));
}

WORLD_TEST(a_carried_carrier_keeps_up_through_a_failed_update) {
    at_each_failure(f, move_ferry_twice);
}

static void open_door_beside_mover(fixture *f, size_t granted, bool *failed) {
    const pcz_zone front = add_zone(f, (pcz_zone_desc){0});
    const pcz_zone back = add_zone(f, (pcz_zone_desc){0});
    const pcz_node crate = add_cube(f, front, v3(0, 0, 9));
    update(f);

    set_position(f, crate, v3(0, 0, 0.05));
    add_crowd(f);
    *failed = update_runs_short(f, granted);
    add_door(f, front, back, doorway_at(0, -1, 1));
    catch_up(f);
    assert_true(touches(f, crate, back));
}

WORLD_TEST(a_new_portal_finds_a_node_that_a_failed_update_moved) {
    at_each_failure(f, open_door_beside_mover);
}

WORLD_TEST(a_grandchild_follows_when_the_zone_it_is_in_moves_too) {
    const pcz_node ship = add_pivot(f, NO_NODE, v3(0, 0, 0));
    const pcz_zone hold = add_cabin(f, ship, 10);
    const pcz_node crane = add_pivot(f, NO_NODE, v3(30, 0, 0));
    const pcz_node jib = add_pivot(f, crane, v3(-10, 0, 0));
    const pcz_node hook =
        add_node(f, (pcz_node_desc){.parent = jib, .zone = hold, .position = {-20, 0, 0}});
    update(f);

    set_position(f, ship, v3(0, 0, 1));
    move_node(f, crane, v3(30, 0, 2));
    assert_placed(f, hook, v3(0, 0, 2));
}

WORLD_TEST(a_node_leaves_a_zone_that_it_comes_to_carry) {
    const pcz_node lift = add_pivot(f, NO_NODE, v3(0, 0, 0));
    const pcz_zone car = add_cabin(f, lift, 2);
    const pcz_node winch = add_pivot(f, NO_NODE, v3(0, 9, 0));
    const pcz_node hook =
        add_node(f, (pcz_node_desc){.parent = winch, .zone = car, .position = {0, -8, 0}});
    update(f);

    assert_ok(f, pcz_node_set_parent(f->world, lift, hook, PCZ_KEEP_WORLD));
    update(f);
    assert_same(home_of(f, hook), outdoors(f));
}

typedef struct voyage {
    pcz_node ship, sailor, cup;
    pcz_zone cabin;
} voyage;

/* The ship has been told to move and turn, and has had no update since. */
static voyage set_sail(fixture *f, bool cup_in_hand) {
    voyage v = {.ship = add_pivot(f, NO_NODE, v3(0, 0, 0))};
    v.cabin = add_cabin(f, v.ship, 5);
    v.sailor = add_cube(f, v.cabin, v3(1, 0, 0));
    v.cup = cup_in_hand ? add_pivot(f, v.sailor, v3(1, 0, 0)) : add_cube(f, v.cabin, v3(2, 0, 0));
    update(f);
    set_position(f, v.ship, v3(0, 0, 100));
    assert_ok(f, pcz_node_set_rotation(f->world, v.ship, turn_about(v3(0, 1, 0), degrees(180))));
    return v;
}

WORLD_TEST(what_is_let_go_in_a_moving_ship_stays_aboard) {
    const voyage v = set_sail(f, true);
    assert_ok(f, pcz_node_set_parent(f->world, v.cup, NO_NODE, PCZ_KEEP_WORLD));
    move_node(f, v.ship, v3(0, 0, 200));
    assert_placed(f, v.cup, v3(-2, 0, 200));
    assert_same(home_of(f, v.cup), v.cabin);
}

WORLD_TEST(what_is_fixed_to_a_moving_ship_stays_aboard) {
    const voyage v = set_sail(f, false);
    assert_ok(f, pcz_node_set_parent(f->world, v.cup, v.ship, PCZ_KEEP_WORLD));
    update(f);
    assert_placed(f, v.cup, v3(-2, 0, 100));
    assert_same(home_of(f, v.cup), v.cabin);
}

WORLD_TEST(what_is_picked_up_in_a_moving_ship_stays_aboard) {
    const voyage v = set_sail(f, false);
    set_position(f, v.sailor, v3(-1, 0, 101));
    assert_ok(f, pcz_node_set_parent(f->world, v.cup, v.sailor, PCZ_KEEP_WORLD));
    update(f);
    assert_placed(f, v.cup, v3(-2, 0, 100));
    assert_same(home_of(f, v.cup), v.cabin);
}

WORLD_TEST(the_sun_gets_in_when_a_ship_turns_its_door_to_it) {
    const pcz_node ship = add_pivot(f, NO_NODE, v3(0, 0, 0));
    const pcz_zone deck = add_zone(f, (pcz_zone_desc){.carrier = ship, .flags = PCZ_ZONE_SKY});
    const pcz_zone cabin = add_zone(f, (pcz_zone_desc){.carrier = ship});
    add_door(f, cabin, deck, doorway_at(0, -1, 1));
    add_light(f, (pcz_light_desc){.node = add_pivot(f, NO_NODE, BEHIND), .kind = PCZ_LIGHT_SUN});
    update(f);
    uint32_t count = 0;
    assert_ok(f, pcz_zone_lights(f->world, cabin, NULL, 0, &count));
    assert_int_equal(count, 0);

    assert_ok(f, pcz_node_set_rotation(f->world, ship, turn_about(v3(0, 1, 0), degrees(180))));
    update(f);
    assert_ok(f, pcz_zone_lights(f->world, cabin, NULL, 0, &count));
    assert_int_equal(count, 1);
}

WORLD_TEST(a_passenger_visits_by_volume_wherever_it_is_carried) {
    const pcz_zone shed = add_room(f, "shed", box_round(v3(50, 0, 0), v3(5, 5, 5)));
    const pcz_node cart = add_pivot(f, NO_NODE, v3(0, 0, 0));
    const pcz_zone bed = add_zone(f, (pcz_zone_desc){.carrier = cart});
    const pcz_node pole = add_node(
        f, (pcz_node_desc){.zone = bed, .bounds = cube_of(8), .flags = PCZ_NODE_VISITS_BY_VOLUME});
    update(f);
    assert_false(touches(f, pole, shed));
    move_node(f, cart, v3(40, 0, 0));
    assert_true(touches(f, pole, shed));
}

/* A ship whose cabin has an outer door at z = -1, and a hangar behind a wide door at z = -20. */
typedef struct port {
    pcz_node ship;
    pcz_zone cabin, hangar;
} port;

static port build_port(fixture *f) {
    port p = {.ship = add_pivot(f, NO_NODE, v3(0, 0, 0))};
    p.hangar = add_zone(f, (pcz_zone_desc){0});
    add_door(f, outdoors(f), p.hangar, doorway_at(-20, -9, 9));
    p.cabin = add_zone(f, (pcz_zone_desc){.carrier = p.ship});
    const doorway door = doorway_at(-1, -0.5, 0.5);
    add_portal(f, (pcz_portal_desc){
                      .zone = p.cabin, .shape = doorway_shape(&door), .flags = PCZ_PORTAL_OUTER});
    return p;
}

WORLD_TEST(a_passenger_steps_out_as_the_ship_is_teleported_indoors) {
    const port p = build_port(f);
    const pcz_node pilot = add_cube(f, p.cabin, v3(0, 0, 0));
    update(f);
    assert_ok(f, pcz_node_teleport(f->world, p.ship, v3(0, 0, -40), p.hangar));
    move_node(f, pilot, v3(0, 0, -42));
    assert_same(home_of(f, pilot), p.hangar);
}

WORLD_TEST(a_new_portal_between_a_ship_and_its_door_changes_what_is_outside) {
    const port p = build_port(f);
    const pcz_node pilot = add_cube(f, p.cabin, v3(0, 0, 0));
    update(f);
    const pcz_zone tent = add_zone(f, (pcz_zone_desc){.name = "tent"});
    add_door(f, outdoors(f), tent, doorway_at(-0.5, -5, 5));
    update(f);
    move_node(f, pilot, v3(0, 0, -2));
    assert_same(home_of(f, pilot), tent);
}

WORLD_TEST(a_passenger_steps_out_as_the_ship_flies_indoors) {
    const port p = build_port(f);
    const pcz_node pilot = add_cube(f, p.cabin, v3(0, 0, 0));
    update(f);
    set_position(f, p.ship, v3(0, 0, -30));
    move_node(f, pilot, v3(0, 0, -31.2));
    assert_same(home_of(f, pilot), p.hangar);
}

WORLD_TEST(a_passenger_steps_out_of_a_door_made_in_the_same_update) {
    const port p = build_port(f);
    const pcz_node pilot = add_cube(f, p.cabin, v3(0, 0, 0));
    update(f);
    const doorway breach = doorway_reversed(doorway_at(1, -0.5, 0.5));
    add_portal(f, (pcz_portal_desc){
                      .zone = p.cabin, .shape = doorway_shape(&breach), .flags = PCZ_PORTAL_OUTER});
    move_node(f, pilot, v3(0, 0, 2));
    assert_same(home_of(f, pilot), outdoors(f));
}

WORLD_TEST(a_passenger_who_jumps_before_the_ship_is_indoors_stays_outdoors) {
    const port p = build_port(f);
    const pcz_node pilot = add_cube(f, p.cabin, v3(0, 0, 0));
    const doorway stern = doorway_reversed(doorway_at(1, -0.5, 0.5));
    add_portal(f, (pcz_portal_desc){
                      .zone = p.cabin, .shape = doorway_shape(&stern), .flags = PCZ_PORTAL_OUTER});
    update(f);
    set_position(f, p.ship, v3(0, 0, -30));
    move_node(f, pilot, v3(0, 0, -10));
    assert_same(home_of(f, pilot), outdoors(f));
}

/* Its bounds round outwards in doubles by more than the floats of its item would be grown. */
WORLD_TEST(a_far_node_at_the_origin_of_its_index_is_found_at_its_edge) {
    const pcz_node cube = add_cube(f, NO_ZONE, v3(0x1p40, 0, 0));
    update(f);
    pcz_box box;
    assert_ok(f, pcz_node_world_bounds(f->world, cube, &box));
    assert_non_null(hit_on(overlap(f, (pcz_overlap_desc){.center = box.max}), cube));
}

WORLD_TEST(a_passenger_very_far_from_its_carrier_leaves_a_valid_world) {
    const pcz_node carrier = add_node(f, (pcz_node_desc){.position = {-1e15, 0, 0}});
    const pcz_zone everywhere = add_zone(f, (pcz_zone_desc){.carrier = carrier});
    const pcz_volume near = {PCZ_VOLUME_BOX, .box = cube_of(9)};
    const pcz_zone room = add_zone(f, (pcz_zone_desc){.volume = near});
    const pcz_node parent = add_cube(f, everywhere, v3(0, 0, 0));
    const pcz_node child =
        add_node(f, (pcz_node_desc){.parent = parent, .zone = room, .tracking_point = {0.3, 0, 0}});
    update(f);
    assert_same(home_of(f, child), room);

    /* And one that only its tracking point keeps near. */
    const pcz_node_desc far = {.zone = everywhere, .tracking_point = {-1e15, 0, 0}};
    add_node(f, far);
    assert_ok(f, pcz_node_destroy(f->world, parent));
    update(f);
    move_node(f, carrier, v3(2.126, 0, 0));
}

ONE_WORLD_TEST(a_wedge_that_reaches_far_past_its_planes_has_bounds) {
    const pcz_plane planes[] = {
        {{1, 0, 0}, 0}, {{0, 1, 0}, 0}, {{-0.001, -1, 0}, 1}, {{0, 0, 1}, 1}, {{0, 0, -1}, 1}};
    const uint32_t size = COUNT_OF(planes);
    const pcz_volume wedge = {PCZ_VOLUME_PIECES, .planes = planes, .piece_sizes = &size,
                              .piece_count = 1};
    const pcz_zone zone = add_zone(f, (pcz_zone_desc){.volume = wedge});
    update(f);
    pcz_box bounds;
    assert_ok(f, pcz_zone_bounds(f->world, zone, &bounds));
    assert_at(bounds.min, v3(0, 0, -1), 1e-3);
    assert_at(bounds.max, v3(1000, 1, 1), 1e-3);
}

ONE_WORLD_TEST(a_plane_tree_may_have_its_label_only_behind_a_branch) {
    const pcz_branch slab[] = {{{{1, 0, 0}, 0}, 1, 0}, {{{1, 0, 0}, -2}, -2, -1}};
    const pcz_volume volume = {PCZ_VOLUME_TREE, .branches = slab, .branch_count = 2};
    const pcz_zone zone = add_zone(f, (pcz_zone_desc){.volume = volume});
    update(f);
    assert_same(zone_at(f, v3(1, 0, 0)), zone);
    assert_same(zone_at(f, v3(3, 0, 0)), outdoors(f));
}

ONE_WORLD_TEST(a_sun_that_has_left_a_ship_notices_it_turn) {
    const pcz_node ship = add_pivot(f, NO_NODE, v3(0, 0, 0));
    const pcz_zone deck = add_zone(f, (pcz_zone_desc){.carrier = ship, .flags = PCZ_ZONE_SKY});
    const pcz_zone cabin = add_zone(f, (pcz_zone_desc){.carrier = ship});
    add_door(f, deck, cabin, doorway_at(0, -1, 1));
    const pcz_node holder = add_node(f, (pcz_node_desc){.zone = deck, .position = BEHIND});
    const pcz_light sun = add_light(f, (pcz_light_desc){.node = holder, .kind = PCZ_LIGHT_SUN});
    update(f);
    assert_ok(f, pcz_node_set_zone(f->world, holder, outdoors(f)));
    update(f);
    uint32_t count = 0;
    assert_ok(f, pcz_light_zones(f->world, sun, NULL, 0, &count));
    assert_int_equal(count, 2);

    assert_ok(f, pcz_node_set_rotation(f->world, ship, turn_about(v3(0, 1, 0), degrees(180))));
    update(f);
    assert_ok(f, pcz_light_zones(f->world, sun, NULL, 0, &count));
    assert_int_equal(count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_portal_keeps_its_sweep_through_a_failed_update),
        world_test(a_carried_carrier_keeps_up_through_a_failed_update),
        world_test(a_new_portal_finds_a_node_that_a_failed_update_moved),
        world_test(a_grandchild_follows_when_the_zone_it_is_in_moves_too),
        world_test(a_node_leaves_a_zone_that_it_comes_to_carry),
        world_test(what_is_let_go_in_a_moving_ship_stays_aboard),
        world_test(what_is_fixed_to_a_moving_ship_stays_aboard),
        world_test(what_is_picked_up_in_a_moving_ship_stays_aboard),
        world_test(the_sun_gets_in_when_a_ship_turns_its_door_to_it),
        world_test(a_passenger_visits_by_volume_wherever_it_is_carried),
        world_test(a_passenger_steps_out_as_the_ship_is_teleported_indoors),
        world_test(a_new_portal_between_a_ship_and_its_door_changes_what_is_outside),
        world_test(a_passenger_steps_out_as_the_ship_flies_indoors),
        world_test(a_passenger_steps_out_of_a_door_made_in_the_same_update),
        world_test(a_passenger_who_jumps_before_the_ship_is_indoors_stays_outdoors),
        world_test(a_passenger_very_far_from_its_carrier_leaves_a_valid_world),
        world_test(a_far_node_at_the_origin_of_its_index_is_found_at_its_edge),
        world_test(a_wedge_that_reaches_far_past_its_planes_has_bounds),
        world_test(a_plane_tree_may_have_its_label_only_behind_a_branch),
        world_test(a_sun_that_has_left_a_ship_notices_it_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
