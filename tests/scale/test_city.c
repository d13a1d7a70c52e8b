/* One outdoor zone with many houses: the work of an edit or a search follows what is near it. */
#include "kit/graph_test.h"
#include "support/random.h"

#include <stdio.h>

enum { MOST_HOUSES = 400, ROW = 20 };

typedef struct suburb {
    uint32_t count;
    pcz_node plots[MOST_HOUSES];
    pcz_zone rooms[MOST_HOUSES];
    pcz_portal doors[MOST_HOUSES];
    pcz_light lamps[MOST_HOUSES], sun;
} suburb;

static pcz_vec3 plot_at(uint32_t i) {
    const uint32_t row = i / ROW;
    return v3(20.0 * (i % ROW), 0, 20.0 * row);
}

static pcz_portal add_outer(fixture *f, pcz_zone zone, doorway way) {
    return add_portal(
        f,
        (pcz_portal_desc){.zone = zone, .shape = doorway_shape(&way), .flags = PCZ_PORTAL_OUTER});
}

/* Each house is placed, with a door at each end and a lamp before the one that faces the sun. */
static void build_suburb(fixture *f, suburb *t, uint32_t count) {
    fixture_reset(f);
    assert_ok(f, pcz_zone_set_flags(f->world, outdoors(f), PCZ_ZONE_SKY));
    t->count = count;
    for (uint32_t i = 0; i < count; i++) {
        t->plots[i] = add_node(f, (pcz_node_desc){.position = plot_at(i), .zone = outdoors(f)});
        const pcz_volume volume = {PCZ_VOLUME_BOX, .box = {{-5, -2, -5}, {5, 2, 5}}};
        t->rooms[i] = add_zone(f, (pcz_zone_desc){.volume = volume, .carrier = t->plots[i]});
        add_outer(f, t->rooms[i], doorway_at(-5, -1, 1));
        t->doors[i] = add_outer(f, t->rooms[i], doorway_reversed(doorway_at(5, -1, 1)));
        const pcz_node post =
            add_node(f, (pcz_node_desc){.position = v3_add(plot_at(i), v3(0, 0, 7))});
        t->lamps[i] = add_light(f, (pcz_light_desc){.node = post, .range = 4});
    }
    const pcz_node sky = add_node(f, (pcz_node_desc){.rotation = turn_about(v3(1, 0, 0), -0.1)});
    t->sun = add_light(f, (pcz_light_desc){.node = sky, .kind = PCZ_LIGHT_SUN});
    update(f);
}

static uint32_t work_of_update(fixture *f) {
    const pcz_update *report = update(f);
    return report->nodes_touched + report->portals_touched + report->light_paths_traced;
}

ONE_WORLD_TEST(an_edit_costs_the_same_among_ten_times_the_houses) {
    static suburb t;
    uint32_t work[2][3];
    for (uint32_t size = 0; size < 2; size++) {
        build_suburb(f, &t, size ? MOST_HOUSES : MOST_HOUSES / 10);
        assert_ok(f, pcz_portal_set_openness(f->world, t.doors[1], 0));
        work[size][0] = work_of_update(f);
        assert_ok(f,
                  pcz_node_set_position(f->world, t.plots[2], v3_add(plot_at(2), v3(0.5, 0, 0))));
        work[size][1] = work_of_update(f);
        add_door(f, add_zone(f, (pcz_zone_desc){0}), outdoors(f), doorway_at(-9, -1, 1));
        work[size][2] = work_of_update(f);
    }
    assert_memory_equal(work[0], work[1], sizeof work[0]);
    assert_in_range(work[0][0], 3, 10);
}

static bool reaches(fixture *f, pcz_light light, pcz_zone zone) {
    static pcz_light lights[2 * MOST_HOUSES];
    uint32_t count = 0;
    uint32_t times = 0;
    assert_ok(f, pcz_zone_lights(f->world, zone, lights, COUNT_OF(lights), &count));
    for (uint32_t i = 0; i < count; i++) {
        times += lights[i].bits == light.bits;
    }
    assert_in_range(times, 0, 1);
    return times;
}

/* Each path but the sky's comes from that, and has the planes of the door that it names. */
static void expect_sun_in(fixture *f, const suburb *t, const bool *is_shut) {
    static pcz_light_path paths[MOST_HOUSES + 1];
    uint32_t count = 0;
    uint32_t lit = 0;
    assert_ok(f, pcz_light_paths(f->world, t->sun, paths, COUNT_OF(paths), &count));
    for (uint32_t i = 1; i < count; i++) {
        pcz_plane planes[8];
        uint32_t plane_count = 0;
        assert_ok(f, pcz_light_path_planes(f->world, t->sun, i, planes, 8, &plane_count));
        assert_true(paths[i].parent == 0 && plane_count == 5);
        pcz_zone_desc zone;
        assert_ok(f, pcz_zone_get(f->world, paths[i].zone, &zone));
        const pcz_vec3 inside = v3_add(position_of(f, zone.carrier), v3(0, 0, 4.9));
        for (uint32_t k = 0; k < plane_count; k++) {
            assert_true(v3_dot(planes[k].normal, inside) + planes[k].offset > 0);
        }
    }
    for (uint32_t i = 0; i < t->count; i++) {
        assert_int_equal(reaches(f, t->sun, t->rooms[i]), !is_shut[i]);
        assert_int_equal(reaches(f, t->lamps[i], t->rooms[i]), !is_shut[i]);
        lit += !is_shut[i];
    }
    assert_int_equal(count, 1 + lit);
    assert_status(f, pcz_light_path_planes(f->world, t->sun, count, NULL, 0, &lit),
                  PCZ_ERROR_NOT_FOUND);
}

ONE_WORLD_TEST(the_sun_and_the_lamps_follow_doors_that_shut_go_and_come_back) {
    static suburb t;
    bool is_shut[MOST_HOUSES] = {0};
    build_suburb(f, &t, 70);
    assert_int_equal(pcz_world_lights(f->world, NULL, 0), t.count + 1);
    rng random = {1};
    for (uint32_t step = 0; step < 100; step++) {
        snprintf(f->context, sizeof f->context, "step %u", step);
        const uint32_t i = rng_below(&random, t.count);
        if (!t.doors[i].bits) {
            t.doors[i] = add_outer(f, t.rooms[i], doorway_reversed(doorway_at(5, -1, 1)));
        } else if (!is_shut[i] && rng_chance(&random, 0.5)) {
            assert_ok(f, pcz_portal_destroy(f->world, t.doors[i]));
            t.doors[i] = (pcz_portal){0};
        } else {
            assert_ok(f, pcz_portal_set_openness(f->world, t.doors[i], is_shut[i]));
        }
        is_shut[i] = !is_shut[i];
        update(f);
        expect_sun_in(f, &t, is_shut);
    }
}

ONE_WORLD_TEST(a_node_and_a_view_get_just_the_lights_near_them) {
    static suburb t;
    build_suburb(f, &t, MOST_HOUSES);
    const pcz_vec3 near = v3_add(plot_at(45), v3(1, 0, 8));
    const pcz_node cube = add_cube(f, NO_ZONE, near);
    update(f);
    pcz_light_share shares[4];
    uint32_t count = 0;
    assert_ok(f, pcz_node_lights(f->world, cube, shares, COUNT_OF(shares), &count));
    assert_int_equal(count, 2);
    assert_same(shares[0].light, t.sun);
    assert_same(shares[1].light, t.lamps[45]);
    pcz_camera camera = square_camera(NO_ZONE, near, AHEAD);
    camera.z_far = 6;
    assert_int_equal(cull(f, (pcz_view_desc){.camera = camera})->light_count, 2);
}

/* A search keeps a record of each step, so its memory counts its work. */
static size_t cost_of(fixture *f, pcz_vec3 to, bool is_set) {
    const pcz_allocator allocator = pcz_world_allocator(f->world);
    const size_t before = f->memory.live_bytes;
    pcz_graph *graph = NULL;
    assert_ok(f, pcz_graph_create(&allocator, &graph));
    if (is_set) {
        const pcz_zone_set *set = NULL;
        const pcz_visible_set_desc desc = {.zone = outdoors(f), .budget = 8};
        assert_ok(f, pcz_graph_visible_set(graph, f->world, &desc, &set));
        assert_true(set->exact && set->count == pcz_world_zones(f->world, NULL, 0));
    } else {
        const pcz_path *path = NULL;
        const pcz_path_desc desc = {.to = {.position = to}};
        assert_ok(f, pcz_graph_path(graph, f->world, &desc, &path));
        assert_true(path->reachable && path->portal_count == 2);
    }
    const size_t cost = f->memory.live_bytes - before;
    pcz_graph_destroy(graph);
    return cost;
}

ONE_WORLD_TEST(a_path_or_a_visible_set_does_not_go_through_every_house) {
    static suburb t;
    size_t costs[2][3];
    for (uint32_t size = 0; size < 2; size++) {
        build_suburb(f, &t, size ? MOST_HOUSES : MOST_HOUSES / 10);
        costs[size][0] = cost_of(f, plot_at(1), false);
        costs[size][1] = cost_of(f, plot_at(t.count - 1), false);
        costs[size][2] = cost_of(f, plot_at(0), true);
    }
    assert_true(costs[1][0] <= 2 * costs[0][0]);
    assert_true(costs[1][1] <= 25 * costs[0][1]);
    assert_true(costs[1][2] <= 25 * costs[0][2]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(an_edit_costs_the_same_among_ten_times_the_houses),
        world_test(the_sun_and_the_lamps_follow_doors_that_shut_go_and_come_back),
        world_test(a_node_and_a_view_get_just_the_lights_near_them),
        world_test(a_path_or_a_visible_set_does_not_go_through_every_house),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
