/* Keeping and searching the lights that reach a zone. */
#ifndef PCZ_WORLD_ZONE_LIGHTS_H
#define PCZ_WORLD_ZONE_LIGHTS_H

#include "world/world.h"

/* Makes the zones' lists agree with a light's paths. False if memory ran out. */
bool zone_lights_follow(pcz_world *world, uint32_t index);

static inline uint64_t sunlit_key(uint32_t sun, uint32_t zone_number) {
    return (uint64_t)sun << 32 | zone_number;
}

static inline bool sun_reaches(const pcz_world *world, uint32_t sun, uint32_t zone_number) {
    return world->zones.items[zone_number].sky_place ||
           key_map_find(&world->shaft_counts, sunlit_key(sun, zone_number)) != NONE;
}

typedef struct light_cursor {
    const zone_record *zone;
    uint32_t next; /* in a list with no tree */
    box_tree_cursor tree;
} light_cursor;

static inline void zone_lights_begin(light_cursor *cursor, const zone_record *zone) {
    cursor->zone = zone;
    cursor->next = zone->light_tree.leaf_count;
    box_tree_begin(&cursor->tree, &zone->light_tree);
}

__attribute__((always_inline)) static inline const zone_light *
zone_lights_next(light_cursor *cursor, const pcz_box *bounds, box_test meets, const void *shape) {
    const uint32_t at = cursor->next < cursor->zone->lights.count
                            ? cursor->next++
                            : box_tree_next(&cursor->tree, bounds, meets, shape);
    return at == NONE ? NULL : &cursor->zone->lights.items[at];
}

/* Loops over the lights of a zone that meet `bounds` and pass a box_test, which may be null; and
 * perhaps a few more. */
// NOLINTBEGIN(bugprone-macro-parentheses): `entry` is being declared
#define EACH_ZONE_LIGHT(zone, bounds, meets, shape, entry)                                         \
    light_cursor entry##_scan;                                                                     \
    zone_lights_begin(&entry##_scan, zone);                                                        \
    for (const zone_light *entry;                                                                  \
         ((entry) = zone_lights_next(&entry##_scan, bounds, meets, shape)) != NULL;)
// NOLINTEND(bugprone-macro-parentheses)

#endif
