#include "fixture.h"

#include <stdlib.h>
#include <string.h>

static pcz_status create_world(fixture *f) {
    const pcz_world_desc desc = {.zone_type = f->zone_type,
                                 .allocator = counting_allocator_api(&f->memory)};
    return pcz_world_create(f->registry, &desc, &f->world);
}

void fixture_clear(fixture *f) {
    pcz_query_destroy(f->query);
    pcz_view_destroy(f->view);
    pcz_world_destroy(f->world);
    f->query = NULL;
    f->view = NULL;
    f->world = NULL;
    f->update = NULL;
}

int fixture_setup(void **state) {
    fixture *f = calloc(1, sizeof *f);
    *state = f;
    if (!f || pcz_registry_create(NULL, &f->registry) != PCZ_OK) {
        return -1;
    }
    if (pcz_registry_load_defaults(f->registry, NULL, 0) != PCZ_OK) {
        print_message("# %s\n", pcz_registry_error(f->registry));
        return -1;
    }
    return 0;
}

int fixture_teardown(void **state) {
    fixture *f = *state;
    if (f->zone_type) {
        print_message("# stopped with zone type %s; %s; %s\n", f->zone_type, f->context,
                      f->doing ? f->doing : "");
    }
    fixture_clear(f);
    const pcz_status status = pcz_registry_destroy(f->registry);
    free(f);
    return status == PCZ_OK ? 0 : -1;
}

/* False if the type cannot make a zone without options. */
static bool run_with(fixture *f, const pcz_type_info *type, void (*body)(fixture *f)) {
    f->zone_type = type->name;
    f->context[0] = '\0';
    f->doing = NULL;
    const pcz_status status = create_world(f);
    if (status == PCZ_ERROR_ARGUMENT && type->option_count > 0) {
        return false;
    }
    assert_ok(f, status);
    const pcz_allocator allocator = counting_allocator_api(&f->memory);
    assert_ok(f, pcz_view_create(&allocator, &f->view));
    assert_ok(f, pcz_query_create(&allocator, &f->query));
    body(f);
    fixture_clear(f);
    assert_int_equal(f->memory.live_blocks, 0);
    assert_int_equal(f->memory.misuses, 0);
    return true;
}

void fixture_run(fixture *f, void (*body)(fixture *f)) {
    const char *only = getenv("PCZ_TEST_ZONE_TYPE");
    uint32_t runs = 0;
    for (uint32_t i = 0; pcz_registry_plugin(f->registry, i); i++) {
        const pcz_plugin_info *plugin = pcz_registry_plugin(f->registry, i);
        for (uint32_t t = 0; t < plugin->type_count; t++) {
            if (!only || strcmp(only, plugin->types[t]->name) == 0) {
                runs += run_with(f, plugin->types[t], body);
            }
        }
    }
    f->zone_type = NULL;
    if (runs == 0) {
        fail_msg("no zone type is loaded: is PCZ_PLUGIN_PATH set?");
    }
}

void fixture_run_once(fixture *f, void (*body)(fixture *f)) {
    assert_true(run_with(f, pcz_registry_type(f->registry, "octree"), body));
    f->zone_type = NULL;
}

void fixture_reset(fixture *f) {
    pcz_world_destroy(f->world);
    f->world = NULL;
    f->update = NULL;
    assert_ok(f, create_world(f));
}

void fixture_expect(const fixture *f, pcz_status status, pcz_status expected, const char *call,
                    const char *file, int line) {
    if (status != expected) {
        fail_msg("%s:%d: %s gave \"%s\", not \"%s\"\n"
                 "registry: %s\nworld: %s\nview: %s\nquery: %s",
                 file, line, call, pcz_status_text(status), pcz_status_text(expected),
                 pcz_registry_error(f->registry), f->world ? pcz_world_error(f->world) : "",
                 f->view ? pcz_view_error(f->view) : "", f->query ? pcz_query_error(f->query) : "");
    }
}

void fixture_expect_near(double value, double expected, double tolerance, const char *text,
                         const char *file, int line) {
    if (!(fabs(value - expected) <= tolerance)) {
        fail_msg("%s:%d: %s is %.12g, not %.12g", file, line, text, value, expected);
    }
}
