/* The kernels, written once over the operations that each instruction set's file defines before it
 * includes this. */
#include "common/simd/cast.h"
#include "common/simd/cull.h"
#include "common/simd/nearest.h"
#include "common/simd/sift.h"

KERNEL bool cast_trees(const zone_tree *trees, uint32_t count, const pcz_index_ray *ray,
                       pcz_sink *sink) {
    if (ray->eager) {
        return count == 0 || cast_near_first(trees, count, ray, sink);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!cast_tree(&trees[i], ray, sink)) {
            return false;
        }
    }
    return true;
}

const zone_kernels KERNELS = {
    .name = KERNELS_NAME,
    .cull_list = cull_list,
    .cast_list = cast_list,
    .cull_tree = cull_tree,
    .cast_trees = cast_trees,
    .cull_tree_in_order = cull_tree_in_order,
    .sift_list = sift_list,
    .sift_tree = sift_tree,
};
