#ifndef PCZ_KIT_CONTROL_COPIES_H
#define PCZ_KIT_CONTROL_COPIES_H

#include "kit/control/controls.h"

typedef struct node_copy {
    pcz_node original, copy;
} node_copy;

struct pcz_copies {
    const pcz_world *world;
    pcz_allocator allocator;
    ARRAY(node_copy) nodes;  /* by the original's slot */
    ARRAY(pcz_light) lights; /* these three are all of the world's */
    ARRAY(pcz_portal) portals;
    ARRAY(pcz_zone) zones;
};

/* Release it even if this fails. */
pcz_status copies_match(pcz_copies *copies, const pcz_world *world, pcz_node original,
                        pcz_node copy, pcz_error *error);
void copies_release(pcz_copies *copies);

#endif
