#include "zone_octree/pack.h"

typedef struct entry {
    float center[3];
    uint32_t pick;
} entry;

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

/* Brings the entries below `pivot` to the front, with no branch to mispredict. */
static inline uint32_t partition(entry *entries, uint32_t count, uint32_t axis, float pivot,
                                 bool or_equal) {
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float center = entries[i].center[axis];
        const entry moved = entries[i];
        entries[i] = entries[front];
        entries[front] = moved;
        front += or_equal ? center <= pivot : center < pivot;
    }
    return front;
}

static float median_of_three(float a, float b, float c) {
    return greater(lesser(a, b), lesser(greater(a, b), c));
}

/* Brings the `wanted` lowest entries to the front. */
static void select_lowest(entry *entries, uint32_t count, uint32_t wanted, uint32_t axis) {
    while (wanted > 0 && wanted < count) {
        const float pivot = median_of_three(entries[0].center[axis], entries[wanted].center[axis],
                                            entries[count / 2].center[axis]);
        uint32_t front = partition(entries, count, axis, pivot, false);
        if (front == 0) {
            front = partition(entries, count, axis, pivot, true);
            if (front >= wanted) {
                return;
            }
        }
        if (front > wanted) {
            count = front;
        } else {
            entries += front;
            count -= front;
            wanted -= front;
        }
    }
}

static uint32_t widest_axis(const entry *entries, uint32_t count, uint32_t uncut_axis) {
    pcz_index_box bounds = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            bounds.min[axis] = lesser(bounds.min[axis], entries[i].center[axis]);
            bounds.max[axis] = greater(bounds.max[axis], entries[i].center[axis]);
        }
    }
    const float sides[3] = {box_side(&bounds, 0), box_side(&bounds, 1), box_side(&bounds, 2)};
    return longest_axis(sides, uncut_axis);
}

/* Orders the entries so that each run of `capacity` is a compact group. */
static void group(entry *entries, uint32_t count, uint32_t capacity, uint32_t uncut_axis) {
    while (count > capacity) {
        const uint32_t groups = (count + capacity - 1) / capacity;
        const uint32_t low = groups / 2 * capacity;
        select_lowest(entries, count, low, widest_axis(entries, count, uncut_axis));
        group(entries, low, capacity, uncut_axis);
        entries += low;
        count -= low;
    }
}

static pcz_item pack_leaf(const packing *work, const entry *entries, uint32_t count) {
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

static pcz_item pack_subtree(const packing *work, entry *entries, uint32_t count) {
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
    entry entries[CELL_CAPACITY];
    for (uint32_t i = 0; i < selection->count; i++) {
        entries[i].pick = selection->picks[i];
        for (uint32_t axis = 0; axis < 3; axis++) {
            entries[i].center[axis] = box_center(&selection->items[entries[i].pick].box, axis);
        }
    }
    return pack_subtree(&(packing){packer, selection->items}, entries, selection->count);
}
