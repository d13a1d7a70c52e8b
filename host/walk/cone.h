/* The geometry of one step of a walk: a beam, unpacked, meeting the portals of its zone. */
#ifndef PCZ_WALK_CONE_H
#define PCZ_WALK_CONE_H

#include "geom/polygon.h"
#include "walk/walk.h"

typedef struct beam_cone {
    walk_beam beam;
    uint32_t index; /* of the beam; NONE while a merged one is still growing */
    uint32_t merge; /* that it is of, while its index is NONE */
    /* The beam's planes, then the caps that no ray can come back in through. */
    uint32_t test_count;
    pcz_plane planes[MOST_BEAM_SIDES + 1 + MOST_CAPS];
} beam_cone;

static inline const walk_lens *cone_lens(const portal_walk *walk, const beam_cone *cone) {
    return &walk->lenses.items[cone->beam.lens];
}

static inline double cone_share_through(const portal_walk *walk, const beam_cone *cone,
                                        const placed_portal *gate) {
    return walk->channels == PCZ_CHANNEL_LIGHT ? cone->beam.share * gate->openness : 1;
}

/* Adds the caps, once the beam's own planes are in. */
void cone_add_caps(beam_cone *cone, const walk_lens *lens);

static inline bool cone_meets_box(const void *shape, const pcz_box *box) {
    const beam_cone *cone = shape;
    return box_meets(&cone->beam.bounds, box) &&
           planes_meet_box(cone->planes, cone->test_count, box);
}

bool cone_meets_solid(const beam_cone *cone, const walk_lens *lens, const portal_opening *opening);

/* The part of a front-facing polygon that is in the cone. False if there is none. An edge that a
 * plane of the cone made is labelled with that plane's place. */
bool cone_clip(const beam_cone *cone, const walk_lens *lens, const portal_opening *opening,
               polygon *out);

/* The unit plane along the rays through one edge of a clipped polygon, facing inwards. `cutters`
 * are the planes that its labels name, of which the first `side_count` lie along rays already.
 * `face` is the polygon's plane, turned to the rays; `turn` is -1 if that meant reversing it. False
 * if the edge is too short to tell. */
bool edge_plane(const walk_lens *lens, const portal_opening *opening, const pcz_plane *face,
                double turn, const pcz_plane *cutters, uint32_t side_count, int32_t label,
                pcz_plane *out);

/* Where a point that is within a camera's sides is on its screen. False at the eye itself. */
static inline bool lens_project(const walk_lens *lens, pcz_vec3 point, double *x, double *y) {
    const double w = plane_distance(&lens->w, point);
    if (w <= 1e-9 * fabs(lens->w.offset) + 1e-100) {
        return false;
    }
    const double scale = 1 / w;
    *x = plane_distance(&lens->x, point) * scale;
    *y = plane_distance(&lens->y, point) * scale;
    return true;
}

/* What a projection can lose, on a screen from -1 to 1. */
#define SCREEN_SLACK 2e-6

/* Finds what anti-portals hide in a cone, and notes them in its beam. False if memory ran out. */
bool occluders_find(portal_walk *walk, beam_cone *cone);

/* The gate of an anti-portal that hides all of some points, or NONE. */
uint32_t occluders_hide(const portal_walk *walk, const walk_beam *beam, const pcz_vec3 *points,
                        uint32_t count);

/* Takes a clipped polygon, or with null the whole cone, into a merged beam beyond a gate. */
bool merge_into(portal_walk *walk, const placed_portal *gate, const beam_cone *cone,
                const polygon *part);

/* The cone of a merged beam as it now is, but for its caps. */
bool cone_of_merge(portal_walk *walk, const merged_beam *merge, beam_cone *cone);

/* Takes a cone through the gates of its zone. */
bool walk_expand(portal_walk *walk, beam_cone *cone);

/* beams.c. NONE, null or false if memory ran out. */
reached_zone *walk_reach(portal_walk *walk, uint32_t index);
uint32_t walk_lens_in(portal_walk *walk, uint32_t frame_index);
bool walk_add_beam(portal_walk *walk, const walk_beam *beam, const pcz_plane *planes);
bool walk_note_sighting(portal_walk *walk, const walk_beam *beam, const pcz_plane *planes);

#endif
