#include "geom/box_tree.h"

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

/* Children have no order, so one exchange does for both kinds of AVL rotation: the short child
 * changes places with the taller grandchild. */
static void balance(box_tree *tree, uint32_t at) {
    box_tree_node *nodes = tree->nodes.items;
    const uint32_t *children = nodes[at].child;
    const bool second = nodes[children[1]].height > nodes[children[0]].height;
    const uint32_t tall = children[second];
    const uint32_t low = children[!second];
    if (nodes[tall].height > nodes[low].height + 1) {
        const uint32_t *below = nodes[tall].child;
        const uint32_t risen = below[nodes[below[1]].height > nodes[below[0]].height];
        replace_child(tree, at, low, risen);
        replace_child(tree, tall, risen, low);
        refit(nodes, tall);
    }
    refit(nodes, at);
}

static void mend_upwards(box_tree *tree, uint32_t at) {
    for (; at != NONE; at = tree->nodes.items[at].parent) {
        balance(tree, at);
    }
}

/* By edge lengths and not area, since portals are flat and markers are points. */
static double cost_of_joining(const pcz_box *there, const pcz_box *box) {
    const pcz_box joined = box_union(*there, *box);
    const pcz_vec3 after = vec_sub(joined.max, joined.min);
    const pcz_vec3 before = vec_sub(there->max, there->min);
    return vec_dot(vec_along(after, before, -0.75), vec_splat(1));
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
    const uint32_t value = tree->nodes.items[leaf].child[0];
    box_tree_remove(tree, leaf);
    box_tree_insert(tree, box, value);
}

void box_tree_release(const pcz_allocator *allocator, box_tree *tree) {
    array_release(allocator, &tree->nodes);
    *tree = (box_tree){0};
}
