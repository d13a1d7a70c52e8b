/* Public id Tech 4 levels, against the portals and the plane tree that the oracle reads itself. */
#include "oracle/public_level.h"
#include "oracle/route.h"
#include "oracle/stage.h"

enum { PROP_COUNT = 400, WALKER_COUNT = 20 };

static pcz_box world_bounds(fixture *f, pcz_node node) {
    pcz_box box = {0};
    assert_ok(f, pcz_node_world_bounds(f->world, node, &box));
    return box;
}

/* The file's surfaces are taken as pcz has them. */
static void adopt_nodes(stage *s) {
    static pcz_node handles[MAX_NODES];
    model *m = s->m;
    const uint32_t count = pcz_world_nodes(s->f->world, handles, MAX_NODES);
    assert_true(count + PROP_COUNT <= MAX_NODES);
    m->extent = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        model_node *node = &m->nodes[model_add_node(m, NONE, v3(0, 0, 0))];
        node->handle = handles[i];
        node->bounds = world_bounds(s->f, handles[i]);
        node->is_object = v3_distance(node->bounds.min, node->bounds.max) > 0;
        node->home = stage_zone_index(s, home_of(s->f, handles[i]));
        node->zones.has[node->home] = true;
        assert_int_equal(zones_touched(s->f, handles[i]), 1);
        m->extent = box_with(box_with(m->extent, node->bounds.min), node->bounds.max);
    }
    model_settle(m);
}

/* False, having skipped the test, if the file is absent. */
static bool open_level(stage *s, const char *name) {
    fixture *f = s->f;
    model *m = open_public_level(f, name, f->zone_type);
    if (!m) {
        return false;
    }
    m->margin = 0.01;
    m->zones[OUTSIDE].handle = outdoors(f);
    s->m = m;
    s->how.turn = (pcz_quat){0, 0, 0, 1};
    adopt_nodes(s);
    return true;
}

/* In open space, and near something. */
static pcz_vec3 open_point(stage *s) {
    const model *m = s->m;
    for (;;) {
        const pcz_box near = m->portal_count > 0 && rng_chance(&s->random, 0.3)
                                 ? m->portals[rng_below(&s->random, m->portal_count)].bounds
                                 : m->nodes[rng_below(&s->random, m->node_count)].box;
        const pcz_vec3 point = rng_in_box(&s->random, box_grown(near, 40));
        if (model_locate(m, point) != OUTSIDE) {
            return point;
        }
    }
}

static void scatter_props(stage *s) {
    model *m = s->m;
    const uint32_t first = m->node_count;
    for (uint32_t i = 0; i < PROP_COUNT; i++) {
        const pcz_vec3 position = open_point(s);
        const uint32_t index = model_add_node(m, NONE, position);
        model_node *node = &m->nodes[index];
        node->is_object = true;
        node->bounds = cube_of(rng_between(&s->random, 1, 24));
        node->box = box_round(position, node->bounds.max);
        node->home = model_locate(m, position);
        stage_add_node(s, index, false);
    }
    update(s->f);
    model_settle(m);
    for (uint32_t i = first; i < m->node_count; i++) {
        compare_node(s, i);
    }
}

WORLD_TEST(views_miss_nothing_and_add_little) {
    for (uint32_t i = 0; i < COUNT_OF(LEVELS); i++) {
        stage s = {.f = f, .random = {i}};
        if (!open_level(&s, LEVELS[i])) {
            return;
        }
        scatter_props(&s);
        for (uint32_t k = 0; k < seed_count(40); k++) {
            lens view = {open_point(&s), .low = {-1.3, -0.8, 0}, {1.3, 0.8, 0}, 1, HUGE_VAL};
            view.rotation = rng_rotation(&s.random);
            view.zone = model_locate(s.m, view.eye);
            assert_same(zone_at(f, view.eye), s.m->zones[view.zone].handle);
            compare_view(&s, &view);
        }
        expect_tight_views(&s.sum);
    }
}

/* Often towards a portal of the walker's zone. Unless it is a ghost, it stops short of walls. */
static pcz_vec3 next_step(stage *s, pcz_vec3 from, bool ghost) {
    const model *m = s->m;
    const uint32_t zone = model_locate(m, from);
    pcz_vec3 heading = rng_direction(&s->random);
    for (uint32_t i = 0; i < (m->portal_count + 3) / 4; i++) {
        const model_portal *portal = &m->portals[rng_below(&s->random, m->portal_count)];
        if (portal->zone == zone || portal->target == zone) {
            heading = v3_unit(v3_sub(rng_in_box(&s->random, portal->bounds), from));
        }
    }
    const line path = {from, heading, 0, rng_between(&s->random, 1, 500)};
    const route way = follow_tree(m, path);
    const pcz_vec3 to = v3_step(from, heading, 0.9 * (ghost ? path.to : last_leg(&way)->to));
    const bool cramped = last_leg(&way)->to < 1;
    return cramped || model_locate(m, to) == OUTSIDE ? from : to;
}

static void walk_level(stage *s) {
    fixture *f = s->f;
    pcz_node walkers[WALKER_COUNT];
    pcz_vec3 places[WALKER_COUNT];
    for (uint32_t i = 0; i < WALKER_COUNT; i++) {
        places[i] = open_point(s);
        walkers[i] = add_node(f, (pcz_node_desc){.position = places[i], .bounds = cube_of(16)});
    }
    update(f);
    for (uint32_t step = 0; step < seed_count(1000); step++) {
        for (uint32_t i = 0; i < WALKER_COUNT; i++) {
            places[i] = next_step(s, places[i], i % 5 == 0);
        }
        assert_ok(f, pcz_node_set_positions(f->world, walkers, places, WALKER_COUNT));
        assert_ok(f, pcz_world_update(f->world, &f->update));
        for (uint32_t i = 0; i < WALKER_COUNT; i++) {
            assert_int_equal(stage_zone_index(s, home_of(f, walkers[i])),
                             model_locate(s->m, places[i]));
            s->sum.crossings += i % 5 ? count_events(f, walkers[i], PCZ_EVENT_CROSSED) : 0;
            s->sum.doubtful += i % 5 ? count_events(f, walkers[i], PCZ_EVENT_RELOCATED) : 0;
        }
    }
    update(f);
}

WORLD_TEST(long_walks_stay_in_the_zone_that_the_tree_names) {
    for (uint32_t i = 0; i < COUNT_OF(LEVELS); i++) {
        stage s = {.f = f, .random = {i}};
        if (!open_level(&s, LEVELS[i])) {
            return;
        }
        walk_level(&s);
        print_message("# %s: %lu crossings and %lu relocations on foot\n", LEVELS[i],
                      (unsigned long)s.sum.crossings, (unsigned long)s.sum.doubtful);
        assert_true(s.m->portal_count == 0 || s.sum.crossings > 200);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(views_miss_nothing_and_add_little),
        world_test(long_walks_stay_in_the_zone_that_the_tree_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
