/* Views of random levels, held from both sides: no ray's find is missing, and little is extra. */
#include "oracle/stage.h"

#include <stdio.h>

enum { VIEWS_PER_LEVEL = 12 };

static const pcz_vec3 FAR_AWAY = {1e7, -3e6, 7e6};

static void build_level(stage *s, uint32_t plan, uint32_t seed, const placement *place,
                        staging how) {
    snprintf(s->f->context, sizeof s->f->context, "plan \"%s\", seed %u", level_plans[plan].name,
             seed);
    s->random = (rng){seed * 100u + plan};
    stage_build(s, generate_level(&level_plans[plan], place, &s->random), how);
}

static void compare_views(stage *s, bool orthographic) {
    for (uint32_t i = 0; i < VIEWS_PER_LEVEL; i++) {
        const lens view = generate_lens(s->m, orthographic, &s->random);
        compare_view(s, &view);
    }
}

static void compare_plan(fixture *f, uint32_t plan) {
    stage s = {.f = f};
    for (uint32_t seed = 0; seed < seed_count(8); seed++) {
        build_level(&s, plan, seed, NULL, (staging){0});
        compare_views(&s, false);
    }
    assert_true(s.sum.visits > 0);
    expect_tight_views(&s.sum);
}

/* Every other level has its rooms and doors in world coordinates rather than on a node. */
static void compare_all_plans(fixture *f, const placement *place, staging how, bool orthographic) {
    stage s = {.f = f};
    for (uint32_t seed = 0; seed < seed_count(2); seed++) {
        for (uint32_t plan = 0; plan < PLAN_ON_GRID; plan++) {
            how.baked = seed % 2 == 1;
            build_level(&s, plan, seed, place, how);
            compare_views(&s, orthographic);
        }
    }
    expect_tight_views(&s.sum);
}

WORLD_TEST(convex_rooms_with_doors) {
    compare_plan(f, PLAN_DOORS);
}

WORLD_TEST(concave_rooms) {
    compare_plan(f, PLAN_CONCAVE);
}

WORLD_TEST(dense_graphs) {
    compare_plan(f, PLAN_DENSE);
}

WORLD_TEST(portals_with_many_corners) {
    compare_plan(f, PLAN_MANY_CORNERS);
}

WORLD_TEST(box_and_sphere_portals) {
    compare_plan(f, PLAN_SOLIDS);
}

WORLD_TEST(anti_portals) {
    compare_plan(f, PLAN_ANTI_PORTALS);
}

WORLD_TEST(one_way_shut_and_unlinked_portals_among_all_else) {
    compare_plan(f, PLAN_EVERYTHING);
}

WORLD_TEST(orthographic_views) {
    compare_all_plans(f, NULL, (staging){0}, true);
}

WORLD_TEST(rotated_worlds) {
    const placement place = {.rotation = turn_about(v3(1, 2, 3), 0.7)};
    compare_all_plans(f, &place, (staging){0}, false);
}

WORLD_TEST(mirrored_worlds) {
    compare_all_plans(f, &(placement){.scale = {-1, 1, 1}}, (staging){0}, false);
}

WORLD_TEST(tiny_worlds) {
    compare_all_plans(f, &(placement){.scale = {1e-3, 1e-3, 1e-3}}, (staging){0}, false);
}

WORLD_TEST(huge_worlds) {
    compare_all_plans(f, &(placement){.scale = {1e4, 1e4, 1e4}}, (staging){0}, false);
}

WORLD_TEST(stretched_mirrored_and_rotated_worlds) {
    const placement place = {turn_about(v3(3, -1, 2), 2.1), {0.5, -2, 1.25}};
    compare_all_plans(f, &place, (staging){0}, false);
}

WORLD_TEST(worlds_ten_thousand_kilometres_away) {
    compare_all_plans(f, NULL, (staging){.offset = FAR_AWAY}, false);
}

WORLD_TEST(worlds_on_a_distant_turned_carrier) {
    const staging how = {FAR_AWAY, .carried = true, .turn = turn_about(v3(1, 5, -2), 1.1)};
    compare_all_plans(f, NULL, how, false);
    compare_all_plans(f, NULL, how, true);
}

static uint64_t sum_of_sightings(stage *s, uint32_t seed) {
    rng random = {seed};
    uint64_t sum = 0;
    for (uint32_t i = 0; i < VIEWS_PER_LEVEL; i++) {
        const lens view = generate_lens(s->m, false, &random);
        const pcz_view_desc desc = {stage_camera(s, &view), .budget = PCZ_BUDGET_UNLIMITED};
        const pcz_visible *visible = cull(s->f, desc);
        compare_with_rays(s, visible, &view, 1);
        for (uint32_t k = 0; k < visible->object_count; k++) {
            sum += rng_next(&(rng){visible->objects[k].id * VIEWS_PER_LEVEL + i});
        }
    }
    return sum;
}

WORLD_TEST(the_order_of_building_changes_no_answer) {
    stage s = {.f = f};
    for (uint32_t seed = 0; seed < seed_count(1); seed++) {
        for (uint32_t plan = 0; plan < PLAN_ON_GRID; plan++) {
            build_level(&s, plan, seed, NULL, (staging){0});
            const uint64_t in_order = sum_of_sightings(&s, seed);
            stage_build(&s, s.m, (staging){.shuffled = true});
            assert_int_equal(sum_of_sightings(&s, seed), in_order);
        }
    }
}

static void compare_budgets(stage *s, const lens *view, uint32_t *widened) {
    static pcz_object exact[MAX_NODES];
    pcz_view_desc desc = {stage_camera(s, view), .mask = view->mask,
                          .budget = PCZ_BUDGET_UNLIMITED};
    const pcz_visible *visible = cull(s->f, desc);
    const uint32_t exact_count = visible->object_count;
    const bool has_exact = visible->exact;
    for (uint32_t i = 0; i < exact_count; i++) {
        exact[i] = visible->objects[i];
    }
    for (desc.budget = 1; desc.budget <= 64; desc.budget *= 4) {
        visible = cull(s->f, desc);
        compare_with_rays(s, visible, view, 1);
        for (uint32_t i = 0; i < exact_count && has_exact; i++) {
            /* Other planes may cull a box that was only beside an exact beam's edge. */
            if (!sees(visible, exact[i].node)) {
                compare_with_beams(s, visible, view, 1);
            }
        }
        assert_true(!visible->exact || visible->object_count == exact_count);
        *widened += !visible->exact;
    }
}

WORLD_TEST(a_small_budget_only_widens_and_says_so) {
    stage s = {.f = f};
    uint32_t widened = 0;
    for (uint32_t seed = 0; seed < seed_count(1); seed++) {
        for (uint32_t plan = 0; plan < PLAN_ON_GRID; plan++) {
            build_level(&s, plan, seed, NULL, (staging){0});
            for (uint32_t i = 0; i < 8; i++) {
                const lens view = generate_lens(s.m, i % 4 == 3, &s.random);
                compare_budgets(&s, &view, &widened);
            }
        }
    }
    assert_true(widened > 20);
}

/* Often on a wall, an edge or a corner, and looking along an axis or a diagonal. */
static lens lens_on_grid(stage *s) {
    lens view = generate_lens(s->m, rng_chance(&s->random, 0.25), &s->random);
    const double step = 1u << rng_below(&s->random, 3);
    view.eye = v3_scale(
        v3(round(view.eye.x / step), round(view.eye.y / step), round(view.eye.z / step)), step);
    view.zone = model_zone_at(s->m, v3_step(view.eye, rng_direction(&s->random), 1e-6));
    const pcz_vec3 axis = v3_axis(rng_below(&s->random, 2));
    view.rotation = turn_about(axis, degrees(45.0 * rng_below(&s->random, 8)));
    view.high = view.orthographic ? v3(4, 4, 0) : v3(1, 1, 0);
    view.low = v3_scale(view.high, -1);
    return view;
}

WORLD_TEST(eyes_and_boxes_that_touch_walls_exactly) {
    stage s = {.f = f};
    for (uint32_t seed = 0; seed < seed_count(4); seed++) {
        build_level(&s, PLAN_ON_GRID, seed, NULL, (staging){0});
        for (uint32_t i = 0; i < 40; i++) {
            const lens view = lens_on_grid(&s);
            const pcz_view_desc desc = {stage_camera(&s, &view), .mask = view.mask,
                                        .budget = i % 4 == 0 ? 2 : 0};
            compare_with_rays(&s, cull(f, desc), &view, 1);
        }
    }
    assert_true(s.sum.objects_by_rays > s.sum.views);
}

WORLD_TEST(stereo_is_the_union_of_both_eyes) {
    stage s = {.f = f};
    for (uint32_t plan = 0; plan < seed_count(PLAN_ON_GRID); plan++) {
        build_level(&s, plan % PLAN_ON_GRID, plan, NULL, (staging){0});
        for (uint32_t i = 0; i < VIEWS_PER_LEVEL; i++) {
            lens eyes[2] = {generate_lens(s.m, false, &s.random)};
            eyes[1] = eyes[0];
            eyes[1].eye = v3_add(eyes[0].eye, v3_turn(eyes[0].rotation, v3(0.3, 0, 0)));
            eyes[1].zone = model_zone_at(s.m, eyes[1].eye);
            const pcz_camera second = stage_camera(&s, &eyes[1]);
            const pcz_visible *visible =
                cull(f, (pcz_view_desc){stage_camera(&s, &eyes[0]), &second, .mask = eyes[0].mask});
            compare_with_rays(&s, visible, eyes, 2);
            compare_with_beams(&s, visible, eyes, 2);
        }
    }
    expect_tight_views(&s.sum);
}

/* `ahead` is the sign of Z in front of the eye: -1 for a right-handed view, 1 for a left. */
static void fill_view_matrix(const pcz_camera *camera, double ahead, double out[16]) {
    const pcz_vec3 rows[3] = {v3_cross(camera->forward, camera->up), camera->up,
                              v3_scale(camera->forward, ahead)};
    for (uint32_t row = 0; row < 3; row++) {
        for (uint32_t column = 0; column < 3; column++) {
            out[4 * column + row] = v3_get(rows[row], column);
        }
        out[12 + row] = -v3_dot(rows[row], camera->eye);
    }
    out[15] = 1;
}

static void fill_projection(const lens *view, uint32_t clip, double ahead, double out[16]) {
    const double lowest = clip & PCZ_CLIP_ZERO_TO_ONE ? 0 : -1;
    const double at_near = clip & PCZ_CLIP_REVERSED ? 1 : lowest;
    const double at_far = clip & PCZ_CLIP_REVERSED ? lowest : 1;
    const pcz_vec3 size = v3_sub(view->high, view->low);
    const pcz_vec3 shift = v3_add(view->high, view->low);
    out[0] = 2 / size.x;
    out[5] = 2 / size.y;
    if (view->orthographic) {
        const double slope = (at_far - at_near) / (view->z_far - view->z_near);
        out[10] = ahead * slope;
        out[12] = -shift.x / size.x;
        out[13] = -shift.y / size.y;
        out[14] = at_near - slope * view->z_near;
        out[15] = 1;
    } else {
        out[8] = -ahead * shift.x / size.x;
        out[9] = -ahead * shift.y / size.y;
        out[11] = ahead;
        out[14] = (at_near - at_far) / (1 / view->z_near - 1 / view->z_far);
        out[10] = ahead * (at_far - out[14] / view->z_far);
    }
}

static void compare_matrices(stage *s, bool orthographic, uint32_t clip, double ahead) {
    lens view = generate_lens(s->m, orthographic, &s->random);
    const pcz_camera plain = stage_camera(s, &view);
    view.z_far = orthographic ? fmin(view.z_far, 80) : view.z_far;
    if (rng_chance(&s->random, 0.5)) {
        const pcz_vec3 off_axis = v3_mul(view.high, rng_in_box(&s->random, cube_of(1.2)));
        view.low = v3_add(view.low, off_axis);
        view.high = v3_add(view.high, off_axis);
    }
    pcz_matrices matrices = {.clip = clip};
    fill_view_matrix(&plain, ahead, matrices.view);
    fill_projection(&view, clip, ahead, matrices.projection);
    const pcz_camera camera = {.matrices = &matrices, .zone = orthographic ? NO_ZONE : plain.zone};
    const pcz_visible *visible = cull(s->f, (pcz_view_desc){camera, .mask = view.mask});
    compare_with_rays(s, visible, &view, 1);
    compare_with_beams(s, visible, &view, 1);
}

WORLD_TEST(the_callers_matrices_in_every_convention) {
    stage s = {.f = f};
    for (uint32_t seed = 0; seed < seed_count(4); seed++) {
        const staging how = {.offset = v3_scale(FAR_AWAY, seed % 2)};
        build_level(&s, seed % 4 < 2 ? PLAN_DOORS : PLAN_CONCAVE, seed, NULL, how);
        for (uint32_t i = 0; i < 32; i++) {
            compare_matrices(&s, i >= 24, i % 4, i & 4 ? 1 : -1);
        }
    }
    expect_tight_views(&s.sum);
}

static double depth_of(const stage *s, const lens *view, pcz_object object) {
    const pcz_vec3 center = box_center(s->m->nodes[object.id - 1].box);
    const pcz_vec3 local = v3_turn(quat_inverse(view->rotation), v3_sub(center, view->eye));
    return view->orthographic ? -local.z : v3_length(local);
}

WORLD_TEST(answers_come_sorted_on_request) {
    stage s = {.f = f};
    build_level(&s, PLAN_DENSE, 0, NULL, (staging){0});
    uint32_t compared = 0;
    for (uint32_t i = 0; i < 40; i++) {
        const lens view = generate_lens(s.m, i % 4 > 1, &s.random);
        const pcz_order order = i % 2 ? PCZ_ORDER_BACK_TO_FRONT : PCZ_ORDER_FRONT_TO_BACK;
        const pcz_visible *visible =
            cull(f, (pcz_view_desc){stage_camera(&s, &view), .order = order});
        for (uint32_t k = 1; k < visible->object_count; k++, compared++) {
            const double step = depth_of(&s, &view, visible->objects[k]) -
                                depth_of(&s, &view, visible->objects[k - 1]);
            assert_true((i % 2 ? -step : step) > -s.m->margin);
        }
    }
    assert_true(compared > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(convex_rooms_with_doors),
        world_test(concave_rooms),
        world_test(dense_graphs),
        world_test(portals_with_many_corners),
        world_test(box_and_sphere_portals),
        world_test(anti_portals),
        world_test(one_way_shut_and_unlinked_portals_among_all_else),
        world_test(orthographic_views),
        world_test(rotated_worlds),
        world_test(mirrored_worlds),
        world_test(tiny_worlds),
        world_test(huge_worlds),
        world_test(stretched_mirrored_and_rotated_worlds),
        world_test(worlds_ten_thousand_kilometres_away),
        world_test(worlds_on_a_distant_turned_carrier),
        world_test(the_order_of_building_changes_no_answer),
        world_test(a_small_budget_only_widens_and_says_so),
        world_test(eyes_and_boxes_that_touch_walls_exactly),
        world_test(stereo_is_the_union_of_both_eyes),
        world_test(the_callers_matrices_in_every_convention),
        world_test(answers_come_sorted_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
