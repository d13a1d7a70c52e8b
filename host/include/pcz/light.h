/* A light rides on a node: it is at the node's origin and shines along the node's -Z. Its reach is
 * cached, and found again only when it changes, or a portal in a zone that it reaches moves, shuts
 * or opens. pcz_query_casters lists what is in that reach.
 */
#ifndef PCZ_LIGHT_H
#define PCZ_LIGHT_H

#include <pcz/base.h>

PCZ_BEGIN_DECLS

typedef uint32_t pcz_light_kind;
enum {
    PCZ_LIGHT_POINT = 0,
    PCZ_LIGHT_SPOT = 1,
    PCZ_LIGHT_SUN = 2 /* parallel rays, that start in every sky zone */
};

/* What you promise not to change with pcz_light_set, so that an engine knows what it can bake. Any
 * light still follows its node and the doors. */
typedef uint32_t pcz_mobility;
enum {
    PCZ_MOBILITY_MOVING = 0,
    PCZ_MOBILITY_ADJUSTABLE = 1, /* only its colour and strength change */
    PCZ_MOBILITY_STATIC = 2
};

typedef struct pcz_light_desc {
    uint64_t id; /* the caller's */
    pcz_node node;
    pcz_light_kind kind;
    pcz_mobility mobility;
    pcz_vec3 color;     /* linear red, green and blue; all zero means white */
    double strength;    /* zero means one */
    double range;       /* in world units; zero or PCZ_ENDLESS means unlimited */
    double outer_angle; /* of a spot, from its axis, up to a right angle; zero means half of that */
    double inner_angle; /* where a spot starts to fade */
    uint64_t reserved[6];
} pcz_light_desc;

PCZ_API pcz_status pcz_light_create(pcz_world *world, const pcz_light_desc *desc, pcz_light *out);
PCZ_API pcz_status pcz_light_destroy(pcz_world *world, pcz_light light);

/* With its defaults filled in. */
PCZ_API pcz_status pcz_light_get(const pcz_world *world, pcz_light light, pcz_light_desc *out);

/* Replaces all but its node, which must be the same or null. Unless it changes the mobility too, a
 * change that the mobility rules out is refused. Colour and strength cost an update nothing. */
PCZ_API pcz_status pcz_light_set(pcz_world *world, pcz_light light, const pcz_light_desc *desc);

/* Sets just these two, and here zero means dark, so that a fade can end there. It is kept as 1e-30,
 * which a descriptor does not take for a default. */
PCZ_API pcz_status pcz_light_set_color(pcz_world *world, pcz_light light, pcz_vec3 color,
                                       double strength);

/* [updated] The zones that it reaches through portals that pass light. */
PCZ_API pcz_status pcz_light_zones(const pcz_world *world, pcz_light light, pcz_zone *out,
                                   uint32_t capacity, uint32_t *count);

/* [updated] The lights that reach a zone. */
PCZ_API pcz_status pcz_zone_lights(const pcz_world *world, pcz_zone zone, pcz_light *out,
                                   uint32_t capacity, uint32_t *count);

/* One way by which a light enters a zone. */
typedef struct pcz_light_path {
    pcz_zone zone;
    pcz_portal portal;  /* that it came through; null where it starts */
    uint32_t parent;    /* the earlier path that met the portal, or PCZ_NO_PARENT */
    bool warped;        /* a mirror or teleporter is on the way */
    bool merged;        /* it stands for too many ways to tell apart, and names no doors */
    double openness;    /* of `portal` */
    double share;       /* the product of its doors' openness; if merged, of the best way's */
    pcz_vec3 origin;    /* where the light seems to be from there, in the world... */
    pcz_vec3 direction; /* ...and the way that a spot or a sun seems to point */
    uint64_t reserved[2];
} pcz_light_path;

/* [updated] */
PCZ_API pcz_status pcz_light_paths(const pcz_world *world, pcz_light light, pcz_light_path *out,
                                   uint32_t capacity, uint32_t *count);

/* [updated] World planes, facing inwards, that hold what is lit along one of those paths. */
PCZ_API pcz_status pcz_light_path_planes(const pcz_world *world, pcz_light light, uint32_t path,
                                         pcz_plane *out, uint32_t capacity, uint32_t *count);

typedef struct pcz_light_share {
    pcz_light light;
    double share; /* the greatest of the paths that meet the node */
} pcz_light_share;

/* [updated] The lights that may touch a node's bounds, or with none its tracking point. */
PCZ_API pcz_status pcz_node_lights(const pcz_world *world, pcz_node node, pcz_light_share *out,
                                   uint32_t capacity, uint32_t *count);

PCZ_END_DECLS

#endif
