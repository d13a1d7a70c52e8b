/* The bounds of a document's skinned and morphed meshes, as they stand at rest. */
#include "io/model/document.h"
#include "io/model/pose.h"

pcz_transform skin_joint_transform(const skin_binding *binding, uint32_t joint,
                                   const pcz_transform *joint_to_node) {
    if (!binding->inverse_binds) {
        return *joint_to_node;
    }
    const float *m = binding->inverse_binds + 16 * (size_t)joint;
    const pcz_transform bind = {vec_of_floats(m), vec_of_floats(m + 4), vec_of_floats(m + 8),
                                vec_of_floats(m + 12)};
    return affine_compose(joint_to_node, &bind);
}

typedef struct resting_skin {
    const doc_skin *skin;
    const pcz_transform *transforms; /* of all nodes, to the world */
    pcz_transform to_node;
} resting_skin;

static pcz_transform resting_joint(const void *user, uint32_t joint) {
    const resting_skin *resting = user;
    if (joint >= resting->skin->binding.joint_count) {
        return affine_identity();
    }
    const pcz_transform to_node =
        affine_compose(&resting->to_node, &resting->transforms[resting->skin->joints[joint]]);
    return skin_joint_transform(&resting->skin->binding, joint, &to_node);
}

static const pcz_transform *find_transforms(document *doc) {
    pcz_transform *transforms = ARENA_NEW(&doc->scratch, pcz_transform, doc->nodes.count);
    for (uint32_t i = 0; transforms && i < doc->nodes.count; i++) {
        const uint32_t parent = doc->nodes.items[i].parent;
        const pcz_transform local = node_desc_transform(&doc->nodes.items[i].desc);
        transforms[i] = parent == NONE ? local : affine_compose(&transforms[parent], &local);
    }
    return transforms;
}

pcz_status document_fit_poses(document *doc) {
    resting_skin resting = {0};
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        doc_node *node = &doc->nodes.items[i];
        if (!doc_node_deforms(node)) {
            continue;
        }
        mesh_pose pose = {.weights =
                              node->weights ? node->weights : mesh_details_of(node->mesh)->weights};
        if (node->skin) {
            resting.transforms = resting.transforms ? resting.transforms : find_transforms(doc);
            if (!resting.transforms) {
                return FAIL_MEMORY(doc->error);
            }
            resting.skin = node->skin;
            resting.to_node = affine_inverse(&resting.transforms[i]);
            pose.joint = resting_joint;
            pose.user = &resting;
        }
        node->desc.bounds = pose_bounds(node->mesh, &pose);
        node->desc.tracking_point = box_center(&node->desc.bounds);
    }
    return PCZ_OK;
}
