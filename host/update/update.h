/* The steps of an update, in the order that a round takes them. Each works through a queue, and
 * leaves an entry on it until that entry is wholly dealt with, so a failed step can be run again.
 */
#ifndef PCZ_UPDATE_UPDATE_H
#define PCZ_UPDATE_UPDATE_H

#include "light/lighting.h"

/* Works out where edited nodes and their descendants now are, and moves frames. */
pcz_status update_poses(pcz_world *world);

/* Brings gates in line with their sides, and wakes the nodes near those that changed. */
pcz_status update_portals(pcz_world *world);

/* Publishes zones' flags and volumes, and wakes the nodes that are to be located again. */
pcz_status update_zones(pcz_world *world);

/* Tracks, ahead of the rest, the queued carriers of outer portals. */
pcz_status update_carriers(pcz_world *world);

/* Deals with the common case, moves that touch nothing, and takes them off the queue. */
pcz_status update_local_moves(pcz_world *world);

/* Finds each queued node's home and visits. */
pcz_status update_nodes(pcz_world *world);

/* Finds what is now outside outer portals. The way out changes at once, and the way in with the
 * next round, so that those who board as a ship leaves still find its door. In a truce, none
 * gives up a zone. */
pcz_status update_outer_portals(pcz_world *world);

/* Gives events their `warp`, once no more can come. */
void events_point_at_warps(pcz_world *world);

/* Queues the nodes of a zone whose bounds or tracking point may meet a box of its frame. */
void wake_nodes(pcz_world *world, const zone_record *zone, const pcz_box *box);

/* Queues, to be located by volume, the zone's own nodes whose tracking point is in a world box. */
void wake_for_relocation(pcz_world *world, uint32_t index, const pcz_box *region);

/* Frees the records that were destroyed before the update that has just ended. */
void world_recycle(pcz_world *world);

/* Frees everything but the world's own struct. */
void world_release(pcz_world *world);

/* A zone has gained or lost a way to one that has no volume, which its outer walls visit. */
void zone_note_outdoors(pcz_world *world, uint32_t index);

#endif
