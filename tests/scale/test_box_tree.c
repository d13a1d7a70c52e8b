/* The tree that keeps a zone's portals and lights, against a plain list. */
#include "geom/box_tree.h"
#include "support/random.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { MOST = 20000, ROW = 50 };

typedef struct listed_tree {
    pcz_allocator allocator;
    box_tree tree;
    pcz_box boxes[MOST];
    uint32_t leaves[MOST]; /* NONE for a box that is not in it */
} listed_tree;

static listed_tree *begin(void) {
    static listed_tree made;
    made.allocator = memory_allocator_or_default(NULL);
    memset(made.leaves, 0xff, sizeof made.leaves);
    return &made;
}

static void insert(listed_tree *t, uint32_t i, pcz_box box) {
    assert_true(box_tree_reserve(&t->allocator, &t->tree, 1));
    t->boxes[i] = box;
    t->leaves[i] = box_tree_insert(&t->tree, &box, i);
}

/* Small, flat, a point or endless, in one of three places that are far apart. */
static pcz_box any_box(rng *random) {
    static const double places[] = {0, 3e6, -7e11};
    const pcz_vec3 center =
        rng_in_box(random, box_around(vec_splat(places[rng_below(random, 3)]), vec_splat(20)));
    pcz_vec3 half = rng_in_box(random, (pcz_box){vec_splat(0), vec_splat(3)});
    half.y = rng_chance(random, 0.3) ? 0 : half.y;
    return rng_chance(random, 0.01)
               ? box_everything()
               : box_around(center, rng_chance(random, 0.1) ? vec_splat(0) : half);
}

static void expect_all_found(const listed_tree *t, uint32_t count, pcz_box region) {
    static uint8_t times[MOST];
    memset(times, 0, count);
    EACH_LEAF (&t->tree, &region, value) {
        assert_in_range(value, 0, count - 1);
        times[value]++;
    }
    const pcz_box all = box_tree_bounds(&t->tree);
    for (uint32_t i = 0; i < count; i++) {
        const bool is_held = t->leaves[i] != NONE;
        assert_in_range(times[i], is_held && box_meets(&t->boxes[i], &region), is_held);
        assert_true(!is_held || box_encloses(&all, &t->boxes[i]));
    }
}

static void a_search_finds_each_box_that_it_touches_once(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < seed_count(20); seed++) {
        listed_tree *t = begin();
        rng random = {seed};
        const uint32_t count = seed % 2 ? 12 : 400;
        for (uint32_t step = 0; step < 3000; step++) {
            const uint32_t i = rng_below(&random, count);
            if (t->leaves[i] == NONE) {
                insert(t, i, any_box(&random));
            } else if (rng_chance(&random, 0.5)) {
                t->boxes[i] = any_box(&random);
                box_tree_move(&t->tree, t->leaves[i], &t->boxes[i]);
            }
            const uint32_t gone = rng_below(&random, count);
            if (t->leaves[gone] != NONE && step % 1000 > 500) {
                box_tree_remove(&t->tree, t->leaves[gone]);
                t->leaves[gone] = NONE;
            }
            assert_true(t->tree.forks.count <= t->tree.forks.capacity);
            assert_true(t->tree.branches.count <= t->tree.branches.capacity);
            expect_all_found(t, count, any_box(&random));
            expect_all_found(t, count, (pcz_box){t->boxes[i].max, t->boxes[i].max});
        }
        box_tree_release(&t->allocator, &t->tree);
    }
}

static bool count_fork(const void *tally, const pcz_box *box) {
    (void)box;
    ++**(uint32_t *const *)tally;
    return true;
}

/* The forks and leaves that a thousand small searches come to, among boxes on a grid. */
static uint32_t work_among(uint32_t count, uint32_t stride, pcz_vec3 corner) {
    listed_tree *t = begin();
    insert(t, 0, (pcz_box){0}); /* a stray, if the corner is far */
    for (uint32_t made = 1; made < count; made++) {
        const uint32_t i = made * stride % count;
        const uint32_t row = i / ROW;
        insert(
            t, i,
            box_around(vec_add(corner, (pcz_vec3){5.0 * (i % ROW), 0, 5.0 * row}), vec_splat(1)));
    }
    uint32_t work = 0;
    uint32_t *const tally = &work;
    rng random = {1};
    for (uint32_t i = 0; i < 1000; i++) {
        const pcz_box region = box_grown(t->boxes[1 + rng_below(&random, count - 1)], 1);
        box_tree_cursor cursor;
        box_tree_begin(&cursor, &t->tree);
        while (box_tree_next(&cursor, &region, count_fork, (const void *)&tally) != NONE) {
            work++;
        }
    }
    box_tree_release(&t->allocator, &t->tree);
    return work;
}

static void ten_times_the_boxes_in_any_order_and_place_take_under_twice_the_work(void **state) {
    (void)state;
    const uint32_t few = work_among(MOST / 10, 1, vec_splat(0));
    assert_in_range(few, 4000, 8000);
    assert_in_range(work_among(MOST, 1, vec_splat(0)), few, 2 * few);
    assert_in_range(work_among(MOST, 7919, vec_splat(0)), few, 2 * few);
    assert_in_range(work_among(MOST, 7919, vec_splat(1e11)), few, 2 * few);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_finds_each_box_that_it_touches_once),
        cmocka_unit_test(ten_times_the_boxes_in_any_order_and_place_take_under_twice_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
