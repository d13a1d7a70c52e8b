/* The state of reading one glTF file.
 *
 * The first fault sticks in `status`, with its place in the file. Calls after it are harmless and
 * give their fallbacks, so code reads all the fields of an object and then asks once.
 */
#ifndef PCZ_IO_GLTF_READER_H
#define PCZ_IO_GLTF_READER_H

#include "base/key_map.h"
#include "io/gltf/gltf.h"
#include "io/gltf/source.h"
#include "io/gltf/vocabulary.h"

enum { MAX_PATH_DEPTH = 5 };

#define BEYOND_LIMITS "a position may be up to 1e15, and a scale up to 1e9"

typedef struct gltf_material {
    pcz_material material;
    uint32_t uv_set;
    bool moves_uvs;
    double uv_offset[2], uv_scale[2], uv_rotation;
} gltf_material;

/* What is done to a mesh's positions as it is read: they are scaled, then moved. */
typedef struct mesh_fit {
    pcz_vec3 offset;
    double scale;
} mesh_fit;

#define AS_IT_IS ((mesh_fit){.scale = 1})

/* One of the file's meshes, as part of a node's. */
typedef struct mesh_use {
    uint32_t mesh;
    uint32_t node; /* of the file's, that has it */
    mesh_fit fit;
} mesh_use;

typedef struct gltf_reader {
    document *doc;
    const char *path;
    json_t *root;
    span binary_chunk;
    pcz_status status;
    struct gltf_step {
        const char *list;
        uint32_t index;
        const json_t *object;
    } steps[MAX_PATH_DEPTH];
    uint32_t depth;
    const char *generator; /* may be empty */
    gltf_source *source;
    ARRAY(span) files;      /* each is read once, however often it is named */
    name_map file_names[2]; /* of those in scratch memory, and of those that are kept */
    uint64_t bytes_read;    /* of the file and those that it names */
    uint64_t nodes_made;    /* instances too */
    uint64_t bytes_made;    /* by decoding, which a small file must not make endless */
    uint64_t pixels_drawn;
    bool is_compressed; /* and so may unpack to more */

    struct gltf_view *views;
    struct gltf_accessor *accessors;
    struct gltf_image *images;
    gltf_material *materials;
    struct gltf_mesh *meshes;
    uint32_t *doc_indices; /* of each of the file's nodes in the document; NONE if it is unused */
    uint32_t view_count, accessor_count, image_count, material_count, mesh_count, node_count;
    key_map used;        /* the cameras, lights and skins that will be saved */
    key_map first_users; /* from a camera or a light to the first node in the document with it */
    uint32_t saved_zone_count;
    bool has_saved_homes;
    key_map saved_keys; /* from one more than a saved node's key to its index in the document */
} gltf_reader;

/* fields.c: faults, and where in the file they are */

static inline bool gltf_ok(const gltf_reader *r) {
    return r->status == PCZ_OK;
}

PRINTF_LIKE(3) void gltf_fail(gltf_reader *r, pcz_status status, const char *format, ...);
#define GLTF_FAULT(r, ...) gltf_fail(r, PCZ_ERROR_FORMAT, __VA_ARGS__)

/* Takes on a failure whose message is in the document's error. */
void gltf_check(gltf_reader *r, pcz_status status);

/* Turns a fault in the file into a warning, and says whether there was one. Use it only after
 * steps that began with no fault. */
bool gltf_forgive(gltf_reader *r, const char *kind, const char *subject, const char *outcome);

/* Notes something that saving will leave out. */
#define GLTF_LOSS(r, subject, ...)                                                                 \
    gltf_check(r, gltf_ok(r)                                                                       \
                      ? document_report((r)->doc, PCZ_LOG_INFO, "not-kept", subject, __VA_ARGS__)  \
                      : PCZ_OK)

/* Fails if `block` is null, and returns it. */
void *gltf_allocated(gltf_reader *r, void *block);
#define GLTF_SCRATCH(r, type, count)                                                               \
    ((type *)gltf_allocated(r, ARENA_NEW(&(r)->doc->scratch, type, count)))

/* Counts memory that is about to be made from the file's data. False if that is too much. */
bool gltf_afford(gltf_reader *r, uint64_t size);

/* Memory in the document's assets, if that can be afforded. It is not initialised. */
void *gltf_allocate(gltf_reader *r, size_t count, size_t item_size);

/* Gives `owner[list][index]`, which must be an object, and names it in faults until it is left. */
json_t *gltf_enter(gltf_reader *r, const json_t *owner, const char *list, uint32_t index);
void gltf_leave(gltf_reader *r);

/* fields.c: a field that is absent or null gives the fallback, or null, or NONE, or zero. */

json_t *gltf_object(gltf_reader *r, const json_t *owner, const char *key);
json_t *gltf_array(gltf_reader *r, const json_t *owner, const char *key);
uint32_t gltf_count(gltf_reader *r, const json_t *owner, const char *key);
json_t *gltf_extension(gltf_reader *r, const json_t *owner, const char *name);
const char *gltf_text(gltf_reader *r, const json_t *owner, const char *key, const char *fallback);
bool gltf_flag(gltf_reader *r, const json_t *owner, const char *key);
double gltf_number(gltf_reader *r, const json_t *owner, const char *key, double fallback);
int64_t gltf_integer(gltf_reader *r, const json_t *owner, const char *key, int64_t low,
                     int64_t high, int64_t fallback);
uint32_t gltf_index(gltf_reader *r, const json_t *owner, const char *key, uint32_t count);
uint32_t gltf_needed_index(gltf_reader *r, const json_t *owner, const char *key, uint32_t count);
uint32_t gltf_choice(gltf_reader *r, const json_t *owner, const char *key, const char *const *words,
                     uint32_t fallback);

/* These leave `out` as it is, and return false, if the field is absent or wrong. */
bool gltf_numbers(gltf_reader *r, const json_t *owner, const char *key, size_t count, double *out);
bool gltf_vector(gltf_reader *r, const json_t *owner, const char *key, pcz_vec3 *out);
bool gltf_rotation(gltf_reader *r, const json_t *owner, const char *key, pcz_quat *out);

/* Fails if it is absent. */
void gltf_need(gltf_reader *r, const json_t *owner, const char *key);

/* The same checks, for an element of an array. `what` names it in a fault. */
uint32_t gltf_as_index(gltf_reader *r, const json_t *value, const char *what, uint32_t count);
uint32_t gltf_as_choice(gltf_reader *r, const json_t *value, const char *what,
                        const char *const *words);

/* container.c */

void gltf_parse(gltf_reader *r, span file);
void gltf_note_files(gltf_reader *r);

/* The file that a URI names, or null if it holds its own data. */
const char *gltf_file_name(gltf_reader *r, const char *uri);

/* Fails if it names anything but data in itself, or a file in or under the level's folder. The
 * bytes are in the document's assets if they are `kept`, else in its scratch memory. */
void gltf_fetch(gltf_reader *r, const char *uri, bool kept, span *out);

/* accessors.c */

typedef enum accessor_use {
    USE_VECTOR,
    USE_TIME,
    USE_ROTATION,
    USE_MATRIX,
    /* In these, a value that is not finite is mended instead of refused. */
    USE_NORMAL,
    USE_TANGENT,
    USE_UV,
    USE_COLOR,
    USE_ANY,
    USE_COUNT
} accessor_use;

void gltf_read_accessors(gltf_reader *r);
span gltf_view_bytes(const gltf_reader *r, uint32_t view);

/* The same, having moved them to the document's assets. */
span gltf_keep_view(gltf_reader *r, uint32_t view);

/* Fails, before anything is decoded, if the accessor that `owner[key]` names is too long. */
void gltf_limit_count(gltf_reader *r, const json_t *owner, const char *key, uint32_t limit,
                      const char *things);

/* The finite values of the accessor that `owner[key]` names, kept in the document's assets. All
 * zero if it is absent or wrong. */
value_array gltf_values(gltf_reader *r, const json_t *owner, const char *key, accessor_use use);
const uint32_t *gltf_indices(gltf_reader *r, const json_t *owner, const char *key, uint32_t *count);
void gltf_mend_uvs(float *values, size_t count);

/* Gives an accessor values that were decompressed. Integers are normalised if it says so. */
void gltf_fill_accessor(gltf_reader *r, uint32_t index, float *values, uint32_t count,
                        uint32_t width, bool are_integers);

/* read_compressed.c */

span gltf_unpack_view(gltf_reader *r, const json_t *packing, span packed);

/* If it is compressed, fills its accessors, sets the mode and the indices, and returns true. */
bool gltf_unpack_primitive(gltf_reader *r, const json_t *primitive, mesh_primitive *out);

/* read_extensions.c */

void gltf_check_extensions(gltf_reader *r);

/* The members of an object but for `own_keys`, which ends with null, and for the extensions that
 * pcz reads. It is kept in the document's assets, and is null if there are none. */
json_t *gltf_keep_rest(gltf_reader *r, const json_t *object, const char *const *own_keys);

/* Takes over `value`. A null `*owner` becomes an object that is kept in the document's assets. */
void gltf_set(gltf_reader *r, json_t **owner, const char *key, json_t *value);

/* For a list whose objects are all written anew. */
void gltf_note_lost_rests(gltf_reader *r, const json_t *owner, const char *list);

/* read_images.c: the second takes NONE too, and gives null for one that cannot be drawn. */

void gltf_read_images(gltf_reader *r);
const pcz_image *gltf_drawn_image(gltf_reader *r, uint32_t index);

/* read_meshes.c */

void gltf_begin_meshes(gltf_reader *r);
json_t *gltf_mesh_extras(const gltf_reader *r, uint32_t index);
bool gltf_mesh_is_read(const gltf_reader *r, uint32_t index);

/* One mesh, with the primitives of all. Null for none, or on failure. It may have no surfaces. */
const pcz_mesh *gltf_join_meshes(gltf_reader *r, const mesh_use *uses, uint32_t count);

static inline const pcz_mesh *gltf_mesh_at(gltf_reader *r, uint32_t index) {
    return gltf_join_meshes(r, &(mesh_use){index, NONE, AS_IT_IS}, 1);
}

/* Of a mesh or a node, padded with zeros. Null if it gives none. */
const float *gltf_read_weights(gltf_reader *r, const json_t *owner, uint32_t count);

/* read_poses.c */

/* Returns true for a matrix with a shear. It takes two nodes: `desc`, and under that a rotation. */
bool gltf_read_transform(gltf_reader *r, const json_t *source, pcz_node_desc *desc,
                         pcz_quat *inner);

/* Lists the meshes of a node: its own, or else those that an optimiser has moved to unnamed
 * children, one for each material, whose transforms undo the rounding of positions to integers.
 * `out` has room for one more than the node has children. */
uint32_t gltf_find_meshes(gltf_reader *r, uint32_t index, const bool *pinned, mesh_use *out);

/* Some optimisers round a mesh's positions to integers, and undo that in its own node's transform.
 * What pcz saved in that node's coordinates needs them back, so this moves the mesh and the
 * transform to where they were. Returns the mesh. */
const pcz_mesh *gltf_undo_quantization(gltf_reader *r, const json_t *source, mesh_use *use,
                                       pcz_node_desc *desc);

/* Marks the nodes that skins and animations need. Null if no optimiser has been at the file. */
const bool *gltf_find_pinned(gltf_reader *r);

/* read_animations.c */

void gltf_read_animations(gltf_reader *r);
void gltf_find_animated(gltf_reader *r, bool *animated);

/* read_spares.c */

void gltf_mark_used(gltf_reader *r, const json_t *object);
void gltf_keep_spares(gltf_reader *r, const json_t *scene);

/* One file each. */

void gltf_read_materials(gltf_reader *r);
void gltf_read_nodes(gltf_reader *r, const json_t *scene);
void gltf_read_skins(gltf_reader *r, const uint32_t *skin_of_node);

/* read_fixtures.c */

/* Those of a node in the document, made if need be. Null on failure. */
node_details *gltf_node_details(gltf_reader *r, uint32_t node);

/* Adds the light that the object describes, as KHR_lights_punctual has it, to a node. `saved`,
 * which may be null, has its id and a spare copy of its range. */
void gltf_read_light(gltf_reader *r, const json_t *light, const json_t *saved, uint32_t node);
void gltf_read_cameras(gltf_reader *r, const uint32_t *camera_of_node);

/* read_state.c */

uint64_t gltf_saved_id(gltf_reader *r, const json_t *owner, const char *key);
void gltf_read_node_state(gltf_reader *r, const json_t *state, uint32_t node);
void gltf_read_zones(gltf_reader *r, const json_t *world);
void gltf_read_portals(gltf_reader *r, const json_t *world);

#endif
