/* Rooms with no walls, and paths that run along their faces and through their edges and corners. */
#include "oracle/stage.h"

#include <stdio.h>

static const level_plan LATTICE = {"lattice",       {3, 3, 3}, 4,           .panes_per_wall = 2,
                                   .on_grid = true, .door = 1, .window = 1, .wide = 1};

/* With its volumes gone, only the portals can keep a node right. */
static void build_lattice(stage *s, uint32_t seed) {
    const placement turned = {.rotation = turn_about(v3(3, 1, 2), seed)};
    snprintf(s->f->context, sizeof s->f->context, "seed %u", seed);
    s->random = (rng){seed};
    stage_build(s, generate_level(&LATTICE, seed % 2 ? &turned : NULL, &s->random),
                (staging){.offset = {seed % 4 > 1 ? 1e7 : 0, 0, 0}, .shuffled = true});
    for (uint32_t i = 1; i < s->m->zone_count; i++) {
        assert_ok(s->f, pcz_zone_set_volume(s->f->world, s->m->zones[i].handle, NULL));
    }
    update(s->f);
}

/* A corner, or the middle of an edge, a face or a room. */
static pcz_vec3 lattice_point(stage *s) {
    const pcz_vec3 p = rng_in_box(&s->random, (pcz_box){{-3, -3, -3}, {5, 5, 5}});
    return transform_point(model_frame(s->m, s->m->root),
                           v3_scale(v3(round(p.x), round(p.y), round(p.z)), 4));
}

static bool is_well_inside(const model *m, pcz_vec3 point) {
    return box_distance(box_grown(m->extent, -1.001),
                        transform_back(model_frame(m, m->root), point)) == 0;
}

static void fail_between(const stage *s, pcz_vec3 from, pcz_vec3 to, const char *what,
                         uint32_t which) {
    from = transform_back(model_frame(s->m, s->m->root), from);
    to = transform_back(model_frame(s->m, s->m->root), to);
    fail_msg("from %.2f %.2f %.2f to %.2f %.2f %.2f: %s %u", from.x, from.y, from.z, to.x, to.y,
             to.z, what, which);
}

static void expect_in_zone(stage *s, pcz_zone zone, pcz_vec3 from, pcz_vec3 to) {
    const uint32_t index = stage_zone_index(s, zone);
    if (index == OUTSIDE ? is_well_inside(s->m, to)
                         : !model_zone_holds(s->m, index, to, s->m->margin)) {
        fail_between(s, from, to, "the way ends in zone", index);
    }
}

WORLD_TEST(nodes_and_traces_end_in_a_room_that_holds_them) {
    stage s = {.f = f};
    for (uint32_t seed = 0; seed < seed_count(4); seed++) {
        build_lattice(&s, seed);
        pcz_vec3 from = {-50, 0, 0};
        const pcz_node node = add_cube(f, outdoors(f), stage_point(&s, from));
        update(f);
        for (uint32_t step = 0; step < 3000; step++) {
            const pcz_vec3 to = lattice_point(&s);
            const pcz_trace_desc path = {stage_point(&s, from), stage_point(&s, to),
                                         .zone = home_of(f, node)};
            expect_in_zone(&s, trace(f, path)->zone, from, to);
            assert_ok(f, pcz_node_set_position(f->world, node, path.to));
            assert_ok(f, pcz_world_update(f->world, NULL));
            expect_in_zone(&s, home_of(f, node), from, to);
            from = to;
        }
    }
}

/* With no walls, portals hide nothing: the answer is what the frustum, or the ray, meets. */
WORLD_TEST(views_and_rays_find_all_that_is_in_line) {
    stage s = {.f = f};
    for (uint32_t seed = 0; seed < seed_count(4); seed++) {
        build_lattice(&s, seed);
        for (uint32_t i = 0; i < 100; i++) {
            const pcz_vec3 eye = lattice_point(&s);
            const pcz_vec3 forward = v3_sub(lattice_point(&s), eye);
            if (v3_length(forward) < 1) {
                continue;
            }
            const uint32_t zone = model_locate(s.m, v3_step(eye, rng_direction(&s.random), 1e-7));
            const pcz_camera camera =
                square_camera(s.m->zones[zone].handle, stage_point(&s, eye), forward);
            const pcz_visible *visible = cull(f, (pcz_view_desc){camera, .budget = i % 3});
            const pcz_hits *hits = cast_ray(
                f, (pcz_ray_desc){camera.eye, forward, .zone = camera.zone, .mode = PCZ_RAY_ALL});
            for (uint32_t k = 0; k < s.m->node_count; k++) {
                const model_node *node = &s.m->nodes[k];
                line ray = {eye, v3_unit(forward), 0.2, 900};
                if (node->is_object && box_cuts_line(box_grown(node->box, -s.m->margin), &ray)) {
                    if (!hit_on(hits, node->handle)) {
                        fail_between(&s, eye, v3_add(eye, forward), "a ray misses a node of zone",
                                     node->home);
                    }
                    s.sum.hits++;
                }
                const pcz_vec3 offset = v3_sub(box_center(node->box), eye);
                if (node->is_object && v3_length(offset) > 0.2 &&
                    v3_dot(v3_unit(offset), v3_unit(forward)) > 0.71) {
                    if (!sees(visible, node->handle)) {
                        fail_between(&s, eye, v3_add(eye, forward), "a view misses a node of zone",
                                     node->home);
                    }
                }
            }
        }
    }
    assert_true(s.sum.hits > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(nodes_and_traces_end_in_a_room_that_holds_them),
        world_test(views_and_rays_find_all_that_is_in_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
