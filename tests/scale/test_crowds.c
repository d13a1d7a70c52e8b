/* Zones that take thousands of nodes at once, and views that are run very often. */
#include "support/random.h"
#include "support/scenes.h"

enum { CROWD = 5000 };

typedef struct crowd {
    pcz_node nodes[2 * CROWD];
    pcz_vec3 positions[2 * CROWD];
    uint32_t count;
    rng random;
} crowd;

/* In the hall's first room, many of them in its door; `spread` of zero puts all at one point. */
static void add_crowd(fixture *f, crowd *c, pcz_zone zone, double spread) {
    for (const uint32_t end = c->count + CROWD; c->count < end; c->count++) {
        c->positions[c->count] =
            v3(spread * rng_between(&c->random, -1, 1), spread * rng_between(&c->random, -0.4, 0.4),
               0.01 + spread * rng_between(&c->random, 0, 1));
        c->nodes[c->count] = add_node(f, (pcz_node_desc){.id = c->count,
                                                         .zone = zone,
                                                         .position = c->positions[c->count],
                                                         .bounds = cube_of(0.125)});
    }
}

static void expect_boxes_to_find_them(fixture *f, crowd *c, pcz_zone zone) {
    for (int i = 0; i < 20; i++) {
        const pcz_vec3 center = c->positions[rng_below(&c->random, c->count)];
        const pcz_hits *hits =
            overlap(f, (pcz_overlap_desc){PCZ_OVERLAP_BOX, .center = center,
                                          .half_size = {0.5, 9, 9}, .zone = zone});
        uint32_t expected = 0;
        for (uint32_t k = 0; k < c->count; k++) {
            expected += fabs(c->positions[k].x - center.x) <= 0.625;
        }
        assert_int_equal(hits->count, expected);
        for (uint32_t k = 0; k < hits->count; k++) {
            assert_same(hits->hits[k].node, c->nodes[hits->hits[k].id]);
            assert_true(fabs(c->positions[hits->hits[k].id].x - center.x) <= 0.625);
        }
    }
}

WORLD_TEST(crowds_keep_their_handles_and_ids) {
    static crowd c;
    c = (crowd){.random = {5}};
    const hall h = build_hall(f);
    for (int wave = 0; wave < 2; wave++) {
        add_crowd(f, &c, h.a, 4);
        just_update(f);
        expect_boxes_to_find_them(f, &c, h.a);
    }
    for (uint32_t i = 0; i < c.count; i++) {
        c.positions[i].x = -c.positions[i].x;
    }
    assert_ok(f, pcz_node_set_positions(f->world, c.nodes, c.positions, c.count));
    just_update(f);
    expect_boxes_to_find_them(f, &c, h.a);
}

WORLD_TEST(a_crowd_at_one_point_of_a_door_is_seen_once_from_either_side) {
    static crowd c;
    c = (crowd){0};
    const hall h = build_hall(f);
    add_crowd(f, &c, h.a, 0);
    just_update(f);
    assert_int_equal(look_down_hall(f, &h)->object_count, CROWD);
    assert_ok(f, pcz_portal_set_openness(f->world, h.ab, 0));
    assert_ok(f, pcz_node_destroy(f->world, c.nodes[17]));
    just_update(f);
    const pcz_visible *seen = look(f, h.b, v3(0, 0, -5), BEHIND);
    assert_int_equal(seen->object_count, CROWD - 1);
    assert_false(sees(seen, c.nodes[17]));
}

ONE_WORLD_TEST(a_crowd_that_memory_ran_out_for_is_whole_after_the_next_update) {
    static crowd c;
    c = (crowd){.random = {6}};
    const hall h = build_hall(f);
    add_crowd(f, &c, h.a, 4);
    uint32_t failures = 0;
    for (pcz_status status = PCZ_ERROR_MEMORY; status != PCZ_OK;) {
        counting_allocator_fail_once(&f->memory, 1);
        status = pcz_world_update(f->world, NULL);
        counting_allocator_recover(&f->memory);
        failures += status == PCZ_ERROR_MEMORY;
    }
    assert_true(failures > 0);
    update(f);
    expect_boxes_to_find_them(f, &c, h.a);
}

ONE_WORLD_TEST(the_room_for_a_crowds_events_is_given_back) {
    static crowd c;
    c = (crowd){.random = {6}};
    add_crowd(f, &c, NO_ZONE, 4);
    assert_int_equal(just_update(f)->event_count, CROWD);
    const size_t busy = f->memory.live_bytes;
    for (int i = 0; i < 100; i++) {
        just_update(f);
    }
    assert_true(f->memory.live_bytes + CROWD * sizeof(pcz_event) <= busy);
}

static size_t bytes_after_a_load(fixture *f, bool small_zone_last) {
    fixture_reset(f);
    const pcz_zone shed = add_zone(f, (pcz_zone_desc){0});
    for (uint32_t i = 0; i <= 70000; i++) {
        const pcz_zone zone = i == (small_zone_last ? 70000 : 0) ? shed : outdoors(f);
        add_node(f, (pcz_node_desc){.zone = zone, .bounds = cube_of(1), .flags = PCZ_NODE_QUIET});
    }
    just_update(f);
    return f->memory.live_bytes;
}

ONE_WORLD_TEST(the_scratch_of_a_great_load_is_given_back_whichever_zone_came_last) {
    assert_int_equal(bytes_after_a_load(f, true), bytes_after_a_load(f, false));
}

/* A view tells one search of a zone from another by a number of 16 bits. */
ONE_WORLD_TEST(what_was_last_seen_very_many_runs_ago_is_seen_again) {
    const pcz_node ahead = add_cube(f, NO_ZONE, v3(0, 0, -5));
    add_cube(f, NO_ZONE, v3(0, 0, 5));
    update(f);
    for (uint32_t gap = UINT16_MAX; gap <= UINT16_MAX + 1; gap++) {
        assert_true(sees(look(f, NO_ZONE, v3(0, 0, 0), AHEAD), ahead));
        for (uint32_t i = 1; i < gap; i++) {
            assert_int_equal(look(f, NO_ZONE, v3(0, 0, 0), BEHIND)->object_count, 1);
        }
    }
    const pcz_visible *seen = look(f, NO_ZONE, v3(0, 0, 0), AHEAD);
    assert_true(sees(seen, ahead));
    assert_int_equal(seen->plugin_faults, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(crowds_keep_their_handles_and_ids),
        world_test(a_crowd_at_one_point_of_a_door_is_seen_once_from_either_side),
        world_test(a_crowd_that_memory_ran_out_for_is_whole_after_the_next_update),
        world_test(the_room_for_a_crowds_events_is_given_back),
        world_test(the_scratch_of_a_great_load_is_given_back_whichever_zone_came_last),
        world_test(what_was_last_seen_very_many_runs_ago_is_seen_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
