/* Covers every opening between two zones with portals. A portal may reach over walls, but not over
 * other open space: a node or a ray that crossed it there would be led into the wrong zone. */
#include "zoning/outlines.h"

#define PROBE 1e-7    /* off a plane, to find the cells on one side of it */
#define HAIRLINE 0.01 /* of the tolerance: what is left of a gap this narrow is only rounding */

typedef struct trespass {
    outliner *o;
    uint32_t front;
    double area;
} trespass;

static double open_area_within(outliner *o, const opening *way, piece shape) {
    const finder *f = o->f;
    piece_pool *pool = &o->pool;
    const pcz_vec3 normal = f->planes.items[o->plane].normal;
    double area = 0;
    for (uint32_t i = 0; way && i < way->piece_count; i++) {
        const uint32_t mark = pool->points.count;
        const piece source = f->open_pieces.items[way->first_piece + i];
        piece left = piece_add(pool, piece_corners(&f->open_pool, source), source.count);
        for (uint32_t k = 0; k < shape.count && left.count; k++) {
            const pcz_vec3 from = piece_corners(pool, shape)[k];
            const pcz_vec3 edge = vec_sub(piece_corners(pool, shape)[(k + 1) % shape.count], from);
            left = piece_clip(pool, left, plane_through(from, vec_unit(vec_cross(normal, edge))));
        }
        area += piece_area(pool, left);
        pool->points.count = mark;
    }
    return area;
}

static void meet_back_cell(void *user, uint32_t index, piece shape) {
    trespass *found = user;
    outliner *o = found->o;
    const cell *front = &o->f->cells[found->front], *back = &o->f->cells[index];
    if ((front->label == o->labels[0]) == (back->label == o->labels[1]) || front->label == SOLID ||
        back->label == SOLID || (front->is_void && back->is_void)) {
        return;
    }
    found->area += front == back
                       ? piece_area(&o->pool, shape)
                       : open_area_within(o, opening_between(o->f, found->front, index), shape);
}

static piece moved(outliner *o, piece shape, double distance) {
    piece_pool *pool = &o->pool;
    const uint32_t first = pool->points.count;
    pool->failed |= !array_reserve(pool->allocator, &pool->points, shape.count);
    for (uint32_t i = 0; !pool->failed && i < shape.count; i++) {
        const pcz_vec3 at = vec_along(piece_corners(pool, shape)[i], o->from_plane.z, distance);
        array_put(&pool->points, at);
    }
    return (piece){first, pool->points.count - first};
}

static void meet_front_cell(void *user, uint32_t index, piece shape) {
    trespass *found = user;
    outliner *o = found->o;
    found->front = index;
    tree_scatter(o->f, 0, &o->pool, moved(o, shape, -2 * PROBE), meet_back_cell, found);
}

static bool stays_in_bounds(outliner *o, piece shape) {
    const uint32_t mark = o->pool.points.count;
    const double rim = 6 * o->f->tolerance * box_diagonal(piece_bounds(&o->pool, shape));
    trespass found = {.o = o};
    tree_scatter(o->f, 0, &o->pool, moved(o, outline_lift(o, shape), PROBE), meet_front_cell,
                 &found);
    o->pool.points.count = mark;
    return found.area <= rim;
}

static bool add_portals(finder *f, outliner *o) {
    for (uint32_t i = 0; i < o->outlines.count; i++) {
        const outline *rough = &o->outlines.items[i];
        if (rough->open_area < HAIRLINE * f->tolerance * box_diagonal(rough->box)) {
            continue;
        }
        const double sink = plane_sink(f, &f->planes.items[o->plane]);
        const piece shape = moved(o, outline_lift(o, outline_finish(o, rough)), -sink);
        const found_portal added = {
            {o->labels[0], o->labels[1]},
            rough->door_area > rough->open_area / 2 ? rough->doorway : NONE,
            piece_add(&f->portal_pool, piece_corners(&o->pool, shape), shape.count),
            rough->open_area};
        if (!added.shape.count || !array_push(&f->allocator, &f->portals, added)) {
            return false;
        }
    }
    return true;
}

static pcz_status cover_borders(finder *f, border_array *borders, outliner *o) {
    NEED(f, borders_list(f, borders));
    for (uint32_t first = 0, end, faces = 0; first < borders->count; first = end) {
        TRY(faces++ % 64 ? PCZ_OK
                         : finder_report(f, "making portals", (double)first / borders->count));
        end = borders_face_end(borders, first);
        NEED(f,
             outlines_cover(o, borders->items + first, borders->items + end) && add_portals(f, o));
    }
    return PCZ_OK;
}

pcz_status portals_find(finder *f) {
    border_array borders = {0};
    outliner o = {.f = f, .allows = stays_in_bounds, .pool = {.allocator = &f->allocator}};
    const pcz_status status = cover_borders(f, &borders, &o);
    array_release(&f->allocator, &borders);
    outliner_release(&o);
    return status;
}
