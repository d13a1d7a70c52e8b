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

/* A light that reaches a zone. */
typedef struct zone_light {
    uint32_t light, first_path;
} zone_light;

typedef struct light_record {
    record_head head;
    uint32_t node;
    pcz_light_desc desc;

    /* Its reach. */
    id_array zones;
    ARRAY(light_path) paths;
    ARRAY(pcz_plane) planes;
    double range; /* infinite if it has none */
    bool parallel, exact, has_merged_paths;
    bool traced; /* in an update: its paths are new, and its zones not yet */
} light_record;

#endif
