/* Warm views allocate nothing, and any allocation may fail. */
#include "oracle/stage.h"
#include "support/scenes.h"

#include <stdio.h>

static void ask_many_things(stage *s) {
    rng random = {5};
    for (uint32_t i = 0; i < 40; i++) {
        const lens view = generate_lens(s->m, i % 5 == 0, &random);
        const pcz_camera camera = stage_camera(s, &view);
        cull(s->f, (pcz_view_desc){camera, .flags = i % 3 ? 0 : PCZ_VIEW_BEAMS, .order = i % 4,
                                   .budget = i % 7 ? 0 : 2});
        cast_ray(s->f, (pcz_ray_desc){camera.eye, camera.forward, .mode = i % 3});
        overlap(s->f, (pcz_overlap_desc){PCZ_OVERLAP_SPHERE, i % 3, camera.eye, .radius = 9,
                                         .order = i % 4});
        trace(s->f, (pcz_trace_desc){camera.eye, .to = v3_step(camera.eye, camera.forward, 30)});
    }
    const pcz_pairs *pairs = NULL;
    assert_ok(s->f, pcz_query_pairs(s->f->query, s->f->world, NULL, &pairs));
}

WORLD_TEST(warm_views_and_queries_allocate_nothing) {
    stage s = {.f = f};
    stage_build(&s, generate_level(&level_plans[PLAN_EVERYTHING], NULL, &s.random), (staging){0});
    const size_t cold = f->memory.requests;
    ask_many_things(&s);
    const size_t warm = f->memory.requests;
    assert_true(warm > cold);
    ask_many_things(&s);
    assert_int_equal(f->memory.requests, warm);
}

/* A session in which every call that runs out of memory is simply made again. What it learns on the
 * way must not depend on which allocation failed. */
typedef struct story {
    fixture *f;
    uint64_t events, answers; /* sums of hashes, in which order does not count */
    uint32_t things;          /* in the world before the current call */
    pcz_node carrier, nodes[150];
    pcz_zone rooms[3];
} story;

static uint32_t count_things(const pcz_world *world) {
    return world ? pcz_world_zones(world, NULL, 0) + pcz_world_nodes(world, NULL, 0) +
                       pcz_world_portals(world, NULL, 0) + pcz_world_lights(world, NULL, 0)
                 : 0;
}

static bool must_retry(story *s, pcz_status status) {
    if (status != PCZ_ERROR_MEMORY) {
        assert_ok(s->f, status);
        s->things = count_things(s->f->world);
        return false;
    }
    assert_true(s->f->memory.refusals > 0 && s->f->memory.last_refused != 0);
    assert_int_equal(count_things(s->f->world), s->things);
    counting_allocator_recover(&s->f->memory);
    return true;
}

#define persist(s, call)                                                                           \
    do {                                                                                           \
        (s)->f->doing = #call;                                                                     \
    } while (must_retry(s, call))

static uint64_t hash(uint64_t a, uint64_t b) {
    return rng_next(&(rng){rng_next(&(rng){a}) + b});
}

static void tell_update(story *s) {
    fixture *f = s->f;
    f->doing = "update";
    while (must_retry(s, pcz_world_update(f->world, &f->update))) {
        const pcz_visible *visible = NULL;
        assert_status(f, pcz_view_cull(f->view, f->world, &(pcz_view_desc){0}, &visible),
                      PCZ_ERROR_UNFINISHED);
    }
    for (uint32_t i = 0; i < f->update->event_count; i++) {
        s->events += hash(f->update->events[i].id, f->update->events[i].kind);
    }
}

static void tell_answers(story *s, pcz_vec3 eye) {
    fixture *f = s->f;
    const pcz_visible *visible = NULL;
    pcz_view_desc view = {square_camera(NO_ZONE, eye, AHEAD), .flags = PCZ_VIEW_BEAMS, .order = 1};
    for (view.budget = 0; view.budget < 2; view.budget++) {
        persist(s, pcz_view_cull(f->view, f->world, &view, &visible));
        s->answers = hash(hash(s->answers, visible->object_count), visible->light_count);
    }
    const pcz_hits *hits = NULL;
    const pcz_ray_desc ray = {eye, AHEAD, .mode = PCZ_RAY_ALL};
    persist(s, pcz_query_ray(f->query, f->world, &ray, &hits));
    s->answers = hash(s->answers, hits->count);
    pcz_overlap_desc blast = {PCZ_OVERLAP_SPHERE, .center = eye, .radius = 20, .order = 2};
    for (; blast.spread <= PCZ_SPREAD_EVERYWHERE; blast.spread++) {
        persist(s, pcz_query_overlap(f->query, f->world, &blast, &hits));
        s->answers = hash(s->answers, hits->count);
    }
    const pcz_trace *path = NULL;
    const pcz_trace_desc walk = {eye, .to = v3_step(eye, AHEAD, 30)};
    persist(s, pcz_query_trace(f->query, f->world, &walk, &path));
    const pcz_pairs *pairs = NULL;
    persist(s, pcz_query_pairs(f->query, f->world, NULL, &pairs));
    s->answers = hash(hash(s->answers, path->portal_count), pairs->count);
}

static void tell_of_rooms(story *s) {
    static const char *const names[] = {"fore", "middle", "aft"};
    pcz_world *world = s->f->world;
    persist(s, pcz_node_create(world, &(pcz_node_desc){.id = 1000}, &s->carrier));
    for (uint32_t i = 0; i < 3; i++) {
        pcz_plane planes[6];
        const uint32_t size = 6;
        solid_planes(transform_onto(hall_room(i)), planes);
        const pcz_volume volume = {i == 1 ? PCZ_VOLUME_PIECES : PCZ_VOLUME_BOX, .box = hall_room(i),
                                   .planes = planes, .piece_sizes = &size, .piece_count = 1};
        const pcz_zone_desc room = {.name = names[i], .volume = volume, .carrier = s->carrier};
        persist(s, pcz_zone_create(world, &room, &s->rooms[i]));
        const doorway doors[] = {doorway_at(-10.0 * i, -1, 1),
                                 doorway_reversed(doorway_at(10 - 10.0 * i, -1, 1))};
        for (uint32_t k = 0; k < 2; k++) {
            const pcz_portal_desc half = {k ? NULL : names[i], s->rooms[i],
                                          .shape = doorway_shape(&doors[k]),
                                          .flags = i == 2 && k == 0 ? PCZ_PORTAL_OUTER : 0};
            persist(s, pcz_portal_create(world, &half, NULL));
        }
    }
    persist(s, pcz_portal_link_all(world, 0, NULL, 0, NULL));
}

static void tell_of_contents(story *s) {
    pcz_world *world = s->f->world;
    pcz_node_desc descs[COUNT_OF(s->nodes)];
    for (uint32_t i = 0; i < COUNT_OF(descs); i++) {
        descs[i] = (pcz_node_desc){
            .id = i, .position = {0.9 * sin(i), 0, 9 - 0.23 * i}, .bounds = cube_of(0.4)};
    }
    persist(s, pcz_node_create_many(world, descs, COUNT_OF(descs), s->nodes));
    const pcz_node_desc rod = {1001, s->nodes[0], .bounds = {{0, 0, -35}, {0.1, 0.1, 0}}};
    pcz_node made = {0};
    persist(s, pcz_node_create(world, &rod, &made));
    pcz_light light = {0};
    persist(s, pcz_light_create(world, &(pcz_light_desc){.node = made}, &light));
}

static void tell_of_changes(story *s) {
    pcz_world *world = s->f->world;
    for (uint32_t i = 0; i < COUNT_OF(s->nodes); i += 2) {
        persist(s, pcz_node_set_position(world, s->nodes[i], v3(0, 0.5, -27 + 0.21 * i)));
    }
    persist(s, pcz_node_set_position(world, s->carrier, v3(0, 0, -3.03)));
    persist(s, pcz_node_set_parent(world, s->nodes[5], s->nodes[7], PCZ_KEEP_WORLD));
    persist(s, pcz_node_teleport(world, s->nodes[9], v3(0, 0, -40), NO_ZONE));
    tell_update(s);
    tell_answers(s, v3(0, 0, 5));
    persist(s, pcz_zone_set_type(world, s->rooms[0], "default", NULL, 0));
    persist(s, pcz_zone_destroy(world, s->rooms[1]));
    persist(s, pcz_node_destroy(world, s->nodes[7]));
    persist(s, pcz_world_relocate(world, cube_of(50)));
    tell_update(s);
    tell_answers(s, v3(0, 0, -8));
    persist(s, pcz_node_destroy(world, s->carrier));
    tell_update(s);
}

static story tell_story(fixture *f) {
    story s = {.f = f};
    const pcz_allocator allocator = counting_allocator_api(&f->memory);
    const pcz_world_desc desc = {.zone_type = f->zone_type, .allocator = allocator};
    persist(&s, pcz_world_create(f->registry, &desc, &f->world));
    persist(&s, pcz_view_create(&allocator, &f->view));
    persist(&s, pcz_query_create(&allocator, &f->query));
    tell_of_rooms(&s);
    tell_of_contents(&s);
    tell_update(&s);
    tell_answers(&s, v3(0, 0, 5));
    tell_of_changes(&s);
    tell_answers(&s, v3(0, 0, 5));
    counting_allocator_recover(&f->memory);
    assert_ok(f, pcz_world_update(f->world, NULL));
    assert_int_equal(update(f)->event_count, 0);
    return s;
}

static void fail_each_allocation(fixture *f, void (*sabotage)(counting_allocator *, size_t)) {
    fixture_clear(f);
    const size_t before = f->memory.requests;
    const story expected = tell_story(f);
    const size_t total = f->memory.requests - before;
    assert_true(total > 20);
    for (size_t granted = 0; granted < total; granted++) {
        fixture_clear(f);
        assert_int_equal(f->memory.live_blocks, 0);
        snprintf(f->context, sizeof f->context, "after %lu allocations", (unsigned long)granted);
        sabotage(&f->memory, granted);
        const story told = tell_story(f);
        assert_true(told.events == expected.events);
        assert_true(told.answers == expected.answers);
    }
}

WORLD_TEST(each_allocation_fails_in_turn) {
    fail_each_allocation(f, counting_allocator_fail_once);
}

WORLD_TEST(memory_runs_out_at_each_allocation_in_turn) {
    fail_each_allocation(f, counting_allocator_fail_from);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(warm_views_and_queries_allocate_nothing),
        world_test(each_allocation_fails_in_turn),
        world_test(memory_runs_out_at_each_allocation_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
