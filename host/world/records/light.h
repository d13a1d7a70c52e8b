/* Lights, and where they reach. */
#ifndef PCZ_WORLD_RECORDS_LIGHT_H
#define PCZ_WORLD_RECORDS_LIGHT_H

#include "world/pool.h"

#include <pcz/pcz.h>

/* One of a light's beams, in its zone's frame. */
typedef struct light_path {
    uint32_t zone, next_in_zone;
    uint32_t parent, gate; /* either may be NONE */
    uint32_t first_plane, plane_count;
    bool first_in_zone, warped, merged;
    pcz_vec3 origin, direction;
    pcz_box bounds;
    double share; /* when it was traced */
} light_path;

/* A light that reaches a zone, in the zone's list. */
typedef struct zone_light {
    uint32_t light, first_path;
    uint32_t lit;  /* its place in the light's `zones` */
    uint32_t leaf; /* or NONE while the list has no tree */
} zone_light;

/* The same, in the light's list. */
typedef struct lit_zone {
    uint32_t zone, entry;
} lit_zone;

/* A light, or one shaft of a sun: see light/shafts.h. */
typedef struct light_record {
    record_head head;
    uint32_t node;
    uint32_t owner; /* of a shaft, its sun; otherwise itself */
    uint32_t gate;  /* of a shaft, by which it leaves the sky; otherwise NONE */

    /* Its reach. */
    ARRAY(lit_zone) zones;
    ARRAY(light_path) paths;
    ARRAY(pcz_plane) planes;
    double range; /* infinite if it has none */
    bool parallel, exact, has_merged_paths;
    bool traced; /* in an update: its paths are new, and its zones not yet */

    pcz_light_desc desc;

    uint32_t sun;             /* of a sun, its place in world.suns; otherwise NONE */
    uint32_t place, next;     /* of a shaft: among its sun's, and the next at its gate */
    uint64_t last_counted_in; /* the last update that reported it */
} light_record;

typedef struct sun_shaft {
    uint32_t light;
    uint32_t path_count; /* its own */
    uint32_t path_sum;   /* a Fenwick tree of those, which finds a path by its number */
} sun_shaft;

typedef struct sun_record {
    uint32_t light;
    uint32_t frame;     /* of its node when its shafts were traced... */
    pcz_vec3 direction; /* ...and the way that it faced */
    ARRAY(sun_shaft) shafts;
} sun_record;

#endif
