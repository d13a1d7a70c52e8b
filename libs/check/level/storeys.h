/* Heights, along a level's up axis. */
#ifndef PCZ_CHECK_LEVEL_STOREYS_H
#define PCZ_CHECK_LEVEL_STOREYS_H

#include "check/level/inventory.h"

typedef struct height_range {
    double low, high;
} height_range;

static inline height_range heights_of(const inventory *all, pcz_box box) {
    return pcz_level_up(all->level).z > 0 ? (height_range){box.min.z, box.max.z}
                                          : (height_range){box.min.y, box.max.y};
}

/* Whether a plan is fitted to it: the outdoors only counts in a level with no other room. */
bool room_shapes_plan(const inventory *all, const room_entry *room);

/* The height of a usual room, which tall halls do not sway. Zero if there is none. */
double usual_height(const inventory *all);

#endif
