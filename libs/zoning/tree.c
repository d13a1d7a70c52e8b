/* Cuts space into convex cells, each time along the plane that has the most wall in it. */
#include "zoning/finder.h"

#define LEAST_WEIGHT 1e-8

enum { MOST_DEPTH = 900, MOST_PLANES = 400000 };

/* The cells that a level may have, and the fragments that may be looked at for each. Past either,
 * as in a heap of crossing triangles, the smaller planes are left out. */
enum { BASE_CELLS = 130000, MOST_CELLS = 1200000, STEPS_PER_CELL = 200, POINTS_PER_CELL = 24 };

typedef struct builder {
    finder *f;
    fragment_array waiting; /* a stack: the fragments of the cell in hand are on top */
    fragment_array ahead;
    double *weights; /* for each plane; zero between uses */
    uint64_t steps, next_report, most_cells;
    bool too_large;
} builder;

static uint32_t heaviest_plane(const builder *b, uint32_t first) {
    const fragment *end = b->waiting.items + b->waiting.count;
    uint32_t best = NONE;
    double most = LEAST_WEIGHT;
    for (const fragment *part = b->waiting.items + first; part < end; part++) {
        const double sum = b->weights[part->plane] += part->weight;
        best = sum > most ? part->plane : best;
        most = greater(most, sum);
    }
    for (const fragment *part = b->waiting.items + first; part < end; part++) {
        b->weights[part->plane] = 0;
    }
    return best;
}

/* A wall that ends just past a plane is not cut by it. One that goes on must be, however little of
 * it is left on that side, or a cell thinner than the tolerance would run through the wall. */
static side side_of(const finder *f, const fragment *part, const pcz_plane *plane) {
    const piece_pool *pool = &f->fragment_pool;
    const side rough = piece_side(pool, part->shape, plane, f->tolerance);
    if (rough == SIDE_BOTH || part->shape.first == part->whole.first) {
        return rough;
    }
    return rough | (piece_side(pool, part->shape, plane, 1e-6) &
                    piece_side(pool, part->whole, plane, f->tolerance));
}

/* Leaves those behind the plane from `first` on, and those in front of it from `middle` on. */
static bool divide(builder *b, uint32_t first, uint32_t plane_index, uint32_t *middle) {
    finder *f = b->f;
    piece_pool *pool = &f->fragment_pool;
    const pcz_plane *plane = &f->planes.items[plane_index];
    const uint32_t end = b->waiting.count;
    b->ahead.count = 0;
    if (!array_reserve(&f->allocator, &b->ahead, end - first)) {
        return false;
    }
    b->waiting.count = first;
    for (uint32_t i = first; i < end; i++) {
        fragment part = b->waiting.items[i];
        const side found = part.plane == plane_index ? SIDE_ON : side_of(f, &part, plane);
        if (found == SIDE_BOTH) {
            fragment front = part;
            const double density = part.weight / greater(piece_area(pool, part.shape), 1e-30);
            piece_split(pool, front.shape, plane, &front.shape, &part.shape);
            front.weight = density * piece_area(pool, front.shape);
            part.weight = density * piece_area(pool, part.shape);
            array_put(&b->ahead, front);
            array_put(&b->waiting, part);
        } else if (found != SIDE_ON) {
            fragment_array *list = found == SIDE_FRONT ? &b->ahead : &b->waiting;
            array_put(list, part);
        } else if (part.kind != FRAGMENT_GUIDE && !array_push(&f->allocator, &f->fragments, part)) {
            return false;
        }
    }
    *middle = b->waiting.count;
    if (pool->failed || !array_reserve(&f->allocator, &b->waiting, b->ahead.count)) {
        return false;
    }
    for (uint32_t i = 0; i < b->ahead.count; i++) {
        array_put(&b->waiting, b->ahead.items[i]);
    }
    return true;
}

/* Uses up the fragments from `first` on. `done` is the share of the tree that this subtree is. */
static pcz_status grow(builder *b, uint32_t first, uint32_t parent, uint32_t depth, interval done,
                       int32_t *out) {
    finder *f = b->f;
    b->steps += b->waiting.count - first;
    b->too_large = b->too_large || f->cell_count > b->most_cells ||
                   b->steps > STEPS_PER_CELL * b->most_cells ||
                   f->fragment_pool.points.count >
                       POINTS_PER_CELL * b->most_cells + 4 * (uint64_t)f->desc->triangle_count;
    const uint32_t plane = depth < MOST_DEPTH && !b->too_large ? heaviest_plane(b, first) : NONE;
    if (plane == NONE) {
        b->waiting.count = first;
        *out = ~(int32_t)f->cell_count++;
        return PCZ_OK;
    }
    if (b->steps >= b->next_report) {
        b->next_report = b->steps + 200000;
        TRY(finder_report(f, "cutting space", done.from));
    }
    const uint32_t index = f->branches.count, first_wall = f->fragments.count;
    uint32_t middle = 0;
    NEED(f, divide(b, first, plane, &middle));
    branch made = {plane, parent, {0, 0}, MIXED, first_wall, f->fragments.count - first_wall};
    NEED(f, array_push(&f->allocator, &f->branches, made));
    const double share = (b->waiting.count - middle) / (b->waiting.count - first + 1.0);
    const double between = done.from + (done.to - done.from) * share;
    TRY(grow(b, middle, index, depth + 1, (interval){done.from, between}, &made.children[0]));
    TRY(grow(b, first, index, depth + 1, (interval){between, done.to}, &made.children[1]));
    f->branches.items[index] = made;
    *out = (int32_t)index;
    return PCZ_OK;
}

static pcz_status try_tree(finder *f, bool *too_large) {
    const size_t size = f->planes.count * sizeof(double);
    const uint64_t most_cells = BASE_CELLS + (uint64_t)f->desc->triangle_count;
    builder b = {.f = f,
                 .waiting = f->fragments,
                 .weights = memory_allocate_zeroed(&f->allocator, size),
                 .most_cells = most_cells < MOST_CELLS ? most_cells : MOST_CELLS};
    f->fragments = (fragment_array){0};
    f->branches.count = f->cell_count = 0;
    int32_t root = 0;
    const pcz_status status =
        b.weights ? grow(&b, 0, NONE, 0, (interval){0, 1}, &root) : FAIL_MEMORY(f->error);
    array_release(&f->allocator, &b.waiting);
    array_release(&f->allocator, &b.ahead);
    memory_release(&f->allocator, b.weights, size);
    *too_large = b.too_large;
    return status;
}

pcz_status tree_build(finder *f) {
    bool too_large = true;
    for (uint32_t most = MOST_PLANES; too_large;) {
        TRY(walls_make_fragments(f, most));
        TRY(try_tree(f, &too_large));
        if (too_large && most == 0) {
            return FAIL(f->error, PCZ_ERROR_LIMIT, "its portals cut space into too many cells");
        }
        most = (most < f->planes.count ? most : f->planes.count) / 4;
    }
    f->cells = FINDER_NEW(f, cell, (size_t)f->cell_count + 1);
    return f->cells ? PCZ_OK : FAIL_MEMORY(f->error);
}

void tree_summarise(finder *f) {
    for (uint32_t i = f->branches.count; i-- > 0;) {
        branch *fork = &f->branches.items[i];
        const uint32_t front = sole_label(f, fork->children[0]),
                       back = sole_label(f, fork->children[1]);
        fork->sole_label = front == SOLID ? back : back == SOLID || back == front ? front : MIXED;
    }
}

uint32_t tree_locate(const finder *f, int32_t child, pcz_vec3 point) {
    while (child >= 0) {
        const branch *fork = &f->branches.items[child];
        child = fork->children[plane_distance(&f->planes.items[fork->plane], point) <= 0];
    }
    return (uint32_t)~child;
}

piece branch_piece(const finder *f, piece_pool *pool, uint32_t index) {
    const branch *all = f->branches.items;
    piece shape = piece_of_plane(pool, &f->planes.items[all[index].plane], &f->bounds);
    for (uint32_t above; (above = all[index].parent) != NONE; index = above) {
        const double way = all[above].children[0] == (int32_t)index ? 1 : -1;
        shape = piece_clip(pool, shape, plane_scale(f->planes.items[all[above].plane], way));
    }
    return piece_clip_to_box(pool, shape, &f->bounds);
}

void tree_scatter(const finder *f, int32_t child, piece_pool *pool, piece shape, piece_sink sink,
                  void *user) {
    const uint32_t mark = pool->points.count;
    while (child >= 0 && shape.count) {
        const branch *fork = &f->branches.items[child];
        const pcz_plane *plane = &f->planes.items[fork->plane];
        const side found = piece_side(pool, shape, plane, HAIR);
        if (found == SIDE_BOTH) {
            piece front;
            piece_split(pool, shape, plane, &front, &shape);
            tree_scatter(f, fork->children[0], pool, front, sink, user);
        }
        child = fork->children[found >= SIDE_BACK];
    }
    if (shape.count) {
        sink(user, (uint32_t)~child, shape);
    }
    pool->points.count = mark;
}
