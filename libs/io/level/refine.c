#include "io/level/level.h"

static bool is_ray(const pcz_ray_part *part) {
    return isfinite(vec_length(part->origin) + vec_length(part->direction) + part->from) &&
           !vec_is_zero(part->direction) && part->from <= part->to;
}

static bool cast_at_pose(const pcz_level *level, pcz_node node, const pcz_ray_part *part,
                         double *to) {
    const node_entry *entry = records_find(level, node);
    level_pose pose;
    return level_pose_begin(level, entry, true, &pose) &&
           pose_cast_ray(entry->mesh, &pose.pose, affine_point(&pose.to_node, part->origin),
                         affine_vector(&pose.to_node, part->direction), part->from, to);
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
        if (pcz_node_world_bounds(world, object.node, &bounds) != PCZ_OK) {
            return false;
        }
        const line3 path = line_make(part->origin, part->direction);
        const interval inside = line_within_box(&path, (interval){from, to}, &bounds);
        *distance = inside.from <= inside.to ? inside.from : *distance;
        return inside.from <= inside.to;
    }
    pcz_transform transform;
    if (pcz_node_world_transform(world, object.node, &transform) != PCZ_OK) {
        return false;
    }
    const bool hit = mesh_deformation(mesh) ? cast_at_pose(level, object.node, part, &to)
                                            : mesh_cast_placed(mesh, &transform, part->origin,
                                                               part->direction, from, &to);
    *distance = hit ? to : *distance;
    return hit;
}
