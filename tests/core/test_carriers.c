/* Zones that move: buildings, lifts and ships. */
#include "support/random.h"
#include "support/scenes.h"

#include <stdio.h>

static const pcz_vec3 UP = {0, 1, 0};

static void assert_placed(fixture *f, pcz_node node, pcz_vec3 position) {
    assert_near(v3_distance(position_of(f, node), position), 0, 1e-5);
}

WORLD_TEST(a_house_takes_its_doors_and_contents_along) {
    const town t = build_town(f);
    const pcz_node node = add_cube(f, t.first.zone, v3(0, 0, 0));
    update(f);
    assert_int_equal(move_node(f, t.first.carrier, v3(20, 0, 0))->event_count, 0);
    assert_same(zone_at(f, v3(20, 0, 0)), t.first.zone);
    assert_same(zone_at(f, v3(0, 0, 0)), t.outdoors);
    assert_same(home_of(f, t.first.carrier), t.outdoors);
    const pcz_hits *hits = cast_ray(f, (pcz_ray_desc){.origin = {20, 0, 8}, .direction = AHEAD});
    assert_true(hit_on(hits, node) != NULL);
    assert_near(hits->hits[0].distance, 7.9, 1e-6);
    assert_true(sees(look(f, NO_ZONE, v3(20, 0, 8), AHEAD), node));
}

WORLD_TEST(a_level_and_its_children_move_without_false_crossings) {
    const pcz_node frame = add_node(f, (pcz_node_desc){0});
    const hall h = build_hall_on(f, frame);
    const pcz_node child = add_node(
        f, (pcz_node_desc){
               .parent = frame, .zone = h.a, .position = {0, 0, 0.5}, .bounds = cube_of(0.1)});
    update(f);
    for (int i = 1; i <= 20; i++) {
        assert_ok(f, pcz_node_set_rotation(f->world, frame, turn_about(v3(1, i, 2), i)));
        move_node(f, frame, v3(1e6 * (i % 3), 0, -15.0 * i));
        assert_int_equal(count_events(f, child, PCZ_EVENT_CROSSED), 0);
        assert_same(home_of(f, child), h.a);
    }
}

WORLD_TEST(a_house_that_drives_over_a_node_takes_it_in_by_the_door) {
    const town t = build_town(f);
    const pcz_node in_line = add_cube(f, t.outdoors, v3(0, 0, 5));
    const pcz_node aside = add_cube(f, t.outdoors, v3(8, 0, 5));
    update(f);
    move_node(f, t.first.carrier, v3(0, 0, 4));
    assert_int_equal(count_events(f, in_line, PCZ_EVENT_CROSSED), 1);
    assert_same(home_of(f, in_line), t.first.zone);
    assert_placed(f, in_line, v3(0, 0, 5));
    move_node(f, t.first.carrier, v3(0, 10, 4));
    assert_placed(f, in_line, v3(0, 10, 5));
    assert_placed(f, aside, v3(8, 0, 5));
}

WORLD_TEST(an_idle_update_and_a_moving_building_touch_no_contents) {
    enum { CONTENTS = 10000 };
    static pcz_node_desc descs[CONTENTS];
    static pcz_node nodes[CONTENTS];
    const pcz_node carrier = add_node(f, (pcz_node_desc){0});
    const hall h = build_carried_hall(f, carrier);
    add_door(f, h.d, outdoors(f), doorway_at(-30, -1, 1));
    update(f);
    for (uint32_t i = 0; i < CONTENTS; i++) { /* half are its children, half mere passengers */
        descs[i] = (pcz_node_desc){.parent = i % 2 ? carrier : NO_NODE,
                                   .zone = i % 2 ? zone_at(f, v3(0, 0, 9 - 0.0037 * i)) : NO_ZONE,
                                   .position = {4 * sin(i), cos(i * 3.0), 9 - 0.0037 * i},
                                   .bounds = cube_of(0.1)};
    }
    assert_ok(f, pcz_node_create_many(f->world, descs, CONTENTS, nodes));
    assert_true(update(f)->nodes_touched >= CONTENTS);
    const uint32_t seen = look_down_hall(f, &h)->object_count;

    const size_t requests = f->memory.requests;
    const pcz_update *done = NULL;
    assert_ok(f, pcz_world_update(f->world, &done));
    assert_int_equal(done->nodes_touched + done->portals_touched + done->event_count, 0);
    assert_int_equal(f->memory.requests, requests);

    assert_ok(f, pcz_node_set_rotation(f->world, carrier, turn_about(UP, TEST_PI)));
    done = move_node(f, carrier, v3(1e7, 0, 0));
    assert_int_equal(done->nodes_touched, 1);
    assert_true(done->portals_touched <= 2);
    assert_int_equal(done->event_count, 0);
    assert_placed(f, nodes[0], v3(1e7, 1, -9));
    assert_near(look(f, NO_ZONE, v3(1e7, 0, -5), BEHIND)->object_count, seen, seen / 100.0);
    assert_int_equal(move_node(f, nodes[2], v3(1e7, 0, -8))->nodes_touched, 1);
}

WORLD_TEST(a_carriers_scale_applies_to_children_but_not_passengers) {
    const pcz_node carrier = add_node(f, (pcz_node_desc){0});
    const hall h = build_carried_hall(f, carrier);
    const pcz_node passenger = add_cube(f, h.a, v3(1, 0, 5));
    const pcz_node child =
        add_node(f, (pcz_node_desc){.parent = carrier, .zone = h.a, .position = {1, 0, 5}});
    update(f);
    assert_ok(f, pcz_node_set_scale(f->world, carrier, v3(-2, 2, 2)));
    update(f);
    assert_placed(f, passenger, v3(1, 0, 5));
    assert_placed(f, child, v3(-2, 0, 10));
    assert_same(zone_at(f, v3(9, 0, -15)), h.b);
    assert_ok(
        f, pcz_node_set_parent(f->world, carrier, add_node(f, (pcz_node_desc){0}), PCZ_KEEP_WORLD));
    update(f);
    assert_placed(f, passenger, v3(1, 0, 5));
    assert_int_equal(look(f, NO_ZONE, v3(0, 0, 15), AHEAD)->zone_count, 4);
}

/* A box of a cabin with an outer door at its -Z end. */
static pcz_zone add_cabin(fixture *f, pcz_node carrier, pcz_box box, pcz_portal *door) {
    const pcz_zone cabin =
        add_zone(f, (pcz_zone_desc){.volume = {PCZ_VOLUME_BOX, .box = box}, .carrier = carrier});
    const doorway outline = doorway_at(box.min.z, -1, 1);
    *door = add_portal(f, (pcz_portal_desc){.zone = cabin,
                                            .shape = doorway_shape(&outline),
                                            .flags = PCZ_PORTAL_OUTER});
    return cabin;
}

WORLD_TEST(a_lift_carries_a_rider_between_floors) {
    const pcz_zone shaft = add_room(f, "shaft", (pcz_box){{-2, -2, 0}, {2, 12, 4}});
    pcz_zone floors[2];
    for (uint32_t i = 0; i < 2; i++) {
        floors[i] = add_room(f, NULL, box_round(v3(0, 10.0 * i, -5), v3(5, 2, 5)));
        const doorway door = doorway_at(0, -1, 1);
        const pcz_node sill = add_node(f, (pcz_node_desc){.position = {0, 10.0 * i, 0}});
        add_portal(f,
                   (pcz_portal_desc){NULL, shaft, floors[i], sill, .shape = doorway_shape(&door)});
    }
    const pcz_node car = add_node(f, (pcz_node_desc){.zone = shaft, .position = {0, 0, 2}});
    pcz_portal door = {0};
    const pcz_zone cabin = add_cabin(f, car, cube_of(1.8), &door);
    const pcz_node rider = add_cube(f, floors[0], v3(0, 0, -5));
    const pcz_node upstairs = add_cube(f, floors[1], v3(0, 10, -5));
    update(f);
    move_node(f, rider, v3(0, 0, 2));
    assert_same(home_of(f, rider), cabin);
    for (int i = 1; i <= 40; i++) {
        assert_int_equal(move_node(f, car, v3(0, i / 4.0, 2))->event_count, 0);
        assert_placed(f, rider, v3(0, i / 4.0, 2));
        const pcz_visible *visible = cull(f, (pcz_view_desc){.camera = {.node = rider}});
        assert_true(i > 34 || !sees(visible, upstairs));
        assert_true(i < 38 || sees(visible, upstairs));
    }
    move_node(f, rider, v3(0, 10, -3));
    assert_int_equal(count_events(f, rider, PCZ_EVENT_CROSSED), 2);
    assert_same(home_of(f, rider), floors[1]);
    move_node(f, car, v3(0, 0, 2));
    assert_placed(f, rider, v3(0, 10, -3));
}

typedef struct port {
    pcz_vec3 origin;
    pcz_node station, ship, pilot, crate;
    pcz_zone hangar, hold, bridge;
    pcz_portal gate, ramp;
} port;

/* The hangar's gate is at z = 0, and the ship starts 40 outside it with its ramp forward. */
static port build_port(fixture *f, pcz_vec3 origin) {
    port p = {.origin = origin};
    /* It is in the gateway, where the ship would otherwise scoop it up. */
    p.station = add_node(f, (pcz_node_desc){.position = origin, .flags = PCZ_NODE_ANCHORED});
    const pcz_volume bay = {PCZ_VOLUME_BOX, .box = {{-20, -20, -60}, {20, 20, 0}}};
    p.hangar = add_zone(f, (pcz_zone_desc){.volume = bay, .carrier = p.station});
    const pcz_vec3 gate[] = {{-9, -9, 0}, {9, -9, 0}, {9, 9, 0}, {-9, 9, 0}};
    p.gate = add_portal(f, (pcz_portal_desc){NULL, outdoors(f), p.hangar, p.station,
                                             .shape = {.corner_count = 4, .corners = gate}});
    p.ship = add_node(f, (pcz_node_desc){.position = v3_add(origin, v3(0, 0, 40))});
    p.hold = add_cabin(f, p.ship, (pcz_box){{-2, -2, -4}, {2, 2, 0}}, &p.ramp);
    const pcz_volume aft = {PCZ_VOLUME_BOX, .box = {{-2, -2, 0}, {2, 2, 4}}};
    p.bridge = add_zone(f, (pcz_zone_desc){.volume = aft, .carrier = p.ship});
    add_door(f, p.bridge, p.hold, doorway_at(0, -1, 1));
    p.pilot = add_cube(f, NO_ZONE, v3_add(origin, v3(0, 0, 42)));
    p.crate = add_cube(f, NO_ZONE, v3_add(origin, v3(0, 0, -50)));
    update(f);
    return p;
}

static void fly_in(fixture *f, const port *p, int steps) {
    for (int i = 1; i <= steps; i++) {
        const double z = 40 - 70.1 * i / steps;
        move_node(f, p->ship, v3_add(p->origin, v3(0, 0, z)));
        assert_same(home_of(f, p->pilot), p->bridge);
        assert_placed(f, p->pilot, v3_add(p->origin, v3(0, 0, z + 2)));
        assert_same(portal_info(f, p->ramp).desc.target, z - 4 < 0 ? p->hangar : outdoors(f));
        assert_true(sees(cull(f, (pcz_view_desc){.camera = {.node = p->pilot}}), p->crate));
        assert_true(sees(look(f, NO_ZONE, v3_add(p->origin, v3(0, 0, -55)), BEHIND), p->pilot));
    }
    assert_same(home_of(f, p->ship), p->hangar);
}

WORLD_TEST(a_ship_flies_into_a_hangar_and_its_pilot_walks_out) {
    for (int run = 0; run < 4; run++) {
        fixture_reset(f);
        const port p = build_port(f, v3(run & 1 ? 1e7 : 0, 0, run & 1 ? -1e7 : 0));
        fly_in(f, &p, run & 2 ? 1 : 100);
        assert_same(portal_info(f, portal_info(f, p.ramp).other_side).desc.zone, p.hangar);
        move_node(f, p.pilot, v3_add(p.origin, v3(0, 0, -40)));
        assert_int_equal(count_events(f, p.pilot, PCZ_EVENT_CROSSED), 2);
        assert_same(home_of(f, p.pilot), p.hangar);
        move_node(f, p.ship, v3_add(p.origin, v3(0, 0, 40)));
        assert_same(portal_info(f, p.ramp).desc.target, outdoors(f));
        assert_placed(f, p.pilot, v3_add(p.origin, v3(0, 0, -40)));
    }
}

WORLD_TEST(a_parked_ship_goes_along_with_a_moving_hangar) {
    const port p = build_port(f, v3(0, 0, 0));
    fly_in(f, &p, 3);
    assert_ok(f, pcz_node_set_rotation(f->world, p.station, turn_about(UP, degrees(90))));
    assert_int_equal(move_node(f, p.station, v3(0, 500, 0))->event_count, 0);
    assert_placed(f, p.pilot, v3(-28.1, 500, 0));
    assert_same(zone_at(f, v3(-28.1, 500, 0)), p.bridge);
    assert_true(sees(cull(f, (pcz_view_desc){.camera = {.node = p.pilot}}), p.crate));
    const pcz_hits *hits = cast_ray(f, (pcz_ray_desc){{-45, 500, 0}, .direction = {1, 0, 0}});
    assert_true(hit_on(hits, p.pilot) != NULL);
    assert_near(hits->hits[0].distance, 16.8, 1e-5);
}

WORLD_TEST(a_world_position_is_met_wherever_the_carrier_has_gone) {
    const port p = build_port(f, v3(0, 0, 0));
    assert_ok(f, pcz_node_set_position(f->world, p.pilot, v3(100, 0, 38)));
    move_node(f, p.ship, v3(100, 0, 40));
    assert_placed(f, p.pilot, v3(100, 0, 38));
    assert_int_equal(count_events(f, p.pilot, PCZ_EVENT_CROSSED), 1);
    assert_same(home_of(f, p.pilot), p.hold);
    move_node(f, p.ship, v3(200, 0, 40));
    pcz_node_desc now = {0};
    assert_ok(f, pcz_node_get(f->world, p.pilot, &now));
    assert_near(now.position.x, 200, 1e-6);
}

WORLD_TEST(a_teleported_ship_keeps_its_crew_and_sweeps_nothing) {
    const port p = build_port(f, v3(0, 0, 0));
    const pcz_node in_the_way = add_cube(f, outdoors(f), v3(0, 0, 20));
    update(f);
    assert_ok(f, pcz_node_teleport(f->world, p.ship, v3(0, 0, -30), NO_ZONE));
    update(f);
    assert_int_equal(count_events(f, in_the_way, PCZ_EVENT_CROSSED), 0);
    assert_same(home_of(f, p.ship), p.hangar);
    assert_same(portal_info(f, p.ramp).desc.target, p.hangar);
    assert_placed(f, p.pilot, v3(0, 0, -28));
}

WORLD_TEST(what_sticks_out_of_a_ship_visits_the_zone_outside_it_now) {
    const port p = build_port(f, v3(0, 0, 0));
    const pcz_node plank = add_cube(f, p.hold, v3(0, 0, 36.05));
    update(f);
    assert_true(touches(f, plank, outdoors(f)));
    move_node(f, p.ship, v3(0, 0, -30));
    assert_true(touches(f, plank, p.hangar) && !touches(f, plank, outdoors(f)));
    assert_ok(f, pcz_portal_set_openness(f->world, p.ramp, 0));
    move_node(f, p.ship, v3(10, 0, -30));
    const pcz_overlap_desc probe = {.center = {10, 0, -34.02}, .zone = p.hangar};
    assert_true(hit_on(overlap(f, probe), plank) != NULL);
}

static void expect_passage(fixture *f, pcz_node walker, pcz_zone own, pcz_node other, double side) {
    assert_true(sees(cull(f, (pcz_view_desc){.camera = {.node = walker}}), other));
    move_node(f, walker, v3(0, 0, -side));
    assert_same(home_of(f, walker), home_of(f, other));
    assert_int_equal(count_events(f, walker, PCZ_EVENT_RELOCATED), 0);
    move_node(f, walker, v3(0, 0, 2 * side));
    assert_same(home_of(f, walker), own);
}

WORLD_TEST(two_ships_dock_door_to_door) {
    const double gaps[] = {0.1, 0, -0.1};
    for (uint32_t run = 0; run < 2 * COUNT_OF(gaps); run++) {
        fixture_reset(f);
        pcz_node ships[2];
        pcz_node crew[2];
        pcz_zone cabins[2];
        for (uint32_t i = 0; i < 2; i++) {
            pcz_portal door = {0};
            pcz_node_desc desc = {.position = {0, 0, i ? -9 : 9},
                                  .rotation = turn_about(UP, TEST_PI * i)};
            ships[i] = add_node(f, desc);
            cabins[i] = add_cabin(f, ships[i], cube_of(2), &door);
            desc.bounds = cube_of(0.1);
            crew[i] = add_node(f, desc);
        }
        update(f);
        snprintf(f->context, sizeof f->context, "gap %g, run %u", gaps[run / 2], run);
        move_node(f, ships[run % 2], v3(0, 0, run % 2 ? -2 : 2));
        move_node(f, ships[1 - run % 2], v3(0, 0, (run % 2 ? 1 : -1) * (2 + gaps[run / 2])));
        expect_passage(f, crew[0], cabins[0], crew[1], 1);
        expect_passage(f, crew[1], cabins[1], crew[0], -1);
        move_node(f, ships[0], v3(0, 0, 30));
        assert_true(sees_zone(cull(f, (pcz_view_desc){.camera = {.node = crew[1]}}), outdoors(f)) !=
                    NULL);
        assert_true(sees(cull(f, (pcz_view_desc){.camera = {.node = crew[1]}}), crew[0]));
    }
}

WORLD_TEST(destroying_a_carrier_leaves_its_passengers_where_they_were) {
    const port p = build_port(f, v3(0, 0, 0));
    fly_in(f, &p, 2);
    assert_ok(f, pcz_node_destroy(f->world, p.ship));
    update(f);
    assert_same(home_of(f, p.pilot), p.hangar);
    assert_placed(f, p.pilot, v3(0, 0, -28.1));
    assert_int_equal(pcz_world_zones(f->world, NULL, 0), 2);
    assert_status(f, pcz_zone_destroy(f->world, p.hold), PCZ_ERROR_HANDLE);
}

WORLD_TEST(two_carriers_cannot_come_to_carry_each_other) {
    const port p = build_port(f, v3(0, 0, 0));
    fly_in(f, &p, 2);
    assert_ok(f, pcz_node_set_flags(f->world, p.station, 0));
    assert_ok(f, pcz_node_teleport(f->world, p.station, v3(0, 0, -28), NO_ZONE));
    update(f);
    assert_same(home_of(f, p.station), outdoors(f));
    assert_status(f, pcz_node_set_parent(f->world, p.ship, p.pilot, PCZ_KEEP_WORLD),
                  PCZ_ERROR_ARGUMENT);
}

/* A ship with a door at each end. Behind it is the carrier of a long bubble, which covers one side
 * of the front door. */
typedef struct encounter {
    pcz_node carrier;
    pcz_zone bubble;
} encounter;

static encounter build_encounter(fixture *f) {
    const pcz_node ship = add_node(f, (pcz_node_desc){.flags = PCZ_NODE_ANCHORED});
    pcz_portal front = {0};
    const doorway back = doorway_reversed(doorway_at(2, -1, 1));
    add_portal(f, (pcz_portal_desc){.zone = add_cabin(f, ship, cube_of(2), &front),
                                    .shape = doorway_shape(&back),
                                    .flags = PCZ_PORTAL_OUTER});
    encounter e = {.carrier = add_node(f, (pcz_node_desc){.position = {0.7, 0, 5}})};
    e.bubble = add_zone(f, (pcz_zone_desc){.carrier = e.carrier});
    const pcz_shape skin = {PCZ_SHAPE_BOX, .center = {0, 0, -3.5}, .half_size = {0.5, 1, 5}};
    add_portal(f, (pcz_portal_desc){NULL, outdoors(f), e.bubble, e.carrier, .shape = skin});
    update(f);
    return e;
}

WORLD_TEST(a_door_that_opens_on_a_carriers_own_zone_does_not_let_it_in) {
    const encounter e = build_encounter(f);
    move_node(f, e.carrier, v3(0.7, 0, -3));
    assert_int_equal(count_events(f, e.carrier, PCZ_EVENT_CROSSED), 2);
    assert_int_equal(count_events(f, e.carrier, PCZ_EVENT_RELOCATED), 0);
    assert_same(home_of(f, e.carrier), outdoors(f));
}

WORLD_TEST(an_outer_portal_that_was_traced_through_such_a_door_goes_with_its_zone) {
    const encounter e = build_encounter(f);
    const doorway hatch = doorway_at(-8, -0.2, 0.2);
    const pcz_portal outer = add_portal(f, (pcz_portal_desc){.zone = e.bubble,
                                                             .shape = doorway_shape(&hatch),
                                                             .flags = PCZ_PORTAL_OUTER});
    update(f);
    assert_same(portal_info(f, outer).desc.target, outdoors(f));
    move_node(f, e.carrier, v3(50, 0, 5));
    assert_same(portal_info(f, outer).desc.target, outdoors(f));
    assert_ok(f, pcz_zone_destroy(f->world, e.bubble));
    assert_status(f, pcz_portal_get(f->world, outer, &(pcz_portal_info){0}), PCZ_ERROR_HANDLE);
    update(f);
}

ONE_WORLD_TEST(an_update_finishes_however_deep_carriers_are_nested) {
    enum { DEPTH = 80 };
    pcz_node carriers[DEPTH];
    pcz_zone holds[DEPTH];
    for (uint32_t i = DEPTH; i-- > 0;) {
        carriers[i] = add_node(f, (pcz_node_desc){0});
    }
    for (uint32_t i = 0; i < DEPTH; i++) {
        const double half = 200.0 - 2 * i;
        const doorway door = doorway_reversed(doorway_at(half, -1, 1));
        holds[i] = add_zone(f, (pcz_zone_desc){.volume = {PCZ_VOLUME_BOX, .box = cube_of(half)},
                                               .carrier = carriers[i]});
        add_portal(f, (pcz_portal_desc){.zone = holds[i],
                                        .shape = doorway_shape(&door),
                                        .flags = PCZ_PORTAL_OUTER});
        assert_ok(f, pcz_node_set_zone(f->world, carriers[i], i ? holds[i - 1] : outdoors(f)));
    }
    const pcz_node pearl = add_cube(f, holds[DEPTH - 1], v3(0, 0, 0));
    update(f);
    assert_true(sees(look(f, NO_ZONE, v3(0, 0, 300), AHEAD), pearl));
    move_node(f, carriers[0], v3(50, 0, 0));
    assert_at(position_of(f, pearl), v3(50, 0, 0), 1e-9);
    assert_true(sees(look(f, NO_ZONE, v3(50, 0, 300), AHEAD), pearl));
    assert_int_equal(update(f)->nodes_touched, 0);
}

static pcz_zone add_hold(fixture *f, pcz_node carrier, pcz_box box, const pcz_vec3 *corners) {
    const pcz_zone hold =
        add_zone(f, (pcz_zone_desc){.volume = {PCZ_VOLUME_BOX, .box = box}, .carrier = carrier});
    add_portal(f, (pcz_portal_desc){.zone = hold,
                                    .shape = {.corner_count = 4, corners},
                                    .flags = PCZ_PORTAL_OUTER});
    return hold;
}

ONE_WORLD_TEST(a_passenger_stays_aboard_a_bus_that_stands_in_the_door_of_a_bobbing_ferry) {
    static const pcz_vec3 door[] = {{10, -2, -3}, {10, -2, 3}, {10, 2, 3}, {10, 2, -3}};
    static const pcz_vec3 window[] = {{-4, 0, 1}, {-4, 0.8, 1}, {4, 0.8, 1}, {4, 0, 1}};
    for (uint32_t seed = 0; seed < seed_count(30); seed++) {
        snprintf(f->context, sizeof f->context, "seed %u", seed);
        rng random = {seed};
        fixture_reset(f);
        const pcz_node ferry = add_node(f, (pcz_node_desc){.zone = outdoors(f)});
        add_hold(f, ferry, box_round(v3(0, 0, 0), v3(10, 2, 10)), door);
        const pcz_node bus = add_node(f, (pcz_node_desc){.position = {30, 0, 0}});
        const pcz_zone cabin = add_hold(f, bus, box_round(v3(0, 0, 0), v3(5, 1, 1)), window);
        const pcz_node passenger = add_cube(f, cabin, v3(30, 0, 0));
        update(f);
        for (uint32_t step = 0; step < 40; step++) {
            assert_ok(f, pcz_node_set_position(f->world, ferry, v3(0, step % 2 * 0.001, 0)));
            if (step % 4 == 0) {
                const pcz_quat turn = turn_about(v3(0, 1, 0), rng_between(&random, -0.2, 0.2));
                assert_ok(f, pcz_node_set_rotation(f->world, bus, turn));
                move_node(f, bus, v3(rng_between(&random, 5, 15), 0, 0));
            } else {
                const pcz_vec3 aisle = v3(rng_between(&random, -2.5, 2.5), 0, 0);
                move_node(f, passenger, v3_add(position_of(f, bus), aisle));
            }
            assert_same(home_of(f, passenger), cabin);
        }
    }
}

WORLD_TEST(a_mirror_and_a_teleporter_that_follow_a_truck_go_from_zone_to_zone) {
    const hall h = build_hall(f);
    const pcz_node truck = add_cube(f, h.a, v3(0, 0, 5));
    const doorway pane = doorway_at(0.5, -1, 1);
    pcz_portal_desc desc = {.zone = h.a,
                            .node = truck,
                            .shape = doorway_shape(&pane),
                            .flags = PCZ_PORTAL_FOLLOWS_NODE};
    const pcz_portal entry = add_portal(f, desc);
    const pcz_portal exit =
        add_portal(f, (pcz_portal_desc){.zone = h.d, .shape = doorway_shape(&pane)});
    assert_ok(f, pcz_portal_link_warp(f->world, entry, exit));
    desc.flags |= PCZ_PORTAL_MIRROR;
    const pcz_portal mirror = add_portal(f, desc);
    update(f);
    move_node(f, truck, v3(0, 0, -5));
    assert_same(portal_info(f, mirror).desc.target, h.b);
    assert_same(portal_info(f, exit).desc.target, h.b);
    assert_true(look(f, h.b, v3(0, 0, -1), AHEAD)->child_count >= 2);
    assert_ok(f, pcz_zone_destroy(f->world, h.b));
    update(f);
    assert_same(portal_info(f, entry).desc.zone, outdoors(f));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_house_takes_its_doors_and_contents_along),
        world_test(a_level_and_its_children_move_without_false_crossings),
        world_test(a_house_that_drives_over_a_node_takes_it_in_by_the_door),
        world_test(an_idle_update_and_a_moving_building_touch_no_contents),
        world_test(a_carriers_scale_applies_to_children_but_not_passengers),
        world_test(a_lift_carries_a_rider_between_floors),
        world_test(a_ship_flies_into_a_hangar_and_its_pilot_walks_out),
        world_test(a_parked_ship_goes_along_with_a_moving_hangar),
        world_test(a_world_position_is_met_wherever_the_carrier_has_gone),
        world_test(a_teleported_ship_keeps_its_crew_and_sweeps_nothing),
        world_test(what_sticks_out_of_a_ship_visits_the_zone_outside_it_now),
        world_test(two_ships_dock_door_to_door),
        world_test(destroying_a_carrier_leaves_its_passengers_where_they_were),
        world_test(two_carriers_cannot_come_to_carry_each_other),
        world_test(a_door_that_opens_on_a_carriers_own_zone_does_not_let_it_in),
        world_test(an_outer_portal_that_was_traced_through_such_a_door_goes_with_its_zone),
        world_test(an_update_finishes_however_deep_carriers_are_nested),
        world_test(a_passenger_stays_aboard_a_bus_that_stands_in_the_door_of_a_bobbing_ferry),
        world_test(a_mirror_and_a_teleporter_that_follow_a_truck_go_from_zone_to_zone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
