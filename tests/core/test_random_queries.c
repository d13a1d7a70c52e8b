/* Queries and lights in random levels, against brute force. */
#include "oracle/route.h"
#include "oracle/stage.h"

#include <stdio.h>

/* Each plan in turn: as it is, mirrored and shrunk, far away, and on a distant turned carrier. */
static tally on_random_levels(fixture *f, uint32_t repeats, void (*compare)(stage *s)) {
    const placement mirrored = {.scale = {-0.01, 0.01, 0.01}};
    const staging stagings[] = {
        {.shuffled = true},
        {.baked = true},
        {.offset = {1e7, 2e6, -1e7}},
        {.offset = {-1e7, 0, 5e6}, .carried = true, .turn = turn_about(v3(2, 1, 1), 0.9)},
    };
    stage s = {.f = f};
    for (uint32_t seed = 0; seed < seed_count(COUNT_OF(stagings)); seed++) {
        for (uint32_t plan = 0; plan < PLAN_COUNT; plan++) {
            const staging how = stagings[seed % COUNT_OF(stagings)];
            snprintf(f->context, sizeof f->context, "plan \"%s\", seed %u", level_plans[plan].name,
                     seed);
            s.random = (rng){seed * 100u + plan};
            const placement *place = how.baked ? &mirrored : NULL;
            stage_build(&s, generate_level(&level_plans[plan], place, &s.random), how);
            for (uint32_t i = 0; i < repeats; i++) {
                compare(&s);
            }
        }
    }
    assert_true(s.sum.doubtful * 20 <= s.sum.compared);
    return s.sum;
}

WORLD_TEST(rays_in_every_mode) {
    const tally sum = on_random_levels(f, 60, compare_ray);
    assert_true(sum.hits > 500 && sum.crossings > 500);
}

WORLD_TEST(traces) {
    assert_true(on_random_levels(f, 100, compare_trace).crossings > 500);
}

static void compare_every_shape(stage *s, pcz_spread spread) {
    for (pcz_overlap_kind kind = PCZ_OVERLAP_POINT; kind <= PCZ_OVERLAP_PLANES; kind++) {
        compare_overlap(s, kind, spread);
    }
}

static void compare_connected(stage *s) {
    compare_every_shape(s, PCZ_SPREAD_CONNECTED);
}

static void compare_in_sight(stage *s) {
    compare_every_shape(s, PCZ_SPREAD_IN_SIGHT);
}

static void compare_everywhere(stage *s) {
    compare_every_shape(s, PCZ_SPREAD_EVERYWHERE);
}

WORLD_TEST(connected_overlaps) {
    assert_true(on_random_levels(f, 5, compare_connected).hits > 1000);
}

WORLD_TEST(overlaps_in_line_of_sight) {
    const tally sum = on_random_levels(f, 2, compare_in_sight);
    const double excess = (double)sum.hits / (double)sum.hits_allowed;
    print_message("# hits against the oracle: %.4f\n", excess);
    assert_true(sum.hits > 500 && excess <= 1.02);
}

WORLD_TEST(overlaps_through_walls) {
    assert_true(on_random_levels(f, 1, compare_everywhere).hits > 500);
}

WORLD_TEST(collision_pairs) {
    assert_true(on_random_levels(f, 1, compare_pairs).hits > 500);
}

static zone_set zones_lit(stage *s, pcz_light light) {
    pcz_zone zones[MAX_ZONES] = {{0}};
    uint32_t count = 0;
    assert_ok(s->f, pcz_light_zones(s->f->world, light, zones, MAX_ZONES, &count));
    zone_set lit = {0};
    for (uint32_t i = 0; i < count; i++) {
        lit.has[stage_zone_index(s, zones[i])] = true;
    }
    return lit;
}

static void expect_lit_along_rays(stage *s, const radiance *source, pcz_vec3 axis, double angle,
                                  const zone_set *lit) {
    const model *m = s->m;
    for (uint32_t i = 0; i < 150; i++) {
        const pcz_box aim = m->portals[rng_below(&s->random, m->portal_count)].bounds;
        const pcz_vec3 heading = v3_unit(v3_sub(rng_in_box(&s->random, aim), source->center));
        const line ray = {source->center, heading, 0, source->range - m->margin};
        const route way = follow_line(m, source->zone, ray, PCZ_CHANNEL_LIGHT);
        for (uint32_t k = 0; k < way.leg_count && v3_dot(heading, axis) > cos(angle) + 1e-4; k++) {
            assert_true(lit->has[way.legs[k].zone]);
        }
    }
}

/* For tightness, a spot is allowed the square pyramid round its cone. */
static void compare_light(stage *s) {
    const bool spot = rng_chance(&s->random, 0.5);
    const double angle = spot ? rng_between(&s->random, 0.1, 1.4) : TEST_PI;
    const pcz_quat rotation = rng_rotation(&s->random);
    radiance source = {.center = generate_point(s->m, &s->random), .channels = PCZ_CHANNEL_LIGHT};
    source.zone = model_zone_at(s->m, source.center);
    source.range = s->m->margin * rng_between(&s->random, 2e4, 2e5);
    const pcz_node lamp = add_node(s->f, (pcz_node_desc){.zone = s->m->zones[source.zone].handle,
                                                         .position = stage_point(s, source.center),
                                                         .rotation = stage_rotation(s, rotation)});
    const pcz_light light =
        add_light(s->f, (pcz_light_desc){.node = lamp,
                                         .kind = spot ? PCZ_LIGHT_SPOT : PCZ_LIGHT_POINT,
                                         .range = source.range,
                                         .outer_angle = spot ? angle : 0});
    assert_ok(s->f, pcz_world_update(s->f->world, NULL));
    const zone_set lit = zones_lit(s, light);
    expect_lit_along_rays(s, &source, v3_turn(rotation, v3(0, 0, -1)), angle, &lit);

    pcz_plane sides[4];
    for (uint32_t i = 0; i < 4; i++) {
        const pcz_vec3 inwards = v3_step(v3(0, 0, -tan(angle)), v3_axis(i % 2), i < 2 ? 1 : -1);
        sides[i] = plane_through(source.center, v3_turn(rotation, inwards));
    }
    source.planes = sides;
    source.plane_count = spot ? 4 : 0;
    sighting most;
    sighting_clear(&most);
    radiate_by_beams(s->m, &source, s->m->margin, &most);
    for (uint32_t i = 0; i < s->m->zone_count; i++) {
        s->sum.zones += lit.has[i];
        s->sum.zones_allowed += most.zones.has[i];
    }
}

WORLD_TEST(the_reach_of_point_and_spot_lights) {
    const tally sum = on_random_levels(f, 5, compare_light);
    const double excess = (double)sum.zones / (double)sum.zones_allowed;
    print_message("# lit zones against the oracle: %.4f\n", excess);
    assert_true(excess <= 1.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(rays_in_every_mode),
        world_test(traces),
        world_test(connected_overlaps),
        world_test(overlaps_in_line_of_sight),
        world_test(overlaps_through_walls),
        world_test(collision_pairs),
        world_test(the_reach_of_point_and_spot_lights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
