/* A level apart from any world or file. Readers make one, and it is checked in full before it is
 * built into a world; capturing a world makes one to save or to replicate.
 *
 * Its parts name each other by index, with NONE for nothing. Where an index is NONE, the handle
 * that it stands for in the descriptor is used, so a copy can refer to things outside itself.
 */
#ifndef PCZ_IO_MODEL_DOCUMENT_H
#define PCZ_IO_MODEL_DOCUMENT_H

#include "base/array.h"
#include "base/name_map.h"
#include "io/model/keyframes.h"
#include "io/model/mesh.h"
#include "io/support/progress.h"

#include <jansson.h>

enum { DEFAULT_ZONE = 0 }; /* the index of the world's own default zone */

/* What a glTF node has that is of use only when saving. The JSON may be null: see gltf/source.h. */
typedef struct node_details {
    assets *store; /* that holds all this */
    const json_t *rest, *camera_rest, *light_rest;
    const pcz_mesh *undrawn_mesh; /* of only points and lines; may be null */
} node_details;

typedef struct skin_binding {
    assets *store;
    uint32_t joint_count;
    const float *inverse_binds; /* sixteen for each joint, by columns; null means no change */
    const json_t *rest;
} skin_binding;

typedef struct doc_skin {
    skin_binding binding;
    uint32_t *joints;               /* nodes */
    const pcz_node *handles;        /* for those that are NONE; null if there are none */
    uint32_t skeleton;              /* a node, or NONE */
    const struct level_skin *built; /* once it is in a world */
} doc_skin;

typedef struct doc_node {
    const char *name;
    uint32_t parent; /* comes before it */
    uint32_t home;
    pcz_node_desc desc; /* with no defaults left to fill in: a mask of zero hides it */
    const pcz_mesh *mesh;
    json_t *properties;          /* an object that the document holds, or null */
    const node_details *details; /* may be null, as may the next two */
    doc_skin *skin;
    const float *weights; /* of its mesh's morph targets, in place of the mesh's own */
    uint32_t made_up;     /* how many bytes at the end of its name pcz added to make it unique */
    bool is_invisible, is_instance;
    bool settled; /* it was saved with its home, so its name means nothing special */
} doc_node;

typedef struct doc_zone {
    pcz_zone_desc desc;
    uint32_t carrier, volume_node;
    const uint32_t *content; /* the nodes that came with its content */
    uint32_t content_count;
    bool has_settings; /* those of the load have been given to it */
    pcz_zone existing; /* if not null, it stands for this zone and makes none */
} doc_zone;

typedef struct doc_portal {
    pcz_portal_desc desc;
    uint32_t zone, target, node;
    double openness;
    /* Linked from two halves, of which the far one has a name and an id of its own. */
    bool joined;
    const char *far_name;
    uint64_t far_id;
    uint32_t warp; /* the half at the other end of a teleporter, or NONE */
    uint32_t door; /* the node that is its leaf, or NONE to look for one */
    uint32_t line; /* in its file, if that has lines */
} doc_portal;

typedef struct doc_light {
    uint32_t node;
    pcz_light_desc desc;
} doc_light;

typedef struct doc_camera {
    uint32_t node;
    pcz_camera lens; /* only the angle, the aspect, the range and the height */
} doc_camera;

typedef struct doc_channel {
    uint32_t node;
    pcz_keys keys;
} doc_channel;

/* Only the first two are played; the rest are kept to be saved. */
typedef enum track_kind {
    TRACK_WEIGHTS,
    TRACK_VISIBLE,
    TRACK_NODE,
    TRACK_CAMERA, /* of its node, as is the light */
    TRACK_LIGHT,
    TRACK_MATERIAL
} track_kind;

/* The keys of anything but a position, a rotation or a scale. */
typedef struct doc_track {
    track_kind kind;
    uint32_t node;     /* NONE for a material */
    uint32_t material; /* among those of its file */
    uint32_t first_weight;
    const char *path; /* to the property within that object */
    pcz_keys keys;    /* whose own property means nothing */
    value_array output;
    assets *store; /* that holds all this */
} doc_track;

typedef struct doc_animation {
    const char *name;
    doc_channel *channels;
    uint32_t channel_count;
    doc_track *tracks;
    uint32_t track_count;
    bool is_unnamed;    /* in its file */
    const json_t *rest; /* may be null */
    assets *store;      /* that holds the rest */
} doc_animation;

/* How much a document has to say about the default zone. */
typedef enum outdoors { OUTDOORS_UNTOUCHED, OUTDOORS_SKY, OUTDOORS_WHOLE } outdoors;

typedef struct document {
    arena scratch; /* names, planes and corners: all that a world or a level copies */
    assets *store;
    pcz_error *error;
    const pcz_world *world; /* that it is for, or from; only its zone types are looked at */
    /* Both are as in pcz_load_desc, and may be null. */
    const char *zone_type;
    const char *const *settings;
    uint64_t option_bytes; /* of all the files that its options name */
    pcz_progress progress;
    bool z_up;
    bool wants_z_up; /* it had Z up before it was turned to be saved */
    outdoors outdoors;
    ARRAY(doc_node) nodes;
    ARRAY(doc_zone) zones;
    ARRAY(doc_portal) portals;
    ARRAY(doc_light) lights;
    ARRAY(doc_camera) cameras;
    ARRAY(doc_animation) animations; /* their keys are in `store` */
    ARRAY(pcz_finding) findings;
    ARRAY(const char *) files; /* that it was read from or names; the text is in `store` */
    uint64_t height_count;     /* of all the heightmaps that were read for it */
    name_map node_names;       /* to the number that the next repeat of each gets */
} document;

/* Appends to one of its arrays, and gives a status. */
#define DOCUMENT_ADD(doc, list, ...)                                                               \
    (array_push(&(doc)->scratch.allocator, &(doc)->list, __VA_ARGS__) ? PCZ_OK                     \
                                                                      : FAIL_MEMORY((doc)->error))

/* Release it even if this fails. */
pcz_status document_init(document *doc, const pcz_allocator *allocator, uint64_t *last_key,
                         pcz_progress progress, pcz_error *error);
void document_release(document *doc);

/* From a node's coordinates to its parent's. */
static inline pcz_transform node_desc_transform(const pcz_node_desc *desc) {
    return affine_make(desc->position, quat_unit(desc->rotation), desc->scale);
}

/* The rotation and scale of a file's matrix, in which an axis may be zero. A mirror goes to the
 * scale's x, and a shear is lost. */
void transform_split(const pcz_transform *map, pcz_quat *rotation, pcz_vec3 *scale);

/* A root at the origin, with no home yet. */
doc_node doc_node_named(const char *name);

/* Also sets the bounds and the tracking point. `mesh` may be null. */
void doc_node_set_mesh(doc_node *node, const pcz_mesh *mesh);

static inline bool doc_node_deforms(const doc_node *node) {
    return node->mesh && mesh_deformation(node->mesh);
}

/* Sets the bounds and tracking points of those that deform. */
pcz_status document_fit_poses(document *doc);

/* From a mesh's coordinates to its node's, for a vertex that follows one joint alone. */
pcz_transform skin_joint_transform(const skin_binding *binding, uint32_t joint,
                                   const pcz_transform *joint_to_node);

/* Rounded so that it stays the same through the arithmetic of being saved and loaded. */
pcz_quat rotation_steadied(pcz_quat q);

doc_zone doc_zone_named(const char *name);

/* Open, on no node, and leading nowhere. */
doc_portal doc_portal_named(const char *name, uint32_t zone);

/* Makes the far side the near one. Its corners must be in the document's scratch memory. */
void doc_portal_turn_round(doc_portal *portal);

/* Gives `name` itself, which must outlast the document, or a copy that ends with #2, #3 and so on.
 * Null if memory ran out or `name` is null. */
const char *document_unique_name(document *doc, name_map *taken, const char *name);

PRINTF_LIKE(5)
pcz_status document_report(document *doc, pcz_log_level severity, const char *kind,
                           const char *subject, const char *format, ...);

/* For each node, itself or its nearest ancestor that an animation moves, deforms or hides, or NONE.
 * Null if memory ran out.
 */
uint32_t *document_find_movers(document *doc);

/* As for file_real_path. */
pcz_status document_note_file(document *doc, const char *beside, const char *name);

/* Replaces borrowed arrays and text with copies in `memory`. False if memory ran out. */
bool volume_copy_arrays(arena *memory, pcz_volume *volume);
bool options_copy_into(arena *memory, const pcz_option **options, uint32_t count);

uint32_t volume_plane_count(const pcz_volume *volume);

/* Changes the up axis from Z to Y or back, exactly. */
pcz_status document_turn(document *doc);

#endif
