/* Each allocation of content, warps, lights and the kit fails in turn. A call that fails must say
 * so, leak nothing, and give the right answer when it is made again. */
#include "graph_test.h"

#include <pcz/kit/control.h>
#include <pcz/kit/sound.h>
#include <pcz/kit/stream.h>
#include <pcz/kit/tree.h>
#include <pcz/kit/watcher.h>
#include <stdio.h>

#define persist(f, call)                                                                           \
    do {                                                                                           \
        const pcz_status first_try = (call);                                                       \
        assert_ok(f, first_try == PCZ_ERROR_MEMORY ? (call) : first_try);                          \
    } while (0)

typedef struct setting {
    hall h;
    pcz_node walker, twin;
    pcz_light light;
} setting;

static void fail_each_allocation(fixture *f, void (*story)(fixture *f, const setting *s,
                                                           const pcz_allocator *memory)) {
    const pcz_allocator memory = counting_allocator_api(&f->memory);
    size_t granted = 0;
    for (bool refused = true; refused; granted++) {
        snprintf(f->context, sizeof f->context, "%zu allocations granted", granted);
        fixture_reset(f);
        setting s = {.h = build_hall(f),
                     add_cube(f, NO_ZONE, v3(3, 0, 3.05)),
                     add_cube(f, NO_ZONE, v3(0, 0, -5))};
        s.light = add_light(f, (pcz_light_desc){.node = s.walker, .range = 9});
        add_shortcut(f, &s.h);
        update(f);
        const size_t before = f->memory.refusals;
        counting_allocator_fail_once(&f->memory, granted);
        story(f, &s, &memory);
        counting_allocator_recover(&f->memory);
        refused = f->memory.refusals > before;
    }
    assert_true(granted > 5);
}

static void look_and_cross(fixture *f, const setting *s, const pcz_allocator *memory) {
    pcz_view *view = NULL;
    pcz_query *query = NULL;
    const pcz_visible *visible = NULL;
    const pcz_hits *hits = NULL;
    const pcz_update *report = NULL;
    persist(f, pcz_view_create(memory, &view));
    persist(f, pcz_query_create(memory, &query));
    persist(
        f, pcz_view_cull(view, f->world, &(pcz_view_desc){.camera = {.eye = {3, 0, 6}}}, &visible));
    assert_true(visible->child_count == 1 && visible->children[0].visible->echo_count == 1);
    persist(f, pcz_query_overlap(
                   query, f->world,
                   &(pcz_overlap_desc){PCZ_OVERLAP_SPHERE, .center = {3, 0, -23}, .radius = 2},
                   &hits));
    assert_int_equal(hits->count, 1);
    persist(
        f, pcz_query_ray(query, f->world, &(pcz_ray_desc){{3.5, 0, 6}, .direction = AHEAD}, &hits));
    assert_int_equal(hits->leg_count, 1);
    persist(f, pcz_query_casters(query, f->world, s->light, 0, &hits));
    assert_true(hit_on(hits, s->walker));
    persist(f, pcz_node_set_position(f->world, s->walker, v3(3, 0, 1)));
    persist(f, pcz_world_update(f->world, &report));
    assert_true(report->event_count == 3 && report->events[0].warp->origin.z == -25);
    assert_at(position_of(f, s->walker), v3(3, 0, -24), 1e-12);
    pcz_view_destroy(view);
    pcz_query_destroy(query);
}

WORLD_TEST(warps_and_lights) {
    fail_each_allocation(f, look_and_cross);
}

static pcz_status load_room(fixture *f, pcz_zone zone) {
    const pcz_content_object objects[] = {{1, .bounds = {{0, 0, -3}, {1, 1, -2}}},
                                          {2, .bounds = cube_of(0.5)}};
    pcz_content *content = NULL;
    pcz_status status = pcz_content_create(
        f->world, &(pcz_content_desc){f->zone_type, .objects = objects, .object_count = 2},
        &content, NULL);
    status = status == PCZ_OK ? pcz_zone_attach(f->world, zone, content) : status;
    pcz_content_destroy(content);
    return status;
}

static void load_and_unload(fixture *f, const setting *s, const pcz_allocator *memory) {
    (void)memory;
    persist(f, load_room(f, s->h.b));
    persist(f, pcz_world_update(f->world, NULL));
    assert_int_equal(pcz_world_nodes(f->world, NULL, 0), 4);
    persist(f, pcz_zone_unload(f->world, s->h.b, NULL));
    persist(f, pcz_world_update(f->world, NULL));
    assert_int_equal(pcz_world_nodes(f->world, NULL, 0), 2);
    assert_ok(f, pcz_world_validate(f->world, NULL));
}

WORLD_TEST(content) {
    fail_each_allocation(f, load_and_unload);
}

static void search(fixture *f, const setting *s, const pcz_allocator *memory) {
    pcz_graph *graph = NULL;
    pcz_watcher *watcher = NULL;
    pcz_soundscape *scape = NULL;
    const pcz_path *path = NULL;
    const pcz_active_set *active = NULL;
    const pcz_hearing *hearing = NULL;
    const pcz_spot from = spot_at(3, 0, 5);
    const pcz_spot to = spot_at(3, 0, -25);
    persist(f, pcz_graph_create(memory, &graph));
    persist(f, pcz_graph_path(graph, f->world, &(pcz_path_desc){from, .to = to}, &path));
    assert_near(path->length, 5, 1e-9);
    persist(f, pcz_watcher_create(&(pcz_watcher_desc){true, 1, 5, .allocator = *memory}, &watcher,
                                  NULL));
    persist(f, pcz_watcher_update(watcher, graph, f->world, from, &active));
    assert_int_equal(active->event_count, 6);
    persist(f, pcz_soundscape_create(&(pcz_soundscape_desc){.allocator = *memory}, &scape, NULL));
    persist(f,
            pcz_soundscape_set_environment(scape, f->world, s->h.a, &(pcz_environment){.gain = 2}));
    persist(f, pcz_soundscape_listen(scape, f->world, from, &to, 1, &hearing));
    assert_near(hearing->sources->length * hearing->environment.gain, 10, 1e-9);
    pcz_soundscape_destroy(scape);
    pcz_watcher_destroy(watcher);
    pcz_graph_destroy(graph);
}

ONE_WORLD_TEST(searches) {
    fail_each_allocation(f, search);
}

static void animate_and_select(fixture *f, const setting *s, const pcz_allocator *memory) {
    static const float numbers[] = {2, 2, 2};
    pcz_controls *controls = NULL;
    pcz_tree *tree = NULL;
    pcz_selection *selection = NULL;
    const pcz_shown *shown = NULL;
    const pcz_keyframes_desc keys = {
        {PCZ_KEYED_SCALE, PCZ_INTERPOLATE_STEP, 1, numbers, .values = numbers},
        .target = {.node = s->walker}};
    persist(f, pcz_controls_create(f->world, &controls));
    persist(f, pcz_controls_add_keyframes(controls, &keys, NULL));
    persist(f, pcz_controls_replicate(controls, s->walker, s->twin, 0));
    persist(f, pcz_controls_run(controls, 0));
    assert_int_equal(pcz_controls_count(controls), 2);
    persist(f, pcz_tree_create(f->world, &tree));
    persist(f, pcz_tree_set_switch(tree, s->walker, NO_NODE));
    persist(f, pcz_selection_create(memory, &selection));
    persist(f,
            pcz_selection_run(
                selection, tree,
                &(pcz_selection_desc){&(pcz_object){.node = s->twin}, .object_count = 1}, &shown));
    assert_int_equal(shown->count, 1);
    pcz_box bounds = {0};
    persist(f, pcz_subtree_bounds(f->world, s->twin, &bounds));
    assert_near(bounds.max.z, -4.9, 1e-6);
    pcz_selection_destroy(selection);
    pcz_tree_destroy(tree);
    pcz_controls_destroy(controls);
}

ONE_WORLD_TEST(controls_and_trees) {
    fail_each_allocation(f, animate_and_select);
}

static pcz_status load_crate(void *user, const pcz_stream_job *job, pcz_content **out,
                             pcz_error *error) {
    const pcz_content_object crate = {.bounds = cube_of(0.1)};
    return pcz_content_create(job->world, &(pcz_content_desc){user, .object_count = 1, &crate}, out,
                              error);
}

/* A load that ran out of memory is reported, and works when it is tried again. */
static void stream_until_settled(fixture *f, pcz_streamer *streamer, pcz_spot spot,
                                 uint32_t loaded) {
    const pcz_stream_report *report = NULL;
    for (uint32_t frame = 0; frame < 8; frame++) {
        persist(
            f, pcz_streamer_update(streamer, &(pcz_stream_focus){&spot, .spot_count = 1}, &report));
        pcz_streamer_wait(streamer);
        for (uint32_t i = 0; i < report->event_count; i++) {
            if (report->events[i].kind == PCZ_STREAM_FAILED) {
                assert_status(f, report->events[i].status, PCZ_ERROR_MEMORY);
                assert_ok(f, pcz_streamer_retry(streamer, report->events[i].zone));
            }
        }
        persist(f, pcz_world_update(f->world, NULL));
    }
    assert_int_equal(report->loaded, loaded);
    assert_int_equal(report->loading + report->missing, 0);
    assert_int_equal(pcz_world_nodes(f->world, NULL, 0), 2 + loaded);
    assert_ok(f, pcz_world_validate(f->world, NULL));
}

static void stream(fixture *f, const setting *s, const pcz_allocator *memory) {
    (void)memory;
    const pcz_zone rooms[] = {s->h.b, s->h.c};
    const pcz_streamer_desc desc = {load_crate, (void *)f->zone_type, .load_distance = 3};
    pcz_streamer *streamer = NULL;
    persist(f, pcz_streamer_create(f->world, &desc, &streamer, NULL));
    for (uint32_t i = 0; i < COUNT_OF(rooms); i++) {
        persist(f, pcz_zone_set_flags(f->world, rooms[i], PCZ_ZONE_UNLOADED));
        persist(f, pcz_streamer_add(streamer, rooms[i], 1));
    }
    stream_until_settled(f, streamer, spot_at(0, 0, -9), 2);
    stream_until_settled(f, streamer, spot_at(0, 0, 9), 0);
    pcz_streamer_destroy(streamer);
}

ONE_WORLD_TEST(streaming) {
    fail_each_allocation(f, stream);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(warps_and_lights),   world_test(content),   world_test(searches),
        world_test(controls_and_trees), world_test(streaming),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
