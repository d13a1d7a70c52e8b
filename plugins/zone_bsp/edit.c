/* Edits. An item joins the leaf of its cell; where that is full, the part of the tree that has
 * grown most is rebuilt. */
#include "zone_bsp/bsp.h"

/* A lane of a node, and how many nodes lie above its child. */
typedef struct branch {
    uint32_t node, lane, depth;
} branch;

void bsp_vacate(bsp_tree *tree, uint32_t slot) {
    const uint32_t place = tree->seats->items[slot] % SEAT_TAG;
    block_vacate(bsp_leaf(tree, place / BLOCK_LANES), place % BLOCK_LANES);
    tree->seats->items[slot] = SEAT_NONE;
    tree->item_count--;
}

uint32_t bsp_collect(const bsp_tree *tree, uint32_t child, pcz_item *out) {
    const zone_block block =
        child & TREE_LEAF ? bsp_leaf(tree, child ^ TREE_LEAF) : bsp_node(tree, child);
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < BLOCK_LANES; lane++) {
        if (!block.tags->masks[lane]) {
            continue;
        }
        if (!(child & TREE_LEAF)) {
            count += bsp_collect(tree, block.tags->ids[lane], out ? out + count : NULL);
            continue;
        }
        if (out) {
            out[count] = block_get(block, lane);
        }
        count++;
    }
    return count;
}

/* Replaces a branch's child by a subtree of its items and one more. A failure leaves it linked. */
static pcz_status rebuild_branch(bsp_tree *tree, branch at, const pcz_item *newcomer) {
    const uint32_t child = bsp_node(tree, at.node).tags->ids[at.lane];
    const uint32_t count = bsp_collect(tree, child, NULL) + 1;
    pcz_item few[8 * BLOCK_LANES];
    const bool is_few = count <= sizeof few / sizeof *few;
    pcz_item *items = is_few ? few : zone_allocate(tree->host, count, sizeof *items);
    if (!items) {
        return PCZ_ERROR_MEMORY;
    }
    items[bsp_collect(tree, child, items)] = *newcomer;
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
            tree->seats->items[item->slot] = tree->tag + leaf * BLOCK_LANES + lane;
            return true;
        }
    }
    return false;
}

static pcz_status place(bsp_tree *tree, const pcz_item *item) {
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

pcz_status bsp_insert(bsp_tree *tree, const pcz_item *item) {
    const pcz_status status = place(tree, item);
    tree->item_count += status == PCZ_OK;
    return status;
}
