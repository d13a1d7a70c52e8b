/* Shortest paths, and zones within a distance. */
#include "graph_test.h"
#include "oracle/shortest.h"
#include "oracle/stage.h"

#include <pcz/kit/sound.h>
#include <stdio.h>

static const pcz_path *find_path(fixture *f, pcz_graph *graph, pcz_path_desc desc) {
    const pcz_path *path = NULL;
    assert_ok(f, pcz_graph_path(graph, f->world, &desc, &path));
    return path;
}

GRAPH_TEST(a_path_is_pulled_tight_round_door_frames_and_stopped_by_a_shut_door) {
    const hall h = build_hall(f);
    update(f);
    pcz_path_desc desc = {spot_at(4, 0, 4), .to = spot_at(4, 0, -14)};
    const pcz_path *path = find_path(f, graph, desc);
    assert_true(path->reachable && path->portal_count == 2);
    assert_near(path->length, 20, 1e-9);
    assert_same(path->portals[1], h.bc);
    assert_at(path->points[0], v3(1, 0, 0), 1e-9);
    desc.max_length = 19.9;
    assert_false(find_path(f, graph, desc)->reachable);
    desc.max_length = 20.1;
    assert_true(find_path(f, graph, desc)->reachable);
    assert_near(find_path(f, graph, (pcz_path_desc){desc.from, .to = spot_at(0, 0, 1)})->length, 5,
                0);

    assert_ok(f, pcz_portal_set_openness(f->world, h.bc, 0));
    update(f);
    assert_false(find_path(f, graph, desc)->reachable);
    desc.through = PCZ_CHANNEL_SOUND;
    assert_true(find_path(f, graph, desc)->reachable);
    desc.to.position.x = NAN;
    assert_status(f, pcz_graph_path(graph, f->world, &desc, &path), PCZ_ERROR_ARGUMENT);
}

GRAPH_TEST(a_teleporter_is_a_shortcut) {
    const hall h = build_hall(f);
    const pcz_portal entry = add_shortcut(f, &h);
    update(f);
    const pcz_path *path =
        find_path(f, graph, (pcz_path_desc){spot_at(3, 0, 5), .to = spot_at(0, 0, -19)});
    assert_int_equal(path->portal_count, 2);
    assert_same(path->portals[0], entry);
    assert_near(path->points[0].z, 3, 1e-9);
    assert_near(path->points[1].z, -20, 1e-9);
    assert_true(path->length < 7);

    const pcz_zone_set *near = NULL;
    assert_ok(f, pcz_graph_nearby(graph, f->world,
                                  &(pcz_nearby_desc){spot_at(3, 0, 5), .distance = 3}, &near));
    assert_true(near->count == 2 && set_has(near, h.d));
    assert_near(near->distances[1], 2, 1e-12);
}

GRAPH_TEST(a_path_goes_straight_through_boxes_and_spheres) {
    const pcz_zone box = add_zone(f, (pcz_zone_desc){0});
    const pcz_zone ball = add_zone(f, (pcz_zone_desc){0});
    add_portal(f, (pcz_portal_desc){NULL, outdoors(f), box,
                                    .shape = {PCZ_SHAPE_BOX, .half_size = {2, 2, 2}}});
    add_portal(f,
               (pcz_portal_desc){NULL, outdoors(f), ball,
                                 .shape = {PCZ_SHAPE_SPHERE, .center = {10, 0, 0}, .radius = 3}});
    update(f);
    const pcz_path *path = find_path(
        f, graph, (pcz_path_desc){{.zone = box}, .to = {.position = {10, 0, 0}, .zone = ball}});
    assert_int_equal(path->portal_count, 2);
    assert_near(path->length, 10, 1e-12);
    assert_at(path->points[0], v3(2, 0, 0), 1e-9);
    assert_at(path->points[1], v3(7, 0, 0), 1e-9);
}

GRAPH_TEST(a_corridor_of_a_hundred_thousand_zones_is_no_trouble) {
    enum { LENGTH = 100000 };
    pcz_zone last = outdoors(f);
    for (uint32_t i = 0; i < LENGTH; i++) {
        const pcz_zone next = add_zone(f, (pcz_zone_desc){.type = "default"});
        add_door(f, last, next, doorway_at(-1.0 * i, -1, 1));
        last = next;
    }
    assert_ok(f, pcz_world_update(f->world, NULL));
    const pcz_path_desc desc = {spot_at(0, 0, 1),
                                .to = {.position = {0, 0, -LENGTH}, .zone = last}};
    assert_near(find_path(f, graph, desc)->length, LENGTH + 1, 1e-3);
    const pcz_zone_set *set = NULL;
    assert_ok(f,
              pcz_graph_visible_set(graph, f->world, &(pcz_visible_set_desc){.zone = last}, &set));
    assert_int_equal(set->count, LENGTH + 1);
}

/* It must be a real way, or it could be as short as it liked. */
static void expect_real_way(stage *s, const pcz_path_desc *desc, const pcz_path *path) {
    pcz_zone zone = desc->from.zone;
    pcz_vec3 at = desc->from.position;
    double length = 0;
    for (uint32_t i = 0; i < path->portal_count; i++) {
        pcz_portal_place place;
        polygon outline;
        assert_ok(s->f, pcz_portal_world_place(s->f->world, path->portals[i], &place));
        polygon_set(&outline, place.corners, place.corner_count);
        assert_near(polygon_distance(&outline, place.plane.normal, path->points[i]), 0, 1e-6);
        assert_same(portal_info(s->f, path->portals[i]).desc.zone, zone);
        zone = portal_info(s->f, path->portals[i]).desc.target;
        length += v3_distance(at, path->points[i]);
        at = path->points[i];
    }
    assert_same(zone, desc->to.zone);
    assert_near(path->length, length + v3_distance(at, desc->to.position), 1e-6);
}

typedef struct worst {
    double path, sound;
    uint32_t reached;
} worst;

static void compare_lengths(stage *s, pcz_graph *graph, pcz_soundscape *scape, worst *sum) {
    const model *m = s->m;
    const pcz_vec3 start = generate_point(m, &s->random);
    const pcz_spot from = {.position = stage_point(s, start),
                           .zone = m->zones[model_zone_at(m, start)].handle};
    const route_survey *found =
        survey_from(m, model_zone_at(m, start), start, PCZ_CHANNEL_MOVEMENT);
    for (uint32_t i = 0; i < 60; i++) {
        const pcz_vec3 end = generate_point(m, &s->random);
        const uint32_t zone = model_zone_at(m, end);
        const pcz_path_desc desc = {
            from, .to = {.position = stage_point(s, end), .zone = m->zones[zone].handle}};
        const pcz_path *path = find_path(s->f, graph, desc);
        const double expected = survey_length(found, zone, end);
        assert_int_equal(path->reachable, expected < HUGE_VAL);
        if (path->reachable) {
            const pcz_hearing *hearing = NULL;
            expect_real_way(s, &desc, path);
            assert_ok(s->f, pcz_soundscape_listen(scape, s->f->world, from, &desc.to, 1, &hearing));
            /* The way is real, so one that is shorter only fell between the oracle's samples. */
            sum->path = fmax(sum->path, path->length / expected - 1);
            sum->sound = fmax(sum->sound, hearing->sources[0].length / expected - 1);
            sum->reached++;
        }
    }
}

GRAPH_TEST(lengths_are_within_two_percent_of_brute_force) {
    const uint32_t plans[] = {PLAN_DOORS, PLAN_CONCAVE, PLAN_DENSE};
    pcz_soundscape *scape = NULL;
    assert_ok(f, pcz_soundscape_create(&(pcz_soundscape_desc){.shut_gain = 1}, &scape, NULL));
    stage s = {.f = f};
    worst sum = {0};
    for (uint32_t seed = 0; seed < seed_count(6); seed++) {
        snprintf(f->context, sizeof f->context, "seed %u", seed);
        s.random = (rng){seed};
        level_plan plan = level_plans[plans[seed % COUNT_OF(plans)]];
        plan.shut = plan.one_way = 0.1;
        const staging carried = {{1e6, 0, 0}, rng_rotation(&s.random), .carried = true};
        stage_build(&s, generate_level(&plan, NULL, &s.random), seed % 2 ? carried : (staging){0});
        compare_lengths(&s, graph, scape, &sum);
    }
    pcz_soundscape_destroy(scape);
    print_message("# of %u ways, the worst path is %.2f%% long, and the worst sound %.2f%% long\n",
                  sum.reached, 100 * sum.path, 100 * sum.sound);
    assert_true(sum.reached > 200 && sum.path < 0.02 && sum.sound < 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_path_is_pulled_tight_round_door_frames_and_stopped_by_a_shut_door),
        world_test(a_teleporter_is_a_shortcut),
        world_test(a_path_goes_straight_through_boxes_and_spheres),
        world_test(a_corridor_of_a_hundred_thousand_zones_is_no_trouble),
        world_test(lengths_are_within_two_percent_of_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
