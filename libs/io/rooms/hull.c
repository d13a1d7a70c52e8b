#include "io/rooms/hull.h"

/* As fractions of the hull's size. Vertices were floats, so nothing finer is meant. */
#define TOLERANCE 1e-6
#define FLATNESS 1e-5

typedef struct edge {
    uint32_t from, to;
} edge;

/* The point that is farthest from `origin` once the unit `axes` are taken out of its offset. */
static pcz_vec3 farthest_from(const hull *h, pcz_vec3 origin, const pcz_vec3 *axes,
                              uint32_t axis_count, pcz_vec3 *offset) {
    pcz_vec3 farthest = origin;
    *offset = (pcz_vec3){0};
    for (uint32_t i = 0; i < h->points.count; i++) {
        pcz_vec3 rest = vec_sub(h->points.items[i].at, origin);
        for (uint32_t a = 0; a < axis_count; a++) {
            rest = vec_along(rest, axes[a], -vec_dot(rest, axes[a]));
        }
        if (vec_dot(rest, rest) > vec_dot(*offset, *offset)) {
            *offset = rest;
            farthest = h->points.items[i].at;
        }
    }
    return farthest;
}

static uint32_t add_face(hull *h, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t slot = 0;
    while (slot < h->face_count && h->faces[slot].live) {
        slot++;
    }
    h->face_count += slot == h->face_count;
    const pcz_vec3 normal = triangle_normal(h->corners[a], h->corners[b], h->corners[c]);
    const pcz_vec3 unit = vec_unit(normal);
    h->faces[slot] =
        (hull_face){{a, b, c}, {unit, -vec_dot(unit, h->corners[a])}, vec_length(normal) / 2, true};
    return slot;
}

static bool start_with_tetrahedron(hull *h) {
    pcz_vec3 axes[3];
    h->corners[0] = farthest_from(h, box_center(&h->box), NULL, 0, &axes[0]);
    for (uint32_t i = 0; i < 3; i++) {
        h->corners[i + 1] = farthest_from(h, h->corners[0], axes, i, &axes[i]);
        if (!(vec_length(axes[i]) > FLATNESS * box_diagonal(h->box))) {
            return false;
        }
        axes[i] = vec_unit(axes[i]);
    }
    if (vec_dot(vec_cross(axes[0], axes[1]), axes[2]) > 0) {
        corners_reverse(h->corners, 2);
    }
    h->corner_count = 4;
    add_face(h, 0, 1, 2);
    add_face(h, 0, 3, 1);
    add_face(h, 1, 3, 2);
    add_face(h, 2, 3, 0);
    return true;
}

/* Gives each point whose face has gone one of the new faces, or drops it if it is under them all.
 * Returns the index of the highest point. */
static uint32_t share_out(hull *h, const bool *gone, const uint32_t *faces, uint32_t face_count) {
    const double tolerance = TOLERANCE * box_diagonal(h->box);
    hull_point *points = h->points.items;
    uint32_t kept = 0, highest = 0;
    for (uint32_t i = 0; i < h->points.count; i++) {
        hull_point point = points[i];
        if (gone[point.face]) {
            point.height = 0;
            for (uint32_t f = 0; f < face_count; f++) {
                const double height = plane_distance(&h->faces[faces[f]].plane, point.at);
                point.face = height > point.height ? faces[f] : point.face;
                point.height = greater(height, point.height);
            }
        }
        if (point.height > tolerance) {
            points[kept] = point;
            highest = point.height > points[highest].height ? kept : highest;
            kept++;
        }
    }
    h->points.count = kept;
    return highest;
}

/* Marks the faces that `apex` sees, and lists the edges that only one of them has. */
static uint32_t find_horizon(const hull *h, pcz_vec3 apex, bool *seen, edge *horizon) {
    const double level = 1e-6 * TOLERANCE * box_diagonal(h->box);
    uint32_t count = 0;
    for (uint32_t f = 0; f < h->face_count; f++) {
        const hull_face *face = &h->faces[f];
        seen[f] = face->live && plane_distance(&face->plane, apex) > level;
        for (uint32_t i = 0; seen[f] && i < 3; i++) {
            const edge side = {face->corners[i], face->corners[(i + 1) % 3]};
            uint32_t twin = 0;
            while (twin < count &&
                   (horizon[twin].from != side.to || horizon[twin].to != side.from)) {
                twin++;
            }
            if (twin < count) {
                horizon[twin] = horizon[--count];
            } else {
                horizon[count++] = side;
            }
        }
    }
    return count;
}

bool hull_wrap(hull *h, uint32_t corner_limit) {
    h->box = box_nothing();
    h->corner_count = h->face_count = 0;
    for (uint32_t i = 0; i < h->points.count; i++) {
        h->box = box_with_point(h->box, h->points.items[i].at);
        h->points.items[i].face = 0;
    }
    if (h->points.count < 4 || !start_with_tetrahedron(h)) {
        return false;
    }
    bool gone[HULL_MAX_FACES] = {true};
    uint32_t added[HULL_MAX_FACES] = {0, 1, 2, 3}, added_count = 4, live_count = 4;
    for (;;) {
        const uint32_t highest = share_out(h, gone, added, added_count);
        if (h->points.count == 0 || h->corner_count == corner_limit) {
            return true;
        }
        edge horizon[3 * HULL_MAX_FACES];
        h->corners[h->corner_count] = h->points.items[highest].at;
        added_count = find_horizon(h, h->corners[h->corner_count], gone, horizon);
        for (uint32_t f = 0; f < h->face_count; f++) {
            live_count -= gone[f];
        }
        live_count += added_count;
        if (live_count > HULL_MAX_FACES) {
            return true; /* only rounding leads here, and the planes hold the points anyway */
        }
        for (uint32_t f = 0; f < h->face_count; f++) {
            h->faces[f].live &= !gone[f];
        }
        for (uint32_t i = 0; i < added_count; i++) {
            added[i] = add_face(h, horizon[i].from, horizon[i].to, h->corner_count);
        }
        h->corner_count++;
    }
}

static uint32_t add_plane(hull *h, uint32_t count, pcz_vec3 inward) {
    for (uint32_t i = 0; i < count; i++) {
        if (vec_dot(h->planes[i].normal, inward) > 1 - 1e-10) {
            return count;
        }
    }
    double least = INFINITY;
    for (uint32_t i = 0; i < h->corner_count; i++) {
        least = lesser(least, vec_dot(inward, h->corners[i]));
    }
    for (uint32_t i = 0; i < h->points.count; i++) {
        least = lesser(least, vec_dot(inward, h->points.items[i].at));
    }
    h->planes[count] = (pcz_plane){inward, -least};
    return count + 1;
}

uint32_t hull_planes(hull *h) {
    /* The sides of its box keep it closed and tight, whatever became of its faces. */
    static const pcz_vec3 sides[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                     {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    uint32_t count = 0;
    for (uint32_t i = 0; i < 6; i++) {
        count = add_plane(h, count, sides[i]);
    }
    const double speck = TOLERANCE * box_diagonal(h->box);
    for (uint32_t f = 0; f < h->face_count; f++) {
        if (h->faces[f].live && h->faces[f].area > speck * speck) {
            count = add_plane(h, count, vec_scale(h->faces[f].plane.normal, -1));
        }
    }
    return count;
}
