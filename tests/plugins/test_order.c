/* The BSP's front-to-back extension. */
#include "answers.h"
#include "harness.h"

#include <math.h>
#include <pcz/ext/order.h>

static const variant bsp = {.type = "bsp"};

/* The most items that share a cell, and so may come in any order. */
enum { CELL_ITEMS = 8 };

static answer cull_near_first(const subject *tested, const model *scene, const pcz_region *region,
                              const float eye[3], uint32_t last_flush) {
    const pcz_ext_order *order = tested->type->extension(tested->type, PCZ_EXT_ORDER);
    CHECK(order && order->struct_size == sizeof *order);
    answer taken = answer_begin(scene, 0);
    taken.last_flush = last_flush;
    CHECK(order->cull_near_first(tested->index, region, eye, &taken.sink) == PCZ_OK);
    return taken;
}

static void it_reports_the_same_items_as_a_cull(void) {
    for (uint32_t seed = 0; seed < seed_count(LAYOUT_COUNT); seed++) {
        set_context("seed %u", seed);
        subject tested = {0};
        model scene = model_make(seed, (layout)(seed % LAYOUT_COUNT), 2000);
        CHECK(subject_create(&tested, &bsp, seed % 2 ? "scalar" : NULL) == PCZ_OK);
        for (int step = 0; step < 40; step++) {
            question asked;
            model_ask(&scene, &asked);
            answer taken = cull_near_first(&tested, &scene, &asked.region, asked.ray.origin, 0);
            answer_finish(&taken);
            check_region_answer(&taken, &asked.region);
            answer_release(&taken);
            const edit_mix mix = {.remove = 0.02, .leap = 0.02, .add = 0.1};
            CHECK(tested.type->apply(tested.index, model_edit(&scene, mix)) == PCZ_OK);
        }
        subject_destroy(&tested);
        model_release(&scene);
    }
}

/* Whether `front` lies in the box between the eye and `back`. No axis-aligned plane then has `back`
 * on the eye's side and `front` beyond, so `front` must come first. */
static bool stands_before(const float front[3], const float back[3], const float eye[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (!(front[axis] > fminf(eye[axis], back[axis]) &&
              front[axis] < fmaxf(eye[axis], back[axis]))) {
            return false;
        }
    }
    return true;
}

static void check_order(const subject *tested, const model *scene, const float eye[3]) {
    const pcz_region everything = region_of_everything();
    answer taken = cull_near_first(tested, scene, &everything, eye, 0);
    answer_finish(&taken);
    check_region_answer(&taken, &everything);
    for (uint32_t early = 0; early < taken.count; early++) {
        for (uint32_t late = early + CELL_ITEMS; late < taken.count; late++) {
            CHECK(!stands_before(scene->items[taken.slots[late]].box.min,
                                 scene->items[taken.slots[early]].box.min, eye));
        }
    }
    answer_release(&taken);
}

static pcz_item random_point(rng *random, uint32_t slot) {
    pcz_item item = {.slot = slot, .mask = 1};
    for (int axis = 0; axis < 3; axis++) {
        item.box.min[axis] = item.box.max[axis] = (float)pow(rng_between(random, -3, 3), 3);
    }
    return item;
}

/* Points straddle no plane, so the order holds for all of them. */
static void nearer_points_come_first_even_after_edits(void) {
    subject tested = {0};
    model scene = model_make(1, LAYOUT_EVEN, 700);
    CHECK(subject_create(&tested, &bsp, NULL) == PCZ_OK);
    for (uint32_t step = 0; step < seed_count(20); step++) {
        set_context("step %u", step);
        model_begin(&scene);
        for (uint32_t slot = 0; slot < scene.capacity; slot++) {
            if (rng_chance(&scene.random, step == 0 ? 0.7 : 0.05)) {
                model_set(&scene, random_point(&scene.random, slot));
            }
        }
        CHECK(tested.type->apply(tested.index, &scene.changes) == PCZ_OK);
        const pcz_item eye = random_point(&scene.random, 0);
        check_order(&tested, &scene, eye.box.min);
    }
    subject_destroy(&tested);
    model_release(&scene);
}

static void it_stops_when_told_and_has_no_other_extension(void) {
    subject tested = {0};
    model scene = model_make(1, LAYOUT_EVEN, 1000);
    CHECK(subject_create(&tested, &bsp, NULL) == PCZ_OK);
    CHECK(tested.type->apply(tested.index, model_edit(&scene, (edit_mix){.add = 1})) == PCZ_OK);
    const pcz_region everything = region_of_everything();
    const answer taken = cull_near_first(&tested, &scene, &everything, everything.center, 2);
    CHECK(taken.flushes == 2 && taken.sink.count == 0);
    CHECK(tested.type->extension(tested.type, "pcz.order/2") == NULL);
    answer_release(&taken);
    subject_destroy(&tested);
    model_release(&scene);
}

int main(void) {
    static const test_case tests[] = {
        TEST(it_reports_the_same_items_as_a_cull),
        TEST(nearer_points_come_first_even_after_edits),
        TEST(it_stops_when_told_and_has_no_other_extension),
    };
    return run_tests(tests, COUNT_OF(tests));
}
