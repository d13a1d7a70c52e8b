/* Convex polygons, anticlockwise about their normal. */
#ifndef PCZ_GEOM_POLYGON_H
#define PCZ_GEOM_POLYGON_H

#include "geom/vector.h"

/* Room for a portal's corners and one more for each plane of a beam. */
enum { POLYGON_CAPACITY = 144 };

/* A polygon being clipped. Each edge remembers where it came from, so that a sliver of one can be
 * given the plane that made it and not one worked out from two points that nearly coincide. */
typedef struct polygon {
    uint32_t count;
    pcz_vec3 points[POLYGON_CAPACITY];
    int32_t edges[POLYGON_CAPACITY]; /* of the edge that starts at each point */
} polygon;

/* Edge i of the corners is labelled -1 - i. */
static inline void polygon_set(polygon *out, const pcz_vec3 *corners, uint32_t count) {
    out->count = count;
    for (uint32_t i = 0; i < count; i++) {
        out->points[i] = corners[i];
        out->edges[i] = -1 - (int32_t)i;
    }
}

/* The least and greatest distance of some points from a plane. */
static inline interval points_interval(const pcz_vec3 *points, uint32_t count,
                                       const pcz_plane *plane) {
    if (count == 4) { /* most portals */
        const double a = plane_distance(plane, points[0]), b = plane_distance(plane, points[1]);
        const double c = plane_distance(plane, points[2]), d = plane_distance(plane, points[3]);
        return (interval){lesser(lesser(a, b), lesser(c, d)),
                          greater(greater(a, b), greater(c, d))};
    }
    interval range = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        const double distance = plane_distance(plane, points[i]);
        range = (interval){lesser(range.from, distance), greater(range.to, distance)};
    }
    return range;
}

static inline pcz_box points_bounds(const pcz_vec3 *points, uint32_t count) {
    pcz_box bounds = box_nothing();
    for (uint32_t i = 0; i < count; i++) {
        bounds = box_with_point(bounds, points[i]);
    }
    return bounds;
}

/* Keeps what is in front of the plane or on it, and gives the new edge `label`. Returns whether
 * anything is left. A polygon with no room for another point is left as it is. */
bool polygon_clip(polygon *shape, const pcz_plane *plane, int32_t label);

void corners_reverse(pcz_vec3 *corners, uint32_t count);

/* The normal, twice the area long. */
pcz_vec3 polygon_area_normal(const pcz_vec3 *corners, uint32_t count);
pcz_vec3 polygon_center(const pcz_vec3 *corners, uint32_t count);

/* Whether a point, moved along the unit normal on to the plane, is within `margin` of the inside.
 */
bool polygon_covers(const pcz_vec3 *corners, uint32_t count, pcz_vec3 normal, pcz_vec3 point,
                    double margin);

double polygon_point_distance2(const pcz_vec3 *corners, uint32_t count, pcz_vec3 normal,
                               pcz_vec3 point);
double polygon_segment_distance2(const pcz_vec3 *corners, uint32_t count, pcz_vec3 normal,
                                 pcz_vec3 from, pcz_vec3 to);

/* Whether any of it is within `margin` of being in front of all the unit planes. */
bool polygon_meets_planes(const pcz_vec3 *corners, uint32_t count, const pcz_plane *planes,
                          uint32_t plane_count, double margin);

/* The six inward faces of a box. */
void box_planes(const pcz_box *box, pcz_plane planes[6]);

#endif
