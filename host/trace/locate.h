/* Finding zones by their volumes. */
#ifndef PCZ_TRACE_LOCATE_H
#define PCZ_TRACE_LOCATE_H

#include "world/world.h"

/* Whether its volume holds a point of its frame. */
static inline bool zone_holds(const zone_record *zone, pcz_vec3 point) {
    return zone->volume && volume_holds(zone->volume, affine_point(&zone->to_volume, point));
}

/* Whether its volume overrules its portals. */
static inline bool zone_is_exact(const zone_record *zone) {
    return zone->volume && zone->volume->desc.kind == PCZ_VOLUME_TREE &&
           !(zone->flags & PCZ_ZONE_ROUGH_VOLUME);
}

/* The zone at a world point that admits `traveller`, or NONE if no volume claims it. */
uint32_t locate(const pcz_world *world, pcz_vec3 point, uint32_t traveller);

static inline uint32_t locate_or_default(const pcz_world *world, pcz_vec3 point,
                                         uint32_t traveller) {
    const uint32_t found = locate(world, point, traveller);
    return found == NONE ? DEFAULT_ZONE : found;
}

/* A way that portals say ends in `zone`. Both points are in that zone's frame. */
typedef struct arrival {
    uint32_t zone;
    pcz_vec3 from, to;
    uint32_t traveller;
    bool crossed; /* it went through a portal */
    bool first;   /* it places something new, so even rough volumes count */
} arrival;

/* Where it really ends: another zone only if the volumes show that it went through a wall. */
uint32_t locate_after(const pcz_world *world, const arrival *way);

/* Whether the zone's volume may meet the image, in the world, of the box from -1 to 1. */
bool zone_meets_cube(const pcz_world *world, const zone_record *zone, const pcz_transform *cube);
bool zone_encloses_cube(const pcz_world *world, const zone_record *zone, const pcz_transform *cube);

#endif
