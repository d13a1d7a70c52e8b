/* The kernels, written once over the operations that each instruction set's file defines before it
 * includes this. */
#include "common/simd/cast.h"
#include "common/simd/cull.h"
#include "common/simd/sift.h"

const zone_kernels KERNELS = {
    .name = KERNELS_NAME,
    .cull_list = cull_list,
    .cast_list = cast_list,
    .cull_tree = cull_tree,
    .cast_tree = cast_tree,
    .cull_tree_in_order = cull_tree_in_order,
    .sift_list = sift_list,
    .sift_tree = sift_tree,
};
