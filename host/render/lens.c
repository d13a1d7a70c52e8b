#include "render/lens.h"

#include "base/message.h"
#include "geom/affine.h"

/* In metres. With 24 bits of depth, each tells apart surfaces a centimetre apart at 90 m. */
#define NEAREST 0.05
#define ORTHOGRAPHIC_DEPTH 20000.0

/* The lens is read off the rays that pcz itself casts through the screen. So the picture agrees
 * with the culling for every kind of camera, riding on a node or made of the caller's matrices. */
typedef struct screen_rays {
    pcz_ray_desc middle, left, right, bottom, top;
} screen_rays;

static pcz_status cast_rays(const pcz_world *world, const pcz_camera *camera, screen_rays *out) {
    *out = (screen_rays){0};
    TRY(pcz_camera_ray(world, camera, 0, 0, &out->middle));
    TRY(pcz_camera_ray(world, camera, -1, 0, &out->left));
    TRY(pcz_camera_ray(world, camera, 1, 0, &out->right));
    TRY(pcz_camera_ray(world, camera, 0, -1, &out->bottom));
    return pcz_camera_ray(world, camera, 0, 1, &out->top);
}

/* The step that takes `middle` onto the line of `high`, and backwards onto that of `low`. */
static pcz_vec3 screen_axis(pcz_vec3 middle, pcz_vec3 low, pcz_vec3 high) {
    const double stretch =
        2 * vec_length(vec_cross(middle, low)) / vec_length(vec_cross(high, low));
    return vec_sub(vec_scale(high, stretch), middle);
}

static void set_axes(const screen_rays *rays, picture_lens *out) {
    out->eye = rays->middle.origin;
    out->forward = vec_unit(rays->middle.direction);
    out->right = vec_sub(rays->right.origin, out->eye);
    out->up = vec_sub(rays->top.origin, out->eye);
    out->orthographic = vec_length(vec_sub(rays->right.direction, rays->left.direction)) < 1e-12;
    if (!out->orthographic) {
        out->right = screen_axis(out->forward, rays->left.direction, rays->right.direction);
        out->up = screen_axis(out->forward, rays->bottom.direction, rays->top.direction);
    }
    out->mirrored = vec_dot(vec_cross(out->right, out->up), out->forward) > 0;
}

/* Takes distances along right, up and forward to clip space. A `z_far` of zero is unlimited. */
static void depth_mapping(bool orthographic, double z_near, double z_far, mat4 out) {
    glm_mat4_identity(out);
    if (orthographic) {
        out[2][2] = (float)(2 / (z_far - z_near));
        out[3][2] = (float)(-(z_far + z_near) / (z_far - z_near));
        return;
    }
    const double share = z_far > 0 ? z_far / (z_far - z_near) : 1;
    out[2][2] = (float)(2 * share - 1);
    out[3][2] = (float)(-2 * share * z_near);
    out[2][3] = 1;
    out[3][3] = 0;
}

pcz_status lens_from_camera(const pcz_world *world, const pcz_camera *camera, double metre,
                            picture_lens *out) {
    screen_rays rays;
    pcz_camera from_eye = *camera; /* rays would start on a near plane that is behind it */
    from_eye.z_near =
        camera->ortho_height > 0 && camera->z_near < 0 && camera->z_near >= -PCZ_MAX_COORDINATE
            ? 0
            : camera->z_near;
    from_eye.z_far =
        from_eye.z_near == camera->z_near || !(camera->z_far > camera->z_near) ? camera->z_far : 0;
    TRY(cast_rays(world, &from_eye, &rays));
    set_axes(&rays, out);

    double z_near = camera->matrices ? 0 : camera->z_near;
    double z_far = camera->matrices ? 0 : camera->z_far;
    if (out->orthographic && z_far == 0) {
        z_far = z_near + ORTHOGRAPHIC_DEPTH * metre;
    } else if (!out->orthographic && z_near == 0) {
        z_near = z_far > 0 ? fmin(NEAREST * metre, z_far / 1000) : NEAREST * metre;
    }
    mat4 axes = GLM_MAT4_IDENTITY_INIT;
    to_floats(out->right, axes[0]);
    to_floats(out->up, axes[1]);
    to_floats(out->forward, axes[2]);
    mat4 to_axes, to_depth;
    glm_mat4_inv(axes, to_axes);
    depth_mapping(out->orthographic, z_near, z_far, to_depth);
    glm_mat4_mul(to_depth, to_axes, out->to_clip);
    return PCZ_OK;
}

picture_lens lens_beyond(const picture_lens *view, const pcz_transform *map) {
    picture_lens moved = {.eye = affine_transposed(map, vec_sub(view->eye, map->origin)),
                          .forward = affine_transposed(map, view->forward),
                          .right = affine_transposed(map, view->right),
                          .up = affine_transposed(map, view->up),
                          .orthographic = view->orthographic};
    moved.mirrored = vec_dot(vec_cross(moved.right, moved.up), moved.forward) > 0;
    mat4 turn;
    lens_transform(view, &(pcz_transform){map->x, map->y, map->z, view->eye}, turn);
    glm_mat4_mul((vec4 *)view->to_clip, turn, moved.to_clip);
    return moved;
}

void lens_point(const picture_lens *view, pcz_vec3 point, vec3 out) {
    to_floats(vec_sub(point, view->eye), out);
}

void lens_transform(const picture_lens *view, const pcz_transform *transform, mat4 out) {
    glm_mat4_identity(out);
    to_floats(transform->x, out[0]);
    to_floats(transform->y, out[1]);
    to_floats(transform->z, out[2]);
    lens_point(view, transform->origin, out[3]);
}
