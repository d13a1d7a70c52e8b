/* What an index should hold, as a plain array, and seeded edits and questions to put to it. */
#ifndef TESTS_PLUGINS_MODEL_H
#define TESTS_PLUGINS_MODEL_H

#include "support/random.h"

#include <pcz/plugin.h>

typedef enum layout {
    LAYOUT_EVEN,
    LAYOUT_LATTICE, /* whole numbers, so that boxes and questions often just touch */
    LAYOUT_CLUSTERED,
    LAYOUT_COINCIDENT,
    LAYOUT_FLAT,
    LAYOUT_ALL_SCALES, /* positions and sizes from 1e-40 to PCZ_INDEX_HUGE */
    LAYOUT_MIXED,
    LAYOUT_COUNT
} layout;

typedef struct model {
    rng random;
    layout shape;
    uint32_t capacity, slot_limit;
    pcz_item *items; /* by slot; a mask of zero is a free one */

    /* The last batch. */
    pcz_changes changes;
    uint32_t *removed;
    pcz_item *moved, *added;
} model;

/* The chance that each slot is edited. */
typedef struct edit_mix {
    double remove, nudge, leap, add;
} edit_mix;

model model_make(uint64_t seed, layout shape, uint32_t capacity);
void model_release(const model *scene);

const pcz_changes *model_edit(model *scene, edit_mix mix);

/* A batch made by hand: begin, then give each slot its new state, with a mask of zero to remove. */
void model_begin(model *scene);
void model_set(model *scene, pcz_item item);

typedef struct question {
    pcz_region region; /* points into `planes` */
    float planes[PCZ_REGION_MAX_PLANES][4];
    pcz_index_ray ray;
    float max_distance;
} question;

/* A region and a ray, near some item. */
void model_ask(model *scene, question *out);

pcz_region region_of_everything(void);

#endif
