/* Searches of the graph of zones: what is near, what could be seen, and the way to somewhere. Link
 * libpcz-kit. The conventions of <pcz/pcz.h> apply, and every search is [updated], but ends at a
 * zone that has been destroyed since.
 *
 * pcz knows no walls within a zone, so a way runs straight from one portal to the next.
 */
#ifndef PCZ_KIT_GRAPH_H
#define PCZ_KIT_GRAPH_H

#include <pcz/pcz.h>

PCZ_BEGIN_DECLS

/* Scratch memory and an answer, reused as a view is: keep one for each thread. Each answer is the
 * graph's until it is next run or destroyed. */
typedef struct pcz_graph pcz_graph;

/* `allocator` may be null. A graph is tied to no world. */
PCZ_API pcz_status pcz_graph_create(const pcz_allocator *allocator, pcz_graph **out);
PCZ_API void pcz_graph_destroy(pcz_graph *graph);

/* Why the last run failed; valid until the next. Never null. */
PCZ_API const char *pcz_graph_error(const pcz_graph *graph);

/* A point and its zone. */
typedef struct pcz_spot {
    pcz_node node; /* if given, its origin and its home replace the rest */
    pcz_vec3 position;
    pcz_zone zone; /* null means located by volume */
} pcz_spot;

typedef struct pcz_zone_set {
    const pcz_zone *zones;   /* each once, the start first */
    const double *distances; /* from pcz_graph_nearby, rising; otherwise null */
    uint32_t count;
    bool exact; /* false if the budget widened a visible set */
} pcz_zone_set;

typedef struct pcz_nearby_desc {
    pcz_spot from;
    double distance;      /* how far to go; zero means unlimited */
    bool by_portals;      /* count each portal as a distance of one */
    pcz_channels through; /* what portals must pass; zero means that none stops it */
    uint64_t reserved[4];
} pcz_nearby_desc;

/* The zones within a distance. It is measured to the nearest point of each portal in turn, which is
 * quick, and past the first portal can be more than the shortest way. */
PCZ_API pcz_status pcz_graph_nearby(pcz_graph *graph, const pcz_world *world,
                                    const pcz_nearby_desc *desc, const pcz_zone_set **out);

typedef struct pcz_visible_set_desc {
    pcz_zone zone;
    pcz_channels through; /* what portals must pass; zero means PCZ_CHANNEL_SIGHT */
    /* How many portals to test beyond each of the zone's own; past that, all that is connected on
     * the far side of it is taken. Zero means a default that keeps ordinary levels exact. */
    uint32_t budget;
    uint64_t reserved[4];
} pcz_visible_set_desc;

/* Every zone that could be seen from anywhere in one, with the doors as they now are. It holds
 * until the `portals` version of one of its zones changes: see pcz_zone_get_versions. */
PCZ_API pcz_status pcz_graph_visible_set(pcz_graph *graph, const pcz_world *world,
                                         const pcz_visible_set_desc *desc,
                                         const pcz_zone_set **out);

typedef struct pcz_path_desc {
    pcz_spot from, to;
    double max_length;    /* zero means unlimited */
    pcz_channels through; /* what portals must pass; zero means PCZ_CHANNEL_MOVEMENT */
    uint64_t reserved[4];
} pcz_path_desc;

typedef struct pcz_path {
    bool reachable;
    double length;
    uint32_t portal_count;
    const pcz_portal *portals; /* in order: the sides that it leaves by */
    const pcz_vec3 *points;    /* where it meets each, in the world */
} pcz_path;

/* The shortest way, pulled tight round the door frames. Finding none is not an error. */
PCZ_API pcz_status pcz_graph_path(pcz_graph *graph, const pcz_world *world,
                                  const pcz_path_desc *desc, const pcz_path **out);

PCZ_END_DECLS

#endif
