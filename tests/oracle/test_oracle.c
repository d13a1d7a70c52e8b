/* The oracle's own methods, held against each other. No pcz world takes part. */
#include "generate.h"
#include "route.h"
#include "support/fixture.h"

static const placement SKEWED = {.rotation = {0.5, 0.1, 0.7, 0.5}, .scale = {-2, 2, 2}};

static uint32_t expect_subset(const model *m, const sighting *part, const sighting *whole) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < m->zone_count; i++) {
        assert_true(!part->zones.has[i] || whole->zones.has[i]);
    }
    for (uint32_t i = 0; i < m->node_count; i++) {
        assert_true(!part->nodes[i] || whole->nodes[i]);
        count += part->nodes[i];
    }
    return count;
}

static void beams_hold_what_rays_find_and_little_more(void **state) {
    (void)state;
    for (uint32_t plan = 0; plan < PLAN_ON_GRID; plan++) {
        rng random = {plan};
        const model *m = generate_level(&level_plans[plan], plan % 2 ? &SKEWED : NULL, &random);
        uint32_t by_rays = 0;
        uint32_t strictly = 0;
        uint32_t generously = 0;
        for (uint32_t i = 0; i < seed_count(30); i++) {
            lens view = generate_lens(m, i % 5 == 0, &random);
            view.z_near *= i % 10 == 1 ? 1 : 0.01; /* beams are far wider once it has cut a wall */
            sighting seen[3];
            for (uint32_t k = 0; k < 3; k++) {
                sighting_clear(&seen[k]);
            }
            see_by_rays(m, &view, 3000, &random, &seen[0]);
            see_by_beams(m, &view, -m->margin, &seen[1]);
            see_by_beams(m, &view, m->margin, &seen[2]);
            by_rays += expect_subset(m, &seen[0], &seen[2]);
            strictly += expect_subset(m, &seen[1], &seen[2]);
            generously += expect_subset(m, &seen[2], &seen[2]);
        }
        print_message("# %s: %u by rays, %u to %u by beams\n", level_plans[plan].name, by_rays,
                      strictly, generously);
        assert_true(by_rays > 0.75 * generously && strictly > 0.75 * generously);
    }
}

/* Where every wall is all opening, volumes and portals must agree. */
static bool walk_leg(const model *m, pcz_vec3 from, pcz_vec3 to, const leg *part) {
    for (uint32_t i = 0; i < 100; i++) {
        const double t = part->from + (part->to - part->from) * (i + 0.5) / 100;
        if (model_zone_at(m, v3_mix(from, to, t)) != part->zone) {
            return false;
        }
    }
    return true;
}

static void crossings_agree_with_tiny_steps(void **state) {
    (void)state;
    static const level_plan no_walls = {
        "no walls", {3, 2, 3},   1,         .panes_per_wall = 2, .joined = 0.3,
        .door = 1,  .window = 1, .wide = 1, .box = 0.3,          .sphere = 0.3};
    rng random = {1};
    const model *m = generate_level(&no_walls, &SKEWED, &random);
    uint32_t crossings = 0;
    for (uint32_t i = 0; i < seed_count(200); i++) {
        const pcz_vec3 from = generate_point(m, &random);
        const pcz_vec3 to = generate_point(m, &random);
        const route way = follow_segment(m, model_zone_at(m, from), from, to, 0);
        for (uint32_t k = 0; k < way.leg_count && !way.grazed; k++) {
            assert_true(walk_leg(m, from, to, &way.legs[k]));
            crossings += k > 0;
        }
    }
    assert_true(crossings > 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(beams_hold_what_rays_find_and_little_more),
        cmocka_unit_test(crossings_agree_with_tiny_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
