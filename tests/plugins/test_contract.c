/* The rules of the ABI beyond right answers: failures, stopping, options and what work costs. */
#include "answers.h"
#include "harness.h"

#include <math.h>
#include <string.h>

static void fill(subject *tested, const variant *kind, model *scene) {
    CHECK(subject_create(tested, kind, NULL) == PCZ_OK);
    CHECK(tested->type->apply(tested->index, model_edit(scene, (edit_mix){.add = 1})) == PCZ_OK);
}

/* Returns whether the refused request was reached. */
static bool edit_until_refused(const variant *kind, size_t refused_request) {
    static const edit_mix mixes[] = {{.add = 0.4},   {.add = 0.1}, {.leap = 0.01},
                                     {.nudge = 0.5}, {.add = 1},   {.remove = 0.7}};
    subject tested = {.refused_request = refused_request};
    model scene = model_make(1, LAYOUT_MIXED, 1600);
    pcz_status status = subject_create(&tested, kind, NULL);
    for (size_t i = 0; i < COUNT_OF(mixes) && status == PCZ_OK; i++) {
        status = tested.type->apply(tested.index, model_edit(&scene, mixes[i]));
    }
    const bool refused = tested.requests >= refused_request;
    CHECK(status == (refused ? PCZ_ERROR_MEMORY : PCZ_OK));
    subject_destroy(&tested);
    model_release(&scene);
    return refused;
}

static void any_allocation_may_fail_without_a_leak(void) {
    for (uint32_t kind = 0; kind < VARIANT_COUNT; kind++) {
        size_t request = 0;
        do {
            set_context("variant %u, request %u", kind, (unsigned)++request);
        } while (edit_until_refused(&variants[kind], request));
        CHECK(request > 4);
    }
}

/* Returns whether the search got as far as the flush that stops it. */
static bool stop_at(const subject *tested, const model *scene, const question *asked, bool casts,
                    uint32_t last_flush) {
    answer taken = answer_begin(scene, asked->max_distance);
    taken.last_flush = last_flush;
    CHECK((casts ? tested->type->cast(tested->index, &asked->ray, &taken.sink)
                 : tested->type->cull(tested->index, &asked->region, &taken.sink)) == PCZ_OK);
    const bool stopped = taken.flushes >= last_flush;
    CHECK(!stopped || (taken.flushes == last_flush && taken.sink.count == 0));
    answer_release(&taken);
    return stopped;
}

static void nothing_is_reported_after_a_flush_says_stop(void) {
    for (uint32_t kind = 0; kind < VARIANT_COUNT; kind++) {
        subject tested = {0};
        model scene = model_make(2, LAYOUT_MIXED, 3000);
        fill(&tested, &variants[kind], &scene);
        CHECK(tested.type->apply(tested.index, model_edit(&scene, (edit_mix){.leap = 0.03})) ==
              PCZ_OK);
        uint32_t stops[3] = {0};
        for (uint32_t i = 0; i < 600; i++) {
            set_context("variant %u, question %u", kind, i);
            question asked;
            model_ask(&scene, &asked);
            asked.ray.eager = i % 3 == 2;
            stops[i % 3] += stop_at(&tested, &scene, &asked, i % 3 > 0, 1 + i % 7);
        }
        CHECK(stops[0] > 0 && stops[1] > 0 && stops[2] > 0);
        subject_destroy(&tested);
        model_release(&scene);
    }
}

static void an_eager_ray_through_a_tree_skips_far_items(void) {
    const variant trees[] = {{.type = "octree"}, {.type = "bsp"}};
    for (size_t kind = 0; kind < COUNT_OF(trees); kind++) {
        subject tested = {0};
        model scene = model_make(3, LAYOUT_EVEN, 20000);
        fill(&tested, &trees[kind], &scene);
        const pcz_index_ray ray = {.struct_size = sizeof ray,
                                   .mask = UINT32_MAX,
                                   .origin = {-60, 0, 0},
                                   .direction = {1, 0, 0},
                                   .margin = 2,
                                   .eager = 1};
        answer all = answer_begin(&scene, 200);
        answer nearest = answer_begin(&scene, 200);
        nearest.nearest = &ray;
        CHECK(tested.type->cast(tested.index, &ray, &all.sink) == PCZ_OK);
        CHECK(tested.type->cast(tested.index, &ray, &nearest.sink) == PCZ_OK);
        CHECK(all.count > 50 && nearest.count >= 1 && nearest.count <= 4);
        answer_release(&all);
        answer_release(&nearest);
        subject_destroy(&tested);
        model_release(&scene);
    }
}

static void an_endless_eager_ray_ends(void) {
    subject tested = {0};
    model scene = model_make(3, LAYOUT_EVEN, 2000);
    fill(&tested, &(variant){.type = "octree"}, &scene);
    const pcz_index_ray ray = {.struct_size = sizeof ray,
                               .mask = UINT32_MAX,
                               .origin = {-1e6f, 0, 0},
                               .direction = {-1, 0, 0},
                               .eager = 1};
    answer taken = answer_begin(&scene, INFINITY);
    CHECK(tested.type->cast(tested.index, &ray, &taken.sink) == PCZ_OK && taken.count == 0);
    answer_release(&taken);
    subject_destroy(&tested);
    model_release(&scene);
}

static void an_octree_is_built_within_48_bytes_an_item(void) {
    const layout shapes[] = {LAYOUT_EVEN, LAYOUT_FLAT, LAYOUT_CLUSTERED, LAYOUT_COINCIDENT};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        subject tested = {0};
        model scene = model_make(4, shapes[i], 100000);
        fill(&tested, &(variant){.type = "octree"}, &scene);
        set_context("layout %d peaked at %u bytes", (int)shapes[i], (unsigned)tested.peak_bytes);
        CHECK(tested.peak_bytes <= (size_t)48 * scene.capacity);
        subject_destroy(&tested);
        model_release(&scene);
    }
}

/* Moves every `stride`th item along x, the even ones one way and the odd ones the other. */
static void slide(const subject *tested, model *scene, uint32_t stride, float step) {
    model_begin(scene);
    for (uint32_t slot = 0; slot < scene->capacity; slot += stride) {
        pcz_item item = scene->items[slot];
        item.box.min[0] += slot % 2 ? step : -step;
        item.box.max[0] += slot % 2 ? step : -step;
        model_set(scene, item);
    }
    CHECK(tested->type->apply(tested->index, &scene->changes) == PCZ_OK);
}

/* Allocation shows when a tree is rebuilt. */
static void an_octree_rebuilds_for_movers_only_when_they_stray(void) {
    static const uint32_t strides[] = {1, 11, 13, 15, 17, 101};
    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        set_context("one item in %u moves", strides[i]);
        subject tested = {0};
        model scene = model_make(5, LAYOUT_EVEN, 10000);
        fill(&tested, &(variant){.type = "octree"}, &scene);
        slide(&tested, &scene, strides[i], 0.1f);
        const size_t settled = tested.requests;
        for (int frame = 0; frame < 20; frame++) {
            slide(&tested, &scene, strides[i], frame % 2 ? 0.1f : -0.1f);
        }
        CHECK(tested.requests == settled);
        for (int frame = 0; frame < 100; frame++) {
            slide(&tested, &scene, strides[i], 0.5f);
        }
        CHECK(tested.requests > settled);
        check_random_questions(&tested, &scene, 4);
        subject_destroy(&tested);
        model_release(&scene);
    }
}

static void bad_octree_options_are_refused_by_name(void) {
    const pcz_option bad[] = {STRING_OPTION("quadtree", "up"),
                              STRING_OPTION("quadtree", ""),
                              {.name = "huge_size", .kind = PCZ_OPTION_REAL, .real = 0},
                              {.name = "huge_size", .kind = PCZ_OPTION_REAL, .real = 1e300},
                              {.name = "huge_size", .kind = PCZ_OPTION_REAL, .real = NAN}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        subject tested = {0};
        CHECK(subject_create(&tested, &(variant){"octree", bad[i]}, NULL) == PCZ_ERROR_ARGUMENT);
        CHECK(strstr(tested.error, bad[i].name));
        subject_destroy(&tested);
    }
}

static void an_octree_without_the_default_type_says_so(void) {
    subject tested = {.hides_other_types = true};
    CHECK(subject_create(&tested, &(variant){.type = "octree"}, NULL) == PCZ_ERROR_PLUGIN);
    CHECK(strstr(tested.error, "zone_default"));
    subject_destroy(&tested);
}

static void plugins_decline_another_major_version(void) {
    const pcz_plugin_entry_fn entries[] = {pcz_zone_default_entry, pcz_zone_octree_entry,
                                           pcz_zone_bsp_entry};
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        CHECK(entries[i](PCZ_ABI + 1) != NULL);
        CHECK(entries[i](PCZ_ABI + (1u << 16)) == NULL);
    }
}

int main(void) {
    static const test_case tests[] = {
        TEST(any_allocation_may_fail_without_a_leak),
        TEST(nothing_is_reported_after_a_flush_says_stop),
        TEST(an_eager_ray_through_a_tree_skips_far_items),
        TEST(an_endless_eager_ray_ends),
        TEST(an_octree_is_built_within_48_bytes_an_item),
        TEST(an_octree_rebuilds_for_movers_only_when_they_stray),
        TEST(bad_octree_options_are_refused_by_name),
        TEST(an_octree_without_the_default_type_says_so),
        TEST(plugins_decline_another_major_version),
    };
    return run_tests(tests, COUNT_OF(tests));
}
