#include "answers.h"

#include "harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The least distance at which pcz_ray_meets accepts the item. Positive floats sort as their bits.
 */
static float distance_of(const pcz_index_ray *ray, const pcz_item *item, float at_most) {
    uint32_t low = 0;
    uint32_t high;
    float distance;
    memcpy(&high, &at_most, sizeof high);
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        memcpy(&distance, &middle, sizeof distance);
        if (pcz_ray_meets(ray, distance, &item->box, item->mask)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    memcpy(&distance, &high, sizeof distance);
    return distance;
}

void answer_finish(answer *taken) {
    pcz_sink *sink = &taken->sink;
    CHECK(sink->count <= sink->capacity && taken->count + sink->count <= taken->scene->capacity);
    for (uint32_t i = 0; i < sink->count; i++) {
        const uint32_t slot = sink->slots[i];
        CHECK(slot < taken->scene->slot_limit);
        taken->slots[taken->count++] = slot;
        if (taken->nearest) {
            sink->max_distance =
                distance_of(taken->nearest, &taken->scene->items[slot], sink->max_distance);
        }
    }
    sink->count = 0;
}

static bool flush(pcz_sink *sink) {
    answer *taken = (answer *)sink;
    answer_finish(taken);
    return ++taken->flushes != taken->last_flush;
}

answer answer_begin(const model *scene, float max_distance) {
    return (answer){.sink = {.struct_size = sizeof(pcz_sink),
                             .capacity = PCZ_SINK_MIN_CAPACITY,
                             .max_distance = max_distance,
                             .slots = allocate_or_fail(PCZ_SINK_MIN_CAPACITY, sizeof(uint32_t)),
                             .flush = flush},
                    .scene = scene,
                    .slots = allocate_or_fail(scene->capacity, sizeof(uint32_t))};
}

void answer_release(const answer *taken) {
    free(taken->sink.slots);
    free(taken->slots);
}

/* A flag for each slot. The caller frees it. */
static bool *reported_once(const answer *taken) {
    bool *reported = allocate_or_fail(taken->scene->capacity, sizeof *reported);
    for (uint32_t i = 0; i < taken->count; i++) {
        CHECK(!reported[taken->slots[i]]);
        reported[taken->slots[i]] = true;
    }
    return reported;
}

void check_region_answer(const answer *taken, const pcz_region *region) {
    bool *reported = reported_once(taken);
    for (uint32_t slot = 0; slot < taken->scene->slot_limit; slot++) {
        const pcz_item *item = &taken->scene->items[slot];
        const bool meets = pcz_region_meets(region, &item->box, item->mask);
        CHECK(reported[slot] == meets);
    }
    free(reported);
}

static uint32_t check_cull(const subject *tested, const model *scene, const pcz_region *region) {
    answer taken = answer_begin(scene, 0);
    CHECK(tested->type->cull(tested->index, region, &taken.sink) == PCZ_OK);
    answer_finish(&taken);
    check_region_answer(&taken, region);
    answer_release(&taken);
    return taken.count;
}

static uint32_t check_cast(const subject *tested, const model *scene, const question *asked,
                           bool shortens) {
    const pcz_index_ray *ray = &asked->ray;
    answer taken = answer_begin(scene, asked->max_distance);
    taken.nearest = shortens ? ray : NULL;
    CHECK(tested->type->cast(tested->index, ray, &taken.sink) == PCZ_OK);
    answer_finish(&taken);
    bool *reported = reported_once(&taken);
    for (uint32_t slot = 0; slot < scene->slot_limit; slot++) {
        const pcz_item *item = &scene->items[slot];
        const float reach = reported[slot] ? asked->max_distance : taken.sink.max_distance;
        CHECK(reported[slot] == pcz_ray_meets(ray, reach, &item->box, item->mask));
    }
    free(reported);
    answer_release(&taken);
    return taken.count;
}

uint32_t check_random_questions(const subject *tested, model *scene, uint32_t count) {
    const size_t requests = tested->requests;
    const pcz_region everything = region_of_everything();
    check_cull(tested, scene, &everything);
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        question asked;
        model_ask(scene, &asked);
        asked.ray.eager = rng_below(&scene->random, 2);
        found += check_cull(tested, scene, &asked.region);
        found += check_cast(tested, scene, &asked, rng_chance(&scene->random, 0.5));
    }
    CHECK(tested->requests == requests);
    return found;
}
