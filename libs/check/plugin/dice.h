/* Seeded boxes, regions and rays. */
#ifndef PCZ_CHECK_PLUGIN_DICE_H
#define PCZ_CHECK_PLUGIN_DICE_H

#include <pcz/plugin.h>

typedef struct dice {
    uint64_t state;
    bool extreme; /* also huge, tiny, flat, far and coincident boxes */
} dice;

uint64_t dice_mix(uint64_t value);
uint32_t dice_below(dice *d, uint32_t limit);

pcz_item dice_item(dice *d, uint32_t slot);

/* A small step, a leap, or only another mask. */
pcz_item dice_move(dice *d, const pcz_item *item);

/* Aimed near `target`, and often just touching it. The region points into `planes`. */
pcz_region dice_region(dice *d, const pcz_index_box *target,
                       float planes[PCZ_REGION_MAX_PLANES][4]);
pcz_index_ray dice_ray(dice *d, const pcz_index_box *target, float *max_distance);

#endif
