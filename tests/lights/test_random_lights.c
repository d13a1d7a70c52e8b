/* Lights in random levels, held from both sides against the oracle's beams, as doors change. */
#include "oracle/route.h"
#include "oracle/stage.h"

#include <stdio.h>

enum { LIGHT_COUNT = 6 };

typedef struct lamp {
    radiance source;
    pcz_light handle;
} lamp;

static lamp add_lamp(stage *s) {
    const model *m = s->m;
    lamp made = {
        .source = {.channels = PCZ_CHANNEL_LIGHT, .range = rng_between(&s->random, 2, 25)}};
    do {
        made.source.center = generate_point(m, &s->random);
    } while (model_near_boundary(m, made.source.center));
    made.source.zone = model_zone_at(m, made.source.center);
    const pcz_node_desc node = {.position = stage_point(s, made.source.center),
                                .zone = m->zones[made.source.zone].handle};
    made.handle =
        add_light(s->f, (pcz_light_desc){.node = add_node(s->f, node), .range = made.source.range});
    return made;
}

static bool lists_light(fixture *f, pcz_node node, pcz_light light) {
    pcz_light_share lit[LIGHT_COUNT];
    uint32_t count = 0;
    uint32_t times = 0;
    assert_ok(f, pcz_node_lights(f->world, node, lit, LIGHT_COUNT, &count));
    for (uint32_t i = 0; i < count; i++) {
        times += lit[i].light.bits == light.bits;
    }
    assert_true(times <= 1);
    return times;
}

static void compare_zones(stage *s, const lamp *light, const sighting *least,
                          const sighting *most) {
    pcz_zone zones[MAX_ZONES];
    uint32_t count = 0;
    zone_set listed = {0};
    assert_ok(s->f, pcz_light_zones(s->f->world, light->handle, zones, MAX_ZONES, &count));
    for (uint32_t i = 0; i < count; i++) {
        listed.has[stage_zone_index(s, zones[i])] = true;
    }
    for (uint32_t i = 0; i < s->m->zone_count; i++) {
        assert_true(listed.has[i] || !least->zones.has[i]);
        s->sum.zones += listed.has[i];
        s->sum.zones_allowed += most->zones.has[i];
    }
}

/* A light is listed for all of an object, so whatever in its room shades any of it must cast. */
static void expect_its_shaders(stage *s, const lamp *light, const model_node *lit,
                               const pcz_hits *casters) {
    const pcz_vec3 point = rng_in_box(&s->random, lit->box);
    const pcz_vec3 step = v3_sub(point, light->source.center);
    for (uint32_t i = 0; i < s->m->node_count && v3_length(step) < light->source.range; i++) {
        const model_node *other = &s->m->nodes[i];
        if (model_findable(other, lit->home, 0) &&
            box_cuts_line(box_grown(other->box, -s->m->margin),
                          &(line){light->source.center, step, 0, 1})) {
            assert_true(hit_on(casters, other->handle) != NULL);
        }
    }
}

static void compare_light(stage *s, const lamp *light) {
    static sighting least;
    static sighting most;
    const model *m = s->m;
    sighting_clear(&least);
    sighting_clear(&most);
    radiate_by_beams(m, &light->source, -m->margin, &least);
    radiate_by_beams(m, &light->source, m->margin, &most);
    compare_zones(s, light, &least, &most);

    const pcz_hits *casters = NULL;
    assert_ok(s->f, pcz_query_casters(s->f->query, s->f->world, light->handle, 0, &casters));
    for (uint32_t i = 0; i < m->node_count; i++) {
        const model_node *node = &m->nodes[i];
        if (!node->is_object || !node->mask) {
            continue;
        }
        const double beyond = box_distance(node->box, light->source.center) - light->source.range;
        const bool listed = lists_light(s->f, node->handle, light->handle);
        /* The oracle's beams pass boxes that only meet them out of range, so those prove nothing.
         */
        const double size = v3_distance(node->box.min, node->box.max);
        assert_true(listed || !least.nodes[i] || beyond > -size);
        assert_true(!listed || hit_on(casters, node->handle));
        if (listed && least.nodes[i] && zones_touched(s->f, node->handle) == 1) {
            expect_its_shaders(s, light, node, casters);
        }
        s->sum.objects += listed;
        s->sum.objects_allowed += most.nodes[i] && beyond <= m->margin;
    }
}

/* Whatever the camera's rays find, its lights are the view's. */
static void compare_view_lights(stage *s, const lamp *lights) {
    const model *m = s->m;
    const lens view = generate_lens(m, false, &s->random);
    const pcz_visible *visible = cull(s->f, (pcz_view_desc){.camera = stage_camera(s, &view)});
    for (uint32_t k = 0; k < 40; k++) {
        const line ray = lens_ray(&view, lens_aim(m, &view, &s->random));
        const route way = follow_line(m, view.zone, ray, PCZ_CHANNEL_SIGHT);
        const leg *part = &way.legs[rng_below(&s->random, way.leg_count)];
        const double depth = rng_between(&s->random, part->from, fmin(part->to, part->from + 20));
        const pcz_vec3 point = v3_step(ray.origin, ray.direction, depth);
        for (uint32_t i = 0; depth > view.z_near && i < LIGHT_COUNT; i++) {
            const radiance *source = &lights[i].source;
            const route back =
                follow_segment(m, source->zone, source->center, point, PCZ_CHANNEL_LIGHT);
            if (back.grazed || back.close || last_leg(&back)->exit != NONE ||
                last_leg(&back)->zone != part->zone ||
                v3_distance(point, source->center) > source->range - m->margin) {
                continue;
            }
            bool listed = false;
            for (uint32_t j = 0; j < visible->light_count; j++) {
                listed = listed || visible->lights[j].bits == lights[i].handle.bits;
            }
            assert_true(listed);
            s->sum.hits++;
        }
    }
}

static void swing_a_door(stage *s) {
    model_portal *portal = &s->m->portals[rng_below(&s->random, s->m->portal_count)];
    portal->shut = !portal->shut;
    assert_ok(s->f, pcz_portal_set_openness(s->f->world, portal->handle, !portal->shut));
}

WORLD_TEST(reach_agrees_with_the_oracle_as_doors_open_and_shut) {
    const uint32_t plans[] = {PLAN_DOORS, PLAN_CONCAVE, PLAN_DENSE, PLAN_MANY_CORNERS, PLAN_SOLIDS};
    stage s = {.f = f};
    for (uint32_t seed = 0; seed < seed_count(10); seed++) {
        snprintf(f->context, sizeof f->context, "seed %u", seed);
        s.random = (rng){seed};
        stage_build(&s,
                    generate_level(&level_plans[plans[seed % COUNT_OF(plans)]], NULL, &s.random),
                    (staging){.carried = seed % 2, .offset = {seed % 2 * 1e6, 0, 0}});
        lamp lights[LIGHT_COUNT];
        for (uint32_t i = 0; i < LIGHT_COUNT; i++) {
            lights[i] = add_lamp(&s);
        }
        for (uint32_t step = 0; step < 3; step++) {
            update(f);
            for (uint32_t i = 0; i < LIGHT_COUNT; i++) {
                compare_light(&s, &lights[i]);
                compare_view_lights(&s, lights);
                swing_a_door(&s);
                update(f);
            }
        }
    }
    print_message("# objects %llu of %llu allowed, zones %llu of %llu, lit points in view %llu\n",
                  (unsigned long long)s.sum.objects, (unsigned long long)s.sum.objects_allowed,
                  (unsigned long long)s.sum.zones, (unsigned long long)s.sum.zones_allowed,
                  (unsigned long long)s.sum.hits);
    assert_true(s.sum.objects > 1000 && s.sum.hits > 1000);
    assert_true((double)s.sum.objects <= 1.05 * (double)s.sum.objects_allowed);
    assert_true((double)s.sum.zones <= 1.02 * (double)s.sum.zones_allowed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(reach_agrees_with_the_oracle_as_doors_open_and_shut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
