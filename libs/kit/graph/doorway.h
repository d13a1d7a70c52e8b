/* The geometry of getting to a portal and through it. */
#ifndef PCZ_KIT_GRAPH_DOORWAY_H
#define PCZ_KIT_GRAPH_DOORWAY_H

#include "geom/affine.h"

#include <pcz/query.h>

/* An edge of a door frame. Both directions are unit length. */
typedef struct frame_edge {
    pcz_vec3 from, along, inwards;
    double length;
} frame_edge;

/* A polygon, prepared for many questions. */
typedef struct door_frame {
    pcz_plane plane;
    const frame_edge *edges;
    uint32_t edge_count;
} door_frame;

/* Writes one edge for each corner of a polygon, moved by `map` unless that is null. */
void frame_edges_of(const pcz_exit *exit, const pcz_transform *map, frame_edge *out);

/* The point of the polygon through which the way from `a` to `b` is shortest. `bends` says whether
 * that is off the straight line. */
pcz_vec3 frame_best_point(const door_frame *frame, pcz_vec3 a, pcz_vec3 b, bool *bends);

pcz_vec3 polygon_exit_nearest(const pcz_exit *exit, pcz_vec3 point);

/* A box or a sphere. */
typedef struct solid_door {
    pcz_transform from_unit, to_unit;
    bool round, inward;
} solid_door;

solid_door solid_door_of(const pcz_exit *exit, const pcz_transform *map);

/* How far a point is from its inside, or from its outside; zero if it is there. */
double solid_distance(const solid_door *door, pcz_vec3 point, bool to_inside);

/* Where the line from `a` to `b` goes through it; `a` if both ends are on one side. */
pcz_vec3 solid_crossing(const solid_door *door, pcz_vec3 a, pcz_vec3 b);

#endif
