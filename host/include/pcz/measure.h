/* Measures a level: whether anything visible is culled, how much culling saves, and which zone type
 * is fastest. Link libpcz-check. The conventions of <pcz/pcz.h> apply; see docs/measuring.md.
 */
#ifndef PCZ_MEASURE_H
#define PCZ_MEASURE_H

#include <pcz/level.h>

PCZ_BEGIN_DECLS

#define PCZ_MAX_MEASURED_VIEWS (1u << 20)
#define PCZ_MAX_MEASURED_RAYS (1u << 22)      /* in each view */
#define PCZ_MAX_MEASURED_TRIANGLES (1u << 25) /* of a level's objects, with every instance */

typedef struct pcz_measure_desc {
    /* In perspective, on no node and without matrices. With none, it picks `view_count` at the
     * height of a standing player's eyes. */
    const pcz_camera *cameras;
    uint32_t camera_count;
    uint32_t view_count;    /* zero means 400 */
    uint32_t ray_count;     /* over each view, besides those aimed at objects; zero means 2304 */
    uint32_t seed;          /* another gives other views and rays */
    double units_per_meter; /* zero means one, or inches in a level whose up is +Z */
    pcz_progress progress;
    uint64_t reserved[6];
} pcz_measure_desc;

/* Something that a ray from the eye reached, and that the cull left out. */
typedef struct pcz_miss {
    pcz_camera camera;
    uint32_t view;            /* which camera that is, from zero */
    bool only_with_occlusion; /* a cull without PCZ_VIEW_OCCLUSION lists it */
    pcz_node node;            /* null for a zone's own surface */
    pcz_zone zone;            /* the node's home, or the surface's zone */
    pcz_vec3 point;           /* where the ray met it */
    uint64_t reserved[2];
} pcz_miss;

typedef struct pcz_type_time {
    const char *type; /* the registry's */
    /* What it adds to the mean cull, in microseconds. NaN if it cannot be made with no options. */
    double us;
    bool loses_objects; /* it found fewer than another type, so it never wins */
    uint64_t reserved[2];
} pcz_type_time;

typedef struct pcz_zone_times {
    pcz_zone zone;
    const pcz_type_time *times; /* one for each of the measurement's types */
    /* The type to give it, or null to leave it: when no other is a tenth faster, when it has a
     * surface, or when its own type is not loaded. */
    const char *better_type;
    uint64_t reserved[2];
} pcz_zone_times;

/* What a cull costs and leaves to draw, as means over the views. */
typedef struct pcz_cull_cost {
    double us;
    double objects, triangles; /* a surface counts at full resolution */
    double drawn;              /* the share of the level's triangles */
    uint64_t reserved[2];
} pcz_cull_cost;

typedef struct pcz_measurement {
    uint32_t view_count;
    uint32_t miss_count, type_count, zone_count;
    uint64_t ray_count; /* in all */
    const pcz_miss *misses;
    pcz_cull_cost plain, with_occlusion;
    /* Whether occlusion saves more than it takes, if drawing costs a microsecond an object and two
     * nanoseconds a triangle. */
    bool occlusion_pays;
    const pcz_type_time *types;  /* each that is loaded, as if every zone had it */
    const pcz_zone_times *zones; /* those that some view reached */
    /* What portals cull though it shows through the back of a one-sided face. A wall parts zones
     * from both sides, so these are not among `misses`. */
    const pcz_miss *back_misses;
    uint32_t back_miss_count;
} pcz_measurement;

/* [updated] Changes nothing. It times the types in worlds of its own, and so needs the registry to
 * itself. `desc` may be null. Misses are not an error. Occlusion uses the blockers that the world
 * has. */
PCZ_API pcz_status pcz_level_measure(const pcz_level *level, const pcz_measure_desc *desc,
                                     pcz_measurement **out, pcz_error *error);

/* Null is ignored. */
PCZ_API void pcz_measurement_destroy(pcz_measurement *measurement);

PCZ_END_DECLS

#endif
