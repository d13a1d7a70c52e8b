#include "geom/motion.h"

#define STEP_ANGLE (PI / 36)

static pcz_vec3 turn(pcz_vec3 v, pcz_vec3 axis, double angle) {
    const pcz_vec3 along = vec_scale(axis, vec_dot(axis, v));
    return vec_along(vec_along(along, vec_sub(v, along), cos(angle)), vec_cross(axis, v),
                     sin(angle));
}

motion motion_between(const pcz_transform *before, const pcz_transform *after, pcz_vec3 center) {
    const pcz_transform from_before = affine_inverse(before);
    motion move = {.whole = affine_compose(after, &from_before), .steps = 1};
    move.undo = affine_inverse(&move.whole);

    const pcz_transform old_axes = affine_rigid_part(before);
    const pcz_transform new_axes = affine_rigid_part(after);
    const pcz_quat q =
        quat_multiply(quat_of_rigid(&new_axes), quat_inverse(quat_of_rigid(&old_axes)));
    const pcz_vec3 axis = vec_scale((pcz_vec3){q.x, q.y, q.z}, q.w < 0 ? -1 : 1);
    move.angle = 2 * atan2(vec_length(axis), fabs(q.w));
    if (move.angle <= STEP_ANGLE) {
        return move;
    }
    move.steps = (uint32_t)ceil(move.angle / STEP_ANGLE);
    move.axis = vec_unit(axis);

    /* The pivot is the apex of the triangle whose base is the centre's chord across the axis. */
    const pcz_vec3 start = affine_point(before, center);
    const pcz_vec3 shift = vec_sub(affine_point(after, center), start);
    const pcz_vec3 chord = vec_along(shift, move.axis, -vec_dot(shift, move.axis));
    move.pivot = vec_along(vec_along(start, chord, 0.5), vec_cross(move.axis, chord),
                           0.5 / tan(move.angle / 2));
    return move;
}

/* Goes `share` of the way to `end`, turning by that share of `angle` and sliding for the rest. */
static pcz_vec3 screw(const motion *move, pcz_vec3 point, pcz_vec3 end, double angle,
                      double share) {
    if (move->steps == 1) {
        return vec_lerp(point, end, share);
    }
    const pcz_vec3 arm = vec_sub(point, move->pivot);
    const pcz_vec3 slide = vec_sub(vec_sub(end, move->pivot), turn(arm, move->axis, angle));
    return vec_along(vec_add(move->pivot, turn(arm, move->axis, angle * share)), slide, share);
}

pcz_vec3 motion_carry(const motion *move, pcz_vec3 point, double time) {
    if (time >= 1) {
        return point;
    }
    return screw(move, point, affine_point(&move->whole, point), move->angle, 1 - time);
}

pcz_box motion_sweep(const motion *move, const pcz_box *after) {
    pcz_box sweep = *after;
    double longest_step = 0;
    for (int corner = 0; corner < 8; corner++) {
        const pcz_vec3 end = box_corner(after, corner);
        const pcz_vec3 start = affine_point(&move->undo, end);
        pcz_vec3 last = end;
        for (uint32_t step = 1; step <= move->steps; step++) {
            const pcz_vec3 at = screw(move, end, start, -move->angle, (double)step / move->steps);
            sweep = box_with_point(sweep, at);
            longest_step = greater(longest_step, vec_distance(at, last));
            last = at;
        }
    }
    /* An arc bulges past its chord by less than this. */
    return box_grown(sweep, longest_step * move->angle / move->steps / 4);
}
