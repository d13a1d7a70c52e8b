/* Dividing items by their centres. */
#ifndef ZONE_SELECT_H
#define ZONE_SELECT_H

#include "common/block.h"

/* For `uncut_axis`, when every axis may be cut. */
enum { NO_AXIS = 3 };

typedef struct item_center {
    float center[3];
    uint32_t pick; /* the caller's number for the item */
} item_center;

static inline item_center center_of(const pcz_index_box *box, uint32_t pick) {
    return (item_center){{box_center(box, 0), box_center(box, 1), box_center(box, 2)}, pick};
}

static inline uint32_t longest_axis(const float sides[3], uint32_t uncut_axis) {
    uint32_t longest = uncut_axis == 0 ? 1 : 0;
    for (uint32_t axis = longest + 1; axis < 3; axis++) {
        longest = axis != uncut_axis && sides[axis] > sides[longest] ? axis : longest;
    }
    return longest;
}

uint32_t centers_widest_axis(const item_center *entries, uint32_t count, uint32_t uncut_axis);

/* Brings the `wanted` lowest entries to the front. */
void centers_select_lowest(item_center *entries, uint32_t count, uint32_t wanted, uint32_t axis);

#endif
