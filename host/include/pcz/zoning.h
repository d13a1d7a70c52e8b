/* Finds zones and portals among bare triangles, and the openings that a world's portals leave
 * uncovered. Link libpcz-zoning. The conventions of <pcz/pcz.h> apply; docs/finding-zones.md says
 * what is promised. For a level, pcz_level_find_zones in <pcz/level_zoning.h> does it all.
 */
#ifndef PCZ_ZONING_H
#define PCZ_ZONING_H

#include <pcz/pcz.h>

PCZ_BEGIN_DECLS

#define PCZ_MAX_ZONING_TRIANGLES (1u << 24)
#define PCZ_MAX_ZONING_EYES 128u
#define PCZ_NO_DOOR UINT32_MAX

enum {
    /* It hides nothing: glass, a cut-out, a door, or anything that may move. */
    PCZ_TRIANGLE_NO_WALL = 1 << 0,
    PCZ_TRIANGLE_DOUBLE_SIDED = 1 << 1,
    /* It is drawn only with the default zone, as terrain is, so no zone is made round it. */
    PCZ_TRIANGLE_OUTDOORS = 1 << 2
};

/* In the world, anticlockwise from the front. */
typedef struct pcz_triangle {
    pcz_vec3 corners[3];
    uint32_t flags;
} pcz_triangle;

/* The rectangle that a door's leaf fills when it is shut, or a pane, with its corners in order. */
typedef struct pcz_doorway {
    pcz_vec3 corners[4];
    bool is_window; /* it only suggests where a room ends */
} pcz_doorway;

enum {
    /* Takes sealed spaces of under a cubic metre for solid. The volumes are then smaller, and an
     * eye in such a space has no promise. */
    PCZ_ZONING_FILL_POCKETS = 1 << 0
};

/* All zero suits any level. */
typedef struct pcz_zoning_options {
    /* Called now and then on the caller's thread, with `done` from 0 to 1 in each stage. Return
     * false to stop, with PCZ_ERROR_CANCELLED. */
    bool (*progress)(void *user, const char *stage, double done);
    void *user;
    pcz_jobs jobs; /* with no `run`, all is done on the caller's thread; the answer is the same */
    double metre;  /* in the level's units; zero means judged from the size of its rooms */
    /* In the level's units. Gaps under twice this count as shut. Zero means a millimetre, or the
     * rounding of the corners if that is more. It is kept from 0.01 to 20 millimetres. */
    double tolerance;
    uint32_t flags;
    uint64_t reserved[6];
} pcz_zoning_options;

typedef struct pcz_zoning_desc {
    const pcz_triangle *triangles;
    uint32_t triangle_count;
    uint32_t doorway_count;
    const pcz_doorway *doorways; /* each door that joins two rooms gets a portal */
    pcz_vec3 up;                 /* roughly; all zero means +Y */
    /* [updated] If given, its zones and portals are kept, and only what they lack is found. */
    const pcz_world *world;
    pcz_allocator allocator;
    pcz_zoning_options options;
    uint64_t reserved[6];
} pcz_zoning_desc;

typedef struct pcz_found_zone {
    pcz_zone kept;     /* the world's, or null for a zone that is new */
    pcz_volume volume; /* of a new one. They share one tree, in which its index is its label */
} pcz_found_zone;

typedef struct pcz_found_portal {
    uint32_t zone, target; /* indices of zones */
    uint32_t doorway;      /* that it lies in, or PCZ_NO_DOOR */
    uint32_t corner_count;
    const pcz_vec3 *corners; /* anticlockwise from `zone` */
    double open_area;        /* the part of it that is no wall */
} pcz_found_portal;

/* The library owns it, and may add fields at its end. */
typedef struct pcz_zoning {
    /* The first is the default zone, which is all that lies outside the others. Those that were
     * kept follow it, and then the new ones. */
    const pcz_found_zone *zones;
    const pcz_found_portal *portals; /* only the new ones */
    uint32_t zone_count, kept_zone_count, portal_count, eye_count;
    /* Triangle i is seen from the zones triangle_zones[triangle_starts[i]] up to, but not
     * including, triangle_zones[triangle_starts[i + 1]]: at least one, in ascending order. Both are
     * null if there are no triangles. */
    const uint32_t *triangle_starts, *triangle_zones;
    const pcz_vec3 *eyes;    /* where a person might stand, for trying the result */
    double metre, tolerance; /* that were used */
    /* As in a compiled map, the default zone is solid space. A portal to it is then in a face that
     * is never drawn. */
    bool outdoors_is_solid;
} pcz_zoning;

/* Where zones would hide next to nothing, it finds none. The same input gives the same answer. */
PCZ_API pcz_status pcz_zoning_find(const pcz_zoning_desc *desc, pcz_zoning **out, pcz_error *error);

/* Finds no zones, and lists no triangles: each portal of the answer is an opening between two zones
 * of desc->world that none of its portals covers. */
PCZ_API pcz_status pcz_zoning_find_leaks(const pcz_zoning_desc *desc, pcz_zoning **out,
                                         pcz_error *error);

/* The index of the new zone that holds a point, or zero if none does. */
PCZ_API uint32_t pcz_zoning_locate(const pcz_zoning *zoning, pcz_vec3 point);

/* Null is ignored. */
PCZ_API void pcz_zoning_destroy(pcz_zoning *zoning);

PCZ_END_DECLS

#endif
