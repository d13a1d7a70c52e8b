/* The coordinates of carried zones. */
#ifndef PCZ_WORLD_RECORDS_FRAME_H
#define PCZ_WORLD_RECORDS_FRAME_H

#include "world/pool.h"

#include <pcz/pcz.h>

/* Rigid coordinates that move with a carrier. All that lies in a carried zone is stored in them,
 * which is why moving the carrier touches none of it. */
typedef struct frame_record {
    record_head head;
    uint32_t carrier;
    pcz_transform world;          /* to the world */
    pcz_transform previous;       /* the same before this round, if it moved in it */
    pcz_transform residual;       /* the carrier's scale, shear and mirror */
    uint64_t moved_in, jumped_in; /* rounds */
    bool in_teleporter;           /* its zones are partly through one */
    id_set straddlers;            /* refs to what lies partly in this frame and partly in another */
    id_set outer_sides;           /* the inner sides of its outer portals */
} frame_record;

#endif
