/* Queries go through portals and warps that pass them, and never through walls. They test objects'
 * bounds in double precision, and touching counts, so every zone type gives the same answer.
 */
#ifndef PCZ_QUERY_H
#define PCZ_QUERY_H

#include <pcz/portal.h>
#include <pcz/view.h>

PCZ_BEGIN_DECLS

#define PCZ_MAX_QUERY_PLANES 32u

/* Scratch memory and an answer, reused as a view is: keep one for each thread. Each answer is the
 * query's until it is next run or destroyed. */
typedef struct pcz_query pcz_query;

/* `allocator` may be null. A query is tied to no world. */
PCZ_API pcz_status pcz_query_create(const pcz_allocator *allocator, pcz_query **out);
PCZ_API void pcz_query_destroy(pcz_query *query);

/* Why the last run failed; valid until the next. Never null. */
PCZ_API const char *pcz_query_error(const pcz_query *query);

typedef struct pcz_hit {
    pcz_node node; /* null for a zone's own surface: see <pcz/geometry.h> */
    uint64_t id;
    pcz_zone zone;   /* where it was first met */
    double distance; /* along a ray; for a sorted overlap, from its centre; otherwise zero */
} pcz_hit;

/* The part of a ray that lies in one zone: origin + t * direction, for t from `from` to `to`. */
typedef struct pcz_ray_part {
    pcz_vec3 origin;
    pcz_vec3 direction; /* unit length */
    double from, to;
} pcz_ray_part;

/* Where a zone's own surface was hit. If its type lacks <pcz/ext/hits.h>, the feature is zero, and
 * so is the normal of a ray that does not have PCZ_RAY_NORMALS. */
typedef struct pcz_surface_hit {
    pcz_vec3 normal;  /* in the world, unit length, out of the surface's front */
    uint64_t feature; /* the type's own number for what is there */
} pcz_surface_hit;

typedef struct pcz_hits {
    const pcz_hit *hits; /* each node once */
    uint32_t count;
    bool exact; /* false if a limit widened a line of sight, or stopped it at a warp */
    uint32_t plugin_faults;
    /* A ray as it goes on after each warp. A hit lies on the last whose `from` it is not before. */
    uint32_t leg_count;
    const pcz_ray_part *legs;
    /* For casters: where those of `hits` that are going through a teleporter stick out. */
    const pcz_echo *echoes;
    uint32_t echo_count;
    /* For a ray that hit a surface: one for each of `hits`, all zero for an object. Else null. */
    const pcz_surface_hit *surfaces;
} pcz_hits;

/* Called for an object whose bounds the part meets. Returns whether the object itself is hit within
 * the part, and if so sets `distance` to the first such t. It may call const functions of the
 * world, but not with the same query. */
typedef bool (*pcz_refine_fn)(void *user, pcz_object object, const pcz_ray_part *part,
                              double *distance);

typedef uint32_t pcz_ray_mode;
enum {
    PCZ_RAY_NEAREST = 0,
    PCZ_RAY_ANY = 1, /* whichever is found first */
    PCZ_RAY_ALL = 2  /* nearest first; ties go to the node that has the lower slot */
};

enum {
    /* Where a surface's type gives no normals, work them out from its triangles, as a trace does.
     * That builds a chunk's mesh for each hit, which takes far longer than the ray. */
    PCZ_RAY_NORMALS = 1 << 1
};

typedef uint32_t pcz_spread;
enum {
    PCZ_SPREAD_CONNECTED = 0, /* through every portal that the shape touches, round corners too */
    PCZ_SPREAD_IN_SIGHT = 1,  /* only what a straight line from `center` can reach, as a blast */
    PCZ_SPREAD_EVERYWHERE = 2 /* every zone, whatever the walls */
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the ABI fixes the order
typedef struct pcz_ray_desc {
    pcz_vec3 origin;
    pcz_vec3 direction;  /* need not be unit length */
    double max_distance; /* zero means unlimited */
    pcz_zone zone;       /* where it starts; null means located by volume */
    pcz_ray_mode mode;
    uint32_t mask;        /* zero means all bits */
    pcz_channels through; /* what portals must pass; zero means PCZ_CHANNEL_QUERIES */
    pcz_node ignore;
    pcz_refine_fn refine; /* null means that bounds are hits; one round the origin is at zero */
    void *user;
    /* It hits nothing nearer than this, and until then goes through walls and shut doors. */
    double min_distance;
    pcz_spread spread; /* PCZ_SPREAD_EVERYWHERE goes straight on through every wall and warp */
    uint64_t flags;
    uint64_t reserved[1];
} pcz_ray_desc;

/* A ray ends at a portal that stops it or leads nowhere. One that meets no portal ends just
 * outside the box round its zone's volume, if there is one: by a quarter of that box's least half
 * size for what has its home there, and by a twentieth for the rest. */
PCZ_API pcz_status pcz_query_ray(pcz_query *query, const pcz_world *world, const pcz_ray_desc *desc,
                                 const pcz_hits **out);

/* Sets the origin, direction, zone and `min_distance` of `ray` to go from the eye through a point
 * of the screen, given as in pcz_rect, and to hit nothing before the near plane. If that plane is
 * behind the eye, the ray starts on it. The other fields are left. */
PCZ_API pcz_status pcz_camera_ray(const pcz_world *world, const pcz_camera *camera, double x,
                                  double y, pcz_ray_desc *ray);

enum {
    /* Meet zones' own surfaces too, at full resolution. A trace stops at the first. An overlap has
     * one hit, with a null node and a distance of zero, for each zone whose triangles it touches;
     * a shape that is wholly buried touches none. */
    PCZ_QUERY_SURFACES = 1 << 0
};

typedef uint32_t pcz_overlap_kind;
enum {
    PCZ_OVERLAP_POINT = 0,   /* center */
    PCZ_OVERLAP_SPHERE = 1,  /* center, radius */
    PCZ_OVERLAP_BOX = 2,     /* center, half_size, rotation */
    PCZ_OVERLAP_CAPSULE = 3, /* from center to end, radius */
    PCZ_OVERLAP_PLANES = 4   /* planes, center; finds what is wholly behind none of the planes */
};

typedef struct pcz_overlap_desc {
    pcz_overlap_kind kind;
    pcz_spread spread;
    pcz_vec3 center;
    pcz_vec3 end;
    double radius; /* this and the next may be PCZ_ENDLESS */
    pcz_vec3 half_size;
    pcz_quat rotation; /* all zero means none */
    const pcz_plane *planes;
    uint32_t plane_count;
    uint32_t mask;        /* zero means all bits */
    pcz_zone zone;        /* where `center` is; null means located by volume */
    pcz_channels through; /* what portals must pass; zero means PCZ_CHANNEL_QUERIES */
    pcz_order order;
    pcz_node ignore;
    uint64_t flags;
    uint64_t reserved[3];
} pcz_overlap_desc;

PCZ_API pcz_status pcz_query_overlap(pcz_query *query, const pcz_world *world,
                                     const pcz_overlap_desc *desc, const pcz_hits **out);

typedef struct pcz_trace_desc {
    pcz_vec3 from, to;
    pcz_zone zone;        /* where `from` is; null means located by volume */
    pcz_channels through; /* what portals must pass; zero means that none stops it */
    uint64_t flags;
    uint64_t reserved[3];
} pcz_trace_desc;

typedef struct pcz_trace {
    pcz_zone zone;   /* where it ended, by portals alone */
    double fraction; /* of the way, 1 unless it was stopped */
    pcz_vec3 position;
    pcz_portal stopped_by;     /* a portal that blocks `through` or leads nowhere; else null */
    const pcz_portal *portals; /* crossed, in order */
    uint32_t portal_count;
    const pcz_transform *warp; /* what warps did to it, `position` included; null if it met none */
    const pcz_surface_hit *surface; /* of `zone`, if that stopped it; else null */
} pcz_trace;

/* Follows a straight line through portals as a node would, and moves nothing. */
PCZ_API pcz_status pcz_query_trace(pcz_query *query, const pcz_world *world,
                                   const pcz_trace_desc *desc, const pcz_trace **out);

typedef struct pcz_pairs_desc {
    /* One of a pair must match `mask` and the other `other_mask`. Zero means all bits. */
    uint32_t mask, other_mask;
    uint64_t reserved[4];
} pcz_pairs_desc;

typedef struct pcz_pair {
    pcz_object first, second; /* `first` has the lower slot */
} pcz_pair;

typedef struct pcz_pairs {
    const pcz_pair *pairs; /* ordered by slot */
    uint32_t count;
} pcz_pairs;

/* Collision candidates: once each, every two objects that touch a common zone and whose bounds
 * overlap, as an echo (see pcz_echo) too. Global objects are left out. `desc` may be null. */
PCZ_API pcz_status pcz_query_pairs(pcz_query *query, const pcz_world *world,
                                   const pcz_pairs_desc *desc, const pcz_pairs **out);

/* [updated] What to draw into a light's shadow map: the objects that it reaches, and those that
 * shade any part of one of them, such as the roof of a room that it shines into. A `mask` of zero
 * means what it does in a view. */
PCZ_API pcz_status pcz_query_casters(pcz_query *query, const pcz_world *world, pcz_light light,
                                     uint32_t mask, const pcz_hits **out);

/* A side of a portal that leads somewhere, as it lies in the world. */
typedef struct pcz_exit {
    pcz_portal portal;
    pcz_portal other_side; /* null for a one-way portal or a mirror */
    pcz_zone target;
    pcz_channels stops; /* what it blocks, and what being shut stops */
    pcz_shape_kind kind;
    double openness;
    pcz_vec3 center;
    double radius;           /* of a sphere round it */
    pcz_plane plane;         /* of a polygon: unit length, facing its zone */
    const pcz_vec3 *corners; /* anticlockwise from its zone */
    uint32_t corner_count;
    bool inward;                /* its zone is the inside of the box or sphere */
    const pcz_transform *solid; /* takes the box from -1 to 1, or the unit sphere, to the portal */
    const pcz_transform *warp;  /* null unless it is a teleporter or a mirror */
} pcz_exit;

typedef struct pcz_exits {
    const pcz_exit *exits;
    uint32_t count;
} pcz_exits;

/* The ways out of a zone, for searches of your own. With a `region`, it may leave out those that do
 * not meet it. An outer portal is listed once for each zone that it opens on. The answer is also
 * lost at the next update. */
PCZ_API pcz_status pcz_query_exits(pcz_query *query, const pcz_world *world, pcz_zone zone,
                                   const pcz_box *region, const pcz_exits **out);

PCZ_END_DECLS

#endif
