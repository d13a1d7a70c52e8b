/* Edits. An item joins the leaf of its cell; where that is full, the part of the tree that has
 * grown most is rebuilt. The whole tree is rebuilt once edits have had time to spoil it. */
#include "zone_bsp/bsp.h"

#include <string.h>

/* Items still to be placed. */
typedef struct item_span {
    const pcz_item *items;
    uint32_t count;
} item_span;

/* A lane of a node, and how many nodes lie above its child. */
typedef struct branch {
    uint32_t node, lane, depth;
} branch;

static void vacate(bsp_tree *tree, uint32_t slot) {
    const uint32_t seat = tree->seats.items[slot];
    block_vacate(bsp_leaf(tree, seat / BLOCK_LANES), seat % BLOCK_LANES);
    tree->item_count--;
}

/* Counts the items under a child and, unless `out` is null, copies them there. */
static uint32_t collect(const zone_tree *tree, uint32_t child, pcz_item *out) {
    const zone_block block = tree_block(tree, child);
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < BLOCK_LANES; lane++) {
        if (!block.tags->masks[lane]) {
            continue;
        }
        if (!(child & TREE_LEAF)) {
            count += collect(tree, block.tags->ids[lane], out ? out + count : NULL);
            continue;
        }
        if (out) {
            out[count] = block_get(block, lane);
        }
        count++;
    }
    return count;
}

static void release_blocks(bsp_tree *tree) {
    zone_blocks_release(tree->host, &tree->nodes);
    zone_blocks_release(tree->host, &tree->leaves);
    zone_release_array(tree->host, &tree->partitions);
    zone_release_array(tree->host, &tree->spans);
    tree->node_count = tree->leaf_count = 0;
}

static pcz_item *append(pcz_item *out, item_span span) {
    if (span.count > 0) {
        memcpy(out, span.items, span.count * sizeof *out);
    }
    return out + span.count;
}

/* Reserves what a typical tree takes, so that the arrays seldom have to be copied as they grow. */
static bool reserve_for(bsp_tree *tree, uint32_t item_count) {
    const uint32_t leaves = blocks_for(item_count) + item_count / 32;
    return zone_blocks_reserve(tree->host, &tree->leaves, 0, leaves) &&
           bsp_reserve_nodes(tree, leaves / 4 + 1);
}

static pcz_status rebuild_all(bsp_tree *tree, item_span moved, item_span added) {
    const uint32_t count = tree->item_count + moved.count + added.count;
    if (count == 0) {
        release_blocks(tree);
        return PCZ_OK;
    }
    pcz_item *items = zone_allocate(tree->host, count, sizeof *items);
    if (!items) {
        return PCZ_ERROR_MEMORY;
    }
    const zone_tree old = bsp_search_tree(tree);
    const uint32_t held = tree->item_count > 0 ? collect(&old, 0, items) : 0;
    append(append(items + held, moved), added);
    release_blocks(tree);
    pcz_item root;
    const pcz_status status =
        reserve_for(tree, count) ? bsp_build(tree, items, count, 0, &root) : PCZ_ERROR_MEMORY;
    zone_release(tree->host, items, count, sizeof *items);
    tree->item_count = count;
    tree->built_leaf_count = tree->leaf_count;
    tree->edit_count = 0;
    return status;
}

/* Replaces a branch's child by a subtree of its items and one more. A failure leaves it linked. */
static pcz_status rebuild_branch(bsp_tree *tree, branch at, const pcz_item *newcomer) {
    const zone_tree old = bsp_search_tree(tree);
    const uint32_t child = bsp_node(tree, at.node).tags->ids[at.lane];
    const uint32_t count = collect(&old, child, NULL) + 1;
    pcz_item few[8 * BLOCK_LANES];
    const bool is_few = count <= sizeof few / sizeof *few;
    pcz_item *items = is_few ? few : zone_allocate(tree->host, count, sizeof *items);
    if (!items) {
        return PCZ_ERROR_MEMORY;
    }
    items[collect(&old, child, items)] = *newcomer;
    pcz_item lane;
    const pcz_status status = bsp_build(tree, items, count, at.depth, &lane);
    if (status == PCZ_OK) {
        block_put(bsp_node(tree, at.node), at.lane, &lane);
    }
    zone_release(tree->host, is_few ? NULL : items, count, sizeof *items);
    return status;
}

static uint32_t lane_for(const bsp_partition *partition, const pcz_index_box *box) {
    uint32_t side = partition->top;
    while (side >= BSP_PLANE) {
        const bsp_plane *plane = &partition->planes[side - BSP_PLANE];
        side = plane->sides[box_center(box, plane->axis) < plane->position ? BSP_BELOW : BSP_ABOVE];
    }
    return side;
}

static void widen(zone_block node, uint32_t lane, const pcz_item *item) {
    pcz_item cover = block_get(node, lane);
    box_include(&cover.box, &item->box);
    cover.mask |= item->mask;
    block_put(node, lane, &cover);
}

static bool take_vacancy(bsp_tree *tree, uint32_t leaf, const pcz_item *item) {
    for (uint32_t lane = 0; lane < BLOCK_LANES; lane++) {
        if (!bsp_leaf(tree, leaf).tags->masks[lane]) {
            block_put(bsp_leaf(tree, leaf), lane, item);
            tree->seats.items[item->slot] = leaf * BLOCK_LANES + lane;
            return true;
        }
    }
    return false;
}

static pcz_status insert(bsp_tree *tree, const pcz_item *item) {
    branch at = {0};
    branch outgrown = {0}; /* the highest that has run out of patience, if its depth is not zero */
    uint32_t path[TREE_MAX_DEPTH];
    uint32_t child = 0;
    while (!(child & TREE_LEAF)) {
        bsp_partition *partition = &tree->partitions.items[child];
        if (partition->patience > 0) {
            partition->patience--;
        } else if (outgrown.depth == 0) {
            outgrown = at;
        }
        path[at.depth] = child;
        at = (branch){child, lane_for(partition, &item->box), at.depth + 1};
        widen(bsp_node(tree, at.node), at.lane, item);
        child = bsp_node(tree, at.node).tags->ids[at.lane];
    }
    if (take_vacancy(tree, child ^ TREE_LEAF, item)) {
        return PCZ_OK;
    }
    /* New leaves go to the end of the array, away from their neighbours. */
    for (uint32_t i = 0; i < at.depth; i++) {
        tree->spans.items[path[i]].count = 0;
    }
    return rebuild_branch(tree, outgrown.depth > 0 ? outgrown : at, item);
}

static bool is_spoilt(const bsp_tree *tree) {
    return tree->edit_count >= tree->item_count / 2 ||
           tree->leaf_count / 2 > tree->built_leaf_count;
}

pcz_status bsp_apply(bsp_tree *tree, const pcz_changes *changes) {
    if (!zone_seats_reserve(tree->host, &tree->seats, changes->slot_limit)) {
        return PCZ_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < changes->removed_count; i++) {
        vacate(tree, changes->removed[i]);
    }
    for (uint32_t i = 0; i < changes->moved_count; i++) {
        vacate(tree, changes->moved[i].slot);
    }
    item_span moved = {changes->moved, changes->moved_count};
    item_span added = {changes->added, changes->added_count};
    tree->edit_count += changes->removed_count + moved.count + added.count;
    while (!is_spoilt(tree)) {
        item_span *next = moved.count > 0 ? &moved : &added;
        if (next->count == 0) {
            return PCZ_OK;
        }
        const pcz_status status = insert(tree, next->items);
        if (status == PCZ_ERROR_LIMIT) {
            break; /* too deep to mend in place */
        }
        if (status != PCZ_OK) {
            return status;
        }
        *next = (item_span){next->items + 1, next->count - 1};
        tree->item_count++;
    }
    return rebuild_all(tree, moved, added);
}

void bsp_release(bsp_tree *tree) {
    release_blocks(tree);
    zone_release_array(tree->host, &tree->seats);
}
