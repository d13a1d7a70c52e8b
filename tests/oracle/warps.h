/* Mirrors and teleporters that stand in a model's rooms, and lines followed through them. */
#ifndef TESTS_ORACLE_WARPS_H
#define TESTS_ORACLE_WARPS_H

#include "route.h"
#include "stage.h"

enum { MAX_WARPS = 16, MAX_BOUNCES = 4 };

/* A rectangle in the XY plane of its own axes, facing +Z. */
typedef struct model_warp {
    uint32_t zone;
    uint32_t exit; /* itself, for a mirror */
    pcz_vec3 center, half_size;
    pcz_quat rotation;
    pcz_portal handle;
} model_warp;

typedef struct warp_set {
    uint32_t count;
    model_warp warps[MAX_WARPS];
} warp_set;

/* Adds some to a staged level of convex rooms, and updates the world. */
warp_set stage_add_warps(stage *s, uint32_t mirrors, uint32_t teleporters);

/* Where a point that goes into a warp comes to be. */
pcz_vec3 warp_point(const warp_set *set, uint32_t index, pcz_vec3 point);

/* A straight part of a line, and the warp that ends it, or NONE. */
typedef struct bounce {
    line path;
    route way;
    uint32_t warp;
} bounce;

typedef struct warped_route {
    uint32_t count;
    bounce bounces[MAX_BOUNCES + 1];
    bool doubtful; /* it was given up near a rim, or at the limit */
} warped_route;

/* Mirrors count only for sight and light. */
warped_route follow_warped(const model *m, const warp_set *set, uint32_t zone, line path,
                           pcz_channels channels);

/* Calls `meet` for each object that a straight part goes well into, within its zone's walls. */
void bounce_objects(const model *m, const bounce *part,
                    void (*meet)(void *user, uint32_t node, double t), void *user);

/* Towards a point of some warp. */
pcz_vec3 aim_at_warp(const warp_set *set, pcz_vec3 from, rng *random);

#endif
