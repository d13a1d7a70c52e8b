#include "common/tree.h"

#include "common/select.h"

/* A tree of fewer leaves is quicker to search all at once. */
enum { LEAST_MEASURED_LEAVES = 64, SAMPLES = 15 };

/* A box's mean shadow is a quarter of its surface. */
static double shadow_of(const pcz_index_box *box) {
    const double x = box_side(box, 0), y = box_side(box, 1), z = box_side(box, 2);
    return (x * y + y * z + z * x) / 2;
}

/* The volume for each unit of shadow, but no less than the leaf is long. */
static float free_path_in(zone_block leaf) {
    pcz_item items[BLOCK_LANES];
    const pcz_item *end = block_unpack(leaf, items);
    double shadow = 0;
    for (const pcz_item *item = items; item < end; item++) {
        shadow += shadow_of(&item->box);
    }
    const pcz_index_box all = block_summary(leaf, 0).box;
    const double volume = (double)box_side(&all, 0) * box_side(&all, 1) * box_side(&all, 2);
    return shadow > 0 && volume < shadow * PCZ_INDEX_HUGE
               ? greater((float)(volume / shadow), box_longest_side(&all))
               : PCZ_INDEX_HUGE;
}

float tree_free_path(const zone_tree *tree, uint32_t leaf_count) {
    if (leaf_count < LEAST_MEASURED_LEAVES) {
        return PCZ_INDEX_HUGE;
    }
    item_center paths[SAMPLES];
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const zone_block leaf = block_at(tree->leaves, i * (leaf_count / SAMPLES));
        paths[i] = (item_center){.center = {free_path_in(leaf)}};
    }
    centers_select_lowest(paths, SAMPLES, SAMPLES / 2 + 1, 0);
    float median = 0;
    for (uint32_t i = 0; i <= SAMPLES / 2; i++) {
        median = greater(median, paths[i].center[0]);
    }
    return median;
}

void tree_list_cells(const zone_tree *tree, pcz_cell_fn take, void *user) {
    struct {
        uint32_t node, lane;
    } path[TREE_MAX_DEPTH] = {{0}};
    for (uint32_t depth = 0; depth > 0 || path[0].lane < BLOCK_LANES;) {
        if (path[depth].lane == BLOCK_LANES) {
            depth--;
            continue;
        }
        const pcz_item child =
            block_get(block_at(tree->nodes, path[depth].node), path[depth].lane++);
        if (child.mask) {
            take(user, &child.box, depth);
        }
        if (child.mask && !(child.slot & TREE_LEAF)) {
            path[++depth].node = child.slot;
            path[depth].lane = 0;
        }
    }
}
