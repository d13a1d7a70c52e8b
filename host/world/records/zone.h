/* Zones. */
#ifndef PCZ_WORLD_RECORDS_ZONE_H
#define PCZ_WORLD_RECORDS_ZONE_H

#include "geom/box_tree.h"
#include "geom/float4.h"
#include "geom/volume.h"
#include "loader/client.h"
#include "world/records/light.h"
#include "world/records/portal.h"
#include "world/records/slot.h"

#include <pcz/pcz.h>

typedef ARRAY(pcz_node) node_handles;

/* It has gained or lost a way to a zone with no volume, which its outer walls must hear of. */
enum { ZONE_NEW_OUTDOORS = FIRST_OWN_STATE };

typedef struct zone_record {
    /* All that a move within the zone reads comes first. */
    record_head head;
    uint32_t frame;
    zone_index *index;
    pcz_vec3 origin;   /* of the index's floats, in the frame: near its contents, for precision */
    float most_slack;  /* that any item was grown by */
    float least_slack; /* what rounding in doubles can add to bounds near the origin */
    float4 clear_min, clear_max; /* `clear` in the index's floats */
    float4 safe_min, safe_max;   /* `safe` likewise */
    uint32_t moving_count;       /* of its gates, in this round */
    uint32_t first_move, move_count;
    uint32_t change_count; /* those in the chain, and the new slots */
    slot_array slots;

    gate_list gates; /* all but the next two kinds */
    uint32_t indexed_count;
    float usual_size; /* of its items: a geometric mean, which a few giants do not sway */
    uint32_t flags;
    uint32_t first_change, last_change;
    uint32_t old_slots; /* the rest are new since the last batch, and are in no chain */
    uint32_t first_free_slot, mark_slot;
    uint64_t mark;
    pcz_box clear; /* no gate reaches into it: in a room, nearly all of the room */
    zone_volume *volume;
    pcz_box safe;    /* in which no volume can take a node from it */
    bool has_nested; /* another volume may stand inside its own, or outrank it */
    gate_list warps, anti_portals;
    double echo_reach;  /* how far any echo can stick out of its teleporters */
    uint32_t awaited;   /* nodes made for it since its last batch, to make room for at once */
    pcz_status failure; /* of its index in the last batch, until that is reported */

    box_tree point_tree; /* tracking points that no item in the index covers */
    ARRAY(zone_light) lights;
    box_tree light_tree; /* over those, once there are many */
    uint32_t sky_place;  /* one more than its place in world.skies; zero if it has no sky */
    double hull_reach;   /* how far any outer portal that opens on it is from its carrier */
    pcz_zone_versions versions;
    node_handles brought;         /* by its content */
    struct patched_grid *patches; /* see zone/patches.h */

    pcz_transform to_volume; /* from the frame */
    pcz_box bounds;          /* of the volume, in the world */
    double size;
    double slop; /* how far its walls and floor may lie outside its volume */
    int32_t priority;
    uint32_t volume_leaf;
    uint32_t repair_wait, repair_tries; /* while its index is stopped */
    zone_index *next_index;             /* during a change of plugins */

    struct {
        char *name;
        uint64_t id, serial;
        pcz_air air;
        uint32_t flags;
        int32_t priority;
        zone_volume *volume;
        uint32_t volume_node;
        id_set sides; /* that name it in any way */
    } set;
} zone_record;

#endif
