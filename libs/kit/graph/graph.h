/* A graph's scratch and its answers. */
#ifndef PCZ_KIT_GRAPH_GRAPH_H
#define PCZ_KIT_GRAPH_GRAPH_H

#include "base/message.h"
#include "kit/graph/heap.h"
#include "kit/graph/tighten.h"
#include "kit/slots.h"

#include <pcz/kit/graph.h>

/* What the present search knows of a zone. A stamp from an earlier search means nothing. */
typedef struct zone_note {
    uint64_t listed_in, visited_in, doors_in;
    uint32_t first_door, door_count;
    uint32_t first_route; /* or arrival */
} zone_note;

/* The same of a side of a portal. */
typedef struct side_note {
    uint64_t taken_in;
    uint32_t times;
    double length, gain; /* of the first route to take it */
} side_note;

/* nearby.c: a zone, and the last point that the way there had to go through. */
typedef struct arrival {
    pcz_zone zone;
    pcz_vec3 anchor;
    double anchor_distance;
    pcz_portal warp;       /* the last on the way, or null */
    uint32_t next_in_zone; /* of those that the search has gone on from */
} arrival;

/* routes.c: a way out of a zone. Beyond a warp, it is where it seems to be from the start. */
typedef struct route_door {
    pcz_portal portal, other_side;
    pcz_zone target;
    double openness;
    pcz_vec3 center;
    double radius;
    pcz_plane plane;
    uint32_t first_edge, edge_count; /* none for a solid */
    uint32_t solid;
    uint32_t near_unfolding, far_unfolding; /* in `unfoldings`, or NONE before any warp */
} route_door;

enum { TRAIL = 3, LONGEST_ROUND = 8 };

/* routes.c: a row of doors from the start, held as its last door and the route before that. */
typedef struct route_record {
    uint32_t parent, door; /* NONE for the start */
    uint32_t next_in_zone;
    uint32_t door_count;
    pcz_zone zone;
    bool all_open;
    double gain;
    double length;      /* as far as its last point */
    double base_length; /* as far as trail[0] */
    /* A point that is now fixed, then those in its last polygons, which may still move. */
    uint32_t trail_count;
    uint32_t trail_doors[TRAIL + 1];
    pcz_vec3 trail[TRAIL + 1];
} route_record;

/* visible_set.c: all the lines that go through two polygons, into a zone. */
typedef struct flow {
    pcz_zone zone;
    pcz_plane source_plane, pass_plane; /* facing the way that the lines go */
    uint32_t source_count, pass_count;  /* of corners; no pass, straight after the source */
    uint32_t warp_count;
    pcz_zone earlier[LONGEST_ROUND]; /* the last zones that they went through, since any warp */
} flow;

struct pcz_graph {
    pcz_allocator allocator;
    pcz_query *query;
    const pcz_world *world;
    uint64_t search, stamp;
    ARRAY(zone_note) zone_notes;
    ARRAY(side_note) side_notes;
    heap queue;

    pcz_zone_set set;
    ARRAY(pcz_zone) zones;
    ARRAY(double) distances;
    ARRAY(arrival) arrivals;

    ARRAY(flow) flows;
    ARRAY(pcz_vec3) flow_corners;
    ARRAY(pcz_zone) pending;

    ARRAY(route_door) doors;
    ARRAY(frame_edge) edges;
    ARRAY(solid_door) solids;
    ARRAY(pcz_transform) unfoldings; /* each from the world to how it seems from the start */
    ARRAY(route_record) routes;
    ARRAY(stop) stops;
    id_array route_doors;

    pcz_path path;
    ARRAY(pcz_portal) portals;
    ARRAY(pcz_vec3) points;

    pcz_error error;
};

/* The checks that every search starts with. It also forgets the last search. */
pcz_status graph_begin(pcz_graph *graph, const pcz_world *world, const void *desc, const void *out);

/* Fills in a spot's position and zone. `what` names it in a message. */
pcz_status graph_resolve(pcz_graph *graph, pcz_spot *spot, const char *what);

pcz_status graph_check_limits(double distance, pcz_channels through, pcz_error *error);

/* The exits within a distance of a point. They last until the next call. A zone that has
 * been destroyed since the last update is still led to, and has none. */
pcz_status graph_exits(pcz_graph *graph, pcz_zone zone, pcz_vec3 point, double distance,
                       const pcz_exits **out);

/* Adds a zone to the answer, unless it is there. False if memory ran out. */
bool graph_list_zone(pcz_graph *graph, pcz_zone zone);

static inline bool graph_has_listed(const pcz_graph *graph, pcz_zone zone) {
    const zone_note *note = slots_find(&graph->zone_notes, zone);
    return note && note->listed_in == graph->search;
}

/* Passes on whether there was memory. */
static inline pcz_status graph_memory(pcz_graph *graph, bool enough) {
    return enough ? PCZ_OK : FAIL_MEMORY(&graph->error);
}

/* pcz_graph_nearby in steps, once begun and checked, with a finite distance and a resolved spot. It
 * is done when the queue is empty; the world may be updated meanwhile. With `muffled`, a distance
 * counts for more the less open the portal at its end is. Each zone and each exit takes one of
 * `steps`. */
pcz_status nearby_begin(pcz_graph *graph, const pcz_nearby_desc *desc);
pcz_status nearby_continue(pcz_graph *graph, const pcz_nearby_desc *desc, bool muffled,
                           uint64_t *steps);

#endif
