/* The public id Tech 4 levels, in a world and in a model. Link libpcz-io. */
#ifndef TESTS_ORACLE_PUBLIC_LEVEL_H
#define TESTS_ORACLE_PUBLIC_LEVEL_H

#include "proc_file.h"
#include "support/shorthand.h"

#include <pcz/level.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const LEVELS[] = {"drap_dm1", "drap_dm4", "drap_dm5", "drap_dm6", "tdm_lt4"};

/* Replaces the fixture's world. Null, having skipped the test, if the file is absent. */
static inline model *open_public_level(fixture *f, const char *name, const char *zone_type) {
    const char *folder = getenv("PCZ_TEST_DATA");
    char path[1024];
    snprintf(path, sizeof path, "%s/levels/proc/%s.proc", folder ? folder : ".", name);
    model *m = read_proc_file(path);
    if (!m) {
        print_message("# needs the public data in %s\n", path);
        skip();
        return NULL;
    }
    snprintf(f->context, sizeof f->context, "%s", name);
    fixture_reset(f);
    pcz_level *level = NULL;
    assert_ok(f, pcz_level_create(f->world, NULL, &level));
    const pcz_load_desc load = {.zone_type = zone_type, .flags = PCZ_LOAD_NO_ENTITIES};
    assert_ok(f, pcz_level_load(level, path, &load, NULL));
    pcz_level_destroy(level);
    update(f);
    for (uint32_t i = 1; i < m->zone_count; i++) {
        snprintf(path, sizeof path, "area%u", i - 1);
        assert_ok(f, pcz_zone_find(f->world, path, &m->zones[i].handle));
    }
    return m;
}

#endif
