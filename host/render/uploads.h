/* A level's meshes and images as the GPU has them, each uploaded when it is first asked for. */
#ifndef PCZ_RENDER_UPLOADS_H
#define PCZ_RENDER_UPLOADS_H

#include "base/array.h"
#include "base/key_map.h"
#include "render/look.h"

#include <pcz/level.h>

#include <epoxy/gl.h>

enum { ATTRIBUTE_POSITION, ATTRIBUTE_NORMAL, ATTRIBUTE_UV, ATTRIBUTE_COLOR, ATTRIBUTE_COUNT };

typedef struct gpu_surface {
    GLuint vertex_array, buffer;
    uint32_t first_triangle;
    GLuint texture, emissive_texture, detail_texture; /* zero if it has none */
    float detail_repeats[2];
    look look;
} gpu_surface;

typedef struct upload {
    uint64_t key;
    GLuint texture;        /* of an image */
    gpu_surface *surfaces; /* of a mesh */
    uint32_t surface_count;
} upload;

/* It is empty with only the allocator and the log set. */
typedef struct uploads {
    pcz_allocator allocator;
    pcz_log log;
    ARRAY(upload) all;
    key_map by_key;
    uint64_t pixel_count; /* of all its textures */
} uploads;

/* One for each surface of the mesh, valid until the table is cleared. Null if memory ran out. */
const gpu_surface *uploads_mesh(uploads *table, const pcz_mesh *mesh);

/* The same for a node's mesh as it is posed, which is kept in `poses` by the node's handle. The
 * mesh is in `table` already. */
const gpu_surface *uploads_pose(uploads *poses, const uploads *table, const pcz_level *level,
                                pcz_node node);

/* The texture of a zone's image, or zero if it has none that can be decoded. `key` stands for these
 * bytes, and the same bytes under another key share a texture. False if memory ran out. */
bool uploads_zone_image(uploads *table, uint64_t key, const char *name, pcz_geometry_image image,
                        GLuint *texture);

/* Spreads a value into a key. A level's keys count up from one, and so are far from any of these.
 */
static inline uint64_t key_mix(uint64_t key, uint64_t value) {
    key = (key ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return key ^ key >> 29;
}

/* One that the caller keeps, and releases. Its image, if it has one, is in the table already. */
gpu_surface uploads_surface(const uploads *table, const pcz_surface *surface);
void gpu_surface_release(const gpu_surface *surface);

/* Both empty it; the second leaves the GPU alone, and so needs no context. */
void uploads_clear(uploads *table);
void uploads_forget(uploads *table);

#endif
