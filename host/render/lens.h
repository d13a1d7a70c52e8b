/* A camera as the shaders need it. They work relative to the eye, in the world's axes, so that
 * floats are enough however far the level is from the origin. */
#ifndef PCZ_RENDER_LENS_H
#define PCZ_RENDER_LENS_H

#include <pcz/pcz.h>

#include <cglm/cglm.h>

typedef struct picture_lens {
    pcz_vec3 eye;
    /* Screen point x, y is along forward + x * right + y * up; or, if orthographic, along forward
     * from x * right + y * up. */
    pcz_vec3 forward, right, up;
    bool orthographic;
    bool mirrored; /* so that fronts are clockwise */
    mat4 to_clip;
} picture_lens;

pcz_status lens_from_camera(const pcz_world *world, const pcz_camera *camera, double metre,
                            picture_lens *out);

/* The lens that sees things where they are as `view` sees them after a rigid map. */
picture_lens lens_beyond(const picture_lens *view, const pcz_transform *map);

void lens_point(const picture_lens *view, pcz_vec3 point, vec3 out);
void lens_transform(const picture_lens *view, const pcz_transform *transform, mat4 out);

static inline void to_floats(pcz_vec3 vector, vec3 out) {
    glm_vec3_copy((vec3){(float)vector.x, (float)vector.y, (float)vector.z}, out);
}

#endif
