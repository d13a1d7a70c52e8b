/* A straight path from zone to zone. Moving nodes, traces and rays all follow portals this way. */
#ifndef PCZ_TRACE_SEGMENT_H
#define PCZ_TRACE_SEGMENT_H

#include "world/world.h"

/* Which warps a path takes notice of. */
typedef enum warp_kinds { NO_WARPS, TELEPORTERS, MIRRORS_TOO } warp_kinds;

typedef struct segment_trace {
    uint32_t zone;
    pcz_vec3 origin, step; /* in that zone's frame; the path is origin + step * t */
    interval left;         /* of t */
    uint32_t traveller;    /* a node that must not enter what it carries, or NONE */
    warp_kinds warps;
    bool stops_at_dead_ends;
    bool with_motion; /* it takes this round, from t = 0 to 1, while portals and frames move too */

    const placed_portal *came_through;
    double glancing;  /* as it came through: see opening_glancing */
    uint32_t came_by; /* the side that would lead straight back */
    uint32_t stalls, warp_count;
} segment_trace;

static inline segment_trace segment_between(uint32_t start, pcz_vec3 from, pcz_vec3 to,
                                            uint32_t traveller) {
    return (segment_trace){.zone = start,
                           .origin = from,
                           .step = vec_sub(to, from),
                           .left = {0, 1},
                           .traveller = traveller,
                           .came_by = NONE};
}

/* The gate by which it leaves its zone, and when; or null if it ends there. */
const placed_portal *segment_next_gate(const pcz_world *world, const segment_trace *trace,
                                       double *when);

/* If the path meets no gate, but would go through a doorway if it were raised by `knee`, raises it.
 * Returns whether it did. */
bool segment_clear_sills(const pcz_world *world, segment_trace *trace, pcz_vec3 knee);

/* Goes through a gate that leads somewhere: through a warp, only if it is not `with_motion`. */
void segment_cross(const pcz_world *world, segment_trace *trace, const placed_portal *gate,
                   double when);

/* The zone that a line ends in, whatever portals block. Both ends are in the start's frame. */
uint32_t segment_end_zone(const pcz_world *world, uint32_t start, pcz_vec3 from, pcz_vec3 to,
                          uint32_t traveller);

#endif
