/* What the edits of one kind of record need from the others. */
#ifndef PCZ_WORLD_EDIT_H
#define PCZ_WORLD_EDIT_H

#include "world/handle.h"

/* Checks for the parts of a node, which also fill in defaults. */
pcz_status node_check_position(pcz_vec3 position, const char *what, pcz_error *error);
pcz_status node_check_rotation(pcz_quat *rotation, pcz_error *error);
pcz_status node_check_scale(pcz_vec3 *scale, pcz_error *error);
pcz_status node_check_bounds(const pcz_box *bounds, pcz_index_box *out, pcz_error *error);
pcz_status node_check_flags(uint32_t flags, pcz_error *error);

pcz_status channels_check(pcz_channels channels, pcz_error *error);

/* Gives a node a rig if it has none, which changes nothing that the caller can see. Pointers to
 * rigs do not survive it. False if memory ran out. */
bool rig_ensure(pcz_world *world, uint32_t index);

/* As rig_ensure, with room for `count` calls of rig_attach. Both ignore NONE. */
bool rig_reserve_attachments(pcz_world *world, uint32_t index, uint32_t count);
void rig_attach(pcz_world *world, uint32_t index, uint32_t ref);
void rig_detach(pcz_world *world, uint32_t index, uint32_t ref);

/* Queues a rigged node to be posed again. */
void rig_touch(pcz_world *world, uint32_t index, uint32_t state);

/* Makes a rigged node the last child of `parent`, or with NONE a root. */
void rig_set_parent(pcz_world *world, uint32_t index, uint32_t parent);

/* A node's position, rotation and scale as the caller has them now. */
void node_current_parts(const pcz_world *world, uint32_t index, pcz_node_desc *out);

/* The map to the world of a node, of NONE or of a frame, with pending edits taken into account,
 * those of carriers too. */
pcz_transform node_current_transform(const pcz_world *world, uint32_t index);
pcz_transform frame_current_transform(const pcz_world *world, uint32_t index);

/* These end a record's life for the caller, and leave the rest to the next update. */
void zone_kill(pcz_world *world, uint32_t index);
void side_kill(pcz_world *world, uint32_t index);
void light_kill(pcz_world *world, uint32_t index);
void zone_drop_volume(pcz_world *world, uint32_t index);

/* Gives a zone an index that is filled already, and returns its old one. */
zone_index *zone_take_index(pcz_world *world, zone_record *zone, zone_index *index);

/* Destroys the objects that came with the content of zones that have been destroyed. */
void contents_follow_zones(pcz_world *world);

/* Unlinks a side and its twin, if it has one. */
void side_unlink(pcz_world *world, uint32_t index);

/* Points an inner side, and its twin, at the first of the zones outside it. */
void side_follow_outside(pcz_world *world, uint32_t index);
void side_release(pcz_world *world, portal_side *side);

/* Takes a destroyed zone out of a side that names it, which may be the end of the side. */
void side_forget_zone(pcz_world *world, uint32_t index, uint32_t dead_zone);

/* The inner side of an outer portal, from either side. */
static inline uint32_t side_inner(const pcz_world *world, uint32_t index) {
    const portal_side *side = &world->sides.items[index];
    return side->head.state & SIDE_LEADS ? index : side->twin;
}

static inline bool side_is_warp(const portal_side *side) {
    return side->flags & (PCZ_PORTAL_MIRROR | PCZ_PORTAL_WARP);
}

static inline const char *side_label(const portal_side *side) {
    return side->name ? side->name : "(unnamed)";
}

/* Frees the records that were destroyed before the update that has just ended. */
void world_recycle(pcz_world *world);

/* Frees everything but the world's own struct. */
void world_release(pcz_world *world);

/* The registry's calls: see registry_client. */
pcz_status zones_prepare_types(registry_client *client, const type_change *change,
                               pcz_error *error);
void zones_finish_types(registry_client *client, bool commit);

#endif
