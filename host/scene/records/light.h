/* Lights, and what the world keeps for them all. */
#ifndef PCZ_SCENE_RECORDS_LIGHT_H
#define PCZ_SCENE_RECORDS_LIGHT_H

#include "scene/pool.h"

#include <pcz/pcz.h>

typedef struct light {
    record head;
    uint32_t node;
    pcz_light_desc desc;
    id_array zones; /* that it reaches */
} light;

typedef struct lighting {
    struct walk *walk; /* scratch */
} lighting;

#endif
