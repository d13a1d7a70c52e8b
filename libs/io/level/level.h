/* What a level keeps beside its world. */
#ifndef PCZ_IO_LEVEL_LEVEL_H
#define PCZ_IO_LEVEL_LEVEL_H

#include "base/key_map.h"
#include "io/model/document.h"
#include "io/model/pose.h"

typedef ARRAY(pcz_node) node_array;

typedef struct level_skin {
    skin_binding binding;
    const pcz_node *joints;
    pcz_node skeleton;
} level_skin;

/* A node that the level made. The caller may destroy it without telling us, so a record can
 * outlive its node. */
typedef struct node_entry {
    pcz_node node;
    const char *name;
    const pcz_mesh *mesh; /* whose assets it holds */
    json_t *properties;
    pcz_part part; /* null if it came from code. The part's assets hold the next three */
    const node_details *details;
    const level_skin *skin;
    float *weights; /* of its mesh's morph targets, if it has any */
    pcz_light light;
    double shown_strength; /* of that, while it is hidden */
    uint32_t shown_mask;
    uint32_t made_up; /* see doc_node */
    bool has_camera;
    bool is_invisible, is_hidden; /* by itself, and by itself or an ancestor */
} node_entry;

/* A zone whose own type was not loaded. */
typedef struct stand_in {
    pcz_zone zone;
    const char *used_type;
    const char *wanted_type;
    const pcz_option *options;
    uint32_t option_count;
} stand_in;

typedef struct level_animation {
    pcz_animation facts;
    pcz_part part;
    doc_animation content; /* whose nodes are indices into `nodes` */
    const pcz_node *nodes;
    bool has_poses; /* its part has objects that deform */
} level_animation;

typedef struct door_leaf {
    pcz_node node;
    pcz_transform shut; /* from its coordinates to the portal's, when it fills the opening */
    pcz_box bounds;     /* its own then, which change if it deforms */
} door_leaf;

/* A portal that opens as its leaves move away. */
typedef struct level_door {
    pcz_portal portal;
    pcz_part part;
    pcz_node named_leaf; /* null if the leaves were found by their positions */
    const door_leaf *leaves;
    uint32_t leaf_count;
    double least_openness; /* the file's */
    double shut_cover;     /* the share of the opening that they then fill */
    uint64_t version;      /* of the openness that the level last set */
} level_door;

/* Its arrays are in its assets. */
typedef struct level_part {
    pcz_part handle;
    assets *store;
    pcz_node *nodes; /* parents first */
    pcz_node *deforming;
    pcz_zone *zones;
    pcz_portal *portals;
    stand_in *stand_ins;
    const char **files;
    uint32_t gone_count; /* so many of its first nodes are known to have gone */
    uint32_t node_count, deforming_count, zone_count, portal_count, stand_in_count, file_count;
} level_part;

struct pcz_level {
    pcz_world *world;
    pcz_allocator allocator;
    pcz_progress progress;
    pcz_error error;
    bool z_up, up_is_fixed;
    bool has_loaded, wants_z_up; /* as the first file said, which saving passes on */
    bool makes_blockers;
    uint64_t last_key; /* of meshes, images and parts */
    ARRAY(node_entry) records;
    key_map records_by_node;
    name_map records_by_name;
    ARRAY(level_part) parts;
    key_map emptied_parts; /* whose contents were all removed, and that may still be unloaded */
    ARRAY(assets *) added_meshes;
    ARRAY(pcz_camera) cameras;
    ARRAY(level_animation) animations;
    ARRAY(level_door) doors;
    ARRAY(pcz_finding) findings;
    node_array subtree; /* scratch */
};

/* Passes on the status of a call to the world, with its message. */
pcz_status level_check(pcz_level *level, pcz_status status);

/* Release it even if this fails. */
pcz_status level_begin_document(pcz_level *level, document *doc);

bool level_node_is_alive(const pcz_level *level, pcz_node node);

/* To the world, with the edits that no update has seen yet. False if the node has gone. */
bool level_present_transform(const pcz_level *level, pcz_node node, pcz_transform *out);

/* Null if there is none. */
node_entry *records_find(const pcz_level *level, pcz_node node);

/* Drops the record of a dead node that had the name. */
bool records_name_is_taken(pcz_level *level, const char *name);

/* Copies the name, which must not be taken, and holds the mesh and the properties. */
pcz_status records_add(pcz_level *level, node_entry added);
void records_remove(pcz_level *level, pcz_node node);
void records_release(pcz_level *level);

/* Lists a node and its descendants, each before its children and those before its next sibling. */
pcz_status level_list_subtree(pcz_level *level, pcz_node root, node_array *out);

/* Gives a node the blocker of a mesh, which is made if no other node has it. */
pcz_status level_give_blocker(pcz_level *level, pcz_node node, const pcz_mesh *mesh);

/* Null if the zone has the type that it should. */
const stand_in *level_stand_in(const pcz_level *level, pcz_zone zone);

/* Builds a document into the world, all or none. `zone_type` may be null. */
pcz_status part_build(pcz_level *level, document *doc, const char *zone_type, pcz_part *out);

/* Null if it is not loaded. */
level_part *part_find(const pcz_level *level, pcz_part handle);

/* Frees a part if nothing of it is left in the world. */
void part_forget_if_empty(pcz_level *level, pcz_part handle);

/* The pose of a node whose mesh deforms. It points into itself. */
typedef struct level_pose {
    mesh_pose pose;
    const pcz_level *level;
    const level_skin *skin;
    pcz_transform to_node; /* from the world */
    bool is_updated;       /* it goes by the last update, not by the edits since */
} level_pose;

/* False if the node has gone, or has had no update that is asked for. */
bool level_pose_begin(const pcz_level *level, const node_entry *entry, bool is_updated,
                      level_pose *out);

/* Gives the nodes of a part that is being built their skins and weights. */
pcz_status part_add_poses(pcz_level *level, document *doc, level_part *part);
pcz_status part_fit_poses(pcz_level *level, const level_part *part);

/* Hides or shows a node, as it and its parent say. */
void entry_follow_visibility(pcz_level *level, node_entry *entry);
pcz_status level_set_visible(pcz_level *level, pcz_node node, bool is_visible);

/* Adds the doors of a part that is being built. `portals` has one for each of the document's. */
pcz_status doors_hang(pcz_level *level, document *doc, const level_part *part,
                      const pcz_portal *portals);

/* Opens each of a part's doors as far as its leaves have moved. */
void doors_follow_leaves(pcz_level *level, pcz_part part);

/* By either side; null if it is no door. */
const level_door *doors_find(const pcz_level *level, pcz_portal side, pcz_portal other_side);

/* Whether the program has left its openness to the level. */
bool door_is_free(const pcz_level *level, const level_door *door);

/* Destroys the nodes, zones and portals of a part, of which any may have gone. */
void part_destroy_contents(pcz_level *level, const level_part *contents);

/* Puts "<prefix>/" before every name. */
pcz_status document_prefix_names(document *doc, const char *prefix);

/* Drops all but zones, portals and the nodes that they ride on. */
pcz_status document_keep_zones_only(document *doc);

/* Makes a document a building that `carrier` carries, and that stands in the zone `outside`. */
void document_place(document *doc, pcz_node carrier, pcz_zone outside);

/* Where a point in a node's coordinates is, for the few portals that cannot follow a node to its
 * zone. A null node is the world. */
pcz_zone level_zone_around(const pcz_level *level, pcz_node node, pcz_vec3 point);

/* Describes `root` and what goes with it, or with a null `root` the whole world. */
pcz_status level_capture(pcz_level *level, pcz_node root, document *doc);

#endif
