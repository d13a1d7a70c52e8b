/* Building a subtree from the top down. */
#include "zone_bsp/bsp.h"

/* Deeper cells are halved by count, which keeps a whole tree within TREE_MAX_DEPTH. */
enum { MAX_FREE_DEPTH = 16 };

/* Of the cells with more than `enough` items, the one that most needs dividing, else `count`. */
static uint32_t neediest_cell(const bsp_cell *cells, uint32_t count, uint32_t enough,
                              bool by_area) {
    uint32_t neediest = count;
    double most = -1;
    for (uint32_t i = 0; i < count; i++) {
        const double need = cells[i].count * (by_area ? bsp_area(&cells[i].bounds) + 1e-60 : 1);
        if (cells[i].count > enough && need > most) {
            neediest = i;
            most = need;
        }
    }
    return neediest;
}

/* A node in the making: a cell for each lane, and the side of a plane that points to it. */
typedef struct division {
    bsp_cell cells[BLOCK_LANES];
    uint8_t *links[BLOCK_LANES];
    uint32_t count;
} division;

/* The part below takes over the lane, and the others get new ones. */
static void replace_lane(division *node, uint32_t lane, const bsp_split *split, bsp_plane *plane) {
    *plane = (bsp_plane){split->position, (uint8_t)split->axis, {[BSP_ACROSS] = BSP_NOTHING}};
    for (uint32_t side = 0; side < BSP_SIDES && split->parts[side].count > 0; side++) {
        lane = side == BSP_BELOW ? lane : node->count++;
        node->cells[lane] = split->parts[side];
        node->links[lane] = &plane->sides[side];
        plane->sides[side] = (uint8_t)lane;
    }
}

static division divide(const bsp_cell *whole, bool by_area, bsp_partition *partition) {
    /* Dividing a cell that one node could hold would only make more nodes, and emptier ones. */
    const uint32_t enough = whole->count > NODE_ITEMS ? NODE_ITEMS : BLOCK_LANES;
    division node = {{*whole}, {&partition->top}, 1};
    for (uint32_t plane = 0; node.count < BLOCK_LANES; plane++) {
        const uint32_t lane = neediest_cell(node.cells, node.count, enough, by_area);
        if (lane == node.count) {
            break;
        }
        const bsp_split split =
            by_area ? bsp_split_by_area(&node.cells[lane], node.count + 2 <= BLOCK_LANES)
                    : bsp_split_by_count(&node.cells[lane]);
        *node.links[lane] = (uint8_t)(BSP_PLANE + plane);
        replace_lane(&node, lane, &split, &partition->planes[plane]);
    }
    return node;
}

static pcz_status build_leaf(bsp_tree *tree, const bsp_cell *cell, pcz_item *lane) {
    const uint32_t index = tree->leaf_count;
    if (index + 1 >= TREE_MAX_BLOCKS) {
        return PCZ_ERROR_LIMIT;
    }
    if (!zone_blocks_reserve(tree->host, &tree->leaves, index, index + 1)) {
        return PCZ_ERROR_MEMORY;
    }
    const zone_block leaf = bsp_leaf(tree, tree->leaf_count++);
    block_clear(leaf);
    for (uint32_t i = 0; i < cell->count; i++) {
        block_put(leaf, i, &cell->items[i]);
        tree->seats->items[cell->items[i].slot] = tree->tag + index * BLOCK_LANES + i;
    }
    *lane = block_summary(leaf, index | TREE_LEAF);
    return PCZ_OK;
}

bool bsp_reserve_nodes(bsp_tree *tree, uint32_t count) {
    return zone_blocks_reserve(tree->host, &tree->nodes, tree->node_count, count) &&
           zone_reserve(tree->host, &tree->partitions, tree->node_count, count) &&
           zone_reserve(tree->host, &tree->spans, tree->node_count, count);
}

static pcz_status build_node(bsp_tree *tree, const bsp_cell *cell, uint32_t depth, pcz_item *lane) {
    const uint32_t index = tree->node_count;
    if (depth >= TREE_MAX_DEPTH || index + 1 >= TREE_MAX_BLOCKS) {
        return PCZ_ERROR_LIMIT;
    }
    if (!bsp_reserve_nodes(tree, index + 1)) {
        return PCZ_ERROR_MEMORY;
    }
    const uint32_t first_leaf = tree->leaf_count;
    block_clear(bsp_node(tree, tree->node_count++));
    /* A large branch waits for the whole tree's rebuild, which is spread over updates. */
    tree->partitions.items[index] = (bsp_partition){
        .patience = cell->count <= REGROWTH_LEAST_ITEMS / 2 ? cell->count / 2 : UINT32_MAX};
    const division node = divide(cell, depth < MAX_FREE_DEPTH, &tree->partitions.items[index]);
    for (uint32_t i = 0; i < node.count; i++) {
        const bsp_cell *part = &node.cells[i];
        pcz_item child;
        const pcz_status status = part->count <= BLOCK_LANES
                                      ? build_leaf(tree, part, &child)
                                      : build_node(tree, part, depth + 1, &child);
        if (status != PCZ_OK) {
            return status;
        }
        block_put(bsp_node(tree, index), i, &child);
    }
    tree->spans.items[index] = (leaf_span){first_leaf, tree->leaf_count - first_leaf};
    *lane = block_summary(bsp_node(tree, index), index);
    return PCZ_OK;
}

pcz_status bsp_build(bsp_tree *tree, pcz_item *items, uint32_t count, uint32_t depth,
                     pcz_item *lane) {
    const bsp_cell cell = bsp_cell_of(items, count);
    return build_node(tree, &cell, depth, lane);
}

pcz_status bsp_build_empty(bsp_tree *tree, pcz_item *lane) {
    return build_leaf(tree, &(bsp_cell){0}, lane);
}
