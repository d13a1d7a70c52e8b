/* An update that is shared among jobs gives what one on a single thread does, in the same order. */
#include "support/random.h"
#include "support/scenes.h"

#include <pthread.h>

enum { SIDE = 6, ROOMS = SIDE * SIDE, MOVERS = 1500, LIGHTS = 40, FRAMES = 6, WIDTH = 3 };

typedef void (*task_fn)(void *work, uint32_t index);

typedef struct errand {
    task_fn task;
    void *work;
    uint32_t index;
} errand;

static void *run_errand(void *argument) {
    const errand *own = argument;
    own->task(own->work, own->index);
    return NULL;
}

/* `user` counts the calls. */
static void run_on_threads(void *user, task_fn task, void *work, uint32_t count) {
    pthread_t threads[WIDTH];
    errand errands[WIDTH];
    assert_in_range(count, 2, WIDTH);
    ++*(uint32_t *)user;
    for (uint32_t i = 0; i < count; i++) {
        errands[i] = (errand){task, work, i};
        assert_int_equal(pthread_create(&threads[i], NULL, run_errand, &errands[i]), 0);
    }
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
}

static void run_backwards(void *user, task_fn task, void *work, uint32_t count) {
    ++*(uint32_t *)user;
    while (count > 0) {
        task(work, --count);
    }
}

typedef struct block {
    pcz_zone rooms[ROOMS];
    pcz_node movers[MOVERS];
    pcz_vec3 positions[MOVERS];
    rng random;
} block;

/* Rooms 10 square, each of whose inner walls is all portal. */
static void build_block(fixture *f, block *b) {
    b->random = (rng){7};
    for (uint32_t i = 0; i < ROOMS; i++) {
        const uint32_t row = i / SIDE;
        const double x = 10.0 * (i % SIDE), z = 10.0 * row;
        b->rooms[i] = add_zone(f, (pcz_zone_desc){0});
        if (x > 0) {
            add_opening(f, b->rooms[i], b->rooms[i - 1], v3(x, 0, z + 10), v3(x, 0, z));
        }
        if (z > 0) {
            add_opening(f, b->rooms[i], b->rooms[i - SIDE], v3(x, 0, z), v3(x + 10, 0, z));
        }
    }
    for (uint32_t i = 0; i < MOVERS; i++) {
        const pcz_vec3 at = {rng_between(&b->random, 10, 50), 2, rng_between(&b->random, 10, 50)};
        b->positions[i] = at;
        b->movers[i] = add_node(
            f, (pcz_node_desc){.id = i,
                               .zone = b->rooms[(int)(at.z / 10) * SIDE + (int)(at.x / 10)],
                               .position = at,
                               .bounds = cube_of(0.4)});
        if (i < LIGHTS) {
            add_light(f, (pcz_light_desc){.node = b->movers[i], .range = 7});
        }
    }
}

static void move_all(fixture *f, block *b) {
    for (uint32_t i = 0; i < MOVERS; i++) {
        b->positions[i].x += rng_between(&b->random, -1, 1);
        b->positions[i].z += rng_between(&b->random, -1, 1);
    }
    assert_ok(f, pcz_node_set_positions(f->world, b->movers, b->positions, MOVERS));
}

static uint64_t mixed(uint64_t digest, uint64_t value) {
    return rng_next(&(rng){digest ^ value});
}

static uint64_t digest_of_events(const pcz_update *done) {
    uint64_t digest = mixed(done->nodes_touched, done->lights_touched);
    for (uint32_t i = 0; i < done->event_count; i++) {
        const pcz_event *event = &done->events[i];
        digest = mixed(mixed(mixed(digest, event->kind), event->id), PCZ_SLOT(event->to));
    }
    return digest;
}

/* If not `in_order`, it is the same whatever the order of the answer. */
static uint64_t digest_of_view(fixture *f, const block *b, bool in_order) {
    const pcz_visible *seen = look(f, b->rooms[0], v3(1, 2, 2), v3(1, 0, 1));
    assert_true(seen->object_count > MOVERS / 2 && seen->light_count > LIGHTS / 2);
    uint64_t digest = 0;
    for (uint32_t i = 0; i < seen->object_count; i++) {
        digest += mixed(in_order ? digest : 0, seen->objects[i].id);
    }
    for (uint32_t i = 0; i < seen->light_count; i++) {
        digest += mixed(in_order ? digest : 0, MOVERS + PCZ_SLOT(seen->lights[i]));
    }
    return digest;
}

static uint64_t play(fixture *f, const pcz_jobs *jobs) {
    static block b;
    uint64_t digest = 0;
    fixture_reset(f);
    assert_ok(f, pcz_world_set_jobs(f->world, jobs));
    build_block(f, &b);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        digest = mixed(digest, digest_of_events(frame + 1 < FRAMES ? just_update(f) : update(f)));
        assert_true(f->update->event_count > 100);
        digest = mixed(digest, digest_of_view(f, &b, true));
        move_all(f, &b);
    }
    return digest;
}

WORLD_TEST(jobs_change_no_event_and_no_answer) {
    const uint64_t alone = play(f, NULL);
    uint32_t calls = 0;
    assert_true(play(f, &(pcz_jobs){.run = run_on_threads, .user = &calls, .width = WIDTH}) ==
                alone);
    assert_int_equal(calls, 3 * FRAMES - 1); /* moves, indexes and lights; at first, no moves */
    assert_true(play(f, &(pcz_jobs){.run = run_backwards, .user = &calls}) == alone);
}

ONE_WORLD_TEST(a_small_update_and_a_world_that_gave_them_up_call_no_jobs) {
    static block b;
    uint32_t calls = 0;
    build_block(f, &b);
    just_update(f);
    assert_ok(f, pcz_world_set_jobs(f->world, &(pcz_jobs){.run = run_backwards, .user = &calls}));
    move_node(f, b.movers[0], b.positions[1]);
    assert_ok(f, pcz_world_set_jobs(f->world, NULL));
    move_all(f, &b);
    update(f);
    assert_int_equal(calls, 0);
}

ONE_WORLD_TEST(a_shared_update_that_runs_out_of_memory_can_be_tried_again) {
    static block b;
    uint32_t calls = 0, failures = 0;
    uint64_t expected = 0;
    for (size_t granted = 0;; granted += 1 + granted / 4) {
        fixture_reset(f);
        build_block(f, &b);
        just_update(f);
        assert_ok(f,
                  pcz_world_set_jobs(f->world, &(pcz_jobs){.run = run_backwards, .user = &calls}));
        move_all(f, &b);
        const size_t refusals = f->memory.refusals;
        counting_allocator_fail_from(&f->memory, granted);
        failures += pcz_world_update(f->world, NULL) == PCZ_ERROR_MEMORY;
        counting_allocator_recover(&f->memory);
        just_update(f);
        const uint64_t digest = digest_of_view(f, &b, false);
        assert_true(granted == 0 || digest == expected);
        expected = digest;
        if (f->memory.refusals == refusals) {
            break;
        }
    }
    assert_true(failures > 10);
}

ONE_WORLD_TEST(a_job_system_that_makes_no_sense_is_refused) {
    assert_status(f, pcz_world_set_jobs(NULL, NULL), PCZ_ERROR_ARGUMENT);
    assert_status(f, pcz_world_set_jobs(f->world, &(pcz_jobs){0}), PCZ_ERROR_ARGUMENT);
    pcz_jobs jobs = {.run = run_backwards, .width = PCZ_MAX_JOB_WIDTH + 1};
    assert_status(f, pcz_world_set_jobs(f->world, &jobs), PCZ_ERROR_LIMIT);
    jobs.width = PCZ_MAX_JOB_WIDTH;
    counting_allocator_fail_once(&f->memory, 0);
    assert_status(f, pcz_world_set_jobs(f->world, &jobs), PCZ_ERROR_MEMORY);
    jobs.reserved[0] = 1;
    assert_status(f, pcz_world_set_jobs(f->world, &jobs), PCZ_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        world_test(jobs_change_no_event_and_no_answer),
        world_test(a_small_update_and_a_world_that_gave_them_up_call_no_jobs),
        world_test(a_shared_update_that_runs_out_of_memory_can_be_tried_again),
        world_test(a_job_system_that_makes_no_sense_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
