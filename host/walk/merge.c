/* The walk past its budget: one octagon on the screen, and one least depth, for each zone. A
 * rectangle would do for a level camera, but leaks badly under a rolled one. */
#include "walk/cone.h"

/* After this many growths a zone takes the whole screen, and so can grow no more. */
enum { MOST_GROWTHS = 16 };

/* Four along the axes, then the diagonals: diagonal i lies between axes i and i + 1. */
static const double directions[8][2] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                        {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

static void fill_screen(merged_beam *merge) {
    for (int i = 0; i < 8; i++) {
        merge->reach[i] = i < 4 ? 1 : 2;
    }
}

static inline void take_point(merged_beam *merge, double x, double y) {
    const double reach[8] = {x, y, -x, -y, x + y, y - x, -x - y, x - y};
    for (int i = 0; i < 8; i++) {
        merge->reach[i] = greater(merge->reach[i], reach[i]);
    }
}

static double depth_of(const walk_lens *lens, pcz_vec3 point) {
    return vec_dot(lens->forward, vec_sub(point, lens->eye));
}

static merged_beam extent_of_cone(const portal_walk *walk, const beam_cone *cone) {
    if (cone->index == NONE) {
        return walk->merges.items[walk_reached(walk, cone->beam.zone)->merge];
    }
    const pcz_rect rect = cone->beam.rect;
    merged_beam merge = {.reach = {-2, -2, -2, -2, -2, -2, -2, -2}, .nearest = -FAR_AWAY};
    for (int corner = 0; corner < 4; corner++) {
        take_point(&merge, corner & 1 ? rect.max_x : rect.min_x,
                   corner & 2 ? rect.max_y : rect.min_y);
    }
    return merge;
}

static merged_beam extent_of(const portal_walk *walk, const beam_cone *cone, const polygon *part) {
    const walk_lens *lens = cone_lens(walk, cone);
    merged_beam merge = {.reach = {-2, -2, -2, -2, -2, -2, -2, -2}, .nearest = FAR_AWAY};
    if (!lens->is_camera) {
        return merge;
    }
    for (uint32_t i = 0; part && i < part->count; i++) {
        double x;
        double y;
        if (!lens_project(lens, part->points[i], &x, &y)) {
            return extent_of_cone(walk, cone);
        }
        take_point(&merge, x, y);
        merge.nearest = lesser(merge.nearest, depth_of(lens, part->points[i]));
    }
    return part ? merge : extent_of_cone(walk, cone);
}

/* A cone is wider than its octagon by the slack, so what is well within that is not growth. */
static bool grow(merged_beam *merge, const merged_beam *more) {
    bool grew = more->nearest < merge->nearest || more->share > merge->share * (1 + 1e-9);
    for (int i = 0; i < 8; i++) {
        grew = grew || more->reach[i] > merge->reach[i] + 0.5 * SCREEN_SLACK;
    }
    if (!grew) {
        return false;
    }
    merge->nearest = lesser(merge->nearest, more->nearest);
    merge->share = greater(merge->share, more->share);
    for (int i = 0; i < 8; i++) {
        merge->reach[i] = greater(merge->reach[i], more->reach[i]);
    }
    return true;
}

bool merge_into(portal_walk *walk, const placed_portal *gate, const beam_cone *cone,
                const polygon *part) {
    const uint32_t target = gate->target;
    merged_beam more = extent_of(walk, cone, part);
    more.share = cone_share_through(walk, cone, gate);
    reached_zone *known = array_reserve(&walk->allocator, &walk->merge_queue, 1) &&
                                  array_reserve(&walk->allocator, &walk->merges, 1)
                              ? walk_reach(walk, target)
                              : NULL;
    if (!known) {
        return false;
    }
    walk->widened = true;
    if (known->merge == NONE) {
        known->merge = walk->merges.count;
        array_put(&walk->merges, more);
        merged_beam *fresh = &walk->merges.items[known->merge];
        fresh->zone = target;
        fresh->growths = 0;
        fresh->queued = false;
    } else if (!grow(&walk->merges.items[known->merge], &more)) {
        return true;
    }
    merged_beam *merge = &walk->merges.items[known->merge];
    if (!merge->queued) {
        if (++merge->growths > MOST_GROWTHS) {
            fill_screen(merge);
            merge->nearest = -FAR_AWAY;
        }
        merge->queued = true;
        array_put(&walk->merge_queue, known->merge);
    }
    return true;
}

static inline void add_screen_planes(beam_cone *cone, const walk_lens *lens,
                                     const merged_beam *merge) {
    walk_beam *beam = &cone->beam;
    double reach[8];
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++) {
        reach[i] = lesser(merge->reach[i] + SCREEN_SLACK, i < 4 ? 1 : 2);
        /* A diagonal that cuts next to nothing off its corner is not worth testing. */
        if (i >= 4 && reach[i - 4] + reach[(i - 3) % 4] - reach[i] < 1e-3) {
            continue;
        }
        const pcz_plane plane =
            plane_mix(plane_scale(lens->w, reach[i]), lens->x, -directions[i][0]);
        cone->planes[beam->side_count++] = plane_unit(plane_mix(plane, lens->y, -directions[i][1]));
    }
    beam->plane_count = beam->side_count;
    beam->rect = (pcz_rect){(float)-reach[2], (float)-reach[3], (float)reach[0], (float)reach[1]};
    if (merge->nearest > -FAR_AWAY) {
        /* Drawn back a little, so that a portal at just that depth is plainly beyond it. */
        const double depth = merge->nearest - 1e-3 * fabs(merge->nearest);
        cone->planes[beam->plane_count++] =
            plane_through(vec_along(lens->eye, lens->forward, depth), lens->forward);
    }
}

bool cone_of_merge(portal_walk *walk, const merged_beam *merge, beam_cone *cone) {
    const uint32_t index = walk_lens_in(walk, walk->world->zones.items[merge->zone].frame);
    if (index == NONE) {
        return false;
    }
    const walk_lens *lens = &walk->lenses.items[index];
    cone->index = NONE;
    cone->beam = (walk_beam){.zone = merge->zone,
                             .lens = index,
                             .parent = NONE,
                             .gate = NONE,
                             .shape = NONE,
                             .merged = true,
                             .bounds = lens->bounds,
                             .share = merge->share};
    if (lens->is_camera) {
        add_screen_planes(cone, lens, merge);
    } else {
        for (uint32_t i = 0; i < lens->side_count; i++) {
            cone->planes[i] = lens->sides[i];
        }
        cone->beam.side_count = cone->beam.plane_count = lens->side_count;
    }
    return true;
}
