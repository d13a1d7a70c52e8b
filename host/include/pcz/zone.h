/* A zone is a room, a street or any other part of space, with an index of what is in it. */
#ifndef PCZ_ZONE_H
#define PCZ_ZONE_H

#include <pcz/base.h>

PCZ_BEGIN_DECLS

#define PCZ_MAX_PIECES 65536u
#define PCZ_MAX_PIECE_PLANES 1024u
#define PCZ_MAX_BRANCHES (1u << 24)
#define PCZ_MAX_TREE_DEPTH 1024u

typedef uint32_t pcz_volume_kind;
enum {
    PCZ_VOLUME_NONE = 0,
    PCZ_VOLUME_BOX = 1,       /* `box` */
    PCZ_VOLUME_ENCLOSURE = 2, /* the bounds of `node`, whatever they become */
    PCZ_VOLUME_PIECES = 3,    /* the union of convex pieces */
    PCZ_VOLUME_TREE = 4       /* the leaves of a plane tree that carry one label */
};

/* A branch of a plane tree. A point strictly in front takes `front`, any other `back`. A child
 * above zero is a later branch, zero is solid, and one below zero is a leaf labelled -1 - child.
 * No branch has two parents. */
typedef struct pcz_branch {
    pcz_plane plane;
    int32_t front, back;
} pcz_branch;

/* The space that a zone fills. Portals decide where a moving node is; a volume places new nodes
 * and cameras, and catches a node that slips through a wall. Boxes and pieces may overlap their
 * neighbours or stop short of a portal. A plane tree is taken as exact, and overrules portals. */
typedef struct pcz_volume {
    pcz_volume_kind kind;
    pcz_node node; /* whose coordinates it is in; null means the zone's carrier, else the world */
    pcz_box box;   /* for a tree, optional: nothing outside it belongs to the zone */

    const pcz_plane *planes;     /* of all pieces, one piece after another, facing inwards */
    const uint32_t *piece_sizes; /* how many planes each has */
    uint32_t piece_count;

    uint32_t branch_count;
    const pcz_branch *branches; /* the root is first; only what leads to `label` is kept */
    uint32_t label;
    uint64_t reserved[2];
} pcz_volume;

enum {
    PCZ_ZONE_SKY = 1 << 0,
    /* Its volume is only a rough guide: it places new nodes, and never relocates one that moves. */
    PCZ_ZONE_ROUGH_VOLUME = 1 << 1,
    /* Its content is yet to come: see <pcz/content.h>. It works as any zone does, and a view that
     * reaches it lists it as wanted. */
    PCZ_ZONE_UNLOADED = 1 << 2
};

/* For renderers: pcz only keeps it. Colours are linear. */
typedef struct pcz_air {
    pcz_vec3 ambient; /* all zero leaves it to the renderer */
    pcz_vec3 fog_color;
    double fog_density; /* exp(-density * distance) of a colour is left */
    uint64_t reserved[4];
} pcz_air;

/* Integer options that any zone takes. They are the host's, and its type never sees them.
 *
 * The version of the type's plugin that the other options were written for, so that a later one can
 * take them over. It is not kept. */
#define PCZ_OPTION_VERSION "pcz.version"
/* From 0 to 3 quarter turns of the zone's surface about X. One takes its +Y to +Z. */
#define PCZ_OPTION_TURNS "pcz.turns"

typedef struct pcz_zone_desc {
    const char *name; /* unique among zones; may be null */
    const char *type; /* null means the type that the default zone has */
    const pcz_option *options;
    uint32_t option_count;
    uint32_t flags;
    int32_t priority; /* wins where volumes overlap */
    pcz_volume volume;
    /* A node that carries the zone: a building, a lift, a ship. When it moves or turns, the zone,
     * its portals and all in it go along, at a cost that does not depend on the contents. Its
     * scale applies to its children, portals and volumes, but not to mere passengers. A carrier
     * never enters a zone that it carries. It can be swept into any other, as any node can, so
     * anchor a building that should stay put. */
    pcz_node carrier;
    uint64_t id; /* the caller's */
    pcz_air air;
    uint64_t reserved[6];
} pcz_zone_desc;

PCZ_API pcz_status pcz_zone_create(pcz_world *world, const pcz_zone_desc *desc, pcz_zone *out);

/* Its nodes are located again, anchored ones too. Its sides of portals are destroyed; the other
 * sides stay, unlinked and ready to link again. */
PCZ_API pcz_status pcz_zone_destroy(pcz_world *world, pcz_zone zone);

PCZ_API pcz_status pcz_zone_find(const pcz_world *world, const char *name, pcz_zone *out);

/* Its pointers are the world's, valid until that zone is next edited. */
PCZ_API pcz_status pcz_zone_get(const pcz_world *world, pcz_zone zone, pcz_zone_desc *out);

PCZ_API pcz_status pcz_zone_set_flags(pcz_world *world, pcz_zone zone, uint32_t flags);
PCZ_API pcz_status pcz_zone_set_priority(pcz_world *world, pcz_zone zone, int32_t priority);

/* At once, and at no cost to an update. */
PCZ_API pcz_status pcz_zone_set_air(pcz_world *world, pcz_zone zone, const pcz_air *air);

/* Null removes it. No node moves: see pcz_world_relocate. */
PCZ_API pcz_status pcz_zone_set_volume(pcz_world *world, pcz_zone zone, const pcz_volume *volume);

/* Gives a live zone another type or other options, at once. Handles, homes and answers stay as
 * they are, and a failure leaves the old index in place. */
PCZ_API pcz_status pcz_zone_set_type(pcz_world *world, pcz_zone zone, const char *type,
                                     const pcz_option *options, uint32_t option_count);

/* [updated] A world box round its volume; infinite if it has none, or an unbounded one. */
PCZ_API pcz_status pcz_zone_bounds(const pcz_world *world, pcz_zone zone, pcz_box *out);

/* [updated] Whether its own volume holds a world point, whatever other zones claim. */
PCZ_API pcz_status pcz_zone_contains(const pcz_world *world, pcz_zone zone, pcz_vec3 point,
                                     bool *out);

/* [updated] The nodes that touch it, visitors too. */
PCZ_API pcz_status pcz_zone_nodes(const pcz_world *world, pcz_zone zone, pcz_object *out,
                                  uint32_t capacity, uint32_t *count);

/* [updated] The sides of portals that are in it, of every kind. */
PCZ_API pcz_status pcz_zone_portals(const pcz_world *world, pcz_zone zone, pcz_portal *out,
                                    uint32_t capacity, uint32_t *count);

/* A box that a zone's index sorts objects into. */
typedef struct pcz_cell {
    pcz_transform solid; /* takes the box from -1 to 1 to it, in the world */
    uint32_t depth;
} pcz_cell;

/* [updated] For debug drawing. A zone has none unless its type has <pcz/ext/cells.h>. */
PCZ_API pcz_status pcz_zone_cells(const pcz_world *world, pcz_zone zone, pcz_cell *out,
                                  uint32_t capacity, uint32_t *count);

/* For those who cache what they work out from a zone. Each number grows when its part changes. */
typedef struct pcz_zone_versions {
    uint64_t portals; /* one came, went, moved in the zone, or changed what it stops */
    uint64_t nodes;   /* one entered, left, or changed its mask */
    uint64_t reserved[2];
} pcz_zone_versions;

/* [updated] */
PCZ_API pcz_status pcz_zone_get_versions(const pcz_world *world, pcz_zone zone,
                                         pcz_zone_versions *out);

PCZ_END_DECLS

#endif
