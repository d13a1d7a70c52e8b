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
    return ((size_t)tree->node_capacity + tree->leaf_capacity) * BLOCK_BYTES +
           tree->node_capacity * sizeof *tree->tree.spans +
           tree->leaf_capacity * sizeof *tree->built_girths;
}

typedef struct block_counts {
    uint32_t nodes, leaves;
} block_counts;

static block_counts count_blocks(const octree_cells *cells) {
    block_counts counts = {0};
    for (uint32_t i = 0; i < cells->count; i++) {
        const octree_cell *cell = &cells->items[i];
        counts.nodes += cell->child_count > 0 ? 1 : octree_pack_node_count(cell->count);
        counts.leaves += cell->child_count > 0 ? 0 : blocks_for(cell->count);
    }
    return counts;
}

/* All of a tree is one allocation. */
static bool allocate(const pcz_host *host, block_counts room, octree *tree) {
    /* Even one leaf has a root above it. */
    *tree = (octree){.node_capacity = room.nodes ? room.nodes : 1, .leaf_capacity = room.leaves};
    block_boxes *memory = zone_allocate(host, byte_count(tree), 1);
    if (!memory) {
        return false;
    }
    /* The nodes are read most, and lie in the middle, where huge pages are sure to reach. */
    tree->tree.nodes = blocks_in(memory + tree->leaf_capacity, tree->node_capacity);
    tree->tree.leaves = (zone_block){memory, tree->tree.nodes.tags + tree->node_capacity};
    tree->tree.spans = (leaf_span *)(tree->tree.leaves.tags + tree->leaf_capacity);
    tree->built_girths = (float *)(tree->tree.spans + tree->node_capacity);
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

/* Appends a subtree, and returns the lane that stands for it. */
static pcz_item fill(octree *tree, const item_selection *selection, const octree_cells *cells,
                     uint32_t uncut_axis) {
    octree_packer packer = {tree->tree, tree->node_count, tree->leaf_count, uncut_axis};
    const pcz_item top = fill_cell(&packer, selection, cells, 0);
    if (packer.node_count == 0) {
        octree_open_node(&packer);
        block_put(tree->tree.nodes, 0, &top);
    }
    if (top.slot & TREE_LEAF) {
        tree->built_girths[top.slot ^ TREE_LEAF] = girth(&top.box) + FLT_MIN;
    }
    for (; tree->node_count < packer.node_count; tree->node_count++) {
        for (uint32_t lane = 0; lane < BLOCK_LANES; lane++) {
            const pcz_item child = block_get(block_at(tree->tree.nodes, tree->node_count), lane);
            if (child.slot & TREE_LEAF) {
                tree->built_girths[child.slot ^ TREE_LEAF] = girth(&child.box) + FLT_MIN;
            }
        }
    }
    tree->leaf_count = packer.leaf_count;
    tree->tree.free_path = tree_free_path(&tree->tree, tree->leaf_count);
    tree->built_count += selection->count;
    tree->live_count += selection->count;
    return top;
}

bool octree_build(const pcz_host *host, const item_selection *selection, uint32_t uncut_axis,
                  octree *out) {
    octree_cells cells = {0};
    const bool built = octree_cells_divide(host, selection, uncut_axis, 0, &cells) &&
                       allocate(host, count_blocks(&cells), out);
    if (built) {
        fill(out, selection, &cells, uncut_axis);
    }
    zone_release_array(host, &cells);
    return built;
}

bool octree_reserve(const pcz_host *host, const regrowth *job, uint32_t item_count, octree *out) {
    const uint32_t leaves = blocks_for(item_count) + item_count / 64 + 4 * job->bucket_count;
    if (!allocate(host, (block_counts){job->top_count + leaves / 4, leaves}, out)) {
        return false;
    }
    regrowth_clear_top(job, &out->tree);
    out->node_count = job->top_count;
    return true;
}

pcz_status octree_graft(const pcz_host *host, octree *tree, regrowth *job,
                        const item_selection *selection, uint32_t uncut_axis) {
    pcz_item lane = {.box = box_empty()};
    octree_cells cells = {0};
    pcz_status status = PCZ_OK;
    if (selection->count > 0) {
        const bool divided =
            octree_cells_divide(host, selection, uncut_axis, REGROWTH_MOST_DEPTH, &cells);
        const block_counts needed = divided ? count_blocks(&cells) : (block_counts){0};
        status = !divided ? PCZ_ERROR_MEMORY
                 : needed.nodes > tree->node_capacity - tree->node_count ||
                         needed.leaves > tree->leaf_capacity - tree->leaf_count
                     ? PCZ_ERROR_LIMIT
                     : PCZ_OK;
        lane = status == PCZ_OK ? fill(tree, selection, &cells, uncut_axis) : lane;
    }
    if (status == PCZ_OK) {
        regrowth_attach(job, &tree->tree, &lane);
    }
    zone_release_array(host, &cells);
    return status;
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
