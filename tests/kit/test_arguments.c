/* Every function of libpcz-kit, with every argument spoilt. */
#include "core/sweep.h"

#include <pcz/kit/control.h>
#include <pcz/kit/sound.h>
#include <pcz/kit/stream.h>
#include <pcz/kit/tree.h>
#include <pcz/kit/watcher.h>

/* The scene's own, and what the calls make. */
static struct kit {
    pcz_controls *controls;
    pcz_tree *tree;
    pcz_selection *selection;
    pcz_graph *graph;
    pcz_watcher *watcher;
    pcz_soundscape *scape;
    pcz_streamer *streamer;
} own, made;

static void build_kit(fixture *f) {
    const pcz_allocator memory = counting_allocator_api(&f->memory);
    assert_ok(f, pcz_controls_create(f->world, &own.controls));
    assert_ok(f, pcz_tree_create(f->world, &own.tree));
    assert_ok(f, pcz_selection_create(&memory, &own.selection));
    assert_ok(f, pcz_graph_create(&memory, &own.graph));
    assert_ok(f, pcz_watcher_create(&(pcz_watcher_desc){true, 1, 5, .allocator = memory},
                                    &own.watcher, NULL));
    assert_ok(f,
              pcz_soundscape_create(&(pcz_soundscape_desc){.allocator = memory}, &own.scape, NULL));
}

static bool kit_has_spoken(void) {
    return *pcz_controls_error(own.controls) || *pcz_tree_error(own.tree) ||
           *pcz_selection_error(own.selection) || *pcz_graph_error(own.graph) ||
           *pcz_soundscape_error(own.scape) || (own.streamer && *pcz_streamer_error(own.streamer));
}

static void release(struct kit *kit) {
    pcz_streamer_destroy(kit->streamer);
    pcz_soundscape_destroy(kit->scape);
    pcz_watcher_destroy(kit->watcher);
    pcz_graph_destroy(kit->graph);
    pcz_selection_destroy(kit->selection);
    pcz_tree_destroy(kit->tree);
    pcz_controls_destroy(kit->controls);
    *kit = (struct kit){0};
}

static void release_kit(void) {
    release(&own);
    release(&made);
}

static const sweep_extras extras = {build_kit, kit_has_spoken, release_kit};

static pcz_status do_nothing(void *state, pcz_world *world, double seconds) {
    (void)state, (void)world, (void)seconds;
    return PCZ_OK;
}

/* None of these has a copy, so each must be left as it is. */
static bool try_bad_handles(void *state, const pcz_copies *copies) {
    for (uint32_t way = 1; way <= 4; way++) {
        pcz_node node = sweep_node(way, s.node);
        pcz_light light = sweep_light(way, s.light);
        pcz_portal portal = sweep_portal(way, s.h.ab);
        pcz_zone zone = sweep_zone(way, s.h.a);
        NEUTRAL(pcz_copies_node(copies, &node) + pcz_copies_node(copies, NULL) == 0);
        NEUTRAL(pcz_copies_light(copies, &light) + pcz_copies_light(copies, NULL) == 0);
        NEUTRAL(pcz_copies_portal(copies, &portal) + pcz_copies_portal(copies, NULL) == 0);
        NEUTRAL(pcz_copies_zone(copies, &zone) + pcz_copies_zone(copies, NULL) == 0);
        assert_same(node, sweep_node(way, s.node));
    }
    assert_false(pcz_copies_node(NULL, &s.node) || pcz_copies_light(NULL, &s.light) ||
                 pcz_copies_portal(NULL, &s.h.ab) || pcz_copies_zone(NULL, &s.h.a));
    return state != NULL;
}

#define KEYS(property)                                                                             \
    {                                                                                              \
        CODE(property), CODE(PCZ_INTERPOLATE_LINEAR), 2, NEED((float[]){0, (float)REAL(1)}),       \
            NEED((float[]){(float)REAL(1), 1, 1, 1, 1, 1, 1, 1}), RESERVED                         \
    }

SWEEP_TEST(controls, &extras) {
    const pcz_controller_desc idle = {do_nothing, try_bad_handles, "", .state_size = 1};
    QUIET(pcz_controls_create(WORLD, NEED(&made.controls)));
    LOUD(pcz_controls_add(SELF(own.controls),
                          NEED(&(pcz_controller_desc){NEED(do_nothing), MAY(try_bad_handles),
                                                      NEED("state"), 5, RESERVED}),
                          MAY(&(pcz_controller){0})));
    LOUD(pcz_controls_run(SELF(own.controls), REAL(1)));
    LOUD(pcz_controls_replicate(SELF(own.controls), NODE(s.child), NODE(s.child), REAL(1)));
    LOUD(pcz_controls_add_keyframes(
        SELF(own.controls),
        NEED(&(pcz_keyframes_desc){
            KEYS(PCZ_KEYED_POSITION), {.node = NODE(s.node)}, REAL(0), REAL(1), RESERVED}),
        MAY(&(pcz_controller){0})));
    LOUD(pcz_controls_add_reach(
        SELF(own.controls),
        NEED(&(pcz_reach_desc){NODE(s.grandchild), NODE(s.node), NODE_OR_NULL(s.node), RESERVED}),
        MAY(&(pcz_controller){0})));
    QUIET(pcz_keys_sample(NEED(&(pcz_keys)KEYS(PCZ_KEYED_ROTATION)), ENDLESS(0.5),
                          NEED((double[4]){0})));
    for (pcz_keyed property = 0; property <= PCZ_KEYED_AMBIENT; property++) {
        QUIET(pcz_keys_apply(NEED(&(pcz_keys)KEYS(property)), ENDLESS(0.5), WORLD,
                             NEED(&(pcz_key_target){s.node, s.light, s.h.ab, s.h.a})));
    }
    const float one[] = {1, 1, 1, 1};
    for (pcz_keyed property = 0; property <= PCZ_KEYED_AMBIENT; property++) {
        const pcz_keys keys = {property, PCZ_INTERPOLATE_STEP, 1, .times = one, .values = one};
        QUIET(pcz_keys_apply(
            &keys, 0, f->world,
            property <= PCZ_KEYED_SCALE      ? &(pcz_key_target){.node = NODE(s.node)}
            : property <= PCZ_KEYED_STRENGTH ? &(pcz_key_target){.light = LIGHT(s.light)}
            : property == PCZ_KEYED_OPENNESS ? &(pcz_key_target){.portal = PORTAL(s.h.ab)}
                                             : &(pcz_key_target){.zone = ZONE(s.h.a)}));
    }
    assert_ok(f, pcz_controls_add(own.controls, &idle, NULL));
    assert_ok(f, pcz_controls_replicate(own.controls, s.node, s.node, 0));
    assert_int_equal(pcz_controls_count(own.controls), 2);
    IGNORED(pcz_controls_destroy(NULL));
    NEUTRAL(pcz_controls_error(NULL)[0] != 0);
    NEUTRAL(pcz_controls_count(NULL) == 0);
}

ONE_WORLD_TEST(a_controller_that_is_null_ended_or_foreign_removes_no_other) {
    const pcz_controller_desc idle = {.run = do_nothing};
    pcz_world *worlds[2] = {f->world};
    pcz_controls *sets[2] = {0};
    pcz_controller kept[2] = {{0}};
    pcz_controller ended = {0};
    assert_ok(f, pcz_world_create(f->registry, NULL, &worlds[1]));
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok(f, pcz_controls_create(worlds[i], &sets[i]));
        assert_ok(f, pcz_controls_add(sets[i], &idle, &kept[i]));
    }
    assert_ok(f, pcz_controls_add(sets[0], &idle, &ended));
    assert_ok(f, pcz_controls_remove(sets[0], ended));
    const pcz_controller bad[] = {{0}, ended, kept[1], {UINT64_MAX}};
    for (uint32_t i = 0; i < COUNT_OF(bad); i++) {
        NEUTRAL(pcz_controls_remove(sets[0], bad[i]) == PCZ_ERROR_HANDLE);
    }
    assert_status(f, pcz_controls_remove(NULL, kept[0]), PCZ_ERROR_ARGUMENT);
    assert_int_equal(pcz_controls_count(sets[0]), 1);
    pcz_controls_destroy(sets[0]);
    pcz_controls_destroy(sets[1]);
    pcz_world_destroy(worlds[1]);
}

static pcz_walk_step walk_on(void *user, pcz_node node, uint32_t depth) {
    (void)user, (void)node, (void)depth;
    return PCZ_WALK_ON;
}

SWEEP_TEST(trees, &extras) {
    const pcz_shown *shown = NULL;
    QUIET(pcz_tree_create(WORLD, NEED(&made.tree)));
    LOUD(pcz_tree_set_state(SELF(own.tree), NODE(s.node),
                            ((pcz_node_state){.hidden = true, RESERVED})));
    QUIET(pcz_tree_get_state(SELF(own.tree), NODE(s.child), MAY(&(pcz_node_state){0}),
                             MAY(&(pcz_node_state){0})));
    LOUD(pcz_tree_set_levels(SELF(own.tree), NODE(s.node),
                             NEED(&(pcz_detail_level){NODE_OR_NULL(s.child), ENDLESS(9)}),
                             CODE(1)));
    LOUD(pcz_tree_set_switch(SELF(own.tree), NODE(s.node), NODE_OR_NULL(s.child)));
    QUIET(pcz_selection_create(MAY(&(pcz_allocator)ALLOCATOR), NEED(&made.selection)));
    LOUD(pcz_selection_run(
        SELF(own.selection), NEED(own.tree),
        NEED(&(pcz_selection_desc){
            NEED(&(pcz_object){.node = s.node}), 1, 0, POINT(0, 0, 0), REAL(1),
            NEED(&(pcz_switch_choice){NODE(s.node), NODE_OR_NULL(s.child)}), 1, RESERVED}),
        NEED(&shown)));
    QUIET(pcz_subtree_walk(WORLD, NODE(s.node), NEED(&(pcz_walker){.enter = MAY(walk_on)})));
    QUIET(pcz_subtree_bounds(WORLD, NODE(s.node), OUT(pcz_box)));
    IGNORED(pcz_tree_destroy(NULL));
    IGNORED(pcz_selection_destroy(NULL));
    NEUTRAL(pcz_tree_error(NULL)[0] != 0);
    NEUTRAL(pcz_selection_error(NULL)[0] != 0);
}

#define GRAPH SELF(own.graph), NEED(f->world)
#define SPOT ((pcz_spot){.position = POINT(0, 0, 1), ZONE_OR_NULL(s.h.a)})
#define NODE_SPOT ((pcz_spot){.node = NODE_OR_NULL(s.node)})

SWEEP_TEST(searches, &extras) {
    const pcz_zone_set *set = NULL;
    const pcz_path *path = NULL;
    const pcz_active_set *active = NULL;
    QUIET(pcz_graph_create(MAY(&(pcz_allocator)ALLOCATOR), NEED(&made.graph)));
    LOUD(pcz_graph_nearby(
        GRAPH, NEED(&(pcz_nearby_desc){SPOT, ENDLESS(9), false, CODE(0), RESERVED}), NEED(&set)));
    LOUD(pcz_graph_visible_set(
        GRAPH, NEED(&(pcz_visible_set_desc){ZONE(s.h.a), CODE(0), UINT32_MAX, RESERVED}),
        NEED(&set)));
    LOUD(pcz_graph_path(GRAPH,
                        NEED(&(pcz_path_desc){NODE_SPOT, SPOT, ENDLESS(99), CODE(0), RESERVED}),
                        NEED(&path)));
    LOUD(pcz_watcher_create(
        NEED(&(pcz_watcher_desc){true, UINT32_MAX, ENDLESS(9), CODE(0), 0, ALLOCATOR, RESERVED}),
        NEED(&made.watcher), MAY(&s.error)));
    LOUD(pcz_watcher_update(NEED(own.watcher), GRAPH, SPOT, NEED(&active)));
    IGNORED(pcz_graph_destroy(NULL));
    IGNORED(pcz_watcher_destroy(NULL));
    NEUTRAL(pcz_graph_error(NULL)[0] != 0);
}

#define ENVIRONMENT                                                                                \
    {                                                                                              \
        REAL(1), REAL(1), REAL(1), REAL(1), {                                                      \
            REAL(1), REAL(1), REAL(1), REAL(1)                                                     \
        }                                                                                          \
    }

static pcz_soundscape *after_listening(fixture *f) {
    const pcz_hearing *hearing = NULL;
    assert_ok(f, pcz_soundscape_listen(own.scape, f->world, (pcz_spot){.position = {0, 0, 5}},
                                       &(pcz_spot){.node = s.node}, 1, &hearing));
    return own.scape;
}

SWEEP_TEST(sound, &extras) {
    const pcz_hearing *hearing = NULL;
    LOUD(pcz_soundscape_create(MAY(&(pcz_soundscape_desc){ENDLESS(9), REAL(0.5), REAL(1),
                                                          ENVIRONMENT, ALLOCATOR, RESERVED}),
                               NEED(&made.scape), MAY(&s.error)));
    LOUD(pcz_soundscape_set_environment(SELF(own.scape), NEED(f->world), ZONE(s.h.a),
                                        MAY(&(pcz_environment)ENVIRONMENT)));
    LOUD(pcz_soundscape_listen(SELF(own.scape), NEED(f->world), SPOT,
                               NEED((pcz_spot[]){NODE_SPOT, SPOT}), 2, NEED(&hearing)));
    QUIET(pcz_soundscape_portals(SELF(after_listening(f)), 0, LIST(pcz_portal)));
    NEUTRAL(pcz_soundscape_portals(after_listening(f), UINT32_MAX, NULL, 0, &(uint32_t){0}) ==
            PCZ_ERROR_NOT_FOUND);
    IGNORED(pcz_soundscape_destroy(NULL));
    NEUTRAL(pcz_soundscape_error(NULL)[0] != 0);
}

static pcz_status load_nothing(void *user, const pcz_stream_job *job, pcz_content **out,
                               pcz_error *error) {
    (void)user;
    return pcz_content_create(job->world, &(pcz_content_desc){0}, out, error);
}

/* Only some tries need the thread that a streamer has. */
static pcz_streamer *streamer(fixture *f, bool with_zone) {
    const pcz_streamer_desc desc = {load_nothing, .load_distance = 9};
    assert_ok(f, pcz_streamer_create(f->world, &desc, &own.streamer, NULL));
    assert_ok(f, with_zone ? pcz_streamer_add(own.streamer, s.h.c, 1) : PCZ_OK);
    return own.streamer;
}

SWEEP_TEST(streaming, &extras) {
    const pcz_stream_report *report = NULL;
    LOUD(pcz_streamer_create(NEED(f->world),
                             NEED(&(pcz_streamer_desc){NEED(load_nothing), NULL, REAL(9), REAL(12),
                                                       UINT64_MAX, UINT32_MAX, RESERVED}),
                             NEED(&made.streamer), MAY(&s.error)));
    LOUD(pcz_streamer_add(SELF(streamer(f, false)), ZONE(s.h.c), UINT64_MAX));
    LOUD(pcz_streamer_retry(SELF(streamer(f, true)), ZONE(s.h.c)));
    LOUD(pcz_streamer_update(
        SELF(streamer(f, true)),
        NEED(&(pcz_stream_focus){NEED((pcz_spot[]){NODE_SPOT, SPOT}), 2, RESERVED}), MAY(&report)));
    IGNORED(pcz_streamer_wait(NULL));
    IGNORED(pcz_streamer_destroy(NULL));
    NEUTRAL(pcz_streamer_error(NULL)[0] != 0);
    NEUTRAL(pcz_stream_job_is_cancelled(NULL) == false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(controls),
        world_test(a_controller_that_is_null_ended_or_foreign_removes_no_other),
        world_test(trees),
        world_test(searches),
        world_test(sound),
        world_test(streaming),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
