/* Skinned and morphed objects in a world. */
#include "io/level/level.h"

static pcz_transform joint_of(const void *user, uint32_t joint) {
    const level_pose *pose = user;
    pcz_transform to_world;
    if (joint >= pose->skin->binding.joint_count) {
        return affine_identity();
    }
    const pcz_node node = pose->skin->joints[joint];
    if (pose->is_updated ? pcz_node_world_transform(pose->level->world, node, &to_world) != PCZ_OK
                         : !level_present_transform(pose->level, node, &to_world)) {
        return affine_identity();
    }
    const pcz_transform to_node = affine_compose(&pose->to_node, &to_world);
    return skin_joint_transform(&pose->skin->binding, joint, &to_node);
}

bool level_pose_begin(const pcz_level *level, const node_entry *entry, bool is_updated,
                      level_pose *out) {
    pcz_transform to_world;
    if (is_updated ? pcz_node_world_transform(level->world, entry->node, &to_world) != PCZ_OK
                   : !level_present_transform(level, entry->node, &to_world)) {
        return false;
    }
    *out = (level_pose){.pose = {entry->weights, entry->skin ? joint_of : NULL, out},
                        .level = level,
                        .skin = entry->skin,
                        .to_node = affine_inverse(&to_world),
                        .is_updated = is_updated};
    return true;
}

static const level_skin *build_skin(doc_skin *skin, const level_part *part) {
    arena *memory = &part->store->memory;
    pcz_node *joints = skin->built ? NULL : ARENA_NEW(memory, pcz_node, skin->binding.joint_count);
    if (joints) {
        for (uint32_t i = 0; i < skin->binding.joint_count; i++) {
            joints[i] = skin->joints[i] == NONE ? skin->handles[i] : part->nodes[skin->joints[i]];
        }
        const level_skin made = {skin->binding, joints,
                                 skin->skeleton == NONE ? (pcz_node){0}
                                                        : part->nodes[skin->skeleton]};
        skin->built = ARENA_COPY(memory, &made, 1);
    }
    return skin->built;
}

static bool add_pose(node_entry *entry, const doc_node *node, const level_part *part) {
    const mesh_details *mesh = mesh_details_of(node->mesh);
    const float *weights = node->weights ? node->weights : mesh->weights;
    arena *memory = &part->store->memory;
    entry->weights = weights ? ARENA_COPY(memory, weights, mesh->target_count)
                             : ARENA_NEW(memory, float, mesh->target_count);
    entry->skin = node->skin ? build_skin(node->skin, part) : NULL;
    return entry->weights && (entry->skin || !node->skin);
}

pcz_status part_add_poses(pcz_level *level, document *doc, level_part *part) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        count += doc_node_deforms(&doc->nodes.items[i]);
    }
    part->deforming = ARENA_NEW(&part->store->memory, pcz_node, count);
    bool done = part->deforming != NULL;
    for (uint32_t i = 0; done && part->deforming_count < count; i++) {
        if (doc_node_deforms(&doc->nodes.items[i])) {
            part->deforming[part->deforming_count++] = part->nodes[i];
            done = add_pose(records_find(level, part->nodes[i]), &doc->nodes.items[i], part);
        }
    }
    return done ? part_fit_poses(level, part) : FAIL_MEMORY(doc->error);
}

pcz_status part_fit_poses(pcz_level *level, const level_part *part) {
    for (uint32_t i = 0; i < part->deforming_count; i++) {
        const node_entry *entry = records_find(level, part->deforming[i]);
        level_pose pose;
        if (entry && level_pose_begin(level, entry, false, &pose)) {
            const pcz_box bounds = pose_bounds(entry->mesh, &pose.pose);
            TRY(level_check(level, pcz_node_set_bounds(level->world, entry->node, bounds)));
            TRY(level_check(level, pcz_node_set_tracking_point(level->world, entry->node,
                                                               box_center(&bounds))));
        }
    }
    return PCZ_OK;
}

pcz_status pcz_level_fit_poses(pcz_level *level) {
    for (uint32_t i = 0; level && i < level->parts.count; i++) {
        TRY(part_fit_poses(level, &level->parts.items[i]));
    }
    return level ? PCZ_OK : PCZ_ERROR_ARGUMENT;
}

pcz_status pcz_level_pose(const pcz_level *level, pcz_node node, uint32_t surface, float *positions,
                          float *normals) {
    if (!level || !positions) {
        return PCZ_ERROR_ARGUMENT;
    }
    const node_entry *entry = records_find(level, node);
    if (!level_node_is_alive(level, node)) {
        return PCZ_ERROR_HANDLE;
    }
    if (!entry || !entry->mesh || surface >= entry->mesh->surface_count) {
        return PCZ_ERROR_NOT_FOUND;
    }
    if (mesh_deformation(entry->mesh)) {
        level_pose pose;
        TRY(level_pose_begin(level, entry, true, &pose) ? PCZ_OK : PCZ_ERROR_UNFINISHED);
        pose_vertices(entry->mesh, &pose.pose, surface, positions, normals);
        return PCZ_OK;
    }
    const pcz_surface *rigid = &entry->mesh->surfaces[surface];
    const size_t size = 3 * sizeof *positions * rigid->vertex_count;
    memcpy(positions, rigid->positions, size);
    if (normals && rigid->normals) {
        memcpy(normals, rigid->normals, size);
    }
    return PCZ_OK;
}
