/* Follows a lens's rays through portals, as beams. Views, lights and lines of sight all use it.
 *
 * Beams are followed exactly, nearest portals first, each clipped by the one before. Past a budget,
 * new beams into a zone are merged into a few octagons on the screen, which bounds the work. */
#ifndef PCZ_WALK_WALK_H
#define PCZ_WALK_WALK_H

#include "walk/lens.h"
#include "walk/marks.h"

enum { MOST_BEAM_SIDES = PCZ_MAX_CORNERS, MOST_BEVELS = 6, DEFAULT_BUDGET = 2048 };

typedef struct walk_beam {
    uint32_t zone;
    uint32_t lens;         /* the one in that zone's frame */
    uint32_t parent, gate; /* NONE for a start or a merged beam */
    uint32_t shape;        /* the first beam to have its planes: a solid portal adds none */
    uint32_t depth;        /* in portals, from the start or the last warp */
    uint32_t first_plane, side_count, plane_count; /* the sides, and perhaps an entry plane */
    uint32_t first_occluder, occluder_count;
    uint32_t next_in_zone;
    bool whole; /* nothing has narrowed it */
    bool merged;
    bool repeat; /* its zone had two beams of its lens already */
    pcz_rect rect;
    pcz_box bounds;
    double share; /* for a light: what the doors on the way leave of it */
} walk_beam;

/* What an anti-portal hides: all that is in front of every one of its planes. */
typedef struct occluder_volume {
    uint32_t gate;
    uint32_t first_plane, plane_count;
} occluder_volume;

typedef struct reached_zone {
    uint32_t zone;
    uint32_t first_beam, last_beam;
    pcz_rect rect;
    /* For the present lens. */
    uint32_t shape; /* that it last took */
    uint32_t merge; /* its latest, or NONE */
    uint32_t beam_count;
    bool started, whole;
} reached_zone;

/* The union of some beams that came into a zone after the budget ran out. */
typedef struct merged_beam {
    uint32_t zone;
    uint32_t next; /* in the same zone, or NONE */
    uint32_t growths;
    bool queued;
    double reach[8]; /* how far it goes on the screen in each of eight directions */
    double nearest;  /* depth */
    double share;    /* the greatest of any way in */
} merged_beam;

/* The way of a lens that has been through warps. */
typedef struct warp_leg {
    pcz_transform warp; /* all that they did to it, from the world to the world */
    uint32_t depth;
} warp_leg;

typedef struct portal_walk {
    pcz_allocator allocator;
    const pcz_world *world;
    pcz_channels channels;
    uint32_t budget;
    /* How many times, for each lens, a repeat may lead to another. That is how paths multiply in
     * open plans, and it is rare elsewhere. Unlimited unless set after walk_begin. */
    uint32_t most_repeat_paths, repeat_paths;
    uint32_t mask; /* of the nodes whose anti-portals count; all unless set after walk_begin */
    bool uses_anti_portals;
    uint32_t sky_gate;                   /* NONE but during walk_run_from_sky */
    bool ignores_portals, ignores_warps; /* both off unless set after walk_begin */

    ARRAY(walk_lens) lenses;
    ARRAY(walk_beam) beams;
    ARRAY(pcz_plane) planes;
    ARRAY(occluder_volume) occluders;
    ARRAY(reached_zone) reached;
    id_array dead_ends; /* sides */
    /* The beams that met warps, as they would go on if those were windows. One that has been
     * followed has no gate. */
    ARRAY(walk_beam) sightings;
    ARRAY(warp_leg) legs;
    bool widened;
    bool cut_short; /* a limit stopped it at a warp */
    uint32_t portal_tests;

    uint32_t first_lens, first_beam; /* of the present lens */
    id_array places;                 /* for each zone, one more than its place in `reached` */
    id_array frame_lenses; /* for each frame, its last lens; never cleared, so checked on use */
    marks dead_end_marks;
    ARRAY(merged_beam) merges;
    id_array merge_queue;
} portal_walk;

static inline pcz_rect rect_union(pcz_rect a, pcz_rect b) {
    return (pcz_rect){a.min_x < b.min_x ? a.min_x : b.min_x, a.min_y < b.min_y ? a.min_y : b.min_y,
                      a.max_x > b.max_x ? a.max_x : b.max_x, a.max_y > b.max_y ? a.max_y : b.max_y};
}

/* The calls below return false or null if memory ran out. */

/* Forgets the last walk. It goes through portals that pass all of `channels`. */
bool walk_begin(portal_walk *walk, const pcz_world *world, pcz_channels channels, uint32_t budget,
                bool uses_anti_portals);

/* Room for a lens, which the caller fills in. Each lens is then started and run in turn. */
walk_lens *walk_next_lens(portal_walk *walk);

/* Gives a zone the lens's whole beam. */
bool walk_start(portal_walk *walk, uint32_t index);

/* Starts in the zones that the eye, or a parallel camera's slab, is in as much as in those given.
 */
bool walk_start_at_doorways(portal_walk *walk);

bool walk_run(portal_walk *walk);

/* Starts a new lens of `job` beyond a warp, from a sighting of `source` and all its later ones of
 * the same warp and lens, and runs it. The two walks may be one. */
bool walk_follow_sighting(portal_walk *walk, portal_walk *source, uint32_t first);

/* Runs a sun's lens through one gate of a sky zone, and into no sky zone. */
bool walk_run_from_sky(portal_walk *walk, uint32_t gate_index);

/* After a run, goes on through each warp that is sighted, up to the limits. */
bool walk_follow_warps(portal_walk *walk);

warp_leg walk_leg(const portal_walk *walk, const walk_lens *lens);

void walk_release(portal_walk *walk);

static inline const reached_zone *walk_reached(const portal_walk *walk, uint32_t index) {
    const uint32_t zone_number = walk->places.items[index];
    return zone_number ? &walk->reached.items[zone_number - 1] : NULL;
}

/* A box round all the beams in a zone. */
static inline pcz_box reached_bounds(const portal_walk *walk, const reached_zone *known) {
    pcz_box bounds = box_nothing();
    for (uint32_t at = known->first_beam; at != NONE; at = walk->beams.items[at].next_in_zone) {
        bounds = box_union(bounds, walk->beams.items[at].bounds);
    }
    return bounds;
}

/* Writes further planes that hold the beam, and returns how many. See bevels.c. */
uint32_t beam_bevels(const portal_walk *walk, const walk_beam *beam, pcz_plane out[MOST_BEVELS]);

/* Whether a box of the beam's frame may be in it, anti-portals aside. */
bool beam_meets_box(const portal_walk *walk, const walk_beam *beam, const pcz_box *box);

/* The gate of an anti-portal that hides a box from the beam, or NONE. `owner` is the box's node. */
uint32_t beam_occluder_of(const portal_walk *walk, const walk_beam *beam, const pcz_box *box,
                          uint32_t owner);

static inline bool beam_lists_box(const portal_walk *walk, const walk_beam *beam,
                                  const pcz_box *box, uint32_t owner) {
    return beam_meets_box(walk, beam, box) && beam_occluder_of(walk, beam, box, owner) == NONE;
}

#endif
