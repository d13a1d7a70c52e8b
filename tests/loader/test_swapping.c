/* Changing zone types and plugins under live worlds. */
#include "loader/yard.h"

#include <pcz/plugin.h>
#include <sys/stat.h>
#include <unistd.h>

const pcz_plugin *pcz_zone_default_entry(uint32_t host_abi);
const pcz_plugin *pcz_zone_octree_entry(uint32_t host_abi);

/* Loads zone_default, and "base" from a file that the test may overwrite. */
static workshop *with_base(void **state) {
    workshop *w = *state;
    assert_done(w, pcz_registry_load(w->registry, SHIPPED("zone_default")));
    assert_done(w, pcz_registry_load(w->registry, put_file(w, "base" SUFFIX, VARIANT("base-1"))));
    return w;
}

static void assert_sound(const yard *y, const char *type) {
    assert_string_equal(yard_type(y), type);
    assert_int_equal(yard_check(y), 0);
    assert_int_equal(pcz_world_validate(y->world, NULL), PCZ_OK);
}

static void a_live_zone_takes_any_type(void **state) {
    workshop *w = with_base(state);
    assert_done(w, pcz_registry_load_folder(w->registry, PLUGIN_FOLDER));
    yard y = yard_build(w, "yard", "default");
    yard_thin_out(&y);
    const char *const types[] = {"octree", "bsp", "base", "default"};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        assert_int_equal(pcz_zone_set_type(y.world, y.zone, types[i], NULL, 0), PCZ_OK);
        assert_sound(&y, types[i]);
    }
    pcz_world_destroy(y.world);
}

static void a_failed_swap_leaves_the_old_index(void **state) {
    workshop *w = with_base(state);
    assert_done(w, add_mock(w));
    const yard y = yard_build(w, "yard", "base");
    assert_int_equal(pcz_zone_set_type(y.world, y.zone, "kd", NULL, 0), PCZ_ERROR_NOT_FOUND);
    assert_mentions(pcz_world_error(y.world), "'kd'; the loaded types are default, base, mock");

    const mock_vice vices[] = {MOCK_FAILS_APPLY, MOCK_CREATES_NOTHING, MOCK_FAILS_CREATE};
    for (size_t i = 0; i < sizeof vices / sizeof *vices; i++) {
        w->mock.vice = vices[i];
        assert_int_not_equal(pcz_zone_set_type(y.world, y.zone, "mock", NULL, 0), PCZ_OK);
        assert_int_equal(w->mock.live_indexes, 0);
        assert_sound(&y, "base");
    }
    assert_mentions(pcz_world_error(y.world), "zone type 'mock': not today");
    pcz_world_destroy(y.world);
}

static void what_is_in_use_is_not_unloaded(void **state) {
    workshop *w = with_base(state);
    const yard first = yard_build(w, "north", "base");
    const yard second = yard_build(w, "south", "base");
    pcz_registry *r = w->registry;
    assert_refused(w, pcz_registry_unload(r, "base", NULL), PCZ_ERROR_BUSY, "north");
    assert_mentions(pcz_registry_error(r), "south");
    assert_refused(w, pcz_registry_unload(r, "base", "base"), PCZ_ERROR_ARGUMENT, "its own");
    assert_refused(w, pcz_registry_unload(r, "base", "kd"), PCZ_ERROR_NOT_FOUND, "'kd'");
    assert_refused(w, pcz_registry_unload(r, "other", NULL), PCZ_ERROR_NOT_FOUND, "'other'");
    assert_refused(w, pcz_registry_destroy(r), PCZ_ERROR_BUSY, "worlds");
    assert_sound(&first, "base");
    pcz_world_destroy(first.world);
    pcz_world_destroy(second.world);

    assert_done(w, pcz_registry_load(r, VARIANT("annex")));
    assert_refused(w, pcz_registry_unload(r, "base", "default"), PCZ_ERROR_BUSY,
                   "needed by 'annex'");
    assert_done(w, pcz_registry_unload(r, "annex", NULL));
    assert_done(w, pcz_registry_unload(r, "base", NULL));
    assert_string_equal(loaded_ids(w), "zone_default ");
}

static void unloading_moves_zones_to_a_fallback(void **state) {
    workshop *w = with_base(state);
    yard y = yard_build(w, "yard", "default");
    const pcz_option unknown_to_fallback = {"size", PCZ_OPTION_REAL, .real = 2};
    assert_int_equal(pcz_zone_set_type(y.world, y.zone, "base", &unknown_to_fallback, 1), PCZ_OK);
    assert_done(w, pcz_registry_unload(w->registry, "base", "default"));
    assert_null(pcz_registry_type(w->registry, "base"));
    assert_sound(&y, "default");
    yard_thin_out(&y);
    assert_sound(&y, "default");
    pcz_world_destroy(y.world);
}

static void a_rebuilt_file_is_reloaded_with_its_dependants(void **state) {
    workshop *w = with_base(state);
    assert_done(w, pcz_registry_load(w->registry, VARIANT("annex")));
    const pcz_type_info *annex = pcz_registry_type(w->registry, "annex");
    const yard direct = yard_build(w, "north", "base");
    const yard indirect = yard_build(w, "south", "annex");

    put_file(w, "base" SUFFIX, VARIANT("base-2"));
    assert_sound(&direct, "base");
    w->log[0] = '\0';
    assert_done(w, pcz_registry_reload(w->registry, "base"));
    assert_mentions(w->log, "zone type 'base': base version 2");
    assert_mentions(w->log, "zone type 'annex': base version 2");
    assert_int_equal(pcz_registry_plugin(w->registry, 1)->version, 2);
    assert_ptr_equal(pcz_registry_type(w->registry, "annex"), annex);
    assert_sound(&direct, "base");
    assert_sound(&indirect, "annex");
    pcz_world_destroy(direct.world);
    pcz_world_destroy(indirect.world);
}

static void a_bad_rebuild_leaves_the_old_code_running(void **state) {
    workshop *w = with_base(state);
    assert_done(w, pcz_registry_load(w->registry, VARIANT("annex")));
    const yard y = yard_build(w, "yard", "base");
    const struct {
        const char *file;
        size_t size;
        const char *words;
    } rebuilds[] = {
        {VARIANT("base-2"), 0, "not a shared library"},
        {VARIANT("base-2"), 5000, "base" SUFFIX},
        {VARIANT("abi-2"), SIZE_MAX, "ABI 2.0"},
        {VARIANT("plain"), SIZE_MAX, "now holds the plugin 'plain'"},
        {VARIANT("base-0"), SIZE_MAX, "'annex' needs version 1 or later"},
        {VARIANT("base-cyclic"), SIZE_MAX, "load 'annex' first"},
        {VARIANT("base-renamed"), SIZE_MAX, "yard"},
        {VARIANT("base-failing"), SIZE_MAX, "cannot reload 'base'"},
    };
    for (size_t i = 0; i < sizeof rebuilds / sizeof *rebuilds; i++) {
        put_part(w, "base" SUFFIX, rebuilds[i].file, rebuilds[i].size);
        assert_int_not_equal(pcz_registry_reload(w->registry, "base"), PCZ_OK);
        assert_mentions(pcz_registry_error(w->registry), rebuilds[i].words);
        assert_string_equal(loaded_ids(w), "zone_default base annex ");
        assert_sound(&y, "base");
    }
    pcz_world_destroy(y.world);
}

#ifdef __linux__
/* A linker sets the file's length first, and fills it in any order. */
static void a_file_that_is_still_being_linked_is_refused(void **state) {
    workshop *w = with_base(state);
    const yard y = yard_build(w, "yard", "base");
    struct stat whole;
    assert_int_equal(stat(VARIANT("base-2"), &whole), 0);
    for (off_t written = 64; written < whole.st_size - 256; written += 509) {
        const char *path = put_part(w, "base" SUFFIX, VARIANT("base-2"), (size_t)written);
        assert_int_equal(truncate(path, whole.st_size), 0);
        assert_refused(w, pcz_registry_reload(w->registry, "base"), PCZ_ERROR_PLUGIN,
                       "half written");
    }
    assert_sound(&y, "base");
    put_file(w, "base" SUFFIX, VARIANT("base-2"));
    assert_done(w, pcz_registry_reload(w->registry, "base"));
    pcz_world_destroy(y.world);
}

static void a_table_in_a_unique_symbol_is_new_after_a_reload(void **state) {
    workshop *w = *state;
    assert_done(w, pcz_registry_load(w->registry, SHIPPED("zone_default")));
    assert_done(w, pcz_registry_load(w->registry, put_file(w, "u" SUFFIX, VARIANT("unique-1"))));
    put_file(w, "u" SUFFIX, VARIANT("unique-2"));
    assert_done(w, pcz_registry_reload(w->registry, "unique"));
    assert_int_equal(pcz_registry_plugin(w->registry, 1)->version, 2);
}
#endif

static void reloading_again_and_again_always_gives_the_new_code(void **state) {
    workshop *w = with_base(state);
    for (uint32_t round = 0; round < 6; round++) {
        /* The system never unloads the resident one, as happens with some C++ and Rust. */
        const char *const files[] = {VARIANT("base-resident"), VARIANT("base-1"),
                                     VARIANT("base-2")};
        put_file(w, "base" SUFFIX, files[round % 3]);
        assert_done(w, pcz_registry_reload(w->registry, "base"));
        assert_int_equal(pcz_registry_plugin(w->registry, 1)->version, round % 3 ? round % 3 : 3);
    }
}

static void running_out_of_memory_changes_no_world(void **state) {
    workshop *w = with_base(state);
    assert_done(w, pcz_registry_load(w->registry, VARIANT("plain")));
    const yard yards[] = {yard_build(w, "north", "base"), yard_build(w, "south", "base")};
    put_file(w, "base" SUFFIX, VARIANT("base-2"));
    for (uint32_t version = 1; version <= 2; version++) {
        for (size_t granted = 0;; granted++) {
            counting_allocator_fail_once(&w->memory, granted);
            const pcz_status status = version == 1
                                          ? pcz_registry_reload(w->registry, "base")
                                          : pcz_registry_unload(w->registry, "base", "plain");
            counting_allocator_recover(&w->memory);
            if (status == PCZ_OK) {
                assert_true(granted > 4);
                break;
            }
            assert_refused(w, status, PCZ_ERROR_MEMORY, "memory");
            assert_int_equal(pcz_registry_plugin(w->registry, 1)->version, version);
            assert_sound(&yards[0], "base");
            assert_sound(&yards[1], "base");
        }
    }
    for (size_t i = 0; i < 2; i++) {
        assert_sound(&yards[i], "plain");
        pcz_world_destroy(yards[i].world);
    }
}

static void plugins_can_be_linked_in(void **state) {
    workshop *w = *state;
    pcz_world *world = NULL;
    assert_refused(w, pcz_world_create(w->registry, NULL, &world), PCZ_ERROR_NOT_FOUND,
                   "no zone type is loaded");
    assert_done(w, pcz_registry_add(w->registry, pcz_zone_default_entry));
    assert_done(w, pcz_registry_add(w->registry, pcz_zone_octree_entry));
    const yard y = yard_build(w, "yard", "octree");
    assert_sound(&y, "octree");
    assert_refused(w, pcz_registry_reload(w->registry, "zone_octree"), PCZ_ERROR_UNSUPPORTED,
                   "linked into the program");
    pcz_world_destroy(y.world);
}

static void a_plugin_run_in_place_cannot_be_reloaded(void **state) {
    set_variable("PCZ_PLUGIN_IN_PLACE", "1");
    workshop *w = with_base(state);
    assert_refused(w, pcz_registry_reload(w->registry, "base"), PCZ_ERROR_UNSUPPORTED, "in place");
    set_variable("PCZ_PLUGIN_IN_PLACE", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workshop_test(a_live_zone_takes_any_type),
        workshop_test(a_failed_swap_leaves_the_old_index),
        workshop_test(what_is_in_use_is_not_unloaded),
        workshop_test(unloading_moves_zones_to_a_fallback),
        workshop_test(a_rebuilt_file_is_reloaded_with_its_dependants),
        workshop_test(a_bad_rebuild_leaves_the_old_code_running),
#ifdef __linux__
        workshop_test(a_file_that_is_still_being_linked_is_refused),
        workshop_test(a_table_in_a_unique_symbol_is_new_after_a_reload),
#endif
        workshop_test(reloading_again_and_again_always_gives_the_new_code),
        workshop_test(running_out_of_memory_changes_no_world),
        workshop_test(plugins_can_be_linked_in),
        workshop_test(a_plugin_run_in_place_cannot_be_reloaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
