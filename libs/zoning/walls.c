/* Chooses the triangles that are walls, and gives those that nearly share a plane the same one.
 * Leaving a wall out is always safe: it only makes an opening where there is none. */
#include "base/key_map.h"
#include "zoning/finder.h"

#define LEAST_WALL 2.0 /* across a connected piece of mesh; a smaller one is furniture */
#define LEAST_AREA 1e-9
#define GUIDE_WEIGHT 1e-3 /* so that walls cut first */
#define FRAME_WEIGHT 1e30 /* so that the frame cuts before them */
#define MARGIN 10.0

enum { MOST_PLANES_TRIED = 64, FRAME_PLANES = 6 };

static double triangle_area(const pcz_vec3 c[3]) {
    return vec_length(triangle_normal(c[0], c[1], c[2])) / 2;
}

static bool may_be_wall(const finder *f, uint32_t index, pcz_vec3 corners[3]) {
    triangle_get(f, index, corners);
    return !triangle_has(f, index, PCZ_TRIANGLE_NO_WALL | PCZ_TRIANGLE_OUTDOORS) &&
           triangle_area(corners) > LEAST_AREA;
}

static bool join_at_corners(const finder *f, uint32_t *sets) {
    key_map first_users = {0};
    bool enough = true;
    for (uint32_t i = 0; enough && i < f->desc->triangle_count; i++) {
        pcz_vec3 c[3];
        for (int k = may_be_wall(f, i, c) ? 0 : 3; enough && k < 3; k++) {
            enough = sets_join_by_key(f, sets, &first_users, corner_key(f, c[k], 0), i);
        }
    }
    key_map_release(&f->allocator, &first_users);
    return enough;
}

static pcz_status list_walls(finder *f, block_list *scratch) {
    const uint32_t count = f->desc->triangle_count;
    uint32_t *sets = sets_create(f, scratch, count);
    pcz_box *boxes = NEW_IN(scratch, f, pcz_box, count);
    NEED(f, sets && boxes && join_at_corners(f, sets));
    pcz_vec3 c[3];
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = box_nothing();
    }
    for (uint32_t i = 0; i < count; i++) {
        triangle_get(f, i, c);
        pcz_box *box = &boxes[set_root(sets, i)];
        *box = box_union(*box, points_bounds(c, 3));
    }
    double double_sided_lead = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (may_be_wall(f, i, c) && box_diagonal(boxes[set_root(sets, i)]) >= LEAST_WALL) {
            NEED(f, array_push(&f->allocator, &f->walls, i));
            double_sided_lead +=
                triangle_area(c) * (triangle_has(f, i, PCZ_TRIANGLE_DOUBLE_SIDED) ? 1 : -1);
        }
    }
    f->walls_are_double_sided = double_sided_lead > 0;
    return PCZ_OK;
}

static pcz_box wall_box(const void *user, uint32_t wall) {
    const finder *f = user;
    pcz_vec3 corners[3];
    triangle_get(f, f->walls.items[wall], corners);
    return points_bounds(corners, 3);
}

pcz_status walls_choose(finder *f) {
    TRY(finder_report(f, "choosing walls", 0));
    block_list scratch = {0};
    const pcz_status status = list_walls(f, &scratch);
    blocks_release(&scratch, &f->allocator);
    TRY(status);
    NEED(f, finder_tree(f, f->walls.count, wall_box, &f->wall_tree));
    return PCZ_OK;
}

bool fragment_add(finder *f, const pcz_vec3 *corners, uint32_t count, fragment_kind kind) {
    piece_pool *pool = &f->fragment_pool;
    const pcz_box reach = box_around(vec_splat(0), vec_splat(REACH));
    const piece shape = piece_clip_to_box(pool, piece_add(pool, corners, count), &reach);
    const double area = piece_area(pool, shape);
    const fragment added = {shape, shape, NONE, kind,
                            area * (kind == FRAGMENT_GUIDE ? GUIDE_WEIGHT : 1)};
    return !pool->failed && (area <= LEAST_AREA || array_push(&f->allocator, &f->fragments, added));
}

/* Planes that are nearly alike are in one bucket, as a list from the oldest. */
typedef struct welder {
    finder *f;
    key_map buckets;
    id_array next;
    ARRAY(double) weights;
} welder;

/* Leaves the fragment's plane NONE if it would need a new one and may not have it. */
static bool weld(welder *w, fragment *part, bool may_add) {
    finder *f = w->f;
    const pcz_vec3 *corners = piece_corners(&f->fragment_pool, part->shape);
    pcz_vec3 normal = vec_unit(polygon_area_normal(corners, part->shape.count));
    normal = vec_scale(normal, vec_dot(normal, (pcz_vec3){0.31, 0.83, 0.47}) < 0 ? -1 : 1);
    const pcz_plane own = plane_through(corners[0], normal);
    const uint64_t key = mix_in(
        mix_in(mix_in(mix_in(1, 40 * normal.x), 40 * normal.y), 40 * normal.z), 4 * own.offset);
    uint32_t last = NONE, tried = 0;
    for (uint32_t at = key_map_find(&w->buckets, key); at != NONE && tried++ < MOST_PLANES_TRIED;
         at = w->next.items[last = at]) {
        if (piece_side(&f->fragment_pool, part->shape, &f->planes.items[at], f->tolerance) ==
            SIDE_ON) {
            part->plane = at;
            w->weights.items[at] += part->weight;
            return true;
        }
    }
    if (!may_add) {
        return true;
    }
    part->plane = f->planes.count;
    if (last != NONE) {
        w->next.items[last] = part->plane;
    }
    return array_push(&f->allocator, &f->planes, own) &&
           array_push(&f->allocator, &w->next, NONE) &&
           array_push(&f->allocator, &w->weights, part->weight) &&
           (last != NONE || key_map_add(&f->allocator, &w->buckets, key, part->plane));
}

/* The largest first, since their planes are the most exact. */
static pcz_status weld_from(welder *w, uint32_t first) {
    finder *f = w->f;
    const uint32_t count = f->fragments.count - first;
    ranked *order = memory_allocate(&f->allocator, count * sizeof *order);
    NEED(f, order);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ranked){-f->fragments.items[first + i].weight, first + i};
    }
    ranked_sort(order, count);
    bool enough = true;
    for (uint32_t i = 0; enough && i < count; i++) {
        enough = weld(w, &f->fragments.items[order[i].id], true);
    }
    memory_release(&f->allocator, order, count * sizeof *order);
    return enough ? PCZ_OK : FAIL_MEMORY(f->error);
}

static bool meets_wall_in_plane(const finder *f, const fragment *part) {
    const pcz_box box = box_grown(piece_bounds(&f->fragment_pool, part->shape), 2 * f->tolerance);
    tree_search search;
    tree_search_begin(&search, &f->wall_tree, box);
    for (uint32_t wall = 0, tried = 0; tried++ < 256 && tree_search_next(&search, &wall);) {
        pcz_vec3 c[3];
        triangle_get(f, f->walls.items[wall], c);
        const pcz_box own = points_bounds(c, 3);
        const interval depth = points_interval(c, 3, &f->planes.items[part->plane]);
        if (box_meets(&box, &own) && greater(-depth.from, depth.to) <= f->tolerance) {
            return true;
        }
    }
    return false;
}

/* A small piece that carries on a wall's plane, as a lintel does, is part of that wall. */
static pcz_status add_patches(welder *w) {
    finder *f = w->f;
    for (uint32_t i = 0, wall = 0; i < f->desc->triangle_count; i++) {
        pcz_vec3 corners[3];
        const uint32_t count = f->fragments.count, point_count = f->fragment_pool.points.count;
        if (wall < f->walls.count && f->walls.items[wall] == i) {
            wall++;
        } else if (may_be_wall(f, i, corners)) {
            NEED(f, fragment_add(f, corners, 3, FRAGMENT_WALL));
        }
        if (f->fragments.count > count) {
            fragment *added = &f->fragments.items[count];
            weld(w, added, false);
            if (added->plane == NONE || !meets_wall_in_plane(f, added)) {
                f->fragments.count = count;
                f->fragment_pool.points.count = point_count;
            }
        }
    }
    return PCZ_OK;
}

static pcz_status keep_largest_planes(welder *w, uint32_t most) {
    finder *f = w->f;
    const uint32_t count = f->planes.count;
    ranked *order = memory_allocate(&f->allocator, count * sizeof *order);
    NEED(f, order);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ranked){-w->weights.items[i], i};
    }
    ranked_sort(order, count);
    for (uint32_t i = most; i < count; i++) {
        w->weights.items[order[i].id] = 0;
    }
    memory_release(&f->allocator, order, count * sizeof *order);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < f->fragments.count; i++) {
        const fragment part = f->fragments.items[i];
        if (part.kind == FRAGMENT_PORTAL || w->weights.items[part.plane] > 0) {
            f->fragments.items[kept++] = part;
        }
    }
    f->fragments.count = kept;
    return PCZ_OK;
}

/* Up is the normal of the chief floor, and the other axes follow the chief wall. */
static void find_axes(const welder *w, pcz_vec3 axes[3]) {
    const finder *f = w->f;
    double best = 0;
    axes[0] = f->up;
    for (uint32_t i = 0; i < f->planes.count; i++) {
        const pcz_vec3 normal = f->planes.items[i].normal;
        const double rise = vec_dot(normal, f->up), score = w->weights.items[i] * pow(rise, 8);
        if (fabs(rise) > LEAST_UPWARD && score > best) {
            best = score;
            axes[0] = vec_scale(normal, rise < 0 ? -1 : 1);
        }
    }
    best = 0;
    axes[2] = vec_perpendicular(axes[0]);
    for (uint32_t i = 0; i < f->planes.count; i++) {
        const pcz_vec3 normal = f->planes.items[i].normal;
        if (fabs(vec_dot(normal, axes[0])) < 0.01 && w->weights.items[i] > best) {
            best = w->weights.items[i];
            axes[2] = vec_unit(vec_cross(axes[0], normal));
        }
    }
    axes[1] = vec_cross(axes[2], axes[0]);
}

/* A tight box round all the walls. What is beyond it is outdoors, and it gives a room that has no
 * roof a place for a portal. */
static pcz_status add_frame(welder *w) {
    finder *f = w->f;
    pcz_vec3 axes[3], corners[8] = {0};
    find_axes(w, axes);
    f->up = axes[0];
    for (int axis = 0; axis < 3; axis++) {
        interval range = {0, 0};
        for (uint32_t i = 0; i < f->fragments.count; i++) {
            const piece shape = f->fragments.items[i].shape;
            const interval own = points_interval(piece_corners(&f->fragment_pool, shape),
                                                 shape.count, &(pcz_plane){axes[axis], 0});
            range = i ? (interval){lesser(range.from, own.from), greater(range.to, own.to)} : own;
        }
        range.to = greater(range.to, range.from + 1);
        for (int i = 0; i < 8; i++) {
            corners[i] = vec_along(corners[i], axes[axis], i >> axis & 1 ? range.to : range.from);
        }
    }
    f->bounds = box_grown(points_bounds(corners, 8), MARGIN);
    for (int face = 0; face < FRAME_PLANES; face++) {
        const int own = (face & 1) << face / 2, u = 1 << (face / 2 + 1) % 3,
                  v = 1 << (face / 2 + 2) % 3;
        const pcz_vec3 quad[4] = {corners[own], corners[own | u], corners[own | u | v],
                                  corners[own | v]};
        const piece shape = piece_add(&f->fragment_pool, quad, 4);
        fragment lid = {shape, shape, NONE, FRAGMENT_GUIDE, FRAME_WEIGHT};
        NEED(f, lid.shape.count && weld(w, &lid, true) &&
                    array_push(&f->allocator, &f->fragments, lid));
    }
    return PCZ_OK;
}

static pcz_status make_fragments(welder *w, uint32_t most_planes) {
    finder *f = w->f;
    NEED(f, array_reserve(&f->allocator, &w->next, FRAME_PLANES) &&
                array_reserve(&f->allocator, &w->weights, FRAME_PLANES));
    for (uint32_t i = 0; i < f->walls.count; i++) {
        pcz_vec3 corners[3];
        triangle_get(f, f->walls.items[i], corners);
        NEED(f, fragment_add(f, corners, 3, FRAGMENT_WALL));
    }
    TRY(weld_from(w, 0));
    TRY(finder_report(f, "choosing walls", 0.5));
    TRY(add_patches(w));
    TRY(holes_span(f));
    const uint32_t wall_count = f->fragments.count;
    for (uint32_t i = 0; !f->only_leaks && i < f->desc->doorway_count; i++) {
        pcz_vec3 corners[4];
        doorway_get(f, i, corners);
        NEED(f, fragment_add(f, corners, 4, FRAGMENT_GUIDE));
    }
    TRY(kept_add_fragments(f));
    TRY(weld_from(w, wall_count));
    TRY(f->planes.count > most_planes ? keep_largest_planes(w, most_planes) : PCZ_OK);
    return add_frame(w);
}

pcz_status walls_make_fragments(finder *f, uint32_t most_planes) {
    f->fragments.count = f->planes.count = f->fragment_pool.points.count = 0;
    welder w = {.f = f};
    const pcz_status status = make_fragments(&w, most_planes);
    key_map_release(&f->allocator, &w.buckets);
    array_release(&f->allocator, &w.next);
    array_release(&f->allocator, &w.weights);
    return status;
}
