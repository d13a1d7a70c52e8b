#include "geom/volume.h"

static bool is_label(const pcz_volume *desc, int32_t child) {
    return child < 0 && (uint32_t)(-1 - child) == desc->label;
}

static bool tree_holds(const pcz_volume *desc, pcz_vec3 point) {
    int32_t at = 0;
    do {
        const pcz_branch *branch = &desc->branches[at];
        at = plane_distance(&branch->plane, point) > 0 ? branch->front : branch->back;
    } while (at > 0);
    return is_label(desc, at);
}

/* `side` is 1 to ask whether a piece may meet the cube, and -1 whether one encloses it. */
static bool any_piece(const pcz_volume *desc, const pcz_transform *cube, double side) {
    const pcz_plane *planes = desc->planes;
    for (uint32_t piece = 0; piece < desc->piece_count; planes += desc->piece_sizes[piece++]) {
        uint32_t passed = 0;
        while (passed < desc->piece_sizes[piece] &&
               plane_distance(&planes[passed], cube->origin) >=
                   -side * affine_reach(cube, planes[passed].normal)) {
            passed++;
        }
        if (passed == desc->piece_sizes[piece]) {
            return true;
        }
    }
    return false;
}

bool volume_holds(const zone_volume *volume, pcz_vec3 point) {
    if (!box_holds(&volume->bounds, point)) {
        return false;
    }
    switch (volume->desc.kind) {
    case PCZ_VOLUME_PIECES:
        return any_piece(&volume->desc, &(pcz_transform){.origin = point}, 1);
    case PCZ_VOLUME_TREE:
        return tree_holds(&volume->desc, point);
    default:
        return true;
    }
}

/* Whether the cube may reach a leaf that is ours, or with `ours` false, one that is not. */
static bool tree_reaches(const pcz_volume *desc, const pcz_transform *cube, bool ours) {
    int32_t waiting[PCZ_MAX_TREE_DEPTH + 1] = {0};
    for (uint32_t depth = 1; depth > 0;) {
        const pcz_branch *branch = &desc->branches[waiting[--depth]];
        const double middle = plane_distance(&branch->plane, cube->origin);
        const double reach = affine_reach(cube, branch->plane.normal);
        const bool reached[2] = {middle + reach > 0, middle - reach <= 0};
        const int32_t children[2] = {branch->front, branch->back};
        for (int i = 0; i < 2; i++) {
            if (reached[i] && children[i] > 0) {
                waiting[depth++] = children[i];
            } else if (reached[i] && is_label(desc, children[i]) == ours) {
                return true;
            }
        }
    }
    return false;
}

bool volume_meets_cube(const zone_volume *volume, const pcz_transform *cube) {
    if (box_is_empty(&volume->bounds) || !affine_cube_meets_box(cube, &volume->bounds)) {
        return false;
    }
    switch (volume->desc.kind) {
    case PCZ_VOLUME_PIECES:
        return any_piece(&volume->desc, cube, 1);
    case PCZ_VOLUME_TREE:
        return tree_reaches(&volume->desc, cube, true);
    default:
        return true;
    }
}

bool volume_encloses_cube(const zone_volume *volume, const pcz_transform *cube) {
    const pcz_box around = affine_cube_bounds(cube);
    if (!box_encloses(&volume->bounds, &around)) {
        return false;
    }
    switch (volume->desc.kind) {
    case PCZ_VOLUME_PIECES:
        return any_piece(&volume->desc, cube, -1);
    case PCZ_VOLUME_TREE:
        return !tree_reaches(&volume->desc, cube, false);
    default:
        return true;
    }
}
