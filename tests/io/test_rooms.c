/* Rooms and portals from the names in a glTF file, as people make them. */
#include "sketch.h"
#include "support/random.h"
#include "support/scenes.h"

#include <stdio.h>

#define IN_A v3(0, 0, 5)
#define ORIGIN v3(0, 0, 0)

static void assert_door_works(const studio *s) {
    assert_true(sees_named(s, IN_A, AHEAD, "crate"));
    assert_false(sees_named(s, IN_A, AHEAD, "barrel"));
    const pcz_trace *way = trace(s->f, (pcz_trace_desc){.from = IN_A, .to = v3(0, 0, -5)});
    assert_string_equal(name_of_zone(s, way->zone), "B");
}

LEVEL_TEST(a_clean_level_has_no_findings) {
    sketch k;
    sketch_door(&k, sketch_two_rooms(&k).a, "B-portal", ORIGIN, -1);
    sketch_load(&k, s);
    assert_null(pcz_level_finding(s->level, 0));
    assert_joins(s, "B-portal", "A", "B");
    assert_door_works(s);
    assert_null(pcz_level_mesh(s->level, node_named(s, "B-portal")));
    assert_string_equal(zone_name_at(s, v3(4.9, 1.9, -9.9)), "B");
    assert_string_equal(zone_name_at(s, v3(5.1, 0, -5)), "default");
    assert_true(look(s->f, NO_ZONE, v3(9, 0, 0), AHEAD)->sky);
    assert_false(look(s->f, NO_ZONE, IN_A, AHEAD)->sky);
}

LEVEL_TEST(a_portal_is_found_however_it_is_named_and_faces) {
    static const struct {
        const char *name, *finding;
    } cases[] = {{"B-portal", ""},
                 {"b-PORTAL", ""},
                 {"B*door-portal", ""},
                 {"B-portal.001", ""},
                 {"B-room-portal", ""},
                 {"B-portal-col", ""},
                 {"-portal", ""},
                 {"*2-portal.012", ""},
                 {"Portal_B", ""},
                 {"portal_b*3", ""},
                 {"door-portal", "unknown-target"},
                 {"A-portal", "stale-target"},
                 {"far-portal.001", "stale-target"}};
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        const char *name = cases[i / 2].name, *finding = cases[i / 2].finding;
        const bool reversed = i % 2;
        sketch k;
        sketch_door(&k, sketch_two_rooms(&k).a, name, ORIGIN, reversed ? 1 : -1);
        sketch_room(&k, SCENE, "far-room", v3(50, 0, 0), v3(2, 2, 2));
        studio_reset(s);
        sketch_load(&k, s);
        char expected[256];
        const int used = *finding ? snprintf(expected, sizeof expected, "%s %s%s", finding, name,
                                             reversed ? "; " : "")
                                  : 0;
        snprintf(expected + used, sizeof expected - (size_t)used, "%s%s",
                 reversed ? "reversed-portal " : "", reversed ? name : "");
        assert_findings(s, expected);
        assert_joins(s, name, "A", "B");
        assert_door_works(s);
    }
}

LEVEL_TEST(rooms_have_old_spellings_and_copies_stay_apart) {
    sketch k;
    sketch_begin(&k);
    const int old = sketch_room(&k, SCENE, "Room_cellar", IN_A, v3(5, 2, 5));
    sketch_box(&k, old, "Bound_cellar", IN_A, v3(1, 1, 1));
    const int hall_node = sketch_room(&k, SCENE, "Hall-ROOM", v3(20, 0, 0), v3(2, 2, 2));
    sketch_room(&k, SCENE, "Hall-room.001", v3(30, 0, 0), v3(2, 2, 2));
    sketch_room(&k, SCENE, "Hall-room.001", v3(40, 0, 0), v3(2, 2, 2));
    sketch_box(&k, hall_node, "room_divider", v3(20, 0, 0), v3(1, 1, 0.1));
    sketch_box(&k, hall_node, "portal_frame", v3(20, 0, 1), v3(1, 1, 0.1));
    sketch_load(&k, s);
    assert_findings(s, "");
    assert_string_equal(pcz_level_finding(s->level, 0)->kind, "copied-name");
    assert_string_equal(zone_name_at(s, IN_A), "cellar");
    assert_string_equal(zone_name_at(s, v3(3, 0, 5)), "default");
    assert_string_equal(zone_name_at(s, v3(20, 0, 0)), "Hall");
    assert_string_equal(zone_name_at(s, v3(30, 0, 0)), "Hall.001");
    assert_string_equal(zone_name_at(s, v3(40, 0, 0)), "Hall.001#2");
    assert_non_null(pcz_level_mesh(s->level, node_named(s, "room_divider")));
    assert_non_null(pcz_level_mesh(s->level, node_named(s, "portal_frame")));
    assert_null(pcz_level_mesh(s->level, node_named(s, "Bound_cellar")));
}

LEVEL_TEST(a_portal_made_twice_is_merged_but_its_neighbour_is_not) {
    sketch k;
    const two_rooms rooms = sketch_two_rooms(&k);
    sketch_door(&k, rooms.a, "B-portal", v3(0, 0, 0.1), -1);
    sketch_door(&k, rooms.a, "B*next-portal", v3(-2, 0, 0), -1);
    sketch_set(&k, "{'pcz_open':0.25}", "nodes/%d/extras",
               sketch_door(&k, rooms.b, "A-portal", v3(0.02, 0, -0.1), 1));
    sketch_load(&k, s);
    assert_findings(s, "duplicate-portal A-portal");
    assert_int_equal(pcz_world_portals(s->f->world, NULL, 0), 4);
    assert_near(portal_info(s->f, portal_named(s, "B-portal")).openness, 0.25, 0);
    assert_door_works(s);
}

LEVEL_TEST(bent_concave_round_and_solid_meshes_become_polygons) {
    static const float bent[] = {1, -1, 0, -1, -1, 0, -1, 1, 0.1f, 1, -1, 0, -1, 1, 0.1f, 1, 1, 0};
    static const float dart[] = {0, 0.1f, 0, -1, -1, 0, 0, 1, 0, 1, -1, 0, 0, 0.1f, 0, 0, 1, 0};
    float disc[100 * 9] = {0};
    for (size_t i = 0; i < 200; i++) {
        const size_t step = i / 2 + i % 2;
        float *corner = disc + 9 * (i / 2) + 3 * (1 + i % 2);
        corner[0] = (float)sin(degrees(3.6 * (double)step));
        corner[1] = (float)cos(degrees(3.6 * (double)step));
    }
    const struct {
        const float *corners;
        size_t triangles;
        uint32_t corner_count;
        const char *findings;
    } cases[] = {{bent, 2, 4, "bent-portal B-portal"},
                 {dart, 2, 3, "concave-portal B-portal"},
                 {disc, 100, PCZ_MAX_CORNERS, ""}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sketch k;
        const int a = sketch_two_rooms(&k).a;
        sketch_node(&k, a, "'name':'B-portal','mesh':%d",
                    sketch_mesh(&k, cases[i].corners, cases[i].triangles));
        studio_reset(s);
        sketch_load(&k, s);
        assert_findings(s, cases[i].findings);
        assert_int_equal(portal_info(s->f, portal_named(s, "B-portal")).desc.shape.corner_count,
                         cases[i].corner_count);
        assert_door_works(s);
    }
    sketch k;
    sketch_box(&k, sketch_two_rooms(&k).a, "B-portal", ORIGIN, v3(1, 1, 0.05));
    studio_reset(s);
    sketch_load(&k, s);
    assert_door_works(s);
}

LEVEL_TEST(mirrored_and_flattened_nodes_keep_their_facing) {
    static const char *const poses[] = {"'scale':[1,1,-1]", "'scale':[-1,1,1],'rotation':[0,1,0,0]",
                                        "'scale':[1,1,0],'rotation':[1,0,0,0]"};
    for (size_t i = 0; i < 3; i++) {
        sketch k;
        sketch_node(&k, sketch_two_rooms(&k).a, "'name':'B-portal','mesh':%d,%s", QUAD, poses[i]);
        studio_reset(s);
        sketch_load(&k, s);
        assert_findings(s, "");
        assert_door_works(s);
    }
}

LEVEL_TEST(portals_lead_outdoors_or_nowhere) {
    sketch k;
    const two_rooms rooms = sketch_two_rooms(&k);
    sketch_door(&k, rooms.a, "-portal", v3(-3, 0, 10), 1);
    sketch_door(&k, rooms.a, "default-portal", v3(0, 0, 10), 1);
    sketch_door(&k, rooms.a, "attic-portal", v3(3, 0, 10), 1);
    sketch_door(&k, rooms.b, "A-portal", v3(0, 0, -10), -1);
    sketch_node(&k, rooms.b, "'name':'empty-portal'");
    sketch_door(&k, SCENE, "B-portal", ORIGIN, -1);
    sketch_load(&k, s);
    assert_findings(s, "unusable-portal empty-portal; unlinked-portal attic-portal; "
                       "misplaced-portal A-portal; portal-in-no-room B-portal");
    assert_joins(s, "-portal", "A", "default");
    assert_joins(s, "default-portal", "A", "default");
    assert_joins(s, "attic-portal", "A", NULL);
    assert_joins(s, "B-portal", "A", "B");
    assert_true(look(s->f, NO_ZONE, IN_A, BEHIND)->sky);
}

LEVEL_TEST(rooms_may_overlap_or_leave_a_gap) {
    for (int i = -2; i <= 2; i++) {
        const double gap = 0.2 * i;
        sketch k;
        sketch_begin(&k);
        const int a = sketch_room(&k, SCENE, "A-room", v3(0, 0, 5 + gap), v3(5, 2, 5));
        const int b = sketch_room(&k, SCENE, "B-room", v3(0, 0, -5 - gap), v3(5, 2, 5));
        sketch_box(&k, a, "A-bound", v3(0, 0, 5 + gap), v3(5, 2, 5));
        sketch_box(&k, b, "crate", v3(0, 0, -5), v3(0.1, 0.1, 0.1));
        sketch_box(&k, b, "barrel", v3(3, 0, -5), v3(0.1, 0.1, 0.1));
        sketch_door(&k, a, "-portal", ORIGIN, 1);
        studio_reset(s);
        sketch_load(&k, s);
        assert_findings(s, "reversed-portal -portal");
        assert_door_works(s);
        assert_true(sees_named(s, v3(0, 0, 0.1), AHEAD, "crate"));
        assert_true(sees_named(s, v3(0, 0, -0.1), AHEAD, "crate"));
    }
}

LEVEL_TEST(a_house_stands_in_a_yard) {
    sketch k;
    sketch_begin(&k);
    const int yard = sketch_room(&k, SCENE, "yard-room", ORIGIN, v3(30, 10, 30));
    const int front = sketch_room(&k, yard, "front-room", v3(0, 0, 3.1), v3(3, 2, 3));
    const int back = sketch_room(&k, SCENE, "back-room", v3(0, 0, -3.1), v3(3, 2, 3));
    sketch_box(&k, back, "bed", v3(2, -1.5, -4), v3(0.5, 0.5, 0.5));
    sketch_box(&k, back, "gable", v3(2.9, 0, -3), v3(0.1, 2, 1));
    sketch_door(&k, front, "*inner-portal", v3(0, 0, 0.1), -1);
    sketch_door(&k, front, "*street-portal", v3(0, 0, 6.1), 1);
    sketch_door(&k, yard, "*garden-portal", v3(0, 0, -6.1), -1);
    sketch_load(&k, s);
    assert_findings(s, "reversed-portal *garden-portal");
    assert_joins(s, "*inner-portal", "front", "back");
    assert_joins(s, "*street-portal", "front", "yard");
    assert_joins(s, "*garden-portal", "yard", "back");
    assert_string_equal(zone_name_at(s, v3(0, 0, -3)), "back");
    assert_true(sees_named(s, v3(10, 0, -3), v3(-1, 0, 0), "gable"));
    assert_false(sees_named(s, v3(10, 0, -3), v3(-1, 0, 0), "bed"));
}

LEVEL_TEST(props_in_no_room_are_seen_wherever_they_are) {
    sketch k;
    sketch_two_rooms(&k);
    const int props = sketch_node(&k, SCENE, "'name':'props','translation':[0,0,5]");
    sketch_box(&k, props, "sunk", v3(2, -1.7, -10), v3(0.5, 0.5, 0.5));
    sketch_box(&k, props, "tree", v3(20, 0, 0), v3(1, 1, 1));
    sketch_box(&k, SCENE, "shell", v3(0, 0, 0.1), v3(5.2, 2.2, 10.3));
    sketch_box(&k, SCENE, "ground", v3(0, -1.99, 1), v3(100, 0.01, 100));
    sketch_box(&k, SCENE, "chimney", v3(0, 1.9, 2), v3(0.2, 3, 0.2));
    sketch_load(&k, s);
    assert_findings(s, "");
    assert_string_equal(home_name(s, "sunk"), "B");
    assert_false(sees_named(s, IN_A, AHEAD, "sunk"));
    assert_string_equal(home_name(s, "tree"), "default");
    static const char *const shared[] = {"shell", "ground", "chimney"};
    for (size_t i = 0; i < 3; i++) {
        assert_true(sees_named(s, v3(0, 0, 30), AHEAD, shared[i]));
        assert_true(sees_named(s, IN_A, AHEAD, shared[i]));
    }
}

LEVEL_TEST(a_misfiled_prop_does_not_stretch_its_room) {
    sketch k;
    sketch_box(&k, sketch_two_rooms(&k).b, "misfiled", v3(3, 0, 2), v3(0.1, 0.1, 0.1));
    sketch_load(&k, s);
    bool inside = true;
    assert_ok(s->f, pcz_zone_contains(s->f->world, zone_named(s, "B"), v3(3, 0, 1), &inside));
    assert_false(inside);
    assert_string_equal(home_name(s, "misfiled"), "B");
}

LEVEL_TEST(a_file_with_no_rooms_is_all_outdoors) {
    sketch k;
    sketch_begin(&k);
    sketch_door(&k, SCENE, "magic-portal", ORIGIN, 1);
    sketch_node(&k, SCENE, "'mesh':0");
    sketch_load(&k, s);
    assert_findings(s, "unusable-portal magic-portal");
    assert_int_equal(pcz_world_zones(s->f->world, NULL, 0), 1);
    assert_true(sees_named(s, IN_A, AHEAD, "magic-portal"));
    pcz_camera start;
    assert_done(s, pcz_level_start(s->level, &start));
    assert_true(sees_named(s, start.eye, start.forward, "node1"));
}

LEVEL_TEST(several_bounds_make_a_concave_room_and_a_floor_makes_a_yard) {
    sketch k;
    sketch_begin(&k);
    const int bend = sketch_node(&k, SCENE, "'name':'bend-room'");
    sketch_box(&k, bend, "long-bound", v3(0, 0, 5), v3(1, 2, 5));
    sketch_box(&k, bend, "short-bound.001", v3(5, 0, 9), v3(5, 2, 1));
    sketch_door(&k, bend, "yard-portal", ORIGIN, -1);
    sketch_room(&k, SCENE, "yard-room", v3(0, -1, -5), v3(5, 0, 5));
    sketch_node(&k, SCENE, "'name':'void-room'");
    sketch_load(&k, s);
    assert_findings(s, "no-volume void");
    assert_string_equal(zone_name_at(s, v3(9, 0, 9)), "bend");
    assert_string_equal(zone_name_at(s, v3(3, 0, 6)), "default");
    assert_string_equal(zone_name_at(s, v3(4, 0.6, -9)), "yard");
    pcz_camera start;
    assert_done(s, pcz_level_start(s->level, &start));
    assert_string_not_equal(zone_name_at(s, start.eye), "default");
}

LEVEL_TEST(properties_say_what_names_cannot) {
    sketch k;
    const two_rooms rooms = sketch_two_rooms(&k);
    sketch_set(&k, "{'pcz_type':'octree','pcz_sky':1.0,'pcz_priority':'3'}", "nodes/%d/extras",
               rooms.b);
    sketch_set(&k, "{'pcz_skye':1,'pcz_priority':'high','mood':'grim'}", "nodes/%d/extras",
               rooms.a);
    sketch_set(&k, "{'pcz_open':0.5,'pcz_one_way':true}", "nodes/%d/extras",
               sketch_door(&k, rooms.a, "B-portal", ORIGIN, -1));
    sketch_load(&k, s);
    assert_findings(s, "bad-property A-room; bad-property A-room");
    pcz_zone_desc b;
    assert_ok(s->f, pcz_zone_get(s->f->world, zone_named(s, "B"), &b));
    assert_string_equal(b.type, "octree");
    assert_int_equal(b.priority, 3);
    assert_true(look(s->f, NO_ZONE, IN_A, AHEAD)->sky);
    assert_false(look(s->f, NO_ZONE, v3(9, 0, 0), AHEAD)->sky);
    assert_near(portal_info(s->f, portal_named(s, "B-portal")).openness, 0.5, 0);
    assert_int_equal(look(s->f, NO_ZONE, v3(0, 0, -5), BEHIND)->zone_count, 1);
    pcz_option mood;
    assert_done(s, pcz_level_property(s->level, node_named(s, "A-room"), "mood", &mood));
    assert_string_equal(mood.string, "grim");

    studio_reset(s);
    load_with(s, "sketch.gltf", (pcz_load_desc){.zone_type = "default"});
    assert_ok(s->f, pcz_zone_get(s->f->world, zone_named(s, "B"), &b));
    assert_string_equal(b.type, "default");
}

LEVEL_TEST(a_box_or_a_sphere_is_entered_from_either_owner) {
    for (int i = 0; i < 4; i++) {
        sketch k;
        sketch_begin(&k);
        const int big = sketch_room(&k, SCENE, "big-room", ORIGIN, v3(9, 9, 9));
        const int small = sketch_room(&k, SCENE, "small-room", ORIGIN, v3(1, 1, 1));
        sketch_set(&k, i / 2 ? "{'pcz_shape':'box'}" : "{'pcz_shape':'Sphere'}", "nodes/%d/extras",
                   sketch_box(&k, i % 2 ? big : small, "-portal", ORIGIN, v3(1, 1, 1)));
        studio_reset(s);
        sketch_load(&k, s);
        assert_findings(s, "");
        const pcz_trace *way = trace(s->f, (pcz_trace_desc){.from = IN_A, .to = ORIGIN});
        assert_string_equal(name_of_zone(s, way->zone), "small");
    }
}

LEVEL_TEST(an_occluder_hides_only_what_its_mesh_does) {
    static const float notched[] = {0, 0.5f, 0, -1, -1, 0, 0, 1, 0, 1, -1, 0, 0, 0.5f, 0, 0, 1, 0};
    for (int solid = 0; solid < 2; solid++) {
        sketch k;
        const int b = sketch_two_rooms(&k).b;
        sketch_node(&k, b,
                    "'name':'screen','mesh':%d,'translation':[0,0,-3],'scale':[1,1,0.1],"
                    "'extras':{'pcz_occluder':1}",
                    solid ? CUBE : sketch_mesh(&k, notched, 2));
        studio_reset(s);
        sketch_load(&k, s);
        assert_findings(s, solid ? "" : "concave-occluder screen");
        assert_true(sees_named(s, v3(0, 0, -1), AHEAD, "screen"));
        assert_int_equal(sees_named(s, v3(0, 0, -1), AHEAD, "crate"), !solid);
    }
}

enum { POINTS = 18 };

/* In the hull exactly if no plane through three of the points has them all on its other side. */
static double depth_in_hull(const pcz_vec3 points[POINTS], pcz_vec3 probe) {
    const size_t count = POINTS;
    double depth = INFINITY;
    for (size_t i = 0; i < count * count * count; i++) {
        const pcz_vec3 a = points[i % count], b = points[i / count % count];
        const pcz_vec3 normal = v3_cross(v3_sub(b, a), v3_sub(points[i / count / count], a));
        bool supports = v3_length(normal) > 1e-9;
        for (size_t p = 0; supports && p < count; p++) {
            supports = v3_dot(normal, v3_sub(points[p], a)) >= -1e-9;
        }
        depth = supports ? fmin(depth, v3_dot(v3_unit(normal), v3_sub(probe, a))) : depth;
    }
    return depth;
}

static bool is_over_a_triangle(const pcz_vec3 *points, pcz_vec3 probe) {
    for (size_t first = 0; first < POINTS; first += 3) {
        int turns = 0;
        for (size_t i = 0; i < 3; i++) {
            const pcz_vec3 from = points[first + i];
            const double turn =
                v3_cross(v3_sub(points[first + (i + 1) % 3], from), v3_sub(probe, from)).y;
            turns += (turn > 0) - (turn < 0);
        }
        if (abs(turns) == 3) {
            return true;
        }
    }
    return false;
}

/* What has nothing of the room above or below it may be a notch, which is cut out. */
LEVEL_TEST(a_room_is_the_hull_of_its_meshes_less_its_notches) {
    for (uint32_t seed = 0; seed < seed_count(12); seed++) {
        rng random = {seed};
        const pcz_quat turn = rng_rotation(&random);
        pcz_vec3 points[POINTS];
        float corners[3 * POINTS];
        for (uint32_t i = 0; i < 3 * POINTS; i++) {
            /* On a coarse grid, many points share a plane or a line. */
            corners[i] = seed % 2 ? (float)rng_between(&random, -2, 2)
                                  : (float)rng_below(&random, 3) * 2 - 2;
        }
        for (size_t i = 0; i < POINTS; i++) {
            points[i] = v3_turn(turn, v3(-corners[3 * i], corners[3 * i + 1], corners[3 * i + 2]));
        }
        sketch k;
        sketch_begin(&k);
        sketch_node(
            &k, SCENE,
            "'name':'R-room','mesh':%d,'scale':[-1,1,1],'rotation':[%.17g,%.17g,%.17g,%.17g]",
            sketch_mesh(&k, corners, POINTS / 3), turn.x, turn.y, turn.z, turn.w);
        studio_reset(s);
        sketch_load(&k, s);
        for (uint32_t i = 0; i < 40; i++) {
            const pcz_vec3 probe = rng_in_box(&random, cube_of(2.2));
            const double depth = depth_in_hull(points, probe);
            if (depth < -1e-4 || (depth > 1e-4 && is_over_a_triangle(points, probe))) {
                assert_string_equal(zone_name_at(s, probe), depth > 0 ? "R" : "default");
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_clean_level_has_no_findings),
        world_test(a_portal_is_found_however_it_is_named_and_faces),
        world_test(rooms_have_old_spellings_and_copies_stay_apart),
        world_test(a_portal_made_twice_is_merged_but_its_neighbour_is_not),
        world_test(bent_concave_round_and_solid_meshes_become_polygons),
        world_test(mirrored_and_flattened_nodes_keep_their_facing),
        world_test(portals_lead_outdoors_or_nowhere),
        world_test(rooms_may_overlap_or_leave_a_gap),
        world_test(a_house_stands_in_a_yard),
        world_test(props_in_no_room_are_seen_wherever_they_are),
        world_test(a_misfiled_prop_does_not_stretch_its_room),
        world_test(a_file_with_no_rooms_is_all_outdoors),
        world_test(several_bounds_make_a_concave_room_and_a_floor_makes_a_yard),
        world_test(properties_say_what_names_cannot),
        world_test(a_box_or_a_sphere_is_entered_from_either_owner),
        world_test(an_occluder_hides_only_what_its_mesh_does),
        world_test(a_room_is_the_hull_of_its_meshes_less_its_notches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
