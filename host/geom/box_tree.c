#include "geom/box_tree.h"

enum { MOST_SKEW = 4 }; /* between the heights of two children */

#define ROOM_TO_MOVE                                                                               \
    0.25 /* on each side of a leaf that has moved, as a share of its longest side */

bool box_tree_reserve(const pcz_allocator *allocator, box_tree *tree, uint32_t extra) {
    const uint64_t wanted = 2 * (uint64_t)extra;
    return wanted <= tree->free_count ||
           array_reserve(allocator, &tree->nodes, wanted - tree->free_count);
}

static uint32_t take_node(box_tree *tree) {
    if (tree->free_count == 0) {
        return tree->nodes.count++;
    }
    const uint32_t node = tree->first_free;
    tree->first_free = tree->nodes.items[node].parent;
    tree->free_count--;
    return node;
}

static void free_node(box_tree *tree, uint32_t node) {
    tree->nodes.items[node].parent = tree->first_free;
    tree->first_free = node;
    tree->free_count++;
}

static void replace_child(box_tree *tree, uint32_t parent, uint32_t old, uint32_t successor) {
    box_tree_node *nodes = tree->nodes.items;
    nodes[successor].parent = parent;
    if (parent == NONE) {
        tree->root = successor;
    } else {
        nodes[parent].child[nodes[parent].child[1] == old] = successor;
    }
}

static void refit(box_tree_node *nodes, uint32_t at) {
    const box_tree_node *a = &nodes[nodes[at].child[0]];
    const box_tree_node *b = &nodes[nodes[at].child[1]];
    nodes[at].box = box_union(a->box, b->box);
    nodes[at].height = 1 + (a->height > b->height ? a->height : b->height);
}

/* By edge lengths and not area, since portals are flat and tracking points have no size. */
static double girth(pcz_box box) {
    return vec_dot(vec_sub(box.max, box.min), vec_splat(1));
}

static uint32_t difference(uint32_t a, uint32_t b) {
    return a > b ? a - b : b - a;
}

/* Exchanges a child with a grandchild, if that makes the tree tighter. Strict balance would undo
 * that, and leave a tree that depends on the order of insertion, so heights may differ a little. */
static void rotate(box_tree *tree, uint32_t at) {
    box_tree_node *nodes = tree->nodes.items;
    const uint32_t *children = nodes[at].child;
    const bool is_skewed =
        difference(nodes[children[0]].height, nodes[children[1]].height) > MOST_SKEW;
    double best_gain = is_skewed ? -INFINITY : 0;
    uint32_t best_sunk = NONE;
    uint32_t best_risen = NONE;
    for (int i = 0; i < 4; i++) {
        const box_tree_node *fork = &nodes[children[i / 2]];
        if (fork->height == 0) {
            continue;
        }
        const box_tree_node *sunk = &nodes[children[!(i / 2)]];
        const box_tree_node *risen = &nodes[fork->child[i % 2]];
        const box_tree_node *kept = &nodes[fork->child[!(i % 2)]];
        const uint32_t height = 1 + (sunk->height > kept->height ? sunk->height : kept->height);
        const double gain = girth(fork->box) - girth(box_union(sunk->box, kept->box));
        if (gain > best_gain &&
            difference(sunk->height, kept->height) <= MOST_SKEW + (is_skewed ? 1u : 0) &&
            difference(height, risen->height) <= MOST_SKEW &&
            (!is_skewed || (fork->height > sunk->height && risen->height >= kept->height))) {
            best_gain = gain;
            best_sunk = children[!(i / 2)];
            best_risen = fork->child[i % 2];
        }
    }
    if (best_sunk != NONE) {
        const uint32_t fork = nodes[best_risen].parent;
        replace_child(tree, at, best_sunk, best_risen);
        replace_child(tree, fork, best_risen, best_sunk);
        refit(nodes, fork);
    }
    refit(nodes, at);
}

static void mend_upwards(box_tree *tree, uint32_t at) {
    for (; at != NONE; at = tree->nodes.items[at].parent) {
        rotate(tree, at);
    }
}

/* Where a box fits in both children, the one whose centre is nearer is the better guess. */
static double cost_of_joining(const pcz_box *there, const pcz_box *box) {
    const pcz_vec3 apart = vec_abs(vec_sub(box_center(there), box_center(box)));
    return girth(box_union(*there, *box)) - girth(*there) + 0.25 * vec_dot(apart, vec_splat(1));
}

uint32_t box_tree_insert(box_tree *tree, const pcz_box *box, uint32_t value) {
    box_tree_node *nodes = tree->nodes.items;
    const uint32_t leaf = take_node(tree);
    nodes[leaf] = (box_tree_node){.box = *box, .parent = NONE, .child = {value, NONE}};
    if (tree->leaf_count++ == 0) {
        tree->root = leaf;
        return leaf;
    }
    uint32_t sibling = tree->root;
    while (nodes[sibling].height > 0) {
        const uint32_t *children = nodes[sibling].child;
        sibling = children[cost_of_joining(&nodes[children[1]].box, box) <
                           cost_of_joining(&nodes[children[0]].box, box)];
    }
    const uint32_t fork = take_node(tree);
    nodes[fork] = (box_tree_node){.child = {sibling, leaf}};
    replace_child(tree, nodes[sibling].parent, sibling, fork);
    nodes[sibling].parent = nodes[leaf].parent = fork;
    mend_upwards(tree, fork);
    return leaf;
}

void box_tree_remove(box_tree *tree, uint32_t leaf) {
    const box_tree_node *nodes = tree->nodes.items;
    const uint32_t fork = nodes[leaf].parent;
    if (fork != NONE) {
        const uint32_t above = nodes[fork].parent;
        replace_child(tree, above, fork, nodes[fork].child[nodes[fork].child[0] == leaf]);
        free_node(tree, fork);
        mend_upwards(tree, above);
    }
    /* Freed last, so that it is the first to be taken again: box_tree_move relies on it. */
    free_node(tree, leaf);
    tree->leaf_count--;
}

void box_tree_move(box_tree *tree, uint32_t leaf, const pcz_box *box) {
    const box_tree_node old = tree->nodes.items[leaf];
    const double room = ROOM_TO_MOVE * vec_magnitude(vec_sub(box->max, box->min));
    const pcz_box loosest = box_grown(*box, 4 * room);
    if (box_encloses(&old.box, box) && box_encloses(&loosest, &old.box)) {
        return;
    }
    const pcz_box roomy = box_grown(*box, box_is_unbounded(box) ? 0 : room);
    box_tree_remove(tree, leaf);
    box_tree_insert(tree, &roomy, old.child[0]);
}

void box_tree_release(const pcz_allocator *allocator, box_tree *tree) {
    array_release(allocator, &tree->nodes);
    *tree = (box_tree){0};
}
