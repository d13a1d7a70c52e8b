/* A zone's index and slots, apart from any zone. */
#ifndef PCZ_ZONE_CONTENT_H
#define PCZ_ZONE_CONTENT_H

#include "world/world.h"

struct pcz_content {
    pcz_registry *registry;
    pcz_allocator allocator;
    uint64_t tag; /* of its world; zero once it has been attached, or has failed to be */
    zone_index *index;
    pcz_vec3 origin;
    float most_slack, usual_size;
    pcz_box bounds; /* round its objects */
    /* One of each for every object, in order. Nodes and slots lack what only attaching can tell. */
    ARRAY(node_record) nodes;
    slot_array slots;
    node_handles handles;
};

/* Content with no objects and no options. */
pcz_status content_create_empty(const pcz_world *world, const loaded_type *type, pcz_content **out,
                                pcz_error *error);

#endif
