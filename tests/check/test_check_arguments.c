/* Each function of libpcz-check, given bad arguments. tests/platform/test_abi.py checks that none
 * is left out. */
#include "check/bad_cameras.h"

#include <pcz/level_check.h>
#include <pcz/measure.h>
#include <pcz/plugin_check.h>

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PLAN_PATH BUILD_FOLDER "/refused.svg"

static pcz_level *level_of_hall(fixture *f) {
    pcz_level *level = NULL;
    build_hall(f);
    update(f);
    assert_ok(f, pcz_level_create(f->world, NULL, &level));
    return level;
}

ONE_WORLD_TEST(try_pcz_level_check) {
    pcz_level *level = level_of_hall(f);
    pcz_faults *faults = NULL;
    pcz_error error = {""};
    assert_status(f, pcz_level_check(NULL, &faults, &error), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_level_check(level, NULL, NULL), PCZ_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "level"));
    assert_null(faults);
    pcz_level_destroy(level);
}

ONE_WORLD_TEST(try_pcz_faults_get) {
    pcz_level *level = level_of_hall(f);
    add_room(f, "cellar", box_round(v3(0, -50, 0), v3(1, 1, 1)));
    add_cube(f, NO_ZONE, v3(0, -50, 0));
    update(f);
    pcz_faults *faults = NULL;
    assert_ok(f, pcz_level_check(level, &faults, NULL));
    pcz_level_destroy(level);
    fixture_reset(f);
    assert_string_equal(pcz_faults_get(faults, 0)->subject, "cellar");
    assert_null(pcz_faults_get(faults, 1));
    assert_null(pcz_faults_get(faults, UINT32_MAX));
    assert_null(pcz_faults_get(NULL, 0));
    pcz_faults_destroy(faults);
}

ONE_WORLD_TEST(try_pcz_faults_destroy) {
    pcz_faults_destroy(NULL);
    pcz_level *level = level_of_hall(f);
    const size_t before = f->memory.live_blocks;
    pcz_faults *faults = NULL;
    assert_ok(f, pcz_level_check(level, &faults, NULL));
    pcz_faults_destroy(faults);
    assert_int_equal(f->memory.live_blocks, before);
    pcz_level_destroy(level);
}

ONE_WORLD_TEST(try_pcz_level_why) {
    pcz_why why;
    const pcz_node foreign = add_cube(f, NO_ZONE, v3(0, 0, 0));
    update(f);
    look(f, NO_ZONE, v3(0, 0, 5), AHEAD);
    fixture_reset(f);
    const pcz_node cube = add_cube(f, NO_ZONE, v3(0, 0, 1)),
                   stale = add_cube(f, NO_ZONE, v3(0, 0, 2));
    assert_ok(f, pcz_node_destroy(f->world, stale));
    pcz_level *level = level_of_hall(f);
    assert_status(f, pcz_level_why(level, f->view, cube, &why, NULL), PCZ_ERROR_ARGUMENT);
    look(f, NO_ZONE, v3(0, 0, 5), AHEAD);
    assert_status(f, pcz_level_why(NULL, f->view, cube, &why, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_level_why(level, NULL, cube, &why, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_level_why(level, f->view, cube, NULL, NULL), PCZ_ERROR_ARGUMENT);
    const pcz_node bad_nodes[] = {NO_NODE, stale, foreign, {UINT64_MAX}};
    for (uint32_t i = 0; i < COUNT_OF(bad_nodes); i++) {
        pcz_error error = {""};
        assert_status(f, pcz_level_why(level, f->view, bad_nodes[i], &why, &error),
                      PCZ_ERROR_HANDLE);
        assert_non_null(strstr(error.message, "node handle"));
    }
    assert_ok(f, pcz_level_why(level, f->view, cube, &why, NULL));
    move_node(f, cube, v3(0, 0, 3));
    assert_status(f, pcz_level_why(level, f->view, cube, &why, NULL), PCZ_ERROR_ARGUMENT);
    pcz_level_destroy(level);
}

ONE_WORLD_TEST(try_pcz_level_storeys) {
    pcz_level *level = level_of_hall(f);
    double height = NAN;
    uint32_t count = 0;
    assert_status(f, pcz_level_storeys(NULL, &height, 1, &count), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_level_storeys(level, &height, 1, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_level_storeys(level, NULL, 1, &count), PCZ_ERROR_ARGUMENT);
    assert_ok(f, pcz_level_storeys(level, NULL, 0, &count));
    assert_int_equal(count, 1);
    assert_ok(f, pcz_level_storeys(level, &height, UINT32_MAX, &count));
    assert_near(height, 0, 2);
    pcz_level_destroy(level);
}

ONE_WORLD_TEST(try_pcz_level_map) {
    pcz_level *level = level_of_hall(f);
    const bad_cameras cameras = make_bad_cameras(f);
    const pcz_map_desc good = {0};
    remove(PLAN_PATH);
    assert_status(f, pcz_level_map(NULL, &good, PLAN_PATH, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_level_map(level, NULL, PLAN_PATH, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_level_map(level, &good, NULL, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_level_map(level, &good, BUILD_FOLDER, NULL), PCZ_ERROR_IO);
    assert_status(f, pcz_level_map(level, &(pcz_map_desc){.reserved = {1}}, PLAN_PATH, NULL),
                  PCZ_ERROR_ARGUMENT);
    for (uint32_t i = 0; i < COUNT_OF(bad_numbers); i++) {
        const pcz_map_desc desc = {.height = bad_numbers[i]};
        assert_status(f, pcz_level_map(level, &desc, PLAN_PATH, NULL), PCZ_ERROR_ARGUMENT);
    }
    for (uint32_t i = 0; i < cameras.count; i++) {
        const pcz_map_desc desc = {.camera = &cameras.all[i].camera};
        assert_status(f, pcz_level_map(level, &desc, PLAN_PATH, NULL), cameras.all[i].status);
    }
    assert_int_not_equal(access(PLAN_PATH, F_OK), 0);
    pcz_level_destroy(level);
}

static void expect_sound_answers(fixture *f, const pcz_level *level, pcz_vec3 eye) {
    pcz_faults *faults = NULL;
    assert_ok(f, pcz_level_check(level, &faults, NULL));
    const pcz_finding *fault = NULL;
    for (uint32_t i = 0; (fault = pcz_faults_get(faults, i)); i++) {
        assert_null(strstr(fault->message, "nan"));
    }
    pcz_faults_destroy(faults);
    pcz_map_desc desc = {.camera = &(pcz_camera){.eye = eye}};
    uint32_t count = 0;
    assert_ok(f, pcz_level_storeys(level, &desc.height, 1, &count));
    assert_ok(f, pcz_level_map(level, &desc, PLAN_PATH, NULL));
    static char text[1 << 15];
    FILE *file = fopen(PLAN_PATH, "rb");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    assert_null(strstr(text, "nan"));
    assert_null(strstr(text, "width=\"-"));
}

ONE_WORLD_TEST(the_tools_take_worlds_that_are_empty_huge_or_tiny) {
    const double edge = PCZ_MAX_COORDINATE;
    pcz_level *level = NULL;
    assert_ok(f, pcz_level_create(f->world, NULL, &level));
    update(f);
    expect_sound_answers(f, level, v3(0, 0, 0));
    add_room(f, "speck", cube_of(1e-30));
    update(f);
    expect_sound_answers(f, level, v3(0, 0, 0));
    expect_sound_answers(f, level, v3(edge, -edge, edge));
    add_room(f, "all", cube_of(edge));
    add_node(f, (pcz_node_desc){.bounds = cube_of(INFINITY)});
    add_node(f, (pcz_node_desc){.position = v3(edge / 2, 0, 0), .bounds = cube_of(1)});
    build_hall(f);
    update(f);
    expect_sound_answers(f, level, v3(0, 0, 5));
    pcz_level_destroy(level);
}

ONE_WORLD_TEST(the_tools_pass_over_what_was_destroyed_since_the_update) {
    pcz_level *level = level_of_hall(f);
    const pcz_node cube = add_cube(f, NO_ZONE, v3(0, 0, 1));
    add_cube(f, NO_ZONE, v3(0, 0, -5));
    add_cube(f, zone_at(f, v3(0, 0, 5)), v3(3, 0, -5));
    update(f);
    assert_ok(f, pcz_zone_destroy(f->world, zone_at(f, v3(0, 0, -5))));
    assert_ok(f, pcz_node_destroy(f->world, cube));
    expect_sound_answers(f, level, v3(0, 0, 5));
    pcz_level_destroy(level);
}

ONE_WORLD_TEST(try_pcz_plugin_check) {
    const char *path = pcz_registry_plugin(f->registry, 0)->path;
    const pcz_option options[] = {
        {.kind = PCZ_OPTION_INTEGER},
        {"a", .kind = UINT32_MAX},
        {"a", PCZ_OPTION_REAL, .real = NAN},
        {"a", PCZ_OPTION_STRING, .string = NULL},
        {"a", PCZ_OPTION_BYTES, .byte_count = UINT64_MAX},
    };
    const pcz_plugin_check_desc bad[] = {
        {.path = NULL},
        {path, .other_count = UINT32_MAX},
        {path, .other_paths = (const char *[]){NULL}, .other_count = 1},
        {path, .option_count = UINT32_MAX},
        {path, .flags = 1u << 31},
        {path, .timeout = NAN},
        {path, .timeout = -INFINITY},
        {path, .reserved = {1}},
    };
    uint32_t failures = 7;
    pcz_plugin_check_desc desc = {path, "loads", .seed = UINT32_MAX, .timeout = INFINITY};
    assert_status(f, pcz_plugin_check(NULL, &failures, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_plugin_check(&desc, NULL, NULL), PCZ_ERROR_ARGUMENT);
    for (uint32_t i = 0; i < COUNT_OF(bad); i++) {
        assert_status(f, pcz_plugin_check(&bad[i], &failures, NULL), PCZ_ERROR_ARGUMENT);
    }
    for (uint32_t i = 0; i < COUNT_OF(options); i++) {
        const pcz_plugin_check_desc spoilt = {path, .options = &options[i], .option_count = 1};
        assert_status(f, pcz_plugin_check(&spoilt, &failures, NULL), PCZ_ERROR_ARGUMENT);
    }
    assert_int_equal(failures, 7);
    assert_ok(f, pcz_plugin_check(&desc, &failures, NULL));
    assert_int_equal(failures, 0);
    desc.rule = "";
    assert_status(f, pcz_plugin_check(&desc, &failures, NULL), PCZ_ERROR_NOT_FOUND);
}

ONE_WORLD_TEST(try_pcz_level_measure) {
    pcz_level *level = level_of_hall(f);
    pcz_measurement *facts = NULL;
    const pcz_measure_desc bad[] = {
        {.camera_count = 1},
        {.cameras = &(pcz_camera){.eye.x = NAN}, .camera_count = 1},
        {.cameras = &(pcz_camera){.ortho_height = 1}, .camera_count = 1},
        {.units_per_meter = NAN},
        {.units_per_meter = -1},
        {.reserved = {1}},
    };
    for (uint32_t i = 0; i < COUNT_OF(bad); i++) {
        pcz_error error = {""};
        assert_status(f, pcz_level_measure(level, &bad[i], &facts, &error), PCZ_ERROR_ARGUMENT);
        assert_string_not_equal(error.message, "");
    }
    assert_status(f, pcz_level_measure(NULL, NULL, &facts, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_level_measure(level, NULL, NULL, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(
        f, pcz_level_measure(level, &(pcz_measure_desc){.ray_count = UINT32_MAX}, &facts, NULL),
        PCZ_ERROR_LIMIT);
    assert_null(facts);
    pcz_level_destroy(level);
}

ONE_WORLD_TEST(try_pcz_measurement_destroy) {
    pcz_measurement_destroy(NULL);
    pcz_level *level = level_of_hall(f);
    const size_t before = f->memory.live_blocks;
    pcz_measurement *facts = NULL;
    assert_ok(f, pcz_level_measure(level, &(pcz_measure_desc){.view_count = 2, .ray_count = 9},
                                   &facts, NULL));
    assert_int_equal(facts->view_count, 2);
    pcz_measurement_destroy(facts);
    assert_int_equal(f->memory.live_blocks, before);
    pcz_level_destroy(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(try_pcz_level_check),
        world_test(try_pcz_faults_get),
        world_test(try_pcz_faults_destroy),
        world_test(try_pcz_level_why),
        world_test(try_pcz_level_storeys),
        world_test(try_pcz_level_map),
        world_test(the_tools_take_worlds_that_are_empty_huge_or_tiny),
        world_test(the_tools_pass_over_what_was_destroyed_since_the_update),
        world_test(try_pcz_plugin_check),
        world_test(try_pcz_level_measure),
        world_test(try_pcz_measurement_destroy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
