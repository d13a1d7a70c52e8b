#include "zone_octree/pack.h"

typedef struct packing {
    octree_packer *packer;
    const pcz_item *items;
} packing;

uint32_t octree_open_node(octree_packer *packer) {
    const uint32_t index = packer->node_count++;
    block_clear(block_at(packer->tree.nodes, index));
    packer->tree.spans[index].first = packer->leaf_count;
    return index;
}

pcz_item octree_close_node(const octree_packer *packer, uint32_t index) {
    leaf_span *span = &packer->tree.spans[index];
    span->count = packer->leaf_count - span->first;
    return block_summary(block_at(packer->tree.nodes, index), index);
}

/* The most that one child of a node over `count` items holds. */
static uint32_t child_capacity(uint32_t count) {
    uint32_t capacity = BLOCK_LANES;
    while (capacity * BLOCK_LANES < count) {
        capacity *= BLOCK_LANES;
    }
    return capacity;
}

uint32_t octree_pack_node_count(uint32_t item_count) {
    if (item_count <= BLOCK_LANES) {
        return 0;
    }
    const uint32_t capacity = child_capacity(item_count);
    return 1 + item_count / capacity * octree_pack_node_count(capacity) +
           octree_pack_node_count(item_count % capacity);
}

/* Orders the entries so that each run of `capacity` is a compact group. */
static void group(item_center *entries, uint32_t count, uint32_t capacity, uint32_t uncut_axis) {
    while (count > capacity) {
        const uint32_t groups = (count + capacity - 1) / capacity;
        const uint32_t low = groups / 2 * capacity;
        centers_select_lowest(entries, count, low, centers_widest_axis(entries, count, uncut_axis));
        group(entries, low, capacity, uncut_axis);
        entries += low;
        count -= low;
    }
}

static pcz_item pack_leaf(const packing *work, const item_center *entries, uint32_t count) {
    const uint32_t index = work->packer->leaf_count++;
    const zone_block leaf = block_at(work->packer->tree.leaves, index);
    for (uint32_t lane = 0; lane < count; lane++) {
        block_put(leaf, lane, &work->items[entries[lane].pick]);
    }
    for (uint32_t lane = count; lane < BLOCK_LANES; lane++) {
        block_vacate(leaf, lane);
    }
    return block_summary(leaf, index | TREE_LEAF);
}

static pcz_item pack_subtree(const packing *work, item_center *entries, uint32_t count) {
    if (count <= BLOCK_LANES) {
        return pack_leaf(work, entries, count);
    }
    const uint32_t index = octree_open_node(work->packer);
    const zone_block node = block_at(work->packer->tree.nodes, index);
    const uint32_t capacity = child_capacity(count);
    group(entries, count, capacity, work->packer->uncut_axis);
    for (uint32_t done = 0, lane = 0; done < count; done += capacity, lane++) {
        const uint32_t share = count - done < capacity ? count - done : capacity;
        const pcz_item child = pack_subtree(work, entries + done, share);
        block_put(node, lane, &child);
    }
    return octree_close_node(work->packer, index);
}

pcz_item octree_pack(octree_packer *packer, const item_selection *selection) {
    item_center entries[CELL_CAPACITY];
    for (uint32_t i = 0; i < selection->count; i++) {
        entries[i] = center_of(&selection->items[selection->picks[i]].box, selection->picks[i]);
    }
    return pack_subtree(&(packing){packer, selection->items}, entries, selection->count);
}
