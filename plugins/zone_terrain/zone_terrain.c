/* The "terrain" zone type: a surface of its own, and an octree for its objects. */
#include "common/services.h"
#include "zone_terrain/terrain.h"

#include <pcz/ext/sieve.h>

struct pcz_index {
    const pcz_zone_type *octree;
    pcz_index *objects;
    terrain land;
};

static void destroy(pcz_index *index) {
    if (index->objects) {
        index->octree->destroy(index->objects);
    }
    terrain_release(&index->land);
    zone_release(index->land.host, index, 1, sizeof *index);
}

static pcz_status fill(pcz_index *index, const pcz_index_desc *desc) {
    const pcz_status status = terrain_read_options(&index->land, desc);
    if (status != PCZ_OK) {
        return status;
    }
    if (index->land.samples && !terrain_build(&index->land)) {
        return PCZ_ERROR_MEMORY;
    }
    const pcz_index_desc plain = {.struct_size = sizeof plain};
    return index->octree->create(index->octree, index->land.host, &plain, &index->objects);
}

static pcz_status create(const pcz_zone_type *type, const pcz_host *host,
                         const pcz_index_desc *desc, pcz_index **out) {
    (void)type;
    const pcz_zone_type *octree = host->find_type(host, "octree");
    if (!octree || !octree->cast || !(octree->flags & PCZ_TYPE_EXACT)) {
        host->write_log(host, PCZ_LOG_ERROR,
                        "it needs zone_octree's type \"octree\", exact and able to cast rays");
        return PCZ_ERROR_PLUGIN;
    }
    pcz_index *index = zone_allocate(host, 1, sizeof *index);
    if (!index) {
        return PCZ_ERROR_MEMORY;
    }
    *index = (pcz_index){.octree = octree, .land.host = host};
    const pcz_status status = fill(index, desc);
    if (status != PCZ_OK) {
        destroy(index);
        return status;
    }
    *out = index;
    return PCZ_OK;
}

static pcz_status apply(pcz_index *index, const pcz_changes *changes) {
    return index->octree->apply(index->objects, changes);
}

static pcz_status cull(const pcz_index *index, const pcz_region *region, pcz_sink *sink) {
    return index->octree->cull(index->objects, region, sink);
}

static pcz_status cast(const pcz_index *index, const pcz_index_ray *ray, pcz_sink *sink) {
    return index->octree->cast(index->objects, ray, sink);
}

static pcz_status sift(const pcz_index *index, const pcz_region *region, const pcz_sieve *sieve,
                       pcz_sink *sink) {
    const pcz_zone_type *octree = index->octree;
    const pcz_ext_sieve *own = octree->extension ? octree->extension(octree, PCZ_EXT_SIEVE) : NULL;
    return own ? own->cull(index->objects, region, sieve, sink) : cull(index, region, sink);
}

static bool surface_bounds(const pcz_index *index, pcz_geometry_box *out) {
    if (index->land.samples) {
        *out = terrain_tile_box(&index->land, root_tile(&index->land));
    }
    return index->land.samples != NULL;
}

static void surface_chunks(const pcz_index *index, pcz_geometry_search *search) {
    terrain_chunks(&index->land, search);
}

static bool surface_mesh(const pcz_index *index, const pcz_geometry_mesh *mesh) {
    return terrain_mesh(&index->land, mesh);
}

static bool surface_cast(const pcz_index *index, const pcz_geometry_ray *ray, double *distance) {
    pcz_geometry_hit hit = {0};
    const bool found = terrain_cast(&index->land, ray, &hit);
    *distance = hit.distance;
    return found;
}

static bool surface_hit(const pcz_index *index, const pcz_geometry_ray *ray,
                        pcz_geometry_hit *hit) {
    return terrain_cast(&index->land, ray, hit);
}

static const pcz_geometry_material *surface_materials(const pcz_index *index, uint32_t *count) {
    *count = 1;
    return &index->land.material;
}

static void surface_paint(const pcz_index *index, const pcz_geometry_mesh *mesh,
                          const pcz_geometry_paint *paint) {
    terrain_paint(&index->land, mesh, paint);
}

static bool surface_ground(const pcz_index *index, double point[3], double normal[3]) {
    return terrain_ground(&index->land, point, normal);
}

static pcz_status surface_patch(pcz_index *index, const pcz_geometry_patch *patch) {
    return terrain_patch(&index->land, patch);
}

/* Rough ground that is not square, is several chunks wide, and has a hole. */
enum { SAMPLE_COLUMNS = 21, SAMPLE_ROWS = 12 };
static const uint16_t sample_heights[SAMPLE_ROWS][SAMPLE_COLUMNS] = {[0] = {9000, [20] = 700},
                                                                     [3] = {[4] = 65535, 30000},
                                                                     [8] = {[7] = 200, 41000, 5000},
                                                                     [11] = {[16] = 22000}};
static const uint8_t sample_holes[SAMPLE_ROWS - 1][SAMPLE_COLUMNS - 1] = {[2] = {[17] = 1}};
static const pcz_option sample_options[] = {
    {"heights", PCZ_OPTION_BYTES, .bytes = sample_heights, .byte_count = sizeof sample_heights},
    {"holes", PCZ_OPTION_BYTES, .bytes = sample_holes, .byte_count = sizeof sample_holes},
    {"columns", PCZ_OPTION_INTEGER, .integer = SAMPLE_COLUMNS},
    {"rows", PCZ_OPTION_INTEGER, .integer = SAMPLE_ROWS},
    {"size_y", PCZ_OPTION_REAL, .real = 4},
    {"origin_x", PCZ_OPTION_REAL, .real = -300},
    {"chunk_size", PCZ_OPTION_INTEGER, .integer = 8},
};

static const void *extension(const pcz_zone_type *type, const char *id) {
    static const pcz_ext_geometry geometry = {
        .struct_size = sizeof(pcz_ext_geometry),
        .bounds = surface_bounds,
        .chunks = surface_chunks,
        .mesh = surface_mesh,
        .cast = surface_cast,
        .ground = surface_ground,
        .patch = surface_patch,
        .sample_options = sample_options,
        .sample_option_count = sizeof sample_options / sizeof *sample_options,
    };
    static const pcz_ext_sieve sieve = {sizeof sieve, sift};
    static const pcz_ext_hits hits = {sizeof hits, surface_hit};
    static const pcz_ext_materials materials = {sizeof materials, surface_materials, surface_paint};
    (void)type;
    return strcmp(id, PCZ_EXT_GEOMETRY) == 0    ? (const void *)&geometry
           : strcmp(id, PCZ_EXT_SIEVE) == 0     ? (const void *)&sieve
           : strcmp(id, PCZ_EXT_HITS) == 0      ? (const void *)&hits
           : strcmp(id, PCZ_EXT_MATERIALS) == 0 ? (const void *)&materials
                                                : NULL;
}

static const pcz_option_info options[] = {
    {"heights", PCZ_OPTION_BYTES, "The samples, row after row, in this machine's byte order"},
    {"format", PCZ_OPTION_STRING, "u16 (the default) or f32"},
    {"columns", PCZ_OPTION_INTEGER, "Samples along X, from 2 to 32769"},
    {"rows", PCZ_OPTION_INTEGER, "Samples along Z, from 2 to 32769"},
    {"holes", PCZ_OPTION_BYTES, "A byte for each cell, row after row; any but zero is a hole"},
    {"size_x", PCZ_OPTION_REAL, "From the first column to the last (default: 1 for each cell)"},
    {"size_y", PCZ_OPTION_REAL, "The height of a sample of 65535, or of 1.0 (default 1)"},
    {"size_z", PCZ_OPTION_REAL, "From the first row to the last (default: 1 for each cell)"},
    {"origin_x", PCZ_OPTION_REAL, "Where the first column is (default 0)"},
    {"origin_y", PCZ_OPTION_REAL, "The height of a sample of zero (default 0)"},
    {"origin_z", PCZ_OPTION_REAL, "Where the first row is (default 0)"},
    {"chunk_size", PCZ_OPTION_INTEGER, "Quads along a chunk: 8, 16, 32 (the default), 64 or 128"},
    {"pixel_error", PCZ_OPTION_REAL, "How far the drawn surface may be from the true (default 3)"},
    {"mask", PCZ_OPTION_INTEGER, "Views and rays that share no bit pass it by (default: all bits)"},
    {"texture", PCZ_OPTION_BYTES, "A PNG, JPEG or WebP file, stretched over all of it"},
    {"detail_texture", PCZ_OPTION_BYTES, "Another, which repeats, and multiplies the first"},
    {"detail_repeats", PCZ_OPTION_REAL, "How often it does so along X (default: every 8 cells)"},
};

static const pcz_zone_type terrain_type = {
    .struct_size = sizeof(pcz_zone_type),
    .flags = PCZ_TYPE_EXACT,
    .name = "terrain",
    .create = create,
    .destroy = destroy,
    .apply = apply,
    .cull = cull,
    .cast = cast,
    .extension = extension,
    .options = options,
    .option_count = sizeof options / sizeof *options,
    .summary = "Ground from a heightmap, with an octree for what stands on it",
};

const pcz_plugin *PCZ_PLUGIN_ENTRY(uint32_t host_abi) {
    static const pcz_need needs[] = {{"zone_octree", 1}};
    static const pcz_zone_type *const types[] = {&terrain_type};
    static const pcz_plugin plugin = {
        .struct_size = sizeof(pcz_plugin),
        .abi = PCZ_ABI,
        .id = "zone_terrain",
        .version = 1,
        .need_count = 1,
        .type_count = 1,
        .needs = needs,
        .types = types,
    };
    return host_abi >> 16 == PCZ_ABI_MAJOR ? &plugin : NULL;
}
