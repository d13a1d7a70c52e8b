/* A light rides on a node: it is at the node's origin and shines along the node's -Z. */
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

typedef struct pcz_light_desc {
    uint64_t id; /* the caller's */
    pcz_node node;
    pcz_light_kind kind;
    pcz_vec3 color;     /* linear red, green and blue; all zero means white */
    double strength;    /* zero means one */
    double range;       /* in world units; zero means unlimited */
    double outer_angle; /* of a spot, from its axis, up to a right angle; zero means half of that */
    double inner_angle; /* where a spot starts to fade */
    uint64_t reserved[6];
} pcz_light_desc;

PCZ_API pcz_status pcz_light_create(pcz_world *world, const pcz_light_desc *desc, pcz_light *out);
PCZ_API pcz_status pcz_light_destroy(pcz_world *world, pcz_light light);

/* With its defaults filled in. */
PCZ_API pcz_status pcz_light_get(const pcz_world *world, pcz_light light, pcz_light_desc *out);

/* Replaces all but its node, which must be the same or null. */
PCZ_API pcz_status pcz_light_set(pcz_world *world, pcz_light light, const pcz_light_desc *desc);

/* [updated] The zones that it reaches through portals that pass light. */
PCZ_API pcz_status pcz_light_zones(const pcz_world *world, pcz_light light, pcz_zone *out,
                                   uint32_t capacity, uint32_t *count);

/* [updated] The lights that reach a zone. */
PCZ_API pcz_status pcz_zone_lights(const pcz_world *world, pcz_zone zone, pcz_light *out,
                                   uint32_t capacity, uint32_t *count);

PCZ_END_DECLS

#endif
