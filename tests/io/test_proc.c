/* id Tech 4's .proc and .map, on a level of two areas that meet at x = 0. */
#include "studio.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WEST v3(-1, 0, 0)
#define IN_EAST v3(100, 0, 50)

#define TRIANGLE(x)                                                                                \
    "{ \"textures/stone\" /* numVerts = */ 3 3\n"                                                  \
    "( " x " -20 0 0 0 1 0 0 ) ( " x " 0 100 0 1 1 0 0 ) ( " x " 20 0 1 0 1 0 0 )\n0 1 2 }\n"
#define FIRST_AREA "model { \"_area0\" 1\n" TRIANGLE("200") "}\n"

static const char level_text[] =
    "mapProcFile003\n" /* line 1 */
    "model { \"leaf\" 1\n" TRIANGLE(
        "0") "}\n" /* 2 */
    FIRST_AREA     /* 7 */
             "model { \"_area1\" 1\n" TRIANGLE(
                 "-1.5e2") "}\n"                                  /* 12 */
                           "interAreaPortals { 2 1 // one door\n" /* 17 */
                           "4 0 1 ( 0 -20 0 ) ( 0 -20 100 ) ( 0 20 100 ) ( 0 20 0 ) }\n"
                           "shadowModel { \"_prelight_lamp\" 1 0 0 0 0 ( 0 0 0 ) }\n"
                           "nodes { 2\n" /* 20 */
                           "( 0 0 1 0 ) 1 0\n"
                           "( 1 0 0 0 ) -1 -2 }";

static const char map_text[] =
    "Version 2\n"
    "{ \"classname\" \"worldspawn\" { brushDef3 { ( 0 0 1 -3 ) \"caulk\" 0 0 0 } } }\n"
    "{ \"classname\" \"info_player_deathmatch\" \"origin\" \"-50 0 0\" }\n"
    "{ \"classname\" \"info_player_start\" \"origin\" \"100 0 0\" \"angle\" \"180\" }\n"
    "{ \"ClassName\" \"func_door\" \"name\" \"door\" \"model\" \"Leaf\" \"origin\" \"1 0 0\" }\n"
    "{ \"classname\" \"func_static\" \"name\" \"caf\xe9\" \"model\" \"leaf\"\n"
    "  \"origin\" \"-80 9 0\" \"rotation\" \"0 1 0 -1 0 0 0 0 1\" }\n"
    "{ \"classname\" \"light\" \"name\" \"lamp\" \"origin\" \"-50 0 -2\"\n"
    "  \"light_radius\" \"90 120 60\" \"_color\" \"1 0.5 0\" }\n";

static void write_changed(studio *s, const char *name, const char *text, const char *old,
                          const char *new) {
    char changed[2048];
    const char *place = strstr(text, old);
    assert_non_null(place);
    snprintf(changed, sizeof changed, "%.*s%s%s", (int)(place - text), text, new,
             place + strlen(old));
    write_text(s, name, changed);
}

static void assert_level_is_whole(const studio *s) {
    assert_string_equal(zone_name_at(s, IN_EAST), "area0");
    assert_string_equal(zone_name_at(s, v3(0, 900, 1)), "area1");
    assert_string_equal(zone_name_at(s, v3(5, 0, -1)), "default");
    assert_joins(s, "portal0", "area0", "area1");
    assert_true(sees_named(s, IN_EAST, WEST, "area1/0"));
    assert_false(sees_named(s, v3(100, 200, 50), WEST, "area1/0"));
}

LEVEL_TEST(areas_portals_and_the_tree_are_read) {
    write_text(s, "two.PROC", level_text);
    load(s, "two.PROC");
    assert_level_is_whole(s);
    assert_near(pcz_level_up(s->level).z, 1, 0);
    assert_string_equal(pcz_level_finding(s->level, 0)->kind, "no-map");
    const pcz_surface *wall = pcz_level_mesh(s->level, node_named(s, "area1/0"))->surfaces;
    assert_memory_equal(wall->indices, ((uint32_t[]){2, 1, 0}), 12);
    assert_near(wall->positions[0], -150, 0);
    assert_string_equal(wall->material->name, "textures/stone");
}

LEVEL_TEST(marks_and_line_ends_are_accepted) {
    char windows[2048] = "\xef\xbb\xbf", wide[4096] = "\xff\xfe";
    size_t size = 3;
    for (const char *at = level_text; *at; at++) {
        if (*at == '\n') {
            windows[size++] = '\r';
        }
        windows[size++] = *at;
        wide[2 + 2 * (at - level_text)] = *at;
    }
    write_changed(s, "faulty.proc", windows, "-1 -2", "-1 x");
    assert_refused(s, "faulty.proc", "line 22:");
    write_text(s, "windows.proc", windows);
    load(s, "windows.proc");
    assert_level_is_whole(s);
    studio_reset(s);
    write_file(s, "wide.proc", wide, 2 * sizeof level_text);
    load(s, "wide.proc");
    assert_level_is_whole(s);
}

LEVEL_TEST(one_area_fills_all_space) {
    write_text(s, "one.proc", "mapProcFile003 " FIRST_AREA);
    load(s, "one.proc");
    assert_string_equal(zone_name_at(s, v3(-1e9, 5, 1e12)), "area0");
    save_and_reopen(s, "one.glb");
    assert_string_equal(zone_name_at(s, v3(1e9, 5, -1e12)), "area0");
}

LEVEL_TEST(faults_name_their_line_and_change_nothing) {
    static const struct {
        const char *old, *new, *cause;
    } faults[] = {
        {"File003", "File004", "line 1: expected mapProcFile003"},
        {"3 3", "999999999 3", "line 3: the number of vertices is 999999999"},
        {"3 3", "3 4", "line 3: 4 indices"},
        {"0 1 2", "0 1 3", "line 5: a vertex index is 3"},
        {"( 200", "( nan", "line 9: expected a number, but found \"nan\""},
        {"( 200", "( 2,5", "line 9: expected a number"},
        {"( 200", "( 1e99", "line 9: expected a number no larger"},
        {"_area1", "_area0", "line 12: _area0 was already given on line 7"},
        {"_area1", "crate", "no model _area1"},
        {"4 0 1", "4 0 2", "line 18: a portal's second area is 2"},
        {"4 0 1", "65 0 1", "line 18: a portal's number of points is 65"},
        {"( 0 20 100 ) ( 0 20 0 )", "( 9 20 100 ) ( 0 20 0 )", "line 18: portal 'portal0'"},
        {"( 0 20 100 ) ( 0 20 0 )", "( 0 -15 20 ) ( 0 20 0 )", "line 18: portal 'portal0'"},
        {"shadowModel", "shadow", "line 19: expected model"},
        {"-1 -2", "-1 1", "line 22: node 1 has the child 1"},
        {"-1 -2", "-1 -3", "leads to area 2"},
    };
    add_cube(s->f, NO_ZONE, IN_EAST);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        write_changed(s, "faulty.proc", level_text, faults[i].old, faults[i].new);
        assert_refused(s, "faulty.proc", faults[i].cause);
    }
    assert_near(pcz_level_up(s->level).y, 1, 0);
    write_text(s, "two.proc", level_text);
    write_changed(s, "two.map", map_text, "1 0 0", "1 0 1e99");
    assert_refused(s, "two.proc", "two.map: line 5: this entity's \"origin\", \"1 0 1e99\"");
    write_file(s, "two.map", map_text, sizeof map_text - 4);
    assert_refused(s, "two.proc", "two.map: line 9: the file is cut off");
    load_with(s, "two.proc", (pcz_load_desc){.flags = PCZ_LOAD_NO_ENTITIES});
}

LEVEL_TEST(a_file_cut_anywhere_is_refused) {
    /* Cut just after its first area, it is a whole level of one area. */
    const size_t second_area = (size_t)(strstr(level_text, "model { \"_area1") - level_text);
    for (size_t size = strlen("mapProcFile003"); size < sizeof level_text - 1; size++) {
        const pcz_load_desc cut = {.bytes = level_text, .byte_count = size};
        if (size != second_area && size != second_area - 1) {
            assert_level(s, pcz_level_load(s->level, path_of(s, "cut.proc"), &cut, NULL),
                         PCZ_ERROR_FORMAT);
            assert_non_null(strstr(pcz_level_error(s->level), "cut off"));
        }
    }
    assert_int_equal(pcz_world_zones(s->f->world, NULL, 0), 1);
}

LEVEL_TEST(entities_come_from_the_map) {
    write_text(s, "two.proc", level_text);
    write_text(s, "two.map", map_text);
    load(s, "two.proc");
    pcz_box box;
    assert_ok(s->f, pcz_node_world_bounds(s->f->world, node_named(s, "caf\xc3\xa9"), &box));
    assert_near(v3_distance(box.max, v3(-60, 9, 100)), 0, 1e-3);
    assert_string_equal(home_name(s, "lamp"), "area1");
    pcz_light light;
    pcz_light_desc lamp;
    assert_int_equal(pcz_world_lights(s->f->world, &light, 1), 1);
    assert_ok(s->f, pcz_light_get(s->f->world, light, &lamp));
    assert_near(lamp.range + lamp.color.y, 162.0549, 1e-4 /* to the corner of its box */);

    pcz_camera start;
    assert_done(s, pcz_level_start(s->level, &start));
    assert_near(v3_distance(start.eye, v3(100, 0, 68)), 0, 0);
    assert_near(start.up.z - start.forward.x, 2, 1e-12);
    assert_true(sees_named(s, start.eye, start.forward, "door"));
    assert_false(sees_named(s, start.eye, start.forward, "area1/0"));
    pcz_option portal;
    assert_done(s, pcz_level_property(s->level, node_named(s, "door"), "pcz_portal", &portal));
    assert_string_equal(portal.string, "portal0");

    save_and_reopen(s, "two.glb");
    assert_done(s, pcz_level_start(s->level, &start));
    assert_near(v3_distance(start.eye, v3(100, 0, 68)), 0, 0);
    assert_near(start.up.z - start.forward.x, 2, 1e-12);

    studio_reset(s);
    load_with(s, "two.proc", (pcz_load_desc){.flags = PCZ_LOAD_OPEN_DOORS});
    assert_level_is_whole(s);
}

LEVEL_TEST(a_file_is_turned_to_the_levels_up_axis) {
    write_text(s, "two.proc", level_text);
    load(s, "two.proc");
    save_and_reopen(s, "two.glb");
    assert_level_is_whole(s);
    studio_reset(s);
    pcz_level_destroy(s->level);
    assert_done(s, pcz_level_create(s->f->world, &(pcz_level_desc){.up = {0, 1, 0}}, &s->level));
    load(s, "two.glb");
    assert_string_equal(zone_name_at(s, v3(5, 1, -9)), "area0");
    assert_string_equal(zone_name_at(s, v3(5, -1, 9)), "default");
    studio_reset(s);
    pcz_level_destroy(s->level);
    assert_done(s, pcz_level_create(s->f->world, &(pcz_level_desc){.up = {0, 0, 1}}, &s->level));
    load(s, "two.glb");
    assert_level_is_whole(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(areas_portals_and_the_tree_are_read),
        world_test(marks_and_line_ends_are_accepted),
        world_test(one_area_fills_all_space),
        world_test(faults_name_their_line_and_change_nothing),
        world_test(a_file_cut_anywhere_is_refused),
        world_test(entities_come_from_the_map),
        world_test(a_file_is_turned_to_the_levels_up_axis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
