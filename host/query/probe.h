/* The shape of an overlap query, and its tests. */
#ifndef PCZ_QUERY_PROBE_H
#define PCZ_QUERY_PROBE_H

#include "geom/opening.h"

#include <pcz/query.h>

typedef enum probe_kind {
    PROBE_ALIGNED_BOX, /* just `bounds` */
    PROBE_SPHERE,
    PROBE_TURNED_BOX,
    PROBE_CAPSULE,
    PROBE_PLANES
} probe_kind;

typedef struct probe {
    probe_kind kind;
    pcz_box bounds;
    pcz_vec3 center, end;
    double radius;
    pcz_transform cube; /* of either kind of box */
    uint32_t plane_count;
    pcz_plane planes[PCZ_MAX_QUERY_PLANES]; /* that it lies within */
} probe;

pcz_status probe_of_desc(const pcz_overlap_desc *desc, probe *out, pcz_error *error);

/* The same shape after a rigid map. */
void probe_move(const probe *shape, const pcz_transform *map, probe *out);

bool probe_meets_box_slowly(const probe *shape, const pcz_box *box);

static inline bool probe_meets_box(const probe *shape, const pcz_box *box) {
    switch (shape->kind) {
    case PROBE_ALIGNED_BOX:
        return box_meets(&shape->bounds, box);
    case PROBE_SPHERE:
        return box_distance2(box, shape->center) <= shape->radius * shape->radius;
    default:
        return probe_meets_box_slowly(shape, box);
    }
}

/* Whether it touches a polygon, or may be partly on the far side of a solid. */
bool probe_meets_opening(const probe *shape, const portal_opening *opening);

#endif
