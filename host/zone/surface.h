/* Asking a zone about a surface of its own. */
#ifndef PCZ_ZONE_SURFACE_H
#define PCZ_ZONE_SURFACE_H

#include "loader/surface_calls.h"
#include "world/world.h"

#include <pcz/query.h>

static inline pcz_vec3 vec_of_array(const double point[3]) {
    return (pcz_vec3){point[0], point[1], point[2]};
}

static inline pcz_box box_of_geometry(const pcz_geometry_box *box) {
    return (pcz_box){vec_of_array(box->min), vec_of_array(box->max)};
}

/* A chunk's version for callers, which also changes when the index is built again. */
static inline uint64_t geometry_version(const zone_index *index, uint32_t own_version) {
    return (uint64_t)index->start_count << 32 | own_version;
}

/* A chunk that the zone's type reported, as callers get it. */
pcz_chunk geometry_chunk(const pcz_world *world, uint32_t zone_number,
                         const pcz_geometry_chunk *found);

/* A search for chunks that are within `error` of the surface; zero means full resolution. */
static inline pcz_geometry_search geometry_search_within(double error, uint32_t mask) {
    return (pcz_geometry_search){.struct_size = sizeof(pcz_geometry_search),
                                 .mask = mask,
                                 .pixels_per_unit = 1,
                                 .pixel_error = greater(error, PCZ_FINEST),
                                 .parallel = true};
}

/* Where part of a line of the zone's frame, with a unit step, first meets the zone's surface, which
 * it must have. */
bool geometry_cast(const pcz_world *world, const zone_record *zone, const line3 *path,
                   interval part, uint32_t mask, double *distance, pcz_surface_hit *hit);

#endif
