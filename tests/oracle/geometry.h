/* Plain geometry for the oracle, written to be obviously right rather than fast.
 *
 * Planes are unit length. A `margin` above zero errs towards "they meet", and one below zero
 * towards "they do not", so two calls bracket whatever rounding the library may do.
 */
#ifndef TESTS_ORACLE_GEOMETRY_H
#define TESTS_ORACLE_GEOMETRY_H

#include "support/vec.h"

enum { POLYGON_CAPACITY = 192 };

typedef struct polygon {
    uint32_t count;
    pcz_vec3 corners[POLYGON_CAPACITY];
} polygon;

/* The points origin + t * direction, for t from `from` to `to`. */
typedef struct line {
    pcz_vec3 origin, direction;
    double from, to;
} line;

pcz_quat quat_then(pcz_quat first, pcz_quat second);
pcz_quat quat_inverse(pcz_quat turn);

pcz_transform transform_of(pcz_vec3 position, pcz_quat rotation, pcz_vec3 scale);
pcz_transform transform_then(pcz_transform first, pcz_transform second);
pcz_transform transform_onto(pcz_box box); /* from the cube that spans -1 to 1 */
pcz_vec3 transform_point(pcz_transform map, pcz_vec3 point);
pcz_vec3 transform_back(pcz_transform map, pcz_vec3 point);
pcz_box transform_box(pcz_transform map, pcz_box box);
bool transform_mirrors(pcz_transform map);

pcz_box box_empty(void);
pcz_box box_with(pcz_box box, pcz_vec3 point);
pcz_box box_grown(pcz_box box, double margin); /* shrinks no further than to its centre */
pcz_vec3 box_center(pcz_box box);
pcz_vec3 box_corner(pcz_box box, uint32_t index);
double box_distance(pcz_box box, pcz_vec3 point);
bool boxes_meet(pcz_box a, pcz_box b, double margin);
/* Cuts a line down to its part in the box. False if there is none. */
bool box_cuts_line(pcz_box box, line *path);

pcz_plane plane_through(pcz_vec3 point, pcz_vec3 normal);
pcz_plane plane_reversed(pcz_plane plane);
double plane_distance(pcz_plane plane, pcz_vec3 point);
bool planes_hold(const pcz_plane *planes, uint32_t count, pcz_vec3 point, double margin);
/* The six sides, facing inwards, of what `solid` makes of the cube that spans -1 to 1. */
void solid_planes(pcz_transform solid, pcz_plane planes[6]);
void solid_face(pcz_transform solid, uint32_t index, polygon *face);

/* Whether no single plane has the whole box behind it. */
bool planes_admit_box(const pcz_plane *planes, uint32_t count, pcz_box box, double margin);
/* Whether a solid and a convex region truly share a point. `witness` is any point of the region;
 * it settles the case of a region that lies wholly within the solid. */
bool region_meets_solid(const pcz_plane *planes, uint32_t count, pcz_vec3 witness,
                        pcz_transform solid, double margin);

void polygon_set(polygon *shape, const pcz_vec3 *corners, uint32_t count);
void polygon_reverse(polygon *shape);
pcz_vec3 polygon_center(const polygon *shape);
pcz_plane polygon_plane(const polygon *shape);
/* Keeps what is in front of every plane. False if nothing is. */
bool polygon_clip(polygon *shape, const pcz_plane *planes, uint32_t count, double margin);
/* How far within the outline a point of its plane is; below zero if it is outside. */
double polygon_clearance(const polygon *shape, pcz_vec3 normal, pcz_vec3 point);
double polygon_distance(const polygon *shape, pcz_vec3 normal, pcz_vec3 point);
bool polygon_meets_box(const polygon *shape, pcz_box box, double margin);

#endif
