/* The checker passes sound plugins, and each flawed one fails the rule it is named for. */
#include <pcz/plugin_check.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { MOST_RULES = 64 };

typedef struct findings {
    uint32_t count, failures, not_tried;
    char rules[MOST_RULES][64];
    char first_failed[64];
    char message[1024]; /* of the first failure */
} findings;

static void note(void *user, const pcz_rule_verdict *verdict) {
    findings *found = user;
    snprintf(found->rules[found->count++ % MOST_RULES], sizeof *found->rules, "%s", verdict->rule);
    found->not_tried += verdict->outcome == PCZ_RULE_NOT_TRIED;
    if (verdict->outcome == PCZ_RULE_FAILED && !found->first_failed[0]) {
        snprintf(found->first_failed, sizeof found->first_failed, "%s", verdict->rule);
        snprintf(found->message, sizeof found->message, "%s", verdict->message);
    }
}

static findings check(pcz_plugin_check_desc desc) {
    findings found = {0};
    desc.report = note;
    desc.user = &found;
    assert_int_equal(pcz_plugin_check(&desc, &found.failures, NULL), PCZ_OK);
    return found;
}

static findings check_flawed(const char *flaw, pcz_plugin_check_desc desc) {
    char path[4096];
    snprintf(path, sizeof path, "%s/flawed-%s.so", FLAWED_FOLDER, flaw);
    desc.path = path;
    return check(desc);
}

static void assert_fails(const findings *found, const char *rule, const char *words) {
    if (strcmp(found->first_failed, rule) != 0 || !strstr(found->message, words)) {
        fail_msg("expected '%s' to fail with \"%s\", but got '%s': %s", rule, words,
                 found->first_failed, found->message);
    }
}

static const struct {
    const char *rule, *words;
} flaws[] = {
    {"loads", "two zone types named 'flawed'"},
    {"one-export", "exported_by_mistake"},
    {"no-unique-symbols", "`__once` is a unique symbol"},
    {"standalone", "links libpcz"},
    {"entry", "declines a host with ABI"},
    {"unknown-extensions", "pcz.order/999"},
    {"creates", "this host will not do"},
    {"returns", "`apply` crashed"},
    {"succeeds", "`cull` failed with status 4"},
    {"sink-capacity", "outside a sink"},
    {"sink-stop", "after a flush said stop"},
    {"held-only", "was removed"},
    {"once-each", "slot 100 twice"},
    {"cull-complete", "`cull` left out"},
    {"cast-complete", "`cast` left out"},
    {"follows-changes", "left out"},
    {"extreme-boxes", "left out"},
    {"exact", "pcz_region_meets rejects"},
    {"deep-count", "as deep in the region"},
    {"repeatable", "same history gave different"},
    {"allocator-use", "aligned to 8 was released as"},
    {"within-blocks", "outside a block"},
    {"no-leaks", "still held after `destroy`"},
    {"out-of-memory", "still held"},
    {"borrowed-arguments", "`cull` "},
    {"queries-allocate-nothing", "`cull` called the host's allocator"},
    {"queries-write-nothing", "`cull` wrote to the index's memory"},
    {"independent", "`cull` "},
    {"no-globals", "`apply` wrote to a global"},
    {"concurrent", "while a second thread was asking"},
    {"no-threads-left", "still running"},
    {"silent", "it printed \"applied"},
    {"newer-host", "`create` failed"},
    {"order-extension", "`cull_near_first` left out"},
    {"cells-extension", "a min above its max"},
    {"sieve-extension", "`pcz_ext_sieve.cull` left out"},
    {"geometry-extension", "`cast` and `mesh` disagree"},
    {"materials-extension", "material 1 of 1"},
    {"hits-extension", "not out of the front"},
    {"geometry-patch", "`patch` crashed"},
    {"grids-extension", "`edited` changed a chunk's mesh but not its version"},
    {"upgrade-extension", "`upgrade` left 'stairs'"},
};

static void every_rule_catches_its_own_flaw(void **state) {
    (void)state;
    const findings sound = check_flawed("none", (pcz_plugin_check_desc){0});
    assert_string_equal(sound.message, "");
    assert_int_equal(sound.count, sizeof flaws / sizeof *flaws);
    for (uint32_t i = 0; i < sound.count; i++) {
        const char *rule = flaws[i].rule;
        assert_string_equal(sound.rules[i], rule);
        const findings found = check_flawed(rule, (pcz_plugin_check_desc){.rule = rule});
        assert_fails(&found, rule, flaws[i].words);
        assert_int_equal(found.count, 1);
    }
}

static void a_crash_a_hang_and_an_exit_are_verdicts(void **state) {
    (void)state;
    findings found = check_flawed("returns", (pcz_plugin_check_desc){0});
    assert_fails(&found, "returns", "zone type 'flawed': `apply` crashed");
    assert_int_equal(found.failures, 1);
    assert_true(found.not_tried > 0);

    found = check_flawed("returns-hang", (pcz_plugin_check_desc){.rule = "returns", .timeout = 2});
    assert_fails(&found, "returns", "`apply` had not returned after 2000 ms");

    found = check_flawed("returns-exit", (pcz_plugin_check_desc){0});
    assert_fails(&found, "returns", "`apply` ended the process");
}

static void a_missing_file_fails_to_load(void **state) {
    (void)state;
    const findings found = check((pcz_plugin_check_desc){.path = "absent.so"});
    assert_fails(&found, "loads", "absent.so: No such file");
    assert_int_equal(found.not_tried, found.count - 1);
}

static void needs_come_from_the_defaults_unless_they_are_turned_off(void **state) {
    (void)state;
    pcz_plugin_check_desc desc = {.path = PLUGIN_FOLDER "/zone_octree.so",
                                  .flags = PCZ_PLUGIN_CHECK_NO_DEFAULTS};
    findings found = check(desc);
    assert_fails(&found, "loads", "load 'zone_default' first");

    desc.other_paths = (const char *[]){PLUGIN_FOLDER "/zone_default.so"};
    desc.other_count = 1;
    desc.options = &(pcz_option){"no_such_option", PCZ_OPTION_INTEGER, .integer = 1};
    desc.option_count = 1;
    found = check(desc);
    assert_fails(&found, "creates", "has the option 'no_such_option'");
}

static void bad_arguments_are_refused(void **state) {
    (void)state;
    const pcz_plugin_check_desc bad[] = {
        {.path = NULL},
        {.path = "a.so", .timeout = NAN},
        {.path = "a.so", .other_count = 1},
        {.path = "a.so", .options = &(pcz_option){0}, .option_count = 1},
        {.path = "a.so", .flags = 2},
        {.path = "a.so", .reserved = {[3] = 1}},
    };
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        uint32_t failures = 0;
        pcz_error error = {""};
        assert_int_equal(pcz_plugin_check(&bad[i], &failures, &error), PCZ_ERROR_ARGUMENT);
        assert_string_not_equal(error.message, "");
    }
    const pcz_plugin_check_desc unknown = {.path = "a.so", .rule = "be-nice"};
    assert_int_equal(pcz_plugin_check(&unknown, &(uint32_t){0}, NULL), PCZ_ERROR_NOT_FOUND);
}

static void surfaces_go_wrong_in_more_ways_than_there_are_rules(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"geometry-floating", "geometry-extension", "`ground` is more than 0 from the mesh"},
        {"materials-overrun", "materials-extension", "wrote outside a block"},
        {"patch-anywhere", "geometry-patch", "far outside its grid"},
        {"patch-ignored", "geometry-patch", "not the one that a new index makes"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const findings found =
            check_flawed(cases[i][0], (pcz_plugin_check_desc){.rule = cases[i][1]});
        assert_fails(&found, cases[i][1], cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rule_catches_its_own_flaw),
        cmocka_unit_test(a_crash_a_hang_and_an_exit_are_verdicts),
        cmocka_unit_test(a_missing_file_fails_to_load),
        cmocka_unit_test(needs_come_from_the_defaults_unless_they_are_turned_off),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(surfaces_go_wrong_in_more_ways_than_there_are_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
