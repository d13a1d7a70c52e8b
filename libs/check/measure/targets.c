#include "check/measure/measurer.h"
#include "geom/affine.h"
#include "geom/polygon.h"

/* Of a face, and of a distance: more than rounding, and less than anyone could see. */
#define RIM 1e-6
#define TIE 1e-5

static pcz_status add_surface(measurer *job, uint32_t object, const pcz_surface *surface,
                              const float *positions, const pcz_transform *map) {
    if (surface->triangle_count > PCZ_MAX_MEASURED_TRIANGLES - job->faces.count) {
        return FAIL(job->error, PCZ_ERROR_LIMIT, "it has more than %u triangles to measure",
                    PCZ_MAX_MEASURED_TRIANGLES);
    }
    if (!array_reserve(&job->all.allocator, &job->faces, surface->triangle_count)) {
        return PCZ_ERROR_MEMORY;
    }
    const bool is_mirrored = affine_determinant(map) < 0;
    target_face face = {.object = object,
                        .is_clear = surface->material->alpha_mode != PCZ_ALPHA_OPAQUE,
                        .is_two_sided = surface->material->double_sided};
    for (size_t i = 0; i < surface->triangle_count; i++) {
        for (size_t k = 0; k < 3; k++) {
            const size_t vertex = surface->indices[3 * i + (is_mirrored ? 2 - k : k)];
            face.corners[k] = affine_point(map, vec_of_floats(positions + 3 * vertex));
        }
        array_put(&job->faces, face);
    }
    return PCZ_OK;
}

static pcz_status add_posed_surface(measurer *job, uint32_t object, uint32_t index,
                                    const pcz_surface *surface, const pcz_transform *map) {
    const size_t size = surface->vertex_count * sizeof(float[3]);
    float *posed = memory_allocate(&job->all.allocator, size);
    pcz_status status = posed ? pcz_level_pose(job->all.level, job->all.objects.items[object].node,
                                               index, posed, NULL)
                              : PCZ_ERROR_MEMORY;
    if (status == PCZ_OK) {
        status = add_surface(job, object, surface, posed, map);
    }
    memory_release(&job->all.allocator, posed, size);
    return status;
}

static pcz_status add_object(measurer *job, uint32_t object) {
    const pcz_node node = job->all.objects.items[object].node;
    const pcz_mesh *mesh = pcz_level_mesh(job->all.level, node);
    if (!array_fit_zeroed(&job->all.allocator, &job->object_of_slot, PCZ_SLOT(node) + 1)) {
        return PCZ_ERROR_MEMORY;
    }
    job->object_of_slot.items[PCZ_SLOT(node)] = object + 1;
    if (!mesh || pcz_level_is_hidden(job->all.level, node)) {
        return PCZ_OK;
    }
    pcz_transform map;
    TRY(pcz_node_world_transform(job->all.world, node, &map));
    job->objects.items[object] =
        (object_state){.first_face = job->faces.count, .face_count = mesh->triangle_count};
    job->triangle_count += mesh->triangle_count;
    for (uint32_t i = 0; i < mesh->surface_count; i++) {
        const pcz_surface *surface = &mesh->surfaces[i];
        TRY(surface->flags & PCZ_SURFACE_DEFORMS
                ? add_posed_surface(job, object, i, surface, &map)
                : add_surface(job, object, surface, surface->positions, &map));
    }
    return PCZ_OK;
}

static bool add_polygon(measurer *job, const pcz_vec3 *corners, uint32_t count) {
    bool done = true;
    for (uint32_t i = 2; done && i < count; i++) {
        const target_face face = {{corners[0], corners[i - 1], corners[i]}, .object = NO_OBJECT};
        done = array_push(&job->all.allocator, &job->faces, face);
    }
    return done;
}

/* The author has said that nothing is seen straight through a shut door, an anti-portal, a mirror
 * or a teleporter, whether or not a mesh fills it. A sphere counts as the box round it. */
static pcz_status add_portal(measurer *job, pcz_portal side) {
    pcz_portal_info info;
    pcz_portal_place place;
    pcz_transform warp;
    if (pcz_portal_get(job->all.world, side, &info) != PCZ_OK ||
        pcz_portal_world_place(job->all.world, side, &place) != PCZ_OK ||
        (info.openness > 0 && !(info.desc.blocks & PCZ_CHANNEL_SIGHT) &&
         !(info.desc.flags & PCZ_PORTAL_ANTI) &&
         pcz_portal_warp(job->all.world, side, &warp) != PCZ_OK)) {
        return PCZ_OK;
    }
    static const int sides[6][4] = {{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                    {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}};
    const pcz_box cube = {{-1, -1, -1}, {1, 1, 1}};
    bool done = add_polygon(job, place.corners, place.corner_count);
    for (int i = 0; place.kind != PCZ_SHAPE_POLYGON && i < 6; i++) {
        pcz_vec3 corners[4];
        for (int k = 0; k < 4; k++) {
            corners[k] = affine_point(&place.solid, box_corner(&cube, sides[i][k]));
        }
        done = done && add_polygon(job, corners, 4);
    }
    return done ? PCZ_OK : PCZ_ERROR_MEMORY;
}

static pcz_status count_surface(measurer *job, pcz_zone zone) {
    uint32_t count = 0;
    TRY(pcz_zone_chunks(job->all.world, zone, NULL, 0, NULL, 0, &count));
    pcz_chunk *chunks = memory_allocate(&job->all.allocator, count * sizeof *chunks);
    if (!chunks) {
        return PCZ_ERROR_MEMORY;
    }
    pcz_zone_chunks(job->all.world, zone, NULL, 0, chunks, count, &(uint32_t){0});
    for (uint32_t i = 0; i < count; i++) {
        job->triangle_count += chunks[i].triangle_count;
    }
    job->has_surfaces |= count > 0;
    memory_release(&job->all.allocator, chunks, count * sizeof *chunks);
    return PCZ_OK;
}

static pcz_box box_of_face(const void *faces, uint32_t index) {
    const pcz_box box = points_bounds(((const target_face *)faces)[index].corners, 3);
    return box_grown(box, RIM * box_diagonal(box));
}

pcz_status targets_gather(measurer *job) {
    const inventory *all = &job->all;
    if (!array_fit_zeroed(&all->allocator, &job->objects, all->objects.count)) {
        return PCZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < all->objects.count; i++) {
        TRY(add_object(job, i));
    }
    for (uint32_t i = 0; i < all->sides.count; i++) {
        TRY(add_portal(job, all->sides.items[i]));
    }
    for (uint32_t i = 0; i < all->rooms.count; i++) {
        TRY(count_surface(job, all->rooms.items[i].zone));
    }
    return array_reserve(&all->allocator, &job->tree_storage,
                         static_tree_size(job->faces.count) + 1) &&
                   static_tree_build(&all->allocator, job->tree_storage.items, job->faces.count,
                                     box_of_face, job->faces.items, &job->tree)
               ? PCZ_OK
               : PCZ_ERROR_MEMORY;
}

object_state *targets_object(const measurer *job, pcz_node node) {
    const uint32_t slot = PCZ_SLOT(node);
    const uint32_t number = slot < job->object_of_slot.count ? job->object_of_slot.items[slot] : 0;
    return number ? &job->objects.items[number - 1] : NULL;
}

pcz_vec3 targets_point_on(measurer *job, const target_face *face) {
    const double along = measurer_random(job), out = sqrt(measurer_random(job));
    return vec_lerp(face->corners[0], vec_lerp(face->corners[1], face->corners[2], along), out);
}

/* The distance to a face that is grown by `rim` of itself; NaN if the line passes it by. */
static double meet(const target_face *face, const pcz_ray_part *ray, double rim, bool *is_front) {
    const pcz_vec3 first = vec_sub(face->corners[1], face->corners[0]);
    const pcz_vec3 second = vec_sub(face->corners[2], face->corners[0]);
    const pcz_vec3 offset = vec_sub(ray->origin, face->corners[0]);
    const pcz_vec3 normal = vec_cross(first, second), swept = vec_cross(offset, ray->direction);
    const double scale = -1 / vec_dot(ray->direction, normal);
    const double u = vec_dot(second, swept) * scale, v = -vec_dot(first, swept) * scale;
    *is_front = scale > 0;
    return u >= -rim && v >= -rim && u + v <= 1 + rim ? vec_dot(offset, normal) * scale : NAN;
}

static bool passes_objects(void *user, pcz_object object, const pcz_ray_part *part,
                           double *distance) {
    (void)user, (void)object;
    *distance = part->to;
    return false;
}

static void cast_at_surfaces(measurer *job, const pcz_ray_part *ray, target_hit *hit) {
    const pcz_ray_desc desc = {.origin = ray->origin,
                               .direction = ray->direction,
                               .max_distance = lesser(hit->distance, ray->to),
                               .zone = pcz_world_default_zone(job->all.world),
                               .mask = ~PCZ_MASK_HIDDEN,
                               .refine = passes_objects,
                               .min_distance = ray->from,
                               .spread = PCZ_SPREAD_EVERYWHERE};
    const pcz_hits *found = NULL;
    const pcz_status status = pcz_query_ray(job->query, job->all.world, &desc, &found);
    if (status != PCZ_OK) {
        job->cast_status = status;
    } else if (found->count > 0 && found->hits[0].distance <= hit->distance) {
        const bool is_back =
            found->surfaces && vec_dot(found->surfaces[0].normal, ray->direction) > 0;
        *hit = (target_hit){found->hits[0].distance, NULL, found->hits[0].zone, !is_back};
    }
}

static target_hit cast(measurer *job, const pcz_ray_part *ray, uint32_t view, bool passes_backs) {
    const double size = vec_magnitude(ray->origin);
    target_hit hit = {.distance = INFINITY};
    tree_search search;
    tree_search_begin_ray(&search, &job->tree, ray->origin, ray->direction, ray->from, ray->to);
    for (uint32_t index; tree_search_next(&search, &index);) {
        const target_face *face = &job->faces.items[index];
        const bool is_culled =
            view && face->object != NO_OBJECT && job->objects.items[face->object].listed_in != view;
        bool is_front;
        const double met = meet(face, ray, is_culled ? -RIM : RIM, &is_front);
        const bool is_drawn = is_front || face->is_two_sided;
        const double distance = met + (is_culled ? TIE * (met + size) : 0);
        const bool stops = face->is_clear ? is_culled && is_drawn
                                          : is_drawn || !passes_backs || face->object == NO_OBJECT;
        if (met >= ray->from && distance <= search.to && stops) {
            hit = (target_hit){.distance = distance, .face = face, .is_drawn = is_drawn};
            search.to = distance;
        }
    }
    if (job->has_surfaces) {
        cast_at_surfaces(job, ray, &hit);
    }
    return hit;
}

target_hit targets_cast(measurer *job, const pcz_ray_part *ray, uint32_t view) {
    return cast(job, ray, view, false);
}

target_hit targets_cast_through_backs(measurer *job, const pcz_ray_part *ray, uint32_t view) {
    return cast(job, ray, view, true);
}
