/* Tools for those who make levels: find faults, explain a view, draw a floor plan. Link
 * libpcz-check. The conventions of <pcz/pcz.h> apply.
 *
 * All are [updated], only read the level and its world, and use the world's allocator. They look at
 * the whole world, so for one built in code, make an empty level of it.
 */
#ifndef PCZ_LEVEL_CHECK_H
#define PCZ_LEVEL_CHECK_H

#include <pcz/level.h>

PCZ_BEGIN_DECLS

/* The faults of a level, as they were when it was checked. It may outlive the level. */
typedef struct pcz_faults pcz_faults;

/* Gives the errors and warnings among the level's findings, then the faults of its world: portals
 * that are unlinked, reversed or misplaced, gaps, overlaps, misfiled objects and unreachable rooms.
 * docs/authoring.md lists the kinds. A clean level has none. */
PCZ_API pcz_status pcz_level_check(const pcz_level *level, pcz_faults **out, pcz_error *error);

/* Null past the last. Valid until the faults are destroyed. */
PCZ_API const pcz_finding *pcz_faults_get(const pcz_faults *faults, uint32_t index);

/* Null is ignored. */
PCZ_API void pcz_faults_destroy(pcz_faults *faults);

typedef struct pcz_why {
    const pcz_explanation *explanation; /* the view's, until its next call */
    const char *kind;                   /* its reason as a word, such as "portal-shut" */
    char message[1024];                 /* for people, with names */
    uint64_t reserved[4];
} pcz_why;

/* As pcz_view_explain, in words. */
PCZ_API pcz_status pcz_level_why(const pcz_level *level, pcz_view *view, pcz_node node,
                                 pcz_why *out, pcz_error *error);

/* Heights along the level's up axis, lowest first, at which to cut floor plans so that every room
 * is in one. There is at least one. */
PCZ_API pcz_status pcz_level_storeys(const pcz_level *level, double *out, uint32_t capacity,
                                     uint32_t *count);

typedef struct pcz_map_desc {
    double height;     /* of the cut, along the level's up axis */
    const char *title; /* may be null */
    /* If given, the plan shows what this sees, and its beams. */
    const pcz_camera *camera;
    uint64_t reserved[6];
} pcz_map_desc;

/* Writes a floor plan as SVG, seen from above with +X to the right. The file appears whole or not
 * at all. */
PCZ_API pcz_status pcz_level_map(const pcz_level *level, const pcz_map_desc *desc, const char *path,
                                 pcz_error *error);

PCZ_END_DECLS

#endif
