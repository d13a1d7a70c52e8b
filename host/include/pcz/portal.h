/* A portal is an opening between two zones. A handle names one side of it: the side that is seen
 * from, and left from, one zone. Linked sides share one shape and one state.
 */
#ifndef PCZ_PORTAL_H
#define PCZ_PORTAL_H

#include <pcz/base.h>

PCZ_BEGIN_DECLS

#define PCZ_MAX_CORNERS 64u
#define PCZ_MIN_PORTAL_SIZE 1e-12

typedef uint32_t pcz_shape_kind;
enum { PCZ_SHAPE_POLYGON = 0, PCZ_SHAPE_BOX = 1, PCZ_SHAPE_SPHERE = 2 };

typedef struct pcz_shape {
    pcz_shape_kind kind;

    /* A convex polygon, anticlockwise as seen from its own zone, so that its normal points into
     * that zone. Repeated corners are dropped. One that is off its plane by more than a thousandth
     * of its size, concave, crossed or without area is refused. */
    uint32_t corner_count;
    const pcz_vec3 *corners;

    /* A box or a sphere. It narrows no view. Uneven scale stretches it exactly. */
    pcz_vec3 center;
    pcz_vec3 half_size; /* of a box */
    pcz_quat rotation;  /* of a box; all zero means none */
    double radius;      /* of a sphere */
    bool inward;        /* its own zone is the inside; otherwise the outside */
    uint64_t reserved[2];
} pcz_shape;

enum {
    /* It has only this side, so nothing comes back through it. Needs a target. */
    PCZ_PORTAL_ONE_WAY = 1 << 0,
    /* An outer door or window of a carried zone. It leads to whichever zone is outside it, as
     * traced from the carrier, and so follows a ship into a hangar. `target` may be null. */
    PCZ_PORTAL_OUTER = 1 << 1,
    /* An anti-portal: a polygon that leads nowhere and, from either side, hides the objects and
     * portals of its zone that are wholly behind it; never its own node. Shutting it, or blocking
     * sight, switches it off. If its node has bounds, so does a view's mask that leaves that out.
     */
    PCZ_PORTAL_ANTI = 1 << 2,
    /* A polygon with one side, which leads back into its own zone, reflected. It passes sight and
     * light alone, and nodes take no notice of it. `target` may be null. */
    PCZ_PORTAL_MIRROR = 1 << 3,
    /* An end of a teleporter. Only pcz_portal_link_warp sets it. */
    PCZ_PORTAL_WARP = 1 << 4,
    /* This side is always in the zone that is its node's home, as a mirror on a truck must be. It
     * goes with any flag but PCZ_PORTAL_OUTER. */
    PCZ_PORTAL_FOLLOWS_NODE = 1 << 5
};

typedef struct pcz_portal_desc {
    const char *name; /* unique among portals; may be null */
    pcz_zone zone;    /* that this side is in */
    /* Where it leads; the other side is made too, with the same name and id. Null makes a half to
     * be linked later. Until then it is a wall, and views that meet it list it. */
    pcz_zone target;
    /* That it moves with, and whose coordinates the shape is in. Null means the carrier of `zone`,
     * else the world. A mirrored node does not turn it round. */
    pcz_node node;
    pcz_shape shape;
    uint32_t flags;
    pcz_channels blocks;
    uint64_t id; /* the caller's */
    uint64_t reserved[8];
} pcz_portal_desc;

/* `out`, which may be null, is the side in desc->zone. A new portal is fully open. */
PCZ_API pcz_status pcz_portal_create(pcz_world *world, const pcz_portal_desc *desc,
                                     pcz_portal *out);

/* Destroys both sides. Unlink it first to keep one. */
PCZ_API pcz_status pcz_portal_destroy(pcz_world *world, pcz_portal portal);

/* Of two sides that share the name, the one made first. */
PCZ_API pcz_status pcz_portal_find(const pcz_world *world, const char *name, pcz_portal *out);

typedef struct pcz_portal_info {
    pcz_portal_desc desc; /* as this side has it now; `target` is null if it leads nowhere */
    pcz_portal other_side;
    bool is_first; /* false for the side that was made, or linked, second */
    double openness;
    uint64_t openness_version; /* grows each time that is set, even to what it was */
    uint64_t reserved[3];
} pcz_portal_info;

/* Its pointers are the world's, valid until that portal is next edited. */
PCZ_API pcz_status pcz_portal_get(const pcz_world *world, pcz_portal portal, pcz_portal_info *out);

/* Where a side is in the world. */
typedef struct pcz_portal_place {
    pcz_shape_kind kind;
    uint32_t corner_count;
    pcz_vec3 corners[PCZ_MAX_CORNERS]; /* anticlockwise from its zone */
    pcz_plane plane;                   /* of a polygon: unit length, facing its zone */
    pcz_transform solid; /* takes the box from -1 to 1, or the unit sphere, to the portal */
    pcz_vec3 center;
    pcz_box bounds;
    uint64_t reserved[2];
} pcz_portal_place;

/* [updated] */
PCZ_API pcz_status pcz_portal_world_place(const pcz_world *world, pcz_portal portal,
                                          pcz_portal_place *out);

/* Joins two halves that lead nowhere, are of one kind and lie in different zones. While they are
 * linked, `second` has the shape (reversed), the node and the state of `first`. */
PCZ_API pcz_status pcz_portal_link(pcz_world *world, pcz_portal first, pcz_portal second);

/* Joins two polygon halves, anywhere and even in one zone, as the ends of a teleporter. Each keeps
 * its own shape and node; both have the state of `first`. What goes into the front of one comes out
 * of the front of the other, by the rigid move that takes centre to centre and its node's +Y, as
 * projected on its plane, to the other's. (Where +Y is the normal, -Z stands in.)
 *
 * A root node that crosses is moved and turned, and its event has the transform. One that would
 * cross more than PCZ_MAX_WARPS in an update stops at the last. A child crosses when it gets there
 * itself, before or after its parent, and only its world transform shows it. */
PCZ_API pcz_status pcz_portal_link_warp(pcz_world *world, pcz_portal first, pcz_portal second);

/* [updated] What a teleporter or mirror does to a world point that goes into this side.
 * PCZ_ERROR_NOT_FOUND for any other portal. */
PCZ_API pcz_status pcz_portal_warp(const pcz_world *world, pcz_portal portal, pcz_transform *out);

/* Both sides then lead nowhere. Each has its own shape again, and keeps the state. */
PCZ_API pcz_status pcz_portal_unlink(pcz_world *world, pcz_portal portal);

/* Links every pair of halves in different zones that face opposite ways and whose outlines are
 * within `tolerance` of each other, the closest first. Zero means a quarter of their size. It
 * needs no update before it. Those left over are listed; `count` may be null. */
PCZ_API pcz_status pcz_portal_link_all(pcz_world *world, double tolerance, pcz_portal *left_over,
                                       uint32_t capacity, uint32_t *count);

/* From 0 to 1. At 0 it is shut: it stops sight, light, queries and traces of movement, but not
 * sound. Nodes still cross it and visit through it, so a door's leaf is seen from both rooms. A
 * door with two leaves is as open as the wider one: the caller works that out. */
PCZ_API pcz_status pcz_portal_set_openness(pcz_world *world, pcz_portal portal, double openness);

/* What it stops however open it is. pcz does not move nodes: one that goes through a portal that
 * blocks movement changes home all the same, and is reported as relocated. */
PCZ_API pcz_status pcz_portal_set_blocks(pcz_world *world, pcz_portal portal, pcz_channels blocks);

/* Reshapes it, as seen from this side, in place: unlike a move of its node, this sweeps nothing.
 * The kind cannot change. */
PCZ_API pcz_status pcz_portal_set_shape(pcz_world *world, pcz_portal portal,
                                        const pcz_shape *shape);

PCZ_END_DECLS

#endif
