/* Turning a caller's camera into a lens. */
#include "trace/start.h"
#include "walk/lens.h"
#include "world/frame.h"
#include "world/values.h"

static pcz_status check_numbers(const pcz_camera *camera, pcz_error *error) {
    TRY(node_check_position(camera->eye, "camera's eye", error));
    TRY(node_check_position(camera->forward, "camera's forward direction", error));
    TRY(node_check_position(camera->up, "camera's up direction", error));
    if (camera->fov != 0 && !(camera->fov >= 1e-9 && camera->fov <= PI - 1e-6)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the camera's field of view is %g; it must be between 0 and pi radians",
                    camera->fov);
    }
    if (camera->aspect != 0 && !(camera->aspect >= 1e-6 && camera->aspect <= 1e6)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the camera's aspect is %g; it must be between 1e-6 and 1e6", camera->aspect);
    }
    if (camera->ortho_height != 0 &&
        !(camera->ortho_height >= PCZ_MIN_PORTAL_SIZE && is_coordinate(camera->ortho_height))) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the camera's orthographic height is %g; it must be finite and above zero",
                    camera->ortho_height);
    }
    if (!is_coordinate(camera->z_near) || (camera->z_near < 0 && camera->ortho_height == 0) ||
        (camera->z_far != 0 && !(camera->z_far > camera->z_near))) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the camera's near and far distances are %g and %g; near must be finite, not "
                    "negative in perspective, and less than far",
                    camera->z_near, camera->z_far);
    }
    return PCZ_OK;
}

static pcz_status read_numbers(const pcz_camera *camera, walk_lens *out, pcz_error *error) {
    TRY(check_numbers(camera, error));
    const pcz_vec3 eye = camera->eye;
    const pcz_vec3 forward =
        vec_is_zero(camera->forward) ? (pcz_vec3){0, 0, -1} : vec_unit(camera->forward);
    if (vec_is_zero(forward)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "the camera's forward direction is too short");
    }
    const pcz_vec3 hint = vec_is_zero(camera->up) ? (pcz_vec3){0, 1, 0} : camera->up;
    const pcz_vec3 across = vec_cross(forward, hint);
    const pcz_vec3 right = vec_length2(across) > 1e-16 * vec_length2(hint) + 1e-280
                               ? vec_unit(across)
                               : vec_perpendicular(forward);
    const pcz_vec3 up = vec_cross(right, forward);

    out->parallel = camera->ortho_height > 0;
    const double height = out->parallel ? camera->ortho_height / 2
                                        : tan((camera->fov != 0 ? camera->fov : PI / 3) / 2);
    const double width = height * (camera->aspect != 0 ? camera->aspect : 16.0 / 9);
    const pcz_plane depth = plane_through(eye, forward);
    out->eye = eye;
    out->forward = forward;
    out->z_near = camera->z_near;
    out->x = plane_through(eye, vec_scale(right, 1 / width));
    out->y = plane_through(eye, vec_scale(up, 1 / height));
    out->w = out->parallel ? (pcz_plane){{0, 0, 0}, 1} : depth;
    lens_add_cap(out, (pcz_plane){forward, depth.offset - camera->z_near}, PCZ_PLANE_NEAR);
    if (camera->z_far != 0 && is_coordinate(camera->z_far)) {
        lens_add_cap(out, (pcz_plane){vec_scale(forward, -1), camera->z_far - depth.offset},
                     PCZ_PLANE_FAR);
    }
    if (out->parallel) {
        out->slab = (pcz_transform){vec_scale(right, width), vec_scale(up, height),
                                    vec_scale(forward, camera->z_near / 2),
                                    vec_along(eye, forward, camera->z_near / 2)};
    }
    return PCZ_OK;
}

static pcz_vec3 meeting_point(pcz_plane a, pcz_plane b, pcz_plane c) {
    pcz_vec3 sum = vec_scale(vec_cross(b.normal, c.normal), a.offset);
    sum = vec_along(sum, vec_cross(c.normal, a.normal), b.offset);
    sum = vec_along(sum, vec_cross(a.normal, b.normal), c.offset);
    return vec_scale(sum, -1 / vec_dot(a.normal, vec_cross(b.normal, c.normal)));
}

static pcz_plane matrix_row(const double matrix[16], int row) {
    return (pcz_plane){{matrix[row], matrix[4 + row], matrix[8 + row]}, matrix[12 + row]};
}

/* A plane of view space as a plane of the world. */
static pcz_plane through_view(const double view[16], pcz_plane plane) {
    pcz_plane sum = plane_scale(matrix_row(view, 3), plane.offset);
    sum = plane_mix(sum, matrix_row(view, 0), plane.normal.x);
    sum = plane_mix(sum, matrix_row(view, 1), plane.normal.y);
    return plane_mix(sum, matrix_row(view, 2), plane.normal.z);
}

/* The planes x = 0, y = 0 and w = 0 meet at the eye. If they never meet, the rays are parallel,
 * though w may still vary across them, as it does in a warped shadow map. */
static bool rays_are_parallel(const walk_lens *lens) {
    const pcz_vec3 along = vec_unit(vec_cross(lens->x.normal, lens->y.normal));
    return fabs(vec_dot(along, lens->w.normal)) <= 1e-6 * vec_length(lens->w.normal);
}

/* A parallelogram of the near plane that holds the screen. False if the screen has no end there. */
static bool find_slab(walk_lens *lens, pcz_plane near_cap) {
    const pcz_vec3 across = vec_unit(vec_cross(lens->y.normal, near_cap.normal));
    const pcz_vec3 up = vec_unit(vec_cross(lens->x.normal, near_cap.normal));
    const pcz_transform axes = {across, up, vec_unit(near_cap.normal), lens->eye};
    const pcz_transform to_axes = affine_inverse(&axes);
    pcz_box extent = box_nothing();
    for (int i = 0; i < 4; i++) {
        const pcz_vec3 corner =
            meeting_point(plane_mix(lens->x, lens->w, i & 1 ? 1 : -1),
                          plane_mix(lens->y, lens->w, i & 2 ? 1 : -1), near_cap);
        if (!vec_is_valid(corner) || !(plane_distance(&lens->w, corner) > 0)) {
            return false;
        }
        extent = box_with_point(extent, affine_vector(&to_axes, vec_sub(corner, lens->eye)));
    }
    extent.min.z = extent.max.z = 0;
    const pcz_transform own = affine_of_box(extent);
    lens->slab = affine_compose(&axes, &own);
    return true;
}

static pcz_status read_matrices(const pcz_matrices *matrices, walk_lens *out, pcz_error *error) {
    for (int i = 0; i < 16; i++) {
        if (!is_coordinate(matrices->view[i]) || !is_coordinate(matrices->projection[i])) {
            return FAIL(error, PCZ_ERROR_ARGUMENT,
                        "element %d of a camera matrix " NOT_A_COORDINATE, i);
        }
    }
    if (matrices->clip & ~(uint32_t)(PCZ_CLIP_ZERO_TO_ONE | PCZ_CLIP_REVERSED)) {
        return FAIL(error, PCZ_ERROR_ARGUMENT, "0x%x is not a clip convention", matrices->clip);
    }
    const pcz_plane z = matrix_row(matrices->projection, 2);
    const pcz_plane w = matrix_row(matrices->projection, 3);
    const pcz_plane low = matrices->clip & PCZ_CLIP_ZERO_TO_ONE ? z : plane_mix(w, z, 1);
    const pcz_plane high = plane_mix(w, z, -1);
    const bool reversed = matrices->clip & PCZ_CLIP_REVERSED;
    const pcz_plane near_cap = through_view(matrices->view, reversed ? high : low);
    const pcz_plane far_cap = through_view(matrices->view, reversed ? low : high);

    out->x = through_view(matrices->view, matrix_row(matrices->projection, 0));
    out->y = through_view(matrices->view, matrix_row(matrices->projection, 1));
    out->w = through_view(matrices->view, w);
    out->parallel = rays_are_parallel(out);
    out->eye = meeting_point(out->x, out->y, out->parallel ? near_cap : out->w);
    if (!plane_is_valid(&near_cap) || !vec_is_valid(out->eye) ||
        (out->parallel && !find_slab(out, near_cap))) {
        return FAIL(error, PCZ_ERROR_ARGUMENT,
                    "the camera's matrices are singular, or not in the clip convention given");
    }
    lens_add_cap(out, plane_unit(near_cap), PCZ_PLANE_NEAR);
    /* An infinite far plane has no normal, or only what rounding left of one. */
    if (plane_is_valid(&far_cap)) {
        lens_add_cap(out, plane_unit(far_cap), PCZ_PLANE_FAR);
    }
    if (out->parallel) {
        const pcz_vec3 along = vec_unit(vec_cross(out->x.normal, out->y.normal));
        out->forward = vec_scale(along, vec_dot(along, near_cap.normal) < 0 ? -1 : 1);
    } else {
        /* An oblique near plane may be a mirror across the room, and says nothing of the eye. */
        out->forward = vec_unit(out->w.normal);
        const bool square = vec_dot(out->forward, out->caps[0].normal) > 1 - 1e-9;
        out->z_near = square ? -plane_distance(&out->caps[0], out->eye) : 0;
    }
    return PCZ_OK;
}

line3 lens_screen_ray(const walk_lens *lens, double x, double y) {
    const pcz_plane column = plane_mix(lens->x, lens->w, -x);
    const pcz_plane row = plane_mix(lens->y, lens->w, -y);
    if (lens->parallel) {
        return (line3){.origin =
                           meeting_point(column, row, plane_through(lens->eye, lens->forward)),
                       .step = lens->forward};
    }
    const pcz_vec3 along = vec_cross(column.normal, row.normal);
    return (line3){.origin = lens->eye,
                   .step = vec_scale(along, 1 / vec_dot(along, lens->forward))};
}

double lens_near_depth(const walk_lens *lens, const line3 *sight) {
    const pcz_plane *near_cap = &lens->caps[0];
    const double closing = vec_dot(near_cap->normal, sight->step);
    const double depth = closing > 0 ? -plane_distance(near_cap, sight->origin) / closing : 0;
    return is_coordinate(depth) && (lens->parallel || depth > 0) ? depth : 0;
}

/* The steps of lens_screen_ray at the four corners. In perspective they are linear in x and y. */
static void find_edges(const walk_lens *lens, pcz_vec3 edges[4]) {
    const pcz_vec3 middle = vec_cross(lens->x.normal, lens->y.normal);
    const pcz_vec3 across = vec_cross(lens->y.normal, lens->w.normal);
    const pcz_vec3 up = vec_cross(lens->w.normal, lens->x.normal);
    const double scale = 1 / vec_dot(middle, lens->forward);
    for (int i = 0; i < 4; i++) {
        edges[i] = vec_scale(
            vec_along(vec_along(middle, across, i & 1 ? 1 : -1), up, i & 2 ? 1 : -1), scale);
    }
}

static void add_sides_and_bounds(walk_lens *lens) {
    lens->side_count = 4;
    lens->sides[PCZ_PLANE_LEFT] = plane_unit(plane_mix(lens->w, lens->x, 1));
    lens->sides[PCZ_PLANE_RIGHT] = plane_unit(plane_mix(lens->w, lens->x, -1));
    lens->sides[PCZ_PLANE_BOTTOM] = plane_unit(plane_mix(lens->w, lens->y, 1));
    lens->sides[PCZ_PLANE_TOP] = plane_unit(plane_mix(lens->w, lens->y, -1));

    /* Far enough along each edge that its direction survives rounding. */
    const double along = 1e-3 * vec_magnitude(lens->eye) + 1e-9;
    const double back = vec_dot(lens->slab.z, lens->forward) > 0 ? -1 : 1;
    pcz_vec3 corners[4];
    pcz_vec3 edges[4] = {lens->forward, lens->forward, lens->forward, lens->forward};
    if (!lens->parallel) {
        find_edges(lens, edges);
    }
    for (int i = 0; i < 4; i++) {
        const pcz_vec3 corner = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, back};
        corners[i] = lens->parallel ? affine_point(&lens->slab, corner)
                                    : vec_along(lens->eye, edges[i], along);
    }
    lens->bounds = lens_sweep(lens, corners, 4);
    if (!lens->parallel) {
        const double half = lens->z_near / 2;
        lens->bounds = box_with_point(lens->bounds, lens->eye);
        lens->slab =
            (pcz_transform){.x = vec_scale(vec_sub(edges[1], edges[0]), half),
                            .y = vec_scale(vec_sub(edges[2], edges[0]), half),
                            .origin = vec_along(lens->eye, vec_add(edges[0], edges[3]), half)};
    }
}

/* A mirrored or scaled node must not mirror or scale the picture, but -Z stays forward. */
static pcz_transform mounting(const pcz_world *world, uint32_t index) {
    const pcz_transform pose = node_to_world(world, index);
    const pcz_vec3 back = vec_unit(pose.z);
    const pcz_vec3 right = vec_unit(vec_cross(pose.y, back));
    return (pcz_transform){right, vec_cross(back, right), back, pose.origin};
}

pcz_status lens_of_camera(const pcz_world *world, const pcz_camera *camera, walk_lens *out,
                          uint32_t *start, pcz_error *error) {
    uint32_t rider;
    CHECK_RESERVED(camera, error);
    TRY(zone_resolve_start(world, camera->zone, start, error));
    TRY(node_resolve_optional(world, camera->node, &rider, error));
    if (rider != NONE && !(world->nodes.items[rider].head.state & PUBLISHED)) {
        return FAIL(error, PCZ_ERROR_UNFINISHED,
                    "call pcz_world_update first: the camera's node is new");
    }
    out->frame = WORLD_FRAME;
    out->leg = 0;
    out->is_camera = true;
    out->range = INFINITY;
    out->z_near = 0;
    out->side_count = out->cap_count = 0;
    out->far_cap = NONE;
    out->bounds = (pcz_box){0};
    out->slab = (pcz_transform){0};
    TRY(camera->matrices ? read_matrices(camera->matrices, out, error)
                         : read_numbers(camera, out, error));
    if (rider != NONE) {
        const pcz_transform mount_pose = mounting(world, rider);
        lens_move(out, &mount_pose);
        if (*start == NONE) {
            *start = start_from_node(world, &world->nodes.items[rider], out->eye);
        }
    }
    add_sides_and_bounds(out);
    return PCZ_OK;
}
