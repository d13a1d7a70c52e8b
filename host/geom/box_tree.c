#include "geom/box_tree.h"

/* Every fork but the root has so many, so there are at most half as many forks as leaves. */
enum { LEAST_LANES = 3 };

/* On each side of a leaf that has moved, as a share of its longest side. */
#define ROOM_TO_MOVE 0.25

bool box_tree_reserve(const pcz_allocator *allocator, box_tree *tree, uint32_t extra) {
    const uint64_t leaves = (uint64_t)tree->leaf_count + extra;
    const uint64_t forks = leaves <= FORK_LANES ? 1 : leaves / 2 + 1;
    /* Most zones have a few points or none, and one fork is large enough. */
    if (forks == 1 && tree->forks.capacity == 0) {
        tree->forks.items = memory_allocate(allocator, sizeof(box_tree_fork));
        tree->forks.capacity = tree->forks.items != NULL;
    }
    return (forks <= tree->forks.capacity ||
            array_reserve(allocator, &tree->forks, forks - tree->forks.count)) &&
           (leaves + forks <= tree->branches.capacity ||
            array_reserve(allocator, &tree->branches, leaves + forks - tree->branches.count));
}

static uint32_t take_branch(box_tree *tree, pcz_box box, uint32_t value) {
    const uint32_t index = tree->free_branch ? tree->free_branch - 1 : tree->branches.count++;
    tree->free_branch = tree->free_branch ? tree->branches.items[index].fork : 0;
    tree->branches.items[index] = (box_tree_branch){box, value, NONE};
    return index;
}

static void free_branch(box_tree *tree, uint32_t index) {
    tree->branches.items[index].fork = tree->free_branch;
    tree->free_branch = index + 1;
}

static uint32_t take_fork(box_tree *tree, uint32_t height) {
    const uint32_t index = tree->free_fork ? tree->free_fork - 1 : tree->forks.count++;
    tree->free_fork = tree->free_fork ? tree->forks.items[index].own_branch : 0;
    tree->forks.items[index] =
        (box_tree_fork){.height = height, .own_branch = take_branch(tree, box_nothing(), index)};
    return index;
}

static void free_fork(box_tree *tree, uint32_t index) {
    free_branch(tree, tree->forks.items[index].own_branch);
    tree->forks.items[index].own_branch = tree->free_fork;
    tree->free_fork = index + 1;
}

static box_tree_branch *branch_of(const box_tree *tree, uint32_t fork) {
    return &tree->branches.items[tree->forks.items[fork].own_branch];
}

static uint32_t lane_of(const box_tree_fork *fork, uint32_t branch) {
    uint32_t lane = 0;
    while (fork->branches[lane] != branch) {
        lane++;
    }
    return lane;
}

/* Grown by more than is lost on the way to floats and back, and never so far out as to be NaN. */
static void set_lane(box_tree_fork *fork, uint32_t lane, const pcz_box *box) {
    for (int axis = 0; axis < 3; axis++) {
        const double origin = vec_axis(fork->origin, axis);
        const double low = lesser(vec_axis(box->min, axis) - origin, 1e30);
        const double high = greater(vec_axis(box->max, axis) - origin, -1e30);
        const double hair = 0x1p-51 * fabs(origin) + 1e-37;
        fork->rows[axis][lane] = (float)(low - 0x1p-23 * fabs(low) - hair);
        fork->rows[FORK_MAX + axis][lane] = (float)(high + 0x1p-23 * fabs(high) + hair);
    }
}

/* A point among what a branch holds. A fork's box may reach out to one stray leaf, so its centre
 * will not do. */
static pcz_vec3 point_in(const box_tree *tree, uint32_t branch_index, uint32_t height) {
    const box_tree_branch *branch = &tree->branches.items[branch_index];
    return height > 0                       ? tree->forks.items[branch->value].origin
           : box_is_unbounded(&branch->box) ? vec_splat(0)
                                            : box_center(&branch->box);
}

static void hang(box_tree *tree, uint32_t index, uint32_t branch_index) {
    box_tree_fork *fork = &tree->forks.items[index];
    box_tree_branch *branch = &tree->branches.items[branch_index];
    set_lane(fork, fork->count, &branch->box);
    fork->values[fork->count] = branch->value;
    fork->branches[fork->count++] = branch_index;
    branch->fork = index;
}

static pcz_box fork_bounds(const box_tree_fork *fork) {
    pcz_box bounds = box_nothing();
    for (uint32_t lane = 0; lane < fork->count; lane++) {
        bounds = box_union(bounds, fork_lane_box(fork, lane));
    }
    return bounds;
}

/* Fits a fork's branch to its lanes, and so on upwards while that changes anything. */
static void refit(box_tree *tree, uint32_t index) {
    for (;;) {
        const box_tree_fork *fork = &tree->forks.items[index];
        box_tree_branch *own = branch_of(tree, index);
        const pcz_box before = own->box;
        own->box = fork_bounds(fork);
        if (own->fork == NONE || box_equal(before, own->box)) {
            return;
        }
        index = own->fork;
        set_lane(&tree->forks.items[index], lane_of(&tree->forks.items[index], fork->own_branch),
                 &own->box);
    }
}

/* By edge lengths and not area, since portals are flat and tracking points have no size. */
static double girth(pcz_box box) {
    return vec_dot(vec_sub(box.max, box.min), vec_splat(1));
}

/* Where a box fits in several lanes, the one whose centre is nearest is the best guess. */
static uint32_t best_lane(const box_tree_fork *fork, const pcz_box *box) {
    float costs[FORK_LANES] = {0};
    for (int axis = 0; axis < 3; axis++) {
        const float low = (float)(vec_axis(box->min, axis) - vec_axis(fork->origin, axis));
        const float high = (float)(vec_axis(box->max, axis) - vec_axis(fork->origin, axis));
        for (int lane = 0; lane < FORK_LANES; lane++) {
            const float below = fork->rows[axis][lane] - low;
            const float above = high - fork->rows[FORK_MAX + axis][lane];
            costs[lane] += glm_max(below, 0) + glm_max(above, 0) + fabsf(above - below) / 32;
        }
    }
    uint32_t best = 0;
    for (uint32_t lane = 1; lane < fork->count; lane++) {
        best = costs[lane] < costs[best] ? lane : best;
    }
    return best;
}

enum { OVERFULL = FORK_LANES + 1 };

/* A way to part the branches of an overfull fork: the first so many, and the rest. */
typedef struct parting {
    uint32_t branches[OVERFULL];
    uint32_t first_count;
    double cost;
} parting;

static parting part_along(const box_tree *tree, parting way, int axis) {
    const box_tree_branch *branches = tree->branches.items;
    double centers[OVERFULL];
    for (uint32_t i = 0; i < OVERFULL; i++) {
        const uint32_t next = way.branches[i];
        const double center = vec_axis(box_center(&branches[next].box), axis);
        uint32_t at = i;
        for (; at > 0 && centers[at - 1] > center; at--) {
            centers[at] = centers[at - 1];
            way.branches[at] = way.branches[at - 1];
        }
        centers[at] = center;
        way.branches[at] = next;
    }
    way.cost = INFINITY;
    for (uint32_t count = LEAST_LANES; count + LEAST_LANES <= OVERFULL; count++) {
        pcz_box parts[2] = {box_nothing(), box_nothing()};
        for (uint32_t i = 0; i < OVERFULL; i++) {
            parts[i >= count] = box_union(parts[i >= count], branches[way.branches[i]].box);
        }
        const double cost = girth(parts[0]) * girth(parts[0]) + girth(parts[1]) * girth(parts[1]);
        way.first_count = cost < way.cost ? count : way.first_count;
        way.cost = lesser(cost, way.cost);
    }
    return way;
}

/* Shares a full fork's branches and one more with a new fork, whose own branch it returns. */
static uint32_t split(box_tree *tree, uint32_t index, uint32_t extra) {
    box_tree_fork *fork = &tree->forks.items[index];
    parting best = {{extra}, OVERFULL / 2, INFINITY};
    memcpy(best.branches + 1, fork->branches, sizeof fork->branches);
    for (int axis = 0; axis < 3; axis++) {
        const parting way = part_along(tree, best, axis);
        best = way.cost < best.cost ? way : best;
    }
    const uint32_t other = take_fork(tree, fork->height);
    fork->count = 0;
    fork->origin = point_in(tree, best.branches[best.first_count / 2], fork->height);
    tree->forks.items[other].origin =
        point_in(tree, best.branches[(best.first_count + OVERFULL) / 2], fork->height);
    for (uint32_t i = 0; i < OVERFULL; i++) {
        hang(tree, i < best.first_count ? index : other, best.branches[i]);
    }
    branch_of(tree, index)->box = box_nothing(); /* so that its lane is set again */
    refit(tree, index);
    refit(tree, other);
    return tree->forks.items[other].own_branch;
}

/* Hangs a branch from a fork of the given height. */
static void attach(box_tree *tree, uint32_t branch, uint32_t height) {
    const box_tree_fork *forks = tree->forks.items;
    uint32_t index = tree->root;
    while (forks[index].height > height) {
        index = forks[index].values[best_lane(&forks[index], &tree->branches.items[branch].box)];
    }
    for (; forks[index].count == FORK_LANES; index = branch_of(tree, index)->fork) {
        branch = split(tree, index, branch);
        if (index == tree->root) {
            tree->root = take_fork(tree, forks[index].height + 1);
            tree->forks.items[tree->root].origin = forks[index].origin;
            hang(tree, tree->root, forks[index].own_branch);
        }
    }
    hang(tree, index, branch);
    refit(tree, index);
}

/* A fork that is left with too few branches goes, and they find other places. */
static void detach(box_tree *tree, uint32_t branch) {
    const uint32_t index = tree->branches.items[branch].fork;
    box_tree_fork *fork = &tree->forks.items[index];
    const uint32_t lane = lane_of(fork, branch);
    const uint32_t last = --fork->count;
    for (int row = 0; row < 6; row++) {
        fork->rows[row][lane] = fork->rows[row][last];
    }
    fork->values[lane] = fork->values[last];
    fork->branches[lane] = fork->branches[last];
    if (index != tree->root && fork->count < LEAST_LANES) {
        const box_tree_fork gone = *fork;
        detach(tree, gone.own_branch);
        free_fork(tree, index);
        for (uint32_t i = 0; i < gone.count; i++) {
            attach(tree, gone.branches[i], gone.height);
        }
    } else if (index == tree->root && fork->count == 1 && fork->height > 0) {
        tree->root = fork->values[0];
        branch_of(tree, tree->root)->fork = NONE;
        free_fork(tree, index);
    } else {
        refit(tree, index);
    }
}

uint32_t box_tree_insert(box_tree *tree, const pcz_box *box, uint32_t value) {
    if (tree->forks.count == 0) {
        tree->root = take_fork(tree, 0);
    }
    const uint32_t leaf = take_branch(tree, *box, value);
    if (tree->leaf_count++ == 0) {
        tree->forks.items[tree->root].origin = point_in(tree, leaf, 0);
    }
    attach(tree, leaf, 0);
    return leaf;
}

void box_tree_remove(box_tree *tree, uint32_t leaf) {
    detach(tree, leaf);
    free_branch(tree, leaf);
    tree->leaf_count--;
}

void box_tree_move(box_tree *tree, uint32_t leaf, const pcz_box *box) {
    box_tree_branch *moved = &tree->branches.items[leaf];
    const double room = ROOM_TO_MOVE * vec_magnitude(vec_sub(box->max, box->min));
    const pcz_box loosest = box_grown(*box, 4 * room);
    if (box_encloses(&moved->box, box) && box_encloses(&loosest, &moved->box)) {
        return;
    }
    moved->box = box_grown(*box, box_is_unbounded(box) ? 0 : room);
    box_tree_fork *fork = &tree->forks.items[moved->fork];
    if (box_encloses(&branch_of(tree, moved->fork)->box, &moved->box)) {
        set_lane(fork, lane_of(fork, leaf), &moved->box);
        refit(tree, moved->fork);
    } else {
        detach(tree, leaf);
        attach(tree, leaf, 0);
    }
}

void box_tree_set_value(box_tree *tree, uint32_t leaf, uint32_t value) {
    box_tree_fork *fork = &tree->forks.items[tree->branches.items[leaf].fork];
    fork->values[lane_of(fork, leaf)] = tree->branches.items[leaf].value = value;
}

void box_tree_release(const pcz_allocator *allocator, box_tree *tree) {
    array_release(allocator, &tree->forks);
    array_release(allocator, &tree->branches);
    *tree = (box_tree){0};
}
