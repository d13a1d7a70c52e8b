/* Finding zones by their volumes. */
#ifndef PCZ_TRACE_LOCATE_H
#define PCZ_TRACE_LOCATE_H

#include "world/world.h"

/* Whether its volume holds a point of its frame. */
static inline bool zone_holds(const zone_record *zone, pcz_vec3 point) {
    return zone->volume && volume_holds(zone->volume, affine_point(&zone->to_volume, point));
}

/* The same for a zone that has a volume, if that were larger by some share of its slop. */
bool zone_nearly_holds(const zone_record *zone, pcz_vec3 point, double share);

/* Whether its volume overrules its portals. */
static inline bool zone_is_exact(const zone_record *zone) {
    return zone->volume && zone->volume->desc.kind == PCZ_VOLUME_TREE &&
           !(zone->flags & PCZ_ZONE_ROUGH_VOLUME);
}

/* Of two zones whose volumes meet: whether a node can be taken from `outer` by entering `inner`. */
static inline bool zone_is_nested(const zone_record *inner, const zone_record *outer) {
    return inner->priority > outer->priority || box_encloses(&outer->bounds, &inner->bounds);
}

/* Whether a point is over a gate's opening, and on it or behind it by no more than its radius or
 * `reach`. If so, `depth` is by how much. */
bool point_is_past(const placed_portal *gate, pcz_vec3 point, double reach, double *depth);

/* For finding the gates of which that may be true. */
typedef struct doorway_probe {
    pcz_vec3 point;
    double reach;
    double longest_side; /* of the gate list, so that a tree's large boxes reach no farther */
    pcz_box bounds;
} doorway_probe;

static inline doorway_probe doorway_probe_at(pcz_vec3 point, double reach, double longest_side) {
    return (doorway_probe){point, reach, longest_side,
                           box_around(point, vec_splat(reach + longest_side))};
}

static inline bool box_test_doorway(const void *shape, const pcz_box *box) {
    const doorway_probe *probe = shape;
    const double reach =
        probe->reach + lesser(probe->longest_side, vec_magnitude(vec_sub(box->max, box->min)));
    return box_distance2(box, probe->point) <= reach * reach;
}

/* The zone of a world point that is said to be in zone `index`: that one, unless the point is just
 * past one of its doors. Every eye, ray, lamp and listener starts where this says. */
uint32_t locate_from(const pcz_world *world, uint32_t index, pcz_vec3 point, uint32_t traveller);

/* The same from the best volume that holds the point and admits `traveller`; NONE if there is none.
 */
uint32_t locate(const pcz_world *world, pcz_vec3 point, uint32_t traveller);

static inline uint32_t locate_or_default(const pcz_world *world, pcz_vec3 point,
                                         uint32_t traveller) {
    const uint32_t found = locate(world, point, traveller);
    return found == NONE ? DEFAULT_ZONE : found;
}

/* For bounds whose origin is at their foot, the point a quarter of the way up; otherwise zero. Such
 * an origin is on the very edge of volumes and doorways, where the least dip would lose it. */
static inline pcz_vec3 bounds_knee(const pcz_index_box *bounds) {
    const float *low = bounds->min;
    const float *high = bounds->max;
    const float height = high[1] - low[1];
    const float depth = high[2] - low[2];
    if (!(low[0] < 0 && high[0] > 0 && height + depth < PCZ_MAX_COORDINATE)) {
        return vec_splat(0);
    }
    if (fabsf(low[1]) < 0.02f * height && low[2] < 0 && high[2] > 0) {
        return (pcz_vec3){0, height / 4, 0};
    }
    const bool z_is_up = fabsf(low[2]) < 0.02f * depth && low[1] < 0 && high[1] > 0;
    return (pcz_vec3){0, 0, z_is_up ? depth / 4 : 0};
}

/* A way that portals say ends in `zone`. Both points are in that zone's frame. */
typedef struct arrival {
    uint32_t zone;
    pcz_vec3 from, to;
    pcz_vec3 knee; /* from either, to a point that is surer to be in the room: see bounds_knee */
    uint32_t traveller;
    bool crossed; /* it went through a portal */
    bool first;   /* it places something new, so even rough volumes count */
} arrival;

/* Where it really ends: another zone only if the volumes show that it went through a wall. */
uint32_t locate_after(const pcz_world *world, const arrival *step);

/* Whether the zone's volume may meet the image, in the world, of the box from -1 to 1. */
bool zone_meets_cube(const pcz_world *world, const zone_record *zone, const pcz_transform *cube);
bool zone_encloses_cube(const pcz_world *world, const zone_record *zone, const pcz_transform *cube);

#endif
