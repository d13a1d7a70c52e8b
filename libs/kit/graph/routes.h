/* Finds rows of doors from one spot, best first, for paths and for sound.
 *
 * The best way to a door's one edge need not be the best to its other, so each door is taken by a
 * few routes. A route's length is only estimated, by pulling its last few doors tight; the caller
 * tightens the whole of those that it ends up wanting. */
#ifndef PCZ_KIT_GRAPH_ROUTES_H
#define PCZ_KIT_GRAPH_ROUTES_H

#include "kit/graph/graph.h"

typedef struct route_search {
    pcz_graph *graph;
    pcz_vec3 start;
    const pcz_vec3 *goal; /* that steers the search; null to go every way */
    double max_length;
    pcz_channels through;
    uint32_t routes_per_door;
    double shut_gain; /* 1 if doors lose nothing */
    double blend;     /* within which of the start their loss fades out */
} route_search;

pcz_status routes_begin(const route_search *job, pcz_zone start);

/* The next route, or NONE if no other has a length over gain within `limit`. It is put in its
 * zone's chain, and the routes that go on from it are queued. */
pcz_status routes_next(const route_search *job, double limit, uint32_t *out);

/* Where a world point in the route's zone seems to be from the start. */
pcz_vec3 route_unfold(const pcz_graph *graph, const route_record *route, pcz_vec3 point);

/* Its length if it went on to such a point, with just its last door tightened. */
double route_estimate(const pcz_graph *graph, const route_record *route, pcz_vec3 end);

/* Pulls a route tight, from the start to such a point. Leaves its doors in graph.route_doors, and
 * in graph.stops its ends and its points in those that are polygons. */
pcz_status route_tighten(const route_search *job, uint32_t index, pcz_vec3 end, double precision,
                         double *length);

/* After that, goes along it a door at a time. Start it at all zero. */
typedef struct route_cursor {
    uint32_t doors_passed, stop;
    const route_door *door;
    pcz_vec3 point;
    double length; /* from the start */
} route_cursor;

bool route_step(const pcz_graph *graph, route_cursor *cursor);

/* What a door lets through to a point at some distance from it. */
static inline double door_gain(const route_search *job, const route_door *door, double distance) {
    const double loss = (1 - job->shut_gain) * (1 - door->openness);
    return loss == 0 ? 1 : 1 - loss * clamp(distance / job->blend, 0, 1);
}

#endif
