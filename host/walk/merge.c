/* The walk past its budget: each zone keeps a few octagons on the screen, each with a least depth.
 * Rectangles would do for a level camera, but leak badly under a rolled one. */
#include "walk/cone.h"

/* After this many growths an octagon takes the whole screen, and so can grow no more. */
enum { MOST_GROWTHS = 16 };

enum { MOST_OCTAGONS = 8 }; /* in a zone */

/* Beams merge across a gap of up to this share of their portal's radius. Such a thin shadow hides
 * little, while the wide one of a near pillar is worth keeping. */
#define BRIDGED 0.125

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
        return walk->merges.items[cone->merge];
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

/* How far apart two octagons are on the screen, as a length at the depth of a point. */
static double gap_between(const walk_lens *lens, const merged_beam *a, const merged_beam *b,
                          pcz_vec3 point) {
    const double across = -lesser(a->reach[0] + b->reach[2], a->reach[2] + b->reach[0]);
    const double up = -lesser(a->reach[1] + b->reach[3], a->reach[3] + b->reach[1]);
    if (!lens->is_camera || (across <= 0 && up <= 0)) {
        return 0;
    }
    return greater(across / vec_length(lens->x.normal), up / vec_length(lens->y.normal)) *
           plane_distance(&lens->w, point);
}

/* The octagon that a new one is to join, or NONE if it is to stay apart. */
static uint32_t choose_merge(const portal_walk *walk, const walk_lens *lens, uint32_t first,
                             const merged_beam *more, const portal_opening *opening) {
    uint32_t nearest = NONE;
    uint32_t count = 0;
    double least = INFINITY;
    for (uint32_t at = first; at != NONE && least > 0; at = walk->merges.items[at].next, count++) {
        const double gap = gap_between(lens, &walk->merges.items[at], more, opening->center);
        nearest = gap < least ? at : nearest;
        least = lesser(least, gap);
    }
    return count < MOST_OCTAGONS && least > BRIDGED * opening->radius ? NONE : nearest;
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
    uint32_t chosen =
        choose_merge(walk, cone_lens(walk, cone), known->merge, &more, &gate->opening);
    if (chosen == NONE) {
        more.zone = target;
        more.next = known->merge;
        more.growths = 0;
        more.queued = false;
        chosen = known->merge = walk->merges.count;
        array_put(&walk->merges, more);
    } else if (!grow(&walk->merges.items[chosen], &more)) {
        return true;
    }
    merged_beam *merge = &walk->merges.items[chosen];
    if (!merge->queued) {
        if (++merge->growths > MOST_GROWTHS) {
            fill_screen(merge);
            merge->nearest = -FAR_AWAY;
        }
        merge->queued = true;
        array_put(&walk->merge_queue, chosen);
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
    cone->merge = (uint32_t)(merge - walk->merges.items);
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
