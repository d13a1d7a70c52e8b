/* Two-bone inverse kinematics. */
#include "geom/affine.h"
#include "kit/control/controls.h"

static pcz_transform local_pose(const pcz_node_desc *desc) {
    return affine_make(desc->position, desc->rotation, desc->scale);
}

/* To the world, with edits that have had no update. A null node is the world. */
static pcz_status present_pose(const pcz_world *world, pcz_node node, pcz_transform *out) {
    *out = affine_identity();
    for (pcz_node_desc desc = {.parent = node}; desc.parent.bits;) {
        TRY(pcz_node_get(world, desc.parent, &desc));
        const pcz_transform local = local_pose(&desc);
        *out = affine_compose(&local, out);
    }
    return PCZ_OK;
}

static pcz_status position_in(const pcz_world *world, const pcz_transform *from_world,
                              pcz_node node, pcz_vec3 *out) {
    pcz_transform pose;
    TRY(present_pose(world, node, &pose));
    *out = affine_point(from_world, pose.origin);
    return PCZ_OK;
}

/* The least turn that takes one direction to another. */
static pcz_quat arc_between(pcz_vec3 from, pcz_vec3 to) {
    from = vec_unit(from);
    to = vec_unit(to);
    const double w = 1 + vec_dot(from, to);
    const pcz_vec3 axis = w > 1e-12 ? vec_cross(from, to) : vec_perpendicular(from);
    pcz_quat turn = {axis.x, axis.y, axis.z, w};
    quat_normalize(&turn);
    return turn;
}

/* All are measured from the shoulder. */
static pcz_vec3 find_elbow(double upper, double lower, pcz_vec3 target, pcz_vec3 pole) {
    const pcz_vec3 forward = vec_is_zero(vec_unit(target)) ? (pcz_vec3){1, 0, 0} : vec_unit(target);
    const double reach = clamp(vec_length(target), fabs(upper - lower), upper + lower);
    const double along =
        reach > 0 ? (upper * upper - lower * lower + reach * reach) / (2 * reach) : 0;
    const pcz_vec3 aside = vec_along(pole, forward, -vec_dot(pole, forward));
    const bool bent = vec_length2(aside) > 1e-18 * vec_length2(pole);
    return vec_along(vec_scale(forward, along), bent ? vec_unit(aside) : vec_perpendicular(forward),
                     sqrt(greater(0, upper * upper - along * along)));
}

static pcz_status find_arm(const pcz_world *world, pcz_node end, pcz_node_desc *hand,
                           pcz_node_desc *elbow, pcz_node_desc *shoulder) {
    TRY(pcz_node_get(world, end, hand));
    TRY(pcz_node_get(world, hand->parent, elbow));
    return pcz_node_get(world, elbow->parent, shoulder);
}

/* It works in the coordinates of the shoulder's parent. */
static pcz_status run(void *state, pcz_world *world, double seconds) {
    (void)seconds;
    const pcz_reach_desc *desc = state;
    pcz_node_desc hand, elbow, shoulder;
    pcz_transform base;
    TRY(find_arm(world, desc->end, &hand, &elbow, &shoulder));
    TRY(present_pose(world, shoulder.parent, &base));
    base = affine_inverse(&base);

    pcz_transform arm = local_pose(&shoulder);
    const pcz_transform forearm = local_pose(&elbow);
    const pcz_vec3 upper = affine_vector(&arm, elbow.position);
    const pcz_vec3 lower = affine_vector(&forearm, hand.position);
    pcz_vec3 target;
    pcz_vec3 pole = vec_add(shoulder.position, upper);
    TRY(position_in(world, &base, desc->target, &target));
    TRY(desc->pole.bits ? position_in(world, &base, desc->pole, &pole) : PCZ_OK);
    const pcz_vec3 bend =
        find_elbow(vec_length(upper), vec_length(affine_vector(&arm, lower)),
                   vec_sub(target, shoulder.position), vec_sub(pole, shoulder.position));

    shoulder.rotation = quat_multiply(arc_between(upper, bend), shoulder.rotation);
    arm = local_pose(&shoulder);
    arm = affine_inverse(&arm);
    const pcz_vec3 wanted = vec_sub(affine_point(&arm, target), elbow.position);
    TRY(pcz_node_set_rotation(world, elbow.parent, shoulder.rotation));
    return pcz_node_set_rotation(world, hand.parent,
                                 quat_multiply(arc_between(lower, wanted), elbow.rotation));
}

/* A target outside the subtree is shared with the original. */
static bool retarget(void *state, const pcz_copies *copies) {
    pcz_reach_desc *desc = state;
    pcz_copies_node(copies, &desc->target);
    pcz_copies_node(copies, &desc->pole);
    return pcz_copies_node(copies, &desc->end);
}

pcz_status pcz_controls_add_reach(pcz_controls *controls, const pcz_reach_desc *desc,
                                  pcz_controller *out) {
    if (!controls || !desc) {
        return FAIL(controls ? &controls->error : NULL, PCZ_ERROR_ARGUMENT,
                    "the descriptor is null");
    }
    CHECK_RESERVED(desc, &controls->error);
    pcz_node_desc seen[3];
    if (find_arm(controls->world, desc->end, &seen[0], &seen[1], &seen[2]) != PCZ_OK ||
        pcz_node_get(controls->world, desc->target, seen) != PCZ_OK ||
        (desc->pole.bits && pcz_node_get(controls->world, desc->pole, seen) != PCZ_OK)) {
        return FAIL(&controls->error, PCZ_ERROR_HANDLE,
                    "a node is null, stale or from another world, or the end has no grandparent");
    }
    return pcz_controls_add(
        controls, &(pcz_controller_desc){run, retarget, desc, .state_size = sizeof *desc}, out);
}
