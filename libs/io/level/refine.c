#include "io/level/level.h"

static bool is_ray(const pcz_ray_part *part) {
    return isfinite(vec_length(part->origin) + vec_length(part->direction) + part->from) &&
           !vec_is_zero(part->direction) && part->from <= part->to;
}

bool pcz_level_refine(void *level, pcz_object object, const pcz_ray_part *part, double *distance) {
    if (!level || !part || !distance || !is_ray(part)) {
        return false;
    }
    const pcz_world *world = pcz_level_world(level);
    const pcz_mesh *mesh = pcz_level_mesh(level, object.node);
    double from = part->from, to = part->to;
    if (!mesh) {
        pcz_box bounds;
        const bool hit = pcz_node_world_bounds(world, object.node, &bounds) == PCZ_OK &&
                         box_clip_ray(bounds, part->origin, part->direction, &from, &to);
        *distance = hit ? from : *distance;
        return hit;
    }
    pcz_transform place;
    if (pcz_node_world_transform(world, object.node, &place) != PCZ_OK) {
        return false;
    }
    /* The direction is left as long as the transform makes it, so distances stay the world's. */
    const pcz_transform back = transform_inverse(&place);
    const pcz_vec3 origin = transform_direction(&back, vec_sub(part->origin, place.origin));
    const bool hit =
        mesh_cast_ray(mesh, origin, transform_direction(&back, part->direction), from, &to);
    *distance = hit ? to : *distance;
    return hit;
}
