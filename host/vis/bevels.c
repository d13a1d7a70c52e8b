/* A box beside an edge of a beam can miss the beam and yet be behind none of its planes. It is then
 * behind a bevel: the plane through that edge that is parallel to one of the box's axes. A bevel is
 * a positive mix of two of the beam's planes, so it cannot cut into the beam. */
#include "vis/walk.h"

/* A plane that is this nearly parallel to an axis is as good as its own bevel. */
#define NEARLY_PARALLEL 0.02

typedef struct bevels {
    pcz_plane *planes;
    uint32_t count;
} bevels;

static void add_bevel(bevels *found, const pcz_plane *a, double a_along, const pcz_plane *b,
                      double b_along) {
    if (a_along * b_along >= 0 || lesser(fabs(a_along), fabs(b_along)) < NEARLY_PARALLEL ||
        found->count == MOST_BEVELS) {
        return;
    }
    const pcz_plane mix = plane_mix(*a, *b, -a_along / b_along);
    const double length2 = vec_length2(mix.normal);
    /* Planes that are nearly opposite would leave only rounding. */
    if (length2 > 1e-3) {
        found->planes[found->count++] = plane_scale(mix, 1 / sqrt(length2));
    }
}

static void bevel_edge(bevels *found, const pcz_plane *a, const pcz_plane *b) {
    add_bevel(found, a, a->normal.x, b, b->normal.x);
    add_bevel(found, a, a->normal.y, b, b->normal.y);
    add_bevel(found, a, a->normal.z, b, b->normal.z);
}

uint32_t beam_bevels(const walk *job, const beam *ray, pcz_plane out[MOST_BEVELS]) {
    const pcz_plane *planes = &job->planes.items[ray->first_plane];
    bevels found = {.planes = out};
    if (ray->whole && ray->side_count == 4) {
        for (uint32_t i = 0; i < 4; i++) {
            bevel_edge(&found, &planes[i & 1 ? PCZ_PLANE_LEFT : PCZ_PLANE_RIGHT],
                       &planes[i & 2 ? PCZ_PLANE_BOTTOM : PCZ_PLANE_TOP]);
        }
    } else {
        for (uint32_t i = 0, last = ray->side_count - 1; i < ray->side_count; last = i++) {
            bevel_edge(&found, &planes[last], &planes[i]);
        }
    }
    return found.count;
}
