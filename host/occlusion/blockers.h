/* A world's blockers, and the nodes that have them. */
#ifndef PCZ_OCCLUSION_BLOCKERS_H
#define PCZ_OCCLUSION_BLOCKERS_H

#include "occlusion/mesh.h"
#include "world/world.h"

static inline node_role role_of(const pcz_world *world, uint32_t index) {
    return index < world->roles.by_node.count ? world->roles.by_node.items[index] : (node_role){0};
}

/* As the last update left it. Null if it has none. */
static inline const blocker_mesh *blocker_of(const pcz_world *world, uint32_t index) {
    const uint32_t blocker = role_of(world, index).blocker;
    return blocker ? world->blockers.items[blocker - 1].mesh : NULL;
}

/* Carries out the edits, at the end of an update and before destroyed nodes are recycled. */
void blockers_update(pcz_world *world);
void blockers_release(pcz_world *world);

#endif
