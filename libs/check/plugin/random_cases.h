/* Seeded boxes, regions and rays. */
#ifndef PCZ_CHECK_PLUGIN_RANDOM_CASES_H
#define PCZ_CHECK_PLUGIN_RANDOM_CASES_H

#include <pcz/plugin.h>

typedef struct random_cases {
    uint64_t state;
    bool extreme; /* also huge, tiny, flat, far and coincident boxes */
} random_cases;

uint64_t mix_bits(uint64_t value);
uint32_t random_below(random_cases *cases, uint32_t limit);

pcz_item random_item(random_cases *cases, uint32_t slot);

/* A small step, a leap, or only another mask. */
pcz_item random_move(random_cases *cases, const pcz_item *item);

/* Aimed near `target`, and often just touching it. The region points into `planes`. */
pcz_region random_region(random_cases *cases, const pcz_index_box *target,
                         float planes[PCZ_REGION_MAX_PLANES][4]);
pcz_index_ray random_ray(random_cases *cases, const pcz_index_box *target, float *max_distance);

#endif
