/* A grid of blocks, each of which is air or one kind of solid. */
#ifndef ZONE_VOXEL_VOXEL_H
#define ZONE_VOXEL_VOXEL_H

#include <pcz/ext/grids.h>
#include <pcz/ext/hits.h>
#include <pcz/ext/materials.h>

#include <string.h>

enum { X, Y, Z };
enum { AIR, STONE, SOIL, GRASS, CRYSTAL, KIND_COUNT };
enum { CHUNK_SIDE = 16 }; /* blocks */

typedef struct voxel_chunk {
    uint32_t face_count, version;
} voxel_chunk;

struct pcz_index {
    const pcz_host *host;
    const pcz_zone_type *octree;
    pcz_index *objects;

    /* One of these options gives the blocks, or neither if there are none. The host keeps both. */
    const uint8_t *blocks, *heights;
    int32_t counts[3];
    double origin[3], block_size[3];

    voxel_chunk *chunks;
    int32_t chunk_counts[3];
    pcz_geometry_material materials[KIND_COUNT - 1];
    void *texture_file;
    size_t texture_size;
};

static inline size_t block_number(const pcz_index *voxels, const int32_t at[3]) {
    const size_t row = (size_t)at[Y] * (size_t)voxels->counts[Z] + (size_t)at[Z];
    return row * (size_t)voxels->counts[X] + (size_t)at[X];
}

/* All round the grid is air. */
static inline uint8_t kind_at(const pcz_index *voxels, const int32_t at[3]) {
    for (int axis = X; axis <= Z; axis++) {
        if (at[axis] < 0 || at[axis] >= voxels->counts[axis]) {
            return AIR;
        }
    }
    if (voxels->blocks) {
        return voxels->blocks[block_number(voxels, at)];
    }
    uint16_t height;
    memcpy(&height, voxels->heights + 2 * block_number(voxels, (int32_t[]){at[X], 0, at[Z]}), 2);
    const int32_t depth = height * voxels->counts[Y] / 65536 - at[Y];
    return depth < 0 ? AIR : depth == 0 ? GRASS : depth < 3 ? SOIL : STONE;
}

static inline size_t chunk_total(const pcz_index *voxels) {
    const int32_t *counts = voxels->chunk_counts;
    return (size_t)counts[X] * (size_t)counts[Y] * (size_t)counts[Z];
}

/* faces.c: brings up to date the chunks that hold any block from `low` to `high`. */
void voxel_refresh(pcz_index *voxels, const int32_t low[3], const int32_t high[3]);

/* The extensions specify the rest. */
void voxel_chunks(const pcz_index *voxels, pcz_geometry_search *search);
bool voxel_mesh(const pcz_index *voxels, const pcz_geometry_mesh *mesh);
void voxel_paint(const pcz_index *voxels, const pcz_geometry_mesh *mesh,
                 const pcz_geometry_paint *paint);

/* rays.c */
bool voxel_hit(const pcz_index *voxels, const pcz_geometry_ray *ray, pcz_geometry_hit *hit);
bool voxel_cast(const pcz_index *voxels, const pcz_geometry_ray *ray, double *distance);
bool voxel_ground(const pcz_index *voxels, double point[3], double normal[3]);

#endif
