#include "zone_octree/octree.h"

#include "common/services.h"
#include "zone_octree/pack.h"

#include <float.h>

/* One leaf that was a point, or one item that leapt far, must not condemn a large tree. */
static const float MAX_LEAF_GROWTH = 32;

static float girth(const pcz_index_box *box) {
    return box_side(box, 0) + box_side(box, 1) + box_side(box, 2);
}

static size_t byte_count(const octree *tree) {
    return ((size_t)tree->node_count + tree->leaf_count) * BLOCK_BYTES +
           tree->node_count * sizeof *tree->tree.spans +
           tree->leaf_count * sizeof *tree->built_girths;
}

/* All of a tree is one allocation, of its exact size. */
static bool allocate(const pcz_host *host, const octree_cells *cells, octree *tree) {
    const uint32_t item_count = cells->items[0].count;
    *tree = (octree){.built_count = item_count, .live_count = item_count};
    for (uint32_t i = 0; i < cells->count; i++) {
        const octree_cell *cell = &cells->items[i];
        tree->node_count += cell->child_count > 0 ? 1 : octree_pack_node_count(cell->count);
        tree->leaf_count += cell->child_count > 0 ? 0 : blocks_for(cell->count);
    }
    tree->node_count += tree->node_count == 0; /* even one leaf has a root above it */
    block_boxes *memory = zone_allocate(host, byte_count(tree), 1);
    if (!memory) {
        return false;
    }
    /* The nodes are read most, and lie in the middle, where huge pages are sure to reach. */
    tree->tree.nodes = blocks_in(memory + tree->leaf_count, tree->node_count);
    tree->tree.leaves = (zone_block){memory, tree->tree.nodes.tags + tree->node_count};
    tree->tree.spans = (leaf_span *)(tree->tree.leaves.tags + tree->leaf_count);
    tree->built_girths = (float *)(tree->tree.spans + tree->node_count);
    return true;
}

static pcz_item fill_cell(octree_packer *packer, const item_selection *selection,
                          const octree_cells *cells, uint32_t which) {
    const octree_cell *cell = &cells->items[which];
    if (cell->child_count == 0) {
        return octree_pack(packer, &(item_selection){selection->items,
                                                     selection->picks + cell->first, cell->count});
    }
    const uint32_t index = octree_open_node(packer);
    const zone_block node = block_at(packer->tree.nodes, index);
    for (uint32_t lane = 0; lane < cell->child_count; lane++) {
        const pcz_item child = fill_cell(packer, selection, cells, cell->first_child + lane);
        block_put(node, lane, &child);
    }
    return octree_close_node(packer, index);
}

static void record_girths(octree *tree) {
    for (uint32_t i = 0; i < tree->node_count; i++) {
        for (uint32_t lane = 0; lane < BLOCK_LANES; lane++) {
            const pcz_item child = block_get(block_at(tree->tree.nodes, i), lane);
            if (child.slot & TREE_LEAF) {
                tree->built_girths[child.slot ^ TREE_LEAF] = girth(&child.box) + FLT_MIN;
            }
        }
    }
}

static void fill(octree *tree, const item_selection *selection, const octree_cells *cells,
                 uint32_t uncut_axis) {
    octree_packer packer = {.tree = tree->tree, .uncut_axis = uncut_axis};
    const pcz_item top = fill_cell(&packer, selection, cells, 0);
    if (top.slot & TREE_LEAF) {
        octree_open_node(&packer);
        block_put(tree->tree.nodes, 0, &top);
    }
    record_girths(tree);
}

bool octree_build(const pcz_host *host, const item_selection *selection, uint32_t uncut_axis,
                  octree *out) {
    octree_cells cells = {0};
    const bool built =
        octree_cells_divide(host, selection, uncut_axis, &cells) && allocate(host, &cells, out);
    if (built) {
        fill(out, selection, &cells, uncut_axis);
    }
    zone_release_array(host, &cells);
    return built;
}

void octree_release(const pcz_host *host, const octree *tree) {
    zone_release(host, tree->tree.leaves.boxes, byte_count(tree), 1);
}

float octree_refit(octree *tree) {
    double growth_sum = 0;
    uint32_t leaves = 0;
    /* Backwards, since children come after their parents. */
    for (uint32_t i = tree->node_count; i-- > 0;) {
        const zone_block node = block_at(tree->tree.nodes, i);
        for (uint32_t lane = 0; lane < BLOCK_LANES; lane++) {
            if (!node.tags->masks[lane]) {
                continue;
            }
            const uint32_t id = node.tags->ids[lane];
            const pcz_item child = block_summary(tree_block(&tree->tree, id), id);
            block_put(node, lane, &child);
            if (id & TREE_LEAF && child.mask) {
                const float ratio = girth(&child.box) / tree->built_girths[id ^ TREE_LEAF];
                const float growth = lesser(ratio, MAX_LEAF_GROWTH);
                growth_sum += growth * growth;
                leaves++;
            }
        }
    }
    return leaves > 0 ? (float)(growth_sum / leaves) : 1;
}
