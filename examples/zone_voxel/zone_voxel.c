/* The "voxel" zone type: blocks that can be dug, and an octree for the objects among them. */
#include "voxel.h"

#include <pcz/ext/files.h>
#include <pcz/ext/sieve.h>

#include <math.h>
#include <stdio.h>

enum { MOST_SIDE = 4096, DEFAULT_LAYERS = 32, MOST_TEXTURE_SIZE = 1 << 24 };

static const pcz_option_info options[] = {
    {"blocks", PCZ_OPTION_BYTES, "A byte each: 0 air, 1 stone, 2 soil, 3 grass, 4 crystal"},
    {"heights", PCZ_OPTION_BYTES, "Or 16 bits for each stack of blocks, which cannot be dug"},
    {"columns", PCZ_OPTION_INTEGER, "Blocks along X, which changes fastest in the bytes"},
    {"rows", PCZ_OPTION_INTEGER, "Blocks along Z"},
    {"layers", PCZ_OPTION_INTEGER, "Blocks along Y, which changes slowest (default 32)"},
    {"size_x", PCZ_OPTION_REAL, "The width of them all (default: 1 for each block)"},
    {"size_y", PCZ_OPTION_REAL, "Their height"},
    {"size_z", PCZ_OPTION_REAL, "Their depth"},
    {"origin_x", PCZ_OPTION_REAL, "The least corner of the first block (default 0)"},
    {"origin_y", PCZ_OPTION_REAL, "Its Y"},
    {"origin_z", PCZ_OPTION_REAL, "Its Z"},
    {"texture", PCZ_OPTION_BYTES, "A picture for each face (default: zone_voxel.png)"},
};

/* All zero if it was not given. */
static pcz_option find_option(const pcz_index_desc *desc, const char *name) {
    for (uint32_t i = 0; i < desc->option_count; i++) {
        if (strcmp(desc->options[i].name, name) == 0) {
            return desc->options[i];
        }
    }
    return (pcz_option){0};
}

static pcz_status refuse(const pcz_index *voxels, const char *why) {
    voxels->host->write_log(voxels->host, PCZ_LOG_ERROR, why);
    return PCZ_ERROR_ARGUMENT;
}

static pcz_status read_grid(pcz_index *voxels, const pcz_index_desc *desc, uint64_t byte_count) {
    static const char *const names[3][3] = {{"columns", "size_x", "origin_x"},
                                            {"layers", "size_y", "origin_y"},
                                            {"rows", "size_z", "origin_z"}};
    uint64_t wanted = 1;
    for (int axis = X; axis <= Z; axis++) {
        const pcz_option given = find_option(desc, names[axis][0]);
        const pcz_option size = find_option(desc, names[axis][1]);
        const int64_t count = given.name || axis != Y ? given.integer : DEFAULT_LAYERS;
        if (count < 1 || count > MOST_SIDE) {
            return refuse(voxels, "columns, rows and layers must each be from 1 to 4096");
        }
        voxels->counts[axis] = (int32_t)count;
        voxels->chunk_counts[axis] = (int32_t)(count + CHUNK_SIDE - 1) / CHUNK_SIDE;
        voxels->block_size[axis] = size.name ? size.real / (double)count : 1;
        voxels->origin[axis] = find_option(desc, names[axis][2]).real;
        if (!(voxels->block_size[axis] > 1e-6 && size.real + fabs(voxels->origin[axis]) < 1e12)) {
            return refuse(voxels, "a block must be larger than 1e-6, and within 1e12 of zero");
        }
        wanted *= voxels->blocks || axis != Y ? (uint64_t)count : sizeof(uint16_t);
    }
    return byte_count == wanted
               ? PCZ_OK
               : refuse(voxels, "its data has the wrong length for its columns, rows and layers");
}

/* Null if there is none. */
static FILE *open_own_file(const pcz_host *host, const char *name) {
    const pcz_ext_files *files = host->extension(host, PCZ_EXT_FILES);
    const char *folder = files ? files->folder(host, "zone_voxel") : NULL;
    char path[4096];
    const bool fits =
        folder && snprintf(path, sizeof path, "%s%s", folder, name) < (int)sizeof path;
    return fits ? fopen(path, "rb") : NULL;
}

/* With no such file, the blocks are plain. */
static pcz_status read_own_texture(pcz_index *voxels, pcz_geometry_image *out) {
    FILE *file = open_own_file(voxels->host, "zone_voxel.png");
    if (!file) {
        return PCZ_OK;
    }
    const long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    if (size > 0 && size <= MOST_TEXTURE_SIZE && fseek(file, 0, SEEK_SET) == 0) {
        voxels->texture_size = (size_t)size;
        voxels->texture_file = voxels->host->allocate(voxels->host, voxels->texture_size, 1);
    }
    if (voxels->texture_file && fread(voxels->texture_file, voxels->texture_size, 1, file) == 1) {
        *out = (pcz_geometry_image){voxels->texture_file, voxels->texture_size};
    }
    fclose(file);
    return voxels->texture_size && !voxels->texture_file ? PCZ_ERROR_MEMORY : PCZ_OK;
}

static pcz_status make_materials(pcz_index *voxels, const pcz_index_desc *desc) {
    static const pcz_geometry_material kinds[KIND_COUNT - 1] = {
        {"stone", {0.42f, 0.42f, 0.45f}, .roughness = 0.9f},
        {"soil", {0.33f, 0.19f, 0.09f}, .roughness = 1},
        {"grass", {0.17f, 0.42f, 0.09f}, .roughness = 1},
        {"crystal", {0.3f, 0.7f, 0.9f}, .emissive = {0.05f, 0.3f, 0.5f}, .roughness = 0.2f},
    };
    const pcz_option given = find_option(desc, "texture");
    pcz_geometry_image image = {given.byte_count ? given.bytes : NULL, given.byte_count};
    const pcz_status status = given.name ? PCZ_OK : read_own_texture(voxels, &image);
    for (int i = 0; i < KIND_COUNT - 1; i++) {
        voxels->materials[i] = kinds[i];
        voxels->materials[i].image = image;
        voxels->materials[i].flags = PCZ_GEOMETRY_NEAREST;
    }
    return status;
}

static pcz_status make_surface(pcz_index *voxels, const pcz_index_desc *desc) {
    const pcz_option blocks = find_option(desc, "blocks"), heights = find_option(desc, "heights");
    if (!blocks.name == !heights.name) {
        return desc->option_count ? refuse(voxels, "give it either blocks or heights") : PCZ_OK;
    }
    voxels->blocks = blocks.bytes;
    voxels->heights = heights.bytes;
    const pcz_status status = read_grid(voxels, desc, blocks.byte_count + heights.byte_count);
    if (status != PCZ_OK) {
        return status;
    }
    const size_t size = chunk_total(voxels) * sizeof(voxel_chunk);
    voxels->chunks = voxels->host->allocate(voxels->host, size, _Alignof(voxel_chunk));
    if (!voxels->chunks) {
        return PCZ_ERROR_MEMORY;
    }
    memset(voxels->chunks, 0, size);
    voxel_refresh(voxels, (int32_t[3]){0}, voxels->counts);
    return make_materials(voxels, desc);
}

static void destroy(pcz_index *voxels) {
    const pcz_host *host = voxels->host;
    if (voxels->objects) {
        voxels->octree->destroy(voxels->objects);
    }
    host->release(host, voxels->texture_file, voxels->texture_size, 1);
    host->release(host, voxels->chunks, chunk_total(voxels) * sizeof(voxel_chunk),
                  _Alignof(voxel_chunk));
    host->release(host, voxels, sizeof *voxels, _Alignof(pcz_index));
}

static pcz_status create(const pcz_zone_type *type, const pcz_host *host,
                         const pcz_index_desc *desc, pcz_index **out) {
    (void)type;
    pcz_index *voxels = host->allocate(host, sizeof *voxels, _Alignof(pcz_index));
    if (!voxels) {
        return PCZ_ERROR_MEMORY;
    }
    *voxels = (pcz_index){.host = host, .octree = host->find_type(host, "octree")};
    const pcz_index_desc plain = {.struct_size = sizeof plain};
    pcz_status status = make_surface(voxels, desc);
    if (status == PCZ_OK) {
        status = voxels->octree->create(voxels->octree, host, &plain, &voxels->objects);
    }
    if (status != PCZ_OK) {
        destroy(voxels);
        return status;
    }
    *out = voxels;
    return PCZ_OK;
}

static pcz_status apply(pcz_index *voxels, const pcz_changes *changes) {
    return voxels->octree->apply(voxels->objects, changes);
}

static pcz_status cull(const pcz_index *voxels, const pcz_region *region, pcz_sink *sink) {
    return voxels->octree->cull(voxels->objects, region, sink);
}

static pcz_status cast(const pcz_index *voxels, const pcz_index_ray *ray, pcz_sink *sink) {
    return voxels->octree->cast(voxels->objects, ray, sink);
}

/* Lets occlusion reject the octree's cells whole. */
static pcz_status sift(const pcz_index *voxels, const pcz_region *region, const pcz_sieve *sieve,
                       pcz_sink *sink) {
    const pcz_zone_type *octree = voxels->octree;
    const pcz_ext_sieve *own = octree->extension ? octree->extension(octree, PCZ_EXT_SIEVE) : NULL;
    return own ? own->cull(voxels->objects, region, sieve, sink) : cull(voxels, region, sink);
}

static bool bounds(const pcz_index *voxels, pcz_geometry_box *out) {
    for (int axis = X; axis <= Z; axis++) {
        out->min[axis] = voxels->origin[axis];
        out->max[axis] = out->min[axis] + voxels->counts[axis] * voxels->block_size[axis];
    }
    return voxels->chunks != NULL;
}

static const pcz_geometry_material *list_materials(const pcz_index *voxels, uint32_t *count) {
    *count = KIND_COUNT - 1;
    return voxels->materials;
}

static bool describe_grid(const pcz_index *voxels, const char *option, pcz_grid *out) {
    const int32_t *counts = voxels->counts;
    *out = (pcz_grid){(uint32_t)counts[X], (uint32_t)counts[Z], (uint32_t)counts[Y], 1};
    return strcmp(option, "blocks") == 0;
}

/* Digging a block also uncovers those beside it, which may be in other chunks. */
static pcz_status edited(pcz_index *voxels, const pcz_grid_edit *edit) {
    const int32_t low[3] = {(int32_t)edit->column - 1, (int32_t)edit->layer - 1,
                            (int32_t)edit->row - 1};
    const int32_t high[3] = {(int32_t)(edit->column + edit->columns),
                             (int32_t)(edit->layer + edit->layers),
                             (int32_t)(edit->row + edit->rows)};
    voxel_refresh(voxels, low, high);
    return PCZ_OK;
}

/* For `pcz plugin-check`: two chunks, with a floor under a roof where they meet. */
static const uint8_t sample_blocks[4][2][19] = {
    {{1, 1, [13] = 1, 1, 1, 1, 2, 2}, {[14] = 1, 1, 1, 1, 1}},
    {{3, [14] = 4, [18] = 1}},
    {{0}, {[15] = 9}},
    {{[14] = 2, 2, 2, 3}, {[5] = 3, [15] = 1, 1}},
};
static const pcz_option sample_options[] = {
    {"blocks", PCZ_OPTION_BYTES, .bytes = sample_blocks, .byte_count = sizeof sample_blocks},
    {"columns", PCZ_OPTION_INTEGER, .integer = 19},
    {"rows", PCZ_OPTION_INTEGER, .integer = 2},
    {"layers", PCZ_OPTION_INTEGER, .integer = 4},
    {"size_z", PCZ_OPTION_REAL, .real = 7},
    {"origin_y", PCZ_OPTION_REAL, .real = -30},
};

static const void *extension(const pcz_zone_type *type, const char *id) {
    static const pcz_ext_geometry geometry = {
        .struct_size = sizeof geometry,
        .bounds = bounds,
        .chunks = voxel_chunks,
        .mesh = voxel_mesh,
        .cast = voxel_cast,
        .ground = voxel_ground,
        .sample_options = sample_options,
        .sample_option_count = sizeof sample_options / sizeof *sample_options,
    };
    static const pcz_ext_sieve sieve = {sizeof sieve, sift};
    static const pcz_ext_materials materials = {sizeof materials, list_materials, voxel_paint};
    static const pcz_ext_hits hits = {sizeof hits, voxel_hit};
    static const pcz_ext_grids grids = {sizeof grids, describe_grid, edited};
    (void)type;
    return strcmp(id, PCZ_EXT_GEOMETRY) == 0    ? (const void *)&geometry
           : strcmp(id, PCZ_EXT_MATERIALS) == 0 ? (const void *)&materials
           : strcmp(id, PCZ_EXT_HITS) == 0      ? (const void *)&hits
           : strcmp(id, PCZ_EXT_GRIDS) == 0     ? (const void *)&grids
           : strcmp(id, PCZ_EXT_SIEVE) == 0     ? (const void *)&sieve
                                                : NULL;
}

static const pcz_zone_type voxel_type = {
    .struct_size = sizeof voxel_type,
    .flags = PCZ_TYPE_EXACT,
    .name = "voxel",
    .create = create,
    .destroy = destroy,
    .apply = apply,
    .cull = cull,
    .cast = cast,
    .extension = extension,
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .summary = "Blocks with caves, and an octree for what is among them",
};

const pcz_plugin *PCZ_PLUGIN_ENTRY(uint32_t host_abi) {
    static const pcz_need needs[] = {{"zone_octree", 1}};
    static const pcz_zone_type *const types[] = {&voxel_type};
    static const pcz_plugin plugin = {
        .struct_size = sizeof plugin,
        .abi = PCZ_ABI,
        .id = "zone_voxel",
        .version = 1,
        .needs = needs,
        .need_count = 1,
        .types = types,
        .type_count = 1,
    };
    return host_abi >> 16 == PCZ_ABI_MAJOR ? &plugin : NULL;
}
