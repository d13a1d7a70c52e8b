/* Where sight lines or light rays start and which way they go: a camera, a lamp, a blast. */
#ifndef PCZ_WALK_LENS_H
#define PCZ_WALK_LENS_H

#include "world/world.h"

enum { MOST_LENS_SIDES = 8, MOST_CAPS = 2 + PCZ_MAX_VIEW_PLANES };

typedef struct walk_lens {
    uint32_t frame; /* that all of this is in */
    uint32_t leg;   /* one more than its place in the walk's legs; zero before any warp */
    bool parallel;  /* rays run along `forward`; otherwise they leave `eye` */
    bool is_camera; /* it has a screen, and is forgiven for being a little past a portal */
    pcz_vec3 eye, forward;
    double range;  /* from the eye; infinite for most */
    double z_near; /* how far past a portal a camera may be */
    pcz_box bounds;

    /* Sides clip portals and objects; caps only objects. All are unit length. */
    uint32_t side_count, cap_count;
    uint32_t far_cap; /* or NONE */
    pcz_plane sides[MOST_LENS_SIDES];
    pcz_plane caps[MOST_CAPS];
    pcz_view_plane cap_names[MOST_CAPS];

    pcz_plane x, y, w;  /* a camera's screen position is (x / w, y / w) */
    pcz_transform slab; /* what a camera sees starts in this image of the unit cube */
} walk_lens;

/* A camera, in the world frame. `start` is its zone if it says or rides on one, else NONE. */
pcz_status lens_of_camera(const pcz_world *world, const pcz_camera *camera, walk_lens *out,
                          uint32_t *start, pcz_error *error);

/* The ray through a point of a camera's screen: from the eye, or if parallel from level with it. A
 * step is one unit of depth. */
line3 lens_screen_ray(const walk_lens *lens, double x, double y);

/* After how many steps such a ray meets the near plane. */
double lens_near_depth(const walk_lens *lens, const line3 *sight);

/* Rays that go every way from a point, as far as `range`. */
void lens_of_point(walk_lens *out, uint32_t frame_index, pcz_vec3 eye, double range);

/* Narrows such a lens to just more than a cone round a unit direction. */
void lens_narrow(walk_lens *lens, pcz_vec3 forward, double angle);

/* Rays that come from afar and fill the world. */
void lens_of_sun(walk_lens *out, pcz_vec3 forward);

void lens_add_cap(walk_lens *lens, pcz_plane cap, pcz_view_plane name);

/* Carries it by a rigid map. */
void lens_move(walk_lens *lens, const pcz_transform *map);

/* Above zero if the rays come from in front of the plane. */
static inline double lens_facing(const walk_lens *lens, const pcz_plane *plane) {
    return lens->parallel ? -vec_dot(plane->normal, lens->forward)
                          : plane_distance(plane, lens->eye);
}

static inline pcz_vec3 lens_ray_at(const walk_lens *lens, pcz_vec3 point) {
    return lens->parallel ? lens->forward : vec_sub(point, lens->eye);
}

/* A box round the rays from a convex set of points onwards, up to the far cap. */
pcz_box lens_sweep(const walk_lens *lens, const pcz_vec3 *points, uint32_t count);

#endif
