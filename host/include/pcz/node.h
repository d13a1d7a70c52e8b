/* A node is anything with a place: an object if it has bounds, else a pivot, a camera's mount or a
 * light's. It has one home zone, and visits each zone that its bounds reach through portals, shut
 * ones too. Bounds count as the box round them that is aligned with the world's axes, or with the
 * carrier's in a carried zone.
 *
 * A move is a straight line from where the last update left the node, taken relative to any portal
 * that moves too. A node crosses when its tracking point ends behind a portal, having gone through
 * the opening; on the plane it stays where it was. If it ends where its zone's volume says that it
 * cannot be, or has come in through the wall of a zone that stands inside its own, it is located
 * again. It may stray by a thousandth of the volume's least half size, or with no bounds a
 * twentieth.
 *
 * A character whose tracking point is at the foot of its bounds may sink into the floor by a
 * quarter of its height. It stays in its room, and still crosses doorways.
 */
#ifndef PCZ_NODE_H
#define PCZ_NODE_H

#include <pcz/base.h>

PCZ_BEGIN_DECLS

#define PCZ_MAX_NODES (1u << 28)
#define PCZ_MIN_SCALE 1e-9
#define PCZ_MAX_SCALE 1e9

enum {
    /* Keeps its home wherever it goes. It still visits. */
    PCZ_NODE_ANCHORED = 1 << 0,
    /* Its home is always its parent's: a weapon, a building's shell. */
    PCZ_NODE_FOLLOWS_PARENT = 1 << 1,
    /* Touches only its home: walls that are already cut at the portals. */
    PCZ_NODE_NO_VISITS = 1 << 2,
    /* Also visits each zone whose volume its bounds meet, and the outdoors if they reach past all
     * volumes: a pipe that runs through walls. */
    PCZ_NODE_VISITS_BY_VOLUME = 1 << 3,
    /* Raises no events. Fixed at creation, so that events balance. */
    PCZ_NODE_QUIET = 1 << 4,
    /* Is seen from outside its home, however far that zone's volume overshoots it: the wall of a
     * room that has no shell. It visits by volume, and the outdoors unless another zone holds it.
     */
    PCZ_NODE_OUTER_WALL = 1 << 5
};

typedef struct pcz_node_desc {
    uint64_t id; /* the caller's; answers and events carry it */
    pcz_node parent;
    /* Its first home. Null means found by volume, or for a child, by a trace from its parent. */
    pcz_zone zone;
    pcz_vec3 position; /* relative to the parent, else the world; so are the next two */
    pcz_quat rotation; /* all zero means none */
    pcz_vec3 scale;    /* all zero means one; otherwise as for pcz_node_set_scale */
    /* In its own coordinates, kept as floats rounded outwards. All zero, or a min above a max,
     * means none: it is tracked but never found. A bound that is PCZ_ENDLESS makes it global: it is
     * found from every zone. */
    pcz_box bounds;
    pcz_vec3 tracking_point; /* in its own coordinates: the point that decides its home */
    uint32_t mask;           /* found by views and queries that share a bit; zero means all bits */
    uint32_t flags;
    uint64_t reserved[2];
} pcz_node_desc;

PCZ_API pcz_status pcz_node_create(pcz_world *world, const pcz_node_desc *desc, pcz_node *out);

/* All or none. `out` may be null. */
PCZ_API pcz_status pcz_node_create_many(pcz_world *world, const pcz_node_desc *descs,
                                        uint32_t count, pcz_node *out);

/* Also destroys its descendants, and the portals, lights and zones that any of them carries. A
 * volume that was in their coordinates is removed from its zone. */
PCZ_API pcz_status pcz_node_destroy(pcz_world *world, pcz_node node);

/* What it is now. `zone` is its home, or before its first update the zone that you gave. A
 * passenger's position and rotation are where the last update carried it. A `mask` of zero here
 * means none, which pcz_node_create would take for all. */
PCZ_API pcz_status pcz_node_get(const pcz_world *world, pcz_node node, pcz_node_desc *out);

/* A world position or rotation is met at the next update, wherever carriers have moved by then. */
PCZ_API pcz_status pcz_node_set_position(pcz_world *world, pcz_node node, pcz_vec3 position);
PCZ_API pcz_status pcz_node_set_rotation(pcz_world *world, pcz_node node, pcz_quat rotation);
PCZ_API pcz_status pcz_node_set_bounds(pcz_world *world, pcz_node node, pcz_box bounds);
PCZ_API pcz_status pcz_node_set_tracking_point(pcz_world *world, pcz_node node, pcz_vec3 point);
PCZ_API pcz_status pcz_node_set_flags(pcz_world *world, pcz_node node, uint32_t flags);

/* A part may be negative. One that is zero, or nearly, is kept as PCZ_MIN_SCALE. */
PCZ_API pcz_status pcz_node_set_scale(pcz_world *world, pcz_node node, pcz_vec3 scale);

/* Answers and events carry the new one at once. */
PCZ_API pcz_status pcz_node_set_id(pcz_world *world, pcz_node node, uint64_t id);

/* Here zero means that nothing finds it, and it visits no zone. */
PCZ_API pcz_status pcz_node_set_mask(pcz_world *world, pcz_node node, uint32_t mask);

/* All or none. */
PCZ_API pcz_status pcz_node_set_positions(pcz_world *world, const pcz_node *nodes,
                                          const pcz_vec3 *positions, uint32_t count);

enum {
    PCZ_ARRAY_FLOATS = 1 << 0, /* its numbers are floats, not doubles */
    PCZ_ARRAY_W_FIRST = 1 << 1 /* its quaternions are w, x, y, z */
};

/* One field in an array of your own structs. */
typedef struct pcz_array {
    const void *first; /* that field of the first; null leaves it as it is in every node */
    uint32_t stride;   /* in bytes; zero means that they are packed */
    uint32_t flags;
} pcz_array;

typedef struct pcz_node_arrays {
    pcz_array nodes;     /* pcz_node */
    pcz_array positions; /* x, y, z */
    pcz_array rotations; /* x, y, z, w */
    pcz_array scales;    /* x, y, z */
    pcz_array bounds;    /* the three of min, then of max */
    uint64_t reserved[4];
} pcz_node_arrays;

/* Sets the poses or bounds of many nodes, as the calls above would. All or none. */
PCZ_API pcz_status pcz_node_set_many(pcz_world *world, const pcz_node_arrays *arrays,
                                     uint32_t count);

typedef uint32_t pcz_reparent;
enum {
    PCZ_KEEP_WORLD = 0, /* it stays where it is, losing only any shear */
    PCZ_KEEP_LOCAL = 1  /* it keeps its numbers, and jumps: its zone is found as for a new node */
};

/* A null parent makes it a root. A node cannot go under what it carries or is an ancestor of. */
PCZ_API pcz_status pcz_node_set_parent(pcz_world *world, pcz_node node, pcz_node parent,
                                       pcz_reparent keep);

/* Puts it at `position` (as for pcz_node_set_position) by no path, and its descendants, portals
 * and zones with it. A null `zone` is found as for a new node; a given one is taken on trust, even
 * by an anchored node. */
PCZ_API pcz_status pcz_node_teleport(pcz_world *world, pcz_node node, pcz_vec3 position,
                                     pcz_zone zone);

/* Gives it a home outright, as when a saved game is restored. Descendants keep theirs. */
PCZ_API pcz_status pcz_node_set_zone(pcz_world *world, pcz_node node, pcz_zone zone);

/* In the order in which they were attached. */
PCZ_API pcz_status pcz_node_children(const pcz_world *world, pcz_node node, pcz_node *out,
                                     uint32_t capacity, uint32_t *count);

/* These four are [updated]. */
PCZ_API pcz_status pcz_node_home(const pcz_world *world, pcz_node node, pcz_zone *out);
/* Its home first, then the zones that it visits. */
PCZ_API pcz_status pcz_node_zones(const pcz_world *world, pcz_node node, pcz_zone *out,
                                  uint32_t capacity, uint32_t *count);
PCZ_API pcz_status pcz_node_world_transform(const pcz_world *world, pcz_node node,
                                            pcz_transform *out);
/* With no bounds, the box is its tracking point. */
PCZ_API pcz_status pcz_node_world_bounds(const pcz_world *world, pcz_node node, pcz_box *out);

PCZ_END_DECLS

#endif
