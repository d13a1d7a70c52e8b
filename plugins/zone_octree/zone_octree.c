/* The "octree" zone type: its options, its searches and its place in the plugin ABI. */
#include "common/kernels.h"
#include "zone_octree/forest.h"

#include <string.h>

static const float DEFAULT_HUGE_SIDE = 1e9f;

struct pcz_index {
    const zone_kernels *kernels;
    octree_forest forest;
};

static pcz_status refuse(const pcz_host *host, pcz_status status, const char *why) {
    host->write_log(host, PCZ_LOG_ERROR, why);
    return status;
}

static pcz_status read_options(const pcz_index_desc *desc, octree_forest *forest) {
    const pcz_option *quadtree = zone_find_option(desc, "quadtree");
    if (quadtree) {
        static const char *const up_axes[] = {"x", "y", "z"};
        for (uint32_t axis = 0; axis < 3; axis++) {
            forest->uncut_axis =
                strcmp(quadtree->string, up_axes[axis]) ? forest->uncut_axis : axis;
        }
        if (forest->uncut_axis == NO_AXIS) {
            return refuse(forest->host, PCZ_ERROR_ARGUMENT,
                          "option \"quadtree\" must name the up axis: x, y or z");
        }
    }
    const pcz_option *huge = zone_find_option(desc, "huge_size");
    if (huge) {
        if (!(huge->real > 0 && huge->real <= PCZ_INDEX_HUGE)) {
            return refuse(forest->host, PCZ_ERROR_ARGUMENT,
                          "option \"huge_size\" must be above 0 and at most 1e30");
        }
        forest->huge_side = (float)huge->real;
    }
    return PCZ_OK;
}

static pcz_status create(const pcz_zone_type *type, const pcz_host *host,
                         const pcz_index_desc *desc, pcz_index **out) {
    (void)type;
    pcz_index index = {.forest = {.host = host,
                                  .list_type = host->find_type(host, "default"),
                                  .huge_side = DEFAULT_HUGE_SIDE,
                                  .uncut_axis = NO_AXIS}};
    if (!index.forest.list_type || !index.forest.list_type->cast ||
        !(index.forest.list_type->flags & PCZ_TYPE_EXACT)) {
        return refuse(host, PCZ_ERROR_PLUGIN,
                      "it needs zone_default's type \"default\", exact and able to cast rays");
    }
    pcz_status status = zone_kernels_choose(host, desc, &index.kernels);
    if (status == PCZ_OK) {
        status = read_options(desc, &index.forest);
    }
    if (status != PCZ_OK) {
        return status;
    }
    pcz_index *made = zone_allocate(host, 1, sizeof index);
    if (!made) {
        return PCZ_ERROR_MEMORY;
    }
    *made = index;
    *out = made;
    return PCZ_OK;
}

static void destroy(pcz_index *index) {
    octree_forest_release(&index->forest);
    zone_release(index->forest.host, index, 1, sizeof *index);
}

static pcz_status apply(pcz_index *index, const pcz_changes *changes) {
    return octree_forest_apply(&index->forest, changes);
}

/* The huge list comes last in each search, since the ABI does not tell us if it was stopped. */
static pcz_status cull(const pcz_index *index, const pcz_region *region, pcz_sink *sink) {
    const octree_forest *forest = &index->forest;
    for (uint32_t i = 0; i < forest->tree_count; i++) {
        if (!index->kernels->cull_tree(&forest->trees[i].tree, region, sink)) {
            return PCZ_OK;
        }
    }
    return forest->huge_list ? forest->list_type->cull(forest->huge_list, region, sink) : PCZ_OK;
}

static pcz_status cast(const pcz_index *index, const pcz_index_ray *ray, pcz_sink *sink) {
    const octree_forest *forest = &index->forest;
    zone_tree trees[FOREST_MAX_TREES];
    for (uint32_t i = 0; i < forest->tree_count; i++) {
        trees[i] = forest->trees[i].tree;
    }
    if (!index->kernels->cast_trees(trees, forest->tree_count, ray, sink)) {
        return PCZ_OK;
    }
    return forest->huge_list ? forest->list_type->cast(forest->huge_list, ray, sink) : PCZ_OK;
}

static pcz_status sift(const pcz_index *index, const pcz_region *region, const pcz_sieve *sieve,
                       pcz_sink *sink) {
    const octree_forest *forest = &index->forest;
    for (uint32_t i = 0; i < forest->tree_count; i++) {
        if (!index->kernels->sift_tree(&forest->trees[i].tree, region, sieve, sink)) {
            return PCZ_OK;
        }
    }
    return forest->huge_list ? forest->list_type->cull(forest->huge_list, region, sink) : PCZ_OK;
}

static void list_cells(const pcz_index *index, pcz_cell_fn take, void *user) {
    for (uint32_t i = 0; i < index->forest.tree_count; i++) {
        tree_list_cells(&index->forest.trees[i].tree, take, user);
    }
}

static const void *extension(const pcz_zone_type *type, const char *id) {
    (void)type;
    static const pcz_ext_cells cells = {sizeof cells, list_cells};
    static const pcz_ext_sieve sieve = {sizeof sieve, sift};
    if (strcmp(id, PCZ_EXT_SIEVE) == 0) {
        return &sieve;
    }
    return strcmp(id, PCZ_EXT_CELLS) == 0 ? &cells : NULL;
}

static const pcz_option_info options[] = {
    {"quadtree", PCZ_OPTION_STRING, "x, y or z: the up axis, along which no cell is cut"},
    {"huge_size", PCZ_OPTION_REAL, "Boxes with a longer side stay out of the tree (default 1e9)"},
    ZONE_SIMD_OPTION,
};

static const pcz_zone_type octree_type = {
    .struct_size = sizeof(pcz_zone_type),
    .flags = PCZ_TYPE_EXACT,
    .name = "octree",
    .create = create,
    .destroy = destroy,
    .apply = apply,
    .cull = cull,
    .cast = cast,
    .extension = extension,
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .summary = "A loose octree that sizes itself, for large or busy zones",
};

const pcz_plugin *PCZ_PLUGIN_ENTRY(uint32_t host_abi) {
    static const pcz_need needs[] = {{"zone_default", 1}};
    static const pcz_zone_type *const types[] = {&octree_type};
    static const pcz_plugin plugin = {
        .struct_size = sizeof(pcz_plugin),
        .abi = PCZ_ABI,
        .id = "zone_octree",
        .version = 1,
        .need_count = 1,
        .type_count = 1,
        .needs = needs,
        .types = types,
    };
    return host_abi >> 16 == PCZ_ABI_MAJOR ? &plugin : NULL;
}
