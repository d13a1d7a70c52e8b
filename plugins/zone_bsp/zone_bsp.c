/* The "bsp" zone type: its searches and its place in the plugin ABI. */
#include "common/kernels.h"
#include "zone_bsp/upkeep.h"

#include <pcz/ext/order.h>

#include <string.h>

struct pcz_index {
    const zone_kernels *kernels;
    bsp_index bsp;
};

#define EACH_TREE(index, tree)                                                                     \
    for (const bsp_tree *(tree) = (index)->bsp.trees;                                              \
         (tree) < (index)->bsp.trees + 2 && (tree)->node_count > 0; (tree)++)

static pcz_status create(const pcz_zone_type *type, const pcz_host *host,
                         const pcz_index_desc *desc, pcz_index **out) {
    (void)type;
    const zone_kernels *kernels = NULL;
    const pcz_status status = zone_kernels_choose(host, desc, &kernels);
    if (status != PCZ_OK) {
        return status;
    }
    pcz_index *index = zone_allocate(host, 1, sizeof *index);
    if (!index) {
        return PCZ_ERROR_MEMORY;
    }
    *index = (pcz_index){.kernels = kernels, .bsp.trees[0].host = host};
    *out = index;
    return PCZ_OK;
}

static void destroy(pcz_index *index) {
    bsp_release(&index->bsp);
    zone_release(index->bsp.trees[0].host, index, 1, sizeof *index);
}

static pcz_status apply(pcz_index *index, const pcz_changes *changes) {
    return bsp_apply(&index->bsp, changes);
}

static pcz_status cull(const pcz_index *index, const pcz_region *region, pcz_sink *sink) {
    EACH_TREE (index, part) {
        const zone_tree tree = bsp_search_tree(part);
        if (!index->kernels->cull_tree(&tree, region, sink)) {
            break;
        }
    }
    return PCZ_OK;
}

static pcz_status cast(const pcz_index *index, const pcz_index_ray *ray, pcz_sink *sink) {
    zone_tree trees[2];
    uint32_t count = 0;
    EACH_TREE (index, part) {
        trees[count++] = bsp_search_tree(part);
    }
    index->kernels->cast_trees(trees, count, ray, sink);
    return PCZ_OK;
}

typedef struct eye_order {
    zone_lane_order base;
    const bsp_partition *partitions;
    const float *eye;
} eye_order;

/* Nothing on the far side of a plane can hide anything on the eye's side. */
static uint32_t list_side(const bsp_partition *partition, uint8_t side, const float eye[3],
                          uint8_t *lanes) {
    if (side == BSP_NOTHING) {
        return 0;
    }
    if (side < BSP_PLANE) {
        *lanes = side;
        return 1;
    }
    const bsp_plane *plane = &partition->planes[side - BSP_PLANE];
    const bool below = eye[plane->axis] < plane->position;
    const bsp_side order[] = {below ? BSP_BELOW : BSP_ABOVE, BSP_ACROSS,
                              below ? BSP_ABOVE : BSP_BELOW};
    uint32_t count = 0;
    for (int i = 0; i < BSP_SIDES; i++) {
        count += list_side(partition, plane->sides[order[i]], eye, lanes + count);
    }
    return count;
}

static uint32_t list_near_first(const zone_lane_order *base, uint32_t node, uint8_t *lanes) {
    const eye_order *order = (const eye_order *)base;
    return list_side(&order->partitions[node], order->partitions[node].top, order->eye, lanes);
}

static pcz_status cull_near_first(const pcz_index *index, const pcz_region *region,
                                  const float eye[3], pcz_sink *sink) {
    EACH_TREE (index, part) {
        const zone_tree tree = bsp_search_tree(part);
        const eye_order order = {{list_near_first}, part->partitions.items, eye};
        if (!index->kernels->cull_tree_in_order(&tree, region, &order.base, sink)) {
            break;
        }
    }
    return PCZ_OK;
}

static pcz_status sift(const pcz_index *index, const pcz_region *region, const pcz_sieve *sieve,
                       pcz_sink *sink) {
    EACH_TREE (index, part) {
        const zone_tree tree = bsp_search_tree(part);
        if (!index->kernels->sift_tree(&tree, region, sieve, sink)) {
            break;
        }
    }
    return PCZ_OK;
}

static void list_cells(const pcz_index *index, pcz_cell_fn take, void *user) {
    EACH_TREE (index, part) {
        const zone_tree tree = bsp_search_tree(part);
        tree_list_cells(&tree, take, user);
    }
}

static const void *extension(const pcz_zone_type *type, const char *id) {
    (void)type;
    static const pcz_ext_order order = {sizeof order, cull_near_first};
    static const pcz_ext_cells cells = {sizeof cells, list_cells};
    static const pcz_ext_sieve sieve = {sizeof sieve, sift};
    if (strcmp(id, PCZ_EXT_SIEVE) == 0) {
        return &sieve;
    }
    if (strcmp(id, PCZ_EXT_CELLS) == 0) {
        return &cells;
    }
    return strcmp(id, PCZ_EXT_ORDER) == 0 ? &order : NULL;
}

static const pcz_option_info options[] = {ZONE_SIMD_OPTION};

static const pcz_zone_type bsp_type = {
    .struct_size = sizeof(pcz_zone_type),
    .flags = PCZ_TYPE_EXACT,
    .name = "bsp",
    .create = create,
    .destroy = destroy,
    .apply = apply,
    .cull = cull,
    .cast = cast,
    .extension = extension,
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .summary = "A BSP tree with front-to-back order, for still, uneven scenes",
};

const pcz_plugin *PCZ_PLUGIN_ENTRY(uint32_t host_abi) {
    static const pcz_zone_type *const types[] = {&bsp_type};
    static const pcz_plugin plugin = {
        .struct_size = sizeof(pcz_plugin),
        .abi = PCZ_ABI,
        .id = "zone_bsp",
        .version = 1,
        .type_count = 1,
        .types = types,
    };
    return host_abi >> 16 == PCZ_ABI_MAJOR ? &plugin : NULL;
}
