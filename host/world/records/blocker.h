/* Blockers, and which nodes have them. A world that has none pays for none of this. */
#ifndef PCZ_WORLD_RECORDS_BLOCKER_H
#define PCZ_WORLD_RECORDS_BLOCKER_H

#include "world/pool.h"

typedef struct blocker_record {
    record_head head;
    uint32_t users; /* fields of node roles that name it */
    bool released;
    struct blocker_mesh *mesh;
} blocker_record;

/* What a node has to do with occlusion. All zero is nothing. */
typedef struct node_role {
    uint32_t blocker, set_blocker; /* one more than the index */
    bool exempt, set_exempt;
    bool edited;
} node_role;

typedef struct role_table {
    ARRAY(node_role) by_node; /* may be shorter than the pool of nodes */
    id_array edited;
    id_set exempt; /* has room for all that are edited */
    uint32_t blocking_count;
} role_table;

#endif
