/* The state of reading one glTF file.
 *
 * The first fault sticks in `status`, with its place in the file. Calls after it are harmless and
 * give their fallbacks, so code reads all the fields of an object and then asks once.
 */
#ifndef PCZ_IO_GLTF_READER_H
#define PCZ_IO_GLTF_READER_H

#include "base/key_map.h"
#include "io/gltf/gltf.h"
#include "io/gltf/vocabulary.h"

enum { MAX_PATH_DEPTH = 4 };

#define BEYOND_LIMITS "a position may be up to 1e15, and a scale up to 1e9"

typedef struct gltf_material {
    const pcz_material *material;
    uint32_t uv_set;
    const json_t *uv_transform; /* may be null */
} gltf_material;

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
    ARRAY(span) files; /* each is read once, however often it is named */
    name_map file_names;
    uint64_t bytes_read; /* of the file and those that it names */
    uint64_t nodes_made; /* instances too */
    uint64_t bytes_made; /* by decoding, which a small file must not make endless */

    struct gltf_view *views;
    struct gltf_accessor *accessors;
    gltf_material *materials;
    const pcz_mesh **meshes;
    json_t **mesh_extras;
    uint32_t *doc_indices; /* of each of the file's nodes in the document; NONE if it is unused */
    uint32_t view_count, accessor_count, material_count, mesh_count, node_count;
    uint32_t saved_zone_count;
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

/* Fails if `block` is null, and returns it. */
void *gltf_allocated(gltf_reader *r, void *block);
#define GLTF_SCRATCH(r, type, count)                                                               \
    ((type *)gltf_allocated(r, ARENA_NEW(&(r)->doc->scratch, type, count)))

/* Counts memory that is about to be made from the file's data. False if that is too much. */
bool gltf_afford(gltf_reader *r, uint64_t size);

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

/* Fails if it names anything but data in itself, or a file in or under the level's folder. Returns
 * the file's name, or null. */
const char *gltf_check_uri(gltf_reader *r, const char *uri);

/* Returns false without failing if the file is missing and not `needed`. */
bool gltf_fetch(gltf_reader *r, const char *uri, bool needed, span *out);

/* accessors.c */

typedef enum accessor_use {
    USE_VECTOR,
    USE_NORMAL,
    USE_UV,
    USE_COLOR,
    USE_TIME,
    USE_ROTATION,
    USE_COUNT
} accessor_use;

void gltf_read_accessors(gltf_reader *r);
span gltf_view_bytes(const gltf_reader *r, uint32_t view);

/* Fails, before anything is decoded, if the accessor that `owner[key]` names is too long. */
void gltf_limit_count(gltf_reader *r, const json_t *owner, const char *key, uint32_t limit,
                      const char *things);

/* The finite values of the accessor that `owner[key]` names, kept in the document's assets. Null
 * if it is absent or wrong. */
const float *gltf_floats(gltf_reader *r, const json_t *owner, const char *key, accessor_use use,
                         uint32_t *count);
const uint32_t *gltf_indices(gltf_reader *r, const json_t *owner, const char *key, uint32_t *count);

/* One file each. */

void gltf_read_materials(gltf_reader *r);
void gltf_read_meshes(gltf_reader *r);
void gltf_read_nodes(gltf_reader *r, const json_t *scene);
void gltf_read_animations(gltf_reader *r);

/* read_fixtures.c */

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
