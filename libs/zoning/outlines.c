#include "zoning/outlines.h"

#include "geom/affine.h"

#include <stdlib.h>

#define MOST_SPREAD 2.5 /* of a polygon's area over what is open in it */
#define SLACK 0.5       /* square metres more than that */
#define MOST_RECTANGLE 1.3

enum { MOST_CORNERS = 40, MOST_TRIED = 256, ROUND_CORNERS = 16 };

static int by_x_then_y(const void *first, const void *second) {
    const pcz_vec3 *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

static bool turns_left(pcz_vec3 a, pcz_vec3 b, pcz_vec3 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x) > 1e-13;
}

/* Replaces the pool's points from `first` on with their hull, which may be a point or a line. */
static piece wrap(piece_pool *pool, uint32_t first) {
    const uint32_t count = pool->points.count - first;
    if (count == 0 || !array_reserve(pool->allocator, &pool->points, 2 * (uint64_t)count)) {
        pool->failed |= count > 0;
        return (piece){0};
    }
    pcz_vec3 *points = pool->points.items + first, *hull = points + count;
    qsort(points, count, sizeof *points, by_x_then_y);
    uint32_t size = 0;
    for (uint32_t i = 0, least = 2; i < 2 * count - 1; i++) {
        const pcz_vec3 next = points[i < count ? i : 2 * count - 2 - i];
        least = i == count ? size + 1 : least;
        while (size >= least && !turns_left(hull[size - 2], hull[size - 1], next)) {
            size--;
        }
        hull[size++] = next;
    }
    size -= size > 1;
    memmove(points, hull, size * sizeof *hull);
    pool->points.count = first + size;
    return (piece){first, size};
}

static void add_point(piece_pool *pool, pcz_vec3 point) {
    pool->failed |= !array_push(pool->allocator, &pool->points, point);
}

static double flat_area(const outliner *o, piece shape) {
    return shape.count < 3 ? 0 : piece_area(&o->pool, shape);
}

static bool try_join(outliner *o, outline *whole, const outline *part, double gap) {
    const pcz_box near = box_grown(whole->box, gap);
    if (!box_meets(&near, &part->box)) {
        return false;
    }
    piece_pool *pool = &o->pool;
    const uint32_t mark = pool->points.count;
    for (uint32_t i = 0; i < whole->shape.count + part->shape.count; i++) {
        const bool own = i < whole->shape.count;
        add_point(pool, piece_corners(pool, own ? whole->shape
                                                : part->shape)[own ? i : i - whole->shape.count]);
    }
    const piece hull = wrap(pool, mark);
    const double area = flat_area(o, hull), open_area = whole->open_area + part->open_area;
    const bool grew = area > flat_area(o, whole->shape) + flat_area(o, part->shape) + 1e-6;
    /* Each door has a portal to itself, so that it can shut it. */
    const bool parts_door = whole->doorway != part->doorway && gap > 0.1;
    if (hull.count > MOST_CORNERS || area > MOST_SPREAD * open_area + SLACK || parts_door ||
        (grew && o->allows && !o->allows(o, hull))) {
        pool->points.count = mark;
        return false;
    }
    *whole = (outline){hull, box_union(whole->box, part->box), open_area,
                       whole->door_area + part->door_area,
                       whole->door_area >= part->door_area ? whole->doorway : part->doorway};
    return true;
}

static bool flatten(outliner *o, const opening *way) {
    const finder *f = o->f;
    const bool is_door = way->doorway != NONE && !f->desc->doorways[way->doorway].is_window;
    for (uint32_t i = 0; i < way->piece_count; i++) {
        const piece source = f->open_pieces.items[way->first_piece + i];
        const uint32_t first = o->pool.points.count;
        for (uint32_t k = 0; k < source.count; k++) {
            const pcz_vec3 at = rigid_undo(&o->from_plane, piece_corners(&f->open_pool, source)[k]);
            /* Rounded, so that corners which are one sort as one. */
            add_point(&o->pool, (pcz_vec3){round(at.x * 1e7) / 1e7, round(at.y * 1e7) / 1e7, 0});
        }
        const piece shape = wrap(&o->pool, first);
        const double area = piece_area(&f->open_pool, source);
        const outline added = {shape, piece_bounds(&o->pool, shape), area, is_door ? area : 0,
                               is_door ? way->doorway : NONE};
        if (o->pool.failed || !array_push(&f->allocator, &o->outlines, added)) {
            return false;
        }
    }
    return true;
}

static int largest_first(const void *first, const void *second) {
    const outline *a = first, *b = second;
    return a->open_area != b->open_area
               ? (a->open_area < b->open_area) - (a->open_area > b->open_area)
               : (a->shape.first > b->shape.first) - (a->shape.first < b->shape.first);
}

/* Gives each to the first that will take it. Returns whether any was taken. */
static bool join_within(outliner *o, double gap) {
    outline *all = o->outlines.items;
    const uint32_t count = o->outlines.count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t k = kept > MOST_TRIED && gap > 0.1 ? kept - MOST_TRIED : 0;
        while (k < kept && !try_join(o, &all[k], &all[i], gap)) {
            k++;
        }
        if (k == kept) {
            all[kept++] = all[i];
        }
    }
    o->outlines.count = kept;
    return kept < count;
}

bool outlines_cover(outliner *o, const border *first, const border *end) {
    const finder *f = o->f;
    o->plane = first->face / 2;
    o->labels[0] = pair_label(first->pair, first->face % 2 == 1);
    o->labels[1] = pair_label(first->pair, first->face % 2 == 0);
    const pcz_plane plane = f->planes.items[o->plane];
    const pcz_vec3 across = vec_perpendicular(plane.normal);
    o->from_plane = (pcz_transform){across, vec_cross(plane.normal, across), plane.normal,
                                    vec_scale(plane.normal, -plane.offset)};
    o->pool.points.count = o->outlines.count = 0;
    for (const border *each = first; each < end; each++) {
        if (!flatten(o, &f->openings.items[each->opening])) {
            return false;
        }
    }
    qsort(o->outlines.items, o->outlines.count, sizeof(outline), largest_first);
    static const double gaps[] = {0.01, 0.3, FAR_AWAY};
    for (int i = 0; i < 3; i++) {
        for (int round = 0; round < 8 && join_within(o, gaps[i]); round++) {
        }
    }
    return !o->pool.failed;
}

piece outline_rectangle(outliner *o, const outline *rough) {
    const pcz_vec3 *corners = piece_corners(&o->pool, rough->shape);
    const uint32_t count = rough->shape.count;
    const double rim = o->f->tolerance;
    pcz_vec3 best[4] = {0};
    double least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        const pcz_vec3 edge = vec_sub(corners[(i + 1) % count], corners[i]);
        const pcz_vec3 u = vec_is_zero(edge) ? (pcz_vec3){1, 0, 0} : vec_unit(edge);
        const pcz_vec3 v = {-u.y, u.x, 0};
        const interval x = points_interval(corners, count, &(pcz_plane){u, 0});
        const interval y = points_interval(corners, count, &(pcz_plane){v, 0});
        const double area = (x.to - x.from + 2 * rim) * (y.to - y.from + 2 * rim);
        for (int k = 0; area < least && k < 4; k++) {
            best[k] = vec_along(vec_scale(u, k == 1 || k == 2 ? x.to + rim : x.from - rim), v,
                                k >= 2 ? y.to + rim : y.from - rim);
        }
        least = lesser(least, area);
    }
    return piece_add(&o->pool, best, 4);
}

piece outline_finish(outliner *o, const outline *rough) {
    piece_pool *pool = &o->pool;
    const double rim = o->f->tolerance, area = flat_area(o, rough->shape);
    const piece rectangle = outline_rectangle(o, rough);
    const double excess = flat_area(o, rectangle) - area - 6 * rim * box_diagonal(rough->box);
    const bool is_near =
        excess < (MOST_RECTANGLE - 1) * area + 0.05 || rough->shape.count > ROUND_CORNERS;
    if (excess <= 0 || rough->shape.count > MOST_CORNERS ||
        (is_near && (!o->allows || o->allows(o, rectangle)))) {
        return rectangle;
    }
    const uint32_t first = pool->points.count;
    for (uint32_t i = 0; i < 4 * rough->shape.count; i++) {
        const pcz_vec3 at = piece_corners(pool, rough->shape)[i / 4];
        /* On a grid, so that no edge is too short to have a direction. */
        add_point(pool,
                  (pcz_vec3){(i & 1 ? ceil(at.x / rim) + 1 : floor(at.x / rim) - 1) * rim,
                             (i & 2 ? ceil(at.y / rim) + 1 : floor(at.y / rim) - 1) * rim, 0});
    }
    const piece hull = wrap(pool, first);
    return hull.count <= PCZ_MAX_CORNERS ? hull : rectangle;
}

piece outline_lift(outliner *o, piece shape) {
    const uint32_t first = o->pool.points.count;
    for (uint32_t i = 0; i < shape.count; i++) {
        add_point(&o->pool, affine_point(&o->from_plane, piece_corners(&o->pool, shape)[i]));
    }
    return o->pool.failed ? (piece){0} : (piece){first, shape.count};
}

void outliner_release(outliner *o) {
    pool_release(&o->pool);
    array_release(&o->f->allocator, &o->outlines);
}
