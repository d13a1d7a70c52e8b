/* Whatever a zone type gets wrong, the host reports it and its answers stay right. */
#include "loader/yard.h"

#include <math.h>
#include <pcz/ext/cells.h>
#include <pcz/ext/geometry.h>
#include <pcz/ext/order.h>
#include <string.h>

static yard mock_yard(workshop *w) {
    assert_done(w, pcz_registry_load(w->registry, SHIPPED("zone_default")));
    assert_done(w, add_mock(w));
    return yard_build(w, "yard", "mock");
}

static void survive_bad_answers(workshop *w, mock_vice vice) {
    for (uint32_t flags = 0; flags <= PCZ_TYPE_EXACT; flags++) {
        w->type.flags = flags;
        w->mock.vice = MOCK_BEHAVES;
        yard y = mock_yard(w);
        yard_thin_out(&y);
        assert_int_equal(yard_check(&y), 0);
        assert_int_not_equal(w->mock.casts, 0);

        w->mock.vice = vice;
        w->log[0] = '\0';
        assert_int_not_equal(yard_check(&y), 0);
        assert_mentions(w->log, "mock");
        assert_int_equal(pcz_world_validate(y.world, NULL), PCZ_ERROR_PLUGIN);
        pcz_world_destroy(y.world);
        assert_done(w, pcz_registry_unload(w->registry, "mock", NULL));
        assert_done(w, pcz_registry_unload(w->registry, "zone_default", NULL));
    }
}

static void slots_out_of_range(void **state) {
    survive_bad_answers(*state, MOCK_REPORTS_WILD_SLOTS);
}

static void slots_that_were_removed(void **state) {
    survive_bad_answers(*state, MOCK_REPORTS_REMOVED_SLOTS);
}

static void slots_reported_twice(void **state) {
    survive_bad_answers(*state, MOCK_REPORTS_TWICE);
}

static void a_count_beyond_the_sink(void **state) {
    survive_bad_answers(*state, MOCK_OVERSTATES_COUNT);
}

static void queries_that_fail_half_way(void **state) {
    survive_bad_answers(*state, MOCK_FAILS_QUERIES);
}

static void a_failed_apply_costs_only_the_index(void **state) {
    workshop *w = *state;
    yard y = mock_yard(w);
    w->mock.vice = MOCK_FAILS_APPLY;
    assert_int_not_equal(yard_thin_out(&y), 0);
    assert_mentions(w->log, "mock");
    assert_int_equal(w->mock.live_indexes, 0);
    yard_check(&y);

    w->mock.vice = MOCK_BEHAVES;
    for (int tries = 0; tries < 8; tries++) {
        assert_int_equal(pcz_world_update(y.world, NULL), PCZ_OK);
    }
    assert_int_equal(w->mock.live_indexes, 1);
    assert_int_equal(yard_check(&y), 0);
    pcz_world_destroy(y.world);
}

static void a_lone_move_that_fails_costs_only_the_index(void **state) {
    workshop *w = *state;
    w->type.flags = PCZ_TYPE_CHEAP_MOVES;
    const yard y = mock_yard(w);
    const pcz_vec3 places[] = {{20, 0.25, 0}, {22, 0.25, 0}};
    const pcz_update *done = NULL;
    w->mock.vice = MOCK_FAILS_APPLY;
    assert_int_equal(pcz_node_set_positions(y.world, &y.crates[10], places, 2), PCZ_OK);
    assert_int_equal(pcz_world_update(y.world, &done), PCZ_OK);
    assert_int_equal(done->plugin_faults, 1);
    assert_int_equal(w->mock.live_indexes, 0);
    yard_check(&y);
    pcz_world_destroy(y.world);
}

/* As a type would that keeps roomy boxes in an index of another type, and passes the sink on. */
static pcz_status cull_loosely(const pcz_index *index, const pcz_region *region, pcz_sink *sink) {
    (void)index, (void)region;
    for (uint32_t slot = 0; slot < CRATES && pcz_sink_push(sink, slot); slot++) {
        sink->deep_count++;
    }
    return PCZ_OK;
}

static void a_deep_count_is_not_taken_from_a_type_that_is_not_exact(void **state) {
    workshop *w = *state;
    w->type.cull = cull_loosely;
    const yard y = mock_yard(w);
    assert_int_equal(yard_check(&y), 0);
    pcz_world_destroy(y.world);
}

static void a_failed_create_makes_no_zone(void **state) {
    workshop *w = *state;
    const yard y = mock_yard(w);
    const pcz_zone_desc desc = {.name = "shed", .type = "mock"};
    pcz_zone shed = {0};
    w->mock.vice = MOCK_FAILS_CREATE;
    assert_int_equal(pcz_zone_create(y.world, &desc, &shed), PCZ_ERROR_UNSUPPORTED);
    assert_mentions(pcz_world_error(y.world), "zone type 'mock': not today");
    w->mock.vice = MOCK_CREATES_NOTHING;
    assert_int_equal(pcz_zone_create(y.world, &desc, &shed), PCZ_ERROR_PLUGIN);
    assert_mentions(pcz_world_error(y.world), "gave no index");
    assert_int_equal(pcz_world_zones(y.world, NULL, 0), 2);
    pcz_world_destroy(y.world);
}

static void nothing_past_a_short_table_is_read(void **state) {
    workshop *w = *state;
    w->type.struct_size = offsetof(pcz_zone_type, cast);
    memset((char *)&w->type + w->type.struct_size, 0xFF, sizeof w->type - w->type.struct_size);
    const yard y = mock_yard(w);
    assert_int_equal(yard_check(&y), 0);
    assert_int_equal(pcz_registry_type(w->registry, "mock")->option_count, 0);
    assert_mentions(w->log, "zone type 'mock' has a table of");
    pcz_world_destroy(y.world);
}

static void the_end_of_a_long_table_is_ignored(void **state) {
    workshop *w = *state;
    w->type.struct_size += sizeof w->after_type;
    w->plugin.struct_size += sizeof w->after_plugin;
    memset(w->after_type, 0xFF, sizeof w->after_type);
    memset(w->after_plugin, 0xFF, sizeof w->after_plugin);
    const yard y = mock_yard(w);
    assert_int_equal(yard_check(&y), 0);
    assert_mentions(w->log, "zone type 'mock' has a table of");
    pcz_world_destroy(y.world);
}

static void a_plugin_gets_its_own_copy_of_the_options(void **state) {
    workshop *w = *state;
    const yard y = mock_yard(w);
    char text[] = "east";
    const pcz_option given[] = {
        {"size", PCZ_OPTION_INTEGER, .integer = 3},
        {"label", PCZ_OPTION_STRING, .string = text},
        {"blob", PCZ_OPTION_BYTES, .bytes = text, .byte_count = 3},
    };
    assert_int_equal(pcz_zone_set_type(y.world, y.zone, "mock", given, 3), PCZ_OK);
    text[0] = 'l';
    const pcz_option *got = w->mock.desc.options;
    assert_int_equal(w->mock.desc.option_count, 3);
    assert_true(got[0].kind == PCZ_OPTION_REAL && got[0].real == 3);
    assert_string_equal(got[1].string, "east");
    assert_int_equal(got[2].byte_count, 3);
    assert_memory_equal(got[2].bytes, "eas", 3);
    pcz_world_destroy(y.world);
}

static void bad_options_never_reach_a_plugin(void **state) {
    workshop *w = *state;
    const yard y = mock_yard(w);
    const struct {
        pcz_option option;
        const char *words;
    } cases[] = {
        {{"sise", .kind = PCZ_OPTION_REAL},
         "no option 'sise'; its options are size (a number), label (a string),"},
        {{"label", .kind = PCZ_OPTION_REAL}, "'label' takes a string"},
        {{"blob", .kind = PCZ_OPTION_REAL}, "'blob' takes bytes"},
        {{"label", .kind = PCZ_OPTION_STRING}, "null value"},
        {{"blob", PCZ_OPTION_BYTES, .byte_count = 1}, "null value"},
        {{"size", PCZ_OPTION_REAL, .real = NAN}, "'size' is NaN"},
        {{"depth", .kind = PCZ_OPTION_INTEGER}, "'depth' is given twice"},
        {{NULL, .kind = PCZ_OPTION_REAL}, "option 1 has no name"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const pcz_option given[] = {{"depth", .kind = PCZ_OPTION_INTEGER}, cases[i].option};
        assert_int_equal(pcz_zone_set_type(y.world, y.zone, "mock", given, 2), PCZ_ERROR_ARGUMENT);
        assert_mentions(pcz_world_error(y.world), cases[i].words);
    }
    const pcz_option endless = {"blob", PCZ_OPTION_BYTES, .bytes = "", .byte_count = SIZE_MAX};
    assert_int_equal(pcz_zone_set_type(y.world, y.zone, "mock", &endless, 1), PCZ_ERROR_LIMIT);
    assert_mentions(pcz_world_error(y.world), "'blob' has too many bytes");
    assert_int_equal(w->mock.desc.option_count, 0);
    pcz_world_destroy(y.world);
}

static const void *give_empty_table(const pcz_zone_type *type, const char *id) {
    (void)type, (void)id;
    static const struct {
        uint32_t struct_size;
        void *functions[16];
    } empty = {.struct_size = sizeof empty};
    return &empty;
}

static void incomplete_extensions_are_not_used(void **state) {
    workshop *w = *state;
    w->type.extension = give_empty_table;
    const yard y = mock_yard(w);
    assert_mentions(w->log, "its " PCZ_EXT_ORDER " table is incomplete");
    assert_mentions(w->log, "its " PCZ_EXT_CELLS " table is incomplete");
    assert_mentions(w->log, "its " PCZ_EXT_GEOMETRY " table is incomplete");
    assert_int_equal(yard_check(&y), 0);
    uint32_t cells = 1;
    assert_int_equal(pcz_zone_cells(y.world, y.zone, NULL, 0, &cells), PCZ_OK);
    assert_int_equal(cells, 0);
    pcz_world_destroy(y.world);
}

static pcz_status ask_too_much(const pcz_zone_type *type, const pcz_host *host,
                               const pcz_index_desc *desc, pcz_index **out) {
    (void)type, (void)desc, (void)out;
    assert_null(host->allocate(host, 0, 8));
    assert_null(host->allocate(host, 8, 0));
    assert_null(host->allocate(host, 8, 3));
    assert_null(host->allocate(host, 8, 128));
    assert_null(host->extension(host, "no.such/1"));
    return PCZ_ERROR_LIMIT;
}

static void requests_outside_the_abi_get_nothing(void **state) {
    workshop *w = *state;
    w->type.create = ask_too_much;
    assert_done(w, pcz_registry_load(w->registry, SHIPPED("zone_default")));
    assert_done(w, add_mock(w));
    pcz_world *world = NULL;
    assert_refused(w, pcz_world_create(w->registry, &(pcz_world_desc){.zone_type = "mock"}, &world),
                   PCZ_ERROR_LIMIT, "`create` failed with status");
    assert_mentions(w->log, "8 bytes aligned to 3, which the ABI forbids");
}

static void a_refused_unload_counts_the_zones_that_it_does_not_name(void **state) {
    workshop *w = *state;
    const yard y = mock_yard(w);
    for (int i = 0; i < 19; i++) {
        pcz_zone shed;
        assert_int_equal(pcz_zone_create(y.world, &(pcz_zone_desc){.type = "mock"}, &shed), PCZ_OK);
    }
    assert_refused(w, pcz_registry_unload(w->registry, "mock", NULL), PCZ_ERROR_BUSY,
                   "and 12 more");
    pcz_world_destroy(y.world);
}

static void a_failed_cheap_move_costs_only_the_index(void **state) {
    workshop *w = *state;
    w->type.flags = PCZ_TYPE_CHEAP_MOVES;
    const yard y = mock_yard(w);
    pcz_transform start;
    assert_int_equal(pcz_node_world_transform(y.world, y.crates[7], &start), PCZ_OK);
    const pcz_update *done = NULL;
    for (int step = 3; step >= 0; step--) {
        w->mock.vice = step == 0 ? MOCK_FAILS_APPLY : MOCK_BEHAVES;
        const pcz_vec3 to = {start.origin.x, start.origin.y + 5 * step, start.origin.z};
        assert_int_equal(pcz_node_set_position(y.world, y.crates[7], to), PCZ_OK);
        assert_int_equal(pcz_world_update(y.world, &done), PCZ_OK);
        assert_int_equal(done->plugin_faults > 0, step == 0);
    }
    assert_int_equal(w->mock.live_indexes, 0);
    yard_check(&y);
    pcz_world_destroy(y.world);
}

static void terrain_refuses_an_octree_that_is_not_exact(void **state) {
    workshop *w = *state;
    w->plugin.id = "zone_octree";
    w->plugin.version = UINT32_MAX;
    w->type.name = "octree";
    w->type.flags = 0;
    assert_done(w, pcz_registry_load(w->registry, SHIPPED("zone_default")));
    assert_done(w, add_mock(w));
    assert_done(w, pcz_registry_load(w->registry, SHIPPED("zone_terrain")));
    pcz_world *world = NULL;
    assert_refused(w,
                   pcz_world_create(w->registry, &(pcz_world_desc){.zone_type = "terrain"}, &world),
                   PCZ_ERROR_PLUGIN, "exact and able to cast rays");
}

static pcz_status look_at_octree(const pcz_zone_type *type, const pcz_host *host,
                                 const pcz_index_desc *desc, pcz_index **out) {
    const pcz_zone_type *octree = host->find_type(host, "octree");
    assert_non_null(octree->extension(octree, PCZ_EXT_CELLS));
    assert_null(octree->extension(octree, "no.such/1"));
    return make_mock_type("mock", type->user).create(type, host, desc, out);
}

static void a_borrowed_type_has_its_extensions(void **state) {
    workshop *w = *state;
    w->plugin.needs = &(pcz_need){"zone_octree", 0};
    w->plugin.need_count = 1;
    w->type.create = look_at_octree;
    assert_done(w, pcz_registry_load(w->registry, SHIPPED("zone_default")));
    assert_done(w, pcz_registry_load(w->registry, SHIPPED("zone_octree")));
    assert_done(w, add_mock(w));
    const yard y = yard_build(w, "yard", "mock");
    assert_int_equal(w->mock.live_indexes, 1);
    pcz_world_destroy(y.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workshop_test(slots_out_of_range),
        workshop_test(slots_that_were_removed),
        workshop_test(slots_reported_twice),
        workshop_test(a_count_beyond_the_sink),
        workshop_test(queries_that_fail_half_way),
        workshop_test(a_failed_apply_costs_only_the_index),
        workshop_test(a_lone_move_that_fails_costs_only_the_index),
        workshop_test(a_deep_count_is_not_taken_from_a_type_that_is_not_exact),
        workshop_test(a_failed_create_makes_no_zone),
        workshop_test(nothing_past_a_short_table_is_read),
        workshop_test(the_end_of_a_long_table_is_ignored),
        workshop_test(a_plugin_gets_its_own_copy_of_the_options),
        workshop_test(bad_options_never_reach_a_plugin),
        workshop_test(incomplete_extensions_are_not_used),
        workshop_test(requests_outside_the_abi_get_nothing),
        workshop_test(a_refused_unload_counts_the_zones_that_it_does_not_name),
        workshop_test(a_failed_cheap_move_costs_only_the_index),
        workshop_test(terrain_refuses_an_octree_that_is_not_exact),
        workshop_test(a_borrowed_type_has_its_extensions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
