/* Zones found in the sample town and in public levels. It prints the figures that the manual gives.
 * With PCZ_TEST_EFFORT above one, it casts more rays, and takes each level turned too. */
#include "geom/affine.h"
#include "support/fixture.h"
#include "support/random.h"
#include "zoning/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define DONE(call) assert_int_equal(call, PCZ_OK)

static const char *public_path(const char *name, const char *ending) {
    static char path[1024];
    const char *folder = getenv("PCZ_TEST_DATA");
    snprintf(path, sizeof path, "%s/levels/%s%s", folder ? folder : ".", name, ending);
    if (access(path, R_OK) != 0) {
        print_message("# needs the public data in %s\n", path);
        skip();
    }
    return path;
}

static score score_found(const char *name, const trial *source, const viewpoints *views,
                         double turn) {
    const pcz_quat upright =
        pcz_level_up(source->level).z > 0 ? (pcz_quat){-1, 0, 0, 1} : (pcz_quat){0, 0, 0, 1};
    const disguise change = {
        .rotation =
            quat_multiply((pcz_quat){0, sin(turn / 2), 0, cos(turn / 2)}, quat_unit(upright))};
    trial bare = trial_strip(source, change);
    const viewpoints moved = viewpoints_disguise(views, change);
    const clock_t start = clock();
    trial_find_zones(&bare);
    const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    const score found = trial_score(&bare, &moved, seed_count(300));
    print_message("# %s%s: %u triangles, %u zones, %u portals, %.0f drawn, %.1f s, %.0f of %.0f "
                  "hits missed\n",
                  name, turn > 0 ? ", turned" : "", found.triangles, found.zones, found.portals,
                  found.drawn, seconds, (double)found.misses, (double)found.hits);
    assert_true(found.hits > 1000);
    assert_int_equal(found.misses, 0);
    assert_int_equal(trial_count_faults(&bare, "leak"), 0);
    trial_close(&bare);
    return found;
}

static score score_both_ways(const char *name, const trial *source, const viewpoints *views) {
    if (seed_count(1) > 1) {
        score_found(name, source, views, 0.47);
    }
    return score_found(name, source, views, 0);
}

/* With its doors open, as the found ones are. */
static score compare_with_designer(const char *path, double metre, score *designed) {
    trial source = trial_open(path, NULL);
    pcz_portal sides[512];
    const uint32_t count = pcz_world_portals(source.world, sides, 512);
    for (uint32_t i = 0; i < count && i < 512; i++) {
        DONE(pcz_portal_set_openness(source.world, sides[i], 1));
    }
    DONE(pcz_world_update(source.world, NULL));
    const viewpoints views = viewpoints_find(&source, metre, 128);
    *designed = trial_score(&source, &views, 0);
    print_message("# designed: %u zones, %u portals, %.0f drawn\n", designed->zones,
                  designed->portals, designed->drawn);
    const score found = score_both_ways(strrchr(path, '/') + 1, &source, &views);
    trial_close(&source);
    return found;
}

static void the_town_culls_as_well_as_with_its_designers_portals(void **state) {
    (void)state;
    score designed;
    const score found = compare_with_designer(TOWN, 1, &designed);
    assert_true(found.portals <= 1.3 * designed.portals);
    assert_true(found.drawn <= 1.1 * designed.drawn);
}

static void a_map_that_leaks_draws_no_more_than_with_its_designers_portals(void **state) {
    (void)state;
    score designed;
    const score found = compare_with_designer(public_path("proc/tdm_lt4", ".proc"), 40, &designed);
    assert_true(found.drawn <= designed.drawn);
}

static void that_map_loses_nothing_and_draws_no_more_with_its_rooms_kept(void **state) {
    (void)state;
    trial map = trial_open(public_path("proc/tdm_lt4", ".proc"), NULL);
    const viewpoints views = viewpoints_find(&map, 40, 128);
    const score designed = trial_score(&map, &views, 0);
    assert_int_equal(trial_find_zones(&map).zone_count, 0);
    const score mended = trial_score(&map, &views, seed_count(300));
    print_message("# rooms kept: %u portals, %.0f drawn\n", mended.portals, mended.drawn);
    assert_int_equal(mended.misses, 0);
    assert_true(mended.drawn <= designed.drawn);
    assert_int_equal(trial_count_faults(&map, NULL), 0);
    trial_close(&map);
}

static score score_bare(const char *name) {
    const viewpoints views = viewpoints_read(public_path(name, ".cameras"));
    trial source = trial_open(public_path(name, ".glb"), NULL);
    const score found = score_both_ways(name, &source, &views);
    trial_close(&source);
    return found;
}

static void enclosed_levels_draw_little_through_few_portals(void **state) {
    (void)state;
    const char *const names[] = {"bare/ifc_duplex", "bare/oa_dm3", "bare/oa_bases7",
                                 "bare/oa_slimefac", "bare/oa_shouse"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const score found = score_bare(names[i]);
        assert_true(found.drawn <= 0.3 * found.triangles);
        assert_true(found.portals <= 8 * found.zones);
    }
}

static void the_other_levels_lose_nothing(void **state) {
    (void)state;
    score designed;
    const char *const maps[] = {"proc/drap_dm1", "proc/drap_dm4", "proc/drap_dm5", "proc/drap_dm6"};
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
        compare_with_designer(public_path(maps[i], ".proc"), 40, &designed);
    }
    compare_with_designer(public_path("blender/five_rooms", ".glb"), 1, &designed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_town_culls_as_well_as_with_its_designers_portals),
        cmocka_unit_test(a_map_that_leaks_draws_no_more_than_with_its_designers_portals),
        cmocka_unit_test(that_map_loses_nothing_and_draws_no_more_with_its_rooms_kept),
        cmocka_unit_test(enclosed_levels_draw_little_through_few_portals),
        cmocka_unit_test(the_other_levels_lose_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
