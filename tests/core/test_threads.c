/* Views and queries on several threads at once. ThreadSanitizer makes this test far stronger. */
#include "oracle/stage.h"

#include <pthread.h>

enum { THREAD_COUNT = 4, QUESTIONS = 60 };

/* Only the main thread may fail a test, so a reader just records. */
typedef struct reader {
    const stage *s;
    pcz_world *own_world; /* that it edits meanwhile */
    pcz_view *view;
    pcz_query *query;
    uint64_t digest;
    uint32_t found, failures;
} reader;

static bool succeeded(reader *r, pcz_status status) {
    r->failures += status != PCZ_OK;
    return status == PCZ_OK;
}

static void record(reader *r, uint64_t value) {
    r->digest = rng_next(&(rng){r->digest ^ value});
    r->found++;
}

static void record_hits(reader *r, const pcz_hits *hits) {
    for (uint32_t i = 0; i < hits->count; i++) {
        record(r, hits->hits[i].id);
    }
}

static void ask(reader *r, uint32_t number, const pcz_camera *camera) {
    const pcz_world *world = r->s->f->world;
    const pcz_visible *visible = NULL;
    const pcz_view_desc desc = {*camera, .order = number % 4, .budget = number % 5 ? 0 : 2};
    if (succeeded(r, pcz_view_cull(r->view, world, &desc, &visible))) {
        record(r, visible->light_count);
        for (uint32_t i = 0; i < visible->object_count; i++) {
            pcz_box bounds = {0};
            succeeded(r, pcz_node_world_bounds(world, visible->objects[i].node, &bounds));
            record(r, visible->objects[i].id + (bounds.min.x > 0));
        }
    }
    const pcz_hits *hits = NULL;
    const pcz_ray_desc ray = {camera->eye, camera->forward, .mode = number % 3};
    if (succeeded(r, pcz_query_ray(r->query, world, &ray, &hits))) {
        record_hits(r, hits);
    }
    const pcz_overlap_desc blast = {PCZ_OVERLAP_SPHERE, number % 3, camera->eye, .radius = 6};
    if (succeeded(r, pcz_query_overlap(r->query, world, &blast, &hits))) {
        record_hits(r, hits);
    }
    const pcz_trace *path = NULL;
    if (succeeded(
            r, pcz_query_trace(r->query, world, &(pcz_trace_desc){.from = camera->eye}, &path))) {
        record(r, path->portal_count);
    }
    const pcz_pairs *pairs = NULL;
    if (number % 20 == 0 && succeeded(r, pcz_query_pairs(r->query, world, NULL, &pairs))) {
        record(r, pairs->count);
    }
}

static void *read_world(void *argument) {
    reader *r = argument;
    rng random = {3};
    if (succeeded(r, pcz_view_create(NULL, &r->view)) &&
        succeeded(r, pcz_query_create(NULL, &r->query))) {
        for (uint32_t i = 0; i < QUESTIONS; i++) {
            const lens view = generate_lens(r->s->m, i % 7 == 0, &random);
            const pcz_camera camera = stage_camera(r->s, &view);
            ask(r, i, &camera);
            const pcz_node_desc cube = {.position = view.eye, .bounds = cube_of(1)};
            succeeded(r, pcz_node_create_many(r->own_world, &cube, 1, NULL));
            succeeded(r, pcz_world_update(r->own_world, NULL));
        }
    }
    pcz_query_destroy(r->query);
    pcz_view_destroy(r->view);
    return NULL;
}

/* The threads go first, so that anything worked out lazily would be raced for. */
static void compare_threads_with_one(const stage *s) {
    fixture *f = s->f;
    reader readers[THREAD_COUNT + 1];
    for (uint32_t i = 0; i <= THREAD_COUNT; i++) {
        readers[i] = (reader){.s = s};
        const pcz_world_desc desc = {.zone_type = f->zone_type};
        assert_ok(f, pcz_world_create(f->registry, &desc, &readers[i].own_world));
    }
    pthread_t threads[THREAD_COUNT];
    for (uint32_t i = 0; i < THREAD_COUNT; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, read_world, &readers[i]), 0);
    }
    for (uint32_t i = 0; i < THREAD_COUNT; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    const reader *alone = &readers[THREAD_COUNT];
    read_world(&readers[THREAD_COUNT]);
    assert_true(alone->found > 10 * QUESTIONS);
    for (uint32_t i = 0; i <= THREAD_COUNT; i++) {
        pcz_world_destroy(readers[i].own_world);
        assert_int_equal(readers[i].failures, 0);
        assert_true(readers[i].digest == alone->digest);
    }
}

WORLD_TEST(threads_get_the_answers_that_one_does) {
    stage s = {.f = f};
    for (uint32_t carried = 0; carried < 2; carried++) {
        model *m = generate_level(&level_plans[PLAN_EVERYTHING], NULL, &s.random);
        stage_build(&s, m, (staging){.carried = carried});
        add_light(f, (pcz_light_desc){.node = m->nodes[m->node_count - 1].handle});
        if (carried) {
            s.how.offset = v3(50, 0, 0);
            assert_ok(f, pcz_node_set_position(f->world, s.carrier, s.how.offset));
        }
        assert_ok(f, pcz_world_update(f->world, NULL));
        compare_threads_with_one(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(threads_get_the_answers_that_one_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
