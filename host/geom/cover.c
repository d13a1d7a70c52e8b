/* If a box has both covered and bare points, it has bare ones just outside the face of some piece.
 * So each face is moved out by a hair, and the other pieces are cut away from it. */
#include "geom/cover.h"

void cover_begin(box_cover *cover, const pcz_box *box) {
    cover->hair = 1e-5 * box_diagonal(*box);
    cover->box = box_grown(*box, 2 * cover->hair);
    cover->whole = cover->has_more = false;
    cover->piece_count = cover->starts[0] = 0;
}

void cover_add_piece(box_cover *cover, const pcz_plane *planes, uint32_t count,
                     const pcz_transform *to_volume) {
    const uint32_t start = cover->starts[cover->piece_count];
    uint32_t end = start;
    for (uint32_t i = 0; i < count; i++) {
        const pcz_plane plane = plane_unit(affine_plane_back(to_volume, planes[i]));
        if (plane_box_back(&plane, &cover->box) >= 0) {
            continue;
        }
        if (plane_box_front(&plane, &cover->box) < 0) {
            return;
        }
        if (end == MOST_COVER_PLANES) {
            cover->has_more = true;
            return;
        }
        cover->planes[end++] = (pcz_plane){plane.normal, plane.offset + cover->hair / 2};
    }
    cover->whole = cover->whole || end == start;
    if (cover->piece_count < MOST_COVER_PIECES) {
        cover->starts[++cover->piece_count] = end;
    } else {
        cover->has_more = true;
    }
}

void cover_add(box_cover *cover, const zone_volume *volume, const pcz_transform *to_volume) {
    const pcz_volume *desc = &volume->desc;
    if (desc->kind == PCZ_VOLUME_TREE) {
        const pcz_transform own = affine_of_box(cover->box);
        const pcz_transform cube = affine_compose(to_volume, &own);
        cover->whole = cover->whole || volume_encloses_cube(volume, &cube);
        cover->has_more = cover->has_more || volume_meets_cube(volume, &cube);
    } else if (desc->kind == PCZ_VOLUME_PIECES) {
        const pcz_plane *planes = desc->planes;
        for (uint32_t i = 0; i < desc->piece_count; planes += desc->piece_sizes[i++]) {
            cover_add_piece(cover, planes, desc->piece_sizes[i], to_volume);
        }
    } else {
        pcz_plane faces[6];
        box_planes(&volume->bounds, faces);
        cover_add_piece(cover, faces, 6, to_volume);
    }
}

/* Whether the pieces from `piece` on hold all of `shape`, which is used up. */
static bool pieces_hold(const box_cover *cover, uint32_t piece, polygon *shape) {
    if (piece == cover->piece_count) {
        return false;
    }
    for (uint32_t i = cover->starts[piece]; i < cover->starts[piece + 1]; i++) {
        const pcz_plane *plane = &cover->planes[i];
        const interval depth = points_interval(shape->points, shape->count, plane);
        if (depth.to < 0) {
            return pieces_hold(cover, piece + 1, shape);
        }
        if (depth.from < 0) {
            const pcz_plane reversed = plane_scale(*plane, -1);
            polygon outside = *shape;
            polygon_clip(&outside, &reversed, 0);
            if (!pieces_hold(cover, piece + 1, &outside)) {
                return false;
            }
            polygon_clip(shape, plane, 0);
        }
    }
    return true;
}

/* The face of a piece, moved out. False if none of it is in the box. */
static bool find_face(const box_cover *cover, uint32_t piece, uint32_t face, polygon *out) {
    const pcz_plane *plane = &cover->planes[face];
    const pcz_vec3 middle = box_center(&cover->box);
    const pcz_vec3 foot =
        vec_along(middle, plane->normal, -plane_distance(plane, middle) - cover->hair / 2);
    const pcz_vec3 u = vec_scale(vec_perpendicular(plane->normal), box_diagonal(cover->box));
    const pcz_vec3 v = vec_cross(plane->normal, u);
    const pcz_vec3 corners[4] = {vec_add(foot, u), vec_add(foot, v), vec_sub(foot, u),
                                 vec_sub(foot, v)};
    polygon_set(out, corners, 4);
    pcz_plane walls[6];
    box_planes(&cover->box, walls);
    bool left = true;
    for (uint32_t i = 0; left && i < 6; i++) {
        left = polygon_clip(out, &walls[i], 0);
    }
    for (uint32_t i = cover->starts[piece]; left && i < cover->starts[piece + 1]; i++) {
        const pcz_plane side = {cover->planes[i].normal, cover->planes[i].offset + cover->hair};
        left = i == face || polygon_clip(out, &side, 0);
    }
    return left;
}

bool cover_is_whole(const box_cover *cover) {
    bool any_face = false;
    for (uint32_t piece = 0; !cover->whole && piece < cover->piece_count; piece++) {
        for (uint32_t face = cover->starts[piece]; face < cover->starts[piece + 1]; face++) {
            polygon shape;
            if (find_face(cover, piece, face, &shape)) {
                any_face = true;
                if (!pieces_hold(cover, 0, &shape)) {
                    return false;
                }
            }
        }
    }
    return cover->whole || any_face;
}

bool cover_holds_polygon(const box_cover *cover, const polygon *shape) {
    polygon rest;
    polygon_set(&rest, shape->points, shape->count);
    return cover->whole || pieces_hold(cover, 0, &rest);
}

bool cover_may_meet_polygon(const box_cover *cover, const polygon *shape) {
    bool meets = cover->whole || cover->has_more;
    for (uint32_t i = 0; !meets && i < cover->piece_count; i++) {
        meets = polygon_meets_planes(shape->points, shape->count, &cover->planes[cover->starts[i]],
                                     cover->starts[i + 1] - cover->starts[i], -cover->hair);
    }
    return meets;
}
