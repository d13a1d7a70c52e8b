/* Level files, and what a world does not hold: names, meshes, cameras and animations. Link
 * libpcz-io. The conventions of <pcz/pcz.h> apply; docs/format.md describes the files.
 *
 * A level is bound to one world, and edits it through the public API. It never updates the world:
 * call pcz_world_update after a load, as after any edit. It finds its records by handle, in
 * constant time, so every 64-bit id stays yours. A call that takes a mutable level needs the level
 * and its world to itself.
 */
#ifndef PCZ_LEVEL_H
#define PCZ_LEVEL_H

#include <pcz/mesh.h>
#include <pcz/pcz.h>

PCZ_BEGIN_DECLS

#define PCZ_LEVEL_FORMAT_VERSION 1u
#define PCZ_MAX_FILE_SIZE (1u << 31) /* bytes, for each file that a level reads or writes */
#define PCZ_MAX_FILE_NODES (1u << 24)
#define PCZ_MAX_HEIGHTMAP_SIDE 16385u

typedef struct pcz_level pcz_level;

/* Told now and then how a long call is going. `done` runs from 0 to 1 in each stage, such as
 * "reading". It must not call into the level or its world. */
typedef struct pcz_progress {
    void (*report)(void *user, const char *stage, double done);
    void *user;
} pcz_progress;

enum {
    /* Gives no node a blocker, which saves time and memory if no view has PCZ_VIEW_OCCLUSION.
     * Otherwise each that has a mesh gets one, of its opaque and rigid surfaces. */
    PCZ_LEVEL_NO_BLOCKERS = 1 << 0
};

typedef struct pcz_level_desc {
    pcz_progress progress;
    pcz_vec3 up; /* +Y or +Z; all zero means that of the first file loaded, and until then +Y */
    uint64_t flags;
    uint64_t reserved[5];
} pcz_level_desc;

/* `desc` may be null. It uses the world's allocator, except inside the JSON and image libraries.
 * PCZ_ERROR_ARGUMENT, which leaves no message, is for a bad `up`, `flags` or `reserved`. */
PCZ_API pcz_status pcz_level_create(pcz_world *world, const pcz_level_desc *desc, pcz_level **out);

/* Does not touch the world, which may have gone already. Null is ignored. */
PCZ_API void pcz_level_destroy(pcz_level *level);

/* Why the last call that took it mutable failed; valid until the next. Never null. */
PCZ_API const char *pcz_level_error(const pcz_level *level);

PCZ_API pcz_world *pcz_level_world(const pcz_level *level);
PCZ_API pcz_vec3 pcz_level_up(const pcz_level *level);

/* Files */

/* All that one load or replication added. Zero is null, and no other level takes it. */
typedef struct pcz_part {
    uint64_t bits;
} pcz_part;

enum {
    PCZ_LOAD_NO_ENTITIES = 1 << 0, /* ignore the .map beside a .proc */
    PCZ_LOAD_OPEN_DOORS = 1 << 1,  /* a .map's doors leave their portals open */
    /* For a program that has the objects already: makes only zones, portals and the nodes that
     * these ride on, with their animations. Those nodes have no mesh, and a mask of zero. */
    PCZ_LOAD_ZONES_ONLY = 1 << 2
};

/* The samples of a raw heightmap. Floats that are all from 0 to 1 are shares of its full height.
 * Others are stretched over that, or if it has no size are the heights themselves. */
enum {
    PCZ_HEIGHTS_AUTO = 0, /* U16, or U8 in a .raw whose length fits that */
    PCZ_HEIGHTS_U8 = 1,
    PCZ_HEIGHTS_U16 = 2, /* little-endian, unless it says big */
    PCZ_HEIGHTS_U16_BIG = 3,
    PCZ_HEIGHTS_F32 = 4,
    PCZ_HEIGHTS_F32_BIG = 5
};

typedef struct pcz_load_desc {
    /* Places the file as a building that this node carries. Its portals to "default" lead to
     * whatever zone is outside them, and what lay in "default" follows the node. */
    pcz_node node;
    const char *name; /* puts "<name>/" before every name; null means the name of `node` */
    const char
        *zone_type; /* for every zone that it makes with no surface, whatever the file says */
    uint32_t flags;
    /* The file's contents, if you have them already. The path still gives the format, and the
     * folder of the files that it refers to. */
    const void *bytes;
    uint64_t byte_count;
    /* For a heightmap: its width, the height of its full scale, and its depth. All zero means one
     * for each cell, and a tenth as high as it is long. */
    pcz_vec3 terrain_size;
    uint32_t terrain_columns, terrain_rows; /* of a raw one; both zero means that it is square */
    uint64_t terrain_format;                /* of a raw one */
    /* Options over those of the file, ending with a null: "NAME=VALUE" for every zone whose type
     * has it, or "ZONE:NAME=VALUE" by the zone's name in the file. For bytes, VALUE is a file's
     * path. */
    const char *const *options;
    uint64_t reserved[2];
} pcz_load_desc;

/* Adds a .proc, .gltf or .glb file, or a heightmap (.png, .r16, .r32 or .raw), to the world, turned
 * to the level's up axis. `desc` and `out` may be null. What was repaired or looks wrong is added
 * to the findings. */
PCZ_API pcz_status pcz_level_load(pcz_level *level, const char *path, const pcz_load_desc *desc,
                                  pcz_part *out);

/* Destroys what is left of a part, with whatever has since been put under its nodes, and drops its
 * findings. */
PCZ_API pcz_status pcz_level_unload(pcz_level *level, pcz_part part);

/* [updated] Writes the whole world, nodes that the level did not make too, as .gltf or .glb, with
 * all that its files had and pcz does not use. Either is one file, which appears whole or not at
 * all. */
PCZ_API pcz_status pcz_level_save(pcz_level *level, const char *path);

/* Whether a path leads, by any name or link, to a file that a loaded part was read from or refers
 * to. Ask before you write a picture or the like there. */
PCZ_API bool pcz_level_uses_file(const pcz_level *level, const char *path);

typedef struct pcz_finding {
    pcz_log_level severity; /* an error is a fault that the level was opened in spite of */
    const char *kind;       /* for programs, such as "reversed-portal"; docs/format.md lists them */
    const char *subject;    /* the name of the node, zone or portal */
    const char *message;    /* for people: what is wrong, what was done, and the fix */
    pcz_part part;
} pcz_finding;

/* In the order found, and null past the last. Valid until the level is next edited. */
PCZ_API const pcz_finding *pcz_level_finding(const pcz_level *level, uint32_t index);

/* The type that its file asked for, if that was not loaded and another stands in; else null. */
PCZ_API const char *pcz_level_missing_type(const pcz_level *level, pcz_zone zone);

/* Nodes */

/* Null if the level does not know the node. A light has the name of its node. Valid until the node
 * is removed or unloaded, as is the mesh. */
PCZ_API const char *pcz_level_name(const pcz_level *level, pcz_node node);

/* Null if it has none. Instances share one. */
PCZ_API const pcz_mesh *pcz_level_mesh(const pcz_level *level, pcz_node node);

/* [updated] One surface of a node's mesh as its skin and morph targets have it now, in the node's
 * coordinates. Each array has room for three floats to a vertex. `normals` may be null, and is left
 * alone if the surface has none. */
PCZ_API pcz_status pcz_level_pose(const pcz_level *level, pcz_node node, uint32_t surface,
                                  float *positions, float *normals);

/* Fits the bounds of skinned objects to their joints. pcz_level_animate does that itself; call this
 * before the update if you have moved joints in another way. */
PCZ_API pcz_status pcz_level_fit_poses(pcz_level *level);

/* A node that its file makes invisible has only this bit in its mask, so rays still hit it. A
 * level that has one calls pcz_world_hide_bits, so only a view that asks for the bit lists it. */
#define PCZ_MASK_HIDDEN (1u << 31)

PCZ_API bool pcz_level_is_hidden(const pcz_level *level, pcz_node node);

PCZ_API pcz_status pcz_level_find(const pcz_level *level, const char *name, pcz_node *out);

/* A custom property from Blender, or a key of a .map entity, that is a number, a truth value (as
 * an integer) or text. Text is valid until the node is removed; `out->name` is `name`. */
PCZ_API pcz_status pcz_level_property(const pcz_level *level, pcz_node node, const char *name,
                                      pcz_option *out);

/* Copies surfaces, with their materials, into a mesh that lasts as long as the level. A null
 * material is plain white. A normal that is not unit length is made so. Of an image, only the name
 * and the bytes are read. */
PCZ_API pcz_status pcz_level_add_mesh(pcz_level *level, const char *name,
                                      const pcz_surface *surfaces, uint32_t surface_count,
                                      const pcz_mesh **out);

/* Makes a node with a unique name. `mesh`, which may be null, is one of this level's; it gives the
 * bounds unless `desc` does. `desc` and `out` may be null. */
PCZ_API pcz_status pcz_level_add_node(pcz_level *level, const char *name, const pcz_mesh *mesh,
                                      const pcz_node_desc *desc, pcz_node *out);

/* As pcz_node_destroy, and frees the names and meshes too. */
PCZ_API pcz_status pcz_level_remove_node(pcz_level *level, pcz_node node);

typedef struct pcz_copy_desc {
    const char *name;  /* of the new root; the rest get "<name>/" before theirs */
    pcz_node parent;   /* of the new root */
    pcz_vec3 position; /* of the new root, which keeps its rotation and scale */
    pcz_zone zone;     /* of the new root; null means found as for a new node */
    uint64_t reserved[6];
} pcz_copy_desc;

/* [updated] Copies a node and its descendants with their portals, lights, cameras, animations, and
 * the zones that they carry or give a volume to. Relations among them point at the copies; meshes
 * are shared. `root` and `out` may be null. */
PCZ_API pcz_status pcz_level_replicate(pcz_level *level, pcz_node node, const pcz_copy_desc *desc,
                                       pcz_node *root, pcz_part *out);

/* A pcz_refine_fn whose `user` is the level. It tests both faces of the object's triangles as
 * they are posed, and the bounds of an object that has no mesh. */
PCZ_API bool pcz_level_refine(void *level, pcz_object object, const pcz_ray_part *part,
                              double *distance);

/* Cameras and animations */

/* In the order loaded; PCZ_ERROR_NOT_FOUND past the last. It rides on the node that names it. A
 * .map's player starts are cameras. */
PCZ_API pcz_status pcz_level_camera(const pcz_level *level, uint32_t index, pcz_camera *out);

/* [updated] Where to begin, in world coordinates and on no node: the first camera, else a place
 * inside the largest room, else one that shows everything. */
PCZ_API pcz_status pcz_level_start(const pcz_level *level, pcz_camera *out);

typedef struct pcz_animation {
    const char *name;
    double duration; /* seconds */
} pcz_animation;

/* In the order loaded, and null past the last. Valid until the level is next edited. */
PCZ_API const pcz_animation *pcz_level_animation(const pcz_level *level, uint32_t index);

/* Sets the positions, rotations, scales, morph weights and visibility that an animation has at a
 * time, which is clamped to its length. A shut portal opens as its door leaves it, unless you have
 * set its openness. */
PCZ_API pcz_status pcz_level_animate(pcz_level *level, uint32_t index, double seconds);

PCZ_END_DECLS

#endif
