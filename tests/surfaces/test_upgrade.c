/* A later version of a plugin takes over the options of an earlier one. */
#include "support/shorthand.h"

#include <pcz/level.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const pcz_option old_options[] = {{"reach", PCZ_OPTION_INTEGER, .integer = 250},
                                         {"width", PCZ_OPTION_REAL, .real = 50},
                                         {"fast", PCZ_OPTION_INTEGER, .integer = 1}};
static const pcz_zone_desc old_shed = {"shed", "aging", old_options, .option_count = 3};

static void assert_upgraded(fixture *f, double width) {
    pcz_zone zone;
    pcz_zone_desc desc;
    assert_ok(f, pcz_zone_find(f->world, "shed", &zone));
    assert_ok(f, pcz_zone_get(f->world, zone, &desc));
    assert_int_equal(desc.option_count, 3);
    assert_string_equal(desc.options[0].name, "range");
    assert_true(desc.options[0].real == 2.5 && desc.options[1].real == width);
    assert_string_equal(desc.options[2].string, "old");
}

static void save_or_load(fixture *f, const char *path, bool saves) {
    pcz_level *level = NULL;
    update(f);
    assert_ok(f, pcz_level_create(f->world, NULL, &level));
    assert_ok(f, saves ? pcz_level_save(level, path) : pcz_level_load(level, path, NULL, NULL));
    pcz_level_destroy(level);
}

ONE_WORLD_TEST(a_reload_and_a_saved_level_are_upgraded_once) {
    char folder[] = "/tmp/pcz-upgrade-XXXXXX", plugin[64], level[64];
    assert_non_null(mkdtemp(folder));
    snprintf(plugin, sizeof plugin, "%s/aging.so", folder);
    snprintf(level, sizeof level, "%s/shed.gltf", folder);
    assert_int_equal(symlink(FIRST_VERSION, plugin), 0);
    assert_ok(f, pcz_registry_load(f->registry, plugin));
    assert_ok(f, pcz_zone_create(f->world, &old_shed, NULL));
    save_or_load(f, level, true);

    assert_true(remove(plugin) == 0 && symlink(SECOND_VERSION, plugin) == 0);
    for (int round = 0; round < 2; round++) {
        assert_ok(f, pcz_registry_reload(f->registry, "aging"));
        assert_upgraded(f, 0.5);
    }
    for (int round = 0; round < 2; round++) {
        fixture_reset(f);
        save_or_load(f, level, false);
        assert_upgraded(f, 0.5);
        save_or_load(f, level, true);
    }
    assert_true(remove(plugin) == 0 && remove(level) == 0 && remove(folder) == 0);
}

ONE_WORLD_TEST(options_of_no_known_version_are_upgraded_if_they_do_not_fit) {
    assert_ok(f, pcz_registry_load(f->registry, SECOND_VERSION));
    assert_ok(f, pcz_zone_create(f->world, &old_shed, NULL));
    assert_upgraded(f, 50);

    pcz_option option = {"reach", PCZ_OPTION_INTEGER, .integer = -1};
    const pcz_zone_desc barn = {"barn", "aging", &option, .option_count = 1};
    assert_status(f, pcz_zone_create(f->world, &barn, NULL), PCZ_ERROR_UNSUPPORTED);
    assert_non_null(strstr(pcz_world_error(f->world), "no length may be negative"));
    option.name = "rnage";
    assert_status(f, pcz_zone_create(f->world, &barn, NULL), PCZ_ERROR_ARGUMENT);
    assert_non_null(strstr(pcz_world_error(f->world), "no option 'rnage'; its options are range"));
    option.name = PCZ_OPTION_VERSION;
    assert_status(f, pcz_zone_create(f->world, &barn, NULL), PCZ_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_reload_and_a_saved_level_are_upgraded_once),
        world_test(options_of_no_known_version_are_upgraded_if_they_do_not_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
