/* The optional parts of a node: making them, and the hierarchy and attachments that a rig holds. */
#ifndef PCZ_WORLD_RIG_H
#define PCZ_WORLD_RIG_H

#include "world/values.h"

/* Each gives a node that part if it has none, which changes nothing that the caller can see.
 * Pointers to such parts do not survive it. False if memory ran out. */
bool turn_ensure(pcz_world *world, uint32_t index);
bool rig_ensure(pcz_world *world, uint32_t index);

void node_release_parts(pcz_world *world, node_record *node);

/* As rig_ensure, with room for `count` calls of rig_attach. All three ignore NONE. */
bool rig_reserve_attachments(pcz_world *world, uint32_t index, uint32_t count);
void rig_attach(pcz_world *world, uint32_t index, uint32_t ref);
void rig_detach(pcz_world *world, uint32_t index, uint32_t ref);

/* Queues a rigged node to be posed again. */
static inline void rig_touch(pcz_world *world, uint32_t index, uint32_t state) {
    rig_of(world, index)->state |= RIG_STALE | state;
    pool_queue(&world->nodes, index);
}

/* Makes a rigged node the last child of `parent`, or with NONE a root. */
void rig_set_parent(pcz_world *world, uint32_t index, uint32_t parent);

/* Whether they are finite, and hold the origin. */
static inline bool bounds_are_usual(const pcz_index_box *bounds) {
    /* The first four numbers and the last four, since three take longer to load. */
    float4 first;
    float4 last;
    memcpy(&first, bounds, sizeof first);
    memcpy(&last, (const char *)(bounds + 1) - sizeof last, sizeof last);
    first *= (float4){-1, -1, -1, 1};
    last *= (float4){-1, 1, 1, 1};
    return float4_all_at_most((float4){0}, float4_min(first, last)) &&
           float4_all_at_most(float4_max(first, last), (float4){0} + (float)PCZ_MAX_COORDINATE / 6);
}

static inline void add_turned_axis(pcz_vec3 axis, float from, float to, float4 *low, float4 *high) {
    const float4 a = float4_of_vec(axis) * from;
    const float4 b = float4_of_vec(axis) * to;
    *low += float4_min(a, b);
    *high += float4_max(a, b);
}

/* The extent of such bounds, for a node with no rig. All that is summed has one sign, so a small
 * factor makes up for the rounding. */
static inline pcz_index_box extent_turned(const turn_record *turn) {
    const pcz_index_box *own = &turn->bounds;
    if (quat_is_identity(turn->rotation)) {
        return *own;
    }
    const pcz_transform axes = affine_make(vec_splat(0), turn->rotation, vec_splat(1));
    float4 low = {0};
    float4 high = {0};
    add_turned_axis(axes.x, own->min[0], own->max[0], &low, &high);
    add_turned_axis(axes.y, own->min[1], own->max[1], &low, &high);
    add_turned_axis(axes.z, own->min[2], own->max[2], &low, &high);
    low *= 1 + 0x1p-21f;
    high *= 1 + 0x1p-21f;
    return (pcz_index_box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

/* Sets a node's extent and NODE_SHAPE_BITS for any bounds. The origin of `axes` is ignored. */
void node_take_shape(node_record *node, pcz_transform axes, const pcz_index_box *bounds,
                     pcz_vec3 tracking_point);

#endif
