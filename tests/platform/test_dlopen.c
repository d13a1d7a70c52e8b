/* Plugin files that meet the corners of dlopen's manual. */
#include "loader/workshop.h"

#include <elf.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static void a_library_does_not_pass_for_a_plugin_that_it_links(void **state) {
    workshop *w = *state;
    assert_refused(w, pcz_registry_load(w->registry, BORROWER), PCZ_ERROR_PLUGIN,
                   "does not export pcz_plugin_entry");
    assert_done(w, pcz_registry_load(w->registry, LENDER));
}

static void a_file_with_the_longest_name_can_be_reloaded(void **state) {
    workshop *w = *state;
    char name[NAME_MAX + 1] = "";
    memset(name, 'x', NAME_MAX);
    assert_done(w, pcz_registry_load(w->registry, put_file(w, name, VARIANT("base-1"))));
    assert_done(w, pcz_registry_reload(w->registry, "base"));
}

/* dlopen itself says that there is no such file. */
static void a_plugin_for_another_processor_is_named_as_that(void **state) {
    workshop *w = *state;
    const char *path = put_file(w, "other.so", VARIANT("base-1"));
    const Elf64_Half machine = EM_SPARCV9;
    FILE *file = fopen(path, "r+b");
    assert_non_null(file);
    assert_int_equal(fseek(file, offsetof(Elf64_Ehdr, e_machine), SEEK_SET), 0);
    assert_int_equal(fwrite(&machine, sizeof machine, 1, file), 1);
    assert_int_equal(fclose(file), 0);
    assert_refused(w, pcz_registry_load(w->registry, path), PCZ_ERROR_PLUGIN, "for this machine");
}

static void a_name_that_dlopen_would_expand_opens_no_other_file(void **state) {
    workshop *w = *state;
    const char *token = put_file(w, "${PLATFORM}.so", VARIANT("base-1"));
    set_variable("PCZ_PLUGIN_IN_PLACE", "1");
    assert_refused(w, pcz_registry_load(w->registry, token), PCZ_ERROR_PLUGIN, "would expand");
    assert_done(w, pcz_registry_load(w->registry, put_file(w, "$LIBRARY.so", VARIANT("plain"))));
    set_variable("PCZ_PLUGIN_IN_PLACE", "0");
    assert_done(w, pcz_registry_load(w->registry, token));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workshop_test(a_library_does_not_pass_for_a_plugin_that_it_links),
        workshop_test(a_file_with_the_longest_name_can_be_reloaded),
        workshop_test(a_plugin_for_another_processor_is_named_as_that),
        workshop_test(a_name_that_dlopen_would_expand_opens_no_other_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
