/* What rays, traces and overlaps do with zones' own surfaces. */
#ifndef PCZ_QUERY_SURFACES_H
#define PCZ_QUERY_SURFACES_H

#include "query/query.h"
#include "trace/segment.h"

pcz_status surfaces_check_flags(uint64_t flags, pcz_error *error);

/* Gives the answer its `surfaces`, from the notes. False if memory ran out. */
bool surfaces_describe_hits(pcz_query *query);

/* Whether the surface of the trace's zone, if it has one, stops it by `*when`; if so, lowers that.
 */
bool surface_stops_trace(const pcz_world *world, const segment_trace *trace, double *when,
                         pcz_surface_hit *hit);

/* An overlap's shape, and what else a hit must meet, in the frame of a zone that has a surface. */
typedef struct surface_overlap {
    uint32_t zone, mask;
    const struct probe *shape;
    const walk_beam *beam; /* may be null, as may the next */
    const pcz_plane *clip;
} surface_overlap;

/* Adds a hit for the zone if the shape touches it and it has none yet. False if memory ran out. */
bool surface_add_overlap(pcz_query *query, const pcz_world *world, const surface_overlap *overlap);

/* If the zone's type gives no normals, sets that of the triangle nearest to a point of the zone's
 * frame. False if memory ran out. */
bool surface_find_normal(pcz_query *query, const pcz_world *world, const zone_record *zone,
                         pcz_vec3 point, pcz_surface_hit *hit);

#endif
