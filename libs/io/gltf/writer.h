/* The state of writing one glTF file. As in reading, the first failure sticks in `status`, and
 * calls after it are harmless. */
#ifndef PCZ_IO_GLTF_WRITER_H
#define PCZ_IO_GLTF_WRITER_H

#include "base/key_map.h"
#include "io/gltf/gltf.h"
#include "io/gltf/source.h"
#include "io/gltf/vocabulary.h"

typedef ARRAY(char) byte_array;

/* Where a source's lists start in the file that is being written. */
typedef struct source_offsets {
    const gltf_source *source;
    uint32_t materials, variants;
} source_offsets;

typedef struct gltf_writer {
    document *doc;
    json_t *root;
    byte_array binary;
    key_map written; /* from gltf_key_of a mesh, material, array or the like to its index */
    ARRAY(source_offsets) sources;
    ARRAY(span) images;  /* the bytes of each, which are written last */
    key_map image_views; /* from those to their index */
    ARRAY(span) blobs;   /* see json_text_blob */
    json_t *required;    /* an object, whose keys are the extensions that the sources required */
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

/* Base64 after `prefix`. The bytes must last until the file is written. */
void gltf_put_blob(gltf_writer *w, json_t *owner, const char *key, const char *prefix, span bytes);

/* `variant`, which is below 16, tells apart the forms that one array may be written in. */
static inline uint64_t gltf_key_of(const void *thing, uint64_t variant) {
    return (uint64_t)(uintptr_t)thing << 4 | variant;
}

void gltf_remember(gltf_writer *w, uint64_t key, uint32_t index);

/* Appends an object for `thing`. Returns null, with the index that it has, if it has one already.
 */
json_t *gltf_begin_once(gltf_writer *w, const void *thing, uint64_t variant, const char *list,
                        uint32_t *index);

static inline json_t *gltf_node_at(const gltf_writer *w, uint32_t index) {
    return json_array_get(json_object_get(w->root, "nodes"), index);
}

/* Takes over `light`. */
void gltf_attach_light(gltf_writer *w, json_t *node, json_t *light);

/* write_accessors.c */

typedef enum values_role {
    VALUES_VERTICES,
    VALUES_CHANGES,
    VALUES_TIMES,
    VALUES_OTHER
} values_role;

static inline value_array floats_of(const float *values, uint32_t count, uint32_t width) {
    return (value_array){values, count, width, COMPONENT_FLOAT, false};
}

/* Leaves out null values. */
void gltf_put_values(gltf_writer *w, json_t *owner, const char *key, value_array array,
                     values_role role);
void gltf_put_indices(gltf_writer *w, json_t *primitive, const uint32_t *indices, uint32_t count);
void gltf_put_view(gltf_writer *w, json_t *user, span bytes);

/* write_meshes.c and write_materials.c: a thing is written only once, and its index returned. */

/* NONE for one that is empty. */
uint32_t gltf_write_mesh(gltf_writer *w, const pcz_mesh *mesh);
uint32_t gltf_write_skin(gltf_writer *w, const doc_skin *skin);
uint32_t gltf_write_material(gltf_writer *w, const pcz_material *m);
void gltf_put_weights(gltf_writer *w, json_t *owner, const float *weights, uint32_t count);

/* Takes over `image`. `bytes` may be empty. */
uint32_t gltf_add_image(gltf_writer *w, json_t *image, span bytes);
void gltf_write_image_bytes(gltf_writer *w);

/* write_animations.c */
void gltf_write_animation(gltf_writer *w, const doc_animation *animation);

/* write_sources.c */

/* Writes its materials and what it says of the whole file, unless that is done. */
source_offsets gltf_write_source(gltf_writer *w, const gltf_source *source);

/* Adds the members that `owner` lacks. `source` may be null if `rest` is. */
void gltf_put_rest(gltf_writer *w, json_t *owner, const json_t *rest, const gltf_source *source);
void gltf_shift_index(json_t *index, uint32_t offset);
void gltf_write_spares(gltf_writer *w);
void gltf_declare_extensions(gltf_writer *w);

/* write_state.c */

/* Leaves out zero. */
void gltf_put_id(gltf_writer *w, json_t *owner, const char *key, uint64_t id);
void gltf_write_node_state(gltf_writer *w, json_t *state, uint32_t index);
void gltf_mark_world_nodes(gltf_writer *w); /* once the nodes are written */
void gltf_write_world(gltf_writer *w, json_t *world);

#endif
