/* The streamer, over a row of tiles that are box-portal zones in the default zone. */
#include "support/random.h"
#include "support/scenes.h"

#include <pcz/kit/stream.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

enum { TILE_COUNT = 24, OBJECT_COUNT = 40, SIDE = 17, WIDTH = 100 };

typedef struct land {
    fixture *f;
    pcz_zone tiles[TILE_COUNT];
    pcz_streamer *streamer;
    const pcz_stream_report *report;
    uint32_t counts[5]; /* of each kind of event */
    char failure[128];
    atomic_uint_fast64_t broken; /* a bit for each tile that fails to load */
    atomic_bool stalled;
} land;

static pcz_status load_tile(void *user, const pcz_stream_job *job, pcz_content **out,
                            pcz_error *error) {
    land *l = user;
    while (l->stalled && !pcz_stream_job_is_cancelled(job)) {
        sched_yield();
    }
    if (l->broken >> job->id & 1) {
        snprintf(error->message, sizeof error->message, "tile %u is damaged", (unsigned)job->id);
        return PCZ_ERROR_FORMAT;
    }
    static const uint16_t heights[SIDE * SIDE];
    const double west = (double)job->id * WIDTH;
    const pcz_option options[] = {
        {"heights", PCZ_OPTION_BYTES, .bytes = heights, .byte_count = sizeof heights},
        {"columns", PCZ_OPTION_INTEGER, .integer = SIDE},
        {"rows", PCZ_OPTION_INTEGER, .integer = SIDE},
        {"size_x", PCZ_OPTION_REAL, .real = WIDTH},
        {"size_z", PCZ_OPTION_REAL, .real = WIDTH},
        {"origin_x", PCZ_OPTION_REAL, .real = west}};
    pcz_content_object objects[OBJECT_COUNT];
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        objects[i] =
            (pcz_content_object){i, .bounds = box_round(v3(west + 2.5 * i, 1, 50), v3(1, 1, 1))};
    }
    const pcz_content_desc desc = {"terrain", options, COUNT_OF(options), OBJECT_COUNT,
                                   .objects = objects};
    return pcz_content_create(job->world, &desc, out, error);
}

static void add_tile(land *l, uint32_t index, uint64_t size) {
    const pcz_vec3 center = {(index + 0.5) * WIDTH, 0, 50};
    const pcz_vec3 half = {50, 50, 50};
    l->tiles[index] =
        add_zone(l->f, (pcz_zone_desc){.flags = PCZ_ZONE_UNLOADED,
                                       .id = index,
                                       .volume = {PCZ_VOLUME_BOX, .box = box_round(center, half)}});
    add_portal(l->f,
               (pcz_portal_desc){NULL, outdoors(l->f), l->tiles[index],
                                 .shape = {PCZ_SHAPE_BOX, .center = center, .half_size = half}});
    assert_ok(l->f, pcz_streamer_add(l->streamer, l->tiles[index], size));
}

static uint64_t tile_size(land *l) {
    pcz_content *content = NULL;
    assert_ok(l->f, load_tile(l, &(pcz_stream_job){.world = l->f->world}, &content, NULL));
    const uint64_t size = pcz_content_size(content);
    pcz_content_destroy(content);
    return size;
}

/* Loads within 120 and unloads past 220. */
static void start(land *l, double budget_in_tiles, double guess_in_tiles) {
    const double size = (double)tile_size(l);
    const pcz_streamer_desc desc = {load_tile, l, 120, 220,
                                    .budget = (uint64_t)(budget_in_tiles * size)};
    assert_ok(l->f, pcz_streamer_create(l->f->world, &desc, &l->streamer, NULL));
    for (uint32_t i = 0; i < TILE_COUNT; i++) {
        add_tile(l, i, (uint64_t)(guess_in_tiles * size));
    }
    update(l->f);
}

static void step(land *l, double x, const pcz_visible *visible) {
    const pcz_spot spot = {.position = {x, 5, 50}};
    assert_ok(l->f,
              pcz_streamer_update(l->streamer, &(pcz_stream_focus){&spot, 1, .visible = visible},
                                  &l->report));
    for (uint32_t i = 0; i < l->report->event_count; i++) {
        const pcz_stream_event *event = &l->report->events[i];
        l->counts[event->kind]++;
        if (event->kind == PCZ_STREAM_FAILED) {
            snprintf(l->failure, sizeof l->failure, "%s", event->message);
        }
    }
    update(l->f);
}

/* Returns a bit for each tile that then has ground. */
static uint32_t settle(land *l, double x) {
    for (uint32_t i = 0; i < 2 * TILE_COUNT; i++) {
        step(l, x, NULL);
        pcz_streamer_wait(l->streamer);
    }
    uint32_t loaded = 0;
    for (uint32_t i = 0; i < TILE_COUNT; i++) {
        loaded |=
            (uint32_t)(pcz_zone_geometry_bounds(l->f->world, l->tiles[i], &(pcz_box){0}) == PCZ_OK)
            << i;
    }
    return loaded;
}

ONE_WORLD_TEST(tiles_load_within_one_distance_and_unload_past_another) {
    land l = {.f = f};
    start(&l, 0, 1);
    assert_int_equal(settle(&l, 250), 0xe);
    assert_true(l.report->loaded == 3 && l.report->missing == 0 &&
                l.report->bytes == 3 * tile_size(&l));
    const pcz_hits *hits =
        cast_ray(f, (pcz_ray_desc){.origin = {290, 20, 10}, .direction = {1, -1, 0}});
    assert_same(hits->hits[0].zone, l.tiles[3]);
    assert_int_equal(settle(&l, 390), 0x3e);
    assert_int_equal(settle(&l, 250), 0x1e);
    assert_int_equal(settle(&l, 450), 0x3c);
    assert_int_equal(l.counts[PCZ_STREAM_LOADED] - l.counts[PCZ_STREAM_UNLOADED], 4);
    assert_int_equal(pcz_world_nodes(f->world, NULL, 0), 4 * OBJECT_COUNT);
    pcz_streamer_destroy(l.streamer);
}

ONE_WORLD_TEST(the_nearest_tiles_get_the_budget_and_do_not_take_turns) {
    land l = {.f = f};
    start(&l, 2.5, 0.1);
    assert_int_equal(settle(&l, 240), 0x6);
    assert_int_equal(l.report->missing, 1);
    const uint32_t loads = l.counts[PCZ_STREAM_LOADED];
    assert_int_equal(settle(&l, 255) & settle(&l, 245), 0x6);
    assert_int_equal(l.counts[PCZ_STREAM_LOADED], loads);
    assert_int_equal(settle(&l, 290), 0xc);
    pcz_streamer_destroy(l.streamer);
}

ONE_WORLD_TEST(a_tile_larger_than_the_budget_fails) {
    land l = {.f = f};
    start(&l, 0.5, 0.1);
    assert_int_equal(settle(&l, 50), 0);
    assert_string_equal(l.failure, "the zone is larger than the whole budget");
    pcz_streamer_destroy(l.streamer);
}

ONE_WORLD_TEST(a_failed_load_is_reported_once_and_can_be_tried_again) {
    land l = {.f = f, .broken = 1 << 2};
    start(&l, 0, 1);
    assert_int_equal(settle(&l, 250), 0xa);
    assert_int_equal(l.counts[PCZ_STREAM_FAILED], 1);
    assert_string_equal(l.failure, "tile 2 is damaged");
    l.broken = 0;
    assert_ok(f, pcz_streamer_retry(l.streamer, l.tiles[2]));
    assert_int_equal(settle(&l, 250), 0xe);
    assert_status(f, pcz_streamer_add(l.streamer, l.tiles[9], 1), PCZ_ERROR_DUPLICATE);
    assert_status(f, pcz_streamer_add(l.streamer, outdoors(f), 1), PCZ_ERROR_ARGUMENT);
    pcz_streamer_destroy(l.streamer);
}

ONE_WORLD_TEST(a_slow_load_holds_nothing_up_and_is_cancelled_when_left_behind) {
    land l = {.f = f};
    start(&l, 0, 1);
    l.stalled = true;
    step(&l, 250, NULL);
    step(&l, 250, NULL);
    assert_int_equal(l.report->loading, 3);
    assert_int_equal(settle(&l, -1000), 0);
    assert_true(l.counts[PCZ_STREAM_CANCELLED] == 3 && l.report->bytes == 0);
    step(&l, 250, NULL);
    pcz_streamer_destroy(l.streamer);
}

ONE_WORLD_TEST(what_a_view_wants_is_loaded_however_far) {
    land l = {.f = f};
    start(&l, 0, 1);
    const pcz_visible *visible = NULL;
    for (uint32_t i = 0; i < TILE_COUNT; i++) {
        visible = look(f, NO_ZONE, v3(50, 5, 50), v3(1, 0, 0));
        step(&l, 50, visible);
        pcz_streamer_wait(l.streamer);
    }
    assert_true(visible->wanted_count == 0 && l.report->loaded == 11);
    pcz_streamer_destroy(l.streamer);
}

ONE_WORLD_TEST(a_zone_that_a_blocker_hides_is_loaded_and_kept) {
    static const float corners[][3] = {{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}};
    static const uint32_t indices[] = {0, 1, 2};
    const doorway door = doorway_at(-1000, -1, 1);
    land l = {.f = f};
    start(&l, 0, 1);
    const pcz_zone cellar = add_zone(f, (pcz_zone_desc){.flags = PCZ_ZONE_UNLOADED});
    add_portal(f, (pcz_portal_desc){NULL, outdoors(f), cellar, .shape = doorway_shape(&door)});
    assert_ok(f, pcz_streamer_add(l.streamer, cellar, 0));
    const pcz_node wall =
        add_node(f, (pcz_node_desc){.position = {0, 0, -520}, .bounds = cube_of(9)});
    const pcz_blocker_desc mesh = {corners[0], 0, 3, indices, .triangle_count = 1};
    pcz_blocker blocker;
    assert_ok(f, pcz_blocker_create(f->world, &mesh, &blocker));
    assert_ok(f, pcz_node_set_blocker(f->world, wall, blocker));
    update(f);
    const pcz_view_desc desc = {.camera.eye = {0, 0, -500}, .flags = PCZ_VIEW_OCCLUSION};
    for (uint32_t i = 0; i < 6; i++) {
        const pcz_visible *visible = cull(f, desc);
        assert_true(!sees_zone(visible, cellar) && visible->blocked_zone_count == 1);
        step(&l, -500, visible);
        pcz_streamer_wait(l.streamer);
    }
    assert_true(l.report->loaded == 1 && l.counts[PCZ_STREAM_UNLOADED] == 0);
    pcz_streamer_destroy(l.streamer);
}

static void *look_about(void *user) {
    const land *l = user;
    pcz_view *view = NULL;
    const pcz_visible *visible = NULL;
    const pcz_chunks *chunks = NULL;
    const pcz_view_desc desc = {.camera = {.eye = {0, 20, 50}, .forward = {1, 0, 0}}};
    const bool worked = pcz_view_create(NULL, &view) == PCZ_OK &&
                        pcz_view_cull(view, l->f->world, &desc, &visible) == PCZ_OK &&
                        pcz_view_chunks(view, l->f->world, NULL, &chunks) == PCZ_OK &&
                        visible->zone_count > TILE_COUNT / 2;
    pcz_view_destroy(view);
    return worked ? user : NULL;
}

static void upset_something(land *l, rng *random) {
    const uint32_t index = rng_below(random, TILE_COUNT);
    pcz_node first = {0};
    uint32_t count = 0;
    assert_ok(l->f, pcz_zone_content(l->f->world, l->tiles[index], &first, 1, &count));
    if (count > 0) {
        pcz_node_set_position(l->f->world, first, v3(rng_between(random, 0, 2400), 1, 50));
    }
    l->broken = rng_chance(random, 0.2) ? rng_next(random) : 0;
    if (rng_chance(random, 0.05)) {
        assert_ok(l->f, pcz_zone_destroy(l->f->world, l->tiles[index]));
        update(l->f);
        add_tile(l, index, 0);
        assert_ok(l->f, pcz_world_relocate(l->f->world, cube_of(1e4)));
    }
}

WORLD_TEST(random_flights_among_movers_and_views_keep_the_world_whole) {
    land l = {.f = f};
    rng random = {5};
    start(&l, 4.5, 1);
    const uint64_t budget = (uint64_t)(4.5 * (double)tile_size(&l));
    pcz_node movers[20];
    for (uint32_t i = 0; i < COUNT_OF(movers); i++) {
        movers[i] =
            add_node(f, (pcz_node_desc){.position = {100.0 * i, 3, 50}, .bounds = cube_of(8)});
    }
    double x = 0;
    for (uint32_t frame = 0; frame < seed_count(400); frame++) {
        x = rng_chance(&random, 0.05) ? rng_between(&random, 0, 2400)
                                      : fabs(x + rng_between(&random, -40, 50));
        for (uint32_t i = 0; i < COUNT_OF(movers); i++) {
            assert_ok(f, pcz_node_set_position(f->world, movers[i],
                                               v3(x + rng_between(&random, -200, 200), 3, 50)));
        }
        upset_something(&l, &random);
        step(&l, x, NULL);
        assert_true(l.report->bytes <= budget);
        assert_same(home_of(f, movers[0]), zone_at(f, position_of(f, movers[0])));
        pthread_t viewer;
        void *worked = NULL;
        assert_int_equal(pthread_create(&viewer, NULL, look_about, &l), 0);
        look(f, NO_ZONE, v3(x, 5, 50), v3(1, 0, 0));
        pthread_join(viewer, &worked);
        assert_non_null(worked);
        if (frame % 4 == 0) {
            pcz_streamer_wait(l.streamer);
        }
    }
    assert_true(l.counts[PCZ_STREAM_UNLOADED] > 20 && l.counts[PCZ_STREAM_FAILED] > 0);
    settle(&l, -1000);
    assert_int_equal(pcz_world_nodes(f->world, NULL, 0), COUNT_OF(movers));
    pcz_streamer_destroy(l.streamer);
}

ONE_WORLD_TEST(a_tile_in_a_destroyed_ones_slot_has_its_own_distance) {
    land l = {.f = f};
    start(&l, 0, 1);
    assert_int_equal(settle(&l, 250), 0xe);
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok(f, pcz_zone_destroy(f->world, l.tiles[i ? 20 : 2]));
        update(f);
        add_tile(&l, i ? 2 : 20, 1);
        step(&l, 250, NULL);
        step(&l, 250, NULL);
        assert_int_equal(l.counts[PCZ_STREAM_CANCELLED], 0);
    }
    pcz_streamer_wait(l.streamer);
    step(&l, 250, NULL);
    assert_int_equal(l.counts[PCZ_STREAM_LOADED], 4);
    pcz_streamer_destroy(l.streamer);
}

ONE_WORLD_TEST(a_tile_destroyed_while_it_loads_is_cancelled) {
    land l = {.f = f};
    start(&l, 1, 1);
    step(&l, 50, NULL);
    pcz_streamer_wait(l.streamer);
    assert_ok(f, pcz_zone_destroy(f->world, l.tiles[0]));
    step(&l, -20, NULL);
    assert_true(l.counts[PCZ_STREAM_CANCELLED] == 1 && l.counts[PCZ_STREAM_FAILED] == 0);
    pcz_streamer_destroy(l.streamer);
}

ONE_WORLD_TEST(a_tile_that_only_a_child_view_sees_is_loaded) {
    land l = {.f = f};
    start(&l, 0, 1);
    const pcz_visible beyond = {.zones = &(pcz_visible_zone){.zone = l.tiles[9]}, .zone_count = 1};
    const pcz_visible top = {.children = &(pcz_child_view){.visible = &beyond}, .child_count = 1};
    step(&l, -500, &top);
    pcz_streamer_wait(l.streamer);
    step(&l, -500, &top);
    assert_int_equal(l.report->loaded, 1);
    pcz_streamer_destroy(l.streamer);
}

ONE_WORLD_TEST(after_a_jump_the_new_tile_comes_before_the_old_ones_go) {
    land l = {.f = f};
    start(&l, 0, 1);
    assert_int_equal(settle(&l, 250), 0xe);
    const uint32_t loaded = l.counts[PCZ_STREAM_LOADED];
    step(&l, 2050, NULL);
    pcz_streamer_wait(l.streamer);
    step(&l, 2050, NULL);
    assert_int_equal(l.counts[PCZ_STREAM_LOADED], loaded + 1);
    assert_ok(f, pcz_zone_geometry_bounds(f->world, l.tiles[20], &(pcz_box){0}));
    assert_int_equal(settle(&l, 2050), 7 << 19);
    pcz_streamer_destroy(l.streamer);
}

ONE_WORLD_TEST(a_spot_that_keeps_jumping_does_not_hold_up_another) {
    land l = {.f = f};
    start(&l, 0, 1);
    for (uint32_t i = 0; i < 80; i++) { /* so that a search takes several updates */
        const pcz_zone closet = add_zone(f, (pcz_zone_desc){0});
        const pcz_shape ball = {PCZ_SHAPE_SPHERE, .center = {220 + i, 5, 50}, .radius = 0.4};
        add_portal(f, (pcz_portal_desc){NULL, outdoors(f), closet, .shape = ball});
    }
    update(f);
    for (uint32_t i = 0; i < 60; i++) {
        /* The first creeps 20 m, to within reach of tile 4. */
        const pcz_spot spots[] = {{.position = {i < 5 ? 270 : 290, 5, 50}},
                                  {.position = {5000.0 + 100 * i, 5, 50}}};
        assert_ok(
            f, pcz_streamer_update(l.streamer, &(pcz_stream_focus){spots, .spot_count = 2}, NULL));
        pcz_streamer_wait(l.streamer);
        update(f);
    }
    assert_ok(f, pcz_zone_geometry_bounds(f->world, l.tiles[4], &(pcz_box){0}));
    pcz_streamer_destroy(l.streamer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(tiles_load_within_one_distance_and_unload_past_another),
        world_test(the_nearest_tiles_get_the_budget_and_do_not_take_turns),
        world_test(a_tile_larger_than_the_budget_fails),
        world_test(a_failed_load_is_reported_once_and_can_be_tried_again),
        world_test(a_slow_load_holds_nothing_up_and_is_cancelled_when_left_behind),
        world_test(what_a_view_wants_is_loaded_however_far),
        world_test(a_zone_that_a_blocker_hides_is_loaded_and_kept),
        world_test(random_flights_among_movers_and_views_keep_the_world_whole),
        world_test(a_tile_in_a_destroyed_ones_slot_has_its_own_distance),
        world_test(a_tile_destroyed_while_it_loads_is_cancelled),
        world_test(a_tile_that_only_a_child_view_sees_is_loaded),
        world_test(after_a_jump_the_new_tile_comes_before_the_old_ones_go),
        world_test(a_spot_that_keeps_jumping_does_not_hold_up_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
