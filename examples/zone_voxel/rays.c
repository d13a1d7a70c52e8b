/* Rays and floors. Both work in blocks, not in the zone's units. */
#include "voxel.h"

#include <math.h>

/* The block that holds a coordinate, or the air just outside the grid. */
static int32_t block_at(const pcz_index *voxels, int axis, double coordinate) {
    return (int32_t)fmax(-1, fmin(floor(coordinate), voxels->counts[axis]));
}

/* Narrows the ray to the grid and half a block round it. False if nothing is left. */
static bool clip_to_grid(const pcz_index *voxels, const double start[3], const double step[3],
                         double *from, double *to) {
    for (int axis = X; axis <= Z; axis++) {
        const double low = -0.5 - start[axis], high = voxels->counts[axis] + 0.5 - start[axis];
        if (step[axis] != 0) {
            *from = fmax(*from, (step[axis] > 0 ? low : high) / step[axis]);
            *to = fmin(*to, (step[axis] > 0 ? high : low) / step[axis]);
        } else if (low > 0 || high < 0) {
            return false;
        }
    }
    return *from <= *to;
}

/* Steps from block to block, until it goes from air into a solid or the other way. */
bool voxel_hit(const pcz_index *voxels, const pcz_geometry_ray *ray, pcz_geometry_hit *hit) {
    double start[3], step[3], from = ray->from, to = ray->to;
    for (int axis = X; axis <= Z; axis++) {
        start[axis] = (ray->origin[axis] - voxels->origin[axis]) / voxels->block_size[axis];
        step[axis] = ray->direction[axis] / voxels->block_size[axis];
    }
    if (!clip_to_grid(voxels, start, step, &from, &to)) {
        return false;
    }
    int32_t at[3];
    for (int axis = X; axis <= Z; axis++) {
        at[axis] = block_at(voxels, axis, start[axis] + from * step[axis]);
    }
    const bool is_buried = kind_at(voxels, at) != AIR;
    for (;;) {
        int exit = X;
        double soonest = INFINITY;
        for (int axis = X; axis <= Z; axis++) {
            const double gap = at[axis] + (step[axis] > 0) - start[axis];
            if (step[axis] != 0 && gap / step[axis] < soonest) {
                soonest = gap / step[axis];
                exit = axis;
            }
        }
        const int32_t way = step[exit] > 0 ? 1 : -1;
        at[exit] += way;
        if (!(soonest <= to) || at[exit] < -1 || at[exit] > voxels->counts[exit]) {
            return false;
        }
        if ((kind_at(voxels, at) != AIR) != is_buried) {
            at[exit] -= is_buried ? way : 0;
            *hit = (pcz_geometry_hit){.distance = fmax(soonest, ray->from),
                                      .feature = block_number(voxels, at)};
            hit->normal[exit] = is_buried ? way : -way;
            return true;
        }
    }
}

bool voxel_cast(const pcz_index *voxels, const pcz_geometry_ray *ray, double *distance) {
    pcz_geometry_hit hit = {0};
    const bool found = voxel_hit(voxels, ray, &hit);
    *distance = hit.distance;
    return found;
}

/* The top of the solid that the point is in or over, or else of the first one above it. */
bool voxel_ground(const pcz_index *voxels, double point[3], double normal[3]) {
    int32_t at[3];
    for (int axis = X; axis <= Z; axis++) {
        at[axis] =
            block_at(voxels, axis, (point[axis] - voxels->origin[axis]) / voxels->block_size[axis]);
    }
    while (at[Y] > 0 && kind_at(voxels, at) == AIR) {
        at[Y]--;
    }
    while (kind_at(voxels, at) == AIR) {
        if (++at[Y] >= voxels->counts[Y]) {
            return false;
        }
    }
    while (kind_at(voxels, at) != AIR) {
        at[Y]++;
    }
    point[Y] = voxels->origin[Y] + at[Y] * voxels->block_size[Y];
    normal[X] = normal[Z] = 0;
    normal[Y] = 1;
    return true;
}
