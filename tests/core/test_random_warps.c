/* Views, lights, queries and moves through random mirrors and teleporters, against followed rays.
 */
#include "oracle/warps.h"

#include <stdio.h>

typedef struct trial {
    stage s;
    warp_set warps;
    pcz_vec3 start;
    uint32_t zone;
    uint32_t warped; /* things that were found beyond a warp */

    const pcz_visible *visible;
    const pcz_hits *hits;
    bool beyond;
    double limit;
} trial;

/* Near a warp, so that something is likely to go through. */
static void choose_start(trial *t) {
    const model *m = t->s.m;
    do {
        const model_warp *near = &t->warps.warps[rng_below(&t->s.random, t->warps.count)];
        t->start =
            v3_step(near->center, rng_direction(&t->s.random), rng_between(&t->s.random, 0.1, 5));
    } while (model_near_boundary(m, t->start));
    t->zone = model_zone_at(m, t->start);
}

static void run_trials(fixture *f, void (*compare)(trial *t)) {
    static trial t;
    t = (trial){.s = {.f = f}};
    for (uint32_t seed = 0; seed < seed_count(6); seed++) {
        snprintf(f->context, sizeof f->context, "seed %u", seed);
        t.s.random = (rng){seed};
        const staging carried = {{3e6, 0, -1e6}, rng_rotation(&t.s.random), .carried = true};
        stage_build(&t.s, generate_level(&level_plans[PLAN_DOORS], NULL, &t.s.random),
                    seed % 2 ? carried : (staging){0});
        t.warps = stage_add_warps(&t.s, 4, 6);
        for (uint32_t i = 0; i < 25; i++) {
            choose_start(&t);
            compare(&t);
        }
    }
    assert_true(t.warped > 20);
}

static warped_route shoot(trial *t, pcz_vec3 direction, double length, pcz_channels channels) {
    return follow_warped(t->s.m, &t->warps, t->zone, (line){t->start, direction, 0, length},
                         channels);
}

static void expect_visible(void *user, uint32_t node, double distance) {
    trial *t = user;
    assert_true(distance < t->limit || sees(t->visible, t->s.m->nodes[node].handle));
    t->warped += t->beyond;
}

static uint32_t child_through(const pcz_visible *top, uint32_t parent, pcz_portal portal) {
    for (uint32_t i = 0; i < top->child_count; i++) {
        if (top->children[i].parent == parent && top->children[i].portal.bits == portal.bits) {
            return i;
        }
    }
    fail_msg("a warp that a ray goes through has no child view");
    return 0;
}

static void expect_ray_seen(trial *t, const pcz_visible *top, const warped_route *whole) {
    uint32_t child = PCZ_NO_PARENT;
    bool mirrored = false;
    t->visible = top;
    for (uint32_t i = 0; i + whole->doubtful < whole->count; i++) {
        const bounce *part = &whole->bounces[i];
        t->beyond = i > 0;
        bounce_objects(t->s.m, part, expect_visible, t);
        if (part->warp != NONE) {
            child = child_through(top, child, t->warps.warps[part->warp].handle);
            const pcz_child_view *view = &top->children[child];
            mirrored ^= t->warps.warps[part->warp].exit == part->warp;
            assert_int_equal(view->mirrored, mirrored);
            assert_at(transform_point(view->transform, stage_point(&t->s, part[1].path.origin)),
                      stage_point(&t->s, t->start), 1e-6);
            t->visible = view->visible;
        }
    }
}

/* Nothing is listed that lies wholly outside the pyramid from the eye through the warp. */
static void expect_tight_child(trial *t, const pcz_child_view *child) {
    uint32_t index = 0;
    while (t->warps.warps[index].handle.bits != child->portal.bits) {
        index++;
    }
    const model_warp *exit = &t->warps.warps[t->warps.warps[index].exit];
    const pcz_vec3 eye =
        transform_back(transform_of(t->s.how.offset, t->s.how.turn, v3(1, 1, 1)),
                       transform_back(child->transform, stage_point(&t->s, t->start)));
    pcz_plane planes[5] = {plane_through(exit->center, v3_turn(exit->rotation, v3(0, 0, 1)))};
    for (uint32_t i = 0; i < 4; i++) {
        const pcz_vec3 out = v3_scale(v3_axis(i % 2), i < 2 ? 1 : -1);
        const pcz_vec3 rim =
            v3_add(exit->center, v3_turn(exit->rotation, v3_mul(out, exit->half_size)));
        const pcz_vec3 along = v3_turn(exit->rotation, v3_axis(1 - i % 2));
        const pcz_plane side = plane_through(eye, v3_unit(v3_cross(along, v3_sub(rim, eye))));
        planes[i + 1] = plane_distance(side, exit->center) > 0 ? side : plane_reversed(side);
    }
    for (uint32_t i = 0; i < child->visible->object_count; i++) {
        const pcz_object object = child->visible->objects[i];
        const pcz_box box = t->s.m->nodes[stage_node_index(&t->s, object.node, object.id)].box;
        t->s.sum.objects++;
        t->s.sum.objects_allowed += planes_admit_box(planes, 5, box, 0.01);
    }
}

static void compare_warped_view(trial *t) {
    stage *s = &t->s;
    lens view = {t->start, rng_rotation(&s->random), {-2, -2, 0}, {2, 2, 0}, 0.01,
                 HUGE_VAL, .zone = t->zone};
    const pcz_visible *top =
        cull(s->f, (pcz_view_desc){stage_camera(s, &view), .warp_count = PCZ_MAX_CHILD_VIEWS,
                                   .budget = rng_chance(&s->random, 0.2) ? 1 : 0});
    t->limit = 0.1;
    for (uint32_t i = 0; i < 300; i++) {
        const pcz_vec3 direction = aim_at_warp(&t->warps, t->start, &s->random);
        pcz_vec3 screen;
        if (lens_project(&view, v3_add(t->start, direction), &screen) && fabs(screen.x) < 0.999 &&
            fabs(screen.y) < 0.999) {
            const warped_route whole = shoot(t, direction, 1e3, PCZ_CHANNEL_SIGHT);
            expect_ray_seen(t, top, &whole);
        }
    }
    for (uint32_t i = 0; i < top->child_count; i++) {
        if (top->children[i].visible->exact) {
            expect_tight_child(t, &top->children[i]);
        }
    }
    assert_true((double)s->sum.objects <= 1.1 * (double)s->sum.objects_allowed + 10);
}

WORLD_TEST(child_views_hold_all_that_rays_find_and_little_else) {
    run_trials(f, compare_warped_view);
}

static void expect_hit(void *user, uint32_t node, double distance) {
    trial *t = user;
    const pcz_hit *hit = hit_on(t->hits, t->s.m->nodes[node].handle);
    assert_true(hit && hit->distance <= distance + t->limit);
    t->warped += t->beyond;
}

static void expect_hits_along(trial *t, const warped_route *whole) {
    for (uint32_t i = 0; i + whole->doubtful < whole->count; i++) {
        t->beyond = i > 0;
        bounce_objects(t->s.m, &whole->bounces[i], expect_hit, t);
    }
}

static void expect_all_within(trial *t, double range, pcz_channels channels) {
    t->limit = HUGE_VAL;
    for (uint32_t i = 0; t->hits->exact && i < 100; i++) {
        const warped_route whole =
            shoot(t, aim_at_warp(&t->warps, t->start, &t->s.random), range, channels);
        expect_hits_along(t, &whole);
    }
}

static void compare_light(trial *t) {
    fixture *f = t->s.f;
    const pcz_node_desc desc = {.position = stage_point(&t->s, t->start),
                                .zone = t->s.m->zones[t->zone].handle};
    const pcz_node lamp = add_node(f, desc);
    const pcz_light light = add_light(f, (pcz_light_desc){.node = lamp, .range = 12});
    update(f);
    assert_ok(f, pcz_query_casters(f->query, f->world, light, 0, &t->hits));
    expect_all_within(t, 12, PCZ_CHANNEL_LIGHT);
    assert_ok(f, pcz_node_destroy(f->world, lamp));
}

WORLD_TEST(light_reaches_all_that_its_rays_do) {
    run_trials(f, compare_light);
}

static void compare_spheres(trial *t) {
    const pcz_overlap_desc desc = {PCZ_OVERLAP_SPHERE, rng_below(&t->s.random, 2),
                                   stage_point(&t->s, t->start), .radius = 7,
                                   .zone = t->s.m->zones[t->zone].handle};
    t->hits = overlap(t->s.f, desc);
    expect_all_within(t, 7, PCZ_CHANNEL_QUERIES | PCZ_CHANNEL_MOVEMENT);
}

WORLD_TEST(spheres_find_all_that_their_rays_do) {
    run_trials(f, compare_spheres);
}

static void compare_rays(trial *t) {
    stage *s = &t->s;
    for (uint32_t k = 0; k < 20; k++) {
        const pcz_vec3 direction = aim_at_warp(&t->warps, t->start, &s->random);
        const warped_route whole = shoot(t, direction, 30, PCZ_CHANNEL_SIGHT);
        const pcz_vec3 origin = stage_point(s, t->start);
        t->hits = cast_ray(
            s->f,
            (pcz_ray_desc){origin, v3_sub(stage_point(s, v3_add(t->start, direction)), origin), 30,
                           s->m->zones[t->zone].handle, PCZ_RAY_ALL, .through = PCZ_CHANNEL_SIGHT});
        t->limit = 1e-3;
        expect_hits_along(t, &whole);
        assert_true(whole.doubtful || t->hits->leg_count == whole.count - 1);
        for (uint32_t i = 1; !whole.doubtful && i < whole.count; i++) {
            assert_at(t->hits->legs[i - 1].origin, stage_point(s, whole.bounces[i].path.origin),
                      1e-5);
            assert_near(t->hits->legs[i - 1].from, whole.bounces[i].path.from, 1e-4);
        }
    }
}

WORLD_TEST(rays_go_on_where_the_oracles_do) {
    run_trials(f, compare_rays);
}

static void compare_moves(trial *t) {
    stage *s = &t->s;
    fixture *f = s->f;
    for (uint32_t k = 0; k < 8; k++) {
        const pcz_vec3 direction = aim_at_warp(&t->warps, t->start, &s->random);
        const double length = rng_between(&s->random, 1, 8);
        const warped_route whole = shoot(t, direction, length, 0);
        const bounce *last = &whole.bounces[whole.count - 1];
        const pcz_vec3 end = v3_step(last->path.origin, last->path.direction, length);
        if (whole.doubtful || last->way.close || last_leg(&last->way)->exit != NONE ||
            model_near_boundary(s->m, end) ||
            last_leg(&last->way)->zone != model_zone_at(s->m, end)) {
            continue;
        }
        const pcz_node walker = add_node(
            f, (pcz_node_desc){.position = stage_point(s, t->start), .bounds = cube_of(0.1)});
        /* So near that it ends on the same side of every warp. */
        const pcz_node nose =
            add_node(f, (pcz_node_desc){.parent = walker, .position = {1e-5, 2e-5, 3e-5}});
        update(f);
        const pcz_vec3 offset = v3_sub(position_of(f, nose), position_of(f, walker));
        pcz_vec3 carried = v3_add(stage_point(s, v3_step(t->start, direction, length)), offset);
        move_node(f, walker, v3_sub(carried, offset));
        assert_at(position_of(f, walker), stage_point(s, end), 1e-6);
        assert_same(home_of(f, walker), s->m->zones[model_zone_at(s->m, end)].handle);
        for (uint32_t i = 0; i < f->update->event_count; i++) {
            const pcz_transform *warp = f->update->events[i].warp;
            carried = warp ? transform_point(*warp, carried) : carried;
            t->warped += warp != NULL;
        }
        assert_at(position_of(f, nose), carried, 1e-6);
        assert_ok(f, pcz_node_destroy(f->world, walker));
    }
}

ONE_WORLD_TEST(nodes_end_where_the_oracles_lines_do) {
    run_trials(f, compare_moves);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(child_views_hold_all_that_rays_find_and_little_else),
        world_test(light_reaches_all_that_its_rays_do),
        world_test(spheres_find_all_that_their_rays_do),
        world_test(rays_go_on_where_the_oracles_do),
        world_test(nodes_end_where_the_oracles_lines_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
