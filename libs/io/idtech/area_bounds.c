/* An area's surfaces do not bound it, since the compiler drops those that are never drawn. Its
 * leaves of the plane tree do. */
#include "io/idtech/idtech.h"

#define FAR_OUT 1e9

/* Each pass over a leaf's planes tightens the box where they slant. */
enum { PASSES = 4 };

/* A box round the part of `box` that is in front of the plane. */
static pcz_box clipped(pcz_box box, pcz_plane plane) {
    double *low[] = {&box.min.x, &box.min.y, &box.min.z};
    double *high[] = {&box.max.x, &box.max.y, &box.max.z};
    const double deepest = plane_distance(&plane, box_center(&box)) + box_reach(box, plane.normal);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double slope = vec_axis(plane.normal, axis);
        if (slope > 0) {
            *low[axis] = greater(*low[axis], *high[axis] - deepest / slope - 1);
        } else if (slope < 0) {
            *high[axis] = lesser(*high[axis], *low[axis] - deepest / slope + 1);
        }
    }
    return box;
}

/* A side is twice the number of a branch, plus one for its back. */
static pcz_box leaf_bounds(const pcz_branch *branches, const uint32_t *sides_above, uint32_t leaf) {
    pcz_box box = box_grown((pcz_box){0}, FAR_OUT);
    for (uint32_t pass = 0; pass < PASSES; pass++) {
        uint32_t side = leaf;
        for (uint32_t depth = 0; side != NONE && depth < PCZ_MAX_TREE_DEPTH; depth++) {
            const pcz_plane plane = branches[side / 2].plane;
            const double sign = side % 2 ? -1 : 1;
            box = clipped(box, (pcz_plane){vec_scale(plane.normal, sign), plane.offset * sign});
            if (box_is_empty(&box)) {
                return box_nothing();
            }
            side = sides_above[side / 2];
        }
    }
    return box;
}

pcz_status area_bounds_find(document *doc, const proc_extras *extras) {
    uint32_t *sides_above = ARENA_NEW(&doc->scratch, uint32_t, extras->branch_count);
    if (!sides_above) {
        return FAIL_MEMORY(doc->error);
    }
    for (uint32_t i = 0; i < extras->branch_count; i++) {
        sides_above[i] = NONE;
    }
    for (uint32_t zone = 0; zone < doc->zones.count; zone++) {
        doc->zones.items[zone].desc.volume.box = box_nothing();
    }
    for (uint32_t side = 0; side < 2 * extras->branch_count; side++) {
        const pcz_branch *branch = &extras->branches[side / 2];
        const int32_t child = side % 2 ? branch->back : branch->front;
        if (child > 0) {
            sides_above[child] = side;
        } else if (child < 0) {
            pcz_box *box = &doc->zones.items[zone_of_area(-1 - child)].desc.volume.box;
            *box = box_union(*box, leaf_bounds(extras->branches, sides_above, side));
        }
    }
    for (uint32_t zone = 0; zone < doc->zones.count; zone++) {
        pcz_box *box = &doc->zones.items[zone].desc.volume.box;
        if (!(box_volume(*box) > 0 && box_diagonal(*box) < FAR_OUT / 100)) {
            *box = (pcz_box){0};
        }
    }
    return PCZ_OK;
}
