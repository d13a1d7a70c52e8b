/* Keeping each zone's index in step with its seats. */
#ifndef PCZ_SCENE_ITEMS_H
#define PCZ_SCENE_ITEMS_H

#include "scene/scene.h"

/* What a float test can lose, as a share of the coordinates in it. Every item is grown by this
 * much, so a plugin needs no tolerance of its own. */
#define FLOAT_SLACK 5e-7

/* What the index is told of a seat. */
pcz_item item_of_seat(const pcz_world *world, const zone *place, uint32_t slot);

/* Sends each changed zone its batch. An index that fails is stopped, which is not an error. */
pcz_status items_apply(pcz_world *world);

/* Tries again to build stopped indexes, less often each time. */
void items_repair(pcz_world *world);

/* Fills an empty index with all that the zone's present one should hold. */
pcz_status items_replay(pcz_world *world, const zone *place, zone_index *index, pcz_error *error);

#endif
