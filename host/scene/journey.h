/* A straight path from zone to zone. Moving nodes, traces and rays all follow portals this way. */
#ifndef PCZ_SCENE_JOURNEY_H
#define PCZ_SCENE_JOURNEY_H

#include "scene/scene.h"

/* Which warps a path takes notice of. */
typedef enum warp_kinds { NO_WARPS, TELEPORTERS, MIRRORS_TOO } warp_kinds;

typedef struct journey {
    uint32_t zone;
    pcz_vec3 origin, step; /* in that zone's frame; the path is origin + step * t */
    span left;             /* of t */
    uint32_t traveller;    /* a node that must not enter what it carries, or NONE */
    warp_kinds warps;
    bool stops_at_dead_ends;
    bool with_motion; /* it takes this round, from t = 0 to 1, while portals and frames move too */

    const gate *came_through;
    double glancing;  /* as it came through: see opening_glancing */
    uint32_t came_by; /* the side that would lead straight back */
    uint32_t stalls, warp_count;
} journey;

static inline journey journey_between(uint32_t start, pcz_vec3 from, pcz_vec3 to,
                                      uint32_t traveller) {
    return (journey){.zone = start,
                     .origin = from,
                     .step = vec_sub(to, from),
                     .left = {0, 1},
                     .traveller = traveller,
                     .came_by = NONE};
}

/* The gate by which it leaves its zone, and when; or null if it ends there. */
const gate *journey_next(const pcz_world *world, const journey *trip, double *when);

/* Goes through a gate that leads somewhere: through a warp, only if it is not `with_motion`. */
void journey_cross(const pcz_world *world, journey *trip, const gate *door, double when);

/* The zone that a line ends in, whatever portals block. Both ends are in the start's frame. */
uint32_t journey_end(const pcz_world *world, uint32_t start, pcz_vec3 from, pcz_vec3 to,
                     uint32_t traveller);

#endif
