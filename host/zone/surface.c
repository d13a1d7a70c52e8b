#include "zone/surface.h"

#include "world/frame.h"
#include "world/values.h"

#include <pcz/geometry.h>

bool geometry_cast(const zone_record *zone, const line3 *path, interval part, uint32_t mask,
                   double *distance) {
    const pcz_geometry_ray ray = {.struct_size = sizeof ray,
                                  .mask = mask,
                                  .origin = {path->origin.x, path->origin.y, path->origin.z},
                                  .direction = {path->step.x, path->step.y, path->step.z},
                                  .from = part.from,
                                  .to = part.to};
    return part.from <= part.to &&
           zone->index->type->geometry->cast(zone->index->surface, &ray, distance) &&
           *distance >= part.from && *distance <= part.to;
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
    if (!zone->index->type->geometry->bounds(zone->index->surface, &box)) {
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
    const pcz_ext_geometry *calls = zone->index->type->geometry;
    if (!calls->ground) {
        return PCZ_ERROR_UNSUPPORTED;
    }
    const pcz_vec3 local = frame_point(world, WORLD_FRAME, zone->frame, point);
    double position[3] = {local.x, local.y, local.z};
    double normal[3] = {0};
    if (!calls->ground(zone->index->surface, position, normal)) {
        return PCZ_ERROR_NOT_FOUND;
    }
    const pcz_transform *to_world = frame_world(world, zone->frame);
    *out = (pcz_ground){affine_point(to_world, vec_of_array(position)),
                        affine_vector(to_world, vec_of_array(normal))};
    return PCZ_OK;
}

pcz_status pcz_chunk_mesh(const pcz_world *world, const pcz_chunk *chunk, float *positions,
                          float *normals, uint32_t *indices) {
    const zone_record *zone;
    TRY(chunk && positions && indices ? find_surface(world, chunk->zone, &zone)
                                      : PCZ_ERROR_ARGUMENT);
    pcz_geometry_mesh mesh = {.struct_size = sizeof mesh,
                              .version = (uint32_t)chunk->version,
                              .key = chunk->key,
                              .vertex_count = chunk->vertex_count,
                              .triangle_count = chunk->triangle_count};
    mesh.positions = positions;
    mesh.normals = normals;
    mesh.indices = indices;
    if (geometry_version(zone->index, mesh.version) != chunk->version ||
        !zone->index->type->geometry->mesh(zone->index->surface, &mesh)) {
        return PCZ_ERROR_NOT_FOUND;
    }
    for (size_t i = 0; i < 3 * (size_t)chunk->triangle_count; i++) {
        if (indices[i] >= chunk->vertex_count) {
            return PCZ_ERROR_PLUGIN;
        }
    }
    return PCZ_OK;
}
