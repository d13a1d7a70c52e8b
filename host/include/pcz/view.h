/* A view answers what a camera sees. It never leaves out what is visible: a limit or a tolerance
 * only ever adds to the answer. The one exception is how far it goes through mirrors and
 * teleporters, which it reports.
 */
#ifndef PCZ_VIEW_H
#define PCZ_VIEW_H

#include <pcz/base.h>

PCZ_BEGIN_DECLS

#define PCZ_MAX_VIEW_PLANES 8u
#define PCZ_MAX_CHILD_VIEWS 1024u
#define PCZ_BUDGET_UNLIMITED UINT32_MAX

/* How a projection matrix maps depth. Either handedness, an infinite far plane, an off-axis
 * frustum, an oblique near plane and the warp of a perspective shadow map need no flag. */
enum {
    PCZ_CLIP_ZERO_TO_ONE = 1 << 0, /* as Direct3D, Metal and Vulkan; otherwise -1 to 1 */
    PCZ_CLIP_REVERSED = 1 << 1     /* near is 1 */
};

/* Column-major, for column vectors: clip = projection * view * point. */
typedef struct pcz_matrices {
    double view[16];
    double projection[16];
    uint32_t clip;
} pcz_matrices;

typedef struct pcz_camera {
    pcz_vec3 eye;
    pcz_vec3 forward;    /* all zero means -Z */
    pcz_vec3 up;         /* all zero means +Y; if it is along `forward`, another is chosen */
    double fov;          /* vertical; zero means 60 degrees */
    double aspect;       /* width over height; zero means 16/9 */
    double z_near;       /* applies to objects; portals are clipped from the eye */
    double z_far;        /* zero means unlimited */
    double ortho_height; /* above zero makes it orthographic */
    const pcz_matrices *matrices; /* if given, they replace all of the above */
    /* A node to ride on. All of the above is then relative to the node's position and rotation,
     * and the start zone is traced from the node's home to the eye, as a chase camera needs. */
    pcz_node node;
    pcz_zone zone; /* where the eye is; null means from `node`, else by volume */
    uint64_t reserved[4];
} pcz_camera;

enum {
    /* If the eye is in no zone's volume, start in every zone, as an editor would want. */
    PCZ_VIEW_ALL_WHEN_LOST = 1 << 0,
    /* Ignore portals: everything in the frustum. */
    PCZ_VIEW_NO_PORTALS = 1 << 1,
    PCZ_VIEW_NO_ANTI_PORTALS = 1 << 2,
    /* List the beams, for debugging and drawing. */
    PCZ_VIEW_BEAMS = 1 << 3,
    /* Make no child views. */
    PCZ_VIEW_NO_WARPS = 1 << 4,
    /* Leave out what blockers and the zones' surfaces hide: see <pcz/occlusion.h>. */
    PCZ_VIEW_OCCLUSION = 1 << 5
};

typedef struct pcz_view_desc {
    pcz_camera camera;
    /* For stereo. The answer is the union, and each rectangle holds for either eye. */
    const pcz_camera *second_eye;
    uint32_t mask; /* zero means all bits but those of pcz_world_hide_bits */
    uint32_t flags;
    pcz_order order;
    /* How many beams to follow exactly; past that, each zone's beams are merged, which bounds the
     * work and widens the answer. Zero means a default that keeps ordinary levels exact, and merges
     * early in open plans, where the ways into each zone multiply. */
    uint32_t budget;
    /* Further world planes that objects must be in front of, such as a water surface. */
    const pcz_plane *planes;
    uint32_t plane_count;
    /* Further zones to start in. An orthographic view finds for itself those that its near
     * rectangle meets, through portals and by volume; among them the default zone, unless the
     * rectangle is within one convex volume or the eye's zone has no volume. */
    uint32_t zone_count;
    const pcz_zone *zones;
    /* How deep child views go, and how many there may be. Zero means 4 and 16. The warps that
     * are largest on the screen get them. */
    uint32_t warp_depth, warp_count;
    const struct pcz_occlusion_desc *occlusion; /* for PCZ_VIEW_OCCLUSION; may be null */
    uint64_t reserved[7];
} pcz_view_desc;

/* Part of the screen, which runs from -1 to 1 rightwards and upwards (with your own matrices,
 * whichever way they have it). */
typedef struct pcz_rect {
    float min_x, min_y, max_x, max_y;
} pcz_rect;

typedef struct pcz_visible_zone {
    pcz_zone zone;
    pcz_rect scissor; /* holds all that is seen of the zone */
} pcz_visible_zone;

/* One way of seeing into a zone. */
typedef struct pcz_beam {
    pcz_zone zone;
    pcz_portal portal; /* that it came through; null for a start, or a merged beam */
    uint32_t parent;   /* the beam that met the portal; its own index if there is none */
    uint32_t plane_count;
    const pcz_plane *planes; /* in the world, facing inwards: sides, entry, near and far */
    bool merged;
} pcz_beam;

/* Scratch memory and an answer. Keep one for each thread or camera and run it again and again: it
 * allocates only when an answer or a world is larger than any before. */
typedef struct pcz_view pcz_view;

/* An object that has gone partly into a teleporter, where it sticks out of the other end. Its
 * bounds cross the opening, with their centre over it, and it is neither anchored nor without
 * visits; or it is in a carried zone that does so. If a teleporter parts the eye from the node or
 * the zone that it rides in, all that is really round the eye is listed in this way too. */
typedef struct pcz_echo {
    pcz_object object;
    pcz_portal portal;       /* that it sticks out of */
    pcz_transform transform; /* draw it again, moved by this... */
    pcz_plane clip;          /* ...and only in front of this */
} pcz_echo;

/* What is seen in a mirror or through a teleporter. */
typedef struct pcz_child_view {
    const struct pcz_visible *visible; /* it lists no children: they are all in the top answer */
    pcz_view *view;  /* the top view's own, for pcz_view_chunks and pcz_view_explain alone */
    uint32_t parent; /* the earlier child that sees `portal`, or PCZ_NO_PARENT for the top view */
    uint32_t depth;  /* from 1 */
    pcz_portal portal;
    const pcz_vec3 *corners; /* its outline in the world: draw it as the parent would an object */
    uint32_t corner_count;
    bool mirrored;           /* `transform` turns triangles over */
    pcz_transform transform; /* from where its objects are to where the camera sees them */
    pcz_plane clip;          /* in the world, before `transform`: draw only what is in front */
    pcz_rect scissor;
} pcz_child_view;

enum { PCZ_WARP_DEPTH_MET = 1 << 0, PCZ_WARP_COUNT_MET = 1 << 1 };

/* The view owns this and its arrays until it is next run or destroyed. */
typedef struct pcz_visible {
    const pcz_object *objects;     /* each once */
    const pcz_visible_zone *zones; /* each once, in the order reached */
    const pcz_light *lights;       /* that may touch what is seen, wherever they are */
    const pcz_portal *dead_ends;   /* open portals in view that lead nowhere */
    const pcz_zone *wanted;        /* those of `zones` and `blocked_zones` that are unloaded */
    const pcz_beam *beams;         /* with PCZ_VIEW_BEAMS */
    const pcz_echo *echoes;
    const pcz_child_view *children; /* the shallowest first */
    uint32_t object_count, zone_count, light_count, dead_end_count, wanted_count, beam_count;
    uint32_t echo_count, child_count;
    uint32_t warp_limits; /* PCZ_WARP_*_MET, if some warp in view has no child */
    pcz_zone start;
    bool lost;  /* the eye had to be located and was in no volume, so `start` is the default zone */
    bool exact; /* false if a limit widened the answer */
    bool sky;   /* a sky zone was reached */
    pcz_rect sky_scissor;
    uint32_t portal_tests;
    uint32_t plugin_faults; /* bad answers from an index, as the log tells; pcz made up for them */
    /* The rest are for PCZ_VIEW_OCCLUSION. First the zones that would be listed without it. */
    const pcz_zone *blocked_zones;
    uint32_t blocked_zone_count;
    uint32_t blockers_drawn; /* a large blocker, or a chunk of a surface, may count as several */
    uint64_t blocker_edges;  /* of those: what the budget counts */
} pcz_visible;

/* `allocator` may be null. A view is tied to no world. */
PCZ_API pcz_status pcz_view_create(const pcz_allocator *allocator, pcz_view **out);
PCZ_API void pcz_view_destroy(pcz_view *view);

/* Why the last run failed; valid until the next. Never null. */
PCZ_API const char *pcz_view_error(const pcz_view *view);

PCZ_API pcz_status pcz_view_cull(pcz_view *view, const pcz_world *world, const pcz_view_desc *desc,
                                 const pcz_visible **out);

typedef uint32_t pcz_reason;
enum {
    PCZ_REASON_VISIBLE = 0,
    PCZ_REASON_NO_BOUNDS = 1,
    PCZ_REASON_MASK = 2,
    PCZ_REASON_PLANE = 3,         /* it is wholly behind `plane` */
    PCZ_REASON_ANTI_PORTAL = 4,   /* `portal` hides it, or hides the way to its zone */
    PCZ_REASON_BESIDE_PORTAL = 5, /* its zone is seen through `portal`, but not that part of it */
    PCZ_REASON_PORTAL_SHUT = 6,   /* `portal`, on the way to its zone, stops sight */
    PCZ_REASON_PORTAL_UNSEEN = 7, /* `portal`, on the way to its zone, is out of view */
    PCZ_REASON_UNCONNECTED = 8,   /* no portals lead to its zone */
    PCZ_REASON_LIGHT_UNSEEN = 9,  /* it has no bounds, and its lights touch nothing in view */
    PCZ_REASON_BLOCKED = 10       /* `blocker` or `surface` hides it, or hides `portal` */
};

typedef uint32_t pcz_view_plane;
enum {
    PCZ_PLANE_LEFT = 0,
    PCZ_PLANE_RIGHT = 1,
    PCZ_PLANE_BOTTOM = 2,
    PCZ_PLANE_TOP = 3,
    PCZ_PLANE_NEAR = 4,
    PCZ_PLANE_FAR = 5,
    PCZ_PLANE_SEVERAL = 6, /* outside the frustum, though behind no one plane */
    PCZ_PLANE_EXTRA = 7    /* plus its place in the descriptor's planes */
};

typedef struct pcz_explanation {
    pcz_reason reason;
    pcz_view_plane plane;
    pcz_portal portal;
    /* From the eye: those that it is seen through, or else those as far as the view got. Past the
     * budget the way is not known, and the list is empty. */
    const pcz_portal *portals;
    uint32_t portal_count;
    /* What covers its middle, though others may cover the rest: a node, or else a zone's surface.
     */
    pcz_node blocker;
    pcz_zone surface;
} pcz_explanation;

/* Why the view's last run did or did not list a node, as an object or an echo, itself or in a child
 * view; or if it has no bounds, a light on it. The world must have had no update since. The view
 * owns the answer until its next call. */
PCZ_API pcz_status pcz_view_explain(pcz_view *view, const pcz_world *world, pcz_node node,
                                    const pcz_explanation **out);

PCZ_END_DECLS

#endif
