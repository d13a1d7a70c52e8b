#include "query/surfaces.h"

#include "geom/polygon.h"
#include "query/probe.h"
#include "world/frame.h"
#include "zone/surface.h"

/* As a share of a chunk's diagonal, how far outside it a hit on it may be. */
#define ROUNDING 1e-5

pcz_status surfaces_check_flags(uint64_t flags, pcz_error *error) {
    return flags & ~(uint64_t)PCZ_QUERY_SURFACES
               ? FAIL(error, PCZ_ERROR_ARGUMENT, "the query has an unknown flag")
               : PCZ_OK;
}

bool surfaces_describe_hits(pcz_query *query) {
    if (!array_reserve(&query->walk.allocator, &query->surface_hits, query->hits.count)) {
        return false;
    }
    for (uint32_t i = 0; i < query->hits.count; i++) {
        const pcz_hit *hit = &query->hits.items[i];
        query->surface_hits.items[i] = (pcz_surface_hit){0};
        for (uint32_t k = 0; !hit->node.bits && k < query->surface_notes.count; k++) {
            const surface_note *note = &query->surface_notes.items[k];
            if (note->zone.bits == hit->zone.bits && note->distance == hit->distance) {
                query->surface_hits.items[i] = note->hit;
                query->answer.surfaces = query->surface_hits.items;
            }
        }
    }
    return true;
}

bool surface_stops_trace(const pcz_world *world, const segment_trace *trace, double *when,
                         pcz_surface_hit *hit) {
    const zone_record *zone = &world->zones.items[trace->zone];
    const pcz_vec3 direction = vec_unit(trace->step);
    if (!zone->index->surface || vec_is_zero(direction)) {
        return false;
    }
    const double length = vec_length(trace->step);
    const line3 path = line_make(trace->origin, direction);
    const interval part = {trace->left.from * length, *when * length};
    double distance;
    if (!geometry_cast(world, zone, &path, part, UINT32_MAX, &distance, hit)) {
        return false;
    }
    *when = lesser(distance / length, *when);
    return true;
}

/* Goes through the triangles of the chunks that `search` wants, at full resolution. */
typedef struct triangle_search {
    pcz_geometry_search search; /* first */
    pcz_query *query;
    const zone_index *index;
    bool (*take)(struct triangle_search *job, const pcz_vec3 corners[3]); /* false means stop */
    bool has_stopped, out_of_memory;
} triangle_search;

static bool take_triangles(pcz_geometry_search *search, const pcz_geometry_chunk *chunk) {
    triangle_search *job = (triangle_search *)search;
    pcz_query *query = job->query;
    const pcz_allocator *allocator = &query->walk.allocator;
    const uint64_t index_count = 3 * (uint64_t)chunk->triangle_count;
    if (!array_reserve(allocator, &query->chunk_positions, 3 * (uint64_t)chunk->vertex_count + 1) ||
        !array_reserve(allocator, &query->chunk_indices, index_count + 1)) {
        job->out_of_memory = true;
        return false;
    }
    const pcz_geometry_mesh mesh =
        surface_mesh_request(chunk, query->chunk_positions.items, query->chunk_indices.items);
    const bool is_filled = surface_mesh(job->index, &mesh, NULL) == PCZ_OK;
    for (size_t i = 0; is_filled && !job->has_stopped && i < index_count; i += 3) {
        pcz_vec3 corners[3];
        for (size_t k = 0; k < 3; k++) {
            corners[k] = vec_add(vec_of_array(chunk->origin),
                                 vec_of_floats(mesh.positions + 3 * (size_t)mesh.indices[i + k]));
        }
        job->has_stopped = !job->take(job, corners);
    }
    return !job->has_stopped;
}

typedef struct normal_finder {
    triangle_search triangles; /* first */
    pcz_vec3 point, normal;
    double distance2;
} normal_finder;

static bool is_at_point(pcz_geometry_search *search, const pcz_geometry_box *own_box) {
    const pcz_box box = box_of_geometry(own_box);
    return box_distance2(&box, ((const normal_finder *)search)->point) <=
           ROUNDING * ROUNDING * vec_length2(vec_sub(box.max, box.min));
}

static bool keep_nearest(triangle_search *search, const pcz_vec3 corners[3]) {
    normal_finder *job = (normal_finder *)search;
    const pcz_box bounds = points_bounds(corners, 3);
    if (box_distance2(&bounds, job->point) < job->distance2) {
        const pcz_vec3 normal = vec_unit(triangle_normal(corners[0], corners[1], corners[2]));
        const double distance2 = polygon_point_distance2(corners, 3, normal, job->point);
        if (!vec_is_zero(normal) && distance2 < job->distance2) {
            job->distance2 = distance2;
            job->normal = normal;
        }
    }
    return true;
}

bool surface_find_normal(pcz_query *query, const pcz_world *world, const zone_record *zone,
                         pcz_vec3 point, pcz_surface_hit *hit) {
    if (zone->index->type->hits) {
        return true;
    }
    normal_finder job = {
        {geometry_search_within(0, UINT32_MAX), query, zone->index, .take = keep_nearest},
        point,
        .distance2 = INFINITY};
    job.triangles.search.wants = is_at_point;
    job.triangles.search.take = take_triangles;
    surface_chunks(zone->index, &job.triangles.search);
    hit->normal = affine_vector(frame_world(world, zone->frame), job.normal);
    return !job.triangles.out_of_memory;
}

typedef struct toucher {
    triangle_search triangles; /* first */
    const surface_overlap *overlap;
} toucher;

static bool may_touch(pcz_geometry_search *search, const pcz_geometry_box *own_box) {
    const toucher *job = (const toucher *)search;
    const pcz_box box = box_of_geometry(own_box);
    return !job->triangles.has_stopped && probe_meets_box(job->overlap->shape, &box);
}

/* Keeps the part of a triangle that the overlap can reach. False if there is none. */
static bool clip_to_reach(const toucher *job, polygon *face) {
    const walk_beam *beam = job->overlap->beam;
    bool is_left = !job->overlap->clip || polygon_clip(face, job->overlap->clip, 0);
    const pcz_plane *planes = job->triangles.query->walk.planes.items;
    for (uint32_t i = 0; is_left && beam && i < beam->plane_count; i++) {
        is_left = polygon_clip(face, &planes[beam->first_plane + i], 0);
    }
    return is_left;
}

static bool touches_triangle(const toucher *job, const pcz_vec3 corners[3]) {
    const probe *shape = job->overlap->shape;
    const pcz_box bounds = points_bounds(corners, 3);
    if (!box_meets(&shape->bounds, &bounds)) {
        return false;
    }
    const pcz_vec3 normal = vec_unit(triangle_normal(corners[0], corners[1], corners[2]));
    polygon face;
    polygon_set(&face, corners, 3);
    if (vec_is_zero(normal) || !clip_to_reach(job, &face)) {
        return false;
    }
    const double reach2 = shape->radius * shape->radius;
    pcz_plane sides[6];
    switch (shape->kind) {
    case PROBE_SPHERE:
        return polygon_point_distance2(face.points, face.count, normal, shape->center) <= reach2;
    case PROBE_CAPSULE:
        return polygon_segment_distance2(face.points, face.count, normal, shape->center,
                                         shape->end) <= reach2;
    case PROBE_ALIGNED_BOX:
        box_planes(&shape->bounds, sides);
        return polygon_meets_planes(face.points, face.count, sides, 6, 0);
    default:
        return polygon_meets_planes(face.points, face.count, shape->planes, shape->plane_count, 0);
    }
}

static bool misses_triangle(triangle_search *job, const pcz_vec3 corners[3]) {
    return !touches_triangle((const toucher *)job, corners);
}

bool surface_add_overlap(pcz_query *query, const pcz_world *world, const surface_overlap *overlap) {
    const pcz_hit hit = {.zone = zone_handle(world, overlap->zone)};
    for (uint32_t i = 0; i < query->hits.count; i++) {
        if (!query->hits.items[i].node.bits && query->hits.items[i].zone.bits == hit.zone.bits) {
            return true;
        }
    }
    toucher job = {{geometry_search_within(0, overlap->mask), query,
                    world->zones.items[overlap->zone].index, .take = misses_triangle},
                   overlap};
    job.triangles.search.wants = may_touch;
    job.triangles.search.take = take_triangles;
    surface_chunks(job.triangles.index, &job.triangles.search);
    return !job.triangles.out_of_memory &&
           (!job.triangles.has_stopped || array_push(&query->walk.allocator, &query->hits, hit));
}
