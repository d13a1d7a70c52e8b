/* The zone of a point that is reached from one whose zone is known: a camera from its mount, a lamp
 * from its node, the near plane from the eye. */
#ifndef PCZ_TRACE_START_H
#define PCZ_TRACE_START_H

#include "world/world.h"

/* For a world point that rides on a published node. */
uint32_t start_from_node(const pcz_world *world, const node_record *node, pcz_vec3 point);

/* Whether a world point is on or outside the volume of the zone that it is said to be in. A chase
 * camera in a wall should see the room that it is chasing through, and no other. */
bool start_is_in_wall(const pcz_world *world, uint32_t index, pcz_vec3 point);

typedef struct line_end {
    uint32_t zone;
    uint32_t by_portals; /* where it would end if there were no volumes */
    bool warped;
    pcz_transform warp; /* what teleporters did to it, from the world to the world */
} line_end;

/* For a line between two world points, of which the first is in zone `index`. */
line_end start_along_line(const pcz_world *world, uint32_t index, pcz_vec3 from, pcz_vec3 to,
                          bool through_teleporters);

#endif
