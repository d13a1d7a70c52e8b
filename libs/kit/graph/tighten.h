/* Pulling a way tight through a given row of door frames. */
#ifndef PCZ_KIT_GRAPH_TIGHTEN_H
#define PCZ_KIT_GRAPH_TIGHTEN_H

#include "kit/graph/doorway.h"

typedef struct stop {
    door_frame frame;
    pcz_vec3 point, trial;
    bool bends, trial_bends;
} stop;

/* Moves each point within its frame, but for the first and the last, which have none. Returns the
 * length, once a round gains less than `precision` of it. */
double tighten(stop *stops, uint32_t count, double precision);

#endif
