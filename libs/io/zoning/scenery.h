/* A level as the finder of zones sees it: triangles in the world, and doorways. */
#ifndef PCZ_IO_ZONING_SCENERY_H
#define PCZ_IO_ZONING_SCENERY_H

#include "io/level/level.h"

#include <pcz/level_zoning.h>

typedef struct scenery_node {
    pcz_node node;
    pcz_node_desc desc;
    pcz_transform transform;
    const pcz_mesh *mesh; /* null unless it has a rigid one */
    uint32_t first_triangle;
    pcz_part animated_by; /* the part whose animation moves it, or null */
    bool moves;           /* or may, being an entity, deformed or hidden */
    bool is_door;
} scenery_node;

enum { MOST_DOOR_LEAVES = 2 };

typedef struct scenery_door {
    uint32_t leaves[MOST_DOOR_LEAVES]; /* nodes */
    uint32_t leaf_count;               /* none for a window */
} scenery_door;

typedef struct scenery {
    const pcz_level *level;
    pcz_error *error;
    arena memory;
    scenery_node *nodes;
    uint32_t node_count;
    ARRAY(pcz_triangle) triangles;
    ARRAY(pcz_doorway) doorways;
    ARRAY(scenery_door) doors; /* one for each doorway */
} scenery;

/* With `doubts_names`, what is only named as glass is no wall either. Release it even if this
 * fails. */
pcz_status scenery_gather(const pcz_level *level, bool doubts_names, scenery *out,
                          pcz_error *error);
void scenery_release(scenery *all);

pcz_zoning_desc scenery_describe(const scenery *all, const pcz_zoning_options *options);

/* leaves.c */

/* Adds its doorway if it is named as a door or moves, and has the shape of one. */
pcz_status leaves_try_node(scenery *all, uint32_t index);

/* Adds a window if the last so many triangles, which are glass, are flat. */
pcz_status leaves_try_pane(scenery *all, uint32_t triangle_count);

/* Whether a door's leaves are animated, and while they are at rest hide all of a portal from both
 * sides. Only then may the portal be shut. */
bool leaves_shut_portal(const scenery *all, const scenery_door *door,
                        const pcz_found_portal *portal, const pcz_zoning *found);

#endif
