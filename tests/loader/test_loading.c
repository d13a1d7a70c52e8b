/* Getting plugins into a registry, and each way in which that is refused. */
#include "loader/workshop.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifdef _WIN32
#define SEPARATOR ";"
#else
#define SEPARATOR ":"
#endif

static void a_plugin_describes_itself(void **state) {
    workshop *w = *state;
    assert_done(w, pcz_registry_load(w->registry, VARIANT("base-2")));
    const pcz_plugin_info *plugin = pcz_registry_plugin(w->registry, 0);
    assert_string_equal(plugin->id, "base");
    assert_mentions(plugin->path, "variant-base-2" SUFFIX);
    assert_int_equal(plugin->version, 2);
    assert_int_equal(plugin->type_count, 1);
    assert_ptr_equal(plugin->types[0], pcz_registry_type(w->registry, "base"));
    assert_string_equal(plugin->types[0]->summary, "");
    assert_string_equal(plugin->types[0]->options[1].name, "label");
    assert_null(pcz_registry_plugin(w->registry, 1));
    assert_null(pcz_registry_type(w->registry, "other"));
}

static void missing_and_foreign_files_are_named(void **state) {
    workshop *w = *state;
    pcz_registry *r = w->registry;
    assert_refused(w, pcz_registry_load(r, "absent.so"), PCZ_ERROR_NOT_FOUND,
                   "absent.so: No such file");
    assert_refused(w, pcz_registry_load_folder(r, "absent"), PCZ_ERROR_NOT_FOUND,
                   "absent: No such");
    assert_refused(w, pcz_registry_load(r, put_file(w, "text" SUFFIX, TEXT_FILE)), PCZ_ERROR_PLUGIN,
                   "text" SUFFIX ": it is not a shared library");
    assert_refused(w, pcz_registry_load(r, VARIANT("foreign")), PCZ_ERROR_PLUGIN,
                   "does not export pcz_plugin_entry");
    assert_int_not_equal(pcz_registry_load(r, w->folder), PCZ_OK);
    assert_refused(w, pcz_registry_load(r, ""), PCZ_ERROR_ARGUMENT, "empty");
    assert_refused(w, pcz_registry_load(r, NULL), PCZ_ERROR_ARGUMENT, "empty");
    assert_string_equal(loaded_ids(w), "");
}

static void a_file_cut_short_is_refused(void **state) {
    workshop *w = *state;
    for (size_t size = 0; size < 12000; size += 499) {
        const char *path = put_part(w, "cut" SUFFIX, VARIANT("base-1"), size);
        assert_refused(w, pcz_registry_load(w->registry, path), PCZ_ERROR_PLUGIN, "cut" SUFFIX);
    }
}

static void only_the_major_version_must_match(void **state) {
    workshop *w = *state;
    assert_refused(w, pcz_registry_load(w->registry, VARIANT("abi-2")), PCZ_ERROR_PLUGIN,
                   "it is for plugin ABI 2.0, and this host's is 1.");
    w->plugin.abi = PCZ_ABI + 9;
    assert_done(w, add_mock(w));
}

static const pcz_plugin *decline(uint32_t host_abi) {
    (void)host_abi;
    return NULL;
}

static void a_plugin_may_decline_the_host(void **state) {
    workshop *w = *state;
    assert_refused(w, pcz_registry_add(w->registry, decline), PCZ_ERROR_PLUGIN, "declines");
    assert_refused(w, pcz_registry_add(w->registry, NULL), PCZ_ERROR_ARGUMENT, "null");
}

#define ASSERT_SPOILS(w, field, value, status, words)                                              \
    do {                                                                                           \
        const pcz_plugin plugin = (w)->plugin;                                                     \
        const pcz_zone_type type = (w)->type;                                                      \
        (w)->field = (value);                                                                      \
        assert_refused(w, add_mock(w), status, words);                                             \
        (w)->plugin = plugin;                                                                      \
        (w)->type = type;                                                                          \
    } while (0)

static void faulty_tables_are_refused(void **state) {
    workshop *w = *state;
    const pcz_status bad = PCZ_ERROR_PLUGIN;
    ASSERT_SPOILS(w, plugin.struct_size, 16, bad, "set it to sizeof(pcz_plugin)");
    ASSERT_SPOILS(w, plugin.id, NULL, bad, "its id");
    ASSERT_SPOILS(w, plugin.id, "../up", bad, "its id '../up'");
    ASSERT_SPOILS(w, plugin.types, NULL, bad, "array is null");
    ASSERT_SPOILS(w, plugin.need_count, 1, bad, "array is null");
    ASSERT_SPOILS(w, plugin.type_count, UINT32_MAX, bad, "the limit is 256");
    ASSERT_SPOILS(w, plugin.type_count, 2, PCZ_ERROR_DUPLICATE, "two zone types named 'mock'");
    ASSERT_SPOILS(w, type.struct_size, 0, bad, "set it to sizeof(pcz_zone_type)");
    ASSERT_SPOILS(w, type.struct_size, offsetof(pcz_zone_type, cull), bad, "struct_size");
    ASSERT_SPOILS(w, type.struct_size, sizeof w->type - 1, bad, "struct_size");
    ASSERT_SPOILS(w, type.name, "", bad, "needs a name");
    ASSERT_SPOILS(w, type.apply, NULL, bad, "mock: zone type 'mock': it has no `apply`");
    ASSERT_SPOILS(w, type.options, NULL, bad, "array is null");
    const pcz_zone_type *no_type[] = {NULL};
    ASSERT_SPOILS(w, plugin.types, no_type, bad, "one of its zone types is null");
    const pcz_option_info nameless[4] = {{.kind = PCZ_OPTION_REAL}};
    const pcz_option_info twice[4] = {{"a", PCZ_OPTION_REAL, ""}, {"a", PCZ_OPTION_REAL, ""}};
    ASSERT_SPOILS(w, type.options, nameless, bad, "option 0 needs a name and a kind");
    ASSERT_SPOILS(w, type.options, twice, bad, "declares the option 'a' twice");
    w->plugin.needs = &(pcz_need){"mock", 0};
    ASSERT_SPOILS(w, plugin.need_count, 1, bad, "need 0 is not the id of another plugin");
    assert_string_equal(loaded_ids(w), "");
    assert_done(w, add_mock(w));
    assert_string_equal(pcz_registry_plugin(w->registry, 0)->path, "");
}

static void ids_and_type_names_are_unique(void **state) {
    workshop *w = *state;
    assert_done(w, pcz_registry_load(w->registry, VARIANT("base-1")));
    assert_refused(w, pcz_registry_load(w->registry, VARIANT("base-2")), PCZ_ERROR_DUPLICATE,
                   "'base' is loaded already");
    w->type.name = "base";
    assert_refused(w, add_mock(w), PCZ_ERROR_DUPLICATE, "both 'base' and 'mock' have a zone type");
    assert_string_equal(loaded_ids(w), "base ");
}

static void an_unmet_need_says_what_to_load_first(void **state) {
    workshop *w = *state;
    assert_refused(w, pcz_registry_load(w->registry, SHIPPED("zone_octree")), PCZ_ERROR_PLUGIN,
                   "load 'zone_default' first");
    assert_done(w, pcz_registry_load(w->registry, SHIPPED("zone_default")));
    assert_done(w, pcz_registry_load(w->registry, SHIPPED("zone_octree")));

    w->plugin.needs = &(pcz_need){"zone_default", 99};
    w->plugin.need_count = 1;
    assert_refused(w, add_mock(w), PCZ_ERROR_PLUGIN, "needs version 99 or later of 'zone_default'");
}

static void a_folder_is_sorted_by_core_then_needs_then_id(void **state) {
    workshop *w = *state;
    put_file(w, "1" SUFFIX, VARIANT("plain"));
    put_file(w, "2" SUFFIX, VARIANT("annex"));
    put_file(w, "3" SUFFIX, VARIANT("base-1"));
    put_file(w, "4" SUFFIX, VARIANT("base-2"));
    put_file(w, "5" SUFFIX, SHIPPED("zone_default"));
    put_file(w, "notes.txt", TEXT_FILE);
    put_file(w, ".hidden" SUFFIX, TEXT_FILE);
    for (int pass = 0; pass < 2; pass++) {
        assert_done(w, pcz_registry_load_folder(w->registry, w->folder));
        assert_string_equal(loaded_ids(w), "zone_default base annex plain ");
        assert_int_equal(pcz_registry_plugin(w->registry, 1)->version, 1);
    }
}

static void a_folder_loads_whole_or_not_at_all(void **state) {
    workshop *w = *state;
    put_file(w, "a" SUFFIX, SHIPPED("zone_default"));
    put_file(w, "b" SUFFIX, VARIANT("annex"));
    assert_refused(w, pcz_registry_load_folder(w->registry, w->folder), PCZ_ERROR_PLUGIN,
                   "load 'base' first");
    put_file(w, "c" SUFFIX, VARIANT("base-cyclic"));
    assert_refused(w, pcz_registry_load_folder(w->registry, w->folder), PCZ_ERROR_PLUGIN, "cycle");
    assert_mentions(pcz_registry_error(w->registry), "'base' needs 'annex'");
    put_file(w, "c" SUFFIX, TEXT_FILE);
    assert_refused(w, pcz_registry_load_folder(w->registry, w->folder), PCZ_ERROR_PLUGIN,
                   "c" SUFFIX);
    assert_string_equal(loaded_ids(w), "");
}

static void named_files_beat_the_path_which_beats_the_installed_folder(void **state) {
    workshop *w = *state;
    put_file(w, "base" SUFFIX, VARIANT("base-1"));
    put_file(w, "own" SUFFIX, SHIPPED("zone_default"));
    char path[2048];
    snprintf(path, sizeof path, "absent" SEPARATOR SEPARATOR "%s", w->folder);
    set_variable("PCZ_PLUGIN_PATH", path);
    assert_done(w, pcz_registry_load_defaults(w->registry, (const char *[]){VARIANT("base-2")}, 1));
    assert_mentions(pcz_registry_plugin(w->registry, 0)->path, "own" SUFFIX);
    assert_int_equal(pcz_registry_plugin(w->registry, 1)->version, 2);
    assert_non_null(pcz_registry_type(w->registry, "octree"));
    assert_mentions(w->log, "absent, which is not a folder");
}

static void the_working_directory_is_never_searched(void **state) {
    workshop *w = *state;
    put_file(w, "plain" SUFFIX, VARIANT("plain"));
    set_variable("PCZ_PLUGIN_PATH", SEPARATOR);
    assert_int_equal(chdir(w->folder), 0);
    assert_done(w, pcz_registry_load_defaults(w->registry, NULL, 0));
    assert_non_null(pcz_registry_type(w->registry, "default"));
    assert_null(pcz_registry_type(w->registry, "plain"));

    /* But a bare name is a file there, and is found again from anywhere. */
    assert_done(w, pcz_registry_load(w->registry, "plain" SUFFIX));
    assert_int_equal(chdir(".."), 0);
    assert_done(w, pcz_registry_reload(w->registry, "plain"));
}

static void a_plugin_finds_the_libraries_beside_it(void **state) {
    workshop *w = *state;
    const char *path = put_file(w, "split" SUFFIX, VARIANT_FOLDER "/private/split" SUFFIX);
#ifndef _WIN32 /* Wine never lets go of a file that failed to load */
    assert_refused(w, pcz_registry_load(w->registry, path), PCZ_ERROR_PLUGIN, PRIVATE_LIBRARY);
#endif
    put_file(w, PRIVATE_LIBRARY, VARIANT_FOLDER "/private/" PRIVATE_LIBRARY);
    assert_done(w, pcz_registry_load(w->registry, path));
    assert_done(w, pcz_registry_reload(w->registry, "plain"));
}

static void any_allocation_may_fail(void **state) {
    workshop *w = *state;
    put_file(w, "annex" SUFFIX, VARIANT("annex"));
    set_variable("PCZ_PLUGIN_PATH", w->folder);
    const char *const named[] = {VARIANT("base-1")};
    size_t granted = 0;
    for (pcz_status status = PCZ_ERROR_MEMORY; status != PCZ_OK; granted++) {
        assert_int_equal(status, PCZ_ERROR_MEMORY);
        assert_string_equal(loaded_ids(w), "");
        counting_allocator_fail_once(&w->memory, granted);
        status = pcz_registry_load_defaults(w->registry, named, 1);
    }
    assert_int_equal(w->memory.refusals, granted - 1);
    assert_mentions(loaded_ids(w), "zone_default base annex ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workshop_test(a_plugin_describes_itself),
        workshop_test(missing_and_foreign_files_are_named),
        workshop_test(a_file_cut_short_is_refused),
        workshop_test(only_the_major_version_must_match),
        workshop_test(a_plugin_may_decline_the_host),
        workshop_test(faulty_tables_are_refused),
        workshop_test(ids_and_type_names_are_unique),
        workshop_test(an_unmet_need_says_what_to_load_first),
        workshop_test(a_folder_is_sorted_by_core_then_needs_then_id),
        workshop_test(a_folder_loads_whole_or_not_at_all),
        workshop_test(named_files_beat_the_path_which_beats_the_installed_folder),
        workshop_test(the_working_directory_is_never_searched),
        workshop_test(a_plugin_finds_the_libraries_beside_it),
        workshop_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
