/* A sun reaches every window of a city, so it is not traced as a whole. Its own record covers the
 * sky zones. Each gate of those has a shaft: a hidden light that follows the sun through that gate
 * alone, and is traced again alone. A shaft's first path is the sky's, and is not its own. */
#ifndef PCZ_LIGHT_SHAFTS_H
#define PCZ_LIGHT_SHAFTS_H

#include "world/world.h"

/* Those that return bool fail if memory runs out, and can then be called again. */

/* Gives a queued light the shafts that it should have, and queues them if it has turned. */
bool shafts_follow_sun(pcz_world *world, uint32_t index);

/* Gives a gate a shaft of each sun if its zone has a sky, and otherwise none. */
bool shafts_follow_gate(pcz_world *world, uint32_t gate_index);

void shafts_drop_gate(pcz_world *world, placed_portal *gate);

/* After a shaft has been traced. */
void shaft_count_paths(pcz_world *world, const light_record *shaft);

/* A light's parts are its own record, then its shafts. */
static inline uint32_t light_part_count(const pcz_world *world, const light_record *light) {
    return light->sun == NONE ? 1 : 1 + world->suns.items[light->sun].shafts.count;
}

static inline const light_record *light_part(const pcz_world *world, const light_record *light,
                                             uint32_t i) {
    return i == 0 ? light
                  : &world->lights.items[world->suns.items[light->sun].shafts.items[i - 1].light];
}

static inline uint32_t first_own_path(const light_record *part) {
    return part->gate != NONE;
}

/* The part that has a light's path, by its number over all parts, which becomes its number in that
 * part. Null if there is none. */
const light_record *light_find_path(const pcz_world *world, const light_record *light,
                                    uint32_t *number);

#endif
