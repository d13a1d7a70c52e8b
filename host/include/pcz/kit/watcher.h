/* A watcher keeps the active set of a node, for AI, simulation or a server's network interest, and
 * tells what enters and leaves it. Link libpcz-kit.
 */
#ifndef PCZ_KIT_WATCHER_H
#define PCZ_KIT_WATCHER_H

#include <pcz/kit/graph.h>

PCZ_BEGIN_DECLS

/* The active zones are the watcher's own and all that any of these three give. */
typedef struct pcz_watcher_desc {
    bool visible;         /* its zone's potentially visible set */
    uint32_t portals;     /* within this many portals */
    double distance;      /* within this distance, as for pcz_graph_nearby */
    pcz_channels through; /* what portals must pass for the last two; zero means that none stops */
    uint32_t mask;        /* of the nodes to watch; zero means all bits */
    pcz_allocator allocator;
    uint64_t reserved[4];
} pcz_watcher_desc;

typedef struct pcz_watch_event {
    bool entered;      /* otherwise it left, and its handle may be stale */
    pcz_zone zone;     /* null if it is about a node */
    pcz_object object; /* null if it is about a zone */
} pcz_watch_event;

/* The watcher owns it until its next update. */
typedef struct pcz_active_set {
    /* Since the last update: zones that entered, zones that left, and then nodes likewise. */
    const pcz_watch_event *events;
    const pcz_zone *zones;
    const pcz_object *objects; /* that touch an active zone, each once */
    uint32_t event_count, zone_count, object_count;
} pcz_active_set;

/* For one thread at a time. */
typedef struct pcz_watcher pcz_watcher;

/* It starts with an empty set. Use it with one world. */
PCZ_API pcz_status pcz_watcher_create(const pcz_watcher_desc *desc, pcz_watcher **out,
                                      pcz_error *error);
PCZ_API void pcz_watcher_destroy(pcz_watcher *watcher);

/* [updated] Call it as seldom as you like: it misses no lasting change, and when nothing has
 * changed it lists no node again. `graph` is scratch, and has the message of a failure, which loses
 * no event. */
PCZ_API pcz_status pcz_watcher_update(pcz_watcher *watcher, pcz_graph *graph,
                                      const pcz_world *world, pcz_spot at,
                                      const pcz_active_set **out);

PCZ_END_DECLS

#endif
