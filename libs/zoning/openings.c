/* Finds the faces between cells, and takes from each the walls that lie in it. What is left is
 * open. Each wall is grown by the tolerance, which shuts the cracks between its triangles. */
#include "zoning/finder.h"

#define LEAST_AREA 1e-12
#define SHARP_CORNER (-0.8) /* the cosine between two edges' normals, past which it is bevelled */
#define DOOR_DEPTH 0.35     /* how far a leaf may be from its opening */
#define DOOR_RIM 0.08       /* how much larger than the leaf the opening may be */

enum { MOST_DEPTH = 400, FEW_WALLS = 24 };
enum { FACES_FRONT = 1, FACES_BACK = 2, IS_PORTAL = 4, ANY_WALL = 7 };

typedef struct flat_wall {
    pcz_box box;
    uint32_t first_edge, edge_count;
    uint32_t kind;
} flat_wall;

/* Its open pieces follow it in the slice's records, each as a count and that many corners. */
typedef struct face {
    uint32_t cells[2], plane, piece_count;
    pcz_vec3 center;
    double area, open_area;
    double shown[2]; /* the area that shows a front to that cell and none to the other */
    uint32_t kinds;  /* of the walls that cover some of it */
} face;

typedef struct carver {
    const finder *f;
    slice *part;
    const branch *fork;
    ARRAY(flat_wall) walls;
    ARRAY(pcz_plane) edges;
    ARRAY(ranked) order;
    ARRAY(pcz_box) storage; /* for `tree` */
    static_tree tree;
    face made;
    uint32_t kinds; /* that are being taken away; pieces are recorded only for ANY_WALL */
} carver;

static bool add_edge(carver *c, pcz_vec3 point, pcz_vec3 inward) {
    pcz_plane edge = plane_through(point, inward);
    edge.offset += c->f->tolerance;
    return array_push(&c->f->allocator, &c->edges, edge);
}

static bool flatten_wall(carver *c, const fragment *source) {
    const finder *f = c->f;
    const pcz_plane *plane = &f->planes.items[c->fork->plane];
    piece_pool *pool = &c->part->pool;
    const piece shape =
        piece_add(pool, piece_corners(&f->fragment_pool, source->shape), source->shape.count);
    pcz_vec3 *corners = piece_corners(pool, shape);
    uint32_t count = 0;
    for (uint32_t i = 0; i < shape.count; i++) {
        const pcz_vec3 at =
            vec_along(corners[i], plane->normal, -plane_distance(plane, corners[i]));
        if (count == 0 ||
            (vec_distance(at, corners[count - 1]) > 1e-7 && vec_distance(at, corners[0]) > 1e-7)) {
            corners[count++] = at;
        }
    }
    const double turn = count < 3 ? 0 : vec_dot(polygon_area_normal(corners, count), plane->normal);
    if (fabs(turn) < 2e-10) {
        return true;
    }
    const pcz_vec3 normal = vec_scale(plane->normal, turn > 0 ? 1 : -1);
    flat_wall made = {box_grown(points_bounds(corners, count), 4 * f->tolerance), c->edges.count, 0,
                      source->kind == FRAGMENT_PORTAL ? IS_PORTAL
                      : turn > 0                      ? FACES_FRONT
                                                      : FACES_BACK};
    pcz_vec3 before = vec_unit(vec_sub(corners[0], corners[count - 1]));
    for (uint32_t i = 0; i < count; i++) {
        const pcz_vec3 along = vec_unit(vec_sub(corners[(i + 1) % count], corners[i]));
        if (!add_edge(c, corners[i], vec_cross(normal, along)) ||
            (vec_dot(before, along) < SHARP_CORNER &&
             !add_edge(c, corners[i], vec_unit(vec_sub(along, before))))) {
            return false;
        }
        before = along;
    }
    made.edge_count = c->edges.count - made.first_edge;
    return array_push(&f->allocator, &c->walls, made);
}

static pcz_box flat_wall_box(const void *user, uint32_t index) {
    return ((const carver *)user)->walls.items[index].box;
}

/* Large ones first, and otherwise shuffled, so that taking them away halves what is left. */
static bool flatten_walls(carver *c) {
    const finder *f = c->f;
    c->walls.count = c->edges.count = c->order.count = 0;
    if (!array_reserve(&f->allocator, &c->order, c->fork->wall_count)) {
        return false;
    }
    for (uint32_t i = c->fork->first_wall; c->order.count < c->fork->wall_count; i++) {
        uint64_t random = i;
        const double rank = -f->fragments.items[i].weight * (1 + random_share(&random));
        array_put(&c->order, (ranked){rank, i});
    }
    ranked_sort(c->order.items, c->order.count);
    for (uint32_t i = 0; i < c->order.count; i++) {
        if (!flatten_wall(c, &f->fragments.items[c->order.items[i].id])) {
            return false;
        }
    }
    const uint32_t count = c->walls.count;
    return count <= FEW_WALLS ||
           (array_reserve(&f->allocator, &c->storage,
                          static_tree_size(count) / sizeof(pcz_box) + 1) &&
            static_tree_build(&f->allocator, c->storage.items, count, flat_wall_box, c, &c->tree));
}

static bool overlaps(const carver *c, const flat_wall *wall, piece shape) {
    piece_pool *pool = &c->part->pool;
    const pcz_plane *edges = c->edges.items + wall->first_edge;
    for (uint32_t i = 0; i < wall->edge_count; i++) {
        if (!(piece_side(pool, shape, &edges[i], HAIR) & SIDE_FRONT)) {
            return false;
        }
    }
    const uint32_t mark = pool->points.count;
    for (uint32_t i = 0; i < wall->edge_count; i++) {
        shape = piece_clip(pool, shape, edges[i]);
    }
    pool->points.count = mark;
    return shape.count > 0;
}

/* The area of a piece that is left by the walls in the slice's ids from `first` to `end`. */
static double carve(carver *c, piece shape, uint32_t first, uint32_t end, uint32_t depth) {
    slice *part = c->part;
    piece_pool *pool = &part->pool;
    const double area = piece_area(pool, shape);
    if (area <= LEAST_AREA) {
        return 0;
    }
    const pcz_box box = piece_bounds(pool, shape);
    const uint32_t id_mark = part->ids.count, point_mark = pool->points.count;
    const flat_wall *cutter = NULL;
    for (uint32_t i = first; i < end && depth < MOST_DEPTH; i++) {
        const flat_wall *wall = &c->walls.items[part->ids.items[i]];
        if (!(wall->kind & c->kinds) || !box_meets(&box, &wall->box)) {
            continue;
        }
        if (cutter) {
            slice_add_id(part, part->ids.items[i]);
        } else if (overlaps(c, wall, shape)) {
            cutter = wall;
        }
    }
    if (!cutter) {
        if (c->kinds == ANY_WALL) {
            slice_add_record(part, &shape.count, sizeof shape.count);
            slice_add_record(part, piece_corners(pool, shape), shape.count * sizeof(pcz_vec3));
            c->made.piece_count++;
        }
        return area;
    }
    c->made.kinds |= cutter->kind;
    const uint32_t id_end = part->ids.count;
    double left = 0;
    for (uint32_t i = 0; i < cutter->edge_count; i++) {
        piece outside;
        piece_split(pool, shape, &c->edges.items[cutter->first_edge + i], &shape, &outside);
        left += carve(c, outside, id_mark, id_end, depth + 1);
    }
    part->ids.count = id_mark;
    pool->points.count = point_mark;
    return left;
}

/* Lists them in the slice's ids, in their order, and gives their kinds. */
static uint32_t list_near_walls(carver *c, pcz_box box) {
    c->order.count = 0;
    tree_search search;
    tree_search_begin(&search, &c->tree, box);
    const bool few = c->walls.count <= FEW_WALLS;
    uint32_t kinds = 0;
    for (uint32_t i = 0; few ? i < c->walls.count : tree_search_next(&search, &i); i++) {
        if (box_meets(&box, &c->walls.items[i].box)) {
            array_put(&c->order, (ranked){0, i});
            kinds |= c->walls.items[i].kind;
        }
    }
    ranked_sort(c->order.items, few ? 0 : c->order.count);
    c->part->ids.count = 0;
    for (uint32_t i = 0; i < c->order.count; i++) {
        slice_add_id(c->part, c->order.items[i].id);
    }
    return kinds;
}

static double area_left_by(carver *c, piece shape, uint32_t kinds) {
    c->kinds = kinds;
    return carve(c, shape, 0, c->part->ids.count, 0);
}

static void meet_back_cell(void *user, uint32_t index, piece shape) {
    carver *c = user;
    slice *part = c->part;
    face *made = &c->made;
    *made = (face){.cells = {made->cells[0], index},
                   .plane = c->fork->plane,
                   .center = piece_center(&part->pool, shape),
                   .area = piece_area(&part->pool, shape)};
    if (made->area <= LEAST_AREA) {
        return;
    }
    const uint32_t at = part->records.count;
    slice_add_record(part, made, sizeof *made);
    const uint32_t near = list_near_walls(c, piece_bounds(&part->pool, shape));
    made->open_area = area_left_by(c, shape, ANY_WALL);
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t own = i ? FACES_BACK : FACES_FRONT;
        if (made->kinds & own) {
            const double bare = near == own ? made->area : area_left_by(c, shape, ANY_WALL & ~own);
            made->shown[i] = bare - made->open_area;
        }
    }
    if (!part->pool.failed) {
        memcpy(part->records.items + at, made, sizeof *made);
    }
}

static void meet_front_cell(void *user, uint32_t index, piece shape) {
    carver *c = user;
    c->made.cells[0] = index;
    tree_scatter(c->f, c->fork->children[1], &c->part->pool, shape, meet_back_cell, c);
}

static void carve_branches(const finder *f, void *user, slice *part) {
    (void)user;
    carver c = {.f = f, .part = part};
    for (uint32_t i = part->first; i < part->end && !part->pool.failed; i++) {
        c.fork = &f->branches.items[i];
        part->pool.failed |= !flatten_walls(&c);
        part->pool.points.count = 0;
        tree_scatter(f, c.fork->children[0], &part->pool, branch_piece(f, &part->pool, i),
                     meet_front_cell, &c);
    }
    array_release(&f->allocator, &c.walls);
    array_release(&f->allocator, &c.edges);
    array_release(&f->allocator, &c.order);
    array_release(&f->allocator, &c.storage);
}

/* The plane's normal points into the cell. */
static void add_side(cell *own, pcz_plane plane, pcz_vec3 center, double area) {
    own->center = vec_along(own->center, center, area);
    own->surface += area;
    own->volume += plane.offset * area / 3;
}

static void add_face(finder *f, const face *made) {
    const pcz_plane plane = f->planes.items[made->plane];
    const bool is_upright = fabs(vec_dot(plane.normal, f->up)) < LEAST_UPWARD;
    for (int i = 0; i < 2; i++) {
        cell *own = &f->cells[made->cells[i]];
        add_side(own, plane_scale(plane, i ? -1 : 1), made->center, made->area);
        own->facing += (float)made->shown[i];
        own->averted += (float)made->shown[!i];
        own->pinned |= (made->kinds & IS_PORTAL) != 0;
        if (is_upright && (made->kinds & ~(uint32_t)IS_PORTAL)) {
            own->upright += (float)(made->area - made->open_area);
        }
    }
}

static bool gather_faces(finder *f, void *user, const slice *part) {
    (void)user;
    for (const unsigned char *at = part->records.items;
         part->records.count && at < part->records.items + part->records.count;) {
        face made;
        memcpy(&made, at, sizeof made);
        at += sizeof made;
        add_face(f, &made);
        const opening way = {.cells = {made.cells[0], made.cells[1]},
                             .plane = made.plane,
                             .first_piece = f->open_pieces.count,
                             .piece_count = made.piece_count,
                             .doorway = NONE,
                             .area = (float)made.open_area};
        if (made.piece_count && !array_push(&f->allocator, &f->openings, way)) {
            return false;
        }
        for (uint32_t i = 0; i < made.piece_count; i++) {
            piece shape = {.first = f->open_pool.points.count};
            memcpy(&shape.count, at, sizeof shape.count);
            at += sizeof shape.count;
            if (!array_reserve(&f->allocator, &f->open_pool.points, shape.count) ||
                !array_push(&f->allocator, &f->open_pieces, shape)) {
                return false;
            }
            memcpy(piece_corners(&f->open_pool, shape), at, shape.count * sizeof(pcz_vec3));
            f->open_pool.points.count += shape.count;
            at += shape.count * sizeof(pcz_vec3);
        }
    }
    return true;
}

typedef struct outer_side {
    finder *f;
    pcz_plane plane;
} outer_side;

static void meet_outer_cell(void *user, uint32_t index, piece shape) {
    const outer_side *outer = user;
    const piece_pool *pool = &outer->f->fragment_pool;
    cell *own = &outer->f->cells[index];
    add_side(own, outer->plane, piece_center(pool, shape), piece_area(pool, shape));
    own->outer = own->pinned = true;
}

static bool close_outer_cells(finder *f) {
    piece_pool *pool = &f->fragment_pool;
    pcz_plane planes[6];
    box_planes(&f->bounds, planes);
    for (int i = 0; i < 6; i++) {
        const piece shape =
            piece_clip_to_box(pool, piece_of_plane(pool, &planes[i], &f->bounds), &f->bounds);
        tree_scatter(f, 0, pool, shape, meet_outer_cell, &(outer_side){f, planes[i]});
    }
    return !pool->failed;
}

static bool link_cells(finder *f) {
    f->links = FINDER_NEW(f, uint32_t, 2 * (size_t)f->openings.count);
    if (!f->links) {
        return false;
    }
    for (uint32_t i = 0; i < 2 * f->openings.count; i++) {
        f->cells[f->openings.items[i / 2].cells[i % 2]].first_link++;
    }
    for (uint32_t i = 0; i < f->cell_count; i++) {
        cell *own = &f->cells[i];
        own[1].first_link += own->first_link;
        own->center = vec_scale(own->center, own->surface > 0 ? 1 / own->surface : 0);
        own->volume = greater(own->volume, 0);
    }
    for (uint32_t i = 2 * f->openings.count; i-- > 0;) {
        f->links[--f->cells[f->openings.items[i / 2].cells[i % 2]].first_link] = i / 2;
    }
    return true;
}

static pcz_box doorway_box(const void *user, uint32_t index) {
    pcz_vec3 corners[4];
    doorway_get(user, index, corners);
    return box_grown(points_bounds(corners, 4), DOOR_DEPTH);
}

static bool lies_in_doorway(const finder *f, const opening *way, uint32_t doorway) {
    pcz_vec3 leaf[4];
    doorway_get(f, doorway, leaf);
    const pcz_vec3 normal = vec_unit(polygon_area_normal(leaf, 4));
    if (fabs(vec_dot(normal, f->planes.items[way->plane].normal)) < 0.98) {
        return false;
    }
    double filled = 0;
    for (uint32_t i = 0; i < way->piece_count; i++) {
        const piece shape = f->open_pieces.items[way->first_piece + i];
        const pcz_vec3 *corners = piece_corners(&f->open_pool, shape);
        uint32_t k = 0;
        while (k < shape.count && polygon_covers(leaf, 4, normal, corners[k], DOOR_RIM) &&
               fabs(vec_dot(normal, vec_sub(corners[k], leaf[0]))) < DOOR_DEPTH) {
            k++;
        }
        filled += k == shape.count ? piece_area(&f->open_pool, shape) : 0;
    }
    return filled > way->area / 3;
}

static bool mark_doorways(finder *f) {
    static_tree doorways;
    if (!finder_tree(f, f->desc->doorway_count, doorway_box, &doorways)) {
        return false;
    }
    for (uint32_t i = 0; doorways.count && i < f->openings.count; i++) {
        opening *way = &f->openings.items[i];
        pcz_box box = box_nothing();
        for (uint32_t k = 0; k < way->piece_count; k++) {
            box = box_union(
                box, piece_bounds(&f->open_pool, f->open_pieces.items[way->first_piece + k]));
        }
        tree_search search;
        tree_search_begin(&search, &doorways, box);
        for (uint32_t door = 0; tree_search_next(&search, &door);) {
            const bool is_free = way->doorway == NONE || f->desc->doorways[way->doorway].is_window;
            way->doorway = is_free && lies_in_doorway(f, way, door) ? door : way->doorway;
        }
        if (way->doorway != NONE) {
            pcz_vec3 leaf[4];
            doorway_get(f, way->doorway, leaf);
            const interval depth = points_interval(leaf, 4, &f->planes.items[way->plane]);
            way->in_leaf = greater(-depth.from, depth.to) <= f->tolerance;
        }
    }
    return true;
}

pcz_status openings_find(finder *f) {
    TRY(finder_share(f, &(sliced_work){"finding openings", f->branches.count, 256, carve_branches,
                                       gather_faces, NULL}));
    NEED(f, close_outer_cells(f) && link_cells(f) && mark_doorways(f));
    pool_release(&f->fragment_pool);
    array_release(&f->allocator, &f->fragments);
    return PCZ_OK;
}

const opening *opening_between(const finder *f, uint32_t a, uint32_t b) {
    const cell *all = f->cells;
    const uint32_t from =
        all[a + 1].first_link - all[a].first_link < all[b + 1].first_link - all[b].first_link ? a
                                                                                              : b;
    EACH_OPENING(f, from, way) {
        if (opening_beyond(way, from) == (a ^ b ^ from)) {
            return way;
        }
    }
    return NULL;
}

bool opening_holds(const finder *f, const opening *way, pcz_vec3 point) {
    for (uint32_t i = 0; way && i < way->piece_count; i++) {
        const piece shape = f->open_pieces.items[way->first_piece + i];
        if (polygon_covers(piece_corners(&f->open_pool, shape), shape.count,
                           f->planes.items[way->plane].normal, point, HAIR)) {
            return true;
        }
    }
    return false;
}
