/* Numbers are read and written the same, whatever decimal point the program has asked for. */
#include "sketch.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

static const char proc[] = "mapProcFile003 model { \"_area0\" 1 { \"stone\" 3 3"
                           "( 0 0 0 0 0 0 0 1 ) ( 1.5 0 0 0 0 0 0 1 ) ( 0 2.5e-1 0 0 0 0 0 1 )"
                           "0 1 2 } }";

static bool has_plain_numbers(void) {
    char text[16];
    snprintf(text, sizeof text, "%g", 0.5);
    return strcmp(text, "0.5") == 0;
}

static void expect_their_locale(void *is_plain, const char *stage, double done) {
    (void)stage, (void)done;
    assert_int_equal(has_plain_numbers(), *(bool *)is_plain);
}

/* JSON, text in a property, a zone type's options, a .proc, a .map and a message. */
static void load_and_save(studio *s, const char *name) {
    static bool is_plain;
    is_plain = has_plain_numbers();
    studio_reset(s);
    pcz_level_destroy(s->level);
    const pcz_level_desc desc = {.progress = {expect_their_locale, &is_plain}};
    assert_done(s, pcz_level_create(s->f->world, &desc, &s->level));
    load(s, FORMAT_1);
    load(s, "sketch.gltf");
    load(s, "room.proc");
    assert_near(node_desc(s, "stray-room").position.x, 0.1, 0);
    assert_near(zone_desc(s, "default").options[1].real, 1000.5, 0);
    assert_near(zone_desc(s, "A").air.fog_density, 0.25, 0);
    assert_near(node_desc(s, "area0/0").bounds.max.x, 1.5, 0);
    assert_near(node_desc(s, "post").position.x, 2.5, 0);
    assert_level(s, pcz_portal_set_openness(s->f->world, portal_named(s, "door"), 1.5),
                 PCZ_ERROR_ARGUMENT);
    assert_non_null(strstr(pcz_world_error(s->f->world), " 1.5;"));
    save(s, name);
    assert_int_equal(has_plain_numbers(), is_plain);
}

ONE_LEVEL_TEST(levels_load_and_save_alike) {
    sketch k;
    sketch_set(&k, "{'pcz_fog':'0.25'}", "nodes/%d/extras", sketch_two_rooms(&k).a);
    sketch_write(&k, s, "sketch.gltf");
    write_text(s, "room.proc", proc);
    write_text(s, "room.map", "{ \"name\" \"post\" \"origin\" \"2.5 0 0\" }");
    load_and_save(s, "plain.gltf");
    static const char *const locales[] = {"comma", "arabic"};
    for (size_t i = 0; i < 2; i++) {
        assert_non_null(setlocale(LC_NUMERIC, locales[i]));
        assert_false(has_plain_numbers());
        load_and_save(s, "local.gltf");
        assert_true(same_files(s, "plain.gltf", "local.gltf"));
    }
    setlocale(LC_NUMERIC, "C");
}

static void the_locales_are_missing(void **state) {
    (void)state;
    print_message("# localedef and its charmaps are needed: install Debian's package locales\n");
    skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {world_test(levels_load_and_save_alike)};
    const struct CMUnitTest none[] = {cmocka_unit_test(the_locales_are_missing)};
    const bool has_locales = setlocale(LC_NUMERIC, "comma") && setlocale(LC_NUMERIC, "C");
    return has_locales ? cmocka_run_group_tests(tests, NULL, NULL)
                       : cmocka_run_group_tests(none, NULL, NULL);
}
