/* Long runs of random edits, with the world validated and compared after every update. */
#include "oracle/edits.h"

#include <stdio.h>

enum { STEPS = 150 };

static const level_plan ROOMS = {"rooms",      {3, 2, 3},      4,           .panes_per_wall = 2,
                                 .corners = 6, .joined = 0.2,  .door = 0.9, .window = 0.4,
                                 .wide = 0.3,  .one_way = 0.1, .shut = 0.1, .blocking = 0.1,
                                 .box = 0.25,  .anti = 0.1};
static const level_plan HARBOUR = {"harbour", {2, 1, 2},     30,          .ships = true,
                                   .door = 1, .window = 0.5, .wide = 0.3, .box = 0.8};

static uint64_t fold(uint64_t digest, uint64_t value) {
    return rng_next(&(rng){digest ^ value});
}

/* Of the events and of a view and a query, in the order in which they came. */
static uint64_t fold_answers(stage *s, uint64_t digest) {
    for (uint32_t i = 0; i < s->f->update->event_count; i++) {
        const pcz_event *event = &s->f->update->events[i];
        digest = fold(fold(digest, event->kind), event->id);
        digest = fold(digest, event->to.bits ? stage_zone_index(s, event->to) : 0);
    }
    const lens view = generate_lens(s->m, false, &s->random);
    const pcz_visible *visible =
        cull(s->f, (pcz_view_desc){stage_camera(s, &view), .mask = view.mask});
    compare_with_rays(s, visible, &view, 1);
    compare_with_beams(s, visible, &view, 1);
    for (uint32_t i = 0; i < visible->object_count; i++) {
        digest = fold(digest, visible->objects[i].id);
    }
    const pcz_hits *hits =
        overlap(s->f, (pcz_overlap_desc){PCZ_OVERLAP_SPHERE, .center = stage_point(s, view.eye),
                                         .radius = 9});
    for (uint32_t i = 0; i < hits->count; i++) {
        digest = fold(digest, hits->hits[i].id);
    }
    return digest;
}

static uint64_t run_edits(stage *s, const level_plan *plan, staging how, uint32_t seed) {
    static editor e;
    s->random = (rng){seed};
    stage_build(s, generate_level(plan, NULL, &s->random), how);
    editor_start(&e, s, !plan->ships);
    uint64_t digest = 0;
    for (uint32_t step = 0; step < STEPS; step++) {
        snprintf(s->f->context, sizeof s->f->context, "seed %u, step %u", seed, step);
        editor_step(&e);
        digest = fold_answers(s, digest);
        compare_ray(s);
        compare_overlap(s, step % 5, PCZ_SPREAD_CONNECTED);
        compare_pairs(s);
    }
    return digest;
}

static void run_seeds(fixture *f, const level_plan *plan, staging how) {
    stage s = {.f = f};
    for (uint32_t seed = 0; seed < seed_count(3); seed++) {
        run_edits(&s, plan, how, seed);
    }
    assert_true(s.sum.crossings > 200);
    assert_true(s.sum.doubtful * 20 <= s.sum.compared);
    expect_tight_views(&s.sum);
}

WORLD_TEST(edits_in_a_fixed_level) {
    run_seeds(f, &ROOMS, (staging){.shuffled = true});
}

WORLD_TEST(edits_ten_thousand_kilometres_away) {
    run_seeds(f, &ROOMS, (staging){.offset = {1e7, -1e7, 3e6}});
}

WORLD_TEST(edits_while_the_whole_level_is_carried_about) {
    run_seeds(f, &ROOMS, (staging){.offset = {1e7, 0, 0}, .carried = true});
}

WORLD_TEST(edits_among_ships_that_take_on_passengers) {
    run_seeds(f, &HARBOUR, (staging){0});
}

WORLD_TEST(the_same_edits_give_the_same_order) {
    stage s = {.f = f};
    const uint64_t first = run_edits(&s, &ROOMS, (staging){0}, 11);
    assert_true(run_edits(&s, &ROOMS, (staging){0}, 12) != first);
    assert_int_equal(run_edits(&s, &ROOMS, (staging){0}, 11), first);
}

/* In this one a near plane cuts into the second of two rooms that bend round the eye's. */
ONE_WORLD_TEST(a_near_plane_reaches_each_room_that_bends_round_its_own) {
    stage s = {.f = f};
    run_edits(&s, &ROOMS, (staging){.offset = {1e7, -1e7, 3e6}}, 58);
    assert_int_equal(s.sum.views, STEPS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(edits_in_a_fixed_level),
        world_test(edits_ten_thousand_kilometres_away),
        world_test(edits_while_the_whole_level_is_carried_about),
        world_test(edits_among_ships_that_take_on_passengers),
        world_test(the_same_edits_give_the_same_order),
        world_test(a_near_plane_reaches_each_room_that_bends_round_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
