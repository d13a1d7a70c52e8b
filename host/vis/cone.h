/* The geometry of one step of a walk: a beam, unpacked, meeting the portals of its zone. */
#ifndef PCZ_VIS_CONE_H
#define PCZ_VIS_CONE_H

#include "geom/polygon.h"
#include "vis/walk.h"

typedef struct cone {
    beam ray;
    uint32_t index; /* of the beam; NONE while a merged one is still growing */
    /* The beam's planes, then the caps that no ray can come back in through. */
    uint32_t test_count;
    pcz_plane planes[MOST_BEAM_SIDES + 1 + MOST_CAPS];
} cone;

static inline const lens *cone_lens(const walk *job, const cone *sight) {
    return &job->lenses.items[sight->ray.lens];
}

/* Adds the caps, once the beam's own planes are in. */
void cone_add_caps(cone *sight, const lens *optic);

static inline bool cone_meets_box(const void *shape, const pcz_box *box) {
    const cone *sight = shape;
    return box_meets(&sight->ray.bounds, box) &&
           planes_meet_box(sight->planes, sight->test_count, box);
}

bool cone_meets_solid(const cone *sight, const lens *optic, const opening *way);

/* The part of a front-facing polygon that is in the cone. False if there is none. An edge that a
 * plane of the cone made is labelled with that plane's place. */
bool cone_clip(const cone *sight, const lens *optic, const opening *way, polygon *out);

/* The unit plane along the rays through one edge of a clipped polygon, facing inwards. `cutters`
 * are the planes that its labels name, of which the first `side_count` lie along rays already.
 * `face` is the polygon's plane, turned to the rays; `turn` is -1 if that meant reversing it. False
 * if the edge is too short to tell. */
bool edge_plane(const lens *optic, const opening *way, const pcz_plane *face, double turn,
                const pcz_plane *cutters, uint32_t side_count, int32_t label, pcz_plane *out);

/* Where a point that is within a camera's sides is on its screen. False at the eye itself. */
static inline bool lens_project(const lens *optic, pcz_vec3 point, double *x, double *y) {
    const double w = plane_distance(&optic->w, point);
    if (w <= 1e-9 * fabs(optic->w.offset) + 1e-100) {
        return false;
    }
    const double scale = 1 / w;
    *x = plane_distance(&optic->x, point) * scale;
    *y = plane_distance(&optic->y, point) * scale;
    return true;
}

/* What a projection can lose, on a screen from -1 to 1. */
#define SCREEN_SLACK 2e-6

/* Finds the shadows in a cone, and notes them in its beam. False if memory ran out. */
bool shadows_cast(walk *job, cone *sight);

/* The gate of an anti-portal that hides all of some points, or NONE. */
uint32_t shadows_hide(const walk *job, const beam *ray, const pcz_vec3 *points, uint32_t count);

/* Takes a clipped polygon, or with null the whole cone, into the zone's merged beam. */
bool merge_into(walk *job, uint32_t target, const cone *sight, const polygon *part);

/* Follows merged beams until none grows, then adds each to the walk's beams. */
bool merges_run(walk *job);

/* For the walk's own files. NONE, null or false if memory ran out. */
bool walk_expand(walk *job, cone *sight);
reached_zone *walk_reach(walk *job, uint32_t index);
uint32_t walk_lens_in(walk *job, uint32_t frame_index);
bool walk_add_beam(walk *job, const beam *ray, const pcz_plane *planes);
bool walk_note_sighting(walk *job, const beam *ray, const pcz_plane *planes);

#endif
