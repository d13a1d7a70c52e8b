/* Each instruction set against the reference tests in <pcz/plugin.h>, and against plain C. */
#include "answers.h"
#include "harness.h"

#include <stdio.h>
#include <string.h>

/* The first is the one that every processor of this kind has. */
#if defined(__x86_64__)
static const char *const native_sets[] = {"sse2", "avx2"};
static const char *const foreign_set = "neon";
#elif defined(__aarch64__)
static const char *const native_sets[] = {"neon"};
static const char *const foreign_set = "sse2";
#else
static const char *const native_sets[] = {"scalar"};
static const char *const foreign_set = "sse2";
#endif

static answer ask(const subject *tested, const model *scene, const question *asked, bool casts) {
    answer taken = answer_begin(scene, asked->max_distance);
    taken.nearest = casts && asked->ray.eager ? &asked->ray : NULL;
    CHECK((casts ? tested->type->cast(tested->index, &asked->ray, &taken.sink)
                 : tested->type->cull(tested->index, &asked->region, &taken.sink)) == PCZ_OK);
    answer_finish(&taken);
    return taken;
}

static void check_same_order(const subject *vector, const subject *scalar, model *scene) {
    for (uint32_t i = 0; i < 60; i++) {
        question asked;
        model_ask(scene, &asked);
        asked.ray.eager = i % 3 == 2;
        const answer got = ask(vector, scene, &asked, i % 3 > 0);
        const answer expected = ask(scalar, scene, &asked, i % 3 > 0);
        CHECK(got.count == expected.count);
        CHECK(memcmp(got.slots, expected.slots, got.count * sizeof *got.slots) == 0);
        answer_release(&got);
        answer_release(&expected);
    }
}

static void compare_with_scalar(const char *set, const variant *kind, uint32_t seed) {
    subject vector = {0};
    subject scalar = {0};
    CHECK(subject_create(&vector, kind, set) == PCZ_OK);
    CHECK(subject_create(&scalar, kind, "scalar") == PCZ_OK);
    model scene = model_make(seed, (layout)(seed % LAYOUT_COUNT), 900);
    for (int step = 0; step < 2; step++) {
        const pcz_changes *changes = model_edit(&scene, (edit_mix){.remove = 0.1, .add = 0.8});
        CHECK(vector.type->apply(vector.index, changes) == PCZ_OK);
        CHECK(scalar.type->apply(scalar.index, changes) == PCZ_OK);
    }
    CHECK(check_random_questions(&vector, &scene, 30) > 0);
    CHECK(check_random_questions(&scalar, &scene, 10) > 0);
    check_same_order(&vector, &scalar, &scene);
    subject_destroy(&vector);
    subject_destroy(&scalar);
    model_release(&scene);
}

static bool is_available(const char *set) {
    subject probe = {0};
    const pcz_status status = subject_create(&probe, &variants[0], set);
    subject_destroy(&probe);
    return status == PCZ_OK;
}

static void vector_kernels_agree_with_scalar_and_the_reference(void) {
    for (size_t set = 0; set < COUNT_OF(native_sets); set++) {
        if (set > 0 && !is_available(native_sets[set])) {
            printf("# %s is not available here, and was not tested\n", native_sets[set]);
            continue;
        }
        for (uint32_t seed = 0; seed < seed_count(LAYOUT_COUNT); seed++) {
            for (uint32_t kind = 0; kind < VARIANT_COUNT; kind++) {
                set_context("%s, variant %u, seed %u", native_sets[set], kind, seed);
                compare_with_scalar(native_sets[set], &variants[kind], seed);
            }
        }
        printf("# tested %s\n", native_sets[set]);
    }
}

static void an_instruction_set_that_cannot_run_is_refused(void) {
    for (uint32_t kind = 0; kind < VARIANT_COUNT; kind++) {
        subject tested = {0};
        CHECK(subject_create(&tested, &variants[kind], foreign_set) == PCZ_ERROR_UNSUPPORTED);
        CHECK(strstr(tested.error, "lacks"));
        CHECK(subject_create(&tested, &variants[kind], "mmx") == PCZ_ERROR_ARGUMENT);
        CHECK(strstr(tested.error, "must be auto, scalar"));
        CHECK(subject_create(&tested, &variants[kind], "auto") == PCZ_OK);
        subject_destroy(&tested);
    }
}

int main(void) {
    static const test_case tests[] = {
        TEST(vector_kernels_agree_with_scalar_and_the_reference),
        TEST(an_instruction_set_that_cannot_run_is_refused),
    };
    return run_tests(tests, COUNT_OF(tests));
}
