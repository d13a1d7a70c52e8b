/* The surface: a square wherever a solid block meets air. */
#include "voxel.h"

#include <float.h>

/* A face of a block. Sides 0 to 2 look along -X, -Y and -Z, and 3 to 5 the other way. */
typedef struct face {
    int32_t block[3];
    int side;
    uint32_t number; /* within its chunk */
} face;

typedef struct face_writer {
    const pcz_index *voxels;
    const pcz_geometry_mesh *mesh;
    const pcz_geometry_paint *paint;
} face_writer;

static void first_block_of(const pcz_index *voxels, uint64_t key, int32_t out[3]) {
    for (int axis = X; axis <= Z; axis++) {
        out[axis] = (int32_t)(key % (uint64_t)voxels->chunk_counts[axis]) * CHUNK_SIDE;
        key /= (uint64_t)voxels->chunk_counts[axis];
    }
}

/* Counts a chunk's faces and, given `write`, passes it each in turn. */
static uint32_t each_face(const face_writer *to, uint64_t key,
                          void (*write)(const face_writer *, const face *)) {
    int32_t first[3];
    first_block_of(to->voxels, key, first);
    face at = {.number = 0};
    for (int32_t i = 0; i < CHUNK_SIDE * CHUNK_SIDE * CHUNK_SIDE; i++) {
        at.block[X] = first[X] + i % CHUNK_SIDE;
        at.block[Z] = first[Z] + i / CHUNK_SIDE % CHUNK_SIDE;
        at.block[Y] = first[Y] + i / CHUNK_SIDE / CHUNK_SIDE;
        const bool is_solid = kind_at(to->voxels, at.block) != AIR;
        for (at.side = 0; is_solid && at.side < 6; at.side++) {
            int32_t beside[3] = {at.block[X], at.block[Y], at.block[Z]};
            beside[at.side % 3] += at.side < 3 ? -1 : 1;
            const bool is_open = kind_at(to->voxels, beside) == AIR;
            if (is_open && write) {
                write(to, &at);
            }
            at.number += is_open;
        }
    }
    return at.number;
}

void voxel_refresh(pcz_index *voxels, const int32_t low[3], const int32_t high[3]) {
    int32_t from[3], to[3];
    for (int axis = X; axis <= Z; axis++) {
        const int32_t last = voxels->counts[axis] - 1;
        from[axis] = (low[axis] > 0 ? low[axis] : 0) / CHUNK_SIDE;
        to[axis] = (high[axis] < last ? high[axis] : last) / CHUNK_SIDE;
    }
    const int32_t *counts = voxels->chunk_counts;
    for (int32_t z = from[Z]; z <= to[Z]; z++) {
        for (int32_t y = from[Y]; y <= to[Y]; y++) {
            for (int32_t x = from[X]; x <= to[X]; x++) {
                const int32_t key = (z * counts[Y] + y) * counts[X] + x;
                voxel_chunk *chunk = &voxels->chunks[key];
                chunk->face_count =
                    each_face(&(face_writer){.voxels = voxels}, (uint64_t)key, NULL);
                chunk->version++;
            }
        }
    }
}

static pcz_geometry_chunk describe(const pcz_index *voxels, uint64_t key) {
    const voxel_chunk *own = &voxels->chunks[key];
    pcz_geometry_chunk chunk = {.key = key,
                                .version = own->version,
                                .vertex_count = 4 * own->face_count,
                                .triangle_count = 2 * own->face_count};
    int32_t first[3];
    first_block_of(voxels, key, first);
    for (int axis = X; axis <= Z; axis++) {
        const int32_t left = voxels->counts[axis] - first[axis];
        const double size = voxels->block_size[axis];
        const double length = (left < CHUNK_SIDE ? left : CHUNK_SIDE) * size;
        chunk.origin[axis] = chunk.box.min[axis] = voxels->origin[axis] + first[axis] * size;
        chunk.box.max[axis] = chunk.origin[axis] + length * (1 + FLT_EPSILON); /* as floats round */
    }
    return chunk;
}

void voxel_chunks(const pcz_index *voxels, pcz_geometry_search *search) {
    for (uint64_t key = 0; key < chunk_total(voxels); key++) {
        const pcz_geometry_chunk chunk = describe(voxels, key);
        if (chunk.triangle_count > 0 && search->wants(search, &chunk.box) &&
            !search->take(search, &chunk)) {
            return;
        }
    }
}

/* The corners of a square, anticlockwise. */
static const int32_t square[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};

static void write_shape(const face_writer *to, const face *at) {
    const int along = at->side % 3, is_far = at->side >= 3;
    for (size_t corner = 0; corner < 4; corner++) {
        const size_t vertex = 4 * (size_t)at->number + corner;
        int32_t offset[3];
        offset[along] = is_far;
        offset[(along + 1) % 3] = square[corner][!is_far];
        offset[(along + 2) % 3] = square[corner][is_far];
        for (size_t axis = X; axis <= Z; axis++) {
            const int32_t blocks = at->block[axis] % CHUNK_SIDE + offset[axis];
            to->mesh->positions[3 * vertex + axis] = (float)(blocks * to->voxels->block_size[axis]);
            if (to->mesh->normals) {
                to->mesh->normals[3 * vertex + axis] = (int)axis != along ? 0.0f
                                                       : is_far           ? 1.0f
                                                                          : -1.0f;
            }
        }
    }
    static const uint32_t corners[6] = {0, 1, 2, 0, 2, 3};
    for (size_t i = 0; i < 6; i++) {
        to->mesh->indices[6 * (size_t)at->number + i] = 4 * at->number + corners[i];
    }
}

bool voxel_mesh(const pcz_index *voxels, const pcz_geometry_mesh *mesh) {
    if (mesh->key >= chunk_total(voxels)) {
        return false;
    }
    const pcz_geometry_chunk chunk = describe(voxels, mesh->key);
    if (chunk.version != mesh->version || chunk.vertex_count != mesh->vertex_count ||
        chunk.triangle_count != mesh->triangle_count) {
        return false;
    }
    each_face(&(face_writer){voxels, mesh, NULL}, mesh->key, write_shape);
    return true;
}

/* Each block is a little lighter or darker than its neighbours. */
static float shade_of(const pcz_index *voxels, const int32_t block[3]) {
    const uint32_t hash = (uint32_t)block_number(voxels, block) * 2654435761u;
    return 0.75f + (float)((hash ^ hash >> 15) * 2246822519u >> 24) / 1024;
}

static void write_paint(const face_writer *to, const face *at) {
    const uint8_t kind = kind_at(to->voxels, at->block);
    const size_t number = at->number;
    to->paint->materials[2 * number] = to->paint->materials[2 * number + 1] =
        kind < KIND_COUNT ? kind - 1u : 0;
    for (size_t corner = 0; corner < 4; corner++) {
        float *uv = to->paint->uvs + 2 * (4 * number + corner);
        float *color = to->paint->colors + 4 * (4 * number + corner);
        uv[0] = (float)square[corner][0];
        uv[1] = (float)square[corner][1];
        color[0] = color[1] = color[2] = shade_of(to->voxels, at->block);
    }
}

void voxel_paint(const pcz_index *voxels, const pcz_geometry_mesh *mesh,
                 const pcz_geometry_paint *paint) {
    each_face(&(face_writer){voxels, mesh, paint}, mesh->key, write_paint);
}
