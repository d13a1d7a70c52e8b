/* A box beside an edge of a beam can miss the beam and yet be behind none of its planes. It is then
 * behind a bevel: the plane through that edge that is parallel to one of the box's axes. A bevel is
 * a positive mix of two of the beam's planes, so it cannot cut into the beam. */
#include "walk/walk.h"

/* A plane that is this nearly parallel to an axis is about as good as its bevel. At 0.35, views of
 * random levels hold over 2% more objects than they need. */
#define NEARLY_PARALLEL 0.2

typedef struct bevels {
    pcz_plane *planes;
    uint32_t count;
} bevels;

static inline void add_bevel(bevels *found, const pcz_plane *a, const pcz_plane *b, double factor) {
    const pcz_plane mix = plane_mix(*a, *b, factor);
    const double length2 = vec_length2(mix.normal);
    /* Planes that are nearly opposite would leave only rounding. */
    if (length2 > 1e-3 && found->count < MOST_BEVELS) {
        found->planes[found->count++] = plane_scale(mix, 1 / sqrt(length2));
    }
}

static inline void bevel_edge(bevels *found, const pcz_plane *a, const pcz_plane *b) {
    /* Along each axis, how far the two both lean, if they lean opposite ways. */
    const pcz_vec3 lean =
        vec_min(vec_max(a->normal, b->normal), vec_scale(vec_min(a->normal, b->normal), -1));
    if (lean.x >= NEARLY_PARALLEL) {
        add_bevel(found, a, b, -a->normal.x / b->normal.x);
    }
    if (lean.y >= NEARLY_PARALLEL) {
        add_bevel(found, a, b, -a->normal.y / b->normal.y);
    }
    if (lean.z >= NEARLY_PARALLEL) {
        add_bevel(found, a, b, -a->normal.z / b->normal.z);
    }
}

uint32_t beam_bevels(const portal_walk *walk, const walk_beam *beam, pcz_plane out[MOST_BEVELS]) {
    const pcz_plane *planes = &walk->planes.items[beam->first_plane];
    bevels found = {.planes = out};
    if (beam->whole && beam->side_count == 4) {
        for (uint32_t i = 0; i < 4; i++) {
            bevel_edge(&found, &planes[i & 1 ? PCZ_PLANE_LEFT : PCZ_PLANE_RIGHT],
                       &planes[i & 2 ? PCZ_PLANE_BOTTOM : PCZ_PLANE_TOP]);
        }
    } else {
        for (uint32_t i = 0, last = beam->side_count - 1; i < beam->side_count; last = i++) {
            bevel_edge(&found, &planes[last], &planes[i]);
        }
    }
    return found.count;
}
