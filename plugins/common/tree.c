#include "common/tree.h"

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
