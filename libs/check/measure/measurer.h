/* A measurement that is being made. */
#ifndef PCZ_CHECK_MEASURE_MEASURER_H
#define PCZ_CHECK_MEASURE_MEASURER_H

#include "base/message.h"
#include "check/level/inventory.h"
#include "geom/static_tree.h"

#include <pcz/measure.h>

#include <time.h>

/* The answer, and the arrays that it points to. */
typedef struct measurement {
    pcz_measurement facts; /* first */
    pcz_allocator allocator;
    ARRAY(pcz_miss) misses, back_misses;
    ARRAY(pcz_type_time) types, zone_types;
    ARRAY(pcz_zone_times) zones;
} measurement;

/* A triangle in the world. */
typedef struct target_face {
    pcz_vec3 corners[3];
    uint32_t object; /* in the inventory, or NO_OBJECT for a portal that stops sight */
    bool is_clear, is_two_sided;
} target_face;

#define NO_OBJECT UINT32_MAX

/* What is known of an object in the view in hand. */
typedef struct object_state {
    uint32_t first_face, face_count;
    uint32_t
        listed_in; /* one more than the last view that listed it with occlusion, or missed it */
    uint32_t plainly_listed_in; /* the same without occlusion */
    uint32_t behind_back_in;    /* the same for a miss through the back of a face */
} object_state;

/* One search of a zone, as a view made it. */
typedef struct zone_search {
    uint32_t room, view;
    uint32_t plane_count;
    pcz_plane planes[PCZ_MAX_VIEW_PLANES];
} zone_search;

typedef struct measurer {
    pcz_measure_desc desc; /* with its defaults filled in */
    inventory all;
    measurement *result;
    pcz_error *error;
    uint64_t random;
    pcz_view *plain_view, *occluded_view;
    pcz_query *query;

    ARRAY(target_face) faces;
    ARRAY(char) tree_storage;
    static_tree tree;
    ARRAY(object_state) objects;
    id_array object_of_slot; /* one more than its place in the inventory, or zero */
    uint64_t triangle_count; /* of objects and surfaces */
    bool has_surfaces;
    pcz_status cast_status; /* of a ray that could not be cast at them */

    ARRAY(pcz_camera) cameras;
    ARRAY(zone_search) searches; /* the first few of each zone */
    id_array search_counts;      /* of each room, kept or not */
} measurer;

/* From 0 up to 1, by SplitMix64. */
static inline double measurer_random(measurer *job) {
    uint64_t bits = job->random += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static inline void measurer_report(const measurer *job, const char *stage, double done) {
    if (job->desc.progress.report) {
        job->desc.progress.report(job->desc.progress.user, stage, done);
    }
}

static inline double thread_microseconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

/* targets.c: the level's triangles, which rays meet with no help from portals or zone types. */

pcz_status targets_gather(measurer *job);

/* Null if the node is no object. */
object_state *targets_object(const measurer *job, pcz_node node);

pcz_vec3 targets_point_on(measurer *job, const target_face *face);

typedef struct target_hit {
    double distance; /* infinite if there is none */
    const target_face *face;
    pcz_zone surface; /* if it is no face */
    bool is_drawn;    /* the side that the ray met */
} target_hit;

/* The first thing that is not clear. With a `view`, counted from one, also what is clear if that
 * view left it out; and where faces touch, those that it listed win. */
target_hit targets_cast(measurer *job, const pcz_ray_part *ray, uint32_t view);

/* The same, but it goes through the backs of one-sided faces, as a renderer does. */
target_hit targets_cast_through_backs(measurer *job, const pcz_ray_part *ray, uint32_t view);

/* viewpoints.c: fills `cameras`. */
pcz_status viewpoints_pick(measurer *job);

/* misses.c: holds the two culls of a view against rays. */
pcz_status misses_find(measurer *job, uint32_t view, const pcz_visible *plain,
                       const pcz_visible *occluded);

/* type_times.c: the first takes a cull that has PCZ_VIEW_BEAMS. */
pcz_status type_times_note_searches(measurer *job, uint32_t view, const pcz_visible *visible);
pcz_status type_times_take(measurer *job);

#endif
