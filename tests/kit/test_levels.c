/* Sets and paths in the public id Tech 4 levels. */
#include "graph_test.h"
#include "oracle/public_level.h"
#include "oracle/shortest.h"
#include "support/random.h"

/* Null, having skipped the test, if the file is absent. */
static model *open_level(fixture *f, const char *name) {
    model *m = open_public_level(f, name, NULL);
    if (m) {
        model_settle(m);
    }
    return m;
}

/* In open space, and within sight of a portal more often than not. */
static pcz_spot open_spot(const model *m, rng *random, uint32_t *zone) {
    pcz_spot spot = {0};
    do {
        const pcz_box near = m->portals[rng_below(random, m->portal_count)].bounds;
        spot.position = rng_in_box(random, box_grown(near, rng_between(random, 10, 600)));
        *zone = model_locate(m, spot.position);
    } while (*zone == OUTSIDE);
    spot.zone = m->zones[*zone].handle;
    return spot;
}

static void compare_sets(fixture *f, pcz_graph *graph, const model *m, const char *name) {
    static zone_set sets[MAX_ZONES];
    static zone_set seen[MAX_ZONES];
    double sizes[3] = {0};
    for (uint32_t i = 1; i < m->zone_count; i++) {
        const pcz_zone_set *set = NULL;
        assert_ok(f,
                  pcz_graph_nearby(graph, f->world,
                                   &(pcz_nearby_desc){.from = {.zone = m->zones[i].handle}}, &set));
        sizes[0] += set->count;
        assert_ok(f,
                  pcz_graph_visible_set(graph, f->world,
                                        &(pcz_visible_set_desc){.zone = m->zones[i].handle}, &set));
        sizes[1] += set->count;
        for (uint32_t k = 1; k < m->zone_count; k++) {
            sets[i].has[k] = set_has(set, m->zones[k].handle);
            seen[i].has[k] = false;
        }
    }
    rng random = {1};
    for (uint32_t i = 0; i < seed_count(20000); i++) {
        uint32_t zone;
        const pcz_spot eye = open_spot(m, &random, &zone);
        const pcz_camera camera = {eye.position, rng_direction(&random), .fov = 2,
                                   .zone = eye.zone};
        const pcz_visible *visible =
            cull(f, (pcz_view_desc){camera, .budget = PCZ_BUDGET_UNLIMITED});
        for (uint32_t k = 1; k < m->zone_count; k++) {
            if (!seen[zone].has[k] && sees_zone(visible, m->zones[k].handle)) {
                assert_true(sets[zone].has[k]);
                seen[zone].has[k] = true;
                sizes[2]++;
            }
        }
    }
    const double count = m->zone_count - 1;
    print_message("# %s: a zone is connected to %.1f, has a set of %.1f, and its views saw %.1f\n",
                  name, sizes[0] / count, sizes[1] / count, sizes[2] / count);
}

GRAPH_TEST(no_view_sees_outside_its_zones_set) {
    for (uint32_t i = 0; i < COUNT_OF(LEVELS); i++) {
        const model *m = open_level(f, LEVELS[i]);
        if (m && m->portal_count > 0) {
            compare_sets(f, graph, m, LEVELS[i]);
        }
    }
}

GRAPH_TEST(no_path_is_two_percent_longer_than_brute_force) {
    rng random = {2};
    for (uint32_t i = 0; i < seed_count(COUNT_OF(LEVELS)); i++) {
        const model *m = open_level(f, LEVELS[i % COUNT_OF(LEVELS)]);
        if (!m || m->portal_count == 0) {
            continue;
        }
        uint32_t zone;
        const pcz_spot from = open_spot(m, &random, &zone);
        const route_survey *found = survey_from(m, zone, from.position, PCZ_CHANNEL_MOVEMENT);
        for (uint32_t k = 0; k < 200; k++) {
            const pcz_path_desc desc = {from, .to = open_spot(m, &random, &zone)};
            const pcz_path *path = NULL;
            assert_ok(f, pcz_graph_path(graph, f->world, &desc, &path));
            const double expected = survey_length(found, zone, desc.to.position);
            assert_int_equal(path->reachable, expected < HUGE_VAL);
            assert_true(!path->reachable || path->length < 1.02 * expected);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(no_view_sees_outside_its_zones_set),
        world_test(no_path_is_two_percent_longer_than_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
