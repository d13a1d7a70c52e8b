/* The walk past its budget: one octagon on the screen, and one least depth, for each zone. A
 * rectangle would do for a level camera, but leaks badly under a rolled one. */
#include "vis/cone.h"

/* After this many growths a zone takes the whole screen, and so can grow no more. */
enum { MOST_GROWTHS = 16 };

/* Four along the axes, then the diagonals: diagonal i lies between axes i and i + 1. */
static const double directions[8][2] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                        {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

static void fill_screen(merge *extent) {
    for (int i = 0; i < 8; i++) {
        extent->reach[i] = i < 4 ? 1 : 2;
    }
}

static inline void take_point(merge *extent, double x, double y) {
    const double reach[8] = {x, y, -x, -y, x + y, y - x, -x - y, x - y};
    for (int i = 0; i < 8; i++) {
        extent->reach[i] = greater(extent->reach[i], reach[i]);
    }
}

static double depth_of(const lens *optic, pcz_vec3 point) {
    return vec_dot(optic->forward, vec_sub(point, optic->eye));
}

static merge extent_of_cone(const walk *job, const cone *sight) {
    if (sight->index == NONE) {
        return job->merges.items[walk_reached(job, sight->ray.zone)->merge];
    }
    const pcz_rect rect = sight->ray.rect;
    merge extent = {.reach = {-2, -2, -2, -2, -2, -2, -2, -2}, .nearest = -FAR_AWAY};
    for (int corner = 0; corner < 4; corner++) {
        take_point(&extent, corner & 1 ? rect.max_x : rect.min_x,
                   corner & 2 ? rect.max_y : rect.min_y);
    }
    return extent;
}

static merge extent_of(const walk *job, const cone *sight, const polygon *part) {
    const lens *optic = cone_lens(job, sight);
    merge extent = {.reach = {-2, -2, -2, -2, -2, -2, -2, -2}, .nearest = FAR_AWAY};
    if (!optic->is_camera) {
        return extent;
    }
    for (uint32_t i = 0; part && i < part->count; i++) {
        double x;
        double y;
        if (!lens_project(optic, part->points[i], &x, &y)) {
            return extent_of_cone(job, sight);
        }
        take_point(&extent, x, y);
        extent.nearest = lesser(extent.nearest, depth_of(optic, part->points[i]));
    }
    return part ? extent : extent_of_cone(job, sight);
}

/* A cone is wider than its octagon by the slack, so what is well within that is not growth. */
static bool grow(merge *extent, const merge *more) {
    bool grew = more->nearest < extent->nearest;
    for (int i = 0; i < 8; i++) {
        grew = grew || more->reach[i] > extent->reach[i] + 0.5 * SCREEN_SLACK;
    }
    if (!grew) {
        return false;
    }
    extent->nearest = lesser(extent->nearest, more->nearest);
    for (int i = 0; i < 8; i++) {
        extent->reach[i] = greater(extent->reach[i], more->reach[i]);
    }
    return true;
}

bool merge_into(walk *job, uint32_t target, const cone *sight, const polygon *part) {
    const merge more = extent_of(job, sight, part);
    reached_zone *known = array_reserve(&job->allocator, &job->merge_queue, 1) &&
                                  array_reserve(&job->allocator, &job->merges, 1)
                              ? walk_reach(job, target)
                              : NULL;
    if (!known) {
        return false;
    }
    job->widened = true;
    if (known->merge == NONE) {
        known->merge = job->merges.count;
        array_put(&job->merges, more);
        merge *fresh = &job->merges.items[known->merge];
        fresh->zone = target;
        fresh->growths = 0;
        fresh->queued = false;
    } else if (!grow(&job->merges.items[known->merge], &more)) {
        return true;
    }
    merge *extent = &job->merges.items[known->merge];
    if (!extent->queued) {
        if (++extent->growths > MOST_GROWTHS) {
            fill_screen(extent);
            extent->nearest = -FAR_AWAY;
        }
        extent->queued = true;
        array_put(&job->merge_queue, known->merge);
    }
    return true;
}

static inline void add_screen_planes(cone *sight, const lens *optic, const merge *extent) {
    beam *ray = &sight->ray;
    double reach[8];
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        reach[i] = lesser(extent->reach[i] + SCREEN_SLACK, i < 4 ? 1 : 2);
        /* A diagonal that cuts next to nothing off its corner is not worth testing. */
        if (i >= 4 && reach[i - 4] + reach[(i - 3) % 4] - reach[i] < 1e-3) {
            continue;
        }
        const pcz_plane plane =
            plane_mix(plane_scale(optic->w, reach[i]), optic->x, -directions[i][0]);
        sight->planes[ray->side_count++] =
            plane_unit(plane_mix(plane, optic->y, -directions[i][1]));
    }
    ray->plane_count = ray->side_count;
    ray->rect = (pcz_rect){(float)-reach[2], (float)-reach[3], (float)reach[0], (float)reach[1]};
    if (extent->nearest > -FAR_AWAY) {
        /* Drawn back a little, so that a portal at just that depth is plainly beyond it. */
        const double depth = extent->nearest - 1e-3 * fabs(extent->nearest);
        sight->planes[ray->plane_count++] =
            plane_through(vec_along(optic->eye, optic->forward, depth), optic->forward);
    }
}

static bool cone_of_merge(walk *job, const merge *extent, cone *sight) {
    const uint32_t index = walk_lens_in(job, job->world->zones.items[extent->zone].frame);
    if (index == NONE) {
        return false;
    }
    const lens *optic = &job->lenses.items[index];
    sight->index = NONE;
    sight->ray = (beam){.zone = extent->zone,
                        .lens = index,
                        .parent = NONE,
                        .gate = NONE,
                        .shape = NONE,
                        .merged = true,
                        .bounds = optic->bounds};
    if (optic->is_camera) {
        add_screen_planes(sight, optic, extent);
    } else {
        for (uint32_t i = 0; i < optic->side_count; i++) {
            sight->planes[i] = optic->sides[i];
        }
        sight->ray.side_count = sight->ray.plane_count = optic->side_count;
    }
    return true;
}

bool merges_run(walk *job) {
    cone sight;
    for (uint32_t i = 0; i < job->merge_queue.count; i++) {
        merge *extent = &job->merges.items[job->merge_queue.items[i]];
        extent->queued = false;
        if (!cone_of_merge(job, extent, &sight)) {
            return false;
        }
        cone_add_caps(&sight, cone_lens(job, &sight));
        if (!walk_expand(job, &sight)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < job->merges.count; i++) {
        if (!cone_of_merge(job, &job->merges.items[i], &sight) ||
            !walk_add_beam(job, &sight.ray, sight.planes)) {
            return false;
        }
    }
    return true;
}
