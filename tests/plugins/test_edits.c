/* Every zone type against brute force, through seeded edits. */
#include "answers.h"
#include "harness.h"

#include <math.h>
#include <string.h>

static void apply(const subject *tested, const pcz_changes *changes) {
    CHECK(tested->type->apply(tested->index, changes) == PCZ_OK);
}

/* From nothing to everything, so that every way of taking a batch is used. */
static double random_share(rng *random) {
    static const double shares[] = {0, 0, 0, 0.001, 0.001, 0.004, 0.004, 0.02, 0.02, 0.2, 1};
    return shares[rng_below(random, COUNT_OF(shares))];
}

static void run_random_edits(const variant *kind, uint64_t seed, layout shape, uint32_t capacity) {
    subject tested = {0};
    model scene = model_make(seed, shape, capacity);
    CHECK(subject_create(&tested, kind, NULL) == PCZ_OK);
    uint32_t found = check_random_questions(&tested, &scene, 1);
    edit_mix mix = {.add = 0.8};
    for (int step = 0; step < 30; step++) {
        apply(&tested, model_edit(&scene, mix));
        found += check_random_questions(&tested, &scene, 4);
        mix.remove = random_share(&scene.random) / 2;
        mix.nudge = random_share(&scene.random);
        mix.leap = random_share(&scene.random) / 4;
        mix.add = random_share(&scene.random);
    }
    CHECK(found > 0);
    subject_destroy(&tested);
    model_release(&scene);
}

static void random_edits_keep_answers_exact(void) {
    static const uint32_t capacities[] = {12, 150, 2500};
    for (uint32_t seed = 0; seed < seed_count(COUNT_OF(capacities) * LAYOUT_COUNT); seed++) {
        for (uint32_t kind = 0; kind < VARIANT_COUNT; kind++) {
            set_context("variant %u, seed %u", kind, seed);
            run_random_edits(&variants[kind], seed, (layout)(seed % LAYOUT_COUNT),
                             capacities[seed % COUNT_OF(capacities)]);
        }
    }
}

/* Runs `edit` on an empty index of each kind. */
static void with_each_variant(layout shape, uint32_t capacity, void (*edit)(subject *, model *)) {
    for (uint32_t kind = 0; kind < VARIANT_COUNT; kind++) {
        set_context("variant %u, layout %d", kind, (int)shape);
        subject tested = {0};
        model scene = model_make(kind, shape, capacity);
        CHECK(subject_create(&tested, &variants[kind], NULL) == PCZ_OK);
        edit(&tested, &scene);
        subject_destroy(&tested);
        model_release(&scene);
    }
}

static void fill_empty_and_refill(subject *tested, model *scene) {
    for (int round = 0; round < 2; round++) {
        apply(tested, model_edit(scene, (edit_mix){.add = 1}));
        CHECK(check_random_questions(tested, scene, 4) > 0);
        apply(tested, model_edit(scene, (edit_mix){.remove = 1}));
        CHECK(check_random_questions(tested, scene, 1) == 0);
    }
}

static void large_zones_can_be_emptied_and_refilled(void) {
    for (int shape = 0; shape < LAYOUT_COUNT; shape++) {
        with_each_variant((layout)shape, 10000, fill_empty_and_refill);
    }
}

/* Each lands beyond all before it, which is the worst order for a tree. */
static void add_in_a_row(subject *tested, model *scene) {
    for (uint32_t slot = 0; slot < scene->capacity; slot++) {
        const float x = powf(1.01f, (float)slot);
        model_begin(scene);
        model_set(scene, (pcz_item){slot, UINT32_MAX, {{x, 0, 0}, {x, 1, 1}}});
        apply(tested, &scene->changes);
        if (slot % 500 == 499) {
            check_random_questions(tested, scene, 8);
        }
    }
}

static void items_can_arrive_one_at_a_time_ever_farther_out(void) {
    with_each_variant(LAYOUT_EVEN, 6000, add_in_a_row);
}

static void grow_and_shrink_one(subject *tested, model *scene) {
    apply(tested, model_edit(scene, (edit_mix){.add = 1}));
    const pcz_item small = scene->items[5];
    const pcz_item boundless = {5, UINT32_MAX, region_of_everything().bounds};
    const pcz_item states[] = {boundless, boundless, small, boundless, {.slot = 5}, boundless};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        model_begin(scene);
        model_set(scene, states[i]);
        apply(tested, &scene->changes);
        check_random_questions(tested, scene, 8);
    }
}

static void an_item_can_become_boundless_and_small_again(void) {
    with_each_variant(LAYOUT_EVEN, 40, grow_and_shrink_one);
    with_each_variant(LAYOUT_EVEN, 1000, grow_and_shrink_one);
}

/* Enough edits to replace it all, so that it is rebuilt several times, with questions meanwhile. */
static void churn(subject *tested, model *scene) {
    apply(tested, model_edit(scene, (edit_mix){.add = 0.9}));
    const edit_mix steady = {.remove = 0.002, .nudge = 0.002, .leap = 0.002, .add = 0.02};
    const edit_mix sudden = {.remove = 0.1, .leap = 0.1, .add = 0.5};
    uint32_t found = 0;
    for (int step = 1; step <= 300; step++) {
        apply(tested, model_edit(scene, step % 140 ? steady : sudden));
        found += step % 4 ? 0 : check_random_questions(tested, scene, 1);
    }
    CHECK(found > 0);
}

static void answers_stay_exact_while_a_large_tree_is_rebuilt(void) {
    for (uint32_t seed = 0; seed < seed_count(LAYOUT_COUNT); seed++) {
        with_each_variant((layout)(seed % LAYOUT_COUNT), 12000 + seed, churn);
    }
}

/* A rebuild in one go copies every item out, and so shows in the memory that an update takes and
 * gives back. The trees themselves are kept, and do not count. */
static void replace_a_few_at_a_time(subject *tested, model *scene) {
    apply(tested, model_edit(scene, (edit_mix){.add = 1}));
    uint32_t rebuilds = 0;
    for (uint32_t step = 0; step < 600; step++) {
        model_begin(scene);
        for (uint32_t slot = step; slot < scene->capacity; slot += 600) {
            model_set(scene, (pcz_item){slot, 1, scene->items[scene->capacity - 1 - slot].box});
        }
        const size_t before = tested->peak_bytes = tested->live_bytes;
        apply(tested, &scene->changes);
        const size_t kept = before > tested->live_bytes ? before : tested->live_bytes;
        CHECK(tested->peak_bytes - kept < scene->capacity * sizeof(pcz_item) / 3);
        rebuilds += tested->live_bytes > before + scene->capacity * sizeof(pcz_item) / 2;
    }
    CHECK(rebuilds > 0 || strcmp(tested->type->name, "default") == 0);
    check_random_questions(tested, scene, 4);
}

static void no_update_rebuilds_all_of_a_large_tree(void) {
    with_each_variant(LAYOUT_EVEN, 60000, replace_a_few_at_a_time);
}

int main(void) {
    static const test_case tests[] = {
        TEST(random_edits_keep_answers_exact),
        TEST(large_zones_can_be_emptied_and_refilled),
        TEST(items_can_arrive_one_at_a_time_ever_farther_out),
        TEST(an_item_can_become_boundless_and_small_again),
        TEST(answers_stay_exact_while_a_large_tree_is_rebuilt),
        TEST(no_update_rebuilds_all_of_a_large_tree),
    };
    return run_tests(tests, COUNT_OF(tests));
}
