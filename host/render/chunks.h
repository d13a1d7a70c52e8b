/* The meshes of zones' own surfaces, kept on the GPU for as long as each picture wants them. */
#ifndef PCZ_RENDER_CHUNKS_H
#define PCZ_RENDER_CHUNKS_H

#include "base/array.h"
#include "render/uploads.h"

#include <pcz/geometry.h>

/* The triangles of a chunk that have one material. */
typedef struct chunk_part {
    pcz_material material;
    pcz_surface surface; /* with no arrays */
    gpu_surface gpu;     /* whose buffers are the chunk's */
} chunk_part;

typedef struct held_chunk {
    pcz_chunk chunk;
    bool wanted;
    pcz_surface surface; /* all of it, with no arrays */
    gpu_surface gpu;
    chunk_part *parts;
    uint32_t part_count;
} held_chunk;

/* Sorted by zone, key and version. All zero is an empty one. */
typedef ARRAY(held_chunk) held_chunks;

/* Makes it hold these chunks too. `wanted` may be null. */
pcz_status chunks_hold(held_chunks *held, uploads *table, const pcz_world *world,
                       const pcz_chunks *wanted);

/* One that it holds. */
const held_chunk *chunks_find(const held_chunks *held, const pcz_chunk *chunk);

/* Drops those that have not been asked for since the last call. */
void chunks_drop_unwanted(held_chunks *held, const uploads *table);

void chunks_release(held_chunks *held, const uploads *table);

#endif
