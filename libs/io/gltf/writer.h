/* The state of writing one glTF file. As in reading, the first failure sticks in `status`, and
 * calls after it are harmless. */
#ifndef PCZ_IO_GLTF_WRITER_H
#define PCZ_IO_GLTF_WRITER_H

#include "base/key_map.h"
#include "io/gltf/gltf.h"
#include "io/gltf/vocabulary.h"

typedef ARRAY(char) byte_array;

typedef struct gltf_writer {
    document *doc;
    json_t *root;
    byte_array binary;
    key_map written; /* from the address of a mesh, material, image or array to its index */
    pcz_status status;
} gltf_writer;

/* values.c: each takes over the value that it is given, and returns it, or null on failure. */

json_t *gltf_put(gltf_writer *w, json_t *owner, const char *key, json_t *value);

/* Makes the list if need be, since glTF has no empty ones. `index` may be null. */
json_t *gltf_append(gltf_writer *w, json_t *owner, const char *list, json_t *value,
                    uint32_t *index);

/* Makes the object if need be. */
json_t *gltf_member(gltf_writer *w, json_t *owner, const char *key);

/* Leaves out null text. */
void gltf_put_text(gltf_writer *w, json_t *owner, const char *key, const char *text);
void gltf_put_integer(gltf_writer *w, json_t *owner, const char *key, int64_t value);
void gltf_put_number(gltf_writer *w, json_t *owner, const char *key, double value);

/* Adds to the list if there is one. */
void gltf_put_numbers(gltf_writer *w, json_t *owner, const char *key, const double *values,
                      size_t count);
void gltf_put_vector(gltf_writer *w, json_t *owner, const char *key, pcz_vec3 v);
void gltf_put_rotation(gltf_writer *w, json_t *owner, const char *key, pcz_quat q);

void gltf_out_of_memory(gltf_writer *w);

/* Null `bytes` are zeros. Returns where they are until the next call, or null on failure. */
char *gltf_put_bytes(gltf_writer *w, byte_array *to, const void *bytes, size_t size);

/* write_assets.c: each returns an index, and writes a thing only once. */

uint32_t gltf_write_mesh(gltf_writer *w, const pcz_mesh *mesh);
void gltf_write_animation(gltf_writer *w, const doc_animation *animation);

/* write_state.c */

/* Leaves out zero. */
void gltf_put_id(gltf_writer *w, json_t *owner, const char *key, uint64_t id);
void gltf_write_node_state(gltf_writer *w, json_t *state, uint32_t index);
void gltf_write_world(gltf_writer *w, json_t *world);

#endif
