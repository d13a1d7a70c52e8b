/* What a listener hears. Lengths are held against brute force in test_paths.c. */
#include "graph_test.h"

#include <pcz/kit/sound.h>
#include <string.h>

static pcz_soundscape *make_scape(fixture *f, pcz_soundscape_desc desc) {
    pcz_soundscape *scape = NULL;
    desc.allocator = pcz_world_allocator(f->world);
    assert_ok(f, pcz_soundscape_create(&desc, &scape, NULL));
    return scape;
}

static const pcz_hearing *listen_to(fixture *f, pcz_soundscape *scape, pcz_spot listener,
                                    pcz_spot source) {
    const pcz_hearing *hearing = NULL;
    update(f);
    assert_ok(f, pcz_soundscape_listen(scape, f->world, listener, &source, 1, &hearing));
    return hearing;
}

ONE_WORLD_TEST(a_source_behind_a_wall_comes_from_the_doorway_and_a_door_muffles_it) {
    const hall h = build_hall(f);
    pcz_soundscape *scape = make_scape(f, (pcz_soundscape_desc){.earshot = 12});
    const pcz_spot ear = spot_at(4, 0, 4);
    const pcz_spot bell = spot_at(4, 0, -4);
    const pcz_heard *heard = listen_to(f, scape, ear, bell)->sources;
    assert_true(heard->audible && heard->gain == 1);
    assert_near(heard->length, 10, 1e-9);
    assert_at(heard->direction, v3(-0.6, 0, -0.8), 1e-9);
    assert_at(heard->position, v3(-2, 0, -4), 1e-9);
    pcz_portal by = {0};
    uint32_t count = 0;
    assert_ok(f, pcz_soundscape_portals(scape, 0, &by, 1, &count));
    assert_true(count == 1 && by.bits == h.ab.bits);

    assert_ok(f, pcz_portal_set_openness(f->world, h.ab, 0.5));
    assert_near(listen_to(f, scape, ear, bell)->sources->gain, 0.6, 1e-12);
    assert_ok(f, pcz_portal_set_openness(f->world, h.ab, 0));
    assert_near(listen_to(f, scape, ear, bell)->sources->gain, 0.2, 1e-12);
    assert_false(listen_to(f, scape, ear, spot_at(0, 0, -9))->sources->audible);
    assert_ok(f, pcz_portal_set_blocks(f->world, h.ab, PCZ_CHANNEL_SOUND));
    assert_false(listen_to(f, scape, ear, bell)->sources->audible);
    pcz_soundscape_destroy(scape);
}

ONE_WORLD_TEST(sound_takes_the_long_way_when_that_is_louder) {
    const twin t = build_twin(f, true);
    pcz_soundscape *scape = make_scape(f, (pcz_soundscape_desc){0});
    assert_at(listen_to(f, scape, spot_at(2.5, 0, 3), spot_at(2.5, 0, -3))->sources->direction,
              AHEAD, 1e-9);
    assert_ok(f, pcz_portal_set_openness(f->world, t.right, 0));
    const pcz_heard *heard = listen_to(f, scape, spot_at(2.5, 0, 3), spot_at(2.5, 0, -3))->sources;
    assert_true(heard->gain == 1 && heard->direction.x < -0.8);
    pcz_soundscape_destroy(scape);
}

ONE_WORLD_TEST(sound_goes_through_a_teleporter) {
    const hall h = build_hall(f);
    add_shortcut(f, &h);
    pcz_soundscape *scape = make_scape(f, (pcz_soundscape_desc){.earshot = 10});
    assert_at(listen_to(f, scape, spot_at(3, 0, 5), spot_at(3, 0, -25))->sources->position,
              v3(3, 0, 0), 1e-9);
    pcz_soundscape_destroy(scape);
}

static void walk_through_door(fixture *f, pcz_soundscape *scape, bool listener_walks) {
    const pcz_spot walker = {.node = add_cube(f, NO_ZONE, v3(0.5, 0.2, 2.001))};
    const pcz_spot other = spot_at(-4, 1, -14);
    pcz_heard before = {0};
    double reverb = 0;
    for (uint32_t i = 0; i <= 2000; i++) {
        assert_ok(f, pcz_node_set_position(f->world, walker.node, v3(0.5, 0.2, 2.001 - 0.002 * i)));
        const pcz_hearing *now =
            listen_to(f, scape, listener_walks ? walker : other, listener_walks ? other : walker);
        if (i > 0) {
            assert_near(now->sources->length, before.length, 0.005);
            assert_near(now->sources->gain, before.gain, 0.005);
            assert_at(now->sources->direction, before.direction, 0.005);
            assert_near(now->environment.decay_time, reverb, 0.05);
        }
        before = *now->sources;
        reverb = now->environment.decay_time;
    }
}

ONE_WORLD_TEST(nothing_jumps_as_either_crosses_a_door_however_open) {
    const hall h = build_hall(f);
    pcz_soundscape *scape = make_scape(f, (pcz_soundscape_desc){.environment = {.decay_time = 1}});
    assert_ok(f, pcz_soundscape_set_environment(scape, f->world, h.b,
                                                &(pcz_environment){.decay_time = 3}));
    for (uint32_t i = 0; i < 6; i++) {
        assert_ok(f, pcz_portal_set_openness(f->world, h.ab, 0.5 * (i % 3)));
        walk_through_door(f, scape, i < 3);
    }
    assert_near(listen_to(f, scape, spot_at(0, 0, 2), spot_at(0, 0, 2))->environment.decay_time, 1,
                0);
    assert_near(listen_to(f, scape, spot_at(0, 0, 0), spot_at(0, 0, 2))->environment.decay_time, 2,
                1e-12);
    assert_near(listen_to(f, scape, spot_at(0, 0, -2), spot_at(0, 0, 2))->environment.decay_time, 3,
                0);
    pcz_soundscape_destroy(scape);
}

ONE_WORLD_TEST(a_source_that_has_gone_is_named) {
    pcz_soundscape *scape = make_scape(f, (pcz_soundscape_desc){0});
    const pcz_spot sources[] = {spot_at(0, 0, 0), {.node = add_cube(f, NO_ZONE, v3(0, 0, 0))}};
    assert_ok(f, pcz_node_destroy(f->world, sources[1].node));
    update(f);
    const pcz_hearing *hearing = NULL;
    assert_status(f, pcz_soundscape_listen(scape, f->world, sources[0], sources, 2, &hearing),
                  PCZ_ERROR_HANDLE);
    assert_non_null(strstr(pcz_soundscape_error(scape), "source 2 of 2"));
    pcz_soundscape_destroy(scape);
    assert_status(f, pcz_soundscape_create(&(pcz_soundscape_desc){.shut_gain = 2}, &scape, NULL),
                  PCZ_ERROR_ARGUMENT);
}

/* The most that a sound turns in one step of 2 mm, in degrees. */
static double sharpest_turn(fixture *f, pcz_vec3 from, pcz_vec3 way, pcz_spot source) {
    pcz_soundscape *scape = make_scape(f, (pcz_soundscape_desc){0});
    double least_cosine = 1;
    pcz_vec3 last = {0};
    for (int i = 0; i < 600; i++) {
        const pcz_spot ear = {.position = v3_step(from, way, 0.002 * i + 0.0003)};
        const pcz_heard *heard = listen_to(f, scape, ear, source)->sources;
        assert_true(heard->audible);
        least_cosine = i ? fmin(least_cosine, v3_dot(last, heard->direction)) : 1;
        last = heard->direction;
    }
    pcz_soundscape_destroy(scape);
    return acos(least_cosine) / degrees(1);
}

ONE_WORLD_TEST(sound_does_not_jump_where_a_volume_overshoots_its_door) {
    const pcz_zone hut = add_room(f, "hut", (pcz_box){{-5, -2, -10}, {5, 2, 0.3}});
    add_door(f, outdoors(f), hut, doorway_at(0, -1, 1));
    assert_true(sharpest_turn(f, v3(0.2, 0, 0.6), AHEAD, spot_at(1, 0, 8)) < 1);
    assert_true(sharpest_turn(f, v3(0.2, 0, 0.6), AHEAD, spot_at(1, 0, -8)) < 1);
}

ONE_WORLD_TEST(sound_does_not_jump_between_two_windows) {
    build_twin(f, true);
    assert_true(sharpest_turn(f, v3(-0.6, 0, 2), v3(1, 0, 0), spot_at(0, 0, -5)) < 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(a_source_behind_a_wall_comes_from_the_doorway_and_a_door_muffles_it),
        world_test(sound_takes_the_long_way_when_that_is_louder),
        world_test(sound_goes_through_a_teleporter),
        world_test(nothing_jumps_as_either_crosses_a_door_however_open),
        world_test(a_source_that_has_gone_is_named),
        world_test(sound_does_not_jump_where_a_volume_overshoots_its_door),
        world_test(sound_does_not_jump_between_two_windows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
