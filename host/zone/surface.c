#include "zone/surface.h"

#include "world/frame.h"
#include "world/handle.h"
#include "world/values.h"

#include <pcz/geometry.h>

pcz_chunk geometry_chunk(const pcz_world *world, uint32_t zone_number,
                         const pcz_geometry_chunk *found) {
    const zone_record *zone = &world->zones.items[zone_number];
    const pcz_transform to_frame = affine_shift(vec_of_array(found->origin));
    return (pcz_chunk){.zone = zone_handle(world, zone_number),
                       .key = found->key,
                       .version = geometry_version(zone->index, found->version),
                       .level = found->level,
                       .vertex_count = found->vertex_count,
                       .triangle_count = found->triangle_count,
                       .error = found->error,
                       .bounds =
                           frame_box(world, zone->frame, WORLD_FRAME, box_of_geometry(&found->box)),
                       .to_world = affine_compose(frame_world(world, zone->frame), &to_frame)};
}

bool geometry_cast(const pcz_world *world, const zone_record *zone, const line3 *path,
                   interval part, uint32_t mask, double *distance, pcz_surface_hit *hit) {
    const pcz_geometry_ray ray = {.struct_size = sizeof ray,
                                  .mask = mask,
                                  .origin = {path->origin.x, path->origin.y, path->origin.z},
                                  .direction = {path->step.x, path->step.y, path->step.z},
                                  .from = part.from,
                                  .to = part.to};
    pcz_geometry_hit found;
    if (!(part.from <= part.to) || !surface_cast(zone->index, ray, &found)) {
        return false;
    }
    *distance = found.distance;
    *hit = (pcz_surface_hit){
        affine_vector(frame_world(world, zone->frame), vec_of_array(found.normal)), found.feature};
    return true;
}

static pcz_status find_surface(const pcz_world *world, pcz_zone handle, const zone_record **zone) {
    uint32_t index;
    TRY(zone_resolve(world, handle, &index, NULL));
    *zone = &world->zones.items[index];
    return (*zone)->index->surface ? PCZ_OK : PCZ_ERROR_NOT_FOUND;
}

static pcz_status find_placed_surface(const pcz_world *world, pcz_zone handle, const void *out,
                                      const zone_record **zone) {
    TRY(out ? world_check_readable(world, NULL) : PCZ_ERROR_ARGUMENT);
    TRY(find_surface(world, handle, zone));
    return (*zone)->head.state & PUBLISHED ? PCZ_OK : PCZ_ERROR_UNFINISHED;
}

pcz_status pcz_zone_geometry_bounds(const pcz_world *world, pcz_zone handle, pcz_box *out) {
    const zone_record *zone;
    pcz_geometry_box box;
    TRY(find_placed_surface(world, handle, out, &zone));
    if (!surface_bounds(zone->index, &box)) {
        return PCZ_ERROR_PLUGIN;
    }
    *out = frame_box(world, zone->frame, WORLD_FRAME, box_of_geometry(&box));
    return PCZ_OK;
}

pcz_status pcz_zone_ground(const pcz_world *world, pcz_zone handle, pcz_vec3 point,
                           pcz_ground *out) {
    const zone_record *zone;
    TRY(node_check_position(point, "point", NULL));
    TRY(find_placed_surface(world, handle, out, &zone));
    if (!zone->index->type->geometry->ground) {
        return PCZ_ERROR_UNSUPPORTED;
    }
    const pcz_vec3 local = frame_point(world, WORLD_FRAME, zone->frame, point);
    double position[3] = {local.x, local.y, local.z};
    double normal[3] = {0};
    if (!surface_ground(zone->index, position, normal)) {
        return PCZ_ERROR_NOT_FOUND;
    }
    const pcz_transform *to_world = frame_world(world, zone->frame);
    *out = (pcz_ground){affine_point(to_world, vec_of_array(position)),
                        affine_vector(to_world, vec_of_array(normal))};
    return PCZ_OK;
}

static pcz_status fill_mesh(const pcz_world *world, const pcz_chunk *chunk,
                            const pcz_chunk_arrays *arrays) {
    const zone_record *zone;
    TRY(chunk && arrays->positions && arrays->indices ? find_surface(world, chunk->zone, &zone)
                                                      : PCZ_ERROR_ARGUMENT);
    const pcz_geometry_mesh mesh = {.struct_size = sizeof mesh,
                                    .version = (uint32_t)chunk->version,
                                    .key = chunk->key,
                                    .vertex_count = chunk->vertex_count,
                                    .triangle_count = chunk->triangle_count,
                                    .positions = arrays->positions,
                                    .normals = arrays->normals,
                                    .indices = arrays->indices};
    const pcz_geometry_paint paint = {sizeof paint, arrays->uvs, arrays->colors, arrays->materials};
    return geometry_version(zone->index, mesh.version) == chunk->version
               ? surface_mesh(zone->index, &mesh, arrays->materials ? &paint : NULL)
               : PCZ_ERROR_NOT_FOUND;
}

pcz_status pcz_chunk_mesh(const pcz_world *world, const pcz_chunk *chunk, float *positions,
                          float *normals, uint32_t *indices) {
    pcz_chunk_arrays arrays = {0};
    arrays.positions = positions;
    arrays.normals = normals;
    arrays.indices = indices;
    return fill_mesh(world, chunk, &arrays);
}

pcz_status pcz_chunk_painted_mesh(const pcz_world *world, const pcz_chunk *chunk,
                                  const pcz_chunk_arrays *arrays) {
    const bool given = arrays && arrays->normals && arrays->uvs && arrays->colors &&
                       arrays->materials && RESERVED_IS_ZERO(arrays);
    return given ? fill_mesh(world, chunk, arrays) : PCZ_ERROR_ARGUMENT;
}

pcz_status pcz_zone_materials(const pcz_world *world, pcz_zone handle,
                              pcz_geometry_materials *out) {
    const zone_record *zone;
    TRY(out ? find_surface(world, handle, &zone) : PCZ_ERROR_ARGUMENT);
    *out = (pcz_geometry_materials){.version = zone->index->start_count};
    out->materials = surface_materials(zone->index, &out->count);
    return PCZ_OK;
}

typedef struct chunk_lister {
    pcz_geometry_search search; /* first */
    const pcz_world *world;
    uint32_t zone;
    const pcz_box *region;
    pcz_chunk *out;
    uint32_t capacity, count;
} chunk_lister;

static bool meets_region(pcz_geometry_search *search, const pcz_geometry_box *own_box) {
    const chunk_lister *job = (const chunk_lister *)search;
    const pcz_box box = frame_box(job->world, job->world->zones.items[job->zone].frame, WORLD_FRAME,
                                  box_of_geometry(own_box));
    return !job->region || box_meets(job->region, &box);
}

static bool list_chunk(pcz_geometry_search *search, const pcz_geometry_chunk *found) {
    chunk_lister *job = (chunk_lister *)search;
    if (job->count < job->capacity) {
        job->out[job->count] = geometry_chunk(job->world, job->zone, found);
    }
    return ++job->count < UINT32_MAX;
}

pcz_status pcz_zone_chunks(const pcz_world *world, pcz_zone handle, const pcz_box *region,
                           double error, pcz_chunk *out, uint32_t capacity, uint32_t *count) {
    if ((region && !box_is_ordered(region)) || !is_coordinate(error) || error < 0) {
        return PCZ_ERROR_ARGUMENT;
    }
    const zone_record *zone;
    const pcz_status status = find_placed_surface(world, handle, count, &zone);
    TRY(status == PCZ_ERROR_NOT_FOUND ? PCZ_OK : status);
    chunk_lister job = {.search = geometry_search_within(error, UINT32_MAX),
                        .world = world,
                        .zone = handle_index(handle.bits),
                        .region = region,
                        .out = out,
                        .capacity = out ? capacity : 0};
    job.search.wants = meets_region;
    job.search.take = list_chunk;
    if (status == PCZ_OK) {
        surface_chunks(zone->index, &job.search);
    }
    *count = job.count;
    return PCZ_OK;
}
