/* A node as the caller has it now: what the last update left, under any edits since. */
#ifndef PCZ_WORLD_PARTS_H
#define PCZ_WORLD_PARTS_H

#include "world/handle.h"

/* Fills in its parent, position, rotation and scale. */
void node_current_parts(const pcz_world *world, uint32_t index, pcz_node_desc *out);

/* The map to the world of a node, of NONE or of a frame. Edits to carriers count too. */
pcz_transform node_current_transform(const pcz_world *world, uint32_t index);
pcz_transform frame_current_transform(const pcz_world *world, uint32_t index);

#endif
