/* A new view or query may run out of memory at any step. The stories of test_memory.c miss the
 * steps that an earlier question has made room for. */
#include "support/scenes.h"

typedef struct scene {
    hall h;
    pcz_node far_cube;
    pcz_light lamp;
} scene;

/* Sets `answer` on success. */
typedef pcz_status (*question)(fixture *f, const scene *s, uint32_t *answer);

/* A cube in A is halfway into a teleporter that comes out in D. The door to D is shut. */
static scene build_scene(fixture *f) {
    scene s = {.h = build_carried_hall(f, add_node(f, (pcz_node_desc){0}))};
    const doorway in = doorway_at(3, 2, 4), out = doorway_at(-25, 2, 4);
    assert_ok(f,
              pcz_portal_link_warp(
                  f->world,
                  add_portal(f, (pcz_portal_desc){.zone = s.h.a, .shape = doorway_shape(&in)}),
                  add_portal(f, (pcz_portal_desc){.zone = s.h.d, .shape = doorway_shape(&out)})));
    assert_ok(f, pcz_portal_set_openness(f->world, s.h.cd, 0));
    add_cube(f, s.h.a, v3(3, 0, 3.05));
    s.far_cube = add_cube(f, s.h.d, v3(0, 0, -28));
    s.lamp = add_light(f, (pcz_light_desc){.node = add_cube(f, s.h.c, v3(0, 0, -15)), .range = 2});
    update(f);
    return s;
}

static void ask_cold(fixture *f, question ask, uint32_t expected) {
    const scene s = build_scene(f);
    const pcz_allocator allocator = counting_allocator_api(&f->memory);
    for (size_t granted = 0;; granted++) {
        pcz_view_destroy(f->view);
        pcz_query_destroy(f->query);
        assert_ok(f, pcz_view_create(&allocator, &f->view));
        assert_ok(f, pcz_query_create(&allocator, &f->query));
        const size_t refusals = f->memory.refusals;
        uint32_t answer = UINT32_MAX;
        counting_allocator_fail_once(&f->memory, granted);
        const pcz_status status = ask(f, &s, &answer);
        counting_allocator_recover(&f->memory);
        if (status != PCZ_OK) {
            assert_int_equal(status, PCZ_ERROR_MEMORY);
            assert_ok(f, ask(f, &s, &answer));
        }
        assert_int_equal(answer, expected);
        if (f->memory.refusals == refusals) {
            assert_true(status == PCZ_OK && granted > 0);
            return;
        }
    }
}

static pcz_status count_casters(fixture *f, const scene *s, uint32_t *answer) {
    const pcz_hits *hits = NULL;
    const pcz_status status = pcz_query_casters(f->query, f->world, s->lamp, 0, &hits);
    *answer = status == PCZ_OK ? hits->count : *answer;
    return status;
}

static pcz_status count_at_exit(fixture *f, const scene *s, uint32_t *answer) {
    const pcz_overlap_desc ball = {PCZ_OVERLAP_SPHERE, .center = {3, 0, -24.9}, .radius = 0.07,
                                   .zone = s->h.d};
    const pcz_hits *hits = NULL;
    const pcz_status status = pcz_query_overlap(f->query, f->world, &ball, &hits);
    *answer = status == PCZ_OK ? hits->count : *answer;
    return status;
}

static pcz_status count_merged_zones(fixture *f, const scene *s, uint32_t *answer) {
    const pcz_view_desc desc = {square_camera(s->h.a, v3(0, 0, 1), AHEAD), .budget = 1};
    const pcz_visible *visible = NULL;
    const pcz_status status = pcz_view_cull(f->view, f->world, &desc, &visible);
    *answer = status == PCZ_OK ? visible->zone_count : *answer;
    return status;
}

static pcz_status find_reason(fixture *f, const scene *s, uint32_t *answer) {
    const pcz_view_desc desc = {.camera = square_camera(s->h.a, v3(0, 0, 1), AHEAD)};
    const pcz_visible *visible = NULL;
    const pcz_explanation *why = NULL;
    pcz_status status = pcz_view_cull(f->view, f->world, &desc, &visible);
    status = status == PCZ_OK ? pcz_view_explain(f->view, f->world, s->far_cube, &why) : status;
    *answer = status == PCZ_OK ? why->reason : *answer;
    return status;
}

ONE_WORLD_TEST(the_casters_of_a_light) {
    ask_cold(f, count_casters, 1);
}

ONE_WORLD_TEST(an_overlap_that_finds_only_an_echo) {
    ask_cold(f, count_at_exit, 1);
}

ONE_WORLD_TEST(a_view_past_its_budget) {
    ask_cold(f, count_merged_zones, 3);
}

ONE_WORLD_TEST(an_explanation_that_searches_for_a_way) {
    ask_cold(f, find_reason, PCZ_REASON_PORTAL_SHUT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(the_casters_of_a_light),
        world_test(an_overlap_that_finds_only_an_echo),
        world_test(a_view_past_its_budget),
        world_test(an_explanation_that_searches_for_a_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
