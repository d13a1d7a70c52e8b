/* Taking an index's answers through the smallest sink allowed, and holding them to brute force. */
#ifndef TESTS_PLUGINS_ANSWERS_H
#define TESTS_PLUGINS_ANSWERS_H

#include "model.h"
#include "subject.h"

typedef struct answer {
    pcz_sink sink;
    const model *scene;
    uint32_t *slots; /* in the order reported */
    uint32_t count;
    uint32_t flushes;
    uint32_t last_flush;          /* the one that says stop; zero for none */
    const pcz_index_ray *nearest; /* if set, each slot shortens the ray to reach only that item */
} answer;

answer answer_begin(const model *scene, float max_distance);

/* Takes what the index left in the sink. */
void answer_finish(answer *taken);
void answer_release(const answer *taken);

/* Each item that the region meets is there once, and no other. */
void check_region_answer(const answer *taken, const pcz_region *region);

/* Puts random culls and casts to the index. Returns how many items they found. */
uint32_t check_random_questions(const subject *tested, model *scene, uint32_t count);

#endif
